//! An agent as its neighbours see it, and which of two agents gives way.
//!
//! Priorities are totally ordered, so any two agents agree on the right of way. Agents that queue together form
//! a platoon and share its earliest deadline, so a door passes one platoon and then one going the other way.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

/// When an agent would arrive if nothing held it up; the earlier goes first. It is fixed for an order, so no
/// agent starves. The agent's number breaks ties, or two opposed platoons could take each other for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Deadline {
    twentieths: u32,
    number: u32,
}

/// The order among agents that have arrived, which all come after those en route. The greater goes first. A
/// returning agent goes round those in place, or two could displace each other for ever.
#[derive(Clone, Copy, Debug)]
pub(crate) enum IdleRank {
    /// The agent is returning to its place, and has found no way round.
    Insisting = 3,
    InPlace = 2,
    Returning = 1,
    Displaced = 0,
}

impl Default for Deadline {
    fn default() -> Self {
        Self::idle(IdleRank::InPlace, u32::MAX)
    }
}

impl Deadline {
    const LATEST: u32 = u32::MAX - 4;

    /// Those below this are urgent.
    const EARLIEST: u32 = 1 << 30;
    /// Those from this on are of agents that push back to their places.
    const RETURNING: u32 = 3 << 30;

    pub fn new(due: f32, number: u32) -> Self {
        Self {
            twentieths: Self::EARLIEST.saturating_add((20.0 * due) as u32).min(Self::RETURNING - 1),
            number,
        }
    }

    /// After all traffic, and after those that were pushed from their places earlier than `since`.
    pub fn returning(since: f32, number: u32) -> Self {
        Self { twentieths: Self::RETURNING.saturating_add((20.0 * since) as u32).min(Self::LATEST), number }
    }

    pub fn is_traffic(self) -> bool {
        self.twentieths < Self::RETURNING
    }

    /// Before all others, and before those that became urgent earlier than `since`.
    pub fn urgent(since: f32, number: u32) -> Self {
        Self { twentieths: (Self::EARLIEST - 1).saturating_sub((20.0 * since) as u32), number }
    }

    pub fn idle(idle_rank: IdleRank, number: u32) -> Self {
        Self { twentieths: u32::MAX - idle_rank as u32, number }
    }

    pub fn is_urgent(self) -> bool {
        self.twentieths < Self::EARLIEST
    }

    pub fn is_en_route(self) -> bool {
        self.twentieths <= Self::LATEST
    }
}

/// An agent's right of way, its own or inherited. The smaller wins, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Priority {
    /// The `priority` setting, or -1 for an agent that never makes way or a landing that must be kept clear.
    pub base: i16,
    /// The earliest deadline in the agent's platoon.
    pub platoon: Deadline,
    /// How far the priority has been inherited, in agents and the gaps between; 0 if it is the agent's own.
    pub depth: u8,
    pub deadline: Deadline,
}

/// A platoon's earliest deadline, which lapses unless its owner is there to renew it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Platoon {
    pub deadline: Deadline,
    /// Seconds until it lapses.
    pub life: f32,
}

/// What an agent tells its neighbours.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Signals {
    /// The unit direction of its path, or zero at rest.
    #[serde(with = "crate::save::plain")]
    pub heading: Vec2,
    /// The unit direction to a point farther along its path, or zero at rest.
    #[serde(with = "crate::save::plain")]
    pub lookahead: Vec2,
    /// The velocity that it would have if every neighbour that should give way had done so.
    #[serde(with = "crate::save::plain")]
    pub intent: Vec2,
    /// How much farther it will go that way.
    pub reach: f32,
    /// From 0 to 1: how long it has been jammed. Neighbours that give way to it then back off on all sides.
    pub jam: f32,
    /// Seconds for which it keeps right, after it or an agent ahead has met oncoming traffic.
    pub keep_right: f32,
    /// Seconds for which it goes on spreading out from a pile, through others that do so.
    pub spreading: f32,
    pub priority: Priority,
    pub platoon: Platoon,
}

impl Signals {
    /// Directions count as one way where their dot product is above this.
    const ALIGNED: f32 = 0.3;

    /// Whether the agent itself has a way to go, whatever pushes it.
    #[inline]
    pub fn is_en_route(&self) -> bool {
        self.platoon.deadline.is_en_route()
    }

    #[inline]
    fn goes_along(&self, other: &Self) -> bool {
        self.heading.dot(other.heading) > Self::ALIGNED && self.lookahead.dot(other.lookahead) > Self::ALIGNED
    }
}

/// Whether a disc is an agent, or only keeps a landing clear for one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Occupancy {
    #[default]
    Solid,
    /// The agent is waiting to start its crossing.
    Requested,
    /// The agent lands in so many seconds, or at any moment if that is 0.
    Reserved { seconds: f32 },
}

/// What the grid reads comes first, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Disc {
    pub at: DVec2,
    pub floor: f32,
    pub top: f32,
    pub radius: f32,
    /// How far from its center it notices the rim of another.
    pub sight: f32,
    pub number: u32,
    pub priority: u8,
    pub velocity: Vec2,
    pub signals: Signals,
    /// The number of the agent that it follows, if any has that.
    pub follows: u32,
    /// Seconds since it, or the queue ahead of it, last advanced.
    pub halted: f32,
    /// Whether the agent is bound for a moving surface that is away.
    pub is_early: bool,
    /// Whether the agent is at rest, and has not been pushed from there.
    pub is_settled: bool,
    /// Whether the agent never makes way.
    pub is_firm: bool,
    /// Whether the agent is on a link, or between surfaces.
    pub is_aloft: bool,
    pub occupancy: Occupancy,
}

/// What an agent must do about a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Response {
    /// Nothing: the neighbour gives way.
    None,
    /// Stay behind: the two go the same way, and the neighbour is in front.
    Follow,
    GiveWay,
}

impl Disc {
    /// Whether this agent is standing, and would not step aside for `other`.
    #[inline]
    pub fn stands_firm_for(&self, other: &Self) -> bool {
        let is_standing = self.signals.heading == Vec2::ZERO && self.velocity == Vec2::ZERO;
        is_standing
            && self.occupancy == Occupancy::Solid
            && (self.is_firm
                || other.follows == self.number
                || self.signals.priority < other.signals.priority)
    }

    /// Whether this agent would step aside, but cannot.
    #[inline]
    pub fn is_cornered(&self) -> bool {
        self.signals.heading == Vec2::ZERO && self.signals.jam > 0.9 && self.occupancy == Occupancy::Solid
    }

    #[inline]
    pub fn shares_storey(&self, other: &Self) -> bool {
        self.floor < other.top && other.floor < self.top
    }

    /// `toward` points from this disc to the other.
    #[inline]
    pub fn response_to(&self, other: &Self, toward: Vec2) -> Response {
        let (ours, theirs) = (&self.signals, &other.signals);
        if other.is_firm || self.follows == other.number && other.follows != self.number {
            return Response::GiveWay;
        } else if other.follows == self.number && self.follows != other.number && !self.is_firm {
            return Response::None;
        }
        let is_alongside = ours.priority.base == theirs.priority.base
            && ours.is_en_route() == theirs.is_en_route()
            && ours.goes_along(theirs);
        let (is_outranked, response) = match (ours.priority.depth, theirs.priority.depth) {
            (0, 0) if is_alongside => {
                let lead = toward.dot(ours.heading + theirs.heading);
                ((lead, self.number) > (0.0, other.number), Response::Follow)
            }
            // An agent that is being pushed back needs room, whatever the priorities of those behind it.
            (0, depth) | (depth, 0) if is_alongside => (depth == theirs.priority.depth, Response::GiveWay),
            _ => ((theirs.priority, other.number) < (ours.priority, self.number), Response::GiveWay),
        };
        if is_outranked { response } else { Response::None }
    }
}
