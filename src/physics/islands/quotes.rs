//! The solver's work, by body. It is quoted before the solver runs, so that a load can be made to wait, and then billed
//! by what the solver counted.

use super::batches::BATCH_SIZE;
use super::graph::{Graph, Island, Member, SMALL_ISLAND_BODIES};
use crate::math::simd::LANES;
use crate::physics::contacts::Pairs;
use crate::physics::price;
use crate::physics::solver::Batch;

/// The passes over the contacts in a sub-step, without a line search and, as a rule, with one.
const PASSES: [u32; 2] = [2, 9];
/// Those of a common bundle of contacts.
const BUNDLE_ROWS: u32 = 10;
/// A body that needs no more colours than this is taken to find others that fill its bundles.
const SHARED_COLORS: u32 = 24;

impl Island {
    /// The colours that one of its bodies needs beyond those whose bundles the other bodies can fill.
    fn lone_colors(&self, member: &Member) -> u32 {
        member.colors.saturating_sub(SHARED_COLORS.max(self.constraints / LANES as u32))
    }

    /// The lanes that this many of its constraints take up, if its bodies need many colours. Few bodies cannot fill a
    /// bundle: measured over crushes, one lane is in use, and another for every eight bodies.
    fn crowded_lanes(&self, constraints: u32) -> u64 {
        u64::from(constraints) * (LANES * LANES) as u64 / (LANES as u64 + u64::from(self.bodies))
    }

    /// Those over its constraints in a sub-step.
    pub(super) fn passes(&self) -> u32 {
        PASSES[usize::from(self.search_ticks > 0)]
    }

    /// With so many passes over it in each sub-step, while it stays in the cache.
    fn price_cached_bundle(&self, passes: u32) -> u64 {
        let rows = u32::from(self.substeps) * passes * BUNDLE_ROWS;
        u64::from(price::BUNDLE) + u64::from(rows) / price::CONTACT_ROWS_PER_UNIT
    }

    /// With all the passes over it.
    fn price_bundle(&self) -> u64 {
        let cached = self.price_cached_bundle(self.passes());
        // An island whose bodies can fill its bundles is cut into partitions, each of which stays in the cache.
        let bundles = if self.lone[0] == 0 { 0 } else { self.lone[0] + self.constraints / LANES as u32 };
        let of_few = if self.bodies > SMALL_ISLAND_BODIES { 0 } else { self.crowded_lanes(self.constraints) };
        price::among_bundles(cached, u64::from(bundles).max(of_few / LANES as u64))
    }
}

impl Graph {
    /// Gives each member its quote, and returns their sum.
    pub(super) fn quote(&mut self, pairs: &Pairs) -> u64 {
        let Self { islands, members, linkages, .. } = self;
        for member in members.iter().filter(|member| member.colors > SHARED_COLORS) {
            let island = &mut islands[member.island as usize];
            let (lone, [most, sum]) = (island.lone_colors(member), island.lone);
            island.lone = [most.max(lone), sum + lone];
        }
        islands.iter_mut().for_each(|island| island.bundle_price = island.price_bundle());
        let mut total = 0;
        for member in &mut *members {
            let island = &mut islands[member.island as usize];
            // The busiest body decides how many bundles are left part empty, and all the busy ones share them.
            let lone = match (island.lone_colors(member), island.lone.map(u64::from)) {
                (0, _) => 0,
                (lone, [most, sum]) => u64::from(lone) * most / sum,
            };
            // A net's joint shares its bundle only with others of its batch, and takes no part in a line search.
            let lanes_taken = ((island.bodies + island.constraints) * LANES as u32 / BATCH_SIZE).clamp(1, LANES as u32);
            let joints = u64::from(member.joint_weight * lanes_taken) * island.price_cached_bundle(PASSES[0]);
            let lanes = u64::from(member.constraints) + lone * LANES as u64;
            let least_lanes = if member.colors > SHARED_COLORS { island.crowded_lanes(member.constraints) } else { 0 };
            let own = price::SOLVED_BODY + u32::from(island.substeps) / price::SUBSTEPS_PER_UNIT;
            let solving = u64::from(own + member.constraints * price::MANIFOLD)
                + (lanes.max(least_lanes) * island.bundle_price + joints) / LANES as u64;
            member.solving = solving.try_into().unwrap_or(u32::MAX);
            island.proxy_work += if member.yields && !member.is_dynamic { solving } else { 0 };
            member.carrying = price::BODY + pairs.count_of(member.body) / 2;
            total += member.quote();
        }
        total + linkages.quote(members, islands)
    }

    /// The solver's part of the quotes, for the members that it will move.
    pub(super) fn solving(&self) -> u64 {
        let is_solved = |member: &&Member| !self.islands[member.island as usize].is_inert;
        self.members.iter().filter(is_solved).map(|member| u64::from(member.solving)).sum()
    }

    /// Shares out each batch's work among its members, by their quotes. Returns all that the members have cost.
    pub(super) fn bill(&mut self, batches: &[Batch]) -> u64 {
        let Self { members, quoted, .. } = self;
        quoted.clear();
        quoted.resize(batches.len(), 0.0);
        for member in &*members {
            quoted.get_mut(member.solved_at[0] as usize).into_iter().for_each(|sum| *sum += member.solving as f32);
        }
        quoted.iter_mut().zip(batches).for_each(|(sum, batch)| *sum = batch.work as f32 / *sum);
        let mut carrying = 0;
        for member in members {
            let share = quoted.get(member.solved_at[0] as usize).unwrap_or(&0.0);
            member.solving = (member.solving as f32 * share) as u32;
            carrying += u64::from(member.carrying);
        }
        carrying + batches.iter().map(|batch| batch.work).sum::<u64>()
    }
}

impl Member {
    /// The part of its work that is known once the islands are, and is not on the meter.
    #[inline]
    pub fn quote(&self) -> u64 {
        u64::from(self.solving) + u64::from(self.carrying)
    }

    #[inline]
    pub fn work(&self) -> u32 {
        self.charged.saturating_add(self.solving).saturating_add(self.carrying)
    }
}
