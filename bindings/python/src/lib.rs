//! The extension module inside the Python package. `python/waymesh/_native.pyi` has its types.
//!
//! Points and arrays cross as they are. Options and the rarer answers cross as JSON, to and from `waymesh::script`.

mod agent;
mod arguments;
mod batches;
mod crowd;
mod errors;
mod following;
mod level;
mod navmesh;
mod path;
mod query;
mod tools;
mod work;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        agent::Agent,
        crowd::Crowd,
        errors::{OffMeshError, WaymeshError, WaymeshWarning},
        following::{Corridor, Search},
        level::Level,
        navmesh::NavMesh,
        path::Path,
        query::Query,
        tools::{EdgeGraph, check, run_command},
        world::World,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
