//! Characters that find themselves inside something.

use heft::glam::{Quat, Vec3};
use heft::math::Pose;
use heft::physics::CharacterId;

use crate::site::*;

/// Where it ends up, having never gone much faster than a walk.
fn comes_out(site: &mut Site, person: CharacterId, seconds: f32) -> Vec3 {
    let mut last = site.feet(person);
    site.watch(seconds, |site| {
        let feet = site.feet(person);
        assert!(feet.distance(last) < 1.2 * WALK * FRAME, "from {last} to {feet}");
        last = feet;
    });
    assert!(site.state(person).supported && site.state(person).velocity == Vec3::ZERO);
    last
}

#[test]
fn a_block_that_appears_around_a_character_is_left_by_its_nearest_face() {
    for made in BOTH_WAYS {
        let mut site = Site::flat();
        let person = site.person(Vec3::ZERO);
        site.run(1.0);
        site.build(made, &[(v(6.0, 9.0, 8.0), pose(v(-2.0, 0.0, 3.0), Quat::IDENTITY))]);
        let feet = comes_out(&mut site, person, 2.0);
        assert!(feet.abs_diff_eq(v(1.0 + RADIUS, 0.0, 0.0), 0.16), "{made:?}: {feet}");
    }
}

#[test]
fn a_wide_slab_is_left_upward_and_not_into_the_ground() {
    let mut site = Site::flat();
    site.block(v(0.0, 0.0, 2.0), v(40.0, 40.0, 3.0));
    let person = site.person(Vec3::ZERO);
    assert!(comes_out(&mut site, person, 3.0).abs_diff_eq(v(0.0, 0.0, 3.5), 0.01));
}

#[test]
fn the_way_out_does_not_lead_through_a_wall() {
    let mut site = Site::flat();
    site.block(v(0.4, 0.0, 5.0), v(0.05, 40.0, 10.0));
    site.block(v(-0.6, 0.0, 5.0), v(2.0, 20.0, 10.0));
    let person = site.person(Vec3::ZERO);
    assert_near(comes_out(&mut site, person, 2.0).x, -1.6 - RADIUS, 0.16);
}

#[test]
fn a_character_under_the_terrain_comes_up() {
    for depth in [0.1, 1.0, 12.0] {
        let mut site = Site::flat();
        let person = site.person(Vec3::NEG_Z * depth);
        assert!(comes_out(&mut site, person, 1.0 + depth / WALK).abs_diff_eq(Vec3::ZERO, 0.001));
    }
}

#[test]
fn a_rescue_ends_when_the_trap_is_gone() {
    let mut site = Site::flat();
    let (block, person) = (site.fixed(cuboid(Vec3::splat(50.0)), Pose::at(0.0, 0.0, 20.0)), site.person(Vec3::ZERO));
    site.run(1.0);
    site.world.destroy_body(block).unwrap();
    assert!(comes_out(&mut site, person, 2.0).length() < 1.1 * WALK);
}
