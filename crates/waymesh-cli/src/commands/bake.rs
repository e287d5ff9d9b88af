//! `waymesh bake`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use waymesh::Scene;
use waymesh::import::Level;
use waymesh::world::{FolderBake, WorldError};

use crate::baked::{folder_beside, wait_to_write};
use crate::console::{Console, Status};
use crate::numbers::milliseconds;
use crate::settings::Settings;
use crate::summary::Summary;

/// Bake a level into a folder of tiles, rebuilding only those that changed
#[derive(clap::Args)]
pub struct Bake {
    /// An .obj, .gltf, .glb, .map or .vmf file, or a .toml scene
    level: PathBuf,
    /// The folder to write [default: named after the level, beside it]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Bake only this one of the scene's agent types; the folder then holds no other
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Rebuild unchanged tiles too
    #[arg(long)]
    force: bool,
    /// Keep the ground that no spawn or seed point reaches
    #[arg(long)]
    keep_unreachable: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    settings: Settings,
}

impl Bake {
    pub fn run(self, console: &Console) -> Result<Status> {
        let folder = self.output.clone().unwrap_or_else(|| folder_beside(&self.level));
        let mut level = self.settings.read_level(&self.level)?;
        self.agent
            .iter()
            .try_for_each(|name| keep_agent(&mut level.scene, name))
            .with_context(|| self.name())?;
        if self.keep_unreachable {
            level.scene.clear_seeds();
        }
        level.warnings.iter().for_each(|warning| console.warn(warning));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?;
        let summary = pool.install(|| self.bake(&level, &folder, console))?;
        let status = console.report(&summary)?;
        console.hint_at_uses(&folder, &self.level);
        Ok(status)
    }

    fn bake(&self, level: &Level, folder: &Path, console: &Console) -> Result<Summary> {
        let mut bake = FolderBake::new(&level.scene).with_context(|| self.name())?;
        let mut warnings = level.warnings.clone();
        let mut warn = |bake: &mut FolderBake| {
            warnings.extend(
                console.warn_of_all(bake.warnings.drain(..).map(|it| format!("{}: {it}", self.name()))),
            );
        };
        warn(&mut bake);

        let writer = wait_to_write(folder, console)?;
        let progress = console.progress("Baking", bake.plan((!self.force).then_some(&writer)));
        bake.run(writer, &level.files, || progress.inc(1)).map_err(|error| match error {
            WorldError::Bake(_) => anyhow!(error).context(self.name()),
            _ => error.into(),
        })?;
        drop(progress);
        warn(&mut bake);

        let mut summary = Summary::new(folder, &bake.indexes, level.scene.triangle_count(), bake.time);
        let built = bake.baked.iter().flat_map(|it| &it.tiles).filter(|tile| tile.entry.polygons > 0);
        summary.set_rebuilt(built.map(|tile| tile.time).collect());
        for (stage, time) in bake.baked.iter().flat_map(|it| it.stage_times.iter()) {
            *summary.stage_ms.entry(stage).or_default() += milliseconds(time);
        }
        summary.warnings = warnings;
        Ok(summary)
    }

    fn name(&self) -> String {
        self.level.display().to_string()
    }
}

fn keep_agent(scene: &mut Scene, name: &str) -> Result<()> {
    let known: Vec<_> = scene.agents().map(|agent| agent.0).collect();
    let agent = scene
        .agent(name)
        .cloned()
        .with_context(|| format!("there is no agent type {name:?}, only {known:?}"))?;
    Ok(scene.set_agents([(name, agent)])?)
}
