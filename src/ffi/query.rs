//! Rays, casts and overlaps against a whole world.
//!
//! A query never waits for the solver. It sees every earlier edit unless a step is under way.

use libc::{c_void, size_t};

use super::body::HeftBody;
use super::collision::HeftFrustum;
use super::frame::HeftBodyPart;
use super::pointer::{Growable, In, Out};
use super::shape_handle::HeftShape;
use super::status::{HeftStatus, guard};
use super::value::{HeftAabb, HeftBool, HeftPose, HeftPosition, HeftRay, HeftVec3, check_reserved, read_bool};
use super::world::HeftWorld;
use crate::Result;
use crate::collision::{Ray, RayOptions};
use crate::physics::{BodyPart, Query, QueryFilter, World, WorldHit};

/// The most rays in one batch.
pub const HEFT_MAX_WORLD_RAYS: usize = 1048576;

/// Says whether a query may find a part. It may be asked several times, in any order, and must not throw. It may call
/// the world's getters and nothing else of it.
pub type HeftQueryCallback = Option<extern "C" fn(part: *const HeftBodyPart, context: *mut c_void) -> HeftBool>;

/// What a query of a world may find. Queries take null for the defaults.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftQueryFilter {
    /// Set by `heft_query_filter_init`.
    pub size: u32,
    /// Only bodies whose category has one of these bits. The default is all.
    pub mask: u32,
    /// A body to pass over, or null.
    pub ignore: HeftBody,
    /// A body to look at alone, or null.
    pub only: HeftBody,
    /// Whether sensors are found. By default they are not.
    pub sensors: HeftBool,
    /// Whether rays hit the backs of triangles.
    pub back_faces: HeftBool,
    /// Whether a ray that starts inside a solid hits it there.
    pub hit_from_inside: HeftBool,
    /// Zero.
    pub reserved: u32,
    /// A test of the caller's own, or null.
    pub accept: HeftQueryCallback,
    pub context: *mut c_void,
}

/// What a query of a world found. If it found nothing, all of this is zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftWorldHit {
    pub part: HeftBodyPart,
    /// The point on its surface.
    pub point: HeftPosition,
    /// Out of that surface.
    pub normal: HeftVec3,
    /// For a ray or a cast, how far it went. Otherwise the gap, which is negative for an overlap.
    pub distance: f32,
    /// The triangle of a mesh or a height field, for a ray or a cast.
    pub triangle: u32,
    /// Whether anything was found.
    pub found: HeftBool,
}

/// Fills `filter` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_query_filter_init(filter: Out<HeftQueryFilter>, size: size_t) -> HeftStatus {
    guard(|| filter.put_default(size))
}

/// Finds the nearest hit of a ray. `size` is the sizeof `hit`.
///
/// Like every query, it never waits for the solver, and sees every earlier edit unless a step is under way.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_cast_ray(
    world: HeftWorld,
    ray: In<HeftRay>,
    filter: In<HeftQueryFilter>,
    hit: Out<HeftWorldHit>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| {
        hit.put_sized("hit", size, || Ok(ask(world, filter, |query| query.cast_ray(&ray.read("ray")?.into()))?.into()))
    })
}

/// Finds any hit of a ray, which is quicker than finding the nearest. `size` is the sizeof `hit`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_cast_ray_any(
    world: HeftWorld,
    ray: In<HeftRay>,
    filter: In<HeftQueryFilter>,
    hit: Out<HeftWorldHit>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| {
        hit.put_sized("hit", size, || {
            Ok(ask(world, filter, |query| query.cast_ray_any(&ray.read("ray")?.into()))?.into())
        })
    })
}

/// Finds where a ray first meets each part, nearest first, and stops at `capacity` hits.
/// `stride` is the sizeof a hit.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_cast_ray_all(
    world: HeftWorld,
    ray: In<HeftRay>,
    filter: In<HeftQueryFilter>,
    hits: Out<HeftWorldHit>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let (hits, mut found) = (hits.records("hits", capacity, stride)?, Vec::new());
            ask(world, filter, |query| query.cast_ray_all(&ray.read("ray")?.into(), capacity, &mut found))?;
            Ok(hits.fill(found.into_iter().map(|hit| Some(hit).into())))
        })
    })
}

/// Finds the nearest hit of each of `count` rays, all against one state of the world. `stride` is the sizeof a hit.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_cast_rays(
    world: HeftWorld,
    rays: In<HeftRay>,
    count: size_t,
    filter: In<HeftQueryFilter>,
    hits: Out<HeftWorldHit>,
    stride: size_t,
) -> HeftStatus {
    world.with(|world| {
        let rays: Vec<Ray> = rays.slice("rays", count, HEFT_MAX_WORLD_RAYS)?.iter().map(|&ray| ray.into()).collect();
        let (hits, mut found) = (hits.records("hits", count, stride)?, Vec::new());
        ask(world, filter, |query| query.cast_rays(&rays, &mut found))?;
        hits.fill(found.into_iter().map(Into::into));
        Ok(())
    })
}

/// Finds the first thing that a shape meets as it moves without turning. `size` is the sizeof `hit`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_cast_shape(
    world: HeftWorld,
    shape: HeftShape,
    pose: In<HeftPose>,
    motion: HeftVec3,
    filter: In<HeftQueryFilter>,
    hit: Out<HeftWorldHit>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| {
        let (shape, pose) = (shape.get()?, pose.read("pose")?.into());
        hit.put_sized("hit", size, || {
            Ok(ask(world, filter, |query| query.cast_shape(&shape, &pose, motion.into()))?.into())
        })
    })
}

/// Finds the closest point of each part within `margin` of a shape, nearest first; with no margin, of those that
/// overlap it. `stride` is the sizeof a hit. `count` receives the full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_overlap_shape(
    world: HeftWorld,
    shape: HeftShape,
    pose: In<HeftPose>,
    margin: f32,
    filter: In<HeftQueryFilter>,
    hits: Out<HeftWorldHit>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let (hits, mut found) = (hits.records("hits", capacity, stride)?, Vec::new());
            ask(world, filter, |query| {
                query.overlap_shape(&shape.get()?, &pose.read("pose")?.into(), margin, &mut found)
            })?;
            Ok(hits.fill(found.into_iter().map(|hit| Some(hit).into())))
        })
    })
}

/// Moves a convex shape by `motion`, sliding along what it meets and out of what it overlaps, for a character of the
/// caller's own. `end` receives where it ends, and `hits` what it touches there, one for each of up to 8 directions.
/// Nothing in the world is moved.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_move_and_slide(
    world: HeftWorld,
    shape: HeftShape,
    pose: In<HeftPose>,
    motion: HeftVec3,
    filter: In<HeftQueryFilter>,
    end: Out<HeftPosition>,
    hits: Out<HeftWorldHit>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let (hits, mut found) = (hits.records("hits", capacity, stride)?, Vec::new());
            let (shape, pose) = (shape.get()?, pose.read("pose")?.into());
            end.put("end", || {
                Ok(ask(world, filter, |query| query.move_and_slide(&shape, &pose, motion.into(), &mut found))?.into())
            })?;
            Ok(hits.fill(found.into_iter().map(|hit| Some(hit).into())))
        })
    })
}

/// Finds the bodies whose boxes meet a box. `count` receives the full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_find_bodies_in_box(
    world: HeftWorld,
    region: In<HeftAabb>,
    filter: In<HeftQueryFilter>,
    bodies: Out<HeftBody>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let (bodies, mut found) = (bodies.records("bodies", capacity, size_of::<HeftBody>())?, Vec::new());
            ask(world, filter, |query| query.bodies_in_box(&region.read("region")?.into(), &mut found))?;
            Ok(bodies.fill(found.into_iter().map(Into::into)))
        })
    })
}

/// Finds the bodies that are at least partly inside a frustum. `count` receives the full number.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_find_bodies_in_frustum(
    world: HeftWorld,
    frustum: HeftFrustum,
    filter: In<HeftQueryFilter>,
    bodies: Out<HeftBody>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    world.with(|world| {
        count.put("count", || {
            let (bodies, mut found) = (bodies.records("bodies", capacity, size_of::<HeftBody>())?, Vec::new());
            ask(world, filter, |query| query.bodies_in_frustum(&frustum.get()?, &mut found))?;
            Ok(bodies.fill(found.into_iter().map(Into::into)))
        })
    })
}

impl Growable for HeftQueryFilter {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, accept);
}

impl Default for HeftQueryFilter {
    fn default() -> Self {
        let QueryFilter { mask, sensors, ray, .. } = QueryFilter::default();
        Self {
            size: 0,
            mask,
            ignore: HeftBody::default(),
            only: HeftBody::default(),
            sensors: sensors.into(),
            back_faces: ray.back_faces.into(),
            hit_from_inside: ray.hit_from_inside.into(),
            reserved: 0,
            accept: None,
            context: std::ptr::null_mut(),
        }
    }
}

#[inline]
fn ask<T>(world: &World, filter: In<HeftQueryFilter>, ask: impl FnOnce(Query<'_>) -> Result<T>) -> Result<T> {
    let filter = filter.read_def_or_default("filter")?;
    let plain = read_filter(&filter)?;
    match filter.accept {
        Some(accept) => ask(world.query(&plain).accepting(&|part: BodyPart| accept(&part.into(), filter.context) != 0)),
        None => ask(world.query(&plain)),
    }
}

#[inline]
fn read_filter(filter: &HeftQueryFilter) -> Result<QueryFilter> {
    check_reserved(filter.reserved)?;
    Ok(QueryFilter {
        mask: filter.mask,
        sensors: read_bool("sensors", filter.sensors)?,
        ignore: filter.ignore.optional(),
        only: filter.only.optional(),
        ray: RayOptions {
            back_faces: read_bool("back_faces", filter.back_faces)?,
            hit_from_inside: read_bool("hit_from_inside", filter.hit_from_inside)?,
        },
    })
}

impl From<Option<WorldHit>> for HeftWorldHit {
    #[inline]
    fn from(hit: Option<WorldHit>) -> Self {
        let Some(WorldHit { part, triangle, point, normal, distance }) = hit else { return Self::default() };
        Self { part: part.into(), point: point.into(), normal: normal.into(), distance, triangle, found: 1 }
    }
}
