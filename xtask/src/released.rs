//! The promise to C programs: what was written against the released header builds, and what was built with it runs.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;

use crate::c_tests::{build_against, compiler, run_checked};
use crate::tool::{Run, root};

const RELEASED: &str = "tests/released";

/// Runs the program built with either header, on today's library.
pub fn check(library: &Path, folder: &Path) -> Result<()> {
    check_declarations(library, folder)?;
    for headers in [RELEASED, "include"] {
        run_checked(&build_against(headers, &root().join(RELEASED).join("program.c"), library, folder)?)?;
    }
    println!("the program for the released header passed");
    Ok(())
}

/// Repeats each released function and constant after today's header, so that the compiler objects to any change, and
/// the linker to any function that is gone.
fn check_declarations(library: &Path, folder: &Path) -> Result<()> {
    let header = fs::read_to_string(root().join(RELEASED).join("heft.h"))?;
    let header = Regex::new("//.*")?.replace_all(&header, "");
    let (mut program, mut names) = (String::from("#include <heft.h>\n"), String::new());
    for found in Regex::new(r"(?m)^\w[\w ]*[ *](heft_\w+)\([^;{]*\);")?.captures_iter(&header) {
        // The first line fails if today's header lacks the name.
        writeln!(program, "_Static_assert(sizeof &{}, \"\");\n{}", &found[1], &found[0])?;
        writeln!(names, "(Any){},", &found[1])?;
    }
    for (_, [name, value]) in Regex::new(r"(?m)^#define (HEFT_\w+) (.+)")?.captures_iter(&header).map(|c| c.extract()) {
        // Limits may rise, as the minor version does.
        let relation = if name == "HEFT_ABI_MINOR" || name.starts_with("HEFT_MAX_") { ">=" } else { "==" };
        writeln!(program, "_Static_assert({name} {relation} {value}, \"{name} has changed\");")?;
    }
    writeln!(program, "typedef void (*Any)(void);\nAny all[] = {{\n{names}}};\nint main(void) {{ return 0; }}")?;
    let source = folder.join("declarations.c");
    fs::write(&source, program)?;
    // Comparing floats is no constant expression to a pedant.
    compiler(&source).args(["-Wno-pedantic", "-o"]).arg(source.with_extension("")).arg(library).run()
}
