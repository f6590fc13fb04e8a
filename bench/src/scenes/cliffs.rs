//! Scenes that change one thing at a time, to find where the cost leaps.

use glam::{Quat, Vec3, vec3};

use super::{Form, Kind, Limb, Recipe, Scene, jolt, lattice, own};

macro_rules! series {
    ($($name:ident: $($value:literal)*;)*) => {
        &[$($((concat!(stringify!($name), "=", $value), |scene| $name(scene, $value)),)*)*]
    };
}

pub const SCENES: &[Recipe] = series! {
    pieces: 1 4 16 64 256;
    cells_per_metre: 1 2 4 8;
    vertices: 8 32 64 128;
    mass_ratio: 1.0 10.0 100.0 1000.0;
    joint: "ball" "hinge" "cone";
    speed: 4.0 32.0 250.0;
    size: 0.02 0.2 1.0 10.0;
};

fn waves(scene: &mut Scene, cells_per_metre: usize) {
    let height = |x: f32, z: f32| 0.3 * (0.5 * x).sin() * (0.4 * z).cos();
    scene.fixed(Form::ground([48 * cells_per_metre; 2], 1.0 / cells_per_metre as f32, height), Vec3::ZERO);
    scene.is_lost = Some(|at| at.y < -0.5 && at.x.abs().max(at.z.abs()) < 24.0);
}

/// 49 rafts of 4 m, each cut into this many boxes, fall on a mesh.
fn pieces(scene: &mut Scene, count: usize) {
    waves(scene, 2);
    let (side, half) = (count.isqrt(), 2.0 / count.isqrt() as f32);
    let piece =
        |at: Vec3| (Form::Box(vec3(half, 0.2, half)), (((2.0 * at + 1.0) * half - 2.0).with_y(0.0), Quat::IDENTITY));
    let raft = scene.form(Form::Compound(lattice(side, 1, side).map(piece).collect()));
    lattice(7, 1, 7).for_each(|at| _ = scene.add(raft, (6.0 * at - 18.0).with_y(1.5)));
}

/// 400 mixed bodies of 1 m fall on a mesh.
fn cells_per_metre(scene: &mut Scene, count: usize) {
    waves(scene, count);
    let forms = own::mixed_forms(scene, 1.0);
    lattice(20, 1, 20)
        .for_each(|at| _ = scene.add(forms[at.element_sum() as usize % 4], (1.6 * at - 15.0).with_y(2.0)));
}

/// 500 bodies fall into a pit.
fn pit(scene: &mut Scene, forms: &[usize], size: f32) {
    scene.ground(50.0 * size);
    scene.walls(4.5 * size, vec3(0.5, 20.0, 5.0) * size);
    for at in lattice(5, 20, 5) {
        let jitter = 0.2 * vec3(scene.unit(), 0.0, scene.unit());
        scene.add(forms[at.element_sum() as usize % forms.len()], (1.5 * at + vec3(-3.1, 1.0, -3.1) + jitter) * size);
    }
}

fn vertices(scene: &mut Scene, count: usize) {
    let rock = scene.form(Form::rock(count, 0.6));
    pit(scene, &[rock], 1.0);
}

/// Every third body is this much lighter.
fn mass_ratio(scene: &mut Scene, ratio: f32) {
    size(scene, 1.0);
    scene.bodies.iter_mut().step_by(3).for_each(|body| body.density /= ratio);
}

fn size(scene: &mut Scene, metres: f32) {
    let forms = own::mixed_forms(scene, metres);
    pit(scene, &forms, metres);
}

/// 100 chains of ten links. Hinges and cones have limits, springs and friction.
fn joint(scene: &mut Scene, kind: &str) {
    let link = scene.form(Form::Ball(0.2));
    for at in lattice(11, 1, 100) {
        let body = scene.add(link, vec3(0.5 * at.x, 30.0, 2.0 * at.z));
        if at.x == 0.0 {
            body.kind = Kind::Static;
        } else {
            scene.tie(scene.bodies.len() - 2);
        }
    }
    let swing = if kind == "cone" { 0.5 } else { 0.0 };
    let limb = Limb { swing, twist: [-1.5, 1.5], friction: 5.0, hertz: 1.0, damping_ratio: 0.7, inertia: 0.5 };
    scene.joints.iter_mut().for_each(|joint| joint.limb = (kind != "ball").then_some(limb));
}

/// A thousand bodies ricochet in a room.
fn speed(scene: &mut Scene, metres_per_second: f32) {
    jolt::ricochets(scene, 1000, metres_per_second);
    scene.steps = 300;
}
