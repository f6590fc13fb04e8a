//! What the general routines ask of each kind of piece. Everything here is in the pair's common frame.

mod capsule;
mod cuboid;
mod cylinder;
mod polyhedron;
mod triangle;

use glam::Vec3;

pub(super) use capsule::CapsuleSolid;
pub(super) use cuboid::BoxSolid;
pub(super) use cylinder::CylinderSolid;
pub(super) use polyhedron::Polyhedron;

use super::polygon::Polygon;
use super::ridge::Ridge;
use crate::collision::Plane;

/// A flat face.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub plane: Plane,
    pub index: usize,
}

/// The straight round part of a capsule or a cylinder.
#[derive(Clone, Copy)]
pub(super) struct Shaft {
    pub center: Vec3,
    pub axis: Vec3,
    pub half_height: f32,
    pub radius: f32,
}

/// A convex core with a skin of some radius around it.
pub(super) trait Solid {
    /// A point of the core that lies furthest along `direction`.
    fn support(&self, direction: Vec3) -> Vec3;

    /// How far the core reaches along a unit direction.
    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        self.support(direction).dot(direction)
    }

    /// The thickness of the skin.
    #[inline(always)]
    fn radius(&self) -> f32 {
        0.0
    }

    fn center(&self) -> Vec3;

    /// A point well inside the body that it belongs to, and about how deep.
    #[inline(always)]
    fn inside(&self) -> (Vec3, f32) {
        (self.center(), self.size())
    }

    /// Half the thinnest width, skin included.
    fn size(&self) -> f32;

    /// The length by which tolerances are set: its size, or for a plate or a rod a tenth of half its length.
    #[inline(always)]
    fn bulk(&self) -> f32 {
        self.size().max(0.1 * self.half_length())
    }

    /// About half the longest width.
    fn half_length(&self) -> f32;

    /// A unit direction in which a point lies beyond the surface, or nearest to it from within.
    fn axis_toward(&self, point: Vec3) -> Vec3;

    /// The flat face that looks most nearly along `direction`.
    fn face(&self, direction: Vec3) -> Option<Face>;

    /// Outlines the face or line of the core that lies furthest along a unit direction, and gives the cosine of how far
    /// that is from lying square across the direction.
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32;

    /// The edge, rim or shaft that most nearly lies furthest along a unit direction.
    fn ridge(&self, direction: Vec3) -> Ridge;

    /// Keeps what lies over one of this solid's faces.
    fn clip(&self, face: &Face, polygon: &mut Polygon);

    #[inline(always)]
    fn shaft(&self) -> Option<Shaft> {
        None
    }
}

impl Shaft {
    /// A bare edge.
    #[inline(always)]
    fn between(from: Vec3, to: Vec3) -> Self {
        let length = from.distance(to);
        Self { center: from.midpoint(to), axis: (to - from) * length.recip(), half_height: 0.5 * length, radius: 0.0 }
    }

    #[inline(always)]
    pub fn ends(&self) -> [Vec3; 2] {
        [self.center - self.axis * self.half_height, self.center + self.axis * self.half_height]
    }

    /// The nearest points of two axes, each as a distance from its centre.
    #[inline(always)]
    pub fn nearest_to(&self, other: &Self) -> (f32, f32) {
        let (between, cosine) = (other.center - self.center, self.axis.dot(other.axis));
        let (ours, theirs) = (between.dot(self.axis), between.dot(other.axis));
        let across = self.axis.cross(other.axis);
        let free = between.cross(other.axis).dot(across) / across.length_squared().max(1.0e-12);
        let on_other =
            (within(free, self.half_height) * cosine - theirs).min(other.half_height).max(-other.half_height);
        (within(ours + on_other * cosine, self.half_height), on_other)
    }
}

#[inline(always)]
pub(super) fn within(value: f32, limit: f32) -> f32 {
    let capped = if value < limit { value } else { limit };
    if capped > -limit { capped } else { -limit }
}

/// Evaluates `$body` with `$solid` bound to a piece as its own kind of [`Solid`], or `$otherwise` for a plane.
macro_rules! with_solid {
    ($piece:expr, |$solid:ident| $body:expr, |$plane:pat_param| $otherwise:expr) => {{
        use $crate::collision::Convex;
        use $crate::collision::narrow::solid::{BoxSolid, CapsuleSolid, CylinderSolid, Polyhedron};
        let frame = &$piece.frame;
        match $piece.convex {
            Convex::Sphere { radius } => {
                let $solid = &CapsuleSolid::new(frame, radius, 0.0);
                $body
            }
            Convex::Capsule { radius, half_height } => {
                let $solid = &CapsuleSolid::new(frame, radius, half_height);
                $body
            }
            Convex::Cuboid { half_extents } => {
                let $solid = &BoxSolid { frame, half_extents };
                $body
            }
            Convex::Cylinder { radius, half_height } => {
                let $solid = &CylinderSolid { frame, radius, half_height };
                $body
            }
            Convex::Hull(hull) => {
                let $solid = &Polyhedron { frame, hull };
                $body
            }
            Convex::Triangle(ref triangle) => {
                let $solid = &triangle.transformed(frame);
                $body
            }
            Convex::Plane(plane) => {
                let $plane = plane.transformed(frame);
                $otherwise
            }
        }
    }};
}

pub(super) use with_solid;
