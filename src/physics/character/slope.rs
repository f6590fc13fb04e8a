//! Tells a slope from the edge of a step, and sets the pace on one.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Surroundings;
use super::floor::Floor;
use super::solid::{Capsule, Form, Solid};
use super::sweep::Sweep;

/// How far the feet are slid to feel whether a surface is flat, in radii.
const PROBE_RADII: f32 = 0.1;
/// The cosine of half the angle by which the normal turns if they slide that far round an edge.
const FLAT_COSINE: f32 = 0.998_75;
/// An edge whose normal is this near to that of the slope before it is a bend in that slope: 20 degrees.
const BEND_COSINE: f32 = 0.94;
/// Ground whose normal has more z than this is level.
const LEVEL: f32 = 0.9999;
/// The rise over the run at which a climber gains nothing on terrain, fitted to ubODE's pace from 70 to 83 degrees.
const STALLING_GRADE: f32 = 8.2;
const LEAST_TRACTION: f32 = 0.1;

/// A slope that is walked along.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Incline {
    pub normal: Vec3,
    /// The shares of a level velocity that are left, going straight up it and straight down.
    up: f32,
    down: f32,
}

/// The level part of a velocity or a stride, once it is laid along the slope.
pub(super) fn paced(motion: Vec3, incline: Option<Incline>) -> Vec3 {
    let Some(Incline { normal, up, down }) = incline else { return motion };
    let downhill = normal.with_z(0.0).normalize_or_zero();
    let descent = motion.dot(downhill);
    motion - downhill * (descent * (1.0 - if descent > 0.0 { down } else { up }))
}

/// The rise over the run of a surface whose normal has this z.
pub(super) fn grade(normal_z: f32) -> f32 {
    (1.0 - normal_z * normal_z).max(0.0).sqrt() / normal_z
}

impl<S: Surroundings> Sweep<'_, S> {
    /// Whether a contact of the feet lies on a face within the slope limit, and not on an edge that only looks so.
    pub fn is_on_slope(&self, solid: &Solid, point: Vec3, normal: Vec3) -> bool {
        let climbable = self.figure.climbable_on(solid);
        if normal.z < climbable || matches!(solid.form, Form::Ground(_)) {
            return normal.z >= climbable;
        }
        let radius = self.figure.radius;
        let slide = Vec3::Z.reject_from_normalized(normal).normalize_or_zero() * (PROBE_RADII * radius);
        [slide, -slide].into_iter().any(|slide| {
            let beside = self.gap(solid, &Capsule::sphere(point + normal * radius + slide, radius)).normal;
            beside.dot(normal) > FLAT_COSINE && beside.z >= climbable
        })
    }

    /// The slope that sets the pace on a floor, which was reached from the slope `before`.
    pub fn incline(&self, floor: &Floor, before: Option<Incline>) -> Option<Incline> {
        let (solid, normal) = (&self.solids[floor.solid], floor.normal);
        if !self.figure.paces_along_slopes || normal.z > LEVEL {
            return None;
        }
        let is_bend = before.is_some_and(|before| before.normal.dot(normal) > BEND_COSINE);
        if !(is_bend || self.is_on_slope(solid, floor.point, normal)) {
            return None;
        }
        if normal.z >= self.figure.walkable {
            return Some(Incline { normal, up: normal.z, down: normal.z });
        }
        // A steep slope is climbed, but whoever heads down it steps off into the air.
        let slip = if matches!(solid.form, Form::Ground(_)) { grade(normal.z) / STALLING_GRADE } else { 0.0 };
        Some(Incline { normal, up: normal.z * (1.0 - slip * slip).max(LEAST_TRACTION), down: 1.0 })
    }
}
