//! Integrates a damped spring over a tick of any length.

use glam::Vec3;

use super::VehicleModel;

/// ubODE takes explicit steps of this length, and several of its gains are written in terms of it.
pub(super) const UBODE_STEP_S: f32 = 1.0 / 55.0;

/// One tick, as a model integrates it.
#[derive(Clone, Copy)]
pub(super) struct Tick {
    pub model: VehicleModel,
    pub dt: f32,
}

impl Tick {
    /// For how long an acceleration acts in effect, when it dies away at `damping` per second as it is obeyed.
    ///
    /// The result is never more than `1 / damping`, so nothing overshoots, and steady states are exact.
    pub fn span(self, damping: f32) -> f32 {
        let steps = self.dt / UBODE_STEP_S;
        match self.model {
            _ if damping * self.dt < 1.0e-3 => self.dt,
            VehicleModel::SecondLife => -libm::expm1f(-damping * self.dt) / damping,
            VehicleModel::UbOde if damping * UBODE_STEP_S >= 1.0 => 1.0 / damping,
            VehicleModel::UbOde if (steps - 1.0).abs() < 1.0e-3 => self.dt,
            VehicleModel::UbOde => (1.0 - libm::powf(1.0 - damping * UBODE_STEP_S, steps)) / damping,
        }
    }

    /// The same under a spring of `stiffness` per second squared, held to where that is stable.
    pub fn sprung_span(self, damping: f32, stiffness: f32) -> f32 {
        self.span(damping).min(1.0 / (stiffness * self.dt))
    }
}

/// The sum of what acts on a velocity or a spin, in the vehicle's axes.
#[derive(Default)]
pub(super) struct Response {
    pub acceleration: Vec3,
    /// By how much the acceleration falls for each unit of velocity gained.
    pub damping: Vec3,
    /// By how much it falls for each unit of displacement.
    pub stiffness: Vec3,
}

impl Response {
    /// Closes a gap in velocity at `rate` per second.
    pub fn pull(&mut self, gap: Vec3, rate: Vec3) {
        self.acceleration += gap * rate;
        self.damping += rate;
    }

    /// Closes a gap in displacement with a spring.
    pub fn spring(&mut self, gap: Vec3, stiffness: Vec3) {
        self.acceleration += gap * stiffness;
        self.stiffness += stiffness;
    }

    /// For how long the acceleration acts in effect on each axis.
    pub fn spans(&self, tick: Tick) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|axis| tick.sprung_span(self.damping[axis], self.stiffness[axis])))
    }
}
