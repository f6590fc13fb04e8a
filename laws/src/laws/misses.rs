//! Law 4. What does not touch is not deflected.
//!
//! Two bodies keep to either side of the plane x = 0, and their nearest points pass each other closely.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::{Case, Family, Measure, Stop};
use crate::engines::Engine;
use crate::generate::floors::{Floor, Make};
use crate::generate::{Dice, bodies, forms};
use crate::run::run;
use crate::scene::{Body, Form, Kind, Pose, Scene, turn};

/// A free flight is exact but for rounding: 2⁻²⁴ at each of some thousand updates of the velocity.
const ROUNDING_SHARE: f64 = 1e-4;
/// Many times the rounding of a float at the longest flight, of some hundred metres.
const LEAST_GAP_M: f64 = 0.002;

pub const FAMILIES: &[Family] = &[
    ("static", |dice| passing(dice, Kind::Static)),
    ("kinematic", |dice| passing(dice, Kind::Kinematic)),
    ("dynamic", |dice| passing(dice, Kind::Dynamic)),
    ("wall", wall),
];

fn passing(dice: &mut Dice, kind: Kind) -> Case {
    let size = dice.size();
    let mut obstacle = Body { kind, ..bodies::any(dice, size) };
    obstacle.pose.position -= obstacle.support(DVec3::X);
    if kind != Kind::Static {
        obstacle.velocity = dice.maybe(0.7, |dice| in_plane(dice) * 0.5 * bodies::any_speed(dice, size));
    }
    fly_past(dice, size, vec![obstacle])
}

/// Along a wall, over its seams and past its edges.
fn wall(dice: &mut Dice) -> Case {
    let size = dice.size();
    let makes = [Make::Slab, Make::Sheet, Make::SolidMesh, Make::Compound, Make::Tiles, Make::Plane];
    let mut pieces = Floor::new(dice, &makes, size, 4.0 * size).bodies();
    for piece in &mut pieces {
        piece.pose = Pose::turned(turn(DVec3::Y, FRAC_PI_2)) * piece.pose;
    }
    fly_past(dice, size, pieces)
}

fn in_plane(dice: &mut Dice) -> DVec3 {
    let heading = dice.heading();
    DVec3::new(0.0, heading.x, heading.y)
}

/// The obstacle comes with its nearest point at the origin, where it will be when the two pass.
fn fly_past(dice: &mut Dice, size: f64, obstacle: Vec<Body>) -> Case {
    let mut scene = Scene { sleeps: false, bodies: obstacle, ..dice.scene(size) };
    scene.gravity *= dice.pick(&[0.0, 1.0]);
    let mut body = bodies::any(dice, size);
    // A steady turn about a principal axis along X keeps a body on its side of the plane.
    if let Some(spinning) = dice.maybe(0.3, |dice| Some(bodies::of_form(dice, size, forms::symmetric))) {
        body = Body { pose: Pose::turned(turn(DVec3::Y, FRAC_PI_2)), ..spinning };
        if let Form::Box { half } = &mut body.form {
            // A turn about the middle axis is unstable.
            *half = DVec3::new(half.x, half.y.max(half.z), half.y.min(half.z));
        }
        body.spin.x = 0.5 * bodies::any_spin(&mut dice.fork(), body.form.radius()).length();
    }
    let gap = (body.form.radius() * dice.log(0.5, 0.01)).max(LEAST_GAP_M);
    body.pose.position = DVec3::X * gap - body.support(DVec3::NEG_X);
    body.velocity = in_plane(dice) * 0.9 * bodies::any_speed(dice, size);
    scene.add(body);

    let steps = dice.between(2.0, 8.0);
    let (seconds, gravity) = (steps * scene.step_seconds, DVec3::NEG_Z * scene.gravity);
    scene.steps = 2 * steps as usize + 1;
    for body in &mut scene.bodies {
        let fall = if body.is_free() { gravity * seconds } else { DVec3::ZERO };
        body.pose.position -= (body.velocity + 0.5 * fall) * seconds;
    }
    scene.transform(Pose::turned(dice.yaw()));
    Case::new(scene, judge)
}

fn judge(scene: &Scene, engine: Engine) -> Result<Measure, Stop> {
    let frames = run(scene, engine)?;
    let mut measures = Vec::new();
    for (step, frame) in frames.iter().enumerate() {
        let fall = DVec3::NEG_Z * scene.gravity * step as f64 * scene.step_seconds;
        for (index, _) in scene.free_bodies() {
            let start = frames[0][index].state.velocity;
            let bound = ROUNDING_SHARE * (start.length() + fall.length() + bodies::natural_speed(frame[index].radius));
            let deflection = frame[index].state.velocity.distance(start + fall);
            measures.push(Measure::new("deflection", "m/s", deflection, bound, step).of(index));
        }
    }
    Measure::worst(measures, "no step")
}
