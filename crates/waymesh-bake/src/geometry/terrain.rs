//! A terrain, whose triangles are made for one tile at a time.

use std::sync::Arc;

use glam::{IVec2, Vec3Swizzles};
use waymesh_core::codec::{self, Record, TerrainRecord};
use waymesh_core::{Terrain, TileCoord};
use waymesh_voxel::{Facing, LatticePoint, VoxelFace, VoxelRules};

use super::TileRange;

pub(super) struct SampledTerrain {
    terrain: Arc<Terrain>,
    rules: VoxelRules,
    pub tiles: TileRange,
}

impl SampledTerrain {
    pub fn new(terrain: Arc<Terrain>, rules: VoxelRules) -> Self {
        let cells = terrain.bounds().map(|corner| {
            let cell = corner.xz() / rules.cell_size;
            cell.map(|it| it.clamp(-LatticePoint::MAX_CELLS, LatticePoint::MAX_CELLS)).floor().as_ivec2()
        });
        Self { tiles: TileRange::seeing(cells, &rules), terrain, rules }
    }

    /// Only one tile of a terrain.
    pub fn of_part(part: Terrain, coord: TileCoord, rules: VoxelRules) -> Self {
        Self { terrain: Arc::new(part), rules, tiles: TileRange([coord; 2]) }
    }

    /// The first and last cell that a tile sees.
    fn cells_of(&self, coord: TileCoord) -> [IVec2; 2] {
        let (side, border) = (self.rules.tile_size, self.rules.border());
        let first = IVec2::new(coord.x, coord.z).saturating_mul(IVec2::splat(side));
        [-border, side + border - 1].map(|offset| first.saturating_add(IVec2::splat(offset)))
    }

    /// The squares that a tile is baked from.
    pub fn part(&self, coord: TileCoord) -> Option<Terrain> {
        let [first, last] = self.cells_of(coord).map(|cell| cell.as_dvec2());
        // A cell more on each side is more than any rounding.
        let corners = [first - 1.0, last + 2.0].map(|corner| corner * f64::from(self.rules.cell_size));
        self.terrain.part_within(corners).filter(|_| self.tiles.contains(coord))
    }

    pub fn input_hash(&self, coord: TileCoord) -> u64 {
        self.part(coord).map_or(0, |part| codec::hash(&TerrainRecord::of(&part)))
    }

    /// The faces that the same ground would have as a mesh.
    pub fn add_faces(&self, coord: TileCoord, to: &mut Vec<VoxelFace>) {
        let Some((vertices, triangles, areas)) = self.part(coord).map(|part| part.triangles(u32::MAX)) else {
            return;
        };
        let points: Vec<_> = vertices.iter().map(|&vertex| LatticePoint::snap(vertex, &self.rules)).collect();
        let [first, last] = self.cells_of(coord);
        let face = |(triangle, area): ([u32; 3], _)| {
            let [a, b, c] = triangle.map(|corner| corner as usize);
            let facing = Facing::of([vertices[a], vertices[b], vertices[c]], &self.rules)?;
            let face =
                VoxelFace { corners: [points[a]?, points[b]?, points[c]?], facing, area, encloses: false };
            let (low, high) = face.cells();
            (low.cmple(last) & high.cmpge(first)).all().then_some(face)
        };
        to.extend(triangles.into_iter().zip(areas).filter_map(face));
    }
}
