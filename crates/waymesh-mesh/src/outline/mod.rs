//! The outlines of regions.
//!
//! An outline is traced along the sides of cells, with its region on the left. It is stored as chains,
//! each with one thing beyond it. Two regions share the chain between them, so they cannot
//! straighten it differently. The cells settle only what joins what: walls then move to the true `contour`.

mod contour;
mod junctions;
mod simplify;
mod straighten;
mod tolerance;
mod trace;
mod untangle;

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;
use waymesh_region::Regions;
use waymesh_voxel::{Cell, Ground, Heading, VoxelRules};

use junctions::Junction;
use untangle::Refined;

/// One side of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Side {
    heading: Heading,
    cell: Cell,
    detail: Detail,
    /// Whether the obstacle beyond it is known only to within a cell.
    is_rough: bool,
}

/// How closely a piece of an outline is drawn. It starts coarse, and is raised where that makes a tangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Detail(u8);

impl Detail {
    /// Through each side's own point of the contour.
    const POINTS: Self = Self(3);
    /// Close round the point of each cell at which the agent is known to have room.
    const SHRUNK: Self = Self(4);
    /// Through the middle of each side, which may be well inside the radius.
    const CELLS: Self = Self(5);

    fn finer(self) -> Self {
        Self(self.0 + 1)
    }

    /// Its own among tolerances that start with the coarsest. Past the last, there is none.
    #[inline(always)]
    fn pick(self, tolerances: &[f32]) -> f32 {
        tolerances.get(usize::from(self.0)).copied().unwrap_or(0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Wall,
    Seam,
    /// A straight wall from one seam to the next, across a corner of the tile.
    TileCorner,
    /// The chain lies between these regions: the first on its left.
    Regions {
        pair: [u32; 2],
        same_mark: bool,
    },
}

#[derive(Clone)]
struct Chain {
    sides: Range<u32>,
    /// Its first and last junction.
    ends: [u32; 2],
    beyond: Beyond,
    stops: Range<u32>,
}

/// A corner of a straightened chain, and the side that it is at.
#[derive(Clone, Copy)]
struct Stop {
    corner: u32,
    side: u32,
}

struct Loop {
    region: u32,
    is_hole: bool,
    links: Range<usize>,
}

/// A straight piece of an outline, between two stops of a chain.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub from: u32,
    pub to: u32,
    pub beyond: Beyond,
    /// The next segment round the loop.
    pub next: usize,
    /// The loop, counted within the tile.
    pub outline: usize,
    chain: u32,
}

#[derive(Default)]
pub(crate) struct Outlines {
    /// Each corner in steps from the window's corner, with a cell near it. The junctions come first.
    pub corners: Vec<(IVec2, Cell)>,
    sides: Vec<Side>,
    stops: Vec<Stop>,
    /// How many corners and stops there were once the walls were straightened.
    walls_end: (usize, usize),
    chains: Vec<Chain>,
    junctions: Vec<Junction>,
    /// By the first cell round the lattice's corner, and its quarter.
    junction_numbers: FxHashMap<(Cell, usize), u32>,
    /// The chains of each loop, and whether it follows them backwards.
    links: Vec<(u32, bool)>,
    /// In order of region.
    loops: Vec<Loop>,
    tracer: trace::Tracer,
    simplifier: simplify::Simplifier,
    untangler: untangle::Untangler,
}

impl Outlines {
    pub fn find(&mut self, ground: &Ground, regions: &Regions, rules: &VoxelRules) {
        self.trace(ground, regions, rules);
        self.straighten(ground, rules);
        while let Some(refined) = self.add_detail_at_faults() {
            match refined {
                Refined::Borders => self.straighten_borders(ground),
                Refined::Walls => self.straighten(ground, rules),
            }
        }
    }

    /// Replaces `segments` with those of `region`, loop by loop.
    pub fn segments_of(&self, region: u32, segments: &mut Vec<Segment>) {
        segments.clear();
        let first_loop = self.loops.partition_point(|outline| outline.region < region);
        for (outline, it) in
            self.loops.iter().enumerate().skip(first_loop).take_while(|(_, it)| it.region == region)
        {
            let start = segments.len();
            for &(chain, backwards) in &self.links[it.links.clone()] {
                self.add_segments(chain, backwards, outline, segments);
            }
            let end = segments.len();
            (start..end).for_each(|at| segments[at].next = if at + 1 == end { start } else { at + 1 });
        }
    }

    fn add_segments(&self, chain: u32, backwards: bool, outline: usize, segments: &mut Vec<Segment>) {
        let (start, Chain { stops, beyond, .. }) = (segments.len(), &self.chains[chain as usize]);
        segments.extend((stops.start..stops.end - 1).map(|stop| {
            let (from, to) = if backwards { (stop + 1, stop) } else { (stop, stop + 1) };
            Segment { from, to, beyond: *beyond, next: 0, outline, chain }
        }));
        if backwards {
            segments[start..].reverse();
        }
    }

    pub fn stop_count(&self) -> usize {
        self.stops.len()
    }

    /// A stop's number among the corners, and the cell of its side.
    #[inline]
    pub fn corner_at(&self, stop: u32) -> (u32, Cell) {
        let Stop { corner, side } = self.stops[stop as usize];
        (corner, self.sides[side as usize].cell)
    }

    #[inline]
    pub fn point(&self, stop: u32) -> IVec2 {
        self.corners[self.stops[stop as usize].corner as usize].0
    }
}
