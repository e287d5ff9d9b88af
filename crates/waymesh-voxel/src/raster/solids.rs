//! What is solid in each column of cells.
//!
//! Spans with less than the agent's height between them are one span, since nobody stands there.
//! Merging takes only minima, maxima and sums, so its order does not matter.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use glam::IVec2;
use waymesh_core::Area;

use crate::lanes::{LANES, QuickMinMax, out_of_line};
use crate::{LIKELY_STOREYS, VoxelRules, Window};

/// A floor's area, and whether it can rise by more than the climb from one cell to the next.
#[derive(Clone, Copy)]
pub(crate) struct Tag(pub i32);

impl Tag {
    pub const RISES_FAST: i32 = 1;
    pub const AREA_SHIFT: u32 = 1;

    pub fn new(area: Area, rises_fast: bool) -> Self {
        Self(i32::from(area.id()) << Self::AREA_SHIFT | i32::from(rises_fast))
    }

    /// A marked floor is raised while spans merge, so that it wins over plain floor in its plane.
    pub fn lift(self, rules: &VoxelRules) -> f32 {
        if self.0 >> Self::AREA_SHIFT == 0 { 0.0 } else { rules.mark_depth }
    }
}

/// One span, or none, in each of eight neighbouring columns.
#[derive(Clone, Copy)]
pub(crate) struct Spans<S: Simd> {
    pub low: f32x8<S>,
    pub high: f32x8<S>,
    /// The height of the highest floor in the span, and its [`Tag`].
    pub surface: f32x8<S>,
    pub tag: i32x8<S>,
    /// How many more solids a point is inside below the span than above it.
    pub winding: i32x8<S>,
}

impl<S: Simd> Spans<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Chunk::EMPTY.load(simd)
    }

    #[inline(always)]
    pub fn only(self, lanes: mask32x8<S>) -> Self {
        self.or(lanes, Self::empty(self.low.simd))
    }

    /// `self` in `lanes`, and `other` in the rest.
    #[inline(always)]
    pub fn or(self, lanes: mask32x8<S>, other: Self) -> Self {
        Self {
            low: lanes.select(self.low, other.low),
            high: lanes.select(self.high, other.high),
            surface: lanes.select(self.surface, other.surface),
            tag: lanes.select(self.tag, other.tag),
            winding: lanes.select(self.winding, other.winding),
        }
    }

    #[inline(always)]
    pub fn merged(self, other: Self) -> Self {
        let tag_if_level = self.surface.simd_eq(other.surface).select(self.tag.max(other.tag), self.tag);
        Self {
            low: self.low.lesser(other.low),
            high: self.high.greater(other.high),
            surface: self.surface.greater(other.surface),
            tag: other.surface.simd_gt(self.surface).select(other.tag, tag_if_level),
            winding: self.winding + other.winding,
        }
    }

    /// Where both have a span, and an agent fits between `self` and `lower`.
    #[inline(always)]
    pub fn stands_clear_of(self, lower: Self, headroom: f32) -> mask32x8<S> {
        let gap = self.low - lower.high;
        gap.simd_ge(headroom) & gap.simd_lt(f32::INFINITY)
    }
}

/// Stored [`Spans`], and the chunk with the spans below them.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Chunk {
    heights: [[f32; LANES]; 3],
    counts: [[i32; LANES]; 2],
    below: u32,
}

impl Chunk {
    const BOTTOM: u32 = u32::MAX;
    const EMPTY: Self = Self {
        heights: [[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES], [f32::NEG_INFINITY; LANES]],
        counts: [[0; LANES]; 2],
        below: Self::BOTTOM,
    };

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Spans<S> {
        Spans {
            low: f32x8::load_array_ref(simd, &self.heights[0]),
            high: f32x8::load_array_ref(simd, &self.heights[1]),
            surface: f32x8::load_array_ref(simd, &self.heights[2]),
            tag: i32x8::load_array_ref(simd, &self.counts[0]),
            winding: i32x8::load_array_ref(simd, &self.counts[1]),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, spans: Spans<S>) {
        self.heights = [spans.low.to_array(), spans.high.to_array(), spans.surface.to_array()];
        self.counts = [spans.tag.to_array(), spans.winding.to_array()];
    }
}

/// Each column's spans from the top down. A span that grew downwards may reach the next one:
/// whoever reads a column merges those.
#[derive(Default)]
pub(crate) struct SolidSpans {
    pub window: Window,
    headroom: f32,
    /// The top chunks, row by row, and then the lower ones.
    chunks: Vec<Chunk>,
}

impl SolidSpans {
    pub fn reset(&mut self, window: Window, headroom: f32) {
        (self.window, self.headroom) = (window, headroom);
        self.chunks.clear();
        let tops = window.chunks_across() * window.size as usize;
        self.chunks.reserve(LIKELY_STOREYS * tops);
        self.chunks.resize(tops, Chunk::EMPTY);
    }

    /// Adds spans to the eight columns of a chunk of the window. Unless `ARE_FLOORS`, they have no surface.
    #[inline(always)]
    pub fn add<S: Simd, const ARE_FLOORS: bool>(&mut self, at: usize, new: Spans<S>) {
        let (simd, chunk) = (new.low.simd, &mut self.chunks[at]);
        let old = chunk.load(simd);
        let gap = (new.low - old.high).greater(old.low - new.high);
        if (gap.simd_ge(self.headroom) & gap.simd_lt(f32::INFINITY)).any_true() {
            // A copy, so that the usual way need not keep `new` in memory.
            let new = Spans { ..new };
            return out_of_line!(simd, self.insert(at, new));
        }
        let merged = old.merged(new);
        chunk.store(if ARE_FLOORS { merged } else { Spans { surface: old.surface, tag: old.tag, ..merged } });
    }

    /// Adds spans of which some stand clear of the top ones.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, mut at: usize, mut new: Spans<S>) {
        let simd = new.low.simd;
        loop {
            let chunk = &mut self.chunks[at];
            let old = chunk.load(simd);
            let (over, under) =
                (new.stands_clear_of(old, self.headroom), old.stands_clear_of(new, self.headroom));
            let merged = old.merged(new);
            if (over | under).all_false() {
                return chunk.store(merged);
            }
            if (over | old.low.simd_eq(f32::INFINITY)).all_true() {
                // A whole new storey. Moving each one below it down a place would cost by their number.
                let lower = *chunk;
                chunk.store(new);
                self.chunks[at].below = self.chunks.len() as u32;
                return self.chunks.push(lower);
            }
            chunk.store(new.or(over, old.or(under, merged)));
            new = old.or(over, new.only(under));
            at = self.below_or_new(at);
        }
    }

    /// The spans of each eight columns of row `z`.
    #[inline(always)]
    pub fn row(&self, z: i32) -> impl Iterator<Item = Stack<'_>> {
        let tops = &self.chunks[self.top(IVec2::new(0, z))..][..self.window.chunks_across()];
        tops.iter().map(|top| Stack { chunks: &self.chunks, at: top })
    }

    /// Whether anything in the column at `cell` is above `low` and below `high`.
    pub fn is_solid_between(&self, cell: IVec2, low: f32, high: f32) -> bool {
        // The bottom of the last span so far that reaches above `low`, with those that it merges with.
        let mut bottom = f32::INFINITY;
        for [span_low, span_high] in self.unmerged_column(cell) {
            if span_high <= low && bottom - span_high >= self.headroom {
                break;
            }
            bottom = bottom.min(span_low);
        }
        bottom < high
    }

    /// The underside of the lowest span in the column at `cell` that is wholly above `height`.
    pub fn ceiling(&self, cell: IVec2, height: f32) -> f32 {
        self.column(cell).map(|span| span[0]).take_while(|&low| low > height).last().unwrap_or(f32::INFINITY)
    }

    /// The bottom and top of each span in the column at `cell`, from the top down.
    pub fn column(&self, cell: IVec2) -> impl Iterator<Item = [f32; 2]> {
        let mut spans = self.unmerged_column(cell).filter(|[low, high]| low <= high).peekable();
        std::iter::from_fn(move || {
            let [mut low, mut high] = spans.next()?;
            while let Some(lower) = spans.next_if(|lower| low - lower[1] < self.headroom) {
                (low, high) = (low.min(lower[0]), high.max(lower[1]));
            }
            Some([low, high])
        })
    }

    #[inline(always)]
    fn unmerged_column(&self, cell: IVec2) -> impl Iterator<Item = [f32; 2]> {
        let (lane, top) = (cell.x as usize % LANES, &self.chunks[self.top(cell)]);
        let chunks = std::iter::successors(Some(top), |chunk| self.chunks.get(chunk.below as usize));
        chunks.map(move |chunk| [chunk.heights[0][lane], chunk.heights[1][lane]])
    }

    #[inline(always)]
    fn top(&self, cell: IVec2) -> usize {
        self.window.chunk(cell)
    }

    #[inline(always)]
    fn below_or_new(&mut self, at: usize) -> usize {
        if self.chunks[at].below == Chunk::BOTTOM {
            self.chunks[at].below = self.chunks.len() as u32;
            self.chunks.push(Chunk::EMPTY);
        }
        self.chunks[at].below as usize
    }
}

/// A place among the spans of eight columns. It starts at the top.
pub(crate) struct Stack<'a> {
    chunks: &'a [Chunk],
    at: &'a Chunk,
}

impl Stack<'_> {
    #[inline(always)]
    pub fn spans<S: Simd>(&self, simd: S) -> Spans<S> {
        self.at.load(simd)
    }

    /// Says whether there was anywhere to go.
    #[inline(always)]
    pub fn go_down(&mut self) -> bool {
        self.chunks.get(self.at.below as usize).map(|below| self.at = below).is_some()
    }
}
