//! Most polygons leave a search no choice, and so need no place in its queue.

use crate::filter::Ground;
use crate::mesh::{Key, Portal};

/// Where a polygon leads someone who has come in through a portal.
pub(crate) enum Way<'a> {
    /// Nowhere.
    DeadEnd,
    /// To one other portal, which has this number.
    Passage(u32, &'a Portal),
    /// To a lane, or a choice of portals.
    Junction,
}

impl<'a> Way<'a> {
    /// Where some ground is not admitted nothing is a dead end, since the search may fail, and a partial
    /// path may then end there.
    #[inline(always)]
    pub fn on(ground: Ground<'a>, behind: Key, polygon: Key) -> Self {
        let tile = ground.mesh.tile(polygon.slot);
        let range = tile.portal_range(polygon.index);
        let exits = &tile.portals[range.start as usize..range.end as usize];
        for exit in [0, exits.len() / 2, exits.len().wrapping_sub(1)] {
            branches::prefetch_read_data::<_, 0>(exits.as_ptr().wrapping_add(exit));
        }
        if exits.len() > 2 || !tile.lanes.is_empty() && tile.has_lanes_on(polygon.index) {
            return Self::Junction;
        }
        match exits {
            [first, _] => {
                let other = u32::from(first.to.packed() == behind.packed());
                Self::Passage(range.start + other, &exits[other as usize])
            }
            _ if ground.admits_all => Self::DeadEnd,
            _ => Self::Junction,
        }
    }
}
