//! A scene made ready for baking, tile by tile.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use waymesh_core::sort::StableSort;
use waymesh_core::{AgentType, Layer, Mesh, Placement, Scene, Tile, TileCoord};
use waymesh_voxel::Vectors;
use web_time::Instant;

use crate::geometry::{Geometry, Parallelism};
use crate::islands::cells_on_workbench;
use crate::pipeline::with_workbench;
use crate::stage_times::{Stage, StageTimes, Stopwatch};
use crate::survey::MeshStats;
use crate::{BakeError, ConnectedComponent, TileStages, Warning, input_hash};

/// Geometry sorted into tiles, any of which can now be baked.
pub struct Baker {
    pub(crate) agent: AgentType,
    pub(crate) layer: Option<Layer>,
    geometry: Vec<Arc<Geometry>>,
    /// The tiles that have a floor, in order, each with the geometry that touches it.
    tiles: Vec<(TileCoord, Vec<u32>)>,
    survey: MeshStats,
    warnings: Vec<Warning>,
    vectors: Vectors,
    preparing: Duration,
}

/// These do all that needs the whole level, on the current rayon pool. They fail if a setting is out
/// of range, or the level would need too many tiles or cells.
impl Baker {
    /// Prepares the scene's default layer.
    pub fn new(scene: &Scene, agent: &AgentType) -> Result<Self, BakeError> {
        Self::of_layer(scene, agent, Layer::DEFAULT)
    }

    /// Prepares a layer: its static meshes, then its obstacles, volumes, footprints and gates.
    pub fn of_layer(scene: &Scene, agent: &AgentType, layer: Layer) -> Result<Self, BakeError> {
        let (start, applies) = (Instant::now(), |only: Option<Layer>| only.is_none_or(|only| only == layer));
        let footprints: Vec<_> = scene.placements().iter().filter_map(Placement::footprint_volume).collect();
        let obstacles = scene
            .obstacles()
            .iter()
            .filter(|it| applies(it.layer))
            .map(|it| Geometry::of_obstacle(it, agent));
        let volumes = scene
            .volumes()
            .iter()
            .chain(&footprints)
            .filter(|it| applies(it.layer))
            .map(|it| Geometry::of_volume(it, agent));
        let gates = scene
            .gates()
            .filter(|it| applies(it.1.layer))
            .map(|(number, it)| Geometry::of_gate(it, number, agent));
        let mut geometry = prepare(scene.meshes_on(layer), agent)?;
        for part in obstacles.chain(volumes).chain(gates) {
            geometry.push(Arc::new(part?));
        }
        Ok(Self { layer: Some(layer), ..Self::since(start, geometry, agent)? })
    }

    /// Prepares these meshes alone, as for a prefab.
    pub fn of_meshes<'a>(
        meshes: impl IntoIterator<Item = &'a Mesh>,
        agent: &AgentType,
    ) -> Result<Self, BakeError> {
        Self::since(Instant::now(), prepare(meshes.into_iter(), agent)?, agent)
    }

    /// Takes geometry that was prepared for `agent`.
    pub fn from_geometry(geometry: Vec<Arc<Geometry>>, agent: &AgentType) -> Result<Self, BakeError> {
        Self::since(Instant::now(), geometry, agent)
    }

    fn since(start: Instant, geometry: Vec<Arc<Geometry>>, agent: &AgentType) -> Result<Self, BakeError> {
        agent.validate()?;
        let survey =
            geometry.iter().filter_map(|part| part.survey()).fold(MeshStats::default(), MeshStats::merged);
        survey.check_size(agent)?;
        let (tiles, warnings) = (sort_into_tiles(&geometry), survey.warnings(agent));
        Ok(Self {
            agent: agent.clone(),
            layer: None,
            geometry,
            tiles,
            survey,
            warnings,
            vectors: Vectors::new(),
            preparing: start.elapsed(),
        })
    }
}

impl Baker {
    /// What is amiss in the scene, though it can be baked.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// How long it took to make, which is the stage `prepare`.
    pub fn preparing(&self) -> StageTimes {
        StageTimes::of(Stage::Prepare, self.preparing)
    }

    /// All that is baked, in the order given.
    pub fn geometry(&self) -> &[Arc<Geometry>] {
        &self.geometry
    }

    /// Each tile that may have ground, in order, with a hash of all that it is baked from.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (TileCoord, u64)> {
        self.tiles.iter().map(|&(coord, _)| (coord, input_hash(coord, self.parts_at(coord), &self.agent)))
    }

    /// Bakes one tile on this thread, and gives what `encode` makes of it, with the time of each stage.
    ///
    /// # Errors
    /// The tile has more polygons than a tile can hold.
    pub fn bake_with<T>(
        &self,
        coord: TileCoord,
        encode: impl FnOnce(&Tile) -> T,
    ) -> Result<(T, StageTimes), BakeError> {
        let (parts, mut watch) = (self.parts_at(coord), Stopwatch::start());
        let encoded = with_workbench(|bench| {
            bench.bake(coord, parts, &self.agent, self.vectors, &mut watch).map(encode)
        })?;
        watch.lap(Stage::Encode);
        Ok((encoded, watch.times))
    }

    /// As [`bake_with`](Self::bake_with), and also gives the tile's
    /// [`small_at_seams`](ConnectedComponent::small_at_seams), of which [`small_islands`](Self::small_islands)
    /// then need bake none again.
    ///
    /// # Errors
    /// The tile has more polygons than a tile can hold.
    pub fn bake_with_components<T>(
        &self,
        coord: TileCoord,
        encode: impl FnOnce(&Tile) -> T,
    ) -> Result<(T, Vec<ConnectedComponent>, StageTimes), BakeError> {
        let both = |tile: &Tile| (encode(tile), ConnectedComponent::small_at_seams(tile, &self.agent));
        let (parts, mut watch) = (self.parts_at(coord), Stopwatch::start());
        let (encoded, small) = with_workbench(|bench| {
            let (encoded, mut small) =
                bench.bake(coord, parts, &self.agent, self.vectors, &mut watch).map(both)?;
            // An open floor is not partitioned.
            if !small.is_empty() && bench.voxelizer.ground().open_floor().is_none() {
                small.iter_mut().for_each(|it| it.cells = Some(cells_on_workbench(it, bench, &self.agent)));
            }
            Ok::<_, BakeError>((encoded, small))
        })?;
        watch.lap(Stage::Encode);
        Ok((encoded, small, watch.times))
    }

    /// Bakes every tile that has ground, on the current rayon pool.
    ///
    /// # Errors
    /// Nothing is walkable, or a tile has more polygons than a tile can hold.
    pub fn bake_all(&self) -> Result<Vec<Tile>, BakeError> {
        let mut tiles = self.bake_tiles(&self.coords().collect::<Vec<_>>())?;
        tiles.retain(|tile| tile.polygon_count() > 0);
        if tiles.is_empty() { Err(self.why_empty()) } else { Ok(tiles) }
    }

    /// Bakes one tile on this thread, and keeps what each stage made of it.
    ///
    /// # Errors
    /// The tile has more polygons than a tile can hold.
    pub fn stages(&self, coord: TileCoord) -> Result<TileStages, BakeError> {
        TileStages::new(coord, self.parts_at(coord), &self.agent)
    }

    /// Bakes these tiles on the current rayon pool. Some may have no polygons.
    ///
    /// # Errors
    /// A tile has more polygons than a tile can hold.
    pub fn bake_tiles(&self, coords: &[TileCoord]) -> Result<Vec<Tile>, BakeError> {
        coords.par_iter().map(|&coord| Ok(self.bake_with(coord, Tile::clone)?.0)).collect()
    }

    /// Each tile that may have ground, in order.
    pub fn coords(&self) -> impl ExactSizeIterator<Item = TileCoord> {
        self.tiles.iter().map(|tile| tile.0)
    }

    /// The likely reason, for a bake that made no polygons at all.
    pub fn why_empty(&self) -> BakeError {
        BakeError::NothingWalkable(self.survey.why_empty(&self.agent))
    }

    /// Chooses the vector instructions, to show that they change nothing.
    #[doc(hidden)]
    pub fn with_vectors(self, vectors: Vectors) -> Self {
        Self { vectors, ..self }
    }

    pub(crate) fn parts_at(&self, coord: TileCoord) -> impl Iterator<Item = &Geometry> {
        let tile = self.tiles.binary_search_by_key(&coord, |tile| tile.0).ok();
        tile.into_iter().flat_map(|tile| &self.tiles[tile].1).map(|&part| &*self.geometry[part as usize])
    }
}

fn prepare<'a>(
    meshes: impl Iterator<Item = &'a Mesh>,
    agent: &AgentType,
) -> Result<Vec<Arc<Geometry>>, BakeError> {
    let prepare_one = |mesh| Geometry::of_triangles(mesh, agent, Parallelism::Pool).map(Arc::new);
    meshes.collect::<Vec<_>>().into_par_iter().map(prepare_one).collect::<Vec<_>>().into_iter().collect()
}

fn sort_into_tiles(geometry: &[Arc<Geometry>]) -> Vec<(TileCoord, Vec<u32>)> {
    let meshes = geometry.iter().filter(|part| part.marker().is_none());
    let mut coords: Vec<_> =
        meshes.flat_map(|part| part.tiles().filter(|&coord| part.has_floor(coord))).collect();
    coords.stable_sort();
    coords.dedup();
    let mut tiles: Vec<_> = coords.iter().map(|&coord| (coord, Vec::new())).collect();
    for (number, part) in (0..).zip(geometry) {
        // A volume can be far larger than the level.
        if part.tile_count() > coords.len() as u64 {
            tiles.iter_mut().filter(|tile| part.touches(tile.0)).for_each(|tile| tile.1.push(number));
        } else {
            part.tiles()
                .filter_map(|coord| coords.binary_search(&coord).ok())
                .for_each(|tile| tiles[tile].1.push(number));
        }
    }
    tiles
}
