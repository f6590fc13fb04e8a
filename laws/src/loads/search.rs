//! Climbing toward the worst load of each kind, by changing one of its choices at a time.

use std::time::{Duration, Instant};

use super::builds::KINDS;
use super::{Trial, run_with};
use crate::generate::{Dice, Overrides};

/// The share of tries that start from a new seed.
const FRESH_SHARE: f64 = 0.3;
/// A choice moves by up to this share of its range.
const LONGEST_MOVE: f64 = 0.4;
/// A record is believed only after this many more runs, of which each frame's shortest counts. The runs do the same
/// work, so what differs is the machine's doing.
const REPEATS: usize = 2;
/// This share of tries also runs a record again, so that one set while the machine was busy does not hide worse loads.
const RENEWED_SHARE: f64 = 0.1;

/// Searches for about this long. Returns the number of loads tried, and for each kind the worst by each limit.
pub fn search(first_seed: u64, time: Duration, budget: u32) -> heft::Result<(u64, Vec<[Trial; 4]>)> {
    let (start, kinds) = (Instant::now(), KINDS.len() as u64);
    let (mut worst, mut tried) = (Vec::<[Trial; 4]>::new(), 0);
    while start.elapsed() < time || tried < kinds {
        let (mut seed, mut overrides) = (first_seed + tried, Overrides::new());
        let (mut dice, kind) = (Dice::new(!seed, Overrides::new()), (tried % kinds) as usize);
        if let Some(records) = worst.get(kind).filter(|_| !dice.chance(FRESH_SHARE)) {
            let parent = &records[dice.pick(&[0, 1, 1, 1, 2, 3])];
            let (key, value) = dice.pick(&parent.choices);
            (seed, overrides) = (parent.seed, parent.choices.iter().copied().collect());
            overrides.insert(key, (value + dice.signed(LONGEST_MOVE)).clamp(0.0, 1.0 - f64::EPSILON));
        }
        let mut trial = run_with(seed, overrides, budget)?;
        let beats = |trial: &Trial, record: &Trial, limit: usize| trial.strains()[limit] > record.strains()[limit];
        for _ in 0..REPEATS {
            if worst.get(kind).is_none_or(|records| (0..4).any(|limit| beats(&trial, &records[limit], limit))) {
                trial.run_again(budget)?;
            }
        }
        match worst.get_mut(kind) {
            None => worst.push([(); 4].map(|()| trial.clone())),
            Some(records) => {
                if dice.chance(RENEWED_SHARE) {
                    records[dice.pick(&[0, 1, 1, 1, 2, 3])].run_again(budget)?;
                }
                for (limit, record) in records.iter_mut().enumerate() {
                    if beats(&trial, record, limit) {
                        *record = trial.clone();
                    }
                }
            }
        }
        tried += 1;
    }
    Ok((tried, worst))
}

impl Trial {
    fn run_again(&mut self, budget: u32) -> heft::Result<()> {
        let again = run_with(self.seed, self.choices.iter().copied().collect(), budget)?;
        self.milliseconds.iter_mut().zip(again.milliseconds).for_each(|(ms, again)| *ms = ms.min(again));
        Ok(())
    }

    /// The arguments that run it again.
    pub fn arguments(&self) -> String {
        let choices: Vec<_> = self.choices.iter().map(|(_, value)| value.to_string()).collect();
        format!("{}..{} --choices {}", self.seed, self.seed + 1, choices.join(","))
    }
}
