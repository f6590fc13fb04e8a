//! A vehicle's parameters one at a time, and their limits.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::response::UBODE_STEP_S;
use super::{VehicleDef, VehicleModel};
use crate::{Error, Result};

const MAX_DECAY_S: f32 = 120.0;
const MAX_OFFSET_M: f32 = 100.0;
const MAX_SPIN_RAD_PER_S: f32 = 4.0 * PI;

/// The limits in which the models differ.
struct Limits {
    shortest_timescale_s: f32,
    shortest_friction_s: f32,
    motor_m_per_s: f32,
    hover_m: f32,
}

impl VehicleModel {
    fn limits(self) -> Limits {
        let shortest_timescale_s = UBODE_STEP_S;
        match self {
            Self::UbOde => {
                Limits { shortest_timescale_s, shortest_friction_s: UBODE_STEP_S, motor_m_per_s: 100.0, hover_m: 1.0e5 }
            }
            Self::SecondLife => {
                Limits { shortest_timescale_s, shortest_friction_s: 0.07, motor_m_per_s: 30.0, hover_m: 100.0 }
            }
        }
    }
}

/// A parameter's value.
trait Value: Sized {
    fn from_floats(floats: &[f32]) -> Option<Self>;
}

impl Value for f32 {
    fn from_floats(floats: &[f32]) -> Option<Self> {
        (floats.len() == 1).then(|| floats[0])
    }
}

impl Value for Vec3 {
    fn from_floats(floats: &[f32]) -> Option<Self> {
        f32::from_floats(floats).map(Self::splat).or(floats.try_into().ok().map(Self::from_array))
    }
}

impl Value for Quat {
    fn from_floats(floats: &[f32]) -> Option<Self> {
        floats.try_into().ok().map(Self::from_array)
    }
}

/// In doubles, since the square of a script's value may overflow a float.
fn at_most(vector: Vec3, length: f32) -> Vec3 {
    vector.as_dvec3().clamp_length_max(length.into()).as_vec3()
}

/// Declares each parameter once: its LSL number, its field, and how it is brought into range.
macro_rules! parameters {
    (|$value:ident, $limits:ident| $($id:literal $name:ident($kind:ty) $field:ident = $clamped:expr;)*) => {
        /// One field of a [`VehicleDef`], with a new value.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum VehicleParameter {
            $(#[doc = concat!("Sets [`VehicleDef::", stringify!($field), "`]. Its LSL number is ", $id, ".")]
            $name($kind),)*
        }

        impl VehicleParameter {
            /// The parameter with an LSL number, from its components. One float fills a whole vector.
            pub fn from_lsl(id: u32, floats: &[f32]) -> Result<Self> {
                let parameter = match id {
                    $($id => Value::from_floats(floats).map(Self::$name),)*
                    _ => return Err(Error::invalid(format!("{id} is not a vehicle parameter"))),
                };
                parameter.ok_or_else(|| Error::invalid(format!("vehicle parameter {id} does not take {floats:?}")))
            }

            pub(super) fn validate(self) -> Result<()> {
                match self {
                    $(Self::$name(value) if !value.is_finite() => {
                        Err(Error::invalid(format!("{} must be finite, but is {value}", stringify!($field))))
                    })*
                    _ => Ok(()),
                }
            }
        }

        impl VehicleDef {
            /// Sets a parameter, clamped to its range in this vehicle's model.
            pub(super) fn set(&mut self, parameter: VehicleParameter) {
                let $limits = self.model.limits();
                match parameter {
                    $(VehicleParameter::$name($value) => self.$field = $clamped,)*
                }
            }

            pub(super) fn parameters(&self) -> impl Iterator<Item = VehicleParameter> {
                [$(VehicleParameter::$name(self.$field),)*].into_iter()
            }
        }
    };
}

parameters! { |value, limits|
    16 LinearFrictionTimescale(Vec3) linear_friction_timescale = value.max(Vec3::splat(limits.shortest_friction_s));
    17 AngularFrictionTimescale(Vec3) angular_friction_timescale = value.max(Vec3::splat(limits.shortest_friction_s));
    18 LinearMotorDirection(Vec3) linear_motor_direction = at_most(value, limits.motor_m_per_s);
    19 AngularMotorDirection(Vec3) angular_motor_direction = at_most(value, MAX_SPIN_RAD_PER_S);
    20 LinearMotorOffset(Vec3) linear_motor_offset = at_most(value, MAX_OFFSET_M);
    24 HoverHeight(f32) hover_height = value.clamp(-limits.hover_m, limits.hover_m);
    25 HoverEfficiency(f32) hover_efficiency = value.clamp(0.0, 1.0);
    26 HoverTimescale(f32) hover_timescale = value.max(limits.shortest_timescale_s);
    27 Buoyancy(f32) buoyancy = value.clamp(-1.0, 1.0);
    28 LinearDeflectionEfficiency(f32) linear_deflection_efficiency = value.clamp(0.0, 1.0);
    29 LinearDeflectionTimescale(f32) linear_deflection_timescale = value.max(limits.shortest_timescale_s);
    30 LinearMotorTimescale(f32) linear_motor_timescale = value.max(limits.shortest_timescale_s);
    31 LinearMotorDecayTimescale(f32) linear_motor_decay_timescale =
        value.clamp(limits.shortest_timescale_s, MAX_DECAY_S);
    32 AngularDeflectionEfficiency(f32) angular_deflection_efficiency = value.clamp(0.0, 1.0);
    33 AngularDeflectionTimescale(f32) angular_deflection_timescale = value.max(limits.shortest_timescale_s);
    34 AngularMotorTimescale(f32) angular_motor_timescale = value.max(limits.shortest_timescale_s);
    35 AngularMotorDecayTimescale(f32) angular_motor_decay_timescale =
        value.clamp(limits.shortest_timescale_s, MAX_DECAY_S);
    36 VerticalAttractionEfficiency(f32) vertical_attraction_efficiency = value.clamp(0.0, 1.0);
    37 VerticalAttractionTimescale(f32) vertical_attraction_timescale = value.max(limits.shortest_timescale_s);
    38 BankingEfficiency(f32) banking_efficiency = value.clamp(-1.0, 1.0);
    39 BankingMix(f32) banking_mix = value.clamp(0.0, 1.0);
    40 BankingTimescale(f32) banking_timescale = value.max(limits.shortest_timescale_s);
    // Scripts send the all-zero quaternion for "not turned".
    44 ReferenceFrame(Quat) reference_frame = Vec4::from(value).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
}

impl VehicleDef {
    pub(crate) fn validate(&self) -> Result<()> {
        self.parameters().try_for_each(VehicleParameter::validate)
    }

    pub(super) fn clamped(&self) -> Self {
        let mut clamped = self.clone();
        self.parameters().for_each(|parameter| clamped.set(parameter));
        clamped
    }
}
