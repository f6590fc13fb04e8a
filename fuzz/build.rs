//! Compiles the sequences of C calls against the header.

fn main() {
    println!("cargo::rerun-if-changed=src/calls.c");
    cc::Build::new().file("src/calls.c").include("../include").warnings_into_errors(true).compile("calls");
}
