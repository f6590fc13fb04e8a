//! Worlds, through the public API. Expected values come from mechanics.

mod api;
mod contacts;
mod determinism;
mod joints;
mod memory;
mod motion;
mod overload;
mod recording;
mod seams;
mod stage;
mod touches;
mod tunnelling;
