//! From the contacts of a pair's pieces to a few manifolds, which take over the load of the ones before.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::context::PairContext;
use crate::collision::keep_widest;
use crate::physics::scene::Role;
use crate::physics::solver::{ContactManifold, MAX_POINTS, ManifoldPoint, Surface};
use crate::physics::{RestitutionRule, price};

/// Contacts are merged if their normals are within this angle, and if at their speed that is worth less than this.
const MERGE_RADIANS: f32 = 0.05;
const MERGE_ERROR_M: f32 = 0.0004;
/// A new manifold inherits from an old one whose normal is within about 25 degrees.
const INHERIT_COSINE: f32 = 0.9;
/// In choosing which points to keep, each millimetre of extra gap costs a point this share of its worth.
const GAP_PENALTY_PER_M: f32 = 300.0;
/// Points that lie nearer their middle than this pay more in proportion, since a gap is then a greater tilt.
const PENALTY_SPAN_M: f32 = 0.5;
/// And each metre from their middle counts as this much depth.
const OUTER_BONUS: f32 = 0.002;
const MOST_MANIFOLDS: usize = 256;

/// Where two pieces touch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Contact {
    pub normal: Vec3,
    pub lead: Vec3,
    pub points: [ManifoldPoint; MAX_POINTS],
    pub count: usize,
    pub deepest: ManifoldPoint,
    pub pieces: [u32; 2],
    pub children: [u32; 2],
    pub on_face: bool,
    pub is_round: bool,
    /// The manifold that it went into, and how much wider its gap is than that manifold's. A sensor's has none.
    pub manifold: Option<(u16, f32)>,
}

impl Contact {
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count]
    }

    #[inline]
    fn member(&self) -> u32 {
        1 << (self.pieces[0] % u32::BITS)
    }
}

#[derive(Debug, Default)]
pub(super) struct ManifoldBuilder {
    pub contacts: Vec<Contact>,
    groups: Vec<Group>,
    /// For each contact, the next of its group.
    next_members: Vec<Option<u32>>,
    points: Vec<ManifoldPoint>,
    fresh: Vec<ContactManifold>,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    /// The deepest of its contacts.
    leader: usize,
    normal: Vec3,
    first: usize,
    last: usize,
    surface: Surface,
}

impl PairContext<'_> {
    /// Whether either of two children is a sensor.
    #[inline]
    pub fn senses(&self, children: [u32; 2]) -> bool {
        self.sides[0].collider.part(children[0]).sensor || self.sides[1].collider.part(children[1]).sensor
    }

    /// The surface between two children, or nothing if either is a sensor.
    #[inline]
    fn surface(&self, &Contact { children, pieces, .. }: &Contact) -> Option<Surface> {
        let [a, b] = &self.sides;
        if self.senses(children) {
            return None;
        }
        if b.collider.role == Role::Character {
            return Some(Surface::default());
        }
        let (first, second) =
            (a.collider.material_of(children[0], pieces[0]), b.collider.material_of(children[1], pieces[1]));
        let restitution = match self.settings.restitution_rule {
            RestitutionRule::Max => first.restitution.max(second.restitution),
            RestitutionRule::Product => first.restitution * second.restitution,
        };
        if self.sides.iter().any(|side| side.sim.is_some_and(|sim| sim.grip.is_slick)) {
            return Some(Surface { restitution, ..Surface::default() });
        }
        let rolling_resistance = a.collider.rolling_resistance.max(b.collider.rolling_resistance);
        Some(Surface {
            friction: self.settings.friction_rule.combine(first.friction, second.friction),
            restitution,
            rolling_resistance,
        })
    }

    #[inline]
    fn manifold(&self, leader: &Contact, surface: Surface, points: &[ManifoldPoint]) -> ContactManifold {
        let offset = (self.sides[1].center() - self.origin).as_vec3() - leader.lead;
        let mut manifold = ContactManifold::new(leader.normal, offset, surface, points);
        (manifold.lead, manifold.pieces, manifold.on_face, manifold.is_round) =
            (leader.lead, leader.pieces, leader.on_face, leader.is_round);
        manifold.members = leader.member();
        if let belts @ ([Some(_), _] | [_, Some(_)]) =
            self.sides.each_ref().map(|side| side.collider.surface_velocity())
        {
            let [a, b] = [0, 1].map(|side| self.sides[side].rotation() * belts[side].unwrap_or_default());
            manifold.set_slide(b - a);
        }
        manifold
    }
}

impl ManifoldBuilder {
    #[inline]
    pub fn clear(&mut self) {
        self.contacts.clear();
    }

    /// Replaces `manifolds` by those of the contacts gathered. Returns the work.
    #[inline]
    pub fn build(&mut self, context: &PairContext<'_>, manifolds: &mut Vec<ContactManifold>) -> u32 {
        if let [only] = &mut self.contacts[..]
            && let Some(surface) = context.surface(only)
        {
            only.manifold = Some((0, 0.0));
            let mut manifold = context.manifold(only, surface, only.points());
            for old in manifolds.iter().filter(|old| old.normal().dot(only.normal) > INHERIT_COSINE) {
                manifold.inherit(old);
            }
            manifolds.clear();
            manifolds.push(manifold);
            return price::NEW_MANIFOLD;
        }
        let tries = self.group(context) + manifolds.len() * self.groups.len();
        (0..self.groups.len()).for_each(|group| self.make_manifold(context, group));
        for old in manifolds.iter() {
            let likeness = |manifold: &ContactManifold| {
                manifold.normal().dot(old.normal()) + if manifold.pieces == old.pieces { 0.01 } else { 0.0 }
            };
            let (mut heir, mut best) = (None, INHERIT_COSINE);
            for manifold in &mut self.fresh {
                if likeness(manifold) >= best {
                    (best, heir) = (likeness(manifold), Some(manifold));
                }
            }
            heir.into_iter().for_each(|heir| heir.inherit(old));
        }
        manifolds.clear();
        manifolds.append(&mut self.fresh);
        price::NEW_MANIFOLD * manifolds.len() as u32
            + price::MERGING * self.contacts.len() as u32
            + (tries / price::TRIES_PER_UNIT) as u32
    }

    /// Returns how often a contact was tried against a group.
    fn group(&mut self, context: &PairContext<'_>) -> usize {
        let travel = context.motion.length() + context.spin_travel;
        let loose = MERGE_RADIANS.min(MERGE_ERROR_M / travel);
        let Self { contacts, groups, next_members, .. } = self;
        groups.clear();
        next_members.clear();
        next_members.resize(contacts.len(), None);
        let mut tries = 0;
        for index in 0..contacts.len() {
            let contact = &contacts[index];
            let Some(surface) = context.surface(contact) else { continue };
            // A ball in a shallow valley needs both of its sides to come to rest.
            let (normal, angle) = (contact.normal, if contact.is_round { loose.min(0.002) } else { loose });
            let fits =
                |group: &Group| group.normal.distance_squared(normal) <= angle * angle && group.surface == surface;
            let place = groups.iter().position(fits).unwrap_or(groups.len());
            tries += place;
            match groups.get_mut(place) {
                Some(group) => {
                    let rank = |contact: &Contact| (!contact.on_face, contact.deepest.separation);
                    if rank(contact) < rank(&contacts[group.leader]) {
                        (group.leader, group.normal) = (index, normal);
                    }
                    next_members[std::mem::replace(&mut group.last, index)] = Some(index as u32);
                }
                None if place == MOST_MANIFOLDS => continue,
                None => groups.push(Group { leader: index, normal, first: index, last: index, surface }),
            }
            contacts[index].manifold = Some((place as u16, 0.0));
        }
        tries
    }

    fn make_manifold(&mut self, context: &PairContext<'_>, place: usize) {
        let Group { leader, first, last, surface, .. } = self.groups[place];
        if first == last {
            let only = &self.contacts[leader];
            return self.fresh.push(context.manifold(only, surface, only.points()));
        }
        let members = || std::iter::successors(Some(first), |&index| Some(self.next_members[index]? as usize));
        self.points.clear();
        members().for_each(|index| self.points.extend_from_slice(self.contacts[index].points()));
        let Contact { normal, lead, .. } = self.contacts[leader];
        let (points, count) = reduce(&self.points, normal, context.closing(normal, lead));
        let mut manifold = context.manifold(&self.contacts[leader], surface, &points[..count]);
        for index in members() {
            let contact = &mut self.contacts[index];
            contact.manifold = Some((place as u16, contact.deepest.separation - points[0].separation));
            manifold.members |= contact.member();
        }
        self.fresh.push(manifold);
    }
}

/// The deepest point and up to three more that span the most area, and how many that is. `closing` tells how far the
/// gap at an arm will close in the tick.
fn reduce(
    points: &[ManifoldPoint],
    normal: Vec3,
    closing: impl Fn(Vec3) -> f32,
) -> ([ManifoldPoint; MAX_POINTS], usize) {
    // Of points that are about equally deep, an outer one makes the best start.
    let middle = points.iter().map(|point| point.arm).sum::<Vec3>() / points.len() as f32;
    let rank = |index: &usize| points[*index].separation - OUTER_BONUS * points[*index].arm.distance(middle);
    let first = (0..points.len()).min_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap_or(0);
    let level = points[first].separation.max(0.0);
    let span = points.iter().map(|point| point.arm.distance_squared(middle)).fold(1.0e-8, f32::max).sqrt();
    let penalty = GAP_PENALTY_PER_M * (PENALTY_SPAN_M / span).max(1.0);
    // A point counts if it is among the nearest now, or if the turning of the bodies will make it so.
    let last_level = level - closing(points[first].arm);
    let weighed = |index: usize| {
        let ManifoldPoint { arm, separation } = points[index];
        let lag = (separation - level).min(separation - closing(arm) - last_level);
        (arm, 1.0 / (1.0 + penalty * lag.max(0.0)))
    };
    let (mut kept, mut count) = ([ManifoldPoint::default(); MAX_POINTS], 0);
    keep_widest(points.len(), first, normal, weighed, |index| (kept[count], count) = (points[index], count + 1));
    (kept, count)
}
