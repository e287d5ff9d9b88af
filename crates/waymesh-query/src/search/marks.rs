//! A value for each polygon, portal, lane or pivot that one search touches.

use crate::NavMesh;
use crate::mesh::Key;

/// Tiles get their room when first touched, and stamps stand in for clearing, so time and memory go
/// with the size of the search and not of the navmesh.
#[derive(Debug, Default)]
pub(crate) struct Marks<T> {
    stamp: u32,
    /// For each slot, a stamp and where its values start.
    blocks: Vec<(u32, usize)>,
    values: Vec<(u32, T)>,
    used: usize,
}

impl<T: Copy + Default> Marks<T> {
    /// Resets every value to its default. A search must start with this.
    pub fn clear(&mut self, slot_count: usize) {
        if self.stamp == u32::MAX {
            self.blocks.fill((0, 0));
            self.values.fill_with(Default::default);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.used = 0;
        if self.blocks.len() < slot_count {
            self.blocks.resize(slot_count, (0, 0));
        }
    }

    /// The value of `key`, whose tile has `count` things of its kind.
    #[inline]
    pub fn entry(&mut self, key: Key, count: impl FnOnce() -> usize) -> &mut T {
        if self.blocks[key.slot as usize].0 != self.stamp {
            self.make_room(key.slot, count());
        }
        let value = &mut self.values[self.blocks[key.slot as usize].1 + key.index as usize];
        if value.0 != self.stamp {
            *value = (self.stamp, T::default());
        }
        &mut value.1
    }

    /// The value of a lane, among those of its tile.
    pub fn of_lane(&mut self, mesh: &NavMesh, Key { slot, index }: Key) -> &mut T {
        self.entry(Key { slot, index: index - Key::LANE }, || mesh.tile(slot).lanes.len())
    }

    pub fn get(&self, key: Key) -> T {
        let (stamp, first) = self.blocks[key.slot as usize];
        let value = self.values.get(first + key.index as usize);
        value.filter(|value| stamp == self.stamp && value.0 == stamp).map_or_else(T::default, |value| value.1)
    }

    fn make_room(&mut self, slot: u32, count: usize) {
        self.blocks[slot as usize] = (self.stamp, self.used);
        self.used += count;
        if self.values.len() < self.used {
            self.values.resize_with(self.used, Default::default);
        }
    }
}
