//! The solver starts each contact from its last force. Once a great load is gone, that force would throw what bore it.

use super::Contacts;
use super::pairs::Pair;
use crate::physics::bodies::Bodies;
use crate::physics::scene::Role;
use crate::physics::solver::ContactManifold;

/// The solver takes back within a tick a stale force that would give a body less than this acceleration.
const HARMLESS_M_PER_S2: f32 = 50.0;

impl Pair {
    pub(super) fn prefetch_load(&self) {
        self.manifolds.first().into_iter().for_each(ContactManifold::prefetch_state);
    }

    /// The other body, if it would be thrown by what it has borne of this one.
    pub(super) fn bearer_of(&self, body: u32, bodies: &Bodies) -> Option<u32> {
        let load: f32 = self.manifolds.iter().map(ContactManifold::load).sum();
        let other = (load > 0.0).then(|| bodies.get(self.other(body))).flatten()?;
        (other.role == Role::Dynamic && load * other.inertia.inverse_mass > HARMLESS_M_PER_S2).then_some(other.body)
    }
}

impl Contacts {
    /// Unloads the contacts of a body that has moved or become lighter, and then those of each body that felt that.
    /// Returns the number of pairs that it went over.
    pub fn relieve(&mut self, bodies: &Bodies, body: u32) -> u32 {
        let visited = self.spread_relief(bodies, body);
        self.relieved.clear();
        visited
    }

    /// Relieves what bore the bodies that have gone, and tells `charge` of each with the pairs that it went over. This
    /// waits for the step, since by then many of the bearers may have gone as well.
    pub fn relieve_bearers(&mut self, bodies: &Bodies, mut charge: impl FnMut(u32, u32)) {
        while let Some(body) = self.bearers.pop() {
            if self.pairs.count_of(body) > 0 {
                charge(body, self.spread_relief(bodies, body));
            }
        }
        self.relieved.clear();
    }

    /// A body that the budget holds weighs on nothing, so this relieves those that bore it and still `run`. Returns the
    /// number of pairs that it went over.
    pub fn relieve_of_held(&mut self, bodies: &Bodies, runs: impl Fn(u32) -> bool) -> u32 {
        let mut visited = 0;
        for index in 0..self.found.edges.len() {
            let edge = self.found.edges[index];
            let sides = edge.bodies.map(&runs);
            let held = usize::from(sides[0]);
            let is_dynamic = |body: u32| bodies.get(body).is_some_and(|sim| sim.role == Role::Dynamic);
            // What lies on a held body needs its force as much as before.
            let may_bear = edge.manifold == 0 && edge.bearing.upper() != Some(1 - held);
            if sides[0] != sides[1] && may_bear && is_dynamic(edge.bodies[held]) {
                let bearer = self.pairs.active()[edge.pair as usize].bearer_of(edge.bodies[held], bodies);
                visited += bearer.map_or(0, |bearer| self.spread_relief(bodies, bearer));
            }
        }
        self.relieved.clear();
        visited
    }

    fn spread_relief(&mut self, bodies: &Bodies, body: u32) -> u32 {
        let mut visited = 0;
        self.unrelieved.push(body);
        while let Some(body) = self.unrelieved.pop() {
            // Each of a body's loaded pairs may name it, and in a throng it has hundreds to go over.
            if !self.relieved.insert(body) {
                continue;
            }
            visited += self.pairs.count_of(body);
            self.pairs.stream(body, Pair::prefetch_load, |pairs, id| {
                self.unrelieved.extend(pairs[id].bearer_of(body, bodies));
                pairs[id].manifolds.iter_mut().for_each(ContactManifold::unload);
            });
        }
        visited
    }
}
