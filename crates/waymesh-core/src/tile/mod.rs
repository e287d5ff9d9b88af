//! A tile: convex polygons, what lies across their edges, and the ground's height on them.

mod builder;
mod check;
mod height;
mod hiding;
mod patchwork;

use std::ops::Range;

use glam::{DVec3, IVec2, Vec3};

pub use builder::TileBuilder;
pub use check::TileError;
pub use height::Facet;
pub use patchwork::{FaceFault, Patchwork};

use crate::{Area, TileCoord};

/// What lies on the other side of a polygon's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Across {
    /// Nothing that can be walked to.
    Wall,
    /// Whichever seam edges run the other way along the same line at about the same height, in this
    /// tile or one beside it, each over the stretch that they share. The rest of the edge is a wall.
    Seam,
    /// This polygon of the same tile, which has the same two vertices in the other order.
    Polygon(u32),
}

/// A polygon's corner, and the edge from it to the next corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    /// Its number in the tile.
    pub vertex: u32,
    /// What lies across the edge.
    pub across: Across,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct PolygonEntry {
    corners_end: u32,
    triangles_end: u32,
    area: Area,
    gate: u16,
    flags: u16,
    headroom: f32,
}

/// One square of a navmesh, with all its storeys. It is checked when made and never changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    coord: TileCoord,
    /// Where the vertices' x and z count from, in `unit`s.
    pub(crate) origin: IVec2,
    pub(crate) unit: f32,
    pub(crate) vertices: Vec<Vec3>,
    polygons: Vec<PolygonEntry>,
    pub(crate) corners: Vec<Corner>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl Tile {
    /// The flags of a baked polygon and of a new link. Only Detour tile sets bring others.
    pub const DEFAULT_FLAGS: u16 = 1;

    /// The tile's place in its grid.
    pub fn coord(&self) -> TileCoord {
        self.coord
    }

    /// How many polygons the tile has.
    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }
}

/// For sibling crates. These panic on an index that the tile did not give out.
#[doc(hidden)]
impl Tile {
    /// Counts the vertices that only carry heights, too.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// A vertex in the surface's space. The arithmetic is exact, so tiles agree on shared vertices.
    #[inline]
    pub fn vertex(&self, vertex: u32) -> DVec3 {
        let (local, unit) = (self.vertices[vertex as usize].as_dvec3(), f64::from(self.unit));
        DVec3::new(
            (f64::from(self.origin.x) + local.x) * unit,
            local.y,
            (f64::from(self.origin.y) + local.z) * unit,
        )
    }

    /// How far storing a vertex as `f32` may have moved it in plan view.
    pub fn rounding(&self) -> f64 {
        let reach = self.vertices.iter().fold(0.0, |reach, at| at.x.abs().max(at.z.abs()).max(reach));
        f64::from(reach * f32::EPSILON) * f64::from(self.unit)
    }

    #[inline]
    pub fn area(&self, polygon: usize) -> Area {
        self.polygons[polygon].area
    }

    /// The number of the gate that the polygon is in, or 0.
    #[inline]
    pub fn gate(&self, polygon: usize) -> u16 {
        self.polygons[polygon].gate
    }

    /// The bits that a filter's include and exclude masks test.
    #[inline]
    pub fn flags(&self, polygon: usize) -> u16 {
        self.polygons[polygon].flags
    }

    /// The tallest agent of the baked radius that fits all over the polygon. It is infinite if one of
    /// [`Index::max_height`](crate::Index::max_height) does.
    #[inline]
    pub fn headroom(&self, polygon: usize) -> f32 {
        self.polygons[polygon].headroom
    }

    /// Three or more corners, some perhaps in line. With points as (x, z), the inside is where
    /// `edge.perp_dot(point - edge_start)` is positive: clockwise seen from above.
    #[inline]
    pub fn corners(&self, polygon: usize) -> &[Corner] {
        &self.corners[self.range(polygon, |polygon| polygon.corners_end)]
    }

    /// The triangles that give the polygon its heights; none if its corners say it all.
    #[inline]
    pub fn height_triangles(&self, polygon: usize) -> &[[u32; 3]] {
        &self.triangles[self.range(polygon, |polygon| polygon.triangles_end)]
    }

    /// The polygon's surface, wound as its corners are: its height triangles, or else a fan from
    /// its first corner. Some may have no area.
    #[inline]
    pub fn surface(&self, polygon: usize) -> impl Iterator<Item = [u32; 3]> {
        let (corners, triangles) = (self.corners(polygon), self.height_triangles(polygon));
        let rim = if triangles.is_empty() { &corners[1..] } else { &[] };
        let fan = rim.windows(2).map(|pair| [corners[0].vertex, pair[0].vertex, pair[1].vertex]);
        triangles.iter().copied().chain(fan)
    }

    /// Each edge as its first vertex, its last, and what lies across it.
    #[inline]
    pub fn edges(&self, polygon: usize) -> impl Iterator<Item = (u32, u32, Across)> {
        let corners = self.corners(polygon);
        let ends = corners[1..].iter().chain(&corners[..1]);
        corners.iter().zip(ends).map(|(from, to)| (from.vertex, to.vertex, from.across))
    }

    #[inline]
    fn range(&self, polygon: usize, end: impl Fn(&PolygonEntry) -> u32) -> Range<usize> {
        let start = polygon.checked_sub(1).map_or(0, |before| end(&self.polygons[before]));
        start as usize..end(&self.polygons[polygon]) as usize
    }
}
