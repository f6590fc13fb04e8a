//! A caller's say in what collides, and how.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::BodyPart;
use crate::Result;
use crate::error::{check_range, check_vector};

/// Asked in every tick about the awake pairs of bodies of which one is [`hooked`](super::BodyDef::hooked). Characters
/// are not among those.
///
/// They are asked on the thread that steps, in the same order in every run. They may call the world's getters, setters
/// and queries, which see it as the step began, but nothing that waits for a step. A recording holds their answers, so
/// it replays without them.
pub trait ContactHooks: Send + Sync {
    /// Whether two bodies that are near each other may touch at all.
    fn may_collide(&self, _a: BodyPart, _b: BodyPart) -> bool {
        true
    }

    /// Changes or drops a contact before it is solved. A response that is out of range is ignored.
    fn modify_contact(&self, _contact: &PendingContact, _response: &mut ContactResponse) {}
}

/// Where two parts touch, or may before the tick is out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PendingContact {
    /// One of the two.
    pub a: BodyPart,
    /// The other.
    pub b: BodyPart,
    /// The deepest point.
    pub point: DVec3,
    /// A unit vector from `a` into `b`.
    pub normal: Vec3,
    /// The gap there, which is negative for an overlap.
    pub separation: f32,
    /// The velocity of `a` there, less that of `b`.
    pub relative_velocity: Vec3,
}

/// What the solver is to make of a contact.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContactResponse {
    /// If not, the two pass through each other. Their touch is still reported.
    pub enabled: bool,
    /// From 0 to 65,025.
    pub friction: f32,
    /// From 0 to 1.
    pub restitution: f32,
    /// The velocity at which friction would have `a` slide over `b`, in world axes.
    pub slide: Vec3,
}

impl ContactResponse {
    pub(crate) fn validate(&self) -> Result<()> {
        check_range("friction", self.friction, 0.0, 255.0 * 255.0)?;
        check_range("restitution", self.restitution, 0.0, 1.0)?;
        check_vector("a contact's slide", self.slide, 1.0e4)
    }
}
