//! Joints.

use libc::size_t;

use super::body::HeftBody;
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftPose, HeftVec3, mirror, read_bool};
use super::world::HeftWorld;
use crate::math::Pose;
use crate::physics::{BodyId, JointAxis, JointDef, JointId, JointKind};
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

/// What one freedom of a joint may do. Units are metres and newtons, or radians and newton metres.
/// All zero, it is locked.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftJointAxis {
    /// The lower limit, or minus infinity. Angular limits beyond pi either way never act.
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
    /// Where the spring is slack.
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
    fn id(self) -> JointId {
        JointId::from_bits(self.id)
    }
}

impl From<JointId> for HeftJoint {
    fn from(id: JointId) -> Self {
        Self { id: id.to_bits() }
    }
}

mirror!(HeftJointAxis, JointAxis, min, max, motor_speed, motor_force, stiffness, damping, rest);

impl Growable for HeftJointDef {}

impl Default for HeftJointDef {
    fn default() -> Self {
        JointDef::new(JointKind::Fixed, None, Pose::IDENTITY, BodyId::default(), Pose::IDENTITY).into()
    }
}

impl HeftJointDef {
    fn read(&self) -> Result<JointDef> {
        let Self { axis, linear, angular, .. } = *self;
        let kind = match self.r#type {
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
            other => return Err(Error::invalid(format!("{other} is not a known joint type"))),
        };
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
        })
    }
}

impl From<JointDef> for HeftJointDef {
    fn from(def: JointDef) -> Self {
        let (free, locked) = (JointAxis::FREE, [JointAxis::LOCKED; 6]);
        let (r#type, axis, six) = match def.kind {
            JointKind::Fixed => (HEFT_JOINT_FIXED, free, locked),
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
        }
    }
}
