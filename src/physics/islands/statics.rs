//! How many sub-steps an island needs to bear its own weight.
//!
//! A contact is a spring of stiffness *m* / *h*², where *m* is about the lighter body's mass and *h* the sub-step. So a
//! load squashes it, and a column on such springs can buckle. Each estimate here is the least 1 / *h*² that will do.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::graph::{Island, Member, SMALL_ISLAND_BODIES};
use crate::lasting::lasting;
use crate::physics::bodies::{Bodies, Summary};
use crate::physics::contacts::Contacts;
use crate::physics::tick::{NONE, Tick};

/// A contact's compliance over *h*², as a multiple of the sum of the inverse masses.
const PAIR_COMPLIANCE: f32 = 1.3;
const GROUND_COMPLIANCE: f32 = 0.5;
/// A column may sink by this share of its bodies' radii, and a heap by this share.
const COLUMN_GIVE: f32 = 0.004;
const HEAP_GIVE: f32 = 0.014;
/// No one contact may sink by more than this share of a body's inner radius.
const MOST_SQUASH: f32 = 0.1;
/// Friction's springs are damped only by the lighter body, so one of *n* times its mass sways for *n* sub-steps.
const LONGEST_SWAY_TICKS: f32 = 8.0;
/// In a small island, the load that is found on a contact may sink it by this share of a body's size.
const CONTACT_GIVE: f32 = 0.01;
/// One that has sunk by this many times as much is squashed.
const SQUASHED_GIVES: f32 = 4.0;
/// This share of such a load is remembered for the next tick, since one that sways will be back.
const KEPT_LOAD_SHARE: f32 = 0.95;
/// A blow is over in a few ticks, so a load is believed only as far as it could have grown by this factor in each,
/// unless it has already squashed its contact.
const LOAD_GROWTH: f32 = 1.3;
/// A column is kept this many times as stiff as one that buckles.
const BUCKLING_SAFETY: f32 = 2.5;
/// A load sinks bodies in by degrees. With a new deep overlap for every so many of them, they were put there.
const BODIES_PER_NEW_OVERLAP: u32 = 4;
/// An island may take this many sub-steps, and a small one more, until its constraints have been visited this often.
const MOST_SUBSTEPS: u32 = 32;
const MOST_VISITS: u32 = 16_384;
/// The line search of a buried island makes each sub-step this many times as costly.
const SEARCH_TIMES: u32 = 4;

/// An awake body, in the forest whose branches lead down to what bears it.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// The place of the lightest body that bears it, if only the ground does not.
    bearer: u32,
    /// Half the width of the face on which it lies, or zero.
    seat: f32,
    supports: u16,
    is_grounded: bool,
    /// The bodies above whose loads are still to come.
    waiting: u32,
    column: Column,
}

/// All that stands on a body.
#[derive(Clone, Copy, Debug, Default)]
struct Column {
    weight: f32,
    /// The greatest part of that which one body gives.
    heaviest: f32,
    /// The weights times their heights above the body: the torque of a unit lean.
    moment: f32,
    /// Dunkerley's sum of each seat's moment over its stiffness. The column buckles once this times *h*² is 1.
    lean: f32,
    /// How far its top sinks over *h*², and the sum of its radii.
    sag: f32,
    radii: f32,
}

/// An island as a whole. Heights count from the first of its bodies.
#[derive(Clone, Copy, Debug, Default)]
struct Heap {
    origin: Option<Vec3>,
    weight: f32,
    /// The weight, and that times the height: of the bodies that contacts bear, and of those on the ground.
    borne: [f32; 2],
    grounded: [f32; 2],
    /// The sums of mass times radius squared, and on the ground of mass times radius.
    bulk: f32,
    footing: f32,
    need: f32,
    /// What the loads that are found on its contacts call for: all, those that have squashed a contact, and those that
    /// are not on the ground.
    weighed: f32,
    squashing: f32,
    between_bodies: f32,
    last: Memory,
}

/// What a body keeps of its island's last tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Memory {
    substeps: u8,
    is_swelling: bool,
    /// What the loads on the contacts called for: as far as they were believed, and with what is remembered.
    weighed: f32,
    lasting: f32,
}

#[derive(Debug, Default)]
pub(super) struct Statics {
    /// By the bodies' places.
    nodes: Vec<Node>,
    heaps: Vec<Heap>,
    /// By body.
    last: Vec<Memory>,
}

lasting!(Statics { last } { nodes heaps });

impl Statics {
    pub fn reset(&mut self, bodies: usize) {
        self.nodes.clear();
        self.nodes.resize(bodies, Node { bearer: NONE, ..Node::default() });
    }

    /// Notes that the body at `upper` lies on the one at `lower`, or else on the ground.
    #[inline]
    pub fn add_support(&mut self, summaries: &[Summary], upper: u32, lower: Option<u32>, seat: f32) {
        let (node, inverse_mass) =
            (&mut self.nodes[upper as usize], |place: u32| summaries[place as usize].inverse_mass);
        (node.supports, node.seat) = (node.supports.saturating_add(1), seat);
        match lower {
            Some(lower) if node.bearer == NONE || inverse_mass(lower) > inverse_mass(node.bearer) => {
                node.bearer = lower
            }
            Some(_) => {}
            None => node.is_grounded = true,
        }
    }

    /// Sets each island's sub-steps.
    pub fn choose_substeps(
        &mut self,
        tick: &Tick<'_>,
        all: &Bodies,
        contacts: &Contacts,
        members: &[Member],
        islands: &mut [Island],
    ) {
        let bodies = all.summaries();
        let (least, up) = (tick.settings.tuning.substeps, -tick.settings.gravity.normalize_or_zero());
        let sway_speed = tick.settings.gravity.length() * LONGEST_SWAY_TICKS * tick.clock.tick_seconds;
        let joined = || (0..).zip(members).filter(|(_, member)| member.is_linked);
        self.heaps.clear();
        self.heaps.resize(islands.len(), Heap::default());
        for (place, member) in joined() {
            let (body, node) = (&bodies[place], self.nodes[place]);
            self.last.resize(self.last.len().max(body.body as usize + 1), Memory::default());
            self.heaps[member.island as usize].add(body, &node, up, self.last[body.body as usize]);
            self.nodes.get_mut(node.bearer as usize).into_iter().for_each(|bearer| bearer.waiting += 1);
        }
        for (mut place, member) in joined() {
            let need = &mut self.heaps[member.island as usize].need;
            while self.nodes.get(place).is_some_and(|node| node.waiting == 0) {
                *need = need.max(hand_down(&mut self.nodes, bodies, place, up, sway_speed));
                place = self.nodes[place].bearer as usize;
            }
        }
        self.weigh_contacts(all, contacts, members, islands);
        let least_need = (least * least) as f32 / (tick.clock.tick_seconds * tick.clock.tick_seconds);
        for (island, heap) in islands.iter_mut().zip(&mut self.heaps) {
            // What presses a body into the ground is another body. Without one, it is only the body's own fall.
            let pressing = heap.squashing.min(heap.between_bodies);
            heap.weighed = heap.weighed.min((LOAD_GROWTH * heap.last.weighed).max(least_need)).max(pressing);
            if island.bodies > SMALL_ISLAND_BODIES {
                heap.last.lasting = 0.0;
            }
            island.substeps = least as u8;
            island.is_swelling = island.is_buried
                && (heap.last.is_swelling || island.new_overlaps * BODIES_PER_NEW_OVERLAP > island.bodies);
            // A heap of bodies that lie in each other has no weight to speak of until it has swollen.
            if island.bodies > 1 && !(island.is_swelling && island.bodies > SMALL_ISLAND_BODIES) {
                let most = (MOST_VISITS / island.constraints).clamp(MOST_SUBSTEPS, u8::MAX.into());
                // Under a budget it is better soft than never run.
                let (budget, times) = (tick.settings.work_budget, if island.is_buried { SEARCH_TIMES } else { 1 });
                let each = u64::from(times) * island.substep_work.max(island.constraints.into());
                let most = if budget == 0 { most } else { most.min((u64::from(budget) / each) as u32) };
                island.substeps = heap.substeps(tick.clock.tick_seconds, least).min(most).max(least) as u8;
                island.is_stiffened = heap.last.substeps > 0 && island.substeps > heap.last.substeps;
            }
        }
        // A load beyond what any sub-steps could bear would only be remembered for longer.
        let most_rate = f32::from(u8::MAX) / tick.clock.tick_seconds;
        for (_, member) in joined() {
            let island = member.island as usize;
            let (Island { substeps, is_swelling, .. }, heap) = (islands[island], &self.heaps[island]);
            self.last[member.body as usize] = Memory {
                substeps,
                is_swelling,
                weighed: heap.weighed.min(most_rate * most_rate),
                lasting: heap.lasting(),
            };
        }
    }

    /// Weights do not tell of motors, of forces from the side, or of the thrust in an arch.
    fn weigh_contacts(&mut self, bodies: &Bodies, contacts: &Contacts, members: &[Member], islands: &[Island]) {
        let is_weighed = |island: &Island| (2..=SMALL_ISLAND_BODIES).contains(&island.bodies);
        let has_any = islands.iter().any(is_weighed);
        for edge in contacts.found.edges.iter().take_while(|_| has_any) {
            let places = edge.bodies.map(|body| bodies.place(body) as usize);
            let Some(member) = members.get(places[0]).filter(|member| is_weighed(&islands[member.island as usize]))
            else {
                continue;
            };
            let own = &bodies.summaries()[places[0]];
            let other = bodies.summaries().get(places[1]).filter(|_| members[places[1]].yields);
            // A slab tilts by its sag over its width, and is crushed by it over its thickness.
            let size = |body: &Summary| body.radius * body.inner_radius;
            let size = other.map_or(size(own), |other| size(own).min(size(other))).sqrt();
            let manifold = &contacts.pairs.active()[edge.pair as usize].manifolds[edge.manifold as usize];
            let (heap, need) = (
                &mut self.heaps[member.island as usize],
                manifold.load() * compliance(own, other) / (CONTACT_GIVE * size),
            );
            heap.weighed = heap.weighed.max(need);
            if other.is_some() {
                heap.between_bodies = heap.between_bodies.max(need);
            }
            if need > heap.squashing && manifold.least_separation() < -SQUASHED_GIVES * CONTACT_GIVE * size {
                heap.squashing = need;
            }
        }
    }
}

/// Over *h*². With no `other`, it is that of a contact with the ground.
#[inline]
fn compliance(body: &Summary, other: Option<&Summary>) -> f32 {
    other.map_or(GROUND_COMPLIANCE * body.inverse_mass, |other| {
        PAIR_COMPLIANCE * (body.inverse_mass + other.inverse_mass)
    })
}

/// Passes a body's load on to its bearer, and returns what the column so far needs.
#[inline]
fn hand_down(nodes: &mut [Node], bodies: &[Summary], place: usize, up: Vec3, sway_speed: f32) -> f32 {
    let (Node { bearer, seat, supports, column: above, .. }, body) = (nodes[place], &bodies[place]);
    nodes[place].waiting = u32::MAX;
    if supports == 0 {
        return 0.0;
    }
    let (lower, weight) = (bodies.get(bearer as usize), above.weight + body.weight);
    let compliance = compliance(body, lower);
    let [load, heaviest] = [weight, above.heaviest.max(body.weight)].map(|weight| weight / f32::from(supports));
    let (sag, radii) = (above.sag + load * compliance, above.radii + body.radius);
    // A body on several others is braced, and one on a point or an edge is no column.
    let (mut moment, mut lean) = (0.0, 0.0);
    if supports == 1 && seat > 0.0 {
        let rise = lower.map_or(body.inner_radius, |lower| up.dot(body.center - lower.center).max(0.0));
        moment = above.moment + weight * rise;
        lean = above.lean + (moment - 0.5 * weight * rise) * compliance / (seat * seat);
    }
    if let Some(Node { waiting, column, .. }) = nodes.get_mut(bearer as usize) {
        (*waiting, column.weight, column.moment) = (*waiting - 1, column.weight + load, column.moment + moment);
        column.heaviest = column.heaviest.max(heaviest);
        (column.lean, column.sag, column.radii) = (column.lean.max(lean), column.sag.max(sag), column.radii.max(radii));
    }
    let thinnest = lower.map_or(body.inner_radius, |lower| lower.inner_radius.min(body.inner_radius));
    let give = COLUMN_GIVE * (radii + lower.map_or(0.0, |lower| lower.radius));
    let sway = heaviest * compliance / sway_speed;
    (sag / give).max(sway * sway).max(load * compliance / (MOST_SQUASH * thinnest)).max(BUCKLING_SAFETY * lean)
}

impl Heap {
    #[inline]
    fn add(&mut self, body: &Summary, node: &Node, up: Vec3, last: Memory) {
        let height = up.dot(body.center - *self.origin.get_or_insert(body.center));
        let (mass, add_to) =
            (body.inverse_mass.recip(), |sums: [f32; 2]| [sums[0] + body.weight, sums[1] + body.weight * height]);
        (self.weight, self.last.substeps) = (self.weight + body.weight, self.last.substeps.max(last.substeps));
        (self.last.weighed, self.last.lasting) =
            (self.last.weighed.max(last.weighed), self.last.lasting.max(last.lasting));
        self.last.is_swelling |= last.is_swelling;
        if node.supports > 0 {
            (self.borne, self.bulk) = (add_to(self.borne), self.bulk + mass * body.radius * body.radius);
        }
        if node.is_grounded {
            (self.grounded, self.footing) = (add_to(self.grounded), self.footing + mass * body.radius);
        }
    }

    fn lasting(&self) -> f32 {
        self.weighed.max(KEPT_LOAD_SHARE * self.last.lasting)
    }

    fn substeps(&self, seconds: f32, least: u32) -> u32 {
        let mut need = self.need.max(self.lasting());
        if self.grounded[0] > 0.0 {
            // By the virial theorem, the contacts' loads times their lengths add up to the weights times their heights.
            let virial = self.borne[1] - self.borne[0] * self.grounded[1] / self.grounded[0];
            need = need.max(PAIR_COMPLIANCE * virial / (HEAP_GIVE * self.bulk));
            // Joints too bring weight to the ground.
            need = need.max(GROUND_COMPLIANCE * self.weight / (HEAP_GIVE * self.footing));
        }
        // A change of stiffness makes a heap shift, so it keeps what it has until it can do with half.
        let (wanted, last) = (need.sqrt() * seconds, u32::from(self.last.substeps));
        if (0.5 * last as f32..=last as f32).contains(&wanted) {
            return last;
        }
        // Islands can share a batch only if they take as many, so the choices are few: 4, 6, 8, 12, 16, 24 and so on.
        let wanted = (wanted.ceil() as u32).clamp(least, u8::MAX.into());
        if wanted == least { least } else { wanted.next_multiple_of(wanted.next_power_of_two().div_ceil(4)) }
    }
}
