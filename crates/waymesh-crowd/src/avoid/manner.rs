//! What an agent remembers of its dealings with others, and how it decides among them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Claim, Grid, Mover, NearWalls, Stance, Stream, Surroundings};

/// For how many seconds a stream keeps the claim of an agent that has left it.
const STREAM_LIFE: f32 = 1.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Manner {
    pub stance: Stance,
    pub walls: NearWalls,
    /// The side on which it is going round bodies that will not move: 1 is left, -1 right, 0 neither.
    side: f32,
    /// Whether others have turned it from its course since this was last cleared.
    pub has_strayed: bool,
}

impl Manner {
    pub fn stand(&mut self, mover: &Mover) {
        self.go_alone(mover, Vec2::ZERO);
    }

    pub fn go_alone(&mut self, mover: &Mover, wish: Vec2) {
        let stream = Stream { due: mover.due, life: STREAM_LIFE };
        self.stance = Stance { heading: mover.heading, intent: wish, claim: mover.claim(stream), stream };
        self.side = 0.0;
    }

    /// The velocity that it would like, given the others.
    pub fn negotiate(
        &mut self,
        around: &mut Surroundings,
        grid: &Grid,
        mover: &mut Mover,
        wish: Vec2,
    ) -> Vec2 {
        let stream = stream_of(around, grid, mover);
        let mut bent = wish;
        if wish != Vec2::ZERO {
            bent = around.skirt(grid, mover, &mut self.side) * wish.length();
            bent = around.look_ahead(grid, mover, bent);
        }
        let (wanted, pressed) = around.give_way(grid, mover, bent);
        let own = mover.claim(stream);
        let claim = pressed.filter(|pressed| *pressed < own).unwrap_or(own);
        self.stance = Stance { heading: mover.heading, intent: wanted, claim, stream };
        self.has_strayed |= wanted != wish;
        wanted
    }
}

impl Mover<'_> {
    fn claim(&self, stream: Stream) -> Claim {
        Claim { priority: self.settings.priority.into(), stream: stream.due, depth: 0, due: self.due }
    }
}

/// The best claim of those who queue with it.
fn stream_of(around: &Surroundings, grid: &Grid, mover: &Mover) -> Stream {
    let own = Stream { due: mover.due, life: STREAM_LIFE };
    if mover.due >= Claim::RETURNING {
        return own;
    }
    let queue = around.close(grid).filter(|(_, other)| other.stance.goes_along(mover.heading));
    let streams = queue.map(|(_, other)| other.stance.stream).chain([mover.body.stance.stream]);
    let aged = streams.map(|stream| Stream { life: stream.life - mover.seconds, ..stream });
    let better = |best: Stream, next: Stream| {
        if (next.due, -next.life) < (best.due, -best.life) { next } else { best }
    };
    aged.filter(|stream| stream.life > 0.0).fold(own, better)
}
