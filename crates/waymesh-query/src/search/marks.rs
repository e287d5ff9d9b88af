//! A value for each polygon, portal, lane or pivot that one search touches.

use crate::NavMesh;
use crate::mesh::Key;

/// Tiles get their room when first touched, so time and memory go with the size of the search and not
/// of the navmesh.
#[derive(Debug, Default)]
pub(crate) struct Marks<T> {
    stamp: u32,
    /// For each slot, a stamp and where its values start.
    blocks: Vec<(u32, usize)>,
    values: Vec<T>,
}

impl<T: Copy + Default> Marks<T> {
    /// Resets every value to its default. A search must start with this.
    pub fn clear(&mut self, slot_count: usize) {
        if self.stamp == u32::MAX {
            self.blocks.fill((0, 0));
            self.stamp = 0;
        }
        self.stamp += 1;
        self.values.clear();
        if self.blocks.len() < slot_count {
            self.blocks.resize(slot_count, (0, 0));
        }
    }

    /// The value of `key`, whose tile has `count` things of its kind.
    #[inline(always)]
    pub fn entry(&mut self, key: Key, count: impl FnOnce() -> usize) -> &mut T {
        let place = self.place(key, count);
        self.at(place)
    }

    /// Where that value is, until the next `clear`.
    #[inline(always)]
    pub fn place(&mut self, key: Key, count: impl FnOnce() -> usize) -> usize {
        if self.blocks[key.slot as usize].0 != self.stamp {
            self.make_room(key.slot, count());
        }
        self.blocks[key.slot as usize].1 + key.index as usize
    }

    #[inline]
    pub fn at(&mut self, place: usize) -> &mut T {
        &mut self.values[place]
    }

    #[inline]
    pub fn peek(&self, place: usize) -> Option<&T> {
        self.values.get(place)
    }

    /// The value of a lane, among those of its tile.
    pub fn of_lane(&mut self, mesh: &NavMesh, Key { slot, index }: Key) -> &mut T {
        self.entry(Key { slot, index: index - Key::LANE }, || mesh.tile(slot).lanes.len())
    }

    pub fn get(&self, key: Key) -> T {
        let (stamp, first) = self.blocks[key.slot as usize];
        let value = self.values.get(first + key.index as usize);
        value.filter(|_| stamp == self.stamp).copied().unwrap_or_default()
    }

    #[inline(never)]
    fn make_room(&mut self, slot: u32, count: usize) {
        self.blocks[slot as usize] = (self.stamp, self.values.len());
        self.values.resize(self.values.len() + count, T::default());
    }
}
