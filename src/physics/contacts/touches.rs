//! Which parts touch, kept apart from the solver's manifolds so that sleep and reshaping end no touch.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::context::PairContext;
use super::manifolds::Contact;
use super::pairs::Pair;
use super::{Contacts, TOUCH_SHARE};
use crate::math::simd::prefetch;
use crate::physics::bodies::Bodies;
use crate::physics::scene::{Role, Scene};
use crate::physics::solver::ContactManifold;
use crate::physics::tick::Tick;
use crate::physics::{BodyPart, TouchEvent};

/// A touch that has begun lasts until the gap is this share of the margin, so that a jostled one does not flicker.
const RELEASE_SHARE: f32 = 0.75;

/// What a pair's touches come to, so that most ticks need not read them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum TouchState {
    #[default]
    None,
    /// Two convex shapes that are close, but have not begun to touch.
    Near,
    /// Some touch may have a beginning or an end to report.
    News,
    Reported,
    /// Two convex shapes that have begun to touch. While they stay close there is nothing to tell.
    Steady,
}

/// Two parts that are close.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Touch {
    user_data: [u64; 2],
    children: [u32; 2],
    arm: Vec3,
    /// The gap, less that of its manifold.
    extra_gap: f32,
    margin: f32,
    manifold: Option<u16>,
    sensors: [bool; 2],
    is_close: bool,
    has_begun: bool,
}

impl TouchState {
    #[inline]
    pub fn may_change(self) -> bool {
        matches!(self, Self::Near | Self::News)
    }
}

impl Touch {
    fn parts(&self, bodies: [u32; 2], scene: &Scene) -> [BodyPart; 2] {
        [0, 1].map(|side| BodyPart {
            body: scene[bodies[side]].id,
            user_data: self.user_data[side],
            child: self.children[side],
            sensor: self.sensors[side],
        })
    }

    fn end(&self, bodies: [u32; 2], scene: &Scene) -> TouchEvent {
        let [a, b] = self.parts(bodies, scene);
        TouchEvent { a, b, ..TouchEvent::default() }
    }
}

impl Pair {
    /// The parts of each touch that has begun and not ended.
    pub fn touching(&self, scene: &Scene) -> impl Iterator<Item = [BodyPart; 2]> {
        self.touches.iter().filter(|touch| touch.has_begun).map(|touch| touch.parts(self.bodies, scene))
    }

    pub(super) fn ends_of_touches(&self, scene: &Scene) -> impl Iterator<Item = TouchEvent> {
        self.touching(scene).map(|[a, b]| TouchEvent { a, b, ..TouchEvent::default() })
    }
}

/// Matches a pair's touches to its new contacts. A character's are its controller's business.
#[inline]
pub(super) fn renew(pair: &mut Pair, context: &PairContext<'_>, contacts: &[Contact]) {
    let [a, b] = context.sides.each_ref().map(|side| side.collider);
    if b.role == Role::Character {
        return;
    }
    // A pair of many pieces passes for one of two while it has forgotten them.
    if let ([only @ Contact { manifold: Some(_), .. }], true) = (contacts, pair.pieces.is_empty()) {
        let gap = only.deepest.separation - only.normal.dot(context.motion).min(0.0);
        let stays = pair.touch_state == TouchState::Steady && gap < RELEASE_SHARE * context.margin;
        if stays || pair.touch_state == TouchState::Near {
            return;
        }
    }
    let touches = &mut pair.touches;
    touches.iter_mut().for_each(|touch| touch.is_close = false);
    let gap = |touch: &Touch| {
        touch.manifold.map_or(0.0, |manifold| pair.manifolds[manifold as usize].least_separation() + touch.extra_gap)
    };
    // Of two touches between the same parts, the closer is kept.
    let merge = |other: &mut Touch, kept: &mut Touch| {
        let is_same = other.user_data == kept.user_data;
        if is_same {
            let has_begun = kept.has_begun || other.has_begun;
            let is_closer = other.is_close && (!kept.is_close || gap(other) < gap(kept));
            *kept = Touch { has_begun, ..if is_closer { *other } else { *kept } };
        }
        is_same
    };
    for contact in contacts {
        let (parts, deepest) = ([a.part(contact.children[0]), b.part(contact.children[1])], contact.deepest);
        let is_crossing = deepest.separation < contact.normal.dot(context.motion).max(0.0);
        if contact.manifold.is_none() && !is_crossing {
            continue;
        }
        let mut touch = Touch {
            user_data: parts.map(|part| part.user_data),
            children: contact.children,
            arm: deepest.arm,
            margin: context.margin,
            extra_gap: contact.manifold.map_or(0.0, |(_, extra_gap)| extra_gap),
            manifold: contact.manifold.map(|(manifold, _)| manifold),
            sensors: parts.map(|part| part.sensor),
            is_close: true,
            has_begun: false,
        };
        if !touches.last_mut().is_some_and(|last| merge(&mut touch, last)) {
            touches.push(touch);
        }
    }
    touches.sort_unstable_by_key(|touch| touch.user_data);
    touches.dedup_by(merge);
    pair.touch_state = if touches.is_empty() { TouchState::None } else { TouchState::News };
}

/// Reports beginnings at once and ends only when `may_end`, so that a step tells of each touch at most once.
fn review(pair: &mut Pair, scene: &Scene, bodies: &Bodies, may_end: bool, events: &mut Vec<TouchEvent>) {
    let Pair { bodies: ends, manifolds, touches, touch_state, pieces, .. } = pair;
    let mut has_news = false;
    touches.retain_mut(|touch| {
        let manifold = touch.manifold.filter(|_| touch.is_close).map(|manifold| &manifolds[manifold as usize]);
        let reach = touch.margin * if touch.has_begun { RELEASE_SHARE } else { TOUCH_SHARE };
        let is_touching = manifold.map_or(touch.is_close, |manifold| {
            touch.extra_gap + if manifold.was_pressed() { 0.0 } else { manifold.least_separation() } < reach
        });
        if is_touching && !touch.has_begun {
            // A touch that was only near has not kept its own point up to date.
            let arm = manifold.filter(|_| pieces.is_empty()).map_or(touch.arm, ContactManifold::deepest_arm);
            let point = bodies[ends[0]].center + arm.as_dvec3();
            let (normal, approach_speed) = manifold.map_or((touch.arm.normalize_or(Vec3::Z), 0.0), |manifold| {
                (manifold.normal(), manifold.approach_speed())
            });
            events.push(TouchEvent { began: true, point, normal, approach_speed, ..touch.end(*ends, scene) });
            touch.has_begun = true;
        } else if !is_touching && touch.has_begun && may_end {
            events.push(touch.end(*ends, scene));
            touch.has_begun = false;
        }
        let is_kept = touch.is_close || touch.has_begun;
        has_news |= is_kept && !is_touching;
        is_kept
    });
    *touch_state = match touches[..] {
        [] => TouchState::None,
        [Touch { has_begun: false, manifold: Some(_), .. }] if pieces.is_empty() => TouchState::Near,
        _ if has_news => TouchState::News,
        [Touch { manifold: Some(_), .. }] if pieces.is_empty() => TouchState::Steady,
        _ => TouchState::Reported,
    };
}

impl Contacts {
    pub fn report_touches(&mut self, tick: &Tick<'_>, bodies: &Bodies) {
        const AHEAD: usize = 6;
        // No touch begins across a wider gap than this.
        let nearest_unseen = TOUCH_SHARE * tick.settings.tuning.contact_margin;
        let (places, pairs) = (&self.found.newsworthy, self.pairs.active_mut());
        for (index, &place) in places.iter().enumerate() {
            if let Some(soon) = places.get(index + AHEAD).map(|&place| &pairs[place as usize]) {
                if soon.touch_state == TouchState::News {
                    soon.touches.first().into_iter().for_each(prefetch);
                }
                soon.manifolds.first().into_iter().for_each(ContactManifold::prefetch_state);
            }
            let pair = &mut pairs[place as usize];
            if pair.touch_state == TouchState::News
                || pair
                    .manifolds
                    .iter()
                    .any(|manifold| manifold.was_pressed() || manifold.least_separation() < nearest_unseen)
            {
                review(pair, tick.scene, bodies, tick.is_last, &mut self.events);
            }
        }
    }

    /// Makes a pair dormant, once it has reported what it still owes.
    pub fn deactivate_pair(&mut self, scene: &Scene, bodies: &Bodies, id: u32) {
        let pair = &mut self.pairs[id];
        if pair.touch_state.may_change() {
            review(pair, scene, bodies, true, &mut self.events);
        }
        self.pairs.set_active(id, false);
    }
}
