//! One tile, from triangles to polygons.

use std::cell::RefCell;

use waymesh_core::{AgentType, Tile, TileBuilder, TileCoord, TileError};
use waymesh_mesh::Mesher;
use waymesh_region::Partitioner;
use waymesh_voxel::{Face, Rules, Vectors, Voxelizer, Window};

use crate::stage_times::{Stage, Stopwatch};

/// The working memory of every stage.
#[derive(Default)]
pub(crate) struct Pipeline {
    faces: Vec<Face>,
    voxelizer: Voxelizer,
    partitioner: Partitioner,
    mesher: Mesher,
}

impl Pipeline {
    /// Each thread keeps its own, so that after a few tiles it allocates only their results.
    pub fn of_this_thread<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static PIPELINE: RefCell<Pipeline> = RefCell::default());
        PIPELINE.with_borrow_mut(work)
    }

    pub fn run(
        &mut self,
        coord: TileCoord,
        faces: impl Iterator<Item = Face>,
        agent: &AgentType,
        rules: &Rules,
        vectors: Vectors,
        watch: &mut Stopwatch,
    ) -> Result<Tile, TileError> {
        let Self { voxelizer, partitioner, mesher, .. } = self;
        self.faces.clear();
        self.faces.extend(faces);
        if self.faces.is_empty() {
            return TileBuilder::new(coord).build();
        }
        watch.time(Stage::Rasterize, || {
            voxelizer.rasterize(vectors, &self.faces, Window::around(coord, rules), rules)
        });
        watch.time(Stage::Ground, || voxelizer.find_ground(vectors, rules));
        watch.time(Stage::Erode, || voxelizer.erode(vectors, rules));
        let ground = voxelizer.ground();
        let regions = watch.time(Stage::Regions, || partitioner.partition(vectors, ground, rules, agent));
        watch.time(Stage::Outlines, || mesher.outline(ground, regions, rules));
        watch.time(Stage::Polygons, || mesher.cut_polygons(ground, regions));
        watch.time(Stage::Heights, || mesher.drape(ground, coord, agent))
    }
}
