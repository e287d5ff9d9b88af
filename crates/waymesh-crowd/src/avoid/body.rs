//! An agent as its neighbours see it, and who gives way to whom.
//!
//! Any two agents agree on which of them has the right of way. One that is pressed aside takes on the
//! claim of the one that presses it, so room is made through a whole crowd, as in priority inheritance
//! (Okumura and others, 2019). Agents that queue together share their best claim, so a door passes a
//! stream one way and then a stream the other.

use std::cmp::Ordering;

use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A claim to the right of way. The smaller wins, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// Below any setting for a landing that must be kept clear.
    pub priority: i16,
    /// The earliest `due` in its stream.
    pub stream: f32,
    /// Through how many agents the claim has been pressed; 0 if it is the agent's own.
    pub depth: u8,
    /// When the agent would arrive, had nothing held it up. It is fixed for a trip, so none starves.
    pub due: f32,
}

impl Claim {
    /// When those are due who only go back to their places: after all who have somewhere to be.
    pub const RETURNING: f32 = f32::MAX / 2.0;

    pub fn rank(&self, other: &Self) -> Ordering {
        self.priority
            .cmp(&other.priority)
            .then(self.stream.total_cmp(&other.stream))
            .then(self.due.total_cmp(&other.due))
    }
}

/// A stream's claim, which lapses unless its owner is there to renew it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stream {
    pub due: f32,
    /// Seconds until it lapses.
    pub life: f32,
}

impl Default for Stream {
    fn default() -> Self {
        Self { due: f32::MAX, life: 0.0 }
    }
}

/// What an agent tells its neighbours of its mind.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stance {
    /// The way that its path leads, or zero.
    #[serde(with = "crate::save::plain")]
    pub heading: Vec2,
    /// The velocity that it would have if all who should give way to it had done so.
    #[serde(with = "crate::save::plain")]
    pub intent: Vec2,
    pub claim: Claim,
    pub stream: Stream,
}

impl Stance {
    /// Headings count as one way where their dot product is above this.
    const ALIGNED: f32 = 0.3;

    #[inline]
    pub fn goes_along(&self, heading: Vec2) -> bool {
        self.heading.dot(heading) > Self::ALIGNED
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
    pub velocity: Vec2,
    pub stance: Stance,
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
        let outranks = self.stance.claim.priority < other.stance.claim.priority;
        is_standing && self.presence == Presence::Solid && (self.is_firm || outranks)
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
        let is_alongside = ours.claim.priority == theirs.claim.priority && ours.goes_along(theirs.heading);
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
