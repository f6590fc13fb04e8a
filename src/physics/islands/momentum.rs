//! Giving an island that nothing holds the momentum that it should have.
//!
//! A contact's arms hold for the tick while its bodies move on, and a joint may lend inertia. What that loses is put
//! back as a motion of the whole, which no contact or joint feels (a projection: Hairer, Lubich and Wanner, IV.4).
//! The energy that this takes is found from the motion within the island, so an elastic blow stays elastic.

use glam::{DMat3, DVec3};

use super::graph::Graph;
use crate::math::rotation_to_vector;
use crate::physics::bodies::BodySim;
use crate::physics::solver::{Batch, SolverBody};
use crate::physics::tick::NONE;

/// The bodies' motion within the island is sped up by no more than this, or its rounding would grow.
const MOST_GROWTH: f64 = 1.1;

/// Sums over an island's bodies. They are taken in the frame in which its first body would stay at the origin, if it
/// flew freely.
#[derive(Clone, Copy, Debug)]
struct Totals {
    /// That frame's place, velocity and acceleration as the tick began.
    origin: [DVec3; 3],
    /// The sub-steps take it this share of *a t*² further.
    fall_share: f64,
    mass: f64,
    /// These two are as the tick ends.
    first_moment: DVec3,
    inertia: DMat3,
    /// The momentum, the angular momentum and the kinetic energy: as they are, and as outside forces alone make them.
    found: (DVec3, DVec3, f64),
    due: (DVec3, DVec3, f64),
}

#[derive(Debug, Default)]
pub(super) struct Momenta {
    /// By island: its place in `totals`.
    slots: Vec<u32>,
    totals: Vec<Totals>,
    corrections: Vec<Correction>,
    /// Each body's island as such a place, its batch and slot, and how it ends the tick.
    bodies: Vec<(u32, [u32; 2], End)>,
}

/// In its island's frame.
#[derive(Clone, Copy, Debug)]
struct End {
    center: DVec3,
    velocity: DVec3,
    spin: DVec3,
}

/// Each body gains a share of its own motion, and a rigid one that has this velocity at the origin.
#[derive(Clone, Copy, Debug, Default)]
struct Correction {
    share: f64,
    velocity: DVec3,
    spin: DVec3,
}

/// The inertia of a point mass.
fn point_inertia(mass: f64, at: DVec3) -> DMat3 {
    (DMat3::from_diagonal(DVec3::splat(at.length_squared())) - DMat3::from_cols(at * at.x, at * at.y, at * at.z)) * mass
}

impl Momenta {
    pub fn restore(&mut self, graph: &Graph, awake: &[BodySim], batches: &mut [Batch], seconds: f32) {
        let Self { slots, totals, corrections, bodies } = self;
        totals.clear();
        bodies.clear();
        slots.clear();
        slots.resize(graph.islands.len(), NONE);
        for (member, sim) in graph.members.iter().zip(awake).filter(|(member, _)| member.is_linked) {
            let (island, [batch, place]) = (&graph.islands[member.island as usize], member.solved_at);
            if island.is_anchored || batch == NONE {
                continue;
            }
            let slot = &mut slots[member.island as usize];
            if *slot == NONE {
                *slot = totals.len() as u32;
                totals.push(Totals::new(sim, island.substeps.into()));
            }
            let solved = &batches[batch as usize].bodies[place as usize];
            bodies.push((*slot, member.solved_at, totals[*slot as usize].add(sim, solved, seconds.into())));
        }
        corrections.clear();
        corrections.extend(totals.iter().map(Totals::correction));
        for &(slot, [batch, place], end) in &*bodies {
            let Correction { share, velocity, spin } = corrections[slot as usize];
            batches[batch as usize].bodies[place as usize].add_velocity(
                (velocity + spin.cross(end.center) + end.velocity * share).as_vec3(),
                (spin + end.spin * share).as_vec3(),
            );
        }
    }
}

impl Totals {
    fn new(first: &BodySim, substeps: u32) -> Self {
        let origin = [first.center, first.linear_velocity.into(), first.acceleration.into()];
        let (none, fall_share) = (Default::default(), 0.5 + 0.5 / f64::from(substeps));
        Self { origin, fall_share, mass: 0.0, first_moment: DVec3::ZERO, inertia: DMat3::ZERO, found: none, due: none }
    }

    fn add(&mut self, sim: &BodySim, solved: &SolverBody, seconds: f64) -> End {
        let ([center, drift, fall], mass) = (self.origin, f64::from(sim.inertia.inverse_mass).recip());
        let (start, velocity) = (sim.center - center, sim.linear_velocity.as_dvec3() - drift);
        let ((travel, turn), (last_velocity, last_spin)) = (solved.travel(), solved.velocity());
        let travel = travel.as_dvec3() - (drift + fall * (self.fall_share * seconds)) * seconds;
        let (force, torque) = ((sim.acceleration.as_dvec3() - fall) * mass, sim.torque.as_dvec3());

        let own = sim.for_solver().spin_momentum().0.as_dvec3();
        self.due.0 += velocity * mass + force * seconds;
        self.due.1 += own + start.cross(velocity) * mass + ((start + 0.5 * travel).cross(force) + torque) * seconds;
        self.due.2 += 0.5 * (mass * velocity.length_squared() + own.dot(sim.angular_velocity.into()));
        self.due.2 += force.dot(travel) + torque.dot(rotation_to_vector(turn).into());

        let (end, velocity) = (start + travel, last_velocity.as_dvec3() - (drift + fall * seconds));
        let (own, inertia) = solved.spin_momentum();
        self.found.0 += velocity * mass;
        self.found.1 += own.as_dvec3() + end.cross(velocity) * mass;
        self.found.2 += 0.5 * (mass * velocity.length_squared() + f64::from(own.dot(last_spin)));
        (self.mass, self.first_moment) = (self.mass + mass, self.first_moment + end * mass);
        self.inertia += inertia.as_dmat3() + point_inertia(mass, end);
        End { center: end, velocity, spin: last_spin.into() }
    }

    fn correction(&self) -> Correction {
        let center = self.first_moment / self.mass;
        let response = (self.inertia - point_inertia(self.mass, center)).inverse();
        // The velocity and the spin of the whole, the energy of that spin, and all the energy about the centre.
        let [found, due] = [self.found, self.due].map(|(linear, angular, energy)| {
            let (velocity, angular) = (linear / self.mass, angular - center.cross(linear));
            let spin = response * angular;
            (velocity, spin, 0.5 * spin.dot(angular), energy - 0.5 * velocity.dot(linear))
        });
        // Contacts, springs and motors change the energy too, so anything between the two may be right.
        let within = found.3 - found.2;
        let energy = (due.2 + within).max(found.3.min(due.3)).min(found.3.max(due.3));
        let kept = if within > 0.0 { ((energy - due.2).max(0.0) / within).sqrt().min(MOST_GROWTH) } else { 1.0 };
        let spin = due.1 - found.1 * kept;
        let correction = Correction { share: kept - 1.0, velocity: due.0 - found.0 * kept - spin.cross(center), spin };
        if correction.velocity.is_finite() { correction } else { Correction::default() }
    }
}
