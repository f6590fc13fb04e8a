//! Heft against Rapier. Each is built by itself, so that no cargo feature or flag of one reaches the other.

use std::path::PathBuf;

use anyhow::Result;

use crate::tool::{Run, cargo, command, target};

pub fn run(options: &[&str]) -> Result<()> {
    let is_threaded = options.chunks(2).any(|option| matches!(option, ["--threads", threads] if *threads != "1"));
    // Rapier is built for this very CPU, and Heft as it is shipped.
    let rapier = build(if is_threaded { "rapier-parallel" } else { "rapier" }, "-C target-cpu=native")?;
    command(build("heft", "")?).arg("compare").arg(rapier).args(options).run()
}

fn build(engine: &str, flags: &str) -> Result<PathBuf> {
    let folder = target().join("bench").join(engine);
    let arguments = ["build", "--release", "--manifest-path", "bench/Cargo.toml", "--features", engine, "--target-dir"];
    cargo().args(arguments).arg(&folder).env("RUSTFLAGS", flags).run()?;
    Ok(folder.join("release").join("heft-bench"))
}
