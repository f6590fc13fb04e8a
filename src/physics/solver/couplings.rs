//! Single rows that no mechanism holds: gears, pulleys, and locks on a body's translation.
//!
//! They are solved one at a time, with Jacobians that hold for the tick.

use glam::Vec3;

use super::mechanism::MAX_CLOSING_PER_S;
use super::softness::SubStep;
use super::{Pass, SolverBody};
use crate::math::simd::Row;

/// A sum of speeds that is to be zero, or not above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coupling {
    /// The caller's.
    pub name: u32,
    pub bodies: [u32; 2],
    /// The factors on each body's velocity and spin, in world axes.
    pub factors: [[Vec3; 2]; 2],
    /// As the tick begins, and once it is solved, as it ends.
    pub error: f32,
    /// It only pulls.
    pub is_rope: bool,
    /// In the last sub-step.
    pub force: f32,
    /// In the whole tick.
    pub impulse: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Couplings {
    pub all: Vec<Coupling>,
    /// For each: the Jacobians and the responses, in the solver's units.
    rows: Vec<[[Row; 2]; 2]>,
}

impl Couplings {
    pub(super) fn sweep(&mut self, pass: Pass, bodies: &[SolverBody], step: &SubStep) {
        if pass == Pass::Prepare {
            self.rows.clear();
            let rows = |one: &Coupling| [0, 1].map(|side| bodies[one.bodies[side] as usize].rows_of(one.factors[side]));
            return self.rows.extend(self.all.iter().map(rows));
        }
        for (coupling, rows) in self.all.iter_mut().zip(&self.rows) {
            let sides = || coupling.bodies.into_iter().map(|body| &bodies[body as usize]).zip(rows);
            let [speed, travel, response] = sides().fold([0.0; 3], |sums, (body, rows)| {
                let more = body.along(rows);
                [sums[0] + more[0], sums[1] + more[1], sums[2] + more[2]]
            });
            let (error, old) = (coupling.error + travel, coupling.force * step.seconds);
            let bias = match pass {
                _ if coupling.is_rope && error < 0.0 => error * step.rate,
                Pass::Push => (error * step.net.bias_rate).clamp(-MAX_CLOSING_PER_S, MAX_CLOSING_PER_S),
                _ => 0.0,
            };
            let mut new = old - if response > f32::MIN_POSITIVE { (speed + bias) / response } else { old };
            new = if coupling.is_rope { new.min(0.0) } else { new };
            let change = match pass {
                Pass::WarmStart => old,
                Pass::Push | Pass::Relax => new - old,
                _ => 0.0,
            };
            sides().for_each(|(body, [_, response])| body.push(response, change));
            coupling.impulse += change;
            match pass {
                Pass::Push | Pass::Relax => coupling.force = new * step.rate,
                Pass::Finish => coupling.error = error,
                _ => {}
            }
        }
    }
}
