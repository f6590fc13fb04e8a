//! Joints.

use serde::{Deserialize, Serialize};

use super::Pose;

/// One freedom of a joint, in metres and newtons or in radians and newton metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub limits: Option<[f64; 2]>,
    pub motor: Option<Motor>,
    pub spring: Option<Spring>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motor {
    pub speed: f64,
    pub force: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spring {
    pub stiffness: f64,
    pub damping: f64,
    pub rest: f64,
}

impl Axis {
    pub fn between(min: f64, max: f64) -> Self {
        Self { limits: Some([min, max]), ..Self::default() }
    }
}

/// Hinges and sliders use the frames' Z axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JointKind {
    Fixed,
    Ball,
    Hinge(Axis),
    Slider(Axis),
    Distance(Axis),
    /// Along X, Y and Z, then about them. They have limits only.
    SixAxis(Box<[Axis; 6]>),
}

/// The two bodies of a joint do not collide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub kind: JointKind,
    /// `None` is the world.
    pub body_a: Option<usize>,
    pub frame_a: Pose,
    pub body_b: usize,
    pub frame_b: Pose,
}

impl Joint {
    /// The freedom that can have a motor or a spring.
    pub fn axis(&self) -> Option<Axis> {
        match self.kind {
            JointKind::Hinge(axis) | JointKind::Slider(axis) | JointKind::Distance(axis) => Some(axis),
            _ => None,
        }
    }
}
