//! Choosing the four points that stand for a wider contact.

use glam::Vec3;

/// A later point must beat an earlier one by this factor, so that ties fall the same way on every tick.
const STEADY_BIAS: f32 = 1.05;
/// Points that are nearer than this are one.
const LEAST_SPAN_M: f32 = 1.0e-4;
/// And those that stray from a line by less than this share of its length lie on it.
const LEAST_WIDTH_SHARE: f32 = 1.0e-4;

/// Keeps `first` and up to three more of `count` points, each of which adds the most to their span across `normal`.
///
/// `point` gives the place of each, and the share of what it would add that is to count.
#[inline]
pub(crate) fn keep_widest(
    count: usize,
    first: usize,
    normal: Vec3,
    point: impl Fn(usize) -> (Vec3, f32),
    mut keep: impl FnMut(usize),
) {
    let start = point(first).0;
    let add = |least: f32, gain: &dyn Fn(Vec3) -> f32| {
        let mut best = (None, least);
        for index in 0..count {
            let (place, weight) = point(index);
            let worth = gain(place - start) * weight;
            best = if worth > best.1 { (Some(index), worth * STEADY_BIAS) } else { best };
        }
        best.0
    };
    keep(first);
    let Some(second) = add(LEAST_SPAN_M, &|reach| reach.reject_from_normalized(normal).length()) else { return };
    keep(second);
    let b = point(second).0 - start;
    let (sideways, least) = (normal.cross(b), LEAST_WIDTH_SHARE * b.length_squared());
    let Some(third) = add(least, &|reach| reach.dot(sideways).abs()) else { return };
    keep(third);
    let c = point(third).0 - start;
    let normal = normal * c.dot(sideways).signum();
    let [ab, bc, ca] = [b, c - b, -c].map(|edge| edge.cross(normal));
    add(least, &|reach| reach.dot(ab).max((reach - b).dot(bc)).max(reach.dot(ca))).into_iter().for_each(keep);
}
