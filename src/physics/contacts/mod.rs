//! Which bodies are near each other, where they touch, and what is reported of that.
//!
//! Invariants:
//! - The tree holds every body that can move and is not suspended, in its fat AABB. That holds the body for as long as
//!   its odometer says.
//! - Two bodies that may collide, and whose fat AABBs meet, make one pair. It is in the lists of both.
//! - A pair's first body is dynamic, or kinematic in a sensor that sees it. The pair is active exactly while one of the
//!   two is awake.
//! - A manifold has one to four points and a unit normal.

mod barriers;
mod bearing;
mod broad;
mod cartwheel;
mod collect;
mod context;
mod costly;
mod course;
mod hooks;
mod manifolds;
mod misses;
mod narrow;
mod pairs;
mod readings;
mod relief;
mod round;
mod seams;
mod shove;
mod touches;
mod validate;

use rustc_hash::FxHashSet;

pub(crate) use self::barriers::Barriers;
use self::broad::BroadPhase;
pub(crate) use self::collect::TOUCH_SHARE;
pub(crate) use self::hooks::{Answer, Hooks};
pub(crate) use self::narrow::NarrowOutput;
pub(crate) use self::pairs::Pairs;
pub(crate) use self::seams::GroundedEdges;
use super::TouchEvent;
use super::bodies::Bodies;
use super::scene::Scene;
use super::work::Shares;
use crate::lasting::lasting;

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    pub broad: BroadPhase,
    pub pairs: Pairs,
    /// What the narrow phase has found in this tick.
    pub found: NarrowOutput,
    /// The touches that have begun or ended since the last report, in order.
    pub events: Vec<TouchEvent>,
    pub hits: readings::Hits,
    chunks: Vec<narrow::Chunk>,
    instalments: Vec<costly::Instalment>,
    /// The kilobytes of each account's pairs, and of all when those were counted. That is zero while there is room.
    memory: Shares,
    memory_shared_at: usize,
    /// For each chunk of bodies, the edges that are at seams.
    verdicts: Vec<Vec<(u32, seams::Verdict)>>,
    /// The bodies whose contacts wait to be unloaded, and those whose contacts have been.
    unrelieved: Vec<u32>,
    relieved: FxHashSet<u32>,
    /// The bodies whose loads have gone since the last tick.
    bearers: Vec<u32>,
    /// How far any point of a barrier goes in this tick, if one is awake.
    longest_barrier_travel: Option<f32>,
}

lasting!(Contacts
    { broad pairs events hits bearers memory memory_shared_at }
    { found chunks instalments verdicts unrelieved relieved longest_barrier_travel }
);

impl Contacts {
    /// Removes a pair, which ends its touches.
    pub fn remove_pair(&mut self, scene: &Scene, id: u32) {
        self.events.extend(self.pairs[id].ends_of_touches(scene));
        self.pairs.remove(id);
    }

    /// Removes all of a body's pairs, and notes the bodies that it touched as disturbed, and those that bore it.
    pub fn remove_pairs_of(&mut self, scene: &Scene, bodies: &Bodies, body: u32) {
        self.pairs.remove_all_of(body, |pair| {
            self.bearers.extend(pair.bearer_of(body, bodies));
            self.events.extend(pair.ends_of_touches(scene));
            self.found.disturbed.extend((!pair.manifolds.is_empty()).then(|| pair.other(body)));
        });
    }

    /// Drops the pairs whose fat AABBs were found to have parted.
    pub fn retire_pairs(&mut self, scene: &Scene) {
        for index in 0..self.found.parted.len() {
            self.remove_pair(scene, self.found.parted[index]);
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.broad.tree.memory_bytes() + self.pairs.memory_bytes()
    }
}
