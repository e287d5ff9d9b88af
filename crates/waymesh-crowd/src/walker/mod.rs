//! One agent's mind and motion.

mod motion;
mod passage;
mod progress;
mod route;
mod steer;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{Corridor, LinkId, NavMesh, Query, Spot};

pub(crate) use motion::Motion;
pub(crate) use passage::Passage;
use progress::Progress;
pub(crate) use route::Request;
pub(crate) use steer::Aim;
use steer::Course;

use crate::avoid::{Body, Claim, Grid, Manner, Mover, Presence, Surroundings};
use crate::{AgentId, AgentSettings, AgentState, Avoidance, Event, EventKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    #[default]
    None,
    Go,
    Follow(AgentId),
    Drive(#[serde(with = "crate::save::plain")] Vec2),
}

/// What an agent has been told, and how far it has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trip {
    pub order: Order,
    pub is_stopped: bool,
    pub request: Option<Request>,
    /// Whether the corridor leads anywhere. If not, it only holds the agent's place.
    has_path: bool,
    /// Whether the path ends short of the goal.
    is_cut_off: bool,
    /// Whether the navmesh has changed since the path was checked, and since it was planned.
    is_unchecked: bool,
    is_dated: bool,
    /// How far the goal has been dragged since the path was planned.
    drift: f32,
    /// The two radii of the agent and the one that it follows.
    berth: f32,
    /// How far from the end of its leg it came to rest, if it has.
    pub rest: Option<f32>,
    /// Whether it has got to the end. From then on it only returns there.
    is_done: bool,
    /// Whether the end of its leg is a surface's stop, and the surface is away.
    is_early: bool,
    pub is_at_crossing: bool,
    /// See [`Claim::due`](crate::avoid::Claim::due).
    due: f32,
    /// When it was last given a path.
    planned_at: f64,
    progress: Progress,
}

#[derive(Clone, Debug)]
pub(crate) struct Walker {
    pub corridor: Corridor,
    /// Its destination, or where it idles.
    pub goal: Spot,
    pub passage: Option<Box<Passage>>,
    /// The link that it has come off, with its `user_id`, until that has been told.
    pub left_link: Option<(LinkId, u64)>,
    pub trip: Trip,
    pub aim: Option<Aim>,
    pub motion: Motion,
    pub manner: Manner,
}

/// What an agent may use in its turn.
pub(crate) struct Turn<'a> {
    pub id: AgentId,
    pub settings: &'a AgentSettings,
    pub query: Query<'a>,
    pub grid: &'a Grid,
    pub around: &'a mut Surroundings,
    pub events: &'a mut Vec<Event>,
    pub seconds: f32,
    pub now: f64,
}

impl Turn<'_> {
    fn tell(&mut self, kind: EventKind) {
        self.events.push(Event { agent: self.id, kind });
    }
}

impl Walker {
    pub fn new(spot: Spot, navmesh: &NavMesh) -> Self {
        Self {
            corridor: Corridor::new(spot),
            goal: spot,
            passage: None,
            left_link: None,
            trip: Trip { has_path: true, rest: Some(0.0), is_done: true, ..Trip::default() },
            aim: None,
            motion: Motion::new(spot, navmesh),
            manner: Manner::default(),
        }
    }

    pub fn state(&self, settings: &AgentSettings) -> AgentState {
        let trip = &self.trip;
        match trip.order {
            _ if self.passage.as_ref().is_some_and(|it| it.is_handed_over(settings)) => {
                AgentState::HandedOver
            }
            _ if self.passage.is_some() => AgentState::Crossing,
            _ if self.motion.is_off_mesh => AgentState::OffMesh,
            _ if trip.is_stopped => AgentState::Stopped,
            Order::None | Order::Drive(Vec2::ZERO) => AgentState::Idle,
            _ if trip.is_done && trip.is_cut_off => AgentState::NoPath,
            _ if trip.is_done => AgentState::Arrived,
            _ if trip.request.is_some() && (!trip.has_path || trip.rest.is_some()) => AgentState::Planning,
            _ if trip.is_early && trip.rest.is_some() && self.motion.is_carried() => AgentState::Riding,
            _ if trip.is_early && trip.rest.is_some() => AgentState::WaitingForSurface,
            _ => trip.progress.state(settings),
        }
    }

    #[inline]
    pub fn body(&self, id: AgentId, settings: &AgentSettings) -> Body {
        let (Motion { feet, velocity, .. }, trip) = (self.motion, &self.trip);
        Body {
            at: self.motion.at(),
            floor: feet.y,
            top: feet.y + settings.height,
            radius: settings.radius,
            number: id.number,
            velocity,
            stance: self.manner.stance,
            goal: self.leg_end().position(),
            is_settled: trip.rest.is_some() && !trip.progress.is_displaced,
            is_firm: settings.is_firm() || self.passage.is_some() || self.motion.is_off_mesh,
            presence: Presence::Solid,
        }
    }

    /// Its part of a substep.
    pub fn advance(&mut self, turn: &mut Turn) {
        if self.passage.is_some() {
            self.pass(turn);
        } else if !self.motion.is_off_mesh {
            self.walk(turn);
        }
        self.notice_area(turn);
    }

    fn walk(&mut self, turn: &mut Turn) {
        let (settings, course) = (turn.settings, self.course(turn));
        let wish = course.map_or(Vec2::ZERO, |course| course.heading * course.speed);
        let mut mover = self.mover(turn, course);
        let avoids = settings.avoidance != Avoidance::None;
        let sight = settings.sight().max(4.0 * turn.seconds * self.motion.velocity.length());
        turn.around.gather(turn.grid, &mover.body, if avoids { sight } else { 0.0 });
        let is_still = wish == Vec2::ZERO && self.motion.desired == Vec3::ZERO;
        if is_still && (!avoids || turn.around.is_calm(turn.grid)) {
            self.manner.stand(&mover);
        } else if avoids && !turn.around.neighbours.is_empty() {
            let spot = self.corridor.position();
            self.manner.walls.list(
                &mut turn.query,
                spot,
                mover.body.at,
                settings.radius,
                &mut turn.around.walls,
            );
            let wanted = self.manner.negotiate(turn.around, turn.grid, &mut mover, wish);
            let velocity = self.motion.accelerated(wanted, turn);
            let velocity = turn.around.keep_apart(turn.grid, &mover, velocity);
            self.move_by(velocity, turn);
        } else {
            self.manner.go_alone(&mover, wish);
            self.move_by(self.motion.accelerated(wish, turn), turn);
        }
        self.motion.face(course.map(|course| course.heading), turn);
        self.judge_progress(course, &mover.body, turn);
    }

    fn mover<'a>(&self, turn: &Turn<'a>, course: Option<Course>) -> Mover<'a> {
        let due = match course {
            None => f32::MAX,
            Some(_) if self.trip.is_done || self.trip.is_early => Claim::RETURNING,
            Some(_) => self.trip.due,
        };
        Mover {
            body: self.body(turn.id, turn.settings),
            settings: turn.settings,
            heading: course.map_or(Vec2::ZERO, |course| course.heading),
            room: course.map_or(0.0, |course| course.left),
            due,
            held: self.trip.progress.held,
            seconds: turn.seconds,
        }
    }

    /// Where it next leaves the ground, or else where its path ends.
    #[inline]
    fn leg_end(&self) -> Spot {
        match self.corridor.next_crossing() {
            _ if !self.trip.has_path => self.goal,
            Some(crossing) => crossing.start,
            None => self.corridor.end(),
        }
    }

    /// From its feet to `point`, in plan view.
    #[inline]
    fn offset_to(&self, point: Vec3) -> Vec2 {
        (point.xz().as_dvec2() - self.motion.at()).as_vec2()
    }
}
