//! Mesh assets from any bytes, and sound ones to start from.

use heft::collision::MeshAsset;
use miniz_oxide::deflate::compress_to_vec_zlib;

use super::geometry::exercise;

/// The first byte says whether the rest is a whole asset or one block of it, since few changes survive compression.
pub fn check(bytes: &[u8]) {
    let Some((&style, rest)) = bytes.split_first() else { return };
    let whole = match style % 3 {
        0 => asset("physics_mesh", rest),
        1 => asset("physics_convex", rest),
        _ => rest.to_vec(),
    };
    let Ok(asset) = MeshAsset::parse(&whole) else { return };
    [asset.surface(), asset.solid(), asset.convex()].iter().flatten().for_each(exercise);
}

/// Inputs that [`check`] takes all the way.
pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = (0..).zip(blocks()).map(|(style, (name, block))| [(style, block.clone()), (2, asset(name, &block))]);
    seeds.flatten().map(|(style, rest)| [vec![style], rest].concat()).collect()
}

/// An LLSD marker, a count and what follows it.
pub fn counted(marker: u8, count: usize, content: &[u8]) -> Vec<u8> {
    [&[marker], &(count as u32).to_be_bytes()[..], content].concat()
}

fn map(entries: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let pairs = entries.iter().flat_map(|(key, value)| [counted(b'k', key.len(), key.as_bytes()), value.clone()]);
    [counted(b'{', entries.len(), &pairs.collect::<Vec<_>>().concat()), vec![b'}']].concat()
}

fn words(values: &[u16]) -> Vec<u8> {
    counted(b'b', 2 * values.len(), &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
}

/// An asset whose header names one block.
pub fn asset(name: &str, block: &[u8]) -> Vec<u8> {
    let packed = compress_to_vec_zlib(block, 1);
    let place = map(&[("offset", counted(b'i', 0, &[])), ("size", counted(b'i', packed.len(), &[]))]);
    [map(&[(name, place)]), packed].concat()
}

/// A corner cut from the unit cube, with a sixth of its volume.
const CORNER: [u16; 12] = [0, 0, 0, 65535, 0, 0, 0, 65535, 0, 0, 0, 65535];

/// A sound block of each kind, before compression.
pub fn blocks() -> [(&'static str, Vec<u8>); 2] {
    let submesh = map(&[("Position", words(&CORNER)), ("TriangleList", words(&[0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]))]);
    // The second hull has two points, and so no volume.
    let positions = words(&[&CORNER[..], &CORNER[..6]].concat());
    let hulls =
        map(&[("BoundingVerts", words(&CORNER)), ("HullList", counted(b'b', 2, &[4, 2])), ("Positions", positions)]);
    [("physics_mesh", [counted(b'[', 1, &submesh), vec![b']']].concat()), ("physics_convex", hulls)]
}
