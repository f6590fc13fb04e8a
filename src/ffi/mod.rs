//! The C ABI. `cargo xtask bindings` turns these files into `include/heft.h` and the shim's declarations.
//!
//! Every entry point takes [`pointer::In`] and [`pointer::Out`] in place of raw pointers and runs inside
//! [`status::guard`]. It checks all its arguments, outputs included, before it changes anything.

// `no_mangle` counts as unsafe code. Pointers are followed only in `pointer`.
#![allow(unsafe_code)]
// Most constants are here for the header alone.
#![allow(dead_code)]

mod agent;
mod body;
mod body_def;
mod body_motion;
mod character;
mod collision;
mod compound;
mod draw;
mod drive;
mod fitting;
mod frame;
mod geometry;
mod handle;
mod hook;
mod inspect;
mod joint;
mod joint_motion;
mod library;
mod mesh_asset;
mod navigator;
mod pointer;
mod query;
mod record;
mod shape_handle;
mod state;
mod status;
mod tuning;
mod value;
mod vehicle;
mod world;
