//! Choosing what collides.

use std::sync::Arc;

use heft::collision::Ray;

use crate::stage::*;

/// Bodies whose user data adds up to 3 pass through each other, and one with 7 bears only what comes from above.
pub struct Rules;

impl ContactHooks for Rules {
    fn may_collide(&self, a: BodyPart, b: BodyPart) -> bool {
        a.user_data + b.user_data != 3
    }

    fn modify_contact(&self, contact: &PendingContact, response: &mut ContactResponse) {
        if contact.b.user_data == 7 {
            response.enabled =
                contact.normal.z < -0.7 && contact.separation > -0.05 && contact.relative_velocity.z < 0.5;
        } else if contact.b.user_data == 8 {
            (response.friction, response.slide) = (2.0 * response.friction, Vec3::X * 10.0);
        }
    }
}

/// Drops a box on a table, and says whether it stays there.
fn lands(
    table: impl FnOnce(&mut BodyDef),
    cargo: impl FnOnce(&mut BodyDef),
    prepare: impl FnOnce(&World, [BodyId; 2]),
) -> bool {
    let mut stage = Stage::empty();
    let table = stage.add(BodyKind::Static, block(4.0, 4.0, 0.2), Pose::IDENTITY, table);
    let cargo = stage.body_with(cube(0.5), Pose::at(0.0, 0.0, 9.0), cargo);
    prepare(&stage.world, [table, cargo]);
    stage.run(3.0);
    assert_eq!(stage.touches.is_empty(), stage.position(cargo).z < 0.0);
    stage.position(cargo).z > 0.0
}

#[test]
fn groups_outrank_filters_and_a_pair_can_be_ignored() {
    for (groups, mask, meets) in [([-1, -1], !0, false), ([-1, -2], !0, true), ([4, 4], 0, true), ([4, 5], 0, false)] {
        let cargo = |def: &mut BodyDef| (def.collision_group, def.filter.mask) = (groups[1], mask);
        assert_eq!(lands(|def| def.collision_group = groups[0], cargo, |_, _| {}), meets);
    }
    let ignore = |world: &World, [a, b]: [BodyId; 2]| {
        world.create_joint(JointDef::new(JointKind::Filter, Some(a), Pose::IDENTITY, b, Pose::IDENTITY)).unwrap();
    };
    assert!(!lands(|_| {}, |_| {}, ignore));
}

#[test]
fn only_hooked_bodies_are_asked_about() {
    for (hooked, user_data, meets) in [(true, 2, false), (true, 1, true), (false, 2, true)] {
        let hook = |world: &World, _| world.set_contact_hooks(Some(Arc::new(Rules)));
        assert_eq!(
            lands(|def| (def.hooked, def.user_data) = (hooked, 1), |def| def.user_data = user_data, hook),
            meets
        );
    }
}

#[test]
fn a_one_way_platform_lets_a_body_up_through_it_and_then_bears_it() {
    for speed in [7.0, 15.0, 40.0] {
        let mut stage = Stage::empty();
        stage.world.set_contact_hooks(Some(Arc::new(Rules)));
        stage
            .add(BodyKind::Static, block(4.0, 4.0, 0.2), Pose::IDENTITY, |def| (def.hooked, def.user_data) = (true, 7));
        let body = stage.body_with(cube(0.5), Pose::at(0.0, 0.0, -1.5), |def| def.linear_velocity.z = speed);
        stage.step(speed / G);
        assert_near(stage.position(body).z, speed * speed / (2.0 * G) - 1.5, 0.1);
        stage.run(6.0);
        assert_near(stage.position(body).z, 0.35, 0.005);
        assert!(stage.state(body).asleep);
    }
}

#[test]
fn a_hook_changes_a_contact_afresh_in_each_tick() {
    let mut stage = Stage::empty();
    stage.world.set_contact_hooks(Some(Arc::new(Rules)));
    let belt = |def: &mut BodyDef| (def.hooked, def.user_data, def.material.friction) = (true, 8, 0.1);
    stage.add(BodyKind::Static, block(40.0, 4.0, 1.0), Pose::at(0.0, 0.0, -0.5), belt);
    let body = stage.body_with(cube(0.5), Pose::at(0.0, 0.0, 0.25), |def| def.material.friction = 0.1);
    stage.run(2.0);
    assert_near(stage.velocity(body).x, 0.2 * G * 2.0, 0.05);
}

#[test]
fn a_query_finds_only_what_its_caller_accepts() {
    let stage = Stage::empty();
    let bodies = [1.0, 3.0, 5.0].map(|z| stage.fixed(cube(1.0), Pose::at(0.0, 0.0, z)));
    let (filter, accept) = (QueryFilter::default(), |part: BodyPart| part.body != bodies[2]);
    let (query, mut hits, mut found) = (stage.world.query(&filter).accepting(&accept), Vec::new(), Vec::new());
    assert_eq!(query.cast_ray(&Ray::new(DVec3::Z * 9.0, DVec3::ZERO)).unwrap().unwrap().part.body, bodies[1]);
    assert_eq!(
        query.cast_shape(&ball(0.1), &Pose::at(0.0, 0.0, 9.0), Vec3::Z * -9.0).unwrap().unwrap().part.body,
        bodies[1]
    );
    query.overlap_shape(&ball(9.0), &Pose::IDENTITY, 0.0, &mut hits).unwrap();
    query.bodies_in_box(&ball(9.0).local_aabb(), &mut found).unwrap();
    assert!(hits.len() == 2 && found == bodies[..2]);
}

#[test]
fn a_sensor_sees_kinematic_bodies_if_it_is_asked_to_and_characters_always() {
    for (kind, is_asked) in [(BodyKind::Static, true), (BodyKind::Kinematic, true), (BodyKind::Static, false)] {
        let mut stage = Stage::floored();
        let [passing, parked] = [(-5.0, 5.0), (0.0, 0.0)].map(|(x, speed)| {
            stage.add(BodyKind::Kinematic, cube(1.0), Pose::at(x, 0.0, 3.0), |def| def.linear_velocity.x = speed)
        });
        let walker = stage.world.create_character(CharacterDef::new(dvec3(0.0, 0.0, 0.9))).unwrap();
        stage.step(FRAME);
        let sensor = stage
            .add(kind, cube(3.0), Pose::at(0.0, 0.0, 2.0), |def| (def.sensor, def.senses_kinematic) = (true, is_asked));
        stage.run(2.0);
        assert_eq!(
            [passing, parked, walker.body()].map(|body| stage.history(sensor, body).len()),
            if is_asked { [2, 1, 1] } else { [0, 0, 1] }
        );
        stage.world.set_position(sensor, DVec3::Z * 30.0).unwrap();
        stage.step(FRAME);
        assert_eq!(stage.history(sensor, parked).len(), 2 * usize::from(is_asked));
        assert_eq!(stage.velocity(passing).x, 5.0);
    }
}
