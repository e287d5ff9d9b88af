//! Agents that follow paths and avoid each other.
//!
//! Make a [`Crowd`], add agents, give them orders through [`AgentMut`], and [`step`](Crowd::step) it each
//! frame. Everything is Y-up and in the level's own units, and times are in seconds.

mod agent;
mod avoid;
mod crowd;
mod error;
mod event;
mod landings;
mod orders;
mod plan;
mod profile;
mod roster;
mod save;
mod settings;
mod step;
mod walker;

pub use agent::Agent;
pub use crowd::Crowd;
pub use error::CrowdError;
pub use event::{AgentState, Event, EventKind};
pub use orders::AgentMut;
pub use roster::AgentId;
pub use settings::{AgentSettings, Avoidance};
