//! One character that carries out a task: it asks for routes, walks them, and says what came of that.

mod aims;
mod steering;

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::mesh::{Freshness, Mesh};
use super::planner::{Job, Planner, Ticket};
use super::profile::{Class, PathStatus, TILE_M};
use super::route::Route;
use super::search::{Aim, Outcome};
use super::task::{AgentDef, Task};
use super::view::{View, Walker};
use super::walk::Walk;
use crate::math::Pose;
use crate::physics::{BodyId, CharacterId, CharacterState};

/// How often it looks whether the tiles ahead have changed, and whether it is seen or its target has moved.
const REVIEW_S: f32 = 0.4;
const TILES_AHEAD: usize = 3;
/// One that comes no nearer for this long is stuck, and plans again. After so many tries on one spot it gives up.
const STUCK_S: f32 = 1.5;
const MOST_TRIES: u32 = 6;
const SPOT_M: f64 = 2.5;
const PAUSE_S: f32 = 1.0;
/// It waits this long to land before it plans from where it is.
const LANDING_S: f32 = 4.0;
/// The work of an update.
const AGENT_WORK: u64 = 30;

/// What all agents are given in an update.
pub(super) struct Surroundings<'a> {
    pub mesh: &'a Arc<Mesh>,
    pub planner: &'a Planner,
    pub is_agent: &'a dyn Fn(BodyId) -> bool,
    pub seconds: f32,
}

/// What lasts as long as one task.
#[derive(Default)]
struct Errand {
    task: Task,
    walk: Option<Walk>,
    /// What the walk, or the search that is under way, is for.
    aim: Option<Aim>,
    ticket: Option<Ticket>,
    /// The point of a patrol that is next, and how many aims in a row have failed.
    waypoint: usize,
    failures: usize,
    /// The seconds until it may plan again, and for which it has been in the air.
    rest: f32,
    airborne: f32,
    /// The last thing that it said, where it must not repeat itself.
    said: Option<PathStatus>,
    fuzz: Vec3,
    stall: Stall,
}

#[derive(Default)]
struct Stall {
    /// The least distance that was left of this walk, and for how long.
    least: f64,
    seconds: f32,
    spot: DVec3,
    tries: u32,
    /// It backs away for a while, so that two who meet in a doorway both get through.
    retreat: f32,
}

pub(super) struct Agent {
    pub def: AgentDef,
    pub walker: Walker,
    /// The feet of whom it pursues or evades, and their velocity.
    pub target: Option<(Pose, Vec3)>,
    character: CharacterId,
    errand: Errand,
    velocity: Vec2,
    steered: Option<Vec2>,
    until_review: f32,
    random: Rng,
    pub news: Vec<PathStatus>,
}

impl Agent {
    pub fn new(character: CharacterId, def: AgentDef, class: Class) -> Self {
        let (walker, mut random) =
            (Walker { class, kind: 0, barred: Arc::default() }, Rng::with_seed(character.to_bits()));
        let (target, errand, velocity, news) = Default::default();
        let (until_review, steered) = (random.f32() * REVIEW_S, Some(Vec2::ZERO));
        Self { def, walker, target, character, errand, velocity, steered, until_review, random, news }
    }

    /// It keeps to its old route until it has a new one, so that a task which is given again and again moves it.
    pub fn assign(&mut self, task: Task) {
        if task == self.errand.task && self.errand.ticket.is_some() {
            return;
        }
        let found = self.errand.ticket.take().and_then(|ticket| ticket.get()?.clone().ok()).map(Walk::new);
        let (walk, stall) = (found.or(self.errand.walk.take()), std::mem::take(&mut self.errand.stall));
        self.steered = None;
        self.errand = Errand { walk: walk.filter(|_| task != Task::Stop), task, stall, ..Errand::default() };
    }

    /// Has it plan again, as the ground is not what it was.
    pub fn reconsider(&mut self) {
        (self.errand.ticket, self.errand.walk, self.errand.aim) = (None, None, None);
    }

    pub fn path_ahead(&self) -> &[DVec3] {
        self.errand.walk.as_ref().map_or(&[], |walk| &walk.route.points[walk.next - 1..])
    }

    /// Returns the work that it did.
    pub fn update(&mut self, around: &Surroundings<'_>, state: &CharacterState) -> u64 {
        if matches!(self.errand.task, Task::Stop) && self.steered == Some(Vec2::ZERO) {
            return 0;
        }
        let mut view = View::new(around.mesh, self.walker.clone(), Freshness::Any);
        let feet =
            state.position - DVec3::Z * f64::from(0.5 * self.def.profile.height.max(2.0 * self.def.profile.radius));
        view.own_zone = view.zones.at(feet.xy());
        self.until_review -= around.seconds;
        let is_due = self.until_review <= 0.0;
        self.until_review = self.until_review.rem_euclid(REVIEW_S);
        self.errand.rest -= around.seconds;
        self.errand.airborne = if state.supported { 0.0 } else { self.errand.airborne + around.seconds };

        if let Some(ticket) = self.errand.ticket.take_if(|ticket| ticket.get().is_some()) {
            ticket.get().into_iter().for_each(|outcome| self.receive(outcome));
        }
        self.check_progress(around, feet, &mut view);
        if is_due {
            self.check_tiles(around, feet);
        }
        if self.errand.ticket.is_none()
            && self.errand.rest <= 0.0
            && (state.supported || self.errand.airborne > LANDING_S)
            && let Some(aim) = self.choose(feet, is_due, &mut view)
        {
            self.plan(around, feet, aim);
        }
        self.velocity = self.steer(around, feet, &mut view);
        AGENT_WORK + view.work
    }

    /// Its velocity, if its character has yet to be told.
    pub fn take_steering(&mut self) -> Option<Vec3> {
        (self.steered.replace(self.velocity) != Some(self.velocity)).then_some(self.velocity.extend(0.0))
    }

    fn plan(&mut self, around: &Surroundings<'_>, feet: DVec3, aim: Aim) {
        self.errand.aim = Some(aim);
        if let Task::GoStraightTo(point) = self.errand.task {
            self.receive(&Ok(Route { points: vec![feet, point], tiles: Vec::new(), is_complete: true }));
        } else {
            self.errand.ticket = Some(around.planner.search(self.def.profile.group, self.walker.clone(), feet, aim));
        }
    }

    fn receive(&mut self, outcome: &Outcome) {
        match outcome {
            Ok(route) => {
                (self.errand.walk, self.errand.failures) = (Some(Walk::new(route.clone())), 0);
                (self.errand.stall.least, self.errand.stall.seconds) = (f64::MAX, 0.0);
            }
            Err(failure) => self.fail(*failure),
        }
    }

    fn say_once(&mut self, status: PathStatus) {
        self.news.extend((self.errand.said.replace(status) != Some(status)).then_some(status));
    }

    fn finish(&mut self, status: PathStatus) {
        self.news.push(status);
        self.assign(Task::Stop);
    }

    fn fail(&mut self, failure: PathStatus) {
        self.reconsider();
        self.errand.failures += 1;
        match &self.errand.task {
            _ if failure == PathStatus::InvalidStart => self.finish(failure),
            Task::Patrol { points, .. } if self.errand.failures < points.len() => {
                self.errand.waypoint += 1;
                self.say_once(failure);
            }
            Task::Wander { .. } if self.errand.failures < MOST_TRIES as usize => {}
            Task::Patrol { .. } | Task::Wander { .. } | Task::Flee { .. } if failure != PathStatus::Barred => {
                self.finish(PathStatus::NoDestination);
            }
            Task::Pursue(_) | Task::Evade => {
                self.errand.rest = PAUSE_S;
                self.say_once(failure);
            }
            _ => self.finish(failure),
        }
    }

    /// Whether it stops at the end of its walk.
    fn halts(&self) -> bool {
        !matches!(self.errand.task, Task::Patrol { pauses: false, .. } | Task::Wander { pauses: false, .. })
    }

    fn check_progress(&mut self, around: &Surroundings<'_>, feet: DVec3, view: &mut View) {
        let (halts, speed, gauge) = (self.halts(), f64::from(self.velocity.length()), view.gauge);
        let Errand { walk: Some(walk), stall, aim, ticket, task, .. } = &mut self.errand else { return };
        let stride = speed * f64::from(around.seconds);
        walk.pass_corners(feet, stride, view);
        let Some(aim) = aim.filter(|_| ticket.is_none()) else { return };
        let (left, clearance) = (walk.distance_left(feet), f64::from(gauge.clearance));
        stall.seconds += around.seconds;
        if left < stall.least - 0.1 * f64::from(self.def.speed.min(1.0)) {
            (stall.least, stall.seconds) = (left, 0.0);
        }
        // Someone else may be standing there.
        let is_stuck = stall.seconds > STUCK_S;
        let near = if is_stuck {
            3.0 * clearance + 0.3
        } else if halts {
            f64::from(gauge.cell)
        } else {
            stride + clearance
        };
        let has_arrived = match task {
            Task::GoStraightTo(_) => left <= near,
            _ => walk.is_at_end(feet, near, &gauge),
        };
        let is_slowing = left <= (speed * speed / f64::from(2.0 * self.def.deceleration)).max(1.0) + stride;
        let (is_complete, is_reported) =
            (walk.route.is_complete, halts && !matches!(task, Task::Pursue(_) | Task::Evade));
        if is_stuck && !has_arrived {
            stall.tries = if stall.spot.distance(feet) < SPOT_M { stall.tries + 1 } else { 1 };
            stall.spot = if stall.tries == 1 { feet } else { stall.spot };
            stall.retreat = self.random.f32() * STUCK_S;
            if stall.tries < MOST_TRIES {
                return self.plan(around, feet, aim);
            }
            stall.tries = 0;
            return self.fail(PathStatus::Unreachable);
        }
        if (is_slowing || has_arrived) && is_reported {
            self.say_once(PathStatus::Near);
        }
        if has_arrived {
            self.arrive(is_complete);
        }
    }

    fn arrive(&mut self, is_complete: bool) {
        let halts = self.halts();
        self.errand.walk.take_if(|_| halts);
        self.errand.aim = None;
        match self.errand.task {
            Task::Patrol { .. } | Task::Wander { .. } => {
                (self.errand.waypoint, self.errand.said) = (self.errand.waypoint + 1, None);
                if halts {
                    self.errand.rest = PAUSE_S;
                    self.news.push(PathStatus::Reached);
                }
            }
            Task::Pursue(_) if !is_complete => self.fail(PathStatus::Unreachable),
            Task::Evade if !is_complete => self.errand.rest = PAUSE_S,
            Task::Pursue(_) | Task::Evade => {}
            _ => self.finish(if is_complete { PathStatus::Reached } else { PathStatus::NoDestination }),
        }
    }

    fn check_tiles(&mut self, around: &Surroundings<'_>, feet: DVec3) {
        let Errand { walk: Some(walk), aim: Some(aim), ticket: None, .. } = &self.errand else { return };
        let (tiles, own) = (&walk.route.tiles, (feet.xy() / TILE_M).floor().as_ivec2());
        let last = tiles.iter().rposition(|tile| tile.2 <= walk.next).unwrap_or(0);
        let here = (0..tiles.len().min(last + 1)).rev().min_by_key(|&at| tiles[at].0.distance_squared(own));
        let mut has_changed = false;
        for &(place, serial, _) in tiles[here.unwrap_or(0)..].iter().take(TILES_AHEAD) {
            let key = (self.walker.class, place);
            let kept = around.mesh.serial(key);
            if kept.is_none_or(|(_, is_recent)| !is_recent) {
                around.planner.add(self.def.profile.group, Job::Renew(key));
            }
            has_changed |= kept.is_some_and(|kept| kept.0 != serial);
        }
        if has_changed {
            self.plan(around, feet, *aim);
        }
    }
}
