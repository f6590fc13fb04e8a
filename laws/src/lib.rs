//! Generated scenes, and the laws of mechanics that any engine must keep in them. See `docs/laws.md`.

pub mod cost;
pub mod engines;
pub mod generate;
pub mod laws;
#[cfg(feature = "heft")]
pub mod loads;
pub mod run;
pub mod scene;
pub mod score;
pub mod shrink;
pub mod table;
