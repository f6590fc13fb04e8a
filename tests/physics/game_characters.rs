//! Characters as games have them.

use heft::collision::Shape;

use crate::stage::*;

#[test]
fn a_character_gathers_speed_at_its_own_rates_on_foot_and_in_the_air() {
    for air_acceleration in [0.0, 2.0] {
        let (mut stage, mut def) = (Stage::floored(), CharacterDef::new(dvec3(0.0, 0.0, 0.9)));
        (def.acceleration, def.air_acceleration) = (4.0, air_acceleration);
        let runner = stage.world.create_character(def).unwrap();
        stage.step(FRAME);
        stage.world.steer_character(runner, Vec3::X * 9.0).unwrap();
        stage.run(1.0);
        assert_near(stage.world.character_state(runner).unwrap().velocity.x, 4.0, 0.01);
        stage.world.jump_character(runner, 8.0).and(stage.world.steer_character(runner, Vec3::ZERO)).unwrap();
        stage.run(1.0);
        assert_near(stage.world.character_state(runner).unwrap().velocity.x, 4.0 - air_acceleration, 0.08);
    }
}

#[test]
fn a_character_crouches_into_a_duct_and_stands_up_only_beyond_it() {
    let mut stage = Stage::floored();
    stage.fixed(block(4.0, 4.0, 0.2), Pose::at(4.0, 0.0, 1.3));
    stage.fixed(block(20.0, 1.0, 4.0), Pose::at(4.0, 0.8, 2.0));
    let crawler = stage.world.create_character(CharacterDef::new(dvec3(0.0, 0.0, 0.9))).unwrap();
    stage.world.steer_character(crawler, vec3(2.0, 0.2, 0.0)).unwrap();
    stage.run(2.0);
    assert_eq!(stage.world.crouch_character(crawler, 1.0), Ok(true));
    stage.run(1.0);
    assert_eq!(
        [1.8, 1.25, 1.15].map(|height| stage.world.crouch_character(crawler, height).unwrap()),
        [false, false, true]
    );
    stage.run(2.0);
    assert_eq!(stage.world.crouch_character(crawler, 1.8), Ok(true));
    stage.step(FRAME);
    let position = stage.world.character_state(crawler).unwrap().position;
    assert!(position.x > 7.0 && (position.z - 0.9).abs() < 0.01, "{position}");
}

#[test]
fn a_character_drops_through_what_its_new_filter_or_its_group_leaves_out() {
    let mut stage = Stage::floored();
    stage.add(BodyKind::Static, block(4.0, 4.0, 0.2), Pose::at(0.0, 0.0, 3.0), |def| {
        (def.filter.category, def.collision_group) = (2, -1)
    });
    let mut def = CharacterDef::new(dvec3(0.0, 0.0, 4.0));
    let first = stage.world.create_character(def).unwrap();
    (def.position.x, def.collision_group) = (1.0, -1);
    let second = stage.world.create_character(def).unwrap();
    let heights =
        |stage: &Stage| [first, second].map(|one| stage.world.character_state(one).unwrap().position.z.round());
    stage.run(2.0);
    assert_eq!(heights(&stage), [4.0, 1.0]);
    stage.world.set_character_filter(first, Filter { category: 1, mask: 1 }).unwrap();
    stage.run(2.0);
    assert_eq!(heights(&stage), [1.0, 1.0]);
}

#[test]
fn a_mover_slides_over_seams_along_a_wall_and_into_a_corner_at_any_stride() {
    for (stride, is_mesh) in [0.03, 0.5, 30.0].into_iter().flat_map(|stride| [(stride, false), (stride, true)]) {
        let stage = Stage::empty();
        let solid = |size: Vec3, pose| {
            stage.fixed(if is_mesh { meshed_block(size) } else { block(size.x, size.y, size.z) }, pose)
        };
        (0..12).for_each(|tile| _ = solid(vec3(1.0, 9.0, 1.0), Pose::at(f64::from(tile), 0.0, -0.5)));
        solid(vec3(30.0, 0.02, 5.0), Pose::at(5.0, 2.01, 2.0));
        solid(vec3(0.02, 9.0, 5.0), Pose::at(10.01, 0.0, 2.0));
        let (capsule, filter, mut hits) = (Shape::capsule(0.3, 0.6).unwrap(), QueryFilter::default(), Vec::new());
        let mut pose = Pose::at(0.0, 0.0, 0.8);
        for done in 1..=(15.0_f32 / stride).ceil() as u32 {
            pose.position = stage
                .world
                .query(&filter)
                .move_and_slide(&capsule, &pose, vec3(1.0, 0.5, -0.2) * stride, &mut hits)
                .unwrap();
            let way = f64::from(stride) * f64::from(done);
            let wanted = dvec3(way.min(9.7), (0.5 * way).min(1.7), 0.9);
            assert!(pose.position.abs_diff_eq(wanted, 0.02), "{} for {wanted}, by {stride}", pose.position);
        }
        assert!(
            [Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y]
                .iter()
                .all(|&normal| hits.iter().any(|hit| hit.normal.dot(normal) > 0.99))
        );
    }
}
