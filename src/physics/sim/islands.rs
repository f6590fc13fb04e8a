//! Grouping the awake bodies that touch or are joined. Islands sleep, take sub-steps and are charged for work as one.
//!
//! They are found afresh in every tick, which costs a few nanoseconds a contact and leaves nothing to keep consistent.

use glam::Vec3;

use super::body_sim::BodySim;
use super::seams::Verdict;
use super::{NONE, Simulation};
use crate::physics::Notice;
use crate::physics::pool::Executor;
use crate::physics::scene::{Role, Scene};

pub(super) const DEFAULT_SUBSTEPS: u8 = 4;
/// An island sleeps once all its bodies have been still for this long.
pub(super) const SECONDS_BEFORE_SLEEP: f32 = 0.5;
/// The work of carrying a body through a tick, and of a constraint in each sub-step.
const WORK_PER_BODY: u32 = 4;
const WORK_PER_CONSTRAINT_SUBSTEP: u32 = 1;
/// A column of this many bodies would buckle under its own weight on contacts as soft as the usual sub-steps make them.
const TALL_COLUMNS: [(u32, u8); 2] = [(22, 16), (11, 8)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fate {
    Run,
    #[default]
    Sleep,
    /// It runs this tick, and then not again before that one.
    Throttle {
        until_tick: u64,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Island {
    pub bodies: u32,
    pub constraints: u32,
    seats: u32,
    pub substeps: u8,
    /// It has no dynamic body, so there is nothing to solve.
    pub is_inert: bool,
    pub work: u64,
    pub fate: Fate,
    pub batch: u32,
    /// One of its bodies.
    pub first_body: u32,
    pub first_sleeper: Option<u32>,
}

/// What a tick knows of each awake body, packed so that the serial phases need not visit the sims.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// As in its sim.
    pub reach: f64,
    pub inverse_mass: f32,
    pub center: Vec3,
    body: u32,
    is_dynamic: bool,
    /// Its parent while sets are merged, and then its island.
    pub island: u32,
    pub yields: bool,
    /// Its batch, and its place there.
    pub solved_at: [u32; 2],
    /// It may not sleep.
    is_stirred: bool,
    /// It is the second body of some constraint.
    is_linked: bool,
    substeps: u8,
    constraints: u32,
    /// How many of those are contacts with faces that bear weight.
    seats: u32,
    collision_work: u32,
    pub first_grounded: u32,
}

#[derive(Debug, Default)]
pub(super) struct Islands {
    pub list: Vec<Island>,
    pub members: Vec<Member>,
    /// Chains each body's edges to things that do not yield.
    pub next_grounded: Vec<u32>,
    /// For each chunk of members, the edges that are at seams.
    pub verdicts: Vec<Vec<(u32, Verdict)>>,
    /// Bodies that have to be suspended at the end of the tick.
    pub troubles: Vec<Notice>,
}

impl Member {
    #[inline]
    pub fn new(place: u32, sim: &BodySim, allow_sleep: bool) -> Self {
        Self {
            reach: sim.reach,
            inverse_mass: sim.inertia.inverse_mass,
            center: sim.center.as_vec3(),
            body: sim.body,
            is_dynamic: sim.role == Role::Dynamic,
            island: place,
            yields: sim.role.yields(),
            solved_at: [NONE; 2],
            is_stirred: !sim.is_ready_to_sleep(allow_sleep),
            is_linked: false,
            substeps: DEFAULT_SUBSTEPS,
            constraints: 0,
            seats: 0,
            collision_work: 0,
            first_grounded: NONE,
        }
    }

    #[inline]
    pub fn work(&self) -> u32 {
        self.collision_work
            .saturating_add(WORK_PER_BODY + WORK_PER_CONSTRAINT_SUBSTEP * self.constraints * u32::from(self.substeps))
    }

    #[inline]
    pub fn was_near_something(&self) -> bool {
        self.collision_work > 0
    }

    #[inline]
    pub fn is_touching(&self) -> bool {
        self.constraints > 0 || self.is_linked
    }
}

impl Islands {
    pub fn clear(&mut self) {
        self.list.clear();
        self.members.clear();
    }

    #[inline]
    pub fn yields(&self, place: u32) -> bool {
        self.members.get(place as usize).is_some_and(|member| member.yields)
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

    /// Notes a constraint between the sims at two places. `is_restless` keeps them awake.
    #[inline]
    pub fn connect(&mut self, [a, b]: [u32; 2], substeps: u8, is_restless: bool) {
        let (own, other) = if self.yields(a) { (a, b) } else { (b, a) };
        if !self.yields(own) {
            return;
        }
        let (other_yields, other_is_awake) = (self.yields(other), (other as usize) < self.members.len());
        let member = &mut self.members[own as usize];
        member.constraints += 1;
        member.substeps = member.substeps.max(substeps);
        member.is_stirred |= is_restless || (other_is_awake && !other_yields);
        if other_yields {
            self.members[other as usize].is_linked = true;
            // The lower place becomes the root, so that one pass in order can number the islands.
            let (first, second) = (self.root(own), self.root(other));
            self.members[first.max(second) as usize].island = first.min(second);
        }
    }

    fn number(&mut self) {
        for place in 0..self.members.len() {
            let member = self.members[place];
            let island = if member.island as usize == place {
                self.list.push(Island { is_inert: true, batch: NONE, first_body: member.body, ..Island::default() });
                self.list.len() as u32 - 1
            } else {
                self.members[member.island as usize].island
            };
            self.members[place].island = island;

            let island = &mut self.list[island as usize];
            island.bodies += 1;
            island.constraints += member.constraints;
            island.seats += member.seats;
            island.substeps = island.substeps.max(member.substeps);
            island.is_inert &= !member.is_dynamic;
            island.work += u64::from(member.work());
            if member.is_stirred {
                island.fate = Fate::Run;
            }
        }
        for island in &mut self.list {
            let is_column = island.constraints <= island.bodies + island.bodies / 4;
            let tier = TALL_COLUMNS.into_iter().find(|&(seats, _)| is_column && island.seats >= seats);
            island.substeps = island.substeps.max(tier.map_or(0, |(_, substeps)| substeps));
        }
    }
}

impl BodySim {
    #[inline]
    pub(super) fn has_settled(&self) -> bool {
        self.still_seconds >= SECONDS_BEFORE_SLEEP
    }

    #[inline]
    pub(super) fn is_ready_to_sleep(&self, world_allows_sleep: bool) -> bool {
        match self.role {
            Role::Dynamic => self.has_settled() && world_allows_sleep && self.allow_sleep && !self.is_driven(),
            Role::Character => self.has_settled(),
            Role::Kinematic => !self.has_velocity(),
            Role::Static => false,
        }
    }
}

impl Simulation {
    pub(super) fn build_islands(&mut self, scene: &Scene, executor: Executor<'_>) {
        let islands = &mut self.islands;
        // A body in a crush stays where it is, and is a wall to the rest.
        for &body in &self.broad.jammed {
            islands.members[self.sims.place(body) as usize].yields = false;
        }
        islands.next_grounded.resize(self.narrow.edges.len(), NONE);
        for (index, edge) in self.narrow.edges.iter().enumerate() {
            let places = [self.sims.place(edge.bodies[0]), self.sims.place(edge.bodies[1])];
            islands.connect(places, edge.substeps, false);
            if edge.is_seat && islands.yields(places[0]) {
                islands.members[places[0] as usize].seats += 1;
            }
            if islands.yields(places[0]) && !islands.yields(places[1]) {
                islands.next_grounded[index] =
                    std::mem::replace(&mut islands.members[places[0] as usize].first_grounded, index as u32);
            }
        }
        for &(body, work) in &self.narrow.work {
            if let Some(member) = islands.members.get_mut(self.sims.place(body) as usize) {
                member.collision_work = member.collision_work.saturating_add(work);
            }
        }
        self.joints.connect_islands(&self.sims, islands);
        islands.number();
        self.smooth_seams(scene, executor);
        self.charge_islands(scene);
    }
}
