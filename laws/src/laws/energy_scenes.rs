//! The scenes of law 1.

use glam::DVec3;

use super::energy::{does_not_rise, is_kept};
use super::{Case, Family};
use crate::generate::Dice;
use crate::generate::bodies::{self, CHARACTER_SIZE_M, natural_speed};
use crate::generate::floors::{self, Floor, Make};
use crate::generate::linkages::{self, Joints};
use crate::scene::{Body, Form, Kind, Scene};

pub const FAMILIES: &[Family] = &[
    ("heap", |dice| Case::new(heap(dice), does_not_rise)),
    ("impact", impact),
    ("linkage", |dice| Case::new(linkage(dice), does_not_rise)),
    ("platform", platform),
    ("walker", walker),
    ("tumble", tumble),
    ("pendulum", pendulum),
    ("elastic", elastic),
    ("glide", glide),
];

/// Bodies that fall on a floor or on rough ground.
pub fn heap(dice: &mut Dice) -> Scene {
    let size = dice.size();
    let mut scene = dice.scene(size);
    let (floor, ground) = (Floor::new(dice, &Make::ALL, size, 4.0 * size), floors::rough_ground(dice, 4.0 * size));
    scene.bodies = if dice.chance(0.2) { vec![ground] } else { floor.bodies() };
    bodies::add_heap(dice, &mut scene, size, 5);
    scene
}

/// A body that strikes a floor, and what lies on it, at any speed.
fn impact(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = dice.scene(size);
    scene.bodies = Floor::new(dice, &Make::ALL, size, 4.0 * size).bodies();
    scene.bodies.extend(dice.maybe(0.5, |dice| Some(bodies::any(dice, size).set_on(0.0))));
    let mut body = bodies::any(dice, size).set_on(dice.between(0.1, 2.0) * size);
    body.velocity = (DVec3::NEG_Z + dice.heading() * dice.unit()).normalize() * bodies::any_speed(dice, size);
    body.spin = dice.maybe(0.5, |dice| bodies::any_spin(dice, body.form.radius()));
    scene.add(bodies::clear_of(&scene, body, DVec3::Z));
    Case::new(scene, does_not_rise)
}

/// A jointed tree that hangs, spans like a bridge, or falls on a floor.
pub fn linkage(dice: &mut Dice) -> Scene {
    let size = dice.size();
    let mut scene = dice.scene(size);
    linkages::add_tree(dice, &mut scene, size, 9, Joints::Any);
    let (last, supports) = (scene.bodies.len() - 1, dice.pick(&[1, 2, 0]));
    for body in [0, last].into_iter().take(supports.min(last + 1)) {
        linkages::hang(dice, &mut scene, body, Joints::Any);
    }
    if supports == 0 {
        let lowest = scene.bodies.iter().map(|body| body.support(DVec3::NEG_Z).z).fold(0.0, f64::min);
        for mut piece in Floor::new(dice, &Make::ALL, size, 8.0 * size).bodies() {
            piece.pose.position.z += lowest - 0.2 * size;
            scene.add(piece);
        }
    }
    scene
}

/// Bodies that fall on a lift, a belt or a turntable.
fn platform(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = dice.scene(size);
    let velocity = dice.maybe(0.7, |dice| dice.direction() * natural_speed(size) * dice.log(0.1, 2.0));
    let spin = dice.maybe(0.5, |dice| DVec3::Z * dice.signed(natural_speed(size) / size));
    let floor = Floor::new(dice, &Make::MOVABLE, size, 4.0 * size).bodies().remove(0);
    scene.add(Body { kind: Kind::Kinematic, velocity, spin, ..floor });
    bodies::add_heap(dice, &mut scene, size, 3);
    Case::new(scene, does_not_rise)
}

/// A character on the floor or on a board, with bodies in its way or thrown at it.
fn walker(dice: &mut Dice) -> Case {
    let size = dice.log_around(0.05, 0.5, 3.0);
    let mut scene = dice.scene(CHARACTER_SIZE_M);
    scene.bodies = Floor::new(dice, &Make::ALL, size, 20.0).bodies();
    let board = dice.maybe(0.3, |dice| {
        let half = DVec3::new(dice.between(0.5, 1.5), 0.5, dice.log(0.1, 0.01));
        Some(Body::dynamic(Form::Box { half }, dice.log(75.0, 0.075)).set_on(0.0))
    });
    let character = bodies::character(dice).set_on(board.as_ref().map_or(0.0, |board| board.support(DVec3::Z).z));
    let Kind::Character(walk) = character.kind else { unreachable!() };
    scene.bodies.extend(board.into_iter().chain([character]));
    for dice in &mut dice.some(3) {
        let away = (walk + dice.heading() * 0.3).normalize();
        let mut body = Body { mass: dice.log_around(0.075, 7.5, 75.0), ..bodies::any(dice, size) };
        body = body.set_on(dice.maybe(0.5, |dice| dice.between(0.0, CHARACTER_SIZE_M)));
        body.velocity = dice.maybe(0.6, |dice| -away * dice.log(3.0, 100.0));
        scene.add(bodies::clear_of(&scene, body, away));
    }
    Case::new(scene, does_not_rise)
}

/// With no friction, no sleep and no contacts.
fn lossless(dice: &mut Dice, size: f64) -> Scene {
    Scene { friction: 0.0, restitution: 0.0, collides: false, sleeps: false, ..dice.scene(size) }
}

/// A body or a jointed group that turns freely.
fn tumble(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = Scene { gravity: 0.0, ..lossless(dice, size) };
    linkages::add_tree(dice, &mut scene, size, 3, Joints::Lossless);
    let spin = dice.direction() * dice.log(0.5, (0.4 / scene.tick_seconds()).min(100.0 / size));
    for body in &mut scene.bodies {
        (body.velocity, body.spin) = (spin.cross(body.pose.position), spin);
    }
    Case::new(scene, is_kept)
}

fn pendulum(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = lossless(dice, size);
    linkages::add_tree(dice, &mut scene, size, 4, Joints::Lossless);
    linkages::hang(dice, &mut scene, 0, Joints::Lossless);
    Case::new(scene, is_kept)
}

/// A smooth elastic ball that bounces on a floor, or meets another. Impacts come one at a time.
fn elastic(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = Scene { restitution: 1.0, collides: true, ..lossless(dice, size) };
    let ball = |dice: &mut Dice| Body::dynamic(Form::Sphere { radius: 0.5 * size }, bodies::mass(dice, size));
    let mut first = ball(dice).set_on(size * dice.between(1.0, 4.0));
    first.velocity.z = -dice.maybe(0.5, |dice| 0.5 * bodies::any_speed(dice, size));
    first.pose.position += dice.heading() * dice.between(0.0, 0.9 * size);
    if dice.chance(0.4) {
        (scene.gravity, first.velocity.z) = (0.0, first.velocity.z.min(-natural_speed(size)));
        scene.add(ball(dice).set_on(-size));
    } else {
        scene.bodies = Floor::new(dice, &Make::ALL, size, 4.0 * size).bodies();
    }
    scene.add(first);
    Case::new(scene, is_kept)
}

/// A box or a disc that slides and turns on a smooth floor.
fn glide(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = Scene { collides: true, ..lossless(dice, size) };
    let speed = natural_speed(size) * dice.log(0.5, 4.0);
    let reach = 2.0 * size + speed * scene.steps as f64 * scene.step_seconds;
    scene.bodies = Floor::new(dice, &Make::ALL, size, reach).bodies();
    let (radius, half_height) = (0.5 * size, 0.5 * size * dice.log(0.5, 0.1));
    let cuboid = Form::Box { half: DVec3::new(radius, radius, half_height) };
    let form = if dice.chance(0.3) { Form::Cylinder { radius, half_height } } else { cuboid };
    let mut body = Body::dynamic(form, bodies::mass(dice, size)).set_on(0.0);
    (body.velocity, body.spin) = (dice.heading() * speed, DVec3::Z * dice.signed(0.25 * natural_speed(size) / size));
    scene.add(body);
    Case::new(scene, is_kept)
}
