//! Running a recording again. A file is checked as strictly as a caller is.

use std::collections::HashMap;
use std::io::Read;

use super::edit::Edit;
use super::io::format::{self, Entry, damaged};
use super::io::{Engine, FINGERPRINT};
use super::scene::{Role, Scene};
use super::simulation::Simulation;
use super::{
    BodyDef, BodyId, Film, JointDef, JointId, MAX_BODIES, MAX_STEP_SECONDS, Statistics, StepReport, WorldSettings,
};
use crate::collision::Shape;
use crate::error::check_range;
use crate::table::Slots;
use crate::{Error, Result};

/// What came next in a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReplayEvent {
    /// A step was taken.
    Step {
        /// Its length.
        seconds: f32,
        /// Whether it gave the recorded bits. With the version of Heft that recorded it, it does.
        is_exact: bool,
    },
    /// The recording is complete.
    End {
        /// Whether the whole world has the recorded hash.
        is_exact: bool,
    },
    /// The recording was stopped here by its limit of size.
    Full,
    /// The file stops here without an ending, as it does after a crash or on a full disk.
    Cut,
}

/// A recording that is being run again.
#[derive(Debug)]
pub struct Replay<R> {
    source: R,
    bytes_read: u64,
    entries: std::vec::IntoIter<Entry>,
    engine_version: String,
    shapes: Vec<Shape>,
    labels: HashMap<u64, String>,
    engine: Engine,
    scene: Scene,
    report: StepReport,
    cache: Vec<u8>,
    /// Only while a saved world is read.
    definitions: Option<Definitions>,
}

/// What a saved world holds for the getters.
#[derive(Debug, Default)]
pub(crate) struct Definitions {
    pub bodies: HashMap<BodyId, BodyDef>,
    pub joints: HashMap<JointId, JointDef>,
    pub handles: [Slots; 2],
}

impl<R: Read> Replay<R> {
    /// Starts at the beginning of a recording.
    pub fn new(mut source: R) -> Result<Self> {
        format::read_header(&mut source)?;
        Ok(Self {
            source,
            bytes_read: format::header().len() as u64,
            entries: Vec::new().into_iter(),
            engine_version: String::new(),
            shapes: Vec::new(),
            labels: HashMap::new(),
            engine: Engine::new(WorldSettings::default()),
            scene: Scene::default(),
            report: StepReport::default(),
            cache: Vec::new(),
            definitions: None,
        })
    }

    /// Runs up to and including the next step. Anything but [`ReplayEvent::Step`] is the last event.
    pub fn advance(&mut self) -> Result<ReplayEvent> {
        loop {
            if let Some(entry) = self.entries.next() {
                match self.perform(entry).map_err(damaged)? {
                    Some(event) => return Ok(event),
                    None => continue,
                }
            }
            let Some((entries, bytes)) = format::read_block(&mut self.source)? else { return Ok(ReplayEvent::Cut) };
            (self.entries, self.bytes_read) = (entries.into_iter(), self.bytes_read + bytes as u64);
        }
    }

    /// How much of the file has been read.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// The version of Heft that made the recording, once the replay has advanced.
    pub fn engine_version(&self) -> &str {
        &self.engine_version
    }

    /// The name that was recorded for some user data.
    pub fn label(&self, user_data: u64) -> Option<&str> {
        self.labels.get(&user_data).map(String::as_str)
    }

    /// What the last step reported.
    pub fn report(&self) -> &StepReport {
        &self.report
    }

    /// The size of the world, and the cost of its last step on this machine.
    pub fn statistics(&self) -> Statistics {
        self.engine.statistics(&self.scene)
    }

    /// As [`World::state_hash`](crate::physics::World::state_hash).
    pub fn state_hash(&self) -> u64 {
        self.engine.simulation.state_hash(&self.scene)
    }

    /// As [`World::validate`](crate::physics::World::validate).
    pub fn validate(&mut self) -> Result<()> {
        self.scene.index();
        self.engine.validate(&self.scene)
    }

    /// Adds the world as it stands to a film, as its frame at this time.
    pub fn add_to_film(&self, film: &mut Film, seconds: f32) {
        film.capture(&self.engine, &self.scene, seconds);
    }

    /// Reads a saved world, which is a recording that ends before its first step.
    pub(crate) fn into_saved_world(mut self) -> Result<(Simulation, Scene, Definitions)> {
        self.definitions = Some(Definitions::default());
        match self.advance()? {
            ReplayEvent::End { .. } => self.scene.index(),
            ReplayEvent::Step { .. } => return Err(Error::Io("this is a recording, and not a saved world".into())),
            ReplayEvent::Full | ReplayEvent::Cut => return Err(damaged("it is cut short")),
        }
        Ok((self.engine.simulation, self.scene, self.definitions.unwrap_or_default()))
    }

    fn perform(&mut self, entry: Entry) -> Result<Option<ReplayEvent>> {
        match entry {
            Entry::Engine(version) => self.engine_version = version,
            Entry::Shape(shape) => self.shapes.push(shape),
            Entry::Compound(children) => {
                let children: Result<Vec<_>> =
                    children.into_iter().map(|(shape, pose)| Ok((self.shape(shape)?, pose))).collect();
                self.shapes.push(Shape::compound(&children?)?);
            }
            Entry::Edit { mut edit, shape } => {
                if let Some(def) = edit.body_def_mut() {
                    def.shape = self.shape(shape.unwrap_or(u32::MAX))?;
                }
                let edit = self.validated(edit)?;
                match (&edit, &mut self.definitions) {
                    (Edit::CreateBody(id, def), Some(all)) => _ = all.bodies.insert(*id, (**def).clone()),
                    (Edit::SetJoint(id, def), Some(all)) => _ = all.joints.insert(*id, (**def).clone()),
                    _ => {}
                }
                self.engine.inbox.push(edit);
                self.engine.apply_inbox(&mut self.scene);
            }
            Entry::Label { user_data, name } => _ = self.labels.insert(user_data, name),
            Entry::GroupLabel { group, name } => _ = self.engine.group_names.insert(group, name),
            Entry::Restart => (self.engine.simulation, self.scene) = Default::default(),
            Entry::Handles(handles) => {
                if let Some(definitions) = &mut self.definitions {
                    definitions.handles = handles;
                }
            }
            Entry::CachePart(mut part) => self.cache.append(&mut part),
            Entry::Cache { fingerprint } => {
                let cache = std::mem::take(&mut self.cache);
                if fingerprint == FINGERPRINT {
                    self.engine.adopt(&mut self.scene, &cache)?;
                }
            }
            Entry::Answers(answers) => {
                answers.iter().filter_map(|answer| answer.1).try_for_each(|response| response.validate())?;
                self.engine.simulation.hooks.answers = answers;
            }
            Entry::Step { seconds, hash } => {
                check_range("a step's length", seconds, 0.0, MAX_STEP_SECONDS)?;
                self.scene.index();
                self.engine.step(&self.scene, seconds);
                self.engine.publish(&mut self.scene, &mut self.report);
                self.engine.simulation.hooks.answers.clear();
                return Ok(Some(ReplayEvent::Step { seconds, is_exact: self.engine.awake_hash() == hash }));
            }
            Entry::End { hash: Some(hash) } => {
                return Ok(Some(ReplayEvent::End { is_exact: self.state_hash() == hash }));
            }
            Entry::End { hash: None } => return Ok(Some(ReplayEvent::Full)),
        }
        Ok(None)
    }

    fn shape(&self, number: u32) -> Result<Shape> {
        self.shapes.get(number as usize).cloned().ok_or_else(|| Error::invalid("a shape is used before it is given"))
    }

    fn validated(&self, edit: Edit) -> Result<Edit> {
        let role = |id: BodyId| self.scene.named(id).map(|collider| collider.role);
        let is_body = |id: BodyId| role(id).is_some_and(|role| role != Role::Character);
        let is_free = |id: BodyId| (id.index() as usize) < MAX_BODIES && self.scene.get(id.index()).is_none();
        let names_are_right = match &edit {
            Edit::Settings(_) | Edit::Terrain(_) | Edit::DestroyJoint(_) | Edit::JointAngle(..) => true,
            Edit::CreateBody(id, _) => is_free(*id),
            Edit::Body(id, _) => is_body(*id),
            Edit::DestroyBody(id) => role(*id).is_some(),
            Edit::SetJoint(_, def) => def.bodies().all(is_body),
            Edit::CreateCharacter(id, _) => is_free(id.body()),
            Edit::Character(id, _) => role(id.body()) == Some(Role::Character),
        };
        if !names_are_right {
            return Err(Error::invalid("an edit names a body that it cannot apply to"));
        }
        Ok(match edit {
            Edit::Settings(ref settings) => settings.validate().map(|()| edit.clone())?,
            Edit::CreateBody(id, def) => Edit::CreateBody(id, Box::new(def.validated()?)),
            Edit::Body(id, edit) => Edit::Body(id, edit.validated()?),
            Edit::SetJoint(id, def) => Edit::SetJoint(id, Box::new(def.validated()?)),
            Edit::CreateCharacter(_, ref def) => def.validate().map(|()| edit.clone())?,
            Edit::Character(_, ref command) => command.validate().map(|()| edit.clone())?,
            Edit::JointAngle(_, angle) => {
                check_range("a hinge's angle", angle as f32, -1.0e15, 1.0e15).map(|()| edit)?
            }
            Edit::Terrain(_) | Edit::DestroyBody(_) | Edit::DestroyJoint(_) => edit,
        })
    }
}
