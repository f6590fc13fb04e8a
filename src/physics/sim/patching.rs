//! From the contacts of a pair's pieces to a few patches, which take over the load of the ones before.

use glam::Vec3;

use super::narrow::Encounter;
use crate::physics::RestitutionRule;
use crate::physics::scene::Role;
use crate::physics::solver::{MAX_POINTS, Patch, PatchPoint, Surface};

/// Contacts are merged if their normals are within this angle, and if at their speed that is worth less than this.
const MERGE_RADIANS: f32 = 0.05;
const MERGE_ERROR_M: f32 = 0.0004;
/// A new patch inherits from an old one whose normal is within about 25 degrees.
const INHERIT_COSINE: f32 = 0.9;
/// In choosing which points to keep, each millimetre of extra gap costs a point this share of its worth.
const GAP_PENALTY_PER_M: f32 = 300.0;
/// And each metre from their middle counts as this much depth.
const OUTER_BONUS: f32 = 0.002;
const MOST_PATCHES: usize = 256;

/// Where two pieces touch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub normal: Vec3,
    pub lead: Vec3,
    pub points: [PatchPoint; MAX_POINTS],
    pub count: usize,
    pub deepest: PatchPoint,
    pub pieces: [u32; 2],
    pub children: [u32; 2],
    pub on_face: bool,
    pub is_round: bool,
    /// The patch that it went into, and how much wider its gap is than that patch's. A sensor's has none.
    pub patch: Option<(u16, f32)>,
}

impl Contact {
    #[inline]
    pub fn points(&self) -> &[PatchPoint] {
        &self.points[..self.count]
    }
}

#[derive(Debug, Default)]
pub(super) struct Patcher {
    pub contacts: Vec<Contact>,
    groups: Vec<Group>,
    points: Vec<PatchPoint>,
    fresh: Vec<Patch>,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    /// The deepest of its contacts.
    leader: usize,
    size: usize,
    surface: Surface,
}

impl Encounter<'_> {
    /// Whether either of two children is a sensor.
    #[inline]
    pub fn senses(&self, children: [u32; 2]) -> bool {
        self.sides[0].collider.part(children[0]).sensor || self.sides[1].collider.part(children[1]).sensor
    }

    /// The surface between two children, or nothing if either is a sensor.
    #[inline]
    fn surface(&self, children: [u32; 2]) -> Option<Surface> {
        let [a, b] = &self.sides;
        if self.senses(children) {
            return None;
        }
        if b.collider.role == Role::Character {
            return Some(Surface::default());
        }
        let (first, second) = (a.collider.material_of(children[0]), b.collider.material_of(children[1]));
        let restitution = match self.settings.restitution_rule {
            RestitutionRule::Max => first.restitution.max(second.restitution),
            RestitutionRule::Product => first.restitution * second.restitution,
        };
        if self.sides.iter().any(|side| side.mover.is_some_and(|mover| mover.grip.is_slick)) {
            return Some(Surface { restitution, ..Surface::default() });
        }
        let rolling_resistance = a.collider.rolling_resistance.max(b.collider.rolling_resistance);
        Some(Surface { friction: (first.friction * second.friction).sqrt(), restitution, rolling_resistance })
    }

    #[inline]
    fn patch(&self, leader: &Contact, surface: Surface, points: &[PatchPoint]) -> Patch {
        let offset = (self.sides[1].center() - self.origin).as_vec3() - leader.lead;
        let mut patch = Patch::new(leader.normal, offset, surface, points);
        (patch.lead, patch.pieces, patch.on_face, patch.is_round) =
            (leader.lead, leader.pieces, leader.on_face, leader.is_round);
        patch
    }
}

impl Patcher {
    #[inline]
    pub fn clear(&mut self) {
        self.contacts.clear();
    }

    /// Replaces `patches` by those of the contacts gathered.
    #[inline]
    pub fn build(&mut self, encounter: &Encounter<'_>, patches: &mut Vec<Patch>) {
        if let [only] = &mut self.contacts[..]
            && let Some(surface) = encounter.surface(only.children)
        {
            only.patch = Some((0, 0.0));
            let mut patch = encounter.patch(only, surface, only.points());
            for old in patches.iter().filter(|old| old.normal().dot(only.normal) > INHERIT_COSINE) {
                patch.inherit(old);
            }
            patches.clear();
            return patches.push(patch);
        }
        self.group(encounter);
        (0..self.groups.len()).for_each(|group| self.make_patch(encounter, group));
        for old in patches.iter() {
            let likeness =
                |patch: &Patch| patch.normal().dot(old.normal()) + if patch.pieces == old.pieces { 0.01 } else { 0.0 };
            let (mut heir, mut best) = (None, INHERIT_COSINE);
            for patch in &mut self.fresh {
                if likeness(patch) >= best {
                    (best, heir) = (likeness(patch), Some(patch));
                }
            }
            heir.into_iter().for_each(|heir| heir.inherit(old));
        }
        patches.clear();
        patches.append(&mut self.fresh);
    }

    fn group(&mut self, encounter: &Encounter<'_>) {
        let travel = encounter.motion.length() + encounter.spin_travel;
        let loose = MERGE_RADIANS.min(MERGE_ERROR_M / travel);
        self.groups.clear();
        for index in 0..self.contacts.len() {
            let contact = &self.contacts[index];
            let Some(surface) = encounter.surface(contact.children) else { continue };
            // A ball in a shallow valley needs both of its sides to come to rest.
            let angle = if contact.is_round { loose.min(0.002) } else { loose };
            let fits = |group: &Group| {
                let leader = &self.contacts[group.leader];
                leader.normal.distance_squared(contact.normal) <= angle * angle && group.surface == surface
            };
            let place = match self.groups.iter().position(fits) {
                Some(place) => place,
                None if self.groups.len() == MOST_PATCHES => continue,
                None => {
                    self.groups.push(Group { leader: index, size: 0, surface });
                    self.groups.len() - 1
                }
            };
            let (group, leader) = (&mut self.groups[place], &self.contacts[..]);
            let rank = |contact: &Contact| (!contact.on_face, contact.deepest.separation);
            if group.size > 0 && rank(contact) < rank(&leader[group.leader]) {
                group.leader = index;
            }
            group.size += 1;
            self.contacts[index].patch = Some((place as u16, 0.0));
        }
    }

    fn make_patch(&mut self, encounter: &Encounter<'_>, place: usize) {
        let Group { leader, size, surface } = self.groups[place];
        if size == 1 {
            let only = &self.contacts[leader];
            return self.fresh.push(encounter.patch(only, surface, only.points()));
        }
        let is_member = |contact: &&mut Contact| contact.patch.is_some_and(|(patch, _)| patch as usize == place);
        self.points.clear();
        self.contacts.iter_mut().filter(is_member).for_each(|contact| self.points.extend_from_slice(contact.points()));
        let count = keep_widest(&mut self.points, self.contacts[leader].normal);
        for contact in self.contacts.iter_mut().filter(is_member) {
            contact.patch = Some((place as u16, contact.deepest.separation - self.points[0].separation));
        }
        self.fresh.push(encounter.patch(&self.contacts[leader], surface, &self.points[..count]));
    }
}

/// Brings to the front the deepest point and up to three more that span the most area, and returns how many that is.
fn keep_widest(points: &mut [PatchPoint], normal: Vec3) -> usize {
    // Of points that are about equally deep, an outer one makes the best start.
    let middle = points.iter().map(|point| point.arm).sum::<Vec3>() / points.len() as f32;
    let rank = |index: &usize| points[*index].separation - OUTER_BONUS * points[*index].arm.distance(middle);
    let deepest = (0..points.len()).min_by(|a, b| rank(a).total_cmp(&rank(b)));
    points.swap(0, deepest.unwrap_or(0));
    let first = points[0];
    let promote = |points: &mut [PatchPoint], place: usize, least: f32, gain: &dyn Fn(Vec3) -> f32| {
        let worth = |point: &PatchPoint| {
            gain(point.arm) / (1.0 + GAP_PENALTY_PER_M * (point.separation - first.separation.max(0.0)).max(0.0))
        };
        let (mut best, mut best_worth) = (None, least);
        for (index, point) in points.iter().enumerate().skip(place) {
            if worth(point) > best_worth {
                (best, best_worth) = (Some(index), worth(point));
            }
        }
        best.map(|index| points.swap(place, index)).is_some()
    };
    let area = |a: Vec3, b: Vec3, c: Vec3| (b - a).cross(c - a).dot(normal);

    if !promote(points, 1, 1.0e-4, &|arm| (arm - first.arm).reject_from_normalized(normal).length()) {
        return 1;
    }
    let (a, b) = (first.arm, points[1].arm);
    let least_area = 1.0e-3 * a.distance_squared(b);
    if !promote(points, 2, least_area, &|arm| area(a, b, arm).abs()) {
        return 2;
    }
    let c = points[2].arm;
    let (a, b) = if area(a, b, c) > 0.0 { (a, b) } else { (b, a) };
    let outside = |arm: Vec3| area(b, a, arm).max(area(c, b, arm)).max(area(a, c, arm));
    if promote(points, 3, least_area, &outside) { 4 } else { 3 }
}
