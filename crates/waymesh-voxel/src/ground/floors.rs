//! The floors in one row: tops of spans that are gentle, have headroom, and are inside no solid.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use glam::IVec2;
use waymesh_core::Area;

use crate::lanes::{LANES, QuickMinMax, load, store};
use crate::raster::{SolidSpans, Spans, Tag};
use crate::{Effect, Marker, VoxelRules, Window};

/// At most one floor in each column of a row. Where there is none, the foot is infinite.
pub(super) struct FloorRow {
    pub heights: Vec<f32>,
    pub feet: Vec<f32>,
    pub limits: Vec<f32>,
    pub marks: Vec<i32>,
    /// All its floors are in these columns, which start and end at a multiple of eight.
    pub columns: Range<usize>,
}

#[derive(Default)]
pub(super) struct Floors {
    /// Each has a spare vector at its end, so that every run stops before the row does.
    layers: Vec<FloorRow>,
    in_use: usize,
    width: usize,
}

/// The floors on eight spans.
#[derive(Clone, Copy)]
struct FloorChunk<S: Simd> {
    is_floor: mask32x8<S>,
    heights: f32x8<S>,
    feet: f32x8<S>,
    limits: f32x8<S>,
    areas: i32x8<S>,
}

impl<S: Simd> FloorChunk<S> {
    /// On those spans that are `exposed`.
    #[inline(always)]
    fn on(spans: Spans<S>, exposed: mask32x8<S>, ceiling: f32x8<S>, rules: &VoxelRules) -> Self {
        let (areas, zero) = (spans.tag >> Tag::AREA_SHIFT, f32x8::splat(ceiling.simd, 0.0));
        // Adding zero gives both zeros one sign, which taking a maximum does not.
        let heights = areas.simd_eq(0).select(spans.surface, spans.surface - rules.mark_depth) + 0.0;
        let allowance = (spans.tag & Tag::RISES_FAST).simd_eq(0).select(zero, zero + rules.slope_allowance);
        let (feet, reached) = (spans.high - allowance, heights + allowance + rules.climb);
        let is_floor = exposed
            & heights.simd_gt(f32::NEG_INFINITY)
            & feet.simd_le(reached)
            & !areas.simd_eq(i32::from(Area::UNWALK.id()));
        let limits = reached.lesser(ceiling - rules.headroom).greater(heights).greater(feet);
        Self { is_floor, heights, feet, limits, areas }
    }
}

impl Floors {
    pub fn layers(&self) -> &[FloorRow] {
        &self.layers[..self.in_use]
    }

    #[inline(always)]
    pub fn find_in_row<S: Simd>(&mut self, simd: S, solids: &SolidSpans, z: i32, rules: &VoxelRules) {
        self.clear(simd, (solids.window.chunks_across() + 1) * LANES);
        let (rules, open_air) = (&{ *rules }, f32x8::splat(simd, f32::INFINITY));
        for (chunk, mut stack) in solids.row(z).enumerate() {
            let (x, mut spans) = (chunk * LANES, stack.spans(simd));
            if !stack.go_down() {
                self.add(0, x, FloorChunk::on(spans, mask32x8::splat(simd, true), open_air, rules));
                continue;
            }
            let (mut ceiling, mut inside, mut depth) = (open_air, i32x8::splat(simd, 0), 0);
            loop {
                let lower = stack.spans(simd);
                let goes_on = (spans.low - lower.high).simd_lt(rules.headroom);
                depth =
                    self.add(depth, x, FloorChunk::on(spans, !(goes_on | inside.simd_gt(0)), ceiling, rules));
                ceiling = goes_on.select(ceiling, spans.low);
                inside = goes_on.select(inside, inside + spans.winding);
                spans = if goes_on.any_true() { spans.merged(lower).or(goes_on, lower) } else { lower };
                if !stack.go_down() {
                    break;
                }
            }
            self.add(depth, x, FloorChunk::on(spans, !inside.simd_gt(0), ceiling, rules));
        }
    }

    /// Marks the floors of row `z` that are inside `marker`, or removes them.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, marker: &Marker, window: Window, z: i32) {
        let [first, last] = marker.cells.map(|cell| cell - window.origin);
        if z < first.y || z > last.y {
            return;
        }
        for layer in &mut self.layers[..self.in_use] {
            for x in (first.x.max(0) as usize..(last.x + 1).clamp(0, window.size) as usize).step_by(LANES) {
                let inside =
                    marker.covers(window.origin + IVec2::new(x as i32, z), load(simd, &layer.heights, x));
                if marker.effect == Effect::Area(Area::UNWALK) {
                    let feet = inside.select(f32x8::splat(simd, f32::INFINITY), load(simd, &layer.feet, x));
                    store(feet, &mut layer.feet, x);
                } else {
                    let marks = &mut layer.marks[x..x + LANES];
                    let old = i32x8::from_slice(simd, marks);
                    inside.select(marker.applied_to(old), old).store_slice(marks);
                }
            }
        }
    }

    /// Puts any floors in the layer at `depth`, and gives the depth for the next ones down.
    #[inline(always)]
    fn add<S: Simd>(&mut self, depth: usize, x: usize, floors: FloorChunk<S>) -> usize {
        let (FloorChunk { is_floor, .. }, zero) = (floors, f32x8::splat(floors.feet.simd, 0.0));
        if !is_floor.any_true() {
            return depth;
        }
        if depth == self.in_use {
            self.open_layer(x);
        }
        let layer = &mut self.layers[depth];
        layer.columns.end = x + LANES;
        store(floors.heights, &mut layer.heights, x);
        store(is_floor.select(floors.feet, zero + f32::INFINITY), &mut layer.feet, x);
        store(is_floor.select(floors.limits, zero), &mut layer.limits, x);
        floors.areas.store_slice(&mut layer.marks[x..x + LANES]);
        depth + 1
    }

    #[inline(always)]
    fn open_layer(&mut self, x: usize) {
        if self.in_use == self.layers.len() {
            self.grow();
        }
        self.layers[self.in_use].columns.start = x;
        self.in_use += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let row = |value: f32| vec![value; self.width];
        let (heights, feet, limits, marks) = (row(0.0), row(f32::INFINITY), row(0.0), vec![0; self.width]);
        self.layers.push(FloorRow { heights, feet, limits, marks, columns: 0..0 });
    }

    #[inline(always)]
    fn clear<S: Simd>(&mut self, simd: S, width: usize) {
        for layer in &mut self.layers[..std::mem::take(&mut self.in_use)] {
            for feet in layer.feet[layer.columns.clone()].as_chunks_mut::<LANES>().0 {
                f32x8::splat(simd, f32::INFINITY).store_slice(feet);
            }
        }
        if std::mem::replace(&mut self.width, width) != width {
            self.layers.clear();
        }
    }
}
