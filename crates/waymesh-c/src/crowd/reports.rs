//! What a crowd tells of its agents.

use waymesh::crowd::{Agent, AgentState, Event, EventKind};

use super::WmAgentId;
use crate::geometry::{Axes, WmArea, WmVec3};

/// What an agent is doing, or why it is not moving. Later versions may add states.
#[repr(C)]
pub enum WmAgentState {
    WmAgentIdle = 0,
    WmAgentPlanning = 1,
    WmAgentMoving = 2,
    /// Other agents are holding it up.
    WmAgentBlocked = 3,
    /// It has got no nearer for longer than its patience. It goes on trying.
    WmAgentStuck = 4,
    WmAgentStopped = 5,
    WmAgentArrived = 6,
    /// It is as near as it can get. It tries again when the navmesh changes.
    WmAgentNoPath = 7,
    WmAgentWaitingForSurface = 8,
    WmAgentRiding = 9,
    WmAgentCrossing = 10,
    /// It is on a link that the game must take it over.
    WmAgentHandedOver = 11,
    /// The ground has gone from under it.
    WmAgentOffMesh = 12,
}

#[repr(C)]
pub struct WmAgentInfo {
    pub id: WmAgentId,
    pub state: WmAgentState,
    pub area: WmArea,
    pub position: WmVec3,
    /// Over its ground, and level.
    pub velocity: WmVec3,
    /// How it means to move, with avoidance allowed for.
    pub desired_velocity: WmVec3,
    /// Level, and of length 1.
    pub facing: WmVec3,
    /// The far end of the link that it is on, or else its position.
    pub crossing_end: WmVec3,
}

/// Later versions may add kinds.
#[repr(C)]
pub enum WmEventKind {
    WmEventArrived = 0,
    WmEventNoPath = 1,
    WmEventStuck = 2,
    /// The agent that it followed has been removed.
    WmEventTargetLost = 3,
    WmEventLinkEntered = 4,
    WmEventLinkLeft = 5,
    WmEventAreaEntered = 6,
    WmEventAreaLeft = 7,
}

/// Something that happened to an agent in a step.
#[repr(C)]
pub struct WmEvent {
    pub agent: WmAgentId,
    /// The link's own, for a link.
    pub user_id: u64,
    pub kind: WmEventKind,
    /// The one entered or left, for an area.
    pub area: WmArea,
}

impl WmAgentInfo {
    pub(super) fn of(agent: Agent, axes: Axes) -> Self {
        let crossing_end = agent.crossing().map_or(agent.position(), |crossing| crossing.end.position());
        Self {
            id: agent.id().to_bits(),
            state: state_of(agent),
            area: agent.area().id().into(),
            position: axes.outward(agent.position()),
            velocity: axes.outward(agent.velocity()),
            desired_velocity: axes.outward(agent.desired_velocity()),
            facing: axes.outward(agent.facing()),
            crossing_end: axes.outward(crossing_end),
        }
    }
}

fn state_of(agent: Agent) -> WmAgentState {
    match agent.state() {
        AgentState::Planning => WmAgentState::WmAgentPlanning,
        AgentState::Moving => WmAgentState::WmAgentMoving,
        AgentState::Blocked => WmAgentState::WmAgentBlocked,
        AgentState::Stuck => WmAgentState::WmAgentStuck,
        AgentState::Stopped => WmAgentState::WmAgentStopped,
        AgentState::Arrived => WmAgentState::WmAgentArrived,
        AgentState::NoPath => WmAgentState::WmAgentNoPath,
        AgentState::WaitingForSurface => WmAgentState::WmAgentWaitingForSurface,
        AgentState::Riding => WmAgentState::WmAgentRiding,
        AgentState::Crossing => WmAgentState::WmAgentCrossing,
        AgentState::HandedOver => WmAgentState::WmAgentHandedOver,
        AgentState::OffMesh => WmAgentState::WmAgentOffMesh,
        _ => WmAgentState::WmAgentIdle,
    }
}

impl WmEvent {
    pub(super) fn of(event: &Event) -> Option<Self> {
        let (kind, user_id, area) = match event.kind {
            EventKind::Arrived => (WmEventKind::WmEventArrived, 0, 0),
            EventKind::NoPath => (WmEventKind::WmEventNoPath, 0, 0),
            EventKind::Stuck => (WmEventKind::WmEventStuck, 0, 0),
            EventKind::TargetLost => (WmEventKind::WmEventTargetLost, 0, 0),
            EventKind::LinkEntered { user_id, .. } => (WmEventKind::WmEventLinkEntered, user_id, 0),
            EventKind::LinkLeft { user_id, .. } => (WmEventKind::WmEventLinkLeft, user_id, 0),
            EventKind::AreaEntered(area) => (WmEventKind::WmEventAreaEntered, 0, area.id()),
            EventKind::AreaLeft(area) => (WmEventKind::WmEventAreaLeft, 0, area.id()),
            _ => return None,
        };
        Some(Self { agent: event.agent.to_bits(), user_id, kind, area: area.into() })
    }
}
