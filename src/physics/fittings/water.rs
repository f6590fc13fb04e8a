//! Buoyancy and drag, as integrals over the wetted surface.
//!
//! Pressure is linear in depth, so three points on each wetted triangle give its force and torque exactly. The step is
//! implicit in the stiffness of the waterplane and in the drag, and the body takes along half the water that it
//! displaces, as a ball does (Lamb 1932). So a light one is as stable as a heavy one.

use glam::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::surface::Surface;
use super::{Effect, Free};
use crate::physics::Floating;
use crate::physics::bodies::BodySim;
use crate::physics::price;
use crate::physics::tick::Tick;

const ADDED_MASS_SHARE: f64 = 0.5;
/// The coefficient of friction along the surface, and a speed below which that is linear, so that things come to rest.
const SKIN_FRICTION: f64 = 0.005;
const CREEP_M_PER_S: f64 = 2.0;
/// The waves that it makes damp a body as a dashpot would whose time is this share of the root of its size over gravity.
const WAVE_SHARE: f64 = 0.4;
const SETTLED_M_PER_S2: f64 = 0.03;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Float {
    pub def: Floating,
    #[serde(skip)]
    surface: Option<Surface>,
}

/// A symmetric matrix over a velocity and a spin.
#[derive(Clone, Copy)]
struct Resistance {
    linear: DMat3,
    /// The force that a spin meets.
    mixed: DMat3,
    angular: DMat3,
}

impl Resistance {
    const NONE: Self = Self { linear: DMat3::ZERO, mixed: DMat3::ZERO, angular: DMat3::ZERO };

    /// Adds that of a dashpot along a direction, at the end of an arm.
    fn add(&mut self, strength: f64, arm: DVec3, direction: DVec3) {
        let outer = |a: DVec3, b: DVec3| DMat3::from_cols(a * b.x, a * b.y, a * b.z);
        let (lever, force) = (arm.cross(direction), direction * strength);
        self.linear += outer(force, direction);
        self.mixed += outer(force, lever);
        self.angular += outer(lever * strength, lever);
    }

    fn times(&self, [linear, angular]: [DVec3; 2]) -> [DVec3; 2] {
        [self.linear * linear + self.mixed * angular, self.mixed.transpose() * linear + self.angular * angular]
    }
}

/// Visits the triangles of the part of one that is below a height.
fn wetted(corners: [DVec3; 3], level: f64, mut visit: impl FnMut([DVec3; 3])) {
    let (mut kept, mut count) = ([DVec3::ZERO; 4], 0);
    for (from, to) in [0, 1, 2].map(|corner| (corners[corner], corners[(corner + 1) % 3])) {
        let crossing = ((from.z < level) != (to.z < level)).then(|| from.lerp(to, (level - from.z) / (to.z - from.z)));
        for corner in (from.z < level).then_some(from).into_iter().chain(crossing) {
            (kept[count], count) = (corner, count + 1);
        }
    }
    (2..count).for_each(|last| visit([kept[0], kept[last - 1], kept[last]]));
}

impl Float {
    /// Says whether anything changed.
    pub fn change(float: &mut Option<Self>, def: Option<Floating>) -> bool {
        let old = float.take();
        let is_new = old.as_ref().map(|old| old.def) != def;
        *float = def.map(|def| Self { def, surface: old.and_then(|old| old.surface) });
        is_new
    }

    /// Its surface, if the water can reach that.
    fn surface_in_reach(&mut self, tick: &Tick<'_>, sim: &BodySim) -> Option<&mut Surface> {
        let (settings, shape) = (tick.settings, &tick.scene[sim.body].shape);
        if settings.water_level - sim.center.z <= -f64::from(sim.size.radius) || settings.water_density == 0.0 {
            return None;
        }
        let is_budgeted = settings.work_budget > 0;
        self.surface.take_if(|surface| !surface.is_of(shape, is_budgeted));
        Some(self.surface.get_or_insert_with(|| Surface::of(shape, is_budgeted)))
    }

    /// The work of [`Self::act`], if all of it is under water.
    pub fn quote(&mut self, tick: &Tick<'_>, sim: &BodySim) -> u32 {
        self.surface_in_reach(tick, sim).map_or(0, |surface| surface.facet_count() * (price::FACET + price::WETTING))
    }

    pub fn end_tick(&mut self) {
        self.surface.iter_mut().for_each(Surface::end_tick);
    }

    pub fn act(&mut self, tick: &Tick<'_>, sim: &BodySim, free: &mut Free, effect: &mut Effect) {
        let (settings, seconds, drag) = (tick.settings, f64::from(tick.clock.tick_seconds), f64::from(self.def.drag));
        let (level, radius) = (settings.water_level - sim.center.z, f64::from(sim.size.radius));
        let Some(surface) = self.surface_in_reach(tick, sim) else { return };
        let density = f64::from(settings.water_density * surface.fill);
        let gravity = f64::from(-settings.gravity.z).max(0.0);
        let waves = if gravity > 0.0 { WAVE_SHARE * drag.min(1.0) * (radius / gravity).sqrt() } else { 0.0 };
        let motion = [(free.now[0] - settings.water_current).as_dvec3(), free.now[1].as_dvec3()];
        let (mut lift, mut displaced, mut resistance) = ([DVec3::ZERO; 2], 0.0, Resistance::NONE);
        for &corners in surface.facets() {
            effect.work += price::FACET;
            wetted(
                corners.map(|corner| (sim.rotation * (corner - sim.inertia.center)).as_dvec3()),
                level,
                |[a, b, c]| {
                    let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
                    let weight = density * twice_area / 6.0;
                    effect.work += price::WETTING;
                    for arm in [a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                        // Once it is all under, the pressure at its top is the same all round.
                        let (depth, velocity) = (level.min(radius) - arm.z, motion[0] + motion[1].cross(arm));
                        let force = normal * (-gravity * depth * weight);
                        (lift, displaced) =
                            ([lift[0] + force, lift[1] + arm.cross(force)], displaced - normal.z * depth * weight);
                        // What is left of these sums is the waterplane's.
                        resistance.add(-normal.z * weight * gravity * (seconds + waves), arm, DVec3::Z);
                        resistance.add(0.5 * drag * weight * normal.dot(velocity).max(0.0), arm, normal);
                        let along = velocity.reject_from_normalized(normal);
                        let skin = SKIN_FRICTION * drag * weight * (along.length() + CREEP_M_PER_S);
                        resistance.add(skin, arm, along.normalize_or_zero());
                    }
                },
            );
        }
        if displaced <= 0.0 {
            return;
        }
        // With the change that it would have had without water: (M + added + h R) Δ = M change + h (lift - R motion).
        let (mobility, turning) = (f64::from(free.inverse_mass), free.inverse_inertia.as_dmat3());
        let heavier = DMat3::IDENTITY * (1.0 + ADDED_MASS_SHARE * displaced * mobility);
        let (drags, change) = (resistance.times(motion), free.change.map(|part| part.as_dvec3()));
        let wanted = [
            change[0] + (lift[0] - drags[0]) * (mobility * seconds),
            change[1] + turning * (lift[1] - drags[1]) * seconds,
        ];
        let cargo = DMat3::from_diagonal(DVec3::Z * f64::from(free.cargo[0]));
        let first = (heavier + cargo + resistance.linear * (mobility * seconds)).inverse();
        let (upper, lower) =
            (resistance.mixed * (mobility * seconds), turning * resistance.mixed.transpose() * seconds);
        let laden = heavier + DMat3::IDENTITY * f64::from(free.cargo[1]);
        let second = (laden + turning * resistance.angular * seconds - lower * first * upper).inverse();
        let angular = second * (wanted[1] - lower * (first * wanted[0]));
        let linear = first * (wanted[0] - upper * angular);

        let drags = resistance.times([motion[0] + linear, motion[1] + angular]);
        let spin_momentum = sim.inertia.tensor(sim.pose.rotation).as_dmat3() * angular;
        let added = [linear, spin_momentum * mobility].map(|part| part * (ADDED_MASS_SHARE * displaced));
        effect.give(free, [0, 1].map(|part| ((lift[part] - drags[part]) * seconds - added[part]).as_vec3()));
        effect.is_borne = true;
        // It is slow for a while at each end of a bob.
        let is_bobbing = linear.length() + angular.length() * radius > SETTLED_M_PER_S2 * seconds;
        effect.is_restless |= is_bobbing || settings.water_current != Vec3::ZERO;
    }
}
