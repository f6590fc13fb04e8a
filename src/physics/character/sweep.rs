//! Moves a character among the solids near it.
//!
//! It goes in strides of at most half its radius. After each, the deepest overlap becomes a plane, the stride is
//! bent to the nearest point in front of all planes so far, and the test is repeated. Since a face is always deeper
//! than the edge of its neighbour, seams are never felt. A stride that finds no free spot is not taken.

use glam::{DVec3, Vec3};

use super::Surroundings;
use super::def::Figure;
use super::floor::{FIRM_EDGE, Floor, Search};
use super::planes::{MAX_PLANES, Planes};
use super::rescue::RESCUE_M_PER_S;
use super::slope::{Incline, paced};
use super::solid::{Capsule, Gap, Role, Solid};

/// Surfaces nearer than this, either way, are in contact.
pub(super) const CONTACT_M: f32 = 1.0e-4;
/// The longest stride, and the furthest that one is bent, in radii. Together they are too short to cross a wall.
const STRIDE_RADII: f32 = 0.5;
const BEND_RADII: f32 = 1.0;
const EVICTION_RADII: f32 = 0.6;
const MAX_STRIDES: u32 = 256;
/// How far one character may walk into another.
const SOFTNESS_M: f32 = 0.05;
/// Characters that overlap by more than this do not block each other, or a heap of them could never part.
const MERGED_M: f32 = 0.2;
/// Surfaces whose normals have at least this dot product lie on the same side of a character.
const SAME_SIDE: f32 = 0.2;
/// How far a falling character reaches for the floor once it touches something.
const LANDING_M: f32 = 0.03;

/// What one tick's moves have in common.
pub(super) struct Sweep<'a, S> {
    pub around: &'a S,
    pub origin: DVec3,
    pub solids: &'a [Solid],
    pub figure: &'a Figure,
    /// How long the character has to get out of what it overlaps. Only a tick's first move is given any time.
    pub eviction_time: f32,
    /// The floor of one who is not walking. No other loose body lifts it: that would be work from nowhere.
    pub kept_floor: Option<u32>,
    /// Set once there was no room to get out of something.
    pub squeezed: bool,
    /// The sensors that it has met between the strides of a move, and may have left behind.
    pub passed: Vec<(&'a Solid, Gap)>,
    /// The character has gone where the moves led, so the tick can no longer be given up.
    pub is_taken: bool,
}

/// What kind of move is made through the air, which decides how surfaces deflect it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    /// With the floor, past static things only.
    Carried,
    /// In flight: it slides along everything.
    Free,
    /// Steering during a fall: steep slopes are walls, so that they cannot be climbed.
    Steered,
    /// Falling: floors do not deflect it.
    Falling,
}

/// What a stride does about overlaps that it starts with.
#[derive(Clone, Copy)]
enum Overlaps {
    Leave,
    Endure,
}

/// The solid that a character is furthest into.
struct Intrusion {
    normal: Vec3,
    depth: f32,
}

impl<'a, S: Surroundings> Sweep<'a, S> {
    pub fn new(around: &'a S, origin: DVec3, solids: &'a [Solid], figure: &'a Figure) -> Self {
        Self {
            around,
            origin,
            solids,
            figure,
            eviction_time: 0.0,
            kept_floor: None,
            squeezed: false,
            passed: Vec::new(),
            is_taken: false,
        }
    }

    /// Once the work is refused nothing seems near, so the moves soon end. They are of no use then.
    #[inline]
    pub fn gap(&self, solid: &Solid, capsule: &Capsule) -> Gap {
        if self.is_taken || self.around.has_work_left() {
            solid.gap(capsule, self.origin, self.around)
        } else {
            Gap::FAR
        }
    }

    pub fn capsule(&self, center: Vec3) -> Capsule {
        Capsule { center, half_segment: self.figure.half_segment, radius: self.figure.radius }
    }

    /// The solids within `margin` of the character, except the one at index `skipped`.
    #[inline]
    pub fn contacts(&self, center: Vec3, margin: f32, skipped: Option<usize>) -> impl Iterator<Item = (&Solid, Gap)> {
        let capsule = self.capsule(center);
        let bounds = capsule.bounds().grown(margin);
        let candidates = self.solids.iter().enumerate();
        candidates
            .filter(move |&(index, solid)| solid.bounds.overlaps(&bounds) && Some(index) != skipped)
            .map(move |(_, solid)| (solid, self.gap(solid, &capsule)))
            .filter(move |(_, gap)| gap.distance < margin)
    }

    fn note_sensors(&mut self, center: Vec3) {
        let (capsule, solids) = (self.capsule(center), self.solids);
        for solid in
            solids.iter().filter(|solid| solid.role == Role::Sensor && solid.bounds.overlaps(&capsule.bounds()))
        {
            let name = |solid: &Solid| (solid.body, solid.child);
            if let Err(place) = self.passed.binary_search_by_key(&name(solid), |(known, _)| name(known))
                && let Some(gap) = Some(self.gap(solid, &capsule)).filter(|gap| gap.distance < 0.0)
            {
                self.passed.insert(place, (solid, gap));
            }
        }
    }

    fn strides(&self, motion: Vec3) -> (u32, Vec3) {
        let needed = motion.length() / (STRIDE_RADII * self.figure.radius);
        if needed <= 1.0 {
            return (1, motion);
        }
        let count = needed as u32 + 1;
        (count.min(MAX_STRIDES), motion / count as f32)
    }

    /// Walks over the ground from a floor at the height `level`. With no floor at the end, it has walked off an edge.
    pub fn walk(
        &mut self,
        mut center: Vec3,
        mut level: f32,
        incline: &mut Option<Incline>,
        motion: Vec3,
        walls: &mut Planes,
    ) -> (Vec3, Option<Floor>) {
        let (count, stride) = self.strides(motion);
        let range = self.figure.step_height.max(stride.length() * self.figure.max_grade);
        let mut floor = None;
        for index in 0..count {
            if index > 0 {
                self.note_sensors(center);
            }
            let (length, stride) = (stride.length(), paced(stride, *incline));
            let stairs = Search { center, level, range, stride: stride.length(), edges: 0.0 };
            let flat = Search { edges: 1.0, ..stairs };
            (center, floor) = self
                .with_overlaps(|sweep, overlaps| {
                    let mut step = |stride| {
                        sweep
                            .step(&stairs, stride, overlaps, walls)
                            .or_else(|| sweep.step(&flat, stride, overlaps, walls))
                    };
                    let (end, floor) = step(stride)?;
                    // A wall may turn a stride that was paced across a steep slope into one that goes up it.
                    let is_hasty =
                        incline.is_some() && floor.is_some_and(|floor| floor.is_steep) && end.z - center.z > length;
                    if is_hasty { step(stride * (length / end.distance(center))) } else { Some((end, floor)) }
                })
                .unwrap_or_else(|| (center, self.stay(&stairs)));
            level = floor.map_or(level, |floor| floor.point.z);
            *incline = floor.and_then(|floor| self.incline(&floor, *incline));
        }
        (center, floor)
    }

    /// The floor of a character that cannot move.
    fn stay(&self, search: &Search) -> Option<Floor> {
        self.find_floor(search).filter(|floor| floor.height > search.center.z - LANDING_M)
    }

    /// Tries a stride that gets out of what the character overlaps, and failing that one that goes no deeper.
    fn with_overlaps<T>(&mut self, mut attempt: impl FnMut(&Self, Overlaps) -> Option<T>) -> Option<T> {
        let outcome = attempt(self, Overlaps::Leave).or_else(|| {
            self.squeezed = true;
            attempt(self, Overlaps::Endure)
        });
        self.eviction_time = 0.0;
        outcome
    }

    /// One stride on foot. The floor decides the height, so walls only push sideways.
    fn step(
        &self,
        search: &Search,
        stride: Vec3,
        overlaps: Overlaps,
        walls: &mut Planes,
    ) -> Option<(Vec3, Option<Floor>)> {
        let (from, mut planes, mut bent) = (search.center, Planes::default(), stride);
        for _ in 0..MAX_PLANES {
            let floor = self.find_floor(&Search { center: from + bent, ..*search });
            let height = floor.map_or(from.z, |floor| floor.height);
            let center = (from + bent).with_z(if (height - from.z).abs() < 0.5 * CONTACT_M { from.z } else { height });
            let Some(Intrusion { normal, depth }) =
                self.intrusion(from, center, floor.map(|floor| floor.solid), overlaps, false)
            else {
                if !planes.is_empty() {
                    *walls = planes;
                }
                return Some((center, floor));
            };
            // Moving sideways also moves the character up or down the floor, toward or away from a ceiling.
            let tilt = floor.map_or(Vec3::ZERO, |floor| floor.normal * (normal.z / floor.normal.z));
            let (sideways, effect) = (normal - tilt).with_z(0.0).normalize_and_length();
            if effect == 0.0 {
                return None;
            }
            planes.push(sideways, sideways.dot(bent) + depth / effect);
            bent = self.bend(stride, &planes)?;
        }
        None
    }

    fn bend(&self, stride: Vec3, planes: &Planes) -> Option<Vec3> {
        planes.project(stride).filter(|bent| bent.distance(stride) <= BEND_RADII * self.figure.radius)
    }

    /// Moves through the air, and leaves in `walls` the surfaces that last deflected it.
    pub fn fly(&mut self, mut center: Vec3, motion: Vec3, kind: Move, walls: &mut Planes) -> Vec3 {
        let (count, stride) = self.strides(motion);
        for index in 0..count {
            if index > 0 {
                self.note_sensors(center);
            }
            match self.with_overlaps(|sweep, overlaps| sweep.glide(center, stride, kind, overlaps, walls)) {
                Some(next) => center = next,
                None => {
                    *walls = Planes::default();
                    walls.push(-stride.normalize_or(Vec3::NEG_Z), 0.0);
                    break;
                }
            }
        }
        center
    }

    /// One stride through the air.
    fn glide(&self, from: Vec3, stride: Vec3, kind: Move, overlaps: Overlaps, walls: &mut Planes) -> Option<Vec3> {
        let (mut planes, mut bent) = (Planes::default(), stride);
        for _ in 0..MAX_PLANES {
            let Some(Intrusion { normal, depth }) =
                self.intrusion(from, from + bent, None, overlaps, kind == Move::Carried)
            else {
                if !planes.is_empty() {
                    *walls = planes;
                }
                return Some(from + bent);
            };
            let direction = match kind {
                Move::Steered | Move::Falling if normal.z >= self.figure.walkable => Vec3::Z,
                Move::Steered if normal.z > 0.0 => normal.with_z(0.0).normalize(),
                _ => normal,
            };
            planes.push(direction, direction.dot(bent) + depth / direction.dot(normal));
            bent = self.bend(stride, &planes)?;
        }
        None
    }

    /// The floor under a character that has come down on something.
    pub fn land(&self, center: Vec3) -> Option<Floor> {
        let (feet, reach) = (center.z - self.figure.half_height(), 0.5 * self.figure.radius);
        let search = Search { center, level: feet + reach, range: reach + LANDING_M, stride: 0.0, edges: FIRM_EDGE };
        self.highest_floor(&search, false).uncovered().filter(|floor| (floor.height - center.z).abs() < LANDING_M)
    }

    /// What the character at `center` is furthest into, beyond what it may be after starting at `from`.
    #[inline]
    fn intrusion(
        &self,
        from: Vec3,
        center: Vec3,
        floor: Option<usize>,
        overlaps: Overlaps,
        only_fixed: bool,
    ) -> Option<Intrusion> {
        let (mut worst, mut deepest) = (Intrusion { normal: Vec3::ZERO, depth: CONTACT_M }, None);
        for (solid, gap) in self.contacts(center, -CONTACT_M, floor) {
            if -gap.distance <= worst.depth || solid.role == Role::Sensor || (only_fixed && solid.role != Role::Fixed) {
                continue;
            }
            let intrusion = self.excess(solid, &gap, [from, center], overlaps, worst.depth, &mut deepest);
            if intrusion.depth > worst.depth {
                worst = intrusion;
            }
        }
        (worst.depth > CONTACT_M).then_some(worst)
    }

    /// How much further into a solid the character is at `center` than a stride from `from` may take it.
    ///
    /// It may be overstated up to `known`. `deepest` remembers the overlap at `from` that last decided it.
    fn excess(
        &self,
        solid: &Solid,
        gap: &Gap,
        [from, center]: [Vec3; 2],
        overlaps: Overlaps,
        known: f32,
        deepest: &mut Option<Gap>,
    ) -> Intrusion {
        let before = self.gap(solid, &self.capsule(from));
        let start = before.distance.min(0.0);
        let furthest = (EVICTION_RADII * self.figure.radius).min(-start);
        let least_distance = match (solid.role, overlaps) {
            (Role::Character, _) if start < -MERGED_M => f32::MIN,
            // Seen from the start, standing still is always allowed, so no crowd can squeeze anyone out.
            (Role::Character, _) => {
                let distance = before.distance + before.normal.dot(center - from);
                return Intrusion { normal: before.normal, depth: start.min(-SOFTNESS_M) - distance };
            }
            // A low ceiling may be made of many pieces, and the next must be no harder to pass than the last.
            (Role::Fixed, Overlaps::Endure) => {
                let is_alongside = |old: &Gap| old.normal.dot(gap.normal) > SAME_SIDE;
                let least =
                    |deepest: &Option<Gap>| deepest.filter(is_alongside).map_or(start, |old| old.distance.min(start));
                if least(deepest) - gap.distance > known {
                    let fixed = self.contacts(from, 0.0, None).filter(|(other, _)| other.role == Role::Fixed);
                    *deepest =
                        fixed.map(|(_, old)| old).filter(is_alongside).min_by(|a, b| a.distance.total_cmp(&b.distance));
                }
                least(deepest)
            }
            (_, Overlaps::Endure) => start,
            // The solver has already given it the speed of a loose body's blow, so it need only keep ahead of that body.
            (Role::Moving { share }, _) if self.eviction_time > 0.0 => {
                let speed = RESCUE_M_PER_S + solid.velocity.dot(gap.normal).max(0.0);
                let most = if solid.is_loose() { speed * self.eviction_time } else { furthest };
                start + furthest.min(most).min(-start * share)
            }
            _ if start > -2.0 * CONTACT_M => 0.0,
            _ => start + furthest.min(RESCUE_M_PER_S * self.eviction_time),
        };
        Intrusion { normal: gap.normal, depth: least_distance - gap.distance }
    }
}
