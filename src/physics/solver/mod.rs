//! The soft-step solver: a few sub-steps for each collision pass, eight constraints at a time.
//!
//! A sub-step adds gravity, solves with a spring that pushes overlaps apart, moves the bodies, and solves again without
//! the spring, which takes back the speed that it added. Three things make it cheap:
//! - Spin is kept in units of the root of the inertia, so a Jacobian is also its own response.
//! - Jacobians hold for the whole tick, so repeating the last sub-step's impulses is repeating its change of velocity.
//!   Only the first warm start visits the constraints.
//! - Separations follow linearly from how far the bodies have gone, and carry over to the next tick.

mod axes;
mod ball;
mod body;
mod bundles;
mod coloring;
mod contact;
mod contact_setup;
mod manifold;
mod partitions;
mod rolling;
mod softness;

use glam::Vec3;

pub(crate) use self::axes::{AxisForces, AxisJoints, JointSetup};
pub(crate) use self::ball::BallConstraint;
pub(crate) use self::body::SolverBody;
use self::bundles::{Bundle, Constraints, Context, Pass, Workload};
pub(crate) use self::coloring::{Edge, NO_BODY};
pub(crate) use self::manifold::{ContactManifold, MAX_POINTS, ManifoldPoint, Surface};
use self::partitions::{Partition, Partitions, cuts_for};
use self::softness::SubStep;
use super::WorldSettings;
use super::pool::Executor;
use crate::Result;

/// How many bodies a thread loads at a time.
const BODIES_PER_CHUNK: usize = 128;

/// Whole islands that are solved together, from the first sub-step to the last, while they are in the cache.
#[derive(Debug, Default)]
#[repr(align(64))]
pub(crate) struct Batch {
    pub substeps: u32,
    /// First those that were reserved, then the unyielding ones.
    pub bodies: Vec<SolverBody>,
    /// What the caller calls each reserved body.
    reserved: Vec<u32>,
    unyielding: Vec<SolverBody>,
    /// A contact's `item` and `detail` name a manifold: see [`Batch::solve`].
    pub edges: Workload,
    pub balls: Vec<BallConstraint>,
    ball_names: Vec<u32>,
    pub axis_joints: AxisJoints,
    partitions: Partitions,
}

impl Batch {
    pub fn reset(&mut self, substeps: u32) {
        self.substeps = substeps;
        self.reserved.clear();
        self.unyielding.clear();
        self.edges.clear();
        self.ball_names.clear();
        self.axis_joints.clear();
    }

    /// Whether several threads can share it.
    pub fn is_large(&self) -> bool {
        cuts_for(self.edges.len()) > 0
    }

    /// Keeps a place for a body that is loaded later, perhaps by another thread.
    pub fn reserve_body(&mut self, name: u32) -> u32 {
        debug_assert!(self.unyielding.is_empty(), "reservations come first");
        self.reserved.push(name);
        self.reserved.len() as u32 - 1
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
        self.partitions.plan(&self.edges, self.bodies.len(), self.reserved.iter().map(|&name| locate(name)));
    }

    /// Keeps a place for a ball between two of the bodies.
    pub fn reserve_ball(&mut self, [a, b]: [u32; 2], name: u32) -> u32 {
        let item = self.ball_names.len() as u32;
        self.ball_names.push(name);
        self.edges.balls.push(Edge { a, b, item, detail: 0, points: 1 });
        item
    }

    pub fn load_balls(&mut self, load: impl Fn(u32) -> BallConstraint) {
        self.balls.clear();
        self.balls.extend(self.ball_names.iter().map(|&name| load(name)));
    }

    /// Advances the bodies by one tick. A contact's manifold is `pairs[item][detail]`.
    pub fn solve(
        &mut self,
        pairs: &[impl AsRef<[ContactManifold]> + Sync],
        seconds: f32,
        settings: &WorldSettings,
        executor: Executor<'_>,
    ) {
        let (bodies, step) = (&self.bodies[..], SubStep::new(seconds / self.substeps as f32, &settings.tuning));
        let path = settings.vector_path();
        let context = &Context { bodies, pairs, balls: &self.balls, path, step };
        let (partitions, border) = self.partitions.split();
        let mut in_partitions = |work: &(dyn Fn(&mut Partition) + Sync)| {
            executor.chunks(partitions, 1, |_, partitions| partitions.iter_mut().for_each(work));
        };

        self.axis_joints.sweep(Pass::Prepare, bodies, &step);
        border.prepare(context);
        in_partitions(&|partition| {
            partition.inner.prepare(context);
            body::accelerate(bodies, &partition.bodies, step.seconds, path);
            partition.inner.sweep(Pass::WarmStart, context);
        });
        let mut on_border = |pass: Pass| {
            self.axis_joints.sweep(pass, bodies, &step);
            border.sweep(pass, context);
        };
        on_border(Pass::WarmStart);
        for substeps_left in (0..self.substeps).rev() {
            on_border(Pass::Push);
            in_partitions(&|partition| {
                partition.inner.sweep(Pass::Push, context);
                body::advance(bodies, &partition.bodies, step.seconds, path);
            });
            on_border(Pass::Relax);
            in_partitions(&|partition| {
                partition.inner.sweep(Pass::Relax, context);
                match substeps_left {
                    0 => partition.inner.sweep(Pass::Finish, context),
                    _ => body::accelerate(bodies, &partition.bodies, step.seconds, path),
                }
            });
        }
        on_border(Pass::Finish);
    }

    /// Checks how the batch was last partitioned and coloured.
    pub fn validate(&self) -> Result<()> {
        self.partitions.validate(self.edges.len(), self.bodies.len())
    }

    pub fn memory_bytes(&self) -> usize {
        self.bodies.capacity() * size_of::<SolverBody>()
            + self.balls.capacity() * size_of::<BallConstraint>()
            + self.partitions.memory_bytes()
    }
}
