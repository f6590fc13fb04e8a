//! Handles that can never name the wrong thing, and the table behind them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::error::check_count;
use crate::{Error, Result};

const INDEX_BITS: u32 = 24;
const GENERATION_BITS: u32 = 20;
const LAST_GENERATION: u64 = (1 << GENERATION_BITS) - 1;

/// The most bodies, and the most joints, that one world can hold.
pub const MAX_BODIES: usize = 1 << 22;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u64);

        impl $name {
            /// The handle as an integer, which is zero only for the default, null, handle.
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// The handle that gave these bits. Any other integer makes a handle that is refused.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )*};
}

handles! {
    /// Names a body of one world.
    BodyId;
    /// Names a joint of one world.
    JointId;
    /// Names a character of one world.
    CharacterId;
}

impl BodyId {
    #[inline]
    pub(crate) const fn index(self) -> u32 {
        index_of(self.0)
    }
}

impl CharacterId {
    /// The body that stands for the character in ray hits and touch events.
    pub const fn body(self) -> BodyId {
        BodyId(self.0)
    }
}

#[inline]
const fn index_of(handle: u64) -> u32 {
    handle as u32 & ((1 << INDEX_BITS) - 1)
}

/// Records under handles made of an index, a generation and the tag of their world.
#[derive(Debug)]
pub(crate) struct Table<T> {
    entries: Vec<(u64, Option<T>)>,
    /// First in, first out, so that generations advance evenly.
    free: VecDeque<u32>,
    len: usize,
    world_tag: u64,
    /// What a record is called in errors, and what several are.
    nouns: [&'static str; 2],
}

impl<T> Table<T> {
    pub fn new(world_tag: u32, nouns: [&'static str; 2]) -> Self {
        let world_tag = u64::from(world_tag) << (INDEX_BITS + GENERATION_BITS);
        Self { entries: Vec::new(), free: VecDeque::new(), len: 0, world_tag, nouns }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn insert(&mut self, record: T) -> Result<u64> {
        let index = match self.free.pop_front() {
            Some(index) => index as usize,
            None => {
                check_count(self.nouns[1], self.entries.len() + 1, MAX_BODIES)?;
                self.entries.push((self.world_tag | self.entries.len() as u64, None));
                self.entries.len() - 1
            }
        };
        let handle = self.entries[index].0 + (1 << INDEX_BITS);
        self.entries[index] = (handle, Some(record));
        self.len += 1;
        Ok(handle)
    }

    pub fn remove(&mut self, handle: u64) -> Result<T> {
        self.get(handle)?;
        // A slot whose generations have run out is retired.
        if (handle >> INDEX_BITS) & LAST_GENERATION != LAST_GENERATION {
            self.free.push_back(index_of(handle));
        }
        self.len -= 1;
        self.entries[index_of(handle) as usize].1.take().ok_or(Error::StaleHandle(self.nouns[0]))
    }

    #[inline]
    pub fn get(&self, handle: u64) -> Result<&T> {
        match self.entries.get(index_of(handle) as usize) {
            Some((current, Some(record))) if *current == handle => Ok(record),
            _ => Err(Error::StaleHandle(self.nouns[0])),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, handle: u64) -> Result<&mut T> {
        match self.entries.get_mut(index_of(handle) as usize) {
            Some((current, Some(record))) if *current == handle => Ok(record),
            _ => Err(Error::StaleHandle(self.nouns[0])),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.entries.iter().filter_map(|(handle, record)| Some((*handle, record.as_ref()?)))
    }

    pub fn memory_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(u64, Option<T>)>()
    }
}
