//! The cells under each polygon, row by row.

use std::ops::Range;

use fearless_simd::{Simd, i32x8, prelude::*};
use waymesh_voxel::{Ground, LANES, LatticePoint, lanes_below};

use crate::cursor::CellCursor;
use crate::polygons::Polygons;
use crate::vertices::Vertices;

const STEPS: i32 = LatticePoint::STEPS;
/// A range of x that has nothing in it.
const NOTHING: [f32; 2] = [1e6, -1e6];

/// The parts of runs under polygons, one for each row. Spare ones follow, so that a vector can start at any.
#[derive(Default)]
struct CoveredRuns {
    runs: Vec<u32>,
    /// The index of each run's column 0.
    bases: Vec<i32>,
    /// The starts and ends of the cells that are wholly under the polygon.
    inner: [Vec<i32>; 2],
    /// The cells that are at least partly under it.
    outer: Vec<Range<i32>>,
}

/// One polygon's rows.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    all: &'a CoveredRuns,
    first_z: i32,
    start: usize,
    count: i32,
}

/// The cells that are wholly under a polygon, in eight rows.
pub(super) struct EightRows<S: Simd> {
    pub bases: i32x8<S>,
    pub starts: i32x8<S>,
    pub ends: i32x8<S>,
}

impl Rows<'_> {
    /// The polygon must reach row `z`.
    pub fn run(&self, z: i32) -> u32 {
        self.all.runs[self.start + (z - self.first_z) as usize]
    }

    /// A row that the polygon does not reach has no cells, and nor have the others if that is the first.
    #[inline(always)]
    pub fn eight_from<S: Simd>(&self, simd: S, z: i32) -> EightRows<S> {
        let row = ((z - self.first_z) as u32).min(self.count as u32);
        let (at, CoveredRuns { bases, inner: [starts, ends], .. }) = (self.start + row as usize, self.all);
        let ends = i32x8::from_slice(simd, &ends[at..at + LANES]);
        EightRows {
            bases: i32x8::from_slice(simd, &bases[at..at + LANES]),
            starts: i32x8::from_slice(simd, &starts[at..at + LANES]),
            ends: lanes_below(simd, self.count - row as i32).select(ends, i32x8::splat(simd, 0)),
        }
    }
}

#[derive(Default)]
pub(super) struct Cover {
    rows: CoveredRuns,
    polygons: Vec<(i32, Range<usize>)>,
    /// The least and greatest x of the current polygon on each line between rows, and at its corners in each row.
    lines: Vec<[f32; 2]>,
    corners: Vec<[f32; 2]>,
}

impl Cover {
    /// A polygon on a level island needs no rows.
    pub fn find(&mut self, polygons: &Polygons, vertices: &Vertices, ground: &Ground) {
        let CoveredRuns { runs, bases, inner: [starts, ends], outer } = &mut self.rows;
        runs.clear();
        outer.clear();
        [bases, starts, ends].into_iter().for_each(Vec::clear);
        self.polygons.clear();
        self.lines.resize(ground.window.size as usize, NOTHING);
        self.corners.resize(ground.window.size as usize, NOTHING);
        for ring in polygons.rings() {
            if ground.run(polygons.edge(ring[0]).cell.run).is_on_level_island {
                self.polygons.push((0, 0..0));
                continue;
            }
            let corners = || ring.iter().map(|&edge| polygons.edge(edge));
            let Some(first) = corners().min_by_key(|corner| corner.start.y) else { continue };
            let last_z = corners().map(|corner| corner.start.y).fold(first.start.y, i32::max);
            let rows =
                first.start.y >> LatticePoint::STEP_BITS..(last_z + STEPS - 1) >> LatticePoint::STEP_BITS;
            let span = rows.start as usize..=rows.end as usize;
            self.corners[span].fill(NOTHING);
            (self.lines[rows.start as usize], self.lines[rows.end as usize]) = (NOTHING, NOTHING);
            self.scan_edges(polygons, ring);
            let start = self.rows.runs.len();
            self.add_rows(CellCursor::at(&vertices[first.vertex]), rows.clone(), ground);
            self.polygons.push((rows.start, start..self.rows.runs.len()));
        }
        let CoveredRuns { bases, inner: [starts, ends], .. } = &mut self.rows;
        [bases, starts, ends].into_iter().for_each(|it| it.extend([0; LANES]));
    }

    pub fn of(&self, polygon: usize) -> Rows<'_> {
        let (first_z, rows) = self.polygons[polygon].clone();
        Rows { all: &self.rows, first_z, start: rows.start, count: rows.len() as i32 }
    }

    /// Whether all the ground under the polygon is at `height`.
    pub fn is_level(&self, polygon: usize, ground: &Ground, height: f32) -> bool {
        self.polygons[polygon].1.clone().all(|row| {
            let run = ground.run(self.rows.runs[row]);
            let cells = || &ground.heights[run.indices(self.rows.outer[row].clone())];
            (run.low == height && run.high == height)
                || cells().iter().fold(true, |level, &y| level & (y == height))
        })
    }

    fn scan_edges(&mut self, polygons: &Polygons, ring: &[u32]) {
        let mut from = polygons.edge(ring[ring.len() - 1]).start;
        for to in ring.iter().map(|&edge| polygons.edge(edge).start) {
            // The inside is on the left, so edges that go towards +z are on the polygon's +x side.
            let (side, low, high) = if to.y > from.y { (1, from, to) } else { (0, to, from) };
            let in_cells = |steps: i32| steps as f32 / STEPS as f32;
            if low.y < high.y {
                let slope = (high.x - low.x) as f32 / (high.y - low.y) as f32;
                let lines = (low.y + STEPS - 1) / STEPS..high.y / STEPS + 1;
                let first = in_cells(low.x) + slope * in_cells(lines.start * STEPS - low.y);
                for (row, line) in self.lines[lines.start as usize..lines.end as usize].iter_mut().enumerate()
                {
                    line[side] = first + slope * row as f32;
                }
            }
            let [left, right] = &mut self.corners[(to.y / STEPS) as usize];
            (*left, *right) = (left.min(in_cells(to.x)), right.max(in_cells(to.x)));
            from = to;
        }
    }

    fn add_rows(&mut self, mut walker: CellCursor, rows: Range<i32>, ground: &Ground) {
        // Just under one, so that a cast rounds up unless the value is whole but for rounding.
        const UP: f32 = 0.999;
        for z in rows {
            let ([left, right], [next_left, next_right]) =
                (self.lines[z as usize], self.lines[z as usize + 1]);
            let [least, most] = self.corners[z as usize];
            let (least, most) = (least.min(left).min(next_left), most.max(right).max(next_right));
            walker.enter_row(z, if left <= right { left + right } else { least + most } / 2.0, ground);
            let run = ground.run(walker.cell.run);
            let on_run = |start: f32, end: f32| {
                let start = (start as i32).max(run.start).min(run.end);
                start..if run.z == z { (end as i32).min(run.end).max(start) } else { start }
            };
            let inner = on_run(left.max(next_left) + UP, right.min(next_right));
            self.rows.runs.push(walker.cell.run);
            self.rows.bases.push(run.index(run.start) as i32 - run.start);
            self.rows.inner[0].push(inner.start);
            self.rows.inner[1].push(inner.end);
            self.rows.outer.push(on_run(least, most + UP));
        }
    }
}
