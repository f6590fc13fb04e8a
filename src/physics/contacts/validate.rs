//! The invariants that this module's own page states.

use super::Contacts;
use super::broad::PairFinder;
use super::pairs::Pair;
use crate::Result;
use crate::error::ensure;
use crate::math::Aabb;
use crate::physics::bodies::{Activity, Bodies, BodySim};
use crate::physics::joints::Joints;
use crate::physics::scene::{Role, Scene, holds};

impl Contacts {
    /// For a time between steps. A static body for which `will_glide` holds finds its pairs when the next one begins.
    pub fn validate(
        &self,
        scene: &Scene,
        bodies: &Bodies,
        joints: &Joints,
        will_glide: impl Fn(u32) -> bool,
    ) -> Result<()> {
        let tree = &self.broad.tree;
        tree.validate()?;
        self.pairs.validate()?;
        for (place, pair @ &Pair { bodies: [a, b], .. }) in self.pairs.all().iter().enumerate() {
            let may_collide = scene.get(a).zip(scene.get(b)).is_some_and(|(a, b)| a.may_lead(b) && a.meets(b));
            ensure!(may_collide && !joints.keep_apart(a, b), "bodies {a} and {b} should not make a pair");
            let is_active = place < self.pairs.active().len();
            ensure!(
                is_active == (bodies.is_awake(a) || bodies.is_awake(b)),
                "the pair of {a} and {b} is among the wrong ones"
            );
            ensure!(pair.manifolds.iter().all(|manifold| manifold.is_sound()), "{a} and {b} have an unsound manifold");
        }
        let is_simulated = |body| bodies.get(body).is_some_and(|sim| sim.activity != Activity::Suspended);
        ensure!(tree.items().all(|(body, _)| is_simulated(body)), "the broad phase holds a body that is not simulated");

        // A body that has forgotten its fat AABB looks for its pairs in its next tick.
        let has_looked = |sim: &&BodySim| sim.fat != Aabb::EMPTY;
        let (finder, mut missing) = (PairFinder { scene, tree, bodies, pairs: &self.pairs, joints }, Vec::new());
        for sim @ &BodySim { body, .. } in bodies.all().iter().filter(has_looked) {
            ensure!(tree.aabb(body) == sim.fat, "the broad phase has another box for body {body}");
            let is_held = sim.odometer >= sim.fat_until || holds(&sim.fat, &sim.aabb(&scene[body]));
            ensure!(is_held, "body {body} has left its fat AABB unnoticed");
            finder.find(body, &sim.fat, &mut missing);
        }
        let is_done = |sim| has_looked(&sim) || (sim.is_asleep() && sim.role != Role::Character);
        let is_settled = |&body: &u32| bodies.get(body).map_or(!will_glide(body), is_done);
        let missing = missing.iter().find(|ends| ends.iter().all(is_settled));
        ensure!(missing.is_none(), "the bodies {missing:?} should make a pair");
        Ok(())
    }
}
