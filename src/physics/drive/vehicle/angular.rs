//! What acts on a vehicle's spin: the motor, friction, deflection, the attractor, banking and mouselook.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::response::{Response, UBODE_STEP_S};
use super::{Motion, SPRING_OFF_FROM_S, Vehicle, VehicleFlags, VehicleModel};
use crate::physics::drive::DrivenBody;

/// Banking that is mixed with speed has its full effect from here.
const FULL_BANKING_M_PER_S: f32 = 10.0;
const LEAST_BANKED_RAD: f32 = 0.01;
/// Sideways speeds and camera offsets below this count as none.
const DEAD_ZONE: f32 = 0.01;
const MAX_MOUSELOOK_RAD_PER_S: f32 = 4.0;
/// How fast spin dies away while a vehicle that is steered by mouselook has no driver in mouselook.
const UNSTEERED_DAMPING_PER_S: f32 = 10.0;
/// Below this speed the direction of travel means little, so Second Life's angular deflection fades out.
const FULL_DEFLECTION_M_PER_S: f32 = 1.0;

/// What the attractor leaves of the script's settings, per axis.
struct Handling {
    friction: Vec3,
    motor_share: Vec3,
}

impl Vehicle {
    pub(super) fn turn(&mut self, body: &mut DrivenBody, motion: &Motion) {
        let mut response = Response::default();
        let mut handling = Handling { friction: self.def.angular_friction_timescale.recip(), motor_share: Vec3::ONE };
        let mouselook = motion.flags.has(VehicleFlags::MOUSELOOK_STEER | VehicleFlags::MOUSELOOK_BANK);
        let (timescale, decay) = (self.def.angular_motor_timescale, self.def.angular_motor_decay_timescale);
        let motor_rate = self.angular_grip.spend(timescale, decay, motion.tick);
        match self.def.model {
            VehicleModel::UbOde => {
                self.attract_as_ubode(motion, &mut response, &mut handling);
                if !mouselook {
                    self.deflect_as_ubode(motion, &mut response);
                }
            }
            VehicleModel::SecondLife => {
                self.attract_as_documented(motion, body.touching, &mut response);
                self.lent_spin = motion.axes * self.documented_deflection(motion) + Vec3::Z * self.banking_rate;
            }
        }
        if mouselook {
            self.follow_camera(motion, handling.friction, &mut response);
        } else {
            response.pull(self.def.angular_motor_direction - motion.spin, handling.motor_share * motor_rate);
            response.pull(-motion.spin, handling.friction);
        }
        body.angular_velocity += motion.axes * (response.acceleration * response.spans(motion.tick)) + self.lent_spin;
        if motion.flags.has(VehicleFlags::LOCK_ROTATION) {
            body.angular_velocity *= Vec3::Z;
            self.lent_spin *= Vec3::Z;
        }
    }

    /// The axes that the attractor rights.
    fn righted_axes(motion: &Motion) -> Vec3 {
        Vec3::new(1.0, if motion.flags.has(VehicleFlags::LIMIT_ROLL_ONLY) { 0.0 } else { 1.0 }, 0.0)
    }

    /// Mouselook steering switches banking off, unless it steers by banking.
    fn banks(&self, motion: &Motion) -> bool {
        self.def.banking_efficiency != 0.0
            && (motion.flags.has(VehicleFlags::MOUSELOOK_BANK) || !motion.flags.has(VehicleFlags::MOUSELOOK_STEER))
    }

    /// The yaw that each radian of roll to the left asks for.
    fn banking_gain(&self, motion: &Motion) -> f32 {
        let (mix, forward) = (self.def.banking_mix, motion.velocity.x);
        let share = 1.0 - mix + mix * (forward.abs() / FULL_BANKING_M_PER_S).min(1.0);
        self.def.banking_efficiency * if mix > 0.0 && forward < 0.0 { -share } else { share }
    }

    /// ubODE's attractor is a heavily damped spring, whose damping takes the place of the script's friction.
    fn attract_as_ubode(&self, motion: &Motion, response: &mut Response, handling: &mut Handling) {
        let def = &self.def;
        let mut timescale = def.vertical_attraction_timescale;
        if timescale >= SPRING_OFF_FROM_S {
            return;
        }
        if motion.flags.has(VehicleFlags::MOUSELOOK_BANK) && 2.0 * timescale < SPRING_OFF_FROM_S {
            timescale *= 2.0;
        }
        // Roll counts from the nearer of upright and upside down, and each angle fades as the other nears a right
        // angle.
        let roll = libm::atan2f(-motion.up.y, motion.up.z.abs());
        let pitch = libm::asinf(motion.up.x.clamp(-1.0, 1.0));
        let fade = |angle: f32| 1.0 - (angle / FRAC_PI_2) * (angle / FRAC_PI_2);
        let tilt = Vec3::new(roll * fade(pitch), pitch * fade(roll), 0.0);
        response.spring(tilt, Self::righted_axes(motion) / (UBODE_STEP_S * timescale * timescale));

        let damping = 0.5 * def.vertical_attraction_efficiency / UBODE_STEP_S;
        let share = 1.0 - 0.8 * def.vertical_attraction_efficiency;
        handling.motor_share = Vec3::new(share, share, 1.0);
        handling.friction = Vec3::new(damping, damping, handling.friction.z);

        if self.banks(motion) && tilt.x.abs() > LEAST_BANKED_RAD {
            response.acceleration += motion.up * (tilt.x * self.banking_gain(motion) / def.banking_timescale);
            let banked = def.banking_efficiency.abs() / def.banking_timescale;
            handling.friction = Vec3::new(damping, banked, banked);
        }
    }

    /// An undamped spring from the nose to the direction of travel.
    fn deflect_as_ubode(&self, motion: &Motion, response: &mut Response) {
        let stiffness = self.angular_deflection_rate(motion);
        if stiffness > 0.0 {
            let travel = if motion.velocity.x < -DEAD_ZONE { -motion.velocity } else { motion.velocity };
            response.spring(bearing(travel.with_x(travel.x.max(DEAD_ZONE))), Vec3::new(0.0, stiffness, stiffness));
        }
    }

    fn angular_deflection_rate(&self, motion: &Motion) -> f32 {
        let is_off = motion.flags.has(VehicleFlags::NO_DEFLECTION);
        if is_off { 0.0 } else { self.def.angular_deflection_efficiency / self.def.angular_deflection_timescale }
    }

    /// A spring on the tilt that is critically damped at full efficiency, and a yaw rate that follows the roll.
    fn attract_as_documented(&mut self, motion: &Motion, touching: bool, response: &mut Response) {
        let def = &self.def;
        let mut wanted_yaw = 0.0;
        if def.vertical_attraction_timescale < SPRING_OFF_FROM_S {
            let roll = libm::atan2f(-motion.up.y, motion.up.z);
            let tilt = Vec3::new(roll, libm::asinf(motion.up.x.clamp(-1.0, 1.0)), 0.0);
            let rates = Self::righted_axes(motion) / def.vertical_attraction_timescale;
            response.spring(tilt, rates * rates);
            response.pull(-motion.spin, rates * (2.0 * def.vertical_attraction_efficiency));
            if self.banks(motion) && (touching || !motion.flags.has(VehicleFlags::LIMIT_MOTOR_UP)) {
                wanted_yaw = roll * self.banking_gain(motion);
            }
        }
        let rate = 1.0 / def.banking_timescale;
        self.banking_rate += (wanted_yaw - self.banking_rate) * rate * motion.tick.span(rate);
    }

    /// The spin that closes the angle from the nose to the direction of travel as e^(-t * efficiency / timescale).
    fn documented_deflection(&self, motion: &Motion) -> Vec3 {
        let rate = self.angular_deflection_rate(motion) * (motion.velocity.length() / FULL_DEFLECTION_M_PER_S).min(1.0);
        let travel = if motion.velocity.x < 0.0 { -motion.velocity } else { motion.velocity };
        bearing(travel) * (rate * motion.tick.span(rate) / motion.tick.dt)
    }

    /// Turns the nose toward where the driver looks, with the angular motor's direction as the gain on each axis.
    fn follow_camera(&self, motion: &Motion, friction: Vec3, response: &mut Response) {
        let Some(camera) = self.camera else {
            return response.pull(-motion.spin, Vec3::splat(UNSTEERED_DAMPING_PER_S));
        };
        let rate = 1.0 / self.def.angular_motor_timescale;
        let turn = bearing(motion.local(camera.normalize_or_zero()));
        let (offsets, sideways) = if motion.flags.has(VehicleFlags::MOUSELOOK_BANK) {
            (Vec3::new(-turn.z, turn.y, 0.0), Vec3::X)
        } else {
            (turn * Vec3::new(0.0, 1.0, if self.def.model == VehicleModel::UbOde { rate } else { 1.0 }), Vec3::Z)
        };
        let limit = Vec3::splat(MAX_MOUSELOOK_RAD_PER_S);
        let wanted = (offsets * self.def.angular_motor_direction).clamp(-limit, limit);
        for (angle, steered, damped) in [(turn.y, Vec3::Y, Vec3::Y), (turn.z, sideways, Vec3::X + Vec3::Z)] {
            if angle == 0.0 {
                response.pull(-motion.spin, steered / UBODE_STEP_S);
            } else {
                response.pull(wanted - motion.spin, steered * rate);
                response.pull(-motion.spin, damped * friction);
            }
        }
    }
}

/// The pitch and yaw that would point the nose along `direction`.
fn bearing(direction: Vec3) -> Vec3 {
    let angle = |across: f32| if across.abs() > DEAD_ZONE { libm::atan2f(across, direction.x) } else { 0.0 };
    Vec3::new(0.0, -angle(direction.z), angle(direction.y))
}
