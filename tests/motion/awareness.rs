//! What a character heeds: every obstacle, thin sensors, and the room that it has.

use heft::glam::Vec3;
use heft::math::Pose;
use heft::physics::{BodyDef, BodyKind};

use crate::site::*;

#[test]
fn a_wall_is_heeded_among_any_number_of_other_bodies() {
    let mut site = Site::flat();
    for _ in 0..100 {
        let mut def = BodyDef::new(BodyKind::Kinematic, cuboid(Vec3::splat(20.0)), Pose::at(0.0, 0.0, 10.5));
        def.sensor = true;
        site.world.create_body(def).unwrap();
    }
    site.dynamic(Pose::at(4.0, 0.0, 1.5), v(2.0, 4.0, 3.0), 1000.0 * MASS);
    let person = site.person(Vec3::ZERO);
    site.steer(person, Vec3::X * WALK);
    site.run(2.0);
    assert_near(site.feet(person).x, 3.0 - RADIUS, 0.02);
}

#[test]
fn each_thin_sensor_begins_and_ends_once_at_any_speed() {
    for (speed, flying) in [(20.0, false), (60.0, false), (100.0, true), (250.0, true)] {
        let mut site = Site::flat();
        for place in 0..8 {
            let at = Pose::at(10.0 + 1.37 * f64::from(place), 0.0, 2.0);
            let mut def = BodyDef::new(BodyKind::Static, cuboid(v(0.01, 4.0, 3.0)), at);
            (def.sensor, def.user_data) = (true, 7);
            site.world.create_body(def).unwrap();
        }
        let (person, mut counts) = (site.person(Vec3::ZERO), [0, 0]);
        site.world.set_character_flying(person, flying).unwrap();
        site.steer(person, Vec3::X * speed);
        site.watch(2.0, |site| {
            let sensed = site.report.touches.iter().filter(|touch| touch.b.user_data == 7);
            sensed.for_each(|touch| counts[usize::from(touch.began)] += 1);
        });
        assert_eq!(counts, [8, 8], "at {speed} m/s");
    }
}

#[test]
fn a_character_that_grows_in_a_duct_stays_in_it_until_it_walks_out() {
    for made in BOTH_WAYS {
        for (ceiling, thickness) in [(1.1, 0.1), (1.5, 0.02), (1.05, 2.0)] {
            let mut site = Site::flat();
            let roof = pose(v(0.0, 0.0, ceiling + 0.5 * thickness), yaw(0.0));
            site.build(made, &[(v(6.0, 6.0, thickness), roof)]);
            let person = site.character(Vec3::ZERO, |def| def.height = 1.0);
            site.run(1.0);
            site.world.resize_character(person, HEIGHT, RADIUS, MASS).unwrap();
            site.watch(2.0, |site| assert_near(site.feet(person).length(), 0.0, 0.01));
            site.steer(person, Vec3::X * WALK);
            site.watch(2.0, |site| assert_near(site.feet(person).z, 0.0, 0.01));
            assert!(site.feet(person).x > 6.0);
            // It now stands upright, and the roof is in its way.
            site.steer(person, Vec3::NEG_X * WALK);
            site.run(2.0);
            assert_near(site.feet(person).x, 3.0 + RADIUS, 0.02);
        }
    }
}
