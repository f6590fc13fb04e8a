//! Which body of a pair bears the other's weight, and on how wide a face.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::physics::solver::ContactManifold;

/// A normal within 45 degrees of the vertical bears weight, and one within about 8 is level.
const BEARING_COSINE: f32 = 0.707;
const LEVEL_COSINE: f32 = 0.99;
/// A body on less than this share of its radius is on its way off, however stiff the contact.
const NARROWEST_SEAT_SHARE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Bearing {
    #[default]
    Neither,
    FirstOnSecond,
    SecondOnFirst,
}

impl Bearing {
    /// Also gives half the least width of the face, if they meet in a level one, and otherwise zero.
    #[inline]
    pub(super) fn of(manifold: &ContactManifold, down: Vec3, radius: f32) -> (Self, f32) {
        let slope = manifold.normal().dot(down);
        if slope.abs() < BEARING_COSINE {
            return (Self::Neither, 0.0);
        }
        let is_seat = manifold.count > 2 && slope.abs() > LEVEL_COSINE;
        let seat = if is_seat { half_width(manifold, down).max(NARROWEST_SEAT_SHARE * radius) } else { 0.0 };
        (if slope > 0.0 { Self::FirstOnSecond } else { Self::SecondOnFirst }, seat)
    }

    /// Which of the two lies on the other.
    #[inline]
    pub fn upper(self) -> Option<usize> {
        match self {
            Self::Neither => None,
            Self::FirstOnSecond => Some(0),
            Self::SecondOnFirst => Some(1),
        }
    }
}

/// The root of the lesser second moment of the points about their middle.
fn half_width(manifold: &ContactManifold, down: Vec3) -> f32 {
    let ((first, second), count) = (down.any_orthonormal_pair(), f32::from(manifold.count));
    let middle = manifold.points().map(|point| point.arm).sum::<Vec3>() / count;
    let places = manifold.points().map(|point| [first, second].map(|axis| axis.dot(point.arm - middle)));
    let [xx, yy, xy] = (places.map(|[x, y]| Vec3::new(x * x, y * y, x * y)).sum::<Vec3>() / count).to_array();
    (0.5 * (xx + yy - ((xx - yy) * (xx - yy) + 4.0 * xy * xy).sqrt())).max(0.0).sqrt()
}
