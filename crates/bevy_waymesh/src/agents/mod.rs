//! Entities that walk.

mod enrol;
mod orders;
mod step;

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::{GlobalTransform, Transform};
use waymesh::AgentType;
use waymesh::crowd::{AgentId, AgentSettings, AgentState, CrowdError, EventKind};
use waymesh::query::QueryError;

use crate::navigation::Memory;
use crate::reflect::{RemoteAgentSettings, RemoteEnum};
pub(crate) use enrol::enrol;
pub(crate) use orders::give_orders;
pub(crate) use step::step;

/// An entity that follows its [`NavOrder`] and avoids other agents. It joins the crowd as soon as
/// there is ground under it.
///
/// The plugin sets its translation, and turns it to face its way. If the game sets the translation,
/// that is a teleport; or, with `auto_move` off, how it moves.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Transform, NavOrder, NavStatus)]
pub struct NavAgent(#[reflect(remote = RemoteAgentSettings)] pub AgentSettings);

impl Default for NavAgent {
    /// Of the default agent type's size.
    fn default() -> Self {
        Self(AgentSettings::new(&AgentType::default()))
    }
}

/// What an agent is to do.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum NavOrder {
    /// Come to rest, and make way for others.
    #[default]
    Idle,
    /// Walk to a point in the world.
    GoTo(Vec3),
    /// Keep after another agent, or any entity with a transform.
    Follow(#[entities] Entity),
    /// Move at this velocity, avoiding others and walls.
    Drive(Vec3),
    /// As `Follow`, with this much room between the bodies of two agents.
    FollowAt(#[entities] Entity, f32),
    /// Take a free place round another agent, this far from its body, or wait behind. Round any other entity, gather.
    Surround(#[entities] Entity, f32),
    /// Get this far from a point.
    Flee(Vec3, f32),
    /// March to a point, in one formation with all that get the same order in the same frame.
    March(Vec3, NavFormation),
    /// Come to rest, and turn to face this way.
    Face(Vec3),
}

/// The shape of a [march](NavOrder::March). For slots of your own, use the [crowd](crate::Navigation::crowd_mut).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum NavFormation {
    /// Side by side.
    Line,
    /// One behind another.
    Column,
    /// About as deep as it is wide.
    #[default]
    Block,
}

/// How an agent is getting on. The plugin writes it.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct NavStatus {
    /// What it is doing, or why it is not moving.
    #[reflect(remote = RemoteEnum<AgentState>)]
    pub state: AgentState,
    /// Over its ground.
    pub velocity: Vec3,
    /// How it means to move, with avoidance allowed for.
    pub desired_velocity: Vec3,
    /// Its id in the crowd, once it has joined.
    #[reflect(ignore)]
    pub id: Option<AgentId>,
    /// Where the plugin last knew it to be, in its parent's space.
    #[reflect(ignore)]
    translation: Vec3,
    /// Its order, once the crowd has taken it. Ground for a goal may not be baked yet.
    #[reflect(ignore)]
    taken: Option<NavOrder>,
}

impl Default for NavStatus {
    fn default() -> Self {
        let (velocity, desired_velocity, id, translation, taken) = Default::default();
        Self { state: AgentState::OffMesh, velocity, desired_velocity, id, translation, taken }
    }
}

/// Something that happened to an agent in this frame's step.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavEvent {
    /// To whom.
    pub entity: Entity,
    /// What.
    pub kind: EventKind,
}

#[derive(Resource, Default)]
pub(crate) struct Roll(Memory<HashMap<AgentId, Entity>>);

/// A point with no ground yet is no error: the agent's state tells of it, and it is tried again.
fn unless_off_mesh<T>(result: Result<T, CrowdError>) -> Result<Option<T>, CrowdError> {
    match result {
        Err(CrowdError::Query(QueryError::OffMesh { .. })) => Ok(None),
        other => other.map(Some),
    }
}

fn parent_of(child: Option<&ChildOf>, transforms: &Query<&GlobalTransform>) -> GlobalTransform {
    child.and_then(|child| transforms.get(child.parent()).ok()).copied().unwrap_or_default()
}
