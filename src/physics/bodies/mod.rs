//! The bodies that can move, and their motion before the solver and after it. A static body has no record here.
//!
//! Invariants:
//! - Every collider that is not static has one [`BodySim`], of its role. A static one has one only while it glides.
//! - The awake ones come first, and a body's place leads back to it.
//! - Every state is finite, and every rotation is a unit one.
//! - The sleepers form closed rings.

mod forces;
mod integrate;
mod land;
mod leaves;
mod sim;
mod validate;

use glam::Vec3;
use rustc_hash::FxHashMap;

pub(crate) use self::forces::Stale;
pub(crate) use self::integrate::{CORE_SHARE, Check, Outcome, Stray, Travel};
pub(crate) use self::land::Ground;
pub(crate) use self::leaves::Leaves;
pub(crate) use self::sim::{Activity, BodySim, Size};
use super::Notice;
use super::drive::Drive;
use super::scene::Role;
use super::tick::NONE;
use crate::lasting::lasting;
use crate::math::simd::prefetch;

/// An awake body as its tick began, packed so that the serial phases need not visit the bodies themselves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub reach: f64,
    pub center: Vec3,
    pub body: u32,
    pub role: Role,
    pub is_ready_to_sleep: bool,
    /// It is dynamic, and has no locked axis.
    pub is_free: bool,
    pub inverse_mass: f32,
    /// What pulls it the way that gravity does, in newtons.
    pub weight: f32,
    pub radius: f32,
    /// Never zero, even for a sheet.
    pub inner_radius: f32,
}

/// What one thread has to say of one chunk of bodies.
#[derive(Debug, Default)]
struct ChunkOutput {
    stale: Stale,
    summaries: Vec<Summary>,
    troubles: Vec<Notice>,
    strays: Vec<Stray>,
    railed: Vec<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    all: Vec<BodySim>,
    awake: usize,
    /// Each body's place in `all`.
    places: Vec<u32>,
    /// By place, for the bodies whose forces have been applied in this tick.
    summaries: Vec<Summary>,
    /// The drives of static bodies, which act again once those are dynamic.
    pub parked_drives: FxHashMap<u32, Box<Drive>>,
    /// Bodies that have to be suspended at the end of the tick.
    pub troubles: Vec<Notice>,
    /// Bodies whose moves wait to be checked against barriers.
    pub strays: Vec<Stray>,
    /// The awake bodies whose translation is locked along some axis.
    pub railed: Vec<u32>,
    outputs: Vec<ChunkOutput>,
}

lasting!(Bodies { all awake places parked_drives } { summaries troubles strays railed outputs });

impl Bodies {
    pub fn all(&self) -> &[BodySim] {
        &self.all
    }

    pub fn all_mut(&mut self) -> &mut [BodySim] {
        &mut self.all
    }

    pub fn awake(&self) -> &[BodySim] {
        &self.all[..self.awake]
    }

    pub fn awake_mut(&mut self) -> &mut [BodySim] {
        &mut self.all[..self.awake]
    }

    #[inline]
    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }

    /// A body's odometer, as it is expected to stand at the end of this tick.
    #[inline]
    pub fn reach(&self, body: u32) -> f64 {
        match self.place(body) {
            NONE => 0.0,
            place => self.summaries.get(place as usize).map_or_else(|| self[body].reach, |summary| summary.reach),
        }
    }

    /// A body's index in [`Self::all`], or [`NONE`].
    #[inline]
    pub fn place(&self, body: u32) -> u32 {
        self.places.get(body as usize).copied().unwrap_or(NONE)
    }

    #[inline]
    pub fn is_awake(&self, body: u32) -> bool {
        (self.place(body) as usize) < self.awake
    }

    #[inline]
    pub fn get(&self, body: u32) -> Option<&BodySim> {
        self.all.get(self.place(body) as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, body: u32) -> Option<&mut BodySim> {
        let place = self.place(body);
        self.all.get_mut(place as usize)
    }

    /// Starts to fetch what the narrow phase reads.
    #[inline]
    pub fn prefetch(&self, body: u32) {
        if let Some(sim) = self.get(body) {
            prefetch(&sim.odometer);
            prefetch(&sim.center);
            prefetch(&sim.pose.position);
            prefetch(&sim.inertia.inverse_mass);
        }
    }

    pub fn forget_fat_boxes(&mut self) {
        self.all.iter_mut().for_each(BodySim::forget_fat_box);
    }

    /// Adds one that is not awake.
    pub fn insert(&mut self, sim: BodySim) {
        debug_assert!(sim.activity != Activity::Awake && self.get(sim.body).is_none());
        let body = sim.body as usize;
        self.places.resize(self.places.len().max(body + 1), NONE);
        self.places[body] = self.all.len() as u32;
        self.all.push(sim);
    }

    /// Removes one that is suspended.
    pub fn remove(&mut self, body: u32) -> Option<BodySim> {
        let activity = self.get(body)?.activity;
        debug_assert_eq!(activity, Activity::Suspended);
        self.swap(self.place(body) as usize, self.all.len() - 1);
        self.places[body as usize] = NONE;
        self.all.pop()
    }

    /// Moves a body to the right side of the divide. Waking one leaves the awake ones in their places.
    pub fn set_activity(&mut self, body: u32, activity: Activity) {
        let place = self.place(body) as usize;
        self.all[place].activity = activity;
        if activity == Activity::Awake && place >= self.awake {
            self.swap(place, self.awake);
            self.awake += 1;
        } else if activity != Activity::Awake && place < self.awake {
            self.awake -= 1;
            self.swap(place, self.awake);
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.all.swap(a, b);
        self.places[self.all[a].body as usize] = a as u32;
        self.places[self.all[b].body as usize] = b as u32;
    }

    pub fn memory_bytes(&self) -> usize {
        self.all.capacity() * size_of::<BodySim>() + self.places.capacity() * 4
    }
}

impl std::ops::Index<u32> for Bodies {
    type Output = BodySim;

    #[inline]
    fn index(&self, body: u32) -> &BodySim {
        &self.all[self.places[body as usize] as usize]
    }
}

impl std::ops::IndexMut<u32> for Bodies {
    #[inline]
    fn index_mut(&mut self, body: u32) -> &mut BodySim {
        &mut self.all[self.places[body as usize] as usize]
    }
}
