//! Forces, pushes and shoves on a character that is tuned like an avatar.

use heft::glam::Vec3;
use heft::math::Pose;
use heft::physics::{CharacterId, MoveTo};

use crate::site::*;

fn flier(site: &Site) -> CharacterId {
    let flier = site.avatar(Vec3::Z * 30.0);
    site.world.set_character_flying(flier, true).unwrap();
    flier
}

#[test]
fn a_push_carries_a_flier_by_its_speed_over_the_drag() {
    let tuning = avatar_tuning();
    for (push, steering, drag) in [
        (Vec3::X * 9.0, Vec3::ZERO, tuning.level_drag),
        (Vec3::NEG_Z * 5.0, Vec3::ZERO, tuning.vertical_drag),
        (Vec3::X * 9.0, Vec3::Y, tuning.steered_drag),
    ] {
        let mut site = Site::flat();
        let flier = flier(&site);
        site.steer(flier, steering);
        site.run(1.0);
        site.world.push_character(flier, push).unwrap();
        let carried = (site.travel(flier, 16.0) - steering) * 16.0;
        assert!(carried.abs_diff_eq(push / drag, push.length() * TICK), "{carried}");
    }
}

#[test]
fn a_force_lifts_a_character_once_it_outdoes_the_weight() {
    for (weights, frame) in [(0.9, FRAME), (1.5, FRAME), (3.0, 1.0 / 60.0)] {
        let mut site = Site { frame, ..Site::flat() };
        let person = site.avatar(Vec3::ZERO);
        site.run(1.0);
        site.world.set_character_force(person, Vec3::Z * weights * MASS * GRAVITY).unwrap();
        site.run(2.0);
        let (lift, drag) = ((weights - 1.0).max(0.0) * GRAVITY, 0.18_f32);
        let expected = lift / drag * (2.0 + (-2.0 * drag).exp_m1() / drag);
        assert_near(site.feet(person).z, expected, 0.02 * expected + 0.001);
        site.world.set_character_force(person, Vec3::ZERO).unwrap();
        site.run(12.0);
        assert_near(site.feet(person).z, 0.0, 0.001);
    }
}

#[test]
fn a_level_force_drives_a_walker_and_a_flier_against_their_drag() {
    let mut site = Site::flat();
    let people = [(site.avatar(Vec3::ZERO), 4.0), (flier(&site), 2.0)];
    site.run(1.0);
    for (person, drag) in people {
        site.world.set_character_force(person, Vec3::X * 8.0 * MASS).unwrap();
        site.run(2.0);
        assert_near(site.travel(person, 1.0).x, 8.0 / drag, 0.1);
    }
}

#[test]
fn a_pet_that_heads_through_its_owner_is_held_off() {
    const TIMESCALE: f32 = 0.4;
    for (size, share) in [(0.2, 0.05), (0.4, 0.4), (0.6, 1.0)] {
        for (flies, frame) in [(false, FRAME), (true, FRAME), (false, 1.0 / 60.0)] {
            let mut site = Site { frame, ..Site::flat() };
            let owner = if flies { flier(&site) } else { site.avatar(Vec3::ZERO) };
            let home = site.state(owner).position;
            let pet = site.dynamic(Pose::at(-2.0, 0.0, home.z), Vec3::splat(size), share * MASS);
            site.world.update_body(pet, |def| def.locked_axes = [true; 3]).unwrap();
            site.watch(30.0, |site| {
                let behind = site.state(owner).position + Vec3::X.as_dvec3();
                site.world.set_move_to(pet, Some(MoveTo::new(behind, TIMESCALE))).unwrap();
            });
            // The owner gives way until the momentum of its lean matches the pet's.
            let balance = share * (1.0 + RADIUS + size / 2.0) / TIMESCALE / avatar_tuning().stance;
            assert_near(site.feet(owner).x, balance, 0.1 * balance + 0.02);
            site.world.destroy_body(pet).unwrap();
            site.run(5.0);
            assert!(site.state(owner).position.abs_diff_eq(home, 0.1 * f64::from(balance) + 0.02));
            assert!(site.report.characters.is_empty());
        }
    }
}

#[test]
fn something_heavy_still_drives_a_braced_character_before_it() {
    let mut site = Site::flat();
    let (person, lorry) =
        (site.avatar(Vec3::ZERO), site.dynamic(Pose::at(-3.0, 0.0, 1.2), Vec3::splat(2.0), 50.0 * MASS));
    site.world.update_body(lorry, |def| def.locked_axes = [true; 3]).unwrap();
    site.world.set_move_to(lorry, Some(MoveTo::new(v(20.0, 0.0, 1.2).as_dvec3(), 2.0))).unwrap();
    site.watch(6.0, |site| assert!(site.feet(person).x > site.position(lorry).x + 1.0));
    assert!(site.position(lorry).x > 18.0);
}

#[test]
fn a_braced_walker_pushes_what_is_light_and_is_stopped_by_what_is_heavy() {
    let mut site = Site::flat();
    let light = site.dynamic(Pose::at(3.0, 0.0, 0.6), v(1.0, 1.0, 1.2), 0.2 * MASS);
    let heavy = site.dynamic(Pose::at(3.5, 8.0, 1.5), Vec3::splat(3.0), 1000.0 * MASS);
    let people = [0.0, 8.0].map(|y| site.avatar(v(0.0, y, 0.0)));
    people.iter().for_each(|&person| site.steer(person, Vec3::X * WALK));
    site.run(3.0);
    assert!(site.position(light).x > 7.0);
    assert_near(site.position(heavy).x, 3.5, 0.01);
    assert_near(site.feet(people[1]).x, 2.0 - RADIUS, 0.02);
}

/// Pushed at its middle, a slab tips before it slides if its height times the friction exceeds its thickness.
#[test]
fn a_walker_topples_a_slender_slab_and_slides_a_broad_one() {
    let slender = [(0.1, 1.0), (0.2, 1.5), (0.1, 2.0), (0.25, 2.0), (0.6, 2.0), (0.3, 3.0)].map(|slab| (slab, 90.0));
    let broad = [(1.0, 1.0), (1.5, 1.2), (2.5, 2.0)].map(|slab| (slab, 0.0));
    for ((thickness, height), tilt) in slender.into_iter().chain(broad) {
        for mass in [0.5 * MASS, MASS, 3.0 * MASS] {
            let mut site = Site::flat();
            let slab = site.dynamic(Pose::at(3.0, 0.0, f64::from(height / 2.0)), v(thickness, 1.0, height), mass);
            let person = site.avatar(Vec3::ZERO);
            site.steer(person, Vec3::X * WALK);
            site.run(1.5);
            site.steer(person, Vec3::ZERO);
            site.run(3.0);
            let (lean, at) = (site.tilt(slab), site.position(slab));
            assert!((lean - tilt).abs() < 1.0 && at.x > 3.5, "{thickness} by {height} m, {mass}: {lean}° at {at}");
        }
    }
}

#[test]
fn a_blow_is_reported_at_the_speed_that_it_came_with() {
    for (share, speed, start) in [(0.05, 20.0, -3.0), (1.0, 10.0, -3.1), (50.0, 6.0, -3.05)] {
        let mut site = Site::flat();
        let (person, block) =
            (site.avatar(Vec3::ZERO), site.dynamic(Pose::at(start, 0.0, 1.05), Vec3::splat(0.4), share * MASS));
        site.world.update_body(block, |def| def.gravity_scale = 0.0).unwrap();
        site.run(1.0);
        site.world.set_linear_velocity(block, Vec3::X * speed).unwrap();
        let mut blows = Vec::new();
        site.watch(1.0, |site| {
            let begun = site.report.touches.iter().filter(|touch| touch.began && touch.a.body == person.body());
            blows.extend(begun.map(|touch| touch.approach_speed));
        });
        assert_near(blows[0], speed, 0.02 * speed);
    }
}

#[test]
fn a_bullet_that_glances_off_is_reported() {
    for (speed, offset) in [30.0, 60.0, 200.0].into_iter().flat_map(|speed| [0.0, 0.1, 0.25].map(|y| (speed, y))) {
        for (start, mass) in [(-10.0, 0.01 * MASS), (-10.7, 1.0e-5 * MASS)] {
            let mut site = Site::flat();
            let (person, bullet) =
                (site.avatar(Vec3::Y * offset), site.dynamic(Pose::at(start, 0.0, 1.3), v(0.5, 0.05, 0.05), mass));
            site.world.update_body(bullet, |def| def.gravity_scale = 0.0).unwrap();
            site.run(1.0);
            site.world.set_linear_velocity(bullet, Vec3::X * speed).unwrap();
            let mut events = Vec::new();
            site.watch(0.6, |site| events.extend(site.report.touches.iter().copied()));
            site.world.destroy_body(bullet).unwrap();
            site.watch(1.0, |site| events.extend(site.report.touches.iter().copied()));
            let context = format!("{speed} m/s, {offset} m off centre: {events:?}");
            assert!(!events.is_empty() && events.chunks(2).all(|pair| pair[0].began && !pair[1].began), "{context}");
            assert!(events[0].a.body == person.body() && events[0].approach_speed > 0.4 * speed, "{context}");
        }
    }
}

#[test]
fn a_bystander_does_not_hold_back_a_car() {
    let mut site = Site::flat();
    let (mass, drag) = (18.0 * MASS, 4.0);
    let car = site.dynamic(Pose::at(-4.0, 0.0, 1.0), v(3.5, 1.8, 1.5), mass);
    site.world.update_body(car, |def| (def.gravity_scale, def.locked_axes) = (0.0, [true; 3])).unwrap();
    site.avatar(Vec3::ZERO);
    site.world.set_linear_velocity(car, Vec3::X * 10.0).unwrap();
    site.run(1.2);
    // The two go on together, against the character's drag.
    let shared = 10.0 * mass / (mass + MASS);
    assert_near(site.body(car).linear_velocity.x, shared * (-drag * MASS / (mass + MASS)).exp(), 0.2);
}

#[test]
fn a_bad_tuning_or_force_is_refused() {
    let site = Site::flat();
    let (person, mut tuning) = (site.person(Vec3::ZERO), avatar_tuning());
    tuning.stance = f32::NAN;
    assert!(site.world.tune_character(person, tuning).is_err());
    assert!(site.world.set_character_force(person, Vec3::INFINITY).is_err());
}
