//! An agent type's settings, by the names that a scene file gives them.

use serde::Serialize;
use waymesh::AgentType;
use waymesh::import::AgentTypeOverrides;

#[derive(Serialize)]
pub struct Setting {
    pub name: &'static str,
    pub value: String,
    /// Whether a flag or the page set it, and not the level.
    pub is_given: bool,
}

pub fn list(agent: &AgentType, given: &AgentTypeOverrides) -> Vec<Setting> {
    macro_rules! each {
        ($($field:ident)*) => {
            vec![$(Setting {
                name: stringify!($field),
                value: agent.$field.to_string(),
                is_given: given.$field.is_some(),
            }),*]
        };
    }
    each!(
        radius height max_climb max_slope cell_size cell_height tile_size partition max_gap min_island_area
        fill_solids
    )
}
