//! Allowing for the lanes that the survey did not see: those of newer links, and of moving surfaces.
//!
//! However such a shortcut is used, it cannot save more than the spread of the landmark distances at
//! its ends. So that much is taken off every estimate, which keeps them a proof.

use super::{Bearing, Distances, Guide};
use crate::NavMesh;
use crate::mesh::Sheet;
use crate::ways::{Foot, Owner};

impl Guide {
    pub fn forget_leeway(&mut self) {
        self.leeway = Default::default();
    }
}

pub(super) fn measure(mesh: &NavMesh) -> Distances {
    let mut shortcuts = Shortcuts { mesh, sum: Distances::splat(0.0), open_ended: NOWHERE, all: NOWHERE };
    for record in mesh.links.iter().filter(|record| record.since > mesh.guide.link_clock) {
        let lanes = record.attachment.lanes.iter().filter(|lane| !lane.moves);
        shortcuts.add(lanes.flat_map(|lane| [lane.from, lane.to]));
    }
    for placed in mesh.surfaces.iter() {
        let lanes = mesh.tiles_of(Sheet::Placed(placed.id.number)).flat_map(|tile| tile.lanes.iter());
        shortcuts.add(lanes.map(|lane| lane.to));
    }
    shortcuts.sum.zip(shortcuts.open_ended.spread(), |a, b| a + b).lowered_to(shortcuts.all.spread())
}

const NOWHERE: Bearing =
    Bearing { nearest: Distances::splat(f32::INFINITY), farthest: Distances::splat(f32::NEG_INFINITY) };

struct Shortcuts<'a> {
    mesh: &'a NavMesh,
    /// The spreads of those that have only measured ground at their ends.
    sum: Distances,
    /// The ends of the others, which may lead to one another, and so count as one.
    open_ended: Bearing,
    all: Bearing,
}

impl Shortcuts<'_> {
    fn add(&mut self, feet: impl Iterator<Item = Foot>) {
        let (mut range, mut is_open_ended) = (NOWHERE, false);
        for foot in feet {
            let bearing = Bearing::of_point(self.mesh, foot.polygon, foot.at);
            if bearing.nearest.0[0].x.is_finite() || self.is_stepping_stone(foot) {
                range = range.either(bearing);
            } else {
                is_open_ended = true;
            }
        }
        self.all = self.all.either(range);
        if is_open_ended {
            self.open_ended = self.open_ended.either(range);
        } else {
            self.sum = self.sum.zip(range.spread(), |a, b| a + b);
        }
    }

    /// Whether the survey came over a polygon that has no portal to keep its distances by.
    fn is_stepping_stone(&self, Foot { polygon, .. }: Foot) -> bool {
        let (mesh, tile) = (self.mesh, self.mesh.tile(polygon.slot));
        let is_surveyed = |owner| matches!(owner, Owner::Link(link) if mesh.links.record(link).since <= mesh.guide.link_clock);
        tile.portal_range(polygon.index).is_empty()
            && tile.lanes_of(polygon.index).any(|(_, lane)| !lane.moves && is_surveyed(lane.owner))
    }
}

impl Bearing {
    fn spread(self) -> Distances {
        Distances::splat(0.0).raised_to(self.farthest.minus(self.nearest))
    }
}
