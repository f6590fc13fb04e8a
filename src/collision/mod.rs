//! Shapes and the questions that can be asked of them, with or without a world.
