//! Characters that jump, fall, fly and hover.

use heft::glam::{DVec3, Vec3};
use heft::math::Pose;
use heft::physics::{Hover, MoveTo};

use crate::site::*;

#[test]
fn a_jump_rises_against_light_drag_and_only_from_the_ground() {
    let (speed, drag) = (9.4, 0.18);
    let expected = speed / drag - GRAVITY / (drag * drag) * (1.0 + drag * speed / GRAVITY).ln();
    for frame in [FRAME, 1.0 / 60.0] {
        let mut site = Site { frame, ..Site::flat() };
        let person = site.person(Vec3::ZERO);
        site.run(0.5);
        site.world.jump_character(person, speed).unwrap();
        site.run(0.3);
        assert!(!site.state(person).supported);
        site.world.jump_character(person, speed).unwrap();
        let mut top = 0.0_f32;
        site.watch(3.0, |site| top = top.max(site.feet(person).z));
        assert_near(top, expected, 0.1);
        assert_near(site.feet(person).z, 0.0, 0.001);
    }
}

#[test]
fn a_long_fall_levels_off_and_ends_on_a_thin_floor() {
    for made in BOTH_WAYS {
        let mut site = Site::flat();
        site.build(made, &[(v(4.0, 4.0, 0.01), Pose::at(0.0, 0.0, 100.0))]);
        let person = site.person(v(0.0, 0.0, 4000.0));
        site.run(40.0);
        assert_near(site.travel(person, 2.0).z, -54.0, 0.1);
        let mut impacts = Vec::new();
        site.watch(40.0, |site| impacts.extend(site.report.touches.iter().map(|touch| touch.approach_speed)));
        assert_near(site.feet(person).z, 100.005, 0.001);
        assert_eq!(impacts.len(), 1);
        assert_near(impacts[0], 54.0, 0.1);
    }
}

#[test]
fn a_flier_keeps_its_pace_hangs_still_and_lands() {
    let mut site = Site::flat();
    let person = site.person(Vec3::ZERO);
    site.world.set_character_flying(person, true).unwrap();
    for velocity in [Vec3::Z * 16.0, Vec3::X * 16.0, Vec3::ZERO] {
        site.steer(person, velocity);
        site.run(1.0);
        assert!(site.travel(person, 1.0).abs_diff_eq(velocity, 0.001));
        assert!(!site.state(person).supported);
    }
    site.steer(person, Vec3::NEG_Z * 16.0);
    site.run(3.0);
    assert_near(site.feet(person).z, 0.0, 0.001);
    assert!(site.state(person).supported);
}

#[test]
fn no_push_takes_a_character_through_a_thin_wall() {
    for (made, speed) in BOTH_WAYS.into_iter().flat_map(|made| [20.0, 200.0, 10_000.0].map(|speed| (made, speed))) {
        let mut site = Site::flat();
        site.build(made, &[(v(0.01, 120.0, 400.0), Pose::at(3.0, 0.0, 0.0))]);
        let people = [site.person(Vec3::ZERO), site.person(v(0.0, 5.0, 5.0))];
        site.run(0.2);
        people.iter().for_each(|&person| site.world.push_character(person, Vec3::X * speed).unwrap());
        site.run(3.0);
        people.iter().for_each(|&person| assert_near(site.feet(person).x, 2.995 - RADIUS, 0.001));
    }
}

#[test]
fn walking_off_a_ledge_is_a_fall() {
    let mut site = Site::flat();
    site.block(v(0.0, 0.0, 2.5), v(2.0, 2.0, 5.0));
    let person = site.person(v(0.0, 0.0, 5.0));
    site.steer(person, Vec3::X * 0.3);
    let mut airborne = 0.0;
    site.watch(8.0, |site| airborne += if site.state(person).supported { 0.0 } else { FRAME });
    assert_near(airborne, (2.0 * 5.0 / GRAVITY).sqrt(), 0.25);
    assert_near(site.feet(person).z, 0.0, 0.001);
}

#[test]
fn walking_on_after_arriving_at_speed_does_not_overshoot() {
    let mut site = Site::flat();
    let person = site.person(Vec3::ZERO);
    site.world.set_character_velocity(person, Vec3::X * WALK).unwrap();
    site.steer(person, Vec3::X * WALK);
    site.watch(2.0, |site| assert_near(site.state(person).velocity.x, 0.95 * WALK, 0.051 * WALK));
}

#[test]
fn hover_buoyancy_and_a_target_each_take_over_from_gravity() {
    let mut site = Site::sloping(10.0);
    let [hovering, buoyant, led] = [0.0, 5.0, 10.0].map(|y| site.person(v(0.0, y, 0.0)));
    site.run(0.5);
    let target = DVec3::new(-5.0, 12.0, 7.0);
    site.world.set_character_hover(hovering, Some(Hover::new(5.0, 0.5))).unwrap();
    site.world.set_character_buoyancy(buoyant, 1.1).unwrap();
    site.world.set_character_move_to(led, Some(MoveTo::new(target, 0.5))).unwrap();
    site.run(1.0);
    assert_near(site.feet(buoyant).z, 0.05 * GRAVITY, 0.04);
    site.run(4.0);
    assert_near(site.state(hovering).position.z as f32, 5.0, 0.001);
    assert!(site.state(led).position.abs_diff_eq(target, 0.001));
    site.world.set_character_hover(hovering, None).unwrap();
    site.run(2.0);
    assert_near(site.feet(hovering).z, 0.0, 0.001);
}
