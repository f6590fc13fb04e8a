//! What agents do.

use std::f64::consts::TAU;

use PathStatus::*;
use heft::glam::DVec2;

use crate::park::*;

fn level(a: DVec3, b: DVec3) -> f64 {
    a.truncate().distance(b.truncate())
}

#[test]
fn an_agent_keeps_its_speed_and_stops_at_its_goal_at_any_step_length() {
    for (speed, step) in [0.5, 3.0, 20.0].into_iter().flat_map(|speed| [0.01, FRAME, 0.25].map(|step| (speed, step))) {
        let mut park = Park::flat();
        park.step = step;
        let agent = park.agent_with(dvec3(-20.0, -20.0, 0.0), |def| def.speed = speed);
        let (_, seconds) = park.send(agent, dvec3(4.0, 12.0, 1.0));
        let wanted = 40.0 / speed + speed / 40.0 + speed / 60.0;
        assert_near(seconds, wanted, f64::from(4.0 * step + 0.3));
        park.run(1.0);
        assert_eq!(park.news(agent), [Near, Reached]);
        assert!(level(park.at(agent), dvec3(4.0, 12.0, 0.0)) < 0.16, "{speed}, {step}: {}", park.at(agent));
    }
}

#[test]
fn a_wall_that_is_built_in_the_way_is_gone_round_and_one_that_shuts_it_is_reported() {
    let mut park = Park::flat();
    let agent = park.agent(-20.0, 0.0, Task::GoTo(DVec3::X * 20.0));
    park.run(2.0);
    let wall = park.wall(-4.0, 0.0, vec3(0.2, 20.0, 3.0));
    park.run(2.0);
    assert!(park.at(agent).y.abs() > 1.0 && park.at(agent).x < -6.0);
    park.world.update_body(wall, |def| def.shape = block(0.2, 70.0, 3.0)).unwrap();
    park.run(2.0);
    assert_eq!(park.news(agent), [Unreachable]);
    park.world.destroy_body(wall).unwrap();
    assert_eq!(park.send(agent, DVec3::X * 20.0).0, Some(Reached));
}

#[test]
fn agents_cross_a_circle_and_pass_through_a_door_from_both_sides() {
    for (count, has_door) in [(2, false), (16, false), (2, true), (6, true)] {
        let mut park = Park::flat();
        [-16.6, 16.6].into_iter().filter(|_| has_door).for_each(|y| _ = park.wall(0.0, y, vec3(0.2, 32.0, 3.0)));
        let starts = (0..count).map(|n| DVec2::from_angle(TAU * f64::from(n) / f64::from(count)).extend(0.0) * 10.0);
        let agents: Vec<_> = starts.map(|at| (park.agent(at.x, at.y, Task::GoTo(-at)), -at)).collect();
        let mut nearest = f64::MAX;
        park.watch(if has_door { 30.0 } else { 12.0 }, |park| {
            nearest = nearest.min(level(park.at(agents[0].0), park.at(agents[1].0)))
        });
        for (agent, goal) in agents {
            assert!(
                park.news(agent) == [Near, Reached] && level(park.at(agent), goal) < 0.5,
                "{count}, {has_door}: {:?} at {}",
                park.news(agent),
                park.at(agent)
            );
        }
        assert!(count > 2 || has_door || nearest > 0.6, "{nearest}");
    }
}

#[test]
fn an_agent_steers_round_a_bystander_and_a_crate_unless_it_is_told_not_to() {
    for (avoids, width) in [(true, 0.8), (true, 5.0), (false, 0.8)] {
        let mut park = Park::flat();
        let mut def = BodyDef::new(BodyKind::Dynamic, block(0.8, width, 0.8), Pose::at(0.0, 0.0, 0.4));
        def.mass = Mass::Total(5.0);
        let loose = park.world.create_body(def).unwrap();
        let bystander = park.world.create_character(CharacterDef::new(dvec3(7.0, 0.0, 0.9))).unwrap();
        let agent = park.agent_with(DVec3::X * -8.0, |def| def.avoids_others = avoids);
        let end = park.send(agent, DVec3::X * 14.0).0;
        let pushed = level(park.world.body_state(loose).unwrap().pose.position, DVec3::ZERO);
        assert_eq!(pushed < 0.01, avoids, "{width}: {pushed}");
        assert!(!avoids || (end == Some(Reached) && level(park.at(bystander), DVec3::X * 7.0) < 0.01));
    }
}

#[test]
fn stepping_aside_takes_nobody_off_a_bridge() {
    let mut park = Park::with(|_| {});
    park.fixed(block(30.0, 2.0, 1.0), Pose::at(0.0, 0.0, -0.5));
    let agents = [-12.0, -10.0, 10.0, 12.0].map(|x| park.agent(x, 0.0, Task::GoTo(DVec3::X * (x - 22.0 * x.signum()))));
    park.run(20.0);
    assert!(agents.iter().all(|&agent| park.news(agent) == [Near, Reached] && park.at(agent).z > 0.8));
}

#[test]
fn a_wanderer_covers_its_box_and_a_patrol_leaves_out_what_it_cannot_reach() {
    let mut park = Park::flat();
    park.wall(3.0, 3.0, vec3(3.0, 3.0, 1.0));
    let wanderer =
        park.agent(0.0, 0.0, Task::Wander { center: DVec3::Z, half_extents: vec3(8.0, 5.0, 2.0), pauses: false });
    let points = vec![dvec3(-9.0, 20.0, 0.0), dvec3(0.0, 20.0, 90.0), dvec3(9.0, 20.0, 0.0)];
    let guard = park.agent(0.0, 20.0, Task::Patrol { points, pauses: true });
    let lost = park.agent(0.0, -20.0, Task::Wander { center: DVec3::Z * 90.0, half_extents: Vec3::ONE, pauses: false });
    let (mut places, mut stops) = (Vec::new(), Vec::new());
    park.watch(120.0, |park| {
        places.push(park.at(wanderer));
        if park.news(guard).iter().filter(|&&status| status == Reached).count() > stops.len() {
            stops.push(park.at(guard).x.round());
        }
    });
    let (low, high) =
        (places.iter().fold(DVec3::MAX, |a, &b| a.min(b)), places.iter().fold(DVec3::MIN, |a, &b| a.max(b)));
    assert!(
        low.abs_diff_eq(dvec3(-7.0, -4.3, 0.9), 1.4) && high.abs_diff_eq(dvec3(7.0, 4.3, 0.9), 1.4),
        "{low} to {high}"
    );
    assert!(length(&places) > 0.8 * 120.0 * 3.0 && park.news(wanderer).is_empty(), "{}", length(&places));
    assert_eq!(
        (&stops[..4], &park.news(guard)[..5]),
        (&[-9.0, 9.0, -9.0, 9.0][..], &[Near, Reached, InvalidGoal, Near, Reached][..])
    );
    assert_eq!(park.news(lost), [NoDestination]);
}

#[test]
fn a_pursuer_keeps_its_place_behind_a_target_and_one_that_intercepts_gets_there_sooner() {
    let seconds = [false, true].map(|intercepts| {
        let (mut park, mut pursuit) = (Park::flat(), Pursuit::default());
        (pursuit.offset, pursuit.intercepts, pursuit.tolerance) = (Vec3::NEG_X * 2.0, intercepts, 0.5);
        let (dog, mut target) = (park.agent(0.0, -15.0, Task::Pursue(pursuit)), Pose::at(-15.0, 0.0, 0.0));
        let mut met = None;
        for frame in 0..275 {
            let velocity = if frame < 220 { Vec3::X * 2.0 } else { Vec3::ZERO };
            target.position += (velocity * FRAME).as_dvec3();
            park.navigator.set_target(dog, Some((target, velocity))).unwrap();
            park.step();
            met = met.or((level(park.at(dog), target.position - DVec3::X * 2.0) < 1.0).then_some(frame));
        }
        assert!(level(park.at(dog), dvec3(23.0, 0.0, 0.0)) < 0.8 && park.news(dog).last() == Some(&Reached));
        park.navigator.set_target(dog, None).unwrap();
        park.run(1.0);
        assert_eq!(park.news(dog).last(), Some(&TargetGone));
        met.unwrap()
    });
    assert!(seconds[1] < seconds[0], "{seconds:?}");
}

#[test]
fn a_pursuer_that_needs_sight_waits_until_it_has_it() {
    let (mut park, mut pursuit) = (Park::flat(), Pursuit::default());
    pursuit.needs_sight = true;
    let (wall, dog) = (park.wall(5.0, 0.0, vec3(1.0, 6.0, 3.0)), park.agent(0.0, 0.0, Task::Pursue(pursuit)));
    park.navigator.set_target(dog, Some((Pose::at(10.0, 0.0, 0.0), Vec3::ZERO))).unwrap();
    park.run(3.0);
    assert!(level(park.at(dog), DVec3::ZERO) < 0.01);
    park.world.destroy_body(wall).unwrap();
    park.run(5.0);
    assert_eq!(park.news(dog), [Reached]);
}

#[test]
fn one_who_evades_hides_behind_a_wall_and_one_who_flees_gets_its_distance_if_it_can() {
    let mut park = Park::flat();
    park.wall(8.0, 0.0, vec3(0.5, 6.0, 3.0));
    let mouse = park.agent(4.0, 0.0, Task::Evade);
    let [hare, trapped] = [12.0, 900.0].map(|distance| {
        park.agent(-9.0, distance / 900.0, Task::Flee { from: DVec3::X * -8.0, distance: distance as f32 })
    });
    park.navigator.set_target(mouse, Some((Pose::IDENTITY, Vec3::ZERO))).unwrap();
    park.run(8.0);
    assert!(park.news(mouse) == [Hidden] && park.at(mouse).x > 8.0, "{:?}", park.news(mouse));
    park.navigator.set_target(mouse, Some((Pose::at(16.0, 0.0, 0.0), Vec3::ZERO))).unwrap();
    park.run(20.0);
    assert!(park.news(mouse) == [Hidden, Spotted, Hidden] && park.at(mouse).x < 8.0);
    assert_eq!([hare, trapped].map(|one| park.news(one)[1]), [Reached, NoDestination]);
    assert_near(level(park.at(hare), DVec3::X * -8.0), 12.3, 0.4);
}

#[test]
fn a_barred_zone_is_gone_round_and_may_be_left_but_not_entered() {
    let mut park = Park::flat();
    let zones: Vec<_> = (0..64).map(|at| u32::from((3..5).contains(&(at % 8)) && (1..6).contains(&(at / 8)))).collect();
    park.navigator.set_zones(8, &zones).unwrap();
    let agent = park.agent(14.0, 14.0, Task::GoTo(dvec3(4.0, 14.0, 0.0)));
    park.navigator.bar_zones(agent, &[1]).unwrap();
    park.run(5.0);
    park.navigator.assign(agent, Task::GoTo(dvec3(28.0, 14.0, 0.0))).unwrap();
    park.watch(14.0, |park| assert!(!park.at(agent).abs_diff_eq(dvec3(16.0, 14.0, 0.9), 3.9)));
    park.navigator.assign(agent, Task::GoStraightTo(dvec3(4.0, 14.0, 0.0))).unwrap();
    park.run(5.0);
    assert!(park.news(agent) == [Near, Reached, Near, Reached, Barred] && park.at(agent).x > 19.9);
    assert_eq!(park.send(agent, dvec3(16.0, 14.0, 0.0)).0, Some(Barred));
}

#[test]
fn costly_ground_changes_the_pace_and_a_brake_takes_its_distance() {
    for (traversal, speed) in [(Traversal::Slow, 2.0), (Traversal::Even, 4.0), (Traversal::Fast, 7.0)] {
        let mut park = Park::flat();
        park.navigator
            .set_volume(0, Some(Volume { shape: block(70.0, 70.0, 1.0), pose: Pose::IDENTITY, costs: [2.0; KINDS] }))
            .unwrap();
        let agent = park.agent_with(DVec3::X * -25.0, |def| {
            (def.traversal, def.speed, def.max_speed, def.deceleration) = (traversal, 4.0, 7.0, 2.0)
        });
        park.navigator.assign(agent, Task::GoTo(DVec3::X * 25.0)).unwrap();
        park.run(2.0);
        assert_near(park.world.character_state(agent).unwrap().velocity.x, speed, 0.01);
        let start = park.at(agent).x;
        park.navigator.assign(agent, Task::Brake).unwrap();
        park.run(5.0);
        assert_near(park.at(agent).x - start, speed * speed / 4.0, 0.2);
    }
}

#[test]
fn walks_that_a_thread_planned_replay_bit_for_bit_and_are_charged_to_their_groups() {
    let mut park = Park::with(|settings| settings.background = true);
    park.fixed(flat_terrain(65), Pose::at(-32.0, -32.0, 0.0));
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("walks.heft");
    park.world.start_recording(std::fs::File::create(&file).unwrap(), u64::MAX).unwrap();
    for group in 1..=6 {
        let agent = park.agent_with(DVec3::X * f64::from(group), |def| def.profile.group = group);
        park.navigator
            .assign(agent, Task::Wander { center: DVec3::ZERO, half_extents: Vec3::splat(9.0), pauses: true })
            .unwrap();
    }
    while park.events.len() < 40 {
        park.step();
    }
    assert!(park.navigator.costs().iter().map(|cost| cost.0).eq(1..=6));
    park.world.stop_recording().unwrap();
    let mut replay = Replay::new(std::fs::File::open(file).unwrap()).unwrap();
    let end =
        std::iter::repeat_with(|| replay.advance().unwrap()).find(|event| matches!(event, ReplayEvent::End { .. }));
    assert_eq!(end, Some(ReplayEvent::End { is_exact: true }));
}

#[test]
fn an_agent_that_is_given_another_goal_in_every_step_keeps_going() {
    let mut park = Park::flat();
    let agent = park.agent(-20.0, 0.0, Task::Stop);
    for frame in 0..55 {
        park.navigator.assign(agent, Task::GoTo(dvec3(20.0, 0.01 * f64::from(frame), 0.0))).unwrap();
        park.step();
    }
    assert_near(park.at(agent).x, -5.5, 0.5);
}
