//! The pages that Heft writes, tested in a real browser.

use std::env;
use std::path::Path;

use anyhow::Result;

use crate::c_tests;
use crate::dist::install_three;
use crate::test::{Outcome, library, profile};
use crate::tool::{Run, cargo, command, root, scratch};

/// Runs `tests/page` in the Chromium on the path.
pub fn run() -> Result<Outcome> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let places = |name| folders.iter().map(move |folder| folder.join(name));
    let mut browsers = ["chromium", "google-chrome", "chromium-browser"].into_iter().flat_map(places);
    let Some(browser) = browsers.find(|path| path.is_file()) else {
        return Ok(Outcome::Skipped("`chromium` is not on the path".into()));
    };
    if !root().join("node_modules/playwright-core").exists()
        && let Err(error) = install_three()
    {
        return Ok(Outcome::Skipped(format!("they need npm's packages: {error:#}")));
    }
    let (library, folder) = (library()?, scratch("page")?);
    cargo().args(["build", "--package", "heft", "--bin", "heft", "--profile", &profile()]).run()?;
    let pages = c_tests::build(Path::new("tests/page/pages.c"), &library, &folder)?;
    let programs = [("CHROMIUM", browser), ("HEFT", library.with_file_name("heft")), ("HEFT_PAGES", pages)];
    command("node").current_dir(folder).arg(root().join("tests/page/page.test.mjs")).envs(programs).run()?;
    Ok(Outcome::Passed)
}
