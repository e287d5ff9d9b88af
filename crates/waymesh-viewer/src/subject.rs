//! What is being viewed: a level that is baked here, or a folder that was baked before.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use waymesh::import::{Level, Overrides, read_level};
use waymesh::query::{NavMesh, Query};
use waymesh::world::World;
use waymesh::{AgentType, Build, Index, Scene, Store, Vec3};
use waymesh_build::Sources;

use crate::source::{LevelSource, file_name};

pub struct Subject {
    /// That of its file or folder.
    pub name: String,
    /// The level's file, and its scene with the one agent type. A folder has them only while the level
    /// is as it was baked.
    pub level: Option<(PathBuf, Scene)>,
    pub world: World,
    /// The agent type on view.
    pub agent: String,
    pub agent_types: Vec<(String, AgentType)>,
    pub warnings: Vec<String>,
    /// Why the navmesh is empty, if it is.
    pub failure: Option<anyhow::Error>,
    pub bake_time: Option<Duration>,
    /// The outermost points, once they have been found.
    pub outline: OnceCell<Vec<Vec3>>,
    /// Whether it was baked before, so that its settings cannot be changed.
    pub is_folder: bool,
    /// The radius and height that the user has asked for.
    size: [Option<f32>; 2],
}

impl Subject {
    /// The navmesh may be empty, so that the user can see the level and mend the settings.
    pub fn of_level(source: &LevelSource, level: Level) -> Result<Self> {
        let (Level { mut scene, mut warnings, .. }, name) = (level, source.name());
        let agent_types: Vec<_> = scene.agent_types().map(|it| (it.0.to_owned(), it.1.clone())).collect();
        let agent = source.agent.as_ref().unwrap_or(&agent_types[0].0).clone();
        let chosen = agent_types.iter().find(|it| it.0 == agent).with_context(|| {
            let known: Vec<_> = agent_types.iter().map(|it| &it.0).collect();
            format!("{name}: there is no agent type {agent:?}, only {known:?}")
        })?;
        scene.set_agent_types([chosen.clone()])?;
        if source.keeps_unreachable {
            scene.clear_seeds();
        }

        let (world, bake_time, failure) = match bake(&scene) {
            Ok((world, time, more)) => {
                warnings.extend(more.iter().map(|warning| format!("{name}: {warning}")));
                (world, Some(time), None)
            }
            Err(failure) => (World::new(&scene).context(name.clone())?, None, Some(failure.context(name))),
        };
        let level = Some((source.path.clone(), scene));
        Ok(Self { level, agent_types, warnings, failure, bake_time, ..Self::new(source, world, agent) })
    }

    pub fn of_folder(source: &LevelSource) -> Result<Self> {
        let store = Store::open_all(&source.path)?;
        let index = store.index(source.agent.as_deref())?.clone();
        let level = if source.leaves_out_level { Ok(None) } else { level_of(&store, &index) };
        let (level, warnings) = match level {
            Ok(level) => (level, Vec::new()),
            Err(cause) => (None, vec![format!("the level is not shown: {cause:#}")]),
        };
        Ok(Self {
            level,
            warnings,
            is_folder: true,
            ..Self::new(source, load(store)?, index.agent_type_name)
        })
    }

    /// The file of a baked level that every bake or export replaces.
    pub fn committed_file(source: &LevelSource) -> PathBuf {
        if source.path.is_dir() { source.path.join(Index::FILE_NAME) } else { source.path.clone() }
    }

    fn new(source: &LevelSource, world: World, agent: String) -> Self {
        let agent_types = world.navmeshes().map(|it| (it.0.to_owned(), it.1.agent_type().clone())).collect();
        let (level, warnings, failure, bake_time, outline, is_folder) = Default::default();
        let name = source.name();
        let size = [source.radius, source.height];
        Self {
            name,
            level,
            world,
            agent,
            agent_types,
            warnings,
            failure,
            bake_time,
            outline,
            is_folder,
            size,
        }
    }

    pub fn navmesh(&self) -> &NavMesh {
        self.world.navmesh_for(&self.agent).unwrap_or(self.world.navmesh())
    }

    pub fn resize(&mut self, source: &LevelSource) {
        self.size = [source.radius, source.height];
    }

    /// For the size that was asked for, or the nearest that this bake serves.
    pub fn query(&self) -> Query<'_> {
        let (navmesh, mut query) = (self.navmesh(), self.navmesh().query());
        let [radius, height] = self.size.map(|size| size.unwrap_or(0.0));
        let radius = radius.max(navmesh.agent_type().radius).min(navmesh.max_radius());
        _ = query.set_size(radius, height.max(navmesh.agent_type().height).min(navmesh.max_height()));
        query
    }

    /// The ground that an agent of that size fits on, if it is larger than the baked one.
    pub fn ground_that_fits(&self) -> Result<Option<NavMesh>> {
        let (query, baked) = (self.query(), self.navmesh().agent_type());
        let is_larger = (query.radius(), query.height()) != (baked.radius, baked.height);
        Ok(is_larger.then(|| query.navmesh_that_fits()).transpose()?)
    }

    pub fn agent_type(&self, name: &str) -> Option<&AgentType> {
        self.agent_types.iter().find(|it| it.0 == name).map(|it| &it.1)
    }
}

/// As `waymesh bake` does. Gives the time that it took, and its warnings.
fn bake(scene: &Scene) -> Result<(World, Duration, Vec<String>)> {
    let mut build = Build::new(scene)?;
    build.skip_tables();
    Ok((load(build.run_in_memory(true)?)?, build.time, build.warnings))
}

fn load(store: Store) -> Result<World> {
    let mut world = World::from_store(store)?;
    world.finish()?;
    Ok(world)
}

/// The level that `index` was baked from. An import has none.
fn level_of(store: &Store, index: &Index) -> Result<Option<(PathBuf, Scene)>> {
    let sources = Sources::of(store)?;
    let Some(file) = sources.paths().next().map(Path::to_owned) else { return Ok(None) };
    anyhow::ensure!(file.is_file(), "{} is not where it was", file_name(&file));
    if let Some(changed) = sources.changed().first() {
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
