//! All of the project's tests, in the order of their dependencies.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::dotnet::Dotnet;
use crate::install::{library_place, replace, usual_opensim};
use crate::tool::{Run, build_library, cargo, root, scratch};
use crate::{bindings, c_tests, install, laws, layout, page_tests, rig, server};

/// What a part of the tests did, short of failing.
pub enum Outcome {
    Passed,
    Skipped(String),
}

#[derive(Args)]
#[command(after_help = "The tests read OPENSIM_BIN (else ~/opensim/bin), HEFT_PROFILE (the Cargo profile of the \
    library that C and C# test) and HEFT_SOAK_MINUTES (the simulated length of the shim's soak).")]
pub struct Options {
    /// The parts to run; by default all
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
    /// For rig and inworld: the checks or cases to run, with commas between, and * for any letters
    #[arg(long, value_name = "A,B", default_value = "*")]
    only: String,
    /// For rig and inworld: the engine to test, as in `physics =`
    #[arg(long, value_name = "NAME", default_value = "Heft")]
    engine: String,
    /// For inworld: a folder of cases, in place of tests/inworld/cases
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// For rig, server and inworld: compile the shim against another OpenSim than the one that runs it
    #[arg(long, value_name = "BIN")]
    compiled_against: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    Bindings,
    Rust,
    Laws,
    C,
    Page,
    Csharp,
    Shim,
    Rig,
    Server,
    Inworld,
}

/// A built OpenSim to test in.
pub struct Host {
    pub dotnet: Dotnet,
    pub bin: PathBuf,
    /// The `bin` that the shim is compiled against.
    pub compiled_against: PathBuf,
}

/// Runs the named parts, or all.
pub fn run(options: &Options) -> Result<()> {
    let mut skipped = Vec::new();
    for &part in Part::value_variants().iter().filter(|part| options.parts.is_empty() || options.parts.contains(part)) {
        let name = format!("{part:?}").to_lowercase();
        println!("== {name} tests");
        if let Outcome::Skipped(reason) = run_part(part, options)? {
            skipped.push(format!("!!!!!!!! SKIPPED the {name} tests: {reason}"));
        }
    }
    println!("All tests that ran have passed.");
    skipped.iter().for_each(|line| eprintln!("{line}"));
    Ok(())
}

fn run_part(part: Part, options: &Options) -> Result<Outcome> {
    let Options { only, engine, cases, .. } = options;
    let cases = cases.clone().unwrap_or_else(|| root().join("tests/inworld/cases"));
    match part {
        Part::Bindings => bindings::check().map(|()| Outcome::Passed),
        Part::Rust => {
            cargo().args(["test", "--package", "heft", "--package", "pool-model"]).run().map(|()| Outcome::Passed)
        }
        Part::Laws => laws::test().map(|()| Outcome::Passed),
        Part::C => c_tests::run(&library()?).map(|()| Outcome::Passed),
        Part::Page => page_tests::run(),
        Part::Csharp => native_layer(),
        Part::Shim => with_opensim(options, shim),
        Part::Rig => with_opensim(options, |host| rig::test(host, engine, only)),
        Part::Server => with_opensim(options, server::test),
        Part::Inworld => with_opensim(options, |host| server::test_in_world(host, engine, &cases, only)),
    }
}

/// The shared library to test, built as `cargo test` builds it unless `HEFT_PROFILE` names another profile.
pub fn library() -> Result<PathBuf> {
    build_library(&profile())
}

/// The `heft` command, built in the same way.
pub fn heft_command() -> Command {
    let mut heft = cargo();
    heft.args(["run", "--quiet", "--package", "heft", "--profile", &profile(), "--"]);
    heft
}

/// The Cargo profile of what is tested.
pub fn profile() -> String {
    profile_or("dev")
}

/// The profile that `HEFT_PROFILE` names, if it is set.
pub fn profile_or(usual: &str) -> String {
    std::env::var("HEFT_PROFILE").unwrap_or(usual.into())
}

fn with_dotnet(test: impl FnOnce(Dotnet) -> Result<Outcome>) -> Result<Outcome> {
    Dotnet::get().map_or_else(|error| Ok(Outcome::Skipped(error.to_string())), test)
}

fn with_opensim(options: &Options, test: impl FnOnce(&Host) -> Result<Outcome>) -> Result<Outcome> {
    let bin = match usual_opensim() {
        Err(error) if std::env::var_os("OPENSIM_BIN").is_none() => {
            return Ok(Outcome::Skipped(format!("{error}, and OPENSIM_BIN is not set")));
        }
        found => found?,
    };
    let compiled_against = install::opensim_bin(options.compiled_against.as_ref().unwrap_or(&bin))?;
    with_dotnet(|dotnet| test(&Host { dotnet, bin, compiled_against }))
}

/// A folder in which the library lies as it would in OpenSim's `bin`.
fn stage_library() -> Result<PathBuf> {
    let stage = scratch("stage")?;
    replace(&library()?, &stage.join(library_place()))?;
    Ok(stage)
}

fn native_layer() -> Result<Outcome> {
    with_dotnet(|dotnet| {
        let stage = stage_library()?;
        std::fs::write(stage.join("layout.txt"), layout::measure()?)?;
        let built = dotnet.build("tests/csharp/native/Heft.NativeTests.csproj", None)?;
        dotnet.command().arg(built.join("Heft.NativeTests.dll")).arg(stage).run()?;
        Ok(Outcome::Passed)
    })
}

fn shim(Host { dotnet, bin, .. }: &Host) -> Result<Outcome> {
    let stage = stage_library()?;
    let built = dotnet.build("tests/csharp/host/Heft.HostTests.csproj", Some(bin))?;
    let mut tests = dotnet.command();
    // Memory that the JIT keeps for a while would hide a leak from the soak.
    tests.env("DOTNET_JitHostMaxSlabCache", "0");
    tests.current_dir(&stage).arg(built.join("Heft.HostTests.dll")).args([&stage, bin.as_path(), root()]).run()?;
    Ok(Outcome::Passed)
}
