//! What can be read of an agent.

use std::fmt;

use glam::{Vec2, Vec3};
use waymesh_core::Area;
use waymesh_query::{Corridor, Crossing, NavMesh, Spot};

use crate::roster::Member;
use crate::walker::{Order, Walker};
use crate::{AgentId, AgentSettings, AgentState};

/// An agent of a [`Crowd`](crate::Crowd), to read.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    id: AgentId,
    settings: &'a AgentSettings,
    walker: &'a Walker,
    navmesh: &'a NavMesh,
}

impl<'a> Agent<'a> {
    pub(crate) fn new(member: &'a Member, navmeshes: &'a [NavMesh]) -> Self {
        let settings = &member.profile.settings;
        Self { id: member.id, settings, walker: &member.walker, navmesh: &navmeshes[settings.agent_type] }
    }

    /// A handle to keep.
    pub fn id(self) -> AgentId {
        self.id
    }

    /// What it is, and how it walks.
    pub fn settings(self) -> &'a AgentSettings {
        self.settings
    }

    /// What it is doing, or why it is not moving.
    pub fn state(self) -> AgentState {
        self.walker.state(self.settings)
    }

    /// Where it is: its feet, raised by its base offset.
    pub fn position(self) -> Vec3 {
        self.walker.motion.feet + Vec3::Y * self.settings.base_offset
    }

    /// Where it is on the navmesh, or where it last was.
    pub fn spot(self) -> Spot {
        self.walker.corridor.position()
    }

    /// The area that it is on, or was last on.
    pub fn area(self) -> Area {
        self.walker.motion.area
    }

    /// How it moves over its ground. This is level, and leaves out the motion of a surface that it rides.
    pub fn velocity(self) -> Vec3 {
        level(self.walker.motion.velocity)
    }

    /// How it means to move, with avoidance allowed for. It is level, except on a link.
    pub fn desired_velocity(self) -> Vec3 {
        self.walker.motion.desired
    }

    /// The way that it faces: level, and of length 1.
    pub fn facing(self) -> Vec3 {
        level(self.walker.motion.facing)
    }

    /// The ground that it has been sent to, or on which the agent that it follows stands.
    pub fn destination(self) -> Option<Vec3> {
        let has_one = matches!(self.walker.trip.order, Order::Go | Order::Follow(_));
        has_one.then(|| self.navmesh.position_of(self.walker.goal))
    }

    /// The point that it is walking towards, if any.
    pub fn next_corner(self) -> Option<Vec3> {
        self.walker.aim.filter(|_| self.walker.trip.rest.is_none()).map(|aim| aim.corner)
    }

    /// The rest of its path. Clone it to ask for its corners.
    pub fn corridor(self) -> &'a Corridor {
        &self.walker.corridor
    }

    /// The link that it is on, or the step between surfaces that it is making.
    pub fn crossing(self) -> Option<Crossing> {
        self.walker.passage.as_ref().and_then(|passage| passage.crossing)
    }
}

impl fmt::Debug for Agent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {} at {}: {:?}", self.id.index(), self.position(), self.state())
    }
}

pub(crate) fn level(plan: Vec2) -> Vec3 {
    Vec3::new(plan.x, 0.0, plan.y)
}
