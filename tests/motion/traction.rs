//! Characters on loose bodies, against the conservation of momentum.

use heft::collision::Shape;
use heft::glam::Vec3;
use heft::math::Pose;
use heft::physics::{BodyDef, BodyId, BodyKind, Mass};

use crate::site::*;

/// A wide board whose top is at zero, which has no weight and cannot turn.
fn raft(site: &Site, mass: f32) -> BodyId {
    let raft = site.dynamic(Pose::at(0.0, 0.0, -0.05), v(20.0, 20.0, 0.1), mass);
    site.world.update_body(raft, |def| (def.buoyancy, def.locked_axes) = (1.0, [true; 3])).unwrap();
    raft
}

#[test]
fn riders_and_a_weightless_board_fall_by_their_joint_mass() {
    for (share, count) in [(0.01, 1), (0.1, 1), (1.0, 1), (10.0, 1), (0.05, 4)] {
        let mut site = Site::without_terrain();
        let board = raft(&site, share * MASS);
        let people: Vec<_> = (0..count).map(|place| site.person(v(place as f32, 0.0, 0.0))).collect();
        site.run(1.0);
        let fall = 0.5 * GRAVITY * count as f32 / (count as f32 + share);
        assert_near(-site.feet(people[0]).z, fall, 0.06 * fall);
        assert_near(site.feet(people[0]).z - site.position(board).z, 0.05, 0.02);
    }
}

#[test]
fn a_walker_drives_a_raft_backward() {
    for share in [0.5, 2.0, 20.0] {
        let mut site = Site::without_terrain();
        let (raft, person) = (raft(&site, share * MASS), site.person(Vec3::ZERO));
        site.run(2.0 * FRAME);
        site.steer(person, Vec3::X * WALK);
        site.run(1.0);
        let (own, rafts) = (site.travel(person, 1.0).x, site.body(raft).linear_velocity.x);
        assert_near(own, WALK * share / (1.0 + share), 0.02 * WALK);
        assert_near(own + share * rafts, 0.0, 0.02 * WALK);
    }
}

#[test]
fn a_board_that_slides_under_the_feet_shares_its_momentum() {
    for share in [0.05, 1.0, 20.0] {
        let mut site = Site::without_terrain();
        let (raft, person) = (raft(&site, share * MASS), site.person(Vec3::ZERO));
        site.run(2.0 * FRAME);
        site.world.set_linear_velocity(raft, site.body(raft).linear_velocity + Vec3::X * 4.0).unwrap();
        site.run(4.0 * FRAME);
        let joint = 4.0 * share / (1.0 + share);
        assert_near(site.travel(person, 1.0).x, joint, 0.05 * joint);
        assert_near(site.body(raft).linear_velocity.x, joint, 0.05 * joint);
    }
}

#[test]
fn a_light_plank_on_the_ground_is_firm_footing() {
    for share in [0.002, 0.02, 0.2] {
        let mut site = Site::flat();
        let plank = site.dynamic(Pose::at(0.0, 0.0, 0.04), v(8.0, 1.0, 0.08), share * MASS);
        let person = site.person(v(-3.0, 0.0, 0.5));
        site.run(3.0);
        assert!(site.body(plank).asleep, "{share}");
        // Contacts are soft, and give by about a centimetre under 500 times the mass.
        assert_near(site.feet(person).z, 0.08, 0.015);
        site.steer(person, Vec3::X * WALK);
        site.run(3.0 * FRAME);
        assert_near(site.travel(person, 1.0).x, WALK, 0.03 * WALK);
        assert_near(site.position(plank).x, 0.0, 0.05);
    }
}

#[test]
fn a_light_plank_on_a_gliding_deck_carries_its_rider() {
    let mut site = Site::flat();
    let deck = site.block(v(0.0, 0.0, 0.9), v(6.0, 6.0, 0.2));
    site.dynamic(Pose::at(0.0, 0.0, 1.05), v(2.0, 2.0, 0.1), 0.1 * MASS);
    let person = site.person(v(0.0, 0.0, 1.1));
    site.run(2.0);
    for frame in 1..=22 {
        site.world.glide_to(deck, Pose::at(0.2 * f64::from(frame), 0.0, 0.9)).unwrap();
        site.step();
    }
    assert_near(site.feet(person).x, site.position(deck).x, 0.1);
}

#[test]
fn loose_balls_underfoot_do_not_fling_a_walker() {
    for (radius, share, pace) in [
        (0.05, 0.003, 1.0),
        (0.05, 0.003, WALK),
        (0.03, 0.001, 1.0),
        (0.05, 0.1, 1.0),
        (0.04, 0.03, 0.5),
        (0.05, 0.5, 1.0),
    ] {
        for lane in 0..8 {
            let mut site = Site::flat();
            for place in 0..10 {
                let at = v(2.0 + 2.2 * radius * place as f32, 0.02 * ((place * lane) % 5) as f32 - 0.04, radius);
                let mut def = BodyDef::new(BodyKind::Dynamic, Shape::sphere(radius).unwrap(), pose(at, yaw(0.0)));
                def.mass = Mass::Total(share * MASS);
                site.world.create_body(def).unwrap();
            }
            let person = site.person(v(0.03 * lane as f32, 0.0, 0.0));
            site.steer(person, Vec3::X * pace);
            // Slipping off a ball gives no more than a fall from its top.
            let most = pace + (4.0 * GRAVITY * radius).sqrt();
            for _ in 0..44 {
                let speed = site.travel(person, FRAME).truncate().length();
                assert!(speed < most, "{speed} m/s at a pace of {pace} over balls of {radius} m");
            }
        }
    }
}
