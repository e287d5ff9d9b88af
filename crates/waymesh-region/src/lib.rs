//! The second stage of a bake: from standable ground to regions.
//!
//! This crate is a part of `waymesh-bake`, and has no stable interface of its own.
//!
//! A region is connected, has one area and gate, and never lies over itself, so its outline is a flat
//! polygon, perhaps with holes. All three partitions group *strips*, the stretches of a row in
//! which the agent has room. A tile has hundreds of those where it has thousands of cells.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]
#![doc(hidden)]
#![allow(missing_docs, reason = "internal to the baker; what is not obvious is described")]

mod groups;
mod islands;
mod layers;
mod monotone;
mod strips;
mod watershed;

use fearless_simd::{Simd, dispatch};
use waymesh_core::{AgentType, Partition};
use waymesh_voxel::{Cell, Ground, Heading, LANES, Mark, Vectors, VoxelRules, fill};

use groups::RegionGroups;
use strips::Strips;

/// The region of each cell of a tile.
#[derive(Default)]
pub struct Regions {
    of_cell: Vec<u32>,
    marks: Vec<Mark>,
    headrooms: Vec<f32>,
    west_ends: Vec<(u32, Cell)>,
}

const NO_REGION: u32 = u32::MAX;

impl Regions {
    /// The region of the cell with this index. Eroded cells, and those outside the tile, have none.
    #[inline(always)]
    pub fn of(&self, index: usize) -> Option<u32> {
        Some(self.of_cell[index]).filter(|&region| region != NO_REGION)
    }

    /// The area and gate of each region.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The least headroom in a region.
    pub fn headroom(&self, region: u32) -> f32 {
        self.headrooms[region as usize]
    }

    /// Each cell, with its region, whose neighbour towards -x is of no region or of another.
    /// Every loop of every outline passes one. They are in order of region.
    pub fn west_ends(&self) -> &[(u32, Cell)] {
        &self.west_ends
    }

    #[inline(always)]
    fn label<S: Simd>(&mut self, simd: S, ground: &Ground, strips: &Strips, groups: &mut RegionGroups) {
        self.of_cell.clear();
        self.of_cell.resize(ground.cell_count + LANES, NO_REGION);
        self.marks.clear();
        self.headrooms.clear();
        self.west_ends.clear();
        for root in groups.roots().filter(|&root| !strips.all[root as usize].is_dropped) {
            let region = self.marks.len() as u32;
            self.marks.push(strips.all[root as usize].mark);
            let mut headroom = f32::INFINITY;
            for strip in groups.members(root).map(|member| &strips.all[member as usize]) {
                let cells = ground.run(strip.run).indices(strip.columns());
                fill(simd, &mut self.of_cell, cells.clone(), region);
                self.west_ends.push((region, Cell { run: strip.run, x: strip.start }));
                headroom = ground.headrooms.get(cells).into_iter().flatten().fold(headroom, |a, &b| a.min(b));
            }
            self.headrooms.push(headroom);
        }
        let region_of = |cell| self.of_cell[ground.index(cell)];
        let west_of = |cell| ground.step(cell, Heading::MinusX);
        self.west_ends.retain(|&(region, cell)| west_of(cell).is_none_or(|west| region_of(west) != region));
    }
}

/// The stage's working memory, reused from tile to tile.
#[derive(Default)]
pub struct Partitioner {
    strips: Strips,
    groups: RegionGroups,
    watershed: watershed::Watershed,
    monotone: monotone::Monotone,
    regions: Regions,
}

impl Partitioner {
    /// Divides the tile's part of eroded `ground` into regions, leaving out small islands.
    pub fn partition(
        &mut self,
        vectors: Vectors,
        ground: &Ground,
        rules: &VoxelRules,
        agent: &AgentType,
    ) -> &Regions {
        let Self { strips, groups, watershed, monotone, regions } = self;
        dispatch!(vectors, simd => strips.find(simd, ground));
        if agent.partition == Partition::Watershed {
            dispatch!(vectors, simd => watershed.cut_at_valleys(simd, ground, strips));
        }
        strips.find_borders(ground);
        islands::drop_small(strips, groups, ground, rules);
        groups.reset(strips, ground);
        match agent.partition {
            Partition::Monotone => monotone.group(strips, groups),
            Partition::Layers => layers::group(strips, groups, ground, rules),
            _ => watershed.flood(strips, groups, ground, rules),
        }
        dispatch!(vectors, simd => regions.label(simd, ground, strips, groups));
        regions
    }

    /// Does only as much of a partition as [`cells_joined_to`](Self::cells_joined_to) needs.
    pub fn find_islands(&mut self, vectors: Vectors, ground: &Ground, rules: &VoxelRules) {
        let Self { strips, groups, .. } = self;
        dispatch!(vectors, simd => strips.find(simd, ground));
        strips.find_borders(ground);
        islands::drop_small(strips, groups, ground, rules);
    }

    /// How many cells of the tile last partitioned join the floor that is nearest to one of `places`: a column and
    /// a row, and a height. It is `u32::MAX` if they are enough for an island that is kept.
    pub fn cells_joined_to(&self, ground: &Ground, places: &[([i32; 2], f32)]) -> u32 {
        islands::cell_count(&self.strips, ground, places)
    }

    /// The last partition.
    pub fn regions(&self) -> &Regions {
        &self.regions
    }
}
