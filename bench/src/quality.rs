//! How good an outcome is, judged from poses alone and so alike for both engines.

use heft::collision::{Shape, Tree};
use heft::math::Pose;

use crate::engine::{pose, shape, z_up};
use crate::scenes::{ANCHOR, Form, Scene, WALK_SPEED, WALKER, hill_height};
use crate::trial::{Outcome, Placement, STEP_SECONDS};

fn mean_and_worst_mm(values: impl Iterator<Item = f64>) -> String {
    let (count, sum, worst) =
        values.fold((0, 0.0, 0.0), |(count, sum, worst), value| (count + 1, sum + value, value.max(worst)));
    format!("{:.1}/{:.0} mm", 1000.0 * sum / f64::from(count.max(1)), 1000.0 * worst)
}

fn distance(a: Placement, b: Placement) -> f64 {
    pose(a).position.distance(pose(b).position)
}

pub fn describe(name: &str, scene: &Scene, outcome: &Outcome) -> String {
    let [.., last, extra] = &outcome.samples[..] else {
        return format!("{} hits, mean {:.4} m", outcome.hits, outcome.total_hit_distance / outcome.hits as f64);
    };
    let dynamic = || (0..scene.bodies.len()).filter(|&body| scene.bodies[body].is_dynamic);
    let overlap = format!("overlap {}", mean_and_worst_mm(overlaps(scene, last).into_iter()));
    let speeds = dynamic().map(|body| distance(last[body], extra[body]) / f64::from(STEP_SECONDS));
    let has_hills = matches!(scene.bodies[0].form, Form::Hills { .. });
    let is_lost = |&body: &usize| {
        let [x, y, z] = last[body].0;
        y < if has_hills { hill_height(x, z) } else { 0.0 }
    };
    let lost = dynamic().chain(scene.bodies.len()..last.len()).filter(is_lost).count();
    match name {
        "pyramid" => {
            let drifts = dynamic().map(|body| distance(last[body], (scene.bodies[body].at, last[body].1)));
            format!("drift {}, {overlap}, jitter {}/s", mean_and_worst_mm(drifts), mean_and_worst_mm(speeds))
        }
        "pile" => format!("{lost} lost, {overlap}, jitter {}/s", mean_and_worst_mm(speeds)),
        "joints" => {
            let gaps = outcome.samples.iter().flat_map(|sample| {
                let anchor = |body: usize, sign: f32| pose(sample[body]).point(z_up(ANCHOR) * sign);
                scene.joints.iter().map(move |&second| anchor(second - 1, 1.0).distance(anchor(second, -1.0)))
            });
            format!("gap {}", mean_and_worst_mm(gaps))
        }
        "characters" => {
            let strides = outcome
                .samples
                .windows(2)
                .flat_map(|two| (scene.bodies.len()..last.len()).map(|i| distance(two[0][i], two[1][i])));
            let asked = f64::from(WALK_SPEED * STEP_SECONDS) * (291 * scene.walkers.len()) as f64;
            format!("{lost} lost, {overlap}, pace {:.0}%", 100.0 * strides.sum::<f64>() / asked)
        }
        _ => format!("{lost} lost, {overlap}"),
    }
}

/// For each thing that moves, how deep it lies in whatever it overlaps most.
fn overlaps(scene: &Scene, sample: &[Placement]) -> Vec<f64> {
    let walkers = scene.walkers.iter().map(|_| (Form::Capsule(WALKER.0, WALKER.1), true));
    let things = scene.bodies.iter().map(|body| (body.form, body.is_dynamic)).chain(walkers);
    let place = |((form, moves), &placement): ((Form, bool), &Placement)| {
        let (shape, offset) = shape(form);
        let is_hills = matches!(form, Form::Hills { .. });
        (shape, if is_hills { Pose { position: offset.as_dvec3(), ..Pose::IDENTITY } } else { pose(placement) }, moves)
    };
    let placed: Vec<(Shape, Pose, bool)> = things.zip(sample).map(place).collect();
    let tree = Tree::from_boxes(placed.iter().map(|(shape, pose, _)| shape.aabb(pose)));
    let deepest = |(index, (shape, pose, _)): (u32, &(Shape, Pose, bool))| {
        let mut depth = 0.0f32;
        tree.for_each_overlapping(&tree.aabb(index), |other| {
            let (others, place, _) = &placed[other as usize];
            let closest = (other != index).then(|| shape.at(*pose).closest(&others.at(*place), 0.0)).flatten();
            depth = closest.map_or(depth, |closest| depth.max(-closest.distance));
        });
        f64::from(depth)
    };
    (0..).zip(&placed).filter(|(_, (_, _, moves))| *moves).map(deepest).collect()
}
