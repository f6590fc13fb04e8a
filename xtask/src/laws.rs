//! The laws of mechanics on generated scenes. Each engine is built by itself, as for the benchmark.

use std::process::Command;

use anyhow::{Result, bail};
use clap::Args;

use crate::test::profile_or;
use crate::tool::{Run, cargo, target};

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Options {
    /// For the program in laws/, but for `--engine NAME`
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(Options { mut arguments }: Options) -> Result<()> {
    let engine = match arguments.iter().position(|argument| argument == "--engine") {
        Some(place) => arguments.drain(place..arguments.len().min(place + 2)).nth(1).unwrap_or_default(),
        None => "heft".into(),
    };
    let (feature, profile) = match engine.to_lowercase().as_str() {
        "heft" => ("heft", profile_or("dev")),
        "rapier" => ("rapier", "release".into()),
        _ => bail!("--engine takes heft or rapier"),
    };
    let build = ["--quiet", "--no-default-features", "--features", feature, "--profile", &profile];
    in_laws("run").args(build).arg("--").args(arguments).run()
}

pub fn test() -> Result<()> {
    in_laws("test").run()
}

fn in_laws(action: &str) -> Command {
    let mut cargo = cargo();
    cargo.args([action, "--manifest-path", "laws/Cargo.toml", "--target-dir"]).arg(target());
    cargo
}
