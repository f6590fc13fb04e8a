//! A scene as plain data that knows no engine. Units are metres, kilograms, seconds and radians, with Z up.

mod form;
mod joint;
pub mod mesh;
mod pose;
mod scale;
mod text;

pub use form::Form;
use glam::DVec3;
pub use joint::{Axis, Joint, JointKind, Motor, Spring};
pub use pose::{Pose, turn};
use serde::{Deserialize, Serialize};
pub use text::Short;

pub const GRAVITY_M_S2: f64 = 9.8;
pub const MAX_SPEED_M_S: f64 = 500.0;
pub const MAX_SPIN_RAD_S: f64 = 250.0;
/// Every engine divides a step into ticks of at most this length.
pub const MAX_TICK_S: f64 = 1.0 / 55.0;
/// The highest step that a character climbs.
pub const STEP_HEIGHT_M: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Static,
    Kinematic,
    Dynamic,
    /// An upright capsule that tries to walk at this velocity.
    Character(DVec3),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub kind: Kind,
    pub form: Form,
    pub pose: Pose,
    /// Of its origin.
    pub velocity: DVec3,
    pub spin: DVec3,
    pub mass: f64,
}

impl Body {
    pub fn fixed(form: Form, pose: Pose) -> Self {
        Self { kind: Kind::Static, form, pose, velocity: DVec3::ZERO, spin: DVec3::ZERO, mass: 0.0 }
    }

    pub fn dynamic(form: Form, mass: f64) -> Self {
        Self { kind: Kind::Dynamic, mass, ..Self::fixed(form, Pose::default()) }
    }

    /// Whether forces move it.
    pub fn is_free(&self) -> bool {
        matches!(self.kind, Kind::Dynamic | Kind::Character(_))
    }

    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.form.support_at(self.pose, direction)
    }

    /// Moves it up or down until its lowest point is at this height.
    pub fn set_on(mut self, height: f64) -> Self {
        self.pose.position.z += height - self.support(DVec3::NEG_Z).z;
        self
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub step_seconds: f64,
    pub steps: usize,
    /// Downward.
    pub gravity: f64,
    /// Of every surface, so that no engine's rule for mixing them matters.
    pub friction: f64,
    /// The same. At 1, even the slowest impact bounces.
    pub restitution: f64,
    pub collides: bool,
    pub sleeps: bool,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
}

impl Scene {
    /// Adds a body, and gives its index.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub fn free_bodies(&self) -> impl Iterator<Item = (usize, &Body)> {
        self.bodies.iter().enumerate().filter(|(_, body)| body.is_free())
    }

    pub fn last_for(&mut self, seconds: f64) {
        self.steps = (seconds / self.step_seconds).ceil() as usize;
    }

    pub fn ticks_in_step(&self) -> usize {
        // Rounding must not turn a whole number of ticks into one more.
        (self.step_seconds / MAX_TICK_S - 1e-6).ceil() as usize
    }

    pub fn tick_seconds(&self) -> f64 {
        self.step_seconds / self.ticks_in_step() as f64
    }

    /// Moves and turns everything but gravity.
    pub fn transform(&mut self, by: Pose) {
        for body in &mut self.bodies {
            body.pose = by * body.pose;
            body.velocity = by.rotation * body.velocity;
            body.spin = by.rotation * body.spin;
            if let Kind::Character(walk) = &mut body.kind {
                *walk = by.rotation * *walk;
            }
        }
        for joint in self.joints.iter_mut().filter(|joint| joint.body_a.is_none()) {
            joint.frame_a = by * joint.frame_a;
        }
    }
}
