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

#[test]
fn what_clears_an_edge_by_more_than_a_touch_is_not_deflected() {
    let mut dice = Dice(7);
    for case in 0..600 {
        let (mut stage, size) = (Stage::weightless(), [0.05, 0.2, 2.0][case % 3]);
        stage.fixed(cube(8.0), Pose::at(-4.0, 0.0, -4.0));
        let velocity = Vec3::NEG_Z * (4.0 * dice.unit()).exp();
        let from =
            vec3(0.5 * size + 0.006 + 0.03 * dice.unit(), 0.0, 0.5 * size) - velocity * 0.2 * (1.0 + dice.unit());
        let shape = if case % 2 == 0 { ball(0.5 * size) } else { cube(size) };
        let body = stage.body_with(shape, Pose::new(from.into(), Quat::IDENTITY), |def| def.linear_velocity = velocity);
        stage.run(0.6);
        assert_eq!(stage.velocity(body), velocity, "{size} m from {from}");
    }
}

#[test]
fn what_passes_a_corner_by_2_mm_is_not_deflected_even_as_it_spins() {
    let mut dice = Dice(9);
    for case in 0..900 {
        let mut stage = Stage::weightless();
        let obstacle = [cube(1.0), meshed_block(Vec3::ONE), ball(0.5)][case % 3].clone();
        let turn = dice.pose(DVec3::ZERO, 0.0);
        let corner = obstacle.at(turn).closest(&cube(8.0).at(Pose::at(6.0, 0.0, 0.0)), 9.0).unwrap().point_a;
        stage.fixed(obstacle, Pose { position: -corner, ..turn });
        let velocity = dice.spread(1.0).with_x(0.0).normalize() * (5.0 * dice.unit()).exp();
        let from = Vec3::X * 0.202 - velocity * 0.2 * (1.0 + dice.unit());
        let body =
            stage.body_with([ball(0.2), cube(0.4)][case % 2].clone(), Pose::new(from.into(), Quat::IDENTITY), |def| {
                (def.linear_velocity, def.angular_velocity.x) = (velocity, 40.0 * dice.unit());
            });
        stage.run(0.6);
        assert_eq!(stage.velocity(body), velocity, "case {case}");
    }
}

#[test]
fn thin_spinning_things_stay_in_a_closed_room() {
    let arrow = [(block(0.6, 0.02, 0.02), Pose::IDENTITY), (cube(0.06), Pose::at(0.3, 0.0, 0.0))];
    let shapes = [Shape::compound(&arrow).unwrap(), block(0.04, 0.4, 0.08), Shape::cylinder(0.3, 0.01).unwrap()];
    for (wall, corner) in [(block(12.0, 12.0, 0.02), 0.0), (sheet(6, 2.0), -6.0)] {
        let (mut stage, mut dice) = (Stage::empty(), Dice(11));
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let side = Pose::new((normal * 5.0).into(), Quat::from_rotation_arc(Vec3::Z, normal));
            stage.fixed(wall.clone(), side.compose(&Pose::at(corner, corner, 0.0)));
        }
        let throw = |shot: usize| {
            stage.body_with(shapes[shot % 3].clone(), dice.pose(DVec3::ZERO, 4.0), |def| {
                (def.linear_velocity, def.angular_velocity) = (dice.spread([10.0, 200.0][shot % 2]), dice.spread(60.0));
                def.material.restitution = dice.unit();
            })
        };
        let bodies: Vec<_> = (0..150).map(throw).collect();
        stage.run(2.0);
        assert!(bodies.iter().all(|&body| stage.position(body).abs().max_element() < 5.0));
    }
}

#[test]
fn a_heavy_body_does_not_press_a_light_one_through_the_floor() {
    let mut dice = Dice(2);
    for case in 0..40 {
        let (mut stage, radius) = (Stage::empty(), [0.02, 0.1, 0.5][case % 3]);
        match case % 2 {
            0 => stage.fixed(block(400.0, 400.0, 0.02), Pose::at(0.0, 0.0, -0.01)),
            _ => stage.fixed(sheet(4, 100.0), Pose::at(-190.0, -170.0, 0.0)),
        };
        let light = stage.body(ball(radius), Pose::at(0.0, 0.0, radius.into()));
        let above = (dice.spread(3.0) + Vec3::Z * 15.0) * radius + Vec3::Z * 2.0;
        stage.body(cube(20.0 * radius), Pose::new(above.into(), Quat::IDENTITY));
        stage.watch(2.0, |stage| assert!(stage.position(light).z > 0.0, "case {case}"));
    }
}

#[test]
fn a_turning_bat_strikes_a_ball_in_its_path() {
    let mut dice = Dice(3);
    for case in 0..200 {
        let (mut stage, length) = (Stage::weightless(), [0.5, 2.0, 10.0][case % 3]);
        let (spin, arm, angle) = (5.0 + 70.0 * dice.unit(), length * (0.2 + 0.25 * dice.unit()), 0.5 + dice.unit());
        let kind = [BodyKind::Kinematic, BodyKind::Dynamic][case % 2];
        stage.add(kind, block(length, 0.02 * length, 0.1 * length), Pose::IDENTITY, |def| {
            def.angular_velocity = Vec3::Z * spin
        });
        let place = (Vec2::from_angle(angle) * arm).extend(0.0);
        let struck = stage.body(ball(0.01 * length), Pose::new(place.into(), Quat::IDENTITY));
        stage.step(2.5 / spin);
        assert!(stage.velocity(struck).length() > 0.9 * spin * arm, "case {case}: {}", stage.velocity(struck));
    }
}

#[test]
fn a_wall_stops_a_crate_as_short_when_it_is_one_body_with_the_floor() {
    for phase in 0..40 {
        let mut stage = Stage::empty();
        let parts =
            [(block(18.0, 18.0, 1.0), Pose::at(0.0, 0.0, -0.5)), (block(0.2, 18.0, 4.0), Pose::at(2.1, 0.0, 2.0))];
        stage.fixed(Shape::compound(&parts).unwrap(), Pose::IDENTITY);
        let sliding = stage.body_with(cube(1.0), Pose::at(1.0 - 0.001 * f64::from(phase), 0.0, 0.5), |def| {
            (def.material.friction, def.linear_velocity) = (0.0, Vec3::X * 0.3);
        });
        stage.watch(3.0, |stage| assert!(stage.position(sliding).x < 1.501));
    }
}
