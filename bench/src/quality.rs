//! How good an outcome is, judged from poses alone and so alike for every engine.

use glam::Vec3;
use heft::collision::{Shape, Tree};
use heft::math::Pose;

use crate::engine::{shape, shape_pose};
use crate::scenes::{Form, Kind, Placement, STEP_SECONDS, Scene, WALKER};
use crate::trial::{Outcome, SAMPLE_STEPS};

/// A time counts only if no body is lost, and these hold. The first is of the mean, and the others of the worst.
const MOST_OVERLAP_M: f32 = 0.05;
const MOST_GAP_M: f32 = 0.5;
const MOST_SIDEWAYS_DRIFT_M: f32 = 0.5;

pub struct Quality {
    pub is_valid: bool,
    pub words: String,
}

impl Quality {
    fn note(&mut self, is_valid: bool, words: String) {
        self.is_valid &= is_valid;
        self.words += &format!("{}{words}", if self.words.is_empty() { "" } else { ", " });
    }

    /// `allows` is given the mean and the worst.
    fn measure(&mut self, what: &str, values: impl Iterator<Item = f32>, allows: impl Fn(f32, f32) -> bool) {
        let (count, sum, worst) =
            values.fold((0.0, 0.0, 0.0), |(count, sum, worst), value| (count + 1.0, sum + value, value.max(worst)));
        if count > 0.0 {
            self.note(allows(sum / count, worst), format!("{what} {:.1}/{:.0}", 1000.0 * sum / count, 1000.0 * worst));
        }
    }
}

/// Lengths are in mm, as the mean and then the worst.
pub fn judge(scene: &Scene, outcome: &Outcome) -> Quality {
    let mut quality = Quality { is_valid: true, words: String::new() };
    let [.., before, last] = &outcome.samples[..] else {
        let words = format!("{} hits at {:.4} m", outcome.hits, outcome.total_hit_distance / outcome.hits as f64);
        return Quality { is_valid: outcome.hits > 0, words };
    };
    let lost =
        last.iter().filter(|(at, _)| !at.is_finite() || scene.is_lost.is_some_and(|is_lost| is_lost(*at))).count();
    quality.note(lost == 0, format!("{lost} lost"));
    let placed = placements(scene, last);
    if !scene.is_ghostly {
        quality.measure("overlap", overlaps(scene, last).into_iter(), |mean, _| mean < MOST_OVERLAP_M);
    }
    let drifts = scene.bodies.iter().zip(&placed).map(|(body, (at, _))| (body.place.0 - *at).with_y(0.0).length());
    quality.measure("drift", drifts.filter(|_| scene.stands), |_, worst| worst < MOST_SIDEWAYS_DRIFT_M);
    let gaps = outcome.samples.iter().flat_map(|sample| gaps(scene, placements(scene, sample)));
    quality.measure("gap", gaps, |_, worst| worst < MOST_GAP_M);
    let speeds = before.iter().zip(last).skip(scene.walkers.len()).map(|(a, b)| a.0.distance(b.0) / STEP_SECONDS);
    quality.measure("last speed", speeds, |_, _| true);
    if !scene.walkers.is_empty() {
        let stride = |two: &[Vec<Placement>], walker: usize| (two[0][walker].0 - two[1][walker].0).with_y(0.0).length();
        let strides = outcome.samples.windows(2).flat_map(|two| (0..scene.walkers.len()).map(move |n| stride(two, n)));
        let asked =
            scene.walk_speed * STEP_SECONDS * (scene.steps / SAMPLE_STEPS * SAMPLE_STEPS * scene.walkers.len()) as f32;
        quality.note(true, format!("pace {:.0}%", 100.0 * strides.sum::<f32>() / asked));
    }
    quality
}

/// Where each body is that has been added by the time of a sample.
fn placements(scene: &Scene, sample: &[Placement]) -> Vec<Placement> {
    let mut moving = sample[scene.walkers.len()..].iter().copied();
    scene
        .bodies
        .iter()
        .map_while(|body| if body.kind == Kind::Static { Some(body.place) } else { moving.next() })
        .collect()
}

fn gaps(scene: &Scene, placed: Vec<Placement>) -> impl Iterator<Item = f32> {
    let anchor = move |body: usize, frame: Placement| placed.get(body).map(|&(at, rotation)| at + rotation * frame.0);
    scene.joints.iter().filter_map(move |joint| {
        let [a, b]: [Option<Vec3>; 2] = [0, 1].map(|end| anchor(joint.bodies[end], joint.frames[end]));
        Some(a?.distance(b?))
    })
}

/// For each thing that moves, how deep it lies in whatever it overlaps most and is not joined to.
fn overlaps(scene: &Scene, sample: &[Placement]) -> Vec<f32> {
    let figure = Form::Capsule(WALKER.0, WALKER.1);
    let (shapes, walker) = (scene.forms.iter().map(shape).collect::<Vec<_>>(), shape(&figure));
    let bodies = scene.bodies.iter().zip(placements(scene, sample));
    let placed: Vec<(&Shape, Pose, bool)> = bodies
        .map(|(body, place)| {
            (&shapes[body.form], shape_pose(&scene.forms[body.form], place), body.kind == Kind::Dynamic)
        })
        .chain(sample[..scene.walkers.len()].iter().map(|&place| (&walker, shape_pose(&figure, place), true)))
        .collect();
    let joined: std::collections::HashSet<_> = scene.joints.iter().map(|joint| joint.bodies).collect();
    let tree = Tree::from_boxes(placed.iter().map(|(shape, pose, _)| shape.aabb(pose)));
    let deepest = |(index, (shape, pose, _)): (usize, &(&Shape, Pose, bool))| {
        let mut depth = 0.0f32;
        tree.for_each_overlapping(&tree.aabb(index as u32), |other| {
            let (other, (others, place, _)) = (other as usize, &placed[other as usize]);
            let meets = other != index && !joined.contains(&[index.min(other), index.max(other)]);
            let closest = meets.then(|| shape.at(*pose).closest(&others.at(*place), 0.0)).flatten();
            depth = closest.map_or(depth, |closest| depth.max(-closest.distance));
        });
        depth
    };
    placed.iter().enumerate().filter(|(_, (_, _, moves))| *moves).map(deepest).collect()
}
