//! Paths by Detour, on Recast's bake.

use std::ptr;

use anyhow::{Result, ensure};
use glam::Vec3;
use recastnavigation_sys::*;
use waymesh::AgentType;

use super::owned::Owned;
use super::recast::RecastBake;

/// The most search nodes that Detour allows.
const MOST_NODES: usize = 65_535;

pub struct Detour {
    query: Owned<dtNavMeshQuery>,
    pub(super) navmesh: Owned<dtNavMesh>,
    /// The navmesh points into these, so they are dropped after it.
    _tiles: Vec<Vec<u8>>,
    /// The same tiles as the file that Recast's demo saves.
    pub tile_set: Vec<u8>,
    filter: dtQueryFilter,
    extents: Vec3,
    polygons: Vec<dtPolyRef>,
    corners: Vec<Vec3>,
}

impl Detour {
    pub fn new(baked: &RecastBake, agent: &AgentType) -> Result<Self> {
        let side = agent.tile_size as f32 * agent.cell_size;
        let [tiles, polygons] =
            [baked.tiles.len(), baked.most_polygons_in_a_tile].map(|count| count.next_power_of_two() as i32);
        let grid = dtNavMeshParams {
            orig: [0.0; 3],
            tileWidth: side,
            tileHeight: side,
            maxTiles: tiles,
            maxPolys: polygons,
        };
        // A pool that is larger than a search can fill would only take longer to clear.
        let nodes = (4 * baked.polygons).clamp(64, MOST_NODES);
        let (mut tiles, mut tile_set) = (baked.tiles.clone(), set_header(&grid, baked.tiles.len()));
        // SAFETY: each object is paired with the function that frees it. The tiles come from Detour,
        // are aligned as the system's allocator aligns everything, and outlive the navmesh.
        unsafe {
            let navmesh = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            ensure!(is_done((*navmesh.get()).init(&grid)), "the level is too large for Detour's references");
            for tile in &mut tiles {
                let (length, mut reference) = (tile.len() as i32, 0);
                let status = (*navmesh.get()).addTile(tile.as_mut_ptr(), length, 0, 0, &mut reference);
                ensure!(is_done(status), "Detour refused a tile");
                tile_set.extend([&reference.to_ne_bytes()[..], &length.to_ne_bytes(), tile].concat());
            }
            let query = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            ensure!(
                is_done((*query.get()).init(navmesh.get(), nodes as i32)),
                "Detour refused its node pool"
            );
            Ok(Self {
                query,
                navmesh,
                _tiles: tiles,
                tile_set,
                filter: dtQueryFilter::new(),
                // The same as Waymesh's.
                extents: Vec3::new(4.0 * agent.radius, agent.height, 4.0 * agent.radius),
                polygons: vec![0; nodes],
                corners: vec![Vec3::ZERO; nodes],
            })
        }
    }

    /// The nearest polygon, or 0, and the nearest point on it.
    pub(super) fn nearest(&self, point: Vec3) -> (dtPolyRef, [f32; 3]) {
        let (mut polygon, mut nearest) = (0, point.to_array());
        let (point, extents) = (point.to_array(), self.extents.to_array());
        // SAFETY: every point is three floats.
        unsafe {
            let query = &*self.query.get();
            query.findNearestPoly(
                point.as_ptr(),
                extents.as_ptr(),
                &self.filter,
                &mut polygon,
                nearest.as_mut_ptr(),
            );
        }
        (polygon, nearest)
    }

    /// The corners of a path, if Detour finds a complete one.
    pub fn path(&mut self, start: Vec3, goal: Vec3) -> Option<&[Vec3]> {
        let [(first, start), (last, goal)] = [start, goal].map(|point| self.nearest(point));
        let (start, goal, room) = (start.as_ptr(), goal.as_ptr(), self.polygons.len() as i32);
        let (polygons, corners) = (self.polygons.as_mut_ptr(), self.corners.as_mut_ptr().cast());
        let (mut polygon_count, mut corner_count) = (0, 0);
        // SAFETY: both buffers have `room` items, and the outputs that are null are optional.
        unsafe {
            let query = &*self.query.get();
            query.findPath(first, last, start, goal, &self.filter, polygons, &mut polygon_count, room);
            let (flags, references) = (ptr::null_mut(), ptr::null_mut());
            query.findStraightPath(
                start,
                goal,
                polygons,
                polygon_count,
                corners,
                flags,
                references,
                &mut corner_count,
                room,
                0,
            );
        }
        let is_complete = self.polygons[..polygon_count as usize].last() == Some(&last);
        is_complete.then(|| &self.corners[..corner_count as usize])
    }
}

fn is_done(status: dtStatus) -> bool {
    status & DT_SUCCESS != 0
}

fn set_header(grid: &dtNavMeshParams, tile_count: usize) -> Vec<u8> {
    let (magic, version) = (u32::from_be_bytes(*b"MSET"), 1);
    let lengths = grid.orig.into_iter().chain([grid.tileWidth, grid.tileHeight]).map(f32::to_bits);
    let limits = [grid.maxTiles as u32, grid.maxPolys as u32];
    [magic, version, tile_count as u32]
        .into_iter()
        .chain(lengths)
        .chain(limits)
        .flat_map(u32::to_ne_bytes)
        .collect()
}
