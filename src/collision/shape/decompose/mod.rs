//! Convex decomposition: a mesh is cut by planes, its deepest hollow first, until each part is nearly its own hull.

mod cell;
mod cut;
mod fit;
mod hollow;
mod part;

use glam::Vec3;

use super::weld::{connected_parts, hole_area};
use super::{Geometry, Mesh, Shape};
use crate::Result;
use crate::collision::{MAX_DECOMPOSED_HULLS, MAX_HULL_VERTICES, Ray, RayOptions};
use crate::math::Pose;
use cut::Weights;
use fit::Fit;
use hollow::Sight;
use part::{Part, Sidedness};

/// The hulls' volume may be off the mesh's by this share.
const ALLOWED_VOLUME_ERROR: f32 = 0.045;
/// Cuts are chosen greedily. The first weights suit flat faces, and the second are tried if those run out of hulls.
const WEIGHTS: [Weights; 2] = [
    Weights { unevenness: 0.1, creases: 0.25, opening: 0.125 },
    Weights { unevenness: 0.15, creases: 0.15, opening: 0.15 },
];
/// A mesh whose holes are under this share of its area still has an inside.
const SEALED_HOLE_SHARE: f32 = 0.02;

impl Shape {
    /// The shape with each mesh replaced by hulls, so that it can be a moving body. Other shapes stay as they are.
    ///
    /// A convex mesh becomes one hull. Any other becomes a compound of at most [`MAX_DECOMPOSED_HULLS`]. If that many
    /// suffice, they stand off its surface by under 3.5% of its size, leave its holes open, and have its volume within
    /// 5%. A mesh that is far from closed is taken for a thin shell.
    pub fn decomposed(&self) -> Result<Self> {
        match self.geometry() {
            Geometry::Mesh(mesh) => decompose(self, mesh),
            Geometry::Compound(_) => self.map_children(|child| Ok((child.shape.decomposed()?, child.pose))),
            _ => Ok(self.clone()),
        }
    }
}

fn decompose(shape: &Shape, mesh: &Mesh) -> Result<Shape> {
    let fit = Fit::around(mesh);
    let vertices: Vec<Vec3> = mesh.vertices().map(|vertex| fit.to_cube(vertex)).collect();
    let sight = |from: Vec3, step: Vec3| {
        let [start, end] = [from, from + step].map(|point| fit.to_mesh(point).as_dvec3());
        shape.cast_ray(&Pose::IDENTITY, &Ray::new(start, end), &RayOptions::default()).map(|hit| hit.fraction)
    };
    let (sidedness, volume) = enclosure(mesh, &vertices);
    let cut_up = |weights: &Weights| {
        let mut parts = first_parts(mesh, &vertices, sidedness, &sight);
        while parts.len() < MAX_DECOMPOSED_HULLS {
            let Some(worst) = next_to_split(&parts, volume) else { break };
            let second = parts[worst].split(weights, &sight);
            parts.extend(second);
        }
        parts
    };
    let mut parts = cut_up(&WEIGHTS[0]);
    if let Some(volume) = volume.filter(|&volume| faults(&parts, volume) > (0, 0.0)) {
        let others = cut_up(&WEIGHTS[1]);
        if faults(&others, volume) < faults(&parts, volume) {
            parts = others;
        }
    }
    let hull_of = |corners: &[Vec3]| Shape::convex_hull(&corners.iter().map(|&at| fit.to_mesh(at)).collect::<Vec<_>>());
    if let [only] = &parts[..] {
        return hull_of(&only.wrapped_by(MAX_HULL_VERTICES).corners);
    }
    let hulls = parts.iter().map(|part| Ok((hull_of(&part.wrapping().corners)?, Pose::IDENTITY)));
    Shape::compound(&hulls.collect::<Result<Vec<_>>>()?)
}

/// The part with the largest hollow: of those that plug a hole, else of those that fit badly, else of all if together they hold too much.
fn next_to_split(parts: &[Part], volume: Option<f32>) -> Option<usize> {
    let hollowest = |is_eligible: fn(&Part) -> bool| {
        let eligible = parts.iter().enumerate().filter(|(_, part)| is_eligible(part));
        eligible.max_by(|a, b| a.1.hollow.volume.total_cmp(&b.1.hollow.volume)).map(|(index, _)| index)
    };
    hollowest(|part| part.hollow.is_plugged).or_else(|| hollowest(|part| part.hollow.is_excessive)).or_else(|| {
        let is_swollen = surplus(parts, volume?) > 0.0;
        hollowest(|part| part.hollow.volume > 0.0).filter(|_| is_swollen)
    })
}

/// How much more the hulls hold than they may, for a mesh of some volume.
fn surplus(parts: &[Part], volume: f32) -> f32 {
    (parts.iter().map(|part| part.wrapping().volume).sum::<f32>() - volume * (1.0 + ALLOWED_VOLUME_ERROR)).max(0.0)
}

/// How many hulls plug a hole, and the surplus of all.
fn faults(parts: &[Part], volume: f32) -> (usize, f32) {
    (parts.iter().filter(|part| part.hollow.is_plugged).count(), surplus(parts, volume))
}

/// The separate solids of a mesh if there are few of them, or else the whole of it.
fn first_parts(mesh: &Mesh, vertices: &[Vec3], sidedness: Sidedness, sight: Sight) -> Vec<Part> {
    let labels =
        if mesh.is_solid() { connected_parts(vertices.len(), mesh.triangles()) } else { vec![0; vertices.len()] };
    let label_of = |&id: &u32| labels[mesh.triangles()[id as usize][0] as usize];
    let mut live = mesh.live_triangles();
    live.sort_by_key(label_of);
    let solids: Vec<&[u32]> = live.chunk_by(|a, b| label_of(a) == label_of(b)).collect();
    let solids = if solids.len() <= MAX_DECOMPOSED_HULLS / 2 { solids } else { vec![&live[..]] };
    solids.into_iter().map(|ids| Part::of_mesh(mesh, vertices, ids, sidedness, sight)).collect()
}

/// Which side of a mesh is empty, and the volume on the other if it has one.
fn enclosure(mesh: &Mesh, vertices: &[Vec3]) -> (Sidedness, Option<f32>) {
    let (mut area, mut volume) = (0.0, 0.0);
    for [a, b, c] in mesh.triangles().iter().map(|corners| corners.map(|at| vertices[at as usize].as_dvec3())) {
        area += 0.5 * (b - a).cross(c - a).length();
        volume += a.dot(b.cross(c)) / 6.0;
    }
    let sidedness = if mesh.is_solid() {
        Sidedness::Outward
    } else if volume.abs() < 1.0e-4 * area || hole_area(vertices, mesh.triangles()) > SEALED_HOLE_SHARE * area as f32 {
        Sidedness::Shell
    } else if volume > 0.0 {
        Sidedness::Outward
    } else {
        Sidedness::Inward
    };
    (sidedness, (sidedness != Sidedness::Shell).then_some(volume.abs() as f32))
}
