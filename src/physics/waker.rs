//! Changes that concern several structures at once: whatever a body touched, held or was watched by must hear of them.

use super::bodies::{Activity, Bodies};
use super::contacts::Contacts;
use super::crowd::Crowd;
use super::fittings::Fittings;
use super::islands::{self, Budget};
use super::joints::Joints;
use super::price;
use super::scene::{Role, Scene};
use super::tick::Outbox;
use super::{BodyId, JointDef, JointId, Notice};
use crate::math::Aabb;

pub(crate) struct Waker<'a> {
    pub bodies: &'a mut Bodies,
    pub joints: &'a mut Joints,
    pub contacts: &'a mut Contacts,
    pub budget: &'a mut Budget,
    pub crowd: &'a mut Crowd,
    pub fittings: &'a mut Fittings,
}

impl Waker<'_> {
    pub fn wake(&mut self, body: u32) {
        islands::wake(self.bodies, self.contacts, body);
    }

    pub fn activate(&mut self, body: u32) {
        islands::activate(self.bodies, self.contacts, body);
    }

    pub fn deactivate(&mut self, scene: &Scene, body: u32, activity: Activity) {
        islands::deactivate(scene, self.bodies, self.contacts, body, activity);
    }

    /// See [`Contacts::relieve`]. The body pays for all that it reaches.
    pub fn relieve(&mut self, body: u32) {
        self.budget.tolls.charge(body, price::RELIEF * self.contacts.relieve(self.bodies, body));
    }

    /// See [`Contacts::relieve_bearers`].
    pub fn relieve_bearers(&mut self) {
        self.contacts.relieve_bearers(self.bodies, |body, pairs| self.budget.tolls.charge(body, price::RELIEF * pairs));
    }

    /// Has everything in `regions` look again at a body that has changed there.
    pub fn disturb(&mut self, scene: &Scene, body: u32, regions: &[Aabb]) {
        if self.bodies.all().is_empty() {
            return;
        }
        match self.bodies.get_mut(body) {
            Some(sim) => sim.forget_fat_box(),
            None => regions.iter().for_each(|region| self.summon_around(scene, body, region)),
        }
        let mut cursor = self.contacts.pairs.cursor(body);
        while let Some(pair) = cursor.next(&self.contacts.pairs) {
            let other = self.contacts.pairs[pair].other(body);
            self.contacts.pairs[pair].invalidate();
            let fat = self.contacts.broad.tree.aabb(other);
            if regions.iter().any(|region| fat.overlaps(region))
                && (self.bodies[other].role.yields() || scene[body].senses_kinematic || scene[other].senses_kinematic)
            {
                self.wake(other);
            }
        }
        let held = self.joints.partners(body).chain(self.fittings.riding_on(body));
        let mut work = price::EDIT + price::CANDIDATE * self.contacts.pairs.count_of(body);
        for other in held {
            islands::wake(self.bodies, self.contacts, other);
            work += price::BOX;
        }
        self.budget.tolls.charge(body, work);
        regions.iter().for_each(|region| self.crowd.wake_near(region));
    }

    /// Has the bodies that a static one may be new to look for their pairs, at their own cost.
    fn summon_around(&mut self, scene: &Scene, body: u32, region: &Aabb) {
        let mut others = std::mem::take(&mut self.contacts.found.disturbed);
        self.contacts.broad.tree.for_each_overlapping(region, |other| others.push(other));
        let mut work = price::SEARCH + price::SUMMONS * others.len() as u32;
        others.retain(|&other| {
            if !scene[other].may_lead(&scene[body]) {
                return false;
            }
            let is_often = self.contacts.broad.is_summoned_often(other);
            work += if is_often { price::EDIT } else { 0 };
            is_often || (scene[other].meets(&scene[body]) && !self.contacts.pairs.contains([body, other]))
        });
        self.budget.tolls.charge(body, work);
        others.sort_unstable();
        for other in others.drain(..) {
            self.bodies[other].forget_fat_box();
            self.wake(other);
        }
        self.contacts.found.disturbed = others;
    }

    /// Takes a body out of the simulation, with its velocity kept. It wakes what it touched.
    pub fn suspend(&mut self, scene: &Scene, body: u32) {
        let pairs = &self.contacts.pairs;
        let work = price::PARTING * pairs.count_of(body) + price::FREED_KILOBYTE * pairs.kilobytes_of(body);
        self.budget.tolls.charge(body, work);
        self.contacts.remove_pairs_of(scene, self.bodies, body);
        while let Some(other) = self.contacts.found.disturbed.pop() {
            self.wake(other);
        }
        self.crowd.wake_near(&self.contacts.broad.tree.aabb(body));
        self.contacts.broad.remove(body);
        self.fittings.riding_on(body).for_each(|rider| islands::wake(self.bodies, self.contacts, rider));
        if let Some(sim) = self.bodies.get_mut(body) {
            sim.forget_fat_box();
            self.budget.release(self.bodies, self.contacts, body);
            self.wake(body);
            self.deactivate(scene, body, Activity::Suspended);
        }
    }

    /// Suspends the bodies that have left the world or stopped being finite.
    pub fn suspend_troubled(&mut self, scene: &Scene, outbox: &mut Outbox) {
        // Only joints blow up, so where some jointed body has, one that has none was merely in the way.
        let is_jointed = |joints: &Joints, body: BodyId| joints.last_of(body.index()).is_some();
        let has_culprit = self
            .bodies
            .troubles
            .iter()
            .any(|notice| matches!(*notice, Notice::NotFinite(body) if is_jointed(self.joints, body)));
        while let Some(notice) = self.bodies.troubles.pop() {
            if let Notice::NotFinite(body) = notice
                && has_culprit
                && !is_jointed(self.joints, body)
            {
                self.suspend(scene, body.index());
                self.activate(body.index());
            } else if let Notice::LeftBounds(body) | Notice::NotFinite(body) = notice {
                self.suspend(scene, body.index());
                outbox.stopped.push(body.index());
                outbox.notices.push(notice);
            }
        }
    }

    pub fn set_joint(&mut self, scene: &Scene, id: JointId, def: &JointDef) {
        let ([a, b], pairs) = (self.joints.set(id, def), &self.contacts.pairs);
        let must_part = !def.collide_connected && pairs.contains([a, b]);
        if let Some(pair) = must_part.then(|| pairs.of(b).find(|&pair| pairs[pair].other(b) == a)).flatten() {
            self.contacts.remove_pair(scene, pair);
        }
        self.rejoin([a, b]);
    }

    pub fn destroy_joint(&mut self, id: JointId) {
        self.joints.destroy(id).into_iter().for_each(|ends| self.rejoin(ends));
    }

    /// Destroys the joints that have carried too much.
    pub fn break_joints(&mut self, outbox: &mut Outbox) {
        while let Some((joint, user_data)) = self.joints.next_broken() {
            outbox.notices.push(Notice::JointBroke { joint, user_data });
            self.destroy_joint(joint);
        }
    }

    /// Wakes two bodies whose joint has changed, and lets them find each other again.
    fn rejoin(&mut self, ends: [u32; 2]) {
        self.budget.tolls.charge(ends[1], price::EDIT);
        for body in ends {
            if let Some(sim) = self.bodies.get_mut(body).filter(|sim| sim.role == Role::Dynamic) {
                sim.forget_fat_box();
                self.wake(body);
            }
        }
    }
}
