//! Rays, casts and overlaps against a whole world.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};

use super::World;
use crate::collision::{Closest, Frustum, Piece, Ray, RayHit, RayOptions, Shape, closest_points};
use crate::error::{check_range, check_vector};
use crate::math::{Aabb, MAX_COORDINATE_M, Pose};
use crate::physics::scene::{Collider, Scene};
use crate::physics::{BodyId, BodyPart};
use crate::{Error, Result};

/// What a query may find.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct QueryFilter {
    /// Only bodies whose category has one of these bits.
    pub mask: u32,
    /// Whether sensors are found. By default they are not.
    pub sensors: bool,
    /// A body to pass over.
    pub ignore: Option<BodyId>,
    /// A body to look at alone.
    pub only: Option<BodyId>,
    /// How rays treat back faces and insides.
    pub ray: RayOptions,
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self { mask: u32::MAX, sensors: false, ignore: None, only: None, ray: RayOptions::default() }
    }
}

/// What a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldHit {
    /// The body, and the part of it.
    pub part: BodyPart,
    /// The triangle of a mesh or a height field, for a ray or a cast.
    pub triangle: u32,
    /// The point on its surface.
    pub point: DVec3,
    /// Out of that surface.
    pub normal: Vec3,
    /// For a ray or a cast, how far it went. Otherwise the gap, which is negative for an overlap.
    pub distance: f32,
}

/// Queries of one world with one filter, from [`World::query`].
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub(super) world: &'a World,
    filter: &'a QueryFilter,
    accept: Option<&'a dyn Fn(BodyPart) -> bool>,
}

impl World {
    /// Starts a query that can be given a test of the caller's own.
    #[inline]
    pub fn query<'a>(&'a self, filter: &'a QueryFilter) -> Query<'a> {
        Query { world: self, filter, accept: None }
    }
}

impl<'a> Query<'a> {
    /// Finds only the parts for which `accept` holds. It may be asked several times, in any order, and may call the
    /// world's getters and nothing else of it.
    #[must_use]
    pub fn accepting(self, accept: &'a dyn Fn(BodyPart) -> bool) -> Self {
        Self { accept: Some(accept), ..self }
    }

    #[inline]
    fn accepts(&self, part: BodyPart) -> bool {
        self.accept.is_none_or(|accept| accept(part))
    }

    #[inline]
    fn admits(&self, collider: &Collider) -> bool {
        let filter = self.filter;
        collider.filter.category & filter.mask != 0
            && filter.ignore != Some(collider.id)
            && (filter.sensors || !collider.sensor)
    }

    #[inline]
    fn admitted_part(&self, collider: &Collider, child: u32) -> Option<BodyPart> {
        Some(collider.part(child)).filter(|&part| (self.filter.sensors || !part.sensor) && self.accepts(part))
    }
}

impl Query<'_> {
    /// The nearest hit of a ray.
    pub fn cast_ray(&self, ray: &Ray) -> Result<Option<WorldHit>> {
        Ok(self.world.current_scene()?.nearest_hit(&ray.validated()?, self))
    }

    /// Some hit of a ray, which is quicker to find than the nearest.
    pub fn cast_ray_any(&self, ray: &Ray) -> Result<Option<WorldHit>> {
        let mut any = None;
        self.world.current_scene()?.visit_ray_hits(&ray.validated()?, self, |part, hit| {
            any = Some(WorldHit::of_ray(ray, part, hit));
            -1.0
        });
        Ok(any)
    }

    /// Fills `hits` with the nearest hit on each part that a ray meets: nearest first, and at most `limit`.
    pub fn cast_ray_all(&self, ray: &Ray, limit: usize, hits: &mut Vec<WorldHit>) -> Result<()> {
        let (scene, ray) = (self.world.current_scene()?, ray.validated()?);
        let length = ray.start.distance(ray.end) as f32;
        hits.clear();
        let (mut farthest, mut kept) = (if limit == 0 { -1.0 } else { 1.0 }, 0);
        scene.visit_ray_hits(&ray, self, |part, hit| {
            hits.push(WorldHit::of_ray(&ray, part, hit));
            if hits.len() >= limit.max(kept + kept / 4) {
                kept = keep_nearest(hits, limit);
                if let Some(last) = hits.last().filter(|_| kept == limit) {
                    farthest = (last.distance / length * (1.0 + 1.0e-6)).min(1.0);
                }
            }
            farthest
        });
        keep_nearest(hits, limit);
        Ok(())
    }

    /// Fills `hits` with the nearest hit of each ray, all against one state of the world.
    pub fn cast_rays(&self, rays: &[Ray], hits: &mut Vec<Option<WorldHit>>) -> Result<()> {
        rays.iter().try_for_each(|ray| ray.validated().map(drop))?;
        let scene = self.world.current_scene()?;
        hits.clear();
        hits.extend(rays.iter().map(|ray| scene.nearest_hit(ray, self)));
        Ok(())
    }

    /// The first thing that a shape meets as it moves without turning.
    ///
    /// What it touches from the start is a hit only if the motion leads further in.
    pub fn cast_shape(&self, shape: &Shape, pose: &Pose, motion: Vec3) -> Result<Option<WorldHit>> {
        check_vector("a cast's motion", motion, MAX_COORDINATE_M as f32)?;
        Ok(self.cast_shape_in(&*self.world.current_scene()?, shape, pose.validated()?, motion))
    }

    pub(super) fn cast_shape_in(&self, scene: &Scene, shape: &Shape, pose: Pose, motion: Vec3) -> Option<WorldHit> {
        let (moving, mut first) = (shape.at(pose), None::<(f32, WorldHit)>);
        scene.visit_overlapping(&shape.aabb(&moving.pose).swept(motion), self, |collider| {
            let admits = |child| self.admitted_part(collider, child).is_some();
            let limit = first.map_or(1.0, |(fraction, _)| fraction);
            let Some(cast) = moving.cast(motion, &collider.shape.at(collider.pose), limit, &admits) else { return };
            let (part, distance) = (collider.part(cast.part.child), cast.fraction * motion.length());
            let hit = WorldHit { part, triangle: cast.part.triangle, point: cast.point, normal: cast.normal, distance };
            if first.is_none_or(|(_, first)| hit.order(&first).is_lt()) {
                first = Some((cast.fraction, hit));
            }
        });
        first.map(|(_, hit)| hit)
    }

    /// Fills `hits` with the closest point of each part within `margin` of a shape, nearest first.
    ///
    /// With no margin, those are the parts that overlap it. Of a mesh, only the surface counts.
    pub fn overlap_shape(&self, shape: &Shape, pose: &Pose, margin: f32, hits: &mut Vec<WorldHit>) -> Result<()> {
        check_range("the margin", margin, 0.0, MAX_COORDINATE_M as f32)?;
        let (scene, pose) = (self.world.current_scene()?, pose.validated()?);
        hits.clear();
        let mut kept = 0;
        scene.visit_piece_pairs(shape, &pose, margin, self, |own, other, part| {
            let Closest { distance, point_b, normal, .. } = closest_points(own, other);
            let hit =
                WorldHit { part, triangle: 0, point: pose.position + point_b.as_dvec3(), normal: -normal, distance };
            hits.extend((distance <= margin).then_some(hit));
            if hits.len() > 2 * kept {
                kept = keep_nearest(hits, usize::MAX);
            }
        });
        keep_nearest(hits, usize::MAX);
        Ok(())
    }

    /// Fills `bodies` with those whose boxes meet a box, in the order of their handles.
    pub fn bodies_in_box(&self, region: &Aabb, bodies: &mut Vec<BodyId>) -> Result<()> {
        if !region.min.cmple(region.max).all() {
            return Err(Error::invalid("a box's lower corner must not be above its upper one, nor either be NaN"));
        }
        let scene = self.world.current_scene()?;
        bodies.clear();
        scene.visit_overlapping(region, self, |collider| {
            bodies.extend((collider.aabb().overlaps(region) && self.accepts(collider.whole())).then_some(collider.id))
        });
        bodies.sort_unstable();
        Ok(())
    }

    /// Fills `bodies` with those that are at least partly inside a frustum, in the order of their handles.
    pub fn bodies_in_frustum(&self, frustum: &Frustum, bodies: &mut Vec<BodyId>) -> Result<()> {
        let scene = self.world.current_scene()?;
        bodies.clear();
        let mut visit = |body: u32| {
            let collider = &scene[body];
            let is_wanted = self.admits(collider) && self.filter.only.is_none_or(|only| only == collider.id);
            bodies.extend(
                (is_wanted && self.accepts(collider.whole()) && frustum.sees(&collider.shape.at(collider.pose)))
                    .then_some(collider.id),
            );
        };
        [&scene.fixed, &scene.moving]
            .into_iter()
            .for_each(|tree| tree.filtered(|aabb| frustum.may_see(aabb), &mut visit));
        bodies.sort_unstable();
        Ok(())
    }
}

impl WorldHit {
    #[inline]
    fn of_ray(ray: &Ray, part: BodyPart, RayHit { fraction, normal, triangle, .. }: RayHit) -> Self {
        Self {
            part,
            triangle,
            point: ray.point_at(fraction),
            normal,
            distance: fraction * ray.start.distance(ray.end) as f32,
        }
    }

    /// Ties are broken by handle, so that no answer depends on the shape of a tree.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        self.distance
            .total_cmp(&other.distance)
            .then((self.part.body, self.part.child).cmp(&(other.part.body, other.part.child)))
    }
}

/// Leaves the nearest hit on each part, nearest first and at most `limit`. Returns how many that is.
fn keep_nearest(hits: &mut Vec<WorldHit>, limit: usize) -> usize {
    let name = |hit: &WorldHit| (hit.part.body, hit.part.user_data);
    hits.sort_unstable_by(|a, b| name(a).cmp(&name(b)).then_with(|| a.order(b)));
    hits.dedup_by_key(|hit| name(hit));
    hits.sort_unstable_by(WorldHit::order);
    hits.truncate(limit);
    hits.len()
}

impl Scene {
    #[inline]
    fn nearest_hit(&self, ray: &Ray, query: &Query<'_>) -> Option<WorldHit> {
        let mut nearest: Option<(BodyPart, RayHit)> = None;
        self.visit_ray_hits(ray, query, |part, hit| {
            if nearest.is_none_or(|(best, best_hit)| (hit.fraction, part.body) < (best_hit.fraction, best.body)) {
                nearest = Some((part, hit));
            }
            hit.fraction
        });
        nearest.map(|(part, hit)| WorldHit::of_ray(ray, part, hit))
    }

    /// `visit` returns the fraction beyond which no more hits are wanted.
    #[inline]
    fn visit_ray_hits(&self, ray: &Ray, query: &Query<'_>, mut visit: impl FnMut(BodyPart, RayHit) -> f32) {
        let mut cast = |body: u32, mut max_fraction: f32| {
            let collider = &self[body];
            if query.admits(collider) {
                let limit = max_fraction;
                let report = |hit: RayHit| {
                    max_fraction =
                        query.admitted_part(collider, hit.child).map_or(max_fraction, |part| visit(part, hit));
                    max_fraction
                };
                match collider.as_convex() {
                    Some(convex) => convex.visit_ray_hits(&collider.pose, ray, &query.filter.ray, limit, report),
                    None => collider.shape.visit_ray_hits(&collider.pose, ray, &query.filter.ray, limit, report),
                }
            }
            max_fraction
        };
        if let Some(only) = query.filter.only {
            if self.named(only).is_some() {
                cast(only.index(), 1.0);
            }
            return;
        }
        let (origin, motion) = (ray.start.as_vec3(), (ray.end - ray.start).as_vec3());
        let max_fraction = self.fixed.cast(origin, motion, Vec3::ZERO, 1.0, &mut cast);
        self.moving.cast(origin, motion, Vec3::ZERO, max_fraction, &mut cast);
    }

    fn visit_overlapping(&self, region: &Aabb, query: &Query<'_>, mut visit: impl FnMut(&Collider)) {
        let mut visit = |body: u32| Some(&self[body]).filter(|collider| query.admits(collider)).map_or((), &mut visit);
        match query.filter.only {
            Some(only) => self.named(only).map_or((), |_| visit(only.index())),
            None => {
                [&self.fixed, &self.moving].into_iter().for_each(|tree| tree.for_each_overlapping(region, &mut visit))
            }
        }
    }

    /// Visits each piece of `shape` with each piece of the world within `reach` of it, measured from its position.
    pub(super) fn visit_piece_pairs(
        &self,
        shape: &Shape,
        pose: &Pose,
        reach: f32,
        query: &Query<'_>,
        mut visit: impl FnMut(&Piece<'_>, &Piece<'_>, BodyPart),
    ) {
        let origin = pose.position;
        shape.visit_pieces(pose, origin, &shape.aabb_in(&pose.frame_from(origin)).grown(1.0), |own| {
            let region = own.aabb().grown(reach);
            self.visit_overlapping(&region.offset(origin), query, |collider| {
                collider.shape.visit_pieces(&collider.pose, origin, &region, |other| {
                    query.admitted_part(collider, other.child).into_iter().for_each(|part| visit(&own, &other, part));
                });
            });
        });
    }
}
