//! Applying edits, one at a time and in order.

use glam::Vec3;

use super::Simulation;
use super::body_sim::{Activity, BodySim};
use super::carry::surface_travel;
use super::narrow::MARGIN_M;
use crate::math::{Aabb, Pose};
use crate::physics::drive::{Drive, DriveCommand};
use crate::physics::edit::{BodyEdit, Edit};
use crate::physics::scene::{Collider, Role, Scene};
use crate::physics::{BodyDef, BodyId, WorldSettings};

impl Simulation {
    pub fn apply_inbox(&mut self, scene: &mut Scene) {
        let mut inbox = std::mem::take(&mut self.inbox);
        inbox.drain(..).for_each(|edit| self.apply(scene, edit));
        self.inbox = inbox;
    }

    fn apply(&mut self, scene: &mut Scene, edit: Edit) {
        if self.recorder.is_running() {
            self.recorder.edit(&edit);
        }
        match edit {
            Edit::Settings(settings) => self.change_settings(*settings),
            Edit::Terrain(terrain) => self.terrain = terrain,
            Edit::CreateBody(id, def) => self.create_body(scene, id, &def),
            Edit::Body(id, edit) => self.edit_body(scene, id, edit),
            Edit::DestroyBody(id) => self.destroy_body(scene, id.index()),
            Edit::SetJoint(id, def) => self.set_joint(scene, id, &def),
            Edit::DestroyJoint(id) => self.destroy_joint(id),
            Edit::CreateCharacter(id, def) => self.create_character(scene, id, &def),
            Edit::Character(id, command) => self.command_character(scene, id, command),
        }
    }

    fn change_settings(&mut self, settings: WorldSettings) {
        let felt =
            |settings: &WorldSettings| (settings.gravity, settings.water_level, settings.allow_sleep, settings.bounds);
        let must_wake = felt(&self.settings) != felt(&settings);
        // Kept contacts hold their restitution, and what was made of the way down.
        if (self.settings.gravity, self.settings.restitution_rule) != (settings.gravity, settings.restitution_rule) {
            self.pairs.invalidate_all();
        }
        self.settings = settings;
        if must_wake {
            let bodies: Vec<_> = self.sims.all().iter().map(|sim| sim.body).collect();
            bodies.into_iter().for_each(|body| self.wake(body));
            self.wake_characters_near(&Aabb::around(Vec3::ZERO, Vec3::MAX));
        }
    }

    fn create_body(&mut self, scene: &mut Scene, id: BodyId, def: &BodyDef) {
        let body = id.index();
        scene.insert(Collider::new(id, def));
        if scene[body].role != Role::Static {
            let mut sim = BodySim::new(body, Role::Dynamic, &def.shape, def.pose);
            sim.configure(def);
            (sim.linear_velocity, sim.angular_velocity) = (def.linear_velocity, def.angular_velocity);
            self.sims.insert(sim);
        }
        if !def.suspended {
            self.enter(scene, body);
        }
        if def.asleep {
            self.put_to_sleep(scene, body);
        }
    }

    /// Brings a body that was new or suspended into the simulation.
    fn enter(&mut self, scene: &Scene, body: u32) {
        if let Some(sim) = self.sims.get_mut(body) {
            sim.still_seconds = 0.0;
            self.activate(body);
        }
        if self.sims.all().is_empty() {
            return;
        }
        let aabb = scene[body].aabb();
        if scene[body].role == Role::Static {
            self.disturb(scene, body, &aabb)
        } else {
            self.wake_characters_near(&aabb)
        }
    }

    /// Takes a body out of the simulation, and wakes what it touched or held.
    fn leave(&mut self, scene: &Scene, body: u32) {
        if !self.characters.is_empty() {
            let pose = self.glides.starts.get(&body).map_or(&scene[body].pose, |start| &start.from);
            self.wake_characters_near(&scene[body].shape.aabb(pose));
        }
        self.glides.starts.remove(&body);
        self.relieve(body);
        self.suspend(scene, body);
    }

    fn destroy_body(&mut self, scene: &mut Scene, body: u32) {
        while let Some(joint) = self.joints.last_of(body) {
            self.destroy_joint(joint);
        }
        self.leave(scene, body);
        if scene[body].role == Role::Character {
            self.destroy_character(body);
        }
        self.sims.remove(body);
        self.parked_drives.remove(&body);
        scene.remove(body);
    }

    fn edit_body(&mut self, scene: &mut Scene, id: BodyId, edit: BodyEdit) {
        let body = id.index();
        match (edit, self.sims.get_mut(body)) {
            (BodyEdit::Configure(def), _) => self.configure(scene, id, &def),
            (BodyEdit::Asleep(true), _) => return self.put_to_sleep(scene, body),
            (BodyEdit::Suspended(suspended), _) => self.set_suspended(scene, body, suspended),
            (BodyEdit::Glide(pose), None) => self.glides.plan(scene, body, pose, false),
            (BodyEdit::Carry(pose), None) => self.glides.plan(scene, body, pose, true),
            (BodyEdit::Teleport(pose) | BodyEdit::Glide(pose) | BodyEdit::Carry(pose), _) => {
                self.teleport(scene, body, pose);
            }
            (BodyEdit::Drive(command), None) => {
                let drive = commanded(self.parked_drives.remove(&body), command);
                self.parked_drives.extend(drive.map(|drive| (body, drive)));
            }
            (_, None) | (BodyEdit::Asleep(false), _) => {}
            (BodyEdit::Drive(command), Some(sim)) => {
                sim.drive = commanded(sim.drive.take(), command);
                if sim.drive.is_none() && sim.renew_grip() {
                    self.pairs.invalidate_all_of(body);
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
        self.wake(body);
    }

    fn set_suspended(&mut self, scene: &mut Scene, body: u32, suspended: bool) {
        if std::mem::replace(&mut scene[body].suspended, suspended) != suspended {
            if suspended { self.leave(scene, body) } else { self.enter(scene, body) }
        }
    }

    fn put_to_sleep(&mut self, scene: &Scene, body: u32) {
        let Some(sim) = self.sims.get_mut(body) else { return };
        (sim.linear_velocity, sim.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        if sim.activity == Activity::Awake {
            if sim.fat == Aabb::EMPTY {
                // Others must be able to find it, though it looks for them only once it wakes.
                self.broad.tree.update(body, scene[body].aabb());
            }
            self.deactivate(scene, body, Activity::Asleep { next: body });
        }
    }

    fn teleport(&mut self, scene: &mut Scene, body: u32, pose: Pose) {
        let from = self.glides.starts.remove(&body).map_or(scene[body].pose, |start| start.from);
        if from == pose && scene[body].pose == pose {
            return;
        }
        let (before, after) = (scene[body].shape.aabb(&from), scene[body].shape.aabb(&pose));
        scene.place(body, pose, after);
        if let Some(sim) = self.sims.get_mut(body) {
            // Once it has gone further than a contact reaches, what it bore on is rid of it.
            let has_left = surface_travel(&from, &pose, sim.size.radius) > MARGIN_M;
            sim.set_pose(pose);
            if has_left {
                self.relieve(body);
            }
        }
        self.disturb(scene, body, &before);
        self.disturb(scene, body, &after);
    }

    /// Has everything in `region` look again at a body that has changed there.
    pub(super) fn disturb(&mut self, scene: &Scene, body: u32, region: &Aabb) {
        if self.sims.all().is_empty() {
            return;
        }
        match self.sims.get_mut(body) {
            Some(sim) => sim.forget_fat_box(),
            None => self.add_pairs_around(scene, body, region),
        }
        self.for_each_pair(body, |simulation, pair| {
            let other = simulation.pairs[pair].other(body);
            simulation.pairs[pair].invalidate();
            let other_box = simulation.broad.tree.aabb(other);
            if other_box.overlaps(region) && simulation.sims[other].role.yields() {
                simulation.wake(other);
            }
        });
        let partners: Vec<_> = self.joints.partners(body).collect();
        partners.into_iter().for_each(|partner| self.wake(partner));
        self.wake_characters_near(region);
    }

    fn configure(&mut self, scene: &mut Scene, id: BodyId, def: &BodyDef) {
        let (body, old) = (id.index(), scene[id.index()].clone());
        let mut new = Collider::new(id, def);
        (new.pose, new.suspended) = (old.pose, old.suspended);
        // Pairs and their touches survive anything but a change in who meets whom.
        let is_reborn = (new.role, new.filter) != (old.role, old.filter);
        let changed_region = changed_region(&old, &new);
        if is_reborn {
            self.leave(scene, body);
        }
        scene.remove(body);
        scene.insert(new);
        self.configure_sim(body, def, old.pose);
        if is_reborn && !old.suspended {
            self.enter(scene, body);
        }
        if let Some(region) = changed_region {
            self.disturb(scene, body, &region);
        } else {
            self.pairs.invalidate_all_of(body);
        }
    }

    /// Makes, changes or removes a body's sim to suit its kind. One that comes or goes is suspended at this point.
    fn configure_sim(&mut self, body: u32, def: &BodyDef, pose: Pose) {
        if Role::from(def.kind) == Role::Static {
            self.parked_drives.extend(self.sims.remove(body).and_then(|sim| Some((body, sim.drive?))));
            return;
        }
        if self.sims.get(body).is_none() {
            self.sims.insert(BodySim {
                drive: self.parked_drives.remove(&body),
                ..BodySim::new(body, Role::Dynamic, &def.shape, pose)
            });
        }
        let before = self.sims[body].inertia.inverse_mass;
        self.sims[body].configure(def);
        if self.sims[body].inertia.inverse_mass > before {
            self.relieve(body);
        }
    }
}

/// A drive after a command, unless nothing is left for it to do.
fn commanded(drive: Option<Box<Drive>>, command: DriveCommand) -> Option<Box<Drive>> {
    let mut drive = drive.unwrap_or_default();
    drive.apply(command);
    Some(drive).filter(|drive| !drive.is_empty())
}

/// Where others could tell one collider from the other.
fn changed_region(old: &Collider, new: &Collider) -> Option<Aabb> {
    let traits = |of: &Collider| (of.material, of.rolling_resistance, of.sensor, of.shell, of.user_data, of.role);
    let is_alike = old.parts == new.parts && traits(old) == traits(new);
    match (old.shape.as_height_field(), new.shape.as_height_field()) {
        _ if is_alike && old.shape.ptr_eq(&new.shape) => None,
        (Some(before), Some(after)) if is_alike => {
            let frame = old.pose.frame_from(old.pose.position);
            before.changed_region(after).map(|region| region.transformed(&frame).offset(old.pose.position))
        }
        _ => Some(old.aabb().union(&new.aabb())),
    }
}
