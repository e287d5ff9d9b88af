//! An agent type's settings, by the names that a scene file gives them.

use serde::Serialize;
use waymesh::AgentType;
use waymesh::import::AgentTypeOverrides;

#[derive(Serialize)]
pub struct SettingField {
    pub name: &'static str,
    /// As it was given, even if that failed to bake, or else as the level has it.
    pub value: String,
    /// Whether a flag or the page set it, and not the level.
    pub is_given: bool,
}

pub fn list(agent: &AgentType, given: &AgentTypeOverrides) -> Vec<SettingField> {
    macro_rules! each {
        ($($field:ident)*) => {
            vec![$(SettingField {
                name: stringify!($field),
                value: given.$field.unwrap_or(agent.$field).to_string(),
                is_given: given.$field.is_some(),
            }),*]
        };
    }
    each!(
        radius height max_height max_climb max_slope cell_size cell_height tile_size partition max_gap min_island_area
        fill_solids
    )
}
