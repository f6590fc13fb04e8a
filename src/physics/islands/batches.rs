//! Dealing islands into batches for the solver. The deal depends on the state alone, never on the number of threads.

use glam::Vec3;

use super::Islands;
use super::graph::{Fate, Graph, Island};
use crate::physics::bodies::{Bodies, BodySim, Outcome};
use crate::physics::contacts::Contacts;
use crate::physics::joints::Joints;
use crate::physics::pool::Executor;
use crate::physics::solver::{Batch, Coupling, Edge, NO_BODY, SolverBody};
use crate::physics::tick::{NONE, Tick};

/// A batch is closed once it has this many bodies and constraints. It then fits a core's second-level cache.
pub(super) const BATCH_SIZE: u32 = 600;
/// The buffers of a batch that has not been needed for this many ticks are freed.
const IDLE_TICKS: u32 = 550;

/// A batch that is being filled with islands of one kind.
#[derive(Clone, Copy, Debug)]
struct Open {
    /// Their sub-steps, whether they have a line search, and whether blows pass between their bodies.
    kind: (u8, bool, bool),
    batch: u32,
    islands: u16,
    size: u32,
}

#[derive(Debug, Default)]
pub(super) struct Batches {
    /// Those past `in_use` keep their buffers for later.
    all: Vec<Batch>,
    in_use: usize,
    /// The ticks since the last of all was used.
    idle_ticks: u32,
    open: Vec<Open>,
}

impl Batches {
    pub fn in_use(&self) -> &[Batch] {
        &self.all[..self.in_use]
    }

    pub fn memory_bytes(&self) -> usize {
        self.all.iter().map(Batch::memory_bytes).sum()
    }

    fn deal(&mut self, graph: &mut Graph) {
        self.idle_ticks = if self.in_use < self.all.len() { self.idle_ticks + 1 } else { 0 };
        if self.idle_ticks == IDLE_TICKS {
            self.idle_ticks = 0;
            self.all.pop();
        }
        self.in_use = 0;
        self.open.clear();
        // The largest goes first, or in time every batch would grow buffers that fit it.
        let (all, islands) = (0..graph.len(), &mut graph.islands);
        let largest = all.clone().max_by_key(|&island| islands[island].constraints);
        for island in largest.into_iter().chain(all.filter(|&island| Some(island) != largest)) {
            let island = &mut islands[island];
            if island.is_inert || island.fate == Fate::Sleep {
                continue;
            }
            let size = island.bodies + island.constraints;
            let is_searched = island.search_ticks > 0;
            let passes_blows = is_searched && island.bodies > 1 && !island.is_carried;
            let kind = (island.substeps, is_searched, passes_blows);
            self.open.retain(|open| open.size < BATCH_SIZE);
            let place = self.open.iter().position(|open| open.kind == kind && size < BATCH_SIZE).unwrap_or_else(|| {
                if self.all.len() == self.in_use {
                    self.all.push(Batch::default());
                }
                self.all[self.in_use].reset(island.substeps.into(), passes_blows);
                self.open.push(Open { kind, batch: self.in_use as u32, islands: 0, size: 0 });
                self.in_use += 1;
                self.open.len() - 1
            });
            let open = &mut self.open[place];
            (island.batch, island.search) = (open.batch, is_searched.then_some(open.islands));
            if island.is_buried {
                self.all[open.batch as usize].note_buried(open.islands);
            }
            (open.islands, open.size) = (open.islands + 1, open.size + size);
        }
    }

    fn reserve_bodies(&mut self, graph: &mut Graph) {
        for (place, member) in (0..).zip(&mut graph.members) {
            let Island { batch, search, .. } = graph.islands[member.island as usize];
            if batch != NONE && member.yields {
                member.solved_at = [batch, self.all[batch as usize].reserve_body(place, search)];
            }
        }
    }

    fn load_contacts(&mut self, graph: &Graph, bodies: &Bodies, contacts: &Contacts) {
        for edge in contacts.found.edges.iter().filter(|edge| edge.points > 0) {
            let Some((batch, [mut a, mut b])) = graph.locate(bodies, edge.bodies) else { continue };
            let batch = &mut self.all[batch as usize];
            if a == NONE {
                a = batch.add_body(SolverBody::unyielding(Vec3::ZERO, Vec3::ZERO));
            } else if b == NONE {
                // Each contact gets a copy of its own, so a lift with fifty crates needs no more colours than one.
                let obstacle = bodies.get(edge.bodies[1]).and_then(BodySim::as_obstacle);
                b = obstacle.map_or(NO_BODY, |obstacle| batch.add_body(obstacle));
            }
            batch.contacts.push(Edge { a, b, item: edge.pair, detail: edge.manifold, points: edge.points });
        }
    }
}

fn load_rails(graph: &Graph, bodies: &Bodies, batches: &mut [Batch]) {
    for &body in &bodies.railed {
        let Some((batch, [slot, _])) = graph.locate(bodies, [body; 2]) else { continue };
        for (axis, _) in Vec3::AXES.into_iter().zip(bodies[body].inertia.rails).filter(|(_, is_locked)| *is_locked) {
            let factors = [[axis, Vec3::ZERO], [Vec3::ZERO; 2]];
            let rail = Coupling {
                name: NONE,
                bodies: [slot; 2],
                factors,
                error: 0.0,
                is_rope: false,
                force: 0.0,
                impulse: 0.0,
            };
            batches[batch as usize].couplings.all.push(rail);
        }
    }
}

impl Graph {
    /// The batch that solves a constraint between two bodies, and where it holds each, if it does.
    #[inline]
    fn locate(&self, bodies: &Bodies, ends: [u32; 2]) -> Option<(u32, [u32; 2])> {
        let [a, b] = ends.map(|body| {
            let place = bodies.place(body);
            if self.yields(place) { self.members[place as usize].solved_at } else { [NONE; 2] }
        });
        debug_assert!(a[0] == b[0] || a[0] == NONE || b[0] == NONE, "{ends:?} are in two batches");
        let batch = a[0].min(b[0]);
        (batch != NONE).then_some((batch, [a[1], b[1]]))
    }
}

impl Islands {
    /// Solves the islands that are to run. The manifolds and the joints keep their new forces. Returns the work.
    pub fn solve(&mut self, tick: &Tick<'_>, bodies: &Bodies, joints: &mut Joints, contacts: &mut Contacts) -> u64 {
        let Self { graph, batches, .. } = self;
        batches.deal(graph);
        batches.reserve_bodies(graph);
        batches.load_contacts(graph, bodies, contacts);
        let batches = &mut batches.all[..batches.in_use];
        joints.load(tick.scene, bodies, batches, |ends| graph.locate(bodies, ends));
        load_rails(graph, bodies, batches);

        let (awake, summaries, seconds) = (bodies.awake(), bodies.summaries(), tick.clock.tick_seconds);
        let solve = |batch: &mut Batch, executor: Executor<'_>| {
            let locate = |place| summaries[place as usize].center;
            batch.load_bodies(executor, |place| awake[place as usize].for_solver(), locate);
            batch.load_joints(|joint| joints.setup(joint, tick.scene, bodies));
            batch.solve(contacts.pairs.active(), seconds, tick.settings, executor);
        };
        // Threads share a large batch, and take smaller ones whole.
        batches.iter_mut().filter(|batch| batch.is_large()).for_each(|batch| solve(batch, tick.executor));
        tick.executor.chunks(batches, 1, |_, batches| {
            batches.iter_mut().filter(|batch| !batch.is_large()).for_each(|batch| solve(batch, Executor::SOLO));
        });
        joints.unload(batches, seconds);
        graph
            .keep_searches(|island| island.search.is_some_and(|number| batches[island.batch as usize].was_cut(number)));
        self.momenta.restore(graph, awake, batches, seconds);
        graph.bill(batches)
    }

    /// What the tick has made of the body at a place.
    #[inline]
    pub fn outcome(&self, contacts: &Contacts, place: usize) -> Outcome<'_> {
        let member = &self.graph.members[place];
        let [batch, slot] = member.solved_at;
        Outcome {
            solved: self.batches.in_use().get(batch as usize).map(|batch| &batch.bodies[slot as usize]),
            work: member.work(),
            is_touching: member.is_touching(),
            sunk: contacts.depth_in_ground(&self.graph.grounded, place),
        }
    }
}
