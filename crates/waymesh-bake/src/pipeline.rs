//! One tile, from triangles to polygons. A first bake and a rebuild at run time both come here.

use std::cell::RefCell;

use waymesh_core::{AgentType, Tile, TileBuilder, TileCoord};
use waymesh_mesh::Mesher;
use waymesh_region::Partitioner;
use waymesh_voxel::{Face, Marker, Rules, Vectors, Voxelizer, Window};

use crate::BakeError;
use crate::geometry::{Geometry, hash_of_settings};
use crate::stage_times::{Stage, Stopwatch};

/// The working memory of every stage.
#[derive(Default)]
pub(crate) struct Workbench {
    faces: Vec<Face>,
    pub voxelizer: Voxelizer,
    pub partitioner: Partitioner,
    pub mesher: Mesher,
}

thread_local! {
    /// Each thread keeps its own, so that after a few tiles it allocates only their results.
    static WORKBENCH: RefCell<Workbench> = RefCell::default();
}

pub(crate) fn run<'a>(
    coord: TileCoord,
    parts: impl Iterator<Item = &'a Geometry>,
    agent: &AgentType,
    vectors: Vectors,
    watch: &mut Stopwatch,
) -> Result<Tile, BakeError> {
    WORKBENCH.with_borrow_mut(|bench| bench.bake(coord, parts, agent, vectors, watch))
}

impl Workbench {
    pub fn bake<'a>(
        &mut self,
        coord: TileCoord,
        parts: impl Iterator<Item = &'a Geometry>,
        agent: &AgentType,
        vectors: Vectors,
        watch: &mut Stopwatch,
    ) -> Result<Tile, BakeError> {
        agent.validate()?;
        let (rules, markers) = (&Rules::new(agent), self.gather(coord, parts, agent)?);
        let Self { faces, voxelizer, partitioner, mesher } = self;
        let window = Window::around(coord, rules).filter(|_| faces.iter().any(Face::is_floor));
        let tile = window.map_or(TileBuilder::new(coord), |window| {
            watch.time(Stage::Rasterize, || voxelizer.rasterize(vectors, faces, window, rules));
            watch.time(Stage::Ground, || voxelizer.find_ground(vectors, &markers, rules));
            watch.time(Stage::Erode, || voxelizer.erode(vectors, rules));
            let ground = voxelizer.ground();
            let regions = watch.time(Stage::Regions, || partitioner.partition(vectors, ground, rules, agent));
            watch.time(Stage::Outlines, || mesher.outline(ground, regions, rules));
            watch.time(Stage::Polygons, || mesher.cut_polygons(ground, regions));
            watch.time(Stage::Heights, || mesher.drape(vectors, ground, coord, agent))
        });
        watch.time(Stage::Encode, || tile.build()).map_err(|cause| BakeError::Tile { coord, cause })
    }

    /// Takes in the tile's faces, and returns its markers in order of effect.
    fn gather<'a>(
        &mut self,
        coord: TileCoord,
        parts: impl Iterator<Item = &'a Geometry>,
        agent: &AgentType,
    ) -> Result<Vec<&'a Marker>, BakeError> {
        let (settings, mut markers) = (hash_of_settings(agent), Vec::new());
        self.faces.clear();
        for part in parts.filter(|part| part.touches(coord)) {
            if part.settings != settings {
                return Err(BakeError::OtherAgent);
            }
            part.add_faces(coord, &mut self.faces);
            markers.extend(part.marker());
        }
        markers.sort_unstable_by_key(|marker| marker.effect);
        Ok(markers)
    }
}
