//! Contacts packed eight to a bundle, and the sweeps that one thread makes over them.

use super::coloring::Coloring;
use super::contact::ContactBundle;
use super::softness::SubStep;
use super::{ContactManifold, Edge, NO_BODY, SolverBody};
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
    pub path: VectorPath,
    pub step: SubStep,
}

/// Contacts that one thread solves.
#[derive(Debug, Default)]
pub(super) struct Workload {
    pub contacts: Vec<Edge>,
    coloring: Coloring,
    /// In the order of their colours, so that no body occurs twice in one, and seldom in the next. Those with the
    /// ground come last, since what is solved last holds best.
    ///
    /// It is never shortened, since a bundle is large and is wholly rewritten before it is used.
    bundles: Vec<ContactBundle>,
    in_use: usize,
}

impl Workload {
    pub fn prepare(&mut self, context: &Context<'_, impl AsRef<[ContactManifold]>>) {
        let Self { contacts, coloring, bundles, in_use } = self;
        *in_use = 0;
        coloring.for_each_color(contacts, context.bodies.len(), |color| {
            let end = *in_use + color.len().div_ceil(LANES);
            if bundles.capacity() < end {
                // They are too large to double.
                bundles.reserve_exact(end + end / 8 - bundles.len());
            }
            if bundles.len() < end {
                bundles.resize_with(end, ContactBundle::default);
            }
            bundles[*in_use..end].iter_mut().zip(color.chunks(LANES)).for_each(|(bundle, edges)| bundle.assign(edges));
            *in_use = end;
        });
        self.sweep(Pass::Prepare, context);
    }

    pub fn sweep(&mut self, pass: Pass, context: &Context<'_, impl AsRef<[ContactManifold]>>) {
        if self.in_use > 0 {
            context.path.run(Sweep { bundles: &mut self.bundles[..self.in_use], pass, context });
        }
    }

    pub fn bundles(&mut self) -> &mut [ContactBundle] {
        &mut self.bundles[..self.in_use]
    }

    /// Every edge is in a bundle, and no two of a bundle's edges share a body.
    pub fn validate(&self) -> Result<()> {
        let mut packed = 0;
        for &ContactBundle { bodies: [a, b], lanes, .. } in &self.bundles[..self.in_use] {
            let bodies = || a[..lanes].iter().chain(&b[..lanes]).filter(|&&body| body != NO_BODY);
            let is_repeated = bodies().enumerate().any(|(place, body)| bodies().take(place).any(|other| other == body));
            ensure!(!is_repeated, "a colour holds a body twice: {a:?} and {b:?}");
            packed += lanes;
        }
        ensure!(packed == self.contacts.len(), "{packed} of {} contacts were solved", self.contacts.len());
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        self.bundles.capacity() * size_of::<ContactBundle>() + 4 * self.contacts.capacity() * size_of::<Edge>()
    }
}

struct Sweep<'a, Pair> {
    bundles: &'a mut [ContactBundle],
    pass: Pass,
    context: &'a Context<'a, Pair>,
}

impl<Pair: AsRef<[ContactManifold]>> Kernel for Sweep<'_, Pair> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let &Context { bodies, pairs, ref step, .. } = self.context;
        for bundle in self.bundles {
            bundle.sweep::<F>(self.pass, bodies, pairs, step);
        }
    }
}
