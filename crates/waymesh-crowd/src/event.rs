//! What agents are doing, and what has just happened to them.

use serde::{Deserialize, Serialize};
use waymesh_core::Area;
use waymesh_query::LinkId;

use crate::AgentId;

/// What an agent is doing, or why it is not moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AgentState {
    /// The agent has no orders. It may still step aside for others, and back.
    #[default]
    Idle,
    /// The agent is waiting for its first path to this destination.
    Planning,
    /// The agent is following its path, or being driven.
    Moving,
    /// Other agents are holding it up.
    Blocked,
    /// The agent has got no nearer for longer than its patience. It goes on trying.
    Stuck,
    /// The agent has been told to stop, and keeps its orders for when it resumes.
    Stopped,
    /// The agent is at its destination, or as near as those who got there first allow.
    Arrived,
    /// The agent's destination cannot be reached, and it is as near as it can get. It tries again when the
    /// navmesh changes.
    NoPath,
    /// The agent is waiting for a moving surface to come.
    WaitingForSurface,
    /// The agent is on a moving surface, and waiting for its stop.
    Riding,
    /// The agent is on a link, stepping between surfaces, or getting out from under an obstacle.
    Crossing,
    /// The agent is on a link that the game must take it over.
    HandedOver,
    /// The ground has gone from under the agent. It goes on when there is some again.
    OffMesh,
}

/// Something that happened to an agent in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The agent that it happened to.
    pub agent: AgentId,
    /// What happened.
    pub kind: EventKind,
}

/// What happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent got to its destination. This comes once, even if it is then pushed away and returns.
    Arrived,
    /// The agent's destination cannot be reached. It goes as near as it can.
    NoPath,
    /// The agent's state became [`AgentState::Stuck`].
    Stuck,
    /// The agent that it followed has been removed, and it is idle.
    TargetLost,
    /// The agent set off over a link. [`Agent::crossing`](crate::Agent::crossing) has the ends.
    LinkEntered {
        /// The link.
        link: LinkId,
        /// The game's own number for it.
        user_id: u64,
    },
    /// The agent is off the link again.
    LinkLeft {
        /// The link.
        link: LinkId,
        /// The game's own number for it.
        user_id: u64,
    },
    /// The agent came onto ground of another area.
    AreaEntered(Area),
    /// The agent came off ground of this area. [`AreaEntered`](Self::AreaEntered) follows.
    AreaLeft(Area),
}

impl AgentState {
    /// What the bindings call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Moving => "moving",
            Self::Blocked => "blocked",
            Self::Stuck => "stuck",
            Self::Stopped => "stopped",
            Self::Arrived => "arrived",
            Self::NoPath => "no-path",
            Self::WaitingForSurface => "waiting-for-surface",
            Self::Riding => "riding",
            Self::Crossing => "crossing",
            Self::HandedOver => "handed-over",
            Self::OffMesh => "off-mesh",
        }
    }
}

impl EventKind {
    /// What the bindings call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrived => "arrived",
            Self::NoPath => "no-path",
            Self::Stuck => "stuck",
            Self::TargetLost => "target-lost",
            Self::LinkEntered { .. } => "link-entered",
            Self::LinkLeft { .. } => "link-left",
            Self::AreaEntered { .. } => "area-entered",
            Self::AreaLeft { .. } => "area-left",
        }
    }
}
