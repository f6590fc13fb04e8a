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
