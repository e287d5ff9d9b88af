//! Keeping the tables useful between surveys, with work only in the tiles that change.
//!
//! A new tile inherits the distances of the pivots that it has in common with the old one, and
//! estimates the others. If it opens a shortcut, old distances are too long by up to what that saves,
//! so the saving is measured and taken off every later estimate.

use std::sync::Arc;

use glam::DVec2;

use super::{Distances, Table};
use crate::NavMesh;
use crate::mesh::Shape;

/// How far out an estimated distance may be, in cells.
const ROUGHNESS: f32 = 12.0;

/// A slot whose tile has changed, and the shape that its table was made for.
pub(crate) type Outdated = (u32, Option<Arc<Shape>>);

impl NavMesh {
    pub(crate) fn patch_guide(&mut self, outdated: &[Outdated]) {
        self.guide.forget_leeway();
        for &(slot, _) in outdated {
            let shape = self.has_tile(slot).then(|| self.tile(slot).shape.clone());
            self.guide.proof.update(slot, shape.as_ref());
        }
        if self.guide.guess.tables.is_empty() {
            return;
        }
        // Taking ground away makes no distance shorter, so a removal leaves the tables true.
        for (slot, before) in outdated {
            let old = self.guide.guess.tables.entry(*slot).take().zip(before.as_ref());
            let inherited = self.has_tile(*slot).then(|| inherit(&self.tile(*slot).shape, old));
            *self.guide.guess.tables.entry(*slot) = inherited;
        }
        let mut meets_unknown = Vec::new();
        for &(slot, _) in outdated {
            if self.has_tile(slot) && !self.estimate(slot) {
                meets_unknown.push(slot);
            }
        }
        // Ground with no distances could hide any shortcut.
        if meets_unknown.into_iter().any(|slot| !self.estimate(slot)) {
            self.guide.guess = Default::default();
        }
    }

    /// Patches the tables of a survey for all that has changed since its snapshot.
    pub(super) fn catch_up_guide(&mut self, surveyed: &Self) {
        let shape = |mesh: &Self, slot| {
            (mesh.has_tile(slot) && mesh.carrier(slot).is_none()).then(|| Arc::as_ptr(&mesh.tile(slot).shape))
        };
        let slots = 0..self.slot_count().max(surveyed.slot_count()) as u32;
        let outdated = slots.filter(|&slot| shape(self, slot) != shape(surveyed, slot));
        let with_shape = |slot| (slot, surveyed.has_tile(slot).then(|| surveyed.tile(slot).shape.clone()));
        self.patch_guide(&outdated.map(with_shape).collect::<Vec<_>>());
    }

    /// Fills in a new tile's unknown distances, and notes any shortcut. False if it leads from ground
    /// with distances to ground with none.
    fn estimate(&mut self, slot: u32) -> bool {
        let mut table = self.guide.guess.tables.entry(slot).take().unwrap_or_default();
        let twins = self.twin_pivots(slot).filter(|twins| twins.1.slot != slot);
        let twins: Vec<_> =
            twins.map(|(ours, theirs)| (ours as usize, *self.guide.guess.distances(theirs))).collect();
        let mut walked = table.to_vec();
        for &(ours, theirs) in &twins {
            walked[ours] = walked[ours].or_lower(theirs);
        }
        walk(self, slot, &mut walked);
        let (mut saving, mut is_known_across) = (Distances::splat(0.0), true);
        for &(ours, theirs) in &twins {
            saving = saving.raised_to(theirs.minus(walked[ours]));
            is_known_across &= theirs.is_known() || !walked[ours].is_known();
        }
        for (kept, walked) in Arc::make_mut(&mut table).iter_mut().zip(walked) {
            saving = saving.raised_to(kept.minus(walked));
            *kept = if kept.is_known() { *kept } else { walked };
        }
        *self.guide.guess.tables.entry(slot) = Some(table);
        // A path may take more than one shortcut.
        let slack = ROUGHNESS * self.agent_type().cell_size + 2.0 * saving.greatest();
        self.guide.guess.slack = self.guide.guess.slack.max(slack);
        is_known_across
    }
}

pub(super) fn inherit(shape: &Shape, old: Option<(Table, &Arc<Shape>)>) -> Table {
    let mut table: Arc<[_]> = std::iter::repeat_n(Distances::UNKNOWN, shape.pivot_count()).collect();
    if let Some((old_table, old_shape)) = old {
        let rows = Arc::make_mut(&mut table);
        for (pivot, old_pivot) in shape.common_pivots(old_shape) {
            rows[pivot as usize] = old_table[old_pivot as usize];
        }
    }
    table
}

/// Lowers distances to what walking between the ends of the tile's portals gives.
fn walk(mesh: &NavMesh, slot: u32, table: &mut [Distances]) {
    let tile = mesh.tile(slot);
    let mut hops: Vec<(usize, usize, f32)> = Vec::with_capacity(3 * tile.portals.len());
    for portals in tile.portals.chunk_by(|a, b| a.from == b.from) {
        let mut before: Option<(usize, DVec2)> = None;
        for (portal, end) in portals.iter().flat_map(|portal| [(portal, 0), (portal, 1)]) {
            let (pivot, at) = (portal.pivot(slot, end), portal.ends()[end]);
            if pivot.slot == slot
                && let Some((other, from)) = before.replace((pivot.index as usize, at))
            {
                hops.push((other, pivot.index as usize, from.distance(at) as f32));
            }
        }
    }
    let mut hop = |&(a, b, length): &(usize, usize, f32)| {
        let unknown = table[a].is_known() != table[b].is_known();
        let before = (table[a], table[b]);
        (table[a], table[b]) =
            (before.0.or_lower(before.1.plus(length)), before.1.or_lower(before.0.plus(length)));
        unknown
    };
    // One sweep finds a shortcut between known pivots; more are needed while unknown ones get filled.
    while hops.iter().fold(false, |filled, next| hop(next) | filled)
        && hops.iter().rev().fold(false, |filled, next| hop(next) | filled)
    {}
}
