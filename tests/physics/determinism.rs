//! The same calls give the same bits.

use heft::collision::Ray;

use crate::stage::*;

/// A pit of all shapes that is large enough for threads to share one island, with a chain and a walker beside it.
fn hash_of_a_busy_run(change: impl FnOnce(&mut WorldSettings), mut advance: impl FnMut(&mut Stage)) -> u64 {
    let (mut stage, mut dice) = (Stage::with(change), Dice(11));
    stage.fixed(flat_terrain(65), Pose::at(-32.0, -32.0, 0.0));
    for wall in 0..4 {
        let turn = Pose::IDENTITY.turned(Quat::from_rotation_z(wall as f32 * std::f32::consts::FRAC_PI_2));
        stage.fixed(block(1.0, 9.0, 30.0), turn.compose(&Pose::at(4.0, 0.0, 0.0)));
    }
    let mut bodies = Vec::new();
    for i in 0..900 {
        let place = dvec3(f64::from(i % 10) - 4.5, f64::from(i / 10 % 10) - 4.5, f64::from(i / 100) + 0.7) * 0.65;
        bodies.push(stage.body(dice.shape(), dice.pose(place, 0.02)));
    }
    let mut above = None;
    for link in 0..20 {
        let body = stage.body(ball(0.2), Pose::at(10.0 + 0.5 * f64::from(link), 0.0, 6.0));
        let frame = if above.is_some() { Pose::at(0.25, 0.0, 0.0) } else { Pose::at(9.75, 0.0, 6.0) };
        let kind = if link % 2 == 0 { JointKind::Ball } else { JointKind::Hinge(JointAxis::limited(-1.0, 1.0)) };
        stage
            .world
            .create_joint(JointDef::new(kind, above.replace(body), frame, body, Pose::at(-0.25, 0.0, 0.0)))
            .unwrap();
    }
    let mut walker = CharacterDef::default();
    walker.position = dvec3(8.0, 0.3, 1.2);
    stage.world.steer_character(stage.world.create_character(walker).unwrap(), Vec3::X * 3.0).unwrap();
    for _ in 0..16 {
        for _ in 0..10 {
            stage.fixed(dice.shape(), dice.pose(DVec3::Z * 9.0, 3.0));
        }
        stage.world.destroy_body(bodies.swap_remove(dice.below(bodies.len()))).unwrap();
        advance(&mut stage);
    }
    assert!(stage.world.statistics().contacts > 1500);
    stage.world.state_hash().unwrap()
}

#[test]
fn threads_lanes_queries_and_frame_length_change_no_bit() {
    let frame = |stage: &mut Stage| stage.step(5.0 / 64.0 + 5.0 / 512.0);
    let plain = hash_of_a_busy_run(|_| {}, frame);
    assert_eq!(plain, hash_of_a_busy_run(|settings| settings.threads = 2, frame), "two threads");
    assert_eq!(
        plain,
        hash_of_a_busy_run(|settings| (settings.threads, settings.wide_vectors) = (3, false), frame),
        "narrow lanes"
    );
    let ticks_and_rays = |stage: &mut Stage| {
        for _ in 0..5 {
            stage.world.cast_ray(&Ray::new(DVec3::Z * 20.0, DVec3::ZERO), &QueryFilter::default()).unwrap();
            stage.step(1.0 / 64.0 + 1.0 / 512.0);
        }
    };
    assert_eq!(plain, hash_of_a_busy_run(|_| {}, ticks_and_rays), "five steps for one");
    assert_ne!(plain, hash_of_a_busy_run(|settings| settings.gravity.z = -9.81, frame));
}

#[test]
fn an_opensim_frame_is_five_ticks_however_it_is_rounded() {
    let mut stage = Stage::empty();
    for (seconds, ticks) in [(0.0909, 5), (1.0 / 11.0, 5), (0.091, 5), (1.0 / 55.0, 1), (1.0 / 60.0, 1), (0.0, 0)] {
        stage.step(seconds);
        assert_eq!(stage.world.statistics().ticks, ticks);
    }
}
