//! Joints give back no more energy than they have just taken.
//!
//! Taking back an error adds speed, and where a chain snaps taut a small error calls for a great deal. Whatever the
//! mechanism cannot afford is only lent: it moves the bodies through the sub-step, and is then taken back.

use super::bundle::MechanismBundle;
use super::matrix::Matrix;
use crate::math::simd::{Lanes, Row};
use crate::physics::solver::SolverBody;

/// The share of the reserve that outlasts a sub-step.
const KEPT_SHARE: f32 = 0.9;
/// A loan holds at most this many times the energy that its rows would need if each were alone. Beyond that the bodies
/// would go so far that their Jacobians no longer held.
const MOST_LEVERAGE: f32 = 30.0;

#[derive(Debug, Default)]
pub(super) struct Reserve {
    pub energy: Row,
    has_loans: bool,
}

impl MechanismBundle {
    /// Adds to the impulses of a solve, whose matrix is still factored, those that take back the errors.
    #[inline(always)]
    pub fn correct_errors<F: Lanes>(&mut self, matrix: &mut Matrix) {
        let Self { plan, axes, freedoms, reserve, .. } = self;
        let (zero, one, half) = (F::zero(), F::splat(1.0), F::splat(0.5));
        let (mut energy, mut is_past_limit) = (F::load(&reserve.energy) * F::splat(KEPT_SHARE), zero);
        for (index, (row, axis)) in plan.rows.iter().zip(&*axes).enumerate() {
            let [speed, is_rigid] = axis.correction::<F>(if row.is_locked { None } else { Some(&freedoms[index]) });
            energy = energy - (is_rigid & (F::load(&axis.change) * F::load(&axis.first_speed) * half));
            matrix.ask(index, &speed.row());
            if !row.is_locked {
                is_past_limit = is_past_limit | zero.lt(speed.abs());
            }
        }
        energy = energy.max(zero);
        matrix.solve(&plan.pattern);
        let (mut needed, mut needed_alone) = (zero, zero);
        for (index, (row, axis)) in plan.rows.iter().zip(&mut *axes).enumerate() {
            let [speed, _] = axis.correction::<F>(if row.is_locked { None } else { Some(&freedoms[index]) });
            axis.loan = matrix.solution(index);
            needed = needed + F::load(&axis.loan) * speed * half;
            needed_alone = needed_alone + speed * speed * half * F::load(&axis.scale).recip_or_zero();
        }
        // A limit cannot pull, so what it gave to keep would be a bounce.
        let afforded = is_past_limit.select(zero, (energy / needed.max(zero)).min(one).sqrt());
        let applied = (F::splat(MOST_LEVERAGE) * needed_alone / needed.max(zero)).min(one).sqrt().max(afforded);
        for axis in axes {
            axis.change = (F::load(&axis.change) + F::load(&axis.loan) * applied).row();
            axis.loan = (F::load(&axis.loan) * (applied - afforded)).row();
        }
        reserve.energy = (energy - needed * afforded * afforded).max(zero).row();
        reserve.has_loans = afforded.lt(applied).bits() != 0;
    }

    #[inline(always)]
    pub fn repay_loans<F: Lanes>(&mut self, bodies: &[SolverBody]) {
        if !std::mem::take(&mut self.reserve.has_loans) {
            return;
        }
        for link in &mut self.links {
            link.load::<F>(bodies);
        }
        for (row, axis) in self.plan.rows.iter().zip(&mut self.axes) {
            let loan = F::load(&std::mem::take(&mut axis.loan));
            axis.push(row, &mut self.links, -loan);
        }
        self.store::<F>(bodies);
    }
}
