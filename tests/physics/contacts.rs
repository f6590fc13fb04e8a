//! Resting, sliding, rolling, bouncing and sleeping.

use heft::collision::Shape;

use crate::stage::*;

fn restless() -> Stage {
    Stage::with(|settings| settings.allow_sleep = false)
}

#[test]
fn every_shape_rests_on_every_ground() {
    let corners: Vec<_> = (0..8).map(|i| vec3((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5).collect();
    let twins =
        Shape::compound(&[(cube(1.0), Pose::at(-0.6, 0.0, 0.0)), (cube(1.0), Pose::at(0.6, 0.0, 0.0))]).unwrap();
    let lying = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let shapes = [
        (cube(1.0), Quat::IDENTITY),
        (ball(0.5), Quat::IDENTITY),
        (Shape::capsule(0.5, 0.4).unwrap(), lying),
        (Shape::cylinder(0.5, 0.4).unwrap(), lying),
        (Shape::cylinder(0.4, 0.5).unwrap(), Quat::IDENTITY),
        (Shape::convex_hull(&corners).unwrap(), Quat::IDENTITY),
        (twins, Quat::IDENTITY),
    ];
    for (ground, z) in [(block(90.0, 90.0, 2.0), -1.0), (sheet(40, 1.0), 0.0), (flat_terrain(41), 0.0)] {
        let mut stage = Stage::empty();
        stage.fixed(ground, Pose::at(0.0, 0.0, z));
        let place = |i: usize| dvec3(3.3 + 4.0 * i as f64, 5.1, 0.5);
        let drop = |(i, (shape, turn)): (usize, &(Shape, Quat))| {
            stage.body(shape.clone(), Pose::new(place(i) + DVec3::Z, *turn))
        };
        let bodies: Vec<_> = shapes.iter().enumerate().map(drop).collect();
        stage.run(3.0);
        for (i, &body) in bodies.iter().enumerate() {
            assert_near(stage.position(body).z, 0.5, 1.0e-3);
            assert!(
                stage.position(body).distance(place(i)) < 0.02 && stage.state(body).asleep,
                "{i} on {z}: {:?}",
                stage.state(body)
            );
        }
    }
}

#[test]
fn twenty_boxes_stand_without_the_help_of_sleep() {
    let (mut stage, mut dice) = (restless(), Dice(7));
    stage.floor();
    let at = |i: u8, dice: &mut Dice| (dice.spread(0.01).with_z(0.5 + 1.001 * f32::from(i))).as_dvec3();
    let tower: Vec<_> = (0..20).map(|i| stage.body(cube(1.0), Pose::new(at(i, &mut dice), Quat::IDENTITY))).collect();
    stage.run(60.0);
    assert!(stage.position(tower[19]).distance(DVec3::Z * 19.5) < 0.06, "{}", stage.position(tower[19]));
    assert!(stage.velocity(tower[19]).length() < 0.01, "{}", stage.velocity(tower[19]));
}

#[test]
fn a_box_carries_a_hundred_times_its_mass() {
    let mut stage = restless();
    stage.floor();
    stage.body(cube(1.0), Pose::at(0.0, 0.0, 0.505));
    let heavy = stage.body_with(cube(1.0), Pose::at(0.1, -0.08, 1.51), |def| def.material.density *= 100.0);
    stage.run(10.0);
    assert_near(stage.position(heavy).z, 1.5, 0.002);
    assert_near(stage.position(heavy).distance(dvec3(0.1, -0.08, 1.5)), 0.0, 0.005);
}

#[test]
fn bodies_of_any_size_rest_as_still_far_out_as_at_the_origin() {
    for foot in [DVec3::ZERO, dvec3(8192.0, 8192.0, 10_000.0)] {
        for (floor, thickness, size) in
            [(4.0, 0.001, Vec3::splat(0.01)), (256.0, 1.0, vec3(64.0, 64.0, 0.01)), (256.0, 1.0, Vec3::splat(64.0))]
        {
            let mut stage = restless();
            let at = |z: f32| Pose::new(foot + DVec3::Z * f64::from(z), Quat::IDENTITY);
            stage.fixed(block(floor, floor, thickness), at(-thickness / 2.0));
            let body = stage.body(block(size.x, size.y, size.z), at(size.z / 2.0 + 0.05));
            stage.run(3.0);
            let settled = stage.position(body);
            assert!(settled.distance(at(size.z / 2.0).position) < 0.002, "{size}: {}", settled - foot);
            stage.watch(3.0, |stage| assert!(stage.position(body).distance(settled) < 1.0e-4));
        }
    }
}

#[test]
fn friction_stops_a_slab_where_coulomb_says() {
    let mut stage = Stage::floored();
    let slab =
        stage.body_with(block(1.0, 1.0, 0.2), Pose::at(0.0, 0.0, 0.1), |def| def.linear_velocity = vec3(4.8, 6.4, 0.0));
    stage.run(3.0);
    assert_near(stage.position(slab).truncate().length(), 64.0 / (2.0 * 0.6 * G), 0.05);
}

#[test]
fn a_slope_holds_a_box_up_to_the_angle_of_friction() {
    for (degrees, seconds) in [(29.0f32, 20.0), (35.0, 2.0)] {
        let (mut stage, angle) = (restless(), degrees.to_radians());
        let slope = Pose::IDENTITY.turned(Quat::from_rotation_y(angle));
        stage.fixed(block(50.0, 50.0, 1.0), slope);
        let start = slope.compose(&Pose::at(0.0, 0.0, 0.7));
        let slab = stage.body(block(1.0, 1.0, 0.4), start);
        stage.run(seconds);
        let slid = 0.5 * (G * (angle.sin() - 0.6 * angle.cos())).max(0.0) * seconds * seconds;
        assert_near(stage.position(slab).distance(start.position), slid, 0.005 + 0.02 * f64::from(slid));
    }
}

#[test]
fn round_things_roll_down_at_the_rate_their_inertia_allows() {
    let across = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    for (shape, share) in [(ball(0.5), 5.0 / 7.0), (Shape::cylinder(0.5, 0.4).unwrap(), 2.0 / 3.0)] {
        let mut stage = Stage::empty();
        let slope = Pose::IDENTITY.turned(Quat::from_rotation_y(0.2));
        stage.fixed(block(90.0, 9.0, 1.0), slope);
        let roller = stage.body(shape, slope.compose(&Pose::at(0.0, 0.0, 1.0).turned(across)));
        stage.run(4.0);
        assert_near(stage.velocity(roller).length(), 4.0 * share * G * 0.2f32.sin(), 0.03);
        assert_near(slope.local_point(stage.position(roller)).z, 1.0, 1.0e-3);
    }
}

#[test]
fn a_bounce_returns_to_the_square_of_the_restitution() {
    for shape in [ball(0.25), cube(0.5)] {
        let mut stage = Stage::floored();
        let body = stage.body_with(shape, Pose::at(0.0, 0.0, 4.25), |def| def.material.restitution = 0.8);
        stage.run(1.0);
        let mut top = 0.0;
        stage.watch(1.0, |stage| top = stage.position(body).z.max(top));
        assert_near(top - 0.25, 4.0 * 0.64, 0.12);
        assert!(stage.spin(body).length() < 0.2, "{}", stage.spin(body));
    }
}

#[test]
fn collisions_keep_momentum() {
    for (restitution, struck_speed) in [(0.0, 1.5), (1.0, 3.0)] {
        let mut stage = Stage::weightless();
        let light = stage.body_with(ball(0.5), Pose::IDENTITY, |def| {
            (def.mass, def.linear_velocity, def.material.restitution) = (Mass::Total(10.0), Vec3::X * 6.0, restitution);
        });
        let heavy = stage.body_with(ball(0.5), Pose::at(2.5, 0.0, 0.0), |def| def.mass = Mass::Total(30.0));
        stage.run(1.0);
        assert_near(10.0 * stage.velocity(light).x + 30.0 * stage.velocity(heavy).x, 60.0, 1.0e-2);
        assert_near(stage.velocity(heavy).x, struck_speed, 0.02);
    }
}

#[test]
fn a_stack_sleeps_and_wakes_as_one() {
    let mut stage = Stage::empty();
    let floor = stage.floor();
    let stack = [0.5, 1.5, 2.5].map(|z| stage.body(cube(1.0), Pose::at(0.0, 0.0, z)));
    stage.run(2.0);
    assert!(stack.iter().all(|&body| stage.state(body).asleep && stage.velocity(body) == Vec3::ZERO));
    assert!(stage.report.bodies.is_empty());
    assert_eq!(stage.world.statistics().work, 0);
    stage.world.destroy_body(floor).unwrap();
    stage.run(1.0);
    stack.iter().for_each(|&body| assert_near(stage.velocity(body).z, -G, 0.05));
}

#[test]
fn digging_wakes_only_what_lies_there() {
    let mut stage = Stage::empty();
    let terrain = stage.fixed(flat_terrain(64), Pose::IDENTITY);
    let [over_pit, elsewhere] = [10.0, 50.0].map(|x| stage.body(cube(1.0), Pose::at(x, 10.0, 0.5)));
    stage.run(2.0);
    let heights: Vec<_> = (0..64 * 64).map(|i| if i % 64 < 20 { -3.0 } else { 0.0 }).collect();
    stage
        .world
        .update_body(terrain, |def| def.shape = Shape::height_field(64, 64, Vec2::ONE, &heights).unwrap())
        .unwrap();
    stage.watch(3.0, |stage| assert!(stage.state(elsewhere).asleep));
    assert_near(stage.position(over_pit).z, -2.5, 1.0e-3);
}

#[test]
fn moving_decks_carry_a_sleeping_crate() {
    for kind in [BodyKind::Kinematic, BodyKind::Static] {
        let mut stage = Stage::empty();
        let deck = stage.add(kind, block(10.0, 4.0, 0.5), Pose::IDENTITY, |_| {});
        let cargo = stage.body(cube(0.5), Pose::at(0.0, 0.0, 0.5));
        stage.run(2.0);
        let velocity = vec3(1.0, 0.0, 0.5);
        stage.watch(4.0, |stage| match kind {
            BodyKind::Static => {
                let next = stage.position(deck) + (velocity * FRAME).as_dvec3();
                stage.world.glide_to(deck, Pose::new(next, Quat::IDENTITY)).unwrap();
            }
            _ => stage.world.set_linear_velocity(deck, velocity).unwrap(),
        });
        stage.step(FRAME);
        // It slips by v² / 2μg as the deck starts.
        let offset = stage.position(cargo) - stage.position(deck);
        assert!(offset.x.abs() < 0.1 && (offset.z - 0.5).abs() < 0.002, "{kind:?}: {offset}");
        assert_near(stage.position(deck).x, 4.0, 1.0e-3);
    }
}

#[test]
fn a_body_that_is_made_asleep_is_seen_by_one_that_is_already_near() {
    let mut stage = Stage::weightless();
    let slow = stage.body_with(cube(2.0), Pose::IDENTITY, |def| def.linear_velocity = Vec3::X * 0.1);
    stage.step(FRAME);
    let sleeper = stage.body_with(cube(2.0), Pose::at(2.02, 0.0, 0.0), |def| def.asleep = true);
    stage.watch(1.5, |stage| assert!(stage.position(sleeper).x - stage.position(slow).x > 1.999));
    assert_near(stage.velocity(sleeper).x + stage.velocity(slow).x, 0.1, 1.0e-6);
}

#[test]
fn what_is_made_under_the_terrain_comes_up() {
    let mut dice = Dice(5);
    for depth in [0.3, 3.0, 15.0].into_iter().flat_map(|depth| [depth; 12]) {
        let mut stage = Stage::empty();
        stage.world.set_terrain(Some(stage.fixed(flat_terrain(64), Pose::IDENTITY))).unwrap();
        let body = stage.body(dice.shape(), dice.pose(dvec3(32.0, 32.0, -depth), 0.1));
        stage.watch(3.0 + 1.5 * depth as f32, |stage| assert!(stage.position(body).z < 0.7));
        assert!(stage.position(body).z > 0.0, "from {depth} m to {}", stage.position(body));
    }
}

#[test]
fn a_bounce_regains_the_square_of_its_restitution_wherever_in_a_step_it_lands() {
    for (restitution, seconds) in [(0.5, 1.0 / 60.0), (0.8, 1.0 / 55.0), (1.0, 1.0 / 60.0), (0.9, 1.0 / 240.0)] {
        for height in (0..40).map(|drop| 0.3 + 0.137 * f64::from(drop)) {
            let mut stage = Stage::floored();
            let body = stage
                .body_with(ball(0.1), Pose::at(0.0, 0.0, height + 0.1), |def| def.material.restitution = restitution);
            while stage.velocity(body).z <= 0.0 {
                stage.step(seconds);
            }
            let mut top = 0.0_f64;
            while stage.velocity(body).z > 0.0 {
                stage.step(seconds);
                top = top.max(stage.position(body).z - 0.1);
            }
            assert_near(top / height, restitution * restitution, 0.005);
        }
    }
}

#[test]
fn a_body_that_slowly_gathers_speed_does_not_fall_asleep() {
    for (side, acceleration) in [(1.0, 0.08), (1.0, 0.01), (0.05, 0.02), (10.0, 0.03)] {
        let mut stage = Stage::floored();
        let body = stage.body_with(cube(side), Pose::at(0.0, 0.0, f64::from(side) / 2.0), |def| {
            (def.material.friction, def.mass, def.constant_force) = (0.0, Mass::Total(1.0), Vec3::X * acceleration);
        });
        stage.run(10.0);
        assert_near(stage.position(body).x / f64::from(50.0 * acceleration), 1.0, 0.01);
    }
}

#[test]
fn a_blow_passes_down_a_row_of_balls() {
    for (radius, gap, speed) in [(0.1, 0.0, 3.0), (0.01, 0.0001, 2.0), (2.0, 0.01, 80.0)] {
        let mut stage = Stage::weightless();
        let row = [-1.0, 1.0, 2.0, 3.0, 4.0].map(|place| {
            stage.body_with(ball(radius), Pose::at(place * (2.0 * f64::from(radius) + gap), 0.0, 0.0), |def| {
                def.material.restitution = 1.0;
            })
        });
        stage.world.set_linear_velocity(row[0], Vec3::X * speed).unwrap();
        stage.run(0.5);
        for (body, share) in row.into_iter().zip([0.0, 0.0, 0.0, 0.0, 1.0]) {
            assert_near(stage.velocity(body).x / speed, share, 0.001);
        }
    }
}

#[test]
fn a_light_ball_that_falls_on_a_heavy_one_leaves_at_thrice_the_speed() {
    let mut stage = Stage::weightless();
    stage.floor();
    let [_, light] = [(1.0, 1000.0), (2.01, 1.0)].map(|(height, mass)| {
        stage.body_with(ball(0.5), Pose::at(0.0, 0.0, height), |def| {
            (def.material.restitution, def.mass, def.linear_velocity.z) = (1.0, Mass::Total(mass), -5.0);
        })
    });
    stage.run(0.5);
    assert_near(stage.velocity(light).z, 5.0 * 2999.0 / 1001.0, 0.01);
}

#[test]
fn a_small_compound_rests_on_its_lowest_face_though_a_wider_one_is_nearly_as_low() {
    for size in [0.01, 0.035, 1.0] {
        let (mut stage, rise) = (Stage::floored(), f64::from(size));
        let parts =
            [(cube(size), Pose::at(0.0, 0.0, 0.517 * rise)), (cube(0.8 * size), Pose::at(0.0, 0.0, 0.4 * rise))];
        let body = stage.body(heft::collision::Shape::compound(&parts).unwrap(), Pose::IDENTITY);
        stage.run(2.0);
        assert!(stage.state(body).asleep, "{size} m");
    }
}
