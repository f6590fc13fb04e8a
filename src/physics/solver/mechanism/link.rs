//! One body of each of eight mechanisms, in its own principal axes.
//!
//! A light link under a heavy load swings sideways faster than a sub-step can follow, which would blow up. That is its
//! geometric stiffness (Tournier and others, 2015; Andrews and others, 2017). Such a link is given just the inertia
//! that slows the swing to what can be followed. Loads at rest are borne as before.

use glam::Vec3;

use crate::math::simd::{LANES, Lanes, Row, WideMat3, WideQuat, WideVec3};
use crate::physics::solver::SolverBody;
use crate::physics::solver::body::{Masses, Motion, Side};

/// The radians that a link's swing may advance in a sub-step, squared. It is unstable from 4.
const FASTEST_SWING: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Link {
    pub bodies: [u32; LANES],
    /// From its principal axes to the world.
    pub rotation: WideQuat<Row>,
    /// From a torque in the world to the change of `velocity.angular`.
    pub response: WideMat3<Row>,
    pub travel: WideVec3<Row>,
    pub inverse_mass: Row,
    pub root_inverse_mass: Row,
    /// Its least inverse moment of inertia that is not zero.
    pub least_inverse_inertia: Row,
    /// The geometric stiffness against moving and against turning, times the square of the sub-step.
    pub stiffness: (Row, WideVec3<Row>),
    /// The spin is times the root of the inertia, with what is added to that.
    pub velocity: Motion<Row>,
    /// The same, while impulses are being tried.
    pub untried: Motion<Row>,
    turn: WideQuat<Row>,
    /// The roots of its true mass and moments, over those that it is given.
    ease: (Row, WideVec3<Row>),
    /// Its velocity as it was last read or written. The spin is times the true root.
    read: Motion<Row>,
}

impl Link {
    /// Readies it for a tick. Returns the mask of lanes in which it has a locked axis.
    #[inline(always)]
    pub fn begin<F: Lanes>(&mut self, bodies: &[SolverBody]) -> F {
        let Masses { axes, root_inverse_inertia: root, inverse_mass } = Side::new(bodies, &self.bodies).masses::<F>();
        let mut least = F::splat(f32::MAX);
        for root in root.to_array() {
            least = F::zero().lt(root).select(least.min(root * root), least);
        }
        self.least_inverse_inertia = (least.lt(F::splat(f32::MAX)) & least).row();
        (self.rotation, self.ease, self.stiffness) = (axes.rows(), Default::default(), Default::default());
        self.inverse_mass = inverse_mass.row();
        root.x.min(root.z).le(F::zero())
    }

    /// Follows the body to where it now is, and uses up the stiffness that has been added.
    #[inline(always)]
    pub fn aim<F: Lanes>(&mut self, bodies: &[SolverBody]) {
        let (side, one, swing) = (Side::new(bodies, &self.bodies), F::splat(1.0), F::splat(FASTEST_SWING));
        let (Masses { axes, root_inverse_inertia: root, inverse_mass }, turn) = (side.masses::<F>(), side.turn::<F>());
        let (stiffness, ones) = (std::mem::take(&mut self.stiffness), WideVec3::splat(Vec3::ONE));
        let linear = (swing / (F::load(&stiffness.0) * inverse_mass).max(swing)).sqrt();
        let swings = stiffness.1.load::<F>().scale(root).scale(root) * (one / swing);
        let angular = swings.max(ones).recip_or_zero().sqrt();

        let rotation = axes * turn;
        (self.rotation, self.turn, self.travel) = (rotation.rows(), turn.rows(), side.travel::<F>().linear.rows());
        self.response = rotation.matrix().scale_columns(root.scale(angular)).rows();
        self.inverse_mass = (inverse_mass * linear * linear).row();
        self.root_inverse_mass = F::load(&self.inverse_mass).sqrt().row();

        // Inertia that is added takes its share of the energy, and brings none.
        let before = (F::load(&self.ease.0), self.ease.1.load::<F>());
        let kept_linear = (linear / before.0).min(one);
        let kept = WideVec3::new(angular.x / before.1.x, angular.y / before.1.y, angular.z / before.1.z).min(ones);
        let velocity = side.velocity::<F>();
        let spin = turn.conjugate().rotate(velocity.angular);
        self.read = Motion { linear: velocity.linear.rows(), angular: spin.rows() };
        let scaled = spin.scale(kept).scale(angular.recip_or_zero());
        self.velocity = Motion { linear: (velocity.linear * kept_linear).rows(), angular: scaled.rows() };
        self.ease = (linear.row(), angular.rows());
    }

    /// Takes in what has acted on the body since it was last read.
    #[inline(always)]
    pub fn load<F: Lanes>(&mut self, bodies: &[SolverBody]) {
        let (velocity, ease) = (Side::new(bodies, &self.bodies).velocity::<F>(), F::load(&self.ease.0));
        let spin = self.turn.load::<F>().conjugate().rotate(velocity.angular);
        let linear = self.velocity.linear.load::<F>() + (velocity.linear - self.read.linear.load()) * (ease * ease);
        let angular = self.velocity.angular.load::<F>() + (spin - self.read.angular.load()).scale(self.ease.1.load());
        self.velocity = Motion { linear: linear.rows(), angular: angular.rows() };
        self.read = Motion { linear: velocity.linear.rows(), angular: spin.rows() };
    }

    #[inline(always)]
    pub fn store<F: Lanes>(&mut self, bodies: &[SolverBody]) {
        let (linear, spin) =
            (self.velocity.linear.load::<F>(), self.velocity.angular.load::<F>().scale(self.ease.1.load()));
        let angular = self.turn.load::<F>().rotate(spin - self.read.angular.load());
        Side::new(bodies, &self.bodies).add_velocity(Motion { linear: linear - self.read.linear.load(), angular });
        self.read = Motion { linear: linear.rows(), angular: spin.rows() };
    }
}
