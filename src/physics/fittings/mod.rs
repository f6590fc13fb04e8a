//! Wheels and floating, which work out a force for each tick before the solver takes it.
//!
//! Invariant: every fitted body exists, and has wheels or floats.

mod load;
mod water;
mod wheels;

use std::collections::BTreeMap;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use self::load::Load;
use self::water::Float;
use self::wheels::Chassis;
use super::bodies::{Bodies, BodySim};
use super::contacts::Contacts;
use super::fitting::FittingCommand;
use super::joints::Joints;
use super::scene::{Role, Scene};
use super::tick::Tick;
use super::work::Meter;
use super::{WheelState, WorldSettings};
use crate::Result;
use crate::collision::Shape;
use crate::error::ensure;
use crate::math::{Pose, rotation_from_vector};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fittings(BTreeMap<u32, Fitted>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Fitted {
    chassis: Option<Chassis>,
    float: Option<Float>,
    load: Load,
}

/// A body as its fittings see it.
struct Free {
    inverse_mass: f32,
    inverse_inertia: Mat3,
    /// What it carries, as multiples of its own mass and of its own inertia.
    cargo: [f32; 2],
    /// Its velocity and spin, and what is expected to be added to them in this tick.
    now: [Vec3; 2],
    change: [Vec3; 2],
}

impl Free {
    fn take(&mut self, [linear, angular]: [Vec3; 2]) {
        self.change = [self.change[0] + linear * self.inverse_mass, self.change[1] + self.inverse_inertia * angular];
    }

    /// As the tick ends.
    fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.now[0] + self.change[0] + (self.now[1] + self.change[1]).cross(arm)
    }
}

impl Fitted {
    fn is_empty(&self) -> bool {
        self.chassis.is_none() && self.float.is_none()
    }
}

impl BodySim {
    fn fall(&self, settings: &WorldSettings) -> Vec3 {
        settings.gravity * (self.loads.gravity_scale * (1.0 - self.loads.buoyancy))
    }
}

impl Fittings {
    /// Says whether anything changed.
    pub fn apply(&mut self, body: u32, command: FittingCommand) -> bool {
        let fitted = self.0.entry(body).or_default();
        let is_new = match command {
            FittingCommand::Floating(floating) => Float::change(&mut fitted.float, floating),
            command => Chassis::change(&mut fitted.chassis, command),
        };
        if fitted.is_empty() {
            self.0.remove(&body);
        }
        is_new
    }

    pub fn remove(&mut self, body: u32) {
        self.0.remove(&body);
    }

    /// The commands that fit a body as it is.
    pub fn snapshot(&self, body: u32) -> impl Iterator<Item = FittingCommand> {
        self.0.get(&body).into_iter().flat_map(|Fitted { chassis, float, .. }| {
            let floating = float.as_ref().map(|float| FittingCommand::Floating(Some(float.def)));
            chassis.iter().flat_map(Chassis::snapshot).chain(floating)
        })
    }

    /// The bodies that have a wheel on this one.
    pub fn riding_on(&self, ground: u32) -> impl Iterator<Item = u32> {
        let rides = move |fitted: &Fitted| fitted.chassis.as_ref().is_some_and(|chassis| chassis.stands_on(ground));
        self.0.iter().filter(move |(_, fitted)| rides(fitted)).map(|(&body, _)| body)
    }

    pub fn wheels_of(&self, body: u32, scene: &Scene) -> impl Iterator<Item = (WheelState, f32)> {
        let chassis = self.0.get(&body).and_then(|fitted| fitted.chassis.as_ref());
        chassis.into_iter().flat_map(move |chassis| chassis.states(scene[body].pose))
    }

    /// For drawing.
    pub fn wheel_shapes(&self, body: u32, scene: &Scene) -> impl Iterator<Item = (Shape, Pose)> {
        const HALF_WIDTH_SHARE: f32 = 0.3;
        self.wheels_of(body, scene).filter_map(|(WheelState { pose, .. }, radius)| {
            let lying = pose.rotation * rotation_from_vector(Vec3::X * std::f32::consts::FRAC_PI_2);
            Some((Shape::cylinder(radius, HALF_WIDTH_SHARE * radius).ok()?, pose.turned(lying)))
        })
    }

    /// For the awake bodies that have yet to get their forces in this tick.
    pub fn act(
        &mut self,
        tick: &Tick<'_>,
        bodies: &mut Bodies,
        joints: &Joints,
        contacts: &mut Contacts,
        meter: &mut Meter,
    ) {
        let (seconds, waiting) = (tick.clock.tick_seconds, bodies.summaries().len()..bodies.awake().len());
        for (&body, fitted) in &mut self.0 {
            if !waiting.contains(&(bodies.place(body) as usize)) || bodies[body].role != Role::Dynamic {
                continue;
            }
            let (sim, foreseen) = (&bodies[body], fitted.load.foreseen(tick.settings.gravity.z));
            let (loads, [linear, angular]) = (&sim.loads, foreseen.map(|acceleration| acceleration * seconds));
            let mut free = Free {
                inverse_mass: sim.inertia.inverse_mass,
                inverse_inertia: sim.inertia.inverse_tensor(sim.pose.rotation),
                cargo: fitted.load.cargo(),
                now: [sim.linear_velocity, sim.angular_velocity],
                change: [sim.fall(tick.settings) * seconds + linear, angular],
            };
            free.take(
                [0, 1].map(|part| (loads.constant[part] + loads.for_step[part] + loads.for_tick[part]) * seconds),
            );
            let mut effect = Effect::default();
            fitted.float.iter_mut().for_each(|float| float.act(tick, sim, &mut free, &mut effect));
            fitted
                .chassis
                .iter_mut()
                .for_each(|chassis| chassis.act(tick, body, bodies, joints, contacts, &mut free, &mut effect));
            meter.charge(body, effect.work);
            if !(effect.impulse[0] + effect.impulse[1]).is_finite() {
                fitted.chassis.iter_mut().for_each(Chassis::halt);
                (fitted.load, effect) = Default::default();
            } else {
                let Free { now, change, .. } = free;
                fitted.load.expect(now, [change[0] - linear, change[1] - angular]);
            }
            let sim = &mut bodies[body];
            sim.loads.for_tick = [0, 1].map(|part| sim.loads.for_tick[part] + effect.impulse[part] / seconds);
            sim.loads.is_borne = effect.is_borne;
            if effect.is_restless {
                sim.still_seconds = 0.0;
            }
            for (ground, point, impulse) in effect.reactions {
                if bodies.is_awake(ground) {
                    bodies[ground].still_seconds = 0.0;
                    bodies[ground].press(impulse / seconds, point);
                } else {
                    contacts.found.disturbed.push(ground);
                }
            }
        }
    }

    /// Once the bodies have moved.
    pub fn note_loads(&mut self, tick: &Tick<'_>, bodies: &Bodies, was_solved: impl Fn(u32) -> bool) {
        for (&body, fitted) in &mut self.0 {
            let solved = || was_solved(body).then(|| [bodies[body].linear_velocity, bodies[body].angular_velocity]);
            fitted.load.learn(solved, tick.clock.tick_seconds, tick.settings.gravity.z);
        }
    }

    pub fn validate(&self, scene: &Scene) -> Result<()> {
        for (&body, fitted) in &self.0 {
            ensure!(scene.get(body).is_some() && !fitted.is_empty(), "body {body} has fittings that it should not");
        }
        Ok(())
    }
}

/// What a body's fittings come to in one tick.
#[derive(Default)]
struct Effect {
    /// At its centre of mass, and about that.
    impulse: [Vec3; 2],
    /// On the dynamic bodies that it stands on, each at a point.
    reactions: Vec<(u32, glam::DVec3, Vec3)>,
    is_borne: bool,
    /// It may not sleep.
    is_restless: bool,
    work: u32,
}

impl Effect {
    fn give(&mut self, free: &mut Free, impulse: [Vec3; 2]) {
        self.impulse = [self.impulse[0] + impulse[0], self.impulse[1] + impulse[1]];
        free.take(impulse);
    }
}
