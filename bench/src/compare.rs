//! Runs the engines in turn, and prints them side by side.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use crate::trial::Outcome;
use crate::{quality, scenes};

/// A greater speed-up is cut off in the chart, so that the rest can be told apart.
const LONGEST_BAR: f64 = 6.0;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub fn run(rapier: &str, [names, threads, scale, rounds]: [&str; 4], chart: Option<&str>) -> Result<()> {
    let programs = [std::env::current_exe()?, rapier.into()];
    println!("| Scene | Heft | Rapier | Speed-up | Heft MB | Rapier MB | Heft quality (mean/worst) | Rapier quality |");
    println!("|---|--:|--:|--:|--:|--:|---|---|");
    let mut speed_ups = Vec::new();
    for name in names.split(',') {
        let scene = scenes::named(name, scale.parse()?).ok_or_else(|| format!("no scene is called {name}"))?;
        let mut best: [Option<Outcome>; 2] = [None, None];
        for _ in 0..rounds.parse()? {
            for (program, best) in programs.iter().zip(&mut best) {
                let outcome = trial(program, [name, threads, scale])?;
                *best = best.take().filter(|best| best.seconds < outcome.seconds).or(Some(outcome));
            }
        }
        let [Some(heft), Some(rapier)] = best else { return Err("at least one round is needed".into()) };
        let speed_up = rapier.seconds / heft.seconds;
        let [times, qualities] = [time as fn(&_, &_, &_) -> _, quality::describe]
            .map(|column| format!("{} | {}", column(name, &scene, &heft), column(name, &scene, &rapier)));
        println!(
            "| {name} | {times} | {speed_up:.2} | {:.1} | {:.1} | {qualities} |",
            heft.megabytes, rapier.megabytes
        );
        speed_ups.push((name, speed_up));
    }
    let mean = (speed_ups.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / speed_ups.len() as f64).exp();
    println!("\nGeometric mean of the speed-ups: {mean:.2}");
    Ok(chart.map_or(Ok(()), |path| std::fs::write(path, bar_chart(&speed_ups)))?)
}

fn trial(program: &Path, arguments: [&str; 3]) -> Result<Outcome> {
    let output = Command::new(program).arg("trial").args(arguments).output()?;
    if !output.status.success() {
        return Err(format!("{} failed: {}", program.display(), String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn time(_name: &str, scene: &scenes::Scene, outcome: &Outcome) -> String {
    if scene.rays.is_empty() {
        format!("{:.2} ms", 1.0e3 * outcome.seconds)
    } else {
        format!("{:.0} ns", 1.0e9 * outcome.seconds)
    }
}

fn bar_chart(speed_ups: &[(&str, f64)]) -> String {
    let unit = 420.0 / speed_ups.iter().map(|&(_, ratio)| ratio.min(LONGEST_BAR)).fold(1.0, f64::max);
    let (height, parity) = (28 * speed_ups.len() + 40, 100.0 + unit);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='600' height='{height}' \
         font-family='sans-serif' font-size='14'>\n\
         <rect width='100%' height='100%' fill='white'/>\n"
    );
    for (row, (name, ratio)) in speed_ups.iter().enumerate() {
        let (top, base, width) = (28 * row + 10, 28 * row + 25, ratio.min(LONGEST_BAR) * unit);
        svg += &format!(
            "<text x='92' y='{base}' text-anchor='end'>{name}</text>\
             <rect x='100' y='{top}' width='{width:.0}' height='20' fill='#3572a5'/>\
             <text x='{:.0}' y='{base}'>{ratio:.1}×</text>\n",
            106.0 + width
        );
    }
    let (foot, label) = (height - 28, height - 10);
    svg + &format!(
        "<path d='M{parity:.0} 4V{foot}' stroke='#c33' stroke-width='2'/>\
         <text x='{parity:.0}' y='{label}' text-anchor='middle' fill='#c33'>Rapier</text>\n</svg>\n"
    )
}
