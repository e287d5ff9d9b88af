//! The edges of floors that no other floor shares. Only there can a floor end.

use crate::{LatticePoint, VoxelFace};

/// An edge of a face, by the face's number and the corner that the edge leaves.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// The same both ways round. Zero if the slot is free.
    key: u64,
    face: u32,
    corner: u8,
    /// How many more floors run along the edge the way that this face does than the other way.
    surplus: i16,
    is_ascending: bool,
}

/// A hash table with linear probing.
#[derive(Default)]
pub(super) struct OpenEdges {
    slots: Vec<Slot>,
    used: Vec<u32>,
}

impl OpenEdges {
    /// The open edges of the floors among `faces`, each with its floor on its right.
    pub fn of(&mut self, faces: &[VoxelFace]) -> impl Iterator<Item = [LatticePoint; 2]> {
        let floors = || (0..).zip(faces).filter(|it| it.1.is_floor());
        self.used.drain(..).for_each(|slot| self.slots[slot as usize].key = 0);
        let size = (4 * floors().count()).next_power_of_two();
        self.slots.resize(size.max(self.slots.len()), Slot::default());
        for (face, VoxelFace { corners: [a, b, c], .. }) in floors() {
            let hashes = [a.hash(), b.hash(), c.hash()];
            for (corner, next) in [(0, 1), (1, 2), (2, 0)] {
                let (from, to) = (hashes[corner], hashes[next]);
                let key = from.wrapping_add(to) | 1;
                self.count(
                    Slot { key, face, corner: corner as u8, surplus: 1, is_ascending: from < to },
                    size,
                );
            }
        }
        let open = self.used.iter().map(|&slot| self.slots[slot as usize]).filter(|slot| slot.surplus != 0);
        open.map(|Slot { face, corner, surplus, .. }| {
            let [from, to] =
                [corner, (corner + 1) % 3].map(|it| faces[face as usize].corners[usize::from(it)]);
            if surplus > 0 { [from, to] } else { [to, from] }
        })
    }

    #[inline(always)]
    fn count(&mut self, edge: Slot, size: usize) {
        let mut at = (edge.key >> 32) as usize;
        loop {
            at &= size - 1;
            let slot = &mut self.slots[at];
            if slot.key == edge.key {
                let step = if slot.is_ascending == edge.is_ascending { 1 } else { -1 };
                return slot.surplus = slot.surplus.wrapping_add(step);
            } else if slot.key == 0 {
                *slot = edge;
                return self.used.push(at as u32);
            }
            at += 1;
        }
    }
}
