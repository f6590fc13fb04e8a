//! What a caller can read and draw of a world.

use heft::collision::Shape;
use heft::math::Aabb;

use crate::stage::*;

#[test]
fn the_contacts_of_a_box_on_a_slope_bear_its_weight_and_hold_it_back() {
    let (mut stage, tilt) = (Stage::with(|settings| settings.allow_sleep = false), Quat::from_rotation_y(0.3));
    let ramp = stage.fixed(block(20.0, 20.0, 1.0), Pose::IDENTITY.turned(tilt));
    let body = stage.body(cube(1.0), Pose::new((tilt * Vec3::Z).as_dvec3(), tilt));
    stage.run(2.0);
    for (asked, sign) in [(body, 1.0), (ramp, -1.0)] {
        let points = stage.world.contacts(asked).unwrap();
        assert!(
            points.len() == 4 && points.iter().all(|point| point.own.body == asked && point.separation.abs() < 0.002)
        );
        let force: Vec3 = points.iter().map(|point| point.friction - point.normal * point.impulse * 55.0).sum();
        assert!(force.abs_diff_eq(Vec3::Z * 1000.0 * G * sign, 20.0), "{force}");
    }
}

#[test]
fn a_blow_is_reported_once_with_its_speed_and_impulse() {
    for (restitution, height) in [0.0, 0.5].into_iter().flat_map(|e| [1.0, 1.03, 1.07, 4.0].map(|height| (e, height))) {
        let mut stage = Stage::with(|settings| (settings.gravity, settings.hit_speed) = (Vec3::ZERO, 0.1));
        stage.floor();
        let body = stage.body_with(cube(1.0), Pose::at(2.0, 0.0, height), |def| {
            (def.linear_velocity.z, def.material.restitution) = (-6.0, restitution)
        });
        stage.body_with(cube(1.0), Pose::at(9.0, 0.0, 0.55), |def| def.linear_velocity.z = -0.09);
        stage.step(1.0);
        let [hit] = stage.report.hits[..] else { panic!("{:?}", stage.report.hits) };
        assert!(hit.a.body == body && hit.normal.abs_diff_eq(Vec3::NEG_Z, 1.0e-4) && (hit.point.x - 2.0).abs() < 0.51);
        assert_near(hit.speed, 6.0, 0.01);
        assert_near(hit.impulse, 1000.0 * (6.0 + stage.velocity(body).z), 120.0);
    }
}

#[test]
fn a_point_of_a_spinning_body_has_its_own_velocity() {
    let stage = Stage::weightless();
    let lopsided = Shape::compound(&[(cube(2.0), Pose::at(3.0, 0.0, 0.0))]).unwrap();
    let body = stage.body_with(lopsided, Pose::at(10.0, 0.0, 0.0), |def| {
        (def.linear_velocity, def.angular_velocity) = (Vec3::X, Vec3::Z * 2.0)
    });
    assert!(stage.world.point_velocity(body, dvec3(14.0, 0.0, 0.0)).unwrap().abs_diff_eq(vec3(1.0, 2.0, 0.0), 1.0e-5));
    let bounds = stage.world.body_bounds(body).unwrap();
    assert!(
        bounds.min.abs_diff_eq(vec3(12.0, -1.0, -1.0), 1.0e-4) && bounds.max.abs_diff_eq(vec3(14.0, 1.0, 1.0), 1.0e-4)
    );
}

#[test]
fn the_triangles_that_are_drawn_enclose_each_shape() {
    let (mut dice, everywhere) = (Dice(3), Aabb::around(Vec3::ZERO, Vec3::splat(100.0)));
    for shape in Vec::from_iter((0..30).map(|_| dice.shape())).into_iter().chain([meshed_block(Vec3::ONE)]) {
        let (stage, mut volume) = (Stage::empty(), 0.0);
        stage.fixed(shape.clone(), dice.pose(DVec3::ZERO, 5.0));
        let add = |drawn: Drawn<'_>| volume += drawn.corners[0].dot(drawn.corners[1].cross(drawn.corners[2])) / 6.0;
        stage.world.draw(&everywhere, DrawFlags::SURFACES, add).unwrap();
        let share = volume / f64::from(shape.mass_properties(1.0).mass);
        assert!((0.93..1.001).contains(&share), "{share} of {shape:?}");
    }
}

#[test]
fn only_what_is_asked_for_and_in_the_region_is_drawn() {
    let mut stage = Stage::empty();
    stage.fixed(flat_terrain(257), Pose::at(-128.0, -128.0, 0.0));
    let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 0.5));
    let rope = JointKind::Distance(JointAxis::limited(0.0, 5.0));
    stage.world.create_joint(JointDef::new(rope, None, Pose::at(0.0, 0.0, 2.0), body, Pose::IDENTITY)).unwrap();
    stage.run(1.0);
    let count = |flags, corners| {
        let (mut count, region) = (0, Aabb::around(Vec3::ZERO, Vec3::splat(2.9)));
        stage.world.draw(&region, flags, |drawn| count += usize::from(drawn.corners.len() == corners)).unwrap();
        count
    };
    assert_eq!((count(DrawFlags::SURFACES, 3), count(DrawFlags::SURFACES, 2)), (12 + 6 * 6 * 2, 0));
    assert_eq!([DrawFlags::CONTACTS, DrawFlags::JOINTS, DrawFlags::BOUNDS].map(|flags| count(flags, 2)), [4, 3, 48]);
}
