//! Eight sparse symmetric systems of one pattern, solved as L D Lᵀ in doubles: a long chain's is too ill-conditioned
//! for floats. The loops over lanes are plain, and the compiler makes vectors of them.

use super::plan::{Coupling, Pattern, Plan};
use crate::math::simd::{LANES, Row, WideVec3};

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Doubles([f64; LANES]);

impl std::ops::Index<usize> for Doubles {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane]
    }
}

/// Eight doubles, each from the same expression.
macro_rules! doubles {
    (|$lane:ident| $value:expr) => {{
        let mut doubles = [0.0; LANES];
        for ($lane, double) in doubles.iter_mut().enumerate() {
            *double = $value;
        }
        Doubles(doubles)
    }};
}

#[inline(always)]
fn at(row: &Row, lane: usize) -> f64 {
    row.0[lane].into()
}

#[inline(always)]
fn subtract_product(from: &mut Doubles, a: Doubles, b: Doubles) {
    *from = doubles!(|lane| from[lane] - a[lane] * b[lane]);
}

/// One link's side of a row's Jacobian, times the root of that link's inverse mass.
#[derive(Clone, Copy, Debug, Default)]
struct Jacobian {
    turning: [Doubles; 3],
    /// Only the linear rows have this.
    moving: [Doubles; 3],
}

#[derive(Debug, Default)]
pub(super) struct Matrix {
    /// Once it is factored, the diagonal holds the inverse of D.
    entries: Vec<Doubles>,
    /// For each row, the pivot under which it says nothing that earlier rows have not.
    least_pivots: Vec<Doubles>,
    /// The right-hand side, and then the solution.
    vector: Vec<Doubles>,
}

/// The matrix before any row yields, which holds while the limits and motors are searched.
#[derive(Debug, Default)]
pub(super) struct Couplings {
    entries: Vec<Doubles>,
    /// Those of one link, which stay in the nearest cache.
    jacobians: Vec<Jacobian>,
}

#[inline(always)]
fn widen(vector: &WideVec3<Row>) -> [Doubles; 3] {
    [doubles!(|lane| at(&vector.x, lane)), doubles!(|lane| at(&vector.y, lane)), doubles!(|lane| at(&vector.z, lane))]
}

#[inline(always)]
fn dot(a: &[Doubles; 3], b: &[Doubles; 3]) -> Doubles {
    doubles!(|lane| a[0][lane] * b[0][lane] + a[1][lane] * b[1][lane] + a[2][lane] * b[2][lane])
}

impl Couplings {
    #[inline(always)]
    pub fn reset(&mut self, plan: &Plan) {
        self.entries.clear();
        self.entries.resize(plan.pattern.rows.len(), Doubles::default());
        self.jacobians.resize(self.jacobians.len().max(plan.most_rows_of_link), Jacobian::default());
    }

    /// Sets the Jacobian of one of the rows that act on the link at hand.
    #[inline(always)]
    pub fn set_jacobian(&mut self, place: usize, turning: &WideVec3<Row>, moving: Option<WideVec3<Row>>) {
        let jacobian = &mut self.jacobians[place];
        jacobian.turning = widen(turning);
        if let Some(moving) = &moving {
            jacobian.moving = widen(moving);
        }
    }

    /// Adds the product of each two of those to its entry.
    #[inline(always)]
    pub fn multiply(&mut self, coupling: &Coupling) {
        let (sums, jacobians) = (&mut self.entries[..], &self.jacobians[..coupling.rows.len()]);
        let mut entries = coupling.entries.iter();
        for (first, &a) in jacobians.iter().enumerate() {
            let (linear, angular) = jacobians[first..].split_at(coupling.linear_rows.saturating_sub(first));
            for (b, &entry) in linear.iter().zip(&mut entries) {
                let (sum, turning, moving) =
                    (&mut sums[entry as usize], dot(&a.turning, &b.turning), dot(&a.moving, &b.moving));
                *sum = doubles!(|lane| sum[lane] + (turning[lane] + moving[lane]));
            }
            for (b, &entry) in angular.iter().zip(&mut entries) {
                let (sum, turning) = (&mut sums[entry as usize], dot(&a.turning, &b.turning));
                *sum = doubles!(|lane| sum[lane] + turning[lane]);
            }
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Doubles>()
    }
}

impl Matrix {
    /// With `is_last`, the couplings are used up.
    #[inline(always)]
    pub fn reset(&mut self, pattern: &Pattern, couplings: &mut Couplings, is_last: bool) {
        if is_last {
            std::mem::swap(&mut self.entries, &mut couplings.entries);
        } else {
            self.entries.clone_from(&couplings.entries);
        }
        self.least_pivots.resize(pattern.starts.len() - 1, Doubles::default());
        self.vector.resize(pattern.starts.len() - 1, Doubles::default());
    }

    /// Makes a row ask for `speed + compliance * impulse`, and yield by `compliance`.
    #[inline(always)]
    pub fn set_row(&mut self, pattern: &Pattern, row: usize, [speed, compliance, impulse, least_pivot]: [Row; 4]) {
        let diagonal = &mut self.entries[pattern.starts[row] as usize];
        *diagonal = doubles!(|lane| diagonal[lane] + at(&compliance, lane));
        self.vector[row] = doubles!(|lane| at(&speed, lane) + at(&compliance, lane) * at(&impulse, lane));
        self.least_pivots[row] = doubles!(|lane| at(&least_pivot, lane));
    }

    #[inline(always)]
    pub fn factor(&mut self, pattern: &Pattern) {
        let (entries, least_pivots, mut updates) = (&mut self.entries[..], &self.least_pivots, &pattern.updates[..]);
        for (column, least) in least_pivots.iter().enumerate() {
            let range = pattern.column(column);
            let (done, later) = entries.split_at_mut(range.end);
            let Some((pivot, below)) = done[range.start..].split_first_mut() else { continue };
            // Tikhonov's filter: a redundant row takes no load, and so builds up no stress against the others.
            let inverse = doubles!(|lane| {
                let positive = if pivot[lane] > 0.0 { pivot[lane] } else { 0.0 };
                positive / (pivot[lane] * pivot[lane] + least[lane] * least[lane] + f64::MIN_POSITIVE)
            });
            *pivot = inverse;
            for first in 0..below.len() {
                let (factor, targets);
                factor = doubles!(|lane| below[first][lane] * inverse[lane]);
                (targets, updates) = updates.split_at(below.len() - first);
                for (&target, &second) in targets.iter().zip(&below[first..]) {
                    subtract_product(&mut later[target as usize - range.end], factor, second);
                }
                below[first] = factor;
            }
        }
    }

    /// Gives a row another right-hand side, once the matrix is factored.
    #[inline(always)]
    pub fn ask(&mut self, row: usize, speed: &Row) {
        self.vector[row] = doubles!(|lane| at(speed, lane));
    }

    #[inline(always)]
    pub fn solve(&mut self, pattern: &Pattern) {
        let (entries, vector) = (&self.entries[..pattern.rows.len()], &mut self.vector[..]);
        for (column, ends) in pattern.starts.windows(2).enumerate() {
            let (diagonal, known) = (ends[0] as usize, vector[column]);
            vector[column] = doubles!(|lane| known[lane] * entries[diagonal][lane]);
            let below = diagonal + 1..ends[1] as usize;
            for (&row, &factor) in pattern.rows[below.clone()].iter().zip(&entries[below]) {
                subtract_product(&mut vector[row as usize], factor, known);
            }
        }
        for (column, ends) in pattern.starts.windows(2).enumerate().rev() {
            let (below, mut unknown) = (ends[0] as usize + 1..ends[1] as usize, vector[column]);
            // The row that was solved last comes last, so that the others need not wait for it.
            for (&row, &factor) in pattern.rows[below.clone()].iter().zip(&entries[below]).rev() {
                subtract_product(&mut unknown, factor, vector[row as usize]);
            }
            vector[column] = unknown;
        }
    }

    #[inline(always)]
    pub fn solution(&self, row: usize) -> Row {
        let mut floats = Row::default();
        for (float, &double) in floats.0.iter_mut().zip(&self.vector[row].0) {
            *float = double as f32;
        }
        floats
    }

    pub fn memory_bytes(&self) -> usize {
        (self.entries.capacity() + 2 * self.vector.capacity()) * size_of::<Doubles>()
    }
}
