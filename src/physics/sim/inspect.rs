//! Answers for those who look inside a world.

use super::Simulation;
use super::mover::{Activity, Mover};
use crate::physics::scene::{Role, Scene};
use crate::physics::{BodyCost, BodyId, BodyInspection, WakeReason};

impl Simulation {
    pub fn costs(&self, scene: &Scene) -> impl Iterator<Item = BodyCost> {
        self.movers.all().iter().filter_map(|mover| {
            let (collider, throttled) = (&scene[mover.body], matches!(mover.activity, Activity::Throttled { .. }));
            let cost = BodyCost { body: collider.id, user_data: collider.user_data, work: mover.work, throttled };
            (throttled || mover.activity == Activity::Awake).then_some(cost)
        })
    }

    pub fn inspect(&self, scene: &Scene, id: BodyId) -> BodyInspection {
        let pairs = self.pairs.of(id.index()).map(|pair| &self.pairs[pair]);
        let of_bodies = pairs.flat_map(|pair| {
            pair.touches.iter().filter(|touch| touch.has_begun).map(|touch| touch.parts(pair.bodies, scene))
        });
        let of_characters = self
            .characters
            .iter()
            .flat_map(|character| character.touching.iter().map(|&(part, _)| [character.own_part, part]));
        let touches = of_bodies.chain(of_characters).filter(|[a, b]| a.body == id || b.body == id);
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

    /// FNV-1a over 64-bit words.
    pub fn state_hash(&self, scene: &Scene) -> u64 {
        let words = scene.colliders().flat_map(|collider| {
            let mover = self.movers.get(collider.id.index());
            let velocities =
                mover.map_or_else(Default::default, |mover| [mover.linear_velocity, mover.angular_velocity]);
            let floats =
                velocities.into_iter().flat_map(|vector| vector.to_array()).chain(collider.pose.rotation.to_array());
            collider.pose.position.to_array().into_iter().chain(floats.map(f64::from)).map(f64::to_bits)
        });
        words.fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(29))
    }
}
