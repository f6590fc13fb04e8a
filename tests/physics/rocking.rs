//! Nothing feeds a round body that rocks, so it never tilts further than it began.

use heft::collision::{MassProperties, Shape};
use heft::glam::Mat3;

use crate::stage::*;

const TILT_RAD: f32 = 0.09;

/// Each has a radius of 0.5 m about its Y axis, once it is turned as given.
fn rockers() -> [(Shape, Quat); 4] {
    let across = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let axle = Shape::compound(&[-0.4, 0.4].map(|y| (ball(0.5), Pose::at(0.0, y, 0.0)))).unwrap();
    let (capsule, cylinder) = (Shape::capsule(0.5, 0.3).unwrap(), Shape::cylinder(0.5, 0.3).unwrap());
    [(ball(0.5), Quat::IDENTITY), (capsule, across), (cylinder, across), (axle, Quat::IDENTITY)]
}

/// The widest tilt in the last 5 of 40 seconds.
fn last_tilt(mut stage: Stage, shape: Shape, turn: Quat) -> f32 {
    let (center, inertia) = (turn.inverse() * Vec3::Z * -0.15, Mat3::from_diagonal(Vec3::splat(10.0)));
    let pose = Pose::new(DVec3::Z * 0.5, Quat::from_rotation_y(TILT_RAD) * turn);
    let body = stage.body_with(shape, pose, |def| {
        (def.mass, def.allow_sleep) = (Mass::Exact(Box::new(MassProperties { mass: 100.0, center, inertia })), false);
    });
    let mut widest = 0.0_f32;
    stage.run(35.0);
    stage.watch(5.0, |stage| widest = widest.max((stage.state(body).pose.rotation * center).angle_between(-Vec3::Z)));
    widest
}

#[test]
fn a_weighted_body_neither_rocks_itself_up_nor_dies_away() {
    for (index, (shape, turn)) in rockers().into_iter().enumerate() {
        // The smaller body is the first of a pair, so a lone ball is second to this block.
        let on_block = Stage::empty();
        on_block.fixed(block(9.0, 9.0, 1.0), Pose::at(0.0, 0.0, -0.7));
        on_block.body_with(block(0.4, 0.84, 0.2), Pose::at(0.0, 0.0, -0.1), |def| def.mass = Mass::Total(300.0));
        let on_floor = last_tilt(Stage::floored(), shape.clone(), turn);
        for tilt in [on_floor, last_tilt(on_block, shape, turn)] {
            assert!((0.5 * TILT_RAD..1.02 * TILT_RAD).contains(&tilt), "shape {index}: {tilt}, {on_floor} on a floor");
        }
    }
}
