//! Giving an island that nothing holds the momentum that it should have.
//!
//! A contact's arms hold for the tick while its bodies move on, and a joint may lend inertia. What that loses is put
//! back as a motion of the whole, which no contact or joint feels (a projection: Hairer, Lubich and Wanner, IV.4).

use glam::{DMat3, DVec3};

use super::graph::Graph;
use crate::math::rotation_to_vector;
use crate::physics::bodies::BodySim;
use crate::physics::solver::{Batch, SolverBody};
use crate::physics::tick::NONE;

/// The share of the energy about the centre of mass that the projection may always add or take.
const SPARE_ENERGY_SHARE: f64 = 0.001;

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
    /// By that place: the velocity at the origin, and the spin.
    corrections: Vec<[DVec3; 2]>,
    /// Each body's island as such a place, its batch and slot, and where it ends the tick.
    bodies: Vec<(u32, [u32; 2], DVec3)>,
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
        for &(slot, [batch, place], at) in &*bodies {
            let [velocity, spin] = corrections[slot as usize];
            batches[batch as usize].bodies[place as usize]
                .add_velocity((velocity + spin.cross(at)).as_vec3(), spin.as_vec3());
        }
    }
}

impl Totals {
    fn new(first: &BodySim, substeps: u32) -> Self {
        let origin = [first.center, first.linear_velocity.into(), first.acceleration.into()];
        let (none, fall_share) = (Default::default(), 0.5 + 0.5 / f64::from(substeps));
        Self { origin, fall_share, mass: 0.0, first_moment: DVec3::ZERO, inertia: DMat3::ZERO, found: none, due: none }
    }

    /// Returns where the body ends the tick.
    fn add(&mut self, sim: &BodySim, solved: &SolverBody, seconds: f64) -> DVec3 {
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
        end
    }

    fn correction(&self) -> [DVec3; 2] {
        let center = self.first_moment / self.mass;
        let [found, due] = [self.found, self.due].map(|(linear, angular, energy)| {
            (linear, angular - center.cross(linear), energy - 0.5 * linear.length_squared() / self.mass)
        });
        let (response, lost) = ((self.inertia - point_inertia(self.mass, center)).inverse(), due.1 - found.1);
        // The energy may change by little more than the tick has changed it, so an elastic blow stays elastic.
        let (spin, room) = (response * lost, (due.2 - found.2).abs() + SPARE_ENERGY_SHARE * found.2);
        let (slope, curvature) = (spin.dot(found.1), spin.dot(lost));
        let most_gain = (slope * slope + 2.0 * curvature * room).sqrt() - slope;
        let most_loss = -slope - (slope * slope - 2.0 * curvature * room).sqrt();
        let share = (if most_loss >= 0.0 { most_loss } else { most_gain } / curvature).min(1.0);
        let spin = if (spin * share).is_finite() { spin * share } else { DVec3::ZERO };
        [(due.0 - found.0) / self.mass - spin.cross(center), spin]
    }
}
