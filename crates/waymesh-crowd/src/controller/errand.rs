//! Where an agent has been sent, and the point that it walks to for now.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use waymesh_query::{NavMesh, Place, Query, Spot};

use super::{Controller, NavState, ProgressMonitor};
use crate::plan::Obstruction;
use crate::{AgentId, AgentSettings};

/// Saves hold a variant by its position, so a new one goes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum AgentOrder {
    #[default]
    None,
    Go,
    Follow(AgentId),
    Drive(#[serde(with = "crate::save::plain")] Vec2),
    Surround(AgentId),
    Flee(#[serde(with = "crate::save::plain")] Vec3),
    /// Keep to a slot of the formation that has this number.
    March(u32),
}

impl AgentOrder {
    pub fn has_goal(self) -> bool {
        !matches!(self, Self::None | Self::Drive(_))
    }

    pub fn target(self) -> Option<AgentId> {
        if let Self::Follow(target) | Self::Surround(target) = self { Some(target) } else { None }
    }
}

/// What an agent's goal stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Aim {
    #[default]
    Destination,
    /// The ground nearest a destination that is cut off.
    Nearest,
    Place,
    /// Somewhere to wait while others go into a lane first.
    Refuge,
    /// Where its slot in a formation will soon be.
    Slot,
}

impl Aim {
    /// Whether an agent that gets there has carried out its order.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Refuge | Self::Slot)
    }
}

/// The ground that an agent has claimed to stand on, at or near its destination.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnPlace {
    pub spot: Spot,
    /// What it is near. Agents whose places have one center may exchange them.
    pub center: Spot,
    /// The greatest radius that it has room for.
    pub room: f32,
    /// Within this distance of the center, the agent turns off towards it.
    pub within: f32,
    /// How many places were given out with it.
    pub count: u32,
}

/// The parts of an order that are seldom read.
#[derive(Clone, Debug)]
pub(crate) struct Errand {
    /// Where the agent has been sent, or where it idles.
    pub destination: Spot,
    pub place: Option<OwnPlace>,
    /// The distance to keep from the agent that it follows, or to put between it and what it flees.
    pub distance: f32,
    /// The way to face at rest.
    pub facing: Option<Vec2>,
    /// The passages that its paths keep out of, the latest last.
    pub obstructions: Vec<Obstruction>,
}

impl Errand {
    pub fn new(destination: Spot) -> Self {
        Self { destination, place: None, distance: 0.0, facing: None, obstructions: Vec::new() }
    }
}

impl Controller {
    /// Replaces the agent's order, and drops its path.
    pub fn take_order(&mut self, order: AgentOrder, now: f64) {
        self.nav = NavState {
            order,
            is_stopped: self.nav.is_stopped,
            is_unchecked: self.nav.is_unchecked,
            due: now as f32,
            ..NavState::default()
        };
        self.drop_path();
        self.goal = self.corridor.position();
        *self.errand = Errand::new(self.goal);
    }

    /// `order` is one that has a fixed destination. If it is of the kind that the agent has, the agent keeps its path.
    pub fn go_to(
        &mut self,
        order: AgentOrder,
        goal: Spot,
        settings: &AgentSettings,
        query: &mut Query,
        now: f64,
    ) {
        let moved = query.navmesh().position_of(self.errand.destination).distance(goal.position());
        if std::mem::discriminant(&self.nav.order) != std::mem::discriminant(&order) {
            self.take_order(order, now);
        } else if goal == self.errand.destination || self.nav.is_in_group && moved < 0.25 * settings.radius {
            return;
        }
        let is_new = self.nav.is_done || !self.nav.has_path && self.nav.request.is_none();
        if is_new || moved > 8.0 * settings.radius {
            (self.nav.is_partial, self.nav.pace, self.errand.facing) = (false, None, None);
            self.errand.obstructions.clear();
            self.set_out(goal, settings, now);
        }
        (self.nav.order, self.errand.destination, self.errand.place) = (order, goal, None);
        (self.nav.aim, self.nav.has_no_place, self.nav.is_in_group) = (Aim::Destination, false, false);
        self.move_goal(goal, settings, query);
    }

    /// Follows an agent of this `radius`, which stands at `place`.
    pub fn keep_up_with(
        &mut self,
        place: Place,
        radius: f32,
        settings: &AgentSettings,
        query: &mut Query,
        now: f64,
    ) {
        self.nav.follow_distance = settings.radius + radius + self.gap_to_keep(radius, settings);
        let is_new = !self.nav.has_path && self.nav.request.is_none();
        let goal = query.locate(place).unwrap_or(self.errand.destination);
        if goal == std::mem::replace(&mut self.errand.destination, goal) && !is_new
            || self.errand.place.is_some()
        {
            return;
        }
        let apart = goal.position().distance(self.motion.feet);
        let is_left_behind = self.nav.rest.is_some_and(|rest| apart > rest + 2.0 * settings.radius);
        if is_new || is_left_behind && !self.nav.is_partial && !self.nav.is_early {
            self.set_out(goal, settings, now);
        }
        (self.nav.aim, self.nav.has_no_place) = (Aim::Destination, false);
        self.move_goal(goal, settings, query);
    }

    fn gap_to_keep(&self, radius: f32, settings: &AgentSettings) -> f32 {
        let least = if matches!(self.nav.order, AgentOrder::Surround(_)) { 0.2 } else { 0.5 };
        self.errand.distance.max(least * settings.radius.min(radius))
    }

    /// How far from its destination the agent should stop.
    pub fn standoff(&self, settings: &AgentSettings) -> f32 {
        let stops_short =
            !matches!(self.nav.order, AgentOrder::None | AgentOrder::Flee(_)) && !self.nav.is_partial;
        if stops_short { settings.stopping_distance + self.nav.follow_distance } else { 0.0 }
    }

    pub fn set_out(&mut self, goal: Spot, settings: &AgentSettings, now: f64) {
        let seconds = goal.position().distance(self.motion.feet) / settings.max_speed;
        (self.nav.due, self.nav.progress) = (now as f32 + seconds.min(1e6), ProgressMonitor::default());
        (self.nav.rest, self.nav.is_done) = (None, false);
    }

    /// Has the agent walk to `goal`, with no change to its order.
    pub fn head_for(&mut self, aim: Aim, goal: Spot, settings: &AgentSettings, query: &mut Query) {
        let stops_elsewhere = self.nav.aim != aim && self.standoff(settings) > 0.0;
        self.nav.aim = aim;
        if goal != self.goal || stops_elsewhere {
            self.nav.tries = 0;
            (self.nav.rest, self.nav.is_away) =
                (None, goal.position().distance(self.motion.feet) > settings.radius);
            self.move_goal(goal, settings, query);
        }
    }

    /// Has the agent walk to its place, or else to its destination.
    pub fn head_home(&mut self, settings: &AgentSettings, query: &mut Query) {
        match self.errand.place {
            Some(place) => self.head_for(Aim::Place, place.spot, settings, query),
            None => self.head_for(Aim::Destination, self.errand.destination, settings, query),
        }
    }

    /// The agent turns off towards it later.
    pub fn take_place(&mut self, place: OwnPlace, settings: &AgentSettings, now: f64) {
        if self.nav.order.target().is_some()
            && self.nav.is_done
            && self.motion.feet.distance(place.spot.position()) > 4.0 * settings.radius
        {
            self.set_out(place.spot, settings, now);
        }
        (self.errand.place, self.nav.is_in_group) =
            (Some(place), place.count > 1 || place.spot.position() != place.center.position());
    }

    /// The agent goes back to heading for its destination, and will be given another place.
    pub fn give_up_place(&mut self) {
        self.nav.is_in_group = false;
        let Some(place) = self.errand.place.take().filter(|_| self.nav.aim == Aim::Place) else { return };
        (self.nav.aim, self.goal) = match self.nav.is_partial {
            true => (Aim::Nearest, place.center),
            false => (Aim::Destination, self.errand.destination),
        };
        (self.nav.rest, self.nav.is_away) = (None, true);
        self.ask_for_path();
    }

    /// Where the agent will stand in the end, as far as that is known.
    pub fn resting_point(&self, navmesh: &NavMesh) -> Option<Vec3> {
        let is_idle = self.nav.order == AgentOrder::None && self.nav.has_path;
        let spot = self.errand.place.map(|place| place.spot).or(is_idle.then_some(self.errand.destination));
        spot.map(|spot| navmesh.position_of(spot))
    }
}
