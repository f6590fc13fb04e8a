//! Rays against shapes.

use glam::{DVec3, Vec3};

use super::ray_convex::{Span, hit_triangle, span_through};
use crate::collision::effort::{CHILD_STEPS, DESCENT_STEPS, TRIANGLES_PER_STEP, add_steps};
use crate::collision::{Convex, Geometry, Shape};
use crate::math::Pose;
use crate::{Error, Result};

/// A finite segment in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ray {
    /// Where it starts, at fraction 0.
    pub start: DVec3,
    /// Where it ends, at fraction 1.
    pub end: DVec3,
}

impl Ray {
    /// A ray from its ends.
    pub const fn new(start: DVec3, end: DVec3) -> Self {
        Self { start, end }
    }

    /// The point some fraction of the way along.
    #[inline]
    pub fn point_at(&self, fraction: f32) -> DVec3 {
        self.start + (self.end - self.start) * f64::from(fraction)
    }

    /// Refuses a ray with an end that is not finite or is too far out.
    pub fn validated(self) -> Result<Self> {
        let check = |position| Pose { position, ..Pose::IDENTITY }.validated();
        check(self.start).and(check(self.end)).map_err(|error| Error::invalid(format!("a ray's end: {error}")))?;
        Ok(self)
    }
}

/// What counts as a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RayOptions {
    /// Whether to report where the ray leaves a solid, a solid mesh or the ground. Other meshes are always hit from
    /// both sides.
    pub back_faces: bool,
    /// Whether a ray that starts inside a solid hits it at fraction 0, with a normal against the ray.
    pub hit_from_inside: bool,
}

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RayHit {
    /// How far along the ray, from 0 to 1.
    pub fraction: f32,
    /// The unit normal of the surface in world axes, on the side that the ray came from.
    pub normal: Vec3,
    /// The top-level child of a compound, or else zero.
    pub child: u32,
    /// The triangle of a mesh or a height field, or else zero.
    pub triangle: u32,
}

impl Shape {
    /// The first hit along a ray.
    pub fn cast_ray(&self, pose: &Pose, ray: &Ray, options: &RayOptions) -> Option<RayHit> {
        let mut first = None;
        self.visit_ray_hits(pose, ray, options, 1.0, |hit| first.insert(hit).fraction);
        first
    }

    /// Some hit along a ray, which is quicker to find than the first.
    pub fn cast_ray_any(&self, pose: &Pose, ray: &Ray, options: &RayOptions) -> Option<RayHit> {
        let mut any = None;
        self.visit_ray_hits(pose, ray, options, 1.0, |hit| {
            any = Some(hit);
            -1.0
        });
        any
    }

    /// Every hit along a ray, nearest first. Triangles that share the edge that is hit count once.
    pub fn cast_ray_all(&self, pose: &Pose, ray: &Ray, options: &RayOptions) -> Vec<RayHit> {
        let mut hits = Vec::new();
        self.visit_ray_hits(pose, ray, options, 1.0, |hit| {
            hits.push(hit);
            1.0
        });
        hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction).then((a.child, a.triangle).cmp(&(b.child, b.triangle))));
        hits.dedup_by(|a, b| a.child == b.child && a.triangle != b.triangle && a.fraction - b.fraction < 1.0e-6);
        hits
    }

    /// Calls `visit` with hits up to `max_fraction`, in no set order. It returns the fraction beyond which no more
    /// hits are wanted, or a negative number to stop.
    #[inline]
    pub fn visit_ray_hits(
        &self,
        pose: &Pose,
        ray: &Ray,
        options: &RayOptions,
        max_fraction: f32,
        mut visit: impl FnMut(RayHit) -> f32,
    ) {
        let mut caster = Caster { options, max_fraction, visit: &mut visit };
        match self.as_convex() {
            Some(convex) => caster.convex(&convex, pose, ray),
            None => caster.composite(self, pose, ray),
        }
    }
}

impl Convex<'_> {
    /// As [`Shape::visit_ray_hits`].
    #[inline]
    pub(crate) fn visit_ray_hits(
        &self,
        pose: &Pose,
        ray: &Ray,
        options: &RayOptions,
        max_fraction: f32,
        mut visit: impl FnMut(RayHit) -> f32,
    ) {
        Caster { options, max_fraction, visit: &mut visit }.convex(self, pose, ray);
    }
}

struct Caster<'a> {
    options: &'a RayOptions,
    max_fraction: f32,
    visit: &'a mut dyn FnMut(RayHit) -> f32,
}

impl Caster<'_> {
    #[inline(always)]
    fn report(&mut self, fraction: f32, normal: Vec3, triangle: u32) {
        if fraction <= self.max_fraction {
            self.max_fraction = (self.visit)(RayHit { fraction, normal, child: 0, triangle }).min(self.max_fraction);
        }
    }

    fn report_inside(&mut self, ray: &Ray) {
        self.report(0.0, (ray.start - ray.end).normalize_or(DVec3::Z).as_vec3(), 0);
    }

    #[inline(always)]
    fn convex(&mut self, convex: &Convex, pose: &Pose, ray: &Ray) {
        let frame = pose.frame_from(ray.start);
        let (start, motion) = (frame.local_point(Vec3::ZERO), frame.local_vector((ray.end - ray.start).as_vec3()));
        let Some(Span { entry, exit }) = span_through(convex, start, motion) else { return };
        if entry.fraction >= 0.0 {
            self.report(entry.fraction, frame.rotation * entry.normal, 0);
        } else if self.options.hit_from_inside {
            self.report_inside(ray);
        }
        // A ray that only grazes the solid meets its front and nothing else.
        if self.options.back_faces && exit.fraction > entry.fraction {
            self.report(exit.fraction, frame.rotation * -exit.normal, 0);
        }
    }

    fn composite(&mut self, shape: &Shape, pose: &Pose, ray: &Ray) {
        let turn_back = pose.rotation.as_dquat().conjugate();
        let (start, motion) = (turn_back * (ray.start - pose.position), turn_back * (ray.end - ray.start));
        let (near_start, near_motion) = (start.as_vec3(), motion.as_vec3());
        let is_solid = matches!(shape.geometry(), Geometry::Mesh(_) | Geometry::HeightField(_));
        if is_solid && self.options.hit_from_inside && shape.contains_point(pose, ray.start) {
            self.report_inside(ray);
        }
        let (back_faces, max_fraction) = (self.options.back_faces, self.max_fraction);
        let mut report_triangle = |hit: Option<(f32, Vec3)>, id: u32, is_two_sided: bool| {
            if let Some((fraction, normal)) = hit.filter(|hit| is_two_sided || hit.1.dot(near_motion) < 0.0) {
                let normal = normal.normalize_or(Vec3::Z) * -1.0f32.copysign(normal.dot(near_motion));
                self.report(fraction, pose.rotation * normal, id);
            }
            self.max_fraction
        };
        match shape.geometry() {
            _ if max_fraction < 0.0 => {}
            Geometry::Mesh(mesh) => {
                let mut tried = 0;
                mesh.cast(near_start, near_motion, Vec3::ZERO, max_fraction, |id, limit| {
                    tried += 1;
                    let hit = hit_triangle(mesh.corners(id), start, motion, limit);
                    report_triangle(hit, id, back_faces || !mesh.is_solid())
                });
                add_steps(DESCENT_STEPS + tried / TRIANGLES_PER_STEP);
            }
            Geometry::HeightField(field) => {
                field.cast(start, motion, max_fraction, &mut |id, hit| report_triangle(Some(hit), id, back_faces));
            }
            Geometry::Compound(compound) => {
                _ = compound.tree().cast(near_start, near_motion, Vec3::ZERO, max_fraction, |child, _| {
                    add_steps(CHILD_STEPS);
                    let placed = &compound.children()[child as usize];
                    placed.shape.visit_ray_hits(
                        &pose.compose(&placed.pose),
                        ray,
                        self.options,
                        self.max_fraction,
                        |hit| {
                            self.max_fraction = (self.visit)(RayHit { child, ..hit }).min(self.max_fraction);
                            self.max_fraction
                        },
                    );
                    self.max_fraction
                })
            }
            Geometry::Aabb(bounds) => {
                let centered = Pose { position: pose.point(bounds.center()), ..*pose };
                self.convex(&Convex::Cuboid { half_extents: bounds.half_extents() }, &centered, ray);
            }
            // A ray shape has no thickness to hit.
            _ => {}
        }
    }
}
