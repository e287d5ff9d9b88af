//! What the user has asked to see. It stays as asked, even while it fails to bake.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use waymesh::UpAxis;
use waymesh::import::{AgentTypeOverrides, ImportError, Level, Overrides, read_level};

/// A level to view, and the settings to bake it with.
#[derive(Clone, Default)]
pub struct LevelSource {
    /// A level, a scene file, a baked folder or a `.waymesh` file.
    pub path: PathBuf,
    /// The up axis, in place of the level's own.
    pub up: Option<UpAxis>,
    /// The agent type on view, or `None` for the first.
    pub agent: Option<String>,
    /// The settings that the user has given to that type.
    pub given: AgentTypeOverrides,
    /// Those given to the other types, by name.
    pub given_to_others: BTreeMap<String, AgentTypeOverrides>,
    /// The radius of the agent for which the ground, paths and crowds are shown, if it is more than the baked one.
    pub radius: Option<f32>,
    /// Likewise its height.
    pub height: Option<f32>,
    /// Whether the ground that no seed point reaches is kept.
    pub keeps_unreachable: bool,
    /// Whether a baked folder is shown without the level that it came from.
    pub leaves_out_level: bool,
}

impl LevelSource {
    pub(crate) fn name(&self) -> String {
        file_name(&std::path::absolute(&self.path).unwrap_or_default())
    }

    pub(crate) fn read(&self) -> Result<Level, ImportError> {
        let mut overrides = Overrides::default();
        (overrides.up, overrides.agent_type) = (self.up, self.given);
        overrides.only_for = self.agent.clone();
        read_level(&self.path, &overrides)
    }

    /// Puts another agent type on view. Each keeps its own settings.
    pub(crate) fn choose_agent(&mut self, name: &str) {
        if let Some(earlier) = self.agent.replace(name.into()) {
            self.given_to_others.insert(earlier, self.given);
        }
        self.given = self.given_to_others.remove(name).unwrap_or_default();
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
