//! Law 7. What should rest, rests and sleeps.

use glam::{DVec3, dvec3};

use super::{Case, Family, Measure, Stop};
use crate::engines::Engine;
use crate::generate::floors::{Floor, Make};
use crate::generate::{Dice, MIN_SIZE_M, bodies, forms, linkages};
use crate::run::{Frame, run_while};
use crate::scene::{Axis, Body, Form, GRAVITY_M_S2, JointKind, Kind, Pose, Scene, turn};

/// Each contact or joint that bears a body may give by this share of a radius, and by one tick's free fall.
const GIVE_SHARE: f64 = 0.01;
/// Several times the wait of either engine before a still body sleeps.
const SLEEP_DEADLINE_S: f64 = 3.0;
/// A dropped polyhedron topples and rocks for some multiples of `√(size / g)`, losing energy at each impact.
const SETTLING_TIMES: f64 = 30.0;
/// A character is given this long to find its footing.
const FOOTING_S: f64 = 0.5;

pub const FAMILIES: &[Family] = &[
    ("stack", |dice| Case::new(stack(dice), stays)),
    ("pyramid", pyramid),
    ("slope", slope),
    ("dropped", dropped),
    ("hanging", hanging),
    ("standing", standing),
];

fn floored(dice: &mut Dice, size: f64, half: f64) -> Scene {
    let mut scene = dice.scene(size);
    scene.friction = dice.between(0.6, 0.3);
    scene.last_for(SLEEP_DEADLINE_S);
    scene.bodies = Floor::new(dice, &Make::ALL, size, half).bodies();
    scene
}

/// A box or an upright cylinder that is no taller than wide.
fn block(dice: &mut Dice, width: f64, size: f64) -> Body {
    let half = 0.5 * dvec3(width, width, (width * dice.log(1.0, 0.1)).max(MIN_SIZE_M));
    let form = match dice.below(5) {
        0..3 => Form::Box { half },
        3 => Form::Cylinder { radius: half.x, half_height: half.z },
        _ => forms::box_hull(half),
    };
    Body { pose: Pose::turned(dice.maybe(0.5, Dice::yaw)), ..Body::dynamic(form, bodies::mass(dice, size)) }
}

/// Blocks on each other, none of them further from the axis than a tenth of the narrowest.
pub fn stack(dice: &mut Dice) -> Scene {
    let size = dice.size();
    let mut scene = floored(dice, size, 4.0 * size);
    let (axis, mut height) = (dice.within(dvec3(size, size, 0.0)), 0.0);
    for dice in &mut dice.one_and_some(10) {
        let width = (size * dice.between(1.0, 0.6)).max(MIN_SIZE_M);
        let mut body = block(dice, width, size).set_on(height);
        body.pose.position += axis + dice.heading() * dice.between(0.0, 0.06 * size);
        height = body.support(DVec3::Z).z;
        scene.add(body);
    }
    scene
}

/// Equal cubes, each on two others.
fn pyramid(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = floored(dice, size, 6.0 * size);
    let (rows, pitch, mass) = (2 + dice.below(4), size * dice.between(1.02, 1.3), bodies::mass(dice, size));
    for (row, place) in (0..rows).flat_map(|row| (0..rows - row).map(move |place| (row, place))) {
        let mut cube = Body::dynamic(Form::Box { half: DVec3::splat(0.5 * size) }, mass).set_on(f64::from(row) * size);
        cube.pose.position.x = (f64::from(place) - 0.5 * f64::from(rows - row)) * pitch;
        scene.add(cube);
    }
    Case::new(scene, stays)
}

/// A block on a slope of up to 80% of what friction holds, which is half of what would tip it.
fn slope(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = floored(dice, size, 4.0 * size);
    let mut body = block(dice, size, size).set_on(0.0);
    body.pose.position += dice.within(dvec3(size, size, 0.0));
    scene.add(body);
    scene.transform(Pose::turned(turn(dice.heading(), libm::atan(scene.friction * dice.between(0.0, 0.8)))));
    Case::new(scene, stays)
}

fn dropped(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = floored(dice, size, 6.0 * size);
    scene.restitution = scene.restitution.min(0.3);
    scene.add(bodies::of_form(dice, size, forms::polyhedron).set_on(dice.between(0.0, 0.5) * size));
    scene.last_for(SLEEP_DEADLINE_S + SETTLING_TIMES * (size / GRAVITY_M_S2).sqrt());
    Case::new(scene, |scene, engine| Ok(sleeps(scene, &run_until_asleep(scene, engine)?)))
}

/// A chain that hangs straight down, or a welded beam that stands out from a wall.
fn hanging(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = dice.scene(size);
    scene.last_for(SLEEP_DEADLINE_S);
    let is_beam = dice.chance(0.3);
    let (along, mut anchor, mut parent) = (if is_beam { DVec3::X } else { DVec3::NEG_Z }, DVec3::ZERO, None);
    for dice in &mut dice.one_and_some(10) {
        let mut link = bodies::of_form(dice, size, forms::symmetric);
        let reach = 1.05 * link.form.radius();
        link.pose.position = anchor + along * reach;
        let kind = match dice.below(4) {
            _ if is_beam => JointKind::Fixed,
            0 => JointKind::Ball,
            1 => JointKind::Hinge(Axis::default()),
            2 => JointKind::Distance(Axis::between(reach, reach)),
            _ => JointKind::Fixed,
        };
        let link = scene.add(link);
        linkages::join(&mut scene, kind, parent, link, Pose { position: anchor, rotation: dice.rotation() });
        (anchor, parent) = (anchor + along * 2.0 * reach, Some(link));
    }
    Case::new(scene, stays)
}

/// A character stands on a floor, or on a board that lies there.
fn standing(dice: &mut Dice) -> Case {
    let mut scene = floored(dice, 1.0, 4.0);
    let place = dice.within(dvec3(1.0, 1.0, 0.0));
    let mut height = 0.0;
    if let Some(mut board) = dice.maybe(0.6, |dice| Some(block(dice, 1.0, 1.0).set_on(0.0))) {
        (board.mass, height) = (dice.fork().log(75.0, 0.075), board.support(DVec3::Z).z);
        board.pose.position += place;
        scene.add(board);
    }
    let mut character = Body { kind: Kind::Character(DVec3::ZERO), ..bodies::character(dice) }.set_on(height);
    character.pose.position += place + dice.within(dvec3(0.2, 0.2, 0.0));
    scene.add(character);
    Case::new(scene, stays)
}

fn are_asleep(scene: &Scene, frame: &Frame) -> bool {
    scene.bodies.iter().zip(frame).all(|(body, sample)| body.kind != Kind::Dynamic || sample.state.asleep)
}

fn run_until_asleep(scene: &Scene, engine: Engine) -> Result<Vec<Frame>, Stop> {
    let has_character = scene.bodies.iter().any(|body| matches!(body.kind, Kind::Character(_)));
    run_while(scene, engine, |_, frame| has_character || !are_asleep(scene, frame))
}

/// A scene that never sleeps counts as taking twice its time.
fn sleeps(scene: &Scene, frames: &[Frame]) -> Measure {
    let deadline = scene.steps as f64 * scene.step_seconds;
    let step = frames.iter().position(|frame| are_asleep(scene, frame));
    let seconds = step.map_or(2.0 * deadline, |step| step as f64 * scene.step_seconds);
    Measure::new("time awake", "s", seconds, deadline, frames.len() - 1)
}

/// For a scene that starts in equilibrium.
fn stays(scene: &Scene, engine: Engine) -> Result<Measure, Stop> {
    let frames = run_until_asleep(scene, engine)?;
    let fall = 0.5 * scene.gravity * scene.tick_seconds().powi(2);
    let give: f64 = scene.free_bodies().map(|(_, body)| GIVE_SHARE * body.form.radius() + fall).sum();
    let mut measures = Vec::new();
    for (index, body) in scene.free_bodies() {
        let first = if body.kind == Kind::Dynamic { 0 } else { (FOOTING_S / scene.step_seconds) as usize };
        let start = frames[first][index].state.pose;
        for (step, frame) in frames.iter().enumerate().skip(first) {
            measures.push(Measure::new("drift", "m", frame[index].distance_from(start), give, step).of(index));
        }
    }
    let drift = Measure::worst(measures, "no step")?;
    if drift.ratio() > 1.0 { Ok(drift) } else { Measure::worst([drift, sleeps(scene, &frames)], "no step") }
}
