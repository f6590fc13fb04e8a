//! Controllers that close a gap as e^(-t / timescale), whatever the mass.

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{DrivenBody, Land};
use crate::Result;
use crate::error::check_range;
use crate::math::{MAX_COORDINATE_M, Pose, rotation_to_vector};

const MAX_TIMESCALE_S: f32 = 1.0e9;
const MAX_APPROACH_M_PER_S: f32 = 50.0;

/// How a gap is closed: never slower than `slowest`, so that it ends, and at once from within `snap`.
struct Approach {
    slowest: f32,
    snap: f32,
}

const TO_POSITION: Approach = Approach { slowest: 0.05, snap: 0.02 };
const TO_HEIGHT: Approach = Approach { slowest: 0.1, snap: 0.01 };
const TO_ROTATION: Approach = Approach { slowest: 0.01, snap: 0.001 };

impl Approach {
    /// The speed to hold for `dt`, divided by the gap.
    fn rate(&self, gap: f32, timescale: f32, dt: f32) -> f32 {
        if gap < self.snap {
            return 1.0 / dt;
        }
        let speed = -libm::expm1f(-dt / timescale) * gap / dt;
        (speed.clamp(self.slowest, MAX_APPROACH_M_PER_S) / gap).min(1.0 / dt)
    }
}

fn check_timescale(timescale: f32) -> Result<()> {
    check_range("a timescale", timescale, f32::MIN_POSITIVE, MAX_TIMESCALE_S)
}

/// Brings something to a position and holds it there against gravity, at up to 50 m/s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveTo {
    /// Where the origin should be.
    pub position: DVec3,
    /// The seconds in which 63% of the way is covered.
    pub timescale: f32,
}

impl MoveTo {
    /// A target from its parts.
    pub fn new(position: DVec3, timescale: f32) -> Self {
        Self { position, timescale }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        Pose::new(self.position, Quat::IDENTITY).validated()?;
        check_timescale(self.timescale)
    }

    pub(crate) fn velocity(&self, from: DVec3, dt: f32) -> Vec3 {
        let gap = (self.position - from).as_vec3();
        gap * TO_POSITION.rate(gap.length(), self.timescale, dt)
    }

    /// Returns whether there is still some way to go.
    pub(super) fn steer(&self, body: &mut DrivenBody, dt: f32) -> bool {
        let velocity = self.velocity(body.pose.position, dt);
        body.linear_velocity = velocity + body.angular_velocity.cross(body.pose.rotation * body.center_of_mass);
        body.acceleration = Vec3::ZERO;
        velocity.length() > 0.5 * TO_POSITION.slowest
    }
}

/// Turns a body to a rotation the short way round, and holds it there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LookAt {
    /// The rotation wanted.
    pub rotation: Quat,
    /// The seconds in which 63% of the angle is covered.
    pub timescale: f32,
}

impl LookAt {
    /// A target from its parts.
    pub fn new(rotation: Quat, timescale: f32) -> Self {
        Self { rotation, timescale }
    }

    pub(super) fn validate(&self) -> Result<()> {
        Pose::IDENTITY.turned(self.rotation).validated()?;
        check_timescale(self.timescale)
    }

    /// Returns whether there is still some way to turn.
    pub(super) fn steer(&self, body: &mut DrivenBody, dt: f32) -> bool {
        let gap = rotation_to_vector(self.rotation.normalize() * body.pose.rotation.conjugate());
        body.angular_velocity = gap * TO_ROTATION.rate(gap.length(), self.timescale, dt);
        gap.length() >= TO_ROTATION.snap
    }
}

/// Holds something at a height above the land, and leaves it free to move sideways.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hover {
    /// Of the origin, in metres. A target that lies underground does nothing.
    pub height: f32,
    /// The seconds in which 63% of the way is covered.
    pub timescale: f32,
    /// Measure from the water where that is higher than the ground.
    pub above_water: bool,
    /// Only push up, as ground repel does. Above the height, gravity acts as usual.
    pub repel_only: bool,
}

impl Hover {
    /// Hovers above the ground, pulling down as well as up.
    pub fn new(height: f32, timescale: f32) -> Self {
        Self { height, timescale, above_water: false, repel_only: false }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_range("a hover height", self.height, -MAX_COORDINATE_M as f32, MAX_COORDINATE_M as f32)?;
        check_timescale(self.timescale)
    }

    /// The vertical speed to hold, unless gravity is left to act.
    pub(crate) fn climb(&self, from: DVec3, land: &impl Land, dt: f32) -> Option<f32> {
        let ground = land.ground_height(from.x, from.y);
        let base = if self.above_water { ground.max(land.water_level()) } else { ground };
        let target = base + f64::from(self.height);
        let gap = (target - from.z) as f32;
        let is_free = target <= ground || !gap.is_finite() || (self.repel_only && gap < -TO_HEIGHT.snap);
        (!is_free).then(|| gap * TO_HEIGHT.rate(gap.abs(), self.timescale, dt))
    }

    /// Returns whether there is still some way to go.
    pub(super) fn steer(&self, body: &mut DrivenBody, land: &impl Land, dt: f32) -> bool {
        let Some(climb) = self.climb(body.pose.position, land, dt) else { return false };
        body.linear_velocity.z = climb;
        body.acceleration.z = 0.0;
        climb.abs() > 0.5 * TO_HEIGHT.slowest
    }
}
