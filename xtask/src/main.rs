//! The project's chores: `cargo xtask help` lists them.

mod bench;
mod bindings;
mod c_tests;
mod dist;
mod dotnet;
mod install;
mod layout;
mod page_tests;
mod released;
mod server;
mod test;
mod tool;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask COMMAND

  test [PART]...                run all tests, or some of: bindings rust c page csharp shim server
  install BIN [--profile NAME]  build Heft and copy it into OpenSim's bin folder
  uninstall BIN                 remove exactly those files
  dist [PLATFORM]...            make the release archives in dist/: --opensim BIN --profile NAME --no-command
  bench [OPTION VALUE]...       compare Heft with Rapier: --scenes A,B --threads N --scale F --rounds N --chart SVG
  bindings [--check]            generate the C header and the C# declarations, or fail if they are stale

The tests read OPENSIM_BIN (else ~/opensim/bin), HEFT_PROFILE (the Cargo profile of the library that C and C# test)
and HEFT_SOAK_MINUTES (the simulated length of the shim's soak).";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match *arguments {
        ["test", ref parts @ ..] => test::run(parts),
        ["install", bin] => install::install(Path::new(bin), "release"),
        ["install", bin, "--profile", profile] => install::install(Path::new(bin), profile),
        ["uninstall", bin] => install::uninstall(Path::new(bin)),
        ["dist", ref arguments @ ..] => dist::run(arguments),
        ["bench", ref options @ ..] => bench::run(options),
        ["bindings"] => bindings::write(),
        ["bindings", "--check"] => bindings::check(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("cannot do `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}
