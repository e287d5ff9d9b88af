//! The outlines of regions.
//!
//! An outline runs along the sides of cells, with its region on the left. It is stored as chains,
//! each with one thing beyond it. Two regions share the chain between them, so they cannot
//! straighten it differently.

mod straighten;
mod trace;
mod untangle;

use std::ops::Range;

use glam::IVec2;
use waymesh_voxel::{Cell, Heading};

/// One side of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Side {
    pub start: IVec2,
    pub heading: Heading,
    pub cell: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Wall,
    Seam,
    /// The chain lies between these regions: the first on its left.
    Regions {
        pair: [u32; 2],
        same_mark: bool,
    },
}

/// Sides `first..last`. The side at `last` is there only to say where the chain ends.
#[derive(Clone, Copy)]
struct Chain {
    first: u32,
    last: u32,
    beyond: Beyond,
}

struct Loop {
    region: u32,
    is_hole: bool,
    links: Range<usize>,
}

/// A straight piece of an outline, between the starts of two sides of a chain.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub from: u32,
    pub to: u32,
    pub beyond: Beyond,
    /// The next segment round the loop.
    pub next: usize,
    /// The loop, counted within the tile.
    pub outline: usize,
}

#[derive(Default)]
pub(crate) struct Outlines {
    pub sides: Vec<Side>,
    /// For a side that starts a segment, the side that starts the next one.
    next_corner: Vec<u32>,
    chains: Vec<Chain>,
    /// The chains of each loop, and whether it follows them backwards.
    links: Vec<(u32, bool)>,
    /// In order of region.
    loops: Vec<Loop>,
    tracer: trace::Tracer,
    straightener: straighten::Straightener,
    untangler: untangle::Untangler,
}

impl Outlines {
    /// Replaces `segments` with those of `region`, loop by loop.
    pub fn segments_of(&self, region: u32, segments: &mut Vec<Segment>) {
        segments.clear();
        let first_loop = self.loops.partition_point(|outline| outline.region < region);
        for (outline, it) in
            self.loops.iter().enumerate().skip(first_loop).take_while(|(_, it)| it.region == region)
        {
            let start = segments.len();
            for &(chain, backwards) in &self.links[it.links.clone()] {
                self.add_segments(self.chains[chain as usize], backwards, outline, segments);
            }
            let end = segments.len();
            (start..end).for_each(|at| segments[at].next = if at + 1 == end { start } else { at + 1 });
        }
    }

    fn add_segments(&self, chain: Chain, backwards: bool, outline: usize, segments: &mut Vec<Segment>) {
        let (start, mut corner) = (segments.len(), chain.first);
        while corner != chain.last {
            let next = self.next_corner[corner as usize];
            let (from, to) = if backwards { (next, corner) } else { (corner, next) };
            segments.push(Segment { from, to, beyond: chain.beyond, next: 0, outline });
            corner = next;
        }
        if backwards {
            segments[start..].reverse();
        }
    }

    #[inline]
    fn point(&self, side: u32) -> IVec2 {
        self.sides[side as usize].start
    }
}
