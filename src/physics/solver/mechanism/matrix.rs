//! Eight sparse symmetric systems of one pattern, solved as L D Lᵀ in doubles: a long chain's is too ill-conditioned
//! for floats. The loops over lanes are plain, and the compiler makes vectors of them.

use super::plan::Pattern;
use crate::math::simd::{LANES, Row};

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

#[derive(Debug, Default)]
pub(super) struct Matrix {
    /// Once it is factored, the diagonal holds the inverse of D.
    entries: Vec<Doubles>,
    /// Those of one link, which stay in the nearest cache.
    jacobians: Vec<[Doubles; 6]>,
    /// For each row, the pivot under which it says nothing that earlier rows have not.
    least_pivots: Vec<Doubles>,
    /// The right-hand side, and then the solution.
    vector: Vec<Doubles>,
}

impl Matrix {
    #[inline(always)]
    pub fn reset(&mut self, pattern: &Pattern) {
        let rows = pattern.starts.len() - 1;
        self.entries.clear();
        self.entries.resize(pattern.rows.len(), Doubles::default());
        self.least_pivots.resize(rows, Doubles::default());
        self.vector.resize(rows, Doubles::default());
    }

    /// Adds a row's Jacobian for the link at hand, times the root of that link's inverse mass.
    #[inline(always)]
    pub fn push_jacobian(&mut self, parts: &[Row; 6]) {
        let mut jacobian = [Doubles::default(); 6];
        for (doubles, part) in jacobian.iter_mut().zip(parts) {
            *doubles = doubles!(|lane| at(part, lane));
        }
        self.jacobians.push(jacobian);
    }

    /// Adds the product of each two of those to its entry, and is then ready for the next link.
    #[inline(always)]
    pub fn multiply(&mut self, entries: &[u32]) {
        let mut entries = entries.iter();
        for (first, a) in self.jacobians.iter().enumerate() {
            for (b, &entry) in self.jacobians[first..].iter().zip(&mut entries) {
                let mut sum = self.entries[entry as usize];
                for (a, b) in a.iter().zip(b) {
                    sum = doubles!(|lane| sum[lane] + a[lane] * b[lane]);
                }
                self.entries[entry as usize] = sum;
            }
        }
        self.jacobians.clear();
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
        let Self { entries, least_pivots, .. } = self;
        let mut updates = &pattern.updates[..];
        for (column, least) in least_pivots.iter().enumerate() {
            let range = pattern.column(column);
            let (done, later) = entries.split_at_mut(range.end);
            let Some((pivot, below)) = done[range.start..].split_first_mut() else { continue };
            // Tikhonov's filter: a redundant row takes no load, and so builds up no stress against the others.
            *pivot = doubles!(|lane| {
                pivot[lane].max(0.0) / (pivot[lane] * pivot[lane] + least[lane] * least[lane] + f64::MIN_POSITIVE)
            });
            for first in 0..below.len() {
                let (factor, targets);
                factor = doubles!(|lane| below[first][lane] * pivot[lane]);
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
        let Self { entries, vector, .. } = self;
        for column in 0..vector.len() {
            let (range, known) = (pattern.column(column), vector[column]);
            for (&row, &factor) in pattern.rows[range.clone()].iter().zip(&entries[range.clone()]).skip(1) {
                subtract_product(&mut vector[row as usize], factor, known);
            }
            vector[column] = doubles!(|lane| known[lane] * entries[range.start][lane]);
        }
        for column in (0..vector.len()).rev() {
            let (range, mut unknown) = (pattern.column(column), vector[column]);
            for (&row, &factor) in pattern.rows[range.clone()].iter().zip(&entries[range]).skip(1) {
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
