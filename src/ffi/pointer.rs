//! The caller's pointers. Only C can make one, and the header obliges it to pass null or a pointer to as much
//! memory as it says, so these methods are safe to call. The bindings show them as plain pointers.

use std::ffi::CStr;
use std::ptr;

use libc::c_char;

use crate::error::check_count;
use crate::{Error, Result};

/// No struct will grow beyond this, so a larger size was never initialised.
const MAX_STRUCT_BYTES: usize = 4096;

/// A `const T *` from the caller.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

/// A `T *` from the caller, which may point to uninitialised memory.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// A `repr(C)` struct that later versions may lengthen. It starts with `size: u32`, has no hidden padding at its
/// end, and is valid with any bits in it. Its default is what an older caller's missing fields read as.
pub(super) trait Growable: Copy + Default {
    /// The size in the first release. Set this when appending a field.
    const FIRST_SIZE: usize = size_of::<Self>();
}

fn check_pointer<T>(name: &str, pointer: *const T) -> Result<()> {
    if pointer.is_null() {
        Err(Error::invalid(format!("{name} is null")))
    } else if !pointer.is_aligned() {
        Err(Error::invalid(format!("{name} is not aligned")))
    } else {
        Ok(())
    }
}

fn check_size(name: &str, size: usize, least: usize) -> Result<()> {
    if (least..=MAX_STRUCT_BYTES).contains(&size) {
        Ok(())
    } else {
        Err(Error::invalid(format!("the size of {name} must be at least {least} and its sizeof, but is {size}")))
    }
}

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(ptr::null())
    }
}

impl<T: Copy> In<T> {
    pub(super) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// The one value, for types that never grow.
    pub(super) fn read(&self, name: &str) -> Result<T> {
        Ok(self.slice(name, 1, 1)?[0])
    }

    /// The one value, unless the pointer is null.
    pub(super) fn optional(&self, name: &str) -> Result<Option<T>> {
        (!self.is_null()).then(|| self.read(name)).transpose()
    }

    /// An array of at most `limit` items. An empty one may be null.
    pub(super) fn slice(&self, name: &str, count: usize, limit: usize) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check_count("items in an array", count, limit.min(isize::MAX as usize / size_of::<T>()))?;
        check_pointer(name, self.0)?;
        // SAFETY: not null, aligned, and the caller vouches for `count` items during the call.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }

    /// A size-prefixed struct. Fields that the caller lacks get their defaults, and fields that this version
    /// lacks must be zero.
    pub(super) fn read_def(&self, name: &str) -> Result<T>
    where
        T: Growable,
    {
        check_pointer(name, self.0)?;
        let size = In(self.0.cast::<u32>()).read(name)? as usize;
        check_size(name, size, T::FIRST_SIZE)?;
        let known = size.min(size_of::<T>());
        let tail = In(self.0.cast::<u8>().wrapping_add(known));
        if tail.slice(name, size - known, MAX_STRUCT_BYTES)?.iter().any(|&byte| byte != 0) {
            return Err(Error::invalid(format!("{name} sets fields that this version of Heft does not have")));
        }
        let mut value = T::default();
        // SAFETY: both hold `known` bytes, and any bits make a valid `T`.
        unsafe { ptr::copy_nonoverlapping(self.0.cast::<u8>(), (&raw mut value).cast(), known) };
        Ok(value)
    }

    /// An array of those, which lie as far apart as the first one's size says.
    pub(super) fn read_defs(&self, name: &str, count: usize, limit: usize) -> Result<Vec<T>>
    where
        T: Growable,
    {
        check_count("items in an array", count, limit)?;
        let stride = if count == 0 { 0 } else { In(self.0.cast::<u32>()).read(name)? as usize };
        let read = |index| {
            let item = In(self.0.wrapping_byte_add(index * stride));
            let is_alike = In(item.0.cast::<u32>()).read(name)? as usize == stride;
            if is_alike { item.read_def(name) } else { Err(Error::invalid(format!("the sizes of {name} differ"))) }
        };
        (0..count).map(read).collect()
    }

    /// Like [`In::read_def`], with null standing for the defaults.
    pub(super) fn read_def_or_default(&self, name: &str) -> Result<T>
    where
        T: Growable,
    {
        if self.is_null() { Ok(T::default()) } else { self.read_def(name) }
    }
}

impl In<c_char> {
    /// A UTF-8 string.
    pub(super) fn text(&self, name: &str) -> Result<&str> {
        check_pointer(name, self.0)?;
        // SAFETY: not null, and the caller vouches for the terminator.
        unsafe { CStr::from_ptr(self.0) }.to_str().map_err(|_| Error::invalid(format!("{name} is not UTF-8")))
    }
}

impl<T: Copy> Out<T> {
    pub(super) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Checks the pointer, and only then makes the value and stores it.
    pub(super) fn put(&self, name: &str, make: impl FnOnce() -> Result<T>) -> Result<()> {
        self.put_sized(name, size_of::<T>(), make)
    }

    /// Like [`Out::put`] for a record that may grow: it fills the `size` bytes that the caller has, with zeros
    /// for fields that this version lacks.
    pub(super) fn put_sized(&self, name: &str, size: usize, make: impl FnOnce() -> Result<T>) -> Result<()> {
        self.records(name, 1, size)?.push(make()?);
        Ok(())
    }

    /// Fills a size-prefixed struct with its defaults.
    pub(super) fn put_default(&self, size: usize) -> Result<()>
    where
        T: Growable,
    {
        self.put_def("the struct", size, || Ok(T::default()))
    }

    /// Fills a size-prefixed struct, its size included.
    pub(super) fn put_def(&self, name: &str, size: usize, make: impl FnOnce() -> Result<T>) -> Result<()>
    where
        T: Growable,
    {
        check_size(name, size, T::FIRST_SIZE)?;
        self.put_sized(name, size, make)?;
        Out(self.0.cast::<u32>()).put(name, || Ok(size as u32))
    }

    /// The caller's array of `capacity` records, each `stride` bytes long. An empty one may be null.
    pub(super) fn records(&self, name: &str, capacity: usize, stride: usize) -> Result<Records<'_, T>> {
        if capacity > 0 {
            check_pointer(name, self.0)?;
            check_size(name, stride, 1)?;
            check_count("items in an array", capacity, isize::MAX as usize / stride)?;
        }
        Ok(Records { start: self, capacity, stride, count: 0 })
    }
}

/// Fills an array of the caller's, and counts what did not fit too.
pub(super) struct Records<'a, T> {
    start: &'a Out<T>,
    capacity: usize,
    stride: usize,
    count: usize,
}

impl<T: Copy> Records<'_, T> {
    #[inline]
    pub(super) fn push(&mut self, value: T) {
        if self.count < self.capacity {
            let known = self.stride.min(size_of::<T>());
            // SAFETY: the caller vouches for `capacity * stride` bytes, and this record lies within them.
            unsafe {
                let record = self.start.0.cast::<u8>().add(self.count * self.stride);
                ptr::copy_nonoverlapping((&raw const value).cast(), record, known);
                record.add(known).write_bytes(0, self.stride - known);
            }
        }
        self.count += 1;
    }

    /// Pushes them all, and says how many there were.
    pub(super) fn fill(mut self, values: impl IntoIterator<Item = T>) -> usize {
        values.into_iter().for_each(|value| self.push(value));
        self.count
    }

    /// How many records were offered.
    pub(super) fn count(&self) -> usize {
        self.count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct in its second version.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Grown([u32; 3]);

    impl Default for Grown {
        fn default() -> Self {
            Self([0, 10, 20])
        }
    }

    impl Growable for Grown {
        const FIRST_SIZE: usize = 8;
    }

    fn read(words: &[u32]) -> Result<Grown> {
        In(words.as_ptr().cast::<Grown>()).read_def("def")
    }

    #[test]
    fn an_older_caller_gets_defaults_and_no_overrun() {
        assert_eq!(read(&[8, 1]), Ok(Grown([8, 1, 20])));
        let mut words = [7u32; 3];
        Out(words.as_mut_ptr().cast::<Grown>()).put_default(8).unwrap();
        assert_eq!(words, [8, 10, 7]);
    }

    #[test]
    fn a_newer_caller_may_not_set_unknown_fields() {
        assert_eq!(read(&[16, 1, 2, 0]), Ok(Grown([16, 1, 2])));
        assert!(read(&[16, 1, 2, 3]).is_err());
        let mut words = [7u32; 4];
        Out(words.as_mut_ptr().cast::<Grown>()).put_default(16).unwrap();
        assert_eq!(words, [16, 10, 20, 0]);
    }

    #[test]
    fn a_size_that_was_never_set_is_refused() {
        assert!(read(&[0, 0, 0]).is_err());
        assert!(read(&[0xdead_beef, 0, 0]).is_err());
    }
}
