//! Boxes as solids.

use glam::Vec3;

use super::{Face, Shaft, Solid};
use crate::collision::Plane;
use crate::collision::narrow::point::surface_of_cuboid;
use crate::collision::narrow::polygon::Polygon;
use crate::collision::narrow::ridge::Ridge;
use crate::math::Frame;

/// A box.
pub(in crate::collision::narrow) struct BoxSolid<'a> {
    pub frame: &'a Frame,
    pub half_extents: Vec3,
}

impl BoxSolid<'_> {
    /// The axes and half extents in cyclic order, starting from `first`.
    #[inline(always)]
    pub fn axes_from(&self, first: usize) -> [(Vec3, f32); 3] {
        let (axes, half) = (&self.frame.rotation, self.half_extents);
        let all = [(axes.x_axis, half.x), (axes.y_axis, half.y), (axes.z_axis, half.z)];
        [all[first % 3], all[(first + 1) % 3], all[(first + 2) % 3]]
    }

    /// Of the four edges along an axis, the furthest in `direction`.
    #[inline(always)]
    pub fn edge_toward(&self, index: usize, direction: Vec3) -> Shaft {
        let [(axis, half_height), right, up] = self.axes_from(index);
        let [right, up] = [right, up].map(|(axis, half)| axis * half.copysign(axis.dot(direction)));
        Shaft { center: self.frame.translation + right + up, axis, half_height, radius: 0.0 }
    }

    /// The face across an axis, on the side that has the sign of `side`.
    #[inline(always)]
    pub fn face_across(&self, index: usize, side: f32) -> Face {
        let [(axis, half), ..] = self.axes_from(index);
        let normal = axis * 1.0f32.copysign(side);
        Face { plane: Plane { normal, offset: normal.dot(self.frame.translation) + half }, index }
    }
}

impl Solid for BoxSolid<'_> {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        self.frame.point(self.half_extents.copysign(self.frame.local_vector(direction)))
    }

    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        self.frame.translation.dot(direction) + self.half_extents.dot(self.frame.local_vector(direction).abs())
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.frame.translation
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.half_extents.min_element()
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.half_extents.max_element()
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.frame.rotation * surface_of_cuboid(self.half_extents, self.frame.local_point(point)).normal
    }

    #[inline(always)]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let local = self.frame.local_vector(direction);
        let index = local.abs().max_position();
        Some(self.face_across(index, local[index]))
    }

    #[inline(always)]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        let local = self.frame.local_vector(direction);
        let index = local.abs().max_position();
        let [(axis, half), right, up] = self.axes_from(index);
        let middle = self.frame.translation + axis * half.copysign(local[index]);
        let (right, up) = (right.0 * right.1, up.0 * up.1);
        polygon.set([middle + right + up, middle - right + up, middle - right - up, middle + right - up]);
        local[index].abs()
    }

    #[inline(always)]
    fn ridge(&self, direction: Vec3) -> Ridge {
        Ridge::Straight(self.edge_toward(self.frame.local_vector(direction).abs().min_position(), direction))
    }

    #[inline(always)]
    fn clip(&self, face: &Face, polygon: &mut Polygon) {
        let [_, right, up] = self.axes_from(face.index);
        for (axis, half) in [right, up] {
            // A hair's breadth spares boxes that are stacked exactly from being cut by rounding.
            let (middle, half) = (axis.dot(self.frame.translation), half + (1.0e-4 * half).min(1.0e-4));
            polygon.clip(axis, half + middle);
            polygon.clip(-axis, half - middle);
        }
    }
}
