//! The islands of ground before it is eroded. Later stages pass over those that are level or tiny.

use glam::IVec2;
use waymesh_core::sets::Sets;

use super::Ground;
use crate::VoxelRules;

#[derive(Clone, Copy)]
struct Island {
    cells: i32,
    low: f32,
    high: f32,
    is_in_tile: bool,
}

#[derive(Default)]
pub(crate) struct Islands {
    joined: Sets,
    /// For each run that is the root of one.
    islands: Vec<Island>,
}

impl Islands {
    /// Tells each run what its island is like.
    pub fn describe(&mut self, rules: &VoxelRules, ground: &mut Ground) {
        self.joined.reset(ground.runs.len());
        ground.contacts.iter().for_each(|contact| self.joined.join(contact.runs[0], contact.runs[1]));
        self.islands.clear();
        let tile = ground.window.tile();
        for (number, run) in (0..).zip(&ground.runs) {
            let (first, last) = (IVec2::new(run.start, run.z), IVec2::new(run.end - 1, run.z));
            let is_in_tile = first.min_element() >= tile.start && last.max_element() < tile.end;
            self.islands.push(Island { cells: 0, low: run.low, high: run.high, is_in_tile });
            // A root is the first run of its island.
            let island = &mut self.islands[self.joined.root(number) as usize];
            island.cells += run.end - run.start;
            (island.low, island.high) = (island.low.min(run.low), island.high.max(run.high));
            island.is_in_tile &= is_in_tile;
        }
        for (number, run) in (0..).zip(&mut ground.runs) {
            let island = self.islands[self.joined.root(number) as usize];
            run.is_on_level_island = island.low == island.high;
            // For a thin agent, an island's rims bear on the ground beside it, which the next tile sees too.
            run.is_on_tiny_island =
                !rules.is_thin() && island.is_in_tile && (island.cells as f32) < rules.least_island;
        }
    }
}
