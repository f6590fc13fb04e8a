//! Targets, rails, conveyors, materials, compounds that change, holes and blasts.

use std::f32::consts::PI;
use std::sync::Arc;

use heft::collision::Ray;

use crate::stage::*;

#[test]
fn a_kinematic_body_reaches_its_target_in_the_time_given() {
    let (mut stage, mut dice) = (Stage::empty(), Dice(5));
    let body = stage.add(BodyKind::Kinematic, cube(1.0), Pose::IDENTITY, |_| {});
    for seconds in [0.01, FRAME, 1.0] {
        let target = dice.pose(DVec3::ZERO, 2.0);
        stage.world.set_target_pose(body, target, seconds).unwrap();
        stage.step(seconds);
        let pose = stage.state(body).pose;
        assert!(
            pose.position.distance(target.position) < 1.0e-4 && pose.rotation.dot(target.rotation).abs() > 0.999_99
        );
    }
    assert!(stage.world.set_target_pose(stage.floor(), Pose::IDENTITY, 1.0).is_err());
}

#[test]
fn bodies_that_are_locked_to_a_plane_stay_in_it_and_pile_up() {
    let (mut stage, mut dice) = (Stage::floored(), Dice(5));
    let drop = |n| {
        let pose = dice.pose(DVec3::Z * f64::from(1 + n), 0.1);
        (
            stage.body_with(block(0.6, 0.5, 0.4), pose, |def| {
                (def.locked_translation[1], def.linear_velocity) = (true, Vec3::Y)
            }),
            pose,
        )
    };
    let bodies: Vec<_> = (0..12).map(drop).collect();
    stage.run(10.0);
    for (body, start) in bodies {
        assert!(
            stage.position(body).y == start.position.y
                && stage.position(body).z > 0.19
                && stage.velocity(body).length() < 0.05
        );
    }
}

#[test]
fn a_shelf_that_is_locked_in_height_bears_a_load_and_slides_with_it() {
    for mass in [10.0, 1000.0] {
        let mut stage = Stage::empty();
        let shelf = stage.body_with(block(2.0, 2.0, 0.2), Pose::IDENTITY, |def| {
            (def.locked_translation[2], def.locked_axes, def.mass) = (true, [true; 3], Mass::Total(100.0))
        });
        let cargo = stage.body_with(cube(0.5), Pose::at(0.0, 0.0, 1.0), |def| def.mass = Mass::Total(mass));
        stage.run(2.0);
        stage.world.apply_impulse(shelf, vec3(100.0, 0.0, 500.0), None).unwrap();
        stage.run(2.0);
        assert_eq!(stage.position(shelf).z, 0.0);
        assert_near(stage.position(cargo).z, 0.35, 0.005);
        assert_near(stage.velocity(cargo).x, 100.0 / (100.0 + mass), 0.005);
    }
}

#[test]
fn a_conveyor_brings_a_box_to_its_speed_as_fast_as_friction_allows_and_carries_a_character() {
    let (mut stage, turn) = (Stage::empty(), Quat::from_rotation_z(0.5 * PI));
    let belt = stage.fixed(block(60.0, 6.0, 1.0), Pose::at(0.0, 0.0, -0.5).turned(turn));
    let body = stage.body(block(1.0, 1.0, 0.3), Pose::at(0.0, 0.0, 0.15));
    let rider = stage.world.create_character(CharacterDef::new(dvec3(2.0, 0.0, 0.9))).unwrap();
    stage.run(2.0);
    stage.world.update_body(belt, |def| def.surface_velocity = Vec3::X * 4.0).unwrap();
    stage.step(0.4);
    assert_near(stage.velocity(body).y, 0.6 * G * 0.4, 0.05);
    stage.step(1.6);
    assert!(stage.velocity(body).abs_diff_eq(Vec3::Y * 4.0, 0.002));
    assert_near(stage.world.character_state(rider).unwrap().position.y, 8.0, 0.1);
}

#[test]
fn a_body_with_a_moving_surface_drives_itself_as_a_track_does() {
    let mut stage = Stage::floored();
    let track = stage.body_with(block(2.0, 1.0, 0.3), Pose::at(0.0, 0.0, 0.15), |def| def.surface_velocity.x = -2.0);
    stage.run(2.0);
    assert!(stage.velocity(track).abs_diff_eq(Vec3::X * 2.0, 0.002));
}

#[test]
fn each_rule_of_friction_gives_its_own_braking() {
    use FrictionRule::*;
    for (rule, friction) in [(GeometricMean, 0.4), (Mean, 0.5), (Min, 0.2), (Max, 0.8), (Product, 0.16)] {
        let mut stage = Stage::with(|settings| settings.friction_rule = rule);
        stage.world.update_body(stage.floor(), |def| def.material.friction = 0.8).unwrap();
        let body = stage.body_with(block(1.0, 1.0, 0.2), Pose::at(0.0, 0.0, 0.1), |def| {
            (def.material.friction, def.linear_velocity.x) = (0.2, 10.0)
        });
        stage.run(1.0);
        assert_near(stage.velocity(body).x, 10.0 - friction * G, 0.05);
    }
}

#[test]
fn a_puck_glides_over_triangles_of_ice_and_brakes_on_the_rest() {
    for ground in [flat_terrain(41), sheet(40, 1.0)] {
        let mut stage = Stage::empty();
        let materials = vec![Material::new(0.0, 0.0, 1.0), Material::default()];
        let ice = TriangleMaterials {
            materials,
            indices: (0..3200).map(|triangle| u8::from(triangle / 2 % 40 >= 20)).collect(),
        };
        let land =
            stage.add(BodyKind::Static, ground, Pose::IDENTITY, |def| def.triangle_materials = Some(Arc::new(ice)));
        let puck = stage.body_with(block(0.3, 0.3, 0.05), Pose::at(2.0, 5.3, 0.025), |def| def.linear_velocity.x = 8.0);
        stage.run(5.0);
        assert_near(stage.position(puck).x, 20.0 + 64.0 / (2.0 * 0.6 * G), 0.3);
        assert!(stage.world.update_body(land, |def| def.shape = cube(1.0)).is_err());
    }
}

#[test]
fn a_ball_a_ray_and_a_character_go_down_a_hole_into_a_cave() {
    let mut stage = Stage::empty();
    let holes: Vec<_> = (0..64).map(|cell| (3..5).contains(&(cell % 8)) && (3..5).contains(&(cell / 8))).collect();
    stage.fixed(flat_terrain(9).with_holes(&holes).unwrap(), Pose::at(-4.0, -4.0, 5.0));
    stage.floor();
    let [inside, beside] = [0.5, 2.0].map(|y| stage.body(ball(0.2), Pose::at(0.0, y, 6.0)));
    let walker = stage.world.create_character(CharacterDef::new(dvec3(-1.5, -0.4, 5.9))).unwrap();
    stage.world.steer_character(walker, Vec3::X).unwrap();
    stage.run(4.0);
    let heights =
        [stage.position(inside).z, stage.position(beside).z, stage.world.character_state(walker).unwrap().position.z];
    assert!(DVec3::from(heights).abs_diff_eq(dvec3(0.2, 5.2, 0.9), 0.01), "{heights:?}");
    let down = |x| {
        stage
            .world
            .cast_ray(&Ray::new(dvec3(x, 0.9, 9.0), dvec3(x, 0.9, -1.0)), &QueryFilter::default())
            .unwrap()
            .unwrap()
    };
    assert!(down(0.7).point.z < 0.01 && down(3.95).triangle == 2 * (4 * 8 + 7));
}

#[test]
fn children_come_move_and_go_while_the_touch_goes_on() {
    let mut stage = Stage::empty();
    let (floor, body) = (stage.floor(), stage.body(cube(1.0), Pose::at(0.0, 0.0, 0.5)));
    stage.run(1.0);
    stage.world.add_child(body, cube(1.0), Pose::at(0.0, 0.0, 1.0), None).unwrap();
    stage
        .world
        .add_child(body, cube(0.5), Pose::at(0.0, 0.0, 1.75), Some(Part::new(9, Material::new(0.6, 0.0, 8000.0))))
        .unwrap();
    stage.run(1.0);
    assert_near(stage.world.body_mass(body).unwrap().mass, 3000.0, 0.1);
    stage.world.remove_child(body, 1).unwrap();
    stage.world.set_child(body, 1, None, Pose::at(0.0, 0.0, 0.75), None).unwrap();
    stage.run(1.0);
    assert_near(stage.world.body_mass(body).unwrap().center.z, 0.375, 1.0e-4);
    assert_eq!(stage.history(floor, body), [true]);
    assert!(
        stage.world.remove_child(body, 2).is_err()
            && stage.world.remove_child(body, 0).is_ok()
            && stage.world.remove_child(body, 0).is_err()
    );
}

#[test]
fn a_blast_pushes_by_the_area_that_faces_it_and_fades() {
    let stage = Stage::weightless();
    let bodies = [(block(0.1, 2.0, 1.0), 3.05), (ball(1.0), -8.0), (cube(1.0), 9.6)]
        .map(|(shape, x)| stage.body_with(shape, Pose::at(x, 0.0, 0.0), |def| def.mass = Mass::Total(10.0)));
    let mut blast = Explosion::new(DVec3::ZERO, 5.0, 100.0);
    blast.falloff = 4.0;
    stage.world.explode(&blast).unwrap();
    for (body, speed) in bodies.into_iter().zip([20.0, -5.0 * PI, 0.0]) {
        assert!(stage.velocity(body).abs_diff_eq(Vec3::X * speed, 0.04 * speed.abs()), "{}", stage.velocity(body));
    }
}
