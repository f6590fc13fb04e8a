//! The scenes keep the premises of their laws, and span what they are said to.

use std::collections::HashSet;
use std::mem::discriminant;

use glam::{DQuat, DVec3};
use heft::collision::Placed;
use heft_laws::engines::heft::{shape, shape_pose};
use heft_laws::laws::{LAWS, Law};
use heft_laws::scene::{Body, JointKind, Kind, Pose, Scene};

fn scenes() -> impl Iterator<Item = (String, Scene)> {
    LAWS.iter().flat_map(|law| (0..300).map(move |seed| (format!("{} {seed}", law.name), law.case(seed).scene)))
}

/// The least gap between a free body and another, over the free one's radius. It is found by Heft's queries, which
/// share nothing with the generator's geometry.
fn least_gap(scene: &Scene, poses: impl IntoIterator<Item = Vec<Pose>>) -> f64 {
    let shapes: Vec<_> = scene.bodies.iter().map(|body| shape(&body.form).unwrap()).collect();
    let mut least = f64::INFINITY;
    for poses in poses {
        let placed =
            |body: usize| Placed { shape: &shapes[body], pose: shape_pose(&scene.bodies[body].form, poses[body]) };
        for (index, body) in scene.free_bodies() {
            let radius = body.form.radius();
            let others = (0..shapes.len()).filter(|&other| other != index);
            let contacts = others.filter_map(|other| placed(index).closest(&placed(other), radius as f32));
            least = contacts.map(|contact| f64::from(contact.distance) / radius).fold(least, f64::min);
        }
    }
    least
}

#[test]
fn nothing_starts_in_overlap() {
    for (name, scene) in scenes() {
        let gap = least_gap(&scene, [scene.bodies.iter().map(|body| body.pose).collect()]);
        assert!(gap > -1e-3, "{name} overlaps by {} radii: {scene}", -gap);
    }
}

#[test]
fn joints_start_closed() {
    for (name, scene) in scenes() {
        for joint in scene.joints.iter().filter(|joint| !matches!(joint.kind, JointKind::Distance(_))) {
            let first = joint.body_a.map_or(joint.frame_a, |body| scene.bodies[body].pose * joint.frame_a);
            let gap = first.inverse() * scene.bodies[joint.body_b].pose * joint.frame_b;
            assert!(gap.position.length() < 1e-9 && gap.rotation.xyz().length() < 1e-9, "{name}: {scene}");
        }
    }
}

/// Where a body is after a free flight, if its spin is about a principal axis.
fn flight(body: &Body, gravity: f64, seconds: f64) -> Pose {
    let fall = if body.is_free() { DVec3::NEG_Z * 0.5 * gravity * seconds } else { DVec3::ZERO };
    let rotation = DQuat::from_scaled_axis(body.spin * seconds) * body.pose.rotation;
    Pose { position: body.pose.position + (body.velocity + fall) * seconds, rotation }
}

#[test]
fn misses_pass_closely_and_never_touch() {
    let (law, mut close) = (Law::named("misses").unwrap(), 0);
    for seed in 0..200 {
        let scene = law.case(seed).scene;
        let times = (0..10 * scene.steps).map(|tenth| tenth as f64 * 0.1 * scene.step_seconds);
        let poses = times.map(|time| scene.bodies.iter().map(|body| flight(body, scene.gravity, time)).collect());
        let gap = least_gap(&scene, poses);
        assert!(gap > 0.0, "seed {seed} touches: {scene}");
        close += usize::from(gap < 0.5);
    }
    assert!(close > 150, "only {close} of 200 pass within half a radius");
}

#[test]
fn scenes_span_every_kind_and_range() {
    let (mut forms, mut kinds, mut joints) = (HashSet::new(), HashSet::new(), HashSet::new());
    let [mut sizes, mut ratios, mut speeds, mut spins, mut rates] = [(); 5].map(|()| Vec::new());
    for (_, scene) in scenes() {
        forms.extend(scene.bodies.iter().map(|body| discriminant(&body.form)));
        kinds.extend(scene.bodies.iter().map(|body| discriminant(&body.kind)));
        joints.extend(scene.joints.iter().map(|joint| discriminant(&joint.kind)));
        let bodies = || scene.bodies.iter().filter(|body| body.kind == Kind::Dynamic);
        sizes.extend(bodies().map(|body| 2.0 * body.form.radius()));
        ratios.extend(bodies().flat_map(|a| bodies().map(|b| a.mass / b.mass)));
        speeds.extend(bodies().map(|body| body.velocity.length()));
        spins.extend(bodies().map(|body| body.spin.length()));
        rates.push(scene.step_seconds.recip().round());
    }
    assert_eq!((forms.len(), kinds.len(), joints.len()), (10, 4, 6));
    let most = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
    assert!(sizes.iter().any(|&size| size <= 0.01) && most(&sizes) >= 64.0);
    assert!((900.0..=1000.0).contains(&most(&ratios)));
    assert!((450.0..500.0).contains(&most(&speeds)) && (225.0..250.0).contains(&most(&spins)));
    assert!(rates.contains(&11.0) && rates.contains(&240.0));
}

#[test]
fn a_scene_survives_being_saved() {
    for (name, scene) in scenes().step_by(20) {
        assert_eq!(serde_json::from_str::<Scene>(&serde_json::to_string(&scene).unwrap()).unwrap(), scene, "{name}");
    }
}
