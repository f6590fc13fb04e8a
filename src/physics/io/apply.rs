//! Applying edits, one at a time and in order.

use glam::Vec3;

use crate::math::{Aabb, Pose};
use crate::physics::bodies::{Activity, BodySim, Size};
use crate::physics::character::CharacterCommand;
use crate::physics::drive::{Drive, DriveCommand};
use crate::physics::edit::{BodyEdit, Edit};
use crate::physics::glides::{Glides, surface_travel};
use crate::physics::price;
use crate::physics::scene::{Collider, Role, Scene};
use crate::physics::waker::Waker;
use crate::physics::{BodyDef, BodyId, CharacterId, WorldSettings};

pub(super) struct Editor<'a> {
    pub scene: &'a mut Scene,
    pub settings: &'a mut WorldSettings,
    pub waker: Waker<'a>,
    pub glides: &'a mut Glides,
}

impl Editor<'_> {
    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Settings(settings) => self.change_settings(*settings),
            Edit::Terrain(terrain) => self.scene.terrain = terrain,
            Edit::CreateBody(id, def) => self.create_body(id, &def),
            Edit::Body(id, edit) => self.edit_body(id, edit),
            Edit::DestroyBody(id) => self.destroy_body(id.index()),
            Edit::SetJoint(id, def) => self.waker.set_joint(self.scene, id, &def),
            Edit::DestroyJoint(id) => self.waker.destroy_joint(id),
            Edit::JointAngle(id, angle) => self.waker.joints.set_angle(id, angle),
            Edit::CreateCharacter(id, def) => {
                self.waker.crowd.create(self.scene, self.waker.bodies, self.waker.contacts, id, &def)
            }
            Edit::Character(id, command) => self.command_character(id, command),
        }
    }

    fn change_settings(&mut self, settings: WorldSettings) {
        let old = std::mem::replace(self.settings, settings);
        self.waker.budget.tolls.are_kept = settings.work_budget != 0;
        let felt = |of: &WorldSettings| {
            (
                of.gravity,
                (of.water_level, of.water_density, of.water_current),
                of.allow_sleep,
                of.bounds,
                of.tuning,
                of.friction_rule,
            )
        };
        let must_wake = felt(&old) != felt(&settings);
        // Kept contacts hold their friction, their restitution, their margin, and what was made of the way down.
        let kept = |of: &WorldSettings| (of.gravity, of.restitution_rule, of.friction_rule, of.tuning.contact_margin);
        if kept(&old) != kept(&settings) {
            self.waker.contacts.pairs.invalidate_all();
        }
        if old.tuning.contact_margin != settings.tuning.contact_margin {
            self.waker.bodies.forget_fat_boxes();
        }
        if must_wake {
            let bodies: Vec<_> = self.waker.bodies.all().iter().map(|sim| sim.body).collect();
            bodies.into_iter().for_each(|body| self.waker.wake(body));
            self.waker.crowd.wake_near(&Aabb::around(Vec3::ZERO, Vec3::MAX));
        }
    }

    fn create_body(&mut self, id: BodyId, def: &BodyDef) {
        let body = id.index();
        self.waker.budget.tolls.charge(body, price::EDIT);
        self.scene.insert(Collider::new(id, def));
        if self.scene[body].role != Role::Static {
            let mut sim = BodySim::new(body, Role::Dynamic, &def.shape, def.pose);
            sim.configure(def);
            (sim.linear_velocity, sim.angular_velocity) = (def.linear_velocity, def.angular_velocity);
            self.waker.bodies.insert(sim);
        }
        if !def.suspended {
            self.enter(body);
        }
        if def.asleep {
            self.put_to_sleep(body);
        }
    }

    /// Brings a body that was new or suspended into the simulation.
    fn enter(&mut self, body: u32) {
        if let Some(sim) = self.waker.bodies.get_mut(body) {
            sim.still_seconds = 0.0;
            self.waker.activate(body);
        }
        if self.waker.bodies.all().is_empty() {
            return;
        }
        let aabb = self.scene[body].aabb();
        if self.scene[body].role == Role::Static {
            self.waker.disturb(self.scene, body, &[aabb])
        } else {
            self.waker.crowd.wake_near(&aabb)
        }
    }

    /// Takes a body out of the simulation, and wakes what it touched or held.
    fn leave(&mut self, body: u32) {
        let seen_at = self.glides.cancel(self.scene, body);
        if !self.waker.crowd.all().is_empty() {
            self.waker.crowd.wake_near(&self.scene[body].shape.aabb(&seen_at));
        }
        self.waker.suspend(self.scene, body);
    }

    fn destroy_body(&mut self, body: u32) {
        while let Some(joint) = self.waker.joints.last_of(body) {
            self.waker.destroy_joint(joint);
        }
        self.leave(body);
        if self.scene[body].role == Role::Character {
            self.waker.crowd.destroy(self.waker.contacts, body);
        }
        self.waker.bodies.remove(body);
        self.waker.bodies.parked_drives.remove(&body);
        self.waker.fittings.remove(body);
        self.waker.budget.tolls.charge(body, price::EDIT);
        self.waker.budget.tolls.forget(body);
        self.scene.remove(body);
    }

    fn edit_body(&mut self, id: BodyId, edit: BodyEdit) {
        let body = id.index();
        match (edit, self.waker.bodies.get_mut(body)) {
            (edit, Some(sim)) if changes_nothing(&edit, sim) => return,
            (BodyEdit::Configure(def), _) => self.configure(id, &def),
            (BodyEdit::Fit(command), sim) => {
                if !self.waker.fittings.apply(body, command) {
                    return;
                }
                sim.into_iter().for_each(|sim| sim.loads.is_borne = false);
            }
            (BodyEdit::Asleep(true), _) => return self.put_to_sleep(body),
            (BodyEdit::Suspended(suspended), _) => self.set_suspended(body, suspended),
            (BodyEdit::Glide(pose), None) => self.glides.plan(self.scene, body, pose, false),
            (BodyEdit::Carry(pose), None) => self.glides.plan(self.scene, body, pose, true),
            (BodyEdit::Teleport(pose) | BodyEdit::Glide(pose) | BodyEdit::Carry(pose), _) => {
                self.teleport(body, pose);
            }
            (BodyEdit::Drive(command), None) => {
                let drive = commanded(self.waker.bodies.parked_drives.remove(&body), command);
                self.waker.bodies.parked_drives.extend(drive.map(|drive| (body, drive)));
            }
            (_, None) | (BodyEdit::Asleep(false), _) => {}
            (BodyEdit::Drive(command), Some(sim)) => {
                sim.drive = commanded(sim.drive.take(), command);
                if sim.drive.is_none() && sim.renew_grip() {
                    self.waker.contacts.pairs.invalidate_all_of(body);
                }
            }
            (BodyEdit::LinearVelocity(velocity), Some(sim)) => sim.linear_velocity = velocity,
            (BodyEdit::AngularVelocity(velocity), Some(sim)) => sim.angular_velocity = velocity,
            (BodyEdit::Impulse(push), Some(sim)) => {
                let (linear, angular) = sim.inertia.response(&sim.pose, &push);
                (sim.linear_velocity, sim.angular_velocity) =
                    self.settings.capped(sim.linear_velocity + linear, sim.angular_velocity + angular);
            }
            (BodyEdit::Force(push), Some(sim)) => {
                if matches!(sim.activity, Activity::Awake | Activity::Asleep { .. }) {
                    sim.loads.for_step[0] += push.linear;
                    sim.loads.for_step[1] += push.torque_about(|| sim.center);
                }
            }
        }
        self.waker.wake(body);
    }

    fn set_suspended(&mut self, body: u32, suspended: bool) {
        if std::mem::replace(&mut self.scene[body].suspended, suspended) != suspended {
            if suspended { self.leave(body) } else { self.enter(body) }
        }
    }

    fn put_to_sleep(&mut self, body: u32) {
        let Some(sim) = self.waker.bodies.get_mut(body) else { return };
        (sim.linear_velocity, sim.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        if sim.activity == Activity::Awake {
            if sim.fat == Aabb::EMPTY {
                // It looks for its neighbours only once it wakes, so they must look for it.
                let (aabb, Waker { bodies, contacts, .. }) = (self.scene[body].aabb(), &mut self.waker);
                contacts.broad.tree.update(body, aabb);
                contacts.broad.tree.for_each_overlapping(&aabb, |other| bodies[other].forget_fat_box());
            }
            self.waker.deactivate(self.scene, body, Activity::Asleep { next: body });
        }
    }

    fn teleport(&mut self, body: u32, pose: Pose) {
        let from = self.glides.cancel(self.scene, body);
        if from == pose && self.scene[body].pose == pose {
            return;
        }
        let (before, after) = (self.scene[body].shape.aabb(&from), self.scene[body].shape.aabb(&pose));
        self.scene.place(body, pose, after);
        if let Some(sim) = self.waker.bodies.get_mut(body) {
            // Once it has gone further than a contact reaches, what it bore on is rid of it.
            let has_left = surface_travel(&from, &pose, sim.size.radius) > self.settings.tuning.contact_margin;
            sim.set_pose(pose);
            if has_left {
                self.waker.relieve(body);
            }
        }
        self.waker.disturb(self.scene, body, &[before, after]);
    }

    fn configure(&mut self, id: BodyId, def: &BodyDef) {
        let (body, old) = (id.index(), self.scene[id.index()].clone());
        self.waker.budget.tolls.charge(body, price::EDIT + price::PIECE * def.shape.children().len() as u32);
        let mut new = Collider::new(id, def);
        (new.pose, new.suspended) = (old.pose, old.suspended);
        // Pairs and their touches survive anything but a change in who meets whom.
        let meeting = |of: &Collider| (of.role, of.filter, of.collision_group, of.hooked, of.senses_kinematic);
        let is_reborn = meeting(&new) != meeting(&old);
        let changed_region = changed_region(&old, &new);
        if is_reborn {
            self.leave(body);
        }
        self.scene.remove(body);
        self.scene.insert(new);
        self.configure_sim(body, def, old.pose);
        if is_reborn && !old.suspended {
            self.enter(body);
        }
        if let Some(region) = changed_region {
            self.waker.disturb(self.scene, body, &[region]);
        } else {
            self.waker.contacts.pairs.invalidate_all_of(body);
        }
        // A sleeper's touches take up new user data once it wakes. A character's do so at once.
        if (old.user_data, old.parts()) != (def.user_data, def.parts.as_deref().unwrap_or_default()) {
            self.waker.crowd.wake_near(&old.aabb());
        }
    }

    /// Makes, changes or removes a body's sim to suit its kind. One that comes or goes is suspended at this point.
    fn configure_sim(&mut self, body: u32, def: &BodyDef, pose: Pose) {
        if Role::from(def.kind) == Role::Static {
            let drive = self.waker.bodies.remove(body).and_then(|sim| sim.drive);
            self.waker.bodies.parked_drives.extend(drive.map(|drive| (body, drive)));
            return;
        }
        if self.waker.bodies.get(body).is_none() {
            let drive = self.waker.bodies.parked_drives.remove(&body);
            self.waker.bodies.insert(BodySim { drive, ..BodySim::new(body, Role::Dynamic, &def.shape, pose) });
        }
        let before = self.waker.bodies[body].inertia.inverse_mass;
        self.waker.bodies[body].configure(def);
        if self.waker.bodies[body].inertia.inverse_mass > before {
            self.waker.relieve(body);
        }
    }

    fn command_character(&mut self, id: CharacterId, command: CharacterCommand) {
        let body = id.body().index();
        let character = self.waker.crowd.get_mut(body);
        character.controller.apply(command);
        let filter = character.controller.filter();
        if filter != self.scene[body].filter {
            self.leave(body);
            self.scene[body].filter = filter;
            self.enter(body);
        }
        let character = self.waker.crowd.get_mut(body);
        let (pose, shape, sim) = (character.pose(), character.controller.shape(), &mut self.waker.bodies[body]);
        if pose != sim.pose || !shape.ptr_eq(&self.scene[body].shape) {
            let (before, after) = (self.scene[body].aabb(), shape.aabb(&pose));
            (sim.size, sim.inertia.inverse_mass) = (Size::of(shape, Vec3::ZERO), character.controller.mass().recip());
            sim.set_pose(pose);
            self.scene[body].set_shape(shape.clone());
            self.scene.place(body, pose, after);
            self.waker.disturb(self.scene, body, &[before]);
            self.waker.crowd.wake_near(&after);
            self.waker.wake(body);
        }
    }
}

/// Whether an edit would only put off the sleep of a body that is awake.
fn changes_nothing(edit: &BodyEdit, sim: &BodySim) -> bool {
    let is_same = match *edit {
        BodyEdit::Teleport(pose) | BodyEdit::Glide(pose) | BodyEdit::Carry(pose) => pose == sim.pose,
        BodyEdit::LinearVelocity(velocity) => velocity == sim.linear_velocity,
        BodyEdit::AngularVelocity(velocity) => velocity == sim.angular_velocity,
        BodyEdit::Suspended(suspended) => !suspended,
        _ => false,
    };
    is_same && sim.activity == Activity::Awake
}

/// A drive after a command, unless nothing is left for it to do.
fn commanded(drive: Option<Box<Drive>>, command: DriveCommand) -> Option<Box<Drive>> {
    let mut drive = drive.unwrap_or_default();
    drive.apply(command);
    Some(drive).filter(|drive| !drive.is_empty())
}

/// Where others could tell one collider from the other.
fn changed_region(old: &Collider, new: &Collider) -> Option<Aabb> {
    let traits =
        |of: &Collider| (of.material, of.rolling_resistance, of.sensor, of.shell, of.role, of.surface_velocity());
    let [old_parts, new_parts] = [old, new].map(|of| of.parts().iter().map(|part| (part.material, part.sensor)));
    let is_alike =
        old_parts.eq(new_parts) && traits(old) == traits(new) && old.triangle_materials() == new.triangle_materials();
    match (old.shape.as_height_field(), new.shape.as_height_field()) {
        _ if is_alike && old.shape.ptr_eq(&new.shape) => None,
        (Some(before), Some(after)) if is_alike => {
            let frame = old.pose.frame_from(old.pose.position);
            before.changed_region(after).map(|region| region.transformed(&frame).offset(old.pose.position))
        }
        _ => Some(old.aabb().union(&new.aabb())),
    }
}
