//! A hash of a crowd's state.

use serde::{Serialize, Serializer};
use waymesh_core::codec;

use crate::Crowd;
use crate::roster::Member;

/// The agents, written one by one. A handle of a polygon depends on its navmesh's history, so none is written.
struct Agents<'a>(&'a Crowd);

impl Serialize for Agents<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.roster.members.iter().map(|Member { id, profile, controller }| {
            let errand = &controller.errand;
            let spots = [Some(controller.goal), Some(errand.destination), errand.place.map(|it| it.spot)];
            let points = spots.map(|spot| spot.map(|it| it.position().to_array()));
            let order = (points, errand.distance, errand.facing.map(|it| it.to_array()), &controller.nav);
            (id, &profile.settings, order, &controller.motion, &controller.steering.signals)
        }))
    }
}

impl Crowd {
    /// A hash of the clock and of every agent's settings, orders and motion, for players in lockstep to compare. It is
    /// the same on any number of threads, and after a save and a restore. It may differ between releases.
    pub fn state_hash(&self) -> u64 {
        codec::hash(&(self.clock, &self.groups, Agents(self)))
    }
}
