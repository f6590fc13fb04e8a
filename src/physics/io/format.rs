//! The file: a signature, a version, and checksummed blocks of compressed CBOR. `docs/recordings.md` has more.
//!
//! Fields and variants are stored by name. So in [`Entry`] and all that it holds, none may be renamed or removed, and
//! a new field needs a default.

use std::io::{ErrorKind, Read};

use serde::{Deserialize, Serialize};

use crate::collision::Shape;
use crate::math::Pose;
use crate::physics::contacts::Answer;
use crate::physics::edit::Edit;
use crate::table::Slots;
use crate::{Error, Result};

const SIGNATURE: &[u8; 8] = b"HEFTREC\n";
const VERSION: u32 = 2;
/// Room for the largest height field.
const LARGEST_BLOCK_BYTES: usize = 1 << 29;
const COMPRESSION_LEVEL: u8 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// The version of Heft that recorded.
    Engine(String),
    /// Shapes are numbered in the order of these two kinds of entry.
    Shape(Shape),
    Compound(Vec<(u32, Pose)>),
    /// A body's definition holds a stand-in, and `shape` is the number of its real shape.
    Edit {
        edit: Edit,
        shape: Option<u32>,
    },
    Label {
        user_data: u64,
        name: String,
    },
    GroupLabel {
        group: u32,
        name: String,
    },
    /// The world is emptied, and the edits that follow make one that was restored.
    Restart,
    /// Of the bodies and of the joints, once a snapshot's edits have made them.
    Handles([Slots; 2]),
    /// Some more of the simulation's structures as they lie, with all that they have cached.
    CachePart(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Those parts are complete. An engine with another fingerprint skips them.
    Cache {
        fingerprint: String,
    },
    /// What the caller's hooks said in the step that follows.
    Answers(Vec<Answer>),
    /// `hash` covers the bodies that are awake after it.
    Step {
        seconds: f32,
        hash: u64,
    },
    /// `hash` covers the whole world, unless the recording was stopped by its size.
    End {
        hash: Option<u64>,
    },
}

pub(crate) fn header() -> Vec<u8> {
    [&SIGNATURE[..], &VERSION.to_le_bytes()].concat()
}

pub(crate) fn encode(entry: &Entry, block: &mut Vec<u8>) {
    ciborium::into_writer(entry, block).expect("entries are plain data, and a vector takes any write");
}

/// The length has a checksum of its own, so that damage to it is not taken for a cut.
pub(crate) fn seal(block: &[u8]) -> Vec<u8> {
    let packed = miniz_oxide::deflate::compress_to_vec(block, COMPRESSION_LEVEL);
    let length = (packed.len() as u32).to_le_bytes();
    [&length[..], &crc32fast::hash(&length).to_le_bytes(), &crc32fast::hash(&packed).to_le_bytes(), &packed].concat()
}

pub(crate) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::Io(format!("the recording is damaged: {what}"))
}

/// Reads as many of `length` bytes as there are.
fn read_up_to(source: &mut impl Read, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match source.take(length as u64).read_to_end(&mut bytes) {
        Err(error) if error.kind() != ErrorKind::UnexpectedEof => {
            Err(Error::Io(format!("cannot read the recording: {error}")))
        }
        _ => Ok(bytes),
    }
}

pub(crate) fn read_header(source: &mut impl Read) -> Result<()> {
    let header = read_up_to(source, SIGNATURE.len() + 4)?;
    match header.strip_prefix(SIGNATURE).and_then(|version| version.try_into().ok()).map(u32::from_le_bytes) {
        Some(1..=VERSION) => Ok(()),
        Some(version) if version > VERSION => Err(Error::Io(format!(
            "the recording has format {version}, and this Heft reads only up to {VERSION}: use a newer Heft"
        ))),
        _ => Err(Error::Io("this is not a Heft recording".into())),
    }
}

/// The entries of the next block and its size in the file, or nothing if the file ends before the block does.
pub(crate) fn read_block(source: &mut impl Read) -> Result<Option<(Vec<Entry>, usize)>> {
    let head = read_up_to(source, 12)?;
    let (&[length, length_check, check], _) = head.as_chunks::<4>() else { return Ok(None) };
    if crc32fast::hash(&length) != u32::from_le_bytes(length_check) {
        return Err(damaged("a block's length fails its checksum"));
    }
    let length = u32::from_le_bytes(length) as usize;
    let packed = read_up_to(source, length)?;
    if packed.len() < length {
        return Ok(None);
    }
    if crc32fast::hash(&packed) != u32::from_le_bytes(check) {
        return Err(damaged("a block fails its checksum"));
    }
    let block = miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, LARGEST_BLOCK_BYTES).map_err(damaged)?;
    let (mut rest, mut entries) = (&block[..], Vec::new());
    while !rest.is_empty() {
        entries.push(ciborium::from_reader(&mut rest).map_err(damaged)?);
    }
    Ok(Some((entries, head.len() + length)))
}
