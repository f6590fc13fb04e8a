//! The numbers that trade a world's accuracy against its speed.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::check_range;

/// A small body's margin is this share of its radius.
const MARGIN_SHARE: f32 = 0.25;

/// The numbers that trade accuracy against speed. Each comment ends with the range and the default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WorldTuning {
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

impl Default for WorldTuning {
    fn default() -> Self {
        Self {
            tick_rate: 55.0,
            substeps: 4,
            contact_stiffness: 1.0,
            max_push_out_speed: 1.0,
            contact_margin: 0.02,
            bounce_threshold: 1.0,
            sleep_speed: 0.05,
            sleep_seconds: 0.5,
        }
    }
}

impl WorldTuning {
    /// The contact margin of a body of this radius.
    #[inline]
    pub(crate) fn margin_for(&self, radius: f32) -> f32 {
        self.contact_margin.min(MARGIN_SHARE * radius)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_range("the tick rate", self.tick_rate, 1.0, 2000.0)?;
        check_range("the number of sub-steps", self.substeps as f32, 1.0, 64.0)?;
        check_range("the contact stiffness", self.contact_stiffness, 0.001, 1.0)?;
        check_range("the push-out speed", self.max_push_out_speed, 0.01, 100.0)?;
        check_range("the contact margin", self.contact_margin, 0.001, 1.0)?;
        check_range("the bounce threshold", self.bounce_threshold, 0.0, 1.0e4)?;
        check_range("the sleep speed", self.sleep_speed, 0.0, 100.0)?;
        check_range("the time before sleep", self.sleep_seconds, 0.01, 3600.0)
    }
}
