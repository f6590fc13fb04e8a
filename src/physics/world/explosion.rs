//! Blasts.

use glam::{DVec3, Vec3};

use super::{QueryFilter, World};
use crate::Result;
use crate::collision::{MIN_SIZE_M, Shape};
use crate::error::check_range;
use crate::math::Pose;
use crate::physics::{BodyKind, MAX_FORCE};

/// A blast that pushes dynamic bodies away, each by the area that it turns to it. Nothing gives shelter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explosion {
    /// Where it is.
    pub center: DVec3,
    /// It has its full strength this far out, to a body's nearest point.
    pub radius: f32,
    /// It fades to nothing over this much more. The default is none.
    pub falloff: f32,
    /// In N s/m². A negative one pulls.
    pub impulse_per_area: f32,
    /// Only bodies whose category has one of these bits. The default is all.
    pub mask: u32,
}

impl Explosion {
    /// One that does not fade.
    pub fn new(center: DVec3, radius: f32, impulse_per_area: f32) -> Self {
        Self { center, radius, falloff: 0.0, impulse_per_area, mask: u32::MAX }
    }
}

impl World {
    /// Gives each dynamic body in reach an impulse at its nearest point, away from the centre.
    pub fn explode(&self, &Explosion { center, radius, falloff, impulse_per_area, mask }: &Explosion) -> Result<()> {
        check_range("an explosion's radius", radius, 0.0, 1.0e6)?;
        check_range("an explosion's falloff", falloff, 0.0, 1.0e6)?;
        check_range("an explosion's impulse", impulse_per_area, -1.0e9, 1.0e9)?;
        let (filter, mut hits) = (QueryFilter { mask, ..QueryFilter::default() }, Vec::new());
        let pose = Pose { position: center, ..Pose::IDENTITY };
        self.overlap_shape(&Shape::sphere(MIN_SIZE_M)?, &pose, radius + falloff, &filter, &mut hits)?;
        hits.sort_by_key(|hit| hit.part.body);
        hits.dedup_by_key(|hit| hit.part.body);
        for hit in hits {
            // It may be a character's, or another thread may have destroyed it.
            let Some(def) = self.body(hit.part.body).ok().filter(|def| def.kind == BodyKind::Dynamic) else { continue };
            let away = -hit.normal;
            let strength =
                if hit.distance <= radius { 1.0 } else { (1.0 - (hit.distance - radius) / falloff).max(0.0) };
            let size = impulse_per_area * strength * def.shape.facing_area(def.pose.rotation.conjugate() * hit.normal);
            let impulse: Vec3 = away * size.clamp(-0.5 * MAX_FORCE, 0.5 * MAX_FORCE);
            _ = self.apply_impulse(hit.part.body, impulse, Some(hit.point));
        }
        Ok(())
    }
}
