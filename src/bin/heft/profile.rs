//! Where the time of many steps went.

use std::time::Duration;

use heft::physics::{PhaseTimes, Statistics};

const PHASES: [&str; 5] = ["forces and pairs", "contacts", "solver", "characters", "events and sleep"];

#[derive(Default)]
pub struct Profile {
    pub steps: u32,
    pub simulated_seconds: f64,
    total: Duration,
    /// The longest step, and its number.
    slowest: (Duration, u32),
    phases: [Duration; 5],
    most_awake: u32,
    vector_path: &'static str,
}

impl Profile {
    pub fn add(&mut self, seconds: f32, took: Duration, statistics: &Statistics) {
        let PhaseTimes { broad_phase, narrow_phase, solver, characters, publish, .. } = statistics.times;
        self.phases
            .iter_mut()
            .zip([broad_phase, narrow_phase, solver, characters, publish])
            .for_each(|(sum, time)| *sum += time);
        self.steps += 1;
        self.simulated_seconds += f64::from(seconds);
        self.total += took;
        self.slowest = self.slowest.max((took, self.steps));
        (self.most_awake, self.vector_path) = (self.most_awake.max(statistics.awake_bodies), statistics.vector_path);
    }

    pub fn print(&self) {
        if self.steps == 0 {
            return;
        }
        let per_step_ms = |time: Duration| 1000.0 * time.as_secs_f64() / f64::from(self.steps);
        say!(
            "{} steps, {:.1} s simulated in {:.3} s on {}: {:.0} times real time, with up to {} bodies awake",
            self.steps,
            self.simulated_seconds,
            self.total.as_secs_f64(),
            self.vector_path,
            self.simulated_seconds / self.total.as_secs_f64(),
            self.most_awake
        );
        let rest = self.total.saturating_sub(self.phases.iter().sum());
        for (name, time) in
            PHASES.into_iter().zip(self.phases).chain([("edits and the rest", rest), ("a step", self.total)])
        {
            say!("  {name:<20}{:>9.3} ms", per_step_ms(time));
        }
        say!("  {:<20}{:>9.3} ms (step {})", "the slowest", 1000.0 * self.slowest.0.as_secs_f64(), self.slowest.1);
    }
}
