//! The project's chores: `cargo xtask help` lists them.

mod bench;
mod bindings;
mod c_tests;
mod dist;
mod dotnet;
mod install;
mod laws;
mod layout;
mod page_tests;
mod released;
mod rig;
mod server;
mod test;
mod tool;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Builds, tests and installs Heft
#[derive(Parser)]
#[command(bin_name = "cargo xtask", args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    chore: Option<Chore>,
}

#[derive(Subcommand)]
enum Chore {
    /// Run all tests, or some parts of them
    Test(test::Options),
    /// Build Heft and copy it into OpenSim's bin folder
    Install {
        /// OpenSim's bin folder
        bin: PathBuf,
        /// The Cargo profile of the library
        #[arg(long, value_name = "NAME", default_value = tool::SHIPPED_PROFILE)]
        profile: String,
    },
    /// Remove exactly those files
    Uninstall {
        /// OpenSim's bin folder
        bin: PathBuf,
    },
    /// Make the release archives in dist/
    Dist(dist::Options),
    /// Compare Heft with Rapier, Box3D and Jolt, or with OpenSim's engines
    Bench(bench::Options),
    /// Check the laws of mechanics on generated scenes
    Laws(laws::Options),
    /// Generate the C header and the C# declarations
    Bindings {
        /// Write nothing, and fail if they are stale
        #[arg(long)]
        check: bool,
    },
}

fn main() -> ExitCode {
    match run(Arguments::parse().chore) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(chore: Option<Chore>) -> Result<()> {
    match chore {
        Some(Chore::Test(options)) => test::run(&options),
        Some(Chore::Install { bin, profile }) => install::install(&bin, &profile),
        Some(Chore::Uninstall { bin }) => install::uninstall(&bin),
        Some(Chore::Dist(options)) => dist::run(&options),
        Some(Chore::Bench(options)) => bench::run(&options),
        Some(Chore::Laws(options)) => laws::run(options),
        Some(Chore::Bindings { check: true }) => bindings::check(),
        Some(Chore::Bindings { check: false }) => bindings::write(),
        None => Ok(Arguments::command().print_help()?),
    }
}
