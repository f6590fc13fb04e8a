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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Crowd(Vec<Character>);

impl Crowd {
    pub fn all(&self) -> &[Character] {
        &self.0
    }

    pub fn all_mut(&mut self) -> &mut [Character] {
        &mut self.0
    }

    pub fn get(&self, body: u32) -> &Character {
        &self.0[self.place(body)]
    }

    pub fn get_mut(&mut self, body: u32) -> &mut Character {
        let place = self.place(body);
        &mut self.0[place]
    }

    pub fn is_resting(&self) -> bool {
        self.0.iter().all(Character::is_resting)
    }

    /// How many pairs the proxies are in.
    pub fn pair_count(&self, contacts: &Contacts) -> u64 {
        self.0.iter().map(|character| u64::from(contacts.pairs.count_of(character.body()))).sum()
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
        self.0.insert(self.place(body), Character::new(id, controller, collider.part(0)));
        scene.insert(collider);
        bodies.insert(sim);
        activate(bodies, contacts, body);
    }

    /// Removes a character, which ends its touches. Its proxy is the caller's to remove.
    pub fn destroy(&mut self, contacts: &mut Contacts, body: u32) {
        self.0.remove(self.place(body)).end_all_touches(&mut contacts.events);
    }

    /// Tells the characters that watch `region` that something in it has changed.
    pub fn wake_near(&mut self, region: &Aabb) {
        let controllers = self.0.iter_mut().map(|character| &mut character.controller);
        controllers.filter(|controller| controller.watched_region().overlaps(region)).for_each(Controller::wake);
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
        let allowances = Allowances::new(budget, self.0.len());
        tick.executor.chunks(&mut self.0, CHARACTERS_PER_CHUNK, |_, characters| {
            for character in characters {
                let around = around(character, allowances.part);
                character.begin_tick(&around);
                if allowances.may_try(character) {
                    character.try_tick(&around, &barriers);
                }
            }
        });
        allowances.serve_waiting(&mut self.0, tick.clock.ticks, |character, allowance| {
            character.try_tick(&around(character, allowance), &barriers)
        });
        allowances.settle(&mut self.0);
        self.0.iter_mut().for_each(|character| character.finish_tick(tick, bodies, contacts));
        self.0.iter().map(|character| u64::from(character.work)).sum()
    }

    pub fn validate(&self, scene: &Scene, bodies: &Bodies) -> Result<()> {
        let proxies = scene.colliders().filter(|collider| collider.role == Role::Character).map(|collider| collider.id);
        ensure!(
            proxies.eq(self.0.iter().map(|character| character.id.body())),
            "the characters and their proxies differ"
        );
        for character in &self.0 {
            ensure!(bodies[character.body()].pose == character.pose(), "{:?} has left its proxy", character.id);
        }
        Ok(())
    }

    fn place(&self, body: u32) -> usize {
        self.0.partition_point(|character| character.body() < body)
    }
}
