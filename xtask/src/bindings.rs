//! Generates the C header and the C# declarations from `src/ffi`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use regex_lite::Regex;

use crate::tool::{root, scratch};

const HEADER: &str = "include/heft.h";
const DECLARATIONS: &str = "csharp-shim/Native/Api.g.cs";

/// Brings the committed files up to date.
pub fn write() -> Result<()> {
    for (path, text) in generate()? {
        if !is_current(path, &text) {
            fs::write(root().join(path), text)?;
            println!("wrote {path}");
        }
    }
    Ok(())
}

/// Fails if a committed file differs from what the Rust source gives.
pub fn check() -> Result<()> {
    for (path, text) in generate()? {
        ensure!(is_current(path, &text), "{path} is stale: run `cargo xtask bindings`");
    }
    Ok(())
}

fn is_current(path: &str, text: &str) -> bool {
    fs::read_to_string(root().join(path)).is_ok_and(|old| old.lines().eq(text.lines()))
}

fn generate() -> Result<[(&'static str, String); 2]> {
    let scratch = scratch("bindings")?;
    let source = scratch.join("ffi.rs");
    fs::write(&source, with_raw_pointers(&flatten(&root().join("src/ffi/mod.rs"))?)?)?;
    Ok([(HEADER, header(&source)?), (DECLARATIONS, declarations(&source, &scratch.join("Api.g.cs"))?)])
}

/// A module and its submodules as one text, without their tests.
fn flatten(file: &Path) -> Result<String> {
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let folder: PathBuf = if file.ends_with("mod.rs") { file.with_file_name("") } else { file.with_extension("") };
    let module = Regex::new(r"^(?:pub\S* )?mod (\w+);")?;
    let mut flat = String::new();
    for line in text.lines().take_while(|line| *line != "#[cfg(test)]") {
        if let Some(found) = module.captures(line) {
            let single = folder.join(&found[1]).with_extension("rs");
            flat += &flatten(&if single.exists() { single } else { folder.join(&found[1]).join("mod.rs") })?;
        } else if !line.starts_with("//!") && !line.starts_with("#![") {
            flat.extend([line, "\n"]);
        }
    }
    Ok(flat)
}

/// Spells the `In<T>` and `Out<T>` of parameters and fields as the pointers that they are, and `size_t` as the
/// `usize` that the C# generator knows.
fn with_raw_pointers(source: &str) -> Result<String> {
    let source = Regex::new(r"(: |<)size_t\b")?.replace_all(source, "${1}usize");
    let outputs = Regex::new(r": Out<([^<>]+)>")?.replace_all(&source, ": *mut $1");
    Ok(Regex::new(r": In<([^<>]+)>")?.replace_all(&outputs, ": *const $1").into_owned())
}

fn config() -> Result<cbindgen::Config> {
    cbindgen::Config::from_file(root().join("cbindgen.toml")).map_err(|error| anyhow!(error))
}

fn header(source: &Path) -> Result<String> {
    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config()?).with_src(source).generate()?.write(&mut text);
    // Every struct has a typedef, so only its definition needs the keyword.
    let untagged = |line: &str| match line.starts_with("typedef") {
        true => format!("{line}\n"),
        false => line.replace("struct Heft", "Heft").replace("union Heft", "Heft") + "\n",
    };
    let text: String = String::from_utf8(text)?.lines().map(untagged).collect();
    with_constants_under_their_types(&text, &fs::read_to_string(source)?)
}

/// cbindgen puts constants in a heap of their own, where nothing says which field or argument they are for.
fn with_constants_under_their_types(header: &str, source: &str) -> Result<String> {
    let mut blocks: Vec<String> = header.split("\n\n").map(str::to_owned).collect();
    let constant = Regex::new(r"pub const (HEFT_\w+): (Heft\w+) =")?;
    for (_, [name, kind]) in constant.captures_iter(source).map(|found| found.extract()) {
        let find = |blocks: &[String], start: &str, words: String| {
            let has = |block: &String| block.lines().any(|line| line.starts_with(start) && line.contains(&words));
            blocks.iter().position(has).with_context(|| format!("the header has no {start} of{words}"))
        };
        let definition = blocks.remove(find(&blocks, "#define", format!(" {name} "))?);
        let home = find(&blocks, "typedef", format!(" {kind};"))?;
        blocks[home] += &format!("\n{definition}");
    }
    Ok(blocks.join("\n\n"))
}

fn declarations(source: &Path, output: &Path) -> Result<String> {
    csbindgen::Builder::default()
        .input_extern_file(source)
        .always_included_types(config()?.export.include)
        .csharp_dll_name("heft")
        .csharp_namespace("OpenSim.Region.PhysicsModule.Heft.Native")
        .csharp_class_name("Api")
        .csharp_generate_const_filter(|name| name.starts_with("HEFT_"))
        .generate_csharp_file(output)
        .map_err(|error| anyhow!("{error}"))?;
    // The header is the reference, so the comments are not repeated.
    let text = fs::read_to_string(output)?.replace(" r#", " ");
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("///"));
    Ok(lines.flat_map(|line| [line.trim_end(), "\n"]).collect::<String>().trim_end().to_owned() + "\n")
}
