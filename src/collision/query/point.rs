//! Whether a point is inside a shape.

use glam::{DVec3, Vec3};

use super::ray_convex::hit_triangle;
use crate::collision::effort::{CHILD_STEPS, DESCENT_STEPS, add_steps};
use crate::collision::narrow::surface_of;
use crate::collision::{Geometry, HeightField, Mesh, Shape};
use crate::math::{Aabb, Pose};

impl Shape {
    /// Whether a point lies in a solid, beneath a height field, or inside a closed mesh that faces outward.
    pub fn contains_point(&self, pose: &Pose, point: DVec3) -> bool {
        let local = pose.local_point(point);
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.contains(local),
            Geometry::HeightField(field) => field.contains(local),
            Geometry::Compound(compound) => {
                let mut is_inside = false;
                compound.tree().for_each_overlapping(&Aabb::new(local, local), |index| {
                    add_steps(CHILD_STEPS);
                    let child = &compound.children()[index as usize];
                    is_inside = is_inside || child.shape.contains_point(&pose.compose(&child.pose), point);
                });
                is_inside
            }
            other => other.single_piece().is_some_and(|piece| surface_of(&piece, local).distance <= 0.0),
        }
    }
}

impl HeightField {
    pub(super) fn contains(&self, point: Vec3) -> bool {
        let bounds = self.bounds();
        let is_over = point.truncate().cmpge(bounds.min.truncate()) & point.truncate().cmple(bounds.max.truncate());
        is_over.all() && point.z <= self.height_at(point.x, point.y)
    }
}

impl Mesh {
    /// A point is inside if a ray from it leaves the surface more often than it enters, so parts may overlap.
    pub(in crate::collision) fn contains(&self, point: Vec3) -> bool {
        /// Slanted, so that the rays seldom graze the edges of things that are built along the axes.
        const DIRECTIONS: [Vec3; 3] =
            [Vec3::new(0.137, 0.291, 1.0), Vec3::new(-1.0, 0.173, -0.319), Vec3::new(0.353, -1.0, 0.107)];
        let bounds = self.bounds();
        let leaves = |direction: Vec3| {
            let (motion, mut exits, mut tried) = (direction * (2.0 * bounds.half_extents().length()), 0, 0);
            self.cast(point, motion, Vec3::ZERO, 1.0, |id, max_fraction| {
                tried += 1;
                if let Some((_, normal)) =
                    hit_triangle(self.corners(id), point.as_dvec3(), motion.as_dvec3(), max_fraction)
                {
                    exits += if normal.dot(motion) > 0.0 { 1 } else { -1 };
                }
                max_fraction
            });
            add_steps(DESCENT_STEPS + tried);
            exits > 0
        };
        if !self.is_solid() || !bounds.contains(&Aabb::new(point, point)) {
            return false;
        }
        let first = leaves(DIRECTIONS[0]);
        if first == leaves(DIRECTIONS[1]) { first } else { leaves(DIRECTIONS[2]) }
    }
}
