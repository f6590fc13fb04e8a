//! Worlds of rigid bodies, joints and characters. Start at [`World`].

mod bodies;
mod body;
mod character;
mod contacts;
mod crowd;
mod drive;
mod edit;
mod fitting;
mod fittings;
mod glides;
mod handle;
mod hook;
mod inertia;
mod io;
mod islands;
mod joint;
mod joints;
mod pool;
mod price;
mod replay;
mod report;
mod scene;
mod settings;
mod simulation;
mod solver;
mod tick;
mod tuning;
mod view;
mod waker;
mod work;
mod world;

pub use body::{BodyDef, BodyKind, BodyState, Filter, MASS_RANGE, MAX_FORCE, Mass, Material, Part, TriangleMaterials};
pub use character::{CharacterDef, CharacterState, CharacterTuning};
pub use drive::{Hover, LookAt, MoveTo, VehicleDef, VehicleFlags, VehicleModel, VehicleParameter, VehicleType};
pub use fitting::{Floating, MAX_WHEELS, Wheel, WheelControls, WheelState};
pub use handle::{BodyId, CharacterId, JointId, MAX_BODIES};
pub use hook::{ContactHooks, ContactResponse, PendingContact};
pub use io::{BodyCost, BodyInspection, RecordingStatus, WakeReason};
pub use joint::{Freedom, JointAxis, JointDef, JointKind, JointLoad, JointState};
pub use replay::{Replay, ReplayEvent};
pub use report::{
    BodyPart, BodyUpdate, CharacterUpdate, ContactPoint, HitEvent, Notice, PhaseTimes, Statistics, StepReport,
    TouchEvent,
};
pub use settings::{FrictionRule, MAX_SPEED, MAX_STEP_SECONDS, MAX_THREADS, RestitutionRule, WorldSettings};
pub use tuning::WorldTuning;
pub use view::Film;
pub use world::{DrawFlags, Drawn, Explosion, Query, QueryFilter, World, WorldHit, WorldState};
