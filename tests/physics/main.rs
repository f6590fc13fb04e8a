//! Worlds, through the public API. Expected values come from mechanics.

mod api;
mod barriers;
mod carrying;
mod contacts;
mod determinism;
mod hulls;
mod joints;
mod loads;
mod mechanisms;
mod memory;
mod motion;
mod overload;
mod recording;
mod rocking;
mod seams;
mod spin;
mod stage;
mod states;
mod structure;
mod surfaces;
mod touches;
mod tuning;
mod tunnelling;
