//! Static bodies that carry and push things, and leave them with no speed for it.
//!
//! In each tick a rider is lent the velocity of the surface under it, and gives back what is left of that afterwards.
//! Whatever else the carrier presses on is moved by the solver, and then loses the speed that it gained.

use glam::{DVec3, Vec3};

use crate::math::{Pose, rotation_to_vector};
use crate::physics::bodies::{Bodies, BodySim};
use crate::physics::contacts::{Contacts, TOUCH_SHARE};
use crate::physics::islands::{Graph, wake};
use crate::physics::joints::Joints;
use crate::physics::scene::{Role, Scene};
use crate::physics::tick::Tick;
use crate::physics::waker::Waker;

/// A surface that goes further than this in one step has jumped, and takes nothing with it. It is half a metre, with
/// room for a host's rounding.
const LONGEST_CARRY_M: f32 = 0.502;
/// A contact bears weight if its normal is within 60 degrees of the vertical.
const BEARING_COSINE: f32 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct Carriers {
    /// From the highest down.
    pub(super) bodies: Vec<u32>,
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

/// Whether a move is short enough to carry things: where they touch the body, or anywhere if none does.
pub(super) fn is_short_carry(scene: &Scene, waker: &Waker<'_>, body: u32, from: &Pose, reach: f32) -> bool {
    let collider = &scene[body];
    let turn = collider.pose.rotation * from.rotation.conjugate();
    let shift = (collider.pose.position - from.position).as_vec3();
    let travel_at = |point: DVec3| {
        let arm = (point - from.position).as_vec3();
        (shift + turn * arm - arm).length()
    };
    let (pairs, characters) = (&waker.contacts.pairs, waker.crowd.all().iter());
    let touched = pairs.of(body).map(|pair| &pairs[pair]).filter(|pair| !pair.manifolds.is_empty());
    let characters = characters.filter(|character| character.touching().any(|[_, part]| part.body == collider.id));
    let others = touched.map(|pair| pair.other(body)).chain(characters.map(|character| character.body()));
    let where_touched = others.map(|other| travel_at(waker.bodies[other].center)).reduce(f32::max);
    where_touched.unwrap_or(reach) <= LONGEST_CARRY_M
}

impl Carriers {
    /// Lends the carriers' velocities to what rests on them, on each other, or is joined to those.
    pub fn board_riders(&mut self, tick: &Tick<'_>, bodies: &mut Bodies, joints: &Joints, contacts: &mut Contacts) {
        let (riders, pairs) = (&mut self.riders, &contacts.pairs);
        riders.extend(self.bodies.iter().map(|&carrier| [carrier; 2]));
        let (down, resting_gap) =
            (tick.settings.gravity.normalize_or_zero(), TOUCH_SHARE * tick.settings.tuning.contact_margin);
        let mut next = 0;
        while let Some(&[under, carrier]) = riders.get(next) {
            next += 1;
            let resting = pairs.of(under).map(|pair| &pairs[pair]).filter(|pair| {
                let down = if pair.bodies[1] == under { down } else { -down };
                pair.manifolds.iter().any(|manifold| {
                    manifold.least_separation() < resting_gap && manifold.normal().dot(down) > BEARING_COSINE
                })
            });
            let joined = joints.partners(under).filter(|_| under != carrier);
            for body in resting.map(|pair| pair.other(under)).chain(joined) {
                let is_free = |sim: &BodySim| sim.role == Role::Dynamic && sim.loads.lent.is_none();
                if bodies.get(body).is_some_and(is_free) {
                    let lent = bodies[carrier].velocities_at(bodies[body].center);
                    bodies[body].loads.lent = Some(lent);
                    riders.push([body, carrier]);
                }
            }
        }
        riders.iter().for_each(|&[body, _]| wake(bodies, contacts, body));
    }

    /// Notes the velocities in the islands that carriers meet, before the solver changes them.
    pub fn note_carried(&mut self, bodies: &Bodies, contacts: &Contacts, graph: &mut Graph) {
        let Self { bodies: carriers, loads, met, .. } = self;
        if carriers.is_empty() {
            return;
        }
        loads.clear();
        loads.resize(graph.len(), Load::default());
        for edge in &contacts.found.edges {
            let [own, other] = edge.bodies.map(|body| bodies.place(body));
            if let Some(island) = graph.island_at(own).filter(|_| !graph.yields(other)) {
                let load = &mut loads[island as usize];
                let is_carrier = carriers.binary_search_by(|body| edge.bodies[1].cmp(body)).is_ok();
                *if is_carrier { &mut load.is_met } else { &mut load.is_hindered } = true;
            }
        }
        for (sim, island) in bodies.awake().iter().zip((0..).map_while(|place| graph.island_at(place))) {
            let load = &mut loads[island as usize];
            if sim.role == Role::Dynamic && (load.is_met || sim.loads.lent.is_some()) {
                let [linear, angular] = sim.loads.lent.unwrap_or_default();
                let own = [sim.linear_velocity - linear, sim.angular_velocity - angular];
                load.top_speed = load.top_speed.max(own[0].length()).max(own[1].length() * sim.size.radius);
                met.push(Met { body: sim.body, island, own });
            }
        }
        met.iter().for_each(|met| graph.mark_carried(met.island));
    }

    /// Takes back what was lent, and any speed that came from being pushed.
    pub fn land_carried(&mut self, tick: &Tick<'_>, bodies: &mut Bodies) {
        let Self { riders, loads, met, .. } = self;
        let (seconds, gravity) = (tick.clock.tick_seconds, tick.settings.gravity.length());
        for Met { body, island, own } in met.drain(..) {
            let (sim, load) = (&mut bodies[body], loads[island as usize]);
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
            let (hub, turn) = (bodies[carrier].center, bodies[carrier].turn);
            let is_awake = bodies.is_awake(body);
            let rider = &mut bodies[body];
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
pub(crate) fn surface_travel(from: &Pose, to: &Pose, radius: f32) -> f32 {
    from.position.distance(to.position) as f32
        + rotation_to_vector(to.rotation * from.rotation.conjugate()).length() * radius
}
