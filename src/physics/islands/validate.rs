//! The invariants that this module's own page states.

use rustc_hash::FxHashMap;

use super::Islands;
use crate::Result;
use crate::error::ensure;
use crate::physics::bodies::Bodies;
use crate::physics::contacts::Contacts;
use crate::physics::solver::Batch;
use crate::physics::tick::NONE;

impl Islands {
    /// For a time between steps.
    pub fn validate(&self, bodies: &Bodies, contacts: &Contacts) -> Result<()> {
        let (islands, members) = (&self.graph.islands, &self.graph.members);
        let mut sizes = vec![0; islands.len()];
        for member in members {
            let batch =
                islands.get(member.island as usize).map(|island| if member.yields { island.batch } else { NONE });
            ensure!(batch == Some(member.solved_at[0]), "body {} was not solved with its island", member.body);
            sizes[member.island as usize] += 1;
        }
        ensure!(islands.iter().map(|island| island.bodies).eq(sizes), "an island is miscounted");

        let yielding = members.iter().filter(|member| member.yields);
        let island_of: FxHashMap<_, _> = yielding.map(|member| (member.body, member.island)).collect();
        for [a, b] in contacts.found.edges.iter().map(|edge| edge.bodies) {
            let are_apart = island_of.get(&a).zip(island_of.get(&b)).is_some_and(|(a, b)| a != b);
            ensure!(!are_apart, "bodies {a} and {b} touched, and were in two islands");
        }
        self.batches.in_use().iter().try_for_each(Batch::validate)?;
        self.budget.validate(bodies)
    }
}
