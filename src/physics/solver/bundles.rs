//! Contacts packed eight to a bundle, and the sweeps that one thread makes over them.

use super::coloring::Coloring;
use super::contact::ContactBundle;
use super::softness::SubStep;
use super::{ContactManifold, Edge, NO_BODY, SolverBody};
use crate::Result;
use crate::error::ensure;
use crate::math::simd::{Kernel, LANES, Lanes, VectorPath};
use crate::physics::price;

/// Two tangents and a twist.
const FRICTION_ROWS: u64 = 3;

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
    /// Those of its bundles' Jacobians, for each body that they move.
    rows: u64,
}

impl Workload {
    pub fn prepare(&mut self, context: &Context<'_, impl AsRef<[ContactManifold]>>) {
        self.pack(context.bodies.len());
        if self.in_use > self.bundles.len() {
            // They are too large to double, and not worth moving.
            self.bundles = Vec::with_capacity(self.in_use + self.in_use / 4);
            self.pack(context.bodies.len());
        }
        self.sweep(Pass::Prepare, context);
    }

    /// Deals the contacts to as many bundles as there is room for, and counts those that they need.
    fn pack(&mut self, bodies: usize) {
        let Self { contacts, coloring, bundles, in_use, rows } = self;
        (*in_use, *rows) = (0, 0);
        coloring.for_each_color(contacts, bodies, |color| {
            for edges in color.chunks(LANES) {
                if *in_use == bundles.len() && bundles.len() < bundles.capacity() {
                    bundles.push(ContactBundle::default());
                }
                bundles.get_mut(*in_use).into_iter().for_each(|bundle| bundle.assign(edges));
                let sides = 1 + u64::from(edges[0].b != NO_BODY);
                (*in_use, *rows) = (*in_use + 1, *rows + sides * (FRICTION_ROWS + u64::from(edges[0].points)));
            }
        });
    }

    /// That of its last tick, in which it was gone over this often.
    pub fn work(&self, passes: u32) -> u64 {
        let once =
            self.contacts.len() as u64 * u64::from(price::MANIFOLD) + self.in_use as u64 * u64::from(price::BUNDLE);
        price::among_bundles(once + self.rows * u64::from(passes) / price::CONTACT_ROWS_PER_UNIT, self.in_use as u64)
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
