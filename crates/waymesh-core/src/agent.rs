//! The agent that a navmesh is baked for, and how finely.

use std::fmt;
use std::ops::RangeInclusive;

/// How a tile's ground is divided before it becomes polygons. All three cover the same ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Partition {
    /// Rooms and open spaces, parted at their narrows.
    #[default]
    Watershed,
    /// Regions that each row of cells crosses once.
    Monotone,
    /// The largest sheets that do not lie over themselves.
    Layers,
}

impl Partition {
    /// Every partition.
    pub const ALL: &'static [Self] = &[Self::Watershed, Self::Monotone, Self::Layers];

    /// The name used in flags and files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Watershed => "watershed",
            Self::Monotone => "monotone",
            Self::Layers => "layers",
        }
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The settings of a bake. Lengths are in the level's units.
///
/// Start from [`AgentType::default`] (a person, in metres) or [`AgentType::new`]. Give it another size with
/// [`with_radius`](Self::with_radius) and [`with_height`](Self::with_height), and assign the other fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentType {
    /// How far the navmesh keeps from walls and drops.
    pub radius: f32,
    /// The headroom that the agent needs.
    pub height: f32,
    /// Headroom is recorded up to this height, so that queries can name a taller agent. Zero records none.
    pub max_height: f32,
    /// The tallest step that the agent takes, up or down.
    pub max_climb: f32,
    /// The steepest ground that the agent walks on, in degrees.
    pub max_slope: f32,
    /// The side of a cell in plan view. Halving it makes a bake up to four times as slow.
    pub cell_size: f32,
    /// How closely the navmesh follows the ground's height. Less makes larger tiles on rough ground.
    pub cell_height: f32,
    /// The side of a tile, in cells. Small tiles rebuild sooner; large ones make fewer polygons.
    pub tile_size: u32,
    /// How the ground is divided before it becomes polygons.
    pub partition: Partition,
    /// Gaps in a floor up to this wide, as in a grate, count as floor. Zero bridges none.
    pub max_gap: f32,
    /// Islands smaller than this, in square units, are dropped.
    pub min_island_area: f32,
    /// Whether the inside of a closed, outward-facing mesh is solid, and so has no floor.
    pub fill_solids: bool,
}

impl Default for AgentType {
    fn default() -> Self {
        Self::new(0.5, 2.0)
    }
}

impl AgentType {
    /// The name of a scene's agent type, unless it names its own.
    pub const DEFAULT_NAME: &'static str = "humanoid";
    /// The largest [`tile_size`](Self::tile_size).
    pub const MAX_TILE_SIZE: u32 = 512;

    /// An agent of this size in any units, with the other settings in proportion.
    pub fn new(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            max_height: 0.0,
            max_climb: height / 5.0,
            max_slope: 45.0,
            cell_size: (radius / 2.0).max(height / 20.0),
            cell_height: height / 20.0,
            tile_size: 64,
            partition: Partition::default(),
            max_gap: 0.0,
            min_island_area: 9.0 * radius * radius,
            fill_solids: true,
        }
    }

    /// The same agent with another radius. The settings that derive from its size follow, as they do with
    /// `bake --radius`, but for those that have been given values of their own.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        self.resized(radius, self.height)
    }

    /// As [`with_radius`](Self::with_radius), for the height.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        self.resized(self.radius, height)
    }

    fn resized(&self, radius: f32, height: f32) -> Self {
        let (old, new) = (Self::new(self.radius, self.height), Self::new(radius, height));
        let follow = |get: fn(&Self) -> f32| get(if get(self) == get(&old) { &new } else { self });
        Self {
            radius,
            height,
            max_climb: follow(|it| it.max_climb),
            cell_size: follow(|it| it.cell_size),
            cell_height: follow(|it| it.cell_height),
            min_island_area: follow(|it| it.min_island_area),
            ..*self
        }
    }

    /// Checks every setting against its range.
    ///
    /// # Errors
    /// Names the first setting that is out of range, and the range.
    pub fn validate(&self) -> Result<(), SettingError> {
        const LENGTHS: RangeInclusive<f32> = 1e-6..=1e6;
        let tile_sizes = 8.0..=Self::MAX_TILE_SIZE as f32;
        check("height", self.height, LENGTHS, "")?;
        if self.max_height != 0.0 {
            let heights = self.height..=64.0 * self.height;
            check("max_height", self.max_height, heights, " (height to 64 times height), or 0")?;
        }
        check("radius", self.radius, 0.0..=*LENGTHS.end(), "")?;
        check("cell_size", self.cell_size, LENGTHS, "")?;
        check("radius", self.radius, 0.0..=64.0 * self.cell_size, " (64 times cell_size)")?;
        check(
            "cell_height",
            self.cell_height,
            self.height / 1000.0..=self.height / 2.0,
            " (half of height)",
        )?;
        check("max_climb", self.max_climb, 0.0..=0.9 * self.height, " (nine tenths of height)")?;
        check("max_slope", self.max_slope, 0.0..=89.0, " degrees")?;
        check("tile_size", self.tile_size as f32, tile_sizes, " cells")?;
        check("max_gap", self.max_gap, 0.0..=32.0 * self.cell_size, " (32 times cell_size)")?;
        check("min_island_area", self.min_island_area, 0.0..=1e14, "")
    }
}

fn check(
    setting: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
    remark: &'static str,
) -> Result<(), SettingError> {
    if range.contains(&value) { Ok(()) } else { Err(SettingError { setting, value, range, remark }) }
}

/// A setting outside its range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{setting} is {value}, but must be from {} to {}{remark}", range.start(), range.end())]
pub struct SettingError {
    setting: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
    remark: &'static str,
}

impl SettingError {
    /// The field of [`AgentType`] at fault.
    pub fn setting(&self) -> &'static str {
        self.setting
    }
}
