//! Putting Heft into an OpenSim, and taking it out.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::dotnet::Dotnet;
use crate::tool::{Run, build_library_alone, root, scratch};

const SHIM: &str = "OpenSim.Region.PhysicsModule.Heft.dll";
const EXAMPLE_SETTINGS: &str = "Heft.ini.example";
/// Only the release archives bring this.
const LICENSES: &str = "Heft.LICENSES.txt";

/// Where the shim looks for the library, from `bin`.
pub fn library_place() -> PathBuf {
    let cpu = if ARCH == "aarch64" { "arm64" } else { ARCH };
    Path::new("lib64").join(format!("{DLL_PREFIX}heft-{cpu}{DLL_SUFFIX}"))
}

/// The absolute path of a built OpenSim's `bin`, given that folder or the one above it.
pub fn opensim_bin(given: &Path) -> Result<PathBuf> {
    let bin = [given.to_owned(), given.join("bin")]
        .into_iter()
        .find(|bin| bin.join("OpenSim.Region.Framework.dll").is_file());
    let bin = bin.with_context(|| format!("{} is not the bin folder of a built OpenSim", given.display()))?;
    Ok(std::path::absolute(bin)?)
}

/// The OpenSim that `OPENSIM_BIN` names, or else the one in the home folder.
pub fn usual_opensim() -> Result<PathBuf> {
    let at_home = || std::env::home_dir().unwrap_or_default().join("opensim/bin");
    opensim_bin(&std::env::var_os("OPENSIM_BIN").map_or_else(at_home, PathBuf::from))
}

/// Builds Heft and copies it into `bin`.
pub fn install(bin: &Path, profile: &str) -> Result<()> {
    let bin = opensim_bin(bin)?;
    copy_into(&bin, &build_library_alone(profile)?, &build_shim(&Dotnet::get()?, &bin)?)?;
    println!("Heft is installed in {}.", bin.display());
    println!("To use it, put this line under [Startup] in OpenSim.ini and restart:\n\n    physics = Heft");
    Ok(())
}

/// Compiles the shim against the OpenSim in `bin`, and frees it from that one's version number.
pub fn build_shim(dotnet: &Dotnet, bin: &Path) -> Result<PathBuf> {
    let compiled = dotnet.build("csharp-shim/Heft.csproj", Some(bin))?.join(SHIM);
    let unpin = dotnet.build("packaging/unpin/Heft.Unpin.csproj", None)?.join("Heft.Unpin.dll");
    let shim = scratch("shim")?.join(SHIM);
    dotnet.command().args([&unpin, &compiled, bin, &shim]).run()?;
    Ok(shim)
}

/// Copies all of Heft's files.
pub fn copy_into(bin: &Path, library: &Path, shim: &Path) -> Result<()> {
    replace(library, &bin.join(library_place()))?;
    replace(shim, &bin.join(SHIM))?;
    replace(&root().join("csharp-shim").join(EXAMPLE_SETTINGS), &bin.join(EXAMPLE_SETTINGS))
}

/// Copies by way of a rename, since writing into a library that a running server has mapped would crash it.
pub fn replace(from: &Path, to: &Path) -> Result<()> {
    let partial = to.with_extension("partial");
    let copy = || {
        fs::create_dir_all(to.with_file_name(""))?;
        fs::copy(from, &partial)?;
        fs::rename(&partial, to).inspect_err(|_| drop(fs::remove_file(&partial)))
    };
    copy().with_context(|| format!("cannot write {}", to.display()))
}

/// Removes what [`install`] or an archive put there.
pub fn uninstall(bin: &Path) -> Result<()> {
    let bin = opensim_bin(bin)?;
    let files = [bin.join(SHIM), bin.join(library_place()), bin.join(EXAMPLE_SETTINGS), bin.join(LICENSES)];
    for file in files.iter().filter(|file| file.exists()) {
        fs::remove_file(file).with_context(|| format!("cannot remove {}", file.display()))?;
        println!("removed {}", file.display());
    }
    println!("Heft is not in {} now. If OpenSim.ini says `physics = Heft`, name another engine there.", bin.display());
    Ok(())
}
