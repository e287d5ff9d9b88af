//! The tables and keys of a scene file, as it is written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::values::{Axis, PlanPoint, Rotation, Scale, ScenePoint};
use crate::AgentTypeOverrides;
use crate::meaning::RuleKeys;

pub(super) type SpannedText = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SceneKeys {
    pub up: Option<Axis>,
    pub seeds: Vec<ScenePoint>,
    pub agents: BTreeMap<SpannedText, AgentTypeOverrides>,
    pub areas: BTreeMap<SpannedText, AreaKeys>,
    pub rules: Vec<Spanned<RuleKeys>>,
    pub meshes: Vec<Spanned<MeshKeys>>,
    #[cfg(feature = "image")]
    pub terrains: Vec<Spanned<super::terrains::TerrainKeys>>,
    #[cfg(not(feature = "image"))]
    pub terrains: Vec<serde::de::IgnoredAny>,
    pub placements: Vec<Spanned<PlacementKeys>>,
    pub obstacles: Vec<Spanned<SolidKeys>>,
    pub volumes: Vec<Spanned<SolidKeys>>,
    pub gates: Vec<Spanned<SolidKeys>>,
    pub links: Vec<Spanned<LinkKeys>>,
    pub connections: Vec<Spanned<ConnectionKeys>>,
    pub generated_links: Option<Spanned<GeneratedLinkKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, such as { cost = 5 }")]
pub(super) struct AreaKeys {
    pub cost: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[meshes]] table")]
pub(super) struct MeshKeys {
    pub file: SpannedText,
    pub name: Option<String>,
    pub up: Option<Axis>,
    pub position: Option<ScenePoint>,
    pub rotation: Option<Spanned<Rotation>>,
    pub scale: Option<Spanned<Scale>>,
    pub area: Option<SpannedText>,
    pub layer: Option<SpannedText>,
    #[serde(default)]
    pub dynamic: bool,
    pub placed: Option<Spanned<bool>>,
    #[serde(default)]
    pub removable: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[placements]] table")]
pub(super) struct PlacementKeys {
    pub prefab: SpannedText,
    pub name: Option<String>,
    pub position: Option<ScenePoint>,
    pub rotation: Option<Spanned<Rotation>>,
    pub area: Option<SpannedText>,
    pub layer: Option<SpannedText>,
    #[serde(default)]
    pub stops: Vec<ScenePoint>,
    pub footprint: Option<Spanned<SolidKeys>>,
}

/// An obstacle, volume, gate or footprint. Each refuses the keys that are only for the others.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a shape")]
pub(super) struct SolidKeys {
    pub name: Option<SpannedText>,
    pub shape: Option<SpannedText>,
    pub center: Option<ScenePoint>,
    pub rotation: Option<Spanned<Rotation>>,
    pub size: Option<ScenePoint>,
    pub radius: Option<Spanned<f32>>,
    pub height: Option<Spanned<f32>>,
    pub points: Option<Spanned<Vec<ScenePoint>>>,
    pub outline: Option<Spanned<Vec<PlanPoint>>>,
    pub layer: Option<SpannedText>,
    pub area: Option<SpannedText>,
    pub open: Option<Spanned<bool>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[links]] table")]
pub(super) struct LinkKeys {
    pub start: ScenePoint,
    pub end: ScenePoint,
    #[serde(default)]
    pub width: f32,
    pub bidirectional: Option<bool>,
    pub area: Option<SpannedText>,
    pub cost: Option<f32>,
    #[serde(default)]
    pub id: u64,
    pub start_layer: Option<SpannedText>,
    pub end_layer: Option<SpannedText>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [generated_links] table")]
pub(super) struct GeneratedLinkKeys {
    pub max_drop: Option<f32>,
    pub max_jump_up: Option<f32>,
    pub max_jump_distance: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[connections]] table")]
pub(super) struct ConnectionKeys {
    #[serde(default)]
    pub name: String,
    pub from: ScenePoint,
    pub to: ScenePoint,
    #[serde(default)]
    pub bidirectional: bool,
    pub agent: Option<SpannedText>,
}
