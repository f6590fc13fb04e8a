//! Static bodies that are moved with `carry_to` take their riders along, and throw nothing.

use crate::stage::*;

fn carry(stage: &mut Stage, body: BodyId, shift: DVec3, turn: Quat) {
    let pose = stage.state(body).pose;
    stage.world.carry_to(body, Pose::new(pose.position + shift, turn * pose.rotation)).unwrap();
    stage.step(FRAME);
}

#[test]
fn a_stack_goes_with_its_deck_and_stops_with_it() {
    let moves = [DVec3::Z * 0.5, DVec3::Z * -0.5, DVec3::X * 0.5, dvec3(0.2, -0.2, 0.3), DVec3::Z * 0.01];
    for (shift, friction, side) in moves.into_iter().flat_map(|shift| [(shift, 0.6, 1.0), (shift, 0.0, 0.1)]) {
        let mut stage = Stage::empty();
        let deck = stage.fixed(block(4.0, 4.0, 0.2), Pose::at(0.0, 0.0, -0.1));
        let riders = [(cube(side), 0.5), (cube(side), 1.5), (ball(0.5 * side), 2.5)].map(|(shape, height)| {
            let pose = Pose::at(0.0, 0.0, height * f64::from(side));
            stage.body_with(shape, pose, |def| (def.material.friction, def.material.restitution) = (friction, 0.5))
        });
        stage.run(2.0);
        let before = riders.map(|rider| stage.position(rider));
        (0..3).for_each(|_| carry(&mut stage, deck, shift, Quat::IDENTITY));
        assert!(riders.iter().all(|&rider| stage.velocity(rider).length() < 0.02), "{shift} on {side} m");
        stage.watch(1.0, |stage| {
            for (rider, before) in riders.into_iter().zip(before) {
                assert_near(stage.position(rider).distance(before + 3.0 * shift), 0.0, 0.01);
            }
        });
    }
}

#[test]
fn a_long_deck_that_turns_is_judged_where_its_rider_is() {
    // 10 degrees take a crate at 2 m by 0.35 m, and one at 15 m by 2.6 m.
    for (radius, rides) in [(2.0, true), (15.0, false)] {
        let mut stage = Stage::floored();
        let deck = stage.fixed(block(32.0, 2.0, 0.2), Pose::at(0.0, 0.0, 0.1));
        let cargo = stage.body(cube(0.5), Pose::at(radius, 0.0, 0.45));
        stage.run(2.0);
        let (start, turn) = (stage.position(cargo), Quat::from_rotation_z(10f32.to_radians()));
        (0..if rides { 9 } else { 1 }).for_each(|_| carry(&mut stage, deck, DVec3::ZERO, turn));
        stage.run(1.0);
        let expected = if rides { dvec3(0.0, radius, 0.45) } else { start.with_z(0.25) };
        assert_near(stage.position(cargo).distance(expected), 0.0, 0.02);
    }
}

#[test]
fn a_belt_that_snaps_back_leaves_its_load() {
    let mut stage = Stage::empty();
    let belt = stage.fixed(block(12.0, 3.0, 0.2), Pose::at(0.0, 0.0, -0.1));
    let cargo = stage.body(cube(0.5), Pose::at(0.0, 0.0, 0.25));
    stage.run(1.0);
    (0..19).for_each(|_| carry(&mut stage, belt, DVec3::X * 0.1, Quat::IDENTITY));
    carry(&mut stage, belt, DVec3::X * -1.9, Quat::IDENTITY);
    stage.run(1.0);
    assert_near(stage.position(cargo).x, 1.9, 0.01);
}

#[test]
fn what_is_in_the_way_is_pushed_and_not_struck() {
    for shape in [cube(0.4), ball(0.2)] {
        let mut stage = Stage::floored();
        let plough = stage.fixed(block(0.1, 4.0, 2.0), Pose::at(-0.35, 0.0, 1.0));
        let row = [0.0, 0.41]
            .map(|x| stage.body_with(shape.clone(), Pose::at(x, 0.0, 0.2), |def| def.material.restitution = 0.9));
        stage.run(1.0);
        (0..3).for_each(|_| carry(&mut stage, plough, DVec3::X * 0.4, Quat::IDENTITY));
        // The plough's face ends at 0.9 m, and it went at 4.4 m/s.
        assert_near(stage.position(row[0]).x, 1.1, 0.02);
        assert_near(stage.position(row[1]).x, 1.5, 0.02);
        assert!(row.iter().all(|&body| stage.velocity(body).length() < 0.4));
    }
}

#[test]
fn a_wall_holds_a_rider_back_without_throwing_it() {
    let mut stage = Stage::empty();
    let deck = stage.fixed(block(8.0, 4.0, 0.2), Pose::at(0.0, 0.0, -0.1));
    stage.fixed(block(0.1, 4.0, 1.0), Pose::at(0.6, 0.0, 0.55));
    let cargo = stage.body(cube(0.5), Pose::at(0.0, 0.0, 0.25));
    stage.run(1.0);
    (0..4).for_each(|_| carry(&mut stage, deck, DVec3::X * 0.4, Quat::IDENTITY));
    stage.run(1.0);
    assert_near(stage.position(cargo).x, 0.3, 0.02);
}

#[test]
fn a_ball_rolls_over_a_moving_deck_as_over_a_still_one() {
    let mut stage = Stage::empty();
    let deck = stage.fixed(block(20.0, 20.0, 0.2), Pose::at(0.0, 0.0, -0.1));
    let marble = stage.body_with(ball(0.2), Pose::at(0.0, 0.0, 0.2), |def| {
        (def.linear_velocity, def.angular_velocity) = (Vec3::Y, Vec3::X * -5.0);
    });
    stage.step(FRAME);
    (0..21).for_each(|_| carry(&mut stage, deck, dvec3(0.1, -0.05, 0.1), Quat::IDENTITY));
    assert_near((stage.position(marble) - stage.position(deck)).distance(dvec3(0.0, 2.0, 0.3)), 0.0, 0.02);
}

#[test]
fn friction_stops_a_crate_on_a_moving_deck_as_on_a_still_one() {
    for speed in [-3.0, 3.0] {
        let mut stage = Stage::empty();
        let deck = stage.fixed(block(20.0, 20.0, 0.2), Pose::at(0.0, 0.0, -0.1));
        let cargo = stage.body(block(1.0, 1.0, 0.2), Pose::at(0.0, 0.0, 0.1));
        stage.run(1.0);
        stage.world.set_linear_velocity(cargo, Vec3::X * speed).unwrap();
        (0..11).for_each(|_| carry(&mut stage, deck, DVec3::X * 0.3, Quat::IDENTITY));
        assert_near((stage.position(cargo) - stage.position(deck)).x, speed * speed.abs() / (2.0 * 0.6 * G), 0.02);
    }
}
