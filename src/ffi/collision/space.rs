//! Spaces of geoms, and questions about all that they hold.

use std::sync::Arc;

use libc::size_t;
use parking_lot::RwLock;

use super::frustum::HeftFrustum;
use super::geom::HeftGeom;
use super::query::{HeftHit, HeftPlaced, HeftRayMode, HeftRayOptions, read_mode, read_motion, read_rays};
use crate::Result;
use crate::collision::{GeomId, Ray, RayHit, Space};
use crate::ffi::handle::Table;
use crate::ffi::pointer::{In, Out};
use crate::ffi::status::{HeftStatus, guard};
use crate::ffi::value::{HeftRay, HeftVec3};
use crate::ffi::world::HeftWorld;
use crate::physics::BodyId;

static SPACES: Table<Arc<RwLock<Space>>> = Table::new("space", 3);

/// A collection of geoms that can be searched. Zero is no space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftSpace {
    pub id: u64,
}

/// Two geoms whose bounds overlap.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftGeomPair {
    pub a: HeftGeom,
    pub b: HeftGeom,
}

impl HeftSpace {
    pub(super) fn with(self, call: impl FnOnce(&Space) -> Result<()>) -> HeftStatus {
        guard(|| call(&SPACES.get(self.id)?.read()))
    }

    pub(super) fn change(self, call: impl FnOnce(&mut Space) -> Result<()>) -> HeftStatus {
        guard(|| call(&mut SPACES.get(self.id)?.write()))
    }
}

/// Makes an empty space.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_create(space: Out<HeftSpace>) -> HeftStatus {
    guard(|| space.put("space", || SPACES.insert(Arc::default()).map(|id| HeftSpace { id })))
}

/// Destroys a space and its geoms.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_destroy(space: HeftSpace) -> HeftStatus {
    guard(|| SPACES.remove(space.id).map(drop))
}

/// Moves each geom whose body is one of a world's to that body's pose.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_follow_world(space: HeftSpace, world: HeftWorld) -> HeftStatus {
    world.with(|world| {
        let pose_of = |body| world.body_state(BodyId::from_bits(body)).ok().map(|state| state.pose);
        SPACES.get(space.id)?.write().follow_bodies(pose_of);
        Ok(())
    })
}

/// Lists the geoms of a space. `count` receives the full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_get_geoms(
    space: HeftSpace,
    geoms: Out<HeftGeom>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    space.with(|space| list_geoms(geoms, capacity, count, |add| space.geoms().for_each(|(id, _)| add(id))))
}

/// Finds the pairs of geoms whose bounds overlap, if either one's collide bits have a category of the other and they
/// do not follow the same body. Each `a` is of `space` and each `b` of `other`, which may be the same space. `count`
/// receives the full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_find_pairs(
    space: HeftSpace,
    other: HeftSpace,
    pairs: Out<HeftGeomPair>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    guard(|| {
        let (first, second) = (SPACES.get(space.id)?, SPACES.get(other.id)?);
        let mut pairs = pairs.records("pairs", capacity, size_of::<HeftGeomPair>())?;
        count.put("count", || {
            let add = |a: GeomId, b: GeomId| pairs.push(HeftGeomPair { a: a.into(), b: b.into() });
            // These readers do not queue behind writers, so two of them cannot deadlock by locking in opposite orders.
            if space == other {
                first.read().visit_pairs(add);
            } else {
                first.read_recursive().visit_pairs_with(&second.read_recursive(), add);
            }
            Ok(pairs.count())
        })
    })
}

/// Finds the geoms that overlap a shape and have a category in `mask`. `count` receives the full number, which may
/// exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_find_overlapping(
    space: HeftSpace,
    placed: In<HeftPlaced>,
    mask: u32,
    geoms: Out<HeftGeom>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    space.with(|space| {
        let (shape, pose) = placed.shape_and_pose("placed")?;
        list_geoms(geoms, capacity, count, |add| space.visit_overlapping(&shape.at(pose), mask, add))
    })
}

/// Finds the geoms that are at least partly in a frustum and have a category in `mask`. `count` receives the full
/// number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_find_in_frustum(
    space: HeftSpace,
    frustum: HeftFrustum,
    mask: u32,
    geoms: Out<HeftGeom>,
    capacity: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    space.with(|space| {
        let frustum = frustum.get()?;
        list_geoms(geoms, capacity, count, |add| space.visit_seen(&frustum, mask, add))
    })
}

/// The hits of a ray in a space. `stride` is the sizeof a hit. `count` receives the full number, which may exceed
/// `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_cast_ray(
    space: HeftSpace,
    ray: In<HeftRay>,
    mode: HeftRayMode,
    options: In<HeftRayOptions>,
    hits: Out<HeftHit>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    space.with(|space| {
        let (ray, (options, mask)) = (Ray::from(ray.read("ray")?).validated()?, options.options_and_mask()?);
        let (hits, mut found) = (hits.records("hits", capacity, stride)?, Vec::new());
        space.cast_ray(&ray, read_mode(mode)?, &options, mask, &mut found);
        count.put("count", || Ok(hits.fill(found.into_iter().map(|hit| hit_on_geom(&ray, hit)))))
    })
}

/// The first hit of each of `count` rays in a space. `stride` is the sizeof a hit.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_cast_rays(
    space: HeftSpace,
    rays: In<HeftRay>,
    count: size_t,
    options: In<HeftRayOptions>,
    hits: Out<HeftHit>,
    stride: size_t,
) -> HeftStatus {
    space.with(|space| {
        let (rays, (options, mask), hits) =
            (read_rays(rays, count)?, options.options_and_mask()?, hits.records("hits", count, stride)?);
        let found = rays.iter().zip(space.cast_rays(&rays, &options, mask));
        hits.fill(found.map(|(ray, hit)| hit.map(|hit| hit_on_geom(ray, hit)).unwrap_or_default()));
        Ok(())
    })
}

/// The first geom with a category in `mask` that a shape touches as it shifts by `motion`. `size` is the sizeof `hit`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_space_sweep(
    space: HeftSpace,
    moving: In<HeftPlaced>,
    motion: HeftVec3,
    mask: u32,
    hit: Out<HeftHit>,
    size: size_t,
) -> HeftStatus {
    space.with(|space| {
        let (shape, pose) = moving.shape_and_pose("moving")?;
        let first = space.sweep(&shape.at(pose), read_motion(motion)?, mask);
        hit.put_sized("hit", size, || {
            Ok(first.map(|(id, hit)| HeftHit { geom: id.into(), ..hit.into() }).unwrap_or_default())
        })
    })
}

fn hit_on_geom(ray: &Ray, (id, hit): (GeomId, RayHit)) -> HeftHit {
    HeftHit { geom: id.into(), ..HeftHit::along(ray, &hit) }
}

fn list_geoms(
    geoms: Out<HeftGeom>,
    capacity: usize,
    count: Out<usize>,
    find: impl FnOnce(&mut dyn FnMut(GeomId)),
) -> Result<()> {
    count.put("count", || {
        let mut geoms = geoms.records("geoms", capacity, size_of::<HeftGeom>())?;
        find(&mut |id| geoms.push(id.into()));
        Ok(geoms.count())
    })
}
