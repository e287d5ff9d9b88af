//! The settings of a bake.

use waymesh::{AgentType, Partition};

use crate::arguments::{choose, read, write};
use crate::status::{Outcome, WmStatus, guard};

pub type WmPartition = u32;
pub const WM_PARTITION_WATERSHED: WmPartition = 0;
pub const WM_PARTITION_MONOTONE: WmPartition = 1;
pub const WM_PARTITION_LAYERS: WmPartition = 2;

const PARTITIONS: [Partition; 3] = [Partition::Watershed, Partition::Monotone, Partition::Layers];

/// What a navmesh is baked for, in the level's units. docs/settings.md has each field's range.
#[repr(C)]
pub struct WmAgentType {
    pub size: usize,
    pub radius: f32,
    pub height: f32,
    pub max_climb: f32,
    /// In degrees.
    pub max_slope: f32,
    pub cell_size: f32,
    pub cell_height: f32,
    /// In cells.
    pub tile_size: u32,
    pub partition: WmPartition,
    pub max_gap: f32,
    pub min_island_area: f32,
    pub fill_solids: bool,
    /// Padding in the first release, and so never read.
    pub reserved: [u8; 7],
    /// Headroom is recorded up to this height. Zero records none.
    pub max_height: f32,
}

impl WmAgentType {
    fn new(size: usize, radius: f32, height: f32) -> Self {
        let AgentType {
            max_climb,
            max_slope,
            cell_size,
            cell_height,
            tile_size,
            max_gap,
            min_island_area,
            fill_solids,
            ..
        } = AgentType::new(radius, height);
        let partition = WM_PARTITION_WATERSHED;
        Self {
            size,
            radius,
            height,
            max_climb,
            max_slope,
            cell_size,
            cell_height,
            tile_size,
            partition,
            max_gap,
            min_island_area,
            fill_solids,
            reserved: [0; 7],
            max_height: 0.0,
        }
    }

    pub(super) unsafe fn read(given: *const Self) -> Outcome<AgentType> {
        let mut agent = AgentType::default();
        let given = unsafe { read(given, Self::new(0, agent.radius, agent.height)) }?;
        Self {
            radius: agent.radius,
            height: agent.height,
            max_climb: agent.max_climb,
            max_slope: agent.max_slope,
            cell_size: agent.cell_size,
            cell_height: agent.cell_height,
            tile_size: agent.tile_size,
            max_gap: agent.max_gap,
            min_island_area: agent.min_island_area,
            fill_solids: agent.fill_solids,
            max_height: agent.max_height,
            ..
        } = given;
        agent.partition = choose("partition", given.partition, &PARTITIONS)?;
        Ok(agent)
    }
}

/// Settings in proportion to an agent of this size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_agent_type_init(
    agent_type: *mut WmAgentType,
    size: usize,
    radius: f32,
    height: f32,
) -> WmStatus {
    guard(|| unsafe { write(agent_type, size, WmAgentType::new(size, radius, height)) })
}
