//! Law 6. Kept contacts agree with fresh ones, and setting a value to itself has no effect.

use super::compare::agreement;
use super::{Case, Family, Measure, Rival, Stop, energy_scenes, rest, sameness};
use crate::engines::{Engine, Property};
use crate::generate::{Dice, forms};
use crate::run::{Frame, run, run_while};
use crate::scene::Scene;

/// No effect means none. This only forgives a value that is rounded on its way out and in, to 2⁻²⁴.
const ROUNDING_SHARE: f64 = 1e-6;

pub const FAMILIES: &[Family] = &[
    ("fresh", fresh),
    ("pose", |dice| set_to_itself(dice, Property::Pose)),
    ("velocity", |dice| set_to_itself(dice, Property::Velocity)),
    ("definition", |dice| set_to_itself(dice, Property::Definition)),
    ("joints", |dice| set_to_itself(dice, Property::Joints)),
    ("settings", |dice| set_to_itself(dice, Property::Settings)),
];

/// A world that has run for a while goes on as does a new one that starts from its state. There is one free body, so
/// that little depends on the forces which a solver keeps as its first guess.
fn fresh(dice: &mut Dice) -> Case {
    let size = dice.size();
    let (scene, floor) = sameness::slide(dice, size, forms::any);
    let scene = if dice.chance(0.7) { sameness::refloored(&scene, floor) } else { scene };
    let step = 1 + dice.below(scene.steps as u32 / 2) as usize;
    let case = Case::new(scene, move |scene, engine| {
        let frames = run(scene, engine)?;
        agreement(&resumed(scene, &frames[step], step), engine, &frames[step..])
    });
    Case {
        rival: Some(Rival::Run(format!("a new world from step {step}, where the count of steps starts again"))),
        ..case
    }
}

fn resumed(scene: &Scene, frame: &Frame, step: usize) -> Scene {
    let mut scene = Scene { steps: scene.steps - step, ..scene.clone() };
    for (body, sample) in scene.bodies.iter_mut().zip(frame) {
        let state = sample.state;
        (body.pose, body.velocity, body.spin) = (state.pose, sample.velocity_at(state.pose.position), state.spin);
    }
    scene
}

fn set_to_itself(dice: &mut Dice, property: Property) -> Case {
    let draw = dice.pick(&[energy_scenes::heap, rest::stack, energy_scenes::linkage]);
    let scene = if property == Property::Joints { energy_scenes::linkage(dice) } else { draw(dice) };
    let case = Case::new(scene, move |scene, engine| judge(scene, engine, property));
    Case { rival: Some(Rival::Run(format!("the same with {property:?} set to itself before each step"))), ..case }
}

fn judge(scene: &Scene, engine: Engine, property: Property) -> Result<Measure, Stop> {
    let plain = run(scene, engine)?;
    let meddled = run_while(scene, engine, |world, _| {
        world.set_to_itself(property);
        true
    })?;
    let mut measures = Vec::new();
    for (step, (plain, meddled)) in plain.iter().zip(&meddled).enumerate() {
        for (index, _) in scene.free_bodies() {
            let (plain, meddled) = (&plain[index], &meddled[index]);
            let measure = if plain.state.asleep == meddled.state.asleep {
                Measure::new(
                    "difference",
                    "m",
                    plain.distance_from(meddled.state.pose),
                    ROUNDING_SHARE * plain.radius,
                    step,
                )
            } else {
                Measure::new("difference in sleep", "body", 1.0, 0.0, step)
            };
            if measure.ratio() > 1.0 {
                return Ok(measure.of(index));
            }
            measures.push(measure.of(index));
        }
    }
    Measure::worst(measures, "no step")
}
