//! Keeping the lanes in the tiles true as links, tiles and surfaces change.

use std::sync::{Arc, OnceLock};

use waymesh_core::Area;

use super::routes::Routes;
use super::{Foot, Lane, Owner};
use crate::mesh::Bounds;
use crate::{NavMesh, SurfaceId};

/// What is known of all the lanes together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Network {
    /// A bit for each area that any lane has.
    pub areas: u64,
    /// How many lanes have each area.
    tally: Arc<Vec<u32>>,
    pub(super) routes: Arc<OnceLock<Routes>>,
}

/// What has happened to the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Upheaval {
    TilesAdded,
    TilesRemoved,
    /// A surface has moved.
    Motion,
    /// A surface has come, gone or got other tiles.
    Refit(SurfaceId),
}

/// Changes to lanes, gathered so that each tile is written once.
#[derive(Default)]
pub(super) struct Rewiring {
    owners: Vec<Owner>,
    old: Vec<Lane>,
    new: Vec<Lane>,
}

impl Rewiring {
    pub fn replace(&mut self, owner: Owner, old: &[Lane], new: &[Lane]) {
        if old != new {
            self.owners.push(owner);
            self.old.extend(old);
            self.new.extend(new);
        }
    }
}

impl NavMesh {
    /// Attaches afresh the links and docks that reach into any of `boxes`.
    pub(crate) fn reconnect(&mut self, boxes: &[Bounds], upheaval: Upheaval) {
        let mut rewiring = Rewiring::default();
        self.reattach_links(boxes, upheaval, &mut rewiring);
        self.redock(boxes, upheaval, &mut rewiring);
        if upheaval != Upheaval::Motion {
            self.network.routes = Arc::default();
        }
        self.rewire(rewiring);
    }

    pub(super) fn rewire(&mut self, Rewiring { mut owners, old, mut new }: Rewiring) {
        if owners.is_empty() {
            return;
        }
        self.retally(&old, &new);
        if self.parts_joined_by(&old) != self.parts_joined_by(&new) {
            self.network.routes = Arc::default();
        }
        self.guide.forget_leeway();
        let feet = old.iter().chain(&new).flat_map(|lane| [lane.from, lane.to]);
        let mut slots: Vec<_> =
            feet.map(|foot| foot.polygon.slot).filter(|&slot| self.has_tile(slot)).collect();
        slots.sort_unstable();
        slots.dedup();
        owners.sort_unstable();
        new.extend(new.iter().map(Lane::reversed).collect::<Vec<_>>());
        new.sort_by_cached_key(|lane| lane.from.polygon.slot);
        let mut new = new.into_iter().peekable();
        for slot in slots {
            let kept = self.tile(slot).lanes.iter().filter(|lane| owners.binary_search(&lane.owner).is_err());
            let added = std::iter::from_fn(|| new.next_if(|lane| lane.from.polygon.slot == slot));
            let mut lanes: Vec<_> = kept.copied().chain(added).collect();
            lanes.sort_by_cached_key(|lane| (lane.from.polygon.index, lane.owner));
            self.tile_mut(slot).lanes = lanes.into();
        }
    }

    fn retally(&mut self, old: &[Lane], new: &[Lane]) {
        let tally = Arc::make_mut(&mut self.network.tally);
        tally.resize(Area::COUNT, 0);
        new.iter().for_each(|lane| tally[usize::from(lane.area.id())] += 1);
        old.iter().for_each(|lane| tally[usize::from(lane.area.id())] -= 1);
        self.network.areas = tally.iter().rev().fold(0, |areas, &count| areas << 1 | u64::from(count > 0));
    }

    /// All that routes depend on. A platform that glides along a quay leaves it as it was.
    fn parts_joined_by(&self, lanes: &[Lane]) -> Vec<impl Ord + use<>> {
        let part = |Foot { polygon, .. }| {
            let parts = self.has_tile(polygon.slot).then(|| &self.tile(polygon.slot).shape.parts);
            (polygon.slot, parts.and_then(|parts| parts.get(polygon.index as usize).copied()))
        };
        let join = |lane: &Lane| (part(lane.from), part(lane.to), lane.is_two_way, lane.area);
        let mut joins: Vec<_> = lanes.iter().map(join).collect();
        joins.sort_unstable();
        joins.dedup();
        joins
    }
}
