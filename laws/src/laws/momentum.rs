//! Law 2. Free bodies and jointed groups keep their momentum and their angular momentum.

use glam::DVec3;

use super::{Case, Family, Measure, Stop};
use crate::engines::Engine;
use crate::generate::linkages::{self, Joints};
use crate::generate::{Dice, bodies};
use crate::run::{Frame, run};
use crate::scene::Scene;

/// Equal and opposite impulses leave only rounding: 2⁻²⁴ at each of some ten thousand updates of a velocity.
const LINEAR_SHARE: f64 = 6e-4;
/// Impulses at one point keep angular momentum at any step, and so does a rotation that is integrated from it. This
/// leaves room for arms that are a little out of date.
const ANGULAR_SHARE: f64 = 0.005;

pub const FAMILIES: &[Family] = &[("spin", spin), ("collision", collision), ("linkage", linkage)];

/// Sleep would stop a slow drift, by design.
fn weightless(dice: &mut Dice, size: f64) -> Scene {
    Scene { gravity: 0.0, sleeps: false, ..dice.scene(size) }
}

fn spin(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = weightless(dice, size);
    let mut body = bodies::any(dice, size);
    // A tumble speeds up by as much as √2, which must stay under the cap.
    body.spin = 0.6 * bodies::any_spin(dice, body.form.radius());
    body.velocity = dice.maybe(0.3, |dice| dice.direction() * 0.5 * bodies::any_speed(dice, size));
    scene.add(body);
    Case::new(scene, judge)
}

/// Bodies that fly at one which waits at the origin.
fn collision(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = weightless(dice, size);
    scene.add(bodies::any(dice, size));
    for dice in &mut dice.one_and_some(3) {
        let (body, away) = (bodies::any(dice, size), dice.direction());
        let mut body = bodies::clear_of(&scene, bodies::toss(dice, body, size), away);
        // A glancing blow at more than some tens of sizes a second spins a body up to the cap.
        let speed = dice.log(bodies::natural_speed(size), (30.0 * size).min(400.0));
        body.velocity = (dice.within(DVec3::splat(0.2)) - away).normalize() * speed;
        scene.add(body);
    }
    Case::new(scene, judge)
}

/// Every body starts with a motion of its own, so the joints begin with an impact.
fn linkage(dice: &mut Dice) -> Case {
    let size = dice.size();
    let mut scene = Scene { collides: dice.chance(0.5), ..weightless(dice, size) };
    linkages::add_tree(dice, &mut scene, size, 7, Joints::Any);
    scene.bodies = scene.bodies.into_iter().map(|body| bodies::toss(&mut dice.fork(), body, size)).collect();
    Case::new(scene, judge)
}

/// A sum of vectors, and the sum of their greatest possible lengths, which errors are a share of.
#[derive(Clone, Copy, Default)]
struct Total {
    sum: DVec3,
    scale: f64,
}

/// The momentum, and the angular momentum about the common centre of mass.
fn totals(frame: &Frame) -> [Total; 2] {
    let mass: f64 = frame.iter().map(|body| body.mass).sum();
    let center = frame.iter().map(|body| body.center() * body.mass).sum::<DVec3>() / mass;
    let drift = frame.iter().map(|body| body.state.velocity * body.mass).sum::<DVec3>() / mass;
    let [mut linear, mut angular] = [Total::default(); 2];
    for body in frame {
        let (arm, velocity) = (body.center() - center, body.state.velocity);
        linear.sum += body.mass * velocity;
        linear.scale += body.mass * body.top_speed();
        angular.sum += body.spin_momentum() + body.mass * arm.cross(velocity - drift);
        // The rounding of a velocity goes with all of it, and not only with its part about the centre.
        let speed = (velocity - drift).length() + LINEAR_SHARE / ANGULAR_SHARE * velocity.length();
        angular.scale += body.spin_momentum().length() + body.mass * arm.length() * speed;
    }
    [linear, angular]
}

fn judge(scene: &Scene, engine: Engine) -> Result<Measure, Stop> {
    let frames = run(scene, engine)?;
    let start = totals(&frames[0]);
    let kinds = [("change of momentum", "N s", LINEAR_SHARE), ("change of angular momentum", "N m s", ANGULAR_SHARE)];
    let (mut scales, mut measures) = (start.map(|total| total.scale), Vec::new());
    let uncapped = frames.iter().take_while(|frame| !frame.iter().any(|body| body.is_near_a_cap()));
    for (step, frame) in uncapped.enumerate().skip(1) {
        for (index, (total, (what, unit, share))) in totals(frame).into_iter().zip(kinds).enumerate() {
            scales[index] = scales[index].max(total.scale);
            measures.push(Measure::new(what, unit, total.sum.distance(start[index].sum), share * scales[index], step));
        }
    }
    Measure::worst(measures, "a speed cap acts in the first step")
}
