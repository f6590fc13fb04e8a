//! Memory stays flat.

use std::collections::VecDeque;

use crate::stage::*;

#[test]
fn a_step_allocates_nothing_once_its_buffers_have_grown() {
    let mut stage = Stage::empty();
    stage.fixed(flat_terrain(65), Pose::at(-32.0, -32.0, 0.0));
    let mut dice = Dice(6);
    let homes: Vec<_> =
        (0..60).map(|i| Pose::at(f64::from(i % 20) * 2.0 - 20.0, 0.0, 0.5 + f64::from(i / 20))).collect();
    let bodies: Vec<_> = homes.iter().map(|&home| stage.body(dice.shape(), home)).collect();
    stage.world.create_joint(JointDef::new(JointKind::Ball, None, homes[0], bodies[0], Pose::IDENTITY)).unwrap();
    let walker = stage.world.create_character(CharacterDef::new(dvec3(0.0, 5.0, 1.0))).unwrap();
    // The same fall over and over, with its waking, its new pairs and its touches.
    let mut round = || {
        for (&body, &home) in bodies.iter().zip(&homes) {
            stage.world.set_pose(body, home).and(stage.world.set_linear_velocity(body, Vec3::ZERO)).unwrap();
            stage.world.set_angular_velocity(body, Vec3::ZERO).unwrap();
        }
        for frame in 0..22 {
            stage.world.steer_character(walker, Vec3::X * if frame < 11 { 3.0 } else { -3.0 }).unwrap();
            stage.world.step(FRAME, &mut stage.report).unwrap();
        }
    };
    let counts: Vec<_> = (0..60).map(|_| allocation_counter::measure(&mut round).count_total).collect();
    // No two falls are quite alike, so now and then one still sets a new peak.
    assert!(counts[0] > 100 && counts[20..].iter().sum::<u64>() < 8, "{counts:?}");
}

/// `HEFT_SOAK_HOURS` sets the simulated time.
#[test]
fn churn_leaves_memory_flat() {
    let hours = std::env::var("HEFT_SOAK_HOURS").map_or(0.1, |hours| hours.parse().unwrap());
    let (mut stage, mut dice, mut alive) = (Stage::floored(), Dice(8), VecDeque::new());
    let shapes: Vec<_> = (0..20).map(|_| dice.shape()).collect();
    let mut churn_for_a_third = || {
        for _ in 0..(hours * 1200.0 / FRAME) as usize {
            let kind = [BodyKind::Dynamic, BodyKind::Static, BodyKind::Static][dice.below(3)];
            let body = stage.add(kind, shapes[dice.below(20)].clone(), dice.pose(DVec3::Z * 2.5, 2.0), |_| {});
            if let Some(&earlier) = alive.back().filter(|_| dice.below(8) == 0) {
                let rope = JointKind::Distance(JointAxis::limited(0.0, 5.0));
                stage
                    .world
                    .create_joint(JointDef::new(rope, Some(earlier), Pose::IDENTITY, body, Pose::IDENTITY))
                    .unwrap();
            }
            alive.push_back(body);
            if alive.len() > 30 {
                stage.world.destroy_body(alive.pop_front().unwrap()).unwrap();
            }
            stage.world.step(FRAME, &mut stage.report).unwrap();
            stage.world.validate().unwrap();
            assert!(stage.report.notices.is_empty());
        }
    };
    let growth = [(); 3].map(|()| allocation_counter::measure(&mut churn_for_a_third).bytes_current);
    println!("bytes gained in each third: {growth:?}");
    assert!(growth[2] < 50_000, "{growth:?}");
}

#[test]
fn a_recording_keeps_no_shape_that_the_world_has_let_go() {
    let mut stage = Stage::empty();
    let land = stage.fixed(flat_terrain(257), Pose::IDENTITY);
    stage.world.start_recording(std::io::sink(), u64::MAX).unwrap();
    let mut reshape = || {
        for _ in 0..10 {
            stage.world.update_body(land, |def| def.shape = flat_terrain(257)).unwrap();
            stage.step(FRAME);
        }
    };
    reshape();
    assert!(allocation_counter::measure(reshape).bytes_current < 257 * 257 * 4);
}
