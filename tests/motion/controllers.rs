//! Bodies that move to a position, face a rotation or hover.

use heft::glam::{DVec3, Quat, Vec3};
use heft::math::Pose;
use heft::physics::{BodyId, Hover, LookAt, MoveTo};

use crate::site::*;

const FRAMES: [f32; 4] = [FRAME, 1.0 / 30.0, 1.0 / 45.0, 1.0 / 60.0];

fn cube(site: &Site, height: f64) -> BodyId {
    site.dynamic(Pose::at(0.0, 0.0, height), Vec3::splat(0.5), 125.0)
}

#[test]
fn each_gap_closes_exponentially_at_any_frame_length() {
    let left = (-1.0_f32).exp();
    for frame in FRAMES {
        let mut site = Site { frame, ..Site::flat() };
        let (moved, hovering) = (cube(&site, 30.0), cube(&site, 12.0));
        site.world.set_move_to(moved, Some(MoveTo::new(DVec3::new(10.0, 0.0, 30.0), 1.0))).unwrap();
        site.world.set_look_at(moved, Some(LookAt::new(yaw(90.0), 1.0))).unwrap();
        site.world.set_hover(hovering, Some(Hover::new(2.0, 1.0))).unwrap();
        site.run(1.0);
        assert!(site.position(moved).abs_diff_eq(v(10.0 - 10.0 * left, 0.0, 30.0), 0.01));
        assert_near(site.heading(moved), 90.0 - 90.0 * left, 0.1);
        assert_near(site.position(hovering).z, 2.0 + 10.0 * left, 0.01);
    }
}

#[test]
fn a_new_target_is_reached_calmly_and_held_asleep() {
    let mut site = Site::flat();
    let body = cube(&site, 2.0);
    site.world.set_move_to(body, Some(MoveTo::new(DVec3::new(10.0, 0.0, 2.0), 1.0))).unwrap();
    site.run(1.0);
    site.world.set_move_to(body, Some(MoveTo::new(DVec3::new(0.0, 5.0, 2.0), 1.0))).unwrap();
    site.watch(11.0, |site| assert!(site.body(body).linear_velocity.length() < 11.0));
    assert!(site.position(body).abs_diff_eq(v(0.0, 5.0, 2.0), 0.001) && site.body(body).asleep);
    site.world.set_move_to(body, None).unwrap();
    site.run(2.0);
    assert_near(site.position(body).z, 0.25, 0.01);
}

#[test]
fn a_timescale_shorter_than_a_tick_does_not_overshoot() {
    let mut site = Site { frame: TICK, ..Site::flat() };
    let body = cube(&site, 2.0);
    site.world.set_move_to(body, Some(MoveTo::new(DVec3::new(20.0, 0.0, 2.0), 1.0e-6))).unwrap();
    site.watch(1.0, |site| assert!(site.position(body).x < 20.001 && site.body(body).linear_velocity.x < 50.001));
    assert_near(site.position(body).x, 20.0, 0.001);
}

#[test]
fn hovering_follows_a_slope_and_leaves_sideways_motion_alone() {
    let mut site = Site::with_terrain(|x, _| 0.1 * x);
    let body = cube(&site, 2.0);
    site.world.set_hover(body, Some(Hover::new(2.0, 0.2))).unwrap();
    site.world.set_linear_velocity(body, Vec3::X * 2.0).unwrap();
    site.watch(10.0, |site| assert_near(site.position(body).z - 0.1 * site.position(body).x, 2.0, 0.1));
    assert_near(site.position(body).x, 20.0, 0.01);
}

#[test]
fn ground_repel_lets_a_body_fall_to_its_height_above_the_water() {
    let mut site = Site::flat();
    site.configure(|settings| settings.water_level = 5.0);
    let (body, mut repel) = (cube(&site, 20.0), Hover::new(2.0, 0.3));
    (repel.above_water, repel.repel_only) = (true, true);
    site.world.set_hover(body, Some(repel)).unwrap();
    site.run(1.0);
    assert_near(site.body(body).linear_velocity.z, -GRAVITY, 0.01);
    site.run(4.0);
    assert_near(site.position(body).z, 7.0, 0.02);
}

#[test]
fn bad_targets_are_refused() {
    let site = Site::flat();
    let body = cube(&site, 2.0);
    assert!(site.world.set_move_to(body, Some(MoveTo::new(DVec3::NAN, 1.0))).is_err());
    assert!(site.world.set_move_to(body, Some(MoveTo::new(DVec3::ZERO, 0.0))).is_err());
    assert!(site.world.set_look_at(body, Some(LookAt::new(Quat::from_array([0.0; 4]), 1.0))).is_err());
    assert!(site.world.set_hover(body, Some(Hover::new(f32::INFINITY, 1.0))).is_err());
}

/// A deck of 3 m in the middle of a shaft, and a landing 3 m up that leaves it `gap` on the side `bearing`.
fn shaft(made: Made, gap: f32, bearing: f32, height: f32) -> (Site, BodyId) {
    let (site, turn) = (Site::flat(), yaw(bearing));
    site.build(made, &[(v(4.0, 4.0, 0.3), pose(turn * v(3.5 + gap, 0.0, 3.0), turn))]);
    let deck = site.dynamic(pose(Vec3::Z * height, turn), v(3.0, 3.0, 0.3), 2700.0);
    site.world.update_body(deck, |def| def.locked_axes = [true; 3]).unwrap();
    (site, deck)
}

#[test]
fn a_lift_passes_a_landing_that_is_flush_with_it_and_no_other() {
    let gaps = [(0.005, true), (0.001, true), (0.0, true), (-0.002, true), (-0.02, false)];
    for (made, (gap, passes)) in BOTH_WAYS.into_iter().flat_map(|made| gaps.map(|gap| (made, gap))) {
        for (from, to, stop) in [(0.2, 3.5, 2.7), (0.2, 20.0, 2.7), (6.0, 2.5, 3.3)] {
            for bearing in [0.0, 45.0, 110.0, 180.0] {
                let (mut site, deck) = shaft(made, gap, bearing, from);
                site.world.set_move_to(deck, Some(MoveTo::new(DVec3::Z * f64::from(to), 1.5))).unwrap();
                site.run(12.0);
                let (at, expected) = (site.position(deck), Vec3::Z * if passes { to } else { stop });
                assert!(at.distance(expected) < 0.01, "{made:?}, {gap} m at {bearing}°, to {to} m: {at}");
            }
        }
    }
}

#[test]
fn a_ledge_does_not_hold_up_what_clears_it() {
    for (made, gap) in BOTH_WAYS.into_iter().flat_map(|made| [0.001, 0.002, 0.005].map(|gap| (made, gap))) {
        for height in [3.305, 3.31, 3.318, 3.35] {
            let (mut site, deck) = shaft(made, gap, 0.0, height);
            site.run(2.0);
            assert!(site.position(deck).z < 0.2, "{made:?}, {gap} m, from {height} m: {}", site.position(deck));
        }
    }
}
