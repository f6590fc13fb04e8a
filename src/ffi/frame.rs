//! What a step reports, as flat arrays.

use libc::{c_void, size_t};

use super::body::{HeftBody, HeftBodyState};
use super::character::HeftCharacterUpdate;
use super::joint::HeftJoint;
use super::value::{HeftBool, HeftPosition, HeftVec3};
use crate::physics::{BodyId, BodyPart, BodyUpdate, HitEvent, Notice, StepReport, TouchEvent, World};

/// Records that Heft owns. They lie `stride` bytes apart, since later versions may lengthen them: read them with
/// `HEFT_RECORD`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftArray {
    pub records: *const c_void,
    pub count: size_t,
    pub stride: size_t,
}

/// All that happened in one step.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftFrame {
    /// A `HeftBodyUpdate` for each body that moved, came to rest or was stopped.
    pub bodies: HeftArray,
    /// A `HeftCharacterUpdate` for each character whose state changed.
    pub characters: HeftArray,
    /// A `HeftTouch` for each contact that began or ended, in order. A brief one does both, and sleep ends none.
    pub touches: HeftArray,
    /// A `HeftNotice` for anything out of the ordinary.
    pub notices: HeftArray,
    /// The share of the awake bodies' time that was simulated: 1 unless the work budget slowed some.
    pub time_dilation: f32,
    /// The ticks that the step was divided into.
    pub ticks: u32,
    /// A `HeftHitEvent` for each blow that was faster than the world's `hit_speed`.
    pub hits: HeftArray,
}

/// A body after a step.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftBodyUpdate {
    pub body: HeftBody,
    pub user_data: u64,
    /// Its mean over the step.
    pub acceleration: HeftVec3,
    pub reserved: u32,
    pub state: HeftBodyState,
}

/// A body, or one part of it, that was touched or hit.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftBodyPart {
    /// The body, or a character's. At the end of a touch it may already have been destroyed.
    pub body: HeftBody,
    /// That of the part if the body has parts, else that of the body.
    pub user_data: u64,
    /// The child of a compound shape, else zero.
    pub child: u32,
    pub sensor: HeftBool,
}

/// Two things began or ceased to touch. Every beginning is matched by one end with the same user data.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftTouch {
    pub a: HeftBodyPart,
    pub b: HeftBodyPart,
    /// Where they began to touch. The geometry of an end is zero.
    pub point: HeftPosition,
    /// A unit vector from `a` into `b`.
    pub normal: HeftVec3,
    /// How fast they were closing along the normal before they met.
    pub approach_speed: f32,
    /// 1 for a beginning, 0 for an end.
    pub began: HeftBool,
    pub reserved: u32,
}

/// A blow between two bodies, whether or not they touched before. One that lasts several ticks is reported once.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftHitEvent {
    pub a: HeftBodyPart,
    pub b: HeftBodyPart,
    pub point: HeftPosition,
    /// A unit vector from `a` into `b`.
    pub normal: HeftVec3,
    /// How fast they were closing along the normal.
    pub speed: f32,
    /// What passed along the normal while they were that fast, and within this step, in N s.
    pub impulse: f32,
    pub reserved: u32,
}

/// What a notice is about. Ignore kinds that you do not know.
pub type HeftNoticeKind = u32;
/// The body left the world's bounds and is now suspended, with the velocity that it had.
pub const HEFT_NOTICE_LEFT_BOUNDS: HeftNoticeKind = 0;
/// The body's state stopped being finite. It is now suspended, at rest, where it last was.
pub const HEFT_NOTICE_NOT_FINITE: HeftNoticeKind = 1;
/// The work budget began to slow this body and those that touch it.
pub const HEFT_NOTICE_THROTTLED: HeftNoticeKind = 2;
/// The joint carried too much and was destroyed.
pub const HEFT_NOTICE_JOINT_BROKE: HeftNoticeKind = 3;

/// Something out of the ordinary happened to a body or a joint. The other handle is null.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftNotice {
    pub kind: HeftNoticeKind,
    pub reserved: u32,
    pub body: HeftBody,
    pub joint: HeftJoint,
    /// That of the body or the joint.
    pub user_data: u64,
}

/// The memory behind a world's latest frame.
#[derive(Default)]
pub(super) struct FrameBuffers {
    pub report: StepReport,
    bodies: Vec<HeftBodyUpdate>,
    characters: Vec<HeftCharacterUpdate>,
    touches: Vec<HeftTouch>,
    notices: Vec<HeftNotice>,
    hits: Vec<HeftHitEvent>,
}

const _: () = assert!(size_of::<HeftTouch>() == size_of::<TouchEvent>(), "touches are translated in place");

impl FrameBuffers {
    pub(super) fn translate(&mut self, world: &World) -> HeftFrame {
        // There can be megabytes of touches. `collect` translates them in place, and hands the last frame's memory back.
        let spent = std::mem::take(&mut self.touches).into_iter().filter_map(|_| None).collect();
        self.touches =
            std::mem::replace(&mut self.report.touches, spent).into_iter().map(|touch| (&touch).into()).collect();
        let (report, statistics) = (&self.report, world.statistics());
        HeftFrame {
            bodies: refill(&mut self.bodies, report.bodies.iter().map(Into::into)),
            characters: refill(&mut self.characters, report.characters.iter().map(Into::into)),
            touches: array_of(&self.touches),
            notices: refill(&mut self.notices, report.notices.iter().map(|notice| translate_notice(notice, world))),
            time_dilation: statistics.time_dilation,
            ticks: statistics.ticks,
            hits: refill(&mut self.hits, report.hits.iter().map(Into::into)),
        }
    }
}

fn refill<T>(buffer: &mut Vec<T>, records: impl Iterator<Item = T>) -> HeftArray {
    buffer.clear();
    buffer.extend(records);
    array_of(buffer)
}

fn array_of<T>(records: &[T]) -> HeftArray {
    HeftArray { records: records.as_ptr().cast(), count: records.len(), stride: size_of::<T>() }
}

fn translate_notice(notice: &Notice, world: &World) -> HeftNotice {
    let about = |kind, body: BodyId| {
        let user_data = world.body(body).map_or(0, |def| def.user_data);
        HeftNotice { kind, body: body.into(), user_data, ..HeftNotice::default() }
    };
    match *notice {
        Notice::LeftBounds(body) => about(HEFT_NOTICE_LEFT_BOUNDS, body),
        Notice::NotFinite(body) => about(HEFT_NOTICE_NOT_FINITE, body),
        Notice::Throttled(body) => about(HEFT_NOTICE_THROTTLED, body),
        Notice::JointBroke { joint, user_data } => {
            HeftNotice { kind: HEFT_NOTICE_JOINT_BROKE, joint: joint.into(), user_data, ..HeftNotice::default() }
        }
    }
}

impl From<&BodyUpdate> for HeftBodyUpdate {
    fn from(update: &BodyUpdate) -> Self {
        let &BodyUpdate { body, user_data, state, acceleration } = update;
        Self { body: body.into(), user_data, acceleration: acceleration.into(), reserved: 0, state: state.into() }
    }
}

impl From<BodyPart> for HeftBodyPart {
    fn from(part: BodyPart) -> Self {
        Self { body: part.body.into(), user_data: part.user_data, child: part.child, sensor: part.sensor.into() }
    }
}

impl From<&TouchEvent> for HeftTouch {
    fn from(touch: &TouchEvent) -> Self {
        Self {
            a: touch.a.into(),
            b: touch.b.into(),
            point: touch.point.into(),
            normal: touch.normal.into(),
            approach_speed: touch.approach_speed,
            began: touch.began.into(),
            reserved: 0,
        }
    }
}

impl From<&HitEvent> for HeftHitEvent {
    fn from(&HitEvent { a, b, point, normal, speed, impulse }: &HitEvent) -> Self {
        Self { a: a.into(), b: b.into(), point: point.into(), normal: normal.into(), speed, impulse, reserved: 0 }
    }
}
