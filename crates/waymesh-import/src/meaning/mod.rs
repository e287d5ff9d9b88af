//! What a level's things mean to navigation, as `docs/levels.md` describes it.

mod brushes;
mod builder;
mod maps;
mod movers;
mod objects;
mod rules;
mod terrain;
mod things;
mod travel;

use std::path::Path;

use waymesh_core::{Scene, UpAxis};

use crate::level::in_file;
use crate::map::Game;
use crate::{AgentTypeOverrides, ImportError, Level, Model};
use builder::Builder;
pub(crate) use builder::{Names, is_built_in_area};
pub(crate) use maps::level_of_maps;
use objects::Objects;
pub(crate) use rules::{Rule, RuleKeys};

/// The size of a game's player, in map units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Player {
    radius: f64,
    height: f64,
    climb: f64,
}

impl Player {
    fn of(game: Game) -> Self {
        let (radius, height) = match game {
            Game::Quake => (16.0, 56.0),
            Game::Quake3 => (15.0, 56.0),
            Game::HalfLife | Game::Source => (16.0, 72.0),
        };
        Self { radius, height, climb: 18.0 }
    }

    pub fn scaled(self, scale: f32) -> Self {
        let [radius, height, climb] = [self.radius, self.height, self.climb].map(|it| it * f64::from(scale));
        Self { radius, height, climb }
    }

    /// `given`, with the player's settings where it has none.
    pub fn complete(player: Option<Self>, given: AgentTypeOverrides) -> AgentTypeOverrides {
        let Some(player) = player else { return given };
        let radius = given.radius.unwrap_or(player.radius as f32);
        let height = given.height.unwrap_or(player.height as f32);
        // Doorways are built to fit the player closely, which takes finer cells than usual.
        let cell_size = given.cell_size.unwrap_or((radius / 4.0).max(height / 20.0));
        given.or(AgentTypeOverrides {
            radius: Some(radius),
            height: Some(height),
            max_climb: Some((player.climb as f32).min(height / 2.0)),
            // Players stand where the ground's normal rises by 0.7.
            max_slope: Some(45.6),
            cell_size: Some(cell_size),
            cell_height: Some(height / 28.0),
            max_gap: Some(radius.min(32.0 * cell_size)),
            ..AgentTypeOverrides::default()
        })
    }
}

/// `blank` brings the areas and layers that are known so far.
pub(crate) fn level_of_mesh(
    file: &Path,
    mesh: &Model,
    up: UpAxis,
    rules: &[Rule],
    blank: Scene,
) -> Result<Level, ImportError> {
    let scene = if rules.is_empty() && mesh.nodes.is_empty() {
        mesh.added_to(blank, up)
    } else {
        let mut builder = Builder::new(blank, up);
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
