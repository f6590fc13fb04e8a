//! One object can only hurt itself.

use std::f32::consts::{FRAC_PI_2, TAU};

use heft::collision::Shape;

use crate::stage::*;

pub const BUDGET: u32 = 60_000;

#[test]
fn bodies_made_inside_each_other_part_gently() {
    let (mut stage, mut dice) = (Stage::floored(), Dice(2));
    let heap: Vec<_> = (0..200).map(|_| stage.body(cube(0.5), dice.pose(DVec3::Z, 0.05))).collect();
    stage.watch(12.0, |stage| assert!(heap.iter().all(|&body| stage.velocity(body).length() < 9.0)));
    for &body in &heap {
        assert!(stage.position(body).z > 0.24 && stage.position(body).length() < 20.0, "{}", stage.position(body));
        assert!(heap.iter().all(|&other| other == body || stage.position(other).distance(stage.position(body)) > 0.48));
    }
}

#[test]
fn bodies_that_are_wedged_deep_among_statics_are_not_shot_out_with_joints_or_without() {
    let limited = JointKind::SixAxis(Box::new([JointAxis::limited(-0.1, 0.1); 6]));
    let kinds = [None, Some(JointKind::Ball), Some(JointKind::Hinge(JointAxis::FREE)), Some(limited)];
    for (kind, spacing) in kinds.iter().flat_map(|kind| [0.35, 0.47].map(|spacing| (kind, spacing))) {
        let mut stage = Stage::weightless();
        let place = |n: usize| dvec3((n % 4) as f64, (n / 4) as f64, 0.0) * spacing;
        let pose = |at: DVec3| Pose::new(at, Quat::IDENTITY);
        for shift in [0, 1, 2, 3, 5, 6, 7, 8].map(|n| dvec3(f64::from(n % 3 - 1), f64::from(n / 3 - 1), 0.0) * 0.736) {
            (0..14).for_each(|n| _ = stage.fixed(cube(0.3), pose(place(n) + shift)));
        }
        let bodies: Vec<_> = (0..14).map(|n| stage.body(cube(0.3), pose(place(n)))).collect();
        for (n, kind) in (1..14).zip(kind.iter().cycle()) {
            let (hub, frame) = (Some(bodies[n / 2]), pose(place(n) - place(n / 2)));
            stage.world.create_joint(JointDef::new(kind.clone(), hub, frame, bodies[n], Pose::IDENTITY)).unwrap();
        }
        // Nothing moves them but the push out of an overlap, at 1 m/s for each contact.
        stage.watch(0.6, |stage| {
            let fastest = bodies.iter().map(|&body| stage.velocity(body).length()).fold(0.0, f32::max);
            assert!(fastest < 2.0, "{kind:?}, {spacing}: {fastest}");
        });
    }
}

#[test]
fn a_large_heap_that_is_made_too_tight_swells_and_does_not_burst() {
    let (mut stage, mut dice) = (Stage::floored(), Dice(4));
    // Three times what the space holds.
    let heap: Vec<_> = (0..650).map(|_| stage.body(cube(0.5), dice.pose(DVec3::Z * 2.0, 1.5))).collect();
    // A fall from 5 m ends at 10 m/s.
    stage.watch(2.0, |stage| assert!(heap.iter().all(|&body| stage.velocity(body).length() < 10.0)));
}

#[test]
fn a_crush_is_held_to_the_budget_and_slows_nothing_else() {
    let (mut stage, mut dice) = (Stage::with(|settings| settings.work_budget = BUDGET), Dice(2));
    stage.floor();
    let crush: Vec<_> = (0..2000).map(|_| stage.body(cube(0.5), dice.pose(DVec3::Z * 2.0, 0.05))).collect();
    let roller = stage.body_with(cube(1.0), Pose::at(20.0, -20.0, 0.5), |def| {
        (def.linear_velocity, def.material.friction) = (Vec3::Y * 3.0, 0.0)
    });
    let mut work = Vec::new();
    stage.watch(6.0, |stage| work.push(stage.world.statistics().work));
    assert!(work.iter().all(|&work| work < 2 * 5 * u64::from(BUDGET)), "{work:?}");
    assert!(work.iter().sum::<u64>() < work.len() as u64 * 5 * u64::from(BUDGET), "{work:?}");
    assert_near(stage.position(roller).y, -2.0, 1.0e-3);
    assert!(stage.world.statistics().time_dilation < 0.5);
    assert!(
        matches!(stage.notices[..], [Notice::Throttled(body), ..] if crush.contains(&body)) && stage.notices.len() < 20
    );
    assert!(stage.world.costliest_bodies(5).unwrap().iter().all(|cost| crush.contains(&cost.body)));

    crush[3..].iter().for_each(|&body| stage.world.destroy_body(body).unwrap());
    stage.run(9.0);
    assert!(crush[..3].iter().all(|&body| stage.state(body).asleep));
    assert_eq!((stage.world.statistics().time_dilation, stage.world.statistics().throttled_bodies), (1.0, 0));
}

/// Runs a load that `each_frame` may add to, beside a walker who must not notice it.
fn bear(load: impl FnOnce(&Stage), mut each_frame: impl FnMut(&Stage)) {
    let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
    stage.fixed(flat_terrain(129), Pose::at(-64.0, -64.0, 0.0));
    let walker = stage.world.create_character(CharacterDef::new(dvec3(-40.0, -40.0, 0.9))).unwrap();
    stage.world.steer_character(walker, Vec3::X * 3.0).unwrap();
    load(&stage);
    let mut work = Vec::new();
    stage.watch(10.0, |stage| {
        work.push(stage.world.statistics().work);
        each_frame(stage);
    });
    let allowed = 5 * u64::from(BUDGET);
    // The last turn may not have been paid off yet.
    assert!(work.iter().sum::<u64>() < allowed * work.len() as u64 + 4 * u64::from(BUDGET), "{work:?}");
    // An island takes its turn whole, so single frames may go over.
    assert!(work.iter().all(|&work| work < 6 * allowed), "{work:?}");
    assert_near(stage.world.character_state(walker).unwrap().position.x, -10.0, 0.2);
    assert!(matches!(stage.notices[..], [Notice::Throttled(_), ..]));
}

/// A ring about Z, a metre in radius, of twice `steps` squared triangles.
fn torus(steps: u32) -> Shape {
    let turn = |step: u32| Vec2::from_angle(TAU * step as f32 / steps as f32);
    let point = |i| (turn(i / steps) * (1.0 + 0.3 * turn(i % steps).x)).extend(0.3 * turn(i % steps).y);
    let corner = |i: u32, around: u32, across: u32| (i / steps + around) % steps * steps + (i + across) % steps;
    let cell = |i| [[i, corner(i, 1, 0), corner(i, 1, 1)], [i, corner(i, 1, 1), corner(i, 0, 1)]];
    let all = 0..steps * steps;
    Shape::mesh(&all.clone().map(point).collect::<Vec<_>>(), &all.flat_map(cell).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_pile_that_keeps_growing_hurts_only_itself() {
    let mut dice = Dice(4);
    bear(|_| {}, |stage| (0..50).for_each(|_| _ = stage.body(cube(0.5), dice.pose(DVec3::Z * 2.0, 1.5))));
}

#[test]
fn tangled_tori_hurt_only_themselves() {
    let (ring, mut dice) = (torus(16).decomposed().unwrap(), Dice(4));
    bear(|stage| (0..300).for_each(|_| _ = stage.body(ring.clone(), dice.pose(DVec3::Z * 4.0, 2.5))), |_| {});
}

#[test]
fn moving_meshes_of_a_million_triangles_hurt_only_themselves() {
    let ring = torus(708);
    let links = [Pose::at(0.0, 0.0, 0.3), Pose::at(1.0, 0.0, 1.0).turned(Quat::from_rotation_x(FRAC_PI_2))];
    bear(|stage| links.into_iter().for_each(|pose| _ = stage.body(ring.clone(), pose)), |_| {});
}

#[test]
fn the_costliest_island_is_slowed_first() {
    let mut stage = Stage::with(|settings| (settings.work_budget, settings.allow_sleep) = (2000, false));
    stage.floor();
    let place = |i| Pose::at(f64::from(i % 40), 0.0, 0.5 + f64::from(i / 40));
    let wall: Vec<_> = (0..400).map(|i| stage.body_with(cube(1.0), place(i), |def| def.group = 1)).collect();
    let stone = stage.body(ball(0.5), Pose::at(0.0, 20.0, 100.0));
    stage.run(2.0);
    assert_near(stage.velocity(stone).z, -2.0 * G, 1.0e-3);
    assert!(matches!(stage.notices[..], [Notice::Throttled(body)] if wall.contains(&body)), "{:?}", stage.notices);
    assert_near(stage.position(wall[399]).z, 9.5, 0.03);
}

#[test]
fn a_failed_world_says_so() {
    let mut stage = Stage::floored();
    stage.world.inject_fault();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| stage.step(FRAME))).is_err());
    assert_eq!(stage.world.step(FRAME, &mut StepReport::default()), Err(heft::Error::WorldFailed));
}

#[test]
fn a_groups_small_bodies_count_together_and_a_stranger_among_them_keeps_its_pace() {
    let mut stage = Stage::with(|settings| (settings.work_budget, settings.allow_sleep) = (10_000, false));
    stage.floor();
    let drop = |i: u32, group| {
        let pose = Pose::at(2.0 * f64::from(i % 40), 2.0 * f64::from(i / 40), 500.0);
        stage.body_with(cube(0.5), pose, |def| def.group = group)
    };
    let bodies: Vec<_> = (0..1600).map(|i| drop(i, if i == 820 { 2 } else { 1 })).collect();
    stage.run(4.0);
    assert_near(stage.velocity(bodies[820]).z, -4.0 * G, 1.0e-2);
    let seconds_fallen = |body| (2.0 * (500.0 - stage.position(body).z as f32) / G).sqrt();
    let paces: Vec<_> = bodies.iter().map(|&body| seconds_fallen(body) / 4.0).collect();
    assert!(paces.iter().all(|&pace| pace > 0.05), "every one has had turns");
    assert!(paces.iter().sum::<f32>() < 0.5 * 1600.0);
}

#[test]
fn a_load_that_runs_in_turns_comes_to_rest_and_sleeps() {
    let mut stage = Stage::with(|settings| settings.work_budget = 30_000);
    stage.floor();
    let place =
        |i: u32| Pose::at(0.505 * f64::from(i % 8), 0.505 * f64::from(i / 8 % 8), 0.25 + 0.5 * f64::from(i / 64));
    let stack: Vec<_> = (0..256).map(|i| stage.body_with(cube(0.5), place(i), |def| def.group = 1)).collect();
    stage.run(6.0);
    assert!(matches!(stage.notices[..], [Notice::Throttled(_)]), "{:?}", stage.notices);
    for (i, &body) in (0..).zip(&stack) {
        assert!(stage.state(body).asleep && stage.position(body).distance(place(i).position) < 0.01);
    }
}

#[test]
fn what_bore_a_load_that_is_now_held_is_not_thrown() {
    for (height, ratio, groups) in [(6, 90.0, 5), (15, 176.0, 100), (3, 2000.0, 100), (6, 90.0, 1)] {
        let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
        stage.floor();
        let cubes: Vec<_> = (0..144 * height)
            .map(|i| {
                let place = dvec3(f64::from(i % 12), f64::from(i / 12 % 12), f64::from(i / 144) + 0.5) * 0.5;
                stage.body_with(cube(0.5), Pose::new(place, Quat::IDENTITY), |def| {
                    (def.group, def.allow_sleep) = (1 + i % groups, false);
                    def.material.density *= if i / 144 == height - 1 { ratio } else { 1.0 };
                })
            })
            .collect();
        // They were stacked at rest, and are squashed by a few centimetres at most.
        stage.watch(4.0, |stage| {
            let fastest = cubes.iter().map(|&cube| stage.velocity(cube).length()).fold(0.0, f32::max);
            assert!(fastest < 2.0, "{height}, {ratio}, {groups}: {fastest}");
        });
        assert!(!stage.notices.is_empty(), "{height}, {ratio}, {groups}");
    }
}

#[test]
fn a_pair_that_costs_many_budgets_is_delayed_and_loses_no_contact() {
    let mut stage = Stage::with(|settings| settings.work_budget = 4000);
    stage.fixed(flat_terrain(65), Pose::at(-32.0, -32.0, 0.0));
    let tiles: Vec<_> =
        (0..900).map(|i| (cube(0.9), Pose::at(f64::from(i % 30) - 14.5, f64::from(i / 30) - 14.5, 0.0))).collect();
    let raft = stage.body(Shape::compound(&tiles).unwrap(), Pose::at(0.0, 0.0, 0.6));
    stage.watch(30.0, |stage| assert!(stage.position(raft).z > 0.44));
    assert_eq!(stage.notices, [Notice::Throttled(raft)]);
    assert!(stage.state(raft).asleep);
    assert_near(stage.position(raft).z, 0.45, 0.005);
}

#[test]
fn bodies_that_do_not_meet_a_car_do_not_slow_it() {
    let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
    stage.floor();
    for _ in 0..600 {
        stage.body_with(cube(20.0), Pose::at(0.0, 0.0, 10.0), |def| def.filter = Filter { category: 2, mask: 1 });
    }
    let car = stage.body_with(cube(1.0), Pose::at(-5.0, 0.0, 0.5), |def| {
        (def.linear_velocity, def.material.friction) = (Vec3::X * 2.0, 0.0);
        (def.filter, def.group) = (Filter { category: 4, mask: 1 }, 1);
    });
    stage.run(5.0);
    assert_near(stage.position(car).x, 5.0, 1.0e-3);
}

#[test]
fn a_new_label_wakes_nothing_that_lies_on_the_body() {
    let mut stage = Stage::with(|_| {});
    let table = stage.fixed(cube(2.0), Pose::at(0.0, 0.0, -1.0));
    let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 0.5));
    stage.run(2.0);
    stage.world.update_body(table, |def| def.user_data = 7).unwrap();
    stage.step(FRAME);
    assert!(stage.state(body).asleep);
}

#[test]
fn a_heap_on_one_spot_parts_gently_or_stays_held_whatever_the_budget() {
    for (count, budget) in [(100, 20_000), (150, 60_000), (200, 60_000), (250, 100_000), (250, 200_000)] {
        let (mut stage, mut dice) = (Stage::with(|settings| settings.work_budget = budget), Dice(2));
        stage.floor();
        let heap: Vec<_> = (0..count).map(|_| stage.body(cube(0.5), dice.pose(DVec3::Z, 0.05))).collect();
        let mut last: Vec<_> = heap.iter().map(|&body| stage.position(body)).collect();
        stage.watch(2.0, |stage| {
            for (&body, last) in heap.iter().zip(&mut last) {
                let speed = std::mem::replace(last, stage.position(body)).distance(*last) / f64::from(FRAME);
                assert!(speed < 9.0, "{count} at {budget}: {speed}");
            }
        });
    }
}

#[test]
fn a_groups_gliding_slabs_are_charged_to_it_and_a_strangers_lift_still_carries() {
    let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
    let slab =
        |x, group| stage.add(BodyKind::Static, block(20.0, 20.0, 1.0), Pose::at(x, 0.0, -0.5), |def| def.group = group);
    let (lift, slabs) = (slab(50.0, 2), Vec::from_iter((0..300).map(|_| slab(0.0, 1))));
    let place = |i| Pose::at(f64::from(i % 18) - 9.0, f64::from(i / 18) - 9.0, 0.25);
    (0..300).for_each(|i| _ = stage.body_with(cube(0.5), place(i), |def| def.group = 1));
    let cargo = stage.body_with(cube(0.5), Pose::at(50.0, 0.0, 0.25), |def| def.group = 2);
    stage.step(FRAME);
    for frame in 1..=20 {
        slabs
            .iter()
            .for_each(|&slab| stage.world.glide_to(slab, Pose::at(0.1 * f64::from(frame % 2), 0.0, -0.5)).unwrap());
        stage.world.carry_to(lift, Pose::at(50.0 + 0.1 * f64::from(frame), 0.0, -0.5)).unwrap();
        stage.step(FRAME);
        assert!(stage.world.statistics().work < 2 * 5 * u64::from(BUDGET), "{}", stage.world.statistics().work);
    }
    assert_near(stage.position(cargo).x, 52.0, 0.01);
    let costs = stage.world.costliest_bodies(usize::MAX).unwrap();
    assert!(slabs.iter().all(|&slab| costs.iter().any(|cost| cost.body == slab && cost.work > 0.0)));
}

#[test]
fn many_groups_on_one_spot_are_held_to_the_budget_together() {
    for groups in [5, 100, 3000] {
        let (mut stage, mut dice) = (Stage::with(|settings| settings.work_budget = BUDGET), Dice(2));
        stage.floor();
        for i in 0..3000 {
            stage.body_with(cube(0.5), dice.pose(DVec3::Z * 2.0, 0.05), |def| def.group = 2 + i % groups);
        }
        let sled = stage.body_with(cube(1.0), Pose::at(20.0, -20.0, 0.5), |def| {
            (def.linear_velocity, def.material.friction, def.group) = (Vec3::Y * 3.0, 0.0, 1)
        });
        stage.watch(3.0, |stage| {
            let work = stage.world.statistics().work;
            assert!(work < 6 * 5 * u64::from(BUDGET), "{groups} groups: {work}");
        });
        // Among thousands, an even share is too little even for a sled.
        assert!(groups == 3000 || (stage.position(sled).y + 11.0).abs() < 1.0e-3, "{}", stage.position(sled));
    }
}

#[test]
fn the_glides_of_many_groups_are_held_to_the_budget_together() {
    let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
    let slab =
        |group| stage.add(BodyKind::Static, block(40.0, 40.0, 1.0), Pose::at(0.0, 0.0, -0.5), |def| def.group = group);
    let slabs = Vec::from_iter((1..=500).map(slab));
    let place = |i| Pose::at(f64::from(i % 36) - 18.0, f64::from(i / 36) - 18.0, 0.25);
    (0..1200).for_each(|i| _ = stage.body_with(cube(0.5), place(i), |def| def.group = 1));
    for frame in 1..=20 {
        let pose = Pose::at(0.1 * f64::from(frame % 2), 0.0, -0.5);
        slabs.iter().for_each(|&slab| stage.world.glide_to(slab, pose).unwrap());
        stage.step(FRAME);
        assert!(stage.world.statistics().work < 3 * 5 * u64::from(BUDGET), "{}", stage.world.statistics().work);
    }
}

#[test]
fn a_sled_right_beside_the_heap_of_many_groups_keeps_its_pace() {
    for (groups, count) in [(5, 2000), (100, 2000), (100, 6000)] {
        let (mut stage, mut dice) = (Stage::with(|settings| settings.work_budget = BUDGET), Dice(2));
        stage.floor();
        for i in 0..count {
            stage.body_with(ball(0.3), dice.pose(DVec3::Z * 0.6, 0.1), |def| def.group = 1 + i % groups);
        }
        let sled = stage.body_with(cube(1.0), Pose::at(1.1, 0.0, 0.5), |def| {
            (def.linear_velocity, def.material.friction, def.group) = (Vec3::Y * 2.0, 0.0, 1000)
        });
        stage.run(2.0);
        assert!(stage.position(sled).y > 0.9 * 4.0, "{count} of {groups} groups: {}", stage.position(sled));
    }
}

#[test]
fn one_body_that_costs_up_to_six_budgets_makes_progress() {
    let slide = |budget: u32| {
        let mut stage = Stage::with(|settings| settings.work_budget = budget);
        (0..900)
            .for_each(|i| _ = stage.fixed(cube(0.4), Pose::at(0.5 * f64::from(i % 30), 0.5 * f64::from(i / 30), -0.2)));
        let plate = stage.body_with(block(30.0, 30.0, 0.5), Pose::at(7.0, 7.0, 0.25), |def| {
            (def.linear_velocity.x, def.material.friction) = (0.1, 0.0);
        });
        stage.run(3.0);
        (stage.position(plate).x - 7.0, stage.world.statistics().work / 5)
    };
    let (way, tick_work) = slide(0);
    for budgets in [1.5, 2.5, 3.5, 5.5] {
        let (slowed, _) = slide((tick_work as f64 / budgets) as u32);
        assert!(slowed > 0.5 * way / budgets && slowed < way / budgets, "{budgets}: {slowed} of {way}");
    }
}

#[test]
fn characters_in_a_heap_are_held_to_the_budget_and_walk_on_once_it_has_gone() {
    for (count, reach) in [(600, 0.1), (4000, 0.1), (4000, 1.5)] {
        let (mut stage, mut dice) = (Stage::with(|settings| settings.work_budget = BUDGET), Dice(2));
        stage.floor();
        let walker = |position| {
            let walker = stage.world.create_character(CharacterDef::new(position)).unwrap();
            stage.world.steer_character(walker, Vec3::X * 2.0).unwrap();
            walker
        };
        let buried = Vec::from_iter((0..40).map(|i| walker(dvec3(0.0, 0.02 * f64::from(i), 0.9))));
        let passer = walker(dvec3(-2.0, 4.0, 0.9));
        let shape = Shape::cylinder(0.3, 0.3).unwrap();
        let body = |_| {
            stage.body_with(shape.clone(), dice.pose(DVec3::Z * (0.6 + f64::from(reach)), reach), |def| def.group = 1)
        };
        let heap = Vec::from_iter((0..count).map(body));
        stage.step(FRAME);
        stage.watch(2.0, |stage| {
            let work = stage.world.statistics().work;
            assert!(work < 4 * 5 * u64::from(BUDGET), "{count} within {reach} m: {work}");
        });
        let x = |stage: &Stage, walker| stage.world.character_state(walker).unwrap().position.x;
        assert!(x(&stage, passer) > -2.0 + 0.9 * 4.0, "{count} within {reach} m: {}", x(&stage, passer));
        heap.into_iter().for_each(|body| stage.world.destroy_body(body).unwrap());
        stage.run(5.0);
        let starts = Vec::from_iter(buried.iter().map(|&walker| x(&stage, walker)));
        stage.run(1.0);
        // A few are still in each other's way.
        assert!(buried.iter().zip(starts).all(|(&walker, start)| x(&stage, walker) - start > 1.0), "{count}, {reach}");
    }
}

#[test]
fn a_crowd_among_hundreds_of_sensors_slows_no_stranger_beside_them() {
    for (group, sensors) in [(1, 800), (0, 200), (0, 800), (0, 2000)] {
        let mut stage = Stage::with(|settings| settings.work_budget = 2 * BUDGET);
        stage.floor();
        (0..sensors).for_each(|_| _ = stage.add(BodyKind::Static, cube(40.0), Pose::IDENTITY, |def| def.sensor = true));
        let walker = |position, group| {
            let mut def = CharacterDef::new(position);
            def.group = group;
            let walker = stage.world.create_character(def).unwrap();
            stage.world.steer_character(walker, Vec3::Y * 2.0).unwrap();
            walker
        };
        let place = |i| dvec3(f64::from(i % 10), f64::from(i / 10), 0.9);
        let crowd = Vec::from_iter((0..100).map(|i| walker(place(i), group)));
        let stranger = walker(dvec3(20.5, 0.0, 0.9), 0);
        stage.run(4.0);
        let way = |stage: &Stage, walker| stage.world.character_state(walker).unwrap().position.y;
        assert!(way(&stage, stranger) > 0.9 * 8.0, "group {group} in {sensors}: {}", way(&stage, stranger));
        // A round of turns takes longer, the more each has to look at.
        stage.run(4.0 * (sensors / 1000) as f32);
        let ways = Vec::from_iter(crowd[..10].iter().map(|&walker| way(&stage, walker)));
        assert!(ways.iter().all(|&way| way > 0.0 && way < 4.0), "group {group} in {sensors}: {ways:?}");
    }
}

#[test]
fn a_step_makes_way_for_a_surge_of_edits_but_not_for_a_steady_flow() {
    let mut stage = Stage::with(|settings| (settings.work_budget, settings.allow_sleep) = (BUDGET, false));
    stage.floor();
    let place = |i: u32, z| Pose::at(f64::from(i % 80) - 40.0, f64::from(i / 80) - 40.0, z);
    let prims = Vec::from_iter((0..6000).map(|i| stage.fixed(cube(0.5), place(i, 90.0))));
    (0..6000).for_each(|i| _ = stage.body_with(cube(0.5), place(i, 0.25), |def| def.group = 1));
    stage.run(2.0);
    // The pace of the cubes, which are too many for the budget, while all the prims are moved in each frame.
    let paces = Vec::from_iter((1..=12).map(|frame| {
        (0..).zip(&prims).for_each(|(i, &prim)| stage.world.set_pose(prim, place(i, 90.0 + f64::from(frame))).unwrap());
        stage.step(FRAME);
        stage.world.statistics().time_dilation
    }));
    let steady = paces[2..].iter().sum::<f32>() / 10.0;
    // Even then the cheapest go on, within three eighths of the budget.
    assert!(steady > 0.1 && paces[0] < 0.75 * steady, "{paces:?}");
}

#[test]
fn the_linksets_of_many_groups_on_one_spot_get_little_memory_past_the_cap() {
    let (mut stage, mut dice) = (Stage::with(|settings| settings.work_budget = 2_000_000), Dice(2));
    let links: Vec<_> = (0..200).map(|i| (cube(1.0), Pose::at(0.001 * f64::from(i), 0.0, 0.0))).collect();
    let linkset = Shape::compound(&links).unwrap();
    // Each arrives once the others have had time to take all that they may.
    for group in 1..=20 {
        for _ in 0..3 {
            stage.body_with(linkset.clone(), dice.pose(DVec3::Z * 9.0, 0.1), |def| def.group = group);
        }
        stage.step(FRAME);
    }
    let megabytes = stage.world.statistics().memory_bytes / 1_000_000;
    // If each kept the even share that it found, that would come to 720 MB.
    assert!((200..360).contains(&megabytes), "{megabytes}");
}

#[test]
fn rods_that_are_held_do_not_crowd_a_sled_that_they_would_have_flown_past() {
    for (groups, speed) in [(1, 250.0), (100, 100.0), (100, 250.0)] {
        let (mut stage, mut dice) = (Stage::with(|settings| settings.work_budget = BUDGET), Dice(2));
        stage.floor();
        (0..3000).for_each(|_| _ = stage.fixed(cube(0.5), dice.pose(DVec3::Z * 3.0, 1.0)));
        for i in 0..2000 {
            stage.body_with(block(4.0, 0.1, 0.1), dice.pose(DVec3::Z * 3.0, 1.0), |def| {
                (def.linear_velocity, def.group) = (Vec3::X * speed, 1 + i % groups);
            });
        }
        let sled = stage.body_with(cube(1.0), Pose::at(5.0, -1.0, 0.5), |def| {
            (def.linear_velocity, def.material.friction, def.group) = (Vec3::Y * 0.5, 0.0, 1000);
        });
        stage.run(4.0);
        assert!(stage.position(sled).y > -1.0 + 0.9 * 2.0, "{groups} at {speed} m/s: {}", stage.position(sled));
    }
}

#[test]
fn a_group_that_comes_late_gets_no_first_helping_past_its_share_of_memory() {
    let mut stage = Stage::with(|settings| settings.work_budget = 1_000_000);
    (0..10_000).for_each(|i| {
        let pose = Pose::at(0.5 * f64::from(i % 100), 0.5 * f64::from(i / 100), 0.0);
        stage.add(BodyKind::Static, cube(0.4), pose, |def| def.sensor = true);
    });
    for group in 1..=50 {
        stage.body_with(block(60.0, 60.0, 0.01), Pose::at(25.0, 25.0, 0.0), |def| {
            (def.group, def.gravity_scale, def.collision_group) = (group, 0.0, -1);
        });
        stage.step(FRAME);
    }
    // Each plate meets every sensor, which would come to half a million pairs of a kilobyte.
    let pairs = stage.world.statistics().pairs;
    assert!((160_000..190_000).contains(&pairs), "{pairs}");
}

#[test]
fn following_a_spinning_rod_past_prims_is_counted() {
    let work = |spin: f32| {
        let mut stage = Stage::with(|settings| settings.gravity = Vec3::ZERO);
        // They stand in a ring just beyond its tips.
        for angle in (0..200).map(|i| f64::from(i) * std::f64::consts::TAU / 200.0) {
            stage.fixed(ball(0.05), Pose::at(2.2 * angle.cos(), 2.2 * angle.sin(), 0.0));
        }
        let rod = stage.body_with(block(4.0, 0.1, 0.1), Pose::IDENTITY, |def| def.angular_velocity.z = spin);
        stage.run(1.0);
        assert_near(stage.state(rod).angular_velocity.z, spin, 0.01 * f64::from(spin));
        stage.world.statistics().work
    };
    // Its turn is sampled every quarter of a radian, which is four times in a tick, and sixteen.
    assert!(2 * work(220.0) > 3 * work(55.0), "{} and {}", work(220.0), work(55.0));
}

#[test]
fn a_fleet_of_boats_is_held_to_the_budget_and_each_sails_on() {
    for (groups, balls, count) in [(1, 1, 1000), (1, 40, 10), (20, 20, 20)] {
        let mut stage = Stage::with(|settings| (settings.work_budget, settings.water_level) = (BUDGET, 0.0));
        let links: Vec<_> = (0..balls).map(|i| (ball(0.5), Pose::at(0.0, f64::from(i), 0.0))).collect();
        let launch = |shape: Shape, x: f64, group: u32| {
            let boat = stage.body_with(shape, Pose::at(x, 0.0, 0.0), |def| {
                (def.material.density, def.linear_velocity.x, def.group) = (500.0, 1.0, group);
            });
            let mut floating = Floating::default();
            floating.drag = 0.0;
            stage.world.set_floating(boat, Some(floating)).unwrap();
            boat
        };
        let hull = Shape::compound(&links).unwrap();
        let fleet: Vec<_> = (0..count).map(|i| launch(hull.clone(), 10.0 * f64::from(i), 1 + i % groups)).collect();
        let stranger = launch(cube(1.0), -10.0, 1000);
        stage.watch(4.0, |stage| assert!(stage.world.statistics().work < 10 * u64::from(BUDGET)));
        assert!(stage.position(stranger).x > -10.0 + 0.9 * 4.0, "{}", stage.position(stranger));
        for (boat, start) in fleet.into_iter().zip((0..).step_by(10)) {
            // A tick without the water would take 3 mm off its height, and more in each tick after it.
            let way = stage.position(boat) - DVec3::X * f64::from(start);
            assert!(way.x > 0.03 && way.z.abs() < 0.002, "{count} of {balls} balls: {way}");
        }
    }
}

#[test]
fn wheels_over_dense_prims_are_held_to_the_budget_and_never_lose_the_ground() {
    for (groups, prims, count) in [(1, 100, 300), (50, 100, 300), (1, 5000, 10)] {
        let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
        (0..prims).for_each(|_| _ = stage.fixed(block(60.0, 60.0, 1.0), Pose::at(0.0, 0.0, -0.5)));
        let wheels = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, y)| Wheel::new(vec3(x, y, -2.0)));
        // Its springs sag by g / (2π f)².
        let height = 2.0 + 0.3 + 0.35 - 9.8 / (std::f64::consts::TAU * 1.5).powi(2);
        let cars: Vec<_> = (0..count)
            .map(|i| {
                let car = stage.body_with(
                    cube(1.0),
                    Pose::at(2.0 * f64::from(i % 15) - 20.0, 2.0 * f64::from(i / 15) - 25.0, height),
                    |def| {
                        (def.linear_velocity.x, def.group) = (1.0, 1 + i % groups);
                    },
                );
                stage.world.set_wheels(car, &wheels).unwrap();
                (car, stage.position(car))
            })
            .collect();
        stage.watch(4.0, |stage| assert!(stage.world.statistics().work < 12 * u64::from(BUDGET)));
        for (car, start) in cars {
            let way = stage.position(car) - start;
            assert!(way.x > 0.03 && way.z.abs() < 0.002, "{count} on {prims}: {way}");
        }
    }
}

#[test]
fn destroying_bodies_and_joints_is_counted() {
    let work = |destroy: fn(&World, BodyId, JointId) -> heft::Result<()>| {
        let mut stage = Stage::with(|settings| settings.work_budget = BUDGET);
        let made: Vec<_> = (0..1000)
            .map(|i| {
                let body = stage.fixed(cube(0.5), Pose::at(f64::from(i), 0.0, 0.0));
                let joint = JointDef::new(JointKind::Ball, None, Pose::IDENTITY, body, Pose::IDENTITY);
                (body, stage.world.create_joint(joint).unwrap())
            })
            .collect();
        stage.step(FRAME);
        let making = stage.world.statistics().work;
        made.into_iter().try_for_each(|(body, joint)| destroy(&stage.world, body, joint)).unwrap();
        stage.step(FRAME);
        stage.world.statistics().work as f64 / making as f64
    };
    assert_eq!(work(|world, body, _| world.destroy_body(body)), 1.0);
    assert_eq!(work(|world, _, joint| world.destroy_joint(joint)), 0.5);
}

#[test]
fn a_body_that_is_made_lighter_pays_for_all_that_it_unloads() {
    let work = |layers: u32| {
        let mut stage = Stage::with(|settings| settings.work_budget = 10 * BUDGET);
        stage.floor();
        for (i, layer) in (0..100).flat_map(|i| (0..layers).map(move |layer| (i, layer))) {
            let place = Pose::at(f64::from(i % 10) - 4.5, f64::from(i / 10) - 4.5, 0.25 + 0.5 * f64::from(layer));
            stage.body(cube(0.5), place);
        }
        let slab = stage.body(block(10.0, 10.0, 4.0), Pose::at(0.0, 0.0, 2.0 + 0.5 * f64::from(layers)));
        stage.step(FRAME);
        stage.world.update_body(slab, |def| def.material.density /= 100.0).unwrap();
        stage.step(0.0);
        stage.world.statistics().work
    };
    // The slab touches the same cubes, and 200 more contacts bear it.
    assert!(work(3) >= work(1) + 200, "{} and {}", work(3), work(1));
}
