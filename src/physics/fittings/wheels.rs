//! Sprung wheels, each of which finds the ground by a ray.
//!
//! A few rounds of sequential impulses find what the springs, the brakes and the tyres give in a tick. The springs are
//! implicit, and a tyre grips as Coulomb has it, up to a circle.

use std::f32::consts::TAU;
use std::ops::ControlFlow;

use glam::{DVec3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Effect, Free};
use crate::collision::{Ray, RayHit, RayOptions, count_steps};
use crate::math::{Aabb, Pose, rotation_from_vector};
use crate::physics::bodies::Bodies;
use crate::physics::contacts::Contacts;
use crate::physics::fitting::FittingCommand;
use crate::physics::joints::Joints;
use crate::physics::price;
use crate::physics::scene::Role;
use crate::physics::tick::Tick;
use crate::physics::{BodyPart, Wheel, WheelControls, WheelState};

const ROUNDS: u32 = 8;
/// A wheel rolls on nothing that faces it by less than this, which is about 75 degrees.
const LEAST_GROUND_COSINE: f32 = 0.25;
/// A spring that has been pressed past its stop comes back at this share of that in a tick.
const RECOVERY_SHARE: f32 = 0.2;
/// A loose body gets a wheel's whole force, and lends it its whole velocity, from this share of the vehicle's mass. A
/// lighter one is taken to lie on something firm.
const LEAST_GROUND_MASS_SHARE: f32 = 0.25;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Chassis {
    wheels: Vec<Rolling>,
    controls: WheelControls,
    /// How many of the wheels have a speed. The others start at the body's, or fitting them would brake it.
    started: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Rolling {
    def: Wheel,
    angle: f32,
    rim_speed: f32,
    steered: f32,
    compression: f32,
    slip: f32,
    ground: Option<BodyPart>,
    /// The spring's and the stop's, and the tyre's forward and to the left.
    bearing: Vec2,
    grip: Vec2,
}

/// A wheel on the ground, in this tick.
struct Patch {
    wheel: usize,
    arm: Vec3,
    /// Out of the ground, forward and to the left; and the velocity that a unit impulse gives along each.
    axes: [Vec3; 3],
    mobility: Vec3,
    ground_velocity: Vec3,
    friction: f32,
    /// Of the spring's force, what a dynamic ground gets.
    share: f32,
    /// The impulse is `push`, less `resistance` times the speed. The stop allows no less than `least_speed`.
    push: f32,
    resistance: f32,
    least_speed: f32,
    bearing: Vec2,
    grip: Vec2,
}

impl Patch {
    fn impulse(&self) -> Vec3 {
        self.axes[0] * self.bearing.element_sum() + self.axes[1] * self.grip.x + self.axes[2] * self.grip.y
    }

    fn speed(&self, free: &Free, axis: usize) -> f32 {
        self.axes[axis].dot(free.velocity_at(self.arm) - self.ground_velocity)
    }

    fn give(&self, free: &mut Free, impulse: Vec3) {
        free.take([impulse, self.arm.cross(impulse)]);
    }

    /// The wheel has a mass at its rim, a speed there before the ground acts, and a brake of this impulse.
    fn solve(&mut self, free: &mut Free, [mass, rim_speed, brake]: [f32; 3]) {
        let (Vec2 { x: spring, y: stop }, mobility) = (self.bearing, self.mobility);
        let speed = self.speed(free, 0);
        let lack = (self.push - self.resistance * speed - spring) / (1.0 + self.resistance * mobility.x);
        self.bearing.x = (spring + lack).max(0.0);
        let speed = speed + (self.bearing.x - spring) * mobility.x;
        self.bearing.y = (stop + (self.least_speed - speed) / mobility.x).max(0.0);
        self.give(free, self.axes[0] * (self.bearing.element_sum() - spring - stop));

        // The brake holds the wheel still if it can, and otherwise the tyre rolls against all that it has.
        let rolling = self.speed(free, 1) - self.grip.x * mobility.y;
        let braking = (-rolling / mobility.y - rim_speed * mass).clamp(-brake, brake);
        let forward = (rim_speed + braking / mass - rolling) / (mobility.y + mass.recip());
        let wanted = Vec2::new(forward, self.grip.y - self.speed(free, 2) / mobility.z);
        let grip = wanted.clamp_length_max(self.friction * self.bearing.element_sum());
        self.give(free, self.axes[1] * (grip.x - self.grip.x) + self.axes[2] * (grip.y - self.grip.y));
        self.grip = grip;
    }
}

impl Chassis {
    /// Says whether anything changed.
    pub fn change(chassis: &mut Option<Self>, command: FittingCommand) -> bool {
        match (command, chassis.as_mut()) {
            (FittingCommand::Wheels(defs), _) => {
                let Self { wheels: old, controls, started } = chassis.take().unwrap_or_default();
                let started = started.min(defs.len());
                let is_new = !old.iter().map(|wheel| &wheel.def).eq(&defs);
                let kept = old.into_iter().chain(std::iter::repeat(Rolling::default()));
                let wheels: Vec<_> = defs.into_iter().zip(kept).map(|(def, old)| Rolling { def, ..old }).collect();
                *chassis = (!wheels.is_empty()).then_some(Self { wheels, controls, started });
                is_new
            }
            (FittingCommand::Controls(new), Some(chassis)) => std::mem::replace(&mut chassis.controls, new) != new,
            (FittingCommand::Rolling(motions), Some(chassis)) => {
                chassis.started = motions.len().min(chassis.wheels.len());
                chassis.wheels.iter_mut().zip(motions).for_each(|(wheel, new)| [wheel.angle, wheel.rim_speed] = new);
                true
            }
            _ => false,
        }
    }

    pub fn snapshot(&self) -> [FittingCommand; 3] {
        [
            FittingCommand::Wheels(self.wheels.iter().map(|wheel| wheel.def).collect()),
            FittingCommand::Controls(self.controls),
            FittingCommand::Rolling(
                self.wheels.iter().take(self.started).map(|wheel| [wheel.angle, wheel.rim_speed]).collect(),
            ),
        ]
    }

    pub fn halt(&mut self) {
        self.wheels.iter_mut().for_each(|wheel| *wheel = Rolling { def: wheel.def, ..Rolling::default() });
    }

    /// The body under each wheel that has one.
    pub fn grounds(&self) -> impl Iterator<Item = u32> {
        self.wheels.iter().filter_map(|wheel| Some(wheel.ground?.body.index()))
    }

    /// The work of [`Self::act`], with all wheels on the ground.
    pub fn quote(&self) -> u32 {
        self.wheels.len() as u32 * (price::WHEEL + price::TYRE)
    }

    /// Casts each wheel's ray. Returns the work, or none if that is more than `most`.
    pub fn feel(&self, around: &Surroundings<'_>, most: u32, hits: &mut Vec<Option<(u32, RayHit)>>) -> Option<u32> {
        let mut left = most;
        hits.clear();
        for wheel in &self.wheels {
            hits.push(around.ground(&around.ray(&wheel.def), &mut left).continue_value()?);
        }
        Some(most - left)
    }

    /// Each with its radius.
    pub fn states(&self, pose: Pose) -> impl Iterator<Item = (WheelState, f32)> {
        self.wheels.iter().map(
            move |&Rolling { def, angle, rim_speed, steered, compression, slip, ground, bearing, .. }| {
                let turn: Quat = rotation_from_vector(Vec3::Z * steered) * rotation_from_vector(Vec3::Y * angle);
                let pose =
                    Pose::new(pose.point(def.position - Vec3::Z * (def.travel - compression)), pose.rotation * turn);
                let (spin, load) = (rim_speed / def.radius, bearing.element_sum());
                (WheelState { pose, compression, spin, load, slip, ground }, def.radius)
            },
        )
    }

    /// All axles point at one centre, which lies abreast of the wheels that do not steer.
    fn steer(&mut self) {
        let mean = |wheels: &mut dyn Iterator<Item = &Rolling>| {
            let (sum, count) =
                wheels.fold((Vec3::ZERO, 0.0), |(sum, count), wheel| (sum + wheel.def.position, count + 1.0));
            (sum / count, count > 0.0)
        };
        let (middle, _) = mean(&mut self.wheels.iter());
        let (fixed, has_fixed) = mean(&mut self.wheels.iter().filter(|wheel| wheel.def.steering == 0.0));
        for Rolling { def, steered, .. } in &mut self.wheels {
            let (base, tangent) = (
                def.position.x - if has_fixed { fixed.x } else { middle.x },
                libm::tanf(def.steering * self.controls.steering),
            );
            let inward = if base == 0.0 { 0.0 } else { tangent * (def.position.y - middle.y) / base };
            *steered = libm::atan2f(tangent, 1.0 - inward);
        }
    }

    /// `hits` are those of [`Self::feel`].
    pub fn act(
        &mut self,
        around: &Surroundings<'_>,
        hits: &[Option<(u32, RayHit)>],
        free: &mut Free,
        effect: &mut Effect,
    ) {
        let (&Surroundings { tick, body, bodies, .. }, WheelControls { throttle, brake, .. }) = (around, self.controls);
        let (seconds, mass, count) = (tick.clock.tick_seconds, free.inverse_mass.recip(), self.wheels.len() as f32);
        self.steer();
        let (started, speed) =
            (std::mem::replace(&mut self.started, self.wheels.len()), free.now[0].dot(bodies[body].rotation.x_axis));
        self.wheels.iter_mut().skip(started).for_each(|wheel| wheel.rim_speed = speed);
        let (mut patches, mut rims) = (Vec::with_capacity(self.wheels.len()), Vec::with_capacity(self.wheels.len()));
        for (index, wheel) in self.wheels.iter_mut().enumerate() {
            let (def, rim_mass) = (wheel.def, wheel.def.inertia_share * mass);
            let is_driven = wheel.rim_speed * throttle.signum() < def.top_speed;
            let drive = if is_driven { throttle * def.drive_torque / def.radius * seconds / rim_mass } else { 0.0 };
            rims.push([rim_mass, wheel.rim_speed + drive, brake * def.brake_torque / def.radius * seconds]);
            (wheel.ground, wheel.compression) = (None, 0.0);
            patches.extend(hits[index].and_then(|hit| around.patch(index, wheel, hit, free, mass / count)));
        }
        effect.work += self.wheels.len() as u32 * price::WHEEL + patches.len() as u32 * price::TYRE;
        patches.iter().for_each(|patch| patch.give(free, patch.impulse()));
        for round in 0..ROUNDS {
            // To and fro, so that no side is favoured.
            for place in 0..patches.len() {
                let place = if round % 2 == 0 { place } else { patches.len() - 1 - place };
                let rim = rims[patches[place].wheel];
                patches[place].solve(free, rim);
            }
        }
        let mut patches = patches.iter().peekable();
        for (index, (wheel, [rim_mass, rim_speed, brake])) in self.wheels.iter_mut().zip(rims).enumerate() {
            let patch = patches.next_if(|patch| patch.wheel == index);
            let rim_speed = rim_speed - patch.map_or(0.0, |patch| patch.grip.x) / rim_mass;
            let fastest = tick.settings.max_linear_speed;
            wheel.rim_speed =
                (rim_speed - rim_speed.clamp(-brake / rim_mass, brake / rim_mass)).clamp(-fastest, fastest);
            wheel.angle = (wheel.angle + wheel.rim_speed / wheel.def.radius * seconds) % TAU;
            (wheel.bearing, wheel.grip, wheel.slip) = Default::default();
            let Some((patch, ground)) = patch.zip(wheel.ground) else { continue };
            (wheel.bearing, wheel.grip) = (patch.bearing / seconds, patch.grip / seconds);
            wheel.slip = Vec2::new(patch.speed(free, 1) - wheel.rim_speed, patch.speed(free, 2)).length();
            let impulse = patch.impulse();
            effect.impulse = [effect.impulse[0] + impulse, effect.impulse[1] + patch.arm.cross(impulse)];
            effect.is_borne = true;
            if tick.scene[ground.body.index()].role == Role::Dynamic {
                effect.reactions.push((
                    ground.body.index(),
                    bodies[body].center + patch.arm.as_dvec3(),
                    -impulse * patch.share,
                ));
            }
        }
        // Nothing would wake it once a ground that can move did.
        effect.is_restless |= throttle != 0.0 || self.grounds().any(|ground| bodies.get(ground).is_some());
    }
}

pub(super) struct Surroundings<'a> {
    pub tick: &'a Tick<'a>,
    pub body: u32,
    pub bodies: &'a Bodies,
    pub joints: &'a Joints,
    pub contacts: &'a Contacts,
}

impl Surroundings<'_> {
    fn ray(&self, wheel: &Wheel) -> Ray {
        let sim = &self.bodies[self.body];
        let start = sim.pose.point(wheel.position);
        Ray::new(start, start - (sim.rotation.z_axis * (wheel.travel + wheel.radius)).as_dvec3())
    }

    /// The nearest solid body along a ray, unless that takes more work than is `left`. Each body's ray is cast by itself,
    /// so that the work does not depend on the shape of any tree.
    fn ground(&self, ray: &Ray, left: &mut u32) -> ControlFlow<(), Option<(u32, RayHit)>> {
        let (scene, mut nearest) = (self.tick.scene, None::<(u32, RayHit)>);
        let region = Aabb::of_points([Vec3::ZERO, (ray.end - ray.start).as_vec3()]).offset(ray.start);
        let mut visit = |other: u32| {
            let (collider, mut work) = (&scene[other], price::BOX);
            let is_solid = other != self.body && collider.role != Role::Character && scene[self.body].meets(collider);
            if is_solid && !self.joints.keep_apart(self.body, other) {
                let (hit, steps) = count_steps(|| self.first_hit(other, ray));
                let is_nearer =
                    |hit: &RayHit| nearest.is_none_or(|(body, old)| (hit.fraction, other) < (old.fraction, body));
                nearest = hit.filter(is_nearer).map(|hit| (other, hit)).or(nearest);
                work = price::RAY + steps * price::STEP;
            }
            left.checked_sub(work).map_or(ControlFlow::Break(()), |rest| {
                *left = rest;
                ControlFlow::Continue(())
            })
        };
        scene.fixed.overlapping(&region, &mut visit)?;
        self.contacts.broad.tree.overlapping(&region, visit)?;
        ControlFlow::Continue(nearest)
    }

    fn first_hit(&self, body: u32, ray: &Ray) -> Option<RayHit> {
        let (collider, mut first) = (&self.tick.scene[body], None::<RayHit>);
        let pose = self.bodies.get(body).map_or(&collider.pose, |sim| &sim.pose);
        collider.shape.visit_ray_hits(pose, ray, &RayOptions::default(), 1.0, |hit| {
            if first.is_none_or(|old| hit.fraction < old.fraction) && !collider.part(hit.child).sensor {
                first = Some(hit);
            }
            first.map_or(1.0, |hit| hit.fraction)
        });
        first
    }

    /// Puts a wheel on what its ray has hit, if it can roll on that. It is to bear `mass`.
    fn patch(
        &self,
        index: usize,
        wheel: &mut Rolling,
        (body, hit): (u32, RayHit),
        free: &Free,
        mass: f32,
    ) -> Option<Patch> {
        let (sim, def, seconds) = (&self.bodies[self.body], wheel.def, self.tick.clock.tick_seconds);
        let (ray, reach) = (self.ray(&def), def.travel + def.radius);
        if hit.normal.dot(sim.rotation.z_axis) <= LEAST_GROUND_COSINE {
            return None;
        }
        let (collider, other) = (&self.tick.scene[body], self.bodies.get(body));
        let (point, normal): (DVec3, _) = (ray.point_at(hit.fraction), hit.normal);
        let (arm, pressed) = ((point - sim.center).as_vec3(), reach * (1.0 - hit.fraction));
        let heading = sim.rotation * (rotation_from_vector(Vec3::Z * wheel.steered) * Vec3::X);
        let forward = heading.reject_from_normalized(normal).try_normalize()?;
        let axes = [normal, forward, normal.cross(forward)];
        let mobility = |axis: Vec3| free.inverse_mass + arm.cross(axis).dot(free.inverse_inertia * arm.cross(axis));
        let share = other
            .map_or(1.0, |other| (free.inverse_mass / other.inertia.inverse_mass / LEAST_GROUND_MASS_SHARE).min(1.0));
        let belt =
            other.map_or(collider.pose, |other| other.pose).rotation * collider.surface_velocity().unwrap_or_default();
        let (rate, past_stop) = (TAU * def.frequency, pressed - def.travel);
        let (stiffness, damping) = (mass * rate * rate, 2.0 * mass * def.damping_ratio * rate);
        (wheel.ground, wheel.compression) = (Some(collider.part(hit.child)), pressed.min(def.travel));
        Some(Patch {
            wheel: index,
            arm,
            axes,
            mobility: axes.map(mobility).into(),
            ground_velocity: other.map_or(Vec3::ZERO, |other| other.velocity_at(point) * share)
                + belt.reject_from_normalized(normal),
            friction: self
                .tick
                .settings
                .friction_rule
                .combine(def.friction, collider.material_of(hit.child, hit.triangle).friction),
            share,
            push: stiffness * wheel.compression * seconds,
            resistance: (damping + stiffness * seconds) * seconds,
            least_speed: (past_stop.min(RECOVERY_SHARE * past_stop) / seconds)
                .min(self.tick.settings.tuning.max_push_out_speed),
            bearing: wheel.bearing * seconds,
            grip: wheel.grip * seconds,
        })
    }
}
