//! An agent type as people give it: only the settings that they care about.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::{AgentType, Partition, SettingError};

/// Some of the fields of an [`AgentType`]. Those left unset follow from the radius and the height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of settings, such as [agents.humanoid]")]
#[non_exhaustive]
#[allow(missing_docs, reason = "AgentType describes the fields")]
pub struct AgentTypeOverrides {
    pub radius: Option<f32>,
    pub height: Option<f32>,
    pub max_height: Option<f32>,
    pub max_climb: Option<f32>,
    pub max_slope: Option<f32>,
    pub cell_size: Option<f32>,
    pub cell_height: Option<f32>,
    pub tile_size: Option<u32>,
    #[serde(default, deserialize_with = "partition")]
    pub partition: Option<Partition>,
    pub max_gap: Option<f32>,
    pub min_island_area: Option<f32>,
    pub fill_solids: Option<bool>,
}

impl AgentTypeOverrides {
    /// These settings, with those of `other` where they are unset.
    pub fn or(self, other: Self) -> Self {
        Self {
            radius: self.radius.or(other.radius),
            height: self.height.or(other.height),
            max_height: self.max_height.or(other.max_height),
            max_climb: self.max_climb.or(other.max_climb),
            max_slope: self.max_slope.or(other.max_slope),
            cell_size: self.cell_size.or(other.cell_size),
            cell_height: self.cell_height.or(other.cell_height),
            tile_size: self.tile_size.or(other.tile_size),
            partition: self.partition.or(other.partition),
            max_gap: self.max_gap.or(other.max_gap),
            min_island_area: self.min_island_area.or(other.min_island_area),
            fill_solids: self.fill_solids.or(other.fill_solids),
        }
    }

    /// These settings, with what suits a 2D level where they are unset: this radius, a height in proportion, and no climbing.
    pub fn in_2d(self, radius: f32) -> Self {
        let own = self.radius.unwrap_or(radius);
        let height = 4.0 * if own > 0.0 { own } else { radius };
        self.or(Self { radius: Some(own), height: Some(height), max_climb: Some(0.0), ..Self::default() })
    }

    /// The whole agent type.
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn resolve(&self) -> Result<AgentType, SettingError> {
        let usual = AgentType::default();
        let mut agent =
            AgentType::new(self.radius.unwrap_or(usual.radius), self.height.unwrap_or(usual.height));
        agent.max_height = self.max_height.unwrap_or(agent.max_height);
        agent.max_climb = self.max_climb.unwrap_or(agent.max_climb);
        agent.max_slope = self.max_slope.unwrap_or(agent.max_slope);
        agent.cell_size = self.cell_size.unwrap_or(agent.cell_size);
        agent.cell_height = self.cell_height.unwrap_or(agent.cell_height);
        agent.tile_size = self.tile_size.unwrap_or(agent.tile_size);
        agent.partition = self.partition.unwrap_or(agent.partition);
        agent.max_gap = self.max_gap.unwrap_or(agent.max_gap);
        agent.min_island_area = self.min_island_area.unwrap_or(agent.min_island_area);
        agent.fill_solids = self.fill_solids.unwrap_or(agent.fill_solids);
        agent.validate().map(|()| agent)
    }
}

impl From<&AgentType> for AgentTypeOverrides {
    /// With every field set.
    fn from(agent: &AgentType) -> Self {
        Self {
            radius: Some(agent.radius),
            height: Some(agent.height),
            max_height: Some(agent.max_height),
            max_climb: Some(agent.max_climb),
            max_slope: Some(agent.max_slope),
            cell_size: Some(agent.cell_size),
            cell_height: Some(agent.cell_height),
            tile_size: Some(agent.tile_size),
            partition: Some(agent.partition),
            max_gap: Some(agent.max_gap),
            min_island_area: Some(agent.min_island_area),
            fill_solids: Some(agent.fill_solids),
        }
    }
}

fn partition<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Partition>, D::Error> {
    let name = String::deserialize(source)?;
    let found = Partition::ALL.iter().find(|known| name.eq_ignore_ascii_case(known.name()));
    found
        .copied()
        .map(Some)
        .ok_or_else(|| D::Error::unknown_variant(&name, &["watershed", "monotone", "layers"]))
}
