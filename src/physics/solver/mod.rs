//! The soft-step solver: a few sub-steps for each collision pass, eight constraints at a time.
//!
//! A sub-step adds gravity, solves with a spring that pushes overlaps apart, moves the bodies, and solves again without
//! the spring, which takes back the speed that it added. Three things make it cheap:
//! - Spin is kept in units of the root of the inertia, so a Jacobian is also its own response.
//! - A contact's Jacobians hold for the whole tick, so repeating the last sub-step's impulses is repeating its change
//!   of velocity. Only the first warm start visits the contacts.
//! - Separations follow linearly from how far the bodies have gone, and carry over to the next tick.

mod body;
mod bounce;
mod bundles;
mod coloring;
mod contact;
mod contact_setup;
mod couplings;
mod friction;
mod line_search;
mod manifold;
mod mechanism;
mod partitions;
mod passes;
mod rolling;
mod softness;
mod spin;
mod strike;

use glam::Vec3;

pub(crate) use self::body::SolverBody;
use self::bundles::{Context, Pass};
pub(crate) use self::coloring::{Edge, NO_BODY};
pub(crate) use self::couplings::{Coupling, Couplings};
use self::line_search::LineSearch;
pub(crate) use self::manifold::{ContactManifold, MAX_POINTS, ManifoldPoint, Surface};
pub(crate) use self::mechanism::{Appraisal, Appraiser, JointLayout, JointMemory, JointSetup, Mechanisms};
use self::partitions::{LARGE_CONSTRAINTS, Partitions};
use self::passes::Passes;
use self::softness::SubStep;
use super::pool::Executor;
use super::{WorldSettings, price};
use crate::Result;

/// How many bodies a thread loads at a time.
const BODIES_PER_CHUNK: usize = 128;

/// Whole islands that are solved together, from the first sub-step to the last, while they are in the cache.
#[derive(Debug, Default)]
#[repr(align(64))]
pub(crate) struct Batch {
    pub substeps: u32,
    /// What solving it has cost.
    pub work: u64,
    passes_blows: bool,
    /// First those that were reserved, then the unyielding ones.
    pub bodies: Vec<SolverBody>,
    /// What the caller calls each reserved body.
    reserved: Vec<u32>,
    unyielding: Vec<SolverBody>,
    /// A contact's `item` and `detail` name a manifold: see [`Batch::solve`].
    pub contacts: Vec<Edge>,
    pub joints: Mechanisms,
    pub couplings: Couplings,
    partitions: Partitions,
    search: LineSearch,
}

impl Batch {
    /// A large batch passes no blows from body to body.
    pub fn reset(&mut self, substeps: u32, passes_blows: bool) {
        (self.substeps, self.passes_blows) = (substeps, passes_blows);
        self.reserved.clear();
        self.unyielding.clear();
        self.contacts.clear();
        self.joints.clear();
        self.couplings.all.clear();
        self.search.islands.clear();
        self.search.buried.clear();
    }

    /// Whether it has enough work for several threads.
    pub fn is_large(&self) -> bool {
        self.contacts.len() >= LARGE_CONSTRAINTS
    }

    /// Keeps a place for a body that is loaded later, perhaps by another thread.
    ///
    /// For a line search, each body names its island by a small number.
    pub fn reserve_body(&mut self, name: u32, island: Option<u16>) -> u32 {
        self.search.islands.extend(island);
        debug_assert!(self.unyielding.is_empty(), "reservations come first");
        self.reserved.push(name);
        self.reserved.len() as u32 - 1
    }

    /// Tells the line search that some of an island's bodies lie deep in something.
    pub fn note_buried(&mut self, island: u16) {
        self.search.buried.push(island);
    }

    /// Adds something that no constraint can move. These come after all reservations.
    pub fn add_body(&mut self, body: SolverBody) -> u32 {
        self.unyielding.push(body);
        (self.reserved.len() + self.unyielding.len()) as u32 - 1
    }

    /// Asks for the reserved bodies by name, and if the batch is large, for where they are.
    pub fn load_bodies(
        &mut self,
        executor: Executor<'_>,
        load: impl Fn(u32) -> SolverBody + Sync,
        locate: impl Fn(u32) -> Vec3,
    ) {
        self.bodies.resize_with(self.reserved.len(), SolverBody::default);
        executor.chunks(&mut self.bodies, BODIES_PER_CHUNK, |start, bodies| {
            bodies.iter_mut().zip(&self.reserved[start..]).for_each(|(body, &name)| *body = load(name));
        });
        self.bodies.append(&mut self.unyielding);
        self.partitions.plan(&self.contacts, self.bodies.len(), self.reserved.iter().map(|&name| locate(name)));
    }

    /// Groups the joints into mechanisms, and asks for each by name.
    pub fn load_joints<'a>(&mut self, setup: impl Fn(u32) -> JointSetup<'a>) {
        self.joints.assemble(self.reserved.len(), setup);
        self.joints.note_touched(&self.contacts, self.bodies.len());
    }

    /// Advances the bodies by one tick. A contact's manifold is `pairs[item][detail]`.
    pub fn solve(
        &mut self,
        pairs: &[impl AsRef<[ContactManifold]> + Sync],
        seconds: f32,
        settings: &WorldSettings,
        executor: Executor<'_>,
    ) {
        let (bodies, step) = (&self.bodies[..], SubStep::new(seconds, self.substeps, &settings.tuning));
        let (is_searched, passes_blows) = (!self.search.islands.is_empty(), self.passes_blows && !self.is_large());
        let step = SubStep { is_searched, passes_blows, ..step };
        let context = &Context { bodies, pairs, path: settings.vector_path(), step };
        let (partitions, border) = self.partitions.split();
        let mut passes = Passes {
            joints: &mut self.joints,
            couplings: &mut self.couplings,
            search: &mut self.search,
            partitions,
            border,
            context,
            executor,
            count: 0,
        };
        passes.begin();
        for substeps_left in (0..self.substeps).rev() {
            passes.push_and_advance();
            passes.relax(substeps_left == 0);
        }
        let workloads = passes.partitions.iter().map(|partition| &partition.inner).chain([&*passes.border]);
        self.work = workloads.map(|workload| workload.work(passes.count)).sum::<u64>()
            + self.joints.work(self.substeps)
            + self.bodies.len() as u64 * u64::from(price::SOLVED_BODY + self.substeps / price::SUBSTEPS_PER_UNIT);
    }

    /// Whether the line search found that an island's contacts were giving back energy.
    pub fn was_cut(&self, island: u16) -> bool {
        self.search.was_cut.get(usize::from(island)) == Some(&true)
    }

    /// Checks how the batch was last partitioned and coloured.
    pub fn validate(&self) -> Result<()> {
        self.joints.validate()?;
        self.partitions.validate(self.contacts.len(), self.bodies.len())
    }

    pub fn memory_bytes(&self) -> usize {
        self.bodies.capacity() * size_of::<SolverBody>()
            + self.joints.memory_bytes()
            + self.partitions.memory_bytes()
            + self.search.memory_bytes()
    }
}
