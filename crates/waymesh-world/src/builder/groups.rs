//! Tiles that must reach the navmesh together.
//!
//! A change that touches a seam is in the tiles on both sides of it. So if all the tiles of each
//! change appear at once, no seam is ever torn.

use std::collections::BTreeMap;

use waymesh_core::TileKey;

/// Disjoint sets of tiles.
#[derive(Default)]
pub(super) struct Groups {
    places: BTreeMap<TileKey, usize>,
    parents: Vec<usize>,
}

impl Groups {
    /// Makes one group of these tiles, and of all that are grouped with any of them.
    pub fn join(&mut self, tiles: impl IntoIterator<Item = TileKey>) {
        let mut joined = None;
        for key in tiles {
            let place = *self.places.entry(key).or_insert_with(|| {
                self.parents.push(self.parents.len());
                self.parents.len() - 1
            });
            let root = self.root(place);
            let other = joined.unwrap_or(root);
            self.parents[root.max(other)] = root.min(other);
            joined = Some(root.min(other));
        }
    }

    /// The groups, that of the earliest change first.
    pub fn into_lists(mut self) -> impl Iterator<Item = Vec<TileKey>> {
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for (key, place) in std::mem::take(&mut self.places) {
            lists.entry(self.root(place)).or_default().push(key);
        }
        lists.into_values()
    }

    fn root(&mut self, mut place: usize) -> usize {
        while self.parents[place] != place {
            self.parents[place] = self.parents[self.parents[place]];
            place = self.parents[place];
        }
        place
    }
}
