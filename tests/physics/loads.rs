//! Heavy bodies on light ones, tall towers and small heaps, at rest and when they are struck.

use crate::stage::*;

#[test]
fn a_heavy_body_lands_dead_on_a_light_one() {
    for (side, ratio) in [0.1, 1.0, 8.0].into_iter().flat_map(|side| [3.0, 30.0, 1000.0].map(|ratio| (side, ratio))) {
        let (mut stage, size) = (Stage::floored(), f64::from(side));
        stage.body(cube(side), Pose::at(0.0, 0.0, 0.5 * size));
        let heavy = stage.body_with(cube(side), Pose::at(0.0, 0.0, 2.5 * size), |def| def.material.density *= ratio);
        while stage.position(heavy).z > 1.51 * size {
            stage.step(1.0 / 240.0);
        }
        // A rebound of 2% of the fall is a restitution of 0.14.
        stage.watch(4.0, |stage| assert_near(stage.position(heavy).z, 1.5 * size, 0.02 * size));
        assert!(stage.state(heavy).asleep, "{side} m, {ratio}:1");
    }
}

#[test]
fn a_tower_stands_whatever_its_size_and_whatever_touches_its_foot() {
    for (side, count) in [(0.05, 15), (0.3, 25), (2.0, 40)] {
        let (mut stage, mut dice) = (Stage::with(|settings| settings.allow_sleep = false), Dice(3));
        stage.floor();
        let place = |at: Vec3| stage.body(cube(side), Pose::new((at * side).into(), Quat::IDENTITY));
        let top = (0..count).map(|level| place(dice.spread(0.01).with_z(0.5 + level as f32))).last().unwrap();
        for (row, index) in (0..5).flat_map(|row| (row..5).map(move |index| (row as f32, index as f32))) {
            place(vec3(1.02 + index - 0.5 * row, 0.0, 0.5 + row));
        }
        stage.run(15.0);
        let miss = stage.position(top).distance(DVec3::Z * f64::from(side * (count as f32 - 0.5)));
        assert!(miss < 0.01 * f64::from(side) * f64::from(count), "{side} m: {miss}");
    }
}

#[test]
fn a_pyramid_of_small_cubes_stands() {
    for (side, rows) in [(0.01, 10), (0.04, 16)] {
        let (mut stage, mut top) = (Stage::floored(), None);
        for (row, index) in (0..rows).flat_map(|row| (row..rows).map(move |index| (row as f32, index as f32))) {
            let at = vec3(index - 0.5 * row, 0.0, 0.5 + row) * side;
            top = Some(stage.body(cube(side), Pose::new(at.into(), Quat::IDENTITY)));
        }
        stage.run(3.0);
        let height = side * (rows as f32 - 0.5);
        assert_near(stage.position(top.unwrap()).z, height, 0.02 * f64::from(height));
    }
}

#[test]
fn a_chain_that_falls_on_a_smooth_floor_gains_no_energy() {
    for ratio in [1.0, 20.0, 500.0] {
        let mut stage = Stage::floored();
        let link = |index: usize| {
            stage.body_with(ball([0.5, 0.3][index % 2]), Pose::at(1.2 * index as f64, 0.0, 1.0), |def| {
                (def.material.friction, def.mass) = (0.0, Mass::Total([1.0, ratio][index % 2]));
            })
        };
        let links: Vec<_> = (0..5).map(link).collect();
        for two in links.windows(2) {
            let frames = [0.6, -0.6].map(|x| Pose::at(x, 0.0, 0.0));
            stage
                .world
                .create_joint(JointDef::new(JointKind::Ball, Some(two[0]), frames[0], two[1], frames[1]))
                .unwrap();
        }
        let energy = |stage: &Stage| links.iter().map(|&link| stage.energy(link)).sum::<f64>();
        let (first, mut least) = (energy(&stage), f64::INFINITY);
        stage.watch(3.0, |stage| {
            least = least.min(energy(stage));
            assert!(energy(stage) < least + 0.01 * first, "{ratio}:1 rose from {least} to {}", energy(stage));
        });
    }
}

#[test]
fn the_work_counts_every_sub_step_of_a_heap() {
    let work = |density: f32| {
        let mut stage = Stage::with(|settings| settings.allow_sleep = false);
        stage.floor();
        (0..30).for_each(|index| _ = stage.body(cube(1.0), Pose::at(index.into(), 0.0, 0.5)));
        stage.body_with(cube(1.0), Pose::at(0.0, 0.0, 1.5), |def| def.material.density *= density);
        stage.run(1.0);
        stage.world.statistics().work
    };
    assert!(work(200.0) > 3 * work(1.0));
}

#[test]
fn a_light_box_bears_a_heavy_one_that_is_pressed_against_it_from_the_side() {
    for ratio in [30.0, 1000.0] {
        let mut stage = Stage::weightless();
        stage.fixed(block(1.0, 9.0, 9.0), Pose::at(-0.5, 0.0, 0.0));
        stage.body_with(cube(1.0), Pose::at(0.5, 0.0, 0.0), |def| def.mass = Mass::Total(1.0));
        let heavy = stage.body_with(cube(1.0), Pose::at(1.5, 0.0, 0.0), |def| {
            (def.mass, def.constant_force.x) = (Mass::Total(ratio), -G * ratio);
        });
        stage.run(6.0);
        assert_near(stage.position(heavy).x, 1.5, 0.015);
        assert!(stage.state(heavy).asleep);
    }
}

#[test]
fn a_car_on_light_wheels_lands_dead_and_drives_at_their_speed() {
    for ratio in [10.0, 1000.0] {
        let mut stage = Stage::floored();
        let car = stage.body_with(block(3.0, 1.5, 0.4), Pose::at(0.0, 0.0, 1.6), |def| def.mass = Mass::Total(ratio));
        let axle = Pose::IDENTITY.turned(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2));
        for (x, y) in [(1.2, 1.0), (1.2, -1.0), (-1.2, 1.0), (-1.2, -1.0)] {
            let wheel = stage.body_with(ball(0.4), Pose::at(x, y, 1.4), |def| def.mass = Mass::Total(1.0));
            let motor = JointKind::Hinge(JointAxis::FREE.with_motor(20.0, 0.5 * ratio));
            let hub = Pose::at(x, y, -0.2).turned(axle.rotation);
            stage.world.create_joint(JointDef::new(motor, Some(car), hub, wheel, axle)).unwrap();
        }
        stage.run(0.5);
        // It lands at 4.4 m/s, and may sink by half a tick's travel.
        stage.watch(5.0, |stage| assert!((0.56..0.61).contains(&stage.position(car).z), "{}", stage.position(car)));
        assert_near(stage.position(car).z, 0.6, 0.005);
        assert_near(stage.velocity(car).x, 8.0, 0.16);
    }
}

#[test]
fn light_balls_are_not_left_squashed_under_a_heap_of_heavy_ones() {
    let mut stage = Stage::floored();
    for side in [-4.0, 4.0] {
        stage.fixed(block(1.0, 9.0, 120.0), Pose::at(side, 0.0, 0.0));
        stage.fixed(block(9.0, 1.0, 120.0), Pose::at(0.0, side, 0.0));
    }
    let drop = |i: u32| {
        let at = DVec3::from([i % 5, i / 5 % 5, i / 25].map(f64::from)) * dvec3(1.3, 1.3, 1.5);
        let at = at + 0.04 * f64::from(i % 7);
        let pose = Pose::at(at.x - 2.7, at.y - 2.7, at.z + 1.0);
        stage.body_with(ball(0.5), pose, |def| def.material.density /= if i.is_multiple_of(3) { 100.0 } else { 1.0 })
    };
    let heap: Vec<_> = (0..500).map(drop).collect();
    stage.run(8.0);
    let places: Vec<_> = heap.iter().map(|&body| stage.position(body)).collect();
    let overlap = |(i, at): (usize, &DVec3)| places[..i].iter().map(|to| 1.0 - at.distance(*to)).fold(0.0, f64::max);
    // The mean may be 2% of a ball's width.
    assert_near(places.iter().enumerate().map(overlap).sum::<f64>() / 500.0, 0.0, 0.02);
}
