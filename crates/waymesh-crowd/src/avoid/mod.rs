//! Keeping agents apart, in three layers: look ahead, give way, and never close more than a share of a
//! gap. The last alone rules out overlaps, as in buffered Voronoi cells (Zhou and others, 2017).

mod body;
mod foresight;
mod grid;
mod limits;
mod manner;
mod skirt;
mod walls;

use glam::Vec2;

pub(crate) use body::{Body, Claim, Duty, Presence, Stance, Stream};
use foresight::Threat;
pub(crate) use grid::Grid;
use limits::{Limit, nearest_within};
pub(crate) use manner::Manner;
pub(crate) use walls::NearWalls;
use walls::Wall;

use crate::landings::NOTICE;
use crate::{AgentSettings, Avoidance};

/// The gap that agents like to keep, as a share of their two radii.
const COMFORT: f32 = 0.1;
/// The overlap that is put down to rounding, likewise.
const TOUCH: f32 = 0.005;
/// In how many seconds an agent that gives way lets a gap close.
const COURTESY: f32 = 0.3;
/// In how many seconds any agent lets a gap close.
const BRAKING: f32 = 0.12;
/// Through how many agents a claim can be pressed.
const DEEPEST: u8 = 12;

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
    /// How far it has to go.
    pub room: f32,
    /// See [`Claim::due`].
    pub due: f32,
    /// For how many seconds it has got no nearer.
    pub held: f32,
    pub seconds: f32,
}

/// What is round one agent. The memory is reused for the next.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    pub neighbours: Vec<Neighbour>,
    pub walls: Vec<Wall>,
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
        if sight == 0.0 {
            return;
        }
        grid.find(me.at, sight + grid.widest_radius, &mut self.found);
        for &body in &self.found {
            let other = grid.body(body);
            let (offset, span) = ((other.at - me.at).as_vec2(), me.radius + other.radius);
            let distance = offset.length();
            let is_far_off = matches!(other.presence, Presence::Booked { seconds } if seconds > NOTICE);
            if other.number != me.number
                && !is_far_off
                && distance < sight + other.radius
                && me.shares_storey(other)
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
            let comes_at_us =
                near.duty != Duty::None && grid.body(near.body).stance.intent.dot(near.toward) < 0.0;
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
                Duty::None if other.stance.claim.priority > me.stance.claim.priority => 0.2 * patience,
                Duty::None => 0.7 * patience,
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

    /// The velocity nearest `wish` that leaves room for those with the right of way, and the best claim
    /// that presses the agent aside.
    pub fn give_way(&mut self, grid: &Grid, mover: &Mover, mut wish: Vec2) -> (Vec2, Option<Claim>) {
        let (me, top_speed) = (&mover.body, mover.settings.max_speed);
        let mut pressed: Option<(Claim, Vec2)> = None;
        self.limits.clear();
        self.limits.extend(self.walls.iter().filter_map(|wall| wall.limit(BRAKING, TOUCH * me.radius)));
        for near in &self.neighbours {
            let other = grid.body(near.body);
            let Some(limit) = room_for(me, other, near).filter(|limit| limit.most < top_speed) else {
                continue;
            };
            self.limits.push(limit);
            let (claim, push) = (other.stance.claim, -other.stance.intent.dot(near.toward));
            let is_pushed = push > 0.02 * top_speed || other.presence != Presence::Solid && limit.most < 0.0;
            let presses = near.duty == Duty::GiveWay && is_pushed && limit.excess(wish) > 0.0;
            if presses && claim.depth < DEEPEST && pressed.is_none_or(|best| claim < best.0) {
                pressed = Some((claim, sidestep(other.stance.intent, near.toward) * (-limit.most).max(0.0)));
            }
        }
        if let Some((_, aside)) = pressed {
            wish += aside;
        }
        let inherited = pressed.map(|(claim, _)| Claim { depth: claim.depth + 1, ..claim });
        (nearest_within(wish, top_speed, &mut self.limits), inherited)
    }

    /// The velocity nearest `wanted` that cannot make two bodies overlap, whatever the others do.
    pub fn keep_apart(&mut self, grid: &Grid, mover: &Mover, wanted: Vec2) -> Vec2 {
        let (me, top_speed) = (&mover.body, wanted.length());
        self.limits.clear();
        for near in &self.neighbours {
            let (gap, other) = ((near.gap + TOUCH * near.span).max(0.0), grid.body(near.body));
            if other.presence != Presence::Solid {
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
        self.limits.extend(self.walls.iter().filter_map(|wall| wall.limit(mover.seconds, TOUCH * me.radius)));
        let velocity = nearest_within(wanted, top_speed, &mut self.limits);
        velocity * self.safe_share(velocity, mover.settings)
    }

    /// How much of a move is safe, for one that a wall has turned from its course.
    pub fn safe_share(&self, velocity: Vec2, settings: &AgentSettings) -> f32 {
        limits::share_within(velocity, &self.contacts, 1e-3 * settings.max_speed)
    }
}

impl Body {
    /// Whether the other has settled where this one is going.
    #[inline]
    pub fn shares_goal(&self, other: &Self) -> bool {
        other.is_settled && self.goal.distance_squared(other.goal) < (self.radius + other.radius).powi(2)
    }
}

/// What `me` must keep to for a neighbour's sake, if anything.
#[inline]
fn room_for(me: &Body, other: &Body, near: &Neighbour) -> Option<Limit> {
    let Neighbour { toward, gap, span, duty, .. } = *near;
    let overlaps = gap < -2.0 * TOUCH * span;
    let outranks = me.stance.claim.priority < other.stance.claim.priority;
    if duty == Duty::None && (!overlaps || outranks || other.presence != Presence::Solid) {
        return None;
    }
    // Those who have settled at a goal are not pushed off it by more who come.
    if other.shares_goal(me) && !overlaps && other.stance.claim.depth == 0 {
        return None;
    }
    let intent = other.stance.intent;
    let mut retreat = intent.dot(toward).min(other.velocity.dot(toward).max(0.0));
    let misses = (intent.perp_dot(toward) * (gap + span)).powi(2)
        > ((1.0 + COMFORT) * span).powi(2) * intent.length_squared();
    if misses || duty == Duty::None {
        retreat = retreat.max(0.0);
    }
    // Comfort is a reason to hang back, and only a push or an overlap is one to back off.
    let spare = gap - COMFORT * span;
    let spare = if overlaps { spare } else { spare.max(0.5 * retreat.min(0.0) * COURTESY) };
    let most = retreat + spare / COURTESY;
    Some(Limit { toward, most: if me.is_firm { most.max(0.0) } else { most } })
}

/// The way out of the lane of a neighbour that lies `toward` and moves with `intent`.
fn sidestep(intent: Vec2, toward: Vec2) -> Vec2 {
    let left = -intent.normalize_or_zero().perp();
    if left.dot(toward) > 0.0 { -left } else { left }
}

/// A direction for two bodies in one place, which each sees reversed.
fn parting(me: &Body, other: &Body) -> Vec2 {
    let mix = (me.number.wrapping_add(other.number)).wrapping_mul(0x9e37_79b9);
    let way = Vec2::new(f32::from(mix as i16), f32::from((mix >> 16) as i16)).normalize_or(Vec2::X);
    if me.number < other.number { way } else { -way }
}
