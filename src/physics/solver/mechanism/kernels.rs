//! The passes over bundles of mechanisms, each as a kernel for the vector path at hand.

use super::bundle::MechanismBundle;
use super::knots::KnotBundle;
use super::matrix::{Couplings, Matrix};
use crate::math::simd::{Kernel, Lanes};
use crate::physics::solver::softness::SubStep;
use crate::physics::solver::{Pass, SolverBody};

pub(super) struct Sweep<'a> {
    pub bundles: &'a mut [MechanismBundle],
    pub matrix: &'a mut (Matrix, Couplings),
    pub pass: Pass,
    pub bodies: &'a [SolverBody],
    pub step: &'a SubStep,
}

impl Kernel for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        for bundle in self.bundles {
            bundle.sweep::<F>(self.pass, self.bodies, self.matrix, self.step);
        }
    }
}

pub(super) struct Answer<'a> {
    pub bundles: &'a mut [MechanismBundle],
    pub bodies: &'a [SolverBody],
    pub step: &'a SubStep,
}

impl Kernel for Answer<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        for bundle in self.bundles {
            if bundle.is_touched {
                bundle.answer_contacts::<F>(self.bodies, self.step);
            }
        }
    }
}

pub(super) struct Repay<'a> {
    pub bundles: &'a mut [MechanismBundle],
    pub bodies: &'a [SolverBody],
}

impl Kernel for Repay<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        for bundle in self.bundles {
            bundle.repay_loans::<F>(self.bodies);
        }
    }
}

pub(super) struct SweepKnots<'a> {
    pub bundles: &'a mut [KnotBundle],
    pub pass: Pass,
    pub bodies: &'a [SolverBody],
    pub step: &'a SubStep,
}

impl Kernel for SweepKnots<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        for bundle in self.bundles {
            bundle.sweep::<F>(self.pass, self.bodies, self.step);
        }
    }
}
