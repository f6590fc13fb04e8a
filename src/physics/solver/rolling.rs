//! Rolling resistance: a torque against rolling, of up to the contact's load times a length (Coulomb's law).

use super::contact::{AngularJacobian, Both};
use crate::math::simd::{Lanes, Row};

/// The torques about the two tangents of eight contacts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rolling {
    /// In metres.
    pub resistance: Row,
    pub jacobians: [AngularJacobian; 2],
    /// One for both tangents, so that the torque opposes the roll and is not skewed by the inertia.
    pub mass: Row,
    pub impulses: [Row; 2],
}

impl Rolling {
    #[inline(always)]
    pub fn warm_start<F: Lanes, const TWO: bool>(&self, both: &mut Both<F, TWO>, share: F) {
        both.turn_apart(&self.jacobians[0], F::load(&self.impulses[0]) * share);
        both.turn_apart(&self.jacobians[1], F::load(&self.impulses[1]) * share);
    }

    #[inline(always)]
    pub fn solve<F: Lanes, const TWO: bool>(&mut self, both: &mut Both<F, TWO>, load: F) {
        let (old_x, old_y, mass) = (F::load(&self.impulses[0]), F::load(&self.impulses[1]), F::load(&self.mass));
        let x = old_x + mass * both.closing_by_spin(&self.jacobians[0]);
        let y = old_y + mass * both.closing_by_spin(&self.jacobians[1]);
        // Where nothing rolls this is 0 / 0, for which `min` gives 1.
        let scale = (F::load(&self.resistance) * load / (x * x + y * y).sqrt()).min(F::splat(1.0));
        self.impulses = [(x * scale).row(), (y * scale).row()];
        both.turn_apart(&self.jacobians[0], x * scale - old_x);
        both.turn_apart(&self.jacobians[1], y * scale - old_y);
    }
}
