//! Water, against Archimedes and the formulas of drag and stability.

use std::f32::consts::PI;

use heft::collision::Shape;

use crate::stage::*;

fn afloat(stage: &Stage, shape: Shape, pose: Pose, density: f32) -> BodyId {
    let body = stage.body_with(shape, pose, |def| def.material.density = density);
    stage.world.set_floating(body, Some(Floating::default())).unwrap();
    body
}

fn tilt(stage: &Stage, body: BodyId) -> f32 {
    (stage.state(body).pose.rotation * Vec3::Z).angle_between(Vec3::Z)
}

#[test]
fn a_raft_of_any_size_and_density_settles_level_at_its_waterline() {
    for (size, density) in
        [0.05, 1.0, 30.0].into_iter().flat_map(|size| [2.0, 300.0, 900.0].map(|density| (size, density)))
    {
        for shape in [block(4.0 * size, 3.0 * size, size), meshed_block(vec3(4.0, 3.0, 1.0) * size)] {
            let mut stage = Stage::empty();
            let raft =
                afloat(&stage, shape, Pose::at(0.0, 0.0, f64::from(size)).turned(Quat::from_rotation_x(0.3)), density);
            stage.run(8.0 + 20.0 * size.sqrt());
            let draught = 0.5 - stage.position(raft).z as f32 / size;
            assert!(
                (draught - density / 1000.0).abs() < 0.01 && tilt(&stage, raft) < 0.01,
                "{size} m, {density}: {draught}, {}",
                tilt(&stage, raft)
            );
        }
    }
}

#[test]
fn a_ball_floats_by_the_volume_of_its_cap() {
    for depth in [0.3, 1.0, 1.5] {
        let mut stage = Stage::with(|settings| settings.water_level = 20.0);
        let body = afloat(&stage, ball(1.0), Pose::at(0.0, 0.0, 20.5), 1000.0 * depth * depth * (3.0 - depth) / 4.0);
        stage.run(20.0);
        assert_near(stage.position(body).z, 21.0 - depth, 0.02);
    }
}

#[test]
fn a_raft_of_many_balls_floats_by_their_caps_and_keeps_its_pace_under_a_budget() {
    // Under a budget, 24 are the most that are drawn finely, and 1,024 the most that are drawn at all.
    let rafts = [(0, 13, 10), (100_000, 6, 4), (100_000, 5, 5), (100_000, 16, 8), (100_000, 17, 15), (400_000, 32, 32)];
    for ((budget, rows, columns), depth) in rafts.into_iter().flat_map(|raft| [(raft, 0.25_f32), (raft, 0.7)]) {
        let mut stage = Stage::with(|settings| (settings.work_budget, settings.water_level) = (budget, 0.0));
        let balls: Vec<_> =
            (0..rows * columns).map(|i| (ball(0.5), Pose::at(f64::from(i % rows), f64::from(i / rows), 0.0))).collect();
        let density = 1000.0 * depth * depth * (3.0 - 2.0 * depth);
        let raft =
            afloat(&stage, Shape::compound(&balls).unwrap(), Pose::at(0.0, 0.0, f64::from(0.5 - depth)), density);
        stage.run(6.0);
        assert!(stage.notices.is_empty(), "{rows} by {columns} were slowed");
        assert_near(stage.position(raft).z, 0.5 - depth, 0.01);
        assert!(tilt(&stage, raft) < 1.0e-3, "{rows} by {columns}: {}", tilt(&stage, raft));
    }
}

#[test]
fn the_largest_raft_that_is_drawn_runs_under_a_small_budget_and_a_larger_one_floats_as_its_box() {
    for (count, expected) in [(1024, 0.25), (1025, 0.5 - 0.15625)] {
        let mut stage = Stage::with(|settings| (settings.work_budget, settings.water_level) = (100_000, 0.0));
        let balls: Vec<_> =
            (0..count).map(|i| (ball(0.5), Pose::at(f64::from(i % 32), f64::from(i / 32), 0.0))).collect();
        let raft = afloat(&stage, Shape::compound(&balls).unwrap(), Pose::at(0.0, 0.0, 0.6), 156.25);
        stage.run(30.0);
        let middle =
            stage.state(raft).pose.position + (stage.state(raft).pose.rotation * vec3(15.5, 16.0, 0.0)).as_dvec3();
        assert_near(middle.z, expected, 0.01);
    }
}

#[test]
fn a_boat_sinks_by_the_weight_of_its_cargo_and_sleeps() {
    for (density, cargo) in [(200.0, 1200.0), (10.0, 2400.0), (1.0, 100.0), (10.0, 6000.0)] {
        let mut stage = Stage::empty();
        let boat = afloat(&stage, block(4.0, 3.0, 1.0), Pose::at(0.0, 0.0, 0.4), density);
        stage.body_with(block(1.0, 1.0, 0.2), Pose::at(0.0, 0.0, 1.0), |def| def.mass = Mass::Total(cargo));
        stage.run(20.0);
        assert_near(0.5 - stage.position(boat).z, (12.0 * density + cargo) / 12_000.0, 0.01);
        assert!(stage.state(boat).asleep);
    }
}

#[test]
fn a_keel_rights_a_boat_that_is_turned_over_and_a_post_falls_on_its_side() {
    let mut stage = Stage::empty();
    let hull =
        Shape::compound(&[(block(4.0, 1.2, 0.8), Pose::IDENTITY), (block(1.0, 0.2, 0.3), Pose::at(0.0, 0.0, -1.2))])
            .unwrap();
    let boat = afloat(&stage, hull, Pose::IDENTITY.turned(Quat::from_rotation_x(0.9 * PI)), 1.0);
    let parts = [200.0, 11_000.0].map(|density| Part::new(0, Material::new(0.6, 0.0, density)));
    stage.world.update_body(boat, |def| def.parts = Some(parts.into())).unwrap();
    let post = afloat(
        &stage,
        Shape::cylinder(0.2, 1.5).unwrap(),
        Pose::at(9.0, 0.0, 0.0).turned(Quat::from_rotation_x(0.05)),
        500.0,
    );
    stage.run(40.0);
    assert!(tilt(&stage, boat) < 0.02, "{}", tilt(&stage, boat));
    assert_near(tilt(&stage, post), 0.5 * PI, 0.01);
}

#[test]
fn a_stone_sinks_at_the_speed_at_which_drag_bears_it_and_a_cork_is_not_shot_out() {
    let mut stage = Stage::empty();
    let stone = afloat(&stage, cube(0.5), Pose::at(0.0, 0.0, -5.0), 3000.0);
    stage.world.update_body(stone, |def| def.locked_axes = [true; 3]).unwrap();
    let cork = afloat(&stage, ball(0.2), Pose::at(9.0, 0.0, -5.0), 1.0);
    // A ball's drag is half a plate's, which holds it to this.
    let rise = (G * 4.0 / 3.0 * 0.2 / 0.25).sqrt();
    stage.watch(10.0, |stage| assert!(stage.velocity(cork).z < 1.1 * rise, "{}", stage.velocity(cork)));
    assert_near(stage.velocity(stone).z / -(2.0 * 2.0 * G * 0.5_f32).sqrt(), 1.0, 0.04);
}

#[test]
fn a_current_takes_a_boat_along_and_what_was_not_asked_to_float_falls() {
    let mut stage = Stage::with(|settings| settings.water_current = Vec3::X * 2.0);
    let (boat, stone) =
        (afloat(&stage, block(2.0, 2.0, 0.5), Pose::IDENTITY, 400.0), stage.body(cube(1.0), Pose::at(0.0, 9.0, 0.0)));
    stage.run(2.0);
    assert_near(stage.velocity(stone).z, -2.0 * G, 0.01);
    stage.run(60.0);
    assert_near(stage.velocity(boat).x, 2.0, 0.02);
}
