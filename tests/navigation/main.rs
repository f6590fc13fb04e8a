//! Paths against the plans of generated buildings and against exact shortest paths, and agents that walk them.

mod buildings;
mod ground;
mod park;
#[path = "../physics/stage.rs"]
#[allow(dead_code, reason = "the tests of worlds use the rest")]
mod stage;
mod tasks;
