//! Starting a simulation afresh from edits, so that a recording of those edits reproduces it exactly.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Engine, Recorder};
use crate::physics::edit::{BodyEdit, Edit};
use crate::physics::inertia::Push;
use crate::physics::scene::Scene;
use crate::physics::{BodyDef, BodyId, BodyPart, TouchEvent};

/// The touches that had begun before a fresh start, which must not seem to begin again.
#[derive(Debug, Default)]
pub(super) struct CarriedTouches(FxHashMap<[(BodyId, u64); 2], [BodyPart; 2]>);

fn name(parts: [BodyPart; 2]) -> [(BodyId, u64); 2] {
    let [a, b] = parts.map(|part| (part.body, part.user_data));
    [a.min(b), a.max(b)]
}

impl CarriedTouches {
    /// Corrects the events of the first step after the fresh start.
    pub fn reconcile(&mut self, events: &mut Vec<TouchEvent>) {
        if self.0.is_empty() {
            return;
        }
        events.retain(|event| !(event.began && self.0.remove(&name([event.a, event.b])).is_some()));
        let start = events.len();
        events.extend(std::mem::take(&mut self.0).into_values().map(|[a, b]| TouchEvent {
            a,
            b,
            ..TouchEvent::default()
        }));
        events[start..].sort_unstable_by_key(|event| name([event.a, event.b]));
    }
}

impl Engine {
    /// The edits that make a body as it is. It is made awake, so that it finds its touches again.
    pub fn snapshot_body(&self, id: BodyId, def: &BodyDef, edits: &mut Vec<Edit>) {
        let sim = self.simulation.bodies.get(id.index());
        let (linear_velocity, angular_velocity) =
            sim.map_or_else(Default::default, |sim| (sim.linear_velocity, sim.angular_velocity));
        let glide = self.simulation.glides.planned(id.index());
        let pose = glide.map_or(def.pose, |(from, _)| from);
        edits.push(Edit::CreateBody(
            id,
            Box::new(BodyDef { asleep: false, pose, linear_velocity, angular_velocity, ..def.clone() }),
        ));
        edits.extend(
            glide.map(|(_, carries)| Edit::Body(id, if carries { BodyEdit::Carry } else { BodyEdit::Glide }(def.pose))),
        );
        let drive = sim.map_or(self.simulation.bodies.parked_drives.get(&id.index()), |sim| sim.drive.as_ref());
        edits.extend(
            drive
                .into_iter()
                .flat_map(|drive| drive.snapshot())
                .map(|command| Edit::Body(id, BodyEdit::Drive(command))),
        );
        if let Some([linear, angular]) = sim.map(|sim| sim.loads.for_step).filter(|&loads| loads != [Vec3::ZERO; 2]) {
            edits.push(Edit::Body(id, BodyEdit::Force(Push { linear, angular, point: None })));
        }
    }

    /// The edits that make the settings, the terrain and the characters as they are.
    pub fn snapshot_the_rest(&self, scene: &Scene, edits: &mut Vec<Edit>) {
        edits.extend([Edit::Settings(Box::new(self.simulation.settings)), Edit::Terrain(scene.terrain)]);
        for character in self.simulation.crowd.all() {
            let (def, commands) = character.controller.snapshot();
            edits.push(Edit::CreateCharacter(character.id, Box::new(def)));
            edits.extend(commands.into_iter().map(|command| Edit::Character(character.id, command)));
        }
    }

    /// Forgets everything that `edits` do not say, such as contact forces, and records from here on.
    pub fn start_afresh(&mut self, scene: &mut Scene, edits: Vec<Edit>, recorder: Recorder) {
        let mut carried = std::mem::take(&mut self.carried);
        carried.0.extend(self.touches(scene).map(|parts| (name(parts), parts)));
        let touches = std::mem::take(&mut self.simulation.contacts.events);
        (*self, *scene) = (Self { inbox: edits, ..Self::default() }, Scene::default());
        (self.carried, self.simulation.contacts.events) = (carried, touches);
        self.apply_inbox(scene);
        self.recorder = recorder;
        scene.index();
    }
}
