//! Hulls as solids.

use glam::Vec3;

use super::{Face, Shaft, Solid};
use crate::collision::Hull;
use crate::collision::effort::{VERTICES_PER_STEP, add_steps};
use crate::collision::narrow::polygon::{MAX_FEATURE_CORNERS, Polygon};
use crate::collision::narrow::ridge::Ridge;
use crate::math::Frame;

/// A corner beside a face is nearly level with it within this share of half the hull's length.
const WING_SHARE: f32 = 0.005;

/// A hull.
pub(in crate::collision::narrow) struct Polyhedron<'a> {
    pub frame: &'a Frame,
    pub hull: &'a Hull,
}

impl Solid for Polyhedron<'_> {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        add_steps((self.hull.vertices().len() / VERTICES_PER_STEP) as u32);
        self.frame.point(self.hull.support(self.frame.local_vector(direction)))
    }

    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        self.frame.translation.dot(direction) + self.hull.reach(self.frame.local_vector(direction))
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.frame.point(self.hull.center())
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.hull.inner_radius()
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.hull.bounds().half_extents().max_element()
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.frame.rotation * self.hull.planes()[self.hull.face_toward(self.frame.local_point(point)).0].normal
    }

    #[inline]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let local = self.frame.local_vector(direction);
        let index = self.hull.face_at(self.hull.support_index(local), local);
        Some(Face { plane: self.hull.planes()[index].transformed(self.frame), index })
    }

    #[inline]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        let local = self.frame.local_vector(direction);
        let furthest = self.hull.support_index(local);
        let face = self.hull.landing_face(furthest, local);
        let corners = self.hull.face(face);
        let stride = corners.len().div_ceil(MAX_FEATURE_CORNERS);
        // Three points leave room for a fourth: the corner that the hull would roll onto next.
        let (vertices, mut wing) = (self.hull.vertices(), (usize::MAX, Vec3::ZERO));
        let mut level = vertices[furthest].dot(local) - WING_SHARE * self.half_length();
        for (edge, &corner) in self.hull.wings(face).iter().enumerate() {
            let at = vertices[usize::from(corner)];
            if at.dot(local) > level {
                (wing, level) = ((edge, at), at.dot(local));
            }
        }
        polygon.set([]);
        for (index, &corner) in corners.iter().enumerate() {
            if stride == 1 || index % stride == 0 || usize::from(corner) == furthest {
                polygon.push(self.frame.point(self.hull.vertices()[usize::from(corner)]));
            }
            if index == wing.0 {
                polygon.push(self.frame.point(wing.1));
            }
        }
        self.hull.planes()[face].normal.dot(local)
    }

    #[inline]
    fn ridge(&self, direction: Vec3) -> Ridge {
        let local = self.frame.local_vector(direction);
        let [from, to] = self.hull.levelest_edge(self.hull.support_index(local), local);
        Ridge::Straight(Shaft::between(self.frame.point(from), self.frame.point(to)))
    }

    #[inline]
    fn clip(&self, face: &Face, polygon: &mut Polygon) {
        let corners = self.hull.face(face.index);
        let place = |corner: u8| self.frame.point(self.hull.vertices()[usize::from(corner)]);
        let mut from = place(corners[corners.len() - 1]);
        for &corner in corners {
            let to = place(corner);
            let outward = (to - from).cross(face.plane.normal);
            polygon.clip(outward, outward.dot(to));
            from = to;
        }
    }
}
