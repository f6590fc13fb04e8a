//! Mesh assets come from anyone, so damaged and hostile ones must be refused calmly.

use heft::Error;
use heft::collision::MeshAsset;

use crate::fuzz::mesh_asset::{asset, blocks, counted};

fn volumes(bytes: &[u8]) -> heft::Result<[f32; 3]> {
    let asset = MeshAsset::parse(bytes)?;
    Ok([asset.surface()?, asset.solid()?, asset.convex()?].map(|shape| shape.mass_properties(1.0).mass))
}

#[test]
fn either_block_gives_every_shape() {
    for (name, block) in blocks() {
        for banner in [&b""[..], b"<? LLSD/Binary ?>\n"] {
            let volumes = volumes(&[banner, &asset(name, &block)].concat()).unwrap();
            assert!(volumes.iter().all(|volume| (volume - 1.0 / 6.0).abs() < 1.0e-3), "{name}: {volumes:?}");
        }
    }
}

#[test]
fn any_cut_is_refused_and_no_changed_byte_gives_an_impossible_shape() {
    for (name, block) in blocks() {
        let whole = asset(name, &block);
        assert!((0..whole.len()).all(|length| volumes(&whole[..length]).is_err()));
        for (at, flip) in (0..block.len()).flat_map(|at| [1, 0x80, 0xff].map(|flip| (at, flip))) {
            let (mut inner, mut outer) = (block.clone(), whole.clone());
            inner[at] ^= flip;
            outer[at % whole.len()] ^= flip;
            for volumes in [asset(name, &inner), outer].iter().filter_map(|bytes| volumes(bytes).ok()) {
                assert!(volumes.iter().all(|volume| (0.0..=1.0).contains(volume)), "{name} at {at}: {volumes:?}");
            }
        }
    }
}

#[test]
fn bombs_meet_a_limit() {
    let deep = counted(b'[', 1, &[]).repeat(100_000);
    let wide = counted(b'[', u32::MAX as usize, &[b'!'; 1 << 20]);
    for bytes in [deep, wide, asset("physics_mesh", &vec![0; 40 << 20])] {
        assert!(matches!(volumes(&bytes), Err(Error::LimitExceeded { .. })));
    }
}
