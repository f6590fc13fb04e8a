//! All of the project's tests, in the order of their dependencies.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::dotnet::Dotnet;
use crate::install::{library_place, opensim_bin, replace};
use crate::tool::{Run, build_library, cargo, root, scratch};
use crate::{bindings, c_tests, layout, page_tests, server};

/// What a part of the tests did, short of failing.
pub enum Outcome {
    Passed,
    Skipped(String),
}

type Part = (&'static str, fn() -> Result<Outcome>);

const PARTS: [Part; 7] = [
    ("bindings", || bindings::check().map(|()| Outcome::Passed)),
    ("rust", || cargo().args(["test", "--workspace"]).run().map(|()| Outcome::Passed)),
    ("c", || c_tests::run(&library()?).map(|()| Outcome::Passed)),
    ("page", page_tests::run),
    ("csharp", native_layer),
    ("shim", || with_opensim(shim)),
    ("server", || with_opensim(server::run)),
];

/// Runs the named parts, or all.
pub fn run(chosen: &[&str]) -> Result<()> {
    if let Some(unknown) = chosen.iter().find(|&&name| PARTS.iter().all(|part| part.0 != name)) {
        bail!("there are no `{unknown}` tests; the parts are: {}", PARTS.map(|part| part.0).join(" "));
    }
    let mut skipped = Vec::new();
    for (name, part) in PARTS.into_iter().filter(|part| chosen.is_empty() || chosen.contains(&part.0)) {
        println!("== {name} tests");
        if let Outcome::Skipped(reason) = part()? {
            skipped.push(format!("!!!!!!!! SKIPPED the {name} tests: {reason}"));
        }
    }
    println!("All tests that ran have passed.");
    skipped.iter().for_each(|line| eprintln!("{line}"));
    Ok(())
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
    std::env::var("HEFT_PROFILE").unwrap_or("dev".into())
}

fn with_dotnet(test: impl FnOnce(&Dotnet) -> Result<Outcome>) -> Result<Outcome> {
    Dotnet::get().map_or_else(|error| Ok(Outcome::Skipped(error.to_string())), |dotnet| test(&dotnet))
}

fn with_opensim(test: fn(&Dotnet, &Path) -> Result<Outcome>) -> Result<Outcome> {
    let bin = match std::env::var_os("OPENSIM_BIN") {
        Some(named) => opensim_bin(Path::new(&named))?,
        None => match opensim_bin(&std::env::home_dir().unwrap_or_default().join("opensim/bin")) {
            Ok(bin) => bin,
            Err(error) => return Ok(Outcome::Skipped(format!("{error}, and OPENSIM_BIN is not set"))),
        },
    };
    with_dotnet(|dotnet| test(dotnet, &bin))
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

fn shim(dotnet: &Dotnet, bin: &Path) -> Result<Outcome> {
    let stage = stage_library()?;
    let built = dotnet.build("tests/csharp/host/Heft.HostTests.csproj", Some(bin))?;
    let mut tests = dotnet.command();
    // Memory that the JIT keeps for a while would hide a leak from the soak.
    tests.env("DOTNET_JitHostMaxSlabCache", "0");
    tests.current_dir(&stage).arg(built.join("Heft.HostTests.dll")).args([&stage, bin, root()]).run()?;
    Ok(Outcome::Passed)
}
