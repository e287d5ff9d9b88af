//! The flags that say how a level is baked.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use waymesh::import::{ImportError, Level, Overrides, read_level};
use waymesh::{AgentType, Index, Partition, Scene, SettingError, UpAxis};

use crate::agent_size::AgentSize;

/// Lengths are in the level's units. A flag wins over a scene file, for every agent type. What is
/// left unset follows from the radius and the height. A .map or .vmf defaults to its game's player, and a
/// Tiled map to a radius of a quarter of a tile.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Settings, in the level's units")]
pub struct Settings {
    /// The level's up axis [default: y, or z for .map and .vmf, or by its shape for .stl and .ply]
    #[arg(long, ignore_case = true, value_parser = up_axis())]
    up: Option<UpAxis>,
    /// How far the navmesh keeps from walls and drops [default: 0.5]
    #[arg(long, value_name = "LENGTH")]
    radius: Option<f32>,
    /// The headroom that the agent needs [default: 2]
    #[arg(long, value_name = "LENGTH")]
    height: Option<f32>,
    /// Record headroom up to this height, for queries by taller agents [default: 0, for none]
    #[arg(long, value_name = "LENGTH")]
    max_height: Option<f32>,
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

    /// The radius and the height, if nothing else is given.
    pub fn only_size(&self) -> Option<AgentSize> {
        let (radius, height) = (self.radius, self.height);
        (*self == Self { radius, height, ..Self::default() }).then_some(AgentSize { radius, height })
    }

    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.up = self.up;
        let agent = &mut overrides.agent_type;
        (agent.radius, agent.height, agent.max_height) = (self.radius, self.height, self.max_height);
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

/// Leaves the scene its agent type called `name`, and the others that are already `baked`, with the
/// settings that they have there. They take the scene's order, as in a bake of them all.
pub fn keep_agent_and_baked(scene: &mut Scene, name: &str, baked: &[Index]) -> Result<()> {
    let others = baked.iter().map(|index| (index.agent_type_name.as_str(), &index.agent_type));
    let all = others.filter(|other| other.0 != name).chain([(name, agent_type_in(scene, Some(name))?)]);
    let mut kept: Vec<_> = all.map(|(name, agent)| (name, agent.clone())).collect();
    kept.sort_by_key(|(name, _)| scene.agent_types().position(|it| it.0 == *name).unwrap_or(usize::MAX));
    Ok(scene.set_agent_types(kept)?)
}

/// The settings of a baked agent type, as reports name them.
#[derive(Serialize)]
pub struct BakedSettings {
    pub radius: f32,
    pub height: f32,
    pub max_height: f32,
    pub max_climb: f32,
    pub max_slope: f32,
    pub cell_size: f32,
    pub cell_height: f32,
    pub tile_size: u32,
    pub partition: &'static str,
    pub max_gap: f32,
    pub min_island_area: f32,
    pub fill_solids: bool,
    pub up: &'static str,
    #[serde(skip)]
    pub dimensions: usize,
}

impl BakedSettings {
    pub fn of(index @ Index { agent_type: agent, up, .. }: &Index) -> Self {
        Self {
            radius: agent.radius,
            height: agent.height,
            max_height: agent.max_height,
            max_climb: agent.max_climb,
            max_slope: agent.max_slope,
            cell_size: agent.cell_size,
            cell_height: agent.cell_height,
            tile_size: agent.tile_size,
            partition: agent.partition.name(),
            max_gap: agent.max_gap,
            min_island_area: agent.min_island_area,
            fill_solids: agent.fill_solids,
            up: if *up == UpAxis::Z { "z" } else { "y" },
            dimensions: index.axes().dimensions(),
        }
    }
}
