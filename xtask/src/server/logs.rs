//! Finding trouble with physics in a server's logs.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;

/// The first lines of errors and exceptions that name physics or that broke a frame, and of native crashes.
pub fn physics_faults(folder: &Path) -> Result<Vec<String>> {
    let read = |name| fs::read(folder.join(name)).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let (log, console) = (read("OpenSim.log")?, read("console.log")?);
    let is_fault = Regex::new("^(ERROR|FATAL)|Exception")?;
    let is_physics = Regex::new(r"(?i)physics|\[(mesh\]|ode|ubode|bullets|heft\])|Failed on region")?;
    let (time, crash) = (r"(?m)^\d{4}-\d\d-\d\d \S+ ", ".*(panicked at|Unhandled exception|ODE INTERNAL ERROR).*");
    let (time, crash) = (Regex::new(time)?, Regex::new(crash)?);
    let entries = time.split(&log).filter(|entry| is_fault.is_match(entry) && is_physics.is_match(entry));
    let faults = entries.chain(crash.find_iter(&console).map(|found| found.as_str()));
    let lines: BTreeSet<_> = faults.filter_map(|fault| fault.lines().next()).collect();
    Ok(lines.into_iter().map(str::to_owned).collect())
}
