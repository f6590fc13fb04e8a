//! What applies to a whole world.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::WorldTuning;
use crate::error::{check_range, check_vector};
use crate::math::simd::VectorPath;
use crate::math::{Aabb, MAX_COORDINATE_M};
use crate::{Error, Result};

/// No speed may be set above this, in metres or radians a second.
pub const MAX_SPEED: f32 = 1.0e4;
/// The longest time that one step may cover.
pub const MAX_STEP_SECONDS: f32 = 10.0;
/// The most threads that one world may use.
pub const MAX_THREADS: u32 = 64;

/// How the restitutions of two surfaces make that of their contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RestitutionRule {
    /// The greater of the two, so that a ball bounces on any floor.
    #[default]
    Max,
    /// Their product, as on ubODE.
    Product,
}

/// How the frictions of two surfaces make that of their contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FrictionRule {
    /// The root of their product.
    #[default]
    GeometricMean,
    /// Half their sum.
    Mean,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// Their product.
    Product,
}

impl FrictionRule {
    #[inline]
    pub(crate) fn combine(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Mean => 0.5 * (a + b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Product => a * b,
        }
    }
}

/// The settings of a world. All of them can be changed while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WorldSettings {
    /// In m/s². The default is 9.8 down the Z axis.
    pub gravity: Vec3,
    /// Every dynamic body's speed decays as `exp(-linear_drag * seconds)`. The default is none.
    pub linear_drag: f32,
    /// The same for spin.
    pub angular_drag: f32,
    /// In m/s.
    pub max_linear_speed: f32,
    /// In rad/s.
    pub max_angular_speed: f32,
    /// How restitutions combine.
    pub restitution_rule: RestitutionRule,
    /// Whether bodies that have come to rest stop costing time.
    pub allow_sleep: bool,
    /// A body whose position leaves this box is suspended and reported. Characters are kept inside it.
    pub bounds: Aabb,
    /// The height of the water, for things that hover over it or float in it.
    pub water_level: f64,
    /// The work allowed in one tick, or zero for no limit. Beyond it the groups that cost most are slowed.
    ///
    /// Work is counted and not timed, so it is the same in every run. A unit is some tens of nanoseconds.
    pub work_budget: u32,
    /// How many threads a step may use, the caller's included. Results do not depend on it.
    pub threads: u32,
    /// Whether the solver uses AVX2 where the CPU has it. Results do not depend on it.
    pub wide_vectors: bool,
    /// Accuracy against speed.
    pub tuning: WorldTuning,
    /// How frictions combine.
    pub friction_rule: FrictionRule,
    /// Bodies that strike each other faster than this are reported as hits. The default is infinity.
    pub hit_speed: f32,
    /// For bodies that float, in kg/m³. The default is 1,000.
    pub water_density: f32,
    /// The velocity of the water.
    pub water_current: Vec3,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, 0.0, -9.8),
            linear_drag: 0.0,
            angular_drag: 0.0,
            max_linear_speed: 500.0,
            max_angular_speed: 250.0,
            restitution_rule: RestitutionRule::Max,
            allow_sleep: true,
            bounds: Aabb::around(Vec3::ZERO, Vec3::splat(1.0e6)),
            water_level: 0.0,
            work_budget: 0,
            threads: 1,
            wide_vectors: true,
            tuning: WorldTuning::default(),
            friction_rule: FrictionRule::GeometricMean,
            hit_speed: f32::INFINITY,
            water_density: 1000.0,
            water_current: Vec3::ZERO,
        }
    }
}

impl WorldSettings {
    /// A velocity and a spin, held to the speed caps.
    #[inline]
    pub(crate) fn capped(&self, linear: Vec3, angular: Vec3) -> (Vec3, Vec3) {
        let cap = |vector: Vec3, limit: f32| {
            if vector.length_squared() <= limit * limit {
                return vector;
            }
            // In doubles, since the square of an absurd push overflows a float.
            (vector.clamp(Vec3::MIN, Vec3::MAX).as_dvec3().normalize_or_zero() * f64::from(limit)).as_vec3()
        };
        (cap(linear, self.max_linear_speed), cap(angular, self.max_angular_speed))
    }

    pub(crate) fn vector_path(&self) -> VectorPath {
        if self.wide_vectors { VectorPath::widest() } else { VectorPath::BASELINE }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let farthest = MAX_COORDINATE_M as f32;
        check_vector("gravity", self.gravity, 1.0e4)?;
        check_range("linear drag", self.linear_drag, 0.0, 1.0e4)?;
        check_range("angular drag", self.angular_drag, 0.0, 1.0e4)?;
        check_range("the linear speed cap", self.max_linear_speed, 0.0, MAX_SPEED)?;
        check_range("the angular speed cap", self.max_angular_speed, 0.0, MAX_SPEED)?;
        check_vector("the bounds", self.bounds.min, 0.5 * farthest)?;
        check_vector("the bounds", self.bounds.max, 0.5 * farthest)?;
        if !self.bounds.min.cmplt(self.bounds.max).all() {
            return Err(Error::invalid("the lower corner of the bounds must be below the upper one on every axis"));
        }
        check_range("the water level", self.water_level as f32, -farthest, farthest)?;
        check_range("the thread count", self.threads as f32, 1.0, MAX_THREADS as f32)?;
        check_range("the speed of a hit", self.hit_speed, 0.0, f32::INFINITY)?;
        check_range("the density of the water", self.water_density, 0.0, 1.0e6)?;
        check_vector("the current", self.water_current, 1.0e3)?;
        self.tuning.validate()
    }
}
