//! The soft-step solver: a few sub-steps for each collision pass, eight constraints at a time.
//!
//! A sub-step adds gravity, solves with a spring that pushes overlaps apart, moves the bodies, and solves again without
//! the spring, which takes back the speed that it added. Three things make it cheap:
//! - Spin is kept in units of the root of the inertia, so a Jacobian is also its own response.
//! - Jacobians hold for the whole tick, so repeating the last sub-step's impulses is repeating its change of velocity.
//!   Only the first warm start visits the constraints.
//! - Separations follow linearly from how far the bodies have gone, and carry over to the next tick.

mod axes;
mod body;
mod coloring;
mod contact;
mod contact_setup;
mod patch;
mod pin;
mod softness;

use std::ops::Range;

pub(crate) use self::axes::{AxisForces, AxisJoints, JointSetup};
pub(crate) use self::body::SolverBody;
use self::coloring::Coloring;
pub(crate) use self::coloring::{Edge, NO_BODY};
use self::contact::ContactBundle;
pub(crate) use self::patch::{MAX_POINTS, Patch, PatchPoint};
pub(crate) use self::pin::Pin;
use self::pin::PinBundle;
use self::softness::SubStep;
use super::pool::Crew;
use crate::math::simd::{Kernel, Lanes, VectorPath};

/// A share of a stage that is smaller than this costs more to hand to another thread than to do.
const LEAST_BUNDLES_PER_SHARE: usize = 6;
const LEAST_BODIES_PER_SHARE: usize = 512;

/// Whole islands that are solved together, from the first sub-step to the last, while they are in the cache.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub substeps: u32,
    /// First those that were reserved, then the unyielding ones.
    pub bodies: Vec<SolverBody>,
    /// What the caller calls each reserved body.
    reserved: Vec<u32>,
    unyielding: Vec<SolverBody>,
    /// `item` and `detail` name a patch: see [`Batch::solve`].
    pub contacts: Vec<Edge>,
    /// `item` is an index into `pins`.
    pub pin_edges: Vec<Edge>,
    pub pins: Vec<Pin>,
    pub axis_joints: AxisJoints,
    coloring: Coloring,
    contact_bundles: Bundles<ContactBundle>,
    pin_bundles: Bundles<PinBundle>,
}

/// The sweeps that are made over constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    Prepare,
    WarmStart,
    Push,
    Relax,
    /// Bounces, and saves what the next tick starts from.
    Finish,
}

/// Bundles in colours. No body occurs twice within a colour.
#[derive(Debug, Default)]
struct Bundles<B> {
    /// Never shortened, since a bundle is large and is wholly rewritten before it is used.
    storage: Vec<B>,
    colors: Vec<Range<usize>>,
}

trait Bundle: Default + Send {
    /// Takes up to eight edges. Spare lanes repeat the first, so they compute and store the very same values.
    fn assign(&mut self, edges: &[Edge]);
}

/// A bundle whose edges' items are indices into a slice of `Item`.
trait Constraints<Item>: Bundle {
    fn sweep<F: Lanes>(&mut self, pass: Pass, bodies: &[SolverBody], items: &[Item], step: &SubStep);
}

struct Sweep<'a, B, Item> {
    bundles: &'a mut [B],
    pass: Pass,
    bodies: &'a [SolverBody],
    items: &'a [Item],
    step: &'a SubStep,
}

impl<B: Constraints<Item>, Item> Kernel for Sweep<'_, B, Item> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        for bundle in self.bundles {
            bundle.sweep::<F>(self.pass, self.bodies, self.items, self.step);
        }
    }
}

/// What all the sweeps of a tick have in common.
#[derive(Clone, Copy)]
struct Context<'a> {
    crew: Crew<'a>,
    path: VectorPath,
    step: &'a SubStep,
}

impl<B: Bundle> Bundles<B> {
    fn len(&self) -> usize {
        self.colors.last().map_or(0, |color| color.end)
    }

    fn pack(&mut self, coloring: &mut Coloring, edges: &[Edge], bodies: usize) {
        self.colors.clear();
        coloring.for_each_color(edges, bodies, |color| {
            let start = self.len();
            let end = start + color.len().div_ceil(8);
            if self.storage.len() < end {
                self.storage.resize_with(end, B::default);
            }
            self.storage[start..end].iter_mut().zip(color.chunks(8)).for_each(|(bundle, edges)| bundle.assign(edges));
            self.colors.push(start..end);
        });
    }

    fn sweep<Item: Sync>(&mut self, pass: Pass, bodies: &[SolverBody], items: &[Item], context: Context<'_>)
    where
        B: Constraints<Item>,
    {
        let Context { crew, path, step } = context;
        let run = |bundles: &mut [B]| path.run(Sweep { bundles, pass, bodies, items, step });
        let all = 0..self.len();
        if all.is_empty() {
        } else if crew.is_solo() || pass == Pass::Prepare {
            crew.share(&mut self.storage[all], LEAST_BUNDLES_PER_SHARE, run);
        } else {
            for color in &self.colors {
                crew.share(&mut self.storage[color.clone()], LEAST_BUNDLES_PER_SHARE, run);
            }
        }
    }
}

impl Batch {
    pub fn reset(&mut self, substeps: u32) {
        self.substeps = substeps;
        self.reserved.clear();
        self.unyielding.clear();
        self.contacts.clear();
        self.pin_edges.clear();
        self.pins.clear();
        self.axis_joints.clear();
    }

    /// Keeps a place for a body that is loaded later, perhaps by another thread.
    pub fn reserve_body(&mut self, name: u32) -> u32 {
        self.reserved.push(name);
        self.reserved.len() as u32 - 1
    }

    /// Adds something that no constraint can move. These come after all reservations.
    pub fn add_body(&mut self, body: SolverBody) -> u32 {
        self.unyielding.push(body);
        (self.reserved.len() + self.unyielding.len()) as u32 - 1
    }

    pub fn load_bodies(&mut self, crew: Crew<'_>, load: impl Fn(u32) -> SolverBody + Sync) {
        self.bodies.resize_with(self.reserved.len(), SolverBody::default);
        crew.chunks(&mut self.bodies, LEAST_BODIES_PER_SHARE / 4, |start, bodies| {
            bodies.iter_mut().zip(&self.reserved[start..]).for_each(|(body, &name)| *body = load(name));
        });
        self.bodies.append(&mut self.unyielding);
    }

    /// Advances the bodies by one tick. A contact's patch is `patches[item][detail]`.
    pub fn solve(&mut self, patches: &[impl AsRef<[Patch]> + Sync], seconds: f32, path: VectorPath, crew: Crew<'_>) {
        self.contact_bundles.pack(&mut self.coloring, &self.contacts, self.bodies.len());
        self.pin_bundles.pack(&mut self.coloring, &self.pin_edges, self.bodies.len());
        let step = &SubStep::new(seconds / self.substeps as f32);
        let context = Context { crew, path, step };

        self.sweep(Pass::Prepare, patches, context);
        for substep in 0..self.substeps {
            crew.share(&mut self.bodies, LEAST_BODIES_PER_SHARE, |bodies| body::accelerate(bodies, step.seconds, path));
            if substep == 0 {
                self.sweep(Pass::WarmStart, patches, context);
            }
            self.sweep(Pass::Push, patches, context);
            crew.share(&mut self.bodies, LEAST_BODIES_PER_SHARE, |bodies| body::advance(bodies, step.seconds, path));
            self.sweep(Pass::Relax, patches, context);
        }
        self.contact_bundles.sweep(Pass::Finish, &self.bodies, patches, context);
        self.pin_bundles.sweep(Pass::Finish, &self.bodies, &self.pins, context);
    }

    /// Contacts come last, and of those the ones with the ground, since what is solved last holds best.
    fn sweep(&mut self, pass: Pass, patches: &[impl AsRef<[Patch]> + Sync], context: Context<'_>) {
        self.axis_joints.sweep(pass, &self.bodies, context.step);
        self.pin_bundles.sweep(pass, &self.bodies, &self.pins, context);
        self.contact_bundles.sweep(pass, &self.bodies, patches, context);
    }

    pub fn memory_bytes(&self) -> usize {
        self.bodies.capacity() * size_of::<SolverBody>()
            + self.contact_bundles.storage.capacity() * size_of::<ContactBundle>()
            + self.pin_bundles.storage.capacity() * size_of::<PinBundle>()
            + self.pins.capacity() * size_of::<Pin>()
            + 3 * (self.contacts.capacity() + self.pin_edges.capacity()) * size_of::<Edge>()
    }
}
