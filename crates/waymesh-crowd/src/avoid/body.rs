//! An agent as its neighbours see it, and who gives way to whom.
//!
//! Any two agents agree on which of them has the right of way. One that is pressed aside takes on the
//! claim of the one that presses it, so room is made through a whole crowd, as in priority inheritance
//! (Okumura and others, 2019). Agents that queue together share their best claim, so a door passes a
//! stream one way and then a stream the other.

use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// When an agent would arrive, had nothing held it up. It is fixed for a trip, so none starves. No two
/// walkers have the same, or two streams could each take the other for its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ticket {
    twentieths: u32,
    number: u32,
}

/// The turn of an agent that has nowhere new to be, which comes after all who have. An agent on its way
/// back goes round those who are in their places, or two could go on displacing each other.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Leisure {
    /// It is on its way back, and has found no way round.
    Insisting = 3,
    InPlace = 2,
    Returning = 1,
    Displaced = 0,
}

impl Default for Ticket {
    fn default() -> Self {
        Self::at_leisure(Leisure::InPlace, u32::MAX)
    }
}

impl Ticket {
    const LATEST: u32 = u32::MAX - 4;

    pub fn new(due: f32, number: u32) -> Self {
        Self { twentieths: ((20.0 * due) as u32).min(Self::LATEST), number }
    }

    pub fn at_leisure(leisure: Leisure, number: u32) -> Self {
        Self { twentieths: u32::MAX - leisure as u32, number }
    }

    pub fn is_for_a_trip(self) -> bool {
        self.twentieths <= Self::LATEST
    }
}

/// A claim to the right of way. The smaller wins, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// Below any setting for a body that never makes way, or a landing that must be kept clear.
    pub priority: i16,
    /// The best ticket in its stream.
    pub stream: Ticket,
    /// How far the claim has been pressed, in agents and the gaps between; 0 if it is the agent's own.
    pub depth: u8,
    pub ticket: Ticket,
}

/// A stream's claim, which lapses unless its owner is there to renew it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stream {
    pub ticket: Ticket,
    /// Seconds until it lapses.
    pub life: f32,
}

/// What an agent tells its neighbours of its mind.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stance {
    /// The way that its path leads, or zero.
    #[serde(with = "crate::save::plain")]
    pub heading: Vec2,
    /// Likewise, but looking past a near corner.
    #[serde(with = "crate::save::plain")]
    pub bearing: Vec2,
    /// The velocity that it would have if all who should give way to it had done so.
    #[serde(with = "crate::save::plain")]
    pub intent: Vec2,
    /// From 0 to 1: how long it has been wedged. Those who give way to it then back off on all sides.
    pub strain: f32,
    /// Seconds for which it keeps to the right, after it or one ahead of it has met oncoming walkers.
    pub wariness: f32,
    pub claim: Claim,
    pub stream: Stream,
}

impl Stance {
    /// Directions count as one way where their dot product is above this.
    const ALIGNED: f32 = 0.3;

    #[inline]
    fn goes_along(&self, other: &Self) -> bool {
        self.heading.dot(other.heading) > Self::ALIGNED && self.bearing.dot(other.bearing) > Self::ALIGNED
    }
}

/// Whether a body is an agent, or only keeps the end of a link clear for one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Presence {
    #[default]
    Solid,
    /// The agent is waiting to set off.
    Wanted,
    /// The agent lands in so many seconds, or at any moment if that is 0.
    Booked { seconds: f32 },
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    pub at: DVec2,
    pub floor: f32,
    pub top: f32,
    pub radius: f32,
    pub number: u32,
    pub priority: u8,
    pub velocity: Vec2,
    pub stance: Stance,
    /// Where it will next stop. It is infinite on the way to a link, where nobody may settle in its way.
    pub goal: Vec3,
    /// It has come to rest at or near `goal`.
    pub is_settled: bool,
    /// It never makes way.
    pub is_firm: bool,
    pub presence: Presence,
}

/// What one agent owes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    /// The other gives way.
    None,
    /// They go the same way, and the other is in front.
    Follow,
    GiveWay,
}

impl Body {
    /// Whether it is standing, and would not step aside for `other`.
    #[inline]
    pub fn stands_firm_for(&self, other: &Self) -> bool {
        let is_standing = self.stance.heading == Vec2::ZERO && self.velocity == Vec2::ZERO;
        is_standing
            && self.presence == Presence::Solid
            && (self.is_firm || self.stance.claim < other.stance.claim)
    }

    /// Whether it would step aside, but cannot.
    #[inline]
    pub fn is_cornered(&self) -> bool {
        self.stance.heading == Vec2::ZERO && self.stance.strain > 0.9 && self.presence == Presence::Solid
    }

    #[inline]
    pub fn shares_storey(&self, other: &Self) -> bool {
        self.floor < other.top && other.floor < self.top
    }

    /// `toward` points from this body to the other.
    #[inline]
    pub fn duty_to(&self, other: &Self, toward: Vec2) -> Duty {
        let (ours, theirs) = (&self.stance, &other.stance);
        if other.is_firm {
            return Duty::GiveWay;
        }
        let is_alongside = ours.claim.priority == theirs.claim.priority && ours.goes_along(theirs);
        let (is_outranked, duty) = match (ours.claim.depth, theirs.claim.depth) {
            (0, 0) if is_alongside => {
                let lead = toward.dot(ours.heading + theirs.heading);
                ((lead, self.number) > (0.0, other.number), Duty::Follow)
            }
            // One that is being pressed back needs room, whatever the claims of those behind it.
            (0, depth) | (depth, 0) if is_alongside => (depth == theirs.claim.depth, Duty::GiveWay),
            _ => ((theirs.claim, other.number) < (ours.claim, self.number), Duty::GiveWay),
        };
        if is_outranked { duty } else { Duty::None }
    }
}
