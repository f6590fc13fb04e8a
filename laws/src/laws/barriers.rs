//! Law 3. Nothing ends on the far side of a barrier. In a crush, the static barrier is the one that holds.

use glam::{DVec3, dvec3};

use super::{Case, Family, Measure, Stop};
use crate::engines::Engine;
use crate::generate::bodies::{self, CHARACTER_SIZE_M};
use crate::generate::floors::{self, Floor, Make};
use crate::generate::{Dice, MAX_MASS_RATIO};
use crate::run::run;
use crate::scene::{Body, Kind, MAX_SPEED_M_S, MAX_SPIN_RAD_S, Pose, Scene};

/// For rounding, so that a sheet has a far side.
const LEAST_THICKNESS_M: f64 = 0.001;

pub const FAMILIES: &[Family] = &[
    ("thrown", thrown),
    ("room", room),
    ("struck", struck),
    ("swept", swept),
    ("bat", bat),
    ("crush", crush),
    ("character", character),
];

#[derive(Clone, Copy)]
enum Barrier {
    /// Made of the scene's first bodies. The pose is that of its top, within the first.
    Floor(Floor, Pose),
    /// A floor that turns about its X axis, so that its edge sweeps a cylinder.
    Paddle(Floor, Pose),
    /// The scene's first body.
    Room { half: f64, thickness: f64 },
}

impl Barrier {
    /// How far a point of a body is past the near face, and how far the far face is. Near an edge, where the body
    /// could go round, there is no answer.
    fn depth(self, point: DVec3, radius: f64) -> Option<(f64, f64)> {
        match self {
            Self::Room { half, thickness } => Some((point.abs().max_element() - half, thickness)),
            Self::Paddle(floor, top) => {
                let is_in_reach = point.with_x(0.0).length() < floor.half - 2.0 * radius;
                Self::Floor(floor, top).depth(point, radius).filter(|_| is_in_reach)
            }
            Self::Floor(floor, top) => {
                let point = top.inverse().point(point);
                let thickness = match floor.make {
                    Make::Sheet => 0.0,
                    // Solid ground has no far side, so the body must be wholly buried.
                    Make::HeightField | Make::Plane => 2.0 * radius,
                    _ => floor.thickness,
                };
                (point.truncate().abs().max_element() < floor.half - 2.0 * radius).then_some((-point.z, thickness))
            }
        }
    }

    /// Follows the core of each piece of each free body to the end, or until it nears an edge.
    fn judge(self, scene: &Scene, engine: Engine) -> Result<Measure, Stop> {
        let frames = run(scene, engine)?;
        let mut measures = Vec::new();
        for (index, body) in scene.free_bodies() {
            for core in body.form.cores() {
                let depths = frames.iter().map_while(|frame| {
                    let place = frame[0].state.pose.inverse() * frame[index].state.pose;
                    self.depth(place.point(core), frame[index].radius)
                });
                measures.extend(depths.enumerate().skip(1).last().map(|(step, (depth, thickness))| {
                    Measure::new("depth past the barrier", "m", depth, thickness + LEAST_THICKNESS_M, step).of(index)
                }));
            }
        }
        Measure::worst(measures, "all are past the edge after one step")
    }

    fn case(self, scene: Scene) -> Case {
        Case::new(scene, move |scene, engine| self.judge(scene, engine))
    }
}

/// A scene of half a second with a floor in it.
fn floored(dice: &mut Dice, makes: &[Make], size: f64, half: impl FnOnce(&Scene) -> f64) -> (Scene, Barrier) {
    let mut scene = dice.scene(size);
    scene.last_for(0.5);
    let floor = Floor::new(dice, makes, size, half(&scene));
    scene.bodies = floor.bodies();
    let top = scene.bodies[0].pose.inverse();
    (scene, Barrier::Floor(floor, top))
}

/// A body flies or spins at a floor, a wall or a ceiling.
fn thrown(dice: &mut Dice) -> Case {
    let size = dice.size();
    let velocity = (DVec3::NEG_Z + dice.heading() * dice.unit()).normalize() * bodies::any_speed(dice, size);
    let half = |scene: &Scene| 6.0 * size + 2.0 * velocity.truncate().length() * scene.step_seconds;
    let (mut scene, barrier) = floored(dice, &Make::ALL, size, half);
    let mut body = bodies::any(dice, size).set_on(dice.between(0.05, 1.0) * size);
    body.pose.position += dice.within(dvec3(size, size, 0.0));
    (body.velocity, body.spin) = (velocity, dice.maybe(0.5, |dice| bodies::any_spin(dice, body.form.radius())));
    scene.add(body);
    let tilt = dice.rotation();
    if !matches!(barrier, Barrier::Floor(Floor { make: Make::HeightField, .. }, _)) {
        scene.transform(Pose::turned(tilt));
    }
    barrier.case(scene)
}

/// Bodies fly about in a closed room, which may itself move and turn.
fn room(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = dice.scene(size);
    scene.last_for(0.5);
    for dice in &mut dice.one_and_some(4) {
        let mut body = bodies::clear_of(&scene, bodies::any(dice, size), dice.direction());
        body.velocity = dice.direction() * bodies::any_speed(dice, size);
        body.spin = dice.maybe(0.5, |dice| bodies::any_spin(dice, body.form.radius()));
        scene.add(body);
    }
    let reach = scene.bodies.iter().map(|body| body.pose.position.length() + body.form.radius()).fold(0.0, f64::max);
    let half = reach * dice.between(2.0, 1.1);
    let (mut room, thickness) = floors::room(dice, half);
    if dice.chance(0.3) {
        room.kind = Kind::Kinematic;
        room.velocity = dice.direction() * 0.2 * bodies::any_speed(dice, size);
        room.spin = dice.maybe(0.5, |dice| 0.2 * bodies::any_spin(dice, half));
    }
    scene.bodies.insert(0, room);
    Barrier::Room { half, thickness }.case(scene)
}

/// A heavier body lands on one that lies on a floor.
fn struck(dice: &mut Dice) -> Case {
    let size = dice.size();
    let (mut scene, barrier) = floored(dice, &Make::ALL, size, |_| 6.0 * size);
    let mut lying = bodies::any(dice, size).set_on(0.0);
    lying.pose.position += dice.within(dvec3(size, size, 0.0));
    let mut hammer = Body { mass: lying.mass * dice.log(1.0, MAX_MASS_RATIO), ..bodies::any(dice, size) };
    (hammer.pose.position, hammer.velocity.z) = (lying.pose.position, -bodies::any_speed(dice, size));
    let hammer = hammer.set_on(lying.support(DVec3::Z).z + dice.between(0.0, 0.2) * size);
    scene.bodies.extend([lying, hammer]);
    barrier.case(scene)
}

/// A kinematic wall runs into bodies. At half the cap, even a full bounce off it is within the cap.
fn swept(dice: &mut Dice) -> Case {
    let size = dice.size();
    let (mut scene, barrier) = floored(dice, &Make::MOVABLE, size, |_| 6.0 * size);
    scene.bodies[0].kind = Kind::Kinematic;
    scene.bodies[0].velocity.z = 0.5 * bodies::any_speed(dice, size);
    bodies::add_heap(dice, &mut scene, size, 2);
    scene.transform(Pose::turned(dice.rotation()));
    barrier.case(scene)
}

/// A kinematic paddle turns about its middle, and strikes a body.
fn bat(dice: &mut Dice) -> Case {
    let size = dice.size();
    let (mut scene, barrier) = floored(dice, &Make::MOVABLE, size, |_| 12.0 * size);
    // The tip keeps under half the cap, and the body is still over the paddle one step after the blow.
    let most = (0.5 * MAX_SPEED_M_S / (12.0 * size)).min(MAX_SPIN_RAD_S).min(1.2 / scene.step_seconds);
    (scene.gravity, scene.bodies[0].kind) = (0.0, Kind::Kinematic);
    scene.bodies[0].spin.x = most * dice.log(0.1, 1.0);
    let mut body = bodies::any(dice, size).set_on(dice.between(0.05, 1.0) * size);
    body.pose.position.y = dice.between(2.0, 4.0) * size;
    scene.add(body);
    scene.transform(Pose::turned(dice.rotation()));
    let Barrier::Floor(floor, top) = barrier else { unreachable!() };
    Barrier::Paddle(floor, top).case(scene)
}

/// Adds a kinematic slab that comes down on the last body, and on through the floor.
fn add_press(dice: &mut Dice, scene: &mut Scene, size: f64) {
    let height = scene.bodies[scene.bodies.len() - 1].support(DVec3::Z).z + 0.05 * size;
    let press = Floor::new(dice, &[Make::Slab, Make::Sheet], size, 3.0 * size).bodies().remove(0).set_on(height);
    let (seconds, travel) = (dice.log(0.5, 0.02), press.support(DVec3::Z).z + size);
    let speed = (travel / seconds).min(0.5 * MAX_SPEED_M_S);
    scene.add(Body { kind: Kind::Kinematic, velocity: DVec3::NEG_Z * speed, ..press });
    scene.last_for(travel / speed + 0.2);
}

fn crush(dice: &mut Dice) -> Case {
    let size = dice.size();
    let (mut scene, barrier) = floored(dice, &Make::ALL, size, |_| 6.0 * size);
    let mut body = bodies::any(dice, size).set_on(0.0);
    body.pose.position += dice.within(dvec3(size, size, 0.0));
    scene.add(body);
    add_press(dice, &mut scene, size);
    barrier.case(scene)
}

/// A character in a closed room walks, is flung, is struck by a body or is crushed.
fn character(dice: &mut Dice) -> Case {
    let (size, half) = (CHARACTER_SIZE_M, dice.between(3.0, 4.0));
    let mut scene = dice.scene(size);
    let (mut room, thickness) = floors::room(dice, half);
    room.pose.position.z = half;
    let mut character = bodies::character(dice);
    character.velocity = dice.maybe(0.5, |dice| dice.direction() * bodies::any_speed(dice, size));
    scene.bodies = vec![room, character];
    match dice.below(3) {
        0 => {}
        1 => {
            let away = dice.heading();
            let mut body = Body { mass: dice.log(75.0, 75.0 * MAX_MASS_RATIO), ..bodies::any(dice, 0.8) }.set_on(0.3);
            body.velocity = -away * bodies::any_speed(dice, size);
            scene.add(bodies::clear_of(&scene, body, away));
        }
        _ => add_press(dice, &mut scene, size),
    }
    Barrier::Room { half, thickness }.case(scene)
}
