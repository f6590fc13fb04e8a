//! Shapes: immutable geometry that any number of bodies and geoms can share.

mod compound;
mod cores;
mod decompose;
mod description;
mod faces;
mod height_field;
mod hull;
mod mass;
mod mesh;
mod pieces;
mod probe;
mod scale;
mod sketch;
mod tangent;
mod weld;

use std::sync::{Arc, Weak};

use glam::{DVec3, Vec2, Vec3};

pub use compound::{Child, Compound};
pub(crate) use cores::Core;
pub use height_field::HeightField;
pub use hull::Hull;
pub use mass::MassProperties;
pub use mesh::Mesh;
pub(crate) use sketch::Sketch;

use super::{Convex, MAX_MESH_TRIANGLES, MAX_SIZE_M, MIN_SIZE_M, Plane};
use crate::error::{check_count, check_range, check_vector};
use crate::math::{Aabb, Frame, Pose};
use crate::{Error, Result};

/// What a shape is made of.
#[derive(Debug)]
#[non_exhaustive]
pub enum Geometry {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// Half its size.
        half_extents: Vec3,
    },
    /// All points within `radius` of a segment along Z.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Half the length of the segment.
        half_height: f32,
    },
    /// A cylinder along Z.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Half its length.
        half_height: f32,
    },
    /// All that lies behind a plane.
    Plane(Plane),
    /// A box given by its corners.
    Aabb(Aabb),
    /// A finite segment.
    Ray {
        /// One end.
        start: Vec3,
        /// The other end.
        end: Vec3,
    },
    /// A convex polyhedron.
    Hull(Box<Hull>),
    /// A surface of triangles.
    Mesh(Mesh),
    /// Ground given by a grid of heights.
    HeightField(Box<HeightField>),
    /// Other shapes, each at a pose.
    Compound(Box<Compound>),
}

/// A shape. Cloning it shares the geometry.
#[derive(Clone, Debug)]
pub struct Shape(Arc<Shared>);

/// Tells a shape from all others, and does not keep its geometry in memory.
#[cfg(feature = "navigation")]
#[derive(Debug)]
pub(crate) struct ShapeIdentity(std::sync::Weak<Shared>);

#[cfg(feature = "navigation")]
impl ShapeIdentity {
    pub fn of(shape: &Shape) -> Self {
        Self(Arc::downgrade(&shape.0))
    }

    pub fn is(&self, shape: &Shape) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&shape.0)
    }
}

#[derive(Debug)]
struct Shared {
    geometry: Geometry,
    inner_radius: f32,
}

impl Shape {
    /// A ball about the origin.
    pub fn sphere(radius: f32) -> Result<Self> {
        check_size("a sphere's radius", radius)?;
        Ok(Self::new(Geometry::Sphere { radius }))
    }

    /// A box about the origin.
    pub fn cuboid(half_extents: Vec3) -> Result<Self> {
        half_extents.to_array().into_iter().try_for_each(|half| check_size("a box's half extent", half))?;
        Ok(Self::new(Geometry::Cuboid { half_extents }))
    }

    /// All points within `radius` of the segment from `-half_height` to `half_height` along Z.
    pub fn capsule(radius: f32, half_height: f32) -> Result<Self> {
        check_size("a capsule's radius", radius)?;
        check_range("a capsule's half height", half_height, 0.0, MAX_SIZE_M)?;
        Ok(Self::new(Geometry::Capsule { radius, half_height }))
    }

    /// A true cylinder about the origin, along Z.
    pub fn cylinder(radius: f32, half_height: f32) -> Result<Self> {
        check_size("a cylinder's radius", radius)?;
        check_size("a cylinder's half height", half_height)?;
        Ok(Self::new(Geometry::Cylinder { radius, half_height }))
    }

    /// All points where `normal · point <= offset`. The normal need not be a unit vector.
    pub fn plane(normal: Vec3, offset: f32) -> Result<Self> {
        let length = normal.length();
        check_range("the length of a plane's normal", length, 1.0e-12, 1.0e12)?;
        // A unit normal is left alone, so that a plane is rebuilt from its own numbers bit for bit.
        let length = if (length - 1.0).abs() < 1.0e-6 { 1.0 } else { length };
        check_range("a plane's distance from the origin", offset / length, -MAX_SIZE_M, MAX_SIZE_M)?;
        Ok(Self::new(Geometry::Plane(Plane { normal: normal / length, offset: offset / length })))
    }

    /// A box along the shape's own axes, which stays along them when it is [`transformed`](Self::transformed).
    pub fn aligned_box(bounds: Aabb) -> Result<Self> {
        check_points("an AABB's corner", &[bounds.min, bounds.max])?;
        let halves = bounds.half_extents().to_array();
        halves.into_iter().try_for_each(|half| check_size("an AABB's half extent", half))?;
        Ok(Self::new(Geometry::Aabb(bounds)))
    }

    /// A finite segment with no thickness.
    pub fn ray(start: Vec3, end: Vec3) -> Result<Self> {
        check_points("a ray's end", &[start, end])?;
        Ok(Self::new(Geometry::Ray { start, end }))
    }

    /// The convex hull of any points. A flat, straight or point-like cloud is thickened to 1 mm, and a hull of more
    /// than [`MAX_HULL_VERTICES`](super::MAX_HULL_VERTICES) corners keeps those that matter most.
    pub fn convex_hull(points: &[Vec3]) -> Result<Self> {
        Ok(Self::new(Geometry::Hull(Box::new(Hull::new(points)?))))
    }

    /// A surface of triangles. Vertices at one place are welded, and triangles that have no area or repeat another
    /// are ignored, though the rest keep their numbers.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Ok(Self::new(Geometry::Mesh(Mesh::new(vertices, triangles)?)))
    }

    /// Ground whose sample `heights[y * columns + x]` lies at `(x, y) * cell_size`. Each cell is split along the
    /// diagonal from `(x, y)` to `(x + 1, y + 1)`, and all beneath the surface is solid.
    pub fn height_field(columns: usize, rows: usize, cell_size: Vec2, heights: &[f32]) -> Result<Self> {
        Ok(Self::new(Geometry::HeightField(Box::new(HeightField::new(columns, rows, cell_size, heights)?))))
    }

    /// Several shapes as one. They may be compounds themselves.
    pub fn compound(children: &[(Shape, Pose)]) -> Result<Self> {
        Ok(Self::new(Geometry::Compound(Box::new(Compound::new(children)?))))
    }

    /// This height field without the cells for which `holes`, row by row, is true.
    ///
    /// The result is a mesh with the same numbers for its triangles. So it is not solid underneath, and a cave may
    /// lie there. It has a mesh's size and limits.
    pub fn with_holes(&self, holes: &[bool]) -> Result<Self> {
        let field = self.as_height_field().ok_or_else(|| Error::invalid("only a height field can be given holes"))?;
        let (columns, cells) = (field.columns(), field.triangle_count() as usize / 2);
        if holes.len() != cells {
            return Err(Error::invalid(format!("{} cells were given for a height field of {cells}", holes.len())));
        }
        check_count("triangles in a mesh", 2 * cells, MAX_MESH_TRIANGLES)?;
        let vertices: Vec<_> = (0..field.heights().len()).map(|at| field.sample(at % columns, at / columns)).collect();
        let halves = holes.iter().enumerate().flat_map(|(cell, &is_hole)| {
            let [own, east, north, far] =
                [0, 1, columns, columns + 1].map(|step| (cell + cell / (columns - 1) + step) as u32);
            if is_hole { [[own; 3]; 2] } else { [[own, east, far], [own, far, north]] }
        });
        Self::mesh(&vertices, &halves.collect::<Vec<_>>())
    }

    fn new(geometry: Geometry) -> Self {
        let inner_radius = match &geometry {
            Geometry::Compound(compound) => {
                compound.children().iter().map(|child| child.shape.inner_radius()).fold(MAX_SIZE_M, f32::min)
            }
            other => other.single_piece().map_or(0.0, |piece| piece.inner_radius()),
        };
        Self(Arc::new(Shared { geometry, inner_radius }))
    }

    /// What the shape is made of.
    #[inline]
    pub fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// Keeps other shapes from taking its address, without keeping its geometry.
    pub(crate) fn reserve_address(&self) -> Weak<dyn Send + Sync> {
        Arc::<Shared>::downgrade(&self.0)
    }

    /// Whether both are clones of one shape.
    #[inline]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Half the thinnest width of its thinnest convex piece, which is zero for triangles.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        self.0.inner_radius
    }

    /// The direct children. Only a compound has any.
    #[inline]
    pub fn children(&self) -> &[Child] {
        if let Geometry::Compound(compound) = self.geometry() { compound.children() } else { &[] }
    }

    /// The height field, if it is one.
    #[inline]
    pub fn as_height_field(&self) -> Option<&HeightField> {
        if let Geometry::HeightField(field) = self.geometry() { Some(field) } else { None }
    }

    /// The shape as one convex piece at its own origin, if it is that.
    #[inline]
    #[doc(hidden)]
    pub fn as_convex(&self) -> Option<Convex<'_>> {
        self.geometry().as_convex()
    }

    /// The bounds in the shape's own frame.
    pub fn local_aabb(&self) -> Aabb {
        match self.geometry() {
            Geometry::Compound(compound) => compound.bounds(),
            _ => self.aabb_in(&Frame::IDENTITY),
        }
    }

    /// The bounds in the world, rounded outward.
    #[inline]
    pub fn aabb(&self, pose: &Pose) -> Aabb {
        self.aabb_in(&pose.frame_from(pose.position)).offset(pose.position)
    }

    /// The bounds once the shape is placed by `frame`. They are tight for convex shapes and small compounds of them.
    #[inline]
    pub fn aabb_in(&self, frame: &Frame) -> Aabb {
        match self.as_convex() {
            Some(convex) => convex.aabb_in(frame),
            None => self.composite_aabb_in(frame),
        }
    }

    fn composite_aabb_in(&self, frame: &Frame) -> Aabb {
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.bounds().transformed(frame),
            Geometry::HeightField(field) => field.bounds().transformed(frame),
            Geometry::Compound(compound) => compound.aabb_in(frame),
            other => {
                other.single_piece().map_or(Aabb::EMPTY, |piece| piece.convex.aabb_in(&frame.compose(&piece.frame)))
            }
        }
    }

    /// The bounds in the world of all that is solid, which takes in the ground beneath a height field.
    pub fn filled_aabb(&self, pose: &Pose) -> Aabb {
        self.filled_aabb_in(&pose.frame_from(pose.position)).offset(pose.position)
    }

    pub(crate) fn filled_aabb_in(&self, frame: &Frame) -> Aabb {
        let bounds = self.aabb_in(frame);
        match self.geometry() {
            Geometry::HeightField(_) => bounds.swept(frame.rotation.z_axis * -MAX_SIZE_M),
            Geometry::Compound(compound) if self.has_ground() => {
                bounds.union(&compound.tree().bounds().transformed(frame))
            }
            _ => bounds,
        }
    }

    /// Whether it is or holds a height field.
    pub(super) fn has_ground(&self) -> bool {
        match self.geometry() {
            Geometry::Compound(compound) => compound.has_ground(),
            other => matches!(other, Geometry::HeightField(_)),
        }
    }

    /// Calls `visit` with this shape and then, depth first, with every shape inside it, each with its pose.
    pub fn visit(&self, pose: &Pose, visit: &mut impl FnMut(&Shape, &Pose)) {
        visit(self, pose);
        for child in self.children() {
            child.shape.visit(&pose.compose(&child.pose), visit);
        }
    }

    /// A shape that lies in its own frame where this one lies at `pose`. An AABB grows to stay along the axes.
    pub fn transformed(&self, pose: &Pose) -> Result<Self> {
        let pose = pose.validated()?;
        let frame = pose.frame_from(DVec3::ZERO);
        match self.geometry() {
            Geometry::Plane(plane) => {
                let Plane { normal, offset } = plane.transformed(&frame);
                Self::plane(normal, offset)
            }
            Geometry::Aabb(bounds) => Self::aligned_box(bounds.transformed(&frame)),
            Geometry::Ray { start, end } => Self::ray(frame.point(*start), frame.point(*end)),
            Geometry::Compound(compound) => {
                let moved = |child: &Child| (child.shape.clone(), pose.compose(&child.pose));
                Self::compound(&compound.children().iter().map(moved).collect::<Vec<_>>())
            }
            _ => Self::compound(&[(self.clone(), pose)]),
        }
    }
}

fn check_size(name: &str, size: f32) -> Result<()> {
    check_range(name, size, MIN_SIZE_M, MAX_SIZE_M)
}

fn check_points(name: &str, points: &[Vec3]) -> Result<()> {
    if points.is_empty() {
        return Err(Error::invalid(format!("{name} is needed, but there is none")));
    }
    let stray = points.iter().find(|point| !point.abs().cmple(Vec3::splat(MAX_SIZE_M)).all());
    stray.map_or(Ok(()), |point| check_vector(name, *point, MAX_SIZE_M))
}
