//! Answers for those who look inside a world.

use glam::{DVec3, Vec3};

use super::Engine;
use crate::math::Pose;
use crate::physics::bodies::{Activity, BodySim};
use crate::physics::scene::{Role, Scene};
use crate::physics::simulation::Simulation;
use crate::physics::{BodyId, BodyPart, JointId, JointLoad};

/// What a body costs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyCost {
    /// The body, or a character's.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// Its work in a tick, averaged over about the last second that it was simulated. Under a work budget, that
    /// of its edits and glides in the last step is added.
    pub work: f32,
    /// Whether the work budget is slowing it.
    pub throttled: bool,
}

/// Why a body is being simulated, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WakeReason {
    /// It is static, asleep or suspended.
    NotAwake,
    /// It moves, or did too lately to sleep.
    Moving,
    /// Its vehicle or one of its controllers is at work.
    Driven,
    /// It is at rest, but touches or is joined to something that is not.
    Neighbour,
    /// It or its world does not allow sleep.
    SleepForbidden,
    /// It would be awake, but the work budget is holding it.
    Throttled,
}

/// What the simulation knows of a body beyond its definition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodyInspection {
    /// Why it is awake.
    pub wake_reason: WakeReason,
    /// As in [`BodyCost::work`].
    pub work: f32,
    /// What touches it.
    pub touching: Vec<BodyPart>,
}

impl Engine {
    pub fn joint_load(&self, id: JointId) -> Option<JointLoad> {
        self.simulation.joints.load_of(id)
    }

    pub fn costs(&self, scene: &Scene) -> impl Iterator<Item = BodyCost> {
        let (bodies, tolls) = (&self.simulation.bodies, &self.simulation.islands.budget.tolls);
        let is_busy = |sim: &BodySim| sim.is_throttled() || sim.activity == Activity::Awake;
        let edited = tolls.payers().filter(move |&body| !bodies.get(body).is_some_and(is_busy));
        bodies.all().iter().filter(move |sim| is_busy(sim)).map(|sim| sim.body).chain(edited).map(move |body| {
            let (collider, throttled) = (&scene[body], bodies.get(body).is_some_and(BodySim::is_throttled));
            BodyCost { body: collider.id, user_data: collider.user_data, work: self.activity(body).1, throttled }
        })
    }

    /// Every touch that has begun and not ended.
    pub(super) fn touches(&self, scene: &Scene) -> impl Iterator<Item = [BodyPart; 2]> {
        let of_bodies = self.simulation.contacts.pairs.all().iter().flat_map(|pair| pair.touching(scene));
        of_bodies.chain(self.simulation.crowd.all().iter().flat_map(|character| character.touching()))
    }

    /// The points that bear load, with their normals. Those of awake bodies come first.
    pub fn contact_points(&self) -> impl Iterator<Item = (DVec3, Vec3)> {
        self.simulation.contacts.pairs.all().iter().flat_map(|pair| {
            let center = self.simulation.bodies[pair.bodies[0]].center;
            let pressed = pair.manifolds.iter().filter(|manifold| manifold.was_pressed());
            pressed.flat_map(move |manifold| {
                manifold.points().map(move |point| (center + point.arm.as_dvec3(), manifold.normal()))
            })
        })
    }

    /// A word for what a body is doing, and its work.
    pub fn activity(&self, body: u32) -> (&'static str, f32) {
        let (word, work) = self.simulation.bodies.get(body).map_or(("static", 0.0), |sim| match sim.activity {
            Activity::Awake => ("awake", sim.work),
            Activity::Asleep { .. } => ("asleep", 0.0),
            Activity::Throttled { .. } => ("throttled", sim.work),
            Activity::Suspended => ("suspended", 0.0),
        });
        (word, work + self.simulation.islands.budget.tolls.paid_by(body))
    }

    pub fn inspect(&self, scene: &Scene, id: BodyId) -> BodyInspection {
        let touches = self.touches(scene).filter(|[a, b]| a.body == id || b.body == id);
        let sim = self.simulation.bodies.get(id.index());
        BodyInspection {
            wake_reason: sim.map_or(WakeReason::NotAwake, |sim| self.wake_reason(sim)),
            work: sim.map_or(0.0, |sim| sim.work) + self.simulation.islands.budget.tolls.paid_by(id.index()),
            touching: touches.map(|[a, b]| if a.body == id { b } else { a }).collect(),
        }
    }

    fn wake_reason(&self, sim: &BodySim) -> WakeReason {
        match sim.activity {
            Activity::Asleep { .. } | Activity::Suspended => WakeReason::NotAwake,
            Activity::Throttled { .. } => WakeReason::Throttled,
            Activity::Awake if sim.is_driven() => WakeReason::Driven,
            Activity::Awake if sim.is_ready_to_sleep(&self.simulation.settings) => WakeReason::Neighbour,
            Activity::Awake if sim.role == Role::Dynamic && sim.has_settled(&self.simulation.settings.tuning) => {
                WakeReason::SleepForbidden
            }
            Activity::Awake => WakeReason::Moving,
        }
    }

    /// Cheap enough for every step.
    pub fn awake_hash(&self) -> u64 {
        hash(self.simulation.bodies.awake().iter().map(|sim| (&sim.pose, Some(sim))))
    }
}

impl Simulation {
    pub fn state_hash(&self, scene: &Scene) -> u64 {
        hash(scene.colliders().map(|collider| (&collider.pose, self.bodies.get(collider.id.index()))))
    }
}

/// Multiplies and rotates, a word at a time, over poses and velocities.
fn hash<'a>(bodies: impl Iterator<Item = (&'a Pose, Option<&'a BodySim>)>) -> u64 {
    let words = bodies.flat_map(|(pose, sim)| {
        let velocities = sim.map_or_else(Default::default, |sim| [sim.linear_velocity, sim.angular_velocity]);
        let floats = velocities.into_iter().flat_map(|vector| vector.to_array()).chain(pose.rotation.to_array());
        pose.position.to_array().into_iter().chain(floats.map(f64::from)).map(f64::to_bits)
    });
    words.fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(29))
}
