//! Bodies that touch nothing.

use crate::stage::*;

#[test]
fn a_body_falls_as_galileo_says() {
    let mut stage = Stage::empty();
    let stone = stage.body(ball(0.5), Pose::at(0.0, 0.0, 100.0));
    stage.run(2.0);
    assert_near(stage.velocity(stone).z, -2.0 * G, 1.0e-3);
    assert_near(stage.position(stone).z, 100.0 - 2.0 * G, 0.05);
    assert_near(stage.report.bodies[0].acceleration.z, -G, 1.0e-2);
}

#[test]
fn forces_last_a_step_and_constant_ones_until_changed() {
    let mut stage = Stage::weightless();
    let pushed = stage.body(cube(1.0), Pose::IDENTITY);
    let driven = stage.body_with(cube(1.0), Pose::at(0.0, 9.0, 0.0), |def| {
        (def.constant_force, def.constant_torque) = (Vec3::X * 2000.0, Vec3::Z * 100.0);
    });
    stage.world.add_force(pushed, Vec3::X * 11_000.0, None).unwrap();
    stage.run(1.0);
    assert_near(stage.velocity(pushed).x, 1.0, 1.0e-4);
    assert_near(stage.velocity(driven).x, 2.0, 1.0e-4);
    assert_near(stage.spin(driven).z, 100.0 / (1000.0 / 6.0), 1.0e-4);
}

#[test]
fn an_impulse_off_centre_gives_speed_and_spin_at_once() {
    let mut stage = Stage::weightless();
    let beam = stage.body(block(4.0, 1.0, 1.0), Pose::IDENTITY);
    stage.world.apply_impulse(beam, Vec3::Y * 4000.0, Some(dvec3(2.0, 0.0, 0.0))).unwrap();
    for _ in 0..2 {
        assert_near(stage.velocity(beam).y, 1.0, 1.0e-5);
        assert_near(stage.spin(beam).z, 8000.0 / (4000.0 * 17.0 / 12.0), 1.0e-4);
        stage.step(FRAME);
    }
}

#[test]
fn drag_is_exponential_and_speeds_are_capped() {
    let mut stage = Stage::with(|settings| {
        (settings.gravity, settings.linear_drag, settings.max_linear_speed) = (Vec3::ZERO, 0.5, 20.0);
    });
    let body =
        stage.body_with(ball(0.5), Pose::IDENTITY, |def| (def.angular_drag, def.angular_velocity) = (1.0, Vec3::Z));
    stage.world.apply_impulse(body, Vec3::X * 1.0e17, None).unwrap();
    stage.run(2.0);
    assert_near(stage.velocity(body).x, 20.0 / std::f32::consts::E, 1.0e-2);
    assert_near(stage.spin(body).z, (-2.0f32).exp(), 1.0e-4);
}

#[test]
fn locked_axes_do_not_turn() {
    let mut stage = Stage::weightless();
    let shape = heft::collision::Shape::compound(&[(cube(1.0), Pose::IDENTITY), (cube(0.5), Pose::at(1.0, 1.0, 1.0))]);
    let body = stage.body_with(shape.unwrap(), Pose::IDENTITY, |def| def.locked_axes = [true, true, false]);
    stage.world.apply_angular_impulse(body, Vec3::splat(500.0)).unwrap();
    stage.run(1.0);
    let about_z = stage.world.body_mass(body).unwrap().inertia.z_axis.z;
    assert!(stage.spin(body).abs_diff_eq(Vec3::Z * 500.0 / about_z, 1.0e-4), "{}", stage.spin(body));
}

#[test]
fn a_slow_drift_is_not_mistaken_for_rest() {
    let mut stage = Stage::weightless();
    let body = stage.body_with(cube(1.0), Pose::IDENTITY, |def| def.linear_velocity = Vec3::X * 0.02);
    stage.run(10.0);
    assert_near(stage.position(body).x, 0.2, 1.0e-4);
}

#[test]
fn an_endless_fall_is_reported_once_and_harms_nothing() {
    let mut stage = Stage::with(|settings| settings.bounds.min.z = -100.0);
    stage.floor();
    let ghost = stage.body_with(cube(1.0), Pose::at(0.0, 0.0, 5.0), |def| def.sensor = true);
    let bystander = stage.body(cube(1.0), Pose::at(5.0, 0.0, 0.5));
    assert!(stage.world.create_body(BodyDef::new(BodyKind::Dynamic, cube(1.0), Pose::at(1.0e30, 0.0, 0.0))).is_err());
    stage.run(600.0);
    assert_eq!(stage.notices, [Notice::LeftBounds(ghost)]);
    assert!(stage.state(ghost).suspended && stage.velocity(ghost).z < -40.0);
    assert_near(stage.position(bystander).z, 0.5, 1.0e-3);
}
