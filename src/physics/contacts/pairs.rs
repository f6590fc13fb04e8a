//! The pairs of bodies whose fat AABBs meet, with those that have an awake body first.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::bearing::Bearing;
use super::collect::{Pause, PieceMemory};
use super::touches::{Touch, TouchState};
use crate::Result;
use crate::collision::AxisCache;
use crate::error::ensure;
use crate::lasting::lasting;
use crate::math::simd::prefetch;
use crate::physics::price;
use crate::physics::scene::{Role, Scene};
use crate::physics::solver::ContactManifold;
use crate::physics::tick::NONE;

/// The manifolds and the pieces that a new pair of shapes with many pieces has room for.
const FIRST_MANIFOLDS: usize = 4;
const FIRST_PIECES: usize = 16;
/// A pair takes about a kilobyte in all, and so do this many pairs of pieces.
const PIECES_PER_KB: usize = 4;
/// A spent pair keeps its buffers unless they have room for more pieces than this.
const MOST_SPENT_PIECES: usize = 64;
/// Going over this many pairs takes about as long as a cache miss.
const FETCHED_AHEAD: u32 = 6;

/// Whether a pair's bodies lie deep in each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Burial {
    #[default]
    None,
    /// They were never near each other before.
    New,
    Old,
}

/// What the caller's hooks last said of a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Hook {
    /// They are not asked.
    #[default]
    None,
    Allowed,
    Refused,
}

/// Most visits read only the first cache line, which ends within `axis`.
#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Pair {
    /// What was found holds until the two bodies' odometers add up to this.
    pub good_until: f64,
    /// The first is dynamic, or else is kinematic and the second is a sensor.
    pub bodies: [u32; 2],
    pub manifolds: Vec<ContactManifold>,
    pub id: u32,
    /// These three are of the first manifold: see [`ContactEdge`](super::narrow::ContactEdge).
    pub seat: f32,
    pub first_points: u8,
    pub bearing: Bearing,
    pub(super) touch_state: TouchState,
    pub(super) burial: Burial,
    /// The logarithm of the most pieces that it has had room for.
    room: u8,
    pub(super) hook: Hook,
    pub(super) axis: AxisCache,
    /// What finding its contacts last cost.
    pub(super) work: u32,
    pub(super) touches: Vec<Touch>,
    /// For shapes of many pieces, in the order in which they are visited.
    pub(super) pieces: Vec<PieceMemory>,
    pub(super) pause: Option<Pause>,
}

lasting!(Pair
    { good_until bodies manifolds id seat first_points bearing touch_state burial room hook axis work touches pieces pause }
    {}
);

impl AsRef<[ContactManifold]> for Pair {
    #[inline(always)]
    fn as_ref(&self) -> &[ContactManifold] {
        &self.manifolds
    }
}

impl Pair {
    /// Its buffers are made at once, so that only a new peak in the number of pairs allocates.
    fn new(id: u32, has_pieces: bool) -> Self {
        let (manifolds, pieces) = if has_pieces { (FIRST_MANIFOLDS, FIRST_PIECES) } else { (1, 0) };
        let room = pieces.max(1).ilog2() as u8;
        let (manifolds, touches, pieces) =
            (Vec::with_capacity(manifolds), Vec::with_capacity(1), Vec::with_capacity(pieces));
        Self { id, room, manifolds, touches, pieces, ..Self::default() }
    }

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
        self.pause = None;
    }

    /// About how much memory it takes beyond what any pair does.
    pub(super) fn extra_kilobytes(&self) -> u32 {
        ((1_usize << self.room).saturating_sub(FIRST_PIECES) / PIECES_PER_KB) as u32
    }

    /// Takes note of its pieces, and returns the kilobytes by which they have made it grow.
    #[inline]
    pub(super) fn grow(&mut self) -> u32 {
        let before = self.extra_kilobytes();
        self.room = self.room.max(self.pieces.len().next_power_of_two().ilog2() as u8);
        self.extra_kilobytes() - before
    }
}

/// Where a pair is, and its neighbours in the list of each of its bodies. An end is a pair's id times two, plus a side.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Entry {
    place: u32,
    previous_ends: [u32; 2],
    next_ends: [u32; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Pairs {
    /// The active ones, the dormant ones, and then those whose ids and buffers wait to be used again: first those of
    /// convex shapes, then those with room for pieces. The three numbers are where the first three runs end.
    all: Vec<Pair>,
    active: usize,
    live: usize,
    convex: usize,
    entries: Vec<Entry>,
    first_ends: Vec<u32>,
    keys: FxHashSet<u64>,
    spent_keys: Vec<u64>,
    /// By body: how many pairs it is in, and the extra kilobytes of those in which it is first.
    counts: Vec<[u32; 2]>,
    extra_kilobytes: usize,
    /// How many the hooks are asked about.
    pub(super) hooked: usize,
}

lasting!(Pairs { all active live convex entries first_ends keys counts extra_kilobytes hooked } { spent_keys });

/// A position in a body's list of pairs. The pair that it last gave may be removed, and no other.
pub(crate) struct Cursor {
    end: u32,
}

impl Cursor {
    pub fn next(&mut self, pairs: &Pairs) -> Option<u32> {
        let (id, side) = (self.end != NONE).then(|| id_and_side(self.end))?;
        self.end = pairs.entries[id].next_ends[side];
        Some(id as u32)
    }
}

fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

fn id_and_side(end: u32) -> (usize, usize) {
    (end as usize / 2, end as usize % 2)
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.live
    }

    pub fn all(&self) -> &[Pair] {
        &self.all[..self.live]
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

    /// Sets addresses aside for this many pairs in all. They take no memory until they are used.
    pub(super) fn reserve(&mut self, pairs: usize) {
        self.all.reserve(pairs.saturating_sub(self.all.len()));
        self.entries.reserve(pairs.saturating_sub(self.entries.len()));
    }

    /// How many pairs a body is in.
    #[inline]
    pub fn count_of(&self, body: u32) -> u32 {
        self.counts.get(body as usize).map_or(0, |counts| counts[0])
    }

    /// About how much memory the pairs take, with all that comes of them.
    pub fn kilobytes(&self) -> usize {
        self.len() + self.extra_kilobytes
    }

    pub fn kilobytes_of(&self, body: u32) -> u32 {
        self.counts.get(body as usize).map_or(0, |counts| counts[0] + counts[1])
    }

    /// Notes that the [`Pair::extra_kilobytes`] of a pair with this first body have grown.
    pub(super) fn note_growth(&mut self, body: u32, kilobytes: u32) {
        self.counts[body as usize][1] += kilobytes;
        self.extra_kilobytes += kilobytes as usize;
    }

    /// The ids of a body's pairs.
    pub fn of(&self, body: u32) -> impl Iterator<Item = u32> {
        let mut cursor = self.cursor(body);
        std::iter::from_fn(move || cursor.next(self))
    }

    /// The same, for a caller that changes the pairs as it goes.
    pub fn cursor(&self, body: u32) -> Cursor {
        Cursor { end: self.first_ends.get(body as usize).copied().unwrap_or(NONE) }
    }

    /// Gives `visit` the ids of a body's pairs, each of which it may remove. They lie all over memory, so each is fetched
    /// well ahead, and then shown to `fetch`.
    pub(super) fn stream(&mut self, body: u32, fetch: impl Fn(&Pair), mut visit: impl FnMut(&mut Self, u32)) {
        let [mut far, mut near, mut cursor] = [(); 3].map(|()| self.cursor(body));
        for step in 0..self.count_of(body) + 2 * FETCHED_AHEAD {
            far.next(self).into_iter().for_each(|id| prefetch(&self[id]));
            if step >= FETCHED_AHEAD
                && let Some(id) = near.next(self)
            {
                fetch(&self[id]);
            }
            if step >= 2 * FETCHED_AHEAD
                && let Some(id) = cursor.next(self)
            {
                visit(self, id);
            }
        }
    }

    /// Makes the narrow phase look again at all of a body's pairs.
    pub fn invalidate_all_of(&mut self, body: u32) {
        self.for_each_of(body, Pair::invalidate);
    }

    pub fn for_each_of(&mut self, body: u32, mut visit: impl FnMut(&mut Pair)) {
        let mut cursor = self.cursor(body);
        while let Some(id) = cursor.next(self) {
            visit(&mut self[id]);
        }
    }

    pub fn invalidate_all(&mut self) {
        self.all[..self.live].iter_mut().for_each(Pair::invalidate);
    }

    /// Adds a pair, unless it exists. Returns the work.
    pub(super) fn insert(&mut self, bodies: [u32; 2], scene: &Scene, is_active: bool) -> u32 {
        debug_assert!(bodies[0] != bodies[1] && scene[bodies[0]].may_lead(&scene[bodies[1]]));
        if !self.keys.insert(key(bodies)) {
            return 0;
        }
        let mut work = price::PAIR;
        let has_pieces = bodies.iter().any(|&body| scene[body].as_convex().is_none());
        if has_pieces || self.live == self.convex {
            if !has_pieces || self.convex == self.all.len() {
                let place = self.all.len();
                self.entries.push(Entry { place: place as u32, previous_ends: [NONE; 2], next_ends: [NONE; 2] });
                self.all.push(Pair::new(place as u32, has_pieces));
                work += price::KILOBYTE * (1 + u32::from(has_pieces));
                self.swap(place, self.convex);
            }
            self.swap(self.convex, self.live);
            self.convex += 1;
        }
        let pair = &mut self.all[self.live];
        self.live += 1;
        (pair.bodies, pair.axis, pair.touch_state, pair.work) = (bodies, AxisCache::default(), TouchState::None, 0);
        pair.invalidate();
        let is_hooked = bodies.iter().any(|&body| scene[body].hooked) && scene[bodies[1]].role != Role::Character;
        (pair.hook, self.hooked) =
            (if is_hooked { Hook::Allowed } else { Hook::None }, self.hooked + usize::from(is_hooked));

        let id = pair.id;
        self.first_ends.resize(self.first_ends.len().max(bodies[0].max(bodies[1]) as usize + 1), NONE);
        self.counts.resize(self.first_ends.len(), [0; 2]);
        for (side, body) in bodies.into_iter().enumerate() {
            self.counts[body as usize][0] += 1;
            let end = 2 * id + side as u32;
            self.connect(body, end, self.first_ends[body as usize]);
            self.connect(body, NONE, end);
        }
        self.set_active(id, is_active);
        work
    }

    pub(super) fn remove(&mut self, id: u32) {
        self.keys.remove(&key(self[id].bodies));
        self.unlink(id);
    }

    /// Removes all of a body's pairs, each once `visit` has seen it.
    pub(super) fn remove_all_of(&mut self, body: u32, mut visit: impl FnMut(&Pair)) {
        let fetch = |pair: &Pair| {
            pair.touches.first().into_iter().for_each(prefetch);
            pair.prefetch_load();
        };
        self.stream(body, fetch, |pairs, id| {
            visit(&pairs[id]);
            pairs.spent_keys.push(key(pairs[id].bodies));
            pairs.unlink(id);
        });
        // In a loop of their own, the table's cache misses overlap.
        self.spent_keys.drain(..).for_each(|key| _ = self.keys.remove(&key));
    }

    fn unlink(&mut self, id: u32) {
        self.set_active(id, false);
        let (entry, bodies) = (self.entries[id as usize], self[id].bodies);
        for (side, body) in bodies.into_iter().enumerate() {
            self.connect(body, entry.previous_ends[side], entry.next_ends[side]);
            self.counts[body as usize][0] -= 1;
        }
        self.live -= 1;
        self.swap(entry.place as usize, self.live);
        let spent = &mut self.all[self.live];
        self.hooked -= usize::from(spent.hook != Hook::None);
        self.counts[bodies[0] as usize][1] -= spent.extra_kilobytes();
        self.extra_kilobytes -= spent.extra_kilobytes() as usize;
        // Not by the buffer's capacity, which a restored world would not share.
        if 1 << spent.room > MOST_SPENT_PIECES {
            *spent = Pair::new(id, true);
        }
        spent.room = spent.room.min(FIRST_PIECES.ilog2() as u8);
        spent.manifolds.clear();
        spent.touches.clear();
        spent.invalidate();
        if spent.room > 0 {
            self.convex -= 1;
            self.swap(self.live, self.convex);
        }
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

    /// Each pair is under its id and its key, and in the lists of both its bodies.
    pub(super) fn validate(&self) -> Result<()> {
        ensure!(
            [self.active, self.live, self.convex, self.all.len()].is_sorted(),
            "the runs of pairs are out of order"
        );
        for (place, Pair { id, bodies, .. }) in (0..).zip(self.all()) {
            ensure!(self.entries[*id as usize].place == place, "the pair {bodies:?} has lost its place");
            ensure!(self.contains(*bodies), "the pair {bodies:?} has lost its key");
        }
        let mut ends = 0;
        for (body, &first) in (0..).zip(&self.first_ends) {
            let (mut previous, mut end) = (NONE, first);
            while end != NONE {
                let (id, side) = id_and_side(end);
                let entry = &self.entries[id];
                let pair = self.all().get(entry.place as usize).filter(|pair| pair.id as usize == id);
                let is_own = pair.is_some_and(|pair| pair.bodies[side] == body);
                ensure!(is_own && entry.previous_ends[side] == previous, "the list of body {body}'s pairs is broken");
                (previous, end, ends) = (end, entry.next_ends[side], ends + 1);
            }
        }
        let counted =
            self.counts.iter().fold([0; 2], |sums, counts| [0, 1].map(|kind| sums[kind] + counts[kind] as usize));
        let extra: usize = self.all().iter().map(|pair| pair.extra_kilobytes() as usize).sum();
        ensure!(counted == [ends, extra] && extra == self.extra_kilobytes, "the pairs' memory is miscounted");
        ensure!(ends == 2 * self.len() && self.keys.len() == self.len(), "the pairs are miscounted");
        ensure!(self.all.len() == self.entries.len(), "a pair's id is lost");
        Ok(())
    }

    /// Counts one manifold and one touch for each pair, so as not to visit them all.
    pub fn memory_bytes(&self) -> usize {
        self.entries.len()
            * (size_of::<Pair>() + size_of::<Entry>() + size_of::<ContactManifold>() + size_of::<Touch>())
            + self.first_ends.capacity() * 12
            + self.extra_kilobytes * 1000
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
