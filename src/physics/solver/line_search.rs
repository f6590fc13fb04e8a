//! A line search on the contact impulses of an island.
//!
//! A light body that is caught between a heavy one and the ground passes on little in a sweep. The impulses then build
//! up too slowly to stop the heavy one, and linger long enough to throw it back. But all of them err by the same factor,
//! so one step along their own direction, to the least kinetic energy, mends both. It also takes back the speed
//! of pushing out of overlap, which in a heap adds up from layer to layer.

use super::body::{Side, SolverBody};
use super::bundles::{Context, Workload};
use super::contact::{Both, ContactBundle};
use super::partitions::Partition;
use super::softness::SubStep;
use super::{NO_BODY, Pass};
use crate::math::simd::{Kernel, LANES, Lanes, Row};

/// Loaded contacts may close or part at what this gives in a tick. That is left to the springs, which can thus push out
/// of an overlap.
const SLACK_M_PER_S2: f32 = 2.0;
/// A pushing pass is made again after each step, up to this many times in all. So no step has the last word.
pub(super) const MOST_ROUNDS: usize = 4;
/// A greater step would magnify what the sweeps have not yet evened out.
const MOST_GROWTH: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
struct Search {
    /// The first and second derivatives of the kinetic energy, by the factor on the impulses.
    slope: f32,
    curvature: f32,
    /// The part of the slope that is friction's, which `slope` leaves out at first.
    drive: f32,
    /// The sum of the normal impulses.
    load: f32,
    /// What is to be added, as a share of the impulses.
    change: f32,
}

#[derive(Debug, Default)]
pub(super) struct LineSearch {
    /// By body: its island, counted within the batch. It is empty for a batch that is not searched.
    pub islands: Vec<u16>,
    /// By body: its velocity before any constraint acted in this sub-step.
    free_velocities: Vec<Row>,
    searches: Vec<Search>,
    /// By island: whether its impulses were cut in this tick.
    pub was_cut: Vec<bool>,
    /// The islands with a net. Its joints would not answer a step at once, so none is taken.
    netted: Vec<u16>,
    /// The islands whose bodies lie deep in something. Their contacts may push against each other, and then a step changes
    /// little but the impulses, which would grow until they shot the bodies out. So theirs are only ever cut.
    pub buried: Vec<u16>,
}

impl LineSearch {
    pub fn begin_tick(&mut self, bodies_of_nets: impl Iterator<Item = u32>) {
        self.netted.clear();
        if self.islands.is_empty() {
            return self.was_cut.clear();
        }
        self.netted.extend(bodies_of_nets.filter_map(|body| self.islands.get(body as usize)));
        self.netted.dedup();
        self.was_cut.clear();
        self.was_cut.resize(self.islands.iter().max().map_or(0, |&last| usize::from(last) + 1), false);
    }

    pub fn begin_substep(&mut self, bodies: &[SolverBody]) {
        self.free_velocities.clear();
        self.free_velocities.extend(bodies[..self.islands.len()].iter().map(SolverBody::free_velocity));
    }

    /// Follows a pass, and says whether it changed anything.
    pub fn run<Pair>(
        &mut self,
        pass: Pass,
        partitions: &mut [Partition],
        border: &mut Workload,
        &Context { bodies, ref step, path, .. }: &Context<'_, Pair>,
    ) -> bool {
        if self.islands.is_empty() {
            return false;
        }
        self.searches.clear();
        self.searches.resize(self.was_cut.len(), Search::default());
        for workload in partitions.iter_mut().map(|partition| &mut partition.inner).chain([&mut *border]) {
            path.run(Gauge { search: self, pushes: pass == Pass::Push, bundles: workload.bundles(), bodies, step });
        }
        let has_changes = self.choose(bodies, step);
        if has_changes {
            for workload in partitions.iter_mut().map(|partition| &mut partition.inner).chain([border]) {
                path.run(Rescale { search: self, bundles: workload.bundles(), bodies });
            }
        }
        has_changes
    }

    /// A contact's first body may be the unyielding one.
    #[inline(always)]
    fn island_of(&self, bundle: &ContactBundle, lane: usize) -> usize {
        self.islands[bundle.bodies[0][lane].min(bundle.bodies[1][lane]) as usize].into()
    }

    /// Works out each island's change, and says whether there is any.
    fn choose(&mut self, bodies: &[SolverBody], step: &SubStep) -> bool {
        let excess = |search: &Search| search.slope.abs() - SLACK_M_PER_S2 * step.tick_seconds * search.load;
        // Friction that slips is no reason to press harder, but friction that drives is one to let go.
        self.searches.iter_mut().for_each(|search| search.slope += search.drive.max(0.0));
        self.netted.iter().for_each(|&island| self.searches[usize::from(island)].slope = 0.0);
        for &island in &self.buried {
            let slope = &mut self.searches[usize::from(island)].slope;
            *slope = slope.max(0.0);
        }
        if self.searches.iter().all(|search| excess(search) <= 0.0) {
            return false;
        }
        for ((body, free), &island) in bodies.iter().zip(&self.free_velocities).zip(&self.islands) {
            self.searches[usize::from(island)].curvature += body.mass_norm_squared_from(free);
        }
        for (search, was_cut) in self.searches.iter_mut().zip(&mut self.was_cut) {
            if excess(search) > 0.0 && search.curvature > 0.0 {
                let change = excess(search).copysign(-search.slope) / search.curvature;
                (search.change, *was_cut) = (change.clamp(-1.0, MOST_GROWTH - 1.0), *was_cut || change < 0.0);
            }
        }
        true
    }

    pub fn memory_bytes(&self) -> usize {
        self.free_velocities.capacity() * size_of::<Row>() + self.searches.capacity() * size_of::<Search>()
    }
}

struct Gauge<'a> {
    search: &'a mut LineSearch,
    pushes: bool,
    bundles: &'a [ContactBundle],
    bodies: &'a [SolverBody],
    step: &'a SubStep,
}

impl Kernel for Gauge<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { search, pushes, bundles, bodies, step } = self;
        for bundle in bundles {
            let first = Side::new(bodies, &bundle.bodies[0]);
            let [slope, drive, load] = if bundle.bodies[1][0] == NO_BODY {
                bundle.gauge::<F, false>(Both::velocities(&[first, first]), pushes, step)
            } else {
                bundle.gauge::<F, true>(Both::velocities(&[first, Side::new(bodies, &bundle.bodies[1])]), pushes, step)
            };
            for lane in 0..bundle.lanes {
                let island = search.island_of(bundle, lane);
                search.searches[island].slope += slope.0[lane];
                search.searches[island].drive += drive.0[lane];
                search.searches[island].load += load.0[lane];
            }
        }
    }
}

struct Rescale<'a> {
    search: &'a LineSearch,
    bundles: &'a mut [ContactBundle],
    bodies: &'a [SolverBody],
}

impl Kernel for Rescale<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { search, bundles, bodies } = self;
        for bundle in bundles {
            let mut change = Row::default();
            for lane in 0..LANES {
                change.0[lane] = search.searches[search.island_of(bundle, lane)].change;
            }
            if change.0 == [0.0; LANES] {
                continue;
            }
            let first = Side::new(bodies, &bundle.bodies[0]);
            if bundle.bodies[1][0] == NO_BODY {
                bundle.rescale::<F, false>(&[first, first], F::load(&change));
            } else {
                bundle.rescale::<F, true>(&[first, Side::new(bodies, &bundle.bodies[1])], F::load(&change));
            }
        }
    }
}

impl ContactBundle {
    /// The work of the normal impulses in parting faster than they are meant to, that of friction, and the load.
    #[inline(always)]
    fn gauge<F: Lanes, const TWO: bool>(&self, both: Both<F, TWO>, pushes: bool, step: &SubStep) -> [Row; 3] {
        let (zero, soft) = (F::zero(), if TWO { &step.contact } else { &step.ground });
        let (closing, mut slope, mut load) = (both.closing(self.normal.load()), zero, zero);
        for point in &self.points[..self.point_count] {
            let (impulse, separation) = (F::load(&point.impulse), F::load(&point.separation));
            let mut parting =
                separation.max(zero) * F::splat(step.rate) - (closing + both.closing_by_spin(&point.jacobian));
            if pushes {
                let push_out = (separation * F::splat(-soft.bias_rate)).min(F::splat(step.max_push_out_speed));
                parting = parting - parting.min(push_out).max(zero);
            }
            (slope, load) = (slope + impulse * parting, load + impulse);
        }
        let mut drive = zero;
        for axis in 0..2 {
            let slip = both.closing(self.friction.tangents[axis].load())
                + both.closing_by_spin(&self.friction.jacobians[axis]);
            drive = drive - F::load(&self.friction.impulses[axis]) * slip;
        }
        if self.point_count > 1 {
            drive = drive - F::load(&self.friction.twist_impulse) * both.closing_by_spin(&self.friction.twist_jacobian);
        }
        [slope.row(), drive.row(), load.row()]
    }

    #[inline(always)]
    fn rescale<F: Lanes, const TWO: bool>(&mut self, sides: &[Side<'_>; 2], change: F) {
        self.warm_start::<F, TWO>(Both::velocities(sides), change).store(sides);
        let normal = self.points[..self.point_count].iter_mut().map(|point| &mut point.impulse);
        let friction = self.friction.impulses.iter_mut().chain([&mut self.friction.twist_impulse]);
        for impulse in normal.chain(friction).chain(&mut self.rolling.impulses) {
            *impulse = (F::load(impulse) + F::load(impulse) * change).row();
        }
    }
}
