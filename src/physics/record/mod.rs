//! Recordings: a world as it stood, then every edit and step. `docs/recordings.md` describes the file.

mod format;
mod recorder;
mod replay;

pub(crate) use recorder::Recorder;
pub use recorder::RecordingStatus;
pub use replay::{Replay, ReplayEvent};
