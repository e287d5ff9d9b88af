//! What an agent is, and how it walks.

use serde::{Deserialize, Serialize};
use waymesh_core::{AgentType, Area};
use waymesh_query::Quality;

use crate::CrowdError;

/// How much care an agent takes to pass others smoothly. Every level but `None` rules out overlaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Avoidance {
    /// The agent walks through others and never makes way. They still avoid it.
    None,
    /// The agent tries 8 velocities against 3 neighbours.
    Low,
    /// The agent tries 16 velocities against 6 neighbours.
    #[default]
    Medium,
    /// The agent tries 24 velocities against 10 neighbours, and sees a quarter farther.
    High,
    /// The agent tries 32 velocities against 16 neighbours, and sees half as far again.
    Highest,
}

/// An upright cylinder, and how it walks. Lengths are in the level's units, and times in seconds.
///
/// Start from [`Crowd::default_settings`](crate::Crowd::default_settings) and change fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentSettings {
    /// Which of the crowd's navmeshes the agent walks on, counted from 0.
    pub agent_type: usize,
    /// How far the agent keeps from other agents and from walls. It comes no nearer a wall than the baked radius.
    pub radius: f32,
    /// Agents ignore those that are wholly above or below them. If the bake has recorded headroom, the agent keeps
    /// off ground that has less.
    pub height: f32,
    /// How far above the ground the agent's position is given and taken.
    pub base_offset: f32,
    /// The agent's top speed in plan view. Nothing pushes it faster.
    pub max_speed: f32,
    /// How quickly the agent speeds up, brakes and swerves. Only a body or a wall in the way stops it sooner.
    pub max_acceleration: f32,
    /// How quickly the agent turns to face its way, in degrees a second. It slows down for a turn that is long.
    pub turn_rate: f32,
    /// How far short of the agent's destination it stops, along its path.
    pub stopping_distance: f32,
    /// How much care the agent takes to pass others smoothly.
    pub avoidance: Avoidance,
    /// The smaller number has the right of way, and has its paths planned sooner.
    pub priority: u8,
    /// If false, nothing moves the agent but its own orders, and others go round it.
    pub makes_way: bool,
    /// If false, steps leave the agent where it is. The game moves it, by
    /// [`desired_velocity`](crate::Agent::desired_velocity) or otherwise, and says where to with
    /// [`set_position`](crate::AgentMut::set_position).
    pub auto_move: bool,
    /// If false, the agent waits at each link until the game has taken it over and called
    /// [`finish_crossing`](crate::AgentMut::finish_crossing).
    pub auto_cross: bool,
    /// How long the agent gets no nearer before it says that it is stuck. Halfway there, it looks for another way.
    pub patience: f32,
    /// The areas that the agent may use, with bit `1 << area.id()` set for each.
    pub area_mask: u64,
    /// The areas that cost the agent something other than the level's own costs.
    #[serde(with = "crate::save::plain")]
    pub area_costs: Vec<(Area, f32)>,
    /// How hard the agent's searches try for the shortest path.
    #[serde(with = "crate::save::plain")]
    pub path_quality: Quality,
    /// The number of one of the [crowd's filters](crate::Crowd::set_filter), in place of the navmesh's own.
    /// `area_mask` and `area_costs` apply on top of it.
    pub filter: Option<u8>,
    /// The areas that slow the agent, each with the share of its top speed that it keeps there.
    #[serde(with = "crate::save::plain")]
    pub area_speeds: Vec<(Area, f32)>,
    /// If false, the agent moves only along the way that it faces, as a horse or a tank does. It backs up at half
    /// its speed.
    pub moves_sideways: bool,
}

impl AgentSettings {
    /// An agent of the size that `baked` is for. At a height of 2 it walks at 3.5 and accelerates at 8,
    /// and at other heights in proportion.
    pub fn new(baked: &AgentType) -> Self {
        Self {
            agent_type: 0,
            radius: if baked.radius > 0.0 { baked.radius } else { baked.height / 4.0 },
            height: baked.height,
            base_offset: 0.0,
            max_speed: 1.75 * baked.height,
            max_acceleration: 4.0 * baked.height,
            turn_rate: 720.0,
            stopping_distance: 0.0,
            avoidance: Avoidance::default(),
            priority: 50,
            makes_way: true,
            auto_move: true,
            auto_cross: true,
            patience: 6.0,
            area_mask: !(1 << Area::UNWALK.id()),
            area_costs: Vec::new(),
            path_quality: Quality::Shortest,
            filter: None,
            area_speeds: Vec::new(),
            moves_sideways: true,
        }
    }

    /// Checks every number against its range.
    ///
    /// # Errors
    /// Names the first that is out of range, and the range.
    pub fn validate(&self) -> Result<(), CrowdError> {
        CrowdError::check_size("radius", self.radius)?;
        CrowdError::check_size("height", self.height)?;
        CrowdError::check_offset("base_offset", self.base_offset)?;
        CrowdError::check_amount("max_speed", self.max_speed)?;
        CrowdError::check_size("max_acceleration", self.max_acceleration)?;
        CrowdError::check_size("turn_rate", self.turn_rate)?;
        CrowdError::check_amount("stopping_distance", self.stopping_distance)?;
        CrowdError::check_size("patience", self.patience)?;
        for &(_, share) in &self.area_speeds {
            CrowdError::unless((0.01..=1.0).contains(&share), "an area's speed", share, "from 0.01 to 1")?;
        }
        self.area_costs.iter().try_for_each(|&(_, cost)| CrowdError::check_size("an area's cost", cost))
    }

    #[inline]
    pub(crate) fn top_speed_on(&self, area: Area) -> f32 {
        self.max_speed * self.area_speeds.iter().rfind(|it| it.0 == area).map_or(1.0, |it| it.1)
    }

    pub(crate) fn is_firm(&self) -> bool {
        !self.makes_way || self.avoidance == Avoidance::None || self.max_speed == 0.0
    }
}
