//! A character's velocity: what it means to do, and what has been done to it.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::CharacterTuning;
use crate::physics::drive::Land;
use crate::physics::{Hover, MoveTo};

const WALKING_RESPONSE_S: f32 = 0.04;
const FLYING_RESPONSE_S: f32 = 0.08;
/// How fast a push dies away: on foot, and in free fall.
const GROUND_DRAG_PER_S: f32 = 4.0;
const AIR_DRAG_PER_S: f32 = 1.0;
/// A steady force adds to a flier's velocity what it would give a free body in this time.
const FLYING_THRUST_S: f32 = 0.5;
/// A character that is shoved further than this gives up the rest of the ground.
const MAX_LOST_GROUND_M: f32 = 3.0;
/// Makes a jump as high as it is on ubODE.
const RISING_DRAG_PER_S: f32 = 0.18;
/// Smaller speeds and differences are dropped, so that a character reaches its pace, or its rest, exactly.
const LEAST_M_PER_S: f32 = 0.01;
const MAX_M_PER_S: f32 = 256.0;

/// What the caller has asked for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Intent {
    pub velocity: Vec3,
    pub flying: bool,
    pub buoyancy: f32,
    pub force: Vec3,
    pub hover: Option<Hover>,
    pub move_to: Option<MoveTo>,
}

/// The velocity, in four parts that add up.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Gait {
    /// Its own walking or flying, which walls deflect but do not use up.
    pub stride: Vec3,
    /// From falling, jumping and being pushed.
    pub drift: Vec3,
    /// Of the floor that it stands on, or last stood on.
    pub carry: Vec3,
    /// From the bodies that shove it in this tick, and its stance against them.
    pub recoil: Vec3,
    /// How far they have shoved it from where it means to be.
    pub lost_ground: Vec3,
    /// Whether it steers vertically as well, free of gravity.
    pub weightless: bool,
}

/// What a gait depends on besides the intent.
pub(super) struct Conditions {
    pub position: DVec3,
    pub grounded: bool,
    /// Along z.
    pub gravity: f32,
    pub terminal_speed: f32,
    pub mass: f32,
    pub tuning: CharacterTuning,
    /// In a fall, and otherwise.
    pub accelerations: [f32; 2],
}

impl Gait {
    pub fn velocity(&self) -> Vec3 {
        self.stride + self.drift + self.carry + self.recoil
    }

    pub fn advance(&mut self, intent: &Intent, conditions: &Conditions, land: &impl Land, dt: f32) {
        let climb = intent.hover.and_then(|hover| hover.climb(conditions.position, land, dt));
        // A hover height that is below its own centre leaves a character on its feet.
        let climb = climb.filter(|&climb| climb > 0.0 || !conditions.grounded);
        self.set_weightless(intent.flying || climb.is_some() || intent.move_to.is_some());
        let thrust = intent.force / conditions.mass;
        let most = conditions.accelerations[usize::from(conditions.grounded || self.weightless)] * dt;
        if let Some(target) = intent.move_to {
            self.stride = target.velocity(conditions.position, dt);
        } else if self.weightless {
            self.approach(intent.velocity + thrust * FLYING_THRUST_S, FLYING_RESPONSE_S, most, dt);
            self.stride.z = climb.unwrap_or(self.stride.z);
        } else {
            self.approach(intent.velocity.with_z(0.0), WALKING_RESPONSE_S, most, dt);
        }

        if self.weightless {
            let CharacterTuning { steered_drag, level_drag, vertical_drag, .. } = conditions.tuning;
            let [level, vertical] =
                if intent.velocity == Vec3::ZERO { [level_drag, vertical_drag] } else { [steered_drag; 2] };
            self.drift = faded(self.drift, level, dt).with_z(faded(self.drift, vertical, dt).z);
        } else {
            let gravity = conditions.gravity * (1.0 - intent.buoyancy) + thrust.z;
            let stands = conditions.grounded && gravity <= 0.0 && self.drift.z <= 0.0;
            let rise = if stands { 0.0 } else { fall(self.drift.z, gravity, conditions, dt) };
            let drag = if stands { GROUND_DRAG_PER_S } else { AIR_DRAG_PER_S };
            self.drift = (faded(self.drift.with_z(0.0), drag, dt) + thrust * dt).with_z(rise);
        }
        self.drift = self.drift.clamp_length_max(MAX_M_PER_S);
    }

    /// The velocity carries over between falling and flying.
    fn set_weightless(&mut self, weightless: bool) {
        if weightless {
            self.stride += std::mem::take(&mut self.carry);
            if !self.weightless && self.drift.z < 0.0 {
                self.stride.z = std::mem::take(&mut self.drift.z);
            }
        } else {
            self.drift.z += std::mem::take(&mut self.stride.z);
        }
        self.weightless = weightless;
    }

    fn approach(&mut self, wanted: Vec3, response: f32, most: f32, dt: f32) {
        if self.stride == wanted {
            return;
        }
        let wanted = wanted.clamp_length_max(MAX_M_PER_S);
        let stride = wanted - faded(wanted - self.stride, 1.0 / response, dt);
        let stride = if most.is_finite() { self.stride.move_towards(stride, most) } else { stride };
        // Setting off the way that it already drifts, as after crossing a border, takes that speed over.
        let (direction, speed) = self.drift.normalize_and_length();
        if wanted.dot(self.drift) > 0.0 {
            self.drift -= direction * (stride - self.stride).dot(direction).clamp(0.0, speed);
        }
        self.stride = stride;
    }

    /// Takes a blow from a body. What opposes the stride stops it, and only the rest throws the character back.
    pub fn shove(&mut self, change: Vec3, is_braced: bool) {
        let (direction, size) = change.normalize_and_length();
        let absorbed = direction * (-self.stride.dot(direction)).clamp(0.0, size);
        self.stride += absorbed;
        *(if is_braced { &mut self.recoil } else { &mut self.drift }) += change - absorbed;
    }

    /// Ends a tick's recoil, and leans toward the ground that it has cost. A steady shove is then met by a force that
    /// grows until it balances, as a spring's does.
    pub fn brace(&mut self, stance: f32, dt: f32) {
        self.lost_ground = (self.lost_ground + self.recoil * dt).clamp_length_max(MAX_LOST_GROUND_M);
        let lean = -self.lost_ground * stance;
        if self.recoil.length().max(lean.length()) < LEAST_M_PER_S {
            (self.recoil, self.lost_ground) = Default::default();
        } else {
            self.recoil = lean;
        }
    }

    /// Goes on with what it was last shoved by, having nothing to brace against.
    pub fn give_way(&mut self) {
        self.drift += std::mem::take(&mut self.recoil);
        self.lost_ground = Vec3::ZERO;
    }
}

/// What is left of a velocity that dies away at `rate` per second.
pub(super) fn faded(velocity: Vec3, rate: f32, dt: f32) -> Vec3 {
    if velocity.length_squared() < LEAST_M_PER_S * LEAST_M_PER_S {
        Vec3::ZERO
    } else {
        velocity * libm::expf(-rate * dt)
    }
}

/// The vertical speed after one tick in the air. The drag of a fall grows with the square of its speed.
fn fall(rise: f32, gravity: f32, conditions: &Conditions, dt: f32) -> f32 {
    let quadratic = -rise * conditions.gravity.abs() / (conditions.terminal_speed * conditions.terminal_speed);
    let drag = if rise > 0.0 || gravity >= 0.0 { RISING_DRAG_PER_S } else { quadratic };
    let rise = (rise + gravity * dt) / (1.0 + drag * dt);
    if gravity == 0.0 && rise.abs() < LEAST_M_PER_S { 0.0 } else { rise }
}
