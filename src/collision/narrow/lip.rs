//! A piece that slides over low lips, as if it had a skid.
//!
//! A lip is an obstacle that the piece would clear if it were lifted a little along some upward axis. Its contact is
//! taken along that axis, so it lifts the piece and does not stop it. Any axis that nearly separates two convex pieces
//! keeps them apart, so nothing can be passed through in this way. The joints of a guard rail, and the landings of a
//! lift, are lips on their side.

use glam::Vec3;

use super::solid::{Solid, with_solid};
use super::{AxisCache, Manifold, closest_points, collide};
use crate::collision::{Convex, Piece};

/// A normal within about 45 degrees of straight up is a floor's.
const FLOOR_COSINE: f32 = 0.7;
/// One within 60 degrees of straight down is a ceiling's, which is never a lip.
const CEILING_COSINE: f32 = 0.5;
/// A floor that the piece closes with by less than this in a tick is in no way an obstacle.
const STILL_M: f32 = 1.0e-5;
/// Pieces that overlap by less than this are only pressed together.
const PRESSED_M: f32 = 0.002;
/// A lip at the side is at most this share of the piece's width. With a half, it could slip into any joint of a wall.
const SIDE_SHARE: f32 = 0.25;
/// On its way up or down, a piece passes a ledge that it overlaps by less than this. It lands on any other.
const FLUSH_M: f32 = 0.005;

/// How a piece slides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skid {
    /// The highest lip.
    pub height: f32,
    /// A unit vector against gravity.
    pub up: Vec3,
    /// How far it means to go in this tick, its fall aside.
    pub way: Vec3,
}

impl Skid {
    /// If what `a` has found is a lip of `b`: the contact that takes its place, which may have no points, and how far
    /// `a` was moved to find that. `lead` is how far it was moved to find the first one.
    pub fn over(&self, a: &Piece, b: &Piece, found: &Manifold, lead: Vec3, margin: f32) -> Option<(Manifold, Vec3)> {
        let along = |up: Vec3, height: f32| Self { height, up, ..*self }.above(a, b, found, lead, margin);
        along(self.up, self.height).or_else(|| {
            if found.normal.dot(self.up).abs() < FLOOR_COSINE {
                let left = self.up.cross(self.way).try_normalize()?;
                let across = face_toward(a, left).unwrap_or(left);
                let height = self.height.min(SIDE_SHARE * across.dot(a.support(across) - a.support(-across)));
                [left, -left].into_iter().find_map(|side| along(side, height))
            } else if self.way.dot(self.up).abs() > STILL_M.max(FLOOR_COSINE * self.way.length()) {
                let (one, other) = self.up.any_orthonormal_pair();
                [one, -one, other, -other].into_iter().find_map(|side| along(side, self.height.min(FLUSH_M)))
            } else {
                None
            }
        })
    }

    /// The same, for lips that are cleared along `up` alone.
    fn above(&self, a: &Piece, b: &Piece, found: &Manifold, lead: Vec3, margin: f32) -> Option<(Manifold, Vec3)> {
        let rise = -found.normal.dot(self.up);
        // How hard a floor with this normal would check the piece.
        let check = |tread: Vec3| (-tread.dot(self.way)).max(0.0);
        let to_beat = if rise > FLOOR_COSINE { check(-found.normal) - STILL_M } else { f32::INFINITY };
        if rise < -CEILING_COSINE || to_beat <= 0.0 || (rise > FLOOR_COSINE && found.on_face_of_b) {
            return None;
        }
        let depth = |tread: Vec3| tread.dot(b.support(tread) - a.support(-tread) - lead);
        let is_way_over = |&tread: &Vec3| tread.dot(self.up) > FLOOR_COSINE && depth(tread) <= self.height;
        let from_above = || {
            let onward = found.normal * (found.distance.max(0.0) + self.height);
            -closest_points(&shifted(a, lead + onward + self.up * (2.0 * self.height)), b).normal
        };
        // Of those that check it by no more than rounding, the first is taken.
        let cost = |tread: Vec3| check(tread).max(STILL_M);
        let tread = self.treads(a, b).filter(is_way_over).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        let tread = tread.or_else(|| Some(from_above()).filter(is_way_over)).filter(|&tread| check(tread) < to_beat)?;

        // It is judged where it will be, just clear of the lip.
        let shift = self.way.reject_from_normalized(tread) + tread * (depth(tread) + tread.dot(lead));
        let over = collide(&shifted(a, shift), b, self.height + margin, &mut AxisCache::default());
        let mut contact = Manifold::apart(-tread, over.distance).on_face(over.on_face_of_b);
        let cosine = -over.normal.dot(tread);
        // Until it is on the lip it is not lifted, or it would climb a wall of thin slabs by pressing against it.
        let is_on = found.distance + found.normal.dot(lead) < -PRESSED_M;
        let least = if is_on { f32::NEG_INFINITY } else { tread.dot(shift) };
        for point in over.points().iter().filter(|_| cosine > FLOOR_COSINE) {
            contact.push(point.position, (point.separation / cosine).max(least));
        }
        Some((contact, shift))
    }

    /// The axes that may lead over a lip: the top of `b`, the underside of `a`, the vertical, and the way that `a` goes.
    fn treads(&self, a: &Piece, b: &Piece) -> impl Iterator<Item = Vec3> {
        // A riser that is a triangle has its top in an edge.
        let over_edges = match b.convex {
            Convex::Triangle(triangle) => {
                [0, 1, 2].map(|edge| (b.frame.rotation * triangle.edge(edge).cross(triangle.normal)).try_normalize())
            }
            _ => [None; 3],
        };
        let across_way = self.way.try_normalize().and_then(|way| self.up.reject_from_normalized(way).try_normalize());
        [face_toward(b, self.up), face_toward(a, -self.up).map(|normal| -normal), Some(self.up), across_way]
            .into_iter()
            .chain(over_edges)
            .flatten()
    }
}

fn face_toward(piece: &Piece, direction: Vec3) -> Option<Vec3> {
    with_solid!(piece, |solid| solid.face(direction).map(|face| face.plane.normal), |plane| Some(plane.normal))
}

fn shifted<'a>(piece: &Piece<'a>, by: Vec3) -> Piece<'a> {
    let mut moved = *piece;
    moved.frame.translation += by;
    moved
}
