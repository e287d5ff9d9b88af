//! The edges of a navmesh's polygons. Neighbours across a seam need not share vertices, so both
//! get one at each end of the stretch between them, and those count as one.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};
use waymesh_core::Sets;
use waymesh_core::plan::sides;

use super::{EdgeGraph, EdgePathError};
use crate::NavMesh;
use crate::mesh::{JoinedTile, Key};
use crate::plan::nearest_on_segment;

impl EdgeGraph {
    /// The graph of the outlines of the layers' polygons, joined across tiles and T-junctions. Find the
    /// numbers of its vertices with [`nearest_vertex`](Self::nearest_vertex).
    ///
    /// # Errors
    /// The navmesh is too large.
    pub fn of_navmesh(navmesh: &NavMesh) -> Result<Self, EdgePathError> {
        let outlines = Outlines::new(navmesh);
        if outlines.points.len() > Self::MAX_COUNT {
            return Err(EdgePathError::TooLarge);
        }
        let mut same = Sets::new(outlines.points.len());
        for (slot, tile) in navmesh.fixed_tiles() {
            for portal in tile.portals.iter() {
                for end in portal.ends() {
                    let here = outlines.nearest(Key { slot, index: portal.from }, end);
                    same.join(here, outlines.nearest(portal.to, end));
                }
            }
        }
        let (vertices, count) = same.into_labels();
        let mut positions = vec![DVec3::ZERO; count];
        vertices
            .iter()
            .zip(&outlines.points)
            .for_each(|(&vertex, &point)| positions[vertex as usize] = point);
        let polygons = navmesh.fixed_tiles().flat_map(|(slot, _)| &outlines.ranges[slot as usize]);
        Self::new(positions, polygons.map(|range| &vertices[range.clone()]))
    }
}

/// Each polygon's own copy of the points round it.
struct Outlines {
    points: Vec<DVec3>,
    /// By slot, and then by polygon.
    ranges: Vec<Vec<Range<usize>>>,
}

impl Outlines {
    fn new(navmesh: &NavMesh) -> Self {
        let slots = navmesh.fixed_tiles().map(|(slot, _)| slot as usize + 1).max().unwrap_or(0);
        let (mut points, mut ranges) = (Vec::new(), vec![Vec::new(); slots]);
        for (slot, tile) in navmesh.fixed_tiles() {
            let tolerance =
                (f64::from(navmesh.agent_type().cell_size) / 256.0).max(2.0 * tile.shape.rounding);
            for polygon in 0..tile.shape.tile.polygon_count() {
                let start = points.len();
                points.extend(outline(tile, polygon, tolerance));
                ranges[slot as usize].push(start..points.len());
            }
        }
        Self { points, ranges }
    }

    fn nearest(&self, polygon: Key, point: DVec2) -> u32 {
        let range = self.ranges[polygon.slot as usize][polygon.index as usize].clone();
        least(range, |at| self.points[at].xz().distance_squared(point)) as u32
    }
}

/// The polygon's corners, and the ends of its portals that are over `tolerance` from any.
fn outline(joined: &JoinedTile, polygon: usize, tolerance: f64) -> Vec<DVec3> {
    let tile = &joined.shape.tile;
    let mut outline: Vec<DVec3> =
        tile.corners(polygon).iter().map(|corner| tile.vertex(corner.vertex)).collect();
    for end in joined.portals_of(polygon as u32).flat_map(|(_, portal)| portal.ends()) {
        if outline.iter().all(|point| point.xz().distance(end) > tolerance) {
            let away = |(from, to): (DVec3, DVec3)| nearest_on_segment(from.xz(), to.xz(), end).distance(end);
            let distances: Vec<f64> = sides(&outline).map(away).collect();
            let side = least(0..outline.len(), |side| distances[side]);
            outline.insert(side + 1, DVec3::new(end.x, tile.height_at(polygon, end), end.y));
        }
    }
    outline
}

fn least(range: Range<usize>, value: impl Fn(usize) -> f64) -> usize {
    range.min_by(|&a, &b| value(a).total_cmp(&value(b))).unwrap_or_default()
}
