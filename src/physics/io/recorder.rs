//! Writing a recording. Whatever goes wrong here stops the recording and nothing else.

use std::io::Write;
use std::sync::Weak;

use rustc_hash::FxHashMap;

use super::format::{self, Entry};
use super::snapshot::{FINGERPRINT, Snapshot};
use crate::collision::Shape;
use crate::physics::contacts::Answer;
use crate::physics::edit::Edit;

/// A block is written once it has this much in it, and at the end of every step.
const BLOCK_BYTES: usize = 1 << 20;

/// How a world's latest recording stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordingStatus {
    /// Whether it is still being written.
    pub is_running: bool,
    /// The steps that it holds.
    pub steps: u64,
    /// Its size.
    pub bytes: u64,
    /// Why it stopped by itself, if it did.
    pub problem: Option<String>,
}

#[derive(Default)]
pub(crate) struct Recorder {
    output: Option<Box<dyn Write + Send>>,
    pub status: RecordingStatus,
    max_bytes: u64,
    block: Vec<u8>,
    /// What is written before `begin`, so that a start that is refused leaves the output untouched.
    held: Option<Vec<u8>>,
    /// By address.
    shapes: FxHashMap<usize, (u32, Weak<dyn Send + Sync>)>,
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.status.fmt(formatter)
    }
}

impl Recorder {
    pub fn new(output: Box<dyn Write + Send>, max_bytes: u64) -> Self {
        let status = RecordingStatus { is_running: true, ..RecordingStatus::default() };
        let mut recorder = Self { output: Some(output), status, max_bytes, held: Some(Vec::new()), ..Self::default() };
        recorder.write(&format::header());
        recorder.push(&Entry::Engine(env!("CARGO_PKG_VERSION").into()));
        recorder
    }

    /// One whose bytes come from [`Recorder::into_bytes`].
    pub fn in_memory() -> Self {
        Self::new(Box::new(std::io::sink()), u64::MAX)
    }

    pub fn into_bytes(mut self, hash: Option<u64>) -> Vec<u8> {
        self.flush();
        self.write(&ending(hash));
        self.held.unwrap_or_default()
    }

    pub fn snapshot(&mut self, Snapshot { edits, handles, cache }: Snapshot) {
        edits.iter().for_each(|edit| self.edit(edit));
        self.push(&Entry::Handles(handles));
        cache.chunks(BLOCK_BYTES).for_each(|part| self.push(&Entry::CachePart(part.into())));
        self.push(&Entry::Cache { fingerprint: FINGERPRINT.into() });
    }

    /// Writes out what has been recorded so far, if that fits the limit.
    pub fn begin(&mut self) {
        self.flush();
        if let Some(held) = self.held.take() {
            self.status.bytes = 0;
            self.write(&held);
        }
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.output.is_some()
    }

    pub fn edit(&mut self, edit: &Edit) {
        let mut edit = edit.clone();
        let stand_in = || Shape::sphere(1.0).expect("the radius is valid");
        let shape = edit.body_def_mut().map(|def| self.number(&std::mem::replace(&mut def.shape, stand_in())));
        self.push(&Entry::Edit { edit, shape });
    }

    pub fn label(&mut self, user_data: u64, name: &str) {
        self.push(&Entry::Label { user_data, name: name.into() });
    }

    pub fn label_groups<'a>(&mut self, names: impl IntoIterator<Item = (&'a u32, &'a String)>) {
        names.into_iter().for_each(|(&group, name)| self.push(&Entry::GroupLabel { group, name: name.clone() }));
    }

    pub fn step(&mut self, seconds: f32, hash: u64, answers: &[Answer]) {
        if !answers.is_empty() {
            self.push(&Entry::Answers(answers.into()));
        }
        self.push(&Entry::Step { seconds, hash });
        self.flush();
        self.status.steps += u64::from(self.is_running());
    }

    pub fn finish(&mut self, hash: u64) {
        self.flush();
        self.write(&ending(Some(hash)));
        self.stop(None);
    }

    pub fn flush(&mut self) {
        if self.block.is_empty() || !self.is_running() {
            return;
        }
        let (sealed, ending) = (format::seal(&self.block), ending(None));
        self.block.clear();
        // Twice, since an ending with a hash is longer.
        if self.status.bytes + (sealed.len() + 2 * ending.len()) as u64 <= self.max_bytes {
            return self.write(&sealed);
        }
        self.write(&ending);
        self.stop(Some(format!("it reached its limit of {} bytes", self.max_bytes)));
    }

    fn number(&mut self, shape: &Shape) -> u32 {
        let address = std::ptr::from_ref(shape.geometry()).addr();
        if let Some(&(number, _)) = self.shapes.get(&address) {
            return number;
        }
        let children: Vec<_> = shape.children().iter().map(|child| (self.number(&child.shape), child.pose)).collect();
        self.push(&if children.is_empty() { Entry::Shape(shape.clone()) } else { Entry::Compound(children) });
        let number = self.shapes.len() as u32;
        self.shapes.insert(address, (number, shape.reserve_address()));
        number
    }

    pub fn push(&mut self, entry: &Entry) {
        if self.is_running() {
            format::encode(entry, &mut self.block);
        }
        if self.block.len() >= BLOCK_BYTES {
            self.flush();
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        let output =
            self.held.as_mut().map(|held| held as &mut (dyn Write + Send + 'static)).or(self.output.as_deref_mut());
        match output.map(|output| output.write_all(bytes).and_then(|()| output.flush())) {
            Some(Ok(())) => self.status.bytes += bytes.len() as u64,
            Some(Err(error)) => self.stop(Some(format!("it could not be written: {error}"))),
            None => {}
        }
    }

    fn stop(&mut self, problem: Option<String>) {
        if self.is_running() {
            *self = Self { status: RecordingStatus { is_running: false, problem, ..self.status }, ..Self::default() };
        }
    }
}

fn ending(hash: Option<u64>) -> Vec<u8> {
    let mut block = Vec::new();
    format::encode(&Entry::End { hash }, &mut block);
    format::seal(&block)
}
