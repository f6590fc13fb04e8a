//! Tables that let C hold Rust objects by number, so that a stale or made-up handle is only an error.

use parking_lot::RwLock;

use crate::error::check_count;
use crate::{Error, Result};

const INDEX_BITS: u32 = 26;
const GENERATION_BITS: u32 = 32;

/// Objects of one kind. A handle holds, from the top, the table's tag, a generation and an index.
///
/// `T` is an `Arc` or as cheap to clone. A call works on its own clone with no lock held, so an object that is
/// destroyed meanwhile lives until that call returns.
pub(super) struct Table<T> {
    kind: &'static str,
    tag: u8,
    slots: RwLock<Slots<T>>,
}

struct Slots<T> {
    /// The handle that was last given out for each index, and its object if it still lives.
    entries: Vec<(u64, Option<T>)>,
    free: Vec<u32>,
}

fn index_of(handle: u64) -> usize {
    (handle & ((1 << INDEX_BITS) - 1)) as usize
}

impl<T: Clone> Table<T> {
    /// `tag` is 1 to 63 and differs between tables, so that no handle is zero or fits another table.
    pub(super) const fn new(kind: &'static str, tag: u8) -> Self {
        Self { kind, tag, slots: RwLock::new(Slots { entries: Vec::new(), free: Vec::new() }) }
    }

    pub(super) fn insert(&self, object: T) -> Result<u64> {
        let mut slots = self.slots.write();
        if let Some(index) = slots.free.pop() {
            let entry = &mut slots.entries[index as usize];
            *entry = (entry.0 + (1 << INDEX_BITS), Some(object));
            return Ok(entry.0);
        }
        check_count("handles", slots.entries.len() + 1, 1 << INDEX_BITS)?;
        let handle = u64::from(self.tag) << (INDEX_BITS + GENERATION_BITS) | slots.entries.len() as u64;
        slots.entries.push((handle, Some(object)));
        Ok(handle)
    }

    #[inline]
    pub(super) fn get(&self, handle: u64) -> Result<T> {
        match self.slots.read().entries.get(index_of(handle)) {
            Some((current, Some(object))) if *current == handle => Ok(object.clone()),
            _ => Err(Error::StaleHandle(self.kind)),
        }
    }

    /// Hands the object back, so that it is dropped outside the lock.
    pub(super) fn remove(&self, handle: u64) -> Result<T> {
        let mut slots = self.slots.write();
        let entry = slots.entries.get_mut(index_of(handle)).filter(|entry| entry.0 == handle);
        let object = entry.and_then(|entry| entry.1.take()).ok_or(Error::StaleHandle(self.kind))?;
        // A slot that has used up its generations is retired.
        if (handle >> INDEX_BITS) as u32 != u32::MAX {
            slots.free.push(index_of(handle) as u32);
        }
        Ok(object)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_or_foreign_handle_never_names_another_object() {
        let (table, other) = (Table::new("letter", 1), Table::new("digit", 2));
        let first = table.insert('a').unwrap();
        let foreign = other.insert('1').unwrap();
        assert!(table.get(foreign).is_err() && table.get(0).is_err());
        assert_eq!(table.remove(first), Ok('a'));
        let second = table.insert('b').unwrap();
        assert_eq!(index_of(second), index_of(first));
        assert!(table.get(first).is_err() && table.remove(first).is_err());
        assert_eq!(table.get(second), Ok('b'));
    }
}
