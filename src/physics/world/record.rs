//! Recording a world, and filming it.

use std::io::Write;

use super::World;
use super::ledger::Record;
use crate::physics::edit::Edit;
use crate::physics::io::Recorder;
use crate::physics::{BodyId, Film, JointId, RecordingStatus};
use crate::{Error, Result};

impl World {
    /// Writes the world as it stands to `output`, and then every edit and step, for a
    /// [`Replay`](crate::physics::Replay).
    ///
    /// So that the replay can match it bit for bit, the world itself starts afresh from what was written: sleepers wake
    /// and contacts find their forces again. The recording stops by itself at `max_bytes`, or if a write fails. A
    /// start that is refused writes nothing.
    pub fn start_recording(&self, output: impl Write + Send + 'static, max_bytes: u64) -> Result<()> {
        let mut engine = self.engine.lock();
        let _watch = self.watch_for_panic()?;
        if engine.recorder.is_running() {
            return Err(Error::invalid("the world is already being recorded"));
        }
        let (mut scene, mut edits) = (self.scene.write(), Vec::new());
        {
            // The ledger stays locked until it has been read, so that it and the simulation agree.
            let mut ledger = self.ledger.lock();
            ledger.hand_over(&mut engine.inbox);
            engine.apply_inbox(&mut scene);
            scene.index();
            // What the budget was holding starts with its velocity, which no getter has shown.
            ledger.stepped_batch = 0;
            engine.snapshot_the_rest(&scene, &mut edits);
            for (handle, record) in ledger.records.iter() {
                if let Record::Body(body) = record {
                    engine.snapshot_body(BodyId::from_bits(handle), &body.def, &mut edits);
                }
            }
            edits.extend(
                ledger
                    .joints
                    .iter()
                    .map(|(handle, def)| Edit::SetJoint(JointId::from_bits(handle), Box::new(def.clone()))),
            );
        }
        let mut recorder = Recorder::new(Box::new(output), max_bytes);
        edits.iter().for_each(|edit| recorder.edit(edit));
        recorder.begin();
        if let Some(problem) = recorder.status.problem {
            return Err(Error::Io(format!("the recording could not start: {problem}")));
        }
        engine.start_afresh(&mut scene, edits, recorder);
        Ok(())
    }

    /// Gives whatever has this user data a name in the recording, if one is running.
    pub fn label_in_recording(&self, user_data: u64, name: &str) {
        self.engine.lock().recorder.label(user_data, name);
    }

    /// Ends the recording, if one is running, and says how it stands.
    pub fn stop_recording(&self) -> Result<RecordingStatus> {
        let (mut engine, scene) = self.settled()?;
        let hash = engine.state_hash(&scene);
        engine.recorder.finish(hash);
        Ok(engine.recorder.status.clone())
    }

    /// How the latest recording stands. This waits for a step that is under way.
    pub fn recording_status(&self) -> RecordingStatus {
        self.engine.lock().recorder.status.clone()
    }

    /// Adds the world as it stands to a film, as its frame at this time.
    pub fn add_to_film(&self, film: &mut Film, seconds: f32) -> Result<()> {
        let (engine, scene) = self.settled()?;
        film.capture(&engine, &scene, seconds);
        Ok(())
    }
}
