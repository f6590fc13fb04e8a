//! Comparing two runs that should agree, for as long as chaos lets them.

use glam::DVec3;

use super::{Measure, Stop};
use crate::engines::Engine;
use crate::generate::bodies::natural_speed;
use crate::run::{Frame, run};
use crate::scene::{Kind, Scene, turn};

/// Of a body's radius and of the way that its fastest point has come.
const AGREEMENT_SHARE: f64 = 0.02;
/// A twin of the scene is disturbed by this share of its speeds, and tilted by as many radians.
const NUDGE: f64 = 0.001;
/// Chaos has set in once a twin has used this share of the tolerance.
const CHAOS_SHARE: f64 = 0.25;
const LEAST_TWINS: usize = 2;
/// A body on a knife's edge falls one way for some nudges only, so a difference is tried against more twins.
const MOST_TWINS: usize = 12;
/// Spreads any number of directions evenly.
const GOLDEN_ANGLE_RAD: f64 = 2.4;

/// How far `other` strays from the scene's own run. Both have their free bodies last, in the same order.
pub fn agreement(scene: &Scene, engine: Engine, other: &[Frame]) -> Result<Measure, Stop> {
    let frames = run(scene, engine)?;
    let measures = differences(scene, &frames, other);
    let worst_before = |horizon| {
        Measure::worst(measures.iter().copied().filter(|measure| measure.step < horizon), "chaos sets in at once")
    };
    let mut horizon = usize::MAX;
    for number in 0..MOST_TWINS {
        if number >= LEAST_TWINS && worst_before(horizon)?.ratio() <= 1.0 {
            break;
        }
        let strays = differences(scene, &frames, &run(&twin(scene, number), engine)?);
        let parted = strays.iter().filter(|stray| stray.ratio() > CHAOS_SHARE).map(|stray| stray.step);
        horizon = parted.fold(horizon, usize::min);
    }
    let worst = worst_before(horizon)?;
    if worst.ratio() <= 1.0 && horizon < scene.steps / 4 {
        return Err(Stop::LeftOut("chaos sets in within a quarter of the run"));
    }
    Ok(worst)
}

/// Loose bodies are tilted and lifted clear, so that faces which met flat now meet by a corner. That would pull joints
/// apart, so jointed bodies are only pushed.
fn twin(scene: &Scene, number: usize) -> Scene {
    let mut twin = scene.clone();
    for (index, body) in twin.bodies.iter_mut().filter(|body| body.kind == Kind::Dynamic).enumerate() {
        let (axis, radius) = (
            turn(DVec3::Z, 1.0 + 2.0 * index as f64 + GOLDEN_ANGLE_RAD * number as f64) * DVec3::X,
            body.form.radius(),
        );
        body.velocity += axis * NUDGE * (body.velocity.length() + natural_speed(radius));
        if scene.joints.is_empty() {
            body.pose.position.z += NUDGE * radius;
            body.pose.rotation = turn(axis, NUDGE) * body.pose.rotation;
        }
    }
    twin
}

fn differences(scene: &Scene, frames: &[Frame], others: &[Frame]) -> Vec<Measure> {
    let mut measures = Vec::new();
    for (index, _) in scene.free_bodies() {
        let (mut travel, mut top_speed) = (0.0, frames[0][index].top_speed());
        for (step, (pair, other)) in (1..).zip(frames.windows(2).zip(&others[1..])) {
            let (body, other) = (&pair[1][index], &other[other.len() - (scene.bodies.len() - index)]);
            travel += body.distance_from(pair[0][index].state.pose);
            top_speed = top_speed.max(body.top_speed());
            // An impact may fall in the next tick, and a body may sag by a tick's fall.
            let lateness = scene.tick_seconds() * (top_speed + 0.5 * scene.gravity * scene.tick_seconds());
            let bound = AGREEMENT_SHARE * (body.radius + travel) + lateness;
            measures.push(Measure::new("difference", "m", body.distance_from(other.state.pose), bound, step).of(index));
        }
    }
    measures
}
