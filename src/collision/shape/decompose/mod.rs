//! Convex decomposition: a mesh is cut by planes, its deepest hollow first, until each part is nearly its own hull.

mod cut;
mod part;

use glam::Vec3;

use super::weld::{connected_parts, hole_area};
use super::{Geometry, Mesh, Shape};
use crate::Result;
use crate::collision::MAX_DECOMPOSED_HULLS;
use crate::math::Pose;
use part::{Part, Sidedness};

/// A hull may stand this far off the surface, as a share of the mesh's size along each axis.
const ALLOWED_HOLLOW: f32 = 0.035;
/// A mesh whose holes are under this share of its area still has an inside.
const SEALED_HOLE_SHARE: f32 = 0.02;
/// A flat mesh is measured as if its thin side were this share of its longest.
const LEAST_ASPECT: f32 = 0.05;

impl Shape {
    /// The shape with each mesh replaced by hulls, so that it can be a moving body. Other shapes stay as they are.
    ///
    /// A convex mesh becomes one hull. Any other becomes a compound of at most [`MAX_DECOMPOSED_HULLS`], which stand off
    /// its surface by under 3.5% of its size if that many suffice. A mesh with large holes is taken for a thin shell.
    pub fn decomposed(&self) -> Result<Self> {
        match self.geometry() {
            Geometry::Mesh(mesh) => decompose(mesh),
            Geometry::Compound(_) => self.map_children(|child| Ok((child.shape.decomposed()?, child.pose))),
            _ => Ok(self.clone()),
        }
    }
}

fn decompose(mesh: &Mesh) -> Result<Shape> {
    let (center, size) = (mesh.bounds().center(), 2.0 * mesh.bounds().half_extents());
    let size = size.max(Vec3::splat(LEAST_ASPECT * size.max_element()));
    let vertices: Vec<Vec3> = mesh.vertices().map(|vertex| (vertex - center) / size).collect();
    let mut parts = first_parts(mesh, &vertices);
    while parts.len() < MAX_DECOMPOSED_HULLS {
        let hollow = parts.iter_mut().filter(|part| part.hollow.depth > ALLOWED_HOLLOW);
        let Some(worst) = hollow.max_by(|a, b| a.hollow.volume.total_cmp(&b.hollow.volume)) else { break };
        let second = worst.split();
        parts.extend(second);
    }
    if let [_] = parts[..] {
        return Shape::convex_hull(
            &parts[0].corners(usize::MAX).iter().map(|&at| at * size + center).collect::<Vec<_>>(),
        );
    }
    let hull_of = |part: &Part| {
        /// Enough for a round section, and few enough to collide quickly.
        const MOST_CORNERS: usize = 48;
        let corners: Vec<Vec3> = part.corners(MOST_CORNERS).iter().map(|&at| at * size + center).collect();
        Ok((Shape::convex_hull(&corners)?, Pose::IDENTITY))
    };
    Shape::compound(&parts.iter().map(hull_of).collect::<Result<Vec<_>>>()?)
}

/// The separate solids of a mesh if there are few of them, or else the whole of it.
fn first_parts(mesh: &Mesh, vertices: &[Vec3]) -> Vec<Part> {
    let sidedness = sidedness(mesh, vertices);
    let labels =
        if mesh.is_solid() { connected_parts(vertices.len(), mesh.triangles()) } else { vec![0; vertices.len()] };
    let label_of = |&id: &u32| labels[mesh.triangles()[id as usize][0] as usize];
    let mut live = mesh.live_triangles();
    live.sort_by_key(label_of);
    let solids: Vec<&[u32]> = live.chunk_by(|a, b| label_of(a) == label_of(b)).collect();
    let solids = if solids.len() <= MAX_DECOMPOSED_HULLS / 2 { solids } else { vec![&live[..]] };
    solids.into_iter().map(|ids| Part::of_mesh(mesh, vertices, ids, sidedness)).collect()
}

fn sidedness(mesh: &Mesh, vertices: &[Vec3]) -> Sidedness {
    let (mut area, mut volume) = (0.0, 0.0);
    for [a, b, c] in mesh.triangles().iter().map(|corners| corners.map(|at| vertices[at as usize].as_dvec3())) {
        area += 0.5 * (b - a).cross(c - a).length();
        volume += a.dot(b.cross(c)) / 6.0;
    }
    if mesh.is_solid() {
        Sidedness::Outward
    } else if volume.abs() < 1.0e-4 * area || hole_area(vertices, mesh.triangles()) > SEALED_HOLE_SHARE * area as f32 {
        Sidedness::Shell
    } else if volume > 0.0 {
        Sidedness::Outward
    } else {
        Sidedness::Inward
    }
}
