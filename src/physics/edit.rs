//! Every change that can be made to a world. Their order in its queue defines the run, and is what a recording stores.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::character::CharacterCommand;
use super::drive::DriveCommand;
use super::fitting::FittingCommand;
use super::inertia::Push;
use super::{BodyDef, BodyId, CharacterDef, CharacterId, JointDef, JointId, MAX_FORCE, MAX_SPEED, WorldSettings};
use crate::Result;
use crate::error::check_vector;
use crate::math::Pose;

/// A change that has been validated, and so cannot fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Edit {
    Settings(Box<WorldSettings>),
    Terrain(Option<BodyId>),
    CreateBody(BodyId, Box<BodyDef>),
    Body(BodyId, BodyEdit),
    /// Also destroys a character.
    DestroyBody(BodyId),
    /// Creates or replaces.
    SetJoint(JointId, Box<JointDef>),
    DestroyJoint(JointId),
    /// The angle of a hinge that counts its turns, for a snapshot.
    JointAngle(JointId, f64),
    CreateCharacter(CharacterId, Box<CharacterDef>),
    Character(CharacterId, CharacterCommand),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum BodyEdit {
    /// Takes everything but the state, which a step under way may be changing.
    Configure(Box<BodyDef>),
    Teleport(Pose),
    Glide(Pose),
    Carry(Pose),
    LinearVelocity(Vec3),
    AngularVelocity(Vec3),
    Impulse(Push),
    /// Lasts for the next step.
    Force(Push),
    Asleep(bool),
    Suspended(bool),
    Drive(DriveCommand),
    Fit(FittingCommand),
}

impl Edit {
    pub fn is_boxed(&self) -> bool {
        match self {
            Self::Body(_, edit) => matches!(edit, BodyEdit::Configure(_) | BodyEdit::Drive(_) | BodyEdit::Fit(_)),
            Self::Settings(_) | Self::CreateBody(..) | Self::SetJoint(..) | Self::CreateCharacter(..) => true,
            Self::Terrain(_)
            | Self::DestroyBody(_)
            | Self::DestroyJoint(_)
            | Self::JointAngle(..)
            | Self::Character(..) => false,
        }
    }

    pub fn body_def_mut(&mut self) -> Option<&mut BodyDef> {
        match self {
            Self::CreateBody(_, def) | Self::Body(_, BodyEdit::Configure(def)) => Some(def),
            _ => None,
        }
    }
}

impl BodyEdit {
    /// Refuses values that no body could take.
    #[inline]
    pub fn validated(self) -> Result<Self> {
        match &self {
            Self::Configure(def) => return Ok(Self::Configure(Box::new(def.clone().validated()?))),
            Self::Teleport(pose) => return pose.validated().map(Self::Teleport),
            Self::Glide(pose) => return pose.validated().map(Self::Glide),
            Self::Carry(pose) => return pose.validated().map(Self::Carry),
            Self::LinearVelocity(velocity) => check_vector("linear velocity", *velocity, MAX_SPEED)?,
            Self::AngularVelocity(velocity) => check_vector("angular velocity", *velocity, MAX_SPEED)?,
            Self::Impulse(push) | Self::Force(push) => {
                check_vector("a force or impulse", push.linear, MAX_FORCE)?;
                check_vector("a torque or angular impulse", push.angular, MAX_FORCE)?;
                push.point.map(|position| Pose { position, ..Pose::IDENTITY }.validated()).transpose()?;
            }
            Self::Drive(command) => command.validate()?,
            Self::Fit(command) => command.validate()?,
            Self::Asleep(_) | Self::Suspended(_) => {}
        }
        Ok(self)
    }
}
