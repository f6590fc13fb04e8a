//! The pairs of bodies whose fat boxes meet, with those that have an awake body first.

use rustc_hash::FxHashSet;

use super::NONE;
use super::gather::PieceMemory;
use super::touches::{Touch, TouchState};
use crate::collision::AxisCache;
use crate::physics::solver::Patch;

/// Most visits read only the first cache line, which ends after `axis`.
#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Pair {
    /// What was found holds until the two bodies' odometers add up to this.
    pub good_until: f64,
    /// The first is always dynamic.
    pub bodies: [u32; 2],
    pub patches: Vec<Patch>,
    pub id: u32,
    /// The sub-steps that its ratio of masses calls for.
    pub substeps: u8,
    /// The points of the first patch.
    pub first_points: u8,
    /// The first patch lies level on a face.
    pub is_seat: bool,
    pub touch_state: TouchState,
    pub axis: AxisCache,
    pub touches: Vec<Touch>,
    /// For shapes of many pieces, in the order in which they are visited.
    pub pieces: Vec<PieceMemory>,
}

impl AsRef<[Patch]> for Pair {
    #[inline(always)]
    fn as_ref(&self) -> &[Patch] {
        &self.patches
    }
}

impl Pair {
    pub fn other(&self, body: u32) -> u32 {
        self.bodies[usize::from(self.bodies[0] == body)]
    }

    /// Makes the narrow phase look again, and trust nothing that it knew.
    pub fn invalidate(&mut self) {
        self.good_until = f64::NEG_INFINITY;
        if matches!(self.touch_state, TouchState::Near | TouchState::Steady) {
            self.touch_state = TouchState::News;
        }
        self.pieces.clear();
    }
}

/// Where a pair is, and its neighbours in the list of each of its bodies. An end is a pair's id times two, plus a side.
#[derive(Clone, Copy, Debug)]
struct Entry {
    place: u32,
    previous_ends: [u32; 2],
    next_ends: [u32; 2],
}

#[derive(Debug, Default)]
pub(super) struct Pairs {
    /// The active ones, the dormant ones, and then spent ones, whose ids and buffers are used again.
    all: Vec<Pair>,
    active: usize,
    len: usize,
    entries: Vec<Entry>,
    first_ends: Vec<u32>,
    keys: FxHashSet<u64>,
}

fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

fn id_and_side(end: u32) -> (usize, usize) {
    (end as usize / 2, end as usize % 2)
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn all(&self) -> &[Pair] {
        &self.all[..self.len]
    }

    pub fn active(&self) -> &[Pair] {
        &self.all[..self.active]
    }

    pub fn active_mut(&mut self) -> &mut [Pair] {
        &mut self.all[..self.active]
    }

    #[inline]
    pub fn contains(&self, bodies: [u32; 2]) -> bool {
        self.keys.contains(&key(bodies))
    }

    /// The ids of a body's pairs.
    pub fn of(&self, body: u32) -> impl Iterator<Item = u32> {
        let exists = |end: u32| (end != NONE).then_some(end);
        let first = self.first_ends.get(body as usize).copied().and_then(exists);
        let next = move |&end: &u32| exists(self.entries[end as usize / 2].next_ends[end as usize % 2]);
        std::iter::successors(first, next).map(|end| end / 2)
    }

    /// Adds a pair, unless it exists.
    pub fn insert(&mut self, bodies: [u32; 2], is_active: bool) {
        if !self.keys.insert(key(bodies)) {
            return;
        }
        if self.len == self.all.len() {
            self.all.push(Pair { id: self.len as u32, ..Pair::default() });
            self.entries.push(Entry { place: self.len as u32, previous_ends: [NONE; 2], next_ends: [NONE; 2] });
        }
        let pair = &mut self.all[self.len];
        self.len += 1;
        (pair.bodies, pair.axis, pair.touch_state) = (bodies, AxisCache::default(), TouchState::None);
        pair.patches.clear();
        pair.touches.clear();
        pair.invalidate();

        let id = pair.id;
        self.first_ends.resize(self.first_ends.len().max(bodies[0].max(bodies[1]) as usize + 1), NONE);
        for (side, body) in bodies.into_iter().enumerate() {
            let end = 2 * id + side as u32;
            self.connect(body, end, self.first_ends[body as usize]);
            self.connect(body, NONE, end);
        }
        self.set_active(id, is_active);
    }

    pub fn remove(&mut self, id: u32) {
        self.set_active(id, false);
        let (entry, bodies) = (self.entries[id as usize], self[id].bodies);
        self.keys.remove(&key(bodies));
        for (side, body) in bodies.into_iter().enumerate() {
            self.connect(body, entry.previous_ends[side], entry.next_ends[side]);
        }
        self.len -= 1;
        self.swap(entry.place as usize, self.len);
    }

    /// Moves a pair to the right side of the divide. Activating one leaves the active ones in their places.
    pub fn set_active(&mut self, id: u32, is_active: bool) {
        let place = self.entries[id as usize].place as usize;
        if is_active && place >= self.active {
            self.swap(place, self.active);
            self.active += 1;
        } else if !is_active && place < self.active {
            self.active -= 1;
            self.swap(place, self.active);
        }
    }

    /// Makes `next` follow `previous` in a body's list. Either may be [`NONE`].
    fn connect(&mut self, body: u32, previous: u32, next: u32) {
        if previous == NONE {
            self.first_ends[body as usize] = next;
        } else {
            let (id, side) = id_and_side(previous);
            self.entries[id].next_ends[side] = next;
        }
        if next != NONE {
            let (id, side) = id_and_side(next);
            self.entries[id].previous_ends[side] = previous;
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        if a != b {
            self.all.swap(a, b);
            self.entries[self.all[a].id as usize].place = a as u32;
            self.entries[self.all[b].id as usize].place = b as u32;
        }
    }

    /// Counts one patch and one touch for each pair, so as not to visit them all.
    pub fn memory_bytes(&self) -> usize {
        self.all.capacity() * (size_of::<Pair>() + size_of::<Entry>())
            + self.all.len() * (size_of::<Patch>() + size_of::<Touch>())
            + self.first_ends.capacity() * 4
            + self.keys.capacity() * 9
    }
}

impl std::ops::Index<u32> for Pairs {
    type Output = Pair;

    fn index(&self, id: u32) -> &Pair {
        &self.all[self.entries[id as usize].place as usize]
    }
}

impl std::ops::IndexMut<u32> for Pairs {
    fn index_mut(&mut self, id: u32) -> &mut Pair {
        &mut self.all[self.entries[id as usize].place as usize]
    }
}
