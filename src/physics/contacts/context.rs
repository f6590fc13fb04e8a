//! A pair as the narrow phase sees it in one tick.

use glam::{DVec3, Mat3, Vec3};

use super::sweep::{Sweep, Turns};
use crate::collision::Skid;
use crate::math::Pose;
use crate::physics::WorldSettings;
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::scene::{Collider, Scene};

/// One body of a pair, as it stands in this tick.
pub(super) struct Side<'a> {
    pub collider: &'a Collider,
    pub sim: Option<&'a BodySim>,
    pub pose: &'a Pose,
}

/// A pair in this tick. Everything is measured from the first body's centre of mass, in world axes.
pub(super) struct PairContext<'a> {
    pub sides: [Side<'a>; 2],
    pub settings: &'a WorldSettings,
    pub origin: DVec3,
    /// The first body's expected translation, relative to the second.
    pub motion: Vec3,
    pub margin: f32,
    /// How far turning may bring their surfaces together, as far as a margin can cover that.
    pub spin_travel: f32,
    pub turns: Option<Turns>,
    /// How far they may move before their contacts are found anew.
    pub longest_reuse: f32,
    /// The sums of their odometers: now, and as expected at the end of the tick.
    pub odometers: f64,
    pub reach: f64,
    pub skid: Option<Skid>,
}

impl PairContext<'_> {
    #[inline]
    pub fn sweep(&self) -> Sweep {
        Sweep { motion: self.motion, turns: self.turns }
    }
}

impl<'a> Side<'a> {
    #[inline]
    pub fn new(body: u32, scene: &'a Scene, bodies: &'a Bodies) -> Self {
        let (collider, sim) = (&scene[body], bodies.get(body));
        Self { collider, sim, pose: sim.map_or(&collider.pose, |sim| &sim.pose) }
    }

    #[inline]
    pub fn rotation(&self) -> Mat3 {
        self.sim.map_or_else(|| Mat3::from_quat(self.pose.rotation), |sim| sim.rotation)
    }

    #[inline]
    pub fn center(&self) -> DVec3 {
        self.sim.map_or(self.pose.position, |sim| sim.center)
    }
}
