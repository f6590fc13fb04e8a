//! The solver starts each contact from its last force. Once a great load is gone, that force would throw what bore it.

use super::Contacts;
use super::pairs::Pair;
use crate::physics::bodies::Bodies;
use crate::physics::scene::Role;
use crate::physics::solver::ContactManifold;

/// The solver takes back within a tick a stale force that would give a body less than this acceleration.
const HARMLESS_M_PER_S2: f32 = 50.0;

impl Contacts {
    /// Unloads the contacts of a body that has gone or become lighter, and then those of each body that felt that.
    /// Returns the number of pairs that it went over.
    pub fn relieve(&mut self, bodies: &Bodies, body: u32) -> u32 {
        let mut visited = 0;
        self.unrelieved.push(body);
        while let Some(body) = self.unrelieved.pop() {
            // Each of a body's loaded pairs may name it, and in a throng it has hundreds to go over.
            if !self.relieved.insert(body) {
                continue;
            }
            visited += self.pairs.count_of(body);
            let fetch = |pair: &Pair| pair.manifolds.first().into_iter().for_each(ContactManifold::prefetch_state);
            self.pairs.stream(body, fetch, |pairs, id| {
                let pair = &mut pairs[id];
                let load: f32 = pair.manifolds.iter().map(ContactManifold::load).sum();
                let other = bodies.get(pair.other(body)).filter(|other| other.role == Role::Dynamic);
                let felt = other.filter(|other| load * other.inertia.inverse_mass > HARMLESS_M_PER_S2);
                self.unrelieved.extend(felt.map(|other| other.body));
                pair.manifolds.iter_mut().for_each(ContactManifold::unload);
            });
        }
        self.relieved.clear();
        visited
    }
}
