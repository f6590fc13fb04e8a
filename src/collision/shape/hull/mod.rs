//! Convex polyhedra.

mod build;
mod faces;
pub(super) mod quickhull;
mod search;

use glam::Vec3;

use super::{MassProperties, check_points};
use crate::collision::{MAX_HULL_POINTS, MAX_HULL_VERTICES, Plane};
use crate::error::check_count;
use crate::math::Aabb;
use crate::{Error, Result};
use build::Wrapped;
use search::Packed;

/// A convex polyhedron with flat polygonal faces.
#[derive(Debug)]
pub struct Hull {
    vertices: Box<[Vec3]>,
    planes: Box<[Plane]>,
    /// The corners of each face.
    face_corners: Lists,
    /// The faces at each vertex.
    vertex_faces: Lists,
    /// The vertices that each vertex has an edge to.
    neighbours: Lists,
    /// For each triangular face, the corners beyond its edges that stand least far behind its plane.
    wings: Lists,
    edges: Box<[[u8; 2]]>,
    packed: Packed,
    bounds: Aabb,
    inner_radius: f32,
    unit_mass: MassProperties,
    /// The points that build this very hull again.
    source: Box<[Vec3]>,
}

/// Short lists of small numbers, end to end.
#[derive(Debug)]
struct Lists {
    starts: Box<[u16]>,
    items: Box<[u8]>,
}

impl Lists {
    fn new<L: IntoIterator<Item = u8>>(lists: impl Iterator<Item = L>) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u16);
        }
        Self { starts: starts.into(), items: items.into() }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> &[u8] {
        &self.items[self.starts[index].into()..self.starts[index + 1].into()]
    }
}

impl Hull {
    pub(super) fn new(points: &[Vec3]) -> Result<Self> {
        check_count("points for a hull", points.len(), MAX_HULL_POINTS)?;
        check_points("a hull's point", points)?;
        let wrap = |points| Wrapped::new(points).ok_or_else(|| Error::invalid("a hull's points enclose nothing"));
        if points.len() <= MAX_HULL_VERTICES {
            return Ok(Self::from_wrapped(&wrap(points)?, points.into()));
        }
        let all = wrap(points)?;
        let source: Box<[Vec3]> = all.corners().iter().map(|&corner| all.points[corner as usize].as_vec3()).collect();
        Ok(Self::from_wrapped(&wrap(&source)?, source.clone()))
    }

    fn from_wrapped(wrapped: &Wrapped, source: Box<[Vec3]>) -> Self {
        let faces = wrapped.faces();
        let mut used: Vec<u32> = faces.iter().flat_map(|face| face.corners.iter().copied()).collect();
        used.sort_unstable();
        used.dedup();
        let vertices: Box<[Vec3]> = used.iter().map(|&corner| wrapped.points[corner as usize].as_vec3()).collect();
        let renumber = |corner: &u32| used.partition_point(|other| other < corner) as u8;
        let face_corners = Lists::new(faces.iter().map(|face| face.corners.iter().map(renumber)));

        let (mut planes, mut edges, mut thinnest) = (Vec::new(), Vec::new(), f32::MAX);
        let mut faces_at = vec![Vec::new(); vertices.len()];
        for (index, face) in faces.iter().enumerate() {
            let normal = face.normal.as_vec3();
            let (low, offset) = extent_along(&vertices, normal);
            planes.push(Plane { normal, offset });
            thinnest = thinnest.min(offset - low);
            let corners = face_corners.get(index);
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                edges.push([from.min(to), from.max(to)]);
                faces_at[usize::from(from)].push(index as u8);
            }
        }
        edges.sort_unstable();
        edges.dedup();
        let mut neighbours = vec![Vec::new(); vertices.len()];
        for &[from, to] in &edges {
            neighbours[usize::from(from)].push(to);
            neighbours[usize::from(to)].push(from);
        }
        let wings = Lists::new(planes.iter().enumerate().map(|(index, plane): (usize, &Plane)| {
            let (corners, height) = (face_corners.get(index), |at: &u8| plane.distance(vertices[usize::from(*at)]));
            let beyond = |edge: usize| {
                let [from, to] = [edge, (edge + 1) % 3].map(|end| &faces_at[usize::from(corners[end])]);
                let beside = from.iter().filter(|&&face| usize::from(face) != index && to.contains(&face));
                let others = beside.flat_map(|&face| face_corners.get(face.into())).filter(|at| !corners.contains(at));
                others.copied().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(corners[edge])
            };
            (corners.len() == 3).then(|| [0, 1, 2].map(beyond)).into_iter().flatten()
        }));
        Self {
            wings,
            packed: Packed::new(&vertices, &planes, &edges),
            bounds: Aabb::of_points(vertices.iter().copied()),
            inner_radius: 0.5 * thinnest,
            unit_mass: wrapped.moments().properties(),
            vertex_faces: Lists::new(faces_at.into_iter()),
            neighbours: Lists::new(neighbours.into_iter()),
            planes: planes.into(),
            edges: edges.into(),
            vertices,
            face_corners,
            source,
        }
    }

    /// The corners.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The plane of each face, facing outward.
    #[inline]
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The corners of a face as indices into [`Hull::vertices`], anticlockwise from outside.
    ///
    /// # Panics
    /// If there is no such face.
    #[inline]
    pub fn face(&self, index: usize) -> &[u8] {
        self.face_corners.get(index)
    }

    /// The ends of each edge, as indices into [`Hull::vertices`].
    pub fn edges(&self) -> &[[u8; 2]] {
        &self.edges
    }

    /// The bounds in the hull's own frame.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    #[inline]
    pub(in crate::collision) fn inner_radius(&self) -> f32 {
        self.inner_radius
    }

    #[inline]
    pub(crate) fn center(&self) -> Vec3 {
        self.unit_mass.center
    }

    pub(super) fn unit_mass(&self) -> MassProperties {
        self.unit_mass
    }

    pub(super) fn source(&self) -> &[Vec3] {
        &self.source
    }

    /// Of the faces at a vertex, the one that looks most nearly along `direction`.
    #[inline]
    pub(in crate::collision) fn face_at(&self, vertex: usize, direction: Vec3) -> usize {
        let mut best = (0, f32::MIN);
        for &face in self.vertex_faces.get(vertex) {
            let along = self.planes[usize::from(face)].normal.dot(direction);
            best = if along > best.1 { (face, along) } else { best };
        }
        best.0.into()
    }

    /// Of the faces at the furthest vertex along a unit direction, the one that would meet a plane across it first.
    ///
    /// That is one of the two at the levelest edge. On a sharp hull, another may look more nearly along the direction
    /// and yet touch the plane with one corner only.
    #[inline]
    pub(in crate::collision) fn landing_face(&self, vertex: usize, direction: Vec3) -> usize {
        /// A face within this cosine (8 degrees) has as good as landed.
        const FLAT_COSINE: f32 = 0.99;
        let along = |face: u8| self.planes[usize::from(face)].normal.dot(direction);
        let facing = self.face_at(vertex, direction);
        if along(facing as u8) > FLAT_COSINE {
            return facing;
        }
        let beyond = self.vertex_faces.get(self.levelest_neighbour(vertex, direction));
        let shared = self.vertex_faces.get(vertex).iter().copied().filter(|face| beyond.contains(face));
        shared.reduce(|a, b| if along(b) > along(a) { b } else { a }).map_or(facing, usize::from)
    }

    /// The corners beyond the edges of a triangular face. Each is at the place of its edge's start.
    #[inline(always)]
    pub(in crate::collision) fn wings(&self, face: usize) -> &[u8] {
        self.wings.get(face)
    }

    /// How far the next corner is behind the furthest along a unit direction, of those around the landing face.
    pub(in crate::collision) fn next_corner_lag(&self, direction: Vec3) -> f32 {
        let furthest = self.support_index(direction);
        let (landed, mut next) = (self.face(self.landing_face(furthest, direction)), f32::MIN);
        let on_face = landed.iter().fold(0_u128, |bits, at| bits | 1 << at);
        for &corner in landed {
            for &other in self.neighbours.get(corner.into()) {
                if on_face >> other & 1 == 0 {
                    next = next.max(self.vertices[usize::from(other)].dot(direction));
                }
            }
        }
        self.vertices[furthest].dot(direction) - next
    }

    /// Of the edges at the furthest vertex along `direction`, the one that falls away most gently.
    #[inline]
    pub(in crate::collision) fn levelest_edge(&self, vertex: usize, direction: Vec3) -> [Vec3; 2] {
        [vertex, self.levelest_neighbour(vertex, direction)].map(|end| self.vertices[end])
    }

    #[inline]
    fn levelest_neighbour(&self, vertex: usize, direction: Vec3) -> usize {
        let (from, mut best) = (self.vertices[vertex], (0, f32::MAX));
        for &other in self.neighbours.get(vertex) {
            let span = self.vertices[usize::from(other)] - from;
            let fall = span.dot(direction) * span.dot(direction) / span.length_squared();
            best = if fall < best.1 { (other, fall) } else { best };
        }
        best.0.into()
    }

    /// Whether a point lies straight above or below a face.
    #[inline]
    pub(in crate::collision) fn face_covers(&self, face: usize, point: Vec3) -> bool {
        let (corners, normal) = (self.face(face), self.planes[face].normal);
        let mut from = self.vertices[usize::from(corners[corners.len() - 1])];
        corners.iter().all(|&corner| {
            let to = self.vertices[usize::from(corner)];
            (to - std::mem::replace(&mut from, to)).cross(normal).dot(point - to) <= 0.0
        })
    }
}

fn extent_along(points: &[Vec3], direction: Vec3) -> (f32, f32) {
    let levels = points.iter().map(|point| point.dot(direction));
    levels.fold((f32::MAX, f32::MIN), |(low, high), level| (low.min(level), high.max(level)))
}
