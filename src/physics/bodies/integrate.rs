//! Moving each awake body as the solver says.

use glam::{Quat, Vec3};

use super::walls::{STRAY_SHARE, Walls};
use super::{Bodies, BodySim, ChunkOutput};
use crate::math::{rotation_from_vector, rotation_to_vector};
use crate::physics::scene::Role;
use crate::physics::solver::SolverBody;
use crate::physics::tick::{CHUNK, Clock, Tick};
use crate::physics::{Notice, WorldSettings};

/// Nothing would stop a drifting body, so it is still only below this.
const STILL_ADRIFT_M_PER_S: f32 = 0.004;
/// A body that gains speed more slowly than this is steady.
const STEADY_M_PER_S2: f32 = 0.002;

/// How much of each tick's work enters a body's mean.
const WORK_SMOOTHING: f32 = 0.02;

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
    /// Moves the awake bodies, and notes those that must be stopped. `outcome` is asked for each one's place.
    pub fn integrate<'a>(&mut self, tick: &Tick<'_>, gliding: &[u32], outcome: impl Fn(usize) -> Outcome<'a> + Sync) {
        debug_assert_eq!(self.summaries.len(), self.awake, "no body wakes between its forces and its motion");
        let (walls, awake) = (
            Walls { scene: tick.scene, gliding, up: -tick.settings.gravity.normalize_or_zero() },
            &mut self.all[..self.awake],
        );
        let outputs = tick.executor.chunks_with(awake, CHUNK, &mut self.outputs, |start, bodies, output| {
            for (place, sim) in (start..).zip(bodies) {
                output.troubles.extend(sim.integrate(tick, walls, &outcome(place)));
            }
        });
        outputs.iter_mut().for_each(|ChunkOutput { troubles, .. }| self.troubles.append(troubles));
    }
}

impl BodySim {
    /// Returns why it must be stopped, if it must.
    #[inline]
    fn integrate(&mut self, tick: &Tick<'_>, walls: Walls<'_>, outcome: &Outcome<'_>) -> Option<Notice> {
        self.work += (outcome.work as f32 - self.work) * if self.work == 0.0 { 1.0 } else { WORK_SMOOTHING };
        (self.is_touching, self.previous_pose) = (outcome.is_touching, self.pose);
        let unchanged = (self.linear_velocity, self.angular_velocity);
        let (velocity, travel) = match (outcome.solved, self.role) {
            (Some(body), _) => (body.velocity(), body.travel()),
            (None, Role::Character) => return None,
            (None, Role::Dynamic) => (unchanged, Default::default()),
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
        self.advance(travel, outcome.sunk, walls, tick.settings, tick.clock);
        let (position, bounds) = (self.pose.position, tick.settings.bounds);
        let is_inside = position.cmpge(bounds.min.as_dvec3()) & position.cmple(bounds.max.as_dvec3());
        (!is_inside.all() && self.role != Role::Static).then(|| Notice::LeftBounds(tick.scene[self.body].id))
    }

    #[inline]
    fn advance(
        &mut self,
        (mut moved, mut turned): (Vec3, Quat),
        sunk: f32,
        walls: Walls<'_>,
        settings: &WorldSettings,
        clock: Clock,
    ) {
        let seconds = clock.tick_seconds;
        let mut turn = rotation_to_vector(turned);
        // Contacts were found for the expected path. Whatever has come of that, no wall is crossed.
        let stray = moved.distance(self.motion) + turn.length() * self.size.spin_radius + sunk;
        if self.role == Role::Dynamic && stray > STRAY_SHARE * self.size.inner_radius && self.size.inner_radius > 0.0 {
            moved = settings.capped(moved / (2.0 * seconds), Vec3::ZERO).0 * (2.0 * seconds);
            if let Some(allowed) = walls.limit(self, [moved, turn], stray) {
                // Its contacts' separations no longer follow from the solver's travel.
                self.odometer += f64::from(moved.length() + self.size.radius);
                ([moved, turn], turned) = (allowed, rotation_from_vector(allowed[1]));
            }
        }
        let (before, axis) = (self.pose.rotation, self.rotation.z_axis);
        if moved != Vec3::ZERO || turn != Vec3::ZERO {
            let rotation = if turn == Vec3::ZERO { before } else { (turned * before).normalize() };
            self.set_center(self.center + moved.as_dvec3(), rotation);
        }
        let (distance, angle) = (moved.length(), turn.length());
        let chord = if self.size.is_round { axis.distance(self.rotation.z_axis) } else { angle.min(2.0) };
        self.odometer += f64::from(distance + chord * self.size.spin_radius);
        self.turn = turn;
        if self.role != Role::Dynamic {
            return;
        }
        (self.linear_velocity, self.angular_velocity) = settings.capped(self.linear_velocity, self.angular_velocity);

        let is_adrift = !self.is_touching;
        let limit = settings.tuning.sleep_speed.min(if is_adrift { STILL_ADRIFT_M_PER_S } else { self.size.radius });
        let is_pulled = is_adrift && (self.acceleration.length_squared() > 1.0e-8 || self.torque != Vec3::ZERO);
        let speed = (distance + angle * self.size.radius) / seconds;
        let is_gathering_speed = speed > std::mem::replace(&mut self.last_speed, speed) + STEADY_M_PER_S2 * seconds;
        self.gathering_seconds = if is_gathering_speed { self.gathering_seconds + seconds } else { 0.0 };
        self.still_seconds = if speed < limit && !is_pulled { self.still_seconds + seconds } else { 0.0 };
    }
}
