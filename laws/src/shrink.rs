//! Making a failing scene small. It is the generator's draws that shrink, so each scene tried keeps its law's premises.

use crate::engines::Engine;
use crate::generate::Overrides;
use crate::laws::{Case, Law, Verdict};

const MAX_PASSES: usize = 4;

/// The simplest case found that breaks the law as the seed's own does. A seed that keeps the law is left as it is.
pub fn shrink(law: &Law, seed: u64, engine: Engine) -> (Case, Verdict) {
    let mut overrides = Overrides::new();
    let (mut case, mut draws) = law.draw(seed, overrides.clone());
    let mut verdict = case.judge(engine);
    let Some(breach) = verdict.breach() else { return (case, verdict) };
    // A marginal failure says little, so a clear one stays clear.
    let least_ratio = verdict.ratio().sqrt().min(3.0);
    for _ in 0..MAX_PASSES {
        let before = overrides.clone();
        let mut index = 0;
        while let Some(&(key, value)) = draws.get(index) {
            index += 1;
            for simpler in [0.0, 0.5 * value].into_iter().filter(|&simpler| simpler < value) {
                let mut trial = overrides.clone();
                trial.insert(key, simpler);
                let (smaller, its_draws) = law.draw(seed, trial.clone());
                let is_same = smaller.scene == case.scene && smaller.rival == case.rival;
                let its_verdict = if is_same { verdict.clone() } else { smaller.judge(engine) };
                if its_verdict.breach() == Some(breach) && its_verdict.ratio() >= least_ratio {
                    (overrides, case, draws, verdict) = (trial, smaller, its_draws, its_verdict);
                    break;
                }
            }
        }
        if overrides == before {
            break;
        }
    }
    (case, verdict)
}
