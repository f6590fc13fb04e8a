//! One law over many seeds.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use crate::engines::Engine;
use crate::laws::{Law, Stop, Verdict};

const WORST_SHOWN: usize = 3;

pub struct Score {
    pub law: &'static Law,
    pub verdicts: Vec<(u64, Verdict)>,
}

impl Score {
    pub fn new(law: &'static Law, seeds: impl IntoIterator<Item = u64>, engine: Engine) -> Self {
        Self { law, verdicts: seeds.into_iter().map(|seed| (seed, law.case(seed).judge(engine))).collect() }
    }

    pub fn broken(&self) -> impl Iterator<Item = &(u64, Verdict)> {
        self.verdicts.iter().filter(|(_, verdict)| verdict.breach().is_some())
    }

    /// The reason for each scene that was left out.
    pub fn left_out(&self) -> impl Iterator<Item = &'static str> {
        self.verdicts.iter().filter_map(|(_, verdict)| match verdict {
            Verdict::Stopped(Stop::LeftOut(reason)) => Some(*reason),
            _ => None,
        })
    }

    pub fn percent(&self, count: usize) -> String {
        format!("{:.1}%", 100.0 * count as f64 / self.verdicts.len().max(1) as f64)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (law, broken) = (self.law, self.broken().count());
        let (scenes, left_out) = (self.verdicts.len(), self.percent(self.left_out().count()));
        writeln!(
            out,
            "{}: {scenes} scenes, {left_out} left out, {broken} break it ({})",
            law.name,
            self.percent(broken)
        )?;
        let mut reasons = BTreeMap::<_, usize>::new();
        self.left_out().for_each(|reason| *reasons.entry(reason).or_default() += 1);
        reasons.iter().try_for_each(|(reason, count)| writeln!(out, "  {count} left out: {reason}"))?;

        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (seed, verdict) in self.broken() {
            groups.entry((law.family(*seed), verdict.breach().unwrap_or_default())).or_default().push((seed, verdict));
        }
        for ((family, breach), mut group) in groups {
            let of = self.verdicts.iter().filter(|(seed, _)| law.family(*seed) == family).count();
            group.sort_by(|a, b| b.1.ratio().total_cmp(&a.1.ratio()));
            let worst = group.iter().take(WORST_SHOWN).map(|(seed, verdict)| match verdict.ratio() {
                f64::INFINITY => seed.to_string(),
                ratio => format!("{seed} ({ratio:.1}×)"),
            });
            let worst = worst.collect::<Vec<_>>().join(", ");
            writeln!(out, "  {family}, {breach}: {} of {of}. Worst seeds: {worst}", group.len())?;
        }
        Ok(())
    }
}

/// Reads `A..B`.
pub fn parse_seeds(text: &str) -> Result<Range<u64>, String> {
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.filter(|range| !range.is_empty()).ok_or("write a range such as 0..1000".into())
}
