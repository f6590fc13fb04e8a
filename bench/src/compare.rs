//! Runs the engines in turn, and prints them side by side.

use std::error::Error;
use std::process::Command;

use crate::trial::Outcome;
use crate::{chart, quality, scenes};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `peers` has the name and then the program of each.
pub fn run(peers: &[&str], [names, threads, scale, rounds]: [&str; 4], chart: Option<&str>) -> Result<()> {
    let heft = std::env::current_exe()?.to_string_lossy().into_owned();
    let engines = [&[["heft", heft.as_str()]], peers.as_chunks::<2>().0].concat();
    // On one thread, the CPU's time leaves out what other processes took.
    let time = |outcome: &Outcome| if threads == "1" { outcome.cpu_seconds } else { outcome.seconds };
    println!("| Scene | Engine | Time | Heft's speed-up | CPU over time | MB | Quality, in mm as mean/worst |");
    println!("|---|---|--:|--:|--:|--:|---|");
    let (mut speed_ups, mut least, mut times) = (vec![Vec::new(); engines.len()], Vec::new(), Vec::new());
    for name in scenes::expand(names) {
        let scene = scenes::named(name, scale.parse()?)?;
        let mut best: Vec<Option<Outcome>> = engines.iter().map(|_| None).collect();
        for _ in 0..rounds.parse()? {
            for ([_, program], best) in engines.iter().zip(&mut best) {
                let outcomes = trial(program, [name, threads, scale])?.into_iter().chain(best.take());
                *best = outcomes.min_by(|a, b| time(a).total_cmp(&time(b)));
            }
        }
        let (mut own, mut ratios) = (None, Vec::new());
        for (index, outcome) in best.iter().enumerate().filter_map(|(index, best)| Some((index, best.as_ref()?))) {
            let (quality, seconds) = (quality::judge(&scene, outcome), time(outcome));
            let speed_up = own.filter(|_| quality.is_valid).map(|own| seconds / own);
            own = if index == 0 { quality.is_valid.then_some(seconds) } else { own };
            speed_ups[index].extend(speed_up);
            ratios.extend(speed_up);
            println!(
                "| {name} | {} | {} | {} | {:.2} | {:.1} | {}{} |",
                engines[index][0],
                if scene.rays.is_empty() {
                    format!("{:.3} ms", 1.0e3 * seconds)
                } else {
                    format!("{:.0} ns", 1.0e9 * seconds)
                },
                speed_up.map_or(String::new(), |ratio| format!("{ratio:.2}")),
                outcome.cpu_seconds / seconds,
                outcome.megabytes,
                if quality.is_valid { "" } else { "**does not count**: " },
                quality.words,
            );
        }
        least.extend(ratios.into_iter().reduce(f64::min).map(|ratio| (name, ratio)));
        times.extend(own.map(|seconds| (name, 1.0e3 * seconds)));
    }
    for ([peer, _], ratios) in engines.iter().zip(speed_ups).filter(|(_, ratios)| !ratios.is_empty()) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("\nOver {peer}, the geometric mean of {} speed-ups is {mean:.2}.", ratios.len());
    }
    let picture = if peers.is_empty() { chart::milliseconds(&times) } else { chart::speed_ups(&least) };
    Ok(chart.map_or(Ok(()), |path| std::fs::write(path, picture))?)
}

/// None if the engine cannot run the scene.
fn trial(program: &str, arguments: [&str; 3]) -> Result<Option<Outcome>> {
    let output = Command::new(program).arg("trial").args(arguments).output()?;
    if !output.status.success() {
        return Err(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    // An engine may print warnings of its own.
    let outcome = output.stdout.split(|&byte| byte == b'\n').find_map(|line| serde_json::from_slice(line).ok());
    Ok(outcome.ok_or(format!("{program} gave no outcome"))?)
}
