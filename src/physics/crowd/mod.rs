//! The characters of a world. Each moves outside the solver, and has a proxy body that trades pushes inside it.
//!
//! Invariants:
//! - They are kept in the order of their bodies, one for each collider of that role.
//! - A proxy stands where its controller does.

mod around;
mod character;

use std::cell::Cell;
use std::collections::VecDeque;

use glam::Quat;
use serde::{Deserialize, Serialize};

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
/// However few there are, a character's part of the budget is no more than that of one in this many.
const FEWEST_SHARERS: usize = 8;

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
    ///
    /// Under a budget, each may do an equal part of it. One that needs more tries again by itself, with four times as
    /// much each time, and then waits until it has made that up out of half a budget that all such share.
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
        let part = if budget == 0 { u32::MAX } else { budget / 2 / self.0.len().max(FEWEST_SHARERS) as u32 };
        tick.executor.chunks(&mut self.0, CHARACTERS_PER_CHUNK, |_, characters| {
            for character in characters {
                let around = around(character, part);
                character.begin_tick(&around);
                if character.is_waiting && (character.debt == 0 || budget == 0) {
                    character.try_tick(&around, &barriers);
                }
            }
        });
        let (count, mut extra) = (self.0.len(), 0);
        // The modest go first. They start from another in each tick, so that none is always last.
        let in_turn = (0..count).map(|place| (place + tick.clock.ticks as usize) % count);
        let mut waiting: Vec<_> =
            in_turn.filter(|&place| self.0[place].is_waiting && self.0[place].debt == 0).collect();
        waiting.sort_by_key(|&place| self.0[place].appetite);
        let mut waiting = VecDeque::from(waiting);
        while let Some(place) = waiting.pop_front().filter(|_| extra < u64::from(budget)) {
            let character = &mut self.0[place];
            let allowance = part.max(1).saturating_mul(4_u32.saturating_pow(1 + character.appetite)).min(budget);
            let before = character.work;
            character.try_tick(&around(character, allowance), &barriers);
            extra += u64::from(character.work - before);
            character.note_appetite(allowance == budget, character.work - before < allowance / 4);
            waiting.extend(character.is_waiting.then_some(place));
        }
        self.0.iter_mut().for_each(|character| character.debt += u64::from(character.work.saturating_sub(part)));
        self.repay(u64::from(budget / 2));
        self.0.iter_mut().for_each(|character| character.finish_tick(tick, bodies, contacts));
        self.0.iter().map(|character| u64::from(character.work)).sum()
    }

    /// Half goes to the smallest debts, so that one who only passes by a crowd does not wait as long as those in it.
    fn repay(&mut self, work: u64) {
        let mut debts: Vec<_> =
            self.0.iter_mut().map(|character| &mut character.debt).filter(|debt| **debt > 0).collect();
        debts.sort();
        let (each, mut left) = ((work / 2).div_ceil(debts.len().max(1) as u64), work / 2);
        for debt in debts {
            let extra = debt.saturating_sub(each).min(left);
            (*debt, left) = (debt.saturating_sub(each + extra), left - extra);
        }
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
