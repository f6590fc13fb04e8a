//! Heft against its peers. Each is built by itself, so that no cargo feature or flag of one reaches the other.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::rig;
use crate::tool::{Run, cargo, command, target};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Options {
    #[command(subcommand)]
    rivals: Option<Rivals>,
    /// The scenes to run, with commas between. `own`, `box3d`, `jolt` and `cliffs` each stand for a suite
    #[arg(long, value_name = "A,B", default_value = "own")]
    scenes: String,
    /// The engines to compare with. Building Jolt takes CMake and a C++ compiler
    #[arg(long, value_name = "A,B", default_value = "rapier,box3d", value_delimiter = ',', num_args = 0..)]
    #[arg(value_parser = ["rapier", "box3d", "jolt"])]
    peers: Vec<String>,
    /// The threads that each engine may use
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: u32,
    /// A factor on the scenes' sizes
    #[arg(long, value_name = "F", default_value_t = 1.0)]
    scale: f64,
    /// The trials of each scene, of which the best counts
    #[arg(long, value_name = "N", default_value_t = 3)]
    rounds: u32,
    /// Draw the speed-ups in this file, or with no peers Heft's times
    #[arg(long, value_name = "SVG")]
    chart: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Rivals {
    /// Compare Heft with ubODE and BulletSim, in the OpenSim of OPENSIM_BIN or ~/opensim/bin
    Opensim(rig::Options),
}

pub fn run(options: &Options) -> Result<()> {
    if let Some(Rivals::Opensim(options)) = &options.rivals {
        return rig::bench(options);
    }
    let numbers = [options.threads.to_string(), options.scale.to_string(), options.rounds.to_string()];
    let mut compare = command(build("heft", "")?);
    compare.arg("compare").arg(&options.scenes).args(numbers).arg(options.chart.clone().unwrap_or_default());
    for peer in &options.peers {
        // Heft is built as it is shipped, and Rapier for this very CPU.
        let program = match (peer.as_str(), options.threads) {
            ("rapier", 1) => build("rapier", "-C target-cpu=native"),
            ("rapier", _) => build("rapier-parallel", "-C target-cpu=native"),
            (peer, _) => build(peer, ""),
        };
        compare.arg(peer).arg(program?);
    }
    compare.run()
}

fn build(engine: &str, flags: &str) -> Result<PathBuf> {
    let folder = target().join("bench").join(engine);
    let arguments = ["build", "--release", "--manifest-path", "bench/Cargo.toml", "--features", engine, "--target-dir"];
    cargo().args(arguments).arg(&folder).env("RUSTFLAGS", flags).run()?;
    Ok(folder.join("release").join("heft-bench"))
}
