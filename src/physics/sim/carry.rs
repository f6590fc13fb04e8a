//! Static bodies that carry and push things, and leave them with no speed for it.
//!
//! In each tick a rider is lent the velocity of the surface under it, and gives back what is left of that afterwards.
//! Whatever else the carrier presses on is moved by the solver, and then loses the speed that it gained.

use glam::{DVec3, Vec3};

use super::Simulation;
use super::body_sim::BodySim;
use super::collect::TOUCH_SHARE;
use super::narrow::MARGIN_M;
use crate::math::{Pose, rotation_to_vector};
use crate::physics::scene::{Role, Scene};

/// A surface that goes further than this in one step has jumped, and takes nothing with it. It is half a metre, with
/// room for a host's rounding.
const LONGEST_CARRY_M: f32 = 0.502;
/// A contact bears weight if its normal is within 60 degrees of the vertical.
const BEARING_COSINE: f32 = 0.5;
const RESTING_M: f32 = TOUCH_SHARE * MARGIN_M;

#[derive(Debug, Default)]
pub(super) struct Carriers {
    /// From the highest down.
    pub bodies: Vec<u32>,
    /// Each rider's body, and its carrier's.
    riders: Vec<[u32; 2]>,
    /// One for each island.
    loads: Vec<Load>,
    met: Vec<Met>,
}

/// An island, as carriers see it.
#[derive(Clone, Copy, Debug, Default)]
struct Load {
    is_met: bool,
    /// It also meets something that neither yields nor carries, which may hold its riders back.
    is_hindered: bool,
    /// The greatest speed that a point of it has of its own.
    top_speed: f32,
}

/// A body that a carrier may move in this tick, with the velocities that are its own.
#[derive(Clone, Copy, Debug)]
struct Met {
    body: u32,
    island: u32,
    own: [Vec3; 2],
}

impl Simulation {
    /// Whether a move is short enough to carry things: where they touch the body, or anywhere if none does.
    pub(super) fn is_short_carry(&self, scene: &Scene, body: u32, from: &Pose, reach: f32) -> bool {
        let collider = &scene[body];
        let turn = collider.pose.rotation * from.rotation.conjugate();
        let shift = (collider.pose.position - from.position).as_vec3();
        let travel_at = |point: DVec3| {
            let arm = (point - from.position).as_vec3();
            (shift + turn * arm - arm).length()
        };
        let bodies = self.pairs.of(body).map(|pair| &self.pairs[pair]).filter(|pair| !pair.manifolds.is_empty());
        let characters = self
            .characters
            .iter()
            .filter(|character| character.touching.iter().any(|(part, _)| part.body == collider.id));
        let places = bodies.map(|pair| pair.other(body)).chain(characters.map(|character| character.id.body().index()));
        let where_touched = places.map(|other| travel_at(self.sims[other].center)).reduce(f32::max);
        where_touched.unwrap_or(reach) <= LONGEST_CARRY_M
    }

    /// Lends the carriers' velocities to what rests on them, on each other, or is joined to those.
    pub(super) fn board_riders(&mut self) {
        let mut riders = std::mem::take(&mut self.carriers.riders);
        riders.extend(self.carriers.bodies.iter().map(|&carrier| [carrier; 2]));
        let down = self.settings.gravity.normalize_or_zero();
        let mut next = 0;
        while let Some(&[under, carrier]) = riders.get(next) {
            next += 1;
            let resting = self.pairs.of(under).map(|pair| &self.pairs[pair]).filter(|pair| {
                let down = if pair.bodies[1] == under { down } else { -down };
                pair.manifolds.iter().any(|manifold| {
                    manifold.least_separation() < RESTING_M && manifold.normal().dot(down) > BEARING_COSINE
                })
            });
            let joined = self.joints.partners(under).filter(|_| under != carrier);
            for body in resting.map(|pair| pair.other(under)).chain(joined) {
                let is_free = |sim: &BodySim| sim.role == Role::Dynamic && sim.loads.lent.is_none();
                if self.sims.get(body).is_some_and(is_free) {
                    let lent = self.sims[carrier].velocities_at(self.sims[body].center);
                    self.sims[body].loads.lent = Some(lent);
                    riders.push([body, carrier]);
                }
            }
        }
        riders.iter().for_each(|&[body, _]| self.wake(body));
        self.carriers.riders = riders;
    }

    /// Notes the velocities in the islands that carriers meet, before the solver changes them.
    pub(super) fn note_carried(&mut self) {
        let Carriers { bodies, loads, met, .. } = &mut self.carriers;
        if bodies.is_empty() {
            return;
        }
        loads.clear();
        loads.resize(self.islands.list.len(), Load::default());
        for edge in &self.narrow.edges {
            let [own, other] = edge.bodies.map(|body| self.sims.place(body));
            if let Some(member) = self.islands.members.get(own as usize).filter(|_| !self.islands.yields(other)) {
                let load = &mut loads[member.island as usize];
                let is_carrier = bodies.binary_search_by(|body| edge.bodies[1].cmp(body)).is_ok();
                *if is_carrier { &mut load.is_met } else { &mut load.is_hindered } = true;
            }
        }
        for (sim, member) in self.sims.awake().iter().zip(&self.islands.members) {
            let load = &mut loads[member.island as usize];
            if sim.role == Role::Dynamic && (load.is_met || sim.loads.lent.is_some()) {
                let [linear, angular] = sim.loads.lent.unwrap_or_default();
                let own = [sim.linear_velocity - linear, sim.angular_velocity - angular];
                load.top_speed = load.top_speed.max(own[0].length()).max(own[1].length() * sim.size.radius);
                met.push(Met { body: sim.body, island: member.island, own });
            }
        }
    }

    /// Takes back what was lent, and any speed that came from being pushed.
    pub(super) fn land_carried(&mut self) {
        let Carriers { riders, loads, met, .. } = &mut self.carriers;
        let (seconds, gravity) = (self.clock.tick_seconds, self.settings.gravity.length());
        for Met { body, island, own } in met.drain(..) {
            let (sim, load) = (&mut self.sims[body], loads[island as usize]);
            let pull = sim.acceleration * seconds;
            let (mut linear, mut angular, mut limit) = (sim.linear_velocity, sim.angular_velocity, load.top_speed);
            if let Some(lent) = sim.loads.lent {
                // What has been held back cannot give back more than it has left.
                let repaid = |now: Vec3, before: Vec3, lent: Vec3, pull: Vec3| {
                    let (along, all) = lent.normalize_and_length();
                    let left = along.dot(now) + along.dot(before).abs() - along.dot(pull).min(0.0);
                    now - if load.is_hindered { along * left.clamp(0.0, all) } else { lent }
                };
                (linear, angular) =
                    (repaid(linear, own[0], lent[0], pull), repaid(angular, own[1], lent[1], Vec3::ZERO));
                // A rider is free to roll and slide as it would if its carrier stood still.
                limit += pull.length().max(gravity * seconds);
            }
            let fall =
                pull * ((linear - own[0]).dot(pull) / pull.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let driven_spin = sim.inertia.inverse_tensor(sim.pose.rotation) * sim.torque * seconds;
            sim.linear_velocity = (linear - fall).clamp_length_max(limit) + fall;
            sim.angular_velocity = angular.clamp_length_max(limit / sim.size.radius + driven_spin.length());
        }
        for [body, carrier] in riders.drain(..) {
            let (hub, turn) = (self.sims[carrier].center, self.sims[carrier].turn);
            let is_awake = self.sims.is_awake(body);
            let rider = &mut self.sims[body];
            if rider.loads.lent.take().is_some() && is_awake && turn != Vec3::ZERO {
                // It went along the tangent, and so would spiral outward.
                let inward = 0.5 * turn.cross(turn.cross((rider.center - hub).as_vec3()));
                rider.set_center(rider.center + inward.as_dvec3(), rider.pose.rotation);
                rider.odometer += f64::from(inward.length());
            }
        }
    }
}

impl BodySim {
    /// The velocity of the point of this body that is at `point`, and its spin.
    fn velocities_at(&self, point: DVec3) -> [Vec3; 2] {
        [self.linear_velocity + self.angular_velocity.cross((point - self.center).as_vec3()), self.angular_velocity]
    }
}

/// No point within `radius` of a body's origin goes further than this between two poses.
pub(super) fn surface_travel(from: &Pose, to: &Pose, radius: f32) -> f32 {
    from.position.distance(to.position) as f32
        + rotation_to_vector(to.rotation * from.rotation.conjugate()).length() * radius
}
