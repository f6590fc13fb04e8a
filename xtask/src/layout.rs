//! Where the C compiler puts every field of the header's structs.

use std::fmt::Write;
use std::fs;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use crate::c_tests::compiler;
use crate::tool::{Run, command, root, scratch};

/// The fields of ABI 1 on 64-bit systems. Lines may be added to it, and never changed.
const FROZEN: &str = "tests/abi/layout.txt";

/// A line `Struct size` for each struct, and `Struct.field offset size` for each field.
pub fn measure() -> Result<String> {
    let header = fs::read_to_string(root().join("include/heft.h"))?;
    let header = Regex::new("//.*")?.replace_all(&header, "");
    let field = Regex::new(r"(\w+)(?:\[\w+\])?;")?;
    let mut program = String::from("#include <heft.h>\n#include <stdio.h>\nint main(void) {\n");
    for found in Regex::new(r"typedef (?:struct|union) (\w+) \{([^}]*)\}")?.captures_iter(&header) {
        let name = &found[1];
        writeln!(program, r#"printf("{name} %zu\n", sizeof({name}));"#)?;
        for (_, [field]) in field.captures_iter(&found[2]).map(|found| found.extract()) {
            let values = format!("offsetof({name}, {field}), sizeof((({name} *)0)->{field})");
            writeln!(program, r#"printf("{name}.{field} %zu %zu\n", {values});"#)?;
        }
    }
    let source = scratch("layout")?.join("layout.c");
    fs::write(&source, program + "}\n")?;
    compiler(&source).arg("-o").arg(source.with_extension("")).run()?;
    command(source.with_extension("")).read()
}

/// Fails if a field that programs may already rely on has moved or gone.
pub fn check_frozen() -> Result<()> {
    let now = measure()?;
    for line in fs::read_to_string(root().join(FROZEN))?.lines() {
        let (field, place) = line.split_once(' ').unwrap_or_default();
        ensure!(now.lines().any(|other| other == line), "{field} has left the offset and size ({place}) in {FROZEN}");
    }
    Ok(())
}
