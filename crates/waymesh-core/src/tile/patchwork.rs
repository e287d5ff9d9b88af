//! A tile from another program's polygons, which may be concave, and do not know their neighbours.

use std::collections::HashMap;

use glam::{DVec2, Vec3, Vec3Swizzles};

use super::{Across, Corner, Tile, TileBuilder, TileError};
use crate::{Area, TileCoord, plan};

/// Why a face was left out of a [`Patchwork`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaceFault {
    /// It has no area in plan view. Its neighbours' edges become seams, and so still meet.
    Flat,
    /// It crosses itself, or is wound the wrong way.
    Tangled,
}

#[derive(Debug)]
struct LoosePolygon {
    area: Area,
    flags: u16,
    gate: u16,
    corners: Vec<Corner>,
    heights: Vec<[u32; 3]>,
}

/// Collects faces, cuts them into convex polygons and joins those.
#[derive(Debug, Default)]
pub struct Patchwork {
    vertices: Vec<Vec3>,
    patches: Vec<LoosePolygon>,
}

impl Patchwork {
    /// Adds a vertex, and gives its number.
    pub fn add_vertex(&mut self, position: Vec3) -> u32 {
        self.vertices.push(position);
        self.vertices.len() as u32 - 1
    }

    /// Adds a face that is wound as [`Tile::corners`] says, and whose edges are walls or seams.
    /// Its height triangles may be wound either way. A face narrower than `hairline` is flat.
    pub fn add_face(
        &mut self,
        area: Area,
        flags: u16,
        corners: &[Corner],
        heights: &[[u32; 3]],
        hairline: f64,
    ) -> Result<(), FaceFault> {
        self.add_face_in_gate((area, flags, 0), corners, heights, hairline)
    }

    /// Likewise, for a face that has a [`Tile::gate`] after its area and flags.
    pub fn add_face_in_gate(
        &mut self,
        (area, flags, gate): (Area, u16, u16),
        corners: &[Corner],
        heights: &[[u32; 3]],
        hairline: f64,
    ) -> Result<(), FaceFault> {
        let has_length = |(from, to): &(Corner, Corner)| self.plan(from.vertex) != self.plan(to.vertex);
        let corners: Vec<Corner> = plan::sides(corners).filter(has_length).map(|side| side.0).collect();
        let outline = self.outline(&corners);
        let perimeter: f64 = plan::sides(&outline).map(|(from, to)| from.distance(to)).sum();
        let spread = plan::sides(&outline).map(|(from, to)| plan::turn(outline[0], from, to).abs());
        if spread.sum::<f64>() <= hairline * perimeter {
            return Err(FaceFault::Flat);
        }
        let pieces = plan::convex_pieces(&outline).ok_or(FaceFault::Tangled)?;
        let heights: Vec<[u32; 3]> = heights.iter().map(|&triangle| self.wound(triangle)).collect();
        if pieces.len() == 1 {
            self.patches.push(LoosePolygon { area, flags, gate, corners, heights });
            return Ok(());
        }
        for piece in pieces {
            let corner = |(from, to): (usize, usize)| {
                let is_cut = (from + 1) % corners.len() != to;
                if is_cut { Corner { across: Across::Seam, ..corners[from] } } else { corners[from] }
            };
            let corners: Vec<Corner> = plan::sides(&piece).map(corner).collect();
            let heights = self.clipped(&heights, &self.outline(&corners));
            self.patches.push(LoosePolygon { area, flags, gate, corners, heights });
        }
        Ok(())
    }

    /// Makes neighbours of seam edges that alone share their two vertices. The rest stay seams.
    pub fn build(self, coord: TileCoord) -> Result<Tile, TileError> {
        let owners = self.seam_owners();
        let sole_owner = |from: Corner, to: Corner| *owners.get(&(from.vertex, to.vertex))?;
        let joined =
            |(from, to): (Corner, Corner)| match (from.across, sole_owner(from, to), sole_owner(to, from)) {
                (Across::Seam, Some(_), Some(other)) => Corner { across: Across::Polygon(other), ..from },
                _ => from,
            };
        let mut tile = TileBuilder::new(coord);
        for &vertex in &self.vertices {
            tile.add_vertex(vertex);
        }
        for patch in &self.patches {
            tile.add_polygon(
                patch.area,
                plan::sides(&patch.corners).map(joined),
                patch.heights.iter().copied(),
            );
            tile.put_last_in_gate(patch.gate);
            tile.set_last_flags(patch.flags);
        }
        tile.build()
    }

    /// The patch that has each directed seam edge; `None` where several have it.
    fn seam_owners(&self) -> HashMap<(u32, u32), Option<u32>> {
        let mut owners = HashMap::new();
        for (number, patch) in (0..).zip(&self.patches) {
            for (from, to) in plan::sides(&patch.corners).filter(|side| side.0.across == Across::Seam) {
                owners
                    .entry((from.vertex, to.vertex))
                    .and_modify(|sole| *sole = None)
                    .or_insert(Some(number));
            }
        }
        owners
    }

    fn plan(&self, vertex: u32) -> DVec2 {
        self.vertices[vertex as usize].xz().as_dvec2()
    }

    fn outline(&self, corners: &[Corner]) -> Vec<DVec2> {
        corners.iter().map(|corner| self.plan(corner.vertex)).collect()
    }

    fn wound(&self, [a, b, c]: [u32; 3]) -> [u32; 3] {
        if plan::turn(self.plan(a), self.plan(b), self.plan(c)) < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    fn clipped(&mut self, heights: &[[u32; 3]], outline: &[DVec2]) -> Vec<[u32; 3]> {
        let points = |triangle: &[u32; 3]| triangle.map(|vertex| self.vertices[vertex as usize].as_dvec3());
        let parts: Vec<_> = heights
            .iter()
            .flat_map(|triangle| plan::clip_triangle(points(triangle), plan::sides(outline)))
            .collect();
        parts.into_iter().map(|part| part.map(|point| self.add_vertex(point.as_vec3()))).collect()
    }
}
