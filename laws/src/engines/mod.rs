//! What the laws ask of an engine, and the engine of this build.

#[cfg(feature = "heft")]
pub mod heft;
#[cfg(all(feature = "rapier", not(feature = "heft")))]
mod rapier;

use glam::{DMat3, DVec3};

#[cfg(feature = "heft")]
pub use self::heft::{NAME, build};
#[cfg(all(feature = "rapier", not(feature = "heft")))]
pub use self::rapier::{NAME, build};
use crate::scene::{Pose, Scene};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub pose: Pose,
    /// Of the centre of mass.
    pub velocity: DVec3,
    pub spin: DVec3,
    pub asleep: bool,
}

/// In the body's frame.
#[derive(Clone, Copy, Debug)]
pub struct Inertia {
    pub center: DVec3,
    pub tensor: DMat3,
}

impl Inertia {
    pub const NONE: Self = Self { center: DVec3::ZERO, tensor: DMat3::ZERO };
}

/// Something that can be read and set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Pose,
    Velocity,
    Definition,
    Joints,
    Settings,
}

/// A scene in an engine. Bodies go by their indices in the scene, and static ones are not asked about.
pub trait World {
    /// What the scene needs and the engine does not offer. Such a scene is left out.
    fn lacks(&self) -> Option<&'static str> {
        None
    }
    /// Fails if the engine finds itself at fault.
    fn step(&mut self) -> Result<(), String>;
    fn state(&self, body: usize) -> State;
    /// Of a dynamic body.
    fn inertia(&self, body: usize) -> Inertia;
    /// Reads a property of all that have it, and sets it to what was read.
    fn set_to_itself(&mut self, property: Property);
}

pub type Engine<'a> = &'a dyn Fn(&Scene) -> Box<dyn World>;
