//! An agent's velocity for the next step: along its route, and round what moves.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use super::{Agent, REVIEW_S, Surroundings};
use crate::math::Aabb;
use crate::navigation::avoidance::{HORIZON_S, Obstacle, dodge};
use crate::navigation::view::View;
use crate::navigation::walk::{LAG_S, footing};
use crate::navigation::{AgentDef, PathStatus, Task, Traversal};
use crate::physics::CharacterId;

/// It steers round no more than this many things.
const MOST_OBSTACLES: usize = 12;
const MOST_SIGHT_M: f32 = 10.0;
/// The work of choosing a way round one.
const OBSTACLE_WORK: u64 = 10;

impl Agent {
    pub(super) fn steer(&mut self, around: &Surroundings<'_>, feet: DVec3, view: &mut View) -> Vec2 {
        let (def, seconds, halts) = (self.def, around.seconds, self.halts());
        let mut pace = def.speed;
        if def.traversal != Traversal::Even && !around.mesh.volumes.read().is_empty() {
            let cost = footing(view, feet).map_or(1.0, |place| view.cost(place.node) as f32);
            pace *= if def.traversal == Traversal::Fast { cost } else { cost.recip() };
        }
        let mut speed = pace.min(def.max_speed).min(self.velocity.length() + def.acceleration * seconds);
        if matches!(self.errand.task, Task::Brake) {
            speed = self.velocity.length() - def.deceleration * seconds;
            if speed <= 0.0 || self.errand.walk.is_none() {
                self.assign(Task::Stop);
            }
        }
        let Some(walk) = &mut self.errand.walk else { return Vec2::ZERO };
        let (last_speed, long) = (if halts { 0.0 } else { f64::from(def.turn_speed.min(2.0)) }, f64::from(seconds));
        let speed = walk.safe_speed(feet, &def, speed.into(), last_speed, long);
        let mut wanted = (walk.stride(feet, speed * long, view.gauge.cell.into()) / long).as_vec2();
        if wanted == Vec2::ZERO {
            return wanted;
        }
        let ahead = wanted * (seconds + LAG_S as f32) + wanted.normalize() * def.profile.radius;
        if walk.route.tiles.is_empty() && view.is_barred_at(feet.xy() + ahead.as_dvec2()) {
            self.fail(PathStatus::Barred);
            return Vec2::ZERO;
        }
        let obstacles = obstacles(around, self.character, &def, feet, pace);
        if obstacles.is_empty() {
            return wanted;
        }
        let mut place = None;
        let mut has_room = |view: &mut View, velocity: Vec2| {
            let way: DVec2 = (velocity * (seconds + REVIEW_S / 2.0)).as_dvec2();
            place
                .get_or_insert_with(|| footing(view, feet))
                .is_some_and(|at| view.trace(at, at.point + way, |_, _, _, _| {}).is_some())
        };
        self.errand.stall.retreat -= seconds;
        if self.errand.stall.retreat > 0.0 {
            let ways = [-wanted.perp(), wanted.perp(), -wanted];
            wanted = ways.into_iter().find(|&way| has_room(view, way)).unwrap_or(wanted);
            (walk.has_strayed, self.errand.stall.least) = (true, f64::MAX);
        }
        // It will have turned by the time that it is well past its next corner.
        let corner = feet.xy().distance(walk.route.points[walk.next].xy()) as f32;
        let horizon = (corner / pace + 2.0 * seconds).min(HORIZON_S.max(2.0 * seconds));
        let Some(other) = dodge(wanted, self.velocity, horizon, &obstacles, |velocity| has_room(view, velocity)) else {
            return wanted;
        };
        view.work += OBSTACLE_WORK * obstacles.len() as u64;
        walk.has_strayed = true;
        other
    }
}

fn obstacles(around: &Surroundings<'_>, own: CharacterId, def: &AgentDef, feet: DVec3, pace: f32) -> Vec<Obstacle> {
    let (mut found, profile) = (Vec::new(), def.profile);
    if def.avoids_agents || def.avoids_others {
        // What it can step onto, or stands on, is no obstacle.
        let (reach, low) =
            (Vec2::splat(profile.radius + 1.0 + (pace * HORIZON_S).min(MOST_SIGHT_M)), 0.1 * profile.height);
        let region = Aabb { min: (-reach).extend(low), max: reach.extend(profile.height) }.offset(feet);
        _ = around.mesh.world.visit_movers(own.body(), &region, MOST_OBSTACLES, |body, aabb, velocity, is_round| {
            let is_avoided = if is_round && (around.is_agent)(body) { def.avoids_agents } else { def.avoids_others };
            let (center, half_extents) = ((aabb.center().as_dvec3() - feet).xy().as_vec2(), aabb.half_extents().xy());
            // It is on, in or under something large, whose box says nothing.
            let is_inside = !is_round && center.abs().cmplt(half_extents).all();
            if is_avoided && aabb.overlaps(&region) && !is_inside {
                found.push(Obstacle {
                    center,
                    half_extents: half_extents + profile.radius,
                    velocity: velocity.xy(),
                    is_round,
                });
            }
        });
    }
    found
}
