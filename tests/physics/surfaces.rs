//! Rolling resistance, and that a kept contact follows every change to what made it.

use heft::collision::Shape;

use crate::stage::*;

#[test]
fn rolling_resistance_slows_balls_and_wheels_by_its_formula() {
    let lying = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    for (radius, resistance) in [(0.025, 0.0005), (0.1, 0.005), (1.0, 0.02)] {
        // The inertia is this share of m r².
        for (shape, share) in [(ball(radius), 0.4), (Shape::cylinder(radius, radius).unwrap(), 0.5)] {
            let mut stage = Stage::floored();
            let roller = stage.body_with(shape, Pose::new(DVec3::Z * f64::from(radius), lying), |def| {
                (def.linear_velocity, def.angular_velocity) = (Vec3::X, Vec3::Y / radius);
                def.rolling_resistance = resistance;
            });
            stage.run(10.0);
            let distance = f64::from(0.5 * (1.0 + share) * radius / (G * resistance));
            assert_near(stage.position(roller).x, distance, 0.02 * distance);
            assert!(stage.state(roller).asleep);
        }
    }
}

#[test]
fn a_ball_holds_on_a_slope_below_its_resistance_over_its_radius() {
    for (slope, holds) in [(0.09f32, true), (0.13, false)] {
        let mut stage = Stage::with(|settings| settings.gravity = vec3(slope, 0.0, -1.0) * G);
        stage.add(BodyKind::Static, block(40.0, 4.0, 1.0), Pose::at(0.0, 0.0, -0.5), |def| {
            def.rolling_resistance = 0.01
        });
        let marble = stage.body(ball(0.1), Pose::at(0.0, 0.0, 0.1));
        stage.run(3.0);
        assert_near(stage.position(marble).x, if holds { 0.0 } else { 4.5 * G * (slope - 0.1) / 1.4 }, 0.02);
    }
}

#[test]
fn a_kept_contact_takes_a_new_restitution_rule() {
    let mut stage = Stage::with(|settings| settings.gravity = Vec3::ZERO);
    stage.floor();
    let marble = stage.body_with(ball(1.0), Pose::at(0.0, 0.0, 1.0), |def| def.material.restitution = 1.0);
    stage.run(0.2);
    let mut settings = stage.world.settings();
    settings.restitution_rule = RestitutionRule::Product;
    stage.world.set_settings(settings).unwrap();
    stage.world.set_linear_velocity(marble, Vec3::Z * -1.05).unwrap();
    stage.run(0.2);
    assert_near(stage.velocity(marble).z, 0.0, 0.01);
}

#[test]
fn a_body_that_is_made_lighter_does_not_jump() {
    for shape in [cube(1.0), block(3.0, 0.5, 1.0), Shape::cylinder(0.5, 0.5).unwrap()] {
        let mut stage = Stage::floored();
        let stack = [0.5, 1.5].map(|z| stage.body(shape.clone(), Pose::at(0.0, 0.0, z)));
        stage.run(0.4);
        stack.iter().for_each(|&body| stage.world.update_body(body, |def| def.material.density = 1.0).unwrap());
        stage.watch(1.0, |stage| assert_near(stage.position(stack[1]).distance(DVec3::Z * 1.5), 0.0, 0.003));
    }
}

#[test]
fn a_stack_does_not_jump_when_its_load_is_taken_away() {
    let ways: [fn(&World, BodyId) -> heft::Result<()>; 4] = [
        |world, load| world.destroy_body(load),
        |world, load| world.set_suspended(load, true),
        |world, load| world.set_position(load, dvec3(5.0, 0.0, 0.5)),
        |world, load| world.update_body(load, |def| def.material.density = 1.0),
    ];
    for (way, take_away) in ways.into_iter().enumerate() {
        let mut stage = Stage::floored();
        let stack = [0.5, 1.5].map(|z| stage.body(cube(1.0), Pose::at(0.0, 0.0, z)));
        let load = stage.body_with(cube(1.0), Pose::at(0.0, 0.0, 2.5), |def| def.material.density = 300_000.0);
        stage.run(2.0);
        take_away(&stage.world, load).unwrap();
        stage.watch(1.0, |stage| assert!(stage.position(stack[1]).z < 1.501, "{way}: {}", stage.position(stack[1])));
    }
}
