//! Keeping agents apart, in three layers: look ahead, give way, and never close more than a share of a
//! gap. The last alone rules out overlaps, as in buffered Voronoi cells (Zhou and others, 2017).

mod body;
mod courtesy;
mod foresight;
mod grid;
mod limits;
mod manner;
mod skirt;
mod walls;
mod wriggle;

use glam::Vec2;

pub(crate) use body::{Body, Claim, Duty, Leisure, Presence, Stance, Stream, Ticket};
use foresight::Threat;
pub(crate) use grid::Grid;
use limits::{Limit, nearest_within};
pub(crate) use manner::Manner;
use skirt::Skirting;
pub(crate) use walls::NearWalls;
use walls::Wall;
use wriggle::Wriggle;

use crate::landings::NOTICE;
use crate::{AgentSettings, Avoidance};

/// The gap that agents like to keep, as a share of their two radii.
const COMFORT: f32 = 0.08;
/// The overlap that is put down to rounding, likewise.
const TOUCH: f32 = 0.005;
/// In how many seconds any agent lets a gap close.
const BRAKING: f32 = 0.12;

impl Avoidance {
    /// How many neighbours it looks ahead at, how many fours of velocities it tries, and how far it sees.
    fn care(self) -> (usize, usize, f32) {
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
    /// How far past its own center it notices the rim of another body.
    pub(crate) fn sight(&self) -> f32 {
        let ahead = (1.4 * self.max_speed).clamp(6.0 * self.radius, 16.0 * self.radius);
        ahead * self.avoidance.care().2
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    /// Its number in the grid.
    pub body: u32,
    /// Of length 1.
    pub toward: Vec2,
    pub gap: f32,
    /// The two radii.
    pub span: f32,
    pub duty: Duty,
}

impl Neighbour {
    /// Whether it is within arm's length.
    pub fn is_close(&self) -> bool {
        self.gap < 0.5 * self.span
    }
}

/// What an agent brings to a step.
pub(crate) struct Mover<'a> {
    pub body: Body,
    pub settings: &'a AgentSettings,
    /// The way that its path leads, or zero.
    pub heading: Vec2,
    /// Likewise, but looking past a near corner.
    pub bearing: Vec2,
    /// How far it has to go.
    pub room: f32,
    pub ticket: Ticket,
    /// For how many seconds it has got no nearer.
    pub held: f32,
    pub seconds: f32,
    pub now: f64,
}

/// What is round one agent. The memory is reused for the next.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    pub neighbours: Vec<Neighbour>,
    pub walls: Vec<Wall>,
    pub scratch: Option<waymesh_query::Scratch>,
    /// Whether the agent is walking off a place that is kept for another to land on.
    is_clearing_landing: bool,
    found: Vec<u32>,
    threats: Vec<Threat>,
    limits: Vec<Limit>,
    /// What a move must keep to, for no two bodies to overlap.
    contacts: Vec<Limit>,
}

impl Surroundings {
    /// Finds the neighbours within `sight`, nearest first.
    pub fn gather(&mut self, grid: &Grid, me: &Body, sight: f32) {
        /// Bodies of a like size can never be so many and all be near enough to touch in one step.
        const MOST: usize = 24;
        self.neighbours.clear();
        self.contacts.clear();
        self.is_clearing_landing = false;
        if sight == 0.0 {
            return;
        }
        grid.find(me.at, sight + grid.widest_radius, &mut self.found);
        for &body in &self.found {
            let other = grid.body(body);
            let (offset, span) = ((other.at - me.at).as_vec2(), me.radius + other.radius);
            let distance = offset.length();
            let is_booked = matches!(other.presence, Presence::Booked { seconds } if seconds <= NOTICE);
            self.is_clearing_landing |= is_booked && distance < span && me.shares_storey(other);
            if other.number != me.number
                && distance < sight + other.radius
                && me.heeds(other, distance < span)
            {
                let toward = if distance > TOUCH * span { offset / distance } else { parting(me, other) };
                self.neighbours.push(Neighbour {
                    body,
                    toward,
                    gap: distance - span,
                    span,
                    duty: Duty::None,
                });
            }
        }
        let by_gap = |a: &Neighbour, b: &Neighbour| a.gap.total_cmp(&b.gap);
        if self.neighbours.len() > MOST {
            self.neighbours.select_nth_unstable_by(MOST, by_gap);
            self.neighbours.truncate(MOST);
        }
        self.neighbours.sort_unstable_by(by_gap);
        for neighbour in &mut self.neighbours {
            neighbour.duty = me.duty_to(grid.body(neighbour.body), neighbour.toward);
        }
    }

    /// Each neighbour within arm's length, with its body.
    pub fn close<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = (&'a Neighbour, &'a Body)> {
        self.neighbours.iter().take_while(|near| near.is_close()).map(|near| (near, grid.body(near.body)))
    }

    /// Whether any neighbour could matter to an agent that wishes to stand still.
    pub fn is_calm(&self, grid: &Grid) -> bool {
        self.neighbours.iter().all(|near| {
            let stance = &grid.body(near.body).stance;
            let comes_at_us =
                near.duty != Duty::None && (stance.intent.dot(near.toward) < 0.0 || stance.strain > 0.0);
            !comes_at_us && near.gap > -2.0 * TOUCH * near.span
        })
    }

    /// Bends `wish` so as to pass the neighbours ahead.
    pub fn look_ahead(&mut self, grid: &Grid, mover: &Mover, wish: Vec2) -> Vec2 {
        let (most, fours, _) = mover.settings.avoidance.care();
        // The longer it is held up, the less it steps round those who could make way.
        let (me, patience) = (&mover.body, (1.5 - mover.held).clamp(0.0, 1.0));
        let threat = |near: &Neighbour| {
            let other = grid.body(near.body);
            let weight = match near.duty {
                _ if other.is_firm => 1.0,
                _ if me.shares_goal(other) || near.gap > mover.room => return None,
                Duty::None if other.priority > me.priority => 0.1 * patience,
                Duty::None => 0.7 * patience,
                // Overtaking would take up the other lane.
                Duty::Follow if me.stance.wariness > 0.0 => return None,
                Duty::Follow => patience,
                Duty::GiveWay => 1.0,
            };
            let (offset, berth) = (near.toward * (near.gap + near.span), (1.0 + 2.0 * COMFORT) * near.span);
            let closes = (wish - other.velocity).dot(near.toward) > 0.0 || near.is_close();
            (closes && weight > 0.0).then_some(Threat { offset, velocity: other.velocity, berth, weight })
        };
        self.threats.clear();
        self.threats.extend(self.neighbours.iter().filter_map(threat).take(most));
        if self.threats.is_empty() {
            return wish;
        }
        foresight::choose(wish, me.velocity, &self.threats, &self.walls, fours)
    }

    /// The velocity nearest `wanted` that cannot make two bodies overlap, whatever the others do.
    pub fn keep_apart(&mut self, grid: &Grid, mover: &Mover, wanted: Vec2) -> Vec2 {
        let (me, top_speed) = (&mover.body, wanted.length());
        self.limits.clear();
        for near in &self.neighbours {
            let (gap, other) = ((near.gap + TOUCH * near.span).max(0.0), grid.body(near.body));
            if other.presence == Presence::Wanted {
                continue;
            }
            // Both work out the same shares, which favour the one that was following the other.
            let (closing, drift) = (gap / mover.seconds, (me.velocity + other.velocity).dot(near.toward));
            let share = ((closing + drift) / 2.0).clamp(0.0, closing);
            let braked = other.velocity.dot(near.toward).max(0.0) + near.gap.max(0.0) / BRAKING;
            if share.min(braked) < top_speed {
                self.contacts.push(Limit { toward: near.toward, most: share });
                self.limits.push(Limit { toward: near.toward, most: share.min(braked) });
            }
        }
        if self.limits.iter().all(|limit| limit.excess(wanted) <= 0.0) {
            return wanted;
        }
        let walls = self.walls.iter().filter_map(|wall| wall.limit(mover.seconds, TOUCH * me.radius));
        self.limits.extend(
            walls
                .filter(|limit| limit.most < top_speed)
                .map(|limit| Limit { most: limit.most.max(0.0), ..limit }),
        );
        let velocity = nearest_within(wanted, top_speed, &mut self.limits);
        velocity * self.safe_share(velocity, mover.settings)
    }

    /// How much of a move is safe, for one that a wall has turned from its course.
    pub fn safe_share(&self, velocity: Vec2, settings: &AgentSettings) -> f32 {
        limits::share_within(velocity, &self.contacts, 1e-3 * settings.max_speed)
    }
}

impl Body {
    /// One who has just landed is free to walk on through the place that is kept for the next.
    #[inline]
    fn heeds(&self, other: &Self, overlaps: bool) -> bool {
        let Presence::Booked { seconds } = other.presence else { return self.shares_storey(other) };
        let heading = self.stance.heading;
        let walks_on = overlaps && heading != Vec2::ZERO && heading.dot(other.stance.bearing) >= 0.0;
        seconds <= NOTICE && !walks_on && self.shares_storey(other)
    }

    /// Whether the other has settled where this one is going.
    #[inline]
    pub fn shares_goal(&self, other: &Self) -> bool {
        other.is_settled && self.goal.distance_squared(other.goal) < (self.radius + other.radius).powi(2)
    }
}

/// A direction for two bodies in one place. Each counts as a hair's breadth off by its number, so that
/// of any heap of them, the outermost have a way out.
fn parting(me: &Body, other: &Body) -> Vec2 {
    let nudge = |body: &Body| {
        let parts = [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| body.number.wrapping_mul(step) as f32);
        Vec2::from(parts)
    };
    (nudge(other) - nudge(me)).normalize_or(Vec2::X)
}
