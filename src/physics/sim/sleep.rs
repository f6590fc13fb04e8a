//! Waking bodies and stopping them.

use glam::Vec3;

use super::Simulation;
use super::body_sim::Activity;
use super::islands::Fate;
use crate::physics::Notice;
use crate::physics::scene::{Role, Scene};

impl Simulation {
    /// Wakes a body with its island, and starts its wait for sleep again. One that is throttled or suspended stays so.
    pub(super) fn wake(&mut self, body: u32) {
        let Some(sim) = self.sims.get_mut(body) else { return };
        sim.still_seconds = 0.0;
        let mut member = body;
        while let Activity::Asleep { next } = self.sims[member].activity {
            self.sims[member].still_seconds = 0.0;
            self.activate(member);
            member = next;
        }
    }

    pub(super) fn wake_touched(&mut self) {
        self.disturb_joined();
        for index in 0..self.narrow.disturbed.len() {
            let body = self.narrow.disturbed[index];
            if !self.sims.is_awake(body) {
                self.wake(body);
            }
        }
        self.narrow.disturbed.clear();
    }

    pub(super) fn activate(&mut self, body: u32) {
        self.sims.set_activity(body, Activity::Awake);
        self.for_each_pair(body, |simulation, pair| simulation.pairs.set_active(pair, true));
    }

    /// Takes a body out of the awake ones. A sleeper must be woken first, so that its ring is not broken.
    pub(super) fn deactivate(&mut self, scene: &Scene, body: u32, activity: Activity) {
        self.sims.set_activity(body, activity);
        let sim = &mut self.sims[body];
        (sim.motion, sim.spin_travel, sim.reach) = (Vec3::ZERO, 0.0, sim.odometer);
        sim.loads.for_step = [Vec3::ZERO; 2];
        if matches!(activity, Activity::Asleep { .. }) {
            (sim.linear_velocity, sim.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        self.for_each_pair(body, |simulation, pair| {
            if !simulation.sims.is_awake(simulation.pairs[pair].other(body)) {
                simulation.settle_touches(scene, pair);
                simulation.pairs.set_active(pair, false);
            }
        });
    }

    /// Takes a body out of the simulation, with its velocity kept. It wakes what it touched.
    pub(super) fn suspend(&mut self, scene: &Scene, body: u32) {
        self.drop_pairs(scene, body);
        self.wake_characters_near(&self.broad.tree.aabb(body));
        self.broad.tree.remove(body);
        if let Some(sim) = self.sims.get_mut(body) {
            sim.forget_fat_box();
            self.release(body);
            self.wake(body);
            self.deactivate(scene, body, Activity::Suspended);
        }
    }

    /// Removes all of a body's pairs, and wakes what it touched.
    pub(super) fn drop_pairs(&mut self, scene: &Scene, body: u32) {
        self.for_each_pair(body, |simulation, pair| {
            let (other, touched) = (simulation.pairs[pair].other(body), !simulation.pairs[pair].manifolds.is_empty());
            simulation.remove_pair(scene, pair);
            if touched {
                simulation.wake(other);
            }
        });
    }

    /// Visits the pairs that a body has now. `visit` may remove the one that it is given.
    pub(super) fn for_each_pair(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let start = self.scratch.len();
        self.scratch.extend(self.pairs.of(body));
        for index in start..self.scratch.len() {
            visit(self, self.scratch[index]);
        }
        self.scratch.truncate(start);
    }

    /// Ends a tick: puts islands to sleep, holds those over the budget, and suspends bodies in trouble.
    pub(super) fn stop_bodies(&mut self, scene: &Scene) {
        if self.islands.list.iter().any(|island| island.fate != Fate::Run) {
            self.stop_islands(scene);
        }
        self.hold_jammed(scene);
        while let Some(notice) = self.islands.troubles.pop() {
            if let Notice::LeftBounds(body) | Notice::NotFinite(body) = notice {
                self.suspend(scene, body.index());
                self.outbox.stopped.push(body.index());
                self.outbox.notices.push(notice);
            }
        }
    }

    fn stop_islands(&mut self, scene: &Scene) {
        // A body woken since the islands were found keeps its island awake.
        for (sim, member) in self.sims.awake().iter().zip(&self.islands.members) {
            let island = &mut self.islands.list[member.island as usize];
            if island.fate == Fate::Sleep && !sim.is_ready_to_sleep(true) {
                island.fate = Fate::Run;
            }
        }
        // From the back, since stopping a body moves the last awake one into its place.
        for place in (0..self.islands.members.len()).rev() {
            let (body, role) = (self.sims.all()[place].body, self.sims.all()[place].role);
            let island = &mut self.islands.list[self.islands.members[place].island as usize];
            match island.fate {
                Fate::Sleep => {
                    // The body joins the ring just after the first of its island to have stopped.
                    let mut activity = Activity::Asleep { next: body };
                    match island.first_sleeper {
                        Some(first) => std::mem::swap(&mut self.sims[first].activity, &mut activity),
                        None => island.first_sleeper = Some(body),
                    }
                    self.deactivate(scene, body, activity);
                }
                Fate::Throttle { until_tick } if role == Role::Dynamic => self.hold(scene, body, until_tick),
                _ => continue,
            }
            self.outbox.stopped.push(body);
        }
    }
}
