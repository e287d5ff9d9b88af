//! One tile, from triangles to polygons. A first bake and a rebuild at run time both come here.

use std::cell::RefCell;

use waymesh_core::{AgentType, Tile, TileBuilder, TileCoord};
use waymesh_mesh::Mesher;
use waymesh_region::Partitioner;
use waymesh_voxel::{Face, Rules, Vectors, Voxelizer, Window};

use crate::BakeError;
use crate::geometry::{Geometry, hash_of_settings};
use crate::stage_times::{Stage, Stopwatch};

/// The working memory of every stage.
#[derive(Default)]
struct Workbench {
    faces: Vec<Face>,
    voxelizer: Voxelizer,
    partitioner: Partitioner,
    mesher: Mesher,
}

thread_local! {
    /// Each thread keeps its own, so that after a few tiles it allocates little but their results.
    static WORKBENCH: RefCell<Workbench> = RefCell::default();
}

pub(crate) fn run<'a>(
    coord: TileCoord,
    parts: impl Iterator<Item = &'a Geometry>,
    agent: &AgentType,
    vectors: Vectors,
    watch: &mut Stopwatch,
) -> Result<Tile, BakeError> {
    agent.validate()?;
    let (settings, parts): (_, Vec<_>) =
        (hash_of_settings(agent), parts.filter(|part| part.touches(coord)).collect());
    if parts.iter().any(|part| part.settings != settings) {
        return Err(BakeError::OtherAgent);
    }
    let rules = Rules::new(agent);
    let tile = match Window::around(coord, &rules).filter(|_| parts.iter().any(|part| part.has_floor(coord)))
    {
        Some(window) => {
            WORKBENCH.with_borrow_mut(|bench| bench.bake(coord, window, &parts, agent, vectors, watch))
        }
        None => TileBuilder::new(coord),
    };
    watch.time(Stage::Encode, || tile.build()).map_err(|cause| BakeError::Tile { coord, cause })
}

impl Workbench {
    fn bake(
        &mut self,
        coord: TileCoord,
        window: Window,
        parts: &[&Geometry],
        agent: &AgentType,
        vectors: Vectors,
        watch: &mut Stopwatch,
    ) -> TileBuilder {
        let (Self { faces, voxelizer, partitioner, mesher }, rules) = (self, &Rules::new(agent));
        faces.clear();
        parts.iter().for_each(|part| part.add_faces(coord, faces));
        let mut markers: Vec<_> = parts.iter().filter_map(|part| part.marker()).collect();
        markers.sort_unstable_by_key(|marker| marker.effect);

        watch.time(Stage::Rasterize, || voxelizer.rasterize(vectors, faces, window, rules));
        watch.time(Stage::Ground, || voxelizer.find_ground(vectors, &markers, rules));
        watch.time(Stage::Erode, || voxelizer.erode(vectors, rules));
        let ground = voxelizer.ground();
        let regions = watch.time(Stage::Regions, || partitioner.partition(vectors, ground, rules, agent));
        watch.time(Stage::Outlines, || mesher.outline(ground, regions, rules));
        watch.time(Stage::Polygons, || mesher.cut_polygons(ground, regions));
        watch.time(Stage::Heights, || mesher.drape(vectors, ground, coord, agent))
    }
}
