//! The quick share of the laws, and checks of the laws and the generator themselves.
#![cfg(feature = "heft")]

mod faults;
mod ratchet;
mod scenes;
