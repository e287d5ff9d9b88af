//! What can be read of an agent.

use std::fmt;

use glam::Vec3;
use waymesh_core::Area;
use waymesh_query::{Corridor, Crossing, NavMesh, Spot};

use crate::geometry::level;
use crate::roster::Member;
use crate::{AgentId, AgentSettings, AgentState};

/// An agent of a [`Crowd`](crate::Crowd), to read.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    member: &'a Member,
    navmesh: &'a NavMesh,
}

impl<'a> Agent<'a> {
    pub(crate) fn new(member: &'a Member, navmeshes: &'a [NavMesh]) -> Self {
        Self { member, navmesh: &navmeshes[member.profile.settings.agent_type] }
    }

    /// A handle to keep.
    pub fn id(self) -> AgentId {
        self.member.id
    }

    /// What the agent is, and how it walks.
    pub fn settings(self) -> &'a AgentSettings {
        &self.member.profile.settings
    }

    /// What the agent is doing, or why it is not moving.
    pub fn state(self) -> AgentState {
        self.member.controller.state(self.settings())
    }

    /// Where the agent is: its feet, raised by its base offset.
    pub fn position(self) -> Vec3 {
        self.member.controller.motion.feet + Vec3::Y * self.settings().base_offset
    }

    /// Where the agent is on the navmesh, or where it last was.
    pub fn spot(self) -> Spot {
        self.member.controller.corridor.position()
    }

    /// The area that the agent is on, or was last on.
    pub fn area(self) -> Area {
        self.member.controller.motion.area
    }

    /// How the agent moves over its ground. This is level, and leaves out the motion of a surface that it rides.
    pub fn velocity(self) -> Vec3 {
        level(self.member.controller.motion.velocity)
    }

    /// How the agent means to move, with avoidance allowed for. It is level, except on a link.
    pub fn desired_velocity(self) -> Vec3 {
        self.member.controller.motion.desired
    }

    /// The way that the agent faces: level, and of length 1.
    pub fn facing(self) -> Vec3 {
        level(self.member.controller.motion.facing)
    }

    /// The ground that the agent has been sent to, or on which the agent that it follows stands.
    pub fn destination(self) -> Option<Vec3> {
        let controller = &self.member.controller;
        controller.nav.order.has_goal().then(|| self.navmesh.position_of(controller.errand.destination))
    }

    /// Where the agent will stand: its destination if that is free, and otherwise its place in the group there. It is
    /// given one as it comes near, and may exchange it with a neighbour. For an idle agent, it is where it returns to.
    pub fn place(self) -> Option<Vec3> {
        self.member.controller.resting_point(self.navmesh)
    }

    /// The point that the agent is walking towards, if any.
    pub fn next_corner(self) -> Option<Vec3> {
        self.member
            .controller
            .waypoint
            .filter(|_| self.member.controller.nav.rest.is_none())
            .map(|it| it.corner)
    }

    /// The rest of the agent's path. Clone it to ask for its corners.
    pub fn corridor(self) -> &'a Corridor {
        &self.member.controller.corridor
    }

    /// The link that the agent is on, or the step between surfaces that it is making.
    pub fn crossing(self) -> Option<Crossing> {
        self.member.controller.traversal.as_ref().and_then(|it| it.crossing)
    }
}

impl fmt::Debug for Agent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {} at {}: {:?}", self.member.id.index(), self.position(), self.state())
    }
}
