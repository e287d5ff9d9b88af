//! What an agent is, and how it walks.

use waymesh::AgentType;
use waymesh::crowd::{AgentSettings, Avoidance};
use waymesh::query::Quality;

use crate::arguments::{choose, read};
use crate::query::{WmQuality, quality};
use crate::status::Outcome;

/// How much care an agent takes to pass others smoothly. Every level but none rules out overlaps.
pub type WmAvoidance = u32;
pub const WM_AVOIDANCE_NONE: WmAvoidance = 0;
pub const WM_AVOIDANCE_LOW: WmAvoidance = 1;
pub const WM_AVOIDANCE_MEDIUM: WmAvoidance = 2;
pub const WM_AVOIDANCE_HIGH: WmAvoidance = 3;
pub const WM_AVOIDANCE_HIGHEST: WmAvoidance = 4;

const AVOIDANCES: [Avoidance; 5] =
    [Avoidance::None, Avoidance::Low, Avoidance::Medium, Avoidance::High, Avoidance::Highest];

/// An upright cylinder, and how it walks, in the level's units and seconds. docs/agents.md has more.
#[repr(C)]
pub struct WmAgentSettings {
    pub size: usize,
    /// Which of the crowd's navmeshes it walks on, counted from 0.
    pub agent_type: usize,
    /// The areas that it may use, with bit `1 << area` set for each.
    pub area_mask: u64,
    pub radius: f32,
    pub height: f32,
    /// How far above the ground its position is given and taken.
    pub base_offset: f32,
    pub max_speed: f32,
    pub max_acceleration: f32,
    /// In degrees a second.
    pub turn_rate: f32,
    pub stopping_distance: f32,
    /// How long it gets no nearer before it says that it is stuck.
    pub patience: f32,
    pub avoidance: WmAvoidance,
    pub path_quality: WmQuality,
    /// The smaller number has the right of way.
    pub priority: u8,
    /// If false, others go round it.
    pub makes_way: bool,
    /// If false, the game moves it, and says where to with `wm_agent_set_position`.
    pub auto_move: bool,
    /// If false, it waits at each link for `wm_agent_finish_crossing`.
    pub auto_cross: bool,
}

impl WmAgentSettings {
    pub(super) fn of(settings: &AgentSettings, size: usize) -> Self {
        Self {
            size,
            agent_type: settings.agent_type,
            area_mask: settings.area_mask,
            radius: settings.radius,
            height: settings.height,
            base_offset: settings.base_offset,
            max_speed: settings.max_speed,
            max_acceleration: settings.max_acceleration,
            turn_rate: settings.turn_rate,
            stopping_distance: settings.stopping_distance,
            patience: settings.patience,
            avoidance: AVOIDANCES.iter().take_while(|&&it| it != settings.avoidance).count() as u32,
            path_quality: (settings.path_quality == Quality::Shortest).into(),
            priority: settings.priority,
            makes_way: settings.makes_way,
            auto_move: settings.auto_move,
            auto_cross: settings.auto_cross,
        }
    }

    pub(super) fn for_type(baked: &AgentType, size: usize) -> Self {
        Self::of(&AgentSettings::new(baked), size)
    }

    /// `settings`, with each field that the caller has.
    pub(super) unsafe fn read_over(
        given: *const Self,
        mut settings: AgentSettings,
    ) -> Outcome<AgentSettings> {
        let given = unsafe { read(given, Self::of(&settings, 0)) }?;
        Self {
            agent_type: settings.agent_type,
            area_mask: settings.area_mask,
            radius: settings.radius,
            height: settings.height,
            base_offset: settings.base_offset,
            max_speed: settings.max_speed,
            max_acceleration: settings.max_acceleration,
            turn_rate: settings.turn_rate,
            stopping_distance: settings.stopping_distance,
            patience: settings.patience,
            priority: settings.priority,
            makes_way: settings.makes_way,
            auto_move: settings.auto_move,
            auto_cross: settings.auto_cross,
            ..
        } = given;
        settings.avoidance = choose("avoidance", given.avoidance, &AVOIDANCES)?;
        settings.path_quality = quality(given.path_quality)?;
        Ok(settings)
    }
}
