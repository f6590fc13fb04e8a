//! Heft in a real server: a throw-away copy of OpenSim with a module that builds scenes and judges them.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use crate::dotnet::Dotnet;
use crate::install::{build_shim, copy_into, replace};
use crate::test::{Outcome, heft_command, library};
use crate::tool::{Run, command, root, scratch};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const MODULE: &str = "Heft.ServerTests.dll";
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

/// OpenSim listens on every address whatever its settings say, so it runs with no network but loopback.
fn isolated(folder: &Path) -> Command {
    let mut unshare = command("unshare");
    unshare.current_dir(folder).args([
        "--map-root-user",
        "--net",
        "sh",
        "-c",
        r#"ip link set lo up && exec "$@""#,
        "sh",
    ]);
    unshare
}

/// Starts the server, and reports what the module found.
pub fn run(dotnet: &Dotnet, bin: &Path) -> Result<Outcome> {
    let folder = scratch("server")?;
    if !isolated(&folder).arg("true").works() {
        return Ok(Outcome::Skipped("they need a network namespace, made by `unshare` and `ip`".into()));
    }
    copy_server(bin, &folder)?;
    copy_tree(&root().join("tests/csharp/server/settings"), &folder)?;
    copy_into(&folder, &library()?, &build_shim(dotnet, bin)?)?;
    let built = dotnet.build("tests/csharp/server/Heft.ServerTests.csproj", Some(bin))?;
    replace(&built.join(MODULE), &folder.join(MODULE))?;

    // The first run leaves an archive and a survey for the second to match.
    for (engine, mesher) in [("ubODE", "ubODEMeshmerizer"), ("Heft", "Meshmerizer"), ("BulletSim", "Meshmerizer")] {
        fs::write(folder.join("config/Engine.ini"), format!("[Startup]\nphysics = {engine}\nmeshing = {mesher}\n"))?;
        fs::write(folder.join("OpenSim.db"), "")?;
        let (console, results) = (folder.join("console.log"), folder.join("results.txt"));
        fs::write(&results, "")?;
        serve(dotnet, &folder, &File::create(&console)?)?;
        let results = fs::read_to_string(results)?;
        print!("on {engine}: {results}");
        ensure!(results.ends_with(" 0 failed\n"), "the server tests failed: see {}", console.display());
    }
    check_recording(&folder.join("server.heft"))?;
    Ok(Outcome::Passed)
}

/// The server's recording must replay bit for bit, and name objects from before it started and from after.
fn check_recording(recording: &Path) -> Result<()> {
    heft_command().arg("replay").arg(recording).run()?;
    let page = recording.with_extension("html");
    heft_command().arg("view").arg(recording).arg("--output").arg(&page).run()?;
    let page = fs::read_to_string(page)?;
    ensure!(page.contains(r#""Table""#) && page.contains(r#""Pivot""#), "{} lacks names", recording.display());
    Ok(())
}

fn serve(dotnet: &Dotnet, folder: &Path, console: &File) -> Result<()> {
    let mut server = isolated(folder);
    server.arg(dotnet.program()).args(["OpenSim.dll", "-console=basic"]);
    let mut server = server.stdin(Stdio::piped()).stdout(console.try_clone()?).stderr(console.try_clone()?).spawn()?;
    let started = Instant::now();
    while server.try_wait()?.is_none() {
        if started.elapsed() > TIME_LIMIT {
            server.kill()?;
            bail!("the server in {} did not finish in {TIME_LIMIT:?}", folder.display());
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    Ok(())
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

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return replace(from, to);
    }
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy_tree(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}
