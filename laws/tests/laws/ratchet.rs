//! Heft keeps every law on the quick share of seeds, but for those that `known-failures.txt` lists.

use std::ops::Range;

use heft_laws::engines::build;
use heft_laws::laws::LAWS;
use heft_laws::score::Score;

const SEEDS: Range<u64> = 0..500;
const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/known-failures.txt");
const SEEDS_IN_LINE: usize = 25;
/// A law that leaves out more than this says too little.
const MOST_LEFT_OUT_SHARE: f64 = 0.15;

#[test]
fn no_seed_fails_but_the_known_ones() {
    let scores: Vec<_> = LAWS.iter().map(|law| Score::new(law, SEEDS, &build)).collect();
    if std::env::var_os("HEFT_RENEW_KNOWN_FAILURES").is_some() {
        std::fs::write(FILE, listing(&scores)).unwrap();
    }
    let file = std::fs::read_to_string(FILE).unwrap();
    let mut faults = Vec::new();
    for score in &scores {
        let name = score.law.name;
        let lines = file.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        let known: Vec<u64> = lines.flat_map(str::split_whitespace).map(|seed| seed.parse().unwrap()).collect();
        let unknown = score.broken().filter(|(seed, _)| !known.contains(seed));
        faults.extend(unknown.map(|(seed, verdict)| format!("cargo xtask laws shrink {name} {seed}  # {verdict}")));
        let mended = known.iter().filter(|&known| score.broken().all(|(seed, _)| seed != known)).count();
        println!("{score}  {mended} of the {} known failures no longer fail", known.len());
        let left_out = score.left_out().count() as f64 / score.verdicts.len() as f64;
        assert!(left_out <= MOST_LEFT_OUT_SHARE, "{name} leaves out too many scenes");
    }
    assert!(faults.is_empty(), "these seeds are not known to fail:\n{}", faults.join("\n"));
}

fn listing(scores: &[Score]) -> String {
    let mut text = format!("# The seeds in {SEEDS:?} on which Heft breaks each law. See docs/laws.md.\n");
    for score in scores {
        let seeds: Vec<_> = score.broken().map(|(seed, _)| seed.to_string()).collect();
        text.extend(seeds.chunks(SEEDS_IN_LINE).map(|line| format!("{}: {}\n", score.law.name, line.join(" "))));
    }
    text
}
