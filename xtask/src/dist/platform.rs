//! The platforms of a release, and the tools that build for each.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::tool::{Run, cargo, command, target};

/// Linux builds need no glibc newer than 2.17, the oldest that Rust supports.
const GLIBC_MINOR: u32 = 17;
const ZIG_PACKAGES: [&str; 2] = ["ziglang==0.14.1", "cargo-zigbuild==0.24.1"];
const MINGW: &str = "x86_64-w64-mingw32-gcc";

#[derive(PartialEq)]
pub enum System {
    Linux,
    Windows,
    Mac,
}

#[derive(PartialEq)]
pub struct Platform {
    /// The system and the CPU, as the shim spells it.
    pub name: &'static str,
    pub triple: &'static str,
    pub system: System,
}

pub static PLATFORMS: [Platform; 5] = [
    Platform { name: "linux-x86_64", triple: "x86_64-unknown-linux-gnu", system: System::Linux },
    Platform { name: "windows-x86_64", triple: "x86_64-pc-windows-gnu", system: System::Windows },
    Platform { name: "linux-arm64", triple: "aarch64-unknown-linux-gnu", system: System::Linux },
    Platform { name: "macos-arm64", triple: "aarch64-apple-darwin", system: System::Mac },
    Platform { name: "macos-x86_64", triple: "x86_64-apple-darwin", system: System::Mac },
];

impl Platform {
    pub fn named(name: &str) -> Result<&'static Self> {
        let names = || PLATFORMS.each_ref().map(|platform| platform.name).join(" ");
        let found = PLATFORMS.iter().find(|platform| platform.name == name);
        found.with_context(|| format!("`{name}` is no platform; the platforms are: {}", names()))
    }

    /// Its path in the SDK.
    pub fn shared_library(&self) -> &'static str {
        match self.system {
            System::Linux => "lib/libheft.so",
            System::Windows => "bin/heft.dll",
            System::Mac => "lib/libheft.dylib",
        }
    }

    /// Its name in OpenSim's `lib64`.
    pub fn library_in_opensim(&self) -> String {
        let (_, file) = self.shared_library().split_once('/').unwrap_or_default();
        let (_, cpu) = self.name.split_once('-').unwrap_or_default();
        file.replace('.', &format!("-{cpu}."))
    }

    pub fn build_folder(&self, profile: &str) -> PathBuf {
        target().join(self.triple).join(if profile == "dev" { "debug" } else { profile })
    }

    /// Fails if a Linux binary names a symbol version that an old glibc lacks.
    pub fn check_glibc(&self, binary: &Path) -> Result<()> {
        if self.system != System::Linux {
            return Ok(());
        }
        let bytes = fs::read(binary)?;
        let versions = bytes.split(|&byte| byte == 0).filter_map(|text| text.strip_prefix(b"GLIBC_2."));
        let minors = versions.filter_map(|rest| str::from_utf8(rest).ok()?.split('.').next()?.parse::<u32>().ok());
        let newest = minors.max().with_context(|| format!("{} names no glibc version", binary.display()))?;
        ensure!(newest <= GLIBC_MINOR, "{} needs glibc 2.{newest}", binary.display());
        Ok(())
    }
}

/// The means to build for one platform. MinGW links for Windows, and Zig for the others.
pub struct Toolchain {
    platform: &'static Platform,
    /// A search path that has Zig and `cargo-zigbuild`.
    zig: Option<OsString>,
    builds_std: bool,
}

impl Toolchain {
    /// Fails with what is missing, and how to get it.
    pub fn find(platform: &'static Platform) -> Result<Self> {
        let triple = platform.triple;
        let folder = |name| command("rustc").args(["--print", name, "--target", triple]).read();
        let builds_std = !Path::new(folder("target-libdir")?.trim()).exists();
        let has_source = Path::new(folder("sysroot")?.trim()).join("lib/rustlib/src/rust/library").exists();
        ensure!(!builds_std || has_source, "its standard library is missing: run `rustup target add {triple}`");
        if platform.system != System::Windows {
            return Ok(Self { platform, zig: Some(zig()?), builds_std });
        }
        ensure!(command(MINGW).arg("--version").works(), "{MINGW} is missing: install gcc-mingw-w64-x86-64");
        ensure!(command("zip").arg("-v").works(), "zip is missing");
        Ok(Self { platform, zig: None, builds_std })
    }

    /// `cargo build` or `cargo rustc`, for Heft on this platform.
    pub fn cargo(&self, action: &str, profile: &str) -> Command {
        let mut cargo = cargo();
        if let Some(path) = &self.zig {
            let unset: Vec<OsString> = cargo.get_envs().map(|(name, _)| name.to_owned()).collect();
            cargo = command("cargo-zigbuild");
            unset.iter().fold(cargo.env("PATH", path), Command::env_remove);
        }
        let triple = match self.platform.system {
            System::Linux => format!("{}.2.{GLIBC_MINOR}", self.platform.triple),
            _ => self.platform.triple.into(),
        };
        cargo.args([action, "--locked", "--package", "heft", "--profile", profile, "--target", &triple]);
        if self.builds_std {
            cargo.args(["-Z", "build-std=std,panic_unwind"]).env("RUSTC_BOOTSTRAP", "1");
        }
        cargo
    }
}

/// Takes Zig from the path. Without it, has pip put it under `target`.
fn zig() -> Result<OsString> {
    let (prefix, usual) = (target().join("zig"), env::var_os("PATH").unwrap_or_default());
    let path = env::join_paths(env::split_paths(&usual).chain([prefix.join("bin"), prefix.join("ziglang")]))?;
    let works = |program, argument| command(program).env("PATH", &path).arg(argument).works();
    let is_there = || works("zig", "version") && works("cargo-zigbuild", "--version");
    if !is_there() {
        println!("Installing Zig");
        command("python3").args(["-m", "pip", "install", "--target"]).arg(&prefix).args(ZIG_PACKAGES).works();
    }
    ensure!(is_there(), "`zig` and `cargo-zigbuild` are not on the path, and pip could not install them");
    Ok(path)
}
