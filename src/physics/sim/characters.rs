//! Characters in a world: their proxy bodies, what their controllers see, and their touches.

use std::ops::ControlFlow;

use glam::{Quat, Vec3};

use super::body_sim::{Activity, Bodies, BodySim, Size};
use super::islands::SECONDS_BEFORE_SLEEP;
use super::pairs::Pairs;
use super::{Ground, Simulation};
use crate::collision::Tree;
use crate::math::{Aabb, Pose};
use crate::physics::character::{CharacterCommand, CharacterTouch, Controller, Obstacle, Surroundings};
use crate::physics::drive::Land;
use crate::physics::pool::Executor;
use crate::physics::scene::{Collider, Role, Scene};
use crate::physics::{
    BodyDef, BodyKind, BodyPart, CharacterDef, CharacterId, CharacterState, TouchEvent, WorldSettings,
};

/// A resting character is woken by anything that moves this close to it.
const ALERT_DISTANCE_M: f32 = 0.1;
/// A character heeds no more moving bodies than this: the ones of lowest index.
const MOST_MOVING_OBSTACLES: usize = 64;
const CHARACTERS_PER_CHUNK: usize = 16;

#[derive(Debug)]
pub(super) struct Character {
    pub id: CharacterId,
    pub controller: Controller,
    /// The state that was last reported.
    pub reported: Option<CharacterState>,
    /// The touches that have begun, and whether each was there in the last tick.
    pub touching: Vec<(BodyPart, bool)>,
    pub own_part: BodyPart,
    /// The bodies that the solver pressed against it in the last tick. One may have glanced off before its end.
    strikes: Vec<CharacterTouch>,
    /// Some touch is gone or may be, and has yet to be reported.
    owes_ends: bool,
    /// Whether it took the last tick.
    has_ticked: bool,
    /// The velocity that its proxy entered the solver with.
    push_velocity: Vec3,
}

impl Character {
    pub fn is_resting(&self) -> bool {
        self.controller.is_resting() && self.strikes.is_empty()
    }

    fn body(&self) -> u32 {
        self.id.body().index()
    }

    fn pose(&self) -> Pose {
        Pose::new(self.controller.state().position, Quat::IDENTITY)
    }

    fn tick(&mut self, around: &Around<'_>) {
        let sim = &around.sims[self.body()];
        let shove = sim.linear_velocity - self.push_velocity;
        let was_struck = !self.strikes.is_empty();
        self.strikes.clear();
        if sim.activity == Activity::Awake && sim.is_touching {
            around.find_strikes(&mut self.strikes);
            let floor = self.controller.weight_on().map(|(floor, _)| floor);
            let shovers = self.strikes.iter().filter(|strike| Some(strike.body) != floor);
            let masses = shovers.map(|strike| around.sims[strike.body].inertia.inverse_mass.recip());
            self.controller.shove(shove, masses.fold(0.0, f32::max));
        }
        self.owes_ends |= was_struck || !self.strikes.is_empty();
        if self.is_resting() && around.is_stirred(sim) {
            self.controller.wake();
        }
        self.has_ticked = was_struck || !self.is_resting();
        if self.has_ticked {
            self.controller.tick(around, around.seconds);
        }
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
            match self
                .touching
                .iter_mut()
                .find(|(known, _)| (known.body, known.user_data) == (part.body, part.user_data))
            {
                Some((_, is_there)) => *is_there = true,
                None => {
                    self.touching.push((part, true));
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

/// The world as one character sees it in one tick.
struct Around<'a> {
    own: &'a Collider,
    scene: &'a Scene,
    sims: &'a Bodies,
    pairs: &'a Pairs,
    tree: &'a Tree,
    settings: &'a WorldSettings,
    ground: Ground<'a>,
    seconds: f32,
}

impl Around<'_> {
    /// Lists the bodies that pressed on the character in the solver.
    fn find_strikes(&self, strikes: &mut Vec<CharacterTouch>) {
        for pair in self.pairs.of(self.own.id.index()).map(|pair| &self.pairs[pair]) {
            let (body, other) = (pair.bodies[0], &self.sims[pair.bodies[0]]);
            for manifold in pair.manifolds.iter().filter(|manifold| manifold.was_pressed()) {
                let child = self.scene[body].shape.piece(manifold.pieces[0], &other.pose, other.center).child;
                let (point, normal) = (other.center + manifold.deepest_arm().as_dvec3(), -manifold.normal());
                let approach_speed = manifold.approach_speed().max(0.0);
                strikes.push(CharacterTouch { body, child, point, normal, approach_speed });
            }
        }
        strikes.sort_unstable_by_key(|strike| (strike.body, strike.child, strike.approach_speed.to_bits()));
    }

    fn is_stirred(&self, own: &BodySim) -> bool {
        let region = own.aabb(self.own).grown(ALERT_DISTANCE_M);
        let stirs = |body| {
            let other = &self.sims[body];
            let has_moved = if other.role == Role::Character {
                other.motion != Vec3::ZERO
            } else {
                other.pose != other.previous_pose
            };
            let stirs = other.activity == Activity::Awake && has_moved && body != own.body;
            if stirs { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        !self.sims.awake().is_empty() && self.tree.overlapping(&region, stirs).is_break()
    }
}

impl Land for Around<'_> {
    fn ground_height(&self, x: f64, y: f64) -> f64 {
        self.ground.ground_height(x, y)
    }

    fn water_level(&self) -> f64 {
        self.ground.water_level()
    }
}

impl Surroundings for Around<'_> {
    fn gravity(&self) -> Vec3 {
        self.settings.gravity
    }

    fn bounds(&self) -> Aabb {
        self.settings.bounds
    }

    fn visit_fixed(&self, region: &Aabb, mut visit: impl FnMut(u32)) {
        self.scene.fixed.for_each_overlapping(region, |body| {
            if self.own.meets(&self.scene[body]) {
                visit(body);
            }
        });
    }

    fn visit_moving(&self, region: &Aabb, visit: impl FnMut(u32)) {
        let (mut found, mut count) = ([0; MOST_MOVING_OBSTACLES], 0);
        self.tree.for_each_overlapping(region, |body| {
            if body == self.own.id.index() || !self.own.meets(&self.scene[body]) {
                return;
            }
            if count < MOST_MOVING_OBSTACLES {
                (found[count], count) = (body, count + 1);
            } else if let Some(highest) = found.iter_mut().max().filter(|highest| **highest > body) {
                *highest = body;
            }
        });
        found[..count].iter().copied().for_each(visit);
    }

    fn obstacle(&self, body: u32) -> Option<Obstacle<'_>> {
        let collider = self.scene.get(body).filter(|collider| !collider.suspended)?;
        let mut obstacle = Obstacle {
            shape: &collider.shape,
            parts: collider.parts.as_deref().unwrap_or_default(),
            pose: collider.pose,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            mass: f32::INFINITY,
            is_character: collider.role == Role::Character,
            is_sensor: collider.sensor,
            is_shell: collider.shell,
        };
        let Some(sim) = self.sims.get(body) else { return Some(obstacle) };
        (obstacle.pose, obstacle.mass) = (sim.pose, sim.inertia.inverse_mass.recip());
        if sim.activity == Activity::Awake {
            if obstacle.is_character {
                obstacle.linear_velocity = sim.motion / self.seconds;
            } else {
                obstacle.linear_velocity = (sim.pose.position - sim.previous_pose.position).as_vec3() / self.seconds;
                (obstacle.pose, obstacle.angular_velocity) = (sim.previous_pose, sim.turn / self.seconds);
            }
        }
        Some(obstacle)
    }
}

impl Simulation {
    pub(super) fn create_character(&mut self, scene: &mut Scene, id: CharacterId, def: &CharacterDef) {
        let controller = Controller::new(def);
        let pose = Pose::new(controller.state().position, Quat::IDENTITY);
        let proxy = BodyDef {
            filter: def.filter,
            user_data: def.user_data,
            ..BodyDef::new(BodyKind::Dynamic, controller.shape().clone(), pose)
        };
        let (mut collider, body) = (Collider::new(id.body(), &proxy), id.body().index());
        collider.role = Role::Character;
        let own_part = collider.part(0);
        let mut sim = BodySim::new(body, Role::Character, &proxy.shape, pose);
        sim.inertia.inverse_mass = controller.mass().recip();
        self.wake_characters_near(&collider.aabb());
        scene.insert(collider);
        self.sims.insert(sim);
        self.activate(body);
        let character = Character {
            id,
            controller,
            reported: None,
            touching: Vec::new(),
            own_part,
            strikes: Vec::new(),
            owes_ends: false,
            has_ticked: false,
            push_velocity: Vec3::ZERO,
        };
        self.characters.insert(self.character_place(body), character);
    }

    pub(super) fn destroy_character(&mut self, body: u32) {
        let mut character = self.characters.remove(self.character_place(body));
        character.touching.iter_mut().for_each(|(_, is_there)| *is_there = false);
        character.end_touches(&mut self.outbox.touches);
    }

    /// The characters are kept in the order of their bodies.
    fn character_place(&self, body: u32) -> usize {
        self.characters.partition_point(|character| character.body() < body)
    }

    pub(super) fn command_character(&mut self, scene: &mut Scene, id: CharacterId, command: CharacterCommand) {
        let (body, place) = (id.body().index(), self.character_place(id.body().index()));
        let character = &mut self.characters[place];
        character.controller.apply(command);
        let (pose, shape, sim) = (character.pose(), character.controller.shape(), &mut self.sims[body]);
        if pose != sim.pose || !shape.ptr_eq(&scene[body].shape) {
            let (before, after) = (scene[body].aabb(), shape.aabb(&pose));
            (sim.size, sim.inertia.inverse_mass) = (Size::of(shape, Vec3::ZERO), character.controller.mass().recip());
            sim.set_pose(pose);
            scene[body].set_shape(shape.clone());
            scene.place(body, pose, after);
            self.disturb(scene, body, &before);
            self.wake_characters_near(&after);
            self.wake(body);
        }
    }

    /// Tells the characters that watch `region` that something in it has changed.
    pub(super) fn wake_characters_near(&mut self, region: &Aabb) {
        for character in
            self.characters.iter_mut().filter(|character| character.controller.watched_region().overlaps(region))
        {
            character.controller.wake();
        }
    }

    /// Moves all characters at once, each against where the others were.
    pub(super) fn move_characters(&mut self, scene: &Scene, executor: Executor<'_>, is_last_tick: bool) {
        let (sims, pairs, tree, settings, seconds) =
            (&self.sims, &self.pairs, &self.broad.tree, &self.settings, self.clock.tick_seconds);
        let ground = Ground::new(scene, self.terrain, settings);
        executor.chunks(&mut self.characters, CHARACTERS_PER_CHUNK, |_, characters| {
            for character in characters {
                character.tick(&Around {
                    own: &scene[character.body()],
                    scene,
                    sims,
                    pairs,
                    tree,
                    settings,
                    ground,
                    seconds,
                });
            }
        });
        for place in 0..self.characters.len() {
            let character = &mut self.characters[place];
            if character.has_ticked && (character.controller.touches_changed() || character.owes_ends) {
                character.report_touches(scene, is_last_tick || character.is_resting(), &mut self.outbox.touches);
            }
            self.follow_character(place);
        }
    }

    /// Brings a proxy to where its controller went, and presses on what it stands on.
    fn follow_character(&mut self, place: usize) {
        let character = &mut self.characters[place];
        let body = character.body();
        character.push_velocity = if character.has_ticked { character.controller.push_velocity() } else { Vec3::ZERO };
        if character.has_ticked || self.sims.is_awake(body) {
            let (pose, sim) = (character.pose(), &mut self.sims[body]);
            let moved = pose.position.distance(sim.pose.position);
            (sim.pose, sim.center, sim.linear_velocity) = (pose, pose.position, character.push_velocity);
            sim.odometer += moved;
            let is_moving = moved > 0.0 || character.push_velocity != Vec3::ZERO;
            sim.still_seconds = if is_moving { 0.0 } else { SECONDS_BEFORE_SLEEP };
            let floor = character.controller.weight_on();
            if is_moving {
                self.wake(body);
                floor.into_iter().for_each(|(floor, _)| self.wake(floor));
            }
        }
        let controller = &self.characters[place].controller;
        if let Some((floor, point)) = controller.weight_on().filter(|&(floor, _)| self.sims.is_awake(floor)) {
            self.sims[floor].press(self.settings.gravity * controller.mass(), point);
        }
    }
}
