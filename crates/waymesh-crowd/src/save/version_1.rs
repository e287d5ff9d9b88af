//! Saved crowds of format 1.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use waymesh_core::{AgentType, Area, FormatError, codec};
use waymesh_query::Quality;
use waymesh_query::save::SavedSpot;

use super::plain;
use crate::controller::AgentOrder;
use crate::{AgentId, AgentSettings, Avoidance};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCrowd {
    internals_revision: u32,
    fingerprints: Vec<u64>,
    clock: f64,
    budget: u64,
    agents: Vec<SavedAgent>,
    vacated: Vec<AgentId>,
    internals: Vec<u8>,
}

impl codec::Body for SavedCrowd {
    const MAGIC: [u8; 4] = *b"WAYA";
    const KIND: &'static str = "crowd";
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    id: AgentId,
    agent_type: usize,
    /// From `radius` to `stopping_distance`.
    numbers: [f32; 7],
    avoidance: Avoidance,
    priority: u8,
    switches: [bool; 3],
    patience: f32,
    area_mask: u64,
    #[serde(with = "plain")]
    area_costs: Vec<(Area, f32)>,
    #[serde(with = "plain")]
    path_quality: Quality,
    position: SavedSpot,
    goal: SavedSpot,
    #[serde(with = "plain")]
    facing: Vec2,
    order: AgentOrder,
    is_stopped: bool,
}

pub(super) fn open(file: &[u8]) -> Result<super::SavedCrowd, FormatError> {
    let SavedCrowd { fingerprints, clock, budget, agents, vacated, .. } = codec::open(file)?;
    let agents = agents.into_iter().map(SavedAgent::upgraded).collect();
    let (internals_revision, internals, filters, groups) = Default::default();
    Ok(super::SavedCrowd {
        internals_revision,
        fingerprints,
        clock,
        budget,
        agents,
        vacated,
        internals,
        filters,
        groups,
    })
}

impl SavedAgent {
    fn upgraded(self) -> super::SavedAgent {
        let mut it = AgentSettings::new(&AgentType::default());
        [
            it.radius,
            it.height,
            it.base_offset,
            it.max_speed,
            it.max_acceleration,
            it.turn_rate,
            it.stopping_distance,
        ] = self.numbers;
        [it.makes_way, it.auto_move, it.auto_cross] = self.switches;
        (it.agent_type, it.avoidance, it.priority, it.patience) =
            (self.agent_type, self.avoidance, self.priority, self.patience);
        (it.area_mask, it.area_costs, it.path_quality) = (self.area_mask, self.area_costs, self.path_quality);
        let Self { id, position, goal, facing, order, is_stopped, .. } = self;
        super::SavedAgent {
            id,
            settings: it,
            position,
            goal,
            facing,
            order,
            is_stopped,
            distance: 0.0,
            rest_facing: None,
        }
    }
}
