//! The bodies of the fuzz targets. The test suite runs them too, on seeded bytes.

pub mod geometry;
pub mod mesh_asset;
pub mod recording;
