//! The one way to make a tile.

use glam::{IVec2, Vec3};

use super::{Corner, PolygonEntry, Tile, TileError};
use crate::{Area, TileCoord};

/// A tile that has not been checked yet.
#[derive(Debug)]
pub struct TileBuilder(pub(super) Tile);

impl Default for TileBuilder {
    fn default() -> Self {
        Self::new(TileCoord::new(0, 0))
    }
}

impl TileBuilder {
    /// A tile whose vertices are given in the surface's own space, and kept exactly.
    pub fn new(coord: TileCoord) -> Self {
        Self::on_lattice(coord, IVec2::ZERO, 1.0)
    }

    /// A tile whose vertices have their x and z in cells of size `unit`, counted from cell `origin`.
    pub fn on_lattice(coord: TileCoord, origin: IVec2, unit: f32) -> Self {
        let (vertices, polygons, corners, triangles) = Default::default();
        Self(Tile { coord, origin, unit, vertices, polygons, corners, triangles })
    }

    /// As [`on_lattice`](Self::on_lattice), but keeps its memory.
    pub fn restart(&mut self, coord: TileCoord, origin: IVec2, unit: f32) {
        let tile = &mut self.0;
        (tile.coord, tile.origin, tile.unit) = (coord, origin, unit);
        tile.vertices.clear();
        tile.polygons.clear();
        tile.corners.clear();
        tile.triangles.clear();
    }

    pub(crate) fn reserve(&mut self, vertices: usize, polygons: usize, corners: usize, triangles: usize) {
        self.0.vertices.reserve_exact(vertices);
        self.0.polygons.reserve_exact(polygons);
        self.0.corners.reserve_exact(corners);
        self.0.triangles.reserve_exact(triangles);
    }

    /// Adds a vertex, and gives its number.
    pub fn add_vertex(&mut self, position: Vec3) -> u32 {
        self.0.vertices.push(position);
        self.0.vertices.len() as u32 - 1
    }

    /// See [`Tile::corners`] and [`Tile::height_triangles`].
    pub fn add_polygon(
        &mut self,
        area: Area,
        corners: impl IntoIterator<Item = Corner>,
        height_triangles: impl IntoIterator<Item = [u32; 3]>,
    ) {
        let tile = &mut self.0;
        tile.corners.extend(corners);
        tile.triangles.extend(height_triangles);
        let (corners_end, triangles_end) = (tile.corners.len() as u32, tile.triangles.len() as u32);
        tile.polygons.push(PolygonEntry {
            corners_end,
            triangles_end,
            area,
            gate: 0,
            flags: Tile::DEFAULT_FLAGS,
            headroom: f32::INFINITY,
        });
    }

    /// Gives the polygon that was added last a [`Tile::gate`].
    pub fn put_last_in_gate(&mut self, gate: u16) {
        if let Some(polygon) = self.0.polygons.last_mut() {
            polygon.gate = gate;
        }
    }

    /// Gives the polygon that was added last its [`Tile::flags`].
    pub fn set_last_flags(&mut self, flags: u16) {
        if let Some(polygon) = self.0.polygons.last_mut() {
            polygon.flags = flags;
        }
    }

    /// Gives the polygon that was added last its [`Tile::headroom`].
    pub fn set_last_headroom(&mut self, headroom: f32) {
        if let Some(polygon) = self.0.polygons.last_mut() {
            polygon.headroom = headroom;
        }
    }

    /// Checks all that a query relies on.
    pub fn build(self) -> Result<Tile, TileError> {
        self.0.check()?;
        Ok(self.0)
    }

    /// As [`build`](Self::build), but lends the tile.
    pub fn checked(&self) -> Result<&Tile, TileError> {
        self.0.check().map(|()| &self.0)
    }
}
