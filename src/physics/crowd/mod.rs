//! The characters of a world. Each moves outside the solver, and has a proxy body that trades pushes inside it.
//!
//! Invariants:
//! - They are kept in the order of their bodies, one for each collider of that role.
//! - A proxy stands where its controller does.

mod allowances;
mod around;
mod character;

use std::cell::Cell;

use glam::Quat;
use serde::{Deserialize, Serialize};

use self::allowances::Allowances;
use self::around::Around;
use self::character::Character;
use super::bodies::{Bodies, BodySim, Ground};
use super::character::Controller;
use super::contacts::{Barriers, Contacts};
use super::islands::activate;
use super::joints::Joints;
use super::scene::{Collider, Role, Scene};
use super::tick::Tick;
use super::{BodyDef, BodyKind, CharacterDef, CharacterId};
use crate::Result;
use crate::error::ensure;
use crate::math::{Aabb, Pose};

const CHARACTERS_PER_CHUNK: usize = 16;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Crowd {
    all: Vec<Character>,
    /// What each character watches, with its place. One that is woken leaves, so a burst of edits soon finds few.
    #[serde(skip)]
    watchers: Vec<(Aabb, usize)>,
    /// No character has changed since those were listed.
    #[serde(skip)]
    are_listed: bool,
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), ..Self::default() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.all.clone_from(&source.all);
        self.are_listed = false;
    }
}

impl Crowd {
    pub fn all(&self) -> &[Character] {
        &self.all
    }

    pub fn all_mut(&mut self) -> &mut [Character] {
        self.are_listed = false;
        &mut self.all
    }

    pub fn get(&self, body: u32) -> &Character {
        &self.all[self.place(body)]
    }

    pub fn get_mut(&mut self, body: u32) -> &mut Character {
        let place = self.place(body);
        &mut self.all_mut()[place]
    }

    pub fn is_resting(&self) -> bool {
        self.all.iter().all(Character::is_resting)
    }

    /// How many pairs the proxies are in.
    pub fn pair_count(&self, contacts: &Contacts) -> u64 {
        self.all.iter().map(|character| u64::from(contacts.pairs.count_of(character.body()))).sum()
    }

    pub fn create(
        &mut self,
        scene: &mut Scene,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        id: CharacterId,
        def: &CharacterDef,
    ) {
        let controller = Controller::new(def);
        let pose = Pose::new(controller.state().position, Quat::IDENTITY);
        let proxy = BodyDef {
            filter: def.filter,
            user_data: def.user_data,
            collision_group: def.collision_group,
            group: def.group,
            ..BodyDef::new(BodyKind::Dynamic, controller.shape().clone(), pose)
        };
        let (mut collider, body) = (Collider::new(id.body(), &proxy), id.body().index());
        collider.role = Role::Character;
        let mut sim = BodySim::new(body, Role::Character, &proxy.shape, pose);
        sim.inertia.inverse_mass = controller.mass().recip();
        self.wake_near(&collider.aabb());
        self.all.insert(self.place(body), Character::new(id, controller, collider.part(0)));
        self.are_listed = false;
        scene.insert(collider);
        bodies.insert(sim);
        activate(bodies, contacts, body);
    }

    /// Removes a character, which ends its touches. Its proxy is the caller's to remove.
    pub fn destroy(&mut self, contacts: &mut Contacts, body: u32) {
        self.all.remove(self.place(body)).end_all_touches(&mut contacts.events);
        self.are_listed = false;
    }

    /// Tells the characters that watch `region` that something in it has changed.
    pub fn wake_near(&mut self, region: &Aabb) {
        if !std::mem::replace(&mut self.are_listed, true) {
            let regions = self.all.iter().map(|character| character.controller.watched_region());
            self.watchers.clear();
            self.watchers.extend(regions.zip(0..).filter(|(watched, _)| *watched != Aabb::EMPTY));
        }
        for (_, place) in self.watchers.extract_if(.., |(watched, _)| watched.overlaps(region)) {
            self.all[place].controller.wake();
        }
    }

    /// Moves all characters at once, each against where the others were. Returns the work.
    pub fn tick(
        &mut self,
        tick: &Tick<'_>,
        bodies: &mut Bodies,
        joints: &Joints,
        contacts: &mut Contacts,
        gliding: &[u32],
    ) -> u64 {
        let (Tick { scene, settings, .. }, seconds) = (*tick, tick.clock.tick_seconds);
        let (pairs, tree, ground) = (&contacts.pairs, &contacts.broad.tree, Ground::new(scene, settings));
        let (barriers, budget) = (Barriers::new(tick, bodies, joints, contacts, gliding), settings.work_budget);
        let around = |character: &Character, allowance: u32| {
            let (own, work, has_refused) = (&scene[character.body()], Cell::new(0), Cell::new(false));
            Around { own, scene, bodies, pairs, tree, settings, ground, seconds, allowance, work, has_refused }
        };
        let allowances = Allowances::new(budget, self.all.len());
        tick.executor.chunks(self.all_mut(), CHARACTERS_PER_CHUNK, |_, characters| {
            for character in characters {
                let around = around(character, allowances.part);
                character.begin_tick(&around);
                if allowances.may_try(character) {
                    character.try_tick(&around, &barriers);
                }
            }
        });
        allowances.serve_waiting(&mut self.all, tick.clock.ticks, |character, allowance| {
            character.try_tick(&around(character, allowance), &barriers)
        });
        allowances.settle(&mut self.all);
        self.all.iter_mut().for_each(|character| character.finish_tick(tick, bodies, contacts));
        self.all.iter().map(|character| u64::from(character.work)).sum()
    }

    pub fn validate(&self, scene: &Scene, bodies: &Bodies) -> Result<()> {
        let proxies = scene.colliders().filter(|collider| collider.role == Role::Character).map(|collider| collider.id);
        ensure!(
            proxies.eq(self.all.iter().map(|character| character.id.body())),
            "the characters and their proxies differ"
        );
        for character in &self.all {
            ensure!(bodies[character.body()].pose == character.pose(), "{:?} has left its proxy", character.id);
        }
        Ok(())
    }

    fn place(&self, body: u32) -> usize {
        self.all.partition_point(|character| character.body() < body)
    }
}
