//! Asking the caller's hooks, or a recording of what they said.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Contacts;
use super::pairs::Hook;
use crate::physics::bodies::Bodies;
use crate::physics::scene::Scene;
use crate::physics::{ContactHooks, ContactResponse, PendingContact};

/// The number of a question in its step, and an answer that was not the usual one. A pair that is refused has none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Answer(pub u64, pub Option<ContactResponse>);

#[derive(Default)]
pub(crate) struct Hooks {
    pub live: Option<Arc<dyn ContactHooks>>,
    /// Those of this step, in order. Without live hooks, a replay puts them here beforehand.
    pub answers: Vec<Answer>,
    pub asked: u64,
}

impl std::fmt::Debug for Hooks {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.answers.fmt(formatter)
    }
}

impl Hooks {
    /// Gives the answer, if it is not the usual one.
    fn ask(
        &mut self,
        ask: impl FnOnce(&dyn ContactHooks) -> Option<Option<ContactResponse>>,
    ) -> Option<Option<ContactResponse>> {
        self.asked += 1;
        match &self.live {
            Some(hooks) => ask(&**hooks).inspect(|&answer| self.answers.push(Answer(self.asked, answer))),
            None => self.answers.binary_search_by_key(&self.asked, |answer| answer.0).ok().map(|at| self.answers[at].1),
        }
    }
}

impl Contacts {
    /// Of the active pairs that this tick has yet to collide.
    pub fn filter_pairs(&mut self, scene: &Scene, hooks: &mut Hooks) {
        if self.pairs.hooked == 0 {
            return;
        }
        for pair in self.pairs.active_mut()[self.found.visited..].iter_mut().filter(|pair| pair.hook != Hook::None) {
            let [a, b] = pair.bodies.map(|body| scene[body].whole());
            let is_refused = hooks.ask(|hooks| (!hooks.may_collide(a, b)).then_some(None)).is_some();
            if is_refused != (pair.hook == Hook::Refused) {
                pair.hook = if is_refused { Hook::Refused } else { Hook::Allowed };
                pair.invalidate();
            }
        }
    }

    pub fn modify_contacts(&mut self, scene: &Scene, bodies: &Bodies, hooks: &mut Hooks) {
        if self.pairs.hooked == 0 {
            return;
        }
        self.found.edges.retain(|edge| {
            let pair = &mut self.pairs.active_mut()[edge.pair as usize];
            if pair.hook == Hook::None {
                return true;
            }
            let manifold = &pair.manifolds[edge.manifold as usize];
            let (friction, restitution, slide) = (manifold.friction(), manifold.restitution(), manifold.slide());
            let usual = ContactResponse { enabled: true, friction, restitution, slide };
            let answer = hooks.ask(|hooks| {
                let ([a, b], point) = (pair.parts(manifold, scene), pair.point(manifold.deepest_arm(), bodies));
                let [first, second] =
                    pair.bodies.map(|body| bodies.get(body).map_or(Vec3::ZERO, |sim| sim.velocity_at(point)));
                let (normal, separation, mut response) = (manifold.normal(), manifold.least_separation(), usual);
                let contact = PendingContact { a, b, point, normal, separation, relative_velocity: first - second };
                hooks.modify_contact(&contact, &mut response);
                (response != usual && response.validate().is_ok()).then_some(Some(response))
            });
            let Some(response) = answer.flatten() else { return true };
            // The next tick is to start from what the materials say.
            pair.good_until = f64::NEG_INFINITY;
            let manifold = &mut pair.manifolds[edge.manifold as usize];
            manifold.set_response(response.friction, response.restitution);
            manifold.set_slide(response.slide);
            if !response.enabled {
                manifold.release();
            }
            response.enabled
        });
    }
}
