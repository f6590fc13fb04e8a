//! Shapes and the questions that can be asked of them, with or without a world.

mod tree;

pub use tree::Tree;
