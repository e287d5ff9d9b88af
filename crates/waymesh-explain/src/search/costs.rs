//! How much must change for the agent to pass, as a number by which ways are compared.
//!
//! What a setting can open costs from 0.1 to about 1.4, by how far the setting must move. A stretch off
//! the navmesh pays only for the worst of those on it. What needs a link or a change to the level costs
//! far more, and each is paid for.

use waymesh_core::AgentType;

const MILDEST: f32 = 0.1;
const RANGE: f32 = 1.3;
/// To enter ground that is shut, excluded or not loaded, or to take such a link.
pub(super) const CLOSED: f32 = 0.15;
/// To leave the navmesh at all.
pub(super) const OFF_MESH: f32 = 0.2;
pub(super) const OTHER_LAYER: f32 = 0.3;
/// The least for a jump, or for a mesh that can be removed.
pub(super) const LEAP: f32 = 1.5;
/// Less than half a cliff's way up and down, as a hollow wall is passed twice.
pub(super) const WALL: f32 = 10.5;
/// To climb back up a generated drop, which says more than the cliff does, and less than a step.
pub(super) const BACK_UP_A_DROP: f32 = 11.0;
const CLIFF: f32 = 12.0;
/// To pass through a floor or a ceiling.
pub(super) const STOREY: f32 = 22.0;

pub(super) struct Costs<'a> {
    agent: &'a AgentType,
    /// The climb and the rise in one cell that are allowed, with a margin for rounding.
    pub climb: f32,
    pub gentle_rise: f32,
    /// The most that `max_climb` can be.
    pub tallest_step: f32,
    /// How many free cells side by side surely let the agent through.
    pub wide_enough: i32,
}

impl<'a> Costs<'a> {
    pub fn new(agent: &'a AgentType) -> Self {
        let gentle_rise = agent.cell_size * agent.max_slope.to_radians().tan() * 1.01;
        Self {
            agent,
            climb: agent.max_climb.max(gentle_rise.min(agent.height / 2.0)) + agent.cell_height / 32.0,
            gentle_rise,
            tallest_step: 0.9 * agent.height,
            wide_enough: (2.0 * agent.radius / agent.cell_size).ceil() as i32 + 1,
        }
    }

    /// Enough to prefer the nearer of two like barriers. It grows as a root, so that no walk outweighs a wall.
    pub fn of_distance(&self, distance: f32, so_far: f32) -> f32 {
        ((so_far * so_far + 4e-5 * distance / self.agent.cell_size).sqrt() - so_far).max(0.0)
    }

    /// One cell off the navmesh. It keeps a stretch to its mildest ground, even after its worst. A cell
    /// with no fault at all is dear, or a route would run along the navmesh's rim from barrier to barrier.
    pub fn of_cell(severity: f32) -> f32 {
        if severity > 0.0 { 0.002 + 0.008 * severity } else { 0.03 }
    }

    pub fn of_step(&self, rise: f32) -> f32 {
        let is_a_step = rise > self.climb && rise <= self.tallest_step;
        if is_a_step { severity((rise - self.climb) / (self.tallest_step - self.climb)) } else { 0.0 }
    }

    /// The climb that a route which has paid for `worst` may as well count on.
    pub fn climb_for(&self, worst: f32) -> f32 {
        self.climb + 1.01 * (worst - MILDEST).max(0.0) / RANGE * (self.tallest_step - self.climb)
    }

    pub fn of_cliff(&self, rise: f32) -> f32 {
        if rise > self.tallest_step { CLIFF + 0.1 * rise / self.agent.height } else { 0.0 }
    }

    pub fn of_headroom(&self, headroom: f32) -> f32 {
        let lack = self.agent.height - self.agent.cell_height / 32.0 - headroom;
        if lack > 0.0 { severity(lack / self.agent.height) } else { 0.0 }
    }

    pub fn of_width(&self, cells: i32) -> f32 {
        if cells < self.wide_enough { severity(1.0 - cells as f32 / self.wide_enough as f32) } else { 0.0 }
    }

    /// For a cell with this much room on its two sides. It keeps a route off edges, and in the middle of
    /// what is narrow.
    pub fn of_hugging(&self, [left, right]: [i32; 2]) -> f32 {
        let off_centre = (self.wide_enough / 2 - left.min(right)).min((left - right).abs() / 2).max(0);
        0.1 * off_centre as f32 / self.wide_enough as f32
    }

    /// `rise` is over one cell.
    pub fn of_slope(&self, rise: f32) -> f32 {
        if rise <= self.gentle_rise {
            return 0.0;
        }
        let degrees = (rise / self.agent.cell_size).atan().to_degrees();
        severity((degrees - self.agent.max_slope) / (90.0 - self.agent.max_slope))
    }

    pub fn of_jump(&self, cells: i32) -> f32 {
        LEAP + 0.5 * cells as f32 / self.wide_enough as f32
    }
}

/// `share` is how far a setting must move, of as far as it can.
fn severity(share: f32) -> f32 {
    MILDEST + RANGE * share
}
