//! Law 5. A surface behaves the same however it is made, and a scene the same when it is moved, turned or scaled.

use glam::{DVec3, dvec3};

use super::compare::agreement;
use super::{Case, Family, Rival, energy_scenes};
use crate::generate::floors::{Floor, Make};
use crate::generate::{Dice, MAX_SIZE_M, MIN_SIZE_M, bodies, forms};
use crate::run::run;
use crate::scene::{Body, Form, Kind, MAX_TICK_S, Pose, Scene};

const LEAST_STEP_S: f64 = 1.0 / 240.0;

pub const FAMILIES: &[Family] =
    &[("surface", surface), ("walk", walk), ("body", body), ("moved", moved), ("scaled", scaled)];

/// `restore` takes a pose in the other scene to the same pose in the first.
fn pair(scene: Scene, other: Scene, restore: impl Fn(Pose) -> Pose + 'static) -> Case {
    let rival = Some(Rival::Scene(other.clone()));
    let case = Case::new(scene, move |scene, engine| {
        let mut frames = run(&other, engine)?;
        frames.iter_mut().flatten().for_each(|body| body.state.pose = restore(body.state.pose));
        agreement(scene, engine, &frames)
    });
    Case { rival, ..case }
}

/// Sleep and the least impact that bounces have speeds of their own, which would part two runs at a threshold.
fn without_thresholds(scene: Scene) -> Scene {
    Scene { sleeps: false, restitution: 0.0, ..scene }
}

/// A body that slides, rolls or lands on a slab, and a floor like that slab but for its make.
pub fn slide(dice: &mut Dice, size: f64, form: fn(&mut Dice, f64) -> Form) -> (Scene, Floor) {
    let mut scene = without_thresholds(dice.scene(size));
    let speed = bodies::natural_speed(size) * dice.log(0.5, 3.0);
    let floor = Floor::new(dice, &Make::ALL[1..], size, 4.0 * size + speed * scene.steps as f64 * scene.step_seconds);
    let mut body = bodies::of_form(dice, size, form).set_on(dice.maybe(0.3, |dice| dice.between(0.0, size)));
    body.pose.position += dice.within(dvec3(size, size, 0.0));
    body.velocity = dice.heading() * speed;
    scene.bodies = Floor { make: Make::Slab, ..floor }.bodies();
    scene.add(body);
    (scene, floor)
}

/// The same scene with another floor for its first body.
pub fn refloored(scene: &Scene, floor: Floor) -> Scene {
    Scene { bodies: [&floor.bodies(), &scene.bodies[1..]].concat(), ..scene.clone() }
}

fn surface(dice: &mut Dice) -> Case {
    let size = dice.size();
    let (scene, floor) = slide(dice, size, forms::any);
    pair(scene.clone(), refloored(&scene, floor), |pose| pose)
}

fn walk(dice: &mut Dice) -> Case {
    let mut scene = without_thresholds(dice.scene(1.0));
    let floor = Floor::new(dice, &Make::ALL[1..], 1.0, 12.0);
    scene.bodies = Floor { make: Make::Slab, ..floor }.bodies();
    let kind = Kind::Character(dice.heading() * dice.between(1.0, 6.0));
    scene.add(Body { kind, ..bodies::character(dice) });
    pair(scene.clone(), refloored(&scene, floor), |pose| pose)
}

/// A moving box as one shape, and as a hull, a mesh or a compound of slices.
fn body(dice: &mut Dice) -> Case {
    let size = dice.size();
    let (scene, _) = slide(dice, size, |dice, size| Form::Box { half: forms::half_extents(dice, size) });
    let Form::Box { half } = scene.bodies[1].form else { unreachable!() };
    let (mut other, count) = (scene.clone(), 2 + dice.below(4));
    let slice = |index| {
        let half_slice = half.with_x(half.x / f64::from(count));
        (Form::Box { half: half_slice }, Pose::at(DVec3::X * (f64::from(2 * index + 1) * half_slice.x - half.x)))
    };
    other.bodies[1].form = match dice.below(3) {
        0 => forms::box_hull(half),
        1 => Form::BoxMesh { half, cells: count - 1, hollow: false },
        _ => Form::Compound((0..count).map(slice).collect()),
    };
    pair(scene, other, |pose| pose)
}

fn any_scene(dice: &mut Dice) -> Scene {
    let draw = dice.pick(&[energy_scenes::heap, energy_scenes::linkage]);
    without_thresholds(draw(dice))
}

fn moved(dice: &mut Dice) -> Case {
    let (site, scene) = (dice.site(), any_scene(dice));
    let mut other = scene.clone();
    other.transform(site);
    pair(scene, other, move |pose| site.inverse() * pose)
}

/// Under the same gravity, times go with the root of lengths. Each step is one tick, so that ticks scale too.
fn scaled(dice: &mut Dice) -> Case {
    let (step, mut scene) = (dice.log(LEAST_STEP_S, MAX_TICK_S), any_scene(dice));
    scene.step_seconds = scene.tick_seconds();
    let sizes = || scene.free_bodies().map(|(_, body)| 2.0 * body.form.radius());
    let least = (MIN_SIZE_M / sizes().fold(f64::INFINITY, f64::min)).min(1.0);
    let most = (MAX_SIZE_M / sizes().fold(0.0, f64::max)).max(1.0);
    let ratio = step / scene.step_seconds;
    let factor = (ratio * ratio).clamp(least, most);
    pair(scene.clone(), scene.scaled(factor), move |pose| Pose { position: pose.position / factor, ..pose })
}
