//! Constraints packed eight to a bundle, and the sweeps that one thread makes over them.

use super::ball::BallBundle;
use super::coloring::Coloring;
use super::contact::ContactBundle;
use super::softness::SubStep;
use super::{BallConstraint, ContactManifold, Edge, NO_BODY, SolverBody};
use crate::Result;
use crate::error::ensure;
use crate::math::simd::{Kernel, LANES, Lanes, VectorPath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    Prepare,
    WarmStart,
    Push,
    Relax,
    /// Bounces, and saves what the next tick starts from.
    Finish,
}

/// What all the sweeps of a tick have in common.
pub(super) struct Context<'a, Pair> {
    pub bodies: &'a [SolverBody],
    /// A contact's manifold is `pairs[item][detail]`.
    pub pairs: &'a [Pair],
    pub balls: &'a [BallConstraint],
    pub path: VectorPath,
    pub step: SubStep,
}

/// Contacts and balls that one thread solves.
#[derive(Debug, Default)]
pub(crate) struct Workload {
    pub contacts: Vec<Edge>,
    /// `item` is an index into the batch's balls.
    pub balls: Vec<Edge>,
    coloring: Coloring,
    contact_bundles: Bundles<ContactBundle>,
    ball_bundles: Bundles<BallBundle>,
}

impl Workload {
    pub fn len(&self) -> usize {
        self.contacts.len() + self.balls.len()
    }

    pub(super) fn clear(&mut self) {
        self.contacts.clear();
        self.balls.clear();
    }

    pub(super) fn prepare(&mut self, context: &Context<'_, impl AsRef<[ContactManifold]>>) {
        self.contact_bundles.pack(&mut self.coloring, &self.contacts, context.bodies.len());
        self.ball_bundles.pack(&mut self.coloring, &self.balls, context.bodies.len());
        self.sweep(Pass::Prepare, context);
    }

    /// Contacts come last, and of those the ones with the ground, since what is solved last holds best.
    pub(super) fn sweep(&mut self, pass: Pass, context: &Context<'_, impl AsRef<[ContactManifold]>>) {
        self.ball_bundles.sweep(pass, context.balls, context);
        self.contact_bundles.sweep(pass, context.pairs, context);
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.contact_bundles.validate(&self.contacts)?;
        self.ball_bundles.validate(&self.balls)
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.contact_bundles.storage.capacity() * size_of::<ContactBundle>()
            + self.ball_bundles.storage.capacity() * size_of::<BallBundle>()
            + 4 * (self.contacts.capacity() + self.balls.capacity()) * size_of::<Edge>()
    }
}

pub(super) trait Bundle: Default + Send {
    /// Takes up to eight edges. Spare lanes repeat the first, so they compute and store the very same values.
    fn assign(&mut self, edges: &[Edge]);
    /// The two bodies of a lane, and its item and detail.
    fn lane(&self, lane: usize) -> ([u32; 2], (u32, u16));
}

/// A bundle whose edges' items are indices into a slice of `Item`.
pub(super) trait Constraints<Item>: Bundle {
    fn sweep<F: Lanes>(&mut self, pass: Pass, bodies: &[SolverBody], items: &[Item], step: &SubStep);
}

/// Bundles in the order of their colours, so that no body occurs twice in one, and seldom in the next.
#[derive(Debug, Default)]
struct Bundles<B> {
    /// Never shortened, since a bundle is large and is wholly rewritten before it is used.
    storage: Vec<B>,
    len: usize,
}

impl<B: Bundle> Bundles<B> {
    fn pack(&mut self, coloring: &mut Coloring, edges: &[Edge], bodies: usize) {
        self.len = 0;
        coloring.for_each_color(edges, bodies, |color| {
            let end = self.len + color.len().div_ceil(LANES);
            if self.storage.len() < end {
                self.storage.resize_with(end, B::default);
            }
            let bundles = self.storage[self.len..end].iter_mut();
            bundles.zip(color.chunks(LANES)).for_each(|(bundle, edges)| bundle.assign(edges));
            self.len = end;
        });
    }

    /// Every edge is in a bundle, and no two of a bundle's edges share a body.
    fn validate(&self, edges: &[Edge]) -> Result<()> {
        let mut packed = 0;
        for bundle in &self.storage[..self.len] {
            let lanes: [_; LANES] = std::array::from_fn(|lane| bundle.lane(lane));
            let own = &lanes[..1 + lanes[1..].iter().take_while(|&&lane| lane != lanes[0]).count()];
            let bodies = || own.iter().flat_map(|&(ends, _)| ends).filter(|&body| body != NO_BODY);
            let repeated = bodies().enumerate().find(|&(place, body)| bodies().take(place).any(|other| other == body));
            ensure!(repeated.is_none(), "a colour holds a body twice: {own:?}");
            packed += own.len();
        }
        ensure!(packed == edges.len(), "{packed} of {} constraints were solved", edges.len());
        Ok(())
    }

    fn sweep<Item, Pair>(&mut self, pass: Pass, items: &[Item], context: &Context<'_, Pair>)
    where
        B: Constraints<Item>,
    {
        if self.len > 0 {
            let (bundles, bodies, step) = (&mut self.storage[..self.len], context.bodies, &context.step);
            context.path.run(Sweep { bundles, pass, bodies, items, step });
        }
    }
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
