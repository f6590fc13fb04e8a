//! `heft replay` and `heft view`.

use std::fs::File;
use std::io::{BufReader, IsTerminal};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use heft::physics::{Film, Replay, ReplayEvent};

use crate::profile::Profile;
use crate::{Outcome, create};

/// A page shows the last step, and the costliest of each of at most this many even stretches of the recording.
const MOST_FRAMES: u32 = 400;
const BAR_WIDTH: usize = 40;

type FileReplay = Replay<BufReader<File>>;

struct Run {
    replay: FileReplay,
    profile: Profile,
    ending: ReplayEvent,
    first_inexact_step: Option<u32>,
}

/// Runs a whole recording, and lets `look` see it after each step.
fn run(path: &Path, mut look: impl FnMut(&FileReplay, &Profile)) -> Outcome<Run> {
    let file = File::open(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?;
    let (size, shows_progress) = (file.metadata()?.len().max(1), std::io::stderr().is_terminal());
    let mut replay = Replay::new(BufReader::new(file)).map_err(|error| format!("{}: {error}", path.display()))?;
    let (mut profile, mut first_inexact_step, mut shown) = (Profile::default(), None, None);
    let ending = loop {
        let started = Instant::now();
        match replay.advance() {
            Ok(ReplayEvent::Step { seconds, is_exact }) => {
                profile.add(seconds, started.elapsed(), &replay.statistics());
                first_inexact_step = first_inexact_step.or((!is_exact).then_some(profile.steps));
            }
            ending => break ending,
        }
        look(&replay, &profile);
        let percent = (100 * replay.bytes_read() / size).min(100) as usize;
        if shows_progress && shown.replace(percent) != Some(percent) {
            eprint!("\r[{:<BAR_WIDTH$}] {percent}%", "#".repeat(percent * BAR_WIDTH / 100));
        }
    };
    if shown.is_some() {
        eprint!("\r{:1$}\r", "", BAR_WIDTH + 8);
    }
    let ending = ending.map_err(|error| format!("{}, after {} steps: {error}", path.display(), profile.steps))?;
    Ok(Run { replay, profile, ending, first_inexact_step })
}

impl Run {
    /// Says how the recording ended and whether the replay matched it, and returns the latter.
    fn conclude(&self) -> bool {
        let steps = self.profile.steps;
        match self.ending {
            ReplayEvent::Cut => say!("The file is cut short after {steps} steps, and was replayed up to the cut."),
            ReplayEvent::Full => say!("The recording reached its size limit after {steps} steps."),
            _ => {}
        }
        let ends_inexact = self.ending == ReplayEvent::End { is_exact: false };
        let Some(step) = self.first_inexact_step.or(ends_inexact.then_some(steps)) else {
            say!("The replay matches the recording bit for bit. State hash: {:016x}", self.replay.state_hash());
            return true;
        };
        let versions = (self.replay.engine_version().escape_debug(), env!("CARGO_PKG_VERSION"));
        say!(
            "The replay departs from the recording at step {step}. Heft {} recorded it, and this is {}.",
            versions.0,
            versions.1
        );
        false
    }
}

pub fn check(path: &Path) -> Outcome<ExitCode> {
    let run = run(path, |_, _| {})?;
    run.profile.print();
    Ok(if run.conclude() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn view(path: &Path, page: &Path) -> Outcome<()> {
    if matches!((path.canonicalize(), page.canonicalize()), (Ok(path), Ok(page)) if path == page) {
        return Err(format!("{} is the recording itself: name another page", page.display()).into());
    }
    let (mut works, mut film) = (Vec::new(), Film::default());
    let steps = run(path, |replay, profile| works.push((replay.statistics().work, profile.steps)))?.profile.steps;
    let stretches = works.chunks(steps.div_ceil(MOST_FRAMES).max(1) as usize);
    let shown: Vec<_> = stretches.filter_map(|stretch| Some(stretch.iter().max()?.1)).collect();
    let run = run(path, |replay, profile| {
        if profile.steps == steps || shown.binary_search(&profile.steps).is_ok() {
            replay.add_to_film(&mut film, profile.simulated_seconds as f32);
        }
    })?;
    if steps == 0 {
        run.replay.add_to_film(&mut film, 0.0);
    }
    run.conclude();
    let title = path.file_name().unwrap_or_default().to_string_lossy();
    film.write_page(&title, |user_data| run.replay.label(user_data).map(str::to_owned), create(page)?)?;
    say!("Wrote {}", page.display());
    Ok(())
}
