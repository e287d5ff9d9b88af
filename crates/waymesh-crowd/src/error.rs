//! Why a call on a crowd failed.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waymesh_query::QueryError;

/// Why a call on a crowd failed. The crowd is then as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum CrowdError {
    #[error("the agent has been removed from the crowd")]
    StaleAgent,
    #[error("{what} is {value}, but must be {range}")]
    OutOfRange { what: &'static str, value: f32, range: &'static str },
    #[error("agent type {agent_type} has no navmesh, as {given} were given; give one for each type")]
    NoNavMesh { agent_type: usize, given: usize },
    #[error("the crowd has no filter {number}; give it one with set_filter first")]
    NoFilter { number: u8 },
    #[error("the formation has {slots} slots for {agents} agents; give it one for each")]
    TooFewSlots { slots: usize, agents: usize },
    #[error("an agent is named twice in one order")]
    RepeatedAgent,
    #[error("an agent cannot follow itself")]
    FollowsItself,
    #[error("the agent is not on a link or stepping between surfaces")]
    NotCrossing,
    #[error("these bytes are not a saved crowd: {reason}")]
    BadSave { reason: String },
    /// A point is not finite, or has no ground near.
    #[error(transparent)]
    Query(#[from] QueryError),
}

impl CrowdError {
    pub(crate) fn unless(
        holds: bool,
        what: &'static str,
        value: f32,
        range: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::OutOfRange { what, value, range }) }
    }

    /// The limit keeps a number's fourth power finite.
    pub(crate) fn check_amount(what: &'static str, value: f32) -> Result<(), Self> {
        Self::unless((0.0..=1e9).contains(&value), what, value, "from 0 to 1e9")
    }

    pub(crate) fn check_size(what: &'static str, value: f32) -> Result<(), Self> {
        Self::unless((1e-6..=1e9).contains(&value), what, value, "from 1e-6 to 1e9")
    }

    pub(crate) fn check_vector(what: &'static str, vector: Vec3) -> Result<Vec3, Self> {
        vector.to_array().into_iter().try_for_each(|part| Self::check_offset(what, part)).map(|()| vector)
    }

    /// Returns its level part, with length 1.
    pub(crate) fn check_direction(direction: Vec3) -> Result<Vec2, Self> {
        let direction = Self::check_vector("a part of the direction", direction)?.xz();
        Self::check_size("the direction's level length", direction.length()).map(|()| direction.normalize())
    }

    pub(crate) fn check_offset(what: &'static str, value: f32) -> Result<(), Self> {
        Self::unless(value.abs() <= 1e9, what, value, "from -1e9 to 1e9")
    }
}
