//! C and C++ programs, built against the header and the shared library as a user would build them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tool::{Run, command, root, scratch};
use crate::{layout, released};

const EXAMPLE: &str = "examples/c/falling_box.c";

/// The compiler for a source file, with every warning an error.
pub fn compiler(source: &Path) -> Command {
    compiler_with("include", source)
}

fn compiler_with(headers: &str, source: &Path) -> Command {
    let is_c = source.extension().is_some_and(|extension| extension == "c");
    let (variable, default, standard) = if is_c { ("CC", "cc", "-std=c11") } else { ("CXX", "c++", "-std=c++17") };
    let mut compiler = command(std::env::var_os(variable).unwrap_or(default.into()));
    compiler.args([standard, "-g", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", headers]).arg(source);
    compiler
}

/// Builds and runs every program in `tests/c` and `examples/c`.
pub fn run(library: &Path) -> Result<()> {
    layout::check_frozen()?;
    let folder = scratch("c")?;
    for source in sources("tests/c")? {
        run_checked(&build(&source, library, &folder)?)?;
    }
    for source in sources("examples/c")?.iter().filter(|source| !source.ends_with(EXAMPLE)) {
        let program = build(source, library, &folder)?;
        let page = program.with_extension("html");
        command(&program).arg(&page).run()?;
        ensure!(fs::read_to_string(&page)?.contains("id=film"), "{} is no page", page.display());
    }
    released::check(library, &folder)?;
    check_example(library, &folder)
}

fn sources(folder: &str) -> Result<Vec<PathBuf>> {
    let mut sources: Vec<PathBuf> =
        fs::read_dir(root().join(folder))?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    sources.retain(|source| source.extension().is_some_and(|extension| extension == "c" || extension == "cpp"));
    sources.sort();
    Ok(sources)
}

/// Runs a program, and then again under valgrind if that is installed.
pub fn run_checked(program: &Path) -> Result<()> {
    command(program).run()?;
    let has_valgrind = command("valgrind").arg("--version").works();
    if has_valgrind {
        let options = ["--quiet", "--error-exitcode=1", "--leak-check=full", "--fair-sched=try"];
        let leaks = ["--show-leak-kinds=definite", "--errors-for-leak-kinds=definite"];
        command("valgrind").args(options).args(leaks).arg(program).read()?;
    }
    let name = program.file_name().unwrap_or_default().display();
    println!("{name} passed{}", if has_valgrind { ", under valgrind too" } else { "" });
    Ok(())
}

/// Builds a program into `folder`, against the shared library.
pub fn build(source: &Path, library: &Path, folder: &Path) -> Result<PathBuf> {
    build_against("include", source, library, folder)
}

/// The same with the header in another folder.
pub fn build_against(headers: &str, source: &Path, library: &Path, folder: &Path) -> Result<PathBuf> {
    let program = folder.join(source.file_stem().unwrap_or_default());
    let search_path = format!("-Wl,-rpath,{}", library.with_file_name("").display());
    compiler_with(headers, source).arg(library).args([&search_path, "-lm", "-pthread", "-o"]).arg(&program).run()?;
    Ok(program)
}

fn check_example(library: &Path, folder: &Path) -> Result<()> {
    let readme = fs::read_to_string(root().join("README.md"))?;
    let (_, rest) = readme.split_once("```c\n").context("the README has no C example")?;
    let shown = rest.split("```").next().unwrap_or_default();
    ensure!(shown == fs::read_to_string(root().join(EXAMPLE))?, "the README's C example differs from {EXAMPLE}");
    let output = command(build(Path::new(EXAMPLE), library, folder)?).read()?;
    ensure!(output.trim() == "The box rests at z = 0.50", "the README's C example printed: {output}");
    println!("the README's example passed");
    Ok(())
}
