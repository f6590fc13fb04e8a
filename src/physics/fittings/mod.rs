//! Wheels and floating, which work out a force for each tick before the solver takes it.
//!
//! Invariants:
//! - Every fitted body exists, and has wheels or floats.
//! - It is listed as a rider of just those bodies that its wheels stand on.

mod load;
mod surface;
mod water;
mod wheels;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use self::load::Load;
use self::water::Float;
use self::wheels::{Chassis, Surroundings};
use super::bodies::{Bodies, BodySim};
use super::contacts::Contacts;
use super::fitting::FittingCommand;
use super::joints::Joints;
use super::scene::{Role, Scene};
use super::tick::Tick;
use super::work::Meter;
use super::{WheelState, WorldSettings};
use crate::Result;
use crate::collision::{RayHit, Shape};
use crate::error::ensure;
use crate::lasting::lasting;
use crate::math::{Pose, rotation_from_vector};

/// Once a tick is a budget past its limit, a body's fittings may take no more than this part of a budget.
const LIGHT_PART: u64 = 16;

#[derive(Debug, Default)]
pub(crate) struct Fittings {
    all: BTreeMap<u32, Fitted>,
    /// Each body that a wheel stands on, with the wheel's body.
    riders: BTreeSet<[u32; 2]>,
    /// The places of the bodies that have yet to act, and what the wheels of one have found.
    due: Vec<u32>,
    hits: Vec<Option<(u32, RayHit)>>,
}

lasting!(Fittings { all riders } { due hits });

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Fitted {
    chassis: Option<Chassis>,
    float: Option<Float>,
    load: Load,
    /// The grounds under which it is listed as a rider.
    listed: Vec<u32>,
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

    fn list_as_rider(&mut self, body: u32, riders: &mut BTreeSet<[u32; 2]>) {
        let grounds = || self.chassis.iter().flat_map(Chassis::grounds);
        if !grounds().eq(self.listed.iter().copied()) {
            self.listed.drain(..).for_each(|ground| _ = riders.remove(&[ground, body]));
            self.listed.extend(grounds());
            riders.extend(self.listed.iter().map(|&ground| [ground, body]));
        }
    }

    /// Works out the forces, with the rays of the wheels already cast.
    fn act(&mut self, around: &Surroundings<'_>, hits: &[Option<(u32, RayHit)>]) -> Effect {
        let (tick, sim) = (around.tick, &around.bodies[around.body]);
        let (seconds, foreseen) = (tick.clock.tick_seconds, self.load.foreseen(tick.settings.gravity.z));
        let (loads, [linear, angular]) = (&sim.loads, foreseen.map(|acceleration| acceleration * seconds));
        let mut free = Free {
            inverse_mass: sim.inertia.inverse_mass,
            inverse_inertia: sim.inertia.inverse_tensor(sim.pose.rotation),
            cargo: self.load.cargo(),
            now: [sim.linear_velocity, sim.angular_velocity],
            change: [sim.fall(tick.settings) * seconds + linear, angular],
        };
        free.take([0, 1].map(|part| (loads.constant[part] + loads.for_step[part] + loads.for_tick[part]) * seconds));
        let mut effect = Effect::default();
        self.float.iter_mut().for_each(|float| float.act(tick, sim, &mut free, &mut effect));
        self.chassis.iter_mut().for_each(|chassis| chassis.act(around, hits, &mut free, &mut effect));
        if !(effect.impulse[0] + effect.impulse[1]).is_finite() {
            self.chassis.iter_mut().for_each(Chassis::halt);
            self.load = Load::default();
            return Effect { work: effect.work, ..Effect::default() };
        }
        self.load.expect(free.now, [free.change[0] - linear, free.change[1] - angular]);
        effect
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
        let fitted = self.all.entry(body).or_default();
        let is_new = match command {
            FittingCommand::Floating(floating) => Float::change(&mut fitted.float, floating),
            command => Chassis::change(&mut fitted.chassis, command),
        };
        fitted.list_as_rider(body, &mut self.riders);
        if fitted.is_empty() {
            self.all.remove(&body);
        }
        is_new
    }

    pub fn remove(&mut self, body: u32) {
        for ground in self.all.remove(&body).into_iter().flat_map(|fitted| fitted.listed) {
            self.riders.remove(&[ground, body]);
        }
    }

    /// The commands that fit a body as it is.
    pub fn snapshot(&self, body: u32) -> impl Iterator<Item = FittingCommand> {
        self.all.get(&body).into_iter().flat_map(|Fitted { chassis, float, .. }| {
            let floating = float.as_ref().map(|float| FittingCommand::Floating(Some(float.def)));
            chassis.iter().flat_map(Chassis::snapshot).chain(floating)
        })
    }

    /// The bodies that have a wheel on this one.
    pub fn riding_on(&self, ground: u32) -> impl Iterator<Item = u32> {
        self.riders.range([ground, 0]..=[ground, u32::MAX]).map(|&[_, rider]| rider)
    }

    pub fn wheels_of(&self, body: u32, scene: &Scene) -> impl Iterator<Item = (WheelState, f32)> {
        let chassis = self.all.get(&body).and_then(|fitted| fitted.chassis.as_ref());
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

    /// For the awake bodies that have yet to get their forces in this tick. One that the meter refuses must wait.
    pub fn act(
        &mut self,
        tick: &Tick<'_>,
        bodies: &mut Bodies,
        joints: &Joints,
        contacts: &mut Contacts,
        meter: &mut Meter,
    ) {
        let Self { all, riders, due, hits } = self;
        let waiting = bodies.summaries().len()..bodies.awake().len();
        due.extend(all.keys().map(|&body| bodies.place(body)).filter(|&place| waiting.contains(&(place as usize))));
        // Those that never had to wait come first, and then the others in their turns.
        due.sort_unstable();
        for place in due.drain(..) {
            let sim = &bodies.all()[place as usize];
            let Some(fitted) = all.get_mut(&sim.body).filter(|_| sim.role == Role::Dynamic) else { continue };
            let (body, chassis) = (sim.body, fitted.chassis.as_ref());
            let quote =
                fitted.float.as_mut().map_or(0, |float| float.quote(tick, sim)) + chassis.map_or(0, Chassis::quote);
            let Some(for_rays) = allowance(meter, sim).checked_sub(quote) else {
                meter.postpone(body, quote);
                continue;
            };
            let around = Surroundings { tick, body, bodies, joints, contacts };
            if let Some(rays) = chassis.map_or(Some(0), |chassis| chassis.feel(&around, for_rays, hits)) {
                let effect = fitted.act(&around, hits);
                fitted.list_as_rider(body, riders);
                meter.charge(body, rays + effect.work);
                effect.exert(body, tick.clock.tick_seconds, bodies, contacts);
            } else {
                meter.charge(body, for_rays);
                meter.postpone(body, quote + for_rays);
            }
            meter.review(bodies, 0);
        }
    }

    /// Once the bodies have moved.
    pub fn note_loads(&mut self, tick: &Tick<'_>, bodies: &Bodies, was_solved: impl Fn(u32) -> bool) {
        for (&body, fitted) in &mut self.all {
            let solved = || was_solved(body).then(|| [bodies[body].linear_velocity, bodies[body].angular_velocity]);
            fitted.load.learn(solved, tick.clock.tick_seconds, tick.settings.gravity.z);
            fitted.float.iter_mut().for_each(Float::end_tick);
        }
    }

    pub fn validate(&self, scene: &Scene) -> Result<()> {
        for (&body, fitted) in &self.all {
            ensure!(scene.get(body).is_some() && !fitted.is_empty(), "body {body} has fittings that it should not");
        }
        let riders = self.all.iter().flat_map(|(&body, fitted)| {
            fitted.chassis.iter().flat_map(Chassis::grounds).map(move |ground| [ground, body])
        });
        ensure!(self.riders == riders.collect(), "the riders are not those whose wheels are on the ground");
        Ok(())
    }
}

/// The most work that a body's fittings may take.
fn allowance(meter: &Meter, sim: &BodySim) -> u32 {
    let most = match () {
        _ if meter.refuses(sim) => 0,
        _ if meter.is_overdrawn_by(1) => meter.budget / LIGHT_PART,
        _ => meter.allowance(),
    };
    most.try_into().unwrap_or(u32::MAX)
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

    fn exert(self, body: u32, seconds: f32, bodies: &mut Bodies, contacts: &mut Contacts) {
        let sim = &mut bodies[body];
        sim.loads.for_tick = [0, 1].map(|part| sim.loads.for_tick[part] + self.impulse[part] / seconds);
        sim.loads.is_borne = self.is_borne;
        if self.is_restless {
            sim.still_seconds = 0.0;
        }
        for (ground, point, impulse) in self.reactions {
            if bodies.is_awake(ground) {
                bodies[ground].still_seconds = 0.0;
                bodies[ground].press(impulse / seconds, point);
            } else {
                contacts.found.disturbed.push(ground);
            }
        }
    }
}
