//! Names the shared library, and embeds three.js in pages if `HEFT_THREE_JS` names its file.

use std::{env, fs, path::Path};

fn main() {
    name_library();
    embed_three();
}

/// Without it, a page loads the pinned version from the web.
fn embed_three() {
    let manifest = fs::read_to_string("package.json").expect("package.json is part of the package");
    let version = manifest.split("\"three\":").nth(1).and_then(|rest| rest.split('"').nth(1)).expect("three is pinned");
    println!("cargo::rustc-env=THREE_VERSION={version}");
    println!("cargo::rerun-if-changed=package.json");
    println!("cargo::rerun-if-env-changed=HEFT_THREE_JS");
    let source = env::var_os("HEFT_THREE_JS").filter(|path| !path.is_empty()).map_or(Vec::new(), |path| {
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read(&path).unwrap_or_else(|error| {
            println!("cargo::error=HEFT_THREE_JS names {}, which cannot be read: {error}", path.display());
            Vec::new()
        })
    });
    let embedded = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("three.js");
    fs::write(embedded, source).expect("the build folder can be written");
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
