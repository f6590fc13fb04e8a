//! The archives of a release: for each platform, one that unpacks over OpenSim's `bin`, and a C SDK.

mod platform;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::Value;

use self::platform::{PLATFORMS, Platform, System, Toolchain};
use crate::dotnet::Dotnet;
use crate::install::{build_shim, opensim_bin, replace, usual_opensim};
use crate::tool::{Run, SHIPPED_PROFILE, cargo, command, root, scratch};

const THREE: &str = "node_modules/three";

/// What all platforms' archives have in common.
struct Release {
    profile: String,
    has_command: bool,
    version: String,
    /// Cargo's description of every package in the build.
    packages: Vec<Value>,
    shim: PathBuf,
}

#[derive(Args)]
pub struct Options {
    /// The platforms to build for; by default all that this machine can
    #[arg(value_name = "PLATFORM", value_parser = Platform::named)]
    platforms: Vec<&'static Platform>,
    /// The OpenSim to compile the shim against, in place of OPENSIM_BIN or ~/opensim/bin
    #[arg(long, value_name = "BIN")]
    opensim: Option<PathBuf>,
    /// The Cargo profile
    #[arg(long, value_name = "NAME", default_value = SHIPPED_PROFILE)]
    profile: String,
    /// Leave the `heft` command out of the SDK
    #[arg(long)]
    no_command: bool,
}

/// Fills `dist/` for the named platforms, or for all that this machine can build.
pub fn run(options: &Options) -> Result<()> {
    let opensim = options.opensim.as_deref().map_or_else(usual_opensim, opensim_bin)?;
    let (release, chosen) = (Release::prepare(&opensim, &options.profile, !options.no_command)?, &options.platforms);
    let mut skipped = Vec::new();
    for platform in PLATFORMS.iter().filter(|platform| chosen.is_empty() || chosen.contains(platform)) {
        match Toolchain::find(platform) {
            Ok(toolchain) => release.package(platform, &toolchain)?,
            Err(error) if chosen.is_empty() => skipped.push(format!("!!!!!!!! SKIPPED {}: {error:#}", platform.name)),
            Err(error) => bail!("cannot build for {}: {error:#}", platform.name),
        }
    }
    skipped.iter().for_each(|line| eprintln!("{line}"));
    ensure!(skipped.len() < PLATFORMS.len(), "no platform could be built");
    Ok(())
}

/// Has npm install the pinned packages.
pub fn install_three() -> Result<()> {
    command("npm").args(["ci", "--no-audit", "--no-fund", "--ignore-scripts"]).read().map(drop)
}

impl Release {
    fn prepare(opensim: &Path, profile: &str, has_command: bool) -> Result<Self> {
        let metadata = cargo().args(["metadata", "--locked", "--format-version", "1"]).read()?;
        let packages: Vec<Value> =
            serde_json::from_value(serde_json::from_str::<Value>(&metadata)?["packages"].take())?;
        let heft = packages.iter().find(|package| package["name"] == "heft").context("Cargo does not list Heft")?;
        let version = heft["version"].as_str().unwrap_or_default().to_owned();
        install_three().context("the archives embed three.js, which comes from npm")?;
        let shim = build_shim(&Dotnet::get()?, opensim)?;
        Ok(Self { profile: profile.into(), has_command, version, packages, shim })
    }

    fn package(&self, platform: &Platform, toolchain: &Toolchain) -> Result<()> {
        println!("== {}", platform.name);
        let stage = scratch(&format!("dist-{}", platform.name))?;
        let sdk_name = format!("heft-{}-sdk-{}", self.version, platform.name);
        let (bin, sdk) = (stage.join("bin"), stage.join(&sdk_name));
        let licences = self.licences(platform)?;
        let library = self.stage_sdk(platform, toolchain, &sdk)?;
        fs::write(sdk.join("LICENSES.txt"), &licences)?;

        replace(&library, &bin.join("lib64").join(platform.library_in_opensim()))?;
        copy_to(&self.shim, &bin)?;
        copy_to(&root().join("csharp-shim/Heft.ini.example"), &bin)?;
        fs::write(bin.join("Heft.LICENSES.txt"), &licences)?;

        archive(platform, &format!("heft-{}-opensim-{}", self.version, platform.name), &bin, &bin)?;
        archive(platform, &sdk_name, &stage, &sdk)
    }

    /// Builds and lays out the SDK, and says where its shared library is.
    fn stage_sdk(&self, platform: &Platform, toolchain: &Toolchain, sdk: &Path) -> Result<PathBuf> {
        let three = root().join(THREE).join("build/three.module.min.js");
        let cargo = |action| {
            let mut cargo = toolchain.cargo(action, &self.profile);
            cargo.env("HEFT_THREE_JS", &three);
            cargo
        };
        let built = platform.build_folder(&self.profile);
        let system_libraries = built.join("system-libraries.txt");
        let print = format!("--print=native-static-libs={}", system_libraries.display());
        cargo("rustc").args(["--lib", "--crate-type", "cdylib,staticlib", "--", &print]).run()?;
        let library = sdk.join(platform.shared_library());
        replace(&built.join(library.file_name().unwrap_or_default()), &library)?;
        platform.check_glibc(&library)?;
        copy_to(&built.join("libheft.a"), &sdk.join("lib"))?;
        if platform.system == System::Windows {
            copy_to(&built.join("libheft.dll.a"), &sdk.join("lib"))?;
        }
        if self.has_command {
            cargo("build").args(["--bin", "heft"]).run()?;
            let name = if platform.system == System::Windows { "heft.exe" } else { "heft" };
            platform.check_glibc(&built.join(name))?;
            copy_to(&built.join(name), &sdk.join("bin"))?;
        }
        copy_to(&root().join("include/heft.h"), &sdk.join("include"))?;
        for example in files_under(&root().join("examples/c"))? {
            copy_to(&example, &sdk.join("examples"))?;
        }
        self.fill_templates(platform, fs::read_to_string(system_libraries)?.trim(), sdk)?;
        Ok(library)
    }

    fn fill_templates(&self, platform: &Platform, system_libraries: &str, sdk: &Path) -> Result<()> {
        let templates = root().join("packaging/sdk");
        for template in files_under(&templates)? {
            let text = fs::read_to_string(&template)?
                .replace("@VERSION@", &self.version)
                .replace("@SHARED_LIBRARY@", platform.shared_library())
                .replace("@SYSTEM_LIBRARIES@", system_libraries);
            let path = sdk.join(template.strip_prefix(&templates)?);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, text)?;
        }
        Ok(())
    }

    /// The licences of Heft and of all that is compiled into it.
    fn licences(&self, platform: &Platform) -> Result<String> {
        let arguments = ["tree", "--package", "heft", "--edges", "normal,no-proc-macro", "--prefix", "none"];
        let tree = cargo().args(arguments).args(["--target", platform.triple]).read()?;
        let mut text = String::from("Heft, and the Rust standard library in it, are under MIT OR Apache-2.0.\n");
        text += &licences_in("heft", root())?;
        for package in &self.packages {
            let [name, version, manifest] =
                ["name", "version", "manifest_path"].map(|key| package[key].as_str().unwrap_or_default());
            if name != "heft" && tree.lines().any(|line| line.split(' ').take(2).eq([name, &format!("v{version}")])) {
                text += &licences_in(name, &Path::new(manifest).with_file_name(""))?;
            }
        }
        Ok(text + &licences_in("three.js", &root().join(THREE))?)
    }
}

fn licences_in(name: &str, folder: &Path) -> Result<String> {
    let mut text = String::new();
    for file in entries(folder)? {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if file_name.to_uppercase().starts_with("LICENSE") && file.is_file() {
            text += &format!("\n======== {name}: {file_name}\n\n{}", fs::read_to_string(&file)?);
        }
    }
    ensure!(!text.is_empty(), "{name} has no licence file to ship");
    Ok(text)
}

fn copy_to(file: &Path, folder: &Path) -> Result<()> {
    replace(file, &folder.join(file.file_name().unwrap_or_default()))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.sort();
    Ok(paths)
}

fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    Ok(entries(path)?.iter().map(|entry| files_under(entry)).collect::<Result<Vec<_>>>()?.concat())
}

/// Packs `contents`, named from `base`. Folders are not listed, so that unpacking leaves their owners and modes alone.
fn archive(platform: &Platform, name: &str, base: &Path, contents: &Path) -> Result<()> {
    let (extension, program, options): (_, _, &[_]) = match platform.system {
        System::Windows => ("zip", "zip", &["-q", "-X"]),
        _ => ("tar.gz", "tar", &["--owner=0", "--group=0", "--numeric-owner", "-czf"]),
    };
    let packed = scratch("archive")?.join(format!("{name}.{extension}"));
    let files = files_under(contents)?;
    let names = files.iter().filter_map(|file| file.strip_prefix(base).ok());
    command(program).current_dir(base).args(options).arg(&packed).args(names).run()?;
    copy_to(&packed, &root().join("dist"))?;
    println!("wrote dist/{name}.{extension}");
    Ok(())
}
