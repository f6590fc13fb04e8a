//! A person of 14 capsules, with nine cones and four hinges.

use glam::{Quat, Vec3, vec3};

use super::{Form, Joint, Limb, Scene};

/// A capsule between two points, and where it is joined to an earlier one.
struct Bone {
    ends: [Vec3; 2],
    radius: f32,
    parent: usize,
    pivot: Vec3,
    /// In degrees. With no swing it is a hinge about x.
    swing: f32,
    twist: [f32; 2],
}

fn skeleton() -> Vec<Bone> {
    let across = |y: f32, half: f32, radius: f32, parent: usize, swing: f32| {
        let ends = [vec3(-half, y, 0.0), vec3(half, y, 0.0)];
        Bone { ends, radius, parent, pivot: Vec3::Y * (y - 0.09), swing, twist: [-15.0, 15.0] }
    };
    let along = |ends: [Vec3; 2], radius: f32, parent: usize, swing: f32, twist: [f32; 2]| Bone {
        ends,
        radius,
        parent,
        pivot: ends[0].move_towards(ends[1], -0.8 * radius),
        swing,
        twist,
    };
    let mut bones = vec![
        across(0.98, 0.07, 0.12, 0, 0.0),
        across(1.13, 0.06, 0.11, 0, 25.0),
        across(1.26, 0.08, 0.11, 1, 25.0),
        across(1.42, 0.09, 0.13, 2, 15.0),
        along([Vec3::Y * 1.58, Vec3::Y * 1.63], 0.06, 3, 45.0, [-15.0, 15.0]),
        along([Vec3::Y * 1.72, Vec3::Y * 1.77], 0.1, 4, 15.0, [-15.0, 15.0]),
    ];
    for side in [-1.0, 1.0] {
        let (at, first) = (|x: f32, y: f32| vec3(side * x, y, 0.0), bones.len());
        bones.extend([
            along([at(0.11, 0.88), at(0.11, 0.6)], 0.085, 0, 40.0, [-30.0, 30.0]),
            along([at(0.11, 0.46), at(0.11, 0.09)], 0.07, first, 0.0, [-5.0, 60.0]),
            along([at(0.28, 1.42), at(0.3, 1.23)], 0.06, 3, 60.0, [-5.0, 5.0]),
            along([at(0.3, 1.12), at(0.31, 0.86)], 0.05, first + 2, 0.0, [-60.0, 5.0]),
        ]);
    }
    bones
}

/// The form of each bone.
pub fn forms(scene: &mut Scene) -> Vec<usize> {
    let capsule = |bone: &Bone| Form::Capsule(bone.radius, 0.5 * bone.ends[0].distance(bone.ends[1]));
    skeleton().iter().map(|bone| scene.form(capsule(bone))).collect()
}

pub fn add(scene: &mut Scene, forms: &[usize], feet: Vec3, birth: usize) {
    let first = scene.bodies.len();
    for (index, (Bone { ends, radius, parent, pivot, swing, twist }, &form)) in
        skeleton().into_iter().zip(forms).enumerate()
    {
        let (middle, span) = (ends[0].midpoint(ends[1]), ends[1] - ends[0]);
        let body = scene.add(form, feet + middle);
        (body.birth, body.rolling_resistance) = (birth, 0.2 * radius);
        body.place.1 = Quat::from_rotation_arc(Vec3::Y, span.normalize());
        let axis = if swing == 0.0 { Vec3::X } else { (middle - pivot).normalize() };
        let bodies = [first + parent, first + index];
        let frames = bodies.map(|body| scene.bodies[body].place).map(|(at, rotation)| {
            (rotation.inverse() * (feet + pivot - at), rotation.inverse() * Quat::from_rotation_arc(Vec3::Z, axis))
        });
        let mass = super::DENSITY * std::f32::consts::PI * radius * radius * (span.length() + 1.33 * radius);
        let (swing, twist, inertia) = (swing.to_radians(), twist.map(f32::to_radians), 0.4 * mass * radius * radius);
        let limb = Some(Limb { swing, twist, friction: 5.0, hertz: 1.0, damping_ratio: 0.7, inertia });
        scene.joints.extend((index > 0).then_some(Joint { bodies, frames, limb }));
    }
}
