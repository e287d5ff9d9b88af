//! What an agent remembers of its dealings with others, and how it decides among them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Claim, Grid, Mover, NearWalls, Skirting, Stance, Stream, Surroundings, Wriggle};

/// For how many seconds a stream keeps the ticket of an agent that has left it. Each change of direction
/// at a door wastes time, but the other side must get its turn.
const STREAM_LIFE: f32 = 15.0;
/// For how many seconds at most an agent keeps to the right after it has seen oncoming walkers.
const WARINESS: f32 = 3.0;
/// The tangent of the angle by which it then bears right. It is this that sorts a corridor into lanes.
const VEER: f32 = 0.6;
/// About how many seconds pass between two looks at those who are far.
const LOOK_INTERVAL: f32 = 0.12;
/// Bearings count as the same, or as opposite, where their dot product is beyond this.
const PARALLEL: f32 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Manner {
    pub stance: Stance,
    pub walls: NearWalls,
    skirting: Skirting,
    /// How it last chose to turn and scale its wish, as a complex number, if it did.
    #[serde(with = "crate::save::plain")]
    bend: Option<Vec2>,
    /// Seconds since it last looked far. It is 0 in a substep in which it does.
    since_look: f32,
    wriggle: Wriggle,
}

impl Manner {
    /// How far it looks in this substep. Between its far looks it sees only those whom it may soon touch.
    pub fn sight(&mut self, mover: &Mover) -> f32 {
        // Agents that were made together must not all look in one step.
        let interval = LOOK_INTERVAL * (0.7 + 0.1 * (mover.body.number % 7) as f32);
        self.since_look += mover.seconds;
        if self.since_look >= interval || self.skirting.is_under_way() || mover.held > 1.0 {
            self.since_look = 0.0;
            return mover.settings.sight();
        }
        // One at rest needs notice to get out of the way.
        if mover.heading == Vec2::ZERO { mover.settings.sight() } else { 2.5 * mover.body.radius }
    }

    pub fn is_looking_far(&self) -> bool {
        self.since_look == 0.0
    }

    /// The velocity that it would like, with nobody in sight.
    pub fn go_alone(&mut self, mover: &Mover, wish: Vec2) -> Vec2 {
        if self.is_looking_far() {
            (self.skirting, self.bend, self.wriggle, self.stance.wariness) = Default::default();
        }
        let wanted = self.bend.map_or(wish, |bend| bend.rotate(wish));
        self.stance = Stance { wariness: self.stance.wariness, ..mover.stance(wanted, mover.own_stream()) };
        wanted
    }

    /// The velocity that it would like, given the others.
    pub fn negotiate(&mut self, around: &mut Surroundings, grid: &Grid, mover: &Mover, wish: Vec2) -> Vec2 {
        let wariness = wariness_of(around, grid, mover);
        if self.is_looking_far() && wish != Vec2::ZERO {
            let mut heading = around.skirt(grid, mover, &mut self.skirting);
            if wariness > 0.0 && mover.room > 6.0 * mover.body.radius {
                heading =
                    (heading + VEER * (2.0 * wariness / WARINESS).min(1.0) * heading.perp()).normalize();
            }
            let chosen = around.look_ahead(grid, mover, heading * wish.length());
            let bend = Vec2::new(wish.dot(chosen), wish.perp_dot(chosen)) / wish.length_squared();
            self.bend = Some(bend).filter(|bend| bend.is_finite() && !bend.abs_diff_eq(Vec2::X, 1e-4));
        }
        let bent = self.bend.map_or(wish, |bend| bend.rotate(wish));
        let (wanted, pressed) = around.give_way(grid, mover, bent);
        let own = mover.stance(wanted, stream_of(around, grid, mover));
        let mut claim = pressed.map_or(own.claim, |pressed| pressed.min(own.claim));
        if around.is_clearing_landing
            && mover.held > 0.5
            && pressed.is_none_or(|pressed| pressed.priority >= 0)
        {
            claim = Claim { priority: -1, depth: 1, ..own.claim };
        }
        self.stance = Stance { claim, wariness, strain: strain_of(mover, wanted, pressed.is_some()), ..own };
        self.wriggle.velocity(wanted, around, grid, mover).unwrap_or(wanted)
    }
}

impl Mover<'_> {
    fn own_stream(&self) -> Stream {
        Stream { ticket: self.ticket, life: STREAM_LIFE }
    }

    fn stance(&self, intent: Vec2, stream: Stream) -> Stance {
        let priority = if self.body.is_firm { -1 } else { self.settings.priority.into() };
        let claim = Claim { priority, stream: stream.ticket, depth: 0, ticket: self.ticket };
        Stance {
            heading: self.heading,
            bearing: self.bearing,
            intent,
            claim,
            stream,
            strain: 0.0,
            wariness: 0.0,
        }
    }
}

/// The best ticket of those who queue with it.
fn stream_of(around: &Surroundings, grid: &Grid, mover: &Mover) -> Stream {
    if !mover.ticket.is_for_a_trip() {
        return mover.own_stream();
    }
    let queue = around.close(grid).filter(|(_, other)| other.stance.bearing.dot(mover.bearing) > PARALLEL);
    let streams = queue.map(|(_, other)| other.stance.stream).chain([mover.body.stance.stream]);
    let aged = streams.map(|stream| Stream { life: stream.life - mover.seconds, ..stream });
    let better = |best: Stream, next: Stream| {
        if (next.ticket, -next.life) < (best.ticket, -best.life) { next } else { best }
    };
    aged.filter(|stream| stream.life > 0.0).fold(mover.own_stream(), better)
}

/// It grows with the oncoming walkers in sight. Word of them passes back along a file, and fades as it goes.
fn wariness_of(around: &Surroundings, grid: &Grid, mover: &Mover) -> f32 {
    let (mut seen, mut known) = (-0.5_f32, mover.body.stance.wariness - mover.seconds);
    for near in around.neighbours.iter().filter(|near| near.toward.dot(mover.heading) > 0.3) {
        let other = &grid.body(near.body).stance;
        match other.bearing.dot(mover.bearing) {
            cosine if cosine < -PARALLEL => seen += 1.0,
            cosine if cosine > PARALLEL => known = known.max(other.wariness - WARINESS / 10.0),
            _ => {}
        }
    }
    seen.max(known).clamp(0.0, WARINESS)
}

/// It builds up in half a second, and takes a second to go.
fn strain_of(mover: &Mover, wanted: Vec2, is_pressed: bool) -> f32 {
    let is_slow = |velocity: Vec2| velocity.length_squared() < (0.15 * mover.settings.max_speed).powi(2);
    let should_move = is_pressed || mover.ticket.is_for_a_trip() && !is_slow(wanted);
    let rate = if should_move && is_slow(mover.body.velocity) { 2.0 } else { -1.0 };
    (mover.body.stance.strain + rate * mover.seconds).clamp(0.0, 1.0)
}
