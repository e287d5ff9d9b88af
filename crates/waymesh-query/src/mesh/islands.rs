//! Which polygons are connected, whatever the filter.

use waymesh_core::Sets;

use super::{Key, NavMesh};

/// A piece of a navmesh that is connected on foot, counting polygons that are switched off or shut.
/// Islands are numbered from 0, and afresh whenever tiles change.
///
/// Links lead between islands: see [`NavMesh::can_reach`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Island(u32);

impl Island {
    /// The island's number, which is below [`NavMesh::island_count`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Found from the parts of tiles, so the work does not depend on how many polygons they have.
#[derive(Debug)]
pub(crate) struct Islands {
    first_parts: Vec<u32>,
    of_parts: Vec<u32>,
    pub count: usize,
}

impl Islands {
    pub fn new(mesh: &NavMesh) -> Self {
        let (mut first_parts, mut part_count) = (vec![0; mesh.slot_count()], 0);
        for (slot, tile) in mesh.joined_tiles() {
            first_parts[slot as usize] = part_count as u32;
            part_count += tile.shape.part_count;
        }
        let mut sets = Sets::new(part_count);
        for (slot, tile) in mesh.joined_tiles() {
            for &(part, other) in tile.bridges.iter() {
                sets.join(first_parts[slot as usize] + part, first_parts[other.slot as usize] + other.index);
            }
        }
        let (of_parts, count) = sets.into_labels();
        Self { first_parts, of_parts, count }
    }

    #[inline]
    pub fn of(&self, mesh: &NavMesh, polygon: Key) -> Island {
        self.of_part(polygon.slot, mesh.tile(polygon.slot).shape.parts[polygon.index as usize])
    }

    #[inline]
    pub fn of_part(&self, slot: u32, part: u32) -> Island {
        Island(self.of_parts[(self.first_parts[slot as usize] + part) as usize])
    }
}
