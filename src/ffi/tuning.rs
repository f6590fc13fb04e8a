//! A world's accuracy against its speed.

use libc::size_t;

use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::world::HeftWorld;
use crate::physics::WorldTuning;

/// The numbers that trade accuracy against speed. Each comment ends with the range and the default.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftWorldTuning {
    /// Set by `heft_world_tuning_init`.
    pub size: u32,
    /// A step is divided into at least this many ticks a second, each of which finds contacts. 1 to 2,000; 55.
    pub tick_rate: f32,
    /// The solver divides a tick into at least this many sub-steps. 1 to 64; 4.
    pub substeps: u32,
    /// As a share of the stiffest contact that the sub-steps keep stable. 0.001 to 1; 1.
    pub contact_stiffness: f32,
    /// Overlapping bodies are moved apart no faster than this, in m/s. 0.01 to 100; 1.
    pub max_push_out_speed: f32,
    /// Contacts are made this many metres ahead of touching, or a quarter of a small radius. 0.001 to 1; 0.02.
    pub contact_margin: f32,
    /// A slower impact does not bounce, so that things come to rest. In m/s. 0 to 10,000; 1.
    pub bounce_threshold: f32,
    /// A body is still while no point of it outruns this, in m/s, or its own radius a second. 0 to 100; 0.05.
    pub sleep_speed: f32,
    /// An island sleeps once all its bodies have been still for this many seconds. 0.01 to 3,600; 0.5.
    pub sleep_seconds: f32,
}

impl Growable for HeftWorldTuning {}

impl Default for HeftWorldTuning {
    fn default() -> Self {
        WorldTuning::default().into()
    }
}

impl From<WorldTuning> for HeftWorldTuning {
    fn from(tuning: WorldTuning) -> Self {
        Self {
            size: 0,
            tick_rate: tuning.tick_rate,
            substeps: tuning.substeps,
            contact_stiffness: tuning.contact_stiffness,
            max_push_out_speed: tuning.max_push_out_speed,
            contact_margin: tuning.contact_margin,
            bounce_threshold: tuning.bounce_threshold,
            sleep_speed: tuning.sleep_speed,
            sleep_seconds: tuning.sleep_seconds,
        }
    }
}

impl From<HeftWorldTuning> for WorldTuning {
    fn from(tuning: HeftWorldTuning) -> Self {
        Self {
            tick_rate: tuning.tick_rate,
            substeps: tuning.substeps,
            contact_stiffness: tuning.contact_stiffness,
            max_push_out_speed: tuning.max_push_out_speed,
            contact_margin: tuning.contact_margin,
            bounce_threshold: tuning.bounce_threshold,
            sleep_speed: tuning.sleep_speed,
            sleep_seconds: tuning.sleep_seconds,
        }
    }
}

/// Fills `tuning` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_tuning_init(tuning: Out<HeftWorldTuning>, size: size_t) -> HeftStatus {
    guard(|| tuning.put_default(size))
}

/// Reads the tuning. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_get_tuning(world: HeftWorld, tuning: Out<HeftWorldTuning>, size: size_t) -> HeftStatus {
    world.with(|world| tuning.put_def("tuning", size, || Ok(world.settings().tuning.into())))
}

/// Changes the tuning. That wakes every body.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_set_tuning(world: HeftWorld, tuning: In<HeftWorldTuning>) -> HeftStatus {
    world.with(|world| {
        let tuning = tuning.read_def("tuning")?.into();
        world.update_settings(|settings| settings.tuning = tuning)
    })
}
