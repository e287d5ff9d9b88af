//! A mesh that already is a navmesh, kept as it was modelled.

use std::collections::{HashMap, HashSet};

use waymesh_core::glam::{DVec2, Vec3Swizzles};
use waymesh_core::tile::{Across, Corner, FaceFault, Patchwork};
use waymesh_core::{
    AgentType, Area, Index, SettingError, Tile, TileCoord, TileError, TileGrid, UpAxis, Vec3, plan,
};

use crate::{Face, Model, Problem};

/// The navmesh that a mesh describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Modelled {
    /// The agent and the grid. It lists no tiles, since the tile has no file yet.
    pub index: Index,
    /// All of the navmesh.
    pub tile: Tile,
    /// Each face that was left out, and why.
    pub warnings: Vec<Problem>,
}

/// Why a mesh cannot be a navmesh.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum NavmeshError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("no face can be walked on; check which axis is up{}", first.iter().map(|it| format!(" ({it})")).collect::<String>())]
    NoGround { first: Option<Problem> },
    #[error("the mesh cannot be a navmesh: {0}")]
    Unusable(#[from] TileError),
}

impl Model {
    /// The faces as a navmesh's polygons, with their coordinates unchanged. `up` is the file's own
    /// up axis. Edges that overlap in plan view join if their heights are within the agent's climb.
    ///
    /// # Errors
    /// A setting is out of range, no face has any area seen from above, or there are too many.
    pub fn to_navmesh(&self, agent: AgentType, up: UpAxis) -> Result<Modelled, NavmeshError> {
        agent.validate()?;
        let mut ground = NavMeshAssembler { cell_size: agent.cell_size, ..NavMeshAssembler::default() };
        let mut add = |face: Face| {
            let points = face.corners().iter().map(|&vertex| up.to_y_up(self.vertices[vertex as usize]));
            let reason = ground.add(points.collect()).err()?;
            Some(Problem::new(face.line(), format!("a face is left out: {reason}")))
        };
        let warnings: Vec<Problem> = self.faces().filter_map(&mut add).collect();
        let tile = ground.patchwork.build(TileCoord::default())?;
        let grid =
            grid_around(&tile).ok_or_else(|| NavmeshError::NoGround { first: warnings.first().cloned() })?;
        let mut index = Index::new(agent, grid);
        index.up = up;
        Ok(Modelled { index, tile, warnings })
    }
}

#[derive(Default)]
struct NavMeshAssembler {
    cell_size: f32,
    patchwork: Patchwork,
    /// The vertex at each position.
    vertices: HashMap<[u32; 3], u32>,
    /// The vertices of each face so far, in rising order.
    faces: HashSet<Vec<u32>>,
}

impl NavMeshAssembler {
    fn add(&mut self, mut points: Vec<Vec3>) -> Result<(), String> {
        if points.len() > Tile::MAX_POLYGON_CORNERS {
            return Err(format!("it has more than {} corners; divide it", Tile::MAX_POLYGON_CORNERS));
        }
        if !points.iter().all(|point| point.as_dvec3().abs().cmple([Tile::MAX_COORDINATE; 3].into()).all()) {
            return Err(format!(
                "a corner is not finite, or is over {:e} from the origin",
                Tile::MAX_COORDINATE
            ));
        }
        if plan::double_area(&Vec::from_iter(points.iter().map(|point| point.xz().as_dvec2()))) < 0.0 {
            // The first corner stays first, so that a bent quad folds along the same diagonal.
            points[1..].reverse();
        }
        let mut vertices: Vec<u32> = points.iter().map(|&point| self.vertex(point)).collect();
        let corners: Vec<Corner> =
            vertices.iter().map(|&vertex| Corner { vertex, across: Across::Seam }).collect();
        vertices.sort_unstable();
        if !self.faces.insert(vertices) {
            return Err("an earlier face has the same corners".into());
        }
        let reason = |fault| match fault {
            FaceFault::Flat => "it is vertical, or has no area".into(),
            FaceFault::Tangled => "seen from above it crosses itself; divide it".into(),
        };
        self.patchwork
            .add_face(Area::WALK, Tile::DEFAULT_FLAGS, &corners, &[], self.hairline(&points))
            .map_err(reason)
    }

    fn vertex(&mut self, point: Vec3) -> u32 {
        // Adding zero turns -0 into 0.
        let key = (point + 0.0).to_array().map(f32::to_bits);
        *self.vertices.entry(key).or_insert_with(|| self.patchwork.add_vertex(point))
    }

    /// The width that rounding alone could give a vertical or degenerate face.
    fn hairline(&self, points: &[Vec3]) -> f64 {
        let width = |point: &Vec3| {
            let rounding = (point.xz().abs().max_element() * f32::EPSILON).min(self.cell_size / 256.0);
            rounding.max((point.y - points[0].y).abs() * 1e-5)
        };
        points.iter().map(width).fold(0.0, f32::max).into()
    }
}

/// A grid whose tile (0, 0) holds every polygon with room to spare; `None` if there are none.
fn grid_around(tile: &Tile) -> Option<TileGrid> {
    let corners = (0..tile.polygon_count()).flat_map(|polygon| tile.corners(polygon));
    let points = corners.map(|corner| tile.vertex(corner.vertex).xz());
    let (low, high) = (points.clone().reduce(DVec2::min)?, points.reduce(DVec2::max)?);
    // Multiples of a power of two, which a Detour tile set can state exactly.
    let step = libm::exp2(libm::log2((high - low).max_element() / 16.0).ceil());
    let (first, last) = ((low / step).floor() - 1.0, (high / step).ceil() + 1.0);
    TileGrid::new(first * step, (last - first) * step)
}
