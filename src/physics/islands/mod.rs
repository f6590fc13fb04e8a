//! Islands: groups of awake bodies that touch or are joined. Each is solved, sleeps and is charged for work as one.
//!
//! Invariants, of the last tick:
//! - Two bodies that yield, and share a contact or a joint, are in one island and one batch.
//! - No colour of a batch holds a body twice, and no partition touches another's bodies.
//!
//! And at all times, every throttled body is counted and has a turn.

mod batches;
mod budget;
mod graph;
mod linkages;
mod momentum;
mod quotes;
mod sleep;
mod statics;
mod tolls;
mod turns;
mod validate;

use self::batches::Batches;
pub(crate) use self::budget::Budget;
pub(crate) use self::graph::Graph;
use self::momentum::Momenta;
pub(crate) use self::sleep::{activate, deactivate, wake, wake_touched};
use crate::lasting::lasting;

#[derive(Debug, Default)]
pub(crate) struct Islands {
    pub graph: Graph,
    pub budget: Budget,
    batches: Batches,
    momenta: Momenta,
}

lasting!(Islands { graph budget } { batches momenta });

impl Islands {
    pub fn memory_bytes(&self) -> usize {
        self.batches.memory_bytes()
    }
}
