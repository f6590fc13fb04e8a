//! Sprung wheels, against the formulas of vehicle dynamics.

use std::f32::consts::TAU;

use heft::collision::Shape;

use crate::stage::*;

const RADIUS: f32 = 0.35;
const WHEELBASE: f32 = 3.0;

pub fn wheels(mass: f32, change: impl Fn(&mut Wheel)) -> [Wheel; 4] {
    [(0.5, 0.9), (0.5, -0.9), (-0.5, 0.9), (-0.5, -0.9)].map(|(x, y)| {
        let mut wheel = Wheel::new(vec3(x * WHEELBASE, y, 0.1));
        (wheel.steering, wheel.drive_torque, wheel.brake_torque) =
            (if x > 0.0 { 0.5 } else { 0.0 }, 0.5 * mass, 3.0 * mass);
        change(&mut wheel);
        wheel
    })
}

/// A car that has settled at the origin. The ground's friction is 1.
fn parked(ground: Shape, at: Pose, mass: f32, change: impl Fn(&mut Wheel)) -> (Stage, BodyId) {
    let mut stage = Stage::empty();
    stage.add(BodyKind::Static, ground, at, |def| def.material.friction = 1.0);
    let car = stage.body_with(block(4.0, 1.8, 0.4), Pose::at(0.0, 0.0, 0.6), |def| def.mass = Mass::Total(mass));
    stage.world.set_wheels(car, &wheels(mass, change)).unwrap();
    control(&stage, car, 0.0, 1.0, 0.0);
    stage.run(4.0);
    (stage, car)
}

fn on_a_plain(mass: f32, change: impl Fn(&mut Wheel)) -> (Stage, BodyId) {
    parked(block(4000.0, 4000.0, 1.0), Pose::at(0.0, 0.0, -0.5), mass, change)
}

fn control(stage: &Stage, car: BodyId, throttle: f32, brake: f32, steering: f32) {
    stage.world.control_wheels(car, WheelControls { throttle, brake, steering }).unwrap();
}

fn drive_up_to(stage: &mut Stage, car: BodyId, speed: f32) {
    control(stage, car, 1.0, 0.0, 0.0);
    assert!((0..3000).any(|_| (stage.step(1.0 / 55.0), stage.velocity(car).x >= speed).1));
}

#[test]
fn the_ride_height_is_the_sag_of_the_springs_with_and_without_cargo() {
    for (mass, frequency) in [(1200.0, 1.5), (5.0, 1.2), (40_000.0, 3.0), (1200.0, 20.0)] {
        let (mut stage, car) = on_a_plain(mass, |wheel| wheel.frequency = frequency);
        let (sag, slack) = (G / (TAU * frequency).powi(2), RADIUS + 0.3 - 0.1);
        assert_near(stage.position(car).z, slack - sag, 0.002);
        assert!(stage.state(car).asleep);
        for wheel in stage.world.wheel_states(car).unwrap() {
            assert_near(wheel.load / (mass * G), 0.25, 0.005);
            assert_near(wheel.pose.position.z, RADIUS, 0.002);
        }
        stage.body_with(block(1.0, 1.0, 0.2), Pose::at(0.0, 0.0, 0.9), |def| def.mass = Mass::Total(0.4 * mass));
        stage.run(5.0);
        assert_near(stage.position(car).z, slack - 1.4 * sag, 0.003);
    }
}

#[test]
fn it_gathers_speed_as_its_torque_says_and_stops_as_its_brakes_or_its_tyres_do() {
    // The wheels add 4% to what must be turned.
    for (friction, brake, slowing) in [(1.0, 1.0, G), (0.49, 1.0, 0.7 * G), (1.0, 0.1, 4.0 * 0.3 / RADIUS / 1.04)] {
        let (mut stage, car) = on_a_plain(1200.0, |wheel| wheel.friction = friction);
        control(&stage, car, 0.5, 0.0, 0.0);
        stage.run(10.0);
        let (speed, start) = (stage.velocity(car).x, stage.position(car).x);
        assert_near(speed, 10.0 * 4.0 * 0.25 / RADIUS / 1.04, 0.15);
        control(&stage, car, 0.0, brake, 0.0);
        stage.run(12.0);
        assert_near((stage.position(car).x - start) as f32 / (speed * speed / (2.0 * slowing)), 1.0, 0.02);
        assert!(stage.state(car).asleep && stage.position(car).y.abs() < 0.1);
    }
}

#[test]
fn it_turns_as_its_geometry_says_until_its_tyres_let_go() {
    for (friction, speed) in [(1.0, 5.0), (1.0, 25.0), (0.36, 25.0)] {
        let (mut stage, car) = on_a_plain(1200.0, |wheel| wheel.friction = friction);
        drive_up_to(&mut stage, car, speed);
        let mut most = 0.0_f32;
        for frame in 1..=44 {
            let before = stage.velocity(car);
            control(&stage, car, 0.0, 0.0, (frame as f32 / 44.0) * if speed < 10.0 { 0.5 } else { 0.15 });
            stage.step(FRAME);
            most = most.max((stage.velocity(car) - before).truncate().length() / FRAME);
        }
        if speed < 10.0 {
            let forward = stage.velocity(car).dot(stage.state(car).pose.rotation * Vec3::X);
            assert_near(forward / stage.spin(car).z / (WHEELBASE / 0.25_f32.tan()), 1.0, 0.02);
        } else {
            assert_near(most / (friction.sqrt() * G), 1.0, 0.05);
        }
    }
}

#[test]
fn it_keeps_straight_and_level_at_60_metres_a_second_on_a_rolling_road_of_triangles() {
    let corner = |i: u32| {
        vec3(
            (i / 2) as f32 * 2.0 - 10.0,
            if i.is_multiple_of(2) { -8.0 } else { 8.0 },
            0.3 * (1.0 - ((i / 2) as f32 / 30.0 - 1.0 / 6.0).cos()),
        )
    };
    let triangles: Vec<_> =
        (0..1500).flat_map(|n| [[2 * n, 2 * n + 2, 2 * n + 1], [2 * n + 1, 2 * n + 2, 2 * n + 3]]).collect();
    let road = Shape::mesh(&(0..3002).map(corner).collect::<Vec<_>>(), &triangles).unwrap();
    for step in [FRAME, 1.0 / 60.0, 1.0 / 144.0] {
        let (mut stage, car) = parked(road.clone(), Pose::IDENTITY, 1200.0, |wheel| wheel.top_speed = 60.0);
        drive_up_to(&mut stage, car, 59.5);
        for _ in 0..(20.0 / step) as u32 {
            stage.step(step);
            let is_level = (stage.state(car).pose.rotation * Vec3::Z).z > 0.999;
            assert!(is_level && stage.world.wheel_states(car).unwrap().iter().all(|wheel| wheel.load > 1500.0));
        }
        assert!(
            (stage.velocity(car).x - 60.0).abs() < 0.5 && stage.position(car).y.abs() < 1.0,
            "{}",
            stage.position(car)
        );
    }
}

#[test]
fn it_parks_on_a_slope_survives_a_fall_and_wakes_when_its_ground_goes() {
    let mut stage = Stage::empty();
    let hill = stage
        .fixed(block(80.0, 80.0, 1.0), Pose::at(0.0, 0.0, -0.5).turned(Quat::from_scaled_axis(vec3(0.15, 0.25, 0.0))));
    let car = stage.body_with(block(4.0, 1.8, 0.4), Pose::at(0.0, 0.0, 4.0), |def| {
        (def.mass, def.allow_sleep) = (Mass::Total(900.0), false)
    });
    stage.world.set_wheels(car, &wheels(900.0, |_| {})).unwrap();
    control(&stage, car, 0.0, 1.0, 0.0);
    let energy = stage.energy(car);
    stage.watch(6.0, |stage| assert!(stage.energy(car) <= energy + 1.0));
    let place = stage.position(car);
    stage.run(20.0);
    assert!(stage.position(car).distance(place) < 0.002, "{} from {place}", stage.position(car));
    stage.world.update_body(car, |def| def.allow_sleep = true).unwrap();
    stage.run(2.0);
    assert!(stage.state(car).asleep);
    stage.world.destroy_body(hill).unwrap();
    stage.run(1.0);
    assert_near(stage.velocity(car).z, -G, 0.05);
}

#[test]
fn it_pushes_back_a_raft_that_it_drives_along() {
    let mut stage = Stage::empty();
    stage.world.update_body(stage.floor(), |def| def.material.friction = 0.0).unwrap();
    let raft = stage.body_with(block(60.0, 6.0, 0.5), Pose::at(0.0, 0.0, 0.25), |def| def.mass = Mass::Total(3000.0));
    let car = stage.body_with(block(4.0, 1.8, 0.4), Pose::at(0.0, 0.0, 1.0), |def| def.mass = Mass::Total(1000.0));
    stage.world.set_wheels(car, &wheels(1000.0, |_| {})).unwrap();
    stage.run(3.0);
    control(&stage, car, 0.3, 0.0, 0.0);
    stage.run(3.0);
    assert!(stage.velocity(car).x > 4.0);
    assert_near(stage.velocity(raft).x, -stage.velocity(car).x / 3.0, 0.03);
}

#[test]
fn wheels_that_are_fitted_under_way_do_not_brake_it() {
    let mut stage = Stage::floored();
    let car = stage.body_with(block(4.0, 1.8, 0.4), Pose::at(0.0, 0.0, 0.44), |def| def.linear_velocity.x = 20.0);
    stage.world.set_wheels(car, &wheels(2880.0, |_| {})).unwrap();
    stage.run(1.0);
    assert_near(stage.velocity(car).x, 20.0, 0.02);
}
