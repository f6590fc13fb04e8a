//! What a joint is.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{BodyId, MAX_FORCE, MAX_SPEED};
use crate::error::{check_range, check_vector};
use crate::math::{MAX_COORDINATE_M, Pose};
use crate::{Error, Result};

/// What one freedom of a joint may do. Units are metres and newtons, or radians and newton metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointAxis {
    /// The lower limit, or minus infinity. Angular limits beyond π either way never act, but see
    /// [`JointDef::multi_turn`].
    pub min: f32,
    /// The upper limit, or infinity. If the two are equal the axis is locked there.
    pub max: f32,
    /// The speed that the motor aims at.
    pub motor_speed: f32,
    /// The most that the motor exerts. At zero it is off; with no speed it is friction.
    pub motor_force: f32,
    /// The spring's force for each unit away from `rest`. At zero there is no spring.
    pub stiffness: f32,
    /// The damper's force for each unit of speed.
    pub damping: f32,
    /// Where the spring is slack, and where a position motor goes.
    pub rest: f32,
    /// Makes the motor go to `rest` and stay there, at no more than the size of `motor_speed`.
    #[serde(default)]
    pub servo: bool,
}

impl JointAxis {
    /// No limit, motor or spring.
    pub const FREE: Self = Self::limited(f32::NEG_INFINITY, f32::INFINITY);
    /// Held at zero.
    pub const LOCKED: Self = Self::limited(0.0, 0.0);

    /// Free between two limits.
    pub const fn limited(min: f32, max: f32) -> Self {
        Self { min, max, motor_speed: 0.0, motor_force: 0.0, stiffness: 0.0, damping: 0.0, rest: 0.0, servo: false }
    }

    /// The same with a motor.
    pub const fn with_motor(self, speed: f32, max_force: f32) -> Self {
        Self { motor_speed: speed, motor_force: max_force, ..self }
    }

    /// The same with a position motor.
    pub const fn with_servo(self, target: f32, max_speed: f32, max_force: f32) -> Self {
        Self { rest: target, servo: true, ..self.with_motor(max_speed, max_force) }
    }

    /// The same with a spring and damper.
    pub const fn with_spring(self, stiffness: f32, damping: f32, rest: f32) -> Self {
        Self { stiffness, damping, rest, ..self }
    }

    pub(crate) fn is_locked(&self) -> bool {
        self.min == self.max
    }

    fn validate(&self) -> Result<()> {
        let farthest = MAX_COORDINATE_M as f32;
        check_range("a lower limit", self.min, f32::NEG_INFINITY, farthest)?;
        check_range("an upper limit", self.max, self.min.max(-farthest), f32::INFINITY)?;
        check_range("motor speed", self.motor_speed, -MAX_SPEED, MAX_SPEED)?;
        check_range("motor force", self.motor_force, 0.0, f32::INFINITY)?;
        check_range("stiffness", self.stiffness, 0.0, MAX_FORCE)?;
        check_range("damping", self.damping, 0.0, MAX_FORCE)?;
        check_range("a spring's rest position", self.rest, -farthest, farthest)
    }
}

/// How a joint's second frame may move within its first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// It turns freely about their shared origin.
    Ball,
    /// It turns about their Z axis.
    Hinge(JointAxis),
    /// It slides along their Z axis.
    Slider(JointAxis),
    /// Only the distance between their origins is governed: a rod, a rope or a spring.
    Distance(JointAxis),
    /// Along X, Y and Z of the first frame, then about them.
    SixAxis(Box<[JointAxis; 6]>),
    /// It turns about their shared origin, like a shoulder or a hip.
    ConeTwist {
        /// Governs the angle between their Z axes. Its `max` is the cone's half angle.
        swing: JointAxis,
        /// Governs the turn about its own Z axis.
        twist: JointAxis,
    },
    /// It turns about its own Z axis `ratio` times as fast as the first does about that one's, and the other way. Both
    /// are measured against the world, and other joints must hold the two in place.
    Gear {
        /// A negative one makes a belt.
        ratio: f32,
    },
    /// A rope leads from each frame's origin over a point of the world.
    Pulley {
        /// Those points, for the first and the second.
        anchors: [DVec3; 2],
        /// The second's stretch of rope counts this many times, as in a tackle.
        ratio: f32,
        /// The most that the two stretches may add up to.
        length: f32,
    },
    /// In any way. The joint only keeps the two from colliding, and they sleep apart.
    Filter,
}

/// One freedom of a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Freedom {
    /// The only one of a hinge, a slider or a distance joint, or the twist of a cone and twist.
    Main,
    /// Along X, Y or Z of a six-axis joint.
    Linear(usize),
    /// About X, Y or Z of a six-axis joint. The first is also the swing of a cone and twist.
    Angular(usize),
}

/// How far a freedom has gone, and how fast.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// In metres, or in radians from -π to π unless the joint counts its turns.
    pub position: f32,
    /// In those units a second.
    pub speed: f32,
}

impl JointKind {
    /// The three linear freedoms, then the three angular ones. A distance takes the first place.
    pub(crate) fn axes(&self) -> [JointAxis; 6] {
        let (free, locked) = (JointAxis::FREE, JointAxis::LOCKED);
        match self {
            Self::Fixed => [locked; 6],
            Self::Ball => [locked, locked, locked, free, free, free],
            Self::Hinge(axis) => [locked, locked, locked, locked, locked, *axis],
            Self::Slider(axis) => [locked, locked, *axis, locked, locked, locked],
            Self::Distance(axis) => [*axis, free, free, free, free, free],
            Self::SixAxis(axes) => **axes,
            Self::Gear { .. } | Self::Pulley { .. } | Self::Filter => [free; 6],
            Self::ConeTwist { swing, twist } if swing.max <= 0.0 => Self::Hinge(*twist).axes(),
            Self::ConeTwist { swing, twist } => {
                // The angle is never negative, so a lower limit of zero would only be struck in passing the middle.
                let min = if swing.min > 0.0 { swing.min } else { f32::NEG_INFINITY };
                [locked, locked, locked, JointAxis { min, ..*swing }, free, *twist]
            }
        }
    }

    /// A freedom, and its place among [`JointKind::axes`].
    pub(crate) fn freedom(&mut self, freedom: Freedom) -> Result<(usize, &mut JointAxis)> {
        match (self, freedom) {
            (Self::Hinge(axis) | Self::ConeTwist { twist: axis, .. }, Freedom::Main) => Ok((5, axis)),
            (Self::Slider(axis), Freedom::Main) => Ok((2, axis)),
            (Self::Distance(axis), Freedom::Main) => Ok((0, axis)),
            (Self::ConeTwist { swing, .. }, Freedom::Angular(0)) => Ok((3, swing)),
            (Self::SixAxis(axes), Freedom::Linear(axis @ ..3)) => Ok((axis, &mut axes[axis])),
            (Self::SixAxis(axes), Freedom::Angular(axis @ ..3)) => Ok((3 + axis, &mut axes[3 + axis])),
            _ => Err(Error::invalid(format!("this kind of joint has no freedom {freedom:?}"))),
        }
    }
}

/// Everything about a joint. Start from [`JointDef::new`], and change what should differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointDef {
    /// What it allows.
    pub kind: JointKind,
    /// The first body, or `None` for the world itself.
    pub body_a: Option<BodyId>,
    /// The joint's frame, within the first body.
    pub frame_a: Pose,
    /// The second body.
    pub body_b: BodyId,
    /// The joint's frame, within the second body.
    pub frame_b: Pose,
    /// The joint is destroyed, and reported, when it has to carry a greater force. The default is infinity.
    pub break_force: f32,
    /// The same for torque.
    pub break_torque: f32,
    /// Whether the two bodies still collide. By default they do not.
    pub collide_connected: bool,
    /// The caller's own value.
    pub user_data: u64,
    /// A hinge counts its turns, so its limits, spring and target may lie beyond π. It starts within half a turn.
    #[serde(default)]
    pub multi_turn: bool,
}

impl JointDef {
    /// An unbreakable joint.
    pub fn new(kind: JointKind, body_a: Option<BodyId>, frame_a: Pose, body_b: BodyId, frame_b: Pose) -> Self {
        let (break_force, break_torque) = (f32::INFINITY, f32::INFINITY);
        Self {
            kind,
            body_a,
            frame_a,
            body_b,
            frame_b,
            break_force,
            break_torque,
            collide_connected: false,
            user_data: 0,
            multi_turn: false,
        }
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = BodyId> + use<> {
        self.body_a.into_iter().chain([self.body_b])
    }

    pub(crate) fn validated(mut self) -> Result<Self> {
        if self.body_a == Some(self.body_b) {
            return Err(Error::invalid("a joint needs two different bodies"));
        }
        (self.frame_a, self.frame_b) = (self.frame_a.validated()?, self.frame_b.validated()?);
        check_vector("a joint's place within its second body", self.frame_b.position.as_vec3(), 1.0e4)?;
        check_range("the breaking force", self.break_force, 0.0, f32::INFINITY)?;
        check_range("the breaking torque", self.break_torque, 0.0, f32::INFINITY)?;
        if let JointKind::ConeTwist { swing, .. } = &self.kind {
            swing.validate()?;
            check_range("a cone's half angle", swing.max, 0.0, f32::INFINITY)?;
        }
        match self.kind {
            JointKind::Hinge(_) => {}
            _ if self.multi_turn => return Err(Error::invalid("only a hinge can count its turns")),
            JointKind::Gear { ratio } => check_range("a gear's ratio", ratio, -1.0e4, 1.0e4)?,
            JointKind::Pulley { anchors, ratio, length } => {
                anchors
                    .into_iter()
                    .try_for_each(|position| Pose { position, ..Pose::IDENTITY }.validated().map(drop))?;
                check_range("a pulley's ratio", ratio, 1.0e-4, 1.0e4)?;
                check_range("a pulley's length", length, 0.0, MAX_COORDINATE_M as f32)?;
            }
            _ => {}
        }
        self.kind.axes().iter().try_for_each(JointAxis::validate)?;
        Ok(self)
    }
}

/// What a joint exerted on its second body in world axes: the mean over the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointLoad {
    /// The force at the joint.
    pub force: Vec3,
    /// The torque about the joint.
    pub torque: Vec3,
}
