//! One agent's mind and motion.

mod motion;
mod passage;
mod progress;
mod route;
mod steer;
mod turn;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{Corridor, LinkId, NavMesh, Spot};

pub(crate) use motion::Motion;
pub(crate) use passage::Passage;
use progress::Progress;
pub(crate) use route::Request;
pub(crate) use steer::Aim;
use steer::Course;
pub(crate) use turn::Turn;

use crate::avoid::{Body, Manner, Mover, Presence, Ticket};
use crate::{AgentId, AgentSettings, AgentState, Avoidance};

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
    /// Whether it has met a wall or left its corridor since that was last looked over for a shortcut.
    has_strayed: bool,
    /// Whether the path goes round a body, which a shortcut would not see.
    is_detour: bool,
    /// How far the goal has been dragged since the path was planned.
    drift: f32,
    /// The two radii of the agent and the one that it follows.
    berth: f32,
    /// How far from the end of its leg it came to rest, if it has.
    pub rest: Option<f32>,
    /// Whether it has got to the end. From then on it only returns there.
    is_done: bool,
    /// How often it has set off back there since a traveller last pushed it.
    returns: u8,
    /// Whether the end of its leg is a surface's stop, and the surface is away.
    is_early: bool,
    pub is_at_crossing: bool,
    /// When it would arrive, had nothing held it up.
    due: f32,
    /// Where the last body stood that it planned a way round.
    #[serde(with = "crate::save::plain")]
    avoided: Option<Vec3>,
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
        let mut stance = self.manner.stance;
        if !settings.auto_move && settings.is_firm() {
            // A player's mind is known only by what its body does.
            stance.intent = velocity;
        }
        let passes_through = trip.has_path && !trip.is_early && self.corridor.next_crossing().is_some();
        Body {
            at: self.motion.at(),
            floor: feet.y,
            top: feet.y + settings.height,
            radius: settings.radius,
            number: id.number,
            priority: settings.priority,
            velocity,
            stance,
            goal: if passes_through { Vec3::INFINITY } else { self.leg_end().position() },
            is_settled: trip.rest.is_some() && !trip.progress.is_displaced,
            is_firm: settings.is_firm() || self.passage.is_some() || self.motion.is_off_mesh,
            presence: Presence::Solid,
        }
    }

    /// Its part of a substep.
    pub fn advance(&mut self, turn: &mut Turn) {
        let polygon = self.corridor.position().polygon();
        if self.passage.is_some() {
            self.pass(turn);
        } else if !self.motion.is_off_mesh {
            self.walk(turn);
        }
        self.tell_of_link(turn);
        if self.corridor.position().polygon() != polygon || self.manner.is_looking_far() {
            self.notice_area(turn);
        }
    }

    fn walk(&mut self, turn: &mut Turn) {
        let (settings, course) = (turn.settings, self.course(turn));
        let wish = course.map_or(Vec2::ZERO, |course| course.heading * course.speed);
        let (mover, avoids) = (self.mover(turn, course), settings.avoidance != Avoidance::None);
        let sight = self.manner.sight(&mover).max(4.0 * turn.seconds * self.motion.velocity.length());
        turn.around.gather(turn.grid, &mover.body, if avoids { sight } else { 0.0 });
        if wish == Vec2::ZERO && self.motion.desired == Vec3::ZERO && turn.around.is_calm(turn.grid) {
            self.manner.go_alone(&mover, wish);
        } else {
            let areas = self.areas_to_keep_to(turn);
            let velocity = self.velocity_among_others(wish, &mover, areas, turn);
            self.move_by(velocity, areas, turn);
        }
        self.motion.face(course.map(|course| course.heading), turn);
        self.judge_progress(course, &mover.body, turn);
    }

    fn velocity_among_others(&mut self, wish: Vec2, mover: &Mover, areas: u64, turn: &mut Turn) -> Vec2 {
        if turn.around.neighbours.is_empty() {
            let wanted = self.manner.go_alone(mover, wish);
            return self.motion.accelerated(wanted, turn);
        }
        let (spot, Body { at, radius, .. }, kept) =
            (self.corridor.position(), mover.body, &mut self.manner.walls);
        if !kept.recall(at, radius, &mut turn.around.walls) {
            turn.within(areas, |query, around| kept.gather(query, spot, at, radius, &mut around.walls));
        }
        let wanted = self.manner.negotiate(turn.around, turn.grid, mover, wish);
        let velocity = self.motion.accelerated(wanted, turn);
        turn.around.keep_apart(turn.grid, mover, velocity)
    }

    /// Ground that is far dearer than its path is as good as a wall, so that nobody steps aside into a swamp.
    fn areas_to_keep_to(&self, turn: &Turn) -> u64 {
        if matches!(self.trip.order, Order::Drive(_)) {
            return u64::MAX;
        }
        let navmesh = turn.query.navmesh();
        let ahead = self.corridor.polygons().take(12).filter_map(|id| navmesh.polygon(id).ok());
        turn.profile.areas_like(ahead.map(|polygon| polygon.area()), navmesh)
    }

    fn mover<'a>(&self, turn: &Turn<'a>, course: Option<Course>) -> Mover<'a> {
        let ticket = match course {
            Some(_) if !(self.trip.is_done || self.trip.is_early) => {
                Ticket::new(self.trip.due, turn.id.number)
            }
            _ => Ticket::at_leisure(self.trip.progress.leisure(course.is_some()), turn.id.number),
        };
        Mover {
            body: self.body(turn.id, turn.settings),
            settings: turn.settings,
            heading: course.map_or(Vec2::ZERO, |course| course.heading),
            bearing: course.map_or(Vec2::ZERO, |course| course.bearing),
            room: course.map_or(0.0, |course| course.left),
            ticket,
            held: self.trip.progress.held,
            seconds: turn.seconds,
            now: turn.now,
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
