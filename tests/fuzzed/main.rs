//! The fuzz targets on seeded bytes, and the inputs on which they once found faults.

#[path = "../../fuzz/src/lib.rs"]
mod fuzz;
mod mesh_asset;

use std::panic::catch_unwind;

/// Gives a target `cases` inputs that `make` draws from a source of random numbers.
fn run(cases: usize, target: fn(&[u8]), make: impl Fn(&mut dyn FnMut(usize) -> usize) -> Vec<u8>) {
    let mut state = 1u32;
    let mut below = |count: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((state >> 8) as usize * count) >> 24
    };
    for case in 0..cases {
        let bytes = make(&mut below);
        assert!(catch_unwind(|| target(&bytes)).is_ok(), "case {case}, of {} bytes", bytes.len());
    }
}

fn noise(below: &mut dyn FnMut(usize) -> usize) -> Vec<u8> {
    let longest = [20, 80, 600][below(3)];
    (0..below(longest)).map(|_| below(256) as u8).collect()
}

fn spoilt(seeds: &[Vec<u8>], below: &mut dyn FnMut(usize) -> usize) -> Vec<u8> {
    let mut bytes = seeds[below(seeds.len())].clone();
    for _ in 0..1 + below(3) {
        let place = below(bytes.len());
        bytes[place] ^= 1 << below(8);
    }
    bytes
}

#[test]
fn any_bytes_make_a_sound_hull_or_an_error() {
    run(2000, fuzz::geometry::hull, noise);
}

#[test]
fn any_bytes_make_a_sound_mesh_or_an_error() {
    run(200, fuzz::geometry::mesh, noise);
}

#[test]
fn a_spoilt_asset_gives_sound_shapes_or_an_error() {
    let seeds = fuzz::mesh_asset::seeds();
    run(2000, fuzz::mesh_asset::check, |below| spoilt(&seeds, below));
}

#[test]
fn a_spoilt_recording_replays_or_gives_an_error() {
    let seeds = fuzz::recording::seeds();
    run(1000, fuzz::recording::check, |below| spoilt(&seeds, below));
}

/// Each file in `found` starts with the name of its target.
#[test]
fn inputs_that_once_failed_pass() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzzed/found")).unwrap() {
        let (name, bytes) = file.map(|file| (file.file_name(), std::fs::read(file.path()).unwrap())).unwrap();
        let target = match name.to_str().unwrap().split('-').next().unwrap() {
            "hull" => fuzz::geometry::hull,
            "mesh" => fuzz::geometry::mesh,
            "mesh_asset" => fuzz::mesh_asset::check,
            "recording" => fuzz::recording::check,
            other => panic!("there is no target {other}"),
        };
        assert!(catch_unwind(|| target(&bytes)).is_ok(), "{name:?}");
    }
}
