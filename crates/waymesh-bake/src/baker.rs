//! A scene made ready for baking, tile by tile.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use waymesh_core::{AgentType, Scene, Tile, TileCoord, TileEntry};
use waymesh_voxel::{Rules, Vectors};
use xxhash_rust::xxh3::xxh3_64;

use crate::bins::Bins;
use crate::diagnosis::Survey;
use crate::level::Level;
use crate::pipeline::Pipeline;
use crate::stage_times::{Stage, StageTimes, Stopwatch};
use crate::{BakeError, Warning, solids};

/// Raise this whenever the same input would bake to other bytes, so that old tiles are rebuilt.
const REVISION: u32 = 1;
static EMPTY: std::sync::LazyLock<waymesh_core::Mesh> = std::sync::LazyLock::new(Default::default);

/// A scene whose triangles are sorted into tiles, any of which can now be baked.
pub struct Baker<'a> {
    level: Level<'a>,
    agent: AgentType,
    rules: Rules,
    bins: Bins,
    input_hashes: Vec<u64>,
    survey: Survey,
    warnings: Vec<Warning>,
    vectors: Vectors,
    preparing: Duration,
}

/// What [`Baker::bake`] made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Baked {
    /// In the order asked for.
    pub tiles: Vec<BakedTile>,
    /// Where the time went, summed over all threads.
    pub stage_times: StageTimes,
}

/// An encoded tile.
#[derive(Debug)]
#[non_exhaustive]
pub struct BakedTile {
    /// Its line in the index.
    pub entry: TileEntry,
    /// The contents of its file: nothing if it has no polygons.
    pub bytes: Vec<u8>,
    /// How long it took.
    pub time: Duration,
}

impl<'a> Baker<'a> {
    /// Does all that needs the whole level, on the current rayon pool.
    ///
    /// # Errors
    /// A setting is out of range, or the level would need too many tiles or cells.
    pub fn new(scene: &'a Scene, agent: &AgentType) -> Result<Self, BakeError> {
        let start = Instant::now();
        agent.validate()?;
        let rules = Rules::new(agent);
        let mut level = Level::new(scene.meshes().first().unwrap_or(&EMPTY), &rules);
        let (solids, binned) = rayon::join(
            || if agent.fill_solids { solids::find(&level, agent) } else { solids::Solids::default() },
            || {
                let survey = Survey::of(&level);
                survey.check_size(agent).map(|()| (survey, Bins::new(&level, &rules)))
            },
        );
        let (mut survey, bins) = binned?;
        survey.largest_solid = solids.largest;
        level.mark_solids(&solids.triangles);
        Ok(Self {
            input_hashes: bins.input_hashes(&level, xxh3_64(format!("{REVISION} {agent:?}").as_bytes())),
            warnings: survey.warnings(),
            level,
            agent: agent.clone(),
            rules,
            bins,
            survey,
            vectors: Vectors::new(),
            preparing: start.elapsed(),
        })
    }

    /// What is amiss in the scene, though it can be baked.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each tile that may have ground, in order, with a hash of all that it is baked from.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (TileCoord, u64)> {
        self.bins.coords().zip(self.input_hashes.iter().copied())
    }

    /// Bakes and encodes these tiles on the current rayon pool, calling `on_tile` after each.
    ///
    /// # Errors
    /// A tile has more polygons than a tile can hold.
    pub fn bake(&self, coords: &[TileCoord], on_tile: impl Fn() + Sync) -> Result<Baked, BakeError> {
        let bake_one = |&coord: &TileCoord| {
            let mut watch = Stopwatch::start();
            let tile = self.bake_tile(coord, &mut watch)?;
            let bytes = if tile.polygon_count() > 0 { tile.to_bytes() } else { Vec::new() };
            let input_hash = self.bins.find(coord).map_or(0, |bin| self.input_hashes[bin]);
            let entry = TileEntry::new(coord, input_hash, tile.polygon_count(), &bytes);
            watch.lap(Stage::Encode);
            on_tile();
            Ok((BakedTile { entry, bytes, time: watch.times.total() }, watch.times))
        };
        let results: Vec<_> =
            coords.par_iter().with_max_len(4).map(bake_one).collect::<Result<_, BakeError>>()?;
        let mut stage_times = StageTimes::of(Stage::Prepare, self.preparing);
        results.iter().for_each(|(_, times)| stage_times.add(times));
        Ok(Baked { tiles: results.into_iter().map(|(tile, _)| tile).collect(), stage_times })
    }

    /// The likely reason, for a bake that made no polygons at all.
    pub fn why_empty(&self) -> BakeError {
        BakeError::NothingWalkable(self.survey.why_empty(&self.agent))
    }

    /// Uses no vector instructions beyond those of every processor, to show that they change nothing.
    #[doc(hidden)]
    pub fn with_vectors(self, vectors: Vectors) -> Self {
        Self { vectors, ..self }
    }

    pub(crate) fn bake_all(&self) -> Result<Vec<Tile>, BakeError> {
        let coords: Vec<_> = self.bins.coords().collect();
        let tiles = coords.par_iter().map(|&coord| self.bake_tile(coord, &mut Stopwatch::start()));
        let mut tiles = tiles.collect::<Result<Vec<_>, _>>()?;
        tiles.retain(|tile| tile.polygon_count() > 0);
        if tiles.is_empty() { Err(self.why_empty()) } else { Ok(tiles) }
    }

    fn bake_tile(&self, coord: TileCoord, watch: &mut Stopwatch) -> Result<Tile, BakeError> {
        let triangles = self.bins.find(coord).map_or(&[][..], |bin| self.bins.triangles(bin));
        let faces = triangles.iter().filter(|&&it| self.level.counts(it)).map(|&it| self.level.face(it));
        Pipeline::of_this_thread(|pipeline| {
            pipeline.run(coord, faces, &self.agent, &self.rules, self.vectors, watch)
        })
        .map_err(|cause| BakeError::Tile { coord, cause })
    }
}
