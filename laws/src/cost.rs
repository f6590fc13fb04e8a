//! Searching the laws' scenes for the greatest cost.

use std::ops::Range;
use std::time::Instant;

use crate::engines::Engine;
use crate::laws::LAWS;
use crate::scene::Scene;

const SHOWN: usize = 10;

/// The median time for a free body in a tick, and the scenes that take the most.
pub fn costliest(seeds: Range<u64>, engine: Engine) -> String {
    let scenes = LAWS.iter().flat_map(|law| seeds.clone().map(move |seed| (law, seed)));
    let mut costs: Vec<_> =
        scenes.map(|(law, seed)| (microseconds(&law.case(seed).scene, engine), law, seed)).collect();
    costs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worst = costs
        .iter()
        .take(SHOWN)
        .map(|(cost, law, seed)| format!("{cost:.0} µs: {} {seed} ({})\n", law.name, law.family(*seed)));
    format!(
        "The median of {} scenes is {:.1} µs.\n{}",
        costs.len(),
        costs[costs.len() / 2].0,
        worst.collect::<String>()
    )
}

fn microseconds(scene: &Scene, engine: Engine) -> f64 {
    let (mut world, start) = (engine(scene), Instant::now());
    let steps = (0..scene.steps).take_while(|_| world.step().is_ok()).count();
    let ticks = steps.max(1) as f64 * scene.step_seconds / scene.tick_seconds();
    1.0e6 * start.elapsed().as_secs_f64() / (ticks * scene.free_bodies().count().max(1) as f64)
}
