//! Grouping the awake bodies that touch or are joined. Islands sleep, take sub-steps and are charged for work as one.
//!
//! They are found afresh in every tick, which costs a few nanoseconds a contact and leaves nothing to keep consistent.

use super::mover::Mover;
use super::{NONE, Simulation};
use crate::physics::Notice;
use crate::physics::scene::{Role, Scene};

pub(super) const DEFAULT_SUBSTEPS: u8 = 4;
/// An island sleeps once all its bodies have been still for this long.
pub(super) const SECONDS_BEFORE_SLEEP: f32 = 0.5;
/// The work of carrying a body through a tick, and of a constraint in each sub-step.
const WORK_PER_BODY: u32 = 4;
const WORK_PER_CONSTRAINT_SUBSTEP: u32 = 1;
/// How much of each tick's work enters a body's mean.
const WORK_SMOOTHING: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Run,
    Sleep,
    /// It runs this tick, and then not again before that one.
    Throttle {
        until_tick: u64,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Island {
    pub bodies: u32,
    pub constraints: u32,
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

/// What a tick knows of each awake body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// Its parent while sets are merged, and then its island.
    pub island: u32,
    pub yields: bool,
    /// As in its mover, but close at hand.
    pub solved_at: [u32; 2],
    is_stirred: bool,
    /// It is the second body of some constraint.
    is_linked: bool,
    substeps: u8,
    constraints: u32,
    work: u32,
    first_grounded: u32,
}

#[derive(Debug, Default)]
pub(super) struct Islands {
    pub list: Vec<Island>,
    pub members: Vec<Member>,
    /// Chains each body's links to things that do not yield.
    pub next_grounded: Vec<u32>,
    /// Bodies that have to be suspended at the end of the tick.
    pub troubles: Vec<Notice>,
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

    /// Notes a constraint between the movers at two places. `is_restless` keeps them awake.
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

    fn number(&mut self, movers: &mut [Mover], allow_sleep: bool) {
        for (place, mover) in movers.iter_mut().enumerate() {
            let member = self.members[place];
            let island = if member.island as usize == place {
                let (fate, first_body) = (Fate::Sleep, mover.body);
                self.list.push(Island {
                    bodies: 0,
                    constraints: 0,
                    substeps: 0,
                    is_inert: true,
                    work: 0,
                    fate,
                    batch: NONE,
                    first_body,
                    first_sleeper: None,
                });
                self.list.len() as u32 - 1
            } else {
                self.members[member.island as usize].island
            };
            self.members[place].island = island;

            let solving = WORK_PER_CONSTRAINT_SUBSTEP * member.constraints * u32::from(member.substeps);
            let work = member.work.saturating_add(WORK_PER_BODY + solving);
            mover.work += (work as f32 - mover.work) * if mover.work == 0.0 { 1.0 } else { WORK_SMOOTHING };
            mover.is_touching = member.constraints > 0 || member.is_linked;

            let island = &mut self.list[island as usize];
            island.bodies += 1;
            island.constraints += member.constraints;
            island.substeps = island.substeps.max(member.substeps);
            island.is_inert &= mover.role != Role::Dynamic;
            island.work += u64::from(work);
            if member.is_stirred || !mover.is_ready_to_sleep(allow_sleep) {
                island.fate = Fate::Run;
            }
        }
    }
}

impl Mover {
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
    pub(super) fn build_islands(&mut self, scene: &Scene) {
        let islands = &mut self.islands;
        islands.clear();
        islands.members.extend((0..).zip(self.movers.awake()).map(|(island, mover)| Member {
            island,
            yields: mover.role.yields(),
            solved_at: [NONE; 2],
            is_stirred: false,
            is_linked: false,
            substeps: DEFAULT_SUBSTEPS,
            constraints: 0,
            work: 0,
            first_grounded: NONE,
        }));
        // A body in a crush stays where it is, and is a wall to the rest.
        for &body in &self.broad.jammed {
            islands.members[self.movers.place(body) as usize].yields = false;
        }
        islands.next_grounded.resize(self.findings.links.len(), NONE);
        for (index, link) in self.findings.links.iter().enumerate() {
            let places = link.bodies.map(|body| self.movers.place(body));
            islands.connect(places, link.substeps, false);
            if islands.yields(places[0]) && !islands.yields(places[1]) {
                islands.next_grounded[index] =
                    std::mem::replace(&mut islands.members[places[0] as usize].first_grounded, index as u32);
            }
        }
        for &(body, work) in &self.findings.work {
            if let Some(member) = islands.members.get_mut(self.movers.place(body) as usize) {
                member.work = member.work.saturating_add(work);
            }
        }
        self.joints.connect_islands(&self.movers, islands);
        islands.number(self.movers.awake_mut(), self.settings.allow_sleep);

        for place in 0..self.islands.members.len() {
            let first = self.islands.members[place].first_grounded;
            if first != NONE && self.islands.next_grounded[first as usize] != NONE {
                self.smooth_seams(scene, first);
            }
        }
        self.charge_islands(scene);
    }
}
