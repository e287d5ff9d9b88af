//! A formation on its way. A point moves along the route at the pace of the slowest, and each agent walks by a path
//! of its own to where its slot will soon be. So a formation that meets a door files through it, and forms again.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{PathStatus, Query, Spot};

use super::claims::Claim;
use super::route::{Rank, Route};
use super::taken::places_taken;
use super::{INTERVAL, matching};
use crate::controller::{AgentOrder, Aim, OwnPlace};
use crate::geometry::{apart, level};
use crate::roster::Member;
use crate::step::Context;
use crate::{AgentId, AgentState};

/// The share of the slowest's speed at which a formation marches. The rest is for keeping station.
const PACE: f32 = 0.95;
/// The share of that which it keeps while it waits for stragglers, so that its front ranks clear the way for them.
const CRAWL: f32 = 0.15;
/// In about how many seconds an agent makes up a distance from its slot.
const CATCHING_UP: f32 = 0.7;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Slot {
    pub agent: AgentId,
    /// To the right, and forward.
    #[serde(with = "crate::save::plain")]
    pub offset: Vec2,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct March {
    pub number: u32,
    /// The front rank first.
    pub slots: Vec<Slot>,
    /// Whether each agent has a destination of its own, and so keeps its slot.
    pub is_fixed: bool,
    #[serde(with = "crate::save::plain")]
    pub goal: Vec3,
    #[serde(with = "crate::save::plain")]
    pub facing: Option<Vec2>,
    pub route: Route,
    /// How far along the route it is.
    pub distance: f32,
    /// Whether the navmesh has changed since the route was planned.
    pub is_stale: bool,
}

/// What the members have in common.
struct Limits {
    /// The index in the roster of the one with the greatest radius.
    largest: usize,
    radius: f32,
    speed: f32,
    /// How far ahead of its slot each aims, which is far enough not to brake for.
    lead: f32,
}

impl March {
    pub fn note_change(&mut self) {
        self.is_stale = true;
    }

    pub fn is_sound(&self) -> bool {
        self.distance.is_finite() && self.route.is_sound()
    }

    /// False once it is over.
    pub fn advance(&mut self, context: &mut Context) -> bool {
        let order = AgentOrder::March(self.number);
        self.slots
            .retain(|slot| context.roster.get(slot.agent).is_ok_and(|it| it.controller.nav.order == order));
        let indices: Vec<_> =
            self.slots.iter().filter_map(|it| context.roster.index_of(it.agent).ok()).collect();
        let Some(limits) = Limits::of(&indices, &context.roster.members) else { return false };
        let profile = context.roster.members[limits.largest].profile.clone();
        let query = &mut profile.query(context.navmeshes);
        if std::mem::take(&mut self.is_stale) {
            self.replan(query);
        }
        if self.distance + limits.lead >= self.route.length() {
            self.halt(&indices, &limits, query, context);
            return false;
        }
        let mut targets = self.lay_out(self.distance + limits.lead, None, limits.radius, query);
        let indices = self.reassign(indices, &targets, &context.roster.members);
        let behind = |index: usize, target: &Option<(Spot, bool)>| {
            let controller = &context.roster.members[index].controller;
            target.map_or(0.0, |it| apart(it.0.position(), controller.motion.feet) - limits.lead)
        };
        let lags: Vec<_> =
            indices.iter().zip(&targets).map(|(&index, target)| behind(index, target)).collect();
        let awaited = indices.iter().zip(&lags).filter(|it| is_coming(&context.roster.members[*it.0]));
        let lag = awaited.map(|it| *it.1).fold(0.0, f32::max);
        let pace = PACE * limits.speed * (1.1 - lag / (10.0 * limits.radius)).clamp(CRAWL, 1.0);
        let is_halted = indices.iter().all(|&index| context.roster.members[index].controller.nav.is_stopped);
        self.distance += if is_halted { 0.0 } else { pace * INTERVAL };
        for ((index, target), lag) in indices.into_iter().zip(targets.drain(..)).zip(lags) {
            let Member { profile, controller, .. } = &mut context.roster.members[index];
            let mut query = profile.query(context.navmeshes);
            controller.nav.pace = Some((pace + lag / CATCHING_UP).max(0.5 * CRAWL * limits.speed));
            let goal = target.and_then(|it| query.locate(it.0).ok()).unwrap_or(controller.errand.destination);
            controller.head_for(Aim::Slot, goal, &profile.settings, &mut query);
        }
        true
    }

    fn replan(&mut self, query: &mut Query) {
        let here = self.route.spot_at(self.distance.max(0.0), query);
        if let Some(path) = here.and_then(|here| query.path(here, self.goal).ok()) {
            self.route.continue_with(self.distance.max(0.0), &path);
        }
    }

    /// The ground of each slot when the formation is at `distance`, and whether the slot has room there. With a
    /// facing, the ranks are square to that, and otherwise they bend with the route.
    fn lay_out(
        &self,
        distance: f32,
        facing: Option<Vec2>,
        radius: f32,
        query: &mut Query,
    ) -> Vec<Option<(Spot, bool)>> {
        let sides = self.slots.iter().map(|slot| slot.offset.x);
        let sides = [sides.clone().fold(0.0, f32::min), sides.fold(0.0, f32::max)];
        let (span, mut spots) = ((sides[1] - sides[0]).max(8.0 * radius) / 2.0, Vec::new());
        for slots in self.slots.chunk_by(|a, b| a.offset.y == b.offset.y) {
            let ahead = slots[0].offset.y;
            let middle = match facing {
                Some(facing) => self.route.spot_at(distance, query).and_then(|front| {
                    query.raycast(front, front.position() + level(ahead * facing)).ok().map(|ray| ray.stop)
                }),
                None => self.route.spot_at(distance + ahead, query),
            };
            let forward = facing.unwrap_or_else(|| self.route.forward_at(distance + ahead, span));
            let rank = middle.map(|middle| Rank::new(middle, forward, sides, query));
            spots.extend(slots.iter().map(|slot| rank?.slot(slot.offset.x, query)));
        }
        spots
    }

    /// Gives the slots out afresh, as a door leaves the agents in another order. Returns their indices by slot.
    fn reassign(
        &mut self,
        indices: Vec<usize>,
        targets: &[Option<(Spot, bool)>],
        members: &[Member],
    ) -> Vec<usize> {
        let places: Option<Vec<_>> = targets.iter().map(|it| it.map(|it| it.0.position().xz())).collect();
        let Some(places) = places.filter(|_| !self.is_fixed) else { return indices };
        let agents: Vec<_> =
            indices.iter().map(|&index| members[index].controller.motion.feet.xz()).collect();
        let mut assigned: Vec<_> = (0..indices.len()).collect();
        matching::improve(&agents, &places, &mut assigned);
        let mut by_slot = indices.clone();
        for (index, slot) in indices.into_iter().zip(assigned) {
            (by_slot[slot], self.slots[slot].agent) = (index, members[index].id);
        }
        by_slot
    }

    /// Sends each to its last place. One whose slot has no room is given a place near, as in any group.
    fn halt(&mut self, indices: &[usize], limits: &Limits, query: &mut Query, context: &mut Context) {
        let (length, room) = (self.route.length(), limits.radius);
        let targets = self.lay_out(length, self.facing, room, query);
        let indices = self.reassign(indices.to_vec(), &targets, &context.roster.members);
        let is_at_goal = self
            .route
            .spot_at(length, query)
            .is_some_and(|end| end.position().distance(self.goal) < 2.0 * room);
        let has_slots = is_at_goal && !self.is_fixed;
        let (mut taken, count) = (places_taken(context), indices.len() as u32);
        for ((index, target), slot) in indices.into_iter().zip(targets).zip(&self.slots) {
            let Member { profile, controller, .. } = &mut context.roster.members[index];
            let (settings, center) = (&profile.settings, controller.errand.destination);
            let is_free = |spot: &Spot| taken.overlapping(spot.position(), room, 0.1).all(|it| it.value);
            let spot = target.filter(|it| it.1 && has_slots).map(|it| it.0).filter(is_free);
            (controller.nav.order, controller.nav.pace) =
                (AgentOrder::Go, controller.nav.pace.map(|it| it.max(limits.speed)));
            if let Some(spot) = spot {
                taken.insert(Claim { at: spot.position(), radius: room, value: false });
                let within = apart(spot.position(), center.position()) + 12.0 * room;
                controller.take_place(OwnPlace { spot, center, room, within, count }, settings, context.now);
            }
            let forward = self.route.forward_at(length + slot.offset.y - 2.0 * room, 2.0 * room);
            controller.errand.facing = has_slots.then(|| self.facing.unwrap_or(forward));
            controller.head_home(settings, &mut profile.query(context.navmeshes));
            controller.ask_for_path();
        }
    }
}

/// Whether the others should wait for it.
fn is_coming(Member { profile, controller, .. }: &Member) -> bool {
    !matches!(
        controller.state(&profile.settings),
        AgentState::Stuck | AgentState::Stopped | AgentState::OffMesh
    ) && controller.corridor.status() == PathStatus::Complete
}

impl Limits {
    fn of(indices: &[usize], members: &[Member]) -> Option<Self> {
        let radius_of = |index: usize| members[index].profile.settings.radius;
        let largest = *indices.iter().min_by(|&&a, &&b| radius_of(b).total_cmp(&radius_of(a)))?;
        let all = || indices.iter().map(|&index| &members[index]);
        let speeds = all().map(|it| it.profile.settings.top_speed_on(it.controller.motion.area));
        let speed = speeds.filter(|&speed| speed > 0.0).reduce(f32::min).unwrap_or(f32::MAX.sqrt());
        let fastest = all().map(|it| it.profile.settings.max_speed).fold(0.0, f32::max).min(speed);
        let braking =
            all().map(|it| fastest * fastest / it.profile.settings.max_acceleration).fold(0.0, f32::max);
        let radius = radius_of(largest);
        Some(Self { largest, radius, speed, lead: braking + fastest * INTERVAL + 2.0 * radius })
    }
}
