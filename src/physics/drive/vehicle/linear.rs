//! What acts on a vehicle's velocity: the motor, friction, deflection, hover and buoyancy.

use glam::{DVec3, Vec3};

use super::response::{Response, UBODE_STEP_S};
use super::{Motion, SPRING_OFF_FROM_S, Vehicle, VehicleFlags, VehicleModel};
use crate::math::rotation_from_vector;
use crate::physics::drive::{DrivenBody, Land};

/// ubODE aims this much too high, and content allows for it.
const UBODE_HOVER_OFFSET_M: f64 = 0.21;
/// How far above its height a vehicle that only hovers upward is still held.
const HOVER_UP_SLACK_M: f32 = 0.1;
const LOCKED_HOVER_M_PER_S: f32 = 50.0;
const LEAST_DEFLECTED_M_PER_S: f32 = 0.01;

/// The spring that holds a vehicle at its height.
struct Lift {
    /// From the vehicle up to where it should be.
    gap: f32,
    stiffness: f32,
    damping: f32,
}

impl Vehicle {
    pub(super) fn push(&self, body: &mut DrivenBody, motion: &Motion, motor_rate: f32, land: &impl Land) {
        let def = &self.def;
        let gap = self.hover_gap(body.pose.position, motion.flags, land);
        let lapsed = motion.flags.has(VehicleFlags::HOVER_UP_ONLY) && gap.is_some_and(|gap| gap <= -HOVER_UP_SLACK_M);
        let weight = if lapsed { body.gravity } else { body.gravity * (body.gravity_scale * (1.0 - def.buoyancy)) };
        let thrust = self.thrust(motion, motor_rate);

        let acceleration = thrust + motion.local(weight);
        let mut response = Response { acceleration, damping: Vec3::splat(motor_rate), stiffness: Vec3::ZERO };
        response.pull(-motion.velocity, def.linear_friction_timescale.recip());
        self.deflect_velocity(motion, &mut response);

        let spans = response.spans(motion.tick);
        let mut change = motion.axes * (response.acceleration * spans);
        if let Some(gap) = gap.filter(|_| !lapsed) {
            change.z = self.hover(&self.lift(gap), body.linear_velocity.z, motion, &response);
        }
        body.acceleration = change / motion.tick.dt;

        if def.linear_motor_offset != Vec3::ZERO {
            let arm = match def.model {
                VehicleModel::UbOde => body.pose.rotation * def.linear_motor_offset,
                VehicleModel::SecondLife => motion.axes * def.linear_motor_offset,
            };
            body.angular_velocity += body.inverse_inertia * arm.cross(motion.axes * (thrust * spans) * body.mass);
        }
        lock_axes(body, motion, gap.filter(|_| !lapsed));
    }

    /// The linear motor's acceleration.
    fn thrust(&self, motion: &Motion, rate: f32) -> Vec3 {
        let thrust = (self.def.linear_motor_direction - motion.velocity) * rate;
        let upward = thrust.dot(motion.up);
        match self.def.model {
            _ if !motion.flags.has(VehicleFlags::LIMIT_MOTOR_UP) => thrust,
            VehicleModel::UbOde => thrust - motion.up * upward,
            // It must not brake a fall either, or a car would float down from every jump.
            VehicleModel::SecondLife => thrust - motion.up * upward.max(0.0),
        }
    }

    /// Swings the velocity toward the nose, or toward the tail when reversing.
    fn deflect_velocity(&self, motion: &Motion, response: &mut Response) {
        let rate = self.def.linear_deflection_efficiency / self.def.linear_deflection_timescale;
        let speed = motion.velocity.length();
        if rate == 0.0 || speed < LEAST_DEFLECTED_M_PER_S || motion.flags.has(VehicleFlags::NO_DEFLECTION) {
            return;
        }
        let aligned = Vec3::X * if motion.velocity.x > 0.0 { speed } else { -speed };
        let mut swing = match self.def.model {
            VehicleModel::UbOde => {
                response.damping += Vec3::new(0.0, rate, rate);
                (aligned - motion.velocity) * rate
            }
            VehicleModel::SecondLife => {
                let axis = motion.velocity.cross(aligned);
                let angle = libm::atan2f(axis.length(), motion.velocity.dot(aligned));
                let turn = rotation_from_vector(axis.normalize_or_zero() * (angle * rate * motion.tick.span(rate)));
                (turn * motion.velocity - motion.velocity) / motion.tick.dt
            }
        };
        if motion.flags.has(VehicleFlags::NO_DEFLECTION_UP) {
            swing -= motion.up * swing.dot(motion.up);
        }
        response.acceleration += swing;
    }

    /// How far the vehicle is below its hover height, if it hovers.
    fn hover_gap(&self, position: DVec3, flags: VehicleFlags, land: &impl Land) -> Option<f32> {
        let def = &self.def;
        // ubODE hovers at a height of zero too, but scripts that zero the timescale as well mean "off".
        let zero_is_off = def.model == VehicleModel::SecondLife || def.hover_timescale <= UBODE_STEP_S;
        let is_zero = def.hover_height == 0.0 && !flags.has(VehicleFlags::HOVER_WATER_ONLY);
        if def.hover_timescale >= SPRING_OFF_FROM_S || (is_zero && zero_is_off) {
            return None;
        }
        let (height, ground) = (f64::from(def.hover_height), || land.ground_height(position.x, position.y));
        let target = if flags.has(VehicleFlags::HOVER_GLOBAL_HEIGHT) {
            height.max(ground())
        } else if flags.has(VehicleFlags::HOVER_WATER_ONLY) {
            height + land.water_level()
        } else if flags.has(VehicleFlags::HOVER_TERRAIN_ONLY) {
            height + ground()
        } else {
            height + ground().max(land.water_level())
        };
        let offset = if def.model == VehicleModel::UbOde { UBODE_HOVER_OFFSET_M } else { 0.0 };
        Some((target + offset - position.z) as f32).filter(|gap| gap.is_finite())
    }

    fn lift(&self, gap: f32) -> Lift {
        let (efficiency, timescale) = (self.def.hover_efficiency, self.def.hover_timescale);
        match self.def.model {
            VehicleModel::UbOde => {
                let damping = efficiency / UBODE_STEP_S;
                Lift { gap, stiffness: (1.0 + damping) / timescale, damping }
            }
            VehicleModel::SecondLife => {
                Lift { gap, stiffness: 1.0 / (timescale * timescale), damping: 2.0 * efficiency / timescale }
            }
        }
    }

    /// The change of vertical speed under the hover spring and everything else.
    fn hover(&self, lift: &Lift, climb: f32, motion: &Motion, others: &Response) -> f32 {
        // Taken at the middle of the tick, an undamped spring gains no energy.
        let spring = lift.stiffness * (lift.gap - 0.5 * climb * motion.tick.dt);
        let mut brake = -lift.damping * climb;
        let mut damping = others.damping.dot(motion.up * motion.up) + lift.damping;
        if self.def.model == VehicleModel::UbOde {
            // Only the stronger of friction and the hover's damping acts.
            let rates = self.def.linear_friction_timescale.recip();
            let friction = -(motion.velocity * rates).dot(motion.up);
            brake = if brake.abs() > friction.abs() { brake - friction } else { 0.0 };
            damping -= rates.dot(motion.up * motion.up).min(lift.damping);
        }
        (others.acceleration.dot(motion.up) + spring + brake) * motion.tick.sprung_span(damping, lift.stiffness)
    }
}

/// OpenSimulator's own flags, which override the forces.
fn lock_axes(body: &mut DrivenBody, motion: &Motion, hover_gap: Option<f32>) {
    if let Some(gap) = hover_gap.filter(|_| motion.flags.has(VehicleFlags::LOCK_HOVER_HEIGHT)) {
        body.linear_velocity.z = (gap / motion.tick.dt).clamp(-LOCKED_HOVER_M_PER_S, LOCKED_HOVER_M_PER_S);
        body.acceleration.z = 0.0;
    }
    for (axis, flag) in [VehicleFlags::NO_X, VehicleFlags::NO_Y, VehicleFlags::NO_Z].into_iter().enumerate() {
        if motion.flags.has(flag) {
            body.linear_velocity[axis] = 0.0;
            body.acceleration[axis] = 0.0;
        }
    }
}
