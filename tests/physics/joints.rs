//! Joints, against the closed forms of pendulums, springs and motors.

use std::f32::consts::{PI, TAU};

use crate::stage::*;

/// A frame whose Z axis lies along the world's Y.
fn level_axis(x: f64, z: f64) -> Pose {
    Pose::at(x, 0.0, z).turned(Quat::from_rotation_x(-PI / 2.0))
}

fn anchor(stage: &Stage, kind: JointKind, body: BodyId, frame: Pose) -> JointId {
    let place = stage.state(body).pose.compose(&frame);
    stage.world.create_joint(JointDef::new(kind, None, place, body, frame)).unwrap()
}

/// The mean time between the upward zero crossings of something, over ten seconds.
fn period(stage: &mut Stage, value: impl Fn(&Stage) -> f64) -> f64 {
    let (mut crossings, mut last) = (Vec::new(), value(stage));
    for tick in 0..550 {
        stage.step(1.0 / 55.0);
        let now = value(stage);
        if last < 0.0 && now >= 0.0 {
            crossings.push((f64::from(tick) + last / (last - now)) / 55.0);
        }
        last = now;
    }
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64
}

#[test]
fn a_pendulum_keeps_its_period() {
    let rod = JointKind::Distance(JointAxis::limited(2.0, 2.0));
    for (kind, arm) in [(JointKind::Ball, 2.0), (JointKind::Hinge(JointAxis::FREE), 2.0), (rod, 0.0)] {
        let mut stage = Stage::empty();
        let bob = stage.body_with(ball(0.1), Pose::at(0.0, 0.0, -2.0), |def| def.linear_velocity = Vec3::X * 0.4);
        stage.world.create_joint(JointDef::new(kind, None, level_axis(0.0, 0.0), bob, level_axis(0.0, arm))).unwrap();
        assert_near(period(&mut stage, |stage| stage.position(bob).x), TAU * (2.0 / G).sqrt(), 0.01);
        assert_near(stage.position(bob).length(), 2.0, 1.0e-3);
    }
}

#[test]
fn a_spring_swings_and_sags_as_hooke_says() {
    let mut stage = Stage::empty();
    let weight = stage.body_with(cube(0.5), Pose::IDENTITY, |def| def.mass = Mass::Total(2.0));
    let joint = anchor(&stage, JointKind::Slider(JointAxis::FREE.with_spring(50.0, 0.0, 0.0)), weight, Pose::IDENTITY);
    let sag = f64::from(2.0 * G / 50.0);
    assert_near(period(&mut stage, |stage| stage.position(weight).z + sag), TAU / 5.0, 0.01);
    stage
        .world
        .update_joint(joint, |def| def.kind = JointKind::Slider(JointAxis::FREE.with_spring(50.0, 20.0, 0.0)))
        .unwrap();
    stage.run(4.0);
    assert_near(stage.position(weight).z, -sag, 0.005);
}

#[test]
fn a_motor_accelerates_by_its_torque_up_to_its_speed() {
    let mut stage = Stage::empty();
    let wheel = stage.body_with(cube(1.0), Pose::IDENTITY, |def| def.mass = Mass::Total(6.0));
    anchor(&stage, JointKind::Hinge(JointAxis::FREE.with_motor(5.0, 2.0)), wheel, level_axis(0.0, 0.0));
    stage.run(1.0);
    assert_near(stage.spin(wheel).y, 2.0, 0.01);
    stage.run(4.0);
    assert!(stage.spin(wheel).abs_diff_eq(Vec3::Y * 5.0, 0.01), "{}", stage.spin(wheel));
}

#[test]
fn limits_hold() {
    let mut stage = Stage::empty();
    let flap = stage.body(block(2.0, 1.0, 0.1), Pose::IDENTITY);
    anchor(&stage, JointKind::Hinge(JointAxis::limited(-0.1, 0.5)), flap, level_axis(-1.0, 0.0));
    let piston = stage.body(cube(0.5), Pose::at(0.0, 5.0, 0.0));
    anchor(&stage, JointKind::Slider(JointAxis::limited(-1.5, 0.0)), piston, Pose::at(0.4, 0.0, 0.0));
    let roped = stage.body(cube(0.5), Pose::at(0.0, 10.0, 0.0));
    anchor(&stage, JointKind::Distance(JointAxis::limited(0.0, 3.0)), roped, Pose::IDENTITY);
    stage.run(4.0);
    assert!(stage.state(flap).pose.rotation.abs_diff_eq(Quat::from_rotation_y(0.5), 2.0e-3), "{:?}", stage.state(flap));
    assert!(stage.position(piston).distance(dvec3(0.0, 5.0, -1.5)) < 2.0e-3, "{:?}", stage.state(piston));
    assert_near(stage.position(roped).z, -3.0, 2.0e-3);
}

#[test]
fn six_axes_free_only_what_is_asked() {
    for free in 0..6 {
        let mut stage = Stage::weightless();
        let body = stage.body_with(cube(1.0), Pose::IDENTITY, |def| {
            (def.linear_velocity, def.angular_velocity) = (Vec3::ONE, Vec3::splat(2.0))
        });
        let axes = std::array::from_fn(|axis| if axis == free { JointAxis::FREE } else { JointAxis::LOCKED });
        anchor(&stage, JointKind::SixAxis(Box::new(axes)), body, Pose::IDENTITY);
        stage.run(4.0);
        let speeds = [stage.velocity(body).to_array(), (stage.spin(body) / 2.0).to_array()].concat();
        (0..6).for_each(|axis| assert_near(speeds[axis], u8::from(axis == free), 0.02));
    }
}

#[test]
fn a_bracket_reports_its_load_and_breaks_above_its_strength() {
    let mut stage = Stage::empty();
    let shelf = stage.body_with(block(2.0, 1.0, 0.5), Pose::IDENTITY, |def| def.mass = Mass::Total(10.0));
    let joint = anchor(&stage, JointKind::Fixed, shelf, Pose::at(-1.0, 0.0, 0.0));
    stage.run(1.0);
    let load = stage.world.joint_load(joint).unwrap();
    assert!(load.force.abs_diff_eq(Vec3::Z * 98.0, 0.5) && load.torque.abs_diff_eq(Vec3::Y * -98.0, 0.5), "{load:?}");
    assert!(stage.position(shelf).length() < 2.0e-3);

    stage.world.update_joint(joint, |def| (def.break_force, def.user_data) = (90.0, 7)).unwrap();
    stage.run(1.0);
    assert_eq!(stage.notices, [Notice::JointBroke { joint, user_data: 7 }]);
    assert!(stage.world.joint(joint).is_err() && stage.position(shelf).z < -4.0);
}

#[test]
fn a_joint_goes_with_its_body_and_follows_a_kinematic_one() {
    let mut stage = Stage::empty();
    let crane = stage.add(BodyKind::Kinematic, cube(1.0), Pose::IDENTITY, |_| {});
    let load = stage.body(cube(1.0), Pose::at(0.5, 0.0, 0.0));
    let joint = JointDef::new(JointKind::Fixed, Some(crane), Pose::at(0.5, 0.0, 0.0), load, Pose::IDENTITY);
    let joint = stage.world.create_joint(joint).unwrap();
    stage.run(2.0);
    stage.world.set_angular_velocity(crane, Vec3::Z * PI / 2.0).unwrap();
    stage.run(1.0);
    assert!(stage.position(load).distance(dvec3(0.0, 0.5, 0.0)) < 2.0e-3, "{}", stage.position(load));
    stage.world.destroy_body(crane).unwrap();
    assert!(stage.world.joint(joint).is_err());
    stage.run(1.0);
    assert_near(stage.velocity(load).z, -G, 0.05);
}

#[test]
fn a_chain_carries_a_hundred_times_a_links_mass() {
    for (length, lean) in [(0.5, 0.0), (0.5, 1.0), (0.2, 0.5)] {
        let mut stage = Stage::with(|settings| settings.allow_sleep = false);
        let top = Pose::IDENTITY.turned(Quat::from_rotation_y(lean));
        let (up, down) = (Pose::at(0.0, 0.0, length / 2.0), Pose::at(0.0, 0.0, -length / 2.0));
        let mut chain: Vec<BodyId> = Vec::new();
        for link in 0..=30 {
            let pose = top.compose(&Pose::at(0.0, 0.0, -length * (f64::from(link) + 0.5)));
            let mass = Mass::Total(if link == 30 { 100.0 } else { 1.0 });
            let body = stage
                .body_with(block(0.3 * length as f32, 0.3 * length as f32, length as f32), pose, |def| def.mass = mass);
            let above = chain.last().copied();
            stage
                .world
                .create_joint(JointDef::new(JointKind::Ball, above, above.map_or(top, |_| down), body, up))
                .unwrap();
            chain.push(body);
        }
        let mut worst = 0.0;
        stage.watch(10.0, |stage| {
            let end = |body: BodyId, frame: &Pose| stage.state(body).pose.compose(frame).position;
            let gaps: f64 = chain.windows(2).map(|two| end(two[0], &down).distance(end(two[1], &up))).sum();
            worst = (gaps / (30.0 * length)).max(worst);
        });
        assert!(worst < 0.01, "links of {length} m, let go at {lean} rad, stretch by {worst}");
    }
}
