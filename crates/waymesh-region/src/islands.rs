//! Drops ground that is cut off and too small to matter, such as the top of a table.

use waymesh_voxel::{Cell, Ground, Heading, Rules};

use crate::groups::Groups;
use crate::strips::{Strip, Strips};

/// An island that crosses a seam is kept, since this tile cannot know its size.
pub(crate) fn drop_small(
    strips: &mut Strips,
    groups: &mut Groups,
    ground: &Ground,
    rules: &Rules,
    least_area: f32,
) {
    groups.reset(strips, ground);
    for border in &strips.borders {
        if let Some(roots) = groups.apart(border.strips) {
            groups.join(roots);
        }
    }
    let least_cells = least_area / (rules.cell_size * rules.cell_size);
    for root in groups.roots().filter(|&root| (groups.group(root).cells as f32) < least_cells) {
        if !groups.members(root).any(|strip| crosses_a_seam(&strips.all[strip as usize], ground)) {
            groups.members(root).for_each(|strip| strips.all[strip as usize].is_dropped = true);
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
