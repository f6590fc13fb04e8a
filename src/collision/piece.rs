//! The convex pieces that every shape comes apart into.

use glam::{Vec3, Vec3Swizzles};

use super::{Hull, MAX_SIZE_M, Plane, Triangle};
use crate::math::{Aabb, Frame};

/// A convex solid in its own frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Convex<'a> {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// All points within `radius` of a segment along Z. A ray is a capsule with no radius.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Half the length of the segment.
        half_height: f32,
    },
    /// A box.
    Cuboid {
        /// Half its size.
        half_extents: Vec3,
    },
    /// A cylinder along Z.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Half its length.
        half_height: f32,
    },
    /// A convex polyhedron.
    Hull(&'a Hull),
    /// One triangle of a mesh or a height field.
    Triangle(Triangle),
    /// All that lies behind a plane.
    Plane(Plane),
}

impl Convex<'_> {
    /// Whether it can roll.
    #[inline]
    pub fn is_round(&self) -> bool {
        matches!(self, Self::Sphere { .. } | Self::Capsule { .. } | Self::Cylinder { .. })
    }

    /// Half its thinnest width.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Cuboid { half_extents } => half_extents.min_element(),
            Self::Cylinder { radius, half_height } => radius.min(half_height),
            Self::Hull(hull) => hull.inner_radius(),
            Self::Triangle(_) => 0.0,
            Self::Plane(_) => MAX_SIZE_M,
        }
    }

    /// A point that lies furthest along `direction`, which need not be a unit vector.
    #[inline]
    pub fn support(&self, direction: Vec3) -> Vec3 {
        match *self {
            Self::Sphere { radius } => direction.normalize_or(Vec3::Z) * radius,
            Self::Capsule { radius, half_height } => {
                direction.normalize_or(Vec3::Z) * radius + Vec3::Z * half_height.copysign(direction.z)
            }
            Self::Cuboid { half_extents } => half_extents.copysign(direction),
            Self::Cylinder { radius, half_height } => {
                (direction.xy().normalize_or_zero() * radius).extend(half_height.copysign(direction.z))
            }
            Self::Hull(hull) => hull.support(direction),
            Self::Triangle(triangle) => triangle.support(direction),
            Self::Plane(Plane { normal, offset }) => {
                let direction = direction.normalize_or(normal);
                let away = direction - normal * direction.dot(normal).max(0.0);
                normal * offset
                    + if away.length_squared() > 1.0e-12 { away.normalize() * MAX_SIZE_M } else { Vec3::ZERO }
            }
        }
    }

    /// Its tight bounds once it is placed by `frame`.
    #[inline]
    pub fn aabb_in(&self, frame: &Frame) -> Aabb {
        let axis = frame.rotation.z_axis;
        let half_extents = match *self {
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => axis.abs() * half_height + radius,
            Self::Cuboid { half_extents } => frame.rotation.abs() * half_extents,
            Self::Cylinder { radius, half_height } => {
                let (x, y) = (frame.rotation.x_axis, frame.rotation.y_axis);
                axis.abs() * half_height + (x * x + y * y).map(f32::sqrt) * radius
            }
            Self::Hull(hull) => return hull.aabb_in(frame),
            Self::Triangle(triangle) => return Aabb::of_points(triangle.vertices.map(|vertex| frame.point(vertex))),
            Self::Plane(plane) => return half_space_bounds(&plane.transformed(frame)),
        };
        Aabb::around(frame.translation, half_extents)
    }
}

/// A half space has a bound only if its normal lies along an axis.
fn half_space_bounds(plane: &Plane) -> Aabb {
    let mut bounds = Aabb::around(Vec3::ZERO, Vec3::splat(MAX_SIZE_M));
    let axis = plane.normal.abs().max_position();
    if plane.normal == Vec3::AXES[axis] {
        bounds.max[axis] = plane.offset;
        bounds.min[axis] += plane.offset.min(0.0);
    } else if plane.normal == -Vec3::AXES[axis] {
        bounds.min[axis] = -plane.offset;
        bounds.max[axis] -= plane.offset.min(0.0);
    }
    bounds
}

/// A convex part of a shape, placed in a frame that it shares with whatever it is tested against.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    /// What it is.
    pub convex: Convex<'a>,
    /// Where it is.
    pub frame: Frame,
    /// Its number among all the leaves and triangles of its shape.
    pub id: u32,
    /// The top-level child that it belongs to, or zero outside a compound.
    pub child: u32,
}

impl<'a> Piece<'a> {
    /// A piece that stands alone.
    #[inline]
    pub fn new(convex: Convex<'a>, frame: Frame) -> Self {
        Self { convex, frame, id: 0, child: 0 }
    }

    /// Its tight bounds.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        self.convex.aabb_in(&self.frame)
    }

    /// A point that lies furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vec3) -> Vec3 {
        self.frame.point(self.convex.support(self.frame.local_vector(direction)))
    }

    /// Half its thinnest width.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        self.convex.inner_radius()
    }

    /// How far the piece may roll toward a unit direction before a corner can touch that a manifold knows nothing of.
    #[inline]
    pub(crate) fn room_to_roll(&self, direction: Vec3) -> f32 {
        match self.convex {
            Convex::Hull(hull) => hull.next_corner_lag(self.frame.local_vector(direction)),
            _ => f32::INFINITY,
        }
    }
}
