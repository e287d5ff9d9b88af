//! What agents are doing, and what has just happened to them.

use serde::{Deserialize, Serialize};
use waymesh_core::Area;
use waymesh_query::LinkId;

use crate::AgentId;

/// What an agent is doing, or why it is not moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no orders. It may still step aside for others, and back.
    #[default]
    Idle,
    /// It is waiting for its first path to this destination.
    Planning,
    /// It is following its path, or being driven.
    Moving,
    /// Other agents are holding it up.
    Blocked,
    /// It has got no nearer for longer than its patience. It goes on trying.
    Stuck,
    /// It has been told to stop, and keeps its orders for when it resumes.
    Stopped,
    /// It is at its destination, or as near as those who got there first allow.
    Arrived,
    /// Its destination cannot be reached, and it is as near as it can get. It tries again when the
    /// navmesh changes.
    NoPath,
    /// It is waiting for a moving surface to come.
    WaitingForSurface,
    /// It is on a moving surface, and waiting for its stop.
    Riding,
    /// It is on a link, stepping between surfaces, or getting out from under an obstacle.
    Crossing,
    /// It is on a link that the game must take it over.
    HandedOver,
    /// The ground has gone from under it. It goes on when there is some again.
    OffMesh,
}

/// Something that happened to an agent in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
}

/// What happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// It got to its destination. This comes once, even if it is then pushed away and returns.
    Arrived,
    /// Its destination cannot be reached. It goes as near as it can.
    NoPath,
    /// Its state became [`AgentState::Stuck`].
    Stuck,
    /// The agent that it followed has been removed, and it is idle.
    TargetLost,
    /// It set off over a link. [`Agent::crossing`](crate::Agent::crossing) has the ends.
    LinkEntered {
        /// The link.
        link: LinkId,
        /// The game's own number for it.
        user_id: u64,
    },
    /// It is off the link again.
    LinkLeft {
        /// The link.
        link: LinkId,
        /// The game's own number for it.
        user_id: u64,
    },
    /// It came onto ground of another area.
    AreaEntered(Area),
    /// It came off ground of this area. [`AreaEntered`](Self::AreaEntered) follows.
    AreaLeft(Area),
}
