//! The last word on barriers: no core of a body crosses a static or a kinematic one, whatever the solver did.
//!
//! A body that may have strayed from what its contacts foresaw has its cores swept in each barrier's own frame. What
//! moves is heeded first and what stands still last, so in a crush it is the moving barrier that yields.

use std::cell::Cell;

use glam::{DVec3, Vec3};

use super::Contacts;
use super::course::{Course, Drift};
use crate::collision::{Convex, Core, Piece, Tree, cast_core, count_steps};
use crate::math::{Aabb, Frame, Pose, rotation_to_vector};
use crate::physics::bodies::{Bodies, BodySim, CORE_SHARE, Check, Stray, Travel};
use crate::physics::joints::Joints;
use crate::physics::price;
use crate::physics::scene::{Collider, Role, Scene};
use crate::physics::tick::{CHUNK, Tick};
use crate::physics::work::Meter;

/// One stop ends the turning, and three more leave no way to slide.
const MOST_SLIDES: usize = 3;
const MOST_CHORDS: f32 = 64.0;
/// A skid rides over what faces up by less than this.
const LIP_COSINE: f32 = 0.5;

/// The bodies that do not yield, once they have moved.
#[derive(Clone, Copy)]
pub(crate) struct Barriers<'a> {
    scene: &'a Scene,
    bodies: &'a Bodies,
    joints: &'a Joints,
    tree: &'a Tree,
    /// No tree holds these where they are.
    gliding: &'a [u32],
    longest_travel: Option<f32>,
    up: Vec3,
    seconds: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Moving,
    Still,
}

/// A body whose cores are swept.
struct Subject<'a> {
    sim: &'a BodySim,
    /// Cores that are wider than this need no sweep.
    doubt: f32,
    /// Nor do moving barriers that travel less than this.
    least_travel: f32,
    work: &'a Cell<u32>,
}

/// One of them, as the tick began.
struct Barrier<'a> {
    body: u32,
    collider: &'a Collider,
    pose: &'a Pose,
    drift: Drift,
}

/// Where a course meets a barrier.
#[derive(Clone, Copy)]
struct Stop {
    share: f32,
    body: u32,
    drift: Drift,
    /// Out of the barrier, in its own axes.
    normal: Vec3,
    /// The core that meets it, from the centre of mass as the tick began.
    arm: Vec3,
}

impl Contacts {
    /// Notes how far barriers move. Contacts are planes for the whole tick, so each body is also told how far a
    /// barrier's turning may belie them.
    pub fn note_moving_barriers(&mut self, bodies: &mut Bodies, seconds: f32) {
        self.longest_barrier_travel = None;
        for place in 0..bodies.summaries().len() {
            if bodies.summaries()[place].role.yields() {
                continue;
            }
            let BodySim { body, center, motion, spin_travel, angular_velocity, .. } = bodies.awake()[place];
            let travel = self.longest_barrier_travel.get_or_insert(0.0);
            *travel = travel.max(motion.length() + spin_travel);
            for other in self.pairs.of(body).take_while(|_| spin_travel > 0.0).map(|pair| self.pairs[pair].other(body))
            {
                if bodies.is_awake(other) {
                    let sim = &mut bodies[other];
                    let reach = sim.center.distance(center) as f32 + sim.motion.length() + sim.size.radius;
                    sim.doubt = sim.doubt.max(spin_travel.min(angular_velocity.length() * seconds * reach));
                }
            }
        }
    }

    /// Moves the bodies that have strayed, as far as barriers let them.
    pub fn hold_strays(
        &self,
        tick: &Tick<'_>,
        bodies: &mut Bodies,
        joints: &Joints,
        gliding: &[u32],
        meter: &mut Meter,
    ) {
        let mut strays = std::mem::take(&mut bodies.strays);
        let barriers = Barriers::new(tick, bodies, joints, self, gliding);
        tick.executor
            .chunks(&mut strays, CHUNK / 4, |_, strays| strays.iter_mut().for_each(|stray| barriers.hold(stray)));
        strays.iter().for_each(|stray| meter.charge(stray.body, stray.work));
        bodies.strays = strays;
        bodies.move_strays(tick);
    }
}

impl<'a> Barriers<'a> {
    pub fn new(
        tick: &Tick<'a>,
        bodies: &'a Bodies,
        joints: &'a Joints,
        contacts: &'a Contacts,
        gliding: &'a [u32],
    ) -> Self {
        let (up, seconds) = (-tick.settings.gravity.normalize_or_zero(), tick.clock.tick_seconds);
        Self {
            scene: tick.scene,
            bodies,
            joints,
            tree: &contacts.broad.tree,
            gliding,
            longest_travel: contacts.longest_barrier_travel,
            up,
            seconds,
        }
    }

    fn hold(&self, stray: &mut Stray) {
        let work = &Cell::new(0);
        for (kind, check) in [Kind::Moving, Kind::Still].into_iter().zip(&mut stray.checks) {
            if kind == Kind::Moving && self.longest_travel.is_none() {
                continue;
            }
            if let Some(held) = self.limit(
                Subject { sim: &self.bodies[stray.body], doubt: stray.doubt, least_travel: 0.0, work },
                stray.travel,
                kind,
            ) {
                // Its contacts know nothing of the new way.
                (stray.travel, *check, stray.doubt) = (held.0, Some(held.1), f32::INFINITY);
            }
        }
        stray.work = work.get();
    }

    /// How much further moving barriers take a character that has gone `moved` from its proxy. Its controller copes
    /// with those that only dent it.
    pub fn carry(&self, proxy: &BodySim, moved: Vec3, work: &Cell<u32>) -> Option<Vec3> {
        let least_travel = CORE_SHARE * self.scene[proxy.body].as_convex()?.inner_radius();
        if self.longest_travel? < least_travel {
            return None;
        }
        let subject = Subject { sim: proxy, doubt: f32::INFINITY, least_travel, work };
        self.limit(subject, Travel { moved, turn: Vec3::ZERO }, Kind::Moving).map(|(travel, _)| travel.moved - moved)
    }

    /// What becomes of a body's travel, if barriers of one kind are in its way.
    fn limit(&self, mut subject: Subject<'_>, travel: Travel, kind: Kind) -> Option<(Travel, Check)> {
        let mut course = Course::free(travel);
        let mut stop = self.first_stop(&subject, &course, kind)?;
        subject.doubt = f32::INFINITY;
        for slides in 0.. {
            course = course.deflected(stop.share, stop.drift, stop.normal);
            if slides == MOST_SLIDES {
                course = course.halted();
                break;
            }
            let Some(next) = self.first_stop(&subject, &course, kind) else { break };
            stop = next;
        }
        let (moved, turned) = course.end();
        let check = stop.drift.check(stop.normal, moved, turned * stop.arm, self.seconds);
        Some((Travel { moved, turn: rotation_to_vector(turned) }, check))
    }

    fn first_stop(&self, subject: &Subject<'_>, course: &Course, kind: Kind) -> Option<Stop> {
        let Subject { sim, doubt, .. } = *subject;
        let (own, mut first) = (&self.scene[sim.body], None::<Stop>);
        let frame = Frame { rotation: sim.rotation, translation: (sim.pose.position - sim.center).as_vec3() };
        let mut sweep = |core: Core, child: u32| {
            let core = Core { radius: CORE_SHARE * core.radius, ..core };
            if doubt <= core.radius || own.part(child).sensor {
                return;
            }
            let world = Drift::default();
            let ends = Aabb::of_points([0.0, 1.0].map(|share| course.point(core.center, share, &world)));
            let region = ends.grown(course.sagitta(core.center, &world) + core.radius).offset(sim.center);
            subject.work.update(|work| work.saturating_add(price::SEARCH));
            self.visit(subject, &region, kind, |barrier| {
                let lift = self.up * sim.grip.skid_height;
                let (stop, steps) = count_steps(|| barrier.stop(course, core, sim.center, lift));
                subject.work.update(|work| work.saturating_add(price::SEARCH + price::STEP * steps));
                // Ties go by the body, so that the shape of a tree does not matter.
                let is_earlier = |stop: &Stop| first.is_none_or(|old| (stop.share, stop.body) < (old.share, old.body));
                first = stop.filter(is_earlier).or(first);
            });
        };
        own.shape.visit_cores(&frame, &mut sweep);
        // A character cannot topple, so it needs its head and its feet held too.
        if let (Role::Character, Some(Convex::Capsule { radius, half_height })) = (own.role, own.as_convex()) {
            [-half_height, half_height].into_iter().for_each(|z| sweep(Core { center: Vec3::Z * z, radius }, 0));
        }
        first
    }

    fn visit(
        &self,
        &Subject { sim, least_travel, work, .. }: &Subject<'_>,
        region: &Aabb,
        kind: Kind,
        mut visit: impl FnMut(Barrier<'_>),
    ) {
        let mut offer = |body: u32| {
            work.update(|work| work.saturating_add(price::BOX));
            let collider = &self.scene[body];
            // A hook may have let the two pass through each other.
            let is_hooked = sim.role == Role::Dynamic && (collider.hooked || self.scene[sim.body].hooked);
            if collider.role.yields()
                || is_hooked
                || !self.scene[sim.body].meets(collider)
                || self.joints.keep_apart(sim.body, body)
            {
                return;
            }
            let other = self.bodies.get(body);
            let (pose, drift) = match (other.filter(|other| self.bodies.is_awake(body) && other.has_velocity()), kind) {
                (Some(other), Kind::Moving) if other.motion.length() + other.spin_travel >= least_travel => {
                    (&other.previous_pose, Drift::of(other, sim.center, self.seconds))
                }
                (None, Kind::Still) => (other.map_or(&collider.pose, |other| &other.pose), Drift::default()),
                _ => return,
            };
            visit(Barrier { body, collider, pose, drift });
        };
        self.tree.for_each_overlapping(region, &mut offer);
        match kind {
            Kind::Moving => {
                self.gliding.iter().copied().filter(|&body| self.bodies[body].fat.overlaps(region)).for_each(offer)
            }
            Kind::Still => self.scene.fixed.for_each_overlapping(region, offer),
        }
    }
}

impl Barrier<'_> {
    /// Follows a core in chords that keep within half its radius of its way.
    fn stop(&self, course: &Course, core: Core, origin: DVec3, lift: Vec3) -> Option<Stop> {
        let needed = (2.0 * course.sagitta(core.center, &self.drift) / core.radius).sqrt().ceil().max(1.0);
        let chords = needed.min(MOST_CHORDS);
        let mut end = course.point(core.center, 0.0, &self.drift);
        (0..chords as u32).map(|chord| chord as f32).find_map(|chord| {
            let start = std::mem::replace(&mut end, course.point(core.center, (chord + 1.0) / chords, &self.drift));
            let (fraction, normal) = self.cast(origin + start.as_dvec3(), core.radius, end - start, lift)?;
            // Of a longer chord, only the ends are known to lie on the way.
            let share = (chord + if needed > chords { 0.0 } else { fraction }) / chords;
            Some(Stop { share, body: self.body, drift: self.drift, normal, arm: core.center })
        })
    }

    /// The fraction at which a ball meets it, and its normal there.
    fn cast(&self, start: DVec3, radius: f32, motion: Vec3, lift: Vec3) -> Option<(f32, Vec3)> {
        let (ball, mut first) = (Piece::new(Convex::Sphere { radius }, Frame::IDENTITY), None::<(f32, Vec3)>);
        self.collider.shape.visit_pieces_near(self.pose, start, &ball, motion, 0.0, |piece| {
            let Some(hit) = cast_core(Core { center: Vec3::ZERO, radius }, motion, &piece) else { return };
            let is_lip = hit.normal.dot(lift) < LIP_COSINE * lift.length()
                && cast_core(Core { center: lift, radius }, motion, &piece).is_none();
            if !is_lip && !self.collider.part(piece.child).sensor && first.is_none_or(|first| hit.fraction < first.0) {
                first = Some((hit.fraction, hit.normal));
            }
        });
        first
    }
}
