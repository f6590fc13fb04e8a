//! Characters among lifts, decks, doors, crates and one another.

use heft::glam::{Quat, Vec3};
use heft::math::Pose;
use heft::physics::{BodyDef, BodyId, BodyKind, MoveTo};

use crate::site::*;

/// The three ways in which a platform is moved.
#[derive(Clone, Copy, Debug)]
enum Moved {
    ByTeleports,
    Kinematically,
    Physically,
}

struct Platform(BodyId, Moved);

impl Platform {
    fn all(start: Vec3) -> impl Iterator<Item = (Site, Self)> {
        [Moved::ByTeleports, Moved::Kinematically, Moved::Physically].into_iter().map(move |moved| {
            let kind = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][moved as usize];
            let mut def = BodyDef::new(kind, cuboid(v(4.0, 4.0, 0.2)), pose(start, Quat::IDENTITY));
            def.material.density = 100_000.0;
            def.gravity_scale = 0.0;
            let site = Site::flat();
            let body = site.world.create_body(def).unwrap();
            (site, Self(body, moved))
        })
    }

    /// Moves it for the coming frame.
    fn advance(&self, site: &Site, velocity: Vec3, spin: f32) {
        let now = site.body(self.0).pose;
        if let Moved::ByTeleports = self.1 {
            let position = now.position + (velocity * site.frame).as_dvec3();
            site.world
                .glide_to(self.0, Pose::new(position, Quat::from_rotation_z(spin * site.frame) * now.rotation))
                .unwrap();
        } else {
            site.world.set_linear_velocity(self.0, velocity).unwrap();
            site.world.set_angular_velocity(self.0, Vec3::Z * spin).unwrap();
        }
    }
}

#[test]
fn lifts_decks_and_turntables_carry_their_riders() {
    for (velocity, spin) in [(Vec3::Z * 2.0, 0.0), (v(20.0, 3.0, 0.0), 0.0), (Vec3::ZERO, 1.5)] {
        for (mut site, platform) in Platform::all(v(-30.0, 0.0, 1.0)) {
            let person = site.person(v(-28.5, 0.0, 1.1));
            site.run(2.0);
            for direction in [1.0, -1.0] {
                for _ in 0..28 {
                    platform.advance(&site, velocity * direction, spin * direction);
                    site.step();
                    let place = site.body(platform.0).pose.local_point(site.feet(person).as_dvec3());
                    assert!(place.abs_diff_eq(v(1.5, 0.0, 0.1), 0.02), "{:?} at {velocity}: {place}", platform.1);
                    assert!(site.state(person).supported);
                }
                if spin == 0.0 {
                    assert!(site.state(person).velocity.abs_diff_eq(velocity * direction, 0.05));
                }
            }
        }
    }
}

#[test]
fn a_jump_on_a_moving_deck_lands_where_it_started() {
    let mut site = Site::flat();
    let mut def = BodyDef::new(BodyKind::Kinematic, cuboid(v(4.0, 4.0, 0.2)), Pose::at(0.0, 0.0, 1.0));
    def.linear_velocity = Vec3::X * 5.0;
    let (deck, person) = (site.world.create_body(def).unwrap(), site.person(v(0.0, 0.0, 1.1)));
    site.run(1.0);
    let place = site.feet(person) - site.position(deck);
    site.world.jump_character(person, 9.4).unwrap();
    site.run(3.0);
    assert!((site.feet(person) - site.position(deck)).abs_diff_eq(place, 0.02));
}

#[test]
fn a_character_falls_when_its_floor_is_deleted() {
    let mut site = Site::flat();
    let (floor, person) = (site.block(v(0.0, 0.0, 3.0), v(2.0, 2.0, 0.2)), site.person(v(0.0, 0.0, 3.1)));
    site.run(2.0);
    site.world.destroy_body(floor).unwrap();
    site.run(2.0);
    assert_near(site.feet(person).z, 0.0, 0.001);
}

#[test]
fn a_closing_door_pushes_a_character_but_not_through_the_wall() {
    for speed in [0.5, 2.0, 8.0] {
        let mut site = Site::flat();
        site.block(v(3.0, 0.0, 2.0), v(0.05, 20.0, 4.0));
        let (door, person) = (site.block(v(-3.0, 0.0, 1.5), v(0.1, 2.0, 3.0)), site.person(Vec3::ZERO));
        site.run(1.0);
        site.watch(7.0 / speed, |site| {
            let (feet, at) = (site.feet(person), site.position(door));
            assert!(feet.x < 2.976 - RADIUS && feet.z.abs() < 0.01, "{speed} m/s: {feet}");
            assert!(at.x > 2.2 || feet.x > at.x + RADIUS, "{speed} m/s: {feet} with the door at {at}");
            site.world.glide_to(door, pose(at + Vec3::X * speed * FRAME, Quat::IDENTITY)).unwrap();
        });
    }
}

#[test]
fn a_walker_pushes_what_is_light_and_is_stopped_by_what_is_heavy() {
    let mut site = Site::flat();
    let light = site.dynamic(Pose::at(3.0, 0.0, 0.6), v(1.0, 1.0, 1.2), 0.2 * MASS);
    let small = site.dynamic(Pose::at(3.0, -8.0, 0.2), Vec3::splat(0.4), 0.1 * MASS);
    let heavy = site.dynamic(Pose::at(3.5, 8.0, 1.5), Vec3::splat(3.0), 1000.0 * MASS);
    let people = [0.0, -8.0, 8.0].map(|y| site.person(v(0.0, y, 0.0)));
    site.run(2.0);
    people.iter().for_each(|&person| site.steer(person, Vec3::X * WALK));
    site.run(3.0);
    let (light, small) = (site.position(light), site.position(small));
    assert!(light.x > 7.0 && small.x > 4.0, "{light}, {small}, {:?}", people.map(|person| site.feet(person)));
    assert_near(site.position(heavy).x, 3.5, 0.01);
    assert_near(site.feet(people[2]).x, 2.0 - RADIUS, 0.02);
}

#[test]
fn a_blow_is_shared_by_mass() {
    for share in [0.02, 1.0, 50.0] {
        let mut site = Site { frame: TICK, ..Site::flat() };
        let (person, block) =
            (site.person(Vec3::ZERO), site.dynamic(Pose::at(-3.0, 0.0, 1.05), Vec3::splat(0.8), share * MASS));
        site.world.update_body(block, |def| def.gravity_scale = 0.0).unwrap();
        site.run(1.0);
        site.world.set_linear_velocity(block, Vec3::X * 6.0).unwrap();
        let mut fastest = 0.0_f32;
        site.watch(1.0, |site| fastest = fastest.max(site.state(person).velocity.x));
        let inelastic = 6.0 * share / (1.0 + share);
        assert_near(fastest, inelastic, 0.25 * inelastic);
        assert!(site.feet(person).x > site.position(block).x + 0.65);
    }
}

#[test]
fn a_character_weighs_on_a_loose_plank() {
    let mut site = Site::flat();
    site.block(v(0.0, 0.0, 0.25), v(0.4, 2.0, 0.5));
    let plank = site.dynamic(Pose::at(0.0, 0.0, 0.55), v(6.0, 1.0, 0.1), MASS);
    let person = site.person(v(2.5, 0.0, 0.7));
    site.run(4.0);
    assert_near(site.tilt(plank), (0.5_f32 / 2.8).asin().to_degrees(), 1.0);
    assert!(site.state(person).supported && site.feet(person).z > 0.1);
}

#[test]
fn a_lift_that_a_script_holds_bears_a_rider() {
    let mut site = Site::flat();
    let lift = site.dynamic(Pose::at(0.0, 0.0, 1.0), v(4.0, 4.0, 0.2), 20.0 * MASS);
    site.world.update_body(lift, |def| def.locked_axes = [true; 3]).unwrap();
    let person = site.person(v(1.0, 0.0, 1.1));
    for height in [1.0, 6.0, 1.0] {
        site.world.set_move_to(lift, Some(MoveTo::new(v(0.0, 0.0, height).as_dvec3(), 1.0))).unwrap();
        site.watch(7.0, |site| assert_near(site.feet(person).z - site.position(lift).z, 0.1, 0.05));
        assert_near(site.position(lift).z, height, 0.03);
    }
}

#[test]
fn forty_who_arrive_on_one_spot_spread_out_calmly() {
    let mut site = Site::flat();
    let crowd: Vec<_> = (0..40).map(|_| site.person(Vec3::ZERO)).collect();
    site.watch(15.0, |site| {
        assert!(crowd.iter().all(|&one| site.state(one).velocity.length() < WALK && site.feet(one).z.abs() < 0.01));
    });
    for (index, &one) in crowd.iter().enumerate() {
        crowd[..index]
            .iter()
            .for_each(|&other| assert!(site.feet(one).distance(site.feet(other)) > 2.0 * RADIUS - 0.05));
    }
}

#[test]
fn walkers_block_each_other_and_slip_past() {
    for (offset, passes) in [(0.0, false), (0.2, true)] {
        let mut site = Site::flat();
        let (east, west) = (site.person(v(-3.0, 0.0, 0.0)), site.person(v(3.0, offset, 0.0)));
        site.steer(east, Vec3::X * WALK);
        site.steer(west, Vec3::NEG_X * WALK);
        site.watch(3.0, |site| assert!(site.feet(east).distance(site.feet(west)) > 0.45));
        assert_eq!(site.feet(east).x > site.feet(west).x, passes);
    }
}
