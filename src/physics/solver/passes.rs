//! The order of the passes in a sub-step.

use super::bundles::{Context, Pass, Workload};
use super::line_search::{self, LineSearch};
use super::partitions::Partition;
use super::{ContactManifold, Couplings, Mechanisms, body, strike};
use crate::physics::pool::Executor;
use crate::physics::price;

/// A batch, while it is being solved. Threads meet only where something must see all of its partitions.
pub(super) struct Passes<'a, Pair> {
    pub joints: &'a mut Mechanisms,
    pub couplings: &'a mut Couplings,
    pub search: &'a mut LineSearch,
    pub partitions: &'a mut [Partition],
    pub border: &'a mut Workload,
    pub context: &'a Context<'a, Pair>,
    pub executor: Executor<'a>,
    /// How often the contacts have been gone over.
    pub count: u32,
}

impl<Pair: AsRef<[ContactManifold]> + Sync> Passes<'_, Pair> {
    pub fn begin(&mut self) {
        let context @ &Context { bodies, ref step, path, .. } = self.context;
        self.search.begin_tick(self.joints.bodies_of_nets());
        self.joints.sweep(Pass::Prepare, bodies, step, path);
        self.couplings.sweep(Pass::Prepare, bodies, step);
        self.border.prepare(context);
        self.in_partitions(&|partition| {
            partition.inner.prepare(context);
            body::accelerate(bodies, &partition.bodies, step.seconds, path);
            partition.inner.sweep(Pass::WarmStart, context);
        });
        self.border.sweep(Pass::WarmStart, context);
    }

    pub fn push_and_advance(&mut self) {
        let context @ &Context { bodies, ref step, path, .. } = self.context;
        if step.passes_blows {
            strike::strike(self.partitions[0].inner.bundles(), bodies, step, path);
        }
        self.couplings.sweep(Pass::WarmStart, bodies, step);
        self.search.begin_substep(bodies);
        self.joints.sweep(Pass::WarmStart, bodies, step, path);
        self.joints.sweep(Pass::Push, bodies, step, path);
        let is_fused = !step.is_searched && !self.joints.are_touched() && self.couplings.all.is_empty();
        if is_fused {
            self.count += 1;
            self.border.sweep(Pass::Push, context);
        } else {
            self.sweep_and_answer(Pass::Push);
            for _ in 1..line_search::MOST_ROUNDS {
                if !self.search_and_answer(Pass::Push) {
                    break;
                }
                self.sweep_and_answer(Pass::Push);
            }
        }
        self.couplings.sweep(Pass::Push, bodies, step);
        self.in_partitions(&|partition| {
            if is_fused {
                partition.inner.sweep(Pass::Push, context);
            }
            body::advance(bodies, &partition.bodies, step.seconds, path);
        });
    }

    /// Also readies the next sub-step, or ends the tick.
    pub fn relax(&mut self, is_last: bool) {
        let context @ &Context { bodies, ref step, path, .. } = self.context;
        if step.is_searched {
            self.joints.repay_loans(bodies, path);
            self.sweep_and_answer(Pass::Relax);
            self.search_and_answer(Pass::Relax);
        }
        self.joints.sweep(if is_last { Pass::Finish } else { Pass::Relax }, bodies, step, path);
        self.couplings.sweep(Pass::Relax, bodies, step);
        if !step.is_searched {
            self.count += 1;
            self.border.sweep(Pass::Relax, context);
        }
        self.in_partitions(&|partition| {
            if !step.is_searched {
                partition.inner.sweep(Pass::Relax, context);
            }
            if is_last {
                partition.inner.sweep(Pass::Finish, context);
            } else {
                body::accelerate(bodies, &partition.bodies, step.seconds, path);
            }
        });
        if is_last {
            self.border.sweep(Pass::Finish, context);
            self.couplings.sweep(Pass::Finish, bodies, step);
        }
    }

    fn sweep_and_answer(&mut self, pass: Pass) {
        let context = self.context;
        self.count += 1;
        self.border.sweep(pass, context);
        self.in_partitions(&|partition| partition.inner.sweep(pass, context));
        self.joints.answer_contacts(context.bodies, &context.step, context.path);
    }

    /// Says whether the search changed anything.
    fn search_and_answer(&mut self, pass: Pass) -> bool {
        let has_changes = self.search.run(pass, self.partitions, self.border, self.context);
        self.count += price::GAUGE_PASSES * u32::from(self.context.step.is_searched) + u32::from(has_changes);
        if has_changes {
            self.joints.answer_contacts(self.context.bodies, &self.context.step, self.context.path);
        }
        has_changes
    }

    fn in_partitions(&mut self, work: &(dyn Fn(&mut Partition) + Sync)) {
        self.executor.chunks(self.partitions, 1, |_, partitions| partitions.iter_mut().for_each(work));
    }
}
