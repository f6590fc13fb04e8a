//! Handing a step's results to the scene and to the caller.

use glam::Vec3;

use super::Engine;
use crate::physics::bodies::{Activity, BodySim};
use crate::physics::scene::{Role, Scene};
use crate::physics::simulation::Simulation;
use crate::physics::{BodyState, BodyUpdate, CharacterUpdate, Statistics, StepReport};

/// A body's box for queries is meant to last this many steps.
const STEPS_AHEAD: f32 = 6.0;

impl Engine {
    pub fn publish(&mut self, scene: &mut Scene, report: &mut StepReport) {
        if self.recorder.is_running() {
            let hash = self.awake_hash();
            self.recorder.step(self.simulation.tally.seconds, hash, &self.simulation.hooks.answers);
        }
        let Simulation { bodies, contacts, crowd, outbox, tally, .. } = &mut self.simulation;
        report.bodies.clear();
        report.characters.clear();
        report.touches.clear();
        report.notices.clear();
        report.hits.clear();
        report.hits.append(&mut contacts.hits.events);
        // A mass deletion ends megabytes of touches, and memory that is used for the first time is slow.
        std::mem::swap(&mut report.touches, &mut contacts.events);
        report.notices.append(&mut outbox.notices);
        if tally.ticks == 0 {
            return;
        }
        for sim in bodies.awake_mut() {
            sim.loads.for_step = [Vec3::ZERO; 2];
            sim.publish(scene, tally.seconds, &mut report.bodies);
        }
        outbox.stopped.sort_unstable();
        outbox.stopped.dedup();
        outbox.stopped.retain(|&body| !bodies.is_awake(body));
        for body in outbox.stopped.drain(..) {
            bodies[body].publish(scene, tally.seconds, &mut report.bodies);
        }
        scene.moving.rebuild_if_worn();
        for character in crowd.all_mut() {
            let state = character.controller.state();
            if character.reported.replace(state) != Some(state) {
                let user_data = scene[character.id.body().index()].user_data;
                report.characters.push(CharacterUpdate { character: character.id, user_data, state });
            }
        }
    }

    pub fn statistics(&self, scene: &Scene) -> Statistics {
        let Simulation { bodies, joints, contacts, islands, crowd, settings, tally, .. } = &self.simulation;
        let (awake, throttled) = (bodies.awake().len() as u32, islands.budget.throttled());
        let wanted_body_ticks = tally.simulated_body_ticks + tally.throttled_body_ticks;
        Statistics {
            bodies: scene.bodies() as u32,
            joints: joints.len() as u32,
            awake_bodies: awake,
            sleeping_bodies: bodies.all().len() as u32 - awake - throttled,
            throttled_bodies: throttled,
            characters: crowd.all().len() as u32,
            pairs: contacts.pairs.len() as u32,
            contacts: if islands.graph.len() == 0 { 0 } else { contacts.found.edges.len() as u32 },
            islands: islands.graph.len() as u32,
            ticks: tally.ticks,
            work: tally.work,
            time_dilation: 1.0 - tally.throttled_body_ticks as f32 / wanted_body_ticks.max(1) as f32,
            times: tally.times,
            memory_bytes: scene.memory_bytes()
                + bodies.memory_bytes()
                + contacts.memory_bytes()
                + joints.memory_bytes()
                + islands.memory_bytes(),
            vector_path: settings.vector_path().name(),
        }
    }
}

impl BodySim {
    #[inline]
    fn publish(&mut self, scene: &mut Scene, seconds: f32, updates: &mut Vec<BodyUpdate>) {
        let (is_awake, suspended) = (self.activity == Activity::Awake, self.activity == Activity::Suspended);
        let collider = &mut scene[self.body];
        collider.suspended = suspended;
        if self.role != Role::Character {
            // A throttled body keeps its velocity for later, but nobody should extrapolate from it.
            let shown = if is_awake || suspended { 1.0 } else { 0.0 };
            let state = BodyState {
                pose: self.pose,
                linear_velocity: self.linear_velocity * shown,
                angular_velocity: self.angular_velocity * shown,
                move_timestamp: 0,
                asleep: self.role == Role::Dynamic && self.is_asleep(),
                suspended,
            };
            let acceleration =
                if is_awake { (self.linear_velocity - self.first_velocity) / seconds } else { Vec3::ZERO };
            updates.push(BodyUpdate { body: collider.id, user_data: collider.user_data, state, acceleration });
        }
        if self.odometer < self.query_box_until {
            collider.pose = self.pose;
        } else if collider.pose != self.pose {
            let (aabb, ahead) = (self.aabb(collider), self.linear_velocity * (STEPS_AHEAD * seconds));
            let room = scene.place_on_course(self.body, self.pose, aabb, ahead);
            self.query_box_until = self.odometer + f64::from(room);
        }
    }
}
