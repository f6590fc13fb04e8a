//! Moving each awake body as the solver says.

use glam::{Quat, Vec3};

use super::{Bodies, BodySim, ChunkOutput};
use crate::math::{rotation_from_vector, rotation_to_vector};
use crate::physics::Notice;
use crate::physics::scene::Role;
use crate::physics::solver::SolverBody;
use crate::physics::tick::{CHUNK, Tick};

/// Nothing would stop a drifting body, so it is still only below this.
const STILL_ADRIFT_M_PER_S: f32 = 0.004;
/// A body that gains speed more slowly than this is steady.
const STEADY_M_PER_S2: f32 = 0.002;

/// How much of each tick's work enters a body's mean.
const WORK_SMOOTHING: f32 = 0.02;

/// A core is swept once it may be this share of its radius from where its contacts would have it. The rest of it is
/// then kept out of barriers.
pub(crate) const CORE_SHARE: f32 = 0.5;

/// A translation of the centre of mass, and a rotation vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Travel {
    pub moved: Vec3,
    pub turn: Vec3,
}

/// A move that contacts cannot vouch for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stray {
    pub body: u32,
    pub travel: Travel,
    /// How far some point may end from where the body's contacts would have it.
    pub doubt: f32,
    /// From the last moving barrier that changed the travel, and the last still one.
    pub checks: [Option<Check>; 2],
    pub work: u32,
}

/// A barrier's hold on one point of a body, which must go no slower than `speed` along the normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    pub normal: Vec3,
    pub arm: Vec3,
    pub speed: f32,
}

/// What a tick made of a body.
pub(crate) struct Outcome<'a> {
    /// Its state in the solver, if it went through that.
    pub solved: Option<&'a SolverBody>,
    pub work: u32,
    pub is_touching: bool,
    /// How deep the solver has left it in things that do not yield.
    pub sunk: f32,
}

impl Bodies {
    /// Moves the awake bodies but the strays, and notes those that must be stopped. `outcome` is asked for each place.
    pub fn integrate<'a>(&mut self, tick: &Tick<'_>, outcome: impl Fn(usize) -> Outcome<'a> + Sync) {
        debug_assert_eq!(self.summaries.len(), self.awake, "no body wakes between its forces and its motion");
        let awake = &mut self.all[..self.awake];
        let outputs = tick.executor.chunks_with(awake, CHUNK, &mut self.outputs, |start, bodies, output| {
            for (place, sim) in (start..).zip(bodies) {
                output.troubles.extend(sim.integrate(tick, &outcome(place), &mut output.strays));
            }
        });
        for ChunkOutput { troubles, strays, .. } in outputs {
            self.troubles.append(troubles);
            self.strays.append(strays);
        }
    }

    pub fn move_strays(&mut self, tick: &Tick<'_>) {
        for Stray { body, travel, checks, .. } in self.strays.drain(..) {
            let sim = &mut self.all[self.places[body as usize] as usize];
            for &check in checks.iter().flatten() {
                sim.take(check, rotation_from_vector(travel.turn) * sim.pose.rotation);
            }
            self.troubles.extend(sim.advance(tick, travel, rotation_from_vector(travel.turn)));
            if checks.iter().any(Option::is_some) {
                // Its contacts' separations no longer follow from the solver's travel.
                sim.odometer += f64::from(sim.size.radius);
                sim.suspect_until = sim.odometer + f64::from(sim.size.radius);
            }
        }
    }
}

impl BodySim {
    /// Returns why it must be stopped, if it must.
    #[inline]
    fn integrate(&mut self, tick: &Tick<'_>, outcome: &Outcome<'_>, strays: &mut Vec<Stray>) -> Option<Notice> {
        if self.role != Role::Character {
            self.note_work(outcome.work);
        }
        self.previous_pose = self.pose;
        if self.role == Role::Dynamic && outcome.solved.is_none() {
            // The budget has put its tick off.
            return None;
        }
        let doubt = std::mem::take(&mut self.doubt) + outcome.sunk;
        self.is_touching = outcome.is_touching || self.loads.is_borne;
        let unchanged = (self.linear_velocity, self.angular_velocity);
        let (velocity, travel) = match (outcome.solved, self.role) {
            (Some(body), _) => (body.velocity(), body.travel()),
            (None, Role::Character) => return None,
            (None, _) => {
                (unchanged, (self.motion, rotation_from_vector(self.angular_velocity * tick.clock.tick_seconds)))
            }
        };
        if !(velocity.0 + velocity.1 + travel.0 + travel.1.xyz()).length_squared().is_finite() {
            (self.linear_velocity, self.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
            return Some(Notice::NotFinite(tick.scene[self.body].id));
        }
        if self.role == Role::Character {
            // Its controller moves it, and takes this as a shove.
            self.linear_velocity = velocity.0;
            return None;
        }
        (self.linear_velocity, self.angular_velocity) = velocity;
        let (moved, turn) = (travel.0, rotation_to_vector(travel.1));
        // Contacts were found for the expected path.
        let doubt = doubt + moved.distance(self.motion) + (turn.length() * self.size.spin_radius).min(self.swing(turn));
        // Triangles that have sunk into something may find no contact with it.
        let doubt = if self.size.has_triangles || self.odometer < self.suspect_until { f32::MAX } else { doubt };
        if doubt <= CORE_SHARE * self.size.core_radius || self.role != Role::Dynamic {
            return self.advance(tick, Travel { moved, turn }, travel.1);
        }
        let seconds = 2.0 * tick.clock.tick_seconds;
        let moved = tick.settings.capped(moved / seconds, Vec3::ZERO).0 * seconds;
        strays.push(Stray { body: self.body, travel: Travel { moved, turn }, doubt, checks: [None; 2], work: 0 });
        None
    }

    #[inline]
    pub fn note_work(&mut self, work: u32) {
        self.work += (work as f32 - self.work) * if self.work == 0.0 { 1.0 } else { WORK_SMOOTHING };
    }

    /// An inelastic blow. Held back with its speed left, a body would stray the same way in every tick.
    fn take(&mut self, Check { normal, arm, speed }: Check, rotation: Quat) {
        let response = self.inertia.inverse_tensor(rotation) * arm.cross(normal);
        let closing = speed - normal.dot(self.linear_velocity + self.angular_velocity.cross(arm));
        let impulse = closing.max(0.0) / (self.inertia.inverse_mass + response.dot(arm.cross(normal)));
        self.linear_velocity += normal * (impulse * self.inertia.inverse_mass);
        self.angular_velocity += response * impulse;
    }

    /// `turned` is the travel's turn. Returns why it must be stopped, if it must.
    #[inline(always)]
    fn advance(&mut self, tick: &Tick<'_>, Travel { moved, turn }: Travel, turned: Quat) -> Option<Notice> {
        let (before, axis, moved) = (self.pose.rotation, self.rotation.z_axis, self.inertia.on_rails(moved));
        if moved != Vec3::ZERO || turn != Vec3::ZERO {
            let rotation = if turn == Vec3::ZERO { before } else { (turned * before).normalize() };
            self.set_center(self.center + moved.as_dvec3(), rotation);
        }
        let (distance, angle, swing) = (moved.length(), turn.length(), self.swing(turn));
        // A turn about a round body's axis moves no surface, but kept contacts err by its product with that axis's swing.
        let chord =
            if self.size.is_round { (axis.distance(self.rotation.z_axis) * angle).sqrt() } else { angle.min(2.0) };
        self.odometer += f64::from(distance + swing.min(chord * self.size.spin_radius));
        self.turn = turn;
        if self.role == Role::Dynamic {
            (self.linear_velocity, self.angular_velocity) =
                tick.settings.capped(self.inertia.on_rails(self.linear_velocity), self.angular_velocity);
            self.gauge_stillness(tick, distance + swing.min(angle * self.size.radius));
        }
        let (position, bounds) = (self.pose.position, tick.settings.bounds);
        let is_inside = position.cmpge(bounds.min.as_dvec3()) & position.cmple(bounds.max.as_dvec3());
        (!is_inside.all() && self.role != Role::Static).then(|| Notice::LeftBounds(tick.scene[self.body].id))
    }

    /// `distance` is how far its fastest point has gone.
    #[inline]
    fn gauge_stillness(&mut self, tick: &Tick<'_>, distance: f32) {
        let (settings, seconds) = (tick.settings, tick.clock.tick_seconds);
        let is_adrift = !self.is_touching;
        let limit = settings.tuning.sleep_speed.min(if is_adrift { STILL_ADRIFT_M_PER_S } else { self.size.radius });
        let is_pulled = is_adrift && (self.acceleration.length_squared() > 1.0e-8 || self.torque != Vec3::ZERO);
        let speed = distance / seconds;
        let is_gathering_speed = speed > std::mem::replace(&mut self.last_speed, speed) + STEADY_M_PER_S2 * seconds;
        self.gathering_seconds = if is_gathering_speed { self.gathering_seconds + seconds } else { 0.0 };
        self.still_seconds = if speed < limit && !is_pulled { self.still_seconds + seconds } else { 0.0 };
    }
}
