//! Quickhull on an integer grid, where every test of sides is exact and so the surface always stays whole.

use glam::DVec3;

/// Points are snapped to this many steps either side of their centre, which keeps normals within 64 bits.
const GRID_STEPS: f64 = (1 << 28) as f64;

/// The triangles of the hull of `points`, anticlockwise from outside, or `None` if the points are flat.
///
/// The furthest point is always added first. It stops at `max_vertices`, or when none is `tolerance` outside.
pub(in crate::collision) fn quickhull(points: &[DVec3], max_vertices: usize, tolerance: f64) -> Option<Vec<[u32; 3]>> {
    let mut builder = Builder::new(points)?;
    for _ in 4..max_vertices {
        let Some(apex) = builder.furthest(tolerance).or_else(|| builder.reassigned().furthest(tolerance)) else {
            break;
        };
        builder.add(apex);
    }
    Some(builder.facets.iter().map(|facet| facet.corners).collect())
}

/// Four points that span the cloud: two far apart, the furthest from their line, and the furthest from that plane.
pub(super) fn spanning_points(points: &[DVec3]) -> [usize; 4] {
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        let measured = points.iter().map(|&point| measure(point)).enumerate();
        measured.fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best }).0
    };
    let a = furthest(&|point| point.distance_squared(points[0]));
    let b = furthest(&|point| point.distance_squared(points[a]));
    let c = furthest(&|point| (point - points[a]).cross(points[b] - points[a]).length_squared());
    let normal = (points[b] - points[a]).cross(points[c] - points[a]);
    [a, b, c, furthest(&|point| (point - points[a]).dot(normal).abs())]
}

/// The grid that a cloud is snapped to.
pub(super) struct Grid {
    low: DVec3,
    steps_per_metre: DVec3,
}

impl Grid {
    pub fn around(points: &[DVec3]) -> Self {
        let (low, high) = points.iter().fold((DVec3::MAX, DVec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        Self { low, steps_per_metre: 2.0 * GRID_STEPS / (high - low).max(DVec3::splat(1.0e-30)) }
    }

    pub fn snap(&self, point: DVec3) -> [i32; 3] {
        ((point - self.low) * self.steps_per_metre - GRID_STEPS).as_ivec3().to_array()
    }

    /// Twice the area of a triangle on the grid, along its normal, in square metres.
    pub fn area(&self, corners: [[i32; 3]; 3]) -> DVec3 {
        DVec3::from(cross(corners).map(|part| part as f64)) * self.steps_per_metre
            / self.steps_per_metre.element_product()
    }
}

fn cross(corners: [[i32; 3]; 3]) -> [i64; 3] {
    let [a, b, c] = corners.map(|corner| corner.map(i64::from));
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]))
}

struct Facet {
    corners: [u32; 3],
    normal: [i64; 3],
    offset: i128,
    /// Turns a height on the grid into metres.
    metres_per_unit: f64,
    /// The first of the points that lie outside, which are chained through `Builder::next_outside`.
    first_outside: Option<u32>,
    furthest: (f64, u32),
}

impl Facet {
    fn height(&self, point: [i32; 3]) -> i128 {
        (0..3).map(|axis| i128::from(self.normal[axis]) * i128::from(point[axis])).sum::<i128>() - self.offset
    }
}

struct Builder {
    grid: Vec<[i32; 3]>,
    steps_per_metre: DVec3,
    facets: Vec<Facet>,
    next_outside: Vec<Option<u32>>,
}

impl Builder {
    fn new(points: &[DVec3]) -> Option<Self> {
        points.first()?;
        let steps = Grid::around(points);
        let (grid, steps_per_metre) = (points.iter().map(|&point| steps.snap(point)).collect(), steps.steps_per_metre);
        let mut builder = Self { grid, steps_per_metre, facets: Vec::new(), next_outside: vec![None; points.len()] };

        let [a, b, c, d] = spanning_points(points).map(|index| index as u32);
        let (b, c) = match builder.facet([a, b, c]).height(builder.grid[d as usize]) {
            0 => return None,
            ..0 => (b, c),
            _ => (c, b),
        };
        builder.facets = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| builder.facet(corners)).into();
        (0..points.len() as u32).for_each(|point| builder.assign(point, 0));
        Some(builder)
    }

    fn facet(&self, corners: [u32; 3]) -> Facet {
        let normal = cross(corners.map(|corner| self.grid[corner as usize]));
        let metres_per_unit = (DVec3::from(normal.map(|part| part as f64)) * self.steps_per_metre).length_recip();
        let mut facet = Facet { corners, normal, offset: 0, metres_per_unit, first_outside: None, furthest: (0.0, 0) };
        facet.offset = facet.height(self.grid[corners[0] as usize]);
        facet
    }

    /// Gives a point to the facet from `first` on that it is furthest outside of, if any.
    fn assign(&mut self, point: u32, first: usize) {
        let mut best: Option<(f64, &mut Facet)> = None;
        for facet in &mut self.facets[first..] {
            let height = facet.height(self.grid[point as usize]);
            if height > 0 {
                let distance = height as f64 * facet.metres_per_unit;
                if best.as_ref().is_none_or(|best| distance > best.0) {
                    best = Some((distance, facet));
                }
            }
        }
        if let Some((distance, facet)) = best {
            self.next_outside[point as usize] = facet.first_outside.replace(point);
            if distance > facet.furthest.0 {
                facet.furthest = (distance, point);
            }
        }
    }

    fn furthest(&self, tolerance: f64) -> Option<u32> {
        let (distance, point) = self.facets.iter().map(|facet| facet.furthest).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance > tolerance).then_some(point)
    }

    /// A point that is barely outside its own facet may be far outside one that was made later.
    fn reassigned(&mut self) -> &Self {
        let clear = |facet: &mut Facet| {
            facet.furthest = (0.0, 0);
            facet.first_outside.take()
        };
        let chains: Vec<_> = self.facets.iter_mut().map(clear).collect();
        chains.into_iter().for_each(|chain| self.assign_chain(chain, 0));
        self
    }

    fn assign_chain(&mut self, mut next: Option<u32>, first: usize) {
        while let Some(point) = next {
            next = self.next_outside[point as usize];
            self.assign(point, first);
        }
    }

    fn add(&mut self, apex: u32) {
        let at = self.grid[apex as usize];
        let lit: Vec<Facet> = self.facets.extract_if(.., |facet| facet.height(at) > 0).collect();
        let edges: Vec<[u32; 2]> =
            lit.iter().flat_map(|&Facet { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]).collect();
        let first_new = self.facets.len();
        for &[from, to] in edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])) {
            self.facets.push(self.facet([from, to, apex]));
        }
        lit.into_iter().for_each(|facet| self.assign_chain(facet.first_outside, first_new));
    }
}
