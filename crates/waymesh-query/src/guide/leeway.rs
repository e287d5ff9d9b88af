//! Allowing for the ways that the survey did not see: newer links, moving surfaces and altered ground.
//!
//! However such a shortcut is used, it cannot save more than the spread of the landmark distances at
//! its ends. So that much is taken off every estimate, which keeps them a proof.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{Chart, Distances, Proof, Range};
use crate::NavMesh;
use crate::mesh::{Key, Sheet};
use crate::ways::{Foot, Owner, Record};

/// What shortcuts can save, for each landmark of `chart`. Only a chart with a `proof` allows for changed tiles.
pub(super) fn measure(mesh: &NavMesh, chart: &Chart, proof: Option<&Proof>) -> Distances {
    let (sum, open_ended, all) = (Distances::splat(0.0), Range::NOWHERE, Range::NOWHERE);
    let mut shortcuts = Shortcuts { mesh, chart, proof, sum, open_ended, all };
    let since = |record: &Record| if proof.is_some() { record.moved } else { record.since };
    let end = |foot: Foot| (foot.polygon, foot.at, 0.0);
    for record in mesh.links.iter().filter(|record| since(record) > mesh.guide.link_clock) {
        let lanes = record.attachment.lanes.iter().filter(|lane| !lane.moves);
        shortcuts.add(lanes.flat_map(|lane| [lane.from, lane.to]).map(end));
    }
    for placed in mesh.surfaces.iter() {
        let lanes = mesh.tiles_of(Sheet::Placed(placed.id.number)).flat_map(|tile| tile.lanes.iter());
        shortcuts.add(lanes.map(|lane| end(lane.to)));
    }
    proof.inspect(|proof| shortcuts.add_altered(proof));
    shortcuts.sum.zip(shortcuts.open_ended.spread(), |a, b| a + b).lowered_to(shortcuts.all.spread())
}

/// Where a shortcut meets a polygon: at a point, or within this distance of it.
type End = (Key, DVec2, f32);

struct Shortcuts<'a> {
    mesh: &'a NavMesh,
    chart: &'a Chart,
    proof: Option<&'a Proof>,
    /// The spreads of those that have only measured ground at their ends.
    sum: Distances,
    /// The ends of the others, which may lead to one another, and so count as one.
    open_ended: Range,
    all: Range,
}

impl Shortcuts<'_> {
    fn add(&mut self, ends: impl Iterator<Item = End>) {
        let (mut range, mut is_open_ended) = (Range::NOWHERE, false);
        for (polygon, at, radius) in ends {
            let found = self.chart.range_at(self.mesh, polygon, at);
            let is_altered = self.proof.is_some_and(|proof| proof.is_altered(self.mesh, polygon));
            if !is_altered && (found.is_known() || self.is_stepping_stone(polygon)) {
                range = range.either(found.widened(Distances::splat(radius)));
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

    /// Altered parts that meet are one shortcut.
    fn add_altered(&mut self, proof: &Proof) {
        let altered = proof.altered.iter().flat_map(|(&slot, parts)| {
            parts.iter().zip(0..).filter(|part| *part.0).map(move |(_, index)| Key { slot, index })
        });
        let mut waiting: BTreeSet<Key> = altered.collect();
        while let Some(first) = waiting.pop_first() {
            let (mut parts, mut ends) = (vec![first], Vec::new());
            while let Some(part) = parts.pop() {
                let bridges =
                    self.mesh.tile(part.slot).bridges.iter().filter(|bridge| bridge.0 == part.index);
                parts.extend(bridges.filter_map(|bridge| waiting.take(&bridge.1)));
                self.ways_out(proof, part, &mut ends);
            }
            self.add(ends.into_iter());
        }
    }

    fn ways_out(&self, proof: &Proof, part: Key, ends: &mut Vec<End>) {
        let tile = self.mesh.tile(part.slot);
        let is_in_part = |polygon: u32| tile.shape.parts[polygon as usize] == part.index;
        let seams = tile.portals.iter().filter(|portal| portal.is_seam && is_in_part(portal.from));
        let leaving = seams.filter(|portal| !proof.is_altered(self.mesh, portal.to));
        ends.extend(
            leaving.map(|portal| (portal.to, portal.right.midpoint(portal.left), portal.width / 2.0)),
        );
        // A lane's foot on altered ground makes this open-ended, as it does the lane's own link.
        let lanes = tile.lanes.iter().filter(|lane| is_in_part(lane.from.polygon.index));
        ends.extend(lanes.flat_map(|lane| [lane.from, lane.to]).map(|foot| (foot.polygon, foot.at, 0.0)));
    }

    /// Whether the survey came over a polygon that has no portal to keep its distances by.
    fn is_stepping_stone(&self, polygon: Key) -> bool {
        let (mesh, tile) = (self.mesh, self.mesh.tile(polygon.slot));
        let is_surveyed = |owner| matches!(owner, Owner::Link(link) if mesh.links.record(link).since <= mesh.guide.link_clock);
        tile.portal_range(polygon.index).is_empty()
            && tile.lanes_of(polygon.index).any(|(_, lane)| !lane.moves && is_surveyed(lane.owner))
    }
}
