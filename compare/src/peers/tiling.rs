//! What Recast and rerecast leave to their user: settings in cells, and the triangles of each tile.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3, Vec3Swizzles};
use waymesh::AgentType;

use crate::level::Level;

/// Recast's usual values: in cells, but for the error of a height sample, which is in cell heights.
pub const OUTLINE_ERROR: f32 = 1.3;
pub const LEAST_REGION: u16 = 8 * 8;
pub const MERGED_REGION: u16 = 20 * 20;
pub const SAMPLE_SPACING: f32 = 6.0;
pub const SAMPLE_ERROR: f32 = 1.0;
/// The most that Detour takes, which gives the fewest polygons.
pub const CORNERS: u16 = 6;
/// Long edges are left whole, which is quicker and also gives fewer polygons.
pub const LONGEST_EDGE: u16 = 0;

/// The agent in cells.
#[derive(Clone, Copy)]
pub struct Cells {
    pub radius: u16,
    pub height: u16,
    pub climb: u16,
    pub border: u16,
}

impl Cells {
    pub fn of(agent: &AgentType) -> Self {
        // A quotient that is whole but for rounding must not gain or lose a cell.
        const SLACK: f32 = 1e-3;
        let radius = (agent.radius / agent.cell_size - SLACK).ceil() as u16;
        Self {
            radius,
            height: (agent.height / agent.cell_height - SLACK).ceil() as u16,
            climb: (agent.max_climb / agent.cell_height + SLACK) as u16,
            border: radius + 3,
        }
    }
}

pub struct TileInput {
    pub coord: [i32; 2],
    /// The least and greatest corner of the tile with its border.
    pub bounds: [Vec3; 2],
    /// Numbers of the level's triangles.
    pub triangles: Vec<u32>,
}

/// The tiles are those of Waymesh's own grid.
pub fn sort_into_tiles(level: &Level) -> impl Iterator<Item = TileInput> {
    let agent = &level.agent;
    let side = agent.tile_size as f32 * agent.cell_size;
    let border = f32::from(Cells::of(agent).border) * agent.cell_size;
    let mut tiles = BTreeMap::<_, Vec<u32>>::new();
    for (number, corners) in (0..).zip(&level.triangles) {
        let [a, b, c] = corners.map(|corner| level.vertices[corner as usize].xz());
        let [first, last] = [a.min(b).min(c) - border, a.max(b).max(c) + border]
            .map(|corner| (corner / side).floor().as_ivec2());
        for x in first.x..=last.x {
            (first.y..=last.y).for_each(|z| tiles.entry([x, z]).or_default().push(number));
        }
    }
    let heights = level.vertices.iter().map(|vertex| vertex.y);
    let (bottom, top) = heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
    tiles.into_iter().map(move |(coord, triangles)| {
        let corner = IVec2::from(coord).as_vec2() * side;
        let bounds = [(corner - border).extend(bottom), (corner + side + border).extend(top + agent.height)];
        TileInput { coord, bounds: bounds.map(Vec3::xzy), triangles }
    })
}
