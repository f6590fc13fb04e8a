//! Touch events.

use heft::collision::Shape;

use crate::stage::*;

#[test]
fn a_landing_begins_once_and_sleep_does_not_end_it() {
    let mut stage = Stage::empty();
    let floor = stage.floor();
    let body = stage.body(cube(1.0), Pose::at(3.0, 0.0, 1.5));
    stage.run(3.0);
    assert!(stage.state(body).asleep);
    assert_eq!(stage.history(body, floor), [true]);
    let landing = stage.touches[0];
    assert_eq!((landing.a.body, landing.normal), (body, -Vec3::Z));
    assert_near(landing.approach_speed, (2.0 * G).sqrt(), 0.2);
    assert_near(landing.point.z, 0.0, 0.01);

    stage.world.update_body(body, |def| def.shape = block(2.0, 2.0, 1.0)).unwrap();
    stage.run(1.0);
    assert_eq!(stage.world.inspect_body(floor).unwrap().touching[0].body, body);
    stage.world.destroy_body(body).unwrap();
    stage.step(FRAME);
    assert_eq!(stage.history(body, floor), [true, false]);
}

#[test]
fn a_bounce_within_one_frame_begins_and_ends_in_it() {
    let mut stage = Stage::weightless();
    let wall = stage.fixed(block(1.0, 9.0, 9.0), Pose::at(3.5, 0.0, 0.0));
    let body = stage.body_with(ball(0.05), Pose::at(1.0, 0.0, 0.0), |def| {
        (def.linear_velocity, def.material.restitution) = (Vec3::X * 40.0, 0.9);
    });
    stage.step(0.0909);
    assert_eq!(stage.history(body, wall), [true, false]);
    assert_near(stage.velocity(body).x, -36.0, 0.01);
}

#[test]
fn a_sensor_feels_slow_and_fast_things_and_stops_neither() {
    for speed in [1.0, 300.0] {
        let mut stage = Stage::weightless();
        let gate = stage.add(BodyKind::Static, block(0.1, 2.0, 2.0), Pose::at(2.0, 0.0, 0.0), |def| def.sensor = true);
        let body = stage.body_with(ball(0.1), Pose::IDENTITY, |def| def.linear_velocity = Vec3::X * speed);
        stage.run(3.0);
        assert_eq!((stage.history(body, gate), stage.velocity(body).x), (vec![true, false], speed));
    }
}

#[test]
fn each_part_reports_its_own_touch() {
    let mut stage = Stage::floored();
    let children: Vec<_> = (0..255)
        .map(|i| (cube(0.5), Pose::at(0.5 * f64::from(i % 15), 0.5 * f64::from(i / 15), f64::from(i % 2))))
        .collect();
    let raft = stage.body_with(Shape::compound(&children).unwrap(), Pose::at(0.0, 0.0, 0.4), |def| {
        def.parts = Some((0..255).map(|i| Part::new(1000 + i, Material::default())).collect());
    });
    stage.run(2.0);
    assert!(stage.touches.iter().all(|event| event.began && event.a.user_data == 1000 + u64::from(event.a.child)));
    let mut touching: Vec<_> = stage.touches.iter().map(|event| event.a.child).collect();
    touching.sort();
    assert!(touching.into_iter().eq((0..255).step_by(2)));
    assert_near(stage.position(raft).z, 0.25, 1.0e-3);
    assert_near(stage.world.body_mass(raft).unwrap().mass, 255.0 * 125.0, 1.0);
}

#[test]
fn filters_and_suspension_let_things_pass() {
    let mut stage = Stage::floored();
    let filtered = stage.body_with(cube(1.0), Pose::at(0.0, 0.0, 0.5), |def| def.filter.mask = 2);
    let frozen = stage
        .body_with(cube(1.0), Pose::at(5.0, 0.0, 2.0), |def| (def.suspended, def.linear_velocity) = (true, Vec3::Z));
    let falling = stage.body(cube(1.0), Pose::at(5.0, 0.0, 4.0));
    stage.run(2.0);
    assert!(stage.position(filtered).z < -10.0);
    assert_near(stage.position(falling).z, 0.5, 1.0e-3);
    assert_eq!((stage.position(frozen).z, stage.velocity(frozen)), (2.0, Vec3::Z));
    stage.world.set_suspended(frozen, false).unwrap();
    stage.run(2.0);
    assert_near(stage.position(frozen).z, 1.5, 2.0e-3);
}
