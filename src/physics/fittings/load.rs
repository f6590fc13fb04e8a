//! What contacts and joints do to a fitted body, learnt from the last ticks. An implicit step that took the body to be
//! free would find the wrong rest, and would answer too late for a heavy cargo.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A cargo cannot be weighed when it feels less than this share of gravity.
const LEAST_FELT_SHARE: f32 = 0.002;
/// The fit of its inertia keeps this share of its past in a tick.
const MEMORY_SHARE: f32 = 0.9;
/// Its inertia is at most this many times that of a load which is spread as the body's own mass is.
const MOST_SPREAD: f32 = 4.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Load {
    /// Its velocity and spin as this tick began, and what is to be added if no contact or joint acts.
    expected: Option<[[Vec3; 2]; 2]>,
    /// The accelerations that those gave it in the last two ticks, apart from what is due to its cargo's mass.
    outside: [[Vec3; 2]; 2],
    /// That mass in those ticks, as a multiple of its own.
    weights: [f32; 2],
    /// Its last angular acceleration, and the part of that which came from outside.
    turning: [Vec3; 2],
    /// The sums of a least-squares fit of changes in the one to changes in the other.
    fit: [f32; 2],
}

impl Load {
    /// What it carries, as multiples of its own mass and of its own inertia.
    pub fn cargo(&self) -> [f32; 2] {
        let mass = self.weights[0].min(self.weights[1]);
        [mass, (self.fit[0] / self.fit[1]).max(0.0).min(MOST_SPREAD * mass)]
    }

    /// The accelerations that it will get if it stays as it is. What two ticks agree on is a load, and no blow.
    pub fn foreseen(&self, gravity_z: f32) -> [Vec3; 2] {
        let [latest, earlier] = self.outside;
        let minmod = |part: usize| latest[part].max(earlier[part].min(Vec3::ZERO)).min(earlier[part].max(Vec3::ZERO));
        [minmod(0) + Vec3::Z * (self.cargo()[0] * gravity_z), minmod(1)]
    }

    pub fn expect(&mut self, now: [Vec3; 2], change: [Vec3; 2]) {
        self.expected = Some([now, change]);
    }

    /// `solved` gives its velocity and spin, unless the tick was put off.
    pub fn learn(&mut self, solved: impl FnOnce() -> Option<[Vec3; 2]>, seconds: f32, gravity_z: f32) {
        let Some(([before, change], after)) = self.expected.take().and_then(|known| Some((known, solved()?))) else {
            return;
        };
        let actual = [0, 1].map(|part| (after[part] - before[part]) / seconds);
        let mut latest = [0, 1].map(|part| actual[part] - change[part] / seconds);
        let felt = actual[0].z - gravity_z;
        let is_weighed = gravity_z < 0.0 && felt > LEAST_FELT_SHARE * -gravity_z;
        let weight = if is_weighed { (-latest[0].z / felt).max(0.0) } else { 0.0 };
        let (jerk, answer) = (actual[1] - self.turning[0], latest[1] - self.turning[1]);
        self.fit = [MEMORY_SHARE * self.fit[0] - answer.dot(jerk), MEMORY_SHARE * self.fit[1] + jerk.length_squared()];
        (self.turning, self.weights) = ([actual[1], latest[1]], [weight, self.weights[0]]);
        latest = [latest[0] + Vec3::Z * (weight * felt), latest[1] + actual[1] * self.cargo()[1]];
        self.outside = [latest, self.outside[0]];
    }
}
