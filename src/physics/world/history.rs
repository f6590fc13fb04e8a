//! A rolling recording of the last seconds. It is kept in memory as it is, and encoded only if it is asked for.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::{World, WorldState};
use crate::collision::{Geometry, Shape};
use crate::error::check_range;
use crate::physics::contacts::Answer;
use crate::physics::edit::Edit;
use crate::physics::io::{Engine, Recorder};
use crate::physics::{BodyDef, Part};
use crate::{Error, Result};

const LONGEST_SECONDS: f32 = 3600.0;
/// About what a shape takes, and each triangle, height and vertex of a hull in it.
const SHAPE_BYTES: usize = 200;
const TRIANGLE_BYTES: usize = 80;
const HEIGHT_BYTES: usize = 8;
const VERTEX_BYTES: usize = 150;

#[derive(Debug, Default)]
pub(super) struct History {
    /// Zero while none is kept.
    seconds: f32,
    max_bytes: usize,
    /// At most two, the older first.
    reels: VecDeque<Reel>,
}

/// A state, and what followed it.
#[derive(Debug)]
struct Reel {
    start: Arc<Mutex<WorldState>>,
    takes: Vec<Take>,
    seconds: f32,
    bytes: usize,
    /// The addresses of the shapes that its edits keep alive.
    shapes: FxHashSet<usize>,
}

#[derive(Clone, Debug)]
enum Take {
    Edit(Edit),
    /// One that failed has no hash.
    Step(f32, u64, Vec<Answer>),
}

impl Reel {
    fn count(&mut self, shape: &Shape) {
        if self.shapes.insert(std::ptr::from_ref(shape.geometry()).addr()) {
            self.bytes += SHAPE_BYTES
                + match shape.geometry() {
                    Geometry::Mesh(mesh) => TRIANGLE_BYTES * mesh.triangles().len(),
                    Geometry::HeightField(field) => HEIGHT_BYTES * field.heights().len(),
                    Geometry::Hull(hull) => VERTEX_BYTES * hull.vertices().len(),
                    _ => (SHAPE_BYTES + size_of::<Part>()) * shape.children().len(),
                };
            shape.children().iter().for_each(|child| self.count(&child.shape));
        }
    }
}

impl History {
    pub fn clear(&mut self) {
        self.reels.clear();
    }

    pub fn note(&mut self, edits: &[Edit]) {
        for edit in edits.iter().take(if self.reels.is_empty() { 0 } else { usize::MAX }) {
            self.push(Take::Edit(edit.clone()));
        }
    }

    /// Before it is taken, so that a step that fails is there to be replayed.
    pub fn begin_step(&mut self, seconds: f32) {
        self.push(Take::Step(seconds, 0, Vec::new()));
    }

    pub fn end_step(&mut self, engine: &Engine) {
        let Some(Reel { takes, bytes, .. }) = self.reels.back_mut() else { return };
        if let Some(Take::Step(_, hash, answers)) = takes.last_mut() {
            (*hash, *answers) = (engine.awake_hash(), engine.simulation.hooks.answers.clone());
            *bytes += size_of_val(&answers[..]);
        }
    }

    fn push(&mut self, mut take: Take) {
        let Some(reel) = self.reels.back_mut() else { return };
        // Twice, for the room that the list has to spare.
        reel.bytes += 2 * size_of::<Take>();
        match &mut take {
            Take::Step(seconds, ..) => reel.seconds += *seconds,
            // Each box is about as large as a body's.
            Take::Edit(edit) if edit.is_boxed() => {
                reel.bytes += size_of::<BodyDef>();
                edit.body_def_mut().into_iter().for_each(|def| reel.count(&def.shape));
            }
            Take::Edit(_) => {}
        }
        reel.takes.push(take);
        while self.reels.iter().map(|reel| reel.bytes).sum::<usize>() > self.max_bytes {
            self.reels.pop_front();
        }
    }
}

impl World {
    /// Keeps what happened in at least the last `seconds`, and up to twice that, for [`World::save_history`]. Zero
    /// keeps none. It costs one [`World::save`] in that time, and a copy of each edit.
    ///
    /// It takes no more than about `max_bytes`, and is cut shorter for that. While the world itself takes more than a
    /// third of that, the history goes on from the last state that fitted.
    pub fn keep_history(&self, seconds: f32, max_bytes: usize) -> Result<()> {
        check_range("the length of a history", seconds, 0.0, LONGEST_SECONDS)?;
        let mut history = self.history.lock();
        if (history.seconds, history.max_bytes) != (seconds, max_bytes) {
            *history = History { seconds, max_bytes, reels: VecDeque::new() };
        }
        Ok(())
    }

    /// Writes the history as a recording, with names for some user data. It works on a world that has failed, and
    /// holds up a step only while the edits are copied.
    pub fn save_history<'a>(
        &self,
        mut output: impl Write,
        labels: impl IntoIterator<Item = (u64, &'a str)>,
    ) -> Result<()> {
        let (start, takes, group_names, hash) = {
            let (engine, scene, history) = (self.engine.lock(), self.scene.read(), self.history.lock());
            let first = history.reels.front().ok_or_else(|| Error::invalid("the world has no history"))?;
            let takes: Vec<_> = history.reels.iter().flat_map(|reel| &reel.takes).cloned().collect();
            let hash = self.check_health().map_or(0, |()| engine.simulation.state_hash(&scene));
            (first.start.clone(), takes, engine.group_names.clone(), hash)
        };
        let mut recorder = Recorder::in_memory();
        recorder.snapshot(start.lock().snapshot());
        recorder.label_groups(&group_names);
        labels.into_iter().for_each(|(user_data, name)| recorder.label(user_data, name));
        for take in takes {
            match take {
                Take::Edit(edit) => recorder.edit(&edit),
                Take::Step(seconds, hash, answers) => recorder.step(seconds, hash, &answers),
            }
        }
        let written = output.write_all(&recorder.into_bytes(Some(hash))).and_then(|()| output.flush());
        written.map_err(|error| Error::Io(format!("the history could not be written: {error}")))
    }

    /// Starts a new reel, if one is due and the world is small enough.
    pub(super) fn renew_history(&self, engine: &mut Engine) {
        let (is_due, max_bytes) = {
            let History { seconds, max_bytes, ref reels } = *self.history.lock();
            let is_full = |reel: &Reel| reel.seconds >= seconds || reel.bytes > max_bytes / 2;
            (seconds > 0.0 && reels.back().is_none_or(is_full), max_bytes)
        };
        if !is_due {
            return;
        }
        drop(self.agreed(engine));
        let bytes = engine.statistics(&self.scene.read()).memory_bytes + self.ledger.lock().memory_bytes();
        if bytes <= max_bytes / 3 {
            let mut history = self.history.lock();
            let stale = history.reels.len().saturating_sub(1);
            let spare = history.reels.drain(..stale).find_map(|reel| Arc::into_inner(reel.start));
            drop(history);
            let mut start = spare.unwrap_or_default();
            self.save_locked(engine, start.get_mut());
            let (start, shapes) = (Arc::new(start), FxHashSet::default());
            self.history.lock().reels.push_back(Reel { start, takes: Vec::new(), seconds: 0.0, bytes, shapes });
        }
    }
}
