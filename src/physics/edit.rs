//! Every change that can be made to a world. Their order in its queue defines the run.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::character::CharacterCommand;
use super::drive::DriveCommand;
use super::inertia::Push;
use super::{BodyDef, BodyId, CharacterDef, CharacterId, JointDef, JointId, WorldSettings};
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
    CreateCharacter(CharacterId, Box<CharacterDef>),
    Character(CharacterId, CharacterCommand),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum BodyEdit {
    /// Takes everything but the state, which a step under way may be changing.
    Configure(Box<BodyDef>),
    Teleport(Pose),
    Glide(Pose),
    LinearVelocity(Vec3),
    AngularVelocity(Vec3),
    Impulse(Push),
    /// Lasts for the next step.
    Force(Push),
    Asleep(bool),
    Suspended(bool),
    Drive(DriveCommand),
}
