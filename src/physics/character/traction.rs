//! The momentum that a character trades with a loose body that it stands on.
//!
//! Its proxy carries its weight into the solver, whose contact with the floor has no friction. What the feet add by
//! gripping is found here, as the impulse of an inelastic collision at one point (Mirtich 1996).

use glam::{DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Controller, Footing, Surroundings};

/// A floor moves with what holds it if the solver leaves no more than this between them.
const ROUNDING_M_PER_S: f32 = 0.02;

/// A dynamic body, at the point where a character stands on it.
pub(crate) struct Bearer {
    /// At the end of the tick.
    pub velocity: Vec3,
    /// The velocity that the point gains from a unit impulse.
    pub mobility: Mat3,
    /// If it leans on something or is driven, and so can pass a thrust on: the velocity of what holds it.
    pub holder: Option<Vec3>,
    /// The share of the character's weight that can be passed on so, sideways.
    pub friction: f32,
}

/// What passes between the feet and the floor in one tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Traction {
    /// The velocity that the character has given itself by its legs.
    pub effort: Vec3,
    /// The velocity that the solver gave its proxy along the floor's normal, in m/s.
    pub borne: f32,
    /// How much the floor's mean velocity in the tick exceeds the one that it ends with.
    pub lag: Vec3,
    /// The body that is owed an impulse, the point, and the impulse.
    pub reaction: Option<(u32, DVec3, Vec3)>,
}

impl Controller {
    /// Takes up the motion of a floor whose mean velocity under the feet is `mean`, as far as their masses allow.
    pub(super) fn grip(&mut self, footing: &Footing, mean: Vec3, around: &impl Surroundings, dt: f32) {
        let (point, normal) = (self.state.position + footing.offset.as_dvec3(), footing.normal);
        let Some(mut floor) = around.bearer(footing.body, point) else {
            self.gait.carry = mean;
            return;
        };
        // A light body that is pinned under the feet ends each tick with some velocity, and yet goes nowhere.
        if floor.holder.is_some_and(|holder| mean.distance_squared(holder) < floor.velocity.distance_squared(holder)) {
            floor.velocity = mean;
        }
        // The solver has settled the motion along the normal, and a floor that drops away is followed at gravity's
        // pace.
        let (fall, borne) = (around.gravity() * dt, self.traction.borne);
        let rise = (floor.velocity - self.gait.carry).dot(normal);
        let carry = self.gait.carry + normal * rise.max(borne.min(fall.dot(normal))).min(borne.max(0.0));
        let slid = carry + fall.reject_from_normalized(normal);
        // Of a difference in velocity, this is the character's part: all on a heavy floor, and none on a light one.
        let share = (Mat3::IDENTITY + floor.mobility * self.def.mass).as_dmat3().inverse().as_mat3();
        if !share.is_finite() {
            return;
        }
        let (gripped, thrust) = (share * (floor.velocity - slid), share * self.traction.effort);
        self.gait.carry = floor.holder.map_or(slid + gripped + thrust - self.traction.effort, |holder| {
            // The holder can draw the character toward its own velocity, and keep up with it as far as friction goes.
            let (own, floors) = (slid - holder, floor.velocity - holder);
            let is_drawn = floors.distance(0.5 * own) <= 0.5 * own.length() + ROUNDING_M_PER_S;
            if is_drawn || carry.distance(floor.velocity) <= floor.friction * fall.length() {
                return floor.velocity;
            }
            // Its feet stay on the floor, so it gathers no speed by a fall that it does not make.
            (slid + gripped).max(Vec3::MIN.with_z(floor.velocity.z.min(holder.z)))
        });
        self.traction.lag = share * (mean - floor.velocity);
        self.traction.reaction = Some((footing.body, point, (gripped + thrust) * -self.def.mass));
    }

    /// The impulse that its feet gave a body in the last tick, with the body and the point. It is handed over once.
    pub fn take_reaction(&mut self) -> Option<(u32, DVec3, Vec3)> {
        self.traction.reaction.take()
    }

    /// The body that bears it, and the part of `gravity` that presses it squarely on that.
    pub fn weight_on(&self, gravity: Vec3) -> Option<(u32, Vec3)> {
        self.footing.map(|footing| (footing.body, gravity.project_onto_normalized(footing.normal)))
    }
}
