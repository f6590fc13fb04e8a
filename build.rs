//! Names the shared library, fingerprints the engine, and embeds three.js in pages if `HEFT_THREE_JS` names its file.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    name_library();
    fingerprint_engine();
    embed_three();
}

/// Saved worlds hold the engine's structures as they lie, which only the same source can read.
fn fingerprint_engine() {
    let mut hasher = crc32fast::Hasher::new();
    for folder in ["src/math", "src/collision", "src/physics"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry.expect("the source can be listed").into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                let source = fs::read_to_string(path).expect("the source can be read");
                source.lines().for_each(|line| hasher.update(line.as_bytes()));
            }
        }
    }
    println!("cargo::rustc-env=ENGINE_FINGERPRINT={:08x}", hasher.finalize());
}

/// Without it, a page loads the pinned version from the web.
fn embed_three() {
    let manifest = fs::read_to_string("package.json").expect("package.json is part of the package");
    let version = manifest.split("\"three\":").nth(1).and_then(|rest| rest.split('"').nth(1)).expect("three is pinned");
    println!("cargo::rustc-env=THREE_VERSION={version}");
    println!("cargo::rerun-if-changed=package.json");
    println!("cargo::rerun-if-env-changed=HEFT_THREE_JS");
    let core = env::var_os("HEFT_THREE_JS").filter(|path| !path.is_empty()).map(PathBuf::from);
    let controls = core.as_ref().map(|core| core.with_file_name("../examples/jsm/controls/OrbitControls.js"));
    for (name, path, severity) in [("three.js", core, "error"), ("controls.js", controls, "warning")] {
        let source = path.map_or(Vec::new(), |path| {
            println!("cargo::rerun-if-changed={}", path.display());
            fs::read(&path).unwrap_or_else(|error| {
                println!("cargo::{severity}=HEFT_THREE_JS leads to {}, which cannot be read: {error}", path.display());
                Vec::new()
            })
        });
        let embedded = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join(name);
        fs::write(embedded, source).expect("the build folder can be written");
    }
}

/// So that programs record this name, and not the path that they linked against.
fn name_library() {
    println!("cargo::rerun-if-changed=build.rs");
    match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libheft.dylib"),
        Ok("linux" | "freebsd") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libheft.so"),
        _ => {}
    }
}
