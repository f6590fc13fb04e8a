//! The solver starts each contact from its last force. Once a great load is gone, that force would throw what bore it.

use super::Simulation;
use crate::physics::scene::Role;
use crate::physics::solver::ContactManifold;

/// The solver takes back within a tick a stale force that would give a body less than this acceleration.
const HARMLESS_M_PER_S2: f32 = 50.0;

impl Simulation {
    /// Unloads the contacts of a body that has gone or become lighter, and then those of each body that felt that.
    pub(super) fn relieve(&mut self, body: u32) {
        let start = self.scratch.len();
        self.scratch.push(body);
        while self.scratch.len() > start {
            let Some(body) = self.scratch.pop() else { break };
            self.pairs.for_each_of(body, |pair| {
                let load: f32 = pair.manifolds.iter().map(ContactManifold::load).sum();
                let other = self.sims.get(pair.other(body)).filter(|other| other.role == Role::Dynamic);
                let felt = other.filter(|other| load * other.inertia.inverse_mass > HARMLESS_M_PER_S2);
                self.scratch.extend(felt.map(|other| other.body));
                pair.manifolds.iter_mut().for_each(ContactManifold::unload);
            });
        }
    }
}
