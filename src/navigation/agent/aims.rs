//! Where each task sends an agent next.

use glam::{DVec3, Vec3};

use super::{Agent, SPOT_M};
use crate::math::{Aabb, Pose};
use crate::navigation::search::{Aim, EYE_SHARE};
use crate::navigation::view::View;
use crate::navigation::{PathStatus, Pursuit, Task};

/// The height of a target's eyes.
const WATCHER_M: f64 = 1.7;

impl Agent {
    /// What to search for now, if anything.
    pub(super) fn choose(&mut self, feet: DVec3, is_due: bool, view: &mut View) -> Option<Aim> {
        let eyes = |feet: DVec3| feet + DVec3::Z * (EYE_SHARE * f64::from(self.def.profile.height));
        match (&self.errand.task, self.target) {
            (Task::Stop | Task::Brake, _) => None,
            (Task::Pursue(_) | Task::Evade, None) => {
                self.finish(PathStatus::TargetGone);
                None
            }
            (&Task::Pursue(pursuit), Some((target, velocity))) => {
                let is_seen = !pursuit.needs_sight || (is_due && view.sees(eyes(feet), eyes(target.position)));
                self.pursue(feet, pursuit, target, velocity).filter(|_| is_seen)
            }
            (Task::Evade, Some((target, _))) if is_due => {
                let (watcher, own) = (target.position + DVec3::Z * WATCHER_M, eyes(feet));
                let is_seen = view.sees(watcher, own);
                if !is_seen && self.errand.aim.is_none() {
                    self.say_once(PathStatus::Hidden);
                } else if is_seen && self.errand.said == Some(PathStatus::Hidden) {
                    self.say_once(PathStatus::Spotted);
                }
                let is_planned = matches!(self.errand.aim, Some(Aim::Hidden(old)) if old.distance(watcher) < SPOT_M);
                (is_seen && !is_planned).then_some(Aim::Hidden(watcher))
            }
            (Task::Evade, _) => None,
            _ if self.errand.aim.is_some() => None,
            (&(Task::GoTo(point) | Task::GoStraightTo(point)), _) => Some(Aim::At(point)),
            (Task::Patrol { points, .. }, _) => Some(Aim::At(points[self.errand.waypoint % points.len()])),
            (&Task::Flee { from, distance }, _) => Some(Aim::Away { from, distance: distance.into() }),
            (&Task::Wander { center, half_extents, .. }, _) => {
                let bounds = Aabb::around(center.as_vec3(), half_extents).swept(Vec3::NEG_Z * self.def.profile.height);
                Some(Aim::Within(center + (self.scatter() * half_extents).as_dvec3(), bounds))
            }
        }
    }

    fn scatter(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| 2.0 * self.random.f32() - 1.0))
    }

    fn pursue(&mut self, feet: DVec3, pursuit: Pursuit, target: Pose, velocity: Vec3) -> Option<Aim> {
        const MOST_LEAD_S: f32 = 3.0;
        let goal = target.point(pursuit.offset + self.errand.fuzz);
        let tolerance =
            f64::from(if pursuit.tolerance > 0.0 { pursuit.tolerance } else { self.def.profile.radius + 0.75 });
        let (gap, has_arrived) = (goal - feet, self.errand.said == Some(PathStatus::Reached));
        let distance = gap.with_z((gap.z.abs() - 0.5 * f64::from(self.def.profile.height)).max(0.0)).length();
        // It does not set off again for every small move.
        if distance <= tolerance * if has_arrived { 1.5 } else { 1.0 } {
            self.reconsider();
            self.say_once(PathStatus::Reached);
            return None;
        }
        if has_arrived {
            (self.errand.said, self.errand.fuzz) =
                (None, self.scatter().with_z(0.0) * pursuit.fuzz * pursuit.offset.length());
        }
        let lead = if pursuit.intercepts { (distance as f32 / self.def.speed).min(MOST_LEAD_S) } else { 0.0 };
        let goal = goal + (velocity.with_z(0.0) * lead).as_dvec3();
        let is_planned =
            matches!(self.errand.aim, Some(Aim::Toward(old)) if old.distance(goal) < 0.5 * tolerance + 0.1 * distance);
        (!is_planned).then_some(Aim::Toward(goal))
    }
}
