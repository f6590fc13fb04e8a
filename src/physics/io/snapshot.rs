//! A world between two steps, as it is stored.
//!
//! Edits make all that a caller defined, and any release can apply them. The cache is the simulation's own structures,
//! which take the place of what the edits made if they come from this very engine. Only then do the same bits follow.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec3;

use super::Engine;
use crate::physics::bodies::Leaves;
use crate::physics::edit::{BodyEdit, Edit};
use crate::physics::inertia::Push;
use crate::physics::scene::{Role, Scene};
use crate::physics::simulation::Simulation;
use crate::physics::{BodyDef, BodyId, JointDef, JointId};
use crate::table::Slots;
use crate::{Error, Result};

pub(crate) const FINGERPRINT: &str = env!("ENGINE_FINGERPRINT");

pub(crate) struct Snapshot {
    pub edits: Vec<Edit>,
    pub handles: [Slots; 2],
    pub cache: Vec<u8>,
}

impl Snapshot {
    pub fn new<'a>(
        simulation: &Simulation,
        scene: &Scene,
        bodies: impl Iterator<Item = (BodyId, &'a BodyDef)>,
        joints: impl Iterator<Item = (JointId, &'a JointDef)>,
        handles: [Slots; 2],
    ) -> Self {
        let mut edits = vec![Edit::Settings(Box::new(simulation.settings)), Edit::Terrain(scene.terrain)];
        for character in simulation.crowd.all() {
            let (def, commands) = character.controller.snapshot();
            edits.push(Edit::CreateCharacter(character.id, Box::new(def)));
            edits.extend(commands.into_iter().map(|command| Edit::Character(character.id, command)));
        }
        bodies.for_each(|(id, def)| simulation.snapshot_body(id, def, &mut edits));
        edits.extend(joints.map(|(id, def)| Edit::SetJoint(id, Box::new(def.clone()))));
        edits.extend(simulation.joints.angles().map(|(id, angle)| Edit::JointAngle(id, angle)));
        // Last, since other edits would wake them.
        let sleepers = simulation.bodies.all().iter().filter(|sim| sim.role == Role::Dynamic && sim.is_asleep());
        edits.extend(sleepers.map(|sim| Edit::Body(scene[sim.body].id, BodyEdit::Asleep(true))));
        Self { edits, handles, cache: postcard::to_stdvec(simulation).expect("a simulation is plain data") }
    }
}

impl Engine {
    /// Takes the cache of a snapshot whose edits have been applied.
    pub fn adopt(&mut self, scene: &mut Scene, cache: &[u8]) -> Result<()> {
        // The checks follow indices, and those of a forged cache may lead nowhere.
        let adopted = catch_unwind(AssertUnwindSafe(|| {
            self.simulation = postcard::from_bytes(cache).map_err(|error| Error::invalid(error.to_string()))?;
            self.simulation.settings.validate()?;
            self.simulation.meet(scene);
            self.validate(scene)
        }));
        adopted.unwrap_or_else(|_| Err(Error::invalid("its cache does not fit its bodies")))
    }
}

impl Simulation {
    /// Makes anew what is shared with the scene, and so was not stored.
    fn meet(&mut self, scene: &mut Scene) {
        for character in self.crowd.all() {
            scene[character.body()].set_shape(character.controller.shape().clone());
        }
        for sim in self.bodies.all_mut() {
            sim.leaves = Leaves::of(&scene[sim.body].shape, sim.inertia.center);
            sim.leaves.iter_mut().for_each(|leaves| leaves.turn(&sim.rotation));
            scene.place(sim.body, sim.pose, sim.aabb(&scene[sim.body]));
            sim.query_box_until = f64::NEG_INFINITY;
        }
        scene.index();
    }

    /// The edits that make a body as it is.
    fn snapshot_body(&self, id: BodyId, def: &BodyDef, edits: &mut Vec<Edit>) {
        let sim = self.bodies.get(id.index());
        let (linear_velocity, angular_velocity) =
            sim.map_or_else(Default::default, |sim| (sim.linear_velocity, sim.angular_velocity));
        let glide = self.glides.planned(id.index());
        let pose = glide.map_or(def.pose, |(from, _)| from);
        edits.push(Edit::CreateBody(
            id,
            Box::new(BodyDef { asleep: false, pose, linear_velocity, angular_velocity, ..def.clone() }),
        ));
        edits.extend(
            glide.map(|(_, carries)| Edit::Body(id, if carries { BodyEdit::Carry } else { BodyEdit::Glide }(def.pose))),
        );
        let drive = sim.map_or(self.bodies.parked_drives.get(&id.index()), |sim| sim.drive.as_ref());
        edits.extend(
            drive
                .into_iter()
                .flat_map(|drive| drive.snapshot())
                .map(|command| Edit::Body(id, BodyEdit::Drive(command))),
        );
        edits.extend(self.fittings.snapshot(id.index()).map(|command| Edit::Body(id, BodyEdit::Fit(command))));
        if let Some([linear, angular]) = sim.map(|sim| sim.loads.for_step).filter(|&loads| loads != [Vec3::ZERO; 2]) {
            edits.push(Edit::Body(id, BodyEdit::Force(Push { linear, angular, point: None })));
        }
    }
}
