//! The last word on static barriers: the middle of a body's convex piece never crosses one, whatever the solver did.
//!
//! A piece whose middle is on the right side is pushed back to that side by its contacts, so nothing gets through.

use glam::{DVec3, Vec3};

use super::BodySim;
use crate::collision::{Convex, MAX_SIZE_M, Piece, Ray, RayOptions};
use crate::math::{Aabb, rotation_from_vector};
use crate::physics::scene::{Collider, Scene};

/// A piece is checked once it may be this share of its inner radius from where its contacts would have it, and is then
/// kept that far from the wall.
pub(super) const STRAY_SHARE: f32 = 0.5;
/// An arc is followed in chords of this angle.
const CHORD_RADIANS: f32 = 0.4;

/// The static bodies, less those that are gliding: the scene has them where they will be once the step is over.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    pub scene: &'a Scene,
    pub gliding: &'a [u32],
    pub up: Vec3,
}

/// How much of a move is allowed, and the normal of what stops it.
type Stop = (f32, Vec3);

fn middle(piece: &Piece<'_>) -> Vec3 {
    if let Convex::Hull(hull) = piece.convex { piece.frame.point(hull.center()) } else { piece.frame.translation }
}

fn earlier(first: Option<Stop>, other: Option<Stop>) -> Option<Stop> {
    first.into_iter().chain(other).min_by(|a, b| a.0.total_cmp(&b.0))
}

impl Walls<'_> {
    /// What is left of a translation and a rotation vector, if a wall is in their way.
    #[inline(never)]
    pub fn limit(self, sim: &BodySim, [moved, turn]: [Vec3; 2], stray: f32) -> Option<[Vec3; 2]> {
        let (share, normal) = self.first_stop(sim, Default::default(), [moved, turn], stray)?;
        // It slides on along the wall, so that being pressed against one does not hold it fast.
        let (start, rest) = ([moved * share, turn * share], moved * (1.0 - share));
        let slide = rest - normal * rest.dot(normal).min(0.0);
        let slid = self.first_stop(sim, start, [slide, Vec3::ZERO], f32::INFINITY).map_or(1.0, |stop| stop.0);
        Some([start[0] + slide * slid, start[1]])
    }

    fn first_stop(self, sim: &BodySim, start: [Vec3; 2], [moved, turn]: [Vec3; 2], stray: f32) -> Option<Stop> {
        let (own, mut first) = (&self.scene[sim.body], None);
        let chords = (turn.length() / CHORD_RADIANS).ceil().max(1.0);
        own.shape.visit_pieces(&sim.pose, sim.center, &Aabb::around(Vec3::ZERO, Vec3::splat(MAX_SIZE_M)), |piece| {
            let (arm, room) = (middle(&piece), STRAY_SHARE * piece.inner_radius());
            if stray <= room || own.part(piece.child).sensor {
                return;
            }
            let at = |share: f32| {
                sim.center + (start[0] + moved * share + rotation_from_vector(start[1] + turn * share) * arm).as_dvec3()
            };
            let stop = (0..chords as u32).map(|chord| chord as f32).find_map(|chord| {
                let ray = Ray { start: at(chord / chords), end: at((chord + 1.0) / chords) };
                let (fraction, normal) = self.cast(own, &ray)?;
                // What a skid slides over is no wall.
                let lift = (self.up * sim.grip.skid_height).as_dvec3();
                if lift != DVec3::ZERO && normal.dot(self.up) < 0.5 {
                    self.cast(own, &Ray { start: ray.start + lift, end: ray.end + lift })?;
                }
                let depth = -normal.dot((ray.end - ray.start).as_vec3());
                Some(((chord + (fraction - room / depth).max(0.0)) / chords, normal))
            });
            first = earlier(first, stop);
        });
        first
    }

    fn cast(self, own: &Collider, ray: &Ray) -> Option<Stop> {
        let (way, mut first) = ((ray.end - ray.start).as_vec3(), None);
        self.scene.fixed.for_each_overlapping(
            &Aabb::around(Vec3::ZERO, Vec3::ZERO).swept(way).offset(ray.start),
            |body| {
                let wall = &self.scene[body];
                if own.meets(wall) && !self.gliding.contains(&body) {
                    wall.shape.visit_ray_hits(&wall.pose, ray, &RayOptions::default(), 1.0, |hit| {
                        if !wall.part(hit.child).sensor {
                            first = earlier(first, Some((hit.fraction, hit.normal)));
                        }
                        1.0
                    });
                }
            },
        );
        first
    }
}
