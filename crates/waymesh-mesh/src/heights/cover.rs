//! The cells under each polygon, row by row.

use std::ops::Range;

use waymesh_voxel::{Ground, LatticePoint};

use crate::cursor::CellCursor;
use crate::polygons::Polygons;
use crate::vertices::Vertices;

const STEPS: i32 = LatticePoint::STEPS;
/// A range of x that has nothing in it.
const NOTHING: [f32; 2] = [1e6, -1e6];

/// Part of a run under a polygon.
#[derive(Clone)]
pub(super) struct CoveredRun {
    pub run: u32,
    /// The cells that are wholly under the polygon.
    pub inner: Range<i32>,
    /// The cells that are at least partly under it.
    outer: Range<i32>,
}

/// One polygon's rows.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    first_z: i32,
    rows: &'a [CoveredRun],
}

impl Rows<'_> {
    /// A row that the polygon does not reach has no cells.
    #[inline(always)]
    pub fn row(&self, z: i32) -> &CoveredRun {
        self.rows.get((z - self.first_z) as usize).unwrap_or(&CoveredRun { run: 0, inner: 0..0, outer: 0..0 })
    }
}

#[derive(Default)]
pub(super) struct Cover {
    rows: Vec<CoveredRun>,
    polygons: Vec<(i32, Range<usize>)>,
    /// The least and greatest x of the current polygon on each line between rows, and at its corners in each row.
    lines: Vec<[f32; 2]>,
    corners: Vec<[f32; 2]>,
}

impl Cover {
    /// A polygon on a level island needs no rows.
    pub fn find(&mut self, polygons: &Polygons, vertices: &Vertices, ground: &Ground) {
        self.rows.clear();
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
            let start = self.rows.len();
            self.add_rows(CellCursor::at(&vertices[first.vertex]), rows.clone(), ground);
            self.polygons.push((rows.start, start..self.rows.len()));
        }
    }

    pub fn of(&self, polygon: usize) -> Rows<'_> {
        let (first_z, rows) = self.polygons[polygon].clone();
        Rows { first_z, rows: &self.rows[rows] }
    }

    /// Whether all the ground under the polygon is at `height`.
    pub fn is_level(&self, polygon: usize, ground: &Ground, height: f32) -> bool {
        self.of(polygon).rows.iter().all(|row| {
            let run = ground.run(row.run);
            let cells = || &ground.heights[run.indices(row.outer.clone())];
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
            let outer = on_run(least, most + UP);
            self.rows.push(CoveredRun { run: walker.cell.run, inner, outer });
        }
    }
}
