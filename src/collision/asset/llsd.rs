//! A reader for binary LLSD, the structured-data format of mesh assets. It borrows from its input and bounds
//! its depth and its count of values, because the input comes from anyone.

use crate::error::check_count;
use crate::{Error, Result};

const MAX_DEPTH: usize = 16;
/// Real assets have a few hundred values. The bulk of their data is in binary strings.
const MAX_VALUES: usize = 1 << 16;

/// A value, with the kinds that meshes never use lumped together.
#[derive(Debug, PartialEq)]
pub(super) enum Value<'a> {
    Number(f64),
    Binary(&'a [u8]),
    Array(Vec<Value<'a>>),
    Map(Vec<(&'a [u8], Value<'a>)>),
    Other,
}

impl<'a> Value<'a> {
    /// Reads one value, and gives the bytes that follow it.
    pub fn read(bytes: &'a [u8]) -> Result<(Self, &'a [u8])> {
        let mut reader = Reader { rest: without_banner(bytes), values: 0 };
        Ok((reader.value(0)?, reader.rest))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|entry| entry.0 == key.as_bytes()).map(|entry| &entry.1)
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub fn binary(&self) -> Option<&'a [u8]> {
        if let Self::Binary(bytes) = *self { Some(bytes) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }
}

/// Some writers start with a line such as `<? LLSD/Binary ?>`.
fn without_banner(bytes: &[u8]) -> &[u8] {
    match bytes.iter().take(32).position(|&byte| byte == b'>') {
        Some(end) if bytes.starts_with(b"<?") => bytes[end + 1..].trim_ascii_start(),
        _ => bytes,
    }
}

pub(super) fn damaged(why: &str) -> Error {
    Error::invalid(format!("the mesh asset is damaged: {why}"))
}

struct Reader<'a> {
    rest: &'a [u8],
    values: usize,
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Result<Value<'a>> {
        self.values += 1;
        check_count("values in a mesh asset", self.values, MAX_VALUES)?;
        check_count("levels of nesting in a mesh asset", depth, MAX_DEPTH)?;
        Ok(match self.take::<1>()?[0] {
            b'i' => Value::Number(i32::from_be_bytes(self.take()?).into()),
            b'r' => Value::Number(f64::from_be_bytes(self.take()?)),
            b'b' => Value::Binary(self.string()?),
            b'[' => Value::Array(self.sequence(b']', |reader| reader.value(depth + 1))?),
            b'{' => Value::Map(self.sequence(b'}', |reader| Ok((reader.key()?, reader.value(depth + 1)?)))?),
            b'!' | b'0' | b'1' => Value::Other,
            b'd' => self.take::<8>().map(|_| Value::Other)?,
            b'u' => self.take::<16>().map(|_| Value::Other)?,
            b's' | b'l' => self.string().map(|_| Value::Other)?,
            _ => return Err(damaged("it is not binary LLSD")),
        })
    }

    fn sequence<T>(&mut self, closer: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = u32::from_be_bytes(self.take()?);
        let items = (0..count).map(|_| item(self)).collect::<Result<_>>()?;
        self.expect(closer)?;
        Ok(items)
    }

    fn key(&mut self) -> Result<&'a [u8]> {
        self.expect(b'k')?;
        self.string()
    }

    fn string(&mut self) -> Result<&'a [u8]> {
        let length = u32::from_be_bytes(self.take()?) as usize;
        self.rest.split_off(..length).ok_or_else(|| damaged("it ends early"))
    }

    fn expect(&mut self, marker: u8) -> Result<()> {
        if self.take()? == [marker] { Ok(()) } else { Err(damaged("it is not binary LLSD")) }
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(|| damaged("it ends early"))?;
        self.rest = rest;
        Ok(*bytes)
    }
}
