//! One tick of a character: steer, gather, move, report.

use glam::{DVec3, Vec3};

use super::floor::Floor;
use super::gait::{Conditions, faded};
use super::neighbourhood::{Neighbourhood, Seeker};
use super::planes::Planes;
use super::rescue::RESCUE_M_PER_S;
use super::slope::Incline;
use super::solid::{Gap, Role, Solid};
use super::sweep::{Move, Sweep};
use super::traction::Traction;
use super::{CharacterState, CharacterTouch, Controller, Footing, Obstacle, Surroundings};
use crate::math::{Aabb, MAX_COORDINATE_M, rotation_from_vector};

const TOUCH_M: f32 = 0.01;
const BORDER_MARGIN_M: f64 = 0.01;
const SUPPORT_GRACE_S: f32 = 0.1;
/// Characters that overlap part at this speed for each metre of it, up to a limit.
const PARTING_PER_S: f32 = 8.0;
const MAX_PARTING_M_PER_S: f32 = 2.0;
/// How fast the reported velocity follows stairs and moving floors.
const RIDE_SMOOTHING_PER_S: f32 = 12.0;
/// Speeds that differ by less are the same to a viewer.
const STEADY_M_PER_S: f32 = 0.01;

/// Where a tick's moves led.
struct Arrival {
    center: Vec3,
    floor: Option<Floor>,
    incline: Option<Incline>,
    /// It is held up by surfaces that are each too steep to stand on.
    wedged: bool,
}

impl Controller {
    pub(super) fn advance(&mut self, around: &impl Surroundings, dt: f32) {
        let mut neighbourhood = std::mem::take(&mut self.neighbourhood);
        let before = self.state.position;
        self.state.position = confined(self.state.position, around);
        neighbourhood.leave_shells(self.state.position, around);
        let untouched = (self.gait, self.traction, self.footing, self.exit, self.may_be_trapped);
        if !self.escape(&mut neighbourhood, around, dt) {
            self.steer(around, dt);
            self.travel(&mut neighbourhood, around, dt);
        }
        if around.has_refused() {
            (self.gait, self.traction, self.footing, self.exit, self.may_be_trapped) = untouched;
            return self.neighbourhood = neighbourhood;
        }
        self.traction = Traction { reaction: self.traction.reaction, ..Traction::default() };
        if self.is_braced() {
            self.gait.brace(self.tuning.stance, dt);
        } else {
            self.gait.give_way();
        }
        let is_stirred = neighbourhood.moving().iter().any(|solid| solid.velocity != Vec3::ZERO);
        let is_held = self.support_left == SUPPORT_GRACE_S || self.intent.flying;
        let is_led = self.intent.hover.is_some() || self.intent.move_to.is_some() || self.exit.is_some();
        // The ground point is left out, since its last bit may flicker.
        let is_still =
            self.state.position == before && self.state.velocity == Vec3::ZERO && self.push_velocity() == Vec3::ZERO;
        self.resting = is_still && is_held && !is_stirred && !is_led;
        self.neighbourhood = neighbourhood;
    }

    /// Goes where a moving barrier takes it, as far as static things let it.
    pub fn displace(&mut self, around: &impl Surroundings, motion: Vec3, dt: f32) {
        let (mut neighbourhood, figure) = (std::mem::take(&mut self.neighbourhood), self.figure);
        let start = neighbourhood.center_on(self.state.position);
        let reach = Aabb::around(start, figure.half_extents() + figure.radius).swept(motion);
        neighbourhood.look(&reach, Vec3::ZERO, &self.seeker(dt), around);
        if around.has_refused() {
            return self.neighbourhood = neighbourhood;
        }
        let mut sweep = Sweep::new(around, neighbourhood.origin, &neighbourhood.near, &figure);
        let end = sweep.fly(start, motion, Move::Carried, &mut Planes::default());
        if !around.has_refused() {
            (self.state.position, self.resting) = (confined(neighbourhood.world(end), around), false);
        }
        self.neighbourhood = neighbourhood;
    }

    pub(super) fn seeker(&self, dt: f32) -> Seeker<'_> {
        Seeker { figure: &self.figure, position: self.state.position, mass: self.def.mass, dt }
    }

    /// Carries a trapped character toward the nearest free spot. Returns whether it did.
    fn escape(&mut self, neighbourhood: &mut Neighbourhood, around: &impl Surroundings, dt: f32) -> bool {
        if !std::mem::take(&mut self.may_be_trapped) && self.exit.is_none() {
            return false;
        }
        let (position, seeker) = (self.state.position, self.seeker(dt));
        if self.exit.is_none() {
            neighbourhood.enter_shells(position, around);
        }
        let spot = neighbourhood.examine(position, &seeker, around);
        self.exit = match self.exit {
            Some(exit) if spot.is_blocked && exit != position => Some(exit),
            _ if spot.is_trapped() => neighbourhood.find_exit(position, &spot, &seeker, around),
            _ => None,
        };
        let Some(exit) = self.exit else { return false };
        let velocity = (exit - position).as_vec3().normalize_or_zero() * RESCUE_M_PER_S;
        self.state.position = position.move_towards(exit, f64::from(RESCUE_M_PER_S * dt));
        self.state.velocity = velocity;
        (self.gait, self.parting, self.footing) = Default::default();
        self.touches.clear();
        (self.sole_touch, self.touches_changed) = (None, true);
        true
    }

    fn steer(&mut self, around: &impl Surroundings, dt: f32) {
        let before = self.gait.stride + self.gait.drift;
        let conditions = Conditions {
            position: self.state.position,
            grounded: self.footing.is_some(),
            gravity: around.gravity().z,
            terminal_speed: self.def.terminal_speed,
            mass: self.def.mass,
            tuning: self.tuning,
            accelerations: [self.def.air_acceleration, self.def.acceleration],
        };
        self.gait.advance(&self.intent, &conditions, around, dt);
        if let Some(footing) = self.footing.filter(|_| !self.gait.weightless) {
            let floor = around.obstacle(footing.body);
            let belt = floor
                .filter(|floor| floor.surface_velocity != Vec3::ZERO)
                .map(|floor| floor.pose.rotation * floor.surface_velocity);
            // The chord of the arc, so that a rider does not spiral off a turning floor.
            let mean = floor.filter(Obstacle::is_moving).map_or(Vec3::ZERO, |floor| {
                let arm = (self.state.position - floor.pose.position).as_vec3() + footing.offset;
                floor.linear_velocity + (rotation_from_vector(floor.angular_velocity * dt) * arm - arm) / dt
            });
            let change = self.gait.stride + self.gait.drift - before - self.intent.force * (dt / self.def.mass);
            self.traction.effort += change.with_z(0.0);
            self.grip(
                &footing,
                belt.map_or(mean, |belt| mean + belt.reject_from_normalized(footing.normal)),
                around,
                dt,
            );
        }
        if self.gait.weightless || self.gait.drift.z > 0.0 {
            self.footing = None;
        }
    }

    fn travel(&mut self, neighbourhood: &mut Neighbourhood, around: &impl Surroundings, dt: f32) {
        let (position, incoming) = (self.state.position, self.gait.velocity());
        let start = neighbourhood.center_on(position);
        self.look_around(neighbourhood, start, around, dt);
        if around.has_refused() {
            return;
        }
        let figure = self.figure;
        let mut sweep = Sweep::new(around, neighbourhood.origin, &neighbourhood.near, &figure);
        sweep.kept_floor = self.footing.filter(|_| self.gait.stride == Vec3::ZERO).map(|footing| footing.body);

        let carried = self.ride(&mut sweep, start, dt);
        // The host crosses borders by the velocity, so what a border holds back is still reported.
        let wanted = position + (incoming * dt).as_dvec3();
        let held_back = (wanted - confined(wanted, around)).as_vec3().with_z(0.0) / dt;
        self.parting = parting(&sweep, neighbourhood.moving(), carried);
        let stride = self.gait.stride + self.gait.recoil + self.parting - held_back;
        let drift = self.gait.drift;
        sweep.eviction_time = dt;
        let arrival = match self.footing {
            Some(Footing { offset, incline, .. }) => {
                self.walk(&mut sweep, carried, carried.z + offset.z, incline, stride, dt)
            }
            None => self.fly(&mut sweep, carried, stride, dt),
        };
        if around.has_refused() {
            return;
        }

        (self.may_be_trapped, sweep.is_taken) = (sweep.squeezed, true);
        if arrival.center != start {
            self.state.position = confined(neighbourhood.world(arrival.center), around);
        }
        self.note_touches(&sweep, neighbourhood, &arrival, incoming);
        self.note_support(&sweep, &arrival, dt);
        let mut achieved = (arrival.center - carried) / dt;
        if neighbourhood.moving().iter().any(Solid::is_loose) {
            // Being moved out of a loose body is no speed.
            achieved = achieved.with_z(0.0).clamp_length_max((stride + drift).length()).with_z(achieved.z);
        }
        self.report_velocity(achieved + held_back, arrival.floor.is_some(), dt);
        self.footing = arrival.floor.map(|floor| Footing {
            body: sweep.solids[floor.solid].body,
            offset: floor.point - arrival.center,
            normal: floor.normal,
            incline: arrival.incline,
        });
    }

    fn look_around(&self, neighbourhood: &mut Neighbourhood, center: Vec3, around: &impl Surroundings, dt: f32) {
        let figure = &self.figure;
        let stride = ((self.gait.stride + self.gait.drift + self.gait.recoil).length() + MAX_PARTING_M_PER_S) * dt;
        let climb = figure.step_height + figure.radius + stride * figure.max_climbing_grade;
        let slack = Vec3::new(stride + figure.radius, stride + figure.radius, stride.max(climb));
        let reach =
            Aabb::around(center, figure.half_extents() + slack).swept((self.gait.carry + self.traction.lag) * dt);
        neighbourhood.look(&reach, self.gait.velocity(), &self.seeker(dt), around);
    }

    /// Goes along with the floor.
    fn ride(&mut self, sweep: &mut Sweep<impl Surroundings>, center: Vec3, dt: f32) -> Vec3 {
        let velocity = self.gait.carry + self.traction.lag;
        if velocity == Vec3::ZERO {
            return center;
        }
        let mut walls = Planes::default();
        let center = sweep.fly(center, velocity * dt, Move::Carried, &mut walls);
        self.gait.carry = walls.clip(self.gait.carry);
        center
    }

    fn walk(
        &mut self,
        sweep: &mut Sweep<impl Surroundings>,
        center: Vec3,
        level: f32,
        mut incline: Option<Incline>,
        stride: Vec3,
        dt: f32,
    ) -> Arrival {
        let mut walls = Planes::default();
        let motion = (stride + self.gait.drift).with_z(0.0) * dt;
        let (center, floor) = sweep.walk(center, level, &mut incline, motion, &mut walls);
        if !walls.is_empty() {
            self.gait.drift = walls.clip(self.gait.drift);
        }
        Arrival { center, floor, incline, wedged: false }
    }

    fn fly(&mut self, sweep: &mut Sweep<impl Surroundings>, mut center: Vec3, stride: Vec3, dt: f32) -> Arrival {
        let (mut walls, drift) = (Planes::default(), self.gait.drift);
        if self.gait.weightless {
            center = sweep.fly(center, (stride + drift) * dt, Move::Free, &mut walls);
            self.gait.drift = walls.clip(drift);
            return Arrival { center, floor: None, incline: None, wedged: false };
        }
        center = sweep.fly(center, drift * dt, Move::Falling, &mut walls);
        // A rising floor may catch up with a character that is still going up.
        let is_coming_down = drift.z + self.gait.carry.z.min(0.0) <= 0.0;
        if let Some(floor) = (is_coming_down && !walls.is_empty()).then(|| sweep.land(center)).flatten() {
            if sweep.solids[floor.solid].is_loose() {
                // A loose floor stops the fall only as far as the solver finds that it can.
                self.gait.carry.z += drift.z;
            }
            self.gait.drift.z = 0.0;
            return self.walk(sweep, center, floor.point.z, sweep.incline(&floor, None), stride - drift, dt);
        }
        self.gait.drift = walls.clip(drift);
        let wedged = drift.z < 0.0 && self.gait.drift.length() < 0.01 * -drift.z;
        if wedged {
            self.gait.drift = Vec3::ZERO;
        }
        if stride != Vec3::ZERO {
            center = sweep.fly(center, stride * dt, Move::Steered, &mut Planes::default());
        }
        Arrival { center, floor: None, incline: None, wedged }
    }

    fn note_touches(
        &mut self,
        sweep: &Sweep<impl Surroundings>,
        near: &Neighbourhood,
        arrival: &Arrival,
        velocity: Vec3,
    ) {
        let touch = |solid: &Solid, gap: Gap| CharacterTouch {
            body: solid.body,
            child: solid.child,
            point: near.world(gap.point),
            normal: -gap.normal,
            approach_speed: (solid.velocity - velocity).dot(gap.normal).max(0.0),
        };
        let floor = arrival.floor.map(|floor| floor.solid);
        let mut others = sweep.contacts(arrival.center, TOUCH_M, floor).chain(sweep.passed.iter().copied()).peekable();
        let mut sensors = near.enclosing(arrival.center, true, sweep.around).peekable();
        let alone = floor.filter(|_| others.peek().is_none() && sensors.peek().is_none());
        let sole_touch = alone.map(|floor| (sweep.solids[floor].body, sweep.solids[floor].child));
        self.touches_changed = sole_touch.is_none() || sole_touch != self.sole_touch;
        self.sole_touch = sole_touch;
        if !self.touches_changed {
            return;
        }
        self.touches.clear();
        let underfoot = arrival
            .floor
            .map(|Floor { solid, point, normal, .. }| (&sweep.solids[solid], Gap { distance: 0.0, normal, point }));
        for (solid, gap) in underfoot.into_iter().chain(others) {
            if let Err(place) =
                self.touches.binary_search_by_key(&(solid.body, solid.child), |old| (old.body, old.child))
            {
                self.touches.insert(place, touch(solid, gap));
            }
        }
        for body in sensors {
            if !self.touches.iter().any(|touch| touch.body == body) {
                let (point, place) = (self.state.position, self.touches.partition_point(|touch| touch.body < body));
                self.touches
                    .insert(place, CharacterTouch { body, child: 0, point, normal: Vec3::Z, approach_speed: 0.0 });
            }
        }
    }

    fn note_support(&mut self, sweep: &Sweep<impl Surroundings>, arrival: &Arrival, dt: f32) {
        let feet = arrival.center - Vec3::Z * self.figure.half_height();
        let walkable = self.figure.walkable;
        let ground = match arrival.floor {
            // On an edge the contact is beside the feet, and the ground that it stands for is level.
            Some(floor) if floor.normal.z < walkable && !floor.is_steep => Some((floor.point, Vec3::Z)),
            Some(floor) => Some((floor.point, floor.normal)),
            None if arrival.wedged => Some((feet, Vec3::Z)),
            None if self.gait.weightless => sweep
                .contacts(arrival.center, TOUCH_M, None)
                .find(|(solid, gap)| solid.can_be_stood_on() && gap.normal.z >= walkable)
                .map(|(_, gap)| (gap.point, gap.normal)),
            None => None,
        };
        if let Some((point, ground_normal)) = ground {
            self.support_left = SUPPORT_GRACE_S;
            let ground_point = sweep.origin + point.as_dvec3();
            self.state = CharacterState { supported: true, ground_normal, ground_point, ..self.state };
            return;
        }
        self.support_left -= dt;
        if self.support_left <= 0.0 || self.gait.stride.z + self.gait.drift.z > 0.0 {
            let CharacterState { position, velocity, flying, .. } = self.state;
            self.state = CharacterState { position, velocity, flying, ..CharacterState::default() };
        }
    }

    /// `achieved` is the character's own motion in this tick, which is jerky on stairs and is rounded.
    fn report_velocity(&mut self, mut achieved: Vec3, grounded: bool, dt: f32) {
        let meant = self.gait.stride + self.gait.drift;
        let mut ride = self.gait.carry;
        if grounded && self.footing.is_some() {
            ride.z += achieved.z;
        }
        if !self.gait.weightless {
            achieved.z = meant.z;
        }
        for steady in &mut self.steady_ride {
            if grounded {
                ride -= faded(ride - *steady, RIDE_SMOOTHING_PER_S, dt);
            }
            *steady = ride;
        }
        let own = if achieved.abs_diff_eq(meant, STEADY_M_PER_S) { meant } else { achieved };
        let velocity = own + ride;
        self.state.velocity = if velocity.abs_diff_eq(Vec3::ZERO, STEADY_M_PER_S) { Vec3::ZERO } else { velocity };
    }
}

/// The velocity with which a character makes room for those that it overlaps.
fn parting(sweep: &Sweep<impl Surroundings>, moving: &[Solid], center: Vec3) -> Vec3 {
    let capsule = sweep.capsule(center);
    let others = moving.iter().filter(|solid| solid.role == Role::Character);
    let overlaps = others.map(|other| sweep.gap(other, &capsule)).filter(|gap| gap.distance < -0.5 * TOUCH_M);
    overlaps.map(|gap| gap.normal * (-gap.distance * PARTING_PER_S)).sum::<Vec3>().clamp_length_max(MAX_PARTING_M_PER_S)
}

/// The nearest position whose x and y are inside the world's bounds.
fn confined(position: DVec3, around: &impl Surroundings) -> DVec3 {
    let bounds = around.bounds();
    let low = (bounds.min.as_dvec3() + BORDER_MARGIN_M).with_z(-MAX_COORDINATE_M);
    let high = (bounds.max.as_dvec3() - BORDER_MARGIN_M).with_z(MAX_COORDINATE_M);
    position.max(low).min(high)
}
