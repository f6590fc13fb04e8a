//! Moving and pushing bodies.

use glam::{DVec3, Quat, Vec3};

use super::World;
use super::ledger::Fields;

use crate::error::check_range;
use crate::math::{Pose, rotation_to_vector};
use crate::physics::drive::DriveCommand;
use crate::physics::edit::BodyEdit;
use crate::physics::inertia::Push;
use crate::physics::{BodyId, BodyKind};
use crate::{Error, Result};

impl World {
    /// Teleports a body.
    pub fn set_pose(&self, body: BodyId, pose: Pose) -> Result<()> {
        self.place(body, |_| pose, BodyEdit::Teleport)
    }

    /// Teleports a body, keeping its rotation.
    pub fn set_position(&self, body: BodyId, position: DVec3) -> Result<()> {
        self.place(body, |pose| Pose::new(position, pose.rotation), BodyEdit::Teleport)
    }

    /// Turns a body at once, about its origin.
    pub fn set_rotation(&self, body: BodyId, rotation: Quat) -> Result<()> {
        self.place(body, |pose| pose.turned(rotation), BodyEdit::Teleport)
    }

    /// Moves a static body so that it pushes what is in its way and carries what rests on it.
    ///
    /// Getters and queries see the new pose at once, and other bodies see it travel there during the next step. A jump
    /// of more than 4 m in one step, and any move of another kind of body, is a teleport.
    pub fn glide_to(&self, body: BodyId, pose: Pose) -> Result<()> {
        self.place(body, |_| pose, BodyEdit::Glide)
    }

    /// As [`World::glide_to`], but what the body carries or pushes is left with no speed from it, so nothing is thrown.
    ///
    /// It is a teleport if the surface goes more than 0.5 m in one step: where things touch it, or anywhere if none
    /// does.
    pub fn carry_to(&self, body: BodyId, pose: Pose) -> Result<()> {
        self.place(body, |_| pose, BodyEdit::Carry)
    }

    /// Gives a kinematic body the velocity and the spin that bring it to a pose in `seconds`. It keeps them after that.
    pub fn set_target_pose(&self, body: BodyId, pose: Pose, seconds: f32) -> Result<()> {
        check_range("the time to a target", seconds, 1.0e-6, f32::MAX)?;
        let pose = pose.validated()?;
        self.edit(|ledger| {
            let def = &mut ledger.body(body)?.def;
            if def.kind != BodyKind::Kinematic {
                return Err(Error::invalid("only a kinematic body can be given a target pose"));
            }
            let linear = (pose.position - def.pose.position).as_vec3() / seconds;
            let angular = rotation_to_vector(pose.rotation * def.pose.rotation.conjugate()) / seconds;
            let edits =
                [BodyEdit::LinearVelocity(linear).validated()?, BodyEdit::AngularVelocity(angular).validated()?];
            (def.linear_velocity, def.angular_velocity) = (linear, angular);
            edits.into_iter().try_for_each(|edit| ledger.queue_for_body(body, Fields::VELOCITY, edit))
        })
    }

    /// Sets the velocity of the centre of mass. A static body refuses any but zero.
    pub fn set_linear_velocity(&self, body: BodyId, velocity: Vec3) -> Result<()> {
        let edit = BodyEdit::LinearVelocity(velocity).validated()?;
        self.edit(|ledger| {
            let def = &mut ledger.body(body)?.def;
            check_can_move(def.kind, velocity)?;
            if std::mem::replace(&mut def.linear_velocity, velocity) == velocity && def.asleep {
                return Ok(());
            }
            ledger.queue_for_body(body, Fields::LINEAR_VELOCITY, edit)
        })
    }

    /// Sets the spin, in world axes. A static body refuses any but zero.
    pub fn set_angular_velocity(&self, body: BodyId, velocity: Vec3) -> Result<()> {
        let edit = BodyEdit::AngularVelocity(velocity).validated()?;
        self.edit(|ledger| {
            let def = &mut ledger.body(body)?.def;
            check_can_move(def.kind, velocity)?;
            if std::mem::replace(&mut def.angular_velocity, velocity) == velocity && def.asleep {
                return Ok(());
            }
            ledger.queue_for_body(body, Fields::ANGULAR_VELOCITY, edit)
        })
    }

    /// Adds a force for the whole of the next step, at a world point or else at the centre of mass.
    ///
    /// Like the other pushes, it has no effect on a body that is not dynamic.
    pub fn add_force(&self, body: BodyId, force: Vec3, point: Option<DVec3>) -> Result<()> {
        self.pass_on(body, BodyEdit::Force(Push { linear: force, angular: Vec3::ZERO, point }))
    }

    /// Adds a torque for the whole of the next step.
    pub fn add_torque(&self, body: BodyId, torque: Vec3) -> Result<()> {
        self.pass_on(body, BodyEdit::Force(Push { angular: torque, ..Push::default() }))
    }

    /// Changes a body's momentum at once, at a world point or else at the centre of mass.
    pub fn apply_impulse(&self, body: BodyId, impulse: Vec3, point: Option<DVec3>) -> Result<()> {
        self.push_at_once(body, Push { linear: impulse, angular: Vec3::ZERO, point })
    }

    /// Changes a body's angular momentum at once.
    pub fn apply_angular_impulse(&self, body: BodyId, impulse: Vec3) -> Result<()> {
        self.push_at_once(body, Push { angular: impulse, ..Push::default() })
    }

    /// Instructs a body's vehicle or controllers. They act while it is dynamic, and are kept while it is not.
    pub(super) fn drive(&self, body: BodyId, command: DriveCommand) -> Result<()> {
        self.pass_on(body, BodyEdit::Drive(command))
    }

    fn place(&self, body: BodyId, pose: impl FnOnce(Pose) -> Pose, edit: fn(Pose) -> BodyEdit) -> Result<()> {
        self.edit(|ledger| {
            let record = ledger.body(body)?;
            let pose = pose(record.def.pose).validated()?;
            if pose == record.def.pose && record.def.asleep {
                return Ok(());
            }
            record.set_pose(pose);
            ledger.queue_for_body(body, Fields::POSE, edit(pose))
        })
    }

    /// Queues an edit that no getter shows.
    pub(super) fn pass_on(&self, body: BodyId, edit: BodyEdit) -> Result<()> {
        let edit = edit.validated()?;
        self.edit(|ledger| ledger.queue_for_body(body, Fields::empty(), edit))
    }

    fn push_at_once(&self, body: BodyId, push: Push) -> Result<()> {
        let edit = BodyEdit::Impulse(push).validated()?;
        self.edit(|ledger| {
            let settings = ledger.settings;
            let record = ledger.body(body)?;
            let Some(inertia) = &record.inertia else { return Ok(()) };
            let def = &mut record.def;
            let (linear, angular) = inertia.response(&def.pose, &push);
            (def.linear_velocity, def.angular_velocity) =
                settings.capped(def.linear_velocity + linear, def.angular_velocity + angular);
            ledger.queue_for_body(body, Fields::VELOCITY, edit)
        })
    }
}

fn check_can_move(kind: BodyKind, velocity: Vec3) -> Result<()> {
    if kind == BodyKind::Static && velocity != Vec3::ZERO {
        return Err(Error::invalid("a static body cannot have a velocity: make it kinematic or dynamic"));
    }
    Ok(())
}
