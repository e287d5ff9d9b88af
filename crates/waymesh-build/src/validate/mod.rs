//! Checks a whole navmesh from its geometry alone, sharing no code with the baker.
//!
//! A [`Tile`] cannot be made unless its polygons are convex, have area and name each other as
//! neighbours both ways, so this checks what is left: how polygons and tiles fit together.

mod cover;
mod edges;
mod overlap;

use std::fmt;

use glam::{DVec2, DVec3, Vec3Swizzles};

use waymesh_core::plan::{Bounds, BoxTree, double_area};
use waymesh_core::{AgentType, Tile, TileCoord, TileGrid};

/// Something wrong with a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The polygon's tile.
    pub tile: TileCoord,
    /// Its number there.
    pub polygon: usize,
    /// Y-up.
    pub at: DVec3,
}

/// What can be wrong with a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FaultKind {
    #[error("it overlaps another polygon on the same storey")]
    Overlap,
    #[error("its height triangles do not cover it exactly once")]
    BadCover,
    #[error("it reaches outside its tile")]
    OutsideTile,
    #[error("no other tile answers this part of its seam")]
    UnansweredSeam,
    #[error("the tile across its seam has another height")]
    SeamHeight,
    #[error("its neighbour's height differs by more than a step")]
    Step,
    #[error("a wall parts it from ground at the same height")]
    Crack,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "polygon {} of tile {}, at {:.3}: {}", self.polygon, self.tile, self.at, self.kind)
    }
}

/// The faults in all the tiles of one bake for `agent`; none if it is sound.
pub fn baked(tiles: &[Tile], agent: &AgentType) -> Vec<Fault> {
    let (polygons, tolerance) = (CheckedPolygon::all(tiles), Tolerance::of(agent));
    let grid = TileGrid::of_bake(agent);
    let mut faults = imported(tiles, agent);
    faults.extend(polygons.iter().filter_map(|polygon| outside_tile(polygon, grid, tolerance)));
    edges::check(&polygons, tolerance, &mut faults);
    faults
}

/// The faults in tiles from elsewhere, whose edges may go unanswered and need not agree on heights.
pub fn imported(tiles: &[Tile], agent: &AgentType) -> Vec<Fault> {
    let (polygons, tolerance) = (CheckedPolygon::all(tiles), Tolerance::of(agent));
    let mut faults: Vec<_> = polygons.iter().filter_map(|polygon| cover::check(polygon, tolerance)).collect();
    overlap::check(&polygons, tolerance, &mut faults);
    faults
}

#[derive(Clone, Copy)]
struct Tolerance {
    cell: f64,
    /// Plan-view distances below this are rounding. A bake rounds vertices to 1/64 of a cell.
    plan: f64,
    /// Heights closer than this are the same.
    height: f64,
    /// The most that joined ground differs in height.
    step: f64,
    /// Ground closer than this in height is on one storey.
    storey: f64,
}

impl Tolerance {
    fn of(agent: &AgentType) -> Self {
        let [cell, cell_height] = [agent.cell_size, agent.cell_height].map(f64::from);
        Self {
            cell,
            plan: cell / 32.0,
            height: cell_height / 10.0,
            step: f64::from(agent.max_climb) + 2.0 * cell_height + cell,
            storey: f64::from(agent.height) / 2.0,
        }
    }

    /// Heights are `f32`, and so coarser far from zero.
    fn height_near(self, height: f64) -> f64 {
        self.height + 4.0 * f64::from(f32::EPSILON) * height.abs()
    }
}

#[derive(Clone, Copy)]
struct CheckedPolygon<'a> {
    tile: &'a Tile,
    index: usize,
}

impl<'a> CheckedPolygon<'a> {
    fn all(tiles: &'a [Tile]) -> Vec<Self> {
        tiles
            .iter()
            .flat_map(|tile| (0..tile.polygon_count()).map(move |index| Self { tile, index }))
            .collect()
    }

    fn is(self, other: Self) -> bool {
        std::ptr::eq(self.tile, other.tile) && self.index == other.index
    }

    fn plan(self, vertex: u32) -> DVec2 {
        self.tile.vertex(vertex).xz()
    }

    fn sides(self) -> impl Iterator<Item = [DVec2; 2]> {
        self.tile.edges(self.index).map(move |(from, to, _)| [self.plan(from), self.plan(to)])
    }

    /// How far inside the polygon `point` is; negative outside.
    fn depth(self, point: DVec2) -> f64 {
        self.sides().map(|[from, to]| (to - from).normalize().perp_dot(point - from)).fold(f64::MAX, f64::min)
    }

    fn ground(self, point: DVec2) -> DVec3 {
        DVec3::new(point.x, self.tile.height_at(self.index, point), point.y)
    }

    fn fault(self, kind: FaultKind, point: DVec2) -> Fault {
        Fault { kind, tile: self.tile.coord(), polygon: self.index, at: self.ground(point) }
    }
}

fn outside_tile(polygon: &CheckedPolygon, grid: TileGrid, tolerance: Tolerance) -> Option<Fault> {
    let low = grid.corner(polygon.tile.coord());
    let beyond = |at: &DVec2| at.distance(at.clamp(low, low + grid.tile_extent())) > tolerance.plan;
    let corner = polygon.sides().map(|side| side[0]).find(beyond)?;
    Some(polygon.fault(FaultKind::OutsideTile, corner))
}

/// Twice the area inside `corners`.
/// Calls `visit` once for each pair of boxes that overlap, with their places in `boxes`.
fn each_overlap(boxes: impl Iterator<Item = Bounds> + Clone, mut visit: impl FnMut(usize, usize)) {
    let tree = BoxTree::new(boxes.clone());
    for (one, mut bounds) in boxes.enumerate() {
        tree.visit(&mut bounds, |other, _, _| {
            if one < other as usize {
                visit(one, other as usize);
            }
        });
    }
}
