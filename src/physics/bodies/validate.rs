//! The invariants that this module's own page states.

use super::{Activity, Bodies};
use crate::Result;
use crate::error::ensure;
use crate::physics::scene::{Role, Scene};
use crate::physics::tick::NONE;

impl Bodies {
    /// For a time between steps.
    pub fn validate(&self, scene: &Scene) -> Result<()> {
        let mut is_followed = vec![false; self.all.len()];
        for (place, sim) in self.all.iter().enumerate() {
            let body = sim.body;
            ensure!(self.place(body) as usize == place, "body {body} has lost its place");
            ensure!((place < self.awake) == (sim.activity == Activity::Awake), "body {body} is among the wrong ones");
            let role = scene.get(body).map(|collider| collider.role);
            ensure!(role == Some(sim.role) && sim.role != Role::Static, "body {body} is {:?}, and {role:?}", sim.role);
            let velocities = [sim.linear_velocity, sim.angular_velocity];
            let is_finite = velocities.iter().all(|velocity| velocity.is_finite()) && sim.odometer.is_finite();
            ensure!(is_finite && sim.center.is_finite() && sim.pose.position.is_finite(), "body {body} is not finite");
            ensure!(sim.pose.rotation.is_normalized(), "the rotation of body {body} is not a unit one");
            if let Activity::Asleep { next } = sim.activity {
                // If no two lead to the same one, they form rings.
                let is_ring = self.get(next).is_some_and(|next| next.is_asleep())
                    && !std::mem::replace(&mut is_followed[self.place(next) as usize], true);
                ensure!(is_ring, "the ring of sleepers is broken after body {body}");
            }
        }
        let placed = self.places.iter().filter(|&&place| place != NONE).count();
        let movable = scene.colliders().filter(|collider| collider.role != Role::Static).count();
        ensure!(placed == self.all.len() && movable == placed, "{movable} bodies can move, and {placed} have places");
        for &body in self.parked_drives.keys() {
            ensure!(scene.get(body).is_some() && self.get(body).is_none(), "the drive of body {body} is parked");
        }
        ensure!(self.troubles.is_empty(), "a body in trouble was not suspended");
        Ok(())
    }
}
