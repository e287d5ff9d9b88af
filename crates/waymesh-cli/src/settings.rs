//! The flags that say how a level is baked.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use waymesh::import::{ImportError, Level, Overrides, read_level};
use waymesh::{AgentType, Partition, Scene, SettingError, UpAxis};

/// Lengths are in the level's units. A flag wins over a scene file, for every agent type. What is
/// left unset follows from the radius and the height. A .map or .vmf defaults to its game's player.
#[derive(clap::Args)]
#[command(next_help_heading = "Settings, in the level's units")]
pub struct Settings {
    /// The level's up axis [default: y, or z for .map and .vmf]
    #[arg(long, ignore_case = true, value_parser = up_axis())]
    up: Option<UpAxis>,
    /// How far the navmesh keeps from walls and drops [default: 0.5]
    #[arg(long, value_name = "LENGTH")]
    radius: Option<f32>,
    /// The headroom that the agent needs [default: 2]
    #[arg(long, value_name = "LENGTH")]
    height: Option<f32>,
    /// The tallest step [default: height / 5]
    #[arg(long, value_name = "LENGTH")]
    max_climb: Option<f32>,
    /// The steepest ground [default: 45]
    #[arg(long, value_name = "DEGREES")]
    max_slope: Option<f32>,
    /// The side of a cell; smaller is finer and slower [default: radius / 2, or height / 20 if more]
    #[arg(long, value_name = "LENGTH")]
    cell_size: Option<f32>,
    /// How closely the navmesh follows the ground's height [default: height / 20]
    #[arg(long, value_name = "LENGTH")]
    cell_height: Option<f32>,
    /// The side of a tile [default: 64]
    #[arg(long, value_name = "CELLS", value_parser = tile_size)]
    tile_size: Option<u32>,
    /// How the ground is divided before it becomes polygons [default: watershed]
    #[arg(long, ignore_case = true, value_parser = partition())]
    partition: Option<Partition>,
    /// Gaps in a floor up to this wide, as in a grate, count as floor [default: 0]
    #[arg(long, value_name = "LENGTH")]
    max_gap: Option<f32>,
    /// Smaller islands are dropped [default: 9 × radius²]
    #[arg(long, value_name = "AREA")]
    min_island_area: Option<f32>,
    /// Whether closed meshes are solid, with no floor inside [default: true]
    #[arg(long, value_name = "BOOL", action = clap::ArgAction::Set)]
    fill_solids: Option<bool>,
}

impl Settings {
    /// Reads a level of any format, with these settings in place of its own.
    pub fn read_level(&self, file: &Path) -> Result<Level> {
        read_level(file, &self.overrides()).map_err(|error| match error {
            ImportError::Override(error) => naming_its_flag(&error),
            error => error.into(),
        })
    }

    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.up = self.up;
        let agent = &mut overrides.agent_type;
        (agent.radius, agent.height) = (self.radius, self.height);
        (agent.max_climb, agent.max_slope) = (self.max_climb, self.max_slope);
        (agent.cell_size, agent.cell_height) = (self.cell_size, self.cell_height);
        (agent.tile_size, agent.partition) = (self.tile_size, self.partition);
        (agent.max_gap, agent.min_island_area) = (self.max_gap, self.min_island_area);
        agent.fill_solids = self.fill_solids;
        overrides
    }
}

/// A setting's fault, as that of its flag.
pub fn naming_its_flag(error: &SettingError) -> anyhow::Error {
    anyhow!("--{}: {error}", error.setting().replace('_', "-"))
}

/// Parses `--up`.
pub fn up_axis() -> impl TypedValueParser<Value = UpAxis> {
    let axis = |name: String| if name.eq_ignore_ascii_case("z") { UpAxis::Z } else { UpAxis::Y };
    PossibleValuesParser::new(["y", "z"]).map(axis)
}

fn tile_size(text: &str) -> Result<u32> {
    text.parse().map_err(|_| anyhow!("it must be a whole number from 8 to {}", AgentType::MAX_TILE_SIZE))
}

fn partition() -> impl TypedValueParser<Value = Partition> {
    let all = || Partition::ALL.iter().copied();
    let named = move |name: String| all().find(|known| name.eq_ignore_ascii_case(known.name()));
    PossibleValuesParser::new(all().map(Partition::name)).map(move |name| named(name).unwrap_or_default())
}

/// The scene's agent type called `name`, or else its first.
pub fn agent_type_in<'a>(scene: &'a Scene, name: Option<&str>) -> Result<&'a AgentType> {
    let found = scene.agent_types().find(|it| name.is_none_or(|name| name == it.0));
    found.map(|it| it.1).with_context(|| {
        let known: Vec<_> = scene.agent_types().map(|it| it.0).collect();
        format!("there is no agent type {:?}, only {known:?}", name.unwrap_or_default())
    })
}

/// Leaves the scene only the agent type called `name`.
pub fn keep_agent(scene: &mut Scene, name: &str) -> Result<()> {
    let agent = agent_type_in(scene, Some(name))?.clone();
    Ok(scene.set_agent_types([(name, agent)])?)
}
