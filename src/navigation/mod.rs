//! Paths over all that is static and solid in a world, and characters that follow them. Start at [`Navigator`].
//!
//! Each module uses only those before it: `profile`, `scan`, `floors`, `clearance`, `tile`, `mesh`, `view`, `route`,
//! `search`, `planner`, `task`, `avoidance`, `walk`, `agent` and `navigator`.

mod agent;
mod avoidance;
mod clearance;
mod floors;
mod mesh;
mod navigator;
mod planner;
mod profile;
mod route;
mod scan;
mod search;
mod task;
mod tile;
mod view;
mod walk;

pub use navigator::{MAX_AGENTS, MAX_VOLUMES, Navigator, NavigatorSettings, PathEvent};
pub use profile::{KINDS, PathStatus, Profile, TILE_M, Volume, ZONE_M};
pub use task::{AgentDef, MAX_WAYPOINTS, Pursuit, Task, Traversal};
