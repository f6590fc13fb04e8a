//! Recording a world, and filming it.

use std::io::Write;

use super::World;
use crate::error::check_range;
use crate::physics::io::Recorder;
use crate::physics::{Film, RecordingStatus};
use crate::{Error, Result};

impl World {
    /// Writes the world as it stands to `output`, and then every edit and step, for a
    /// [`Replay`](crate::physics::Replay).
    ///
    /// Recording changes nothing in the world. It stops by itself at `max_bytes`, or if a write fails. A start that is
    /// refused writes nothing.
    pub fn start_recording(&self, output: impl Write + Send + 'static, max_bytes: u64) -> Result<()> {
        let mut engine = self.engine.lock();
        let _watch = self.watch_for_panic()?;
        if engine.recorder.is_running() {
            return Err(Error::invalid("the world is already being recorded"));
        }
        let snapshot = {
            let (scene, ledger) = self.agreed(&mut engine);
            ledger.snapshot(&engine.simulation, &scene)
        };
        let mut recorder = Recorder::new(Box::new(output), max_bytes);
        recorder.snapshot(snapshot);
        recorder.label_groups(&engine.group_names);
        recorder.begin();
        if let Some(problem) = recorder.status.problem {
            return Err(Error::Io(format!("the recording could not start: {problem}")));
        }
        engine.recorder = recorder;
        Ok(())
    }

    /// Gives whatever has this user data a name in the recording, if one is running.
    pub fn label_in_recording(&self, user_data: u64, name: &str) {
        self.engine.lock().recorder.label(user_data, name);
    }

    /// Says what pages and recordings are to call a group, such as its owner's name.
    pub fn name_group(&self, group: u32, name: &str) {
        let mut engine = self.engine.lock();
        if engine.group_names.insert(group, name.into()).is_none_or(|old| old != name) {
            engine.recorder.label_groups([(&group, &name.into())]);
        }
    }

    /// Ends the recording, if one is running, and says how it stands.
    pub fn stop_recording(&self) -> Result<RecordingStatus> {
        let (mut engine, scene) = self.settled()?;
        let hash = engine.simulation.state_hash(&scene);
        engine.recorder.finish(hash);
        Ok(engine.recorder.status.clone())
    }

    /// How the latest recording stands. This waits for a step that is under way.
    pub fn recording_status(&self) -> RecordingStatus {
        self.engine.lock().recorder.status.clone()
    }

    /// Adds the world as it stands to a film, as its frame at this time.
    pub fn add_to_film(&self, film: &mut Film, seconds: f32) -> Result<()> {
        check_range("a frame's time", seconds, f32::MIN, f32::MAX)?;
        let (engine, scene) = self.settled()?;
        film.capture(&engine, &scene, seconds);
        Ok(())
    }
}
