//! Heft in a real server: a throw-away copy of OpenSim with a module that builds scenes and judges them.

mod copy;
mod logs;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use self::copy::copy_tree;
pub use self::copy::copy_with_heft;
use crate::install::replace;
use crate::test::{Host, Outcome, heft_command, library};
use crate::tool::{Run, command, root};

/// Only a server that is stuck takes this long.
const TIME_LIMIT: Duration = Duration::from_secs(1200);
const MODULE: &str = "Heft.ServerTests.dll";
const NO_NAMESPACE: &str = "they need a network namespace, made by `unshare` and `ip`";

/// The C# tests. Under the old engines, the second region alone is on Heft.
pub fn test(host: &Host) -> Result<Outcome> {
    if !isolated().arg("true").works() {
        return Ok(Outcome::Skipped(NO_NAMESPACE.into()));
    }
    let server = Server::prepare(host, "server")?;
    replace(&root().join("tests/released/hinge.oar"), &server.folder.join("released.oar"))?;
    // The first run leaves an archive and a survey for the second to match.
    for engine in ["ubODE", "Heft", "BulletSim"] {
        server.run(engine, "")?;
    }
    check_recording(&server.folder.join("server.heft"), &["Table", "Pivot", "Test Owner"])?;
    check_recording(&server.folder.join("recent.heft"), &["Gnat", "Test Owner"])?;
    Ok(Outcome::Passed)
}

/// The scripted cases in a folder whose names match one of the patterns in `only`.
pub fn test_in_world(host: &Host, engine: &str, cases: &Path, only: &str) -> Result<Outcome> {
    if !isolated().arg("true").works() {
        return Ok(Outcome::Skipped(NO_NAMESPACE.into()));
    }
    let (cases, prelude) = (std::path::absolute(cases)?, root().join("tests/inworld/prelude.lsl"));
    let tests = format!("[Tests]\nCases = {}\nPrelude = {}\nOnly = {only}\n", cases.display(), prelude.display());
    Server::prepare(host, "inworld")?.run(engine, &tests).map(|()| Outcome::Passed)
}

/// A server's recording must replay bit for bit, and name its objects and their owners.
fn check_recording(recording: &Path, names: &[&str]) -> Result<()> {
    heft_command().arg("replay").arg(recording).run()?;
    let page = recording.with_extension("html");
    heft_command().arg("view").arg(recording).arg("--output").arg(&page).run()?;
    let page = fs::read_to_string(page)?;
    ensure!(names.iter().all(|name| page.contains(&format!("{name:?}"))), "{} lacks names", recording.display());
    Ok(())
}

/// OpenSim listens on every address whatever its settings say, so it runs with no network but loopback.
fn isolated() -> Command {
    let mut unshare = command("unshare");
    unshare.args(["--map-root-user", "--net", "sh", "-c", r#"ip link set lo up && exec "$@""#, "sh"]);
    unshare
}

struct Server<'a> {
    host: &'a Host,
    folder: PathBuf,
}

impl<'a> Server<'a> {
    fn prepare(host: &'a Host, name: &str) -> Result<Self> {
        let folder = copy_with_heft(host, &library()?, name)?;
        copy_tree(&root().join("tests/csharp/server/settings"), &folder)?;
        let built = host.dotnet.build("tests/csharp/server/Heft.ServerTests.csproj", Some(&host.bin))?;
        replace(&built.join(MODULE), &folder.join(MODULE))?;
        Ok(Self { host, folder })
    }

    /// Starts it with empty regions and these further settings, and reports what the module and the logs say.
    fn run(&self, engine: &str, settings: &str) -> Result<()> {
        // BulletSim refuses any mesher but its own.
        let mesher = if engine == "BulletSim" { "Meshmerizer" } else { "ubODEMeshmerizer" };
        let settings = format!("[Startup]\nphysics = {engine}\nmeshing = {mesher}\n{settings}");
        fs::write(self.folder.join("config/Run.ini"), settings)?;
        for name in ["OpenSim.db", "OpenSim.log", "results.txt"] {
            fs::write(self.folder.join(name), "")?;
        }
        let ended_well = self.serve()?;
        let results = fs::read_to_string(self.folder.join("results.txt"))?;
        print!("on {engine}:\n{results}");
        let (faults, logs) = (logs::physics_faults(&self.folder)?, self.folder.display());
        ensure!(results.ends_with(" 0 failed\n"), "the tests failed: see the logs in {logs}");
        ensure!(faults.is_empty(), "the logs in {logs} have faults of physics:\n{}", faults.join("\n"));
        ensure!(ended_well, "the server crashed as it shut down: see the logs in {logs}");
        Ok(())
    }

    fn serve(&self) -> Result<bool> {
        let console = File::create(self.folder.join("console.log"))?;
        let mut server = isolated();
        server.current_dir(&self.folder).arg(self.host.dotnet.program()).args(["OpenSim.dll", "-console=basic"]);
        let mut server = server.stdin(Stdio::piped()).stdout(console.try_clone()?).stderr(console).spawn()?;
        let started = Instant::now();
        while started.elapsed() < TIME_LIMIT {
            if let Some(status) = server.try_wait()? {
                return Ok(status.success());
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        server.kill()?;
        bail!("the server in {} did not finish in {TIME_LIMIT:?}", self.folder.display())
    }
}
