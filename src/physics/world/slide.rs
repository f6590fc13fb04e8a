//! Moving a shape along what is in its way, for those who write a character of their own.
//!
//! What it touches becomes planes, the move is bent to the nearest point in front of those, and a cast cuts it short
//! at the next thing. That is the method of Erin Catto's character mover in Box2D.

use glam::{DVec3, Vec3};

use super::{Query, WorldHit};
use crate::Result;
use crate::collision::{Closest, Shape, closest_points};
use crate::error::check_vector;
use crate::math::{MAX_COORDINATE_M, Pose};
use crate::physics::character::{MAX_PLANES, Planes};

/// The shape is kept this far from what it slides along, and touches what is within twice that.
const SKIN_M: f32 = 0.002;
const MOST_ROUNDS: usize = 8;
/// Planes whose normals have this dot product are one.
const SAME_PLANE: f32 = 0.9999;

impl Query<'_> {
    /// Moves a convex shape by `motion`, sliding along what it meets and out of what it overlaps, and returns where it
    /// ends. `hits` is filled with what it touches there, one for each direction. Nothing in the world is moved.
    pub fn move_and_slide(&self, shape: &Shape, pose: &Pose, motion: Vec3, hits: &mut Vec<WorldHit>) -> Result<DVec3> {
        check_vector("a move", motion, MAX_COORDINATE_M as f32)?;
        let mut pose = pose.validated()?;
        let target = pose.position + motion.as_dvec3();
        self.find_planes(shape, &pose, hits)?;
        for _ in 0..MOST_ROUNDS {
            let mut planes = Planes::default();
            hits.iter().for_each(|hit| planes.push(hit.normal, SKIN_M - hit.distance));
            let wanted = (target - pose.position).as_vec3();
            // Where there is no room for its skin, it only goes no deeper.
            let bent = planes.project(wanted).unwrap_or_else(|| planes.clip(wanted));
            let (direction, length) = bent.normalize_and_length();
            let way = self.cast_shape(shape, &pose, bent)?.map_or(length, |hit| hit.distance);
            if way < 0.01 * SKIN_M {
                break;
            }
            pose.position += (direction * way).as_dvec3();
            self.find_planes(shape, &pose, hits)?;
        }
        Ok(pose.position)
    }

    /// The nearest hit in each direction.
    fn find_planes(&self, shape: &Shape, pose: &Pose, hits: &mut Vec<WorldHit>) -> Result<()> {
        let mut all = Vec::new();
        self.world.current_scene()?.visit_piece_pairs(shape, pose, 2.0 * SKIN_M, self, |own, other, part| {
            let Closest { distance, point_b, normal, .. } = closest_points(own, other);
            let hit =
                WorldHit { part, triangle: 0, point: pose.position + point_b.as_dvec3(), normal: -normal, distance };
            all.extend((distance <= 2.0 * SKIN_M).then_some(hit));
        });
        all.sort_by(WorldHit::order);
        hits.clear();
        for hit in all {
            if hits.len() < MAX_PLANES && hits.iter().all(|kept| kept.normal.dot(hit.normal) < SAME_PLANE) {
                hits.push(hit);
            }
        }
        Ok(())
    }
}
