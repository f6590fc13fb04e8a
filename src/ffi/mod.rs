//! The C ABI. `cargo xtask bindings` turns these files into `include/heft.h` and the shim's declarations.
//!
//! Every entry point takes [`pointer::In`] and [`pointer::Out`] in place of raw pointers and runs inside
//! [`status::guard`]. It checks all its arguments, outputs included, before it changes anything.

// `no_mangle` counts as unsafe code. Pointers are followed only in `pointer`.
#![allow(unsafe_code)]
#![allow(dead_code)]

mod collision;
mod handle;
mod library;
mod pointer;
mod shape_handle;
mod status;
mod value;
