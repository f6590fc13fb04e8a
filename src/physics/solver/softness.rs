//! How stiff constraints are. A contact is a damped spring whose frequency is tied to the rate of sub-steps.
//!
//! The form is that of Erin Catto, "Soft Constraints" (GDC 2011) and "Solver2D" (2024).

use crate::physics::WorldTuning;

/// The radians that each spring's oscillation advances in a sub-step, and its damping ratio.
///
/// Near √2 radians the slow modes of a tall stack lose their damping, and above it they grow. One contact with the
/// ground has no such modes.
const CONTACT_SPRING: (f32, f32) = (1.0, 10.0);
const GROUND_SPRING: (f32, f32) = (1.5, 8.0);

/// For the joints of a net, which are solved one at a time.
const NET_SPRING: (f32, f32) = (1.5, 2.0);

/// A spring, as factors on a rigid constraint's impulse.
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// The speed that is asked for, for each unit of error.
    pub bias_rate: f32,
    /// The share of the rigid impulse that is applied.
    pub mass_scale: f32,
    /// As a share of the impulse so far, which is given back.
    pub compliance: f32,
}

impl Softness {
    fn new((radians, damping_ratio): (f32, f32), seconds: f32) -> Self {
        let damping = 2.0 * damping_ratio + radians;
        let compliance = (1.0 + radians * damping).recip();
        Self { bias_rate: radians / (damping * seconds), mass_scale: 1.0 - compliance, compliance }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SubStep {
    pub seconds: f32,
    pub rate: f32,
    pub tick_seconds: f32,
    /// The batch has a line search.
    pub is_searched: bool,
    /// Its islands have several bodies, between which blows may pass.
    pub passes_blows: bool,
    pub contact: Softness,
    pub ground: Softness,
    pub net: Softness,
    /// In m/s. In a heap, the speeds of its layers add up.
    pub max_push_out_speed: f32,
    /// In m/s.
    pub bounce_threshold: f32,
}

impl SubStep {
    pub fn new(tick_seconds: f32, substeps: u32, tuning: &WorldTuning) -> Self {
        let seconds = tick_seconds / substeps as f32;
        debug_assert!(seconds > 0.0);
        let WorldTuning { contact_stiffness, max_push_out_speed, bounce_threshold, .. } = *tuning;
        let [contact, ground] = [CONTACT_SPRING, GROUND_SPRING].map(|(radians, damping_ratio)| {
            Softness::new((radians * contact_stiffness.sqrt(), damping_ratio), seconds)
        });
        Self {
            seconds,
            rate: seconds.recip(),
            tick_seconds,
            is_searched: false,
            passes_blows: false,
            contact,
            ground,
            net: Softness::new(NET_SPRING, seconds),
            max_push_out_speed,
            bounce_threshold,
        }
    }
}
