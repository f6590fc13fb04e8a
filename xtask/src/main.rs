//! The project's chores: `cargo xtask help` lists them.

mod bindings;
mod tool;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask COMMAND

  bindings [--check]       generate the C header and the C# declarations, or fail if they are stale";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match *arguments.iter().map(String::as_str).collect::<Vec<_>>() {
        ["bindings"] => bindings::write(),
        ["bindings", "--check"] => bindings::check(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("{USAGE}"),
    }
}
