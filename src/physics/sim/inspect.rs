//! Answers for those who look inside a world.

use glam::{DVec3, Vec3};

use super::Simulation;
use super::mover::{Activity, Mover};
use crate::math::Pose;
use crate::physics::scene::{Role, Scene};
use crate::physics::{BodyCost, BodyId, BodyInspection, BodyPart, WakeReason};

impl Simulation {
    pub fn costs(&self, scene: &Scene) -> impl Iterator<Item = BodyCost> {
        self.movers.all().iter().filter_map(|mover| {
            let (collider, throttled) = (&scene[mover.body], matches!(mover.activity, Activity::Throttled { .. }));
            let cost = BodyCost { body: collider.id, user_data: collider.user_data, work: mover.work, throttled };
            (throttled || mover.activity == Activity::Awake).then_some(cost)
        })
    }

    /// Every touch that has begun and not ended.
    pub(super) fn touches(&self, scene: &Scene) -> impl Iterator<Item = [BodyPart; 2]> {
        let of_bodies = self.pairs.all().iter().flat_map(|pair| {
            pair.touches.iter().filter(|touch| touch.has_begun).map(|touch| touch.parts(pair.bodies, scene))
        });
        let of_characters = self
            .characters
            .iter()
            .flat_map(|character| character.touching.iter().map(|&(part, _)| [character.own_part, part]));
        of_bodies.chain(of_characters)
    }

    /// The points that bear load, with their normals. Those of awake bodies come first.
    pub fn contact_points(&self) -> impl Iterator<Item = (DVec3, Vec3)> {
        self.pairs.all().iter().flat_map(|pair| {
            let center = self.movers[pair.bodies[0]].center;
            let pressed = pair.patches.iter().filter(|patch| patch.was_pressed());
            pressed
                .flat_map(move |patch| patch.points().map(move |point| (center + point.arm.as_dvec3(), patch.normal())))
        })
    }

    /// A word for what a body is doing, and its work.
    pub fn activity(&self, body: u32) -> (&'static str, f32) {
        self.movers.get(body).map_or(("static", 0.0), |mover| match mover.activity {
            Activity::Awake => ("awake", mover.work),
            Activity::Asleep { .. } => ("asleep", 0.0),
            Activity::Throttled { .. } => ("throttled", mover.work),
            Activity::Suspended => ("suspended", 0.0),
        })
    }

    pub fn inspect(&self, scene: &Scene, id: BodyId) -> BodyInspection {
        let touches = self.touches(scene).filter(|[a, b]| a.body == id || b.body == id);
        let mover = self.movers.get(id.index());
        BodyInspection {
            wake_reason: mover.map_or(WakeReason::NotAwake, |mover| self.wake_reason(mover)),
            work: mover.map_or(0.0, |mover| mover.work),
            touching: touches.map(|[a, b]| if a.body == id { b } else { a }).collect(),
        }
    }

    fn wake_reason(&self, mover: &Mover) -> WakeReason {
        match mover.activity {
            Activity::Asleep { .. } | Activity::Suspended => WakeReason::NotAwake,
            Activity::Throttled { .. } => WakeReason::Throttled,
            Activity::Awake if mover.is_driven() => WakeReason::Driven,
            Activity::Awake if mover.is_ready_to_sleep(self.settings.allow_sleep) => WakeReason::Neighbour,
            Activity::Awake if mover.role == Role::Dynamic && mover.has_settled() => WakeReason::SleepForbidden,
            Activity::Awake => WakeReason::Moving,
        }
    }

    pub fn state_hash(&self, scene: &Scene) -> u64 {
        hash(scene.colliders().map(|collider| (&collider.pose, self.movers.get(collider.id.index()))))
    }

    /// Cheap enough for every step.
    pub fn awake_hash(&self) -> u64 {
        hash(self.movers.awake().iter().map(|mover| (&mover.pose, Some(mover))))
    }
}

/// Multiplies and rotates, a word at a time, over poses and velocities.
fn hash<'a>(bodies: impl Iterator<Item = (&'a Pose, Option<&'a Mover>)>) -> u64 {
    let words = bodies.flat_map(|(pose, mover)| {
        let velocities = mover.map_or_else(Default::default, |mover| [mover.linear_velocity, mover.angular_velocity]);
        let floats = velocities.into_iter().flat_map(|vector| vector.to_array()).chain(pose.rotation.to_array());
        pose.position.to_array().into_iter().chain(floats.map(f64::from)).map(f64::to_bits)
    });
    words.fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(29))
}
