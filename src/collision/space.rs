//! Collections of geoms that can be searched.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec3;

use super::{Frustum, Geom, MAX_GEOMS, Placed, Ray, RayHit, RayOptions, SweepHit, Tree};
use crate::error::check_count;
use crate::math::{Aabb, Pose};
use crate::{Error, Result};

/// Geoms of every space are numbered from one count, so that a stale or foreign handle matches nothing.
static NEXT_SERIAL: AtomicU32 = AtomicU32::new(1);

/// Names a geom in a [`Space`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GeomId {
    index: u32,
    serial: u32,
}

impl GeomId {
    /// The handle as one number, which is never zero.
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.index)
    }

    /// The handle that [`GeomId::to_bits`] gave.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, serial: (bits >> 32) as u32 }
    }
}

/// Which hits a ray reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RayMode {
    /// The first.
    #[default]
    Closest,
    /// Whichever is found first, which is quickest.
    Any,
    /// All of them, nearest first.
    All,
}

/// Geoms in a tree. Each query takes a mask, and sees only geoms that have one of its categories.
#[derive(Clone, Debug, Default)]
pub struct Space {
    slots: Vec<Option<(GeomId, Geom)>>,
    free: Vec<u32>,
    tree: Tree,
}

impl Space {
    /// Adds a geom.
    pub fn insert(&mut self, geom: Geom) -> Result<GeomId> {
        check_count("geoms in a space", self.tree.len() + 1, MAX_GEOMS)?;
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let id = GeomId { index, serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed).max(1) };
        self.tree.insert(index, geom.aabb());
        self.slots[index as usize] = Some((id, geom));
        Ok(id)
    }

    /// Takes a geom out.
    pub fn remove(&mut self, id: GeomId) -> Result<Geom> {
        let geom = self.get(id)?.clone();
        self.slots[id.index as usize] = None;
        self.tree.remove(id.index);
        self.free.push(id.index);
        Ok(geom)
    }

    /// A geom.
    pub fn get(&self, id: GeomId) -> Result<&Geom> {
        match self.slots.get(id.index as usize) {
            Some(Some((held, geom))) if *held == id => Ok(geom),
            _ => Err(Error::StaleHandle("geom")),
        }
    }

    /// Changes a geom. If `change` fails, the geom stays as it was.
    pub fn update(&mut self, id: GeomId, change: impl FnOnce(&mut Geom) -> Result<()>) -> Result<()> {
        let mut geom = self.get(id)?.clone();
        change(&mut geom)?;
        self.tree.update(id.index, geom.aabb());
        self.slots[id.index as usize] = Some((id, geom));
        Ok(())
    }

    /// Moves each geom that has a body to that body's pose. One whose body has no valid pose stays where it is.
    pub fn follow_bodies(&mut self, mut pose_of: impl FnMut(u64) -> Option<Pose>) {
        for (id, geom) in self.slots.iter_mut().flatten() {
            let moved = geom.body.and_then(&mut pose_of).filter(|&pose| pose != geom.anchor());
            if moved.is_some_and(|pose| geom.set_anchor(pose).is_ok()) {
                self.tree.update(id.index, geom.aabb());
            }
        }
    }

    /// Every geom.
    pub fn geoms(&self) -> impl Iterator<Item = (GeomId, &Geom)> {
        self.slots.iter().flatten().map(|(id, geom)| (*id, geom))
    }

    /// Calls `visit` once for each pair of geoms whose bounds overlap and that [may collide](Geom::may_collide_with).
    pub fn visit_pairs(&self, mut visit: impl FnMut(GeomId, GeomId)) {
        self.visit_pairs_with(self, |a, b| {
            if a < b {
                visit(a, b);
            }
        });
    }

    /// As [`Space::visit_pairs`], for a geom of this space and one of another.
    pub fn visit_pairs_with(&self, other: &Self, mut visit: impl FnMut(GeomId, GeomId)) {
        for (id, geom) in self.geoms() {
            other.tree.for_each_overlapping(&geom.aabb(), |index| {
                if let Some((second, _)) =
                    other.slots[index as usize].as_ref().filter(|slot| geom.may_collide_with(&slot.1))
                {
                    visit(id, *second);
                }
            });
        }
    }

    /// Calls `visit` for each geom that overlaps a shape.
    pub fn visit_overlapping(&self, placed: &Placed, mask: u32, mut visit: impl FnMut(GeomId)) {
        self.tree.for_each_overlapping(&placed.shape.filled_aabb(&placed.pose), |index| {
            if let Some((id, _)) = self.matching(index, mask).filter(|(_, geom)| placed.overlaps(&geom.placed())) {
                visit(id);
            }
        });
    }

    /// Calls `visit` for each geom that is at least partly inside a frustum.
    pub fn visit_seen(&self, frustum: &Frustum, mask: u32, mut visit: impl FnMut(GeomId)) {
        self.tree.filtered(
            |bounds| frustum.may_see(bounds),
            |index| {
                if let Some((id, _)) = self.matching(index, mask).filter(|(_, geom)| frustum.sees(&geom.placed())) {
                    visit(id);
                }
            },
        );
    }

    /// Appends the hits along a ray to `hits`.
    pub fn cast_ray(
        &self,
        ray: &Ray,
        mode: RayMode,
        options: &RayOptions,
        mask: u32,
        hits: &mut Vec<(GeomId, RayHit)>,
    ) {
        let first = hits.len();
        let point = Aabb::new(Vec3::ZERO, Vec3::ZERO).offset(ray.start);
        self.cast(&point, (ray.end - ray.start).as_vec3(), mask, |id, geom, mut limit| {
            if mode == RayMode::All {
                hits.extend(geom.shape().cast_ray_all(&geom.pose(), ray, options).into_iter().map(|hit| (id, hit)));
                return limit;
            }
            geom.shape().visit_ray_hits(&geom.pose(), ray, options, limit, |hit| {
                hits.truncate(first);
                hits.push((id, hit));
                limit = if mode == RayMode::Any { -1.0 } else { hit.fraction };
                limit
            });
            limit
        });
        hits[first..].sort_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
    }

    /// The first hit along each of several rays.
    pub fn cast_rays(&self, rays: &[Ray], options: &RayOptions, mask: u32) -> Vec<Option<(GeomId, RayHit)>> {
        let mut hits = Vec::new();
        let first_hit = |ray| {
            self.cast_ray(ray, RayMode::Closest, options, mask, &mut hits);
            hits.pop()
        };
        rays.iter().map(first_hit).collect()
    }

    /// The first geom that a shape touches as it shifts by `motion`.
    pub fn sweep(&self, placed: &Placed, motion: Vec3, mask: u32) -> Option<(GeomId, SweepHit)> {
        let mut first = None;
        self.cast(&placed.shape.filled_aabb(&placed.pose), motion, mask, |id, geom, limit| {
            let hit = placed.sweep(motion, &geom.placed()).filter(|hit| hit.fraction <= limit);
            hit.map_or(limit, |hit| first.insert((id, hit)).1.fraction)
        });
        first
    }

    fn cast(&self, bounds: &Aabb, motion: Vec3, mask: u32, mut visit: impl FnMut(GeomId, &Geom, f32) -> f32) {
        self.tree.cast(bounds.center(), motion, bounds.half_extents(), 1.0, |index, limit| {
            self.matching(index, mask).map_or(limit, |(id, geom)| visit(id, geom, limit))
        });
    }

    fn matching(&self, index: u32, mask: u32) -> Option<(GeomId, &Geom)> {
        let (id, geom) = self.slots[index as usize].as_ref()?;
        (geom.category_bits & mask != 0).then_some((*id, geom))
    }
}
