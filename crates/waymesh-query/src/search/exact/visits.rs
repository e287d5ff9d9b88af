//! What the exact search knows of each end of a portal.

use crate::NavMesh;
use crate::filter::Ground;
use crate::mesh::{Key, Portal};
use crate::search::{Aim, Marks};

/// A portal, with its key.
pub(super) type Exit<'a> = (Key, &'a Portal);

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub distance: f32,
    /// The distance of the best way that has turned right here, and left.
    pub turned: [f32; 2],
    /// What the landmarks say is left; negative until they are asked.
    ahead: f32,
}

impl Default for Visit {
    fn default() -> Self {
        Self { distance: f32::INFINITY, turned: [f32::INFINITY; 2], ahead: -1.0 }
    }
}

impl Visit {
    /// The least distance that is left. It must be the visit of this end of the portal.
    #[inline(always)]
    pub fn ahead(&mut self, mesh: &NavMesh, aim: &Aim, (key, portal): Exit<'_>, side: usize) -> f64 {
        if self.ahead < 0.0 {
            let least = aim.bearing.least_from(&mesh.guide, portal.pivot(key.slot, side));
            self.ahead = aim.discount as f32 * least;
        }
        self.ahead.into()
    }
}

#[derive(Debug, Default)]
pub(super) struct Visits(pub Marks<Visit>);

impl Visits {
    /// The place among the marks of an end of a portal. Where the filter might cut the way round a
    /// pivot, each portal keeps its own record.
    #[inline(always)]
    pub fn place(&mut self, ground: Ground<'_>, (key, portal): Exit<'_>, side: usize) -> usize {
        let pivot = portal.pivot(key.slot, side);
        let record = if ground.admits_all_of(pivot.slot) {
            pivot
        } else {
            let first = ground.mesh.tile(key.slot).shape.pivot_count() as u32;
            Key { index: first + 2 * key.index + side as u32, ..key }
        };
        self.0.place(record, move || {
            let tile = ground.mesh.tile(record.slot);
            tile.shape.pivot_count() + if ground.admits_all { 0 } else { 2 * tile.portals.len() }
        })
    }

    #[inline(always)]
    pub fn of(&mut self, ground: Ground<'_>, exit: Exit<'_>, side: usize) -> &mut Visit {
        let place = self.place(ground, exit, side);
        self.0.at(place)
    }
}
