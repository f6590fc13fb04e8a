//! Tables that let C hold Rust objects by number.

use parking_lot::RwLock;

use crate::Result;

const INDEX_BITS: u32 = 26;

/// Objects of one kind, for any thread.
///
/// `T` is an `Arc` or as cheap to clone. A call works on its own clone with no lock held, so an object that is
/// destroyed meanwhile lives until that call returns.
pub(super) struct Table<T>(RwLock<crate::table::Table<T, INDEX_BITS, 32>>);

impl<T: Clone> Table<T> {
    /// `tag` is below 64 and differs between tables.
    pub(super) const fn new(kind: &'static str, tag: u32) -> Self {
        Self(RwLock::new(crate::table::Table::new(tag, [kind, "handles"], 1 << INDEX_BITS)))
    }

    pub(super) fn insert(&self, object: T) -> Result<u64> {
        self.0.write().insert(object)
    }

    #[inline]
    pub(super) fn get(&self, handle: u64) -> Result<T> {
        self.0.read().get(handle).cloned()
    }

    /// Hands the object back, so that it is dropped outside the lock.
    pub(super) fn remove(&self, handle: u64) -> Result<T> {
        self.0.write().remove(handle)
    }
}
