//! What a level's things mean to navigation, as `docs/levels.md` describes it.

mod brushes;
mod builder;
mod keys;
mod ladders;
mod maps;
mod movers;
mod objects;
mod player;
mod rules;
mod targets;
mod terrain;
mod things;
#[cfg(feature = "tiled")]
mod tiled;
mod travel;
mod warnings;

use std::path::Path;

use waymesh_core::{Scene, UpAxis};

use crate::level::in_file;
use crate::{ImportError, Level, Model};
use builder::SceneBuilder;
#[cfg(feature = "image")]
pub(crate) use builder::area_in;
pub(crate) use builder::{Names, is_built_in_area};
pub(crate) use maps::level_of_maps;
use objects::Objects;
pub(crate) use player::Player;
pub(crate) use rules::{Rule, RuleKeys};
#[cfg(feature = "tiled")]
pub(crate) use tiled::level_of_tiled;

/// `blank` brings the areas and layers that are known so far.
pub(crate) fn level_of_mesh(
    file: &Path,
    mesh: &Model,
    up: UpAxis,
    rules: &[Rule],
    blank: Scene,
) -> Result<Level, ImportError> {
    let scene = if rules.is_empty() && mesh.nodes.is_empty() && !mesh.is_double_sided {
        mesh.added_to(blank, up)
    } else {
        let mut builder = SceneBuilder::new(blank, up);
        let added = Objects { mesh, rules, builder: &mut builder }.add_all();
        added.map_err(|message| ImportError::Invalid { file: file.into(), message })?;
        builder.finish()
    };
    Ok(Level {
        scene: scene.map_err(in_file(file))?,
        warnings: mesh.warnings().iter().map(|warning| warning.in_file(file)).collect(),
        files: [file.into()].into_iter().chain(mesh.sources.iter().cloned()).collect(),
        ..Level::default()
    })
}
