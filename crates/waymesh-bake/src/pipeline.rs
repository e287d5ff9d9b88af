//! One tile, from triangles to polygons. A first bake and a rebuild at run time both come here.

use std::cell::RefCell;

use glam::{IVec2, Vec3};
use smallvec::SmallVec;
use waymesh_core::sort::StableSort;
use waymesh_core::tile::{Across, Corner, TileBuilder};
use waymesh_core::{AgentType, Area, Tile, TileCoord};
use waymesh_mesh::Mesher;
use waymesh_region::Partitioner;
use waymesh_voxel::{Marker, Vectors, VoxelFace, VoxelRules, Voxelizer, Window};

use crate::BakeError;
use crate::geometry::{Geometry, hash_of_settings};
use crate::stage_times::{Stage, Stopwatch};

/// The working memory of every stage.
#[derive(Default)]
pub(crate) struct BakeScratch {
    faces: Vec<VoxelFace>,
    pub voxelizer: Voxelizer,
    pub partitioner: Partitioner,
    pub mesher: Mesher,
    tile: TileBuilder,
    runs_every_stage: bool,
}

thread_local! {
    /// Each thread keeps its own, so that after a few tiles it allocates only their results.
    static WORKBENCH: RefCell<BakeScratch> = RefCell::default();
}

/// Lends out this thread's workbench.
pub(crate) fn with_workbench<T>(work: impl FnOnce(&mut BakeScratch) -> T) -> T {
    WORKBENCH.with_borrow_mut(work)
}

impl BakeScratch {
    pub fn without_shortcuts() -> Self {
        Self { runs_every_stage: true, ..Self::default() }
    }

    pub fn bake<'a>(
        &mut self,
        coord: TileCoord,
        parts: impl Iterator<Item = &'a Geometry>,
        agent: &AgentType,
        vectors: Vectors,
        watch: &mut Stopwatch,
    ) -> Result<&Tile, BakeError> {
        agent.validate()?;
        let (rules, markers) = (&VoxelRules::new(agent), self.gather(coord, parts, agent)?);
        let window = Window::around(coord, rules).filter(|_| self.faces.iter().any(VoxelFace::is_floor));
        self.tile.restart(coord, window.map_or(IVec2::ZERO, |it| it.origin + it.border), agent.cell_size);
        if let Some(window) = window {
            watch.time(Stage::Rasterize, || self.voxelizer.rasterize(vectors, &self.faces, window, rules));
            watch.time(Stage::Ground, || self.voxelizer.find_ground(vectors, &self.faces, &markers, rules));
            watch.time(Stage::Erode, || self.voxelizer.erode(vectors, &self.faces, rules));
            match self.voxelizer.ground().open_floor().filter(|_| !self.runs_every_stage) {
                Some(height) => add_square(&mut self.tile, agent.tile_size as f32, height),
                None => self.cover_ground(agent, rules, vectors, watch),
            }
        }
        watch.time(Stage::Encode, || self.tile.checked()).map_err(|cause| BakeError::Tile { coord, cause })
    }

    fn cover_ground(
        &mut self,
        agent: &AgentType,
        rules: &VoxelRules,
        vectors: Vectors,
        watch: &mut Stopwatch,
    ) {
        let Self { voxelizer, partitioner, mesher, tile, .. } = self;
        let ground = voxelizer.ground();
        let regions = watch.time(Stage::Regions, || partitioner.partition(vectors, ground, rules, agent));
        watch.time(Stage::Outlines, || mesher.outline(ground, regions, rules));
        watch.time(Stage::Polygons, || mesher.cut_polygons(ground, regions));
        watch.time(Stage::Heights, || mesher.drape(vectors, ground, agent, tile));
    }

    /// Takes in the tile's faces, and returns its markers in order of effect.
    fn gather<'a>(
        &mut self,
        coord: TileCoord,
        parts: impl Iterator<Item = &'a Geometry>,
        agent: &AgentType,
    ) -> Result<SmallVec<[&'a Marker; 32]>, BakeError> {
        let (settings, mut markers) = (hash_of_settings(agent), SmallVec::new());
        self.faces.clear();
        for part in parts.filter(|part| part.touches(coord)) {
            if part.settings != settings {
                return Err(BakeError::OtherAgentType);
            }
            part.add_faces(coord, &mut self.faces);
            markers.extend(part.marker());
        }
        markers.stable_sort_by_key(|marker: &&Marker| marker.effect);
        Ok(markers)
    }
}

/// What the later stages would make of an open floor.
fn add_square(tile: &mut TileBuilder, side: f32, height: f32) {
    let corner =
        |[x, z]: [f32; 2]| Corner { vertex: tile.add_vertex(Vec3::new(x, height, z)), across: Across::Seam };
    let corners = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]].map(corner);
    tile.add_polygon(Area::WALK, corners, []);
}
