//! Worlds of rigid bodies, joints and characters. Start at [`World`].

mod body;
mod character;
mod drive;
mod edit;
mod handle;
mod inertia;
mod joint;
mod pool;
mod record;
mod report;
mod scene;
mod settings;
mod sim;
mod solver;
mod view;
mod world;

pub use body::{BodyDef, BodyKind, BodyState, Filter, MASS_RANGE, MAX_FORCE, Mass, Material, Part};
pub use character::{CharacterDef, CharacterState, CharacterTuning};
pub use drive::{Hover, LookAt, MoveTo, VehicleDef, VehicleFlags, VehicleModel, VehicleParameter, VehicleType};
pub use handle::{BodyId, CharacterId, JointId, MAX_BODIES};
pub use joint::{JointAxis, JointDef, JointKind, JointLoad};
pub use record::{RecordingStatus, Replay, ReplayEvent};
pub use report::{BodyPart, BodyUpdate, CharacterUpdate, Notice, PhaseTimes, Statistics, StepReport, TouchEvent};
pub use settings::{MAX_SPEED, MAX_STEP_SECONDS, MAX_THREADS, RestitutionRule, WorldSettings};
pub use view::Film;
pub use world::{BodyCost, BodyInspection, QueryFilter, WakeReason, World, WorldHit};
