//! Waking bodies and stopping them, with their pairs.

use glam::Vec3;

use super::Islands;
use super::graph::Fate;
use crate::physics::bodies::{Activity, Bodies};
use crate::physics::contacts::Contacts;
use crate::physics::joints::Joints;
use crate::physics::scene::Scene;
use crate::physics::tick::{Outbox, Tick};
use crate::physics::work::Meter;

/// Wakes a body with its island, and starts its wait for sleep again. One that is throttled or suspended stays so.
pub(crate) fn wake(bodies: &mut Bodies, contacts: &mut Contacts, body: u32) {
    let Some(sim) = bodies.get_mut(body) else { return };
    sim.still_seconds = 0.0;
    let mut member = body;
    while let Activity::Asleep { next } = bodies[member].activity {
        bodies[member].still_seconds = 0.0;
        activate(bodies, contacts, member);
        member = next;
    }
}

/// Wakes the sleepers that awake bodies touch or are joined to.
pub(crate) fn wake_touched(bodies: &mut Bodies, joints: &Joints, contacts: &mut Contacts) {
    contacts.found.disturbed.extend(joints.disturbed(bodies));
    for index in 0..contacts.found.disturbed.len() {
        let body = contacts.found.disturbed[index];
        if !bodies.is_awake(body) {
            wake(bodies, contacts, body);
        }
    }
    contacts.found.disturbed.clear();
}

/// Puts one body among the awake ones.
pub(crate) fn activate(bodies: &mut Bodies, contacts: &mut Contacts, body: u32) {
    bodies.set_activity(body, Activity::Awake);
    let mut cursor = contacts.pairs.cursor(body);
    while let Some(pair) = cursor.next(&contacts.pairs) {
        contacts.pairs.set_active(pair, true);
    }
}

/// Takes a body out of the awake ones. A sleeper must be woken first, so that its ring is not broken.
pub(crate) fn deactivate(scene: &Scene, bodies: &mut Bodies, contacts: &mut Contacts, body: u32, activity: Activity) {
    debug_assert!(activity != Activity::Awake && !bodies[body].is_asleep());
    bodies.set_activity(body, activity);
    let sim = &mut bodies[body];
    (sim.motion, sim.spin_travel, sim.reach) = (Vec3::ZERO, 0.0, sim.odometer);
    sim.loads.for_step = [Vec3::ZERO; 2];
    if sim.is_asleep() {
        (sim.linear_velocity, sim.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
    }
    let mut cursor = contacts.pairs.cursor(body);
    while let Some(pair) = cursor.next(&contacts.pairs) {
        if !bodies.is_awake(contacts.pairs[pair].other(body)) {
            contacts.deactivate_pair(scene, bodies, pair);
        }
    }
}

impl Islands {
    /// Ends a tick: puts islands to sleep, and holds the loads that are over the budget.
    pub fn stop(
        &mut self,
        tick: &Tick<'_>,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        meter: &Meter,
        outbox: &mut Outbox,
    ) {
        self.settle(tick, bodies, contacts, meter, outbox);
        if self.graph.islands.iter().any(|island| island.fate == Fate::Sleep) {
            self.put_to_sleep(tick, bodies, contacts, outbox);
        }
        self.budget.hold(tick, bodies, contacts, meter, outbox);
    }

    fn put_to_sleep(&mut self, tick: &Tick<'_>, bodies: &mut Bodies, contacts: &mut Contacts, outbox: &mut Outbox) {
        let (islands, members) = (&mut self.graph.islands, &self.graph.members);
        // A body woken since the islands were found keeps its island awake.
        for (sim, member) in bodies.awake().iter().zip(members) {
            let island = &mut islands[member.island as usize];
            if island.fate == Fate::Sleep && !sim.is_ready_to_sleep(tick.settings) {
                island.fate = Fate::Run;
            }
        }
        // From the back, since stopping a body moves the last awake one into its place.
        for (place, member) in members.iter().enumerate().rev() {
            let (body, island) = (bodies.all()[place].body, &mut islands[member.island as usize]);
            if island.fate == Fate::Sleep {
                // The body joins the ring just after the first of its island to have stopped.
                let mut activity = Activity::Asleep { next: body };
                match island.first_sleeper {
                    Some(first) => std::mem::swap(&mut bodies[first].activity, &mut activity),
                    None => island.first_sleeper = Some(body),
                }
                deactivate(tick.scene, bodies, contacts, body, activity);
                outbox.stopped.push(body);
            }
        }
    }
}
