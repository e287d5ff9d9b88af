//! How tall an agent fits on each cell, for a bake that records it.
//!
//! A low ceiling is in the way from the agent's radius off, as a wall is. Headroom is then sorted into
//! classes, which become part of each cell's mark, so that no polygon spans two.

use super::{Cell, Ground, Heading};
use crate::raster::SolidSpans;
use crate::{Mark, VoxelRules};

/// Each class starts this many times as high as the one before.
const CLASS_RATIO: f32 = 17.0 / 16.0;

#[derive(Default)]
pub(crate) struct Headroom {
    /// What is straight above each cell.
    overhead: Vec<f32>,
    /// The least headroom of each class.
    classes: Vec<f32>,
}

impl Headroom {
    pub fn record(&mut self, solids: &SolidSpans, rules: &VoxelRules, ground: &mut Ground) {
        ground.headrooms.clear();
        let Some(max_height) = rules.max_height else { return };
        self.overhead.clear();
        self.overhead.resize(Ground::FIRST_INDEX, f32::INFINITY);
        self.overhead.extend(ground.cells().map(|cell| {
            Some(overhead(cell, solids, rules, ground)).filter(|&it| it < max_height).unwrap_or(f32::INFINITY)
        }));
        let mut headrooms = std::mem::take(&mut ground.headrooms);
        headrooms.extend(&self.overhead);
        for cell in ground.cells().filter(|&cell| self.is_lower_than_a_neighbour(cell, ground)) {
            spread(cell, self.overhead[ground.index(cell)], rules.radius + 0.5, ground, &mut headrooms);
        }
        ground.headrooms = headrooms;
        self.mark_classes(rules.headroom + rules.rounding, max_height, ground);
    }

    fn is_lower_than_a_neighbour(&self, cell: Cell, ground: &Ground) -> bool {
        let (own, neighbours) = (self.overhead[ground.index(cell)], Heading::ALL.into_iter());
        own.is_finite()
            && neighbours
                .filter_map(|it| ground.step(cell, it))
                .any(|it| self.overhead[ground.index(it)] > own)
    }

    fn mark_classes(&mut self, height: f32, max_height: f32, ground: &mut Ground) {
        let starts = std::iter::successors(Some(height), |start| Some(start * CLASS_RATIO));
        self.classes.clear();
        self.classes.extend(starts.take_while(|&start| start < max_height));
        for run in &mut ground.runs {
            for index in run.indices(run.start..run.end).filter(|&it| ground.headrooms[it].is_finite()) {
                let class = self.classes.partition_point(|&start| start <= ground.headrooms[index]).max(1);
                ground.marks[index] |= (class as i32) << Mark::HEADROOM_SHIFT;
                run.is_marked = true;
            }
        }
    }
}

/// Counts from the highest step beside the cell, which an agent takes with its head still over this one.
fn overhead(cell: Cell, solids: &SolidSpans, rules: &VoxelRules, ground: &Ground) -> f32 {
    let foot = |cell| ground.feet[ground.index(cell)].max(ground.heights[ground.index(cell)]);
    let ceiling = solids.ceiling(ground.position(cell), foot(cell));
    let neighbours = Heading::ALL.into_iter().filter_map(|heading| ground.step(cell, heading));
    (ceiling - neighbours.map(foot).fold(foot(cell), f32::max)).max(rules.headroom) + rules.rounding
}

/// Lowers to `headroom` the cells of this storey whose centres are within `reach` of the square of `source`.
fn spread(source: Cell, headroom: f32, reach: f32, ground: &Ground, headrooms: &mut [f32]) {
    for heading in [Heading::PlusZ, Heading::MinusZ] {
        let column = std::iter::successors(Some(source), |&cell| ground.step(cell, heading));
        for (row, cell) in (0..=(reach + 0.5) as i32).zip(column) {
            let (run, away) = (ground.run(cell.run), (row as f32 - 0.5).max(0.0));
            let aside = ((reach * reach - away * away).max(0.0).sqrt() + 0.499) as i32;
            let columns = (cell.x - aside).max(run.start)..(cell.x + aside + 1).min(run.end);
            headrooms[run.indices(columns)].iter_mut().for_each(|it| *it = it.min(headroom));
        }
    }
}
