//! What getters answer from, and the queue of edits that the simulation has yet to see.

use std::sync::Arc;

use bitflags::bitflags;
use rustc_hash::FxHashMap;

use crate::math::Pose;
use crate::physics::edit::{BodyEdit, Edit};
use crate::physics::handle::Table;
use crate::physics::inertia::Inertia;
use crate::physics::io::Snapshot;
use crate::physics::scene::Scene;
use crate::physics::simulation::Simulation;
use crate::physics::{
    BodyDef, BodyId, BodyKind, BodyState, BodyUpdate, CharacterState, JointDef, JointId, MAX_BODIES, Notice,
    Statistics, StepReport, WorldSettings,
};
use crate::{Error, Result};

bitflags! {
    /// The parts of a body's state that an edit can set while a step is changing them.
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Fields: u8 {
        const POSE = 1;
        const LINEAR_VELOCITY = 2;
        const ANGULAR_VELOCITY = 4;
        const SUSPENDED = 8;
        const VELOCITY = Self::LINEAR_VELOCITY.bits() | Self::ANGULAR_VELOCITY.bits();
    }
}

#[derive(Debug)]
pub(super) struct Ledger {
    pub settings: WorldSettings,
    pub records: Table<Record>,
    pub joints: Table<JointDef>,
    pub joints_of: FxHashMap<BodyId, Vec<JointId>>,
    pub queue: Vec<Edit>,
    pub statistics: Statistics,
    /// Counts the times that the queue was handed over.
    pub batch: u64,
    /// The last batch whose edits a step has seen.
    pub stepped_batch: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Record {
    Body(BodyRecord),
    Character(CharacterRecord),
}

#[derive(Clone, Debug)]
pub(super) struct BodyRecord {
    pub def: BodyDef,
    pub move_timestamp: u64,
    /// Only a dynamic body has any.
    pub inertia: Option<Arc<Inertia>>,
    /// The fields that edits of `edited_in` have set. While those are queued, a step's results must not undo them.
    edited_fields: Fields,
    pub edited_in: u64,
}

#[derive(Clone, Debug)]
pub(super) struct CharacterRecord {
    pub state: CharacterState,
    pub edited_in: u64,
}

impl BodyRecord {
    pub fn new(def: BodyDef) -> Self {
        let mut record = Self { def, move_timestamp: 0, inertia: None, edited_fields: Fields::empty(), edited_in: 0 };
        record.weigh();
        record
    }

    pub fn weigh(&mut self) {
        self.inertia = (self.def.kind == BodyKind::Dynamic).then(|| Arc::new(Inertia::of(&self.def)));
    }

    pub fn state(&self) -> BodyState {
        self.def.state(self.move_timestamp)
    }

    #[inline]
    pub fn set_pose(&mut self, pose: Pose) {
        self.move_timestamp += u64::from(pose != self.def.pose);
        self.def.pose = pose;
    }

    #[inline]
    fn absorb(&mut self, stepped: &BodyState, batch: u64) {
        let has_edits = self.edited_in == batch;
        let kept = if has_edits { self.edited_fields } else { Fields::empty() };
        if !kept.contains(Fields::POSE) {
            self.set_pose(stepped.pose);
        }
        if !kept.contains(Fields::LINEAR_VELOCITY) {
            self.def.linear_velocity = stepped.linear_velocity;
        }
        if !kept.contains(Fields::ANGULAR_VELOCITY) {
            self.def.angular_velocity = stepped.angular_velocity;
        }
        if !kept.contains(Fields::SUSPENDED) {
            self.def.suspended = stepped.suspended;
        }
        if !has_edits {
            self.def.asleep = stepped.asleep;
        }
    }
}

impl Ledger {
    pub fn new(world_tag: u32, settings: WorldSettings) -> Self {
        Self {
            settings,
            records: Table::new(world_tag, ["body", "bodies"], MAX_BODIES),
            joints: Table::new(!world_tag, ["joint", "joints"], MAX_BODIES),
            joints_of: FxHashMap::default(),
            queue: Vec::new(),
            statistics: Statistics { time_dilation: 1.0, ..Statistics::default() },
            batch: 1,
            stepped_batch: 0,
        }
    }

    /// Neither has any edit queued.
    pub fn copy_from(&mut self, source: &Self) {
        let Self { settings, records, joints, joints_of, queue: _, statistics, batch, stepped_batch } = source;
        self.records.copy_from(records);
        self.joints.copy_from(joints);
        self.joints_of.clone_from(joints_of);
        (self.settings, self.statistics, self.batch, self.stepped_batch) =
            (*settings, *statistics, *batch, *stepped_batch);
    }

    pub fn snapshot(&self, simulation: &Simulation, scene: &Scene) -> Snapshot {
        let bodies = self.records.iter().filter_map(|(handle, record)| match record {
            Record::Body(body) => Some((BodyId::from_bits(handle), &body.def)),
            Record::Character(_) => None,
        });
        let joints = self.joints.iter().map(|(handle, def)| (JointId::from_bits(handle), def));
        Snapshot::new(simulation, scene, bodies, joints, [self.records.slots(), self.joints.slots()])
    }

    #[inline]
    pub fn body(&mut self, id: BodyId) -> Result<&mut BodyRecord> {
        match self.records.get_mut(id.to_bits())? {
            Record::Body(record) => Ok(record),
            Record::Character(_) => Err(Error::invalid("this body is a character's: use the character calls")),
        }
    }

    /// Queues an edit that has set `fields` of the body's record.
    #[inline]
    pub fn queue_for_body(&mut self, id: BodyId, fields: Fields, edit: BodyEdit) -> Result<()> {
        let batch = self.batch;
        let record = self.body(id)?;
        let earlier = if record.edited_in == batch { record.edited_fields } else { Fields::empty() };
        (record.edited_fields, record.edited_in) = (earlier | fields, batch);
        record.def.asleep = matches!(edit, BodyEdit::Asleep(true)) && !record.def.suspended;
        self.queue.push(Edit::Body(id, edit));
        Ok(())
    }

    pub fn hand_over(&mut self, empty_inbox: &mut Vec<Edit>) {
        std::mem::swap(&mut self.queue, empty_inbox);
        self.batch += 1;
    }

    pub fn forget_joint(&mut self, joint: JointId) -> Result<()> {
        for body in self.joints.remove(joint.to_bits())?.bodies() {
            let Some(joints) = self.joints_of.get_mut(&body) else { continue };
            joints.retain(|&other| other != joint);
            if joints.is_empty() {
                self.joints_of.remove(&body);
            }
        }
        Ok(())
    }

    /// Takes in a step's results, and corrects the report for what was edited or destroyed meanwhile.
    pub fn absorb(&mut self, report: &mut StepReport, statistics: Statistics) {
        let batch = self.batch;
        report.bodies.retain_mut(|BodyUpdate { body, state, .. }| {
            let Ok(record) = self.body(*body) else { return false };
            record.absorb(state, batch);
            *state = record.state();
            true
        });
        report.characters.retain_mut(|update| {
            let Ok(Record::Character(record)) = self.records.get_mut(update.character.to_bits()) else { return false };
            if record.edited_in == batch {
                for edit in &self.queue {
                    match edit {
                        Edit::Character(id, command) if *id == update.character => command.preview(&mut update.state),
                        _ => {}
                    }
                }
            }
            record.state = update.state;
            true
        });
        report.notices.retain(|notice| match *notice {
            Notice::JointBroke { joint, .. } => {
                // An edit queued during the step would bring it back.
                self.queue.retain(|edit| !matches!(edit, Edit::SetJoint(id, _) if *id == joint));
                self.forget_joint(joint).is_ok()
            }
            _ => true,
        });
        self.statistics = statistics;
        if statistics.ticks > 0 {
            self.stepped_batch = batch - 1;
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.records.memory_bytes() + self.joints.memory_bytes() + self.queue.capacity() * size_of::<Edit>()
    }

    pub fn statistics(&self) -> Statistics {
        let (bodies, joints) = (self.records.len() as u32, self.joints.len() as u32);
        Statistics {
            bodies,
            joints,
            memory_bytes: self.statistics.memory_bytes + self.memory_bytes(),
            ..self.statistics
        }
    }
}
