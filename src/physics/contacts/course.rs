//! The way that a body takes through a tick, as the world and as a moving barrier see it.
//!
//! Places are in world axes, from where the body's centre of mass began. Times are shares of the tick.

use glam::{DVec3, Quat, Vec3};

use crate::math::{rotation_from_vector, rotation_to_vector};
use crate::physics::bodies::{BodySim, Check, Travel};

/// How a barrier moves in the tick. Its own axes and places are those that it began with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Drift {
    /// What it turns about.
    hub: Vec3,
    travel: Travel,
}

impl Drift {
    /// That of an awake body that does not yield.
    pub fn of(sim: &BodySim, origin: DVec3, seconds: f32) -> Self {
        let travel = Travel { moved: sim.motion, turn: sim.angular_velocity * seconds };
        Self { hub: (sim.previous_pose.position - origin).as_vec3(), travel }
    }

    fn rotation(&self, time: f32) -> Quat {
        rotation_from_vector(self.travel.turn * time)
    }

    /// How far a rotation about the hub moves a point.
    fn swing(&self, rotation: Quat, point: Vec3) -> Vec3 {
        let twice = 2.0 * rotation.xyz().cross(point - self.hub);
        twice * rotation.w + rotation.xyz().cross(twice)
    }

    fn to_world(self, time: f32, own: Vec3) -> Vec3 {
        own + self.swing(self.rotation(time), own) + self.travel.moved * time
    }

    fn to_own(self, time: f32, world: Vec3) -> Vec3 {
        let shifted = world - self.travel.moved * time;
        shifted + self.swing(self.rotation(-time), shifted)
    }

    /// What it does, as the tick ends, to a body that it has stopped at a normal of its own and has left at `center`.
    pub fn check(&self, normal: Vec3, center: Vec3, arm: Vec3, seconds: f32) -> Check {
        let Travel { moved, turn } = self.travel;
        let normal = self.rotation(1.0) * normal;
        Check { normal, arm, speed: normal.dot(moved + turn.cross(center + arm - self.hub - moved)) / seconds }
    }

    /// A bound on the acceleration that its turning adds to a point that starts near `place` and goes `way` across it.
    fn bend(&self, span: f32, place: Vec3, way: f32) -> f32 {
        let radians = self.travel.turn.length() * span;
        radians * (radians * (place.distance(self.hub) + way) + 2.0 * way)
    }
}

/// A steady motion for the rest of the tick, relative to the world or to a barrier that carries the body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    carrier: Drift,
    from: f32,
    /// The centre of mass at that time, and how the body has turned since the tick began, as the carrier sees them.
    start: (Vec3, Quat),
    travel: Travel,
    /// The normal of what it slides along.
    rail: Option<Vec3>,
}

/// A slide rises this much for each unit of length, so that rounding does not lead it back into the surface.
const SKIM_SLOPE: f32 = 1.0e-5;

impl Course {
    pub fn free(travel: Travel) -> Self {
        Self { carrier: Drift::default(), from: 0.0, start: (Vec3::ZERO, Quat::IDENTITY), travel, rail: None }
    }

    fn time(&self, share: f32) -> f32 {
        self.from + (1.0 - self.from) * share
    }

    fn rotation(&self, share: f32) -> Quat {
        rotation_from_vector(self.travel.turn * share) * self.start.1
    }

    /// Where a point of the body is after a share of the course, as `viewer` sees it.
    pub fn point(&self, arm: Vec3, share: f32, viewer: &Drift) -> Vec3 {
        let (own, time) = (self.start.0 + self.travel.moved * share + self.rotation(share) * arm, self.time(share));
        if *viewer == self.carrier { own } else { viewer.to_own(time, self.carrier.to_world(time, own)) }
    }

    /// A bound on how far that point's way lies from its chord. Over a part of it, that falls with the part's square.
    pub fn sagitta(&self, arm: Vec3, viewer: &Drift) -> f32 {
        let (radians, span) = (self.travel.turn.length(), 1.0 - self.from);
        let mut bend = radians * radians * arm.length();
        if *viewer != self.carrier {
            let (place, way) =
                (self.point(arm, 0.0, &self.carrier), self.travel.moved.length() + radians * arm.length());
            let shift = self.carrier.to_world(1.0, place).distance(self.carrier.to_world(self.from, place));
            bend += self.carrier.bend(span, place, way)
                + viewer.bend(span, self.point(arm, 0.0, viewer), way + shift + viewer.travel.moved.length());
        }
        bend / 8.0
    }

    /// What follows once a barrier has stopped it at `share`. It slides along that barrier, so that being pressed
    /// against one does not hold it fast, and ceases to turn if it has been stopped before.
    pub fn deflected(&self, share: f32, barrier: Drift, normal: Vec3) -> Self {
        let (time, center) = (self.time(share), self.point(Vec3::ZERO, share, &barrier));
        let rest = self.point(Vec3::ZERO, 1.0, &barrier) - center;
        let mut slide = rest - normal * rest.dot(normal).min(0.0);
        if let Some(rail) = self.rail.filter(|rail| barrier == self.carrier && rail.dot(slide) < 0.0) {
            let crease = rail.cross(normal).normalize_or_zero();
            slide = crease * crease.dot(rest) + rail * (SKIM_SLOPE * rest.length());
        }
        let [rotation, last] = [(time, share), (1.0, 1.0)]
            .map(|(time, share)| barrier.rotation(-time) * self.carrier.rotation(time) * self.rotation(share));
        let turn = if self.rail.is_none() { rotation_to_vector(last * rotation.conjugate()) } else { Vec3::ZERO };
        let travel = Travel { moved: slide + normal * (SKIM_SLOPE * rest.length()), turn };
        Self { carrier: barrier, from: time, start: (center, rotation), travel, rail: Some(normal) }
    }

    /// The same, but it goes only where its carrier does.
    pub fn halted(self) -> Self {
        Self { travel: Travel::default(), ..self }
    }

    /// The centre of mass, and how the body has turned, once the tick is over.
    pub fn end(&self) -> (Vec3, Quat) {
        (self.point(Vec3::ZERO, 1.0, &Drift::default()), self.carrier.rotation(1.0) * self.rotation(1.0))
    }
}
