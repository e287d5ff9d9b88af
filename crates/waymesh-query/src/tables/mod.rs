//! The search tables: the [graph](crate::graph) under the navmesh's own filter, and landmark distances on it.
//!
//! They make searches quicker, and never change a path. One rule says when they hold:
//!
//! > A list of edges holds while every tile that its sweep looked into is as it was, to the filter in use.
//! > The landmark distances hold while every list does.
//!
//! An edit only marks its tiles as outdated. [`upkeep`] then lists their nodes again, sweeps the lists that
//! looked into them, and lowers any landmark distance to which there is now a shorter way. A [`Survey`] does the
//! same, and then measures the landmarks afresh. Tables name tiles by slot, and keep none alive.

mod codec;
mod landmarks;
mod listing;
mod measure;
mod survey;
mod sweeper;
mod tile_table;
mod upkeep;
mod validity;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

pub(crate) use landmarks::{GoalBounds, LandmarkDistances, quanta};
use listing::Listing;
pub use survey::Survey;
pub(crate) use tile_table::{ListedCorner, ListedNode, StoredEdge, TileTable};
use upkeep::Lowering;
pub(crate) use validity::{FilterDifference, Validity};

use crate::NavMesh;
use crate::mesh::{Key, Slots};

/// The most upkeep that the first query after an edit does: a few milliseconds.
const STEPS_IN_A_QUERY: usize = 16_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tables {
    tiles: Slots<TileTable>,
    /// The cost for which one unit of a landmark distance stands. It is 0 if there are no landmarks.
    pub quantum: f64,
    /// The slots whose nodes must be listed again, and whether each was edited or is only beside one that was.
    outdated: Arc<BTreeMap<u32, bool>>,
    /// The slots that have lists to sweep again.
    unswept: Arc<BTreeSet<u32>>,
    /// The slots whose lists are too long to store.
    overflowing: Arc<BTreeSet<u32>>,
    lowering: Arc<Lowering>,
}

impl Tables {
    /// Set in the index of a key that has a node's number in its tile's table.
    pub const LISTED: u32 = 1 << 30;

    /// Whether there has never been a survey. Edits then cost nothing here.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    #[inline]
    fn is_up_to_date(&self) -> bool {
        self.outdated.is_empty() && self.unswept.is_empty() && self.lowering.is_empty()
    }

    #[inline]
    fn has_landmarks(&self) -> bool {
        self.quantum > 0.0 && self.overflowing.is_empty()
    }

    #[inline(always)]
    pub fn tile(&self, slot: u32) -> &TileTable {
        self.tiles.get(slot).expect("a node is listed only in a tile that has a table")
    }

    #[inline(always)]
    pub fn node(&self, key: Key) -> &ListedNode {
        self.tile(key.slot).node(key)
    }

    /// The table in `slot`, if all its lists hold, and will until the next edit.
    #[inline]
    pub fn whole_table(&self, slot: u32) -> Option<&TileTable> {
        self.tiles.get(slot).filter(|table| table.stale == 0 && self.outdated.is_empty())
    }

    /// The key of the node with this id.
    pub fn find(&self, id: Key) -> Option<Key> {
        let number = self.tile(id.slot).nodes.binary_search_by_key(&id.index, |node| node.id).ok()?;
        Some(Key { index: Self::LISTED + number as u32, ..id })
    }
}

/// A navmesh's tables, and who keeps them up to date.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableCell {
    tables: Tables,
    /// The same after the upkeep that the first query does, so that a run of edits shares one.
    tended: Arc<OnceLock<Tables>>,
    /// Whether the owner calls [`NavMesh::tend`], and queries leave upkeep alone.
    is_tended_by_owner: bool,
}

impl TableCell {
    pub fn clear(&mut self) {
        *self.get_mut() = Tables::default();
    }

    fn get_mut(&mut self) -> &mut Tables {
        if let Some(tended) = self.tended.get() {
            self.tables = tended.clone();
        }
        if self.tended.get().is_some() || Arc::strong_count(&self.tended) > 1 {
            self.tended = Arc::default();
        }
        &mut self.tables
    }
}

impl NavMesh {
    /// Does about `budget` steps of upkeep on the search tables, and says whether they are up to date.
    ///
    /// There is no need to call it: the first query after an edit does up to a few milliseconds of upkeep. Once
    /// it has been called, queries on this navmesh and its clones do none. A `World` calls it as it updates.
    pub fn tend(&mut self, budget: usize) -> bool {
        self.table_cell.is_tended_by_owner = true;
        if !self.table_cell.tables.is_up_to_date() {
            let mut tables = std::mem::take(self.tables_mut());
            tables.tend(self, budget);
            self.table_cell.tables = tables;
        }
        self.table_cell.tables.is_up_to_date()
    }

    /// Whether an edit has left work for [`tend`](Self::tend), or for the next query.
    pub fn needs_upkeep(&self) -> bool {
        !self.table_cell.tended.get().unwrap_or(&self.table_cell.tables).is_up_to_date()
    }

    #[inline]
    pub(crate) fn tables(&self) -> &Tables {
        let TableCell { tables, tended, is_tended_by_owner } = &self.table_cell;
        if *is_tended_by_owner || tables.is_up_to_date() {
            return tables;
        }
        tended.get_or_init(|| {
            let mut tables = tables.clone();
            tables.tend(self, STEPS_IN_A_QUERY);
            tables
        })
    }

    fn tables_mut(&mut self) -> &mut Tables {
        self.neck_cache.outdate(None);
        self.table_cell.get_mut()
    }

    #[inline]
    pub(crate) fn has_tables(&self) -> bool {
        !self.table_cell.tables.is_empty()
    }

    /// Notes that the tile in `slot` has been edited, which may change the nodes of the tiles `beside` it.
    pub(crate) fn outdate(&mut self, slot: u32, beside: impl IntoIterator<Item = u32>) {
        if self.has_tables() {
            self.tables_mut().outdate(slot, beside);
        }
    }
}
