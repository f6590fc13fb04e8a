//! What a caller can tell a character. Velocities are in world axes.

use glam::{DVec3, Vec3};

use super::{QueryFilter, World};
use crate::Result;
use crate::collision::Shape;
use crate::math::Pose;
use crate::physics::character::CharacterCommand;
use crate::physics::{BodyPart, CharacterId, CharacterTuning, Filter, Hover, MoveTo};

impl World {
    /// Sets the velocity that a character tries to keep until told otherwise. Its z counts only in flight.
    pub fn steer_character(&self, character: CharacterId, velocity: Vec3) -> Result<()> {
        self.command_character(character, CharacterCommand::Steer(velocity))
    }

    /// Starts or ends flight.
    pub fn set_character_flying(&self, character: CharacterId, flying: bool) -> Result<()> {
        self.command_character(character, CharacterCommand::Fly(flying))
    }

    /// Leaves the ground at an upward speed. It does nothing unless the character is supported.
    pub fn jump_character(&self, character: CharacterId, speed: f32) -> Result<()> {
        self.command_character(character, CharacterCommand::Jump(speed))
    }

    /// Adds to a character's velocity. The push dies away: within a second on foot, more slowly in the air.
    pub fn push_character(&self, character: CharacterId, change_of_velocity: Vec3) -> Result<()> {
        self.command_character(character, CharacterCommand::Push(change_of_velocity))
    }

    /// Replaces a character's velocity, which then dies away as a push does.
    pub fn set_character_velocity(&self, character: CharacterId, velocity: Vec3) -> Result<()> {
        self.command_character(character, CharacterCommand::SetVelocity(velocity))
    }

    /// Puts a character's centre at a position. If that is inside something, it comes out at walking speed.
    pub fn teleport_character(&self, character: CharacterId, position: DVec3) -> Result<()> {
        self.command_character(character, CharacterCommand::Teleport(position))
    }

    /// Changes a character's size and mass. Its feet stay where they are.
    pub fn resize_character(&self, character: CharacterId, height: f32, radius: f32, mass: f32) -> Result<()> {
        self.command_character(character, CharacterCommand::Resize { height, radius, mass })
    }

    /// Changes a character's height with its feet kept in place, unless it would grow into something. Says whether it
    /// did. So a character crouches, and does not stand up under a roof.
    pub fn crouch_character(&self, character: CharacterId, height: f32) -> Result<bool> {
        let command = CharacterCommand::Height(height);
        command.validate()?;
        self.character_state(character)?;
        let own = self.current_scene()?.named(character.body()).cloned();
        if let Some(own) = own {
            let Vec3 { x: radius, z: half_height, .. } = own.shape.local_aabb().max;
            let (head, rise) =
                (own.pose.position + DVec3::Z * f64::from(half_height - radius), height - 2.0 * half_height);
            let (filter, scene) =
                (QueryFilter { ignore: Some(own.id), ..QueryFilter::default() }, self.current_scene()?);
            let is_solid = |part: BodyPart| scene.named(part.body).is_some_and(|other| own.meets(other));
            // A little narrower, so that a wall which it leans on is no roof.
            let (ball, pose) = (Shape::sphere(0.98 * radius)?, Pose { position: head, ..Pose::IDENTITY });
            let query = self.query(&filter).accepting(&is_solid);
            if rise > 0.0 && query.cast_shape_in(&scene, &ball, pose, Vec3::Z * (rise + 0.02 * radius)).is_some() {
                return Ok(false);
            }
        }
        self.command_character(character, command).map(|()| true)
    }

    /// Changes what a character meets.
    pub fn set_character_filter(&self, character: CharacterId, filter: Filter) -> Result<()> {
        self.command_character(character, CharacterCommand::Filter(filter))
    }

    /// Changes the highest step, and the steepest slope in radians, that a character walks up.
    pub fn set_character_footing(&self, character: CharacterId, step_height: f32, slope_limit: f32) -> Result<()> {
        self.command_character(character, CharacterCommand::Footing { step_height, slope_limit })
    }

    /// Changes the finer points of how a character moves.
    pub fn tune_character(&self, character: CharacterId, tuning: CharacterTuning) -> Result<()> {
        self.command_character(character, CharacterCommand::Tune(tuning))
    }

    /// Sets a force that acts on a character until it is replaced. One that outdoes its weight lifts it off the ground.
    pub fn set_character_force(&self, character: CharacterId, force: Vec3) -> Result<()> {
        self.command_character(character, CharacterCommand::Force(force))
    }

    /// Sets the share of its weight that is borne for a character: at 1 it floats.
    pub fn set_character_buoyancy(&self, character: CharacterId, buoyancy: f32) -> Result<()> {
        self.command_character(character, CharacterCommand::Buoyancy(buoyancy))
    }

    /// Holds a character's centre at a height, or stops doing so.
    pub fn set_character_hover(&self, character: CharacterId, hover: Option<Hover>) -> Result<()> {
        self.command_character(character, CharacterCommand::Hover(hover))
    }

    /// Carries a character to a position in place of its own steering, or stops doing so.
    pub fn set_character_move_to(&self, character: CharacterId, target: Option<MoveTo>) -> Result<()> {
        self.command_character(character, CharacterCommand::MoveTo(target))
    }
}
