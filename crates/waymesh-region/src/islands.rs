//! Drops ground that is cut off and too small to matter, such as the top of a table.

use waymesh_voxel::{Cell, Ground, Heading, VoxelRules};

use crate::groups::RegionGroups;
use crate::strips::{Strip, Strips};

/// An island that crosses a seam is kept, since this tile cannot know its size. A pass over the
/// finished tiles hides it if its whole is too small.
pub(crate) fn drop_small(
    strips: &mut Strips,
    groups: &mut RegionGroups,
    ground: &Ground,
    rules: &VoxelRules,
) {
    group_by_island(strips, groups, ground);
    for root in groups.roots().filter(|&root| (groups.group(root).cells as f32) < rules.least_island) {
        if !groups.members(root).any(|strip| crosses_a_seam(&strips.all[strip as usize], ground)) {
            groups.members(root).for_each(|strip| strips.all[strip as usize].is_dropped = true);
        }
    }
}

/// How many cells of the tile join the floor that is nearest to one of `places`.
pub(crate) fn cell_count(
    strips: &Strips,
    groups: &mut RegionGroups,
    ground: &Ground,
    places: &[([i32; 2], f32)],
) -> u32 {
    group_by_island(strips, groups, ground);
    let floors = places.iter().flat_map(|&([x, z], height)| {
        let in_cell =
            (0..).zip(&strips.all).filter(move |(_, strip)| strip.z == z && strip.columns().contains(&x));
        in_cell.map(move |(number, strip)| {
            (number, (ground.heights[ground.run(strip.run).index(x)] - height).abs())
        })
    });
    let root = floors.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(strip, _)| groups.root(strip));
    root.map_or(0, |root| groups.group(root).cells)
}

fn group_by_island(strips: &Strips, groups: &mut RegionGroups, ground: &Ground) {
    groups.reset(strips, ground);
    for border in &strips.borders {
        if let Some(roots) = groups.apart(border.strips) {
            groups.join(roots);
        }
    }
}

fn crosses_a_seam(strip: &Strip, ground: &Ground) -> bool {
    let tile = ground.window.tile();
    let is_across = |cell: Cell| {
        let is_outside = !(tile.contains(&cell.x) && tile.contains(&ground.run(cell.run).z));
        is_outside && ground.has_room(cell)
    };
    let cells = strip.columns().map(|x| Cell { run: strip.run, x });
    cells.flat_map(|cell| Heading::ALL.map(|heading| ground.step(cell, heading))).flatten().any(is_across)
}
