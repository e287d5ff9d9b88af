//! Local avoidance: from an agent's preferred velocity to one that passes its neighbours and overlaps none.
//!
//! This file finds the neighbours. The crate's doc lists the rules and says where each is applied.
//!
//! Vectors are (x, z). Seen from above in a right-handed level, `perp()` turns one to the agent's right.

mod disc;
mod grid;
mod half_planes;
mod keep_right;
mod perturbation;
mod priority;
mod sampling;
mod senses;
mod steering;
mod unpiling;
mod voronoi;
mod wall_following;
mod walls;

use glam::Vec2;
use waymesh_core::sort::StableSort;

pub(crate) use disc::{Deadline, Disc, IdleRank, Occupancy, Platoon, Priority, Response, Signals};
pub(crate) use grid::DiscGrid;
use half_planes::{HalfPlane, nearest_within};
use perturbation::Perturbation;
use sampling::MovingObstacle;
pub(crate) use steering::SteeringState;
use wall_following::WallFollowing;
use walls::NearWall;
pub(crate) use walls::WallCache;

use crate::reservations::NOTICE;
use crate::{AgentSettings, Avoidance};

/// The gap that agents like to keep, as a share of their two radii.
const COMFORT: f32 = 0.08;
/// The overlap that is put down to rounding, as a share of the two radii.
const TOUCH: f32 = 0.005;
/// The shortest time, in seconds, in which an agent lets a gap to a neighbour or a wall close.
const BRAKING: f32 = 0.12;
/// Directions count as the same, or as opposite, where their dot product is beyond this.
const PARALLEL: f32 = 0.5;

impl Avoidance {
    /// How many neighbours velocity sampling heeds, how many batches of four it tries, and a scale for the
    /// sight.
    fn effort(self) -> (usize, usize, f32) {
        match self {
            Self::None => (0, 0, 0.5),
            Self::Low => (3, 2, 0.7),
            Self::Medium => (6, 4, 1.0),
            Self::High => (10, 6, 1.25),
            Self::Highest => (16, 8, 1.5),
        }
    }
}

impl AgentSettings {
    /// The speed to judge by among close neighbours. From any more, the agent could not stop within a stride.
    #[inline]
    fn jostling_speed(&self) -> f32 {
        self.max_speed.min((2.6 * self.radius * self.max_acceleration).sqrt())
    }

    /// How far from its own center an agent notices the rim of another.
    pub(crate) fn sight(&self) -> f32 {
        let ahead = (1.4 * self.max_speed).clamp(6.0 * self.radius, 16.0 * self.radius);
        ahead * self.avoidance.effort().2
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NearAgent {
    /// The index of the neighbour's disc in the grid.
    pub disc: u32,
    /// The unit vector from the agent to the neighbour.
    pub toward: Vec2,
    pub gap: f32,
    /// The sum of the two radii.
    pub span: f32,
    pub response: Response,
}

impl NearAgent {
    /// Whether the gap is under the mean of the two radii.
    pub fn is_close(&self) -> bool {
        self.gap < 0.5 * self.span
    }
}

/// What the steering rules know of the agent that they steer.
pub(crate) struct SteeringInput<'a> {
    pub disc: Disc,
    pub settings: &'a AgentSettings,
    pub grid: &'a DiscGrid,
    pub preferred: Vec2,
    /// The unit direction of its path, or zero at rest.
    pub heading: Vec2,
    /// The unit direction to a point farther along its path, or zero at rest.
    pub lookahead: Vec2,
    /// The distance left before it stops.
    pub distance_left: f32,
    pub deadline: Deadline,
    /// For how many seconds it has made no progress.
    pub stalled: f32,
    /// Whether others have long kept it from its place, which is near.
    pub is_insisting: bool,
    pub seconds: f32,
    pub now: f64,
}

impl SteeringInput<'_> {
    /// Whether the agent walks straight at a neighbour that has no way to go, for that one to step aside.
    #[inline]
    fn goes_through(&self, other: &Disc) -> bool {
        (self.is_insisting || other.priority > self.disc.priority) && !other.signals.is_en_route()
    }
}

/// The neighbours and walls of one agent, and working memory. It is reused for the next agent.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    pub neighbours: Vec<NearAgent>,
    pub walls: Vec<NearWall>,
    /// Whether the agent stands on a landing that another has reserved.
    is_clearing_landing: bool,
    found: Vec<u32>,
    obstacles: Vec<MovingObstacle>,
    limits: Vec<HalfPlane>,
    /// The sides of the agent's buffered Voronoi cell, as limits on its velocity.
    cell_sides: Vec<HalfPlane>,
}

impl Surroundings {
    /// Finds the neighbours within `sight`, nearest first.
    pub fn gather(&mut self, grid: &DiscGrid, me: &Disc, sight: f32) {
        /// More discs of a like size than this cannot all be near enough to touch in one step.
        const MOST: usize = 24;
        self.neighbours.clear();
        self.cell_sides.clear();
        self.is_clearing_landing = false;
        if sight == 0.0 {
            return;
        }
        // In a pile, any few of those that overlap will do.
        let (reach, enough) = if grid.is_overfull(me) { (me.radius, MOST) } else { (sight, usize::MAX) };
        grid.all_near(me.at, reach + grid.largest[0], |disc| {
            let other = grid.disc(disc);
            let (offset, span) = ((other.at - me.at).as_vec2(), me.radius + other.radius);
            let distance = offset.length();
            if let Occupancy::Reserved { seconds } = other.occupancy {
                self.is_clearing_landing |= seconds <= NOTICE && distance < span && me.shares_storey(other);
            }
            if other.number != me.number
                && distance < sight + other.radius
                && me.heeds(other, distance < span)
            {
                let toward = if distance > TOUCH * span { offset / distance } else { tie_break(me, other) };
                let (gap, response) = (distance - span, Response::None);
                self.neighbours.push(NearAgent { disc, toward, gap, span, response });
            }
            self.neighbours.len() < enough
        });
        let by_gap = |a: &NearAgent, b: &NearAgent| a.gap.total_cmp(&b.gap).then(a.disc.cmp(&b.disc));
        if self.neighbours.len() > MOST {
            #[allow(clippy::disallowed_methods, reason = "no two tie")]
            self.neighbours.select_nth_unstable_by(MOST, by_gap);
            self.neighbours.truncate(MOST);
        }
        self.neighbours.stable_sort_by(by_gap);
        for neighbour in &mut self.neighbours {
            neighbour.response = me.response_to(grid.disc(neighbour.disc), neighbour.toward);
        }
    }

    /// Each [close](NearAgent::is_close) neighbour, with its disc.
    pub fn close<'a>(&'a self, grid: &'a DiscGrid) -> impl Iterator<Item = (&'a NearAgent, &'a Disc)> {
        self.neighbours.iter().take_while(|near| near.is_close()).map(|near| (near, grid.disc(near.disc)))
    }

    /// Whether an agent at rest can stay so: no neighbour overlaps it or needs it to give way.
    pub fn is_calm(&self, grid: &DiscGrid) -> bool {
        self.neighbours.iter().all(|near| {
            let signals = &grid.disc(near.disc).signals;
            let comes_at_us = near.response != Response::None
                && (signals.intent.dot(near.toward) < 0.0 || signals.jam > 0.0);
            !comes_at_us && near.gap > -2.0 * TOUCH * near.span
        })
    }
}

impl Disc {
    /// Whether `other` counts as a neighbour. An agent that has just landed may walk on through the next one's
    /// reservation.
    #[inline]
    fn heeds(&self, other: &Self, overlaps: bool) -> bool {
        let Occupancy::Reserved { seconds } = other.occupancy else { return self.shares_storey(other) };
        let heading = self.signals.heading;
        let walks_on = overlaps
            && heading != Vec2::ZERO
            && self.signals.is_en_route()
            && heading.dot(other.signals.lookahead) >= 0.0;
        seconds <= NOTICE && !walks_on && self.shares_storey(other)
    }

    /// Whether the other has settled to wait for a moving surface, as this one is about to.
    #[inline]
    pub fn waits_with(&self, other: &Self) -> bool {
        self.is_early && other.is_early && other.is_settled
    }
}

/// A direction from `me` to `other` where they coincide. Each disc is offset by a hash of its number, so that
/// the outermost of any pile have a way out.
fn tie_break(me: &Disc, other: &Disc) -> Vec2 {
    let nudge = |disc: &Disc| {
        let parts = [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| disc.number.wrapping_mul(step) as f32);
        Vec2::from(parts)
    };
    (nudge(other) - nudge(me)).normalize_or(Vec2::X)
}
