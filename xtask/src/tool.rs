//! Paths in the checkout, and running other programs.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout")
}

/// Where Cargo builds.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// An empty folder for one job's files.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = target().join("xtask").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A command that starts at the top of the checkout.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

/// The Cargo that started this program.
pub fn cargo() -> Command {
    let mut cargo = command(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    // What Cargo tells this program about its package would make build scripts run again.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_PKG_")) {
        cargo.env_remove(name);
    }
    cargo
}

/// Ways to run a command that turn its failure into an error.
pub trait Run {
    /// Shows its output.
    fn run(&mut self) -> Result<()>;
    /// Returns its standard output.
    fn read(&mut self) -> Result<String>;
    /// Whether it can be started and succeeds. Its output is dropped.
    fn works(&mut self) -> bool;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start {}", self.get_program().display()))?;
        ensure!(status.success(), "{self:?} failed with {status}");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start {}", self.get_program().display()))?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        ensure!(output.status.success(), "{self:?} failed with {}\n{text}", output.status);
        Ok(text)
    }

    fn works(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}

/// The Cargo profile of what is installed and released.
pub const SHIPPED_PROFILE: &str = "dist";

/// Builds the shared library with a Cargo profile, as `cargo build` does, and says where it is.
pub fn build_library(profile: &str) -> Result<PathBuf> {
    build(&["build"], profile)
}

/// The same without the Rust library, beside which Cargo would leave out link-time optimisation.
pub fn build_library_alone(profile: &str) -> Result<PathBuf> {
    build(&["rustc", "--crate-type", "cdylib"], profile)
}

fn build(action: &[&str], profile: &str) -> Result<PathBuf> {
    cargo().args(action).args(["--package", "heft", "--lib", "--profile", profile]).run()?;
    let folder = if profile == "dev" { "debug" } else { profile };
    Ok(target().join(folder).join(format!("{DLL_PREFIX}heft{DLL_SUFFIX}")))
}
