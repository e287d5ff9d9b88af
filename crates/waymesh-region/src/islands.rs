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
        let is_dropped =
            !groups.members(root).any(|strip| crosses_a_seam(&strips.all[strip as usize], ground));
        for strip in groups.members(root) {
            let strip = &mut strips.all[strip as usize];
            (strip.is_dropped, strip.island_cells) = (is_dropped, groups.group(root).cells);
        }
    }
}

/// How many cells of the tile join the floor that is nearest to one of `places`, once small islands are
/// dropped. It is `u32::MAX` if they are enough for an island that is kept.
pub(crate) fn cell_count(strips: &Strips, ground: &Ground, places: &[([i32; 2], f32)]) -> u32 {
    let floors = places.iter().flat_map(|&([x, z], height)| {
        let in_cell = strips.in_row(z).iter().filter(move |strip| strip.columns().contains(&x));
        in_cell.map(move |strip| (strip, (ground.heights[ground.run(strip.run).index(x)] - height).abs()))
    });
    floors.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(strip, _)| strip.island_cells)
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
