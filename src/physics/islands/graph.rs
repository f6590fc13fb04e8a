//! Grouping the awake bodies that touch or are joined, by union and find.
//!
//! They are found afresh in every tick, which costs a few nanoseconds a contact and leaves nothing to keep consistent.

use super::linkages::Linkages;
use super::statics::Statics;
use crate::lasting::lasting;
use crate::physics::bodies::{Bodies, Summary};
use crate::physics::contacts::{Contacts, GroundedEdges};
use crate::physics::joints::Joints;
use crate::physics::scene::Role;
use crate::physics::tick::{NONE, Tick};
use crate::physics::work::Meter;

/// A contact that is kept may be found two ticks before its blow, and the impulses may last for as many after it.
const SEARCH_TICKS: u8 = 5;
/// In an island of more bodies, a blow or a load is only a small part of the whole, and is not allowed to change how all
/// of it is solved.
pub(super) const SMALL_ISLAND_BODIES: u32 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fate {
    Run,
    #[default]
    Sleep,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Island {
    pub bodies: u32,
    pub constraints: u32,
    /// The most colours that one of its bodies needs for itself, and the sum over all.
    pub lone: [u32; 2],
    /// What solving its characters' proxies is quoted at.
    pub proxy_work: u64,
    /// What one of its bundles is quoted at.
    pub bundle_price: u64,
    /// About what its joints cost in each sub-step, under a budget.
    pub substep_work: u64,
    pub substeps: u8,
    /// It has more sub-steps than in the last tick, so its contacts are sunk too far for their new stiffness.
    pub is_stiffened: bool,
    /// Some of its bodies lie deep in something.
    pub is_buried: bool,
    /// How many of those overlaps are between bodies that were never near each other before.
    pub new_overlaps: u32,
    /// It has been buried ever since many of its bodies were put inside others.
    pub is_swelling: bool,
    /// A carrier pushes it, so nothing in it is to be thrown.
    pub is_carried: bool,
    /// It has no dynamic body, so there is nothing to solve.
    pub is_inert: bool,
    pub fate: Fate,
    pub batch: u32,
    /// Its number in that batch's line search, if it has one.
    pub search: Option<u16>,
    /// Something holds it that takes up momentum unseen: a body that does not yield, a character or a locked axis.
    pub is_anchored: bool,
    /// For this many more ticks its contacts may hold the impulses of a blow or an overlap, and get a line search.
    pub search_ticks: u8,
    pub first_sleeper: Option<u32>,
}

/// An awake body, as a node of the graph.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub body: u32,
    pub is_dynamic: bool,
    /// Its parent while sets are merged, and then its island.
    pub island: u32,
    /// The first place among the bodies that it is joined to, by way of any others.
    pub assembly: u32,
    pub yields: bool,
    /// Its batch, and its place there.
    pub solved_at: [u32; 2],
    /// It may not sleep.
    is_stirred: bool,
    /// It shares a constraint with another body that yields.
    pub is_linked: bool,
    is_anchored: bool,
    /// Those that it is the first yielding body of.
    pub constraints: u32,
    /// One for each constraint that it is in, and another where that must also suit a second body.
    pub colors: u32,
    /// What its joints cost beyond as many manifolds, unless they are quoted as a mechanism.
    pub joint_weight: u32,
    /// What the meter has charged it with.
    pub charged: u32,
    /// Its part of the solver's work, and the work of taking it and its pairs through a tick.
    pub solving: u32,
    pub carrying: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(super) islands: Vec<Island>,
    /// By the bodies' places.
    pub(super) members: Vec<Member>,
    pub grounded: GroundedEdges,
    statics: Statics,
    pub(super) linkages: Linkages,
    /// By body: what its island's count was in its last tick.
    search_ticks: Vec<u8>,
    charges_seen: usize,
    /// By batch.
    pub(super) quoted: Vec<f32>,
}

lasting!(Graph { statics search_ticks } { islands members grounded linkages charges_seen quoted });

impl Member {
    #[inline]
    fn new(place: u32, summary: &Summary) -> Self {
        Self {
            body: summary.body,
            is_dynamic: summary.role == Role::Dynamic,
            island: place,
            assembly: place,
            yields: summary.role.yields(),
            solved_at: [NONE; 2],
            is_stirred: !summary.is_ready_to_sleep,
            is_linked: false,
            is_anchored: !summary.is_free,
            constraints: 0,
            joint_weight: 0,
            charged: 0,
            colors: 0,
            solving: 0,
            carrying: 0,
        }
    }

    #[inline]
    pub fn is_touching(&self) -> bool {
        self.constraints > 0 || self.is_linked
    }
}

impl Graph {
    /// Groups the awake bodies by this tick's contacts and by the joints. The `stayers` are walls to the rest.
    pub fn build(&mut self, tick: &Tick<'_>, bodies: &Bodies, joints: &Joints, contacts: &Contacts, stayers: &[u32]) {
        let summaries = bodies.summaries();
        self.clear();
        self.members.extend((0..).zip(summaries).map(|(place, summary)| Member::new(place, summary)));
        self.statics.reset(summaries.len());
        for &place in stayers {
            let member = &mut self.members[place as usize];
            (member.yields, member.is_dynamic, member.is_stirred) = (false, false, true);
        }
        for (ends, has_running_motor, layout) in joints.edges() {
            self.connect(ends.map(|body| bodies.place(body)), has_running_motor, layout.weight() - 1);
        }
        // Until contacts are connected too, the sets are the assemblies.
        if joints.len() > 0 {
            for place in 0..summaries.len() as u32 {
                self.members[place as usize].assembly = self.root(place);
            }
        }
        self.grounded.reset(summaries.len(), contacts.found.edges.len());
        for (index, edge) in (0..).zip(&contacts.found.edges) {
            let places = [bodies.place(edge.bodies[0]), bodies.place(edge.bodies[1])];
            self.connect(places, false, 0);
            if let Some(upper) = edge.bearing.upper() {
                let [upper, lower] = [places[upper], places[1 - upper]];
                if self.yields(upper) {
                    self.statics.add_support(summaries, upper, self.yields(lower).then_some(lower), edge.seat);
                }
            }
            if self.yields(places[0]) && !self.yields(places[1]) {
                self.grounded.add(places[0], index);
            }
        }
        for body in joints.tied_bodies() {
            self.members.get_mut(bodies.place(body) as usize).into_iter().for_each(|member| member.is_anchored = true);
        }
        self.number();
        for &(body, is_new) in &contacts.found.buried {
            if let Some(island) = self.island_at(bodies.place(body)).map(|island| &mut self.islands[island as usize]) {
                (island.is_buried, island.new_overlaps) = (true, island.new_overlaps + u32::from(is_new));
            }
        }
        self.linkages.clear();
        // With no budget, a quote only shares out the bill.
        if tick.settings.work_budget > 0 && joints.len() > 0 {
            let quoted = joints.edges().map(|(ends, _, layout)| (ends.map(|body| bodies.place(body)), layout));
            self.linkages.find(quoted, &mut self.members, &mut self.islands);
        }
        self.statics.choose_substeps(tick, bodies, contacts, &self.members, &mut self.islands);
        self.plan_searches(bodies, &contacts.found.struck);
        self.charges_seen = 0;
    }

    /// Gives the members what the meter has charged them with since the last call.
    pub(super) fn take_charges(&mut self, bodies: &Bodies, meter: &Meter) {
        for &(body, work) in &meter.charges[std::mem::replace(&mut self.charges_seen, meter.charges.len())..] {
            if let Some(member) = self.members.get_mut(bodies.place(body) as usize) {
                member.charged = member.charged.saturating_add(work);
            }
        }
    }

    /// How many islands there are.
    pub fn len(&self) -> usize {
        self.islands.len()
    }

    /// The island of the body at a place, if that was awake when they were built.
    #[inline]
    pub fn island_at(&self, place: u32) -> Option<u32> {
        self.members.get(place as usize).map(|member| member.island)
    }

    pub fn mark_carried(&mut self, island: u32) {
        self.islands[island as usize].is_carried = true;
    }

    pub fn clear(&mut self) {
        self.islands.clear();
        self.members.clear();
    }

    #[inline]
    pub fn yields(&self, place: u32) -> bool {
        self.members.get(place as usize).is_some_and(|member| member.yields)
    }

    pub fn was_solved(&self, place: u32) -> bool {
        self.members.get(place as usize).is_some_and(|member| member.solved_at[0] != NONE)
    }

    #[inline]
    fn root(&mut self, mut place: u32) -> u32 {
        loop {
            let parent = self.members[place as usize].island;
            if parent == place {
                return place;
            }
            let grandparent = self.members[parent as usize].island;
            self.members[place as usize].island = grandparent;
            place = grandparent;
        }
    }

    /// Notes a constraint between the bodies at two places. `is_restless` keeps them awake.
    #[inline]
    fn connect(&mut self, [a, b]: [u32; 2], is_restless: bool, joint_weight: u32) {
        let (own, other) = if self.yields(a) { (a, b) } else { (b, a) };
        if !self.yields(own) {
            return;
        }
        let (other_yields, other_is_awake) = (self.yields(other), (other as usize) < self.members.len());
        let member = &mut self.members[own as usize];
        (member.constraints, member.joint_weight) = (member.constraints + 1, member.joint_weight + joint_weight);
        member.colors += 1 + u32::from(other_yields);
        member.is_linked |= other_yields;
        member.is_anchored |= !other_yields;
        member.is_stirred |= is_restless || (other_is_awake && !other_yields);
        if other_yields {
            let member = &mut self.members[other as usize];
            (member.is_linked, member.colors) = (true, member.colors + 2);
            // The lower place becomes the root, so that one pass in order can number the islands.
            let (first, second) = (self.root(own), self.root(other));
            self.members[first.max(second) as usize].island = first.min(second);
        }
    }

    fn plan_searches(&mut self, bodies: &Bodies, struck: &[u32]) {
        let Self { islands, members, search_ticks, .. } = self;
        let island_of = |body: &u32| members.get(bodies.place(*body) as usize).map(|member| member.island as usize);
        struck.iter().filter_map(island_of).for_each(|island| islands[island].search_ticks = SEARCH_TICKS);
        for member in &*members {
            search_ticks.resize(search_ticks.len().max(member.body as usize + 1), 0);
            let island = &mut islands[member.island as usize];
            let ticks = search_ticks[member.body as usize].saturating_sub(1).max(island.search_ticks);
            let ticks = if island.is_stiffened { SEARCH_TICKS } else { ticks };
            island.search_ticks = match island.is_buried {
                true => SEARCH_TICKS,
                false if island.bodies <= SMALL_ISLAND_BODIES => ticks,
                false => 0,
            };
        }
    }

    /// Has each body remember its island's search. One that `goes_on` is not counted down.
    pub(super) fn keep_searches(&mut self, goes_on: impl Fn(&Island) -> bool) {
        for member in &self.members {
            let island = &self.islands[member.island as usize];
            self.search_ticks[member.body as usize] = if goes_on(island) { SEARCH_TICKS } else { island.search_ticks };
        }
    }

    fn number(&mut self) {
        for place in 0..self.members.len() {
            let member = self.members[place];
            let island = if member.island as usize == place {
                self.islands.push(Island { is_inert: true, batch: NONE, ..Island::default() });
                self.islands.len() as u32 - 1
            } else {
                self.members[member.island as usize].island
            };
            self.members[place].island = island;

            let island = &mut self.islands[island as usize];
            island.bodies += 1;
            island.constraints += member.constraints;
            island.is_anchored |= member.is_anchored;
            island.is_inert &= !member.is_dynamic;
            if member.is_stirred {
                island.fate = Fate::Run;
            }
        }
    }
}
