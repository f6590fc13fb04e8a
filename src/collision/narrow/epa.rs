//! The shortest way out of a deep overlap, by expanding a polytope inside `b - a`.

use glam::{DVec3, Vec3};

use super::solid::Solid;
use crate::collision::effort::{FACETS_PER_STEP, SEED_STEPS, add_steps};

const MAX_POINTS: usize = 128;
const MAX_FACETS: usize = 2 * MAX_POINTS;

#[derive(Clone, Copy, Default)]
struct Facet {
    normal: DVec3,
    offset: f64,
    corners: [u8; 3],
}

struct Polytope {
    points: [DVec3; MAX_POINTS],
    facets: [Facet; MAX_FACETS],
    facet_count: usize,
}

/// The direction from `a` toward `b` along which their cores overlap least, after at most `steps` refinements.
pub(super) fn shallowest_axis(a: &dyn Solid, b: &dyn Solid, guess: Vec3, tolerance: f32, steps: usize) -> Vec3 {
    add_steps(SEED_STEPS);
    let mut best = (f64::MAX, guess);
    let mut support = |direction: DVec3| {
        let axis = direction.as_vec3();
        let point = a.support(axis).as_dvec3() - b.support(-axis).as_dvec3();
        if point.dot(direction) < best.0 {
            best = (point.dot(direction), axis);
        }
        (point, best.0)
    };
    // The first tetrahedron need not hold the origin: facets that face it have the least offsets, and so go first.
    if let Some(mut polytope) = Polytope::seed(guess.as_dvec3(), &mut |direction| support(direction).0) {
        for index in 4..steps.min(MAX_POINTS) {
            add_steps(1 + polytope.facet_count as u32 / FACETS_PER_STEP);
            let facets = polytope.facets[..polytope.facet_count].iter();
            let Some(&nearest) = facets.min_by(|a, b| a.offset.total_cmp(&b.offset)) else { break };
            let (point, least_depth) = support(nearest.normal);
            if least_depth - nearest.offset <= f64::from(tolerance) || polytope.add(index, point).is_none() {
                break;
            }
        }
    }
    best.1
}

impl Polytope {
    /// A tetrahedron of support points, unless `b - a` is flat, in which case its normal has been tried.
    fn seed(guess: DVec3, support: &mut dyn FnMut(DVec3) -> DVec3) -> Option<Self> {
        let (a, b) = (support(guess), support(-guess));
        let line = (b - a).try_normalize()?;
        let mut furthest = |directions: &[DVec3], measure: &dyn Fn(DVec3) -> f64| {
            directions.iter().map(|&direction| support(direction)).max_by(|p, q| measure(*p).total_cmp(&measure(*q)))
        };
        let (right, up) = line.any_orthonormal_pair();
        let c = furthest(&[right, up, -right, -up], &|point| (point - a).cross(line).length_squared())?;
        let normal = line.cross(c - a).try_normalize()?;
        let d = furthest(&[normal, -normal], &|point| (point - a).dot(normal).abs())?;
        let height = (d - a).dot(normal);
        if height.abs() < 1.0e-9 {
            return None;
        }
        let mut polytope = Self { points: [d; MAX_POINTS], facets: [Facet::default(); MAX_FACETS], facet_count: 0 };
        polytope.points[..3].copy_from_slice(&if height < 0.0 { [a, b, c] } else { [a, c, b] });
        [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]].into_iter().try_for_each(|corners| polytope.push(corners))?;
        Some(polytope)
    }

    fn push(&mut self, corners: [u8; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|corner| self.points[usize::from(corner)]);
        let normal = (b - a).cross(c - a).try_normalize()?;
        *self.facets.get_mut(self.facet_count)? = Facet { normal, offset: normal.dot(a), corners };
        self.facet_count += 1;
        Some(())
    }

    fn add(&mut self, index: usize, point: DVec3) -> Option<()> {
        self.points[index] = point;
        let (mut horizon, mut count) = ([[0; 2]; MAX_FACETS], 0);
        for at in (0..self.facet_count).rev() {
            let Facet { normal, offset, corners: [a, b, c] } = self.facets[at];
            if normal.dot(point) - offset <= 1.0e-10 {
                continue;
            }
            self.facet_count -= 1;
            self.facets[at] = self.facets[self.facet_count];
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if let Some(shared) = horizon[..count].iter().position(|&edge| edge == [to, from]) {
                    count -= 1;
                    horizon[shared] = horizon[count];
                } else {
                    *horizon.get_mut(count)? = [from, to];
                    count += 1;
                }
            }
        }
        horizon[..count].iter().try_for_each(|&[from, to]| self.push([from, to, index as u8]))
    }
}
