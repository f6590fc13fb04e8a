//! Dealing islands into batches for the solver. The deal depends on the state alone, never on the number of threads.

use super::body_sim::{Bodies, BodySim};
use super::islands::{Fate, Islands};
use super::{NONE, Simulation};

use crate::physics::pool::Executor;
use crate::physics::scene::Scene;
use crate::physics::solver::{Batch, Edge, NO_BODY, SolverBody};

/// A batch is closed once it has this many bodies and constraints. It then fits a core's second-level cache.
const BATCH_SIZE: u32 = 600;

#[derive(Debug, Default)]
pub(super) struct Batches {
    /// Those past `in_use` keep their buffers for later.
    all: Vec<Batch>,
    in_use: usize,
    /// For each number of sub-steps: that number, the batch that is being filled, and its size.
    open: Vec<(u8, u32, u32)>,
}

impl Batches {
    pub fn in_use(&self) -> &[Batch] {
        &self.all[..self.in_use]
    }

    pub fn memory_bytes(&self) -> usize {
        self.all.iter().map(Batch::memory_bytes).sum()
    }

    fn deal(&mut self, islands: &mut Islands) {
        self.in_use = 0;
        self.open.clear();
        for island in islands.list.iter_mut().filter(|island| !island.is_inert && island.fate != Fate::Sleep) {
            let size = island.bodies + island.constraints;
            self.open.retain(|&(_, _, filled)| filled < BATCH_SIZE);
            let fits = |open: &&mut (u8, u32, u32)| open.0 == island.substeps && size < BATCH_SIZE;
            if let Some((_, batch, filled)) = self.open.iter_mut().find(fits) {
                (island.batch, *filled) = (*batch, *filled + size);
                continue;
            }
            if self.all.len() == self.in_use {
                self.all.push(Batch::default());
            }
            self.all[self.in_use].reset(island.substeps.into());
            island.batch = self.in_use as u32;
            self.open.push((island.substeps, island.batch, size));
            self.in_use += 1;
        }
    }

    /// The batch that solves a constraint between two bodies, and where it holds each, if it does.
    #[inline]
    pub fn shared_by(
        &mut self,
        sims: &Bodies,
        islands: &Islands,
        bodies: [u32; 2],
    ) -> Option<(u32, &mut Batch, [u32; 2])> {
        let [a, b] = bodies.map(|body| {
            let place = sims.place(body);
            if islands.yields(place) { islands.members[place as usize].solved_at } else { [NONE; 2] }
        });
        let batch = a[0].min(b[0]);
        Some((batch, self.all.get_mut(batch as usize)?, [a[1], b[1]]))
    }
}

impl BodySim {
    #[inline]
    fn for_solver(&self) -> SolverBody {
        let inertia = &self.inertia;
        SolverBody::new(
            inertia.inverse_mass,
            self.pose.rotation * inertia.axes,
            inertia.root_inverse_inertia,
            self.linear_velocity,
            self.angular_velocity,
        )
        .accelerated(self.acceleration, self.torque)
    }

    /// How a body that the solver cannot move looks to one that it can. Only what is awake and kinematic moves.
    pub(super) fn as_obstacle(sim: Option<&Self>) -> Option<SolverBody> {
        let sim = sim.filter(|sim| !sim.role.yields() && sim.activity == super::body_sim::Activity::Awake)?;
        Some(SolverBody::unyielding(sim.linear_velocity, sim.angular_velocity))
    }
}

impl Simulation {
    pub(super) fn solve(&mut self, scene: &Scene, executor: Executor<'_>) {
        self.batches.deal(&mut self.islands);
        self.seat_bodies();
        self.load_contacts();
        self.joints.load(scene, &self.sims, &self.islands, &mut self.batches);

        let (pairs, seconds, path) = (self.pairs.active(), self.clock.tick_seconds, self.vector_path());
        let (sims, batches) = (self.sims.awake(), &mut self.batches.all[..self.batches.in_use]);
        let members = &self.islands.members;
        let solve = |batch: &mut Batch, executor: Executor<'_>| {
            batch.load_bodies(
                executor,
                |place| sims[place as usize].for_solver(),
                |place| members[place as usize].center,
            );
            batch.load_balls(|joint| self.joints.ball(joint, scene, &self.sims));
            batch.solve(pairs, seconds, path, executor);
        };
        // Threads share a large batch, and take smaller ones whole.
        batches.iter_mut().filter(|batch| batch.is_large()).for_each(|batch| solve(batch, executor));
        executor.chunks(batches, 1, |_, batches| {
            batches.iter_mut().filter(|batch| !batch.is_large()).for_each(|batch| solve(batch, Executor::SOLO));
        });

        self.joints.unload(self.batches.in_use(), seconds);
        self.integrate(scene, executor);
    }

    fn seat_bodies(&mut self) {
        for (place, member) in (0..).zip(&mut self.islands.members) {
            let batch = self.islands.list[member.island as usize].batch;
            if batch != NONE && member.yields {
                member.solved_at = [batch, self.batches.all[batch as usize].reserve_body(place)];
            }
        }
    }

    fn load_contacts(&mut self) {
        for edge in self.narrow.edges.iter().filter(|edge| edge.points > 0) {
            let Some((_, batch, [mut a, mut b])) = self.batches.shared_by(&self.sims, &self.islands, edge.bodies)
            else {
                continue;
            };
            if a == NONE {
                a = batch.add_body(SolverBody::unyielding(glam::Vec3::ZERO, glam::Vec3::ZERO));
            } else if b == NONE {
                // Each contact gets a copy of its own, so a lift with fifty crates needs no more colours than one.
                b = BodySim::as_obstacle(self.sims.get(edge.bodies[1]))
                    .map_or(NO_BODY, |obstacle| batch.add_body(obstacle));
            }
            batch.edges.contacts.push(Edge { a, b, item: edge.pair, detail: edge.manifold, points: edge.points });
        }
    }
}
