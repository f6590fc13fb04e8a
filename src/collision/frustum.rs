//! What a camera sees.

use std::f32::consts::PI;

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};

use super::{MAX_SIZE_M, MIN_SIZE_M, Placed, Plane, Shape};
use crate::Result;
use crate::error::check_range;
use crate::math::{Aabb, Pose};

/// How a frustum spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// From a point.
    Perspective {
        /// The whole angle from left to right.
        fov_x: f32,
        /// The whole angle from bottom to top.
        fov_y: f32,
    },
    /// Not at all.
    Orthographic {
        /// The left and bottom edges.
        min: Vec2,
        /// The right and top edges.
        max: Vec2,
    },
}

/// A view volume. In its own frame it looks along -Z, with X to the right and Y up.
#[derive(Clone, Debug)]
pub struct Frustum {
    projection: Projection,
    near: f32,
    far: f32,
    pose: Pose,
    local_planes: [Plane; 6],
    planes: [Plane; 6],
    bounds: Aabb,
    shape: Shape,
    edge_rays: Shape,
}

impl Frustum {
    /// The view from the origin, between two distances along it.
    pub fn perspective(fov_x: f32, fov_y: f32, near: f32, far: f32) -> Result<Self> {
        [fov_x, fov_y].into_iter().try_for_each(|fov| check_range("a field of view", fov, 1.0e-3, PI - 1.0e-2))?;
        check_range("the near distance", near, MIN_SIZE_M, MAX_SIZE_M)?;
        let slope = half_tangents(fov_x, fov_y);
        let sides = [(Vec3::X, slope.x), (Vec3::NEG_X, slope.x), (Vec3::Y, slope.y), (Vec3::NEG_Y, slope.y)];
        let sides = sides.map(|(inward, slope)| Plane { normal: inward.with_z(-slope).normalize(), offset: 0.0 });
        Self::new(Projection::Perspective { fov_x, fov_y }, near, far, sides, |depth| (-slope * depth, slope * depth))
    }

    /// The view through a rectangle, between two distances along it.
    pub fn orthographic(min: Vec2, max: Vec2, near: f32, far: f32) -> Result<Self> {
        (max - min)
            .to_array()
            .into_iter()
            .try_for_each(|side| check_range("a view's side", side, MIN_SIZE_M, MAX_SIZE_M))?;
        check_range("the near distance", near, -MAX_SIZE_M, MAX_SIZE_M)?;
        let sides = [(Vec3::X, min.x), (Vec3::NEG_X, -max.x), (Vec3::Y, min.y), (Vec3::NEG_Y, -max.y)];
        let sides = sides.map(|(normal, offset)| Plane { normal, offset });
        Self::new(Projection::Orthographic { min, max }, near, far, sides, |_| (min, max))
    }

    fn new(
        projection: Projection,
        near: f32,
        far: f32,
        sides: [Plane; 4],
        window: impl Fn(f32) -> (Vec2, Vec2),
    ) -> Result<Self> {
        check_range("the far distance", far, (near + MIN_SIZE_M).next_up(), MAX_SIZE_M)?;
        let corners = [near, far].map(|depth| {
            let (min, max) = window(depth);
            [min, min.with_x(max.x), max, min.with_y(max.y)].map(|corner| corner.extend(-depth))
        });
        let rays = (0..4).map(|edge| Ok((Shape::ray(corners[0][edge], corners[1][edge])?, Pose::IDENTITY)));
        let [left, right, bottom, top] = sides;
        let planes = [
            Plane { normal: Vec3::NEG_Z, offset: near },
            Plane { normal: Vec3::Z, offset: -far },
            left,
            right,
            bottom,
            top,
        ];
        let shape = Shape::convex_hull(corners.as_flattened())?;
        let (edge_rays, bounds) = (Shape::compound(&rays.collect::<Result<Vec<_>>>()?)?, shape.aabb(&Pose::IDENTITY));
        Ok(Self { projection, near, far, pose: Pose::IDENTITY, local_planes: planes, planes, bounds, shape, edge_rays })
    }

    /// Moves the frustum. Its planes and bounds follow, and nothing is rebuilt.
    pub fn set_pose(&mut self, pose: Pose) -> Result<()> {
        self.pose = pose.validated()?;
        let frame = self.pose.frame_from(DVec3::ZERO);
        self.planes = self.local_planes.map(|plane| plane.transformed(&frame));
        self.bounds = self.shape.aabb(&self.pose);
        Ok(())
    }

    /// Where it is.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// How it spreads.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// The distance at which the view begins.
    pub fn near(&self) -> f32 {
        self.near
    }

    /// The distance at which the view ends.
    pub fn far(&self) -> f32 {
        self.far
    }

    /// The near, far, left, right, bottom and top planes in the world, facing inward.
    pub fn planes(&self) -> &[Plane; 6] {
        &self.planes
    }

    /// The view volume as a hull, in the frustum's own frame.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// A compound of the four rays from the near corners to the far ones, in the frustum's own frame.
    pub fn edge_rays(&self) -> &Shape {
        &self.edge_rays
    }

    /// Whether any of a shape is inside. It is exact, also past the frustum's edges, where planes alone cannot tell.
    pub fn sees(&self, placed: &Placed) -> bool {
        self.may_see(&placed.shape.filled_aabb(&placed.pose)) && self.shape.at(self.pose).overlaps(placed)
    }

    /// A quick test of a box in the world, for walking a [`Tree`](super::Tree). It never misses one that is inside.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        let is_reached = |plane: &Plane| {
            let corner = Vec3::select(plane.normal.cmplt(Vec3::ZERO), bounds.min, bounds.max);
            plane.distance(corner) >= -4.0 * f32::EPSILON * corner.abs().element_sum()
        };
        self.bounds.overlaps(bounds) && self.planes.iter().all(is_reached)
    }

    /// The matrix from the frustum's own frame to clip space, by OpenGL's convention: it multiplies column vectors, and
    /// X, Y and depth all run from -1 to 1, with the near plane at -1.
    pub fn projection_matrix(&self) -> Mat4 {
        let (sum, depth) = (self.far + self.near, self.far - self.near);
        match self.projection {
            Projection::Perspective { fov_x, fov_y } => {
                let zoom = half_tangents(fov_x, fov_y).recip();
                let (z_axis, w_axis) =
                    (Vec4::new(0.0, 0.0, -sum / depth, -1.0), Vec4::Z * (-2.0 * self.far * self.near / depth));
                Mat4::from_cols(Vec4::X * zoom.x, Vec4::Y * zoom.y, z_axis, w_axis)
            }
            Projection::Orthographic { min, max } => {
                let size = (max - min).extend(depth);
                Mat4::from_translation(-(max + min).extend(sum) / size)
                    * Mat4::from_scale(Vec3::new(2.0, 2.0, -2.0) / size)
            }
        }
    }
}

fn half_tangents(fov_x: f32, fov_y: f32) -> Vec2 {
    Vec2::new(libm::tanf(0.5 * fov_x), libm::tanf(0.5 * fov_y))
}
