//! From a level file of any kind to a scene.

use std::path::{Path, PathBuf};

use waymesh_core::{AgentType, Scene, SceneError, UpAxis};

use crate::{AgentSettings, ImportError, read_mesh, scene_file};

/// A level that has been read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Level {
    /// What there is to bake.
    pub scene: Scene,
    /// What was left out that its author may have meant to count, each with its file and line.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// Settings that win over a level's own, as the command line's flags do.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// The level's up axis.
    pub up: Option<UpAxis>,
    /// For every agent type.
    pub agent: AgentSettings,
}

/// Reads a scene file (`.toml`) with all that it names, or a single file of geometry.
///
/// # Errors
/// A file cannot be read or is malformed, or an override is out of range.
pub fn read_level(file: impl AsRef<Path>, overrides: &Overrides) -> Result<Level, ImportError> {
    let file = file.as_ref();
    if scene_file::is_named_as_one(file) {
        return scene_file::read(file, overrides);
    }
    let agent = overrides.agent.resolve()?;
    let mut level = read_geometry(file, overrides.up)?;
    level.scene.set_agents([(AgentType::DEFAULT_NAME, agent)]).map_err(in_file(file))?;
    Ok(level)
}

/// Reads a file of any format but the scene file's. `up` is `None` unless the user gave it.
pub(crate) fn read_geometry(file: &Path, up: Option<UpAxis>) -> Result<Level, ImportError> {
    let mesh = read_mesh(file)?;
    let warnings =
        mesh.warnings().iter().map(|it| format!("{}:{}: {}", file.display(), it.line(), it.message()));
    let scene = mesh.to_scene(up.unwrap_or_default()).map_err(in_file(file))?;
    Ok(Level { scene, warnings: warnings.collect(), files: vec![file.into()] })
}

fn in_file(file: &Path) -> impl Fn(SceneError) -> ImportError {
    |cause| ImportError::Refused { file: file.into(), cause }
}
