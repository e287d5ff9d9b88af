//! The flags that say how a level is baked.

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use waymesh::{AgentType, Partition, UpAxis};

/// Lengths are in the level's units. What is left unset follows from the radius and the height.
#[derive(clap::Args)]
#[command(next_help_heading = "Settings, in the level's units")]
pub struct Settings {
    /// The level's up axis
    #[arg(long, default_value = "y", ignore_case = true, value_parser = up_axis())]
    pub up: UpAxis,
    /// How far the navmesh keeps from walls and drops
    #[arg(long, value_name = "LENGTH", default_value_t = AgentType::default().radius)]
    radius: f32,
    /// The headroom that the agent needs
    #[arg(long, value_name = "LENGTH", default_value_t = AgentType::default().height)]
    height: f32,
    /// The tallest step [default: height / 5]
    #[arg(long, value_name = "LENGTH")]
    max_climb: Option<f32>,
    /// The steepest ground
    #[arg(long, value_name = "DEGREES", default_value_t = AgentType::default().max_slope)]
    max_slope: f32,
    /// The side of a cell; smaller is finer and slower [default: radius / 2, or height / 20 if more]
    #[arg(long, value_name = "LENGTH")]
    cell_size: Option<f32>,
    /// How closely the navmesh follows the ground's height [default: height / 20]
    #[arg(long, value_name = "LENGTH")]
    cell_height: Option<f32>,
    /// The side of a tile
    #[arg(long, value_name = "CELLS", value_parser = tile_size, default_value_t = AgentType::default().tile_size)]
    tile_size: u32,
    /// How the ground is divided before it becomes polygons
    #[arg(long, default_value_t, ignore_case = true, value_parser = partition())]
    partition: Partition,
    /// Gaps in a floor up to this wide, as in a grate, count as floor
    #[arg(long, value_name = "LENGTH", default_value_t = AgentType::default().max_gap)]
    max_gap: f32,
    /// Smaller islands are dropped [default: 9 × radius²]
    #[arg(long, value_name = "AREA")]
    min_island_area: Option<f32>,
    /// Whether closed meshes are solid, with no floor inside
    #[arg(long, value_name = "BOOL", action = clap::ArgAction::Set)]
    #[arg(default_value_t = AgentType::default().fill_solids)]
    fill_solids: bool,
}

impl Settings {
    pub fn agent(&self) -> Result<AgentType> {
        let mut agent = AgentType::new(self.radius, self.height);
        agent.max_climb = self.max_climb.unwrap_or(agent.max_climb);
        agent.max_slope = self.max_slope;
        agent.cell_size = self.cell_size.unwrap_or(agent.cell_size);
        agent.cell_height = self.cell_height.unwrap_or(agent.cell_height);
        agent.tile_size = self.tile_size;
        agent.partition = self.partition;
        agent.max_gap = self.max_gap;
        agent.min_island_area = self.min_island_area.unwrap_or(agent.min_island_area);
        agent.fill_solids = self.fill_solids;
        checked(agent)
    }
}

/// The agent, or an error that names the flag that is out of range.
pub fn checked(agent: AgentType) -> Result<AgentType> {
    agent.validate().map_err(|error| anyhow!("--{}: {error}", error.setting().replace('_', "-")))?;
    Ok(agent)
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
