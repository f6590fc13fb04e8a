//! Joints.

use libc::size_t;

use super::body::HeftBody;
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftPose, HeftPosition, HeftVec3, check_reserved, read_bool};
use super::world::HeftWorld;
use crate::math::Pose;
use crate::physics::{BodyId, Freedom, JointAxis, JointDef, JointId, JointKind};
use crate::{Error, Result};

/// A joint of one world. Zero is no joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftJoint {
    pub id: u64,
}

/// How a joint's second frame may move within its first.
pub type HeftJointType = u32;
/// Not at all.
pub const HEFT_JOINT_FIXED: HeftJointType = 0;
/// It turns freely about their shared origin.
pub const HEFT_JOINT_BALL: HeftJointType = 1;
/// It turns about their Z axis, as `axis` allows.
pub const HEFT_JOINT_HINGE: HeftJointType = 2;
/// It slides along their Z axis, as `axis` allows.
pub const HEFT_JOINT_SLIDER: HeftJointType = 3;
/// `axis` governs the distance between their origins: a rod, a rope or a spring.
pub const HEFT_JOINT_DISTANCE: HeftJointType = 4;
/// `linear` and `angular` govern all six freedoms.
pub const HEFT_JOINT_SIX_AXIS: HeftJointType = 5;
/// It turns about their shared origin, like a shoulder or a hip. `angular.x` governs the angle between their Z axes, so
/// its `max` is the cone's half angle. `axis` governs the turn about its own Z axis.
pub const HEFT_JOINT_CONE_TWIST: HeftJointType = 6;
/// It turns about its own Z axis `ratio` times as fast as the first does about that one's, and the other way. Both are
/// measured against the world, and other joints must hold the two in place.
pub const HEFT_JOINT_GEAR: HeftJointType = 7;
/// A rope leads from each frame's origin over `anchor_a` or `anchor_b`. The second stretch counts `ratio` times, and the
/// two add up to no more than `axis.max`.
pub const HEFT_JOINT_PULLEY: HeftJointType = 8;
/// In any way. The joint only keeps the two from colliding, and they sleep apart.
pub const HEFT_JOINT_FILTER: HeftJointType = 9;

/// One of the freedoms in a `HeftJointDef`, or a set of them.
pub type HeftFreedom = u32;
/// `axis`.
pub const HEFT_FREEDOM_MAIN: HeftFreedom = 1;
/// `linear.x`.
pub const HEFT_FREEDOM_LINEAR_X: HeftFreedom = 2;
/// `linear.y`.
pub const HEFT_FREEDOM_LINEAR_Y: HeftFreedom = 4;
/// `linear.z`.
pub const HEFT_FREEDOM_LINEAR_Z: HeftFreedom = 8;
/// `angular.x`.
pub const HEFT_FREEDOM_ANGULAR_X: HeftFreedom = 16;
/// `angular.y`.
pub const HEFT_FREEDOM_ANGULAR_Y: HeftFreedom = 32;
/// `angular.z`.
pub const HEFT_FREEDOM_ANGULAR_Z: HeftFreedom = 64;

/// In the order of their bits.
pub(super) fn freedoms() -> impl Iterator<Item = (HeftFreedom, Freedom)> {
    let all = [Freedom::Main].into_iter().chain((0..3).map(Freedom::Linear)).chain((0..3).map(Freedom::Angular));
    (0..).map(|bit| 1 << bit).zip(all)
}

/// What one freedom of a joint may do. Units are metres and newtons, or radians and newton metres.
/// All zero, it is locked.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftJointAxis {
    /// The lower limit, or minus infinity. Angular limits beyond pi either way never act, but see `multi_turn`.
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
}

/// A freedom for each axis of a joint's first frame.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftJointAxes {
    pub x: HeftJointAxis,
    pub y: HeftJointAxis,
    pub z: HeftJointAxis,
}

/// Everything about a joint.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftJointDef {
    /// Set by `heft_joint_def_init`.
    pub size: u32,
    /// The default is fixed.
    pub r#type: HeftJointType,
    /// The first body, or null for the world itself.
    pub body_a: HeftBody,
    pub body_b: HeftBody,
    /// The joint's frame, within the first body.
    pub frame_a: HeftPose,
    /// The joint's frame, within the second body.
    pub frame_b: HeftPose,
    /// The caller's own value.
    pub user_data: u64,
    /// The one freedom of a hinge, a slider or a distance joint. The default is free.
    pub axis: HeftJointAxis,
    /// How a six-axis joint slides. The default is locked.
    pub linear: HeftJointAxes,
    /// How a six-axis joint turns. The default is locked.
    pub angular: HeftJointAxes,
    /// The joint is destroyed, and reported, when it has to carry a greater force. The default is infinity.
    pub break_force: f32,
    /// The same for torque.
    pub break_torque: f32,
    /// Whether the two bodies still collide. By default they do not.
    pub collide_connected: HeftBool,
    /// The freedoms whose motors go to `rest` and stay there, at no more than the size of `motor_speed`.
    pub servos: HeftFreedom,
    /// A hinge counts its turns, so its limits, spring and target may lie beyond pi. It starts within half a turn.
    pub multi_turn: HeftBool,
    /// Of a gear or a pulley. The default is 1.
    pub ratio: f32,
    /// Zero.
    pub reserved: u32,
    /// The points of the world that a pulley's rope leads over.
    pub anchor_a: HeftPosition,
    pub anchor_b: HeftPosition,
}

/// What a joint exerted on its second body in world axes: the mean over the last tick.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftJointLoad {
    pub force: HeftVec3,
    pub torque: HeftVec3,
}

/// Fills `def` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_def_init(def: Out<HeftJointDef>, size: size_t) -> HeftStatus {
    guard(|| def.put_default(size))
}

/// Joins two bodies, or a body and the world. The joint acts while either is dynamic, and goes when either does.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_create(world: HeftWorld, def: In<HeftJointDef>, joint: Out<HeftJoint>) -> HeftStatus {
    world.with(|world| joint.put("joint", || Ok(world.create_joint(def.read_def("def")?.read()?)?.into())))
}

/// Removes a joint, and wakes its bodies.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_destroy(world: HeftWorld, joint: HeftJoint) -> HeftStatus {
    world.with(|world| world.destroy_joint(joint.id()))
}

/// Describes a joint. `size` is the sizeof `def`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_get_def(
    world: HeftWorld,
    joint: HeftJoint,
    def: Out<HeftJointDef>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| def.put_def("def", size, || Ok(world.joint(joint.id())?.into())))
}

/// Changes anything about a joint but its bodies, which wakes them.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_configure(world: HeftWorld, joint: HeftJoint, def: In<HeftJointDef>) -> HeftStatus {
    world.with(|world| {
        let new = def.read_def("def")?.read()?;
        world.update_joint(joint.id(), |def| *def = new)
    })
}

/// Reads what a joint carries. This waits for a step that is under way.
#[unsafe(no_mangle)]
pub extern "C" fn heft_joint_get_load(world: HeftWorld, joint: HeftJoint, load: Out<HeftJointLoad>) -> HeftStatus {
    world.with(|world| {
        load.put("load", || {
            let load = world.joint_load(joint.id())?;
            Ok(HeftJointLoad { force: load.force.into(), torque: load.torque.into() })
        })
    })
}

impl HeftJoint {
    pub(super) fn id(self) -> JointId {
        JointId::from_bits(self.id)
    }
}

impl From<JointId> for HeftJoint {
    fn from(id: JointId) -> Self {
        Self { id: id.to_bits() }
    }
}

impl From<JointAxis> for HeftJointAxis {
    fn from(JointAxis { min, max, motor_speed, motor_force, stiffness, damping, rest, servo: _ }: JointAxis) -> Self {
        Self { min, max, motor_speed, motor_force, stiffness, damping, rest }
    }
}

impl From<HeftJointAxis> for JointAxis {
    fn from(HeftJointAxis { min, max, motor_speed, motor_force, stiffness, damping, rest }: HeftJointAxis) -> Self {
        Self { min, max, motor_speed, motor_force, stiffness, damping, rest, servo: false }
    }
}

impl Growable for HeftJointDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, servos);
}

impl Default for HeftJointDef {
    fn default() -> Self {
        JointDef::new(JointKind::Fixed, None, Pose::IDENTITY, BodyId::default(), Pose::IDENTITY).into()
    }
}

impl HeftJointDef {
    fn read(&self) -> Result<JointDef> {
        let Self { axis, linear, angular, ratio, .. } = *self;
        check_reserved(self.reserved)?;
        let mut kind = match self.r#type {
            HEFT_JOINT_FIXED => JointKind::Fixed,
            HEFT_JOINT_BALL => JointKind::Ball,
            HEFT_JOINT_HINGE => JointKind::Hinge(axis.into()),
            HEFT_JOINT_SLIDER => JointKind::Slider(axis.into()),
            HEFT_JOINT_DISTANCE => JointKind::Distance(axis.into()),
            HEFT_JOINT_SIX_AXIS => {
                let axes = [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z];
                JointKind::SixAxis(Box::new(axes.map(Into::into)))
            }
            HEFT_JOINT_CONE_TWIST => JointKind::ConeTwist { swing: angular.x.into(), twist: axis.into() },
            HEFT_JOINT_GEAR => JointKind::Gear { ratio },
            HEFT_JOINT_PULLEY => {
                JointKind::Pulley { anchors: [self.anchor_a, self.anchor_b].map(Into::into), ratio, length: axis.max }
            }
            HEFT_JOINT_FILTER => JointKind::Filter,
            other => return Err(Error::invalid(format!("{other} is not a known joint type"))),
        };
        if self.servos >= 2 * HEFT_FREEDOM_ANGULAR_Z {
            return Err(Error::invalid(format!("{} is not a set of freedoms", self.servos)));
        }
        for (_, freedom) in freedoms().filter(|(bit, _)| self.servos & bit != 0) {
            kind.freedom(freedom)?.1.servo = true;
        }
        Ok(JointDef {
            kind,
            body_a: self.body_a.optional(),
            frame_a: self.frame_a.into(),
            body_b: self.body_b.id(),
            frame_b: self.frame_b.into(),
            break_force: self.break_force,
            break_torque: self.break_torque,
            collide_connected: read_bool("collide_connected", self.collide_connected)?,
            user_data: self.user_data,
            multi_turn: read_bool("multi_turn", self.multi_turn)?,
        })
    }
}

impl From<JointDef> for HeftJointDef {
    fn from(mut def: JointDef) -> Self {
        let servos = freedoms().filter(|&(_, freedom)| def.kind.freedom(freedom).is_ok_and(|(_, axis)| axis.servo));
        let servos = servos.map(|(bit, _)| bit).sum();
        let (ratio, [anchor_a, anchor_b]) = match def.kind {
            JointKind::Gear { ratio } => (ratio, Default::default()),
            JointKind::Pulley { anchors, ratio, .. } => (ratio, anchors.map(Into::into)),
            _ => (1.0, Default::default()),
        };
        let (free, locked) = (JointAxis::FREE, [JointAxis::LOCKED; 6]);
        let (r#type, axis, six) = match def.kind {
            JointKind::Fixed => (HEFT_JOINT_FIXED, free, locked),
            JointKind::Gear { .. } => (HEFT_JOINT_GEAR, free, locked),
            JointKind::Pulley { length, .. } => (HEFT_JOINT_PULLEY, JointAxis { max: length, ..free }, locked),
            JointKind::Filter => (HEFT_JOINT_FILTER, free, locked),
            JointKind::Ball => (HEFT_JOINT_BALL, free, locked),
            JointKind::Hinge(axis) => (HEFT_JOINT_HINGE, axis, locked),
            JointKind::Slider(axis) => (HEFT_JOINT_SLIDER, axis, locked),
            JointKind::Distance(axis) => (HEFT_JOINT_DISTANCE, axis, locked),
            JointKind::SixAxis(axes) => (HEFT_JOINT_SIX_AXIS, free, *axes),
            JointKind::ConeTwist { swing, twist } => (
                HEFT_JOINT_CONE_TWIST,
                twist,
                std::array::from_fn(|axis| if axis == 3 { swing } else { JointAxis::LOCKED }),
            ),
        };
        let three = |at: usize| HeftJointAxes { x: six[at].into(), y: six[at + 1].into(), z: six[at + 2].into() };
        Self {
            size: 0,
            r#type,
            body_a: def.body_a.unwrap_or_default().into(),
            body_b: def.body_b.into(),
            frame_a: def.frame_a.into(),
            frame_b: def.frame_b.into(),
            user_data: def.user_data,
            axis: axis.into(),
            linear: three(0),
            angular: three(3),
            break_force: def.break_force,
            break_torque: def.break_torque,
            collide_connected: def.collide_connected.into(),
            servos,
            multi_turn: def.multi_turn.into(),
            ratio,
            reserved: 0,
            anchor_a,
            anchor_b,
        }
    }
}
