//! `waymesh bake`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use waymesh::bake::{Baked, Baker};
use waymesh::import::Level;
use waymesh::{AgentType, FolderWriter, Index, Scene, TileCoord, TileEntry, TileGrid};

use crate::baked::{folder_beside, wait_to_write};
use crate::console::{Console, Status};
use crate::numbers::milliseconds;
use crate::settings::Settings;
use crate::summary::Summary;

/// Bake a level into a folder of tiles, rebuilding only those that changed
#[derive(clap::Args)]
pub struct Bake {
    /// An .obj file, or a .toml scene
    level: PathBuf,
    /// The folder to write [default: named after the level, beside it]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Rebuild unchanged tiles too
    #[arg(long)]
    force: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    settings: Settings,
}

impl Bake {
    pub fn run(self, console: &Console) -> Result<Status> {
        let folder = self.output.clone().unwrap_or_else(|| folder_beside(&self.level));
        let Level { scene, warnings, .. } = self.settings.read_level(&self.level)?;
        let warnings = console.warn_of_all(warnings.into_iter());
        let agent = Index::of_scene(&scene).swap_remove(0).agent;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?;
        let mut summary = pool.install(|| self.bake(&scene, agent, &folder, console))?;
        summary.warnings.splice(..0, warnings);
        let status = console.report(&summary)?;
        console.hint_at_uses(&folder, &self.level);
        Ok(status)
    }

    fn bake(&self, scene: &Scene, agent: AgentType, folder: &Path, console: &Console) -> Result<Summary> {
        let mut time = Duration::ZERO;
        let baker = timed(&mut time, || Baker::new(scene, &agent)).with_context(|| self.name())?;
        let warnings =
            console.warn_of_all(baker.warnings().iter().map(|it| format!("{}: {it}", self.name())));

        let mut writer = wait_to_write(folder, console)?;
        let (kept, stale) = self.kept_and_stale(timed(&mut time, || baker.tiles().collect()), &writer);
        let progress = console.progress("Baking", stale.len());
        let baked =
            timed(&mut time, || baker.bake(&stale, || progress.inc(1))).with_context(|| self.name())?;
        drop(progress);

        let index = self.index(scene, &agent, kept, &baked);
        if index.tiles.iter().all(|tile| tile.polygons == 0) {
            return Err(baker.why_empty()).with_context(|| self.name());
        }
        baked.tiles.iter().try_for_each(|tile| writer.add_tile(&tile.entry, &tile.bytes))?;
        writer.commit(std::slice::from_ref(&index))?;

        let mut summary = Summary::new(folder, &index, scene.triangle_count(), time);
        let built = baked.tiles.iter().filter(|tile| tile.entry.polygons > 0);
        summary.set_rebuilt(built.map(|tile| tile.time).collect());
        summary.stage_ms =
            baked.stage_times.iter().map(|(stage, time)| (stage, milliseconds(time))).collect();
        summary.warnings = warnings;
        Ok(summary)
    }

    /// The earlier bake's tiles that still hold, and the places that must be baked.
    fn kept_and_stale(
        &self,
        inputs: Vec<(TileCoord, u64)>,
        writer: &FolderWriter,
    ) -> (Vec<TileEntry>, Vec<TileCoord>) {
        let (mut kept, mut stale) = (Vec::new(), Vec::new());
        for (coord, input_hash) in inputs {
            match if self.force { None } else { writer.reusable(coord, input_hash) } {
                Some(entry) => kept.push(entry),
                None => stale.push(coord),
            }
        }
        (kept, stale)
    }

    fn index(&self, scene: &Scene, agent: &AgentType, kept: Vec<TileEntry>, baked: &Baked) -> Index {
        let mut index = Index::new(agent.clone(), TileGrid::of_bake(agent));
        (index.up, index.areas, index.tiles) = (scene.up_axis(), scene.areas().clone(), kept);
        index.tiles.extend(baked.tiles.iter().map(|tile| tile.entry));
        index.tiles.sort_by_key(|tile| tile.coord);
        index
    }

    fn name(&self) -> String {
        self.level.display().to_string()
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}
