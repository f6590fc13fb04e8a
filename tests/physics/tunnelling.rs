//! Fast things stop at thin ones, and only at what they really hit.

use heft::collision::Shape;

use crate::stage::*;

#[test]
fn bullets_stop_at_thin_things_and_are_reported() {
    let targets = [
        (BodyKind::Static, block(8.0, 8.0, 0.01), 0.0),
        (BodyKind::Dynamic, block(8.0, 8.0, 0.01), 0.0),
        (BodyKind::Static, sheet(8, 1.0), -4.0),
        (BodyKind::Static, flat_terrain(9), -4.0),
    ];
    let bullets = [ball(0.025), cube(0.05), Shape::cylinder(0.02, 0.04).unwrap(), Shape::capsule(0.02, 0.03).unwrap()];
    let mut dice = Dice(5);
    for (index, (kind, target, corner)) in targets.into_iter().enumerate() {
        for shot in 0..1000 {
            let mut stage = Stage::weightless();
            let target = stage.add(kind, target.clone(), Pose::at(corner, corner, 0.0), |_| {});
            let velocity = (dice.spread(0.5) - Vec3::Z).normalize() * [50.0, 200.0][shot / 4 % 2];
            let from = (-velocity * FRAME * (1.0 + dice.unit())).as_dvec3();
            let pose = dice.pose(from, 0.5);
            let bullet = stage.body_with(bullets[shot % 4].clone(), pose, |def| def.linear_velocity = velocity);
            stage.watch(0.5, |stage| {
                let height = stage.state(target).pose.local_point(stage.position(bullet))
                    + vec3(corner as f32, corner as f32, 0.0);
                assert!(
                    height.z > 0.0 || height.truncate().abs().max_element() > 4.0,
                    "shot {shot} at target {index}: {height}"
                );
            });
            assert_eq!(stage.history(bullet, target).first(), Some(&true), "shot {shot} at target {index}");
        }
    }
}

#[test]
fn a_near_miss_is_a_miss() {
    for start in 0..20 {
        let mut stage = Stage::weightless();
        stage.fixed(cube(1.0), Pose::IDENTITY);
        let from = Pose::at(-10.0 - 0.19 * f64::from(start), 0.535, 0.0);
        let bullet = stage.body_with(ball(0.025), from, |def| def.linear_velocity = Vec3::X * 200.0);
        stage.run(0.2);
        assert_eq!((stage.velocity(bullet), stage.touches.len()), (Vec3::X * 200.0, 0));
    }
}

#[test]
fn a_body_that_is_struck_is_not_knocked_through_a_wall() {
    let mut stage = Stage::weightless();
    stage.fixed(block(0.01, 9.0, 9.0), Pose::at(1.0, 0.0, 0.0));
    let pebble = stage.body(ball(0.05), Pose::IDENTITY);
    stage.body_with(ball(0.1), Pose::at(-7.5, 0.0, 0.0), |def| def.linear_velocity = Vec3::X * 200.0);
    stage.watch(1.0, |stage| assert!(stage.position(pebble).x < 1.0));
}
