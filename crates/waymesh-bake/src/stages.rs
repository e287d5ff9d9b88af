//! What each stage made of one tile, as plain geometry to draw.

use glam::{IVec2, Vec2, Vec3};
use waymesh_core::{AgentType, Tile, TileCoord};
use waymesh_voxel::{Ground, Vectors};

use crate::pipeline::BakeScratch;
use crate::stage_times::Stopwatch;
use crate::{BakeError, Geometry};

/// One tile's bake, stage by stage, in the level's units. The border round the tile is left out.
#[derive(Debug)]
#[non_exhaustive]
pub struct TileStages {
    /// What is solid: the least and greatest corner of each span. A span is one cell wide, and
    /// takes in any gap that is too low for the agent.
    pub voxels: Vec<[Vec3; 2]>,
    /// Each cell that can be stood on.
    pub ground: Vec<GroundCell>,
    /// The straightened outlines of the regions, holes included.
    pub outlines: Vec<Outline>,
    /// The polygons.
    pub tile: Tile,
}

/// A square of ground, one cell wide.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GroundCell {
    /// Its centre, on the ground.
    pub center: Vec3,
    /// `None` if it is within the agent's radius of a wall or a drop, or on an island too small to keep.
    pub region: Option<u32>,
}

/// A closed loop round a region, or round a hole in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// As in [`GroundCell::region`].
    pub region: u32,
    /// The last joins the first.
    pub corners: Vec<Vec3>,
}

impl TileStages {
    /// Bakes a tile as [`bake_tile`](crate::bake_tile) does, and keeps every stage.
    pub(crate) fn new<'a>(
        coord: TileCoord,
        parts: impl IntoIterator<Item = &'a Geometry>,
        agent: &AgentType,
    ) -> Result<Self, BakeError> {
        let mut bench = BakeScratch::without_shortcuts();
        let tile =
            bench.bake(coord, parts.into_iter(), agent, Vectors::new(), &mut Stopwatch::start())?.clone();
        let stages = Stages { bench: &bench, ground: bench.voxelizer.ground(), cell_size: agent.cell_size };
        Ok(Self { voxels: stages.voxels(), ground: stages.cells(), outlines: stages.outlines(), tile })
    }
}

struct Stages<'a> {
    bench: &'a BakeScratch,
    ground: &'a Ground,
    cell_size: f32,
}

impl Stages<'_> {
    fn voxels(&self) -> Vec<[Vec3; 2]> {
        let tile = self.ground.window.tile();
        let cells = tile.clone().flat_map(|z| tile.clone().map(move |x| IVec2::new(x, z)));
        let spans = cells.flat_map(|cell| self.bench.voxelizer.solid_spans(cell).map(move |it| (cell, it)));
        spans.map(|(cell, [low, high])| [self.corner(cell, low), self.corner(cell + 1, high)]).collect()
    }

    fn cells(&self) -> Vec<GroundCell> {
        let (tile, half) = (self.ground.window.tile(), Vec3::new(0.5, 0.0, 0.5) * self.cell_size);
        let runs = self.ground.runs.iter().filter(|run| tile.contains(&run.z));
        runs.flat_map(|run| (run.start.max(tile.start)..run.end.min(tile.end)).map(move |x| (run, x)))
            .map(|(run, x)| GroundCell {
                center: self.corner(IVec2::new(x, run.z), self.ground.heights[run.index(x)]) + half,
                region: self.bench.partitioner.regions().of(run.index(x)),
            })
            .collect()
    }

    fn outlines(&self) -> Vec<Outline> {
        let regions = 0..self.bench.partitioner.regions().marks().len() as u32;
        let outlines_of = |region| {
            self.bench.mesher.loops_of(region, self.ground).into_iter().map(move |corners| Outline {
                region,
                corners: corners.into_iter().map(|(plan, y)| self.point(plan, y)).collect(),
            })
        };
        regions.flat_map(outlines_of).collect()
    }

    fn corner(&self, cell: IVec2, y: f32) -> Vec3 {
        self.point(cell.as_vec2(), y)
    }

    fn point(&self, cells: Vec2, y: f32) -> Vec3 {
        let plan = (self.ground.window.origin.as_vec2() + cells) * self.cell_size;
        Vec3::new(plan.x, y, plan.y)
    }
}
