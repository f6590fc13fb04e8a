//! A throw-away copy of OpenSim's programs and stock data.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::install::{build_shim, copy_into, replace};
use crate::test::Host;
use crate::tool::scratch;

/// What a server needs besides the programs in `bin`. Nothing of its owner's settings or data is among it.
const STOCK: [&str; 11] = [
    "lib64",
    "runtimes",
    "assets",
    "inventory",
    "data",
    "openmetaverse_data",
    "Library",
    "OpenSimDefaults.ini",
    "config-include/Standalone.ini",
    "config-include/storage/SQLiteStandalone.ini",
    "OpenSim.runtimeconfig.json",
];

/// Makes one in the scratch folder of that name, with Heft installed.
pub fn copy_with_heft(host: &Host, library: &Path, name: &str) -> Result<PathBuf> {
    let folder = scratch(name)?;
    copy_server(&host.bin, &folder)?;
    copy_into(&folder, library, &build_shim(&host.dotnet, &host.compiled_against)?)?;
    Ok(folder)
}

fn copy_server(bin: &Path, folder: &Path) -> Result<()> {
    for entry in fs::read_dir(bin)? {
        let path = entry?.path();
        if path
            .extension()
            .is_some_and(|kind| ["dll", "so", "config", "linux", "xml", "dat"].iter().any(|wanted| kind == *wanted))
        {
            copy_tree(&path, &folder.join(path.strip_prefix(bin)?))?;
        }
    }
    STOCK
        .iter()
        .filter(|name| bin.join(name).exists())
        .try_for_each(|name| copy_tree(&bin.join(name), &folder.join(name)))
}

/// Copies a file, or a folder with all in it.
pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return replace(from, to);
    }
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy_tree(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}
