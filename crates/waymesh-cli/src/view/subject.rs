//! What is being viewed: a level that is baked here, or a folder that was baked before.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;
use waymesh::import::{Level, Overrides, read_level};
use waymesh::query::NavMesh;
use waymesh::world::{FolderBake, World};
use waymesh::{FolderWriter, Index, Scene, Vec3};

use crate::baked::index_in;
use crate::settings::keep_agent;

/// Where a subject comes from.
#[derive(Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    pub overrides: Overrides,
    /// `None` for the first agent type.
    pub agent: Option<String>,
    pub keeps_unreachable: bool,
    /// Where a level is baked to. Only a baked folder leaves out the ground that no seed point reaches.
    pub scratch: PathBuf,
}

pub struct Subject {
    pub source: Source,
    /// The level's file, and its scene with the one agent type. A folder has them only while the level
    /// is as it was baked.
    pub level: Option<(PathBuf, Scene)>,
    pub world: World,
    pub agent: String,
    pub all_agents: Vec<String>,
    /// Those whose change calls for a new subject.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Why the navmesh is empty, if it is.
    pub failure: Option<anyhow::Error>,
    pub bake_time: Option<Duration>,
    /// The outermost points, once they have been found.
    pub outline: OnceCell<Vec<Vec3>>,
    /// What a level was baked into. It goes when this is dropped.
    folder: Option<TempDir>,
}

impl Source {
    pub fn name(&self) -> String {
        file_name(&std::path::absolute(&self.path).unwrap_or_default())
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Subject {
    pub fn open(source: Source) -> Result<Self> {
        if source.path.is_dir() {
            return Self::of_folder(source);
        }
        let level = read_level(&source.path, &source.overrides)?;
        Self::of_level(source, level)
    }

    /// The navmesh may be empty, so that the user can see the level and mend the settings.
    pub fn of_level(source: Source, level: Level) -> Result<Self> {
        let Level { mut scene, mut warnings, files, .. } = level;
        let all_agents: Vec<_> = scene.agent_types().map(|agent| agent.0.to_owned()).collect();
        let (agent, name) = (source.agent.as_ref().unwrap_or(&all_agents[0]).clone(), source.name());
        keep_agent(&mut scene, &agent).with_context(|| name.clone())?;
        if source.keeps_unreachable {
            scene.clear_seeds();
        }

        let folder = tempfile::tempdir_in(&source.scratch).context("cannot make a temporary folder")?;
        let (world, bake_time, failure) = match bake(&scene, folder.path()) {
            Ok((world, time, more)) => {
                warnings.extend(more.iter().map(|warning| format!("{name}: {warning}")));
                (world, Some(time), None)
            }
            Err(failure) => (World::new(&scene).context(name.clone())?, None, Some(failure.context(name))),
        };
        let (level, folder) = (Some((source.path.clone(), scene)), Some(folder));
        Ok(Self {
            level,
            all_agents,
            files,
            warnings,
            failure,
            bake_time,
            folder,
            ..Self::new(source, world, agent)
        })
    }

    fn of_folder(source: Source) -> Result<Self> {
        let folder = &source.path;
        let index = index_in(folder, source.agent.as_deref())?;
        let world = load(folder)?;
        let (level, warnings) = match level_of(folder, &index) {
            Ok(level) => (level, Vec::new()),
            Err(cause) => (None, vec![format!("the level is not shown: {cause:#}")]),
        };
        let files = vec![folder.join(Index::FILE_NAME)];
        Ok(Self { level, files, warnings, ..Self::new(source, world, index.agent_type_name) })
    }

    fn new(source: Source, world: World, agent: String) -> Self {
        let all_agents = world.navmeshes().map(|(name, _)| name.to_owned()).collect();
        let (level, files, warnings, failure, bake_time, outline, folder) = Default::default();
        Self { source, level, world, agent, all_agents, files, warnings, failure, bake_time, outline, folder }
    }

    pub fn navmesh(&self) -> &NavMesh {
        self.world.navmesh_for(&self.agent).unwrap_or(self.world.navmesh())
    }

    pub fn is_folder(&self) -> bool {
        self.folder.is_none()
    }
}

/// As `waymesh bake` does. Gives the time that it took, and its warnings.
fn bake(scene: &Scene, folder: &Path) -> Result<(World, Duration, Vec<String>)> {
    let mut bake = FolderBake::new(scene)?;
    bake.plan(None);
    bake.run(FolderWriter::open(folder)?, &[], || ())?;
    Ok((load(folder)?, bake.time, bake.warnings))
}

fn load(folder: &Path) -> Result<World> {
    let mut world = World::load(folder)?;
    world.survey()?;
    Ok(world)
}

/// The level that `index` was baked from. An import has none.
fn level_of(folder: &Path, index: &Index) -> Result<Option<(PathBuf, Scene)>> {
    let Some(file) = waymesh::source_files(folder)?.into_iter().next() else { return Ok(None) };
    anyhow::ensure!(file.is_file(), "{} is not where it was", file_name(&file));
    if let Some(changed) = waymesh::changed_sources(folder)?.first() {
        anyhow::bail!("{} has changed since the bake", file_name(changed));
    }
    let mut overrides = Overrides::default();
    let mut scene = read_level(&file, &overrides)?.scene;
    if scene.up_axis() != index.up {
        overrides.up = Some(index.up);
        scene = read_level(&file, &overrides)?.scene;
    }
    scene.set_agent_types([(&index.agent_type_name, index.agent_type.clone())])?;
    Ok(Some((file, scene)))
}
