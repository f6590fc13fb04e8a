//! A caller's say in what collides, and how.

use std::sync::Arc;

use libc::c_void;

use super::frame::HeftBodyPart;
use super::status::HeftStatus;
use super::value::{HeftBool, HeftPosition, HeftVec3};
use super::world::HeftWorld;
use crate::physics::{BodyPart, ContactHooks, ContactResponse, PendingContact};

/// Where two parts touch, or may before the tick is out. A hook may change the last four fields.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftPendingContact {
    pub a: HeftBodyPart,
    pub b: HeftBodyPart,
    /// The deepest point.
    pub point: HeftPosition,
    /// A unit vector from `a` into `b`.
    pub normal: HeftVec3,
    /// The gap there, which is negative for an overlap.
    pub separation: f32,
    /// The velocity of `a` there, less that of `b`.
    pub relative_velocity: HeftVec3,
    /// At 0 the two pass through each other. Their touch is still reported.
    pub enabled: HeftBool,
    pub friction: f32,
    pub restitution: f32,
    /// The velocity at which friction would have `a` slide over `b`, in world axes.
    pub slide: HeftVec3,
}

/// Says whether two bodies that are near each other may touch at all.
pub type HeftPairHook =
    Option<extern "C" fn(a: *const HeftBodyPart, b: *const HeftBodyPart, context: *mut c_void) -> HeftBool>;
/// Changes or drops a contact before it is solved. A change that is out of range is ignored.
pub type HeftContactHook = Option<extern "C" fn(contact: *mut HeftPendingContact, context: *mut c_void)>;

/// The hooks, and the address of their context.
struct Callbacks(HeftPairHook, HeftContactHook, usize);

impl ContactHooks for Callbacks {
    fn may_collide(&self, a: BodyPart, b: BodyPart) -> bool {
        self.0.is_none_or(|hook| hook(&a.into(), &b.into(), self.2 as *mut c_void) != 0)
    }

    fn modify_contact(&self, contact: &PendingContact, response: &mut ContactResponse) {
        let Some(hook) = self.1 else { return };
        let mut shown = HeftPendingContact {
            a: contact.a.into(),
            b: contact.b.into(),
            point: contact.point.into(),
            normal: contact.normal.into(),
            separation: contact.separation,
            relative_velocity: contact.relative_velocity.into(),
            enabled: response.enabled.into(),
            friction: response.friction,
            restitution: response.restitution,
            slide: response.slide.into(),
        };
        hook(&mut shown, self.2 as *mut c_void);
        let HeftPendingContact { enabled, friction, restitution, slide, .. } = shown;
        *response = ContactResponse { enabled: enabled != 0, friction, restitution, slide: slide.into() };
    }
}

/// Sets what is asked in every tick about the awake pairs of bodies of which one is `hooked`. Either may be null.
///
/// They run on the thread that steps, in the same order in every run, and must not throw. They may call getters, setters
/// and queries, which see the world as the step began, but nothing that waits for a step. A recording holds their
/// answers, so it replays without them. Characters are not asked about.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_set_contact_hooks(
    world: HeftWorld,
    pair: HeftPairHook,
    contact: HeftContactHook,
    context: *mut c_void,
) -> HeftStatus {
    world.with(|world| {
        world.set_contact_hooks(Some(Arc::new(Callbacks(pair, contact, context as usize))));
        Ok(())
    })
}
