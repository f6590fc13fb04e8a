//! A pair as the narrow phase sees it in one tick.

use glam::{DVec3, Mat3, Quat, Vec3};

use crate::collision::{Skid, Sweep, Turns};
use crate::math::Pose;
use crate::physics::WorldSettings;
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::scene::{Collider, Scene};
use crate::physics::solver::ManifoldPoint;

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
    /// A margin cannot cover all of it.
    pub turns_fast: bool,
    /// The shares of the tick outside which they cannot touch.
    pub window: [f32; 2],
    pub seconds: f32,
    /// How far they may move before their contacts are found anew.
    pub longest_reuse: f32,
    /// The sums of their odometers: now, and as expected at the end of the tick.
    pub odometers: f64,
    pub reach: f64,
    pub skid: Option<Skid>,
}

impl PairContext<'_> {
    /// Their motion, with only such turning as a margin cannot cover.
    #[inline]
    pub fn sweep(&self) -> Sweep {
        Sweep { motion: self.motion, turns: self.turns_fast.then(|| self.turns()) }
    }

    /// Their motion, with all of their turning.
    pub fn exact_sweep(&self) -> Sweep {
        Sweep { motion: self.motion, turns: (self.spin_travel > 0.0).then(|| self.turns()) }
    }

    /// How far turning may bring their surfaces together.
    #[inline]
    pub fn full_spin_travel(&self) -> f32 {
        self.sides.iter().filter_map(|side| side.sim).map(|sim| sim.spin_travel).sum()
    }

    /// How far the solver expects the first body to close on the second along a normal, for each arm.
    #[inline]
    pub fn closing(&self, normal: Vec3, lead: Vec3) -> impl Fn(Vec3) -> f32 {
        let lever =
            |side: &Side<'_>| side.sim.map_or(Vec3::ZERO, |sim| normal.cross(sim.angular_velocity) * self.seconds);
        let (a, b) = (lever(&self.sides[0]), lever(&self.sides[1]));
        let at_center = normal.dot(self.motion) - b.dot(lead - self.hub());
        move |arm| at_center + arm.dot(a - b)
    }

    /// How far the first body's surface there moves over the second's, if it went in a line.
    #[inline]
    pub fn way_of(&self, arm: Vec3, lead: Vec3) -> Vec3 {
        let [a, b] = self.sides.each_ref().map(|side| side.turn(self.seconds));
        self.motion + a.cross(arm) - b.cross(arm + lead - self.hub())
    }

    /// A bound on how far its true arc takes it from that line.
    #[inline]
    pub fn arc_error(&self) -> f32 {
        let [a, b] = self.sides.each_ref().map(|side| side.turn(self.seconds).length());
        (0.5 * a + b) * self.full_spin_travel() + b * self.motion.length()
    }

    /// The second body's centre of mass, if it can move.
    #[inline]
    pub fn hub(&self) -> Vec3 {
        self.sides[1].sim.map_or(Vec3::ZERO, |b| (b.center - self.origin).as_vec3())
    }

    /// Takes a contact that was found after a share of the tick back to its start, and returns its normal in world
    /// axes. The solver closes gaps at a steady rate, so each is widened by what that will have closed by then. One
    /// that was opening does not become an overlap.
    ///
    /// The points have already been moved back by the translation.
    pub fn rewind(&self, share: f32, normal: Vec3, points: &mut [ManifoldPoint]) -> Vec3 {
        let (lead, turns) = (self.motion * share, self.sweep().turns);
        let turn = turns.map_or(Quat::IDENTITY, |turns| turns.of_second(share));
        let turned = turn * normal;
        for point in points {
            let (gap, mut way) = (point.separation - normal.dot(lead), self.motion);
            if let Some(Turns { vectors, hub, .. }) = turns {
                let from_hub = turn * (point.arm + lead - hub);
                point.arm = from_hub + hub - lead;
                way += vectors[0].cross(point.arm) - vectors[1].cross(from_hub);
            }
            point.separation = gap + (turned.dot(way) * share).max(-gap.max(0.0));
        }
        turned
    }

    fn turns(&self) -> Turns {
        let vectors = self.sides.each_ref().map(|side| side.turn(self.seconds));
        let radius = self.sides[0].sim.map_or(f32::INFINITY, |sim| sim.size.radius);
        Turns { vectors, hub: self.hub(), travel: self.full_spin_travel(), radius, window: self.window }
    }

    /// The shares of the tick between which two bodies' bounding spheres are within `margin`, if they ever are.
    #[inline]
    pub fn window(a: &BodySim, b: &BodySim, margin: f32) -> Option<[f32; 2]> {
        let (hub, motion) = ((b.center - a.center).as_vec3(), a.motion - b.motion);
        let (reach, squared) = (a.size.radius + b.size.radius + margin, motion.length_squared());
        if squared < margin * margin {
            return (hub.length_squared() <= (reach + margin) * (reach + margin)).then_some([0.0, 1.0]);
        }
        let nearest = hub.dot(motion) / squared;
        let half = ((reach * reach - hub.distance_squared(motion * nearest)) / squared).sqrt();
        (nearest - half <= 1.0 && nearest + half >= 0.0).then(|| [(nearest - half).max(0.0), (nearest + half).min(1.0)])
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

    /// The rotation vector of a tick, less what moves no surface.
    #[inline]
    fn turn(&self, seconds: f32) -> Vec3 {
        self.sim.filter(|sim| sim.spin_travel > 0.0).map_or(Vec3::ZERO, |sim| sim.surface_spin() * seconds)
    }

    #[inline]
    pub fn center(&self) -> DVec3 {
        self.sim.map_or(self.pose.position, |sim| sim.center)
    }
}
