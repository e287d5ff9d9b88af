//! One agent's state, and its update: follow the path, avoid the neighbours, move, and judge progress.
//!
//! A leg is the part of a path up to the next crossing, or else up to its end.

mod activity;
mod agent_step;
mod cruising;
mod errand;
mod following;
mod motion;
mod path;
mod progress;
mod traversal;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{Corridor, LinkId, NavMesh, Spot};

pub(crate) use activity::Activity;
pub(crate) use agent_step::AgentStep;
pub(crate) use errand::{AgentOrder, Aim, Errand, OwnPlace};
use following::Course;
pub(crate) use following::Waypoint;
pub(crate) use motion::Motion;
pub(crate) use path::{Need, QueuedPath};
use progress::ProgressMonitor;
pub(crate) use traversal::Traversal;

use crate::avoid::{Deadline, Disc, Occupancy, SteeringInput, SteeringState};
use crate::{AgentId, AgentSettings, AgentState, Avoidance, EventKind};

/// An agent's order, and how far the agent has got with it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NavState {
    pub order: AgentOrder,
    pub aim: Aim,
    pub is_stopped: bool,
    pub request: Option<QueuedPath>,
    /// Whether the corridor leads anywhere. If not, it only holds the agent's place.
    pub has_path: bool,
    /// Whether the destination is cut off.
    pub is_partial: bool,
    /// Whether the agent flees, and cannot get far enough.
    pub is_cornered: bool,
    /// Whether the navmesh has changed since the path was checked, and (`is_stale`) since it was planned.
    is_unchecked: bool,
    pub is_stale: bool,
    /// Whether the agent has met a wall or left its corridor since the last search for a shortcut.
    pub has_strayed: bool,
    /// Whether the path goes round an obstruction, which a shortcut would not see.
    is_reroute: bool,
    /// Whether the path was far from straight, so that a change may have opened a shorter one.
    is_winding: bool,
    /// Whether the agent has a place that it may exchange, and (`has_no_place`) whether none could be found.
    pub is_in_group: bool,
    pub has_no_place: bool,
    /// How far the goal has been dragged since the path was planned.
    drift: f32,
    /// How far short of the agent that it follows the agent stops.
    follow_distance: f32,
    /// The most speed that the agent's formation lets it have.
    pub pace: Option<f32>,
    /// How far from the end of its leg the agent came to rest, if it has.
    pub rest: Option<f32>,
    /// Whether the agent has reached the path's end. From then on it only returns there.
    is_done: bool,
    /// Whether it is far enough from there for that to show in its state.
    is_away: bool,
    /// How often it has tried again to get just onto its place.
    tries: u8,
    /// Seconds for which others have pushed it back, or kept it from its place.
    pub kept_away: f32,
    /// Whether it is in the way at its place, and must walk off as it cannot be pushed aside.
    pub needs_refuge: bool,
    /// Whether it is idle and was put inside others, so that its place is wherever it is left in peace.
    was_piled: bool,
    /// Whether the leg ends at a moving surface's stop, and the surface is away.
    is_early: bool,
    pub is_at_crossing: bool,
    /// When the agent would arrive if nothing held it up or, once it has, when it was last at its place.
    due: f32,
    /// When the agent took the right of way, because it could give no more, and the seconds left of that.
    insisting: Option<[f32; 2]>,
    /// Seconds for which it has stood with nothing to heed.
    pub calm: f32,
    /// When the agent was last given a path.
    planned_at: f64,
    pub progress: ProgressMonitor,
}

#[derive(Clone, Debug)]
pub(crate) struct Controller {
    pub corridor: Corridor,
    /// Where the agent walks to for now. Its [`Aim`] says what that is.
    pub goal: Spot,
    pub errand: Box<Errand>,
    pub traversal: Option<Box<Traversal>>,
    /// The link that the agent has left, with its `user_id`, until the event is emitted.
    pub left_link: Option<(LinkId, u64)>,
    pub nav: NavState,
    pub waypoint: Option<Waypoint>,
    pub motion: Motion,
    pub steering: SteeringState,
}

impl Controller {
    pub fn new(spot: Spot, navmesh: &NavMesh) -> Self {
        Self {
            corridor: Corridor::new(spot),
            goal: spot,
            errand: Errand::new(spot).into(),
            traversal: None,
            left_link: None,
            nav: NavState {
                has_path: true,
                rest: Some(0.0),
                is_done: true,
                is_unchecked: navmesh.surface_of(spot).is_some(),
                ..NavState::default()
            },
            waypoint: None,
            motion: Motion::new(spot, navmesh),
            steering: SteeringState::default(),
        }
    }

    pub fn state(&self, settings: &AgentSettings) -> AgentState {
        let (nav, traversal) = (&self.nav, self.traversal.as_ref());
        let is_there = nav.is_done && !nav.is_away && !nav.progress.is_crawling() && nav.aim.is_final();
        match nav.order {
            _ if traversal.is_some_and(|it| it.is_handed_over(settings)) => AgentState::HandedOver,
            _ if traversal.is_some() => AgentState::Crossing,
            _ if self.motion.is_off_mesh => AgentState::OffMesh,
            _ if nav.is_stopped => AgentState::Stopped,
            AgentOrder::None | AgentOrder::Drive(Vec2::ZERO) => AgentState::Idle,
            _ if is_there && (nav.is_partial || nav.is_cornered) => AgentState::NoPath,
            _ if is_there => AgentState::Arrived,
            _ if self.needs_path() && (!nav.has_path || nav.rest.is_some()) => AgentState::Planning,
            _ if nav.is_early && nav.rest.is_some() && self.motion.carrier.is_some() => AgentState::Riding,
            _ if nav.is_early && nav.rest.is_some() => AgentState::WaitingForSurface,
            _ if nav.rest.is_some() && nav.aim != Aim::Slot => AgentState::Blocked,
            _ => nav.progress.state(settings),
        }
    }

    #[inline]
    pub fn disc(&self, id: AgentId, settings: &AgentSettings) -> Disc {
        let (Motion { feet, velocity, .. }, nav) = (self.motion, &self.nav);
        let mut signals = self.steering.signals;
        if !settings.auto_move && settings.is_firm() {
            // The intent of an agent that the player moves is known only from its velocity.
            (signals.intent, signals.reach) = (velocity, f32::MAX);
        }
        Disc {
            at: self.motion.at(),
            floor: feet.y,
            top: feet.y + settings.height,
            radius: settings.radius,
            sight: settings.sight(),
            number: id.number,
            priority: settings.priority,
            velocity,
            signals,
            follows: nav.order.target().map_or(u32::MAX, |target| target.number),
            is_early: nav.is_early,
            halted: if nav.rest.is_some() || nav.is_stopped { f32::MAX } else { nav.progress.halted },
            is_settled: nav.rest.is_some() && !nav.progress.is_displaced,
            is_firm: settings.is_firm() || self.traversal.is_some() || self.motion.is_off_mesh,
            is_aloft: self.traversal.as_ref().is_some_and(|it| it.crossing.is_some()),
            occupancy: Occupancy::Solid,
        }
    }

    /// Updates the agent for one substep. Returns how the others see it now, and what it needs of the next.
    #[inline]
    pub fn advance(&mut self, step: &mut AgentStep) -> (Disc, Activity) {
        let polygon = self.corridor.position().polygon();
        let mut cruised = None;
        if self.traversal.is_some() {
            self.traverse(step);
        } else if !self.motion.is_off_mesh {
            cruised = self.cruise(step);
            if cruised.is_none() {
                self.walk(step);
            }
        }
        if let Some((link, user_id)) = self.left_link.take() {
            step.emit(EventKind::LinkLeft { link, user_id });
        }
        if self.corridor.position().polygon() != polygon {
            self.notice_area(step);
        }
        (cruised.unwrap_or_else(|| self.disc(step.id, step.settings)), self.activity(step.settings))
    }

    #[inline(never)]
    fn walk(&mut self, step: &mut AgentStep) {
        let (settings, course) = (step.settings, self.course(step));
        let (input, avoids) = (self.input(step, course), settings.avoidance != Avoidance::None);
        let sight = self.steering.sight(&input).max(4.0 * step.seconds * self.motion.velocity.length());
        step.around.gather(step.grid, &input.disc, if avoids { sight } else { 0.0 });
        let is_still = input.preferred == Vec2::ZERO && self.motion.desired == Vec3::ZERO;
        if is_still && step.around.is_calm(step.grid) {
            self.steering.steer_alone(&input);
            self.motion.steady = 0.0;
            self.nav.calm = if course.is_none() { (self.nav.calm + step.seconds).min(1e3) } else { 0.0 };
        } else {
            let avoided = self.areas_to_avoid(step);
            let velocity = self.velocity_among_others(&input, avoided, step);
            self.move_by(velocity, avoided, step);
            self.nav.calm = 0.0;
            self.consider_cruising(course, &input, avoided);
        }
        self.turn(course, step);
        self.judge_progress(course, &input.disc, step);
    }

    fn velocity_among_others(&mut self, input: &SteeringInput, avoided: u64, step: &mut AgentStep) -> Vec2 {
        let wanted = if self.steering.has_none_to_heed(step.around, input) {
            step.around.walls.clear();
            self.steering.steer_alone(input)
        } else {
            self.find_walls(input, avoided, step);
            self.steering.steer(step.around, input)
        };
        let velocity = self.motion.accelerated(wanted, step);
        if step.around.neighbours.is_empty() {
            return velocity;
        }
        let clamped = step.around.clamp_to_cell(input, velocity);
        if step.settings.moves_sideways {
            return clamped;
        }
        let along = self.motion.facing * self.motion.facing.dot(clamped);
        along * step.around.safe_share(along, step.settings)
    }

    fn find_walls(&mut self, input: &SteeringInput, avoided: u64, step: &mut AgentStep) {
        let (spot, Disc { at, radius, .. }, kept) =
            (self.corridor.position(), input.disc, &mut self.steering.walls);
        let margin = step.query.radius() - step.query.navmesh().agent_type().radius;
        if !kept.recall(at, [radius, margin], &mut step.around.walls) {
            // A wide agent would keep its margin from dear ground, and its path does not.
            step.without(if margin > 0.0 { 0 } else { avoided }, |query, around| {
                kept.gather(query, spot, at, [radius, margin], &mut around.walls)
            });
        }
    }

    /// The mask of areas that are far costlier than the path. They count as walls, so no agent dodges into a swamp.
    #[inline]
    fn areas_to_avoid(&self, step: &AgentStep) -> u64 {
        if matches!(self.nav.order, AgentOrder::Drive(_)) {
            return 0;
        }
        let navmesh = step.query.navmesh();
        let ahead = self.corridor.polygons().take(12).filter_map(|id| navmesh.polygon(id).ok());
        step.profile.areas_dearer_than(ahead.map(|polygon| polygon.area()), navmesh)
    }

    fn input<'a>(&self, step: &AgentStep<'a>, course: Option<Course>) -> SteeringInput<'a> {
        let deadline = match course.is_some() {
            true if let Some([since, _]) = self.nav.insisting => Deadline::urgent(since, step.id.number),
            true if !(self.nav.is_done || self.nav.is_early) => Deadline::new(self.nav.due, step.id.number),
            true if self.nav.is_away && !self.nav.is_early && self.nav.progress.is_insisting() => {
                Deadline::returning(self.nav.due, step.id.number)
            }
            is_moving => Deadline::idle(self.nav.progress.idle_rank(is_moving), step.id.number),
        };
        let Course { heading, lookahead, speed, left, .. } = course.unwrap_or_default();
        SteeringInput {
            disc: *step.grid.disc(step.index),
            settings: step.settings,
            grid: step.grid,
            preferred: heading * speed,
            heading,
            lookahead,
            distance_left: left,
            deadline,
            stalled: self.nav.progress.stalled,
            is_insisting: left < 8.0 * step.settings.radius && self.nav.progress.is_insisting(),
            seconds: step.seconds,
            now: step.now,
        }
    }

    /// Where the agent next leaves the ground, or else where its path ends.
    #[inline]
    fn leg_end(&self) -> Spot {
        match self.corridor.next_crossing() {
            _ if !self.nav.has_path => self.goal,
            Some(crossing) => crossing.start,
            None => self.corridor.end(),
        }
    }

    /// From the agent's feet to `point`, in plan view.
    #[inline]
    fn offset_to(&self, point: Vec3) -> Vec2 {
        (point.xz().as_dvec2() - self.motion.at()).as_vec2()
    }
}
