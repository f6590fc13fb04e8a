//! Law 1. Energy does not rise beyond the work done on a scene, and with nothing to lose it to, it does not fall.

use glam::DVec3;

use super::{Measure, Stop};
use crate::engines::{Engine, State};
use crate::run::{Frame, run};
use crate::scene::{Joint, JointKind, Kind, STEP_HEIGHT_M, Scene};

/// The error allowed in one reading, as a share of the kinetic and elastic energy. Two readings make 1%.
const READING_SHARE: f64 = 0.005;
/// A body may sink by this share of its radius, and be pushed out again.
const SINK_SHARE: f64 = 0.002;
/// What an impact has sunk in is pushed out again within this time.
const RECOVERY_S: f64 = 0.25;
/// The most of the moving energy that is put down to springs which a tick does not resolve.
const STIFF_SPRING_SHARE: f64 = 0.1;
/// Beyond this turn in a tick the motion is not resolved, and a stable method may damp it.
const RESOLVED_RAD: f64 = 0.5;
/// A walker's thrust over its weight. Climbing the steepest slope, of 60 degrees, takes 1.73.
const THRUST_SHARE: f64 = 2.0;

#[derive(Clone, Copy, Default)]
struct Reading {
    /// Less the most work that can have been done so far.
    total: f64,
    /// The kinetic and elastic part.
    moving: f64,
    error: f64,
}

pub fn does_not_rise(scene: &Scene, engine: Engine) -> Result<Measure, Stop> {
    let memory = (RECOVERY_S / scene.step_seconds).ceil() as usize;
    Measure::worst(rises(&readings(scene, &run(scene, engine)?, memory)), "no step")
}

pub fn is_kept(scene: &Scene, engine: Engine) -> Result<Measure, Stop> {
    let frames = run(scene, engine)?;
    // An elastic impact leaves nothing sunk in.
    let readings = readings(scene, &frames, 1);
    let mut measures = rises(&readings);
    let (mut turn, mut peak) = (0.0f64, 0.0f64);
    for (step, (frame, reading)) in frames.iter().zip(&readings).enumerate() {
        let spins = frame.iter().map(|body| body.state.spin.length());
        let rates = scene.joints.iter().map(|joint| joint_rate(joint, frame));
        turn = turn.max(spins.chain(rates).fold(0.0, f64::max) * scene.tick_seconds());
        if turn > RESOLVED_RAD || frame.iter().any(|body| body.is_near_a_cap()) {
            if step < 2 && measures.iter().all(|rise| rise.ratio() <= 1.0) {
                return Err(Stop::LeftOut("it turns too fast for a tick, or is near a speed cap"));
            }
            break;
        }
        // A method that does not drift is off by the square of the turn in a tick, at the greatest energy so far.
        peak = peak.max(reading.moving);
        let bound = readings[0].error + reading.error + (READING_SHARE + turn * turn) * peak;
        measures.push(Measure::new("energy lost", "J", readings[0].total - reading.total, bound, step));
    }
    Measure::worst(measures, "no step")
}

/// Each reading against the lowest before it, so that an early loss does not hide a later gain.
fn rises(readings: &[Reading]) -> Vec<Measure> {
    let mut lowest = readings[0];
    let rise = |(step, &reading): (usize, &Reading)| {
        let measure =
            Measure::new("energy gained", "J", reading.total - lowest.total, reading.error + lowest.error, step);
        if reading.total + reading.error < lowest.total + lowest.error {
            lowest = reading;
        }
        measure
    };
    readings.iter().enumerate().map(rise).collect()
}

/// Each allows for the impacts of the last `memory` steps.
fn readings(scene: &Scene, frames: &[Frame], memory: usize) -> Vec<Reading> {
    (0..frames.len())
        .map(|step| read(scene, &frames[step], &frames[step.saturating_sub(memory)..=step], step))
        .collect()
}

/// A kinematic body moves steadily and turns about Z, so it does no work in its own frame. There, Jacobi's integral
/// `E - Ω·L` takes the place of the energy.
fn read(scene: &Scene, frame: &Frame, recent: &[Frame], step: usize) -> Reading {
    let (tick, gravity) = (scene.tick_seconds(), scene.gravity);
    let carrier = scene.bodies.iter().position(|body| body.kind == Kind::Kinematic);
    let carrier = carrier.map_or(State::default(), |index| frame[index].state);
    let mut sum = Reading::default();
    for (index, body) in scene.free_bodies() {
        let sample = &frame[index];
        let (place, velocity) = (sample.center() - carrier.pose.position, sample.state.velocity - carrier.velocity);
        let kinetic = 0.5 * (body.mass * velocity.length_squared() + sample.state.spin.dot(sample.spin_momentum()));
        let angular_momentum = sample.spin_momentum() + body.mass * place.cross(velocity);
        sum.moving += kinetic;
        sum.total += kinetic + body.mass * gravity * place.z - carrier.spin.dot(angular_momentum);
        // Positions and velocities may be half a tick apart, and an impact may sink in as far.
        let speeds = recent.iter().map(|frame| frame[index].state.velocity.distance(carrier.velocity));
        let lag = 0.5 * tick * (speeds.fold(0.0, f64::max) + gravity * tick);
        let centripetal = carrier.spin.length_squared() * place.with_z(0.0).length();
        sum.error += body.mass * (gravity + centripetal) * (lag + SINK_SHARE * sample.radius);
        sum.error += READING_SHARE * carrier.spin.dot(angular_momentum).abs();
    }
    let mut spring_error = 0.0;
    for joint in &scene.joints {
        let Some(spring) = joint.axis().and_then(|axis| axis.spring) else { continue };
        let (position, speed) = joint_coordinate(joint, frame);
        let stretch = position - spring.rest;
        let elastic = 0.5 * spring.stiffness * stretch * stretch;
        (sum.total, sum.moving) = (sum.total + elastic, sum.moving + elastic);
        // The same half tick, against the spring's force.
        spring_error += 0.5 * tick * speed * spring.stiffness * stretch.abs();
        // A stiff spring is a constraint, and may give as a contact may.
        let give =
            SINK_SHARE * if matches!(joint.kind, JointKind::Hinge(_)) { 1.0 } else { frame[joint.body_b].radius };
        sum.error += elastic - 0.5 * spring.stiffness * (stretch.abs() - give).max(0.0).powi(2);
    }
    sum.error += READING_SHARE * sum.moving + spring_error.min(STIFF_SPRING_SHARE * sum.moving);
    let (power, start) = supply(scene);
    sum.total -= power * step as f64 * scene.step_seconds;
    sum.error += start;
    sum
}

/// The most power of all motors and walkers, and the energy that walkers can add at once.
fn supply(scene: &Scene) -> (f64, f64) {
    // A motor pushes forward only while it is slower than its target.
    let motors = scene.joints.iter().filter_map(|joint| joint.axis()?.motor);
    let (mut power, mut start) = (motors.map(|motor| motor.force * motor.speed.abs()).sum(), 0.0);
    for body in &scene.bodies {
        if let Kind::Character(walk) = body.kind
            && walk != DVec3::ZERO
        {
            power += THRUST_SHARE * body.mass * scene.gravity * walk.length();
            start += body.mass * (0.5 * walk.length_squared() + scene.gravity * STEP_HEIGHT_M);
        }
    }
    (power, start)
}

/// The position along a joint's one freedom, and a speed that its own does not exceed.
fn joint_coordinate(joint: &Joint, frame: &Frame) -> (f64, f64) {
    let (a, b) = (joint.body_a.map(|index| &frame[index]), &frame[joint.body_b]);
    let (frame_a, frame_b) = (a.map_or(joint.frame_a, |a| a.state.pose * joint.frame_a), b.state.pose * joint.frame_b);
    let relative = frame_a.inverse() * frame_b;
    let speed = (b.velocity_at(frame_b.position) - a.map_or(DVec3::ZERO, |a| a.velocity_at(frame_b.position))).length();
    match joint.kind {
        JointKind::Hinge(_) => {
            let spin = b.state.spin - a.map_or(DVec3::ZERO, |a| a.state.spin);
            (2.0 * libm::atan(relative.rotation.z / relative.rotation.w), spin.length())
        }
        JointKind::Slider(_) => (relative.position.z, speed),
        _ => (relative.position.length(), speed),
    }
}

/// How fast a rod swings or a spring oscillates, in rad/s. No body's spin shows either.
fn joint_rate(joint: &Joint, frame: &Frame) -> f64 {
    let (length, speed) = joint_coordinate(joint, frame);
    let swing = if matches!(joint.kind, JointKind::Distance(_)) { speed / length } else { 0.0 };
    let inverse_mass: f64 = joint.body_a.into_iter().chain([joint.body_b]).map(|body| frame[body].mass.recip()).sum();
    let stiffness = joint.axis().and_then(|axis| axis.spring).map_or(0.0, |spring| spring.stiffness);
    swing.max((stiffness * inverse_mass).sqrt())
}
