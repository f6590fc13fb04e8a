//! Handles, refusals, queries, and calls from many threads.

use std::sync::atomic::{AtomicBool, Ordering};

use heft::Error;
use heft::collision::{Frustum, Ray};
use heft::math::Aabb;

use crate::stage::*;

fn straight_down(x: f64, y: f64) -> Ray {
    Ray::new(dvec3(x, y, 50.0), dvec3(x, y, -50.0))
}

#[test]
fn stale_null_and_foreign_handles_are_refused() {
    let (stage, other) = (Stage::empty(), Stage::empty());
    let (gone, foreign) = (stage.floor(), other.floor());
    stage.world.destroy_body(gone).unwrap();
    let successor = stage.floor();
    for handle in [gone, foreign, BodyId::default()] {
        assert_eq!(stage.world.destroy_body(handle), Err(Error::StaleHandle("body")));
    }
    assert!(stage.world.body(successor).is_ok());
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut stage = Stage::floored();
    let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 3.0));
    let (world, hash, def) = (&stage.world, stage.world.state_hash(), format!("{:?}", stage.world.body(body)));
    for bad in [f32::NAN, f32::INFINITY, -1.0e30] {
        let vector = vec3(0.0, bad, 0.0);
        let refusals = [
            world.set_position(body, vector.as_dvec3()),
            world.set_rotation(body, Quat::from_vec4(vector.extend(0.0))),
            world.set_linear_velocity(body, vector),
            world.set_angular_velocity(body, vector),
            world.add_force(body, vector, None),
            world.apply_impulse(body, Vec3::X, Some(vector.as_dvec3())),
            world.update_body(body, |def| (def.user_data, def.material.friction) = (9, bad)),
            world.update_body(body, |def| def.mass = Mass::Total(bad)),
            world.step(bad, &mut stage.report),
            world.cast_ray(&Ray::new(DVec3::ZERO, vector.as_dvec3()), &QueryFilter::default()).map(drop),
        ];
        assert!(refusals.iter().all(|result| matches!(result, Err(Error::InvalidArgument(_)))), "{refusals:?}");
    }
    assert_eq!((world.state_hash(), format!("{:?}", world.body(body))), (hash, def));
}

#[test]
fn the_timestamp_changes_exactly_when_the_pose_does() {
    let mut stage = Stage::floored();
    let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 1.0));
    let mut last = stage.state(body);
    let mut check = |stage: &Stage| {
        let now = stage.state(body);
        assert_eq!(now.move_timestamp > last.move_timestamp, now.pose != last.pose);
        last = now;
    };
    stage.watch(3.0, &mut check);
    for pose in [stage.state(body).pose, Pose::at(1.0, 2.0, 3.0)] {
        stage.world.set_pose(body, pose).unwrap();
        check(&stage);
    }
}

#[test]
fn a_body_that_is_made_static_stops_where_it_is() {
    let mut stage = Stage::empty();
    let body = stage.body_with(cube(1.0), Pose::IDENTITY, |def| def.linear_velocity = Vec3::X * 5.0);
    stage.run(1.0);
    stage.world.update_body(body, |def| def.kind = BodyKind::Static).unwrap();
    let stopped = stage.state(body);
    stage.run(1.0);
    assert_eq!((stage.state(body), stopped.linear_velocity), (stopped, Vec3::ZERO));
    stage.world.update_body(body, |def| def.kind = BodyKind::Dynamic).unwrap();
    stage.run(1.0);
    assert_near(stage.velocity(body).z, -G, 1.0e-3);
}

#[test]
fn a_suspended_body_is_never_said_to_sleep() {
    let mut stage = Stage::empty();
    let made_so = stage.body_with(cube(1.0), Pose::IDENTITY, |def| (def.suspended, def.asleep) = (true, true));
    let told_so = stage.body_with(cube(1.0), Pose::IDENTITY, |def| def.suspended = true);
    stage.world.set_asleep(told_so, true).unwrap();
    stage.step(FRAME);
    assert!(!stage.state(made_so).asleep && !stage.state(told_so).asleep);
}

#[test]
fn queries_see_edits_at_once_and_heed_their_filters() {
    let stage = Stage::empty();
    let floor = stage.floor();
    let shelf = stage.add(BodyKind::Static, cube(2.0), Pose::at(0.0, 0.0, 5.0), |def| def.filter.category = 2);
    let sensor = stage.add(BodyKind::Static, cube(2.0), Pose::at(0.0, 0.0, 15.0), |def| def.sensor = true);
    let globe = stage.body(ball(1.0), Pose::at(9.0, 0.0, 10.0));
    stage.world.set_position(globe, dvec3(0.0, 0.0, 10.0)).unwrap();
    let found = |limit: usize, change: &dyn Fn(&mut QueryFilter)| {
        let (mut filter, mut hits) = (QueryFilter::default(), Vec::new());
        change(&mut filter);
        stage.world.cast_ray_all(&straight_down(0.0, 0.0), &filter, limit, &mut hits).unwrap();
        assert_eq!(stage.world.cast_ray(&straight_down(0.0, 0.0), &filter).unwrap(), hits.first().copied());
        hits.iter().map(|hit| (hit.part.body, hit.distance.round())).collect::<Vec<_>>()
    };
    assert_eq!(found(9, &|_| {}), [(globe, 39.0), (shelf, 44.0), (floor, 50.0)]);
    assert_eq!(found(2, &|filter| filter.sensors = true), [(sensor, 34.0), (globe, 39.0)]);
    assert_eq!(found(9, &|filter| (filter.mask, filter.ignore) = (1, Some(globe))), [(floor, 50.0)]);
    assert_eq!(found(9, &|filter| filter.only = Some(shelf)), [(shelf, 44.0)]);

    let (filter, mut hits, mut bodies) = (QueryFilter::default(), Vec::new(), Vec::new());
    let cast = stage.world.cast_shape(&ball(0.5), &Pose::at(-5.0, 0.0, 5.0), Vec3::X * 9.0, &filter).unwrap().unwrap();
    assert!(
        cast.part.body == shelf && (cast.distance - 3.5).abs() < 1.0e-3 && cast.normal.abs_diff_eq(-Vec3::X, 1.0e-4)
    );
    stage.world.overlap_shape(&cube(1.0), &Pose::at(0.0, 0.0, 6.25), 2.5, &filter, &mut hits).unwrap();
    assert_eq!(
        hits.iter().map(|hit| (hit.part.body, (4.0 * hit.distance).round())).collect::<Vec<_>>(),
        [(shelf, -1.0), (globe, 9.0)]
    );
    stage.world.bodies_in_box(&Aabb::new(Vec3::Z, Vec3::splat(20.0)), &filter, &mut bodies).unwrap();
    assert_eq!(bodies, [shelf, globe]);
    let mut frustum = Frustum::perspective(0.5, 0.5, 0.1, 15.0).unwrap();
    frustum.set_pose(Pose::at(0.0, 0.0, 18.0)).unwrap();
    stage.world.bodies_in_frustum(&frustum, &filter, &mut bodies).unwrap();
    assert_eq!(bodies, [shelf, globe]);
}

#[test]
fn edits_do_not_pile_up_while_nobody_steps() {
    let stage = Stage::floored();
    let mut sizes = Vec::new();
    for round in 0..60_000 {
        let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 3.0));
        stage.world.destroy_body(stage.fixed(cube(1.0), Pose::IDENTITY)).unwrap();
        if round % 20_000 == 19_999 {
            assert_eq!(
                stage.world.cast_ray(&straight_down(0.0, 0.0), &QueryFilter::default()).unwrap().unwrap().part.body,
                body
            );
            sizes.push(stage.world.statistics().memory_bytes);
        }
        stage.world.destroy_body(body).unwrap();
    }
    assert!(sizes[2] <= sizes[1] && sizes[2] < 2_000_000, "{sizes:?}");
}

#[test]
fn eight_threads_edit_and_query_during_steps() {
    let (stage, mut dice) = (Stage::with(|settings| settings.threads = 2), Dice(4));
    let floor = stage.floor();
    let heap: Vec<_> = (0..300).map(|_| stage.body(dice.shape(), dice.pose(DVec3::Z * 4.0, 3.0))).collect();
    let (stage, heap, done) = (&stage, &heap, &AtomicBool::new(false));
    std::thread::scope(|scope| {
        for thread in 0..8 {
            scope.spawn(move || {
                let (mut dice, home) = (Dice(thread), dvec3(30.0, 5.0 * f64::from(thread), 9.0));
                let own = stage.fixed(cube(1.0), Pose::IDENTITY);
                while !done.load(Ordering::Relaxed) {
                    let (pose, temporary) =
                        (dice.pose(home, 1.0), stage.body(dice.shape(), dice.pose(DVec3::Z * 2.0, 2.0)));
                    stage.world.glide_to(own, pose).unwrap();
                    assert_eq!(stage.position(own), pose.position);
                    stage.world.apply_impulse(heap[dice.below(300)], dice.spread(50.0), None).unwrap();
                    let hit = stage.world.cast_ray(&straight_down(-90.0, 90.0), &QueryFilter::default()).unwrap();
                    assert_eq!(hit.unwrap().part.body, floor);
                    std::thread::sleep(std::time::Duration::from_micros(200));
                    stage.world.destroy_body(temporary).unwrap();
                }
            });
        }
        let steps =
            (0..30).try_for_each(|_| stage.world.step(FRAME, &mut StepReport::default()).and(stage.world.validate()));
        done.store(true, Ordering::Relaxed);
        steps.unwrap();
    });
    assert_eq!(stage.world.statistics().bodies, 309);
}

#[test]
fn setting_a_value_to_itself_neither_wakes_a_body_nor_keeps_it_awake() {
    let mut stage = Stage::floored();
    let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 0.5));
    let lamp = stage.body(ball(0.2), Pose::at(0.0, 3.0, 2.0));
    let joint = JointDef::new(JointKind::Ball, None, Pose::at(0.0, 3.0, 3.0), lamp, Pose::at(0.0, 0.0, 1.0));
    let joint = stage.world.create_joint(joint).unwrap();
    for frame in 0..20 {
        let (world, state) = (&stage.world, stage.state(body));
        world.set_pose(body, state.pose).unwrap();
        world.set_linear_velocity(body, state.linear_velocity).unwrap();
        world.set_angular_velocity(body, state.angular_velocity).unwrap();
        world.set_suspended(body, false).unwrap();
        world.update_body(body, |_| {}).unwrap();
        world.update_joint(joint, |_| {}).unwrap();
        stage.step(FRAME);
        assert!(frame < 10 || stage.world.statistics().awake_bodies == 0);
    }
}

#[test]
fn a_world_casts_a_shape_as_the_shapes_alone_do() {
    let (mut dice, ground) = (Dice(8), sheet(8, 1.0));
    let mut stage = Stage::empty();
    stage.fixed(ground.clone(), Pose::IDENTITY);
    stage.step(FRAME);
    for _ in 0..200 {
        let (shape, pose) = (dice.shape(), dice.pose(dvec3(4.0, 4.0, 3.0), 1.0));
        let motion = dice.spread(1.0) - Vec3::Z * 6.0;
        let hit = stage.world.cast_shape(&shape, &pose, motion, &QueryFilter::default()).unwrap().unwrap();
        let alone = shape.at(pose).sweep(motion, &ground.at(Pose::IDENTITY)).unwrap();
        assert_eq!((hit.point, hit.normal, hit.triangle), (alone.point, alone.normal, alone.part.triangle));
        assert_near(hit.distance, shape.aabb(&pose).min.z * motion.length() / -motion.z, 0.001);
    }
}

#[test]
fn an_update_that_gives_a_sleeper_a_velocity_sets_it_going() {
    let mut stage = Stage::floored();
    let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 0.5));
    stage.run(2.0);
    assert!(stage.state(body).asleep);
    stage.world.update_body(body, |def| def.linear_velocity = Vec3::Z * 5.0).unwrap();
    stage.step(FRAME);
    assert_near(stage.velocity(body).z, 5.0 - G * FRAME, 0.001);
}
