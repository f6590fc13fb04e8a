//! One timed run of one scene, in a process of its own.

use std::time::Instant;

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

use crate::engine::Engine;
use crate::scenes::{Kind, Placement, Scene};

/// Joints and walkers are looked at once in this many steps.
pub const SAMPLE_STEPS: usize = 10;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// For a step, or for a ray: on the clock, and of the CPU's time on all threads.
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// What the world added to the process's resident memory.
    pub megabytes: f64,
    /// The walkers, and then the bodies that are not static. The last two are a step apart.
    pub samples: Vec<Vec<Placement>>,
    pub hits: usize,
    pub total_hit_distance: f64,
}

fn resident_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok()).map_or(0.0, |kib: f64| kib * 1024.0 / 1.0e6)
}

impl Outcome {
    fn time<T>(&mut self, share: f64, work: impl FnOnce() -> T) -> T {
        let (cpu, clock) = (ProcessTime::now(), Instant::now());
        let result = work();
        self.seconds += share * clock.elapsed().as_secs_f64();
        self.cpu_seconds += share * cpu.elapsed().as_secs_f64();
        result
    }
}

/// The first step is not timed, since engines differ in how much of building a world they leave to it.
pub fn run(scene: &Scene, threads: u32) -> Outcome {
    let (mut outcome, before) = (Outcome::default(), resident_megabytes());
    let (mut engine, mut born, mut joined) = (Engine::new(scene, threads), 0, 0);
    let moving: Vec<_> = (0..scene.bodies.len()).filter(|&body| scene.bodies[body].kind != Kind::Static).collect();
    let steps = if scene.rays.is_empty() { scene.steps } else { 0 };
    for step in 0..=steps {
        outcome.time(if step == 0 { 0.0 } else { 1.0 / steps as f64 }, || {
            while let Some(body) = scene.bodies.get(born).filter(|body| body.birth <= step) {
                engine.add_body(scene, body);
                born += 1;
            }
            while let Some(joint) = scene.joints.get(joined).filter(|joint| joint.bodies[1] < born) {
                engine.add_joint(joint);
                joined += 1;
            }
            scene.stirrer.into_iter().for_each(|(body, velocity)| engine.set_velocity(body, velocity(step)));
            engine.step(scene, step);
        });
        let is_watched = !scene.joints.is_empty() || !scene.walkers.is_empty();
        if step + 1 >= steps || (is_watched && step % SAMPLE_STEPS == 0) {
            let bodies = moving.iter().take_while(|&&body| body < born).map(|&body| engine.placement(body));
            outcome.samples.push(engine.walkers().map(|at| (at, Default::default())).chain(bodies).collect());
        }
    }
    if !scene.rays.is_empty() {
        let distances = scene.rays.iter().filter_map(|&(origin, direction)| engine.cast_ray(origin, direction));
        (outcome.hits, outcome.total_hit_distance) = outcome.time(1.0 / scene.rays.len() as f64, || {
            distances.fold((0, 0.0), |(hits, total), distance| (hits + 1, total + f64::from(distance)))
        });
    }
    let samples: usize = outcome.samples.iter().map(|sample| size_of_val(&sample[..])).sum();
    outcome.megabytes = resident_megabytes() - before - samples as f64 / 1.0e6;
    outcome
}
