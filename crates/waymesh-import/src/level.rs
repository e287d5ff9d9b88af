//! From a level file of any kind to a scene.

use std::path::{Path, PathBuf};

use waymesh_core::{AgentType, Scene, SceneError, SettingError, UpAxis, Vec3};

use crate::file::Format;
use crate::map::MapSet;
use crate::meaning::{Player, Rule, level_of_maps, level_of_mesh};
use crate::tracking::track;
use crate::{AgentTypeOverrides, ImportError, read_model_with, scene_file, up_axis};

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
    /// The points that a scene file says must connect.
    pub connections: Vec<Connection>,
    /// Whom its brushes were built for, if it has any.
    pub(crate) player: Option<Player>,
    /// The radius that suits it, if it is 2D.
    pub(crate) radius_in_2d: Option<f32>,
}

impl Level {
    /// A level in pixels that was read from `file` alone.
    #[cfg(any(feature = "image", feature = "tiled"))]
    pub(crate) fn in_2d(
        file: &Path,
        up: Option<UpAxis>,
        mut scene: Scene,
        radius: f32,
    ) -> Result<Self, ImportError> {
        if up == Some(UpAxis::Z) {
            return Err(ImportError::invalid(
                file,
                "a 2D level is in pixels, with y down; leave the up axis unset",
            ));
        }
        scene.set_axes(waymesh_core::Axes::PIXELS);
        Ok(Self { scene, files: vec![file.into()], radius_in_2d: Some(radius), ..Self::default() })
    }

    /// The agent type with these settings, and those that suit the level where it has none.
    pub(crate) fn agent_type(&self, given: AgentTypeOverrides) -> Result<AgentType, SettingError> {
        Player::complete(self.player, self.radius_in_2d.map_or(given, |radius| given.in_2d(radius))).resolve()
    }
}

/// Two Y-up points with a path from the first to the second, in a sound level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Connection {
    /// What messages call it. It may be empty.
    pub name: String,
    /// The start.
    pub from: Vec3,
    /// The goal.
    pub to: Vec3,
    /// Whether there must be a path back as well.
    pub bidirectional: bool,
    /// The name of the one agent type for which it must hold, or `None` for all.
    pub agent_type: Option<String>,
    /// Its line in the scene file.
    pub line: u32,
}

/// Settings that win over a level's own, as the command line's flags do.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// The level's up axis.
    pub up: Option<UpAxis>,
    /// For every agent type, unless `only_for` names one.
    pub agent_type: AgentTypeOverrides,
    /// The name of the one agent type that takes those settings.
    pub only_for: Option<String>,
}

impl Overrides {
    /// Those for the agent type called `name`.
    pub(crate) fn for_agent(&self, name: &str) -> AgentTypeOverrides {
        let applies = self.only_for.as_ref().is_none_or(|only| only == name);
        if applies { self.agent_type } else { AgentTypeOverrides::default() }
    }
}

/// Reads a scene file (`.toml`) with all that it names, or one level file of any format that this build has.
///
/// # Errors
/// A file cannot be read or is malformed, or an override is out of range.
pub fn read_level(file: impl AsRef<Path>, overrides: &Overrides) -> Result<Level, ImportError> {
    let file = file.as_ref();
    track(file);
    let mut level = match scene_file::is_named_as_one(file) {
        true => scene_file::read(file, overrides)?,
        false => read_alone(file, overrides)?,
    };
    if level.player.is_some() && level.scene.seeds().is_empty() {
        let warning = "there is no player spawn or seed point, so the ground outside the level is kept";
        level.warnings.push(format!("{}: {warning}", file.display()));
    }
    let doubt = level.player.is_none().then(|| up_axis::doubt_of(&level.scene)).flatten();
    level.warnings.extend(doubt.map(|doubt| format!("{}: {doubt}", file.display())));
    Ok(level)
}

fn read_alone(file: &Path, overrides: &Overrides) -> Result<Level, ImportError> {
    let mut level = read_geometry(file, overrides.up, &[], Scene::new())?;
    let agent = level.agent_type(overrides.for_agent(AgentType::DEFAULT_NAME))?;
    level.scene.set_agent_types([(AgentType::DEFAULT_NAME, agent)]).map_err(in_file(file))?;
    Ok(level)
}

/// Reads a file of any format but the scene file's. `up` is `None` unless the user gave it, and `blank`
/// brings the areas and layers that are known so far.
pub(crate) fn read_geometry(
    file: &Path,
    up: Option<UpAxis>,
    rules: &[Rule],
    blank: Scene,
) -> Result<Level, ImportError> {
    match Format::of(file)? {
        Format::Brushes(_) if up == Some(UpAxis::Y) => {
            let message = "levels of brushes always have z up; leave the up axis unset".into();
            Err(ImportError::Invalid { file: file.into(), message })
        }
        Format::Brushes(syntax) => level_of_maps(&MapSet::read(file, syntax)?, rules, blank),
        #[cfg(feature = "image")]
        Format::Image => crate::image::level_of(file, up, blank),
        #[cfg(feature = "tiled")]
        Format::Tiled => crate::meaning::level_of_tiled(file, up, rules, blank),
        format if format.is_a_mesh() => {
            let (mesh, up) = read_model_with(file, up)?;
            level_of_mesh(file, &mesh, up, rules, blank)
        }
        format => Err(format.lacking(file)),
    }
}

pub(crate) fn in_file(file: &Path) -> impl Fn(SceneError) -> ImportError {
    |cause| ImportError::Refused { file: file.into(), cause }
}
