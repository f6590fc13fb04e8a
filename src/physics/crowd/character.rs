//! One character in a world: its controller, its proxy body and its touches.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::around::Around;
use crate::math::Pose;
use crate::physics::bodies::{Activity, Bodies};
use crate::physics::character::{CharacterTouch, Controller, Surroundings};
use crate::physics::contacts::{Barriers, Contacts};
use crate::physics::islands::wake;
use crate::physics::price;
use crate::physics::scene::{Role, Scene};
use crate::physics::tick::Tick;
use crate::physics::{BodyPart, CharacterId, CharacterState, TouchEvent};

/// A proxy that moves more slowly than this may fall asleep.
const SETTLED_M_PER_S: f32 = 0.01;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Character {
    pub id: CharacterId,
    pub controller: Controller,
    /// The state that was last reported.
    pub reported: Option<CharacterState>,
    /// The touches that have begun, by body and user data, and whether each was there in the last tick.
    touching: Vec<(BodyPart, bool)>,
    own_part: BodyPart,
    /// The bodies that the solver pressed against it in the last tick. One may have glanced off before its end.
    strikes: Vec<CharacterTouch>,
    /// Some touch is gone or may be, and has yet to be reported.
    owes_ends: bool,
    /// Whether it took the last tick.
    has_ticked: bool,
    /// The velocity that its proxy entered the solver with.
    push_velocity: Vec3,
    /// It has yet to take this tick, for want of work.
    pub is_waiting: bool,
    /// What it has done in this tick, and what it has had beyond its share and has yet to make up for.
    pub(super) work: u32,
    pub(super) debt: u64,
    /// How many more times its share is to be quadrupled, when that is not enough.
    pub(super) appetite: u32,
    /// How far it is ahead of its fair part of what they share, and how many bodies it stood among when last refused.
    pub(super) lead: u64,
    pub(super) crowding: u32,
}

impl Character {
    pub(super) fn new(id: CharacterId, controller: Controller, own_part: BodyPart) -> Self {
        Self {
            id,
            controller,
            reported: None,
            touching: Vec::new(),
            own_part,
            strikes: Vec::new(),
            owes_ends: false,
            has_ticked: false,
            push_velocity: Vec3::ZERO,
            is_waiting: false,
            work: 0,
            debt: 0,
            appetite: 0,
            lead: 0,
            crowding: 0,
        }
    }

    /// Its own part and the other's, for each touch that has begun and not ended.
    pub fn touching(&self) -> impl Iterator<Item = [BodyPart; 2]> {
        self.touching.iter().map(|&(part, _)| [self.own_part, part])
    }

    pub fn is_resting(&self) -> bool {
        self.controller.is_resting() && self.strikes.is_empty()
    }

    pub fn body(&self) -> u32 {
        self.id.body().index()
    }

    pub fn pose(&self) -> Pose {
        Pose::new(self.controller.state().position, Quat::IDENTITY)
    }

    /// Takes what the solver did to its proxy, and finds whether it needs the tick.
    pub(super) fn begin_tick(&mut self, around: &Around<'_>) {
        let sim = &around.bodies[self.body()];
        let shove = sim.linear_velocity - self.push_velocity;
        let was_struck = !self.strikes.is_empty();
        self.strikes.clear();
        if sim.activity == Activity::Awake && sim.is_touching {
            around.find_strikes(&mut self.strikes);
            let floor = self.controller.weight_on(Vec3::ZERO).map(|(floor, _)| floor);
            let shovers = self.strikes.iter().filter(|strike| Some(strike.body) != floor);
            let masses = shovers.map(|strike| around.bodies[strike.body].inertia.inverse_mass.recip());
            self.controller.shove(shove, masses.fold(0.0, f32::max));
        }
        self.owes_ends |= was_struck || !self.strikes.is_empty();
        if self.is_resting() && around.is_stirred(sim) {
            self.controller.wake();
        }
        (self.is_waiting, self.has_ticked, self.work) = (was_struck || !self.is_resting(), false, around.work.get());
    }

    /// Takes the tick, unless that is more work than it is allowed.
    pub(super) fn try_tick(&mut self, around: &Around<'_>, barriers: &Barriers<'_>) {
        let sim = &around.bodies[self.body()];
        around.charge(price::SEARCH);
        self.controller.tick(around, around.seconds);
        (self.is_waiting, self.has_ticked) = (around.has_refused(), !around.has_refused());
        if self.is_waiting {
            self.crowding = around.crowding(sim);
        }
        if self.has_ticked
            && let Some(motion) = barriers.carry(sim, (self.pose().position - sim.center).as_vec3(), &around.work)
        {
            self.controller.displace(around, motion, around.seconds);
        }
        // How far it got before it was refused depends on the shape of a tree.
        self.work = self.work.saturating_add(if self.has_ticked { around.work.get() } else { around.allowance });
    }

    pub(super) fn note_appetite(&mut self, had_the_most: bool, used_little: bool) {
        if self.is_waiting && !had_the_most {
            self.appetite += 1;
        } else if used_little {
            self.appetite = self.appetite.saturating_sub(1);
        }
    }

    /// Reports its touches, brings its proxy to where its controller went, and presses on what it stands on.
    pub(super) fn finish_tick(&mut self, tick: &Tick<'_>, bodies: &mut Bodies, contacts: &mut Contacts) {
        if self.has_ticked && (self.controller.touches_changed() || self.owes_ends) {
            self.report_touches(tick.scene, tick.is_last || self.is_resting(), &mut contacts.events);
        }
        let (body, floor) = (self.body(), self.controller.weight_on(tick.settings.gravity));
        self.push_velocity = if self.has_ticked { self.controller.push_velocity() } else { Vec3::ZERO };
        let is_awake = bodies.is_awake(body);
        if self.work > 0 {
            bodies[body].note_work(self.work);
        }
        if self.has_ticked || is_awake {
            let (pose, sim) = (self.pose(), &mut bodies[body]);
            let moved = pose.position.distance(sim.pose.position);
            (sim.pose, sim.center, sim.linear_velocity) = (pose, pose.position, self.push_velocity);
            sim.odometer += moved;
            // Following the last shivers of a loose floor must not keep that awake.
            let speed = self.push_velocity.length().max(moved as f32 / tick.clock.tick_seconds);
            if speed > if is_awake { SETTLED_M_PER_S } else { 0.0 } {
                wake(bodies, contacts, body);
                floor.into_iter().for_each(|(floor, _)| wake(bodies, contacts, floor));
            } else {
                sim.still_seconds = f32::INFINITY;
            }
        }
        // The proxy passes the weight on. On the floor alone, it would act on too little mass.
        let is_loose = |floor: u32| tick.scene.get(floor).is_some_and(|floor| floor.role == Role::Dynamic);
        bodies[body].acceleration =
            floor.filter(|&(floor, _)| is_loose(floor)).map_or(Vec3::ZERO, |(_, weight)| weight);
        if let Some((floor, point, impulse)) = self.controller.take_reaction().filter(|owed| bodies.is_awake(owed.0)) {
            bodies[floor].press(impulse / tick.clock.tick_seconds, point);
        }
    }

    pub(super) fn end_all_touches(&mut self, events: &mut Vec<TouchEvent>) {
        self.touching.iter_mut().for_each(|(_, is_there)| *is_there = false);
        self.end_touches(events);
    }

    /// Of two characters, the one of lower index reports their touch.
    fn report_touches(&mut self, scene: &Scene, may_end: bool, events: &mut Vec<TouchEvent>) {
        self.touching.iter_mut().for_each(|(_, is_there)| *is_there = false);
        for touch in self.strikes.iter().chain(self.controller.touches()) {
            let Some(other) =
                scene.get(touch.body).filter(|other| other.role != Role::Character || touch.body > self.body())
            else {
                continue;
            };
            let part = other.part(touch.child);
            let name = |part: &BodyPart| (part.body, part.user_data);
            match self.touching.binary_search_by_key(&name(&part), |(known, _)| name(known)) {
                Ok(place) => self.touching[place].1 = true,
                Err(place) => {
                    self.touching.insert(place, (part, true));
                    let (point, normal, approach_speed) = (touch.point, touch.normal, touch.approach_speed);
                    events.push(TouchEvent { began: true, a: self.own_part, b: part, point, normal, approach_speed });
                }
            }
        }
        if may_end {
            self.end_touches(events);
        }
        self.owes_ends = self.touching.iter().any(|(_, is_there)| !is_there);
    }

    fn end_touches(&mut self, events: &mut Vec<TouchEvent>) {
        let gone = self.touching.extract_if(.., |(_, is_there)| !*is_there);
        events.extend(gone.map(|(b, _)| TouchEvent { a: self.own_part, b, ..TouchEvent::default() }));
    }
}
