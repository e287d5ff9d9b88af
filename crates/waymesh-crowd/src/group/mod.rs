//! What agents decide together, several times a second: who stands where, and who waits for whom.
//!
//! | Module | Job |
//! |---|---|
//! | `gather` | Finds the agents that are bound for one point or one target |
//! | `party` | Gives each of them a place |
//! | `sites`, `taken` | Where there is room round a point, by walking distance, and what is taken |
//! | `matching` | Who gets which place |
//! | `exchange` | Neighbours in a group exchange places, so that none has to pass another |
//! | `formation`, `march` | Formations, and moving one along its route |
//! | `lanes` | Agents whose places are in one lane go in deepest first |
//! | `flee` | Where to flee to |

mod claims;
mod exchange;
mod flee;
mod formation;
mod gather;
mod lanes;
mod march;
mod matching;
mod orders;
mod party;
mod route;
mod sites;
mod taken;

use serde::{Deserialize, Serialize};

pub(crate) use flee::refuge_from;
pub use formation::{Formation, FormationShape};
use lanes::LaneQueue;
use march::March;

use crate::step::Context;

/// Seconds between two updates.
const INTERVAL: f32 = 0.19;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Groups {
    next_update: f64,
    marches: Vec<March>,
    /// How many marches there have been.
    march_count: u32,
    lanes: Vec<LaneQueue>,
}

impl Groups {
    pub fn update(&mut self, context: &mut Context) {
        if context.now < self.next_update {
            return;
        }
        self.next_update = context.now + f64::from(INTERVAL);
        self.marches.retain_mut(|march| march.advance(context));
        gather::give_places(context);
        exchange::exchange_places(context);
        lanes::update(&mut self.lanes, context);
    }

    pub fn note_change(&mut self) {
        self.marches.iter_mut().for_each(March::note_change);
    }

    /// Whether what a save held can be used.
    pub fn is_sound(&self) -> bool {
        self.next_update.is_finite() && self.marches.iter().all(March::is_sound)
    }
}
