//! Joins the floors of a row into runs.
//!
//! A floor changes layer wherever something starts or ends above it. So runs are found in pieces,
//! each within one layer, and the pieces are then joined end to end.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use glam::IVec2;
use waymesh_core::sort::StableSort;

use super::floors::FloorRow;
use super::stairs::{CellFloor, Stairs};
use super::{Ground, Run};
use crate::lanes::{LANES, QuickMinMax, chunks, chunks_mut, columns_from, set_bits};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct RunPiece {
    layer: usize,
    start: usize,
    end: usize,
    /// The piece that continues this one, and whether this one continues another.
    next: u32,
    continues: bool,
    /// Another piece with the same start.
    sibling: u32,
}

#[derive(Default)]
pub(super) struct RunJoiner {
    pieces: Vec<RunPiece>,
    starting_at: Vec<u32>,
    /// The height, start and first piece of each run.
    heads: Vec<(f32, usize, u32)>,
}

impl RunJoiner {
    #[inline(always)]
    pub fn add_runs<S: Simd>(
        &mut self,
        simd: S,
        layers: &[FloorRow],
        z: i32,
        stairs: &mut Stairs,
        ground: &mut Ground,
    ) {
        self.pieces.clear();
        for (number, layer) in layers.iter().enumerate() {
            self.find_pieces(simd, layer, number);
        }
        if self.pieces.is_empty() {
            return;
        }
        if layers.len() > 1 || self.pieces.windows(2).any(|pair| pair[0].end == pair[1].start) {
            self.join_pieces(layers, z, stairs);
        }
        self.order_runs(layers);
        ground.make_room(layers.len() * layers[0].feet.len());
        for &(_, start, first) in &self.heads {
            let mut run = OpenRun::new(simd, start, ground.cell_count);
            let mut next = first;
            while let Some(piece) = self.pieces.get(next as usize) {
                run.extend(&layers[piece.layer], piece.end, ground);
                next = piece.next;
            }
            ground.cell_count = run.first_index + run.end - start;
            ground.runs.push(run.close(z));
        }
    }

    #[inline(always)]
    fn find_pieces<S: Simd>(&mut self, simd: S, layer: &FloorRow, number: usize) {
        let (mut feet_before, mut limits_before) =
            (f32x8::splat(simd, f32::INFINITY), f32x8::splat(simd, 0.0));
        let (mut start, columns) = (0, layer.columns.start..layer.columns.end + LANES);
        let (feet, limits) = (&layer.feet[columns.clone()], &layer.limits[columns.clone()]);
        for (chunk, (feet, limits)) in chunks(feet).iter().zip(chunks(limits)).enumerate() {
            let (feet, limits) = (f32x8::load_array_ref(simd, feet), f32x8::load_array_ref(simd, limits));
            let (left_feet, left_limits) = (feet_before.slide::<7>(feet), limits_before.slide::<7>(limits));
            (feet_before, limits_before) = (feet, limits);
            let joined = joins((feet, limits), (left_feet, left_limits));
            if joined.all_true() {
                continue;
            }
            let starts = (!joined & feet.simd_lt(f32::INFINITY)).to_bitmask();
            let ends = (!joined & left_feet.simd_lt(f32::INFINITY)).to_bitmask();
            let x = columns.start + chunk * LANES;
            for lane in set_bits(starts | ends) {
                if ends >> lane & 1 == 1 {
                    let end = x + lane;
                    self.pieces.push(RunPiece {
                        layer: number,
                        start,
                        end,
                        next: NONE,
                        continues: false,
                        sibling: NONE,
                    });
                }
                start = x + lane;
            }
        }
    }

    fn join_pieces(&mut self, layers: &[FloorRow], z: i32, stairs: &mut Stairs) {
        let floor = |layer: &FloorRow, x: usize| CellFloor {
            cell: IVec2::new(x as i32, z),
            height: layer.heights[x],
            foot: layer.feet[x],
            limit: layer.limits[x],
        };
        let extra = stairs.extra_climb();
        self.starting_at.clear();
        self.starting_at.resize(layers[0].feet.len(), NONE);
        for (number, piece) in (0..).zip(&mut self.pieces) {
            piece.sibling = std::mem::replace(&mut self.starting_at[piece.start], number);
        }
        for left in 0..self.pieces.len() {
            let RunPiece { layer, end, .. } = self.pieces[left];
            let (foot, limit) = (layers[layer].feet[end - 1], layers[layer].limits[end - 1]);
            let mut candidate = self.starting_at[end];
            while let Some(right) = self.pieces.get_mut(candidate as usize) {
                let next = &layers[right.layer];
                let is_within = |extra| foot <= next.limits[end] + extra && next.feet[end] <= limit + extra;
                if is_within(extra)
                    && !right.continues
                    && (is_within(0.0) || stairs.join(floor(&layers[layer], end - 1), floor(next, end)))
                {
                    right.continues = true;
                    self.pieces[left].next = candidate;
                    break;
                }
                candidate = right.sibling;
            }
        }
    }

    /// Layers depend on the order in which faces were drawn. Heights do not.
    fn order_runs(&mut self, layers: &[FloorRow]) {
        let heads = (0..).zip(&self.pieces).filter(|(_, piece)| !piece.continues);
        self.heads.clear();
        self.heads.extend(
            heads.map(|(number, piece)| (layers[piece.layer].heights[piece.start], piece.start, number)),
        );
        self.heads.stable_sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    }
}

/// Where cells with these feet and limits join.
#[inline(always)]
pub(super) fn joins<S: Simd>(a: (f32x8<S>, f32x8<S>), b: (f32x8<S>, f32x8<S>)) -> mask32x8<S> {
    a.0.simd_le(b.1) & b.0.simd_le(a.1)
}

/// A run whose cells are being copied into the ground.
struct OpenRun<S: Simd> {
    start: usize,
    end: usize,
    first_index: usize,
    heights: Extremes<S>,
    feet: Extremes<S>,
    limits: Extremes<S>,
    /// The bits of all its marks.
    marks: i32x8<S>,
}

impl<S: Simd> OpenRun<S> {
    #[inline(always)]
    fn new(simd: S, start: usize, first_index: usize) -> Self {
        let none = Extremes([f32x8::splat(simd, f32::INFINITY), f32x8::splat(simd, f32::NEG_INFINITY)]);
        Self {
            start,
            end: start,
            first_index,
            heights: none,
            feet: none,
            limits: none,
            marks: i32x8::splat(simd, 0),
        }
    }

    /// Copies whole vectors. What spills past `end` is overwritten by the next piece.
    #[inline(always)]
    fn extend(&mut self, layer: &FloorRow, end: usize, ground: &mut Ground) {
        let (simd, count) = (self.feet.0[0].simd, (end - self.end).div_ceil(LANES));
        let (from, to) = (self.end, self.first_index + self.end - self.start);
        let (sources, targets) = (from..from + count * LANES, to..to + count * LANES);
        let heights =
            (chunks(&layer.heights[sources.clone()]), chunks_mut(&mut ground.heights[targets.clone()]));
        let feet = (chunks(&layer.feet[sources.clone()]), chunks_mut(&mut ground.feet[targets.clone()]));
        let limits =
            (chunks(&layer.limits[sources.clone()]), chunks_mut(&mut ground.limits[targets.clone()]));
        let marks = (chunks(&layer.marks[sources]), chunks_mut(&mut ground.marks[targets]));
        let mut xs = columns_from(simd, from as i32);
        for chunk in 0..count {
            let wanted = xs.simd_lt(end as i32);
            heights.1[chunk] = self.heights.include(heights.0[chunk], wanted);
            feet.1[chunk] = self.feet.include(feet.0[chunk], wanted);
            limits.1[chunk] = self.limits.include(limits.0[chunk], wanted);
            marks.1[chunk] = marks.0[chunk];
            self.marks = wanted.select(self.marks | i32x8::load_array(simd, marks.0[chunk]), self.marks);
            xs += LANES as i32;
        }
        self.end = end;
    }

    #[inline(always)]
    fn close(self, z: i32) -> Run {
        let (start, end, [low, high]) = (self.start as i32, self.end as i32, self.heights.reduce());
        let (foot, limit) = (self.feet.reduce(), self.limits.reduce());
        Run {
            z,
            start,
            end,
            base: self.first_index as i32 - start,
            low,
            high,
            is_marked: !self.marks.simd_eq(0).all_true(),
            is_on_level_island: false,
            is_on_tiny_island: false,
            linked: [0; 2],
            foot,
            limit,
        }
    }
}

/// The least and the greatest of some values.
#[derive(Clone, Copy)]
struct Extremes<S: Simd>([f32x8<S>; 2]);

impl<S: Simd> Extremes<S> {
    #[inline(always)]
    fn include(&mut self, values: [f32; LANES], wanted: mask32x8<S>) -> [f32; LANES] {
        let ([least, greatest], lanes) = (self.0, f32x8::load_array(self.0[0].simd, values));
        self.0 =
            [wanted.select(least.lesser(lanes), least), wanted.select(greatest.greater(lanes), greatest)];
        values
    }

    #[inline(always)]
    fn reduce(self) -> [f32; 2] {
        [self.0[0].reduce_min(), self.0[1].reduce_max()]
    }
}

impl Ground {
    #[inline(always)]
    fn make_room(&mut self, more_cells: usize) {
        let length = self.cell_count + more_cells + LANES;
        if self.heights.len() < length {
            [&mut self.heights, &mut self.feet, &mut self.limits]
                .into_iter()
                .for_each(|all| all.resize(length, 0.0));
            self.marks.resize(length, 0);
        }
    }
}
