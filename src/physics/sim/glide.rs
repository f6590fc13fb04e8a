//! Static bodies that are moved by a run of teleports. For one step each is kinematic, and so carries its riders.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::Simulation;
use super::body_sim::{Activity, BodySim};
use super::carry::surface_travel;
use crate::math::{Aabb, Pose, rotation_to_vector};
use crate::physics::scene::{Role, Scene};

/// A longer move within one step is a teleport.
const LONGEST_GLIDE_M: f64 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Glides {
    pub starts: FxHashMap<u32, Start>,
    sorted: Vec<(u32, Start)>,
    pub under_way: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Start {
    /// Where the body was when the last step ended.
    pub from: Pose,
    /// It is to leave nothing with speed.
    carries: bool,
}

impl Glides {
    /// Puts a static body where it will be at the end of the next step.
    pub fn plan(&mut self, scene: &mut Scene, body: u32, pose: Pose, carries: bool) {
        self.starts.entry(body).or_insert(Start { from: scene[body].pose, carries }).carries = carries;
        scene.place(body, pose, scene[body].shape.aabb(&pose));
    }
}

impl Simulation {
    pub(super) fn start_glides(&mut self, scene: &Scene) {
        self.glides.sorted.extend(self.glides.starts.drain());
        self.glides.sorted.sort_unstable_by_key(|&(body, _)| body);
        while let Some((body, Start { from, carries })) = self.glides.sorted.pop() {
            let (collider, seconds) = (&scene[body], self.clock.step_seconds);
            let (before, after) = (collider.shape.aabb(&from), scene.fixed.aabb(body));
            let swept = before.union(&after);
            if from == collider.pose {
                continue;
            }
            let mut sim = BodySim::new(body, Role::Static, &collider.shape, from);
            let is_short = if carries {
                let travel = surface_travel(&from, &collider.pose, sim.size.spin_radius);
                f64::from(travel) <= LONGEST_GLIDE_M && self.is_short_carry(scene, body, &from, travel)
            } else {
                from.position.distance(collider.pose.position) <= LONGEST_GLIDE_M
            };
            if !is_short || collider.suspended || !self.has_bodies_in(&swept) {
                self.disturb(scene, body, &before);
                self.disturb(scene, body, &after);
                continue;
            }
            sim.linear_velocity = (collider.pose.position - from.position).as_vec3() / seconds;
            sim.angular_velocity = rotation_to_vector(collider.pose.rotation * from.rotation.conjugate()) / seconds;
            sim.fat = swept;
            self.sims.insert(sim);
            self.activate(body);
            self.add_pairs_around(scene, body, &swept);
            self.wake_characters_near(&swept);
            self.glides.under_way.push(body);
            self.carriers.bodies.extend(carries.then_some(body));
        }
    }

    pub(super) fn end_glides(&mut self, scene: &Scene) {
        self.carriers.bodies.clear();
        while let Some(body) = self.glides.under_way.pop() {
            let swept = self.sims[body].fat;
            self.deactivate(scene, body, Activity::Suspended);
            self.sims.remove(body);
            // Its odometer is gone, and its riders must not find the old separations good.
            self.pairs.invalidate_all_of(body);
            self.wake_characters_near(&swept);
        }
    }

    fn has_bodies_in(&self, region: &Aabb) -> bool {
        self.broad.tree.overlapping(region, |_| ControlFlow::Break(())).is_break()
    }
}
