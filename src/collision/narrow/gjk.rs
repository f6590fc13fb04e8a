//! The gap between two convex cores, by Gilbert, Johnson and Keerthi's method.
//!
//! The simplex is kept in doubles. Scalar doubles are no slower, and a pebble can then lie on a 256 m floor.

use glam::{DVec3, Vec3};

use super::solid::Solid;
use crate::collision::effort::{GJK_STEPS, add_steps};

const MAX_STEPS: usize = 40;

/// The nearest points of two cores that do not touch.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// The unit direction from the first core toward the second.
    pub normal: Vec3,
    /// The room between the cores along the normal.
    pub distance: f32,
    /// The nearest point of the first core.
    pub on_a: Vec3,
    /// From there to the nearest point of the second. On a curve it strays a little from the normal.
    pub span: Vec3,
}

/// Up to four points of `b - a`, with the weights of the point nearest the origin.
#[derive(Default)]
struct Simplex {
    points: [DVec3; 4],
    on_a: [Vec3; 4],
    weights: [f64; 4],
    len: usize,
}

/// The gap between `a` and `b` moved by `shift`, to within `tolerance`, or `None` if they touch.
///
/// Stops early with a mere separating axis once that shows a gap wider than `enough`.
#[inline]
pub(super) fn gap<A: Solid + ?Sized, B: Solid + ?Sized>(
    a: &A,
    b: &B,
    shift: Vec3,
    guess: Vec3,
    tolerance: f32,
    enough: f32,
) -> Option<Gap> {
    let mut simplex = Simplex::default();
    let (mut direction, mut upper) = (guess.as_dvec3(), f64::MAX);
    let (mut normal, mut lower) = (guess, f64::MIN);
    for _ in 0..MAX_STEPS {
        add_steps(GJK_STEPS);
        let axis = direction.as_vec3();
        let on_a = a.support(axis);
        let point = b.support(-axis).as_dvec3() - on_a.as_dvec3() + shift.as_dvec3();
        let room = point.dot(direction);
        if room > lower {
            (normal, lower) = (axis, room);
        }
        if lower > f64::from(enough) {
            return Some(Gap { normal, distance: lower as f32, on_a, span: point.as_vec3() });
        }
        if upper - lower <= f64::from(tolerance) {
            break;
        }
        let nearest = simplex.add(point, on_a)?;
        let length = nearest.length();
        if length < 1.0e-9 {
            return None;
        } else if length >= upper {
            break;
        }
        (direction, upper) = (nearest * length.recip(), length);
    }
    let on_a = (0..simplex.len).map(|index| simplex.on_a[index].as_dvec3() * simplex.weights[index]).sum::<DVec3>();
    let span = (0..simplex.len).map(|index| simplex.points[index] * simplex.weights[index]).sum::<DVec3>();
    (lower > -f64::from(tolerance)).then(|| Gap {
        normal,
        distance: lower as f32,
        on_a: on_a.as_vec3(),
        span: span.as_vec3(),
    })
}

impl Simplex {
    /// Adds a point, drops those no longer needed, and gives the point nearest the origin, unless that is inside.
    fn add(&mut self, point: DVec3, on_a: Vec3) -> Option<DVec3> {
        let [a, b, c, _] = self.points;
        // The new point is always kept, so only the regions that touch it are searched.
        let old_weights = match self.len {
            0 => [0.0; 3],
            1 => [share_of_edge(point, a), 0.0, 0.0],
            2 => {
                let [of_a, of_b] = shares_of_triangle(point, a, b);
                [of_a, of_b, 0.0]
            }
            _ => shares_of_tetrahedron(point, [a, b, c])?,
        };
        let (mut kept, mut nearest, mut rest) = (0, point, 1.0);
        for (index, weight) in old_weights.into_iter().enumerate() {
            nearest += (self.points[index] - point) * weight;
            rest -= weight;
            (self.points[kept % 4], self.on_a[kept % 4]) = (self.points[index], self.on_a[index]);
            self.weights[kept % 4] = weight;
            kept += usize::from(weight > 0.0);
        }
        (self.points[kept % 4], self.on_a[kept % 4], self.weights[kept % 4]) = (point, on_a, rest);
        self.len = kept + 1;
        Some(nearest)
    }
}

/// The weight of `end` in the point of an edge nearest the origin.
#[inline(always)]
fn share_of_edge(apex: DVec3, end: DVec3) -> f64 {
    let span = end - apex;
    (-apex.dot(span) / (span.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The weights of `a` and `b` in the nearest point of a triangle's inside or of its two edges at the apex.
#[inline(always)]
fn shares_of_triangle(apex: DVec3, a: DVec3, b: DVec3) -> [f64; 2] {
    let (to_a, to_b) = (a - apex, b - apex);
    let (aa, ab, bb) = (to_a.length_squared(), to_a.dot(to_b), to_b.length_squared());
    let (along_a, along_b) = (-apex.dot(to_a), -apex.dot(to_b));
    let (of_a, of_b, whole) = (along_a * bb - along_b * ab, along_b * aa - along_a * ab, aa * bb - ab * ab);
    if of_a > 0.0 && of_b > 0.0 && of_a + of_b <= whole {
        return [of_a / whole, of_b / whole];
    }
    let share_a = (along_a / (aa + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let share_b = (along_b / (bb + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let is_a_nearer = share_a * (2.0 * along_a - share_a * aa) > share_b * (2.0 * along_b - share_b * bb);
    if is_a_nearer { [share_a, 0.0] } else { [0.0, share_b] }
}

/// The weights of the base in the nearest point of the three faces at the apex, or `None` if the origin is inside.
#[inline(always)]
fn shares_of_tetrahedron(apex: DVec3, base: [DVec3; 3]) -> Option<[f64; 3]> {
    let spans = [base[0] - apex, base[1] - apex, base[2] - apex];
    let volume = spans[0].dot(spans[1].cross(spans[2]));
    let mut best = (f64::MAX, None);
    for (first, second) in [(0, 1), (1, 2), (2, 0)] {
        if apex.dot(spans[first].cross(spans[second])) * volume >= 0.0 {
            let mut weights = [0.0; 3];
            [weights[first], weights[second]] = shares_of_triangle(apex, base[first], base[second]);
            let distance = (apex + spans[first] * weights[first] + spans[second] * weights[second]).length_squared();
            best = if distance < best.0 { (distance, Some(weights)) } else { best };
        }
    }
    best.1
}
