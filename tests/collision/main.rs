//! The collision library against closed forms and against parry.
//!
//! Seeded tests try `HEFT_CASES` cases each, or a few thousand if that is not set.

mod bad_geometry;
mod composites;
mod decomposition;
mod hulls;
mod meshes;
mod oracle;
mod pairs;
mod random;
mod rays;
mod shapes;
mod spaces;
mod surfaces;
