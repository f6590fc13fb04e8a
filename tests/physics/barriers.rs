//! Nothing ends on the far side of a static or a kinematic body, whichever of the two moved.

use heft::collision::Shape;

use crate::stage::*;

/// Convex, compound and of triangles. Each has its origin well inside it.
fn missiles() -> [Shape; 5] {
    let arrow = [(block(0.6, 0.02, 0.02), Pose::IDENTITY), (cube(0.06), Pose::at(0.3, 0.0, 0.0))];
    let disc = Shape::cylinder(0.3, 0.01).unwrap();
    [ball(0.05), block(0.04, 0.4, 0.08), disc, Shape::compound(&arrow).unwrap(), meshed_block(vec3(0.3, 0.1, 0.2))]
}

/// Of walls 2 cm thick, `half` from the origin.
fn room(half: f32) -> Shape {
    let wall = |normal: Vec3| {
        let pose = Pose::new((normal * (half + 0.01)).into(), Quat::from_rotation_arc(Vec3::Z, normal));
        (block(2.0 * half + 0.04, 2.0 * half + 0.04, 0.02), pose)
    };
    Shape::compound(&Vec3::AXES.map(|axis| [wall(axis), wall(-axis)]).concat()).unwrap()
}

/// Fills a room with fast bodies, and counts those that are outside it after a second.
fn escapes(count: usize, half: f32, kind: BodyKind, velocity: Vec3, spin: Vec3) -> usize {
    let (mut stage, mut dice, shapes) = (Stage::empty(), Dice(11), missiles());
    let room = stage.add(kind, room(half), Pose::IDENTITY, |def| {
        (def.linear_velocity, def.angular_velocity) = (velocity, spin);
    });
    let throw = |shot: usize| {
        stage.body_with(shapes[shot % 5].clone(), dice.pose(DVec3::ZERO, half - 0.5), |def| {
            (def.linear_velocity, def.angular_velocity) = (dice.spread(200.0), dice.spread(60.0));
            def.material.restitution = dice.unit();
        })
    };
    let bodies: Vec<_> = (0..count).map(throw).collect();
    stage.run(1.0);
    let room = stage.state(room).pose;
    bodies.iter().filter(|&&body| room.local_point(stage.position(body)).abs().max_element() > half).count()
}

#[test]
fn none_of_5000_fast_bodies_gets_out_of_a_closed_room() {
    assert_eq!(escapes(5000, 40.0, BodyKind::Static, Vec3::ZERO, Vec3::ZERO), 0);
}

#[test]
fn none_gets_out_of_a_room_that_flies_and_spins() {
    assert_eq!(escapes(100, 4.0, BodyKind::Kinematic, vec3(60.0, 0.0, 20.0), vec3(9.0, -20.0, 4.0)), 0);
}

#[test]
fn in_a_crush_the_press_yields_and_not_the_floor() {
    let mut dice = Dice(4);
    for case in 0..120 {
        let mut stage = Stage::empty();
        let kind = [BodyKind::Static, BodyKind::Kinematic][case % 2];
        match case / 2 % 2 {
            0 => stage.add(kind, block(900.0, 900.0, 0.02), Pose::at(0.0, 0.0, -0.01), |_| {}),
            _ => stage.add(kind, sheet(3, 300.0), Pose::at(-440.0, -430.0, 0.0), |_| {}),
        };
        let body = stage.body(missiles()[case % 5].clone(), dice.pose(DVec3::Z * 0.5, 0.1));
        stage.add(BodyKind::Kinematic, block(9.0, 9.0, 0.3), Pose::at(0.0, 0.0, 1.2), |def| {
            def.linear_velocity = Vec3::NEG_Z * (1.0 + 4.0 * dice.unit()).exp();
        });
        stage.watch(0.8, |stage| assert!(stage.position(body).z > 0.0, "case {case}"));
    }
}

#[test]
fn a_sliver_that_is_driven_into_a_fine_mesh_does_not_creep_through() {
    let corners = [vec3(-1.0, -1.0, -1.0), vec3(1.0, 1.0, -1.0), vec3(1.0, -1.0, 1.0), vec3(-1.0, 1.0, 1.0)];
    let (sliver, floor) = (Shape::convex_hull(&corners.map(|at| at * vec3(0.25, 0.01, 0.15))).unwrap(), sheet(40, 0.3));
    let mut dice = Dice(1);
    for case in 0..300 {
        let mut stage = Stage::empty();
        stage.fixed(floor.clone(), Pose::at(-6.0, -6.0, 0.0));
        let body = stage.body(sliver.clone(), dice.pose(DVec3::Z * 0.35, 0.05));
        stage.body_with(cube(0.4), Pose::at(0.0, 0.0, 0.95), |def| def.linear_velocity.z = -2.0);
        stage.watch(0.8, |stage| {
            let at = stage.position(body);
            assert!(at.z > 0.0 || at.truncate().abs().max_element() > 5.5, "case {case}");
        });
    }
}

#[test]
fn a_body_passes_through_what_it_is_joined_to() {
    let mut stage = Stage::weightless();
    let wall = stage.fixed(block(0.1, 0.4, 0.4), Pose::at(0.0, 1.0, 0.0));
    let blade = [(cube(0.1), Pose::at(1.0, 0.0, 0.0)), (cube(0.1), Pose::at(-1.0, 0.0, 0.0))];
    let fan = stage.body_with(Shape::compound(&blade).unwrap(), Pose::IDENTITY, |def| def.angular_velocity.z = 30.0);
    let joint = JointDef::new(JointKind::Ball, Some(wall), Pose::at(0.0, -1.0, 0.0), fan, Pose::IDENTITY);
    stage.world.create_joint(joint).unwrap();
    stage.step(0.1);
    assert_near(stage.state(fan).pose.rotation.angle_between(Quat::IDENTITY), 3.0, 0.01);
}

#[test]
fn a_mesh_stands_on_its_corner_far_from_the_middle_of_a_floor() {
    let mut dice = Dice(6);
    for case in 0..40 {
        let mut stage = Stage::floored();
        let shape = meshed_block(Vec3::ONE);
        let body = stage.body(shape.clone(), dice.pose(dvec3(70.0, -50.0, 1.2), 0.1));
        // A contact's margin is 2 cm.
        stage.watch(2.0, |stage| assert!(shape.aabb(&stage.state(body).pose).min.z > -0.02, "case {case}"));
    }
}

#[test]
fn a_fast_wall_takes_a_character_along_until_a_static_one_holds_it() {
    for speed in [5.0, 20.0, 60.0, 200.0] {
        let mut stage = Stage::floored();
        stage.fixed(block(0.02, 9.0, 9.0), Pose::at(60.0, 0.0, 0.0));
        let character = stage.world.create_character(CharacterDef::new(DVec3::Z * 0.9)).unwrap();
        let wall = stage.add(BodyKind::Kinematic, block(0.02, 9.0, 9.0), Pose::at(-1.3, 0.0, 0.0), |def| {
            def.linear_velocity = Vec3::X * speed;
        });
        stage.watch(70.0 / speed, |stage| {
            let at = stage.world.character_state(character).unwrap().position;
            assert!((stage.position(wall).x.min(59.0)..60.0).contains(&at.x) && at.z > 0.8, "{at} at {speed} m/s");
        });
    }
}
