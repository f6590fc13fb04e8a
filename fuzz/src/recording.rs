//! Recordings from any bytes, and sound ones to start from.

use heft::physics::{Film, Replay, ReplayEvent};
use miniz_oxide::{deflate, inflate};

const SAMPLE: &[u8] = include_bytes!("../../tests/physics/format-1.heft");
const HEADER_BYTES: usize = 12;
const MOST_STEPS: usize = 6;

/// The bytes are tried as a file, and as the entries of a block with the right checksums.
pub fn check(bytes: &[u8]) {
    play(bytes);
    let packed = deflate::compress_to_vec(bytes, 0);
    let length = (packed.len() as u32).to_le_bytes();
    let checks = [&length[..], &packed].map(|part| crc32fast::hash(part).to_le_bytes()).concat();
    play(&[&SAMPLE[..HEADER_BYTES], &length, &checks, &packed].concat());
}

fn play(file: &[u8]) {
    let Ok(mut replay) = Replay::new(file) else { return };
    for _ in 0..MOST_STEPS {
        let Ok(ReplayEvent::Step { .. }) = replay.advance() else { break };
        replay.validate().unwrap();
        assert!(replay.report().bodies.iter().all(|update| update.state.pose.position.is_finite()));
    }
    replay.add_to_film(&mut Film::default(), 0.0);
}

/// Inputs that [`check`] takes all the way: the sample file, and its opening block before each later one.
pub fn seeds() -> Vec<Vec<u8>> {
    let (mut rest, mut blocks) = (&SAMPLE[HEADER_BYTES..], Vec::new());
    while let Some((&[a, b, c, d, ..], after)) = rest.split_first_chunk::<12>() {
        let packed;
        (packed, rest) = after.split_at(u32::from_le_bytes([a, b, c, d]) as usize);
        blocks.push(inflate::decompress_to_vec(packed).expect("the sample is sound"));
    }
    blocks[1..].iter().map(|later| [&blocks[0][..], later].concat()).chain([SAMPLE.to_vec()]).collect()
}
