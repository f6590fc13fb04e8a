//! Creating, setting up and stepping a world.

use std::sync::Arc;

use libc::size_t;
use parking_lot::Mutex;

use super::body::HeftBody;
use super::frame::{FrameBuffers, HeftFrame};
use super::handle::Table;
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftAabb, HeftBool, HeftVec3, check_reserved, read_bool, read_enum};
use crate::Result;
use crate::physics::{FrictionRule, RestitutionRule, World, WorldSettings};

struct Entry {
    world: Arc<World>,
    frame: Mutex<FrameBuffers>,
}

static WORLDS: Table<Arc<Entry>> = Table::new("world", 1);

/// A world of bodies, joints and characters. Zero is no world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftWorld {
    pub id: u64,
}

impl HeftWorld {
    /// Runs the body of an entry point on this world.
    #[inline]
    pub(super) fn with(self, call: impl FnOnce(&World) -> Result<()>) -> HeftStatus {
        guard(|| call(&WORLDS.get(self.id)?.world))
    }

    pub(super) fn shared(self) -> Result<Arc<World>> {
        Ok(WORLDS.get(self.id)?.world.clone())
    }
}

/// How the restitutions of two surfaces combine.
pub type HeftRestitutionRule = u32;
/// The greater of the two, so that a ball bounces on any floor.
pub const HEFT_RESTITUTION_MAX: HeftRestitutionRule = 0;
/// Their product.
pub const HEFT_RESTITUTION_PRODUCT: HeftRestitutionRule = 1;

/// How the frictions of two surfaces combine.
pub type HeftFrictionRule = u32;
/// The root of their product.
pub const HEFT_FRICTION_GEOMETRIC_MEAN: HeftFrictionRule = 0;
/// Half their sum.
pub const HEFT_FRICTION_MEAN: HeftFrictionRule = 1;
/// The lesser.
pub const HEFT_FRICTION_MIN: HeftFrictionRule = 2;
/// The greater.
pub const HEFT_FRICTION_MAX: HeftFrictionRule = 3;
/// Their product.
pub const HEFT_FRICTION_PRODUCT: HeftFrictionRule = 4;

/// The settings of a world. All of them can be changed while it runs.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftWorldSettings {
    /// Set by `heft_world_settings_init`.
    pub size: u32,
    /// In m/s^2. The default is 9.8 down the Z axis.
    pub gravity: HeftVec3,
    /// The height of the water, for things that hover over it or float in it.
    pub water_level: f64,
    /// Every dynamic body's speed decays as exp(-linear_drag * seconds). The default is none.
    pub linear_drag: f32,
    /// The same for spin.
    pub angular_drag: f32,
    /// In m/s.
    pub max_linear_speed: f32,
    /// In rad/s.
    pub max_angular_speed: f32,
    /// A body whose position leaves this box is suspended and reported. Characters are kept inside it.
    pub bounds: HeftAabb,
    pub restitution_rule: HeftRestitutionRule,
    /// Whether bodies that have come to rest stop costing time.
    pub allow_sleep: HeftBool,
    /// The work allowed in one tick, or zero for no limit. Beyond it the groups that cost most are slowed.
    /// Work is counted and not timed, so it is the same in every run. A unit is some tens of nanoseconds.
    pub work_budget: u32,
    /// How many threads a step may use, the caller's included. Results do not depend on it.
    pub threads: u32,
    /// Whether the solver uses AVX2 where the CPU has it. Results do not depend on it.
    pub wide_vectors: HeftBool,
    /// Zero.
    pub reserved: u32,
    pub friction_rule: HeftFrictionRule,
    /// Bodies that strike each other faster than this are reported as hits. The default is infinity.
    pub hit_speed: f32,
    /// For bodies that float, in kg/m^3. The default is 1000.
    pub water_density: f32,
    /// The velocity of the water.
    pub water_current: HeftVec3,
}

impl Growable for HeftWorldSettings {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, friction_rule);
}

impl Default for HeftWorldSettings {
    fn default() -> Self {
        WorldSettings::default().into()
    }
}

impl From<WorldSettings> for HeftWorldSettings {
    fn from(settings: WorldSettings) -> Self {
        Self {
            size: 0,
            gravity: settings.gravity.into(),
            water_level: settings.water_level,
            linear_drag: settings.linear_drag,
            angular_drag: settings.angular_drag,
            max_linear_speed: settings.max_linear_speed,
            max_angular_speed: settings.max_angular_speed,
            bounds: settings.bounds.into(),
            restitution_rule: match settings.restitution_rule {
                RestitutionRule::Max => HEFT_RESTITUTION_MAX,
                RestitutionRule::Product => HEFT_RESTITUTION_PRODUCT,
            },
            allow_sleep: settings.allow_sleep.into(),
            work_budget: settings.work_budget,
            threads: settings.threads,
            wide_vectors: settings.wide_vectors.into(),
            reserved: 0,
            friction_rule: settings.friction_rule as HeftFrictionRule,
            hit_speed: settings.hit_speed,
            water_density: settings.water_density,
            water_current: settings.water_current.into(),
        }
    }
}

impl HeftWorldSettings {
    fn read(self) -> Result<WorldSettings> {
        use FrictionRule::{GeometricMean, Max, Mean, Min, Product};
        check_reserved(self.reserved)?;
        let rules = [RestitutionRule::Max, RestitutionRule::Product];
        Ok(WorldSettings {
            gravity: self.gravity.into(),
            water_level: self.water_level,
            linear_drag: self.linear_drag,
            angular_drag: self.angular_drag,
            max_linear_speed: self.max_linear_speed,
            max_angular_speed: self.max_angular_speed,
            bounds: self.bounds.into(),
            restitution_rule: read_enum("restitution rule", self.restitution_rule, &rules)?,
            allow_sleep: read_bool("allow_sleep", self.allow_sleep)?,
            work_budget: self.work_budget,
            threads: self.threads,
            wide_vectors: read_bool("wide_vectors", self.wide_vectors)?,
            tuning: Default::default(),
            friction_rule: read_enum("friction rule", self.friction_rule, &[GeometricMean, Mean, Min, Max, Product])?,
            hit_speed: self.hit_speed,
            water_density: self.water_density,
            water_current: self.water_current.into(),
        })
    }
}

/// Fills `settings` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_settings_init(settings: Out<HeftWorldSettings>, size: size_t) -> HeftStatus {
    guard(|| settings.put_default(size))
}

/// Creates an empty world. `settings` may be null, for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_create(settings: In<HeftWorldSettings>, world: Out<HeftWorld>) -> HeftStatus {
    guard(|| {
        world.put("world", || {
            let world = Arc::new(World::new(settings.read_def_or_default("settings")?.read()?)?);
            Ok(HeftWorld { id: WORLDS.insert(Arc::new(Entry { world, frame: Mutex::default() }))? })
        })
    })
}

/// Destroys a world and all that is in it. Calls that are under way on other threads finish first.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_destroy(world: HeftWorld) -> HeftStatus {
    guard(|| WORLDS.remove(world.id).map(drop))
}

/// Reads the settings. `size` is their sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_get_settings(
    world: HeftWorld,
    settings: Out<HeftWorldSettings>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| settings.put_def("settings", size, || Ok(world.settings().into())))
}

/// Changes the settings, and leaves the tuning as it is.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_set_settings(world: HeftWorld, settings: In<HeftWorldSettings>) -> HeftStatus {
    world.with(|world| {
        let new = settings.read_def("settings")?.read()?;
        world.update_settings(|settings| *settings = WorldSettings { tuning: settings.tuning, ..new })
    })
}

/// Names the static, upright height field that things hover over, and from under which characters are rescued.
/// A null body means none.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_set_terrain(world: HeftWorld, body: HeftBody) -> HeftStatus {
    world.with(|world| world.set_terrain(body.optional()))
}

/// Advances by `seconds`, in equal ticks of at most about 1/55 s by default. A step of no time only applies the edits.
///
/// `frame` may be null. Otherwise `frame_size` is its sizeof, and it receives what happened. Its arrays last until
/// the world is stepped again or destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_step(
    world: HeftWorld,
    seconds: f32,
    frame: Out<HeftFrame>,
    frame_size: size_t,
) -> HeftStatus {
    guard(|| {
        let entry = WORLDS.get(world.id)?;
        let mut buffers = entry.frame.lock();
        if frame.is_null() {
            return entry.world.step(seconds, &mut buffers.report);
        }
        frame.put_sized("frame", frame_size, || {
            entry.world.step(seconds, &mut buffers.report)?;
            Ok(buffers.translate(&entry.world))
        })
    })
}

/// Checks the world's invariants, and returns `HEFT_INTERNAL_ERROR` if one is broken. It is for tests and bug reports:
/// it waits for a step that is under way, visits everything, and changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_validate(world: HeftWorld) -> HeftStatus {
    world.with(World::validate)
}

/// Makes the next step fail with `HEFT_INTERNAL_ERROR`, so that a program can test how it recovers.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_inject_fault(world: HeftWorld) -> HeftStatus {
    world.with(|world| {
        world.inject_fault();
        Ok(())
    })
}
