//! The queries that need only a filter.

use glam::Vec3;

use super::{QueryFilter, World, WorldHit};
use crate::Result;
use crate::collision::{Frustum, Ray, Shape};
use crate::math::{Aabb, Pose};
use crate::physics::BodyId;

impl World {
    /// As [`Query::cast_ray`](super::Query::cast_ray).
    pub fn cast_ray(&self, ray: &Ray, filter: &QueryFilter) -> Result<Option<WorldHit>> {
        self.query(filter).cast_ray(ray)
    }

    /// As [`Query::cast_ray_any`](super::Query::cast_ray_any).
    pub fn cast_ray_any(&self, ray: &Ray, filter: &QueryFilter) -> Result<Option<WorldHit>> {
        self.query(filter).cast_ray_any(ray)
    }

    /// As [`Query::cast_ray_all`](super::Query::cast_ray_all).
    pub fn cast_ray_all(&self, ray: &Ray, filter: &QueryFilter, limit: usize, hits: &mut Vec<WorldHit>) -> Result<()> {
        self.query(filter).cast_ray_all(ray, limit, hits)
    }

    /// As [`Query::cast_rays`](super::Query::cast_rays).
    pub fn cast_rays(&self, rays: &[Ray], filter: &QueryFilter, hits: &mut Vec<Option<WorldHit>>) -> Result<()> {
        self.query(filter).cast_rays(rays, hits)
    }

    /// As [`Query::cast_shape`](super::Query::cast_shape).
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: &Pose,
        motion: Vec3,
        filter: &QueryFilter,
    ) -> Result<Option<WorldHit>> {
        self.query(filter).cast_shape(shape, pose, motion)
    }

    /// As [`Query::overlap_shape`](super::Query::overlap_shape).
    pub fn overlap_shape(
        &self,
        shape: &Shape,
        pose: &Pose,
        margin: f32,
        filter: &QueryFilter,
        hits: &mut Vec<WorldHit>,
    ) -> Result<()> {
        self.query(filter).overlap_shape(shape, pose, margin, hits)
    }

    /// As [`Query::bodies_in_box`](super::Query::bodies_in_box).
    pub fn bodies_in_box(&self, region: &Aabb, filter: &QueryFilter, bodies: &mut Vec<BodyId>) -> Result<()> {
        self.query(filter).bodies_in_box(region, bodies)
    }

    /// As [`Query::bodies_in_frustum`](super::Query::bodies_in_frustum).
    pub fn bodies_in_frustum(&self, frustum: &Frustum, filter: &QueryFilter, bodies: &mut Vec<BodyId>) -> Result<()> {
        self.query(filter).bodies_in_frustum(frustum, bodies)
    }
}
