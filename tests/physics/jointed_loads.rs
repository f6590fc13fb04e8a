//! Joints under a work budget.

use std::f32::consts::{FRAC_PI_2, TAU};

use heft::collision::Shape;

use crate::overload::BUDGET;
use crate::stage::*;

#[test]
fn hubs_of_many_limited_joints_are_held_to_the_budget_whatever_their_builds_and_loads() {
    // Builds that differ cannot share a bundle, and a heavy hub on light feet asks for many sub-steps.
    for (count, is_alike, density) in [(1, true, 1.0e6), (200, true, 1000.0), (200, false, 1000.0), (20, false, 1.0e6)]
    {
        let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
        stage.floor();
        // It saves all that it can.
        stage.run(1.0);
        let hubs: Vec<_> = (0..count)
            .map(|i| {
                let at = dvec3(3.0 * f64::from(i % 15), 3.0 * f64::from(i / 15), 0.6);
                let hub = stage.body_with(cube(0.3), Pose::new(at, Quat::IDENTITY), |def| {
                    (def.material.density, def.group, def.angular_velocity) = (density, 1, vec3(3.0, 2.0, 1.0));
                });
                for foot in 0..8 {
                    let arm = (Quat::from_rotation_z(TAU * foot as f32 / 8.0) * vec3(0.7, 0.0, -0.4)).as_dvec3();
                    let body = stage.body_with(cube(0.3), Pose::new(at + arm, Quat::IDENTITY), |def| def.group = 1);
                    let mut axes = [JointAxis::limited(-0.01, 0.01).with_motor(1.0, 100.0); 6];
                    axes[5] = if is_alike || i >> foot & 1 == 0 { axes[5] } else { JointAxis::FREE };
                    let (kind, frame) = (JointKind::SixAxis(Box::new(axes)), Pose::new(arm, Quat::IDENTITY));
                    stage.world.create_joint(JointDef::new(kind, Some(hub), frame, body, Pose::IDENTITY)).unwrap();
                }
                hub
            })
            .collect();
        let mut most = 0;
        stage.watch(3.0, |stage| most = most.max(stage.world.statistics().work));
        assert!(most < 15 * u64::from(BUDGET), "{count}, {is_alike}, {density}: {most}");
        assert!(hubs.iter().all(|&hub| stage.position(hub).z < 0.6), "{count}, {is_alike}, {density}");
    }
}

#[test]
fn joined_bodies_wait_together_whatever_their_groups_and_are_not_torn() {
    // With no gap, the hubs lean on each other and make one load that must run in parts.
    for (groups, gap) in [(1, 0.0), (5, 0.0), (5, 1.0), (100, 1.0)] {
        let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
        stage.floor();
        let (mut hubs, mut made) = (Vec::new(), 0);
        for at in (0..144).map(|i| dvec3(f64::from(i % 12), f64::from(i / 12), 0.0) * (1.0 + gap) + DVec3::Z * 0.2) {
            let mut add = |shape: Shape, at: DVec3| {
                made += 1;
                stage.body_with(shape, Pose::new(at, Quat::IDENTITY), |def| def.group = 1 + made % groups)
            };
            let hub = add(block(1.0, 1.0, 0.4), at);
            let arms = (0..8).map(|i| dvec3(0.03 * f64::from(i % 3), 0.03 * f64::from(i / 3), 0.4));
            let limbs = arms.map(|arm| {
                let (limb, frame) = (add(ball(0.01), at + arm), Pose::new(arm, Quat::IDENTITY));
                let kind = JointKind::Hinge(JointAxis::FREE.with_motor(1.0, 100.0));
                stage.world.create_joint(JointDef::new(kind, Some(hub), frame, limb, Pose::IDENTITY)).unwrap();
                limb
            });
            hubs.push((hub, limbs.collect::<Vec<_>>()));
        }
        stage.watch(4.0, |stage| {
            for (hub, limbs) in &hubs {
                // Each motor has turned for as long as the others.
                let turn = |limb: BodyId| stage.state(limb).pose.rotation;
                assert!(limbs.iter().all(|&limb| turn(limb).abs_diff_eq(turn(limbs[0]), 1.0e-3)), "{groups}, {gap}");
                assert!(stage.velocity(*hub).length() < 0.5, "{groups}, {gap}: {}", stage.velocity(*hub));
            }
        });
        assert!(!stage.notices.is_empty(), "{groups}, {gap}");
        assert!(hubs.iter().all(|(_, limbs)| stage.state(limbs[0]).pose.rotation.z > 0.02), "{groups}, {gap}");
    }
}

#[test]
fn a_linkset_of_the_most_joints_makes_progress_under_a_small_budget_however_heavy() {
    for (limbs, density) in [(60, 1.0e7), (254, 1.0e6), (254, 1.0e7), (254, 1.0e8)] {
        let mut stage = Stage::with(|settings| settings.work_budget = 100_000);
        stage.floor();
        let hub = stage.body_with(cube(0.5), Pose::at(0.0, 0.0, 1.0), |def| {
            (def.material.density, def.allow_sleep) = (density, false);
        });
        for arm in (0..limbs).map(|i| dvec3(f64::from(i % 16) - 7.5, f64::from(i / 16) - 2.0, -2.0) * 0.4) {
            let limb = stage.body(cube(0.3), Pose::new(arm + DVec3::Z, Quat::IDENTITY));
            let kind = JointKind::SixAxis(Box::new([JointAxis::limited(-0.1, 0.1); 6]));
            let frame = Pose::new(arm, Quat::IDENTITY);
            stage.world.create_joint(JointDef::new(kind, Some(hub), frame, limb, Pose::IDENTITY)).unwrap();
        }
        stage.run(5.0);
        let before = stage.position(hub);
        stage.world.set_linear_velocity(hub, Vec3::Z * 5.0).unwrap();
        let mut highest = before.z;
        stage.watch(1.0, |stage| highest = highest.max(stage.position(hub).z));
        assert!(highest > before.z + 0.2, "{limbs}, {density}: {before}, {highest}");
    }
}

#[test]
fn a_fleet_of_jointed_cars_that_fits_the_budget_is_not_slowed_by_its_quote() {
    let work = |budget: u32| {
        let mut stage = Stage::with(|settings| settings.work_budget = budget);
        stage.floor();
        for at in (0..100).map(|i| dvec3(4.0 * f64::from(i % 10), 4.0 * f64::from(i / 10), 0.4)) {
            let car = stage.body_with(block(2.0, 1.0, 0.3), Pose::new(at, Quat::IDENTITY), |def| def.group = 1);
            for arm in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, y)| dvec3(x, y, 0.0)) {
                let wheel = stage.body_with(ball(0.4), Pose::new(at + arm, Quat::IDENTITY), |def| def.group = 1);
                let [on_car, on_wheel] = [arm, DVec3::ZERO].map(|at| Pose::new(at, Quat::from_rotation_x(FRAC_PI_2)));
                let kind = JointKind::Hinge(JointAxis::FREE.with_motor(2.0, 1000.0));
                stage.world.create_joint(JointDef::new(kind, Some(car), on_car, wheel, on_wheel)).unwrap();
            }
        }
        // Nothing has been saved yet for the first ticks.
        stage.run(2.0);
        stage.watch(2.0, |stage| assert_eq!(stage.world.statistics().throttled_bodies, 0, "at {budget}"));
        stage.world.statistics().work
    };
    let for_a_tick = work(0) as u32 / 5;
    assert_near(work(for_a_tick * 3 / 2) as f64 / f64::from(5 * for_a_tick), 1.0, 0.1);
}
