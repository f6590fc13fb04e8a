//! The rig: speed scenes and stress checks that drive any engine through OpenSim's own physics interface.

use std::path::Path;

use anyhow::{Context, Result};
use clap::Parser;
use serde::Serialize;

use crate::dotnet::Dotnet;
use crate::install::{replace, usual_opensim};
use crate::server::copy_with_heft;
use crate::test::{Host, Outcome, library, profile_or};
use crate::tool::{Run, SHIPPED_PROFILE, build_library_alone, command};

/// Only a hang takes this long, whatever the machine and the profile.
const CHECK_SECONDS: &str = "900";

// The rig reads these as JSON, in `Options.cs`.
#[derive(Parser, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Options {
    /// As in `physics =`. The last sets the exit status.
    #[arg(long = "engine", value_name = "A,B", value_delimiter = ',', default_value = "ubODE,BulletSim,Heft")]
    engines: Vec<String>,
    /// The timed scenes, with * for any letters; by default all, unless checks are named
    #[arg(long = "scene", value_name = "A,B", value_delimiter = ',')]
    scenes: Vec<String>,
    /// The stress checks, with * for any letters
    #[arg(long = "check", value_name = "A,B", value_delimiter = ',')]
    checks: Vec<String>,
    /// An ini setting; may be repeated
    #[arg(long = "set", value_name = "SECTION.KEY=VALUE", value_parser = setting)]
    settings: Vec<[String; 3]>,
    /// The seed of the scenes' chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: i32,
    /// A factor on the counts
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = positive)]
    scale: f32,
    /// Run everything this often, and add a table of the medians
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The seconds allowed for a trial
    #[arg(long, value_name = "S", value_parser = positive)]
    timeout: Option<f32>,
    /// Print every figure with its limit, in place of the tables
    #[arg(long)]
    json: bool,
    /// Make the checks gentle, to tell a fault of a check from one of the engine
    #[arg(long)]
    easy: bool,
    /// Leave out of the checks what depends on the machine's speed
    #[arg(long)]
    untimed: bool,
    /// Pace the frames by the clock, as the server does
    #[arg(long = "realtime")]
    real_time: bool,
    /// Show the engine's log
    #[arg(long)]
    verbose: bool,
}

fn setting(text: &str) -> Result<[String; 3]> {
    let (name, value) = text.split_once('=').context("it has no =")?;
    let (section, key) = name.split_once('.').context("it names no section")?;
    Ok([section, key, value].map(String::from))
}

fn positive(text: &str) -> Result<f32> {
    text.parse().ok().filter(|number: &f32| *number > 0.0 && number.is_finite()).context("it is no positive number")
}

/// The checks, without those that depend on the machine's speed.
pub fn test(host: &Host, engine: &str, only: &str) -> Result<Outcome> {
    if !cfg!(target_os = "linux") {
        return Ok(Outcome::Skipped("they measure processes as Linux does".into()));
    }
    let options = ["rig", "--engine", engine, "--check", only, "--untimed", "--timeout", CHECK_SECONDS];
    // A budget that is set does not follow the machine.
    let options = options.into_iter().chain(["--set", "Heft.WorkBudget=500000"]);
    run(host, &library()?, &Options::try_parse_from(options)?).map(|()| Outcome::Passed)
}

/// Anything that the rig can do, on the library as it is shipped.
pub fn bench(options: &Options) -> Result<()> {
    let bin = usual_opensim()?;
    let host = Host { dotnet: Dotnet::get()?, compiled_against: bin.clone(), bin };
    run(&host, &build_library_alone(&profile_or(SHIPPED_PROFILE))?, options)
}

fn run(host: &Host, library: &Path, options: &Options) -> Result<()> {
    let folder = copy_with_heft(host, library, "rig")?;
    let built = host.dotnet.build("tests/csharp/rig/Heft.Rig.csproj", Some(&host.bin))?;
    for name in ["Heft.Rig.dll", "Heft.Rig.runtimeconfig.json"] {
        replace(&built.join(name), &folder.join(name))?;
    }
    // The stack that OpenSim's start script asks for, and no core files from the engines that crash.
    let script = r#"ulimit -s 1048576; ulimit -c 0; exec "$@""#;
    let mut rig = command("sh");
    rig.current_dir(folder).args(["-c", script, "sh"]).arg(host.dotnet.program());
    rig.arg("Heft.Rig.dll").arg(serde_json::to_string(options)?).run()
}
