//! An agent's settings, in the terms that the stages use.

use waymesh_core::AgentType;

/// The tangent of 60 degrees. Steps that rise more steeply than this are a ladder.
const STEEPEST_STAIRS: f32 = 1.732_050_8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VoxelRules {
    pub cell_size: f32,
    pub tile_size: i32,
    /// The agent's radius, in cells.
    pub radius: f32,
    /// The most empty cells to bridge.
    pub gap: i32,
    /// The widest crack that counts as floor, in cells.
    pub widest_crack: f32,
    /// The fewest cells of an island that is kept.
    pub least_island: f32,
    /// The agent's height, less a little, so that rounding cannot shut a door of just that height.
    pub headroom: f32,
    /// What that little is.
    pub rounding: f32,
    /// Headroom is recorded below this height.
    pub max_height: Option<f32>,
    /// The agent's climb, plus a little, for the same reason.
    pub climb: f32,
    /// The rise over the run of the steepest ground.
    pub steepest: f64,
    /// Extra climb for a walkable slope that can rise by more than the climb from one cell to the next.
    pub slope_allowance: f32,
    /// The rise over the run of the steepest stairs whose treads are shorter than a cell.
    pub steepest_stairs: f32,
    /// The most that two joined cells differ in height, on a slope or on stairs.
    pub tallest_rise: f32,
    /// How far a marked area may lie under plain ground and still mark it.
    pub mark_depth: f32,
}

impl VoxelRules {
    /// `agent` must be valid.
    pub fn new(agent: &AgentType) -> Self {
        let rounding = agent.cell_height / 32.0;
        let (headroom, climb) = (agent.height - rounding, agent.max_climb + rounding);
        // libm gives every platform the same tangent. The margin admits a ramp of exactly that slope.
        let steepest = libm::tan(f64::from(agent.max_slope).to_radians()) + 1e-4;
        // From a cell's centre, the far corner of the next is under 1.6 cells away.
        let rise = agent.cell_size * steepest as f32;
        let needed_on_slopes = rise.max(1.6 * rise - climb);
        // Both are capped so that a cell never joins two floors of one column.
        let slope_allowance = needed_on_slopes.min((headroom - climb) / 4.0);
        let steepest_stairs = STEEPEST_STAIRS.max(steepest as f32);
        let stair_allowance = (agent.cell_size * steepest_stairs).min((headroom - climb) / 2.0);
        Self {
            cell_size: agent.cell_size,
            tile_size: agent.tile_size as i32,
            radius: agent.radius / agent.cell_size,
            gap: (agent.max_gap / agent.cell_size).ceil() as i32,
            widest_crack: (agent.max_gap / agent.cell_size + 1.0 / 16.0).max(15.0 / 16.0),
            least_island: agent.min_island_area / (agent.cell_size * agent.cell_size),
            headroom,
            rounding,
            max_height: Some(agent.max_height).filter(|&tallest| tallest > agent.height),
            climb,
            steepest,
            slope_allowance,
            steepest_stairs,
            tallest_rise: climb + stair_allowance.max(2.0 * slope_allowance),
            mark_depth: agent.cell_height / 4.0,
        }
    }

    /// Whether the agent is so thin that a cell at a rim can have room.
    pub(crate) fn is_thin(&self) -> bool {
        self.radius < 1.6
    }

    /// How far outlines are from obstacles. Those on the two sides of a thin wall must never meet.
    pub fn outline_radius(&self) -> f32 {
        self.radius.max(0.25)
    }

    /// The distance that a cell's centre keeps from obstacles. It exceeds the radius by just enough that
    /// the whole step from one centre to the next keeps the radius, but for rounding.
    pub(crate) fn least_clearance(&self) -> f32 {
        let radius = (self.radius - 1.0 / 32.0).max(0.0);
        (radius * radius + 0.25).sqrt().max(self.radius)
    }

    /// Clearance is measured this far out, which takes in the cells on both sides of an outline.
    pub(crate) fn reach(&self) -> f32 {
        self.least_clearance() + 0.75
    }

    /// How many cells around a tile decide the ground in it and just across its seams.
    pub fn border(&self) -> i32 {
        // A thin agent's cells are also measured from the rims on the far side of an obstacle.
        (self.least_clearance() + 1.5 + crate::erode::OVERLAP).ceil() as i32
            + i32::from(self.is_thin())
            + 2 * self.gap
    }

    /// Ground whose heights span less than this cannot lie over, or right beside, itself.
    pub fn one_storey(&self) -> f32 {
        self.headroom - self.tallest_rise
    }
}
