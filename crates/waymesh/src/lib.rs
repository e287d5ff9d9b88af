//! A navmesh engine: it bakes levels into tiles and finds paths on them.
//!
//! This crate gathers Waymesh's libraries. The shared types are at its root, and each other library
//! is a module behind a feature of the same name, on by default.

pub use waymesh_core::*;
#[cfg(feature = "detour")]
pub use waymesh_detour as detour;
#[cfg(feature = "import")]
pub use waymesh_import as import;
#[cfg(feature = "query")]
pub use waymesh_query as query;
