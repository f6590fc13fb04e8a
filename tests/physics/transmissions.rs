//! Joints in use: reading them, position motors, hinges of many turns, gears and pulleys.

use std::f32::consts::TAU;

use heft::collision::Shape;

use crate::stage::*;

fn pinned(stage: &Stage, body: BodyId, kind: JointKind, multi_turn: bool) -> JointId {
    let mut def = JointDef::new(kind, None, stage.state(body).pose, body, Pose::IDENTITY);
    def.multi_turn = multi_turn;
    stage.world.create_joint(def).unwrap()
}

fn read(stage: &Stage, joint: JointId) -> JointState {
    stage.world.joint_state(joint, Freedom::Main).unwrap()
}

#[test]
fn a_motor_that_is_set_gives_the_angle_the_travel_and_the_speed_that_are_read() {
    for kind in [JointKind::Hinge, JointKind::Slider] {
        let mut stage = Stage::weightless();
        let body = stage.body(cube(1.0), Pose::at(1.0, 2.0, 3.0).turned(Quat::from_rotation_x(1.0)));
        let joint = pinned(&stage, body, kind(JointAxis::FREE), false);
        stage.world.set_joint_motor(joint, Freedom::Main, -1.5, 1.0e9).unwrap();
        stage.run(2.0);
        assert_near(read(&stage, joint).position, -3.0, 0.005);
        assert_near(read(&stage, joint).speed, -1.5, 0.001);
        assert!(stage.world.set_joint_motor(joint, Freedom::Linear(0), 1.0, 1.0).is_err());
    }
}

#[test]
fn a_position_motor_lifts_an_arm_to_its_target_without_overshoot_and_sleeps_there() {
    for (size, strength, target) in [(0.1, 3.0, 1.0), (1.0, 3.0, -2.0), (1.0, 1000.0, 2.5), (5.0, 10.0, 0.7)] {
        let (mut stage, level) = (Stage::empty(), Quat::from_rotation_x(TAU / 4.0));
        let arm = stage.body(block(size, 0.1 * size, 0.1 * size), Pose::at(0.5 * f64::from(size), 0.0, 0.0));
        let (hinge, end) =
            (JointKind::Hinge(JointAxis::limited(-3.0, 3.0)), Pose::at(-0.5 * f64::from(size), 0.0, 0.0));
        let joint = stage
            .world
            .create_joint(JointDef::new(hinge, None, Pose::IDENTITY.turned(level), arm, end.turned(level)))
            .unwrap();
        let moment = stage.world.body_mass(arm).unwrap().mass * G * 0.5 * size;
        stage.world.set_joint_servo(joint, Freedom::Main, target, 2.0, strength * moment).unwrap();
        stage.watch(3.0, |stage| {
            let state = read(stage, joint);
            assert!(state.position / target < 1.01 && state.speed.abs() < 2.01, "{state:?} of {target}");
        });
        assert_near(read(&stage, joint).position, target, 0.002);
        assert!(stage.state(arm).asleep);
        stage.world.set_joint_target(joint, Freedom::Main, 0.0).unwrap();
        stage.run(3.0);
        assert_near(read(&stage, joint).position, 0.0, 0.002);
    }
}

#[test]
fn a_hinge_that_counts_its_turns_stops_at_a_limit_that_another_passes() {
    for (multi_turn, speed) in [(true, 8.0), (true, -8.0), (true, 100.0), (false, 8.0)] {
        let mut stage = Stage::weightless();
        let body = stage.body_with(cube(1.0), Pose::IDENTITY, |def| def.angular_velocity.z = speed);
        let joint = pinned(&stage, body, JointKind::Hinge(JointAxis::limited(-2.0 * TAU, 3.3 * TAU)), multi_turn);
        stage.run(3.0);
        if multi_turn {
            assert_near(read(&stage, joint).position, if speed > 0.0 { 3.3 } else { -2.0 } * TAU, 0.03);
        } else {
            assert_near(read(&stage, joint).speed, speed, 0.01);
        }
    }
}

#[test]
fn a_winch_goes_to_a_target_many_turns_off_and_a_clock_spring_unwinds() {
    let mut stage = Stage::weightless();
    let drum = stage.body(cube(1.0), Pose::IDENTITY);
    let joint = pinned(&stage, drum, JointKind::Hinge(JointAxis::FREE.with_servo(40.0, 20.0, 1.0e4)), true);
    stage.run(4.0);
    assert_near(read(&stage, joint).position, 40.0, 0.002);
    // Its moment of inertia is 1000 / 6, so it swings at 1 rad/s.
    let spring = JointKind::Hinge(JointAxis::FREE.with_spring(1000.0 / 6.0, 0.0, 30.0));
    stage.world.update_joint(joint, |def| def.kind = spring).unwrap();
    stage.run(2.0);
    assert_near(read(&stage, joint).position, 30.0 + 10.0 * 2.0_f32.cos(), 0.15);
}

#[test]
fn gears_keep_their_ratio_and_share_a_torque_as_their_inertia_says() {
    for (ratio, mass) in [(1.0, 10.0), (3.0, 1.0), (-0.25, 500.0), (20.0, 10.0)] {
        let mut stage = Stage::weightless();
        let disc = |x, mass, torque| {
            let shape = Shape::cylinder(1.0, 0.1).unwrap();
            stage.body_with(shape, Pose::at(x, 0.0, 0.0), |def| {
                (def.mass, def.constant_torque.z) = (Mass::Total(mass), torque)
            })
        };
        let inertia = 5.0 + ratio * ratio * 0.5 * mass;
        let [a, b] = [disc(0.0, 10.0, inertia), disc(3.0, mass, 0.0)];
        let hinges = [a, b].map(|body| pinned(&stage, body, JointKind::Hinge(JointAxis::FREE), true));
        stage
            .world
            .create_joint(JointDef::new(JointKind::Gear { ratio }, Some(a), Pose::IDENTITY, b, Pose::IDENTITY))
            .unwrap();
        stage.run(4.0);
        let [first, second] = hinges.map(|hinge| read(&stage, hinge));
        assert_near(first.speed, 4.0, 0.02);
        assert_near(second.position / ratio, -first.position, 0.01);
    }
}

#[test]
fn a_motor_drives_a_load_through_a_train_of_gears() {
    let mut stage = Stage::weightless();
    let wheels = [0.0, 3.0, 6.0].map(|x| stage.body(Shape::cylinder(0.3, 0.1).unwrap(), Pose::at(x, 0.0, 0.0)));
    let axes = [JointAxis::FREE.with_motor(8.0, 100.0), JointAxis::FREE, JointAxis::FREE.with_motor(0.0, 300.0)];
    let hinges = [0, 1, 2].map(|n| pinned(&stage, wheels[n], JointKind::Hinge(axes[n]), false));
    for two in wheels.windows(2) {
        let gear = JointDef::new(JointKind::Gear { ratio: 0.5 }, Some(two[0]), Pose::IDENTITY, two[1], Pose::IDENTITY);
        stage.world.create_joint(gear).unwrap();
    }
    stage.run(4.0);
    assert_near(read(&stage, hinges[2]).speed, 2.0, 0.02);
    assert_near(stage.world.joint_load(hinges[0]).unwrap().torque.z, 75.0, 1.0);
}

#[test]
fn atwoods_machine_accelerates_as_its_masses_say_and_a_slack_rope_holds_nothing() {
    for (ratio, masses) in [(1.0, [3.0, 1.0]), (2.0, [1.0, 5.0]), (1.0, [1000.0, 1.0])] {
        let mut stage = Stage::empty();
        let [a, b] = [0, 1].map(|side| {
            stage.body_with(cube(0.2), Pose::at(side as f64, 0.0, 0.0), |def| def.mass = Mass::Total(masses[side]))
        });
        let pulley = JointKind::Pulley {
            anchors: [DVec3::Z * 20.0, dvec3(1.0, 0.0, 20.0)],
            ratio,
            length: 20.0 * (1.0 + ratio),
        };
        let joint =
            stage.world.create_joint(JointDef::new(pulley, Some(a), Pose::IDENTITY, b, Pose::IDENTITY)).unwrap();
        stage.run(1.0);
        let fall = G * (masses[0] - masses[1] / ratio) / (masses[0] + masses[1] / (ratio * ratio));
        assert_near(stage.velocity(a).z, -fall, 0.02);
        assert_near(stage.position(a).z + f64::from(ratio) * stage.position(b).z, 0.0, 0.002);
        assert_near(stage.world.joint_load(joint).unwrap().force.z / (masses[0] * (G - fall) * ratio), 1.0, 0.02);
        [a, b].into_iter().for_each(|body| stage.world.set_linear_velocity(body, Vec3::Z * 5.0).unwrap());
        stage.step(FRAME);
        assert_near(stage.velocity(b).z, 5.0 - G * FRAME, 1.0e-3);
    }
}
