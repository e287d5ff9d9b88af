//! The necks that queries have found under a navmesh's own filter.
//!
//! They are kept by size class, and not by radius. Clones share them, and an edit forgets those near it.

use std::sync::atomic::AtomicU16;
use std::sync::{Arc, OnceLock};

use waymesh_core::TileCoord;

use super::neck::TileNecks;
use crate::NavMesh;
use crate::filter::FilteredMesh;

const CLASSES: usize = 6;
/// After more edits than this with no query between, finding all again is quicker than sorting out.
const MOST_EDITS: usize = 256;

/// The agents whose margin is at most some power of two times the baked radius.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SizeClass {
    number: usize,
    widest: f64,
}

impl SizeClass {
    /// The width of what is no neck to any of them. No width is 0.
    pub const OPEN: u16 = u16::MAX;

    pub fn of(view: FilteredMesh) -> Self {
        let mut classes = (0..CLASSES).map(|number| Self::numbered(view.mesh, number));
        classes
            .find(|class| class.widest >= 2.0 * view.margin())
            .unwrap_or(Self::numbered(view.mesh, CLASSES - 1))
    }

    /// The greatest margin that any class has.
    pub fn greatest_margin(mesh: &NavMesh) -> f32 {
        mesh.agent_type().radius.max(2.0 * mesh.agent_type().cell_size) * (1 << (CLASSES - 1)) as f32
    }

    fn numbered(mesh: &NavMesh, number: usize) -> Self {
        let greatest = f64::from(Self::greatest_margin(mesh)) * (1.0 + 1e-5);
        Self { number, widest: 2.0 * greatest / f64::from(1 << (CLASSES - 1 - number)) }
    }

    /// The widest neck that can stop one of them.
    pub fn widest(self) -> f64 {
        self.widest
    }

    /// A width in whole steps, rounded up.
    pub fn steps(self, width: f64) -> u16 {
        ((width / self.widest * f64::from(Self::OPEN - 1)).ceil() as u16).max(1)
    }

    pub fn width(self, steps: u16) -> f64 {
        f64::from(steps) * self.widest / f64::from(Self::OPEN - 1)
    }

    /// How many tiles away an edit can change a tile's necks.
    fn tiles_in_reach(self, mesh: &NavMesh) -> u32 {
        (2.0 * (self.widest + mesh.overhang()) / mesh.grid().tile_extent().min_element()) as u32 + 1
    }
}

/// For each stored edge of a tile, the width of the narrowest neck that it crosses, or 0 if that is not known yet.
#[derive(Debug)]
pub(super) struct EdgeWidths {
    /// Of the table that they are for, and in the same order.
    words: Arc<[u32]>,
    pub widths: Box<[AtomicU16]>,
}

#[derive(Debug, Default)]
pub(super) struct TileCell {
    pub necks: OnceLock<Arc<TileNecks>>,
    widths: OnceLock<Arc<EdgeWidths>>,
    rooms: OnceLock<Arc<[[AtomicU16; 2]]>>,
}

impl TileCell {
    /// For each end of each portal, the width of the ground in front of it, or 0 if that is not known yet.
    #[inline]
    pub fn rooms(&self, mesh: &NavMesh, slot: u32) -> &[[AtomicU16; 2]] {
        self.rooms.get_or_init(|| mesh.tile(slot).portals.iter().map(|_| Default::default()).collect())
    }

    /// The table in `slot` must be up to date.
    #[inline]
    pub fn widths(&self, mesh: &NavMesh, slot: u32) -> &EdgeWidths {
        self.widths.get_or_init(|| {
            let words = mesh.tables().tile(slot).words().clone();
            EdgeWidths { widths: words.iter().map(|_| AtomicU16::new(0)).collect(), words }.into()
        })
    }
}

#[derive(Clone, Debug, Default)]
struct ClassCache {
    /// One for each slot.
    cells: OnceLock<Arc<[TileCell]>>,
    /// The cells as a query last left them, and the tiles that have been edited since.
    earlier: Option<(Arc<[TileCell]>, Vec<TileCoord>)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NeckCache(Arc<[ClassCache; CLASSES]>);

impl NeckCache {
    /// Notes that the tables have changed, and any tile that has been `edited`.
    pub fn outdate(&mut self, edited: Option<TileCoord>) {
        for class in Arc::make_mut(&mut self.0) {
            if let Some(cells) = class.cells.take() {
                class.earlier = Some((cells, Vec::new()));
            }
            class.earlier.iter_mut().for_each(|earlier| earlier.1.extend(edited));
            class.earlier.take_if(|earlier| earlier.1.len() > MOST_EDITS);
        }
    }
}

impl NavMesh {
    #[inline]
    pub(super) fn neck_cell(&self, class: SizeClass, slot: u32) -> &TileCell {
        let ClassCache { cells, earlier } = &self.neck_cache.0[class.number];
        let inherit = |slot: u32| {
            let (cells, edits) = earlier.as_ref().filter(|_| self.has_tile(slot))?;
            Some(self.what_holds_of(cells.get(slot as usize)?, class, slot, edits))
        };
        let cells = cells.get_or_init(|| {
            (0..self.slot_count() as u32).map(|it| inherit(it).unwrap_or_default()).collect()
        });
        &cells[slot as usize]
    }

    fn what_holds_of(&self, cell: &TileCell, class: SizeClass, slot: u32, edits: &[TileCoord]) -> TileCell {
        let reach = class.tiles_in_reach(self);
        let is_untouched = |[low, high]: [TileCoord; 2]| {
            let is_off = |at: i32, low: i32, high: i32| at.abs_diff(at.clamp(low, high)) > reach;
            edits.iter().all(|edit| is_off(edit.x, low.x, high.x) || is_off(edit.z, low.z, high.z))
        };
        let is_as_it_was = is_untouched([self.tile(slot).topology.tile.coord(); 2]);
        let (necks, rooms) =
            (cell.necks.get().filter(|_| is_as_it_was), cell.rooms.get().filter(|_| is_as_it_was));
        let widths = cell.widths.get().filter(|widths| {
            let table = self.tables().whole_table(slot);
            table
                .is_some_and(|table| Arc::ptr_eq(table.words(), &widths.words) && is_untouched(table.reach()))
        });
        TileCell { necks: filled(necks), widths: filled(widths), rooms: filled(rooms) }
    }
}

fn filled<T: Clone>(value: Option<&T>) -> OnceLock<T> {
    value.cloned().map_or_else(OnceLock::new, OnceLock::from)
}
