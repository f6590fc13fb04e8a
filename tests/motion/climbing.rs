//! Steep slopes and high steps, as a character that is tuned like an avatar takes them.

use heft::collision::Shape;
use heft::glam::Vec3;
use heft::math::Pose;

use crate::ground::{flight, ramps, upright};
use crate::site::*;

#[test]
fn the_pace_is_kept_along_a_slope_and_across_it() {
    for (degrees, heading) in [(15.0_f32, 0.0), (45.0, 0.0), (45.0, 30.0), (60.0, 0.0), (70.0, 10.0), (77.0, 0.0)] {
        for (kind, mut site) in ramps(degrees).into_iter().enumerate().skip(usize::from(degrees > 60.0)) {
            let (person, wanted) = (site.avatar(v(1.0, -3.5, 0.0)), yaw(heading) * Vec3::X * WALK);
            site.steer(person, wanted);
            site.run(1.0);
            let (measured, expected) = (site.travel(person, 2.0), rising(degrees) * wanted);
            assert!(measured.abs_diff_eq(expected, 0.03), "kind {kind}, {degrees}°: {measured}");
            assert!(site.state(person).supported && site.state(person).velocity.abs_diff_eq(expected, 0.05));
            site.steer(person, Vec3::ZERO);
            site.run(1.0);
            assert_eq!(site.travel(person, 5.0), Vec3::ZERO, "kind {kind}, {degrees}°");
        }
    }
}

#[test]
fn steep_land_is_climbed_at_the_rate_measured_on_ubode() {
    for (degrees, rate) in [(70.0, 2.58), (75.0, 2.34), (80.0, 1.67), (85.0, 0.0)] {
        let [mut site, ..] = ramps(degrees);
        let person = site.avatar(v(1.0, 0.0, 0.0));
        site.steer(person, Vec3::X * 3.15);
        site.run(1.0);
        assert_near(site.travel(person, 2.0).z, rate, 0.1);
    }
}

#[test]
fn a_ladder_leads_onto_its_deck_and_down_again() {
    let sizes = [(1.2, 0.15), (HEIGHT, RADIUS), (3.0, 0.5)];
    for (made, (height, radius)) in BOTH_WAYS.into_iter().flat_map(|made| sizes.map(|size| (made, size))) {
        for (degrees, speed, frame) in [(65.0, WALK, FRAME), (75.0, 0.63, 1.0 / 30.0), (77.0, 5.13, FRAME)] {
            let (mut site, turn) = (Site { frame, ..Site::flat() }, rising(degrees));
            let (foot, top) = (v(2.0, 0.0, 0.0), v(2.0, 0.0, 0.0) + turn * Vec3::X * 4.0);
            let deck = upright(top + v(30.0, 0.0, -0.1), v(60.0, 4.0, 0.2));
            site.build(made, &[(v(4.0, 2.0, 0.05), pose(foot.midpoint(top), turn)), deck]);
            let person = site.avatar(Vec3::ZERO);
            site.world.resize_character(person, height, radius, MASS).unwrap();
            for (direction, level) in [(1.0, top.z), (-1.0, 0.0)] {
                site.steer(person, Vec3::X * speed * direction);
                site.run(8.0 / speed + 1.0);
                let feet = site.state(person).position.z as f32 - height / 2.0;
                assert!((feet - level).abs() < 0.001, "{made:?}, {height} m tall, {degrees}°: {feet}");
            }
        }
    }
}

#[test]
fn a_wall_that_turns_a_climber_uphill_does_not_hasten_it() {
    let [_, mut site, _] = ramps(75.0);
    site.fixed(cuboid(v(30.0, 0.1, 60.0)), pose(v(2.0, -2.0, 0.0), yaw(45.0)));
    let person = site.avatar(v(1.5, -3.5, 0.0));
    site.steer(person, Vec3::X * WALK);
    site.run(1.0);
    site.steer(person, Vec3::Y * WALK);
    for _ in 0..22 {
        assert!(site.travel(person, FRAME).length() < 1.1 * WALK);
    }
    assert!(site.feet(person).z > 4.0, "{}", site.feet(person));
}

#[test]
fn a_cone_is_climbed_to_its_tip() {
    let rim = (0..24_u8).map(|i| yaw(15.0 * f32::from(i)) * v(3.0, 0.0, 0.0));
    let mut site = Site::flat();
    site.fixed(Shape::convex_hull(&rim.chain([Vec3::Z * 9.0]).collect::<Vec<_>>()).unwrap(), Pose::IDENTITY);
    let (person, mut top) = (site.avatar(v(-4.0, 0.5, 0.0)), 0.0_f32);
    site.watch(4.0, |site| {
        site.steer(person, -site.feet(person).with_z(0.0).normalize() * WALK);
        top = top.max(site.feet(person).z);
    });
    assert!(top > 8.5, "{top}");
}

#[test]
fn prims_beyond_the_limit_are_walls() {
    for mut site in [80.0, 85.0].into_iter().flat_map(|degrees| ramps(degrees).into_iter().skip(1)) {
        let person = site.avatar(Vec3::ZERO);
        site.steer(person, Vec3::X * 5.13);
        site.watch(3.0, |site| assert!(site.feet(person).z < 0.01));
    }
}

#[test]
fn the_courses_of_a_rough_wall_are_no_ladder_even_after_a_jump() {
    for (made, setback) in BOTH_WAYS.into_iter().flat_map(|made| [0.005, 0.02, 0.035].map(|setback| (made, setback))) {
        let mut site = Site::flat();
        let course = |i: f32| upright(v(3.0 + setback * i, 0.0, 0.2 + 0.4 * i), v(2.0, 8.0, 0.4));
        site.build(made, &(0..20_u8).map(f32::from).map(course).collect::<Vec<_>>());
        let person = site.avatar(Vec3::ZERO);
        site.steer(person, Vec3::X * WALK);
        for _ in 0..2 {
            site.run(4.0);
            assert!(site.feet(person).z < 0.01, "{made:?}, set back by {setback}: {}", site.feet(person));
            site.world.jump_character(person, 9.4).unwrap();
        }
    }
}

#[test]
fn stairs_do_not_slow_a_climber() {
    for (made, (rise, tread)) in BOTH_WAYS.into_iter().flat_map(|made| [(0.2, 0.4), (0.3, 0.2)].map(|s| (made, s))) {
        let mut site = Site::flat();
        site.build(made, &flight(rise, tread));
        let person = site.avatar(Vec3::ZERO);
        for (speed, level) in [(WALK, 12.0 * rise), (-WALK, 0.0)] {
            site.steer(person, Vec3::X * speed);
            site.run(0.3);
            assert_near(site.travel(person, 3.0).x, speed, 0.05);
            assert_near(site.feet(person).z, level, 0.001);
        }
    }
}

#[test]
fn a_tuned_character_takes_a_step_of_most_of_its_height() {
    for (made, ledge) in BOTH_WAYS.into_iter().flat_map(|made| [0.5, 0.55, 1.0, 1.05].map(|ledge| (made, ledge))) {
        for (limit, height) in [(0.5, HEIGHT), (1.0, HEIGHT), (1.0, 1.2)] {
            let mut site = Site::flat();
            site.build(made, &[upright(v(21.0, 0.0, ledge / 2.0), v(40.0, 4.0, ledge))]);
            let person = site.avatar(Vec3::ZERO);
            site.world.resize_character(person, height, RADIUS, MASS).unwrap();
            site.world.set_character_footing(person, limit, AVATAR_SLOPE_LIMIT.to_radians()).unwrap();
            site.steer(person, Vec3::X * 5.13);
            site.run(2.0);
            let feet = site.state(person).position.z as f32 - height / 2.0;
            assert_near(feet, if ledge <= limit { ledge } else { 0.0 }, 0.001);
        }
    }
}
