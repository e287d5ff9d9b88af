//! Telling an agent what to do.

use std::fmt;

use glam::{Vec3, Vec3Swizzles};
use waymesh_query::{NavMesh, Place, Query};

use crate::controller::{AgentOrder, Controller};
use crate::group::refuge_from;
use crate::profile::Profiles;
use crate::roster::Member;
use crate::{Agent, AgentId, AgentSettings, CrowdError};

/// An agent of a [`Crowd`](crate::Crowd), to give orders to. A call that fails changes nothing.
pub struct AgentMut<'a> {
    pub(crate) member: &'a mut Member,
    pub(crate) navmeshes: &'a [NavMesh],
    pub(crate) profiles: &'a mut Profiles,
    pub(crate) now: f64,
}

impl AgentMut<'_> {
    /// The agent, to read.
    pub fn get(&self) -> Agent<'_> {
        Agent::new(self.member, self.navmeshes)
    }

    /// Sends the agent to the ground nearest `goal`. This may be called at every step: a goal that has moved a
    /// little needs no search, and the agent keeps to its old path while it waits for a new one.
    ///
    /// # Errors
    /// The goal is not finite, or has no ground near that the agent may use.
    pub fn set_destination(&mut self, goal: impl Into<Place>) -> Result<(), CrowdError> {
        let now = self.now;
        self.with_query(|controller, settings, query| {
            controller.go_to(AgentOrder::Go, query.locate(goal)?, settings, query, now);
            Ok(())
        })
    }

    /// Has the agent keep up with another agent, wherever that goes. It stops short by their two radii and its
    /// stopping distance. If the other has been removed, the next step says
    /// [`TargetLost`](crate::EventKind::TargetLost).
    ///
    /// # Errors
    /// The other is itself.
    pub fn follow(&mut self, target: AgentId) -> Result<(), CrowdError> {
        self.follow_at(target, 0.0)
    }

    /// Like [`follow`](Self::follow), but it stops with at least `distance` between their bodies. Where several
    /// follow an agent that stands, each takes a place round it.
    ///
    /// # Errors
    /// The other is itself, or the distance is out of range.
    pub fn follow_at(&mut self, target: AgentId, distance: f32) -> Result<(), CrowdError> {
        self.attend(AgentOrder::Follow(target), distance)
    }

    /// Has the agent take a free place round another, standing or moving, with `distance` between their bodies. Those
    /// for whom there is no room wait in rings behind, and move up as places come free.
    ///
    /// # Errors
    /// The other is itself, or the distance is out of range.
    pub fn surround(&mut self, target: AgentId, distance: f32) -> Result<(), CrowdError> {
        self.attend(AgentOrder::Surround(target), distance)
    }

    fn attend(&mut self, order: AgentOrder, distance: f32) -> Result<(), CrowdError> {
        CrowdError::check_amount("the distance", distance)?;
        if order.target() == Some(self.member.id) {
            return Err(CrowdError::FollowsItself);
        }
        let controller = &mut self.member.controller;
        if (controller.nav.order, controller.errand.distance) != (order, distance) {
            controller.take_order(order, self.now);
            controller.errand.distance = distance;
        }
        Ok(())
    }

    /// Sends the agent to the nearest ground that is `distance` from `threat` in plan view, by a way that does not
    /// lead past it. If there is none, it goes as far as it can and says [`NoPath`](crate::EventKind::NoPath). Call
    /// it again as the threat moves.
    ///
    /// # Errors
    /// The point is not finite, or the distance is out of range.
    pub fn flee(&mut self, threat: impl Into<Vec3>, distance: f32) -> Result<(), CrowdError> {
        let threat = CrowdError::check_vector("a part of the point", threat.into())?;
        CrowdError::check_amount("the distance", distance)?;
        let now = self.now;
        self.with_query(|controller, settings, query| {
            let is_near = |old: Vec3| old.distance(threat) < settings.radius / 2.0;
            if matches!(controller.nav.order, AgentOrder::Flee(old) if is_near(old))
                && controller.errand.distance == distance
            {
                return;
            }
            let (goal, is_safe) =
                refuge_from(threat, distance, controller.corridor.position(), settings.radius, query);
            controller.go_to(AgentOrder::Flee(threat), goal, settings, query, now);
            (controller.nav.order, controller.nav.is_cornered) = (AgentOrder::Flee(threat), !is_safe);
            controller.errand.distance = distance;
        });
        Ok(())
    }

    /// Has the agent walk with this velocity, up to its top speed, in place of any destination. It still keeps
    /// to the ground and avoids others. The upward part is ignored.
    ///
    /// # Errors
    /// The velocity is not finite.
    pub fn drive(&mut self, velocity: impl Into<Vec3>) -> Result<(), CrowdError> {
        let velocity = CrowdError::check_vector("a part of the velocity", velocity.into())?;
        match &mut self.member.controller.nav.order {
            AgentOrder::Drive(driven) => *driven = velocity.xz(),
            _ => self.member.controller.take_order(AgentOrder::Drive(velocity.xz()), self.now),
        }
        Ok(())
    }

    /// Takes back the agent's orders. It brakes, and is idle where it comes to rest.
    pub fn cancel(&mut self) {
        self.member.controller.take_order(AgentOrder::None, self.now);
    }

    /// Has the agent brake and wait until [`resume`](Self::resume). It keeps its orders, takes new ones, and
    /// finishes any link that it is on.
    pub fn stop(&mut self) {
        self.member.controller.nav.is_stopped = true;
    }

    /// Lets the agent go on after [`stop`](Self::stop).
    pub fn resume(&mut self) {
        let nav = &mut self.member.controller.nav;
        nav.calm = if std::mem::take(&mut nav.is_stopped) { 0.0 } else { nav.calm };
    }

    /// Puts the agent at rest on the ground nearest `position`. It keeps its orders, and plans afresh.
    ///
    /// # Errors
    /// The position is not finite, or has no ground near that the agent may use.
    pub fn teleport(&mut self, position: impl Into<Vec3>) -> Result<(), CrowdError> {
        let feet = self.feet_at(position.into())?;
        self.with_query(|controller, _, query| {
            controller.teleport(query.nearest(feet)?);
            Ok(())
        })
    }

    /// Says where the game has moved the agent. It keeps its path, if it can have walked there.
    ///
    /// This is for agents that do not [move by themselves](AgentSettings::auto_move), and those on a link
    /// that has been [handed over](AgentSettings::auto_cross). They may be off the ground. Any other is
    /// back on the ground after the next step.
    ///
    /// # Errors
    /// The position is not finite.
    pub fn set_position(&mut self, position: impl Into<Vec3>) -> Result<(), CrowdError> {
        let feet = self.feet_at(position.into())?;
        self.with_query(|controller, settings, query| controller.put(feet, settings, query));
        Ok(())
    }

    /// Turns the agent at once. The upward part is ignored.
    ///
    /// # Errors
    /// The direction is not finite, or has no level part.
    pub fn set_facing(&mut self, direction: impl Into<Vec3>) -> Result<(), CrowdError> {
        self.member.controller.motion.facing = CrowdError::check_direction(direction.into())?;
        Ok(())
    }

    /// Has the agent turn this way, at its turn rate, whenever it is at rest. That lasts until it is sent elsewhere.
    ///
    /// # Errors
    /// The direction is not finite, or has no level part.
    pub fn face(&mut self, direction: impl Into<Vec3>) -> Result<(), CrowdError> {
        self.member.controller.errand.facing = Some(CrowdError::check_direction(direction.into())?);
        Ok(())
    }

    /// Puts the agent at the far end of the link that it is on, from where it walks on.
    ///
    /// # Errors
    /// It is not on one.
    pub fn finish_crossing(&mut self) -> Result<(), CrowdError> {
        self.get().crossing().ok_or(CrowdError::NotCrossing)?;
        self.with_query(|controller, _, query| controller.land(query));
        Ok(())
    }

    /// Changes any of the agent's settings. It plans afresh if they bear on its path.
    ///
    /// # Errors
    /// A setting is out of range, or its new agent type has no ground near.
    pub fn edit(&mut self, change: impl FnOnce(&mut AgentSettings)) -> Result<(), CrowdError> {
        let Member { profile, controller, .. } = &mut *self.member;
        let mut settings = profile.settings.clone();
        change(&mut settings);
        let changed = self.profiles.get(settings, self.navmeshes)?;
        if changed.settings.agent_type != profile.settings.agent_type {
            let old = &self.navmeshes[profile.settings.agent_type];
            controller.change_navmesh(old, &changed.query(self.navmeshes))?;
        } else if !changed.plans_like(profile) {
            controller.change_filter();
        }
        let shape = |it: &AgentSettings| (it.radius, it.stopping_distance);
        if shape(&changed.settings) != shape(&profile.settings) {
            controller.give_up_place();
        }
        if changed.settings.stopping_distance < profile.settings.stopping_distance {
            controller.nav.rest = None;
        }
        (*profile, controller.nav.calm, controller.motion.steady) = (changed, 0.0, 0.0);
        Ok(())
    }

    fn feet_at(&self, position: Vec3) -> Result<Vec3, CrowdError> {
        let position = CrowdError::check_vector("a part of the position", position)?;
        Ok(position - Vec3::Y * self.member.profile.settings.base_offset)
    }

    fn with_query<T>(&mut self, act: impl FnOnce(&mut Controller, &AgentSettings, &mut Query) -> T) -> T {
        let Member { profile, controller, .. } = &mut *self.member;
        act(controller, &profile.settings, &mut profile.query(self.navmeshes))
    }
}

impl fmt::Debug for AgentMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
