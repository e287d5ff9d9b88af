//! What must hold of a tile before a query may trust it.

use glam::{DVec2, Vec3Swizzles};

use super::{Across, Tile};

/// Why polygons do not make a tile.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum TileError {
    #[error("it has more than {} polygons or {} corners", Tile::MAX_POLYGONS, Tile::MAX_CORNERS)]
    TooLarge,
    #[error("a vertex is not finite, or is over {:e} from the origin", Tile::MAX_COORDINATE)]
    BadVertex,
    #[error("polygon {polygon} must have from 3 to {} corners", Tile::MAX_POLYGON_CORNERS)]
    CornerCount { polygon: usize },
    #[error("polygon {polygon} uses a vertex that the tile lacks")]
    MissingVertex { polygon: usize },
    #[error("polygon {polygon} is not convex, has no area, or is wound the wrong way")]
    NotConvex { polygon: usize },
    #[error("polygon {polygon} names a neighbour that does not share its edge")]
    OneSidedEdge { polygon: usize },
}

impl Tile {
    /// The most polygons in a tile.
    pub const MAX_POLYGONS: usize = 1 << 22;
    /// The most corners in a tile, summed over its polygons.
    pub const MAX_CORNERS: usize = 1 << 24;
    /// The most corners in one polygon.
    pub const MAX_POLYGON_CORNERS: usize = 4096;
    /// No vertex is farther than this from the origin along any axis.
    pub const MAX_COORDINATE: f64 = 1e15;

    pub(super) fn check(&self) -> Result<(), TileError> {
        if self.polygons.len() > Self::MAX_POLYGONS || self.corners.len() > Self::MAX_CORNERS {
            return Err(TileError::TooLarge);
        }
        let in_range = |vertex| self.vertex(vertex).abs().cmple([Self::MAX_COORDINATE; 3].into()).all();
        if !(self.unit > 0.0 && (0..self.vertices.len() as u32).all(in_range)) {
            return Err(TileError::BadVertex);
        }
        (0..self.polygons.len()).try_for_each(|polygon| self.check_shape(polygon))?;
        (0..self.polygons.len()).try_for_each(|polygon| self.check_neighbours(polygon))
    }

    fn check_shape(&self, polygon: usize) -> Result<(), TileError> {
        let corners = self.corners(polygon);
        if !(3..=Self::MAX_POLYGON_CORNERS).contains(&corners.len()) {
            return Err(TileError::CornerCount { polygon });
        }
        let of_heights = self.height_triangles(polygon).as_flattened().iter().copied();
        let mut used = corners.iter().map(|corner| corner.vertex).chain(of_heights);
        if used.any(|vertex| vertex as usize >= self.vertices.len()) {
            return Err(TileError::MissingVertex { polygon });
        }
        if self.is_convex(polygon) { Ok(()) } else { Err(TileError::NotConvex { polygon }) }
    }

    /// Corners that were in line before rounding to `f32` may bend inwards by that rounding.
    fn is_convex(&self, polygon: usize) -> bool {
        let plan = |vertex: u32| self.vertices[vertex as usize].xz().as_dvec2();
        let corners = self.corners(polygon);
        let first = plan(corners[0].vertex);
        let mut before = first - plan(corners[corners.len() - 1].vertex);
        let (mut double_area, mut half_turns) = (0.0, 0);
        for (from, to, _) in self.edges(polygon) {
            let (from, edge) = (plan(from), plan(to) - plan(from));
            let reach = (before.abs() + edge.abs()).element_sum();
            let rounding = 2.0 * f64::from(f32::EPSILON) * (from.abs().max_element() + reach);
            if edge == DVec2::ZERO || before.perp_dot(edge) < -rounding * reach {
                return false;
            }
            double_area += (from - first).perp_dot(edge);
            half_turns +=
                u32::from(before.perp_dot(edge) > rounding * reach && faces_up(before) != faces_up(edge));
            before = edge;
        }
        // A star also turns one way at every corner, but goes round more than once.
        double_area > 0.0 && half_turns <= 2
    }

    fn check_neighbours(&self, polygon: usize) -> Result<(), TileError> {
        let answered = |(from, to, across)| match across {
            Across::Wall | Across::Seam => true,
            Across::Polygon(other) => {
                let (other, twin) = (other as usize, (to, from, Across::Polygon(polygon as u32)));
                other != polygon && other < self.polygons.len() && self.edges(other).any(|edge| edge == twin)
            }
        };
        if self.edges(polygon).all(answered) { Ok(()) } else { Err(TileError::OneSidedEdge { polygon }) }
    }
}

/// Which half of the circle a direction points into.
fn faces_up(direction: DVec2) -> bool {
    direction.y > 0.0 || (direction.y == 0.0 && direction.x > 0.0)
}
