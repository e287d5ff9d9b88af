//! The ground of a window, stored as runs.
//!
//! A run is a stretch of one row that can be walked from end to end. Its cells are neighbours in
//! memory, so later stages work on whole runs, and storeys need no special case.

mod contacts;
mod floors;
mod headroom;
mod islands;
mod runs;
mod stairs;
mod thin_volumes;

use std::ops::Range;

use fearless_simd::{Simd, i32x8, prelude::*, u32x8};
use glam::IVec2;

use crate::clearance::{Clearance, Ridge};
use crate::face_grid::FaceGrids;
use crate::lanes::{LANES, lanes_below, out_of_line, set_bits};
use crate::raster::SolidSpans;
use crate::{Heading, LIKELY_STOREYS, Mark, Marker, VoxelFace, VoxelRules, Window};
pub(crate) use headroom::Headroom;
pub(crate) use islands::Islands;
use stairs::{StairEdge, Stairs};
pub(crate) use thin_volumes::ThinVolumes;

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub z: i32,
    pub start: i32,
    pub end: i32,
    /// Column x of the run has the index `base + x`.
    base: i32,
    /// The least and greatest height on the run.
    pub low: f32,
    pub high: f32,
    /// Whether any of it is other than plain ground.
    pub is_marked: bool,
    /// Whether all the ground that it joins is at one height.
    pub is_on_level_island: bool,
    /// Whether that ground is too little to keep, even before it is eroded.
    pub(crate) is_on_tiny_island: bool,
    /// How many of its cells join one in the next row, and in the one before.
    linked: [u16; 2],
    foot: [f32; 2],
    limit: [f32; 2],
}

impl Run {
    /// Where the run's cell in column `x` is, in any array with a value for each cell.
    #[inline(always)]
    pub fn index(&self, x: i32) -> usize {
        (self.base + x) as u32 as usize
    }

    #[inline(always)]
    pub fn has(&self, x: i32) -> bool {
        (self.start <= x) & (x < self.end)
    }

    #[inline(always)]
    pub fn indices(&self, columns: Range<i32>) -> Range<usize> {
        self.index(columns.start)..self.index(columns.end)
    }
}

/// A place to stand: a column of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub run: u32,
    pub x: i32,
}

/// Columns in which a run joins one in the next row.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub runs: [u32; 2],
    pub start: i32,
    pub end: i32,
}

/// Arrays of cells have a spare vector at each end, so that one can start or end at any cell.
#[derive(Default)]
pub struct Ground {
    pub window: Window,
    /// Row by row, and from the top down in a row.
    pub runs: Vec<Run>,
    /// Row by row.
    pub contacts: Vec<Contact>,
    /// The index after the last cell's.
    pub cell_count: usize,
    pub heights: Vec<f32>,
    /// The bits of each centre's [`Clearance`].
    pub(crate) clearances: Vec<i32>,
    /// The least of those in a cell that a ridge gives room, the least at which a centre has room, and the
    /// most that is measured.
    pub(crate) least_by_a_ridge: Clearance,
    pub(crate) least_clearance: Clearance,
    pub(crate) most_clearance: Clearance,
    /// In order of index.
    pub(crate) ridges: Vec<Ridge>,
    /// Whether erosion met any obstacle.
    pub(crate) is_eroded: bool,
    /// Where each row's runs start, and the last row's end.
    first_of_row: Vec<u32>,
    /// The tallest agent that fits on each cell, if under [`VoxelRules::max_height`]. Empty if there is no such limit.
    pub headrooms: Vec<f32>,
    marks: Vec<i32>,
    /// Two cells join if neither's foot is above the other's limit, or if [`stairs`] join them. The foot is the highest thing
    /// to step on; the limit is as high as the agent can climb from the floor without hitting its head.
    feet: Vec<f32>,
    limits: Vec<f32>,
    /// The run that each cell joins in the next row, and in the one before.
    links: [Vec<u32>; 2],
}

const NO_RUN: u32 = u32::MAX;

impl Ground {
    pub(crate) const FIRST_INDEX: usize = LANES;

    fn reset(&mut self, window: Window) {
        (self.window, self.cell_count) = (window, Self::FIRST_INDEX);
        self.runs.clear();
        self.contacts.clear();
        self.first_of_row.clear();
        self.first_of_row.push(0);
        let cells = LIKELY_STOREYS * window.cell_count();
        [&mut self.heights, &mut self.feet, &mut self.limits].into_iter().for_each(|it| set_aside(it, cells));
        [&mut self.marks, &mut self.clearances].into_iter().for_each(|it| set_aside(it, cells));
        self.links.iter_mut().for_each(|it| set_aside(it, cells));
    }

    #[inline(always)]
    pub fn run(&self, run: u32) -> &Run {
        &self.runs[run as usize]
    }

    #[inline(always)]
    pub fn index(&self, cell: Cell) -> usize {
        self.run(cell.run).index(cell.x)
    }

    /// Every cell, in order of index.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..)
            .zip(&self.runs)
            .flat_map(|(number, run)| (run.start..run.end).map(move |x| Cell { run: number, x }))
    }

    /// The cell's column and row.
    #[inline(always)]
    pub fn position(&self, cell: Cell) -> IVec2 {
        IVec2::new(cell.x, self.run(cell.run).z)
    }

    #[inline(always)]
    pub fn mark(&self, index: usize) -> Mark {
        Mark(self.marks[index])
    }

    /// The height of the eroded ground, if it is one plain, level floor over the whole window.
    pub fn open_floor(&self) -> Option<f32> {
        let (size, height) = (self.window.size, self.runs.first()?.low);
        let is_open =
            |run: &Run| run.end - run.start == size && [run.low, run.high] == [height; 2] && !run.is_marked;
        let is_whole = |contact: &Contact| contact.end - contact.start == size;
        let has_every_row = self.runs.len() == size as usize && self.contacts.len() + 1 == size as usize;
        (!self.is_eroded
            && has_every_row
            && self.runs.iter().all(is_open)
            && self.contacts.iter().all(is_whole))
        .then_some(height)
    }

    /// The cell at `position` whose floor is within `range` of `height`.
    #[inline]
    pub(crate) fn cell_near(&self, position: IVec2, height: f32, range: f32) -> Option<Cell> {
        let row = self.first_of_row[position.y as usize]..self.first_of_row[position.y as usize + 1];
        let is_near =
            |run: &Run| run.has(position.x) && (self.heights[run.index(position.x)] - height).abs() <= range;
        let place = self.runs[row.start as usize..row.end as usize].iter().position(is_near)?;
        Some(Cell { run: row.start + place as u32, x: position.x })
    }

    /// The same, but only if it is in the run of `cell` or in the one that a step along z leads to.
    #[inline(always)]
    pub(crate) fn cell_beside(&self, cell: Cell, position: IVec2, height: f32, range: f32) -> Option<Cell> {
        let cell = match position.y - self.run(cell.run).z {
            0 => cell,
            1 => self.step_in_column(cell, Heading::PlusZ)?,
            -1 => self.step_in_column(cell, Heading::MinusZ)?,
            _ => return None,
        };
        let run = self.run(cell.run);
        (run.has(position.x) && (self.heights[run.index(position.x)] - height).abs() <= range)
            .then_some(Cell { x: position.x, ..cell })
    }

    /// The neighbour that can be walked to, whether or not the agent has room there.
    #[inline(always)]
    pub fn step(&self, cell: Cell, heading: Heading) -> Option<Cell> {
        let run = self.run(cell.run);
        match heading {
            Heading::PlusX => (cell.x + 1 < run.end).then_some(Cell { x: cell.x + 1, ..cell }),
            Heading::MinusX => (cell.x > run.start).then_some(Cell { x: cell.x - 1, ..cell }),
            Heading::PlusZ | Heading::MinusZ => self.step_in_column(cell, heading),
        }
    }

    /// The same, for a heading that is known to be along z.
    #[inline(always)]
    pub fn step_in_column(&self, cell: Cell, heading: Heading) -> Option<Cell> {
        let run = self.links[heading as usize / 2][self.index(cell)];
        (run != NO_RUN).then_some(Cell { run, ..cell })
    }

    /// One of the eight cells round `cell`, by a step along z and then one along x.
    #[inline(always)]
    pub(crate) fn neighbour(&self, cell: Cell, step: IVec2) -> Option<Cell> {
        let cell = match step.y {
            0 => cell,
            rows => self.step_in_column(cell, if rows > 0 { Heading::PlusZ } else { Heading::MinusZ })?,
        };
        self.run(cell.run).has(cell.x + step.x).then_some(Cell { x: cell.x + step.x, ..cell })
    }

    /// The run that column `x` of `run` leads to, along z.
    #[inline(always)]
    pub fn run_beyond(&self, run: &Run, x: i32, heading: Heading) -> Option<&Run> {
        self.runs.get(self.links[heading as usize / 2][run.index(x)] as usize)
    }

    /// Where, before column `end`, the cells from `cell` on stop leading to one run along `heading`.
    #[inline(always)]
    pub(crate) fn end_of_link<S: Simd>(&self, simd: S, cell: Cell, heading: Heading, end: i32) -> i32 {
        let (links, mut x) = (&self.links[heading as usize / 2][self.index(cell)..], cell.x);
        while x < end {
            let are_same =
                u32x8::from_slice(simd, &links[(x - cell.x) as usize..][..LANES]).simd_eq(links[0]);
            let same = are_same.to_bitmask().trailing_ones() as i32;
            x += same;
            if same < LANES as i32 {
                break;
            }
        }
        x.min(end)
    }

    /// The heights between which a solid beside the cell is in the agent's way.
    #[inline(always)]
    pub(crate) fn body(&self, index: usize, rules: &VoxelRules) -> (f32, f32) {
        (self.heights[index] + rules.climb, self.feet[index] + rules.headroom)
    }

    /// Calls `visit` with each cell and heading that leads nowhere, but for the window's own edge, if the cell's
    /// clearance is at least `least`.
    #[inline(always)]
    pub(crate) fn for_each_dead_end<S: Simd>(
        &self,
        simd: S,
        least: Clearance,
        mut visit: impl FnMut(Cell, Heading),
    ) {
        for (number, run) in (0..).zip(&self.runs).filter(|it| !it.1.is_on_tiny_island) {
            let cell = |x| Cell { run: number, x };
            for (x, heading, edge) in
                [(run.start, Heading::MinusX, 0), (run.end - 1, Heading::PlusX, self.window.size - 1)]
            {
                if x != edge && self.clearance(cell(x)) >= least {
                    visit(cell(x), heading);
                }
            }
            for (heading, edge) in [(Heading::PlusZ, self.window.size - 1), (Heading::MinusZ, 0)] {
                let is_all_linked = i32::from(run.linked[heading as usize / 2]) == run.end - run.start;
                let mut x = if run.z == edge || is_all_linked { run.end } else { run.start };
                while x < run.end {
                    let cells = run.index(x)..run.index(x) + LANES;
                    let links = u32x8::from_slice(simd, &self.links[heading as usize / 2][cells.clone()]);
                    let is_clear = i32x8::from_slice(simd, &self.clearances[cells]).simd_ge(least.0);
                    let ends = links.simd_eq(NO_RUN) & is_clear & lanes_below(simd, run.end - x);
                    for lane in set_bits(ends.to_bitmask()) {
                        visit(cell(x + lane as i32), heading);
                    }
                    x += LANES as i32;
                }
            }
        }
    }
}

fn set_aside<T>(values: &mut Vec<T>, capacity: usize) {
    values.reserve(capacity.saturating_sub(values.len()));
}

#[derive(Default)]
pub(crate) struct GroundBuilder {
    floors: floors::Floors,
    joiner: runs::RunJoiner,
    batches: Vec<contacts::RunBatch>,
    stair_edges: Vec<StairEdge>,
}

impl GroundBuilder {
    #[inline(always)]
    pub fn build<S: Simd>(
        &mut self,
        simd: S,
        (faces, grids): (&[VoxelFace], &mut FaceGrids),
        solids: &SolidSpans,
        markers: &[&Marker],
        rules: &VoxelRules,
        ground: &mut Ground,
    ) {
        ground.reset(solids.window);
        let stairs = &mut Stairs { faces, grids, solids, rules, edges: &mut self.stair_edges };
        let mut row_before = 0..0;
        for z in 0..solids.window.size {
            out_of_line!(simd, self.floors.find_in_row(simd, solids, z, rules));
            for marker in markers {
                self.floors.apply(simd, marker, solids.window, z);
            }
            out_of_line!(simd, self.joiner.add_runs(simd, self.floors.layers(), z, stairs, ground));
            let row = row_before.end..ground.runs.len();
            ground.add_contacts(simd, row_before, row.clone(), &mut self.batches, stairs);
            ground.first_of_row.push(row.end as u32);
            row_before = row;
        }
        ground.link_cells(simd);
    }
}
