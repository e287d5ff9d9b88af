//! Agents that follow paths and avoid each other.
//!
//! Make a [`Crowd`], add agents, give them orders through [`AgentMut`], and [`step`](Crowd::step) it each
//! frame. Everything is Y-up and in the level's own units, and times are in seconds.
//!
//! In each substep, `step` puts every agent's disc in a grid, `plan` serves path requests, `group` gives out places
//! and moves formations, `reservations` grants off-mesh links, and each agent's `controller` turns its path into a
//! preferred velocity. These steering rules in `avoid` then change that velocity, in order:
//!
//! | Rule | What it does |
//! |---|---|
//! | `unpiling` | Spreads out agents that were put inside each other |
//! | `wall_following` | Goes round agents that will not move, keeping to one side |
//! | `keep_right` | Keeps right in oncoming traffic, so that corridors form lanes |
//! | `sampling` | Picks the candidate velocity that passes neighbours best, several times a second |
//! | `priority` | Gives way to better priorities, and inherits them when pushed |
//! | `perturbation` | Tries other directions in a deadlock |
//! | `voronoi` | Closes no more than the agent's share of any gap. It is last, and rules out overlaps |
//!
//! `SteeringState::steer`, in `avoid/steering.rs`, applies all but the last. It runs only for an agent that has
//! neighbours to heed, and applies the second to the fourth only as often as it samples. `steer_alone` runs for the
//! other agents. The controller then limits the acceleration, and applies `voronoi`. Most substeps need none of this:
//! see `controller/cruising.rs` and `controller/activity.rs`.
//!
//! To add a rule, give it a file in `avoid/`, as `keep_right.rs` has, and call it from `steer`. It gets a
//! `SteeringInput` and the `Surroundings`, and may change only its own agent. Keep its state in
//! `SteeringState`, which is saved, so raise `REVISION` in `save/internals.rs` too.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod agent;
mod avoid;
mod controller;
mod crowd;
mod error;
mod event;
mod geometry;
mod group;
mod orders;
mod passage;
mod plan;
mod profile;
mod reservations;
mod roster;
mod save;
mod settings;
mod step;

pub use agent::Agent;
pub use crowd::Crowd;
pub use error::CrowdError;
pub use event::{AgentState, Event, EventKind};
pub use group::{Formation, FormationShape};
pub use orders::AgentMut;
pub use roster::AgentId;
pub use settings::{AgentSettings, Avoidance};
