//! Records under generational handles, so that a stale or made-up handle is only an error.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::error::{check_count, ensure};
use crate::{Error, Result};

/// A handle holds, from the top, its table's tag, a generation and an index. It is never zero.
#[derive(Debug)]
pub(crate) struct Table<T, const INDEX_BITS: u32, const GENERATION_BITS: u32> {
    /// The handle that was last given out for each index, and its record if that still lives.
    entries: Vec<(u64, Option<T>)>,
    /// First in, first out, so that generations advance evenly.
    free: VecDeque<u32>,
    len: usize,
    limit: usize,
    tag: u64,
    /// What a record is called in errors, and what several are.
    nouns: [&'static str; 2],
}

/// A table without its records: the handles that it has given out, and which it gives next.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Slots {
    tag: u64,
    handles: Vec<u64>,
    free: VecDeque<u32>,
}

impl<T, const INDEX_BITS: u32, const GENERATION_BITS: u32> Table<T, INDEX_BITS, GENERATION_BITS> {
    const LAST_GENERATION: u64 = (1 << GENERATION_BITS) - 1;

    /// No handle fits a table with another `tag`. It holds up to `limit` records.
    pub const fn new(tag: u32, nouns: [&'static str; 2], limit: usize) -> Self {
        assert!(limit <= 1 << INDEX_BITS);
        let tag = (tag as u64) << (INDEX_BITS + GENERATION_BITS);
        Self { entries: Vec::new(), free: VecDeque::new(), len: 0, limit, tag, nouns }
    }

    #[inline]
    pub const fn index_of(handle: u64) -> u32 {
        handle as u32 & ((1 << INDEX_BITS) - 1)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn insert(&mut self, record: T) -> Result<u64> {
        let index = match self.free.pop_front() {
            Some(index) => index as usize,
            None => {
                check_count(self.nouns[1], self.entries.len() + 1, self.limit)?;
                self.entries.push((self.tag | self.entries.len() as u64, None));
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
        if (handle >> INDEX_BITS) & Self::LAST_GENERATION != Self::LAST_GENERATION {
            self.free.push_back(Self::index_of(handle));
        }
        self.len -= 1;
        self.entries[Self::index_of(handle) as usize].1.take().ok_or(Error::StaleHandle(self.nouns[0]))
    }

    #[inline]
    pub fn get(&self, handle: u64) -> Result<&T> {
        match self.entries.get(Self::index_of(handle) as usize) {
            Some((current, Some(record))) if *current == handle => Ok(record),
            _ => Err(Error::StaleHandle(self.nouns[0])),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, handle: u64) -> Result<&mut T> {
        match self.entries.get_mut(Self::index_of(handle) as usize) {
            Some((current, Some(record))) if *current == handle => Ok(record),
            _ => Err(Error::StaleHandle(self.nouns[0])),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.entries.iter().filter_map(|(handle, record)| Some((*handle, record.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u64, &mut T)> {
        self.entries.iter_mut().filter_map(|(handle, record)| Some((*handle, record.as_mut()?)))
    }

    pub fn copy_from(&mut self, source: &Self)
    where
        T: Clone,
    {
        self.entries.clone_from(&source.entries);
        self.free.clone_from(&source.free);
        (self.len, self.tag) = (source.len, source.tag);
    }

    pub fn slots(&self) -> Slots {
        Slots { tag: self.tag, handles: self.entries.iter().map(|entry| entry.0).collect(), free: self.free.clone() }
    }

    /// Takes on some slots, with the record that each handle has, if it has one.
    pub fn fill(&mut self, slots: Slots, mut record: impl FnMut(u64) -> Option<T>) -> Result<()> {
        check_count(self.nouns[1], slots.handles.len(), self.limit)?;
        self.entries = slots.handles.into_iter().map(|handle| (handle, record(handle))).collect();
        (self.tag, self.free, self.len) = (slots.tag, slots.free, self.iter().count());
        self.validate()
    }

    /// Each handle names its own slot, and each free slot is vacant and listed once.
    pub fn validate(&self) -> Result<()> {
        let (mut is_free, nouns) = (vec![false; self.entries.len()], self.nouns[1]);
        for &index in &self.free {
            let is_vacant = self.entries.get(index as usize).is_some_and(|(_, record)| record.is_none());
            ensure!(
                is_vacant && !std::mem::replace(&mut is_free[index as usize], true),
                "slot {index} of the {nouns} is not free"
            );
        }
        for (index, &(handle, _)) in (0..).zip(&self.entries) {
            let generation = handle & (Self::LAST_GENERATION << INDEX_BITS);
            ensure!(handle == self.tag | generation | index, "slot {index} of the {nouns} has handle {handle:#x}");
        }
        ensure!(self.iter().count() == self.len, "the {nouns} are miscounted");
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(u64, Option<T>)>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn letters(tag: u32) -> Table<char, 4, 2> {
        Table::new(tag, ["letter", "letters"], 2)
    }

    #[test]
    fn a_stale_or_foreign_handle_never_names_another_record() {
        let (mut table, mut stale) = (letters(1), vec![0, letters(2).insert('z').unwrap()]);
        // Two slots of three generations each.
        for letter in 'a'..='f' {
            let handle = table.insert(letter).unwrap();
            assert!(stale.iter().all(|&old| table.get(old).is_err() && table.remove(old).is_err()));
            assert_eq!((table.validate(), table.remove(handle)), (Ok(()), Ok(letter)));
            stale.push(handle);
        }
        assert_eq!(table.insert('g'), Err(Error::LimitExceeded { what: "letters", limit: 2 }));
    }
}
