//! The places where chains meet.

use glam::{IVec2, Vec2};
use waymesh_voxel::{Cell, Ground, VoxelRules};

use super::simplify::snapped;
use super::{Beyond, Detail, Outlines, Side};
use crate::vertices::{cells_around, corner_of};

#[derive(Clone, Copy)]
pub(super) struct Junction {
    /// The corner of the lattice that it stands for, and a cell there.
    pub corner: IVec2,
    pub cell: Cell,
    /// Its place, if it is on a seam. The tile across has a junction in the same place.
    pub on_seam: Option<Vec2>,
    /// The wall's chain that arrives, and the one that leaves.
    pub walls: [Option<u32>; 2],
    /// What lies across a chain between regions that ends here: one between areas, if there is any.
    pub border: Option<Beyond>,
    pub detail: Detail,
}

impl Outlines {
    /// The junction at the start of `side`, which every outline that passes there shares.
    pub(super) fn junction_at(&mut self, side: Side, ground: &Ground) -> u32 {
        let around = cells_around(ground, side.cell, side.heading);
        let first = (0..4).find_map(|quarter| Some((around[quarter]?, quarter))).unwrap_or_default();
        let number = *self.junction_numbers.entry(first).or_insert(self.junctions.len() as u32);
        if number as usize == self.junctions.len() { self.new_junction(side, ground) } else { number }
    }

    pub(super) fn new_junction(&mut self, Side { cell, heading, .. }: Side, ground: &Ground) -> u32 {
        let corner = corner_of(ground.position(cell), heading);
        let (on_seam, walls, border, detail) = Default::default();
        self.junctions.push(Junction { corner, cell, on_seam, walls, border, detail });
        self.junctions.len() as u32 - 1
    }

    /// Tells the junctions at the ends of the last chain of it.
    pub(super) fn attach_last_chain(&mut self, ground: &Ground, rules: &VoxelRules) {
        let number = self.chains.len() - 1;
        let chain = &self.chains[number];
        for (end, junction) in chain.ends.into_iter().enumerate() {
            let junction = &mut self.junctions[junction as usize];
            match chain.beyond {
                Beyond::Wall => junction.walls[1 - end] = Some(number as u32),
                Beyond::Regions { same_mark: true, .. } => {
                    junction.border = junction.border.or(Some(chain.beyond))
                }
                Beyond::Regions { .. } => junction.border = Some(chain.beyond),
                Beyond::TileCorner => {}
                Beyond::Seam => {
                    let side = self.sides[[chain.sides.start, chain.sides.end - 1][end] as usize];
                    junction.on_seam = Some(seam_end(side, end == 1, ground, rules));
                }
            }
        }
    }
}

/// Where the agent's room ends, or the side does, on a side of a seam: going forwards or backwards along it.
pub(super) fn seam_end(side: Side, is_forwards: bool, ground: &Ground, rules: &VoxelRules) -> Vec2 {
    let along = if is_forwards { side.heading } else { side.heading.back() };
    let (across, tile) = (side.heading.right(), ground.window.tile());
    let middle = ground.position(side.cell).as_vec2() + 0.5 + across.offset().as_vec2() / 2.0;
    // Rounding comes first, as the two tiles count from different corners.
    let end =
        middle + snapped(along.offset().as_vec2() * ground.room_along_side(side.cell, across, along, rules));
    end.clamp(Vec2::splat(tile.start as f32), Vec2::splat(tile.end as f32))
}
