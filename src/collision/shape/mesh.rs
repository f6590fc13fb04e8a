//! Triangle meshes.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::mass::Moments;
use super::weld::{NO_WING, Topology, connected_parts, weld};
use super::{Core, MassProperties, check_points};
use crate::collision::effort::{DESCENT_STEPS, TRIANGLES_PER_STEP, add_steps};
use crate::collision::triangle::Backing;
use crate::collision::{MAX_MESH_TRIANGLES, MAX_MESH_VERTICES, Tree, Triangle};
use crate::error::{check_count, check_range};
use crate::math::Aabb;
use crate::{Error, Result};

/// A welded surface of triangles, at some scale.
#[derive(Debug)]
pub struct Mesh {
    surface: Arc<Surface>,
    scale: Vec3,
    backing: Backing,
    /// Found once a dynamic body needs them.
    pub(super) cores: OnceLock<Box<[Core]>>,
}

/// What the meshes of every scale share.
#[derive(Debug)]
struct Surface {
    vertices: Box<[Vec3]>,
    triangles: Box<[[u32; 3]]>,
    wings: Box<[[u32; 3]]>,
    tree: Tree,
    bounds: Aabb,
    moments: Moments,
    /// Volume over area, if every part of the mesh is closed and faces outward.
    solid_depth: Option<f32>,
}

impl Mesh {
    pub(super) fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        check_input(vertices, triangles)?;
        let (vertices, triangles) = weld(vertices, triangles);
        Self::from_surface(Arc::new(Surface::new(vertices, triangles)?), Vec3::ONE)
    }

    /// A mesh from the parts of one that was welded before.
    pub(super) fn restored(vertices: &[Vec3], triangles: &[[u32; 3]], scale: Vec3) -> Result<Self> {
        check_input(vertices, triangles)?;
        Self::from_surface(Arc::new(Surface::new(vertices.to_vec(), triangles.to_vec())?), scale)
    }

    pub(super) fn scaled(&self, scale: Vec3) -> Result<Self> {
        Self::from_surface(self.surface.clone(), self.scale * scale)
    }

    fn from_surface(surface: Arc<Surface>, scale: Vec3) -> Result<Self> {
        scale.to_array().into_iter().try_for_each(|factor| check_range("a mesh's scale", factor, 1.0e-9, 1.0e9))?;
        check_points("a mesh's vertex", &[surface.bounds.min * scale, surface.bounds.max * scale])?;
        let backing = surface.solid_depth.map_or(Backing::Open, |depth| Backing::Solid(depth * scale.min_element()));
        Ok(Self { surface, scale, backing, cores: OnceLock::new() })
    }

    /// The welded vertices.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.surface.vertices.iter().map(|&vertex| vertex * self.scale)
    }

    /// The triangles in the order that they were given, as indices into [`Mesh::vertices`].
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.surface.triangles
    }

    /// Whether the mesh is closed and faces outward, so that it has an inside to push things out of.
    pub fn is_solid(&self) -> bool {
        self.surface.solid_depth.is_some()
    }

    pub(crate) fn unscaled_vertices(&self) -> &[Vec3] {
        &self.surface.vertices
    }

    pub(crate) fn scale(&self) -> Vec3 {
        self.scale
    }

    pub(in crate::collision) fn bounds(&self) -> Aabb {
        Aabb::new(self.surface.bounds.min * self.scale, self.surface.bounds.max * self.scale)
    }

    pub(super) fn unit_mass(&self) -> MassProperties {
        self.surface.moments.scaled(self.scale.as_dvec3()).properties()
    }

    #[inline]
    fn vertex(&self, index: u32) -> Vec3 {
        self.surface.vertices[index as usize] * self.scale
    }

    #[inline]
    pub(in crate::collision) fn corners(&self, id: u32) -> [Vec3; 3] {
        let [a, b, c] = self.surface.triangles[id as usize];
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    /// The triangles that have an area and repeat no other.
    pub(super) fn live_triangles(&self) -> Vec<u32> {
        (0..self.triangles().len() as u32).filter(|&id| self.surface.tree.contains(id)).collect()
    }

    /// The far corner of the neighbour across each edge of a triangle.
    #[inline]
    pub(super) fn wings(&self, id: u32) -> [Option<u32>; 3] {
        self.surface.wings[id as usize].map(|wing| (wing != NO_WING).then_some(wing))
    }

    /// Bends are found here and not stored, because they change with the scale.
    pub(super) fn triangle(&self, id: u32) -> Triangle {
        let wings = self.wings(id).map(|wing| wing.map(|wing| self.vertex(wing)));
        Triangle::joined(self.corners(id), wings, self.backing)
    }

    #[inline]
    pub(super) fn overlapping(&self, region: &Aabb, mut visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        let (unscaled, mut found) = (Aabb::new(region.min / self.scale, region.max / self.scale), 0);
        let flow = self.surface.tree.overlapping(&unscaled, |id| {
            found += 1;
            visit(id)
        });
        add_steps(DESCENT_STEPS + found / TRIANGLES_PER_STEP);
        flow
    }

    /// As [`Tree::filtered`], over the triangles.
    pub(in crate::collision) fn filtered(&self, test: impl Fn(&Aabb) -> bool, visit: impl FnMut(u32)) {
        self.surface.tree.filtered(|bounds| test(&Aabb::new(bounds.min * self.scale, bounds.max * self.scale)), visit);
    }

    /// As [`Tree::cast`], over the triangles.
    #[inline]
    pub(in crate::collision) fn cast(
        &self,
        start: Vec3,
        motion: Vec3,
        half_extents: Vec3,
        max_fraction: f32,
        visit: impl FnMut(u32, f32) -> f32,
    ) {
        let shrink = self.scale.recip();
        self.surface.tree.cast(start * shrink, motion * shrink, half_extents * shrink, max_fraction, visit);
    }
}

impl Surface {
    fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        let Topology { live, wings, is_closed } = Topology::new(&vertices, &triangles);
        if live.is_empty() {
            return Err(Error::invalid("a mesh needs at least one triangle that has an area"));
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| vertices[corner as usize]);
        let boxes = live.iter().map(|&id| Aabb::of_points(corners(&triangles[id as usize])));
        let bounds = boxes.clone().fold(Aabb::EMPTY, |all, one| all.union(&one));
        let (mut moments, mut solid_depth) = (Moments::ZERO, None);
        if is_closed {
            let precise = triangles.iter().map(|triangle| corners(triangle).map(|corner| corner.as_dvec3()));
            let area: f64 = precise.clone().map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum();
            let enclosed = Moments::enclosed_by(precise, bounds.center().as_dvec3());
            let depth = (enclosed.mass / area) as f32;
            // A sheet drawn from both sides is closed too, but what it encloses is only rounding.
            if depth.abs() > 1.0e-7 * bounds.half_extents().max_element() {
                moments = enclosed;
                solid_depth = every_part_faces_outward(&vertices, &triangles).then_some(depth);
            }
        }
        let tree = Tree::from_items(live.iter().copied().zip(boxes));
        Ok(Self {
            vertices: vertices.into(),
            triangles: triangles.into(),
            wings: wings.into(),
            tree,
            bounds,
            moments,
            solid_depth,
        })
    }
}

fn every_part_faces_outward(vertices: &[Vec3], triangles: &[[u32; 3]]) -> bool {
    let parts = connected_parts(vertices.len(), triangles);
    let mut volumes = vec![0.0; vertices.len()];
    for triangle in triangles {
        let part = parts[triangle[0] as usize] as usize;
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize].as_dvec3() - vertices[part].as_dvec3());
        volumes[part] += a.dot(b.cross(c));
    }
    triangles.iter().all(|triangle| volumes[parts[triangle[0] as usize] as usize] > 0.0)
}

fn check_input(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<()> {
    check_count("vertices in a mesh", vertices.len(), MAX_MESH_VERTICES)?;
    check_count("triangles in a mesh", triangles.len(), MAX_MESH_TRIANGLES)?;
    check_points("a mesh's vertex", vertices)?;
    match triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len()) {
        Some(index) => {
            Err(Error::invalid(format!("a triangle names vertex {index}, but there are {}", vertices.len())))
        }
        None => Ok(()),
    }
}
