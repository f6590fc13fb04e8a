//! One timed run of one scene, in a process of its own.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::engine::Engine;
use crate::scenes::Scene;

pub const STEPS: usize = 300;
pub const STEP_SECONDS: f32 = 1.0 / 60.0;

/// A position and a quaternion.
pub type Placement = ([f32; 3], [f32; 4]);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// For a step, or for a ray.
    pub seconds: f64,
    /// What the world added to the process's resident memory.
    pub megabytes: f64,
    /// The bodies and then the walkers: after every tenth step, and after one step more.
    pub samples: Vec<Vec<Placement>>,
    pub hits: usize,
    pub total_hit_distance: f64,
}

fn resident_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok()).map_or(f64::NAN, |kib: f64| kib * 1024.0 / 1.0e6)
}

/// On one thread this is the time spent running, where Linux tells it, so that other processes do not count.
fn clock(threads: u32) -> impl Fn() -> f64 {
    let start = Instant::now();
    move || {
        // The figure is brought up to date only when the scheduler runs.
        std::thread::yield_now();
        let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok().filter(|_| threads == 1);
        let nanoseconds: Option<f64> = statistics.and_then(|text| text.split(' ').next()?.parse().ok());
        nanoseconds.map_or(start.elapsed().as_secs_f64(), |nanoseconds| nanoseconds / 1.0e9)
    }
}

pub fn run(scene: &Scene, threads: u32) -> Outcome {
    let (mut outcome, now) = (Outcome::default(), clock(threads));
    // The samples' memory is touched first, so that it is not charged to the engine.
    let blank = vec![([1.0; 3], [1.0; 4]); scene.bodies.len() + scene.walkers.len()];
    outcome.samples = vec![blank; if scene.rays.is_empty() { STEPS / 10 + 1 } else { 0 }];
    let before = resident_megabytes();
    let mut engine = Engine::new(scene, threads);
    for (tenth, sample) in outcome.samples.iter_mut().enumerate() {
        let steps = 10 * tenth..(10 * tenth + 10).min(STEPS + 1);
        let start = now();
        steps.clone().for_each(|step| engine.step(step));
        if steps.start < STEPS {
            outcome.seconds += (now() - start) / STEPS as f64;
        }
        sample.iter_mut().zip(engine.placements()).for_each(|(slot, placement)| *slot = placement);
    }
    if !scene.rays.is_empty() {
        engine.step(0);
        let start = now();
        for distance in scene.rays.iter().filter_map(|&(origin, direction)| engine.cast_ray(origin, direction)) {
            outcome.hits += 1;
            outcome.total_hit_distance += f64::from(distance);
        }
        outcome.seconds = (now() - start) / scene.rays.len() as f64;
    }
    outcome.megabytes = resident_megabytes() - before;
    outcome
}
