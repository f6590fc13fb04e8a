//! The parts that scenes are drawn from. No two bodies that they place overlap.

pub mod bodies;
mod dice;
pub mod floors;
pub mod forms;
pub mod linkages;

pub use dice::{Dice, Overrides};
use glam::dvec3;

use crate::scene::{GRAVITY_M_S2, Pose, Scene};

pub const MIN_SIZE_M: f64 = 0.01;
pub const MAX_SIZE_M: f64 = 64.0;
pub const MAX_MASS_RATIO: f64 = 1000.0;
const STEPS_PER_SECOND: [f64; 7] = [60.0, 55.0, 120.0, 240.0, 30.0, 20.0, 11.0];

impl Dice {
    /// The size of a scene's largest free body.
    pub fn size(&mut self) -> f64 {
        self.log_around(MIN_SIZE_M, 1.0, MAX_SIZE_M)
    }

    /// An empty scene that lasts a few times as long as a fall through `size`.
    pub fn scene(&mut self, size: f64) -> Scene {
        let mut scene = Scene {
            step_seconds: self.pick(&STEPS_PER_SECOND).recip(),
            steps: 0,
            gravity: GRAVITY_M_S2,
            friction: self.maybe(0.85, |dice| dice.between(0.5, 1.0) * dice.log(1.0, 0.2)),
            restitution: self.maybe(0.4, |dice| dice.between(0.0, 0.95)),
            collides: true,
            sleeps: true,
            bodies: Vec::new(),
            joints: Vec::new(),
        };
        scene.last_for((1.5 * size.sqrt()).clamp(0.5, 3.0));
        scene
    }

    /// Somewhere in a large region, facing any way.
    pub fn site(&mut self) -> Pose {
        Pose { position: self.within(dvec3(4096.0, 4096.0, 1000.0)), rotation: self.yaw() }
    }
}
