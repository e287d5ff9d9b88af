//! What the bindings for scripting languages share.
//!
//! Their callers describe things with plain objects, which name areas, layers and gates, and have points in the level's own
//! axes. Serde reads those into the options here, which names a key that is misspelt. Reports go back the same way.
//! The bindings' tests are this crate's.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod agent;
mod failure;
mod link;
mod query;
mod reports;
mod scene;
mod solid;
mod terms;
#[cfg(feature = "world")]
pub mod world;

pub use agent::{AgentOptions, FormationOptions, SettingsReport};
pub use failure::{Failure, Outcome, on_mesh};
pub use link::LinkOptions;
pub use query::{FilterOptions, QueryOptions, QuerySettings};
pub use reports::{CrossingReport, EventReport, NavMeshReport, PolygonReport};
pub use scene::SceneOptions;
pub use solid::{PoseOptions, SolidOptions};
pub use terms::Terms;
