//! The ground that an agent fits on, as a navmesh of its own.

use std::collections::BTreeSet;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashMap;
use waymesh_core::Tile;
use waymesh_core::plan::{clip_triangle, lift, nearest_on_segment, sides};
use waymesh_core::tile::{Across, Corner, Patchwork};

use super::Query;
use crate::clearance::Eroder;
use crate::filter::FilteredMesh;
use crate::mesh::{Key, TileSet};
use crate::{NavMesh, QueryError};

impl Query<'_> {
    /// A navmesh like one baked for its agent's size, of the ground that its filter admits. Gates keep their ground and
    /// their states. It has no search tables until it is [surveyed](NavMesh::survey).
    ///
    /// It is for drawing and export, and takes about as long as a bake. Questions need no
    /// such navmesh.
    ///
    /// # Errors
    /// A tile's ground fails the checks of a tile.
    pub fn navmesh_that_fits(&self) -> Result<NavMesh, QueryError> {
        let (mesh, mut open) = (self.view.mesh, self.view.mesh.without_tables());
        mesh.gates().for_each(|gate| _ = open.set_gate_open(gate.1, true));
        let view = FilteredMesh::new(&open, self.view.filter).with_size(self.view.size);
        let mut fitted = mesh.for_agent(self.radius(), self.height());
        for (layer, _) in mesh.layers().iter() {
            let tiles = eroded(view, TileSet::Layer(layer))?;
            let kept: BTreeSet<_> = tiles.iter().map(Tile::coord).collect();
            let lost = mesh.tiles_on(layer).map(|tile| tile.coord()).filter(|coord| !kept.contains(coord));
            lost.for_each(|coord| _ = fitted.remove_tile_on(layer, coord));
            fitted.add_tiles_on(layer, tiles);
        }
        let mut done = BTreeSet::new();
        for surface in mesh.surfaces().filter(|surface| done.insert(surface.prefab())) {
            fitted.set_prefab(surface.prefab(), eroded(view, TileSet::Surface(surface.id().number))?);
        }
        Ok(fitted)
    }
}

fn eroded(view: FilteredMesh, tile_set: TileSet) -> Result<Vec<Tile>, QueryError> {
    let (mesh, mut eroder) = (view.mesh, Eroder::default());
    let tiles = mesh.joined_tiles().filter(|(_, tile)| tile.tile_set == tile_set).map(|(slot, tile)| {
        let (polygons, mut faces) =
            ((0..tile.states.len() as u32).map(|index| Key { slot, index }), Faces::default());
        for polygon in polygons.filter(|&polygon| view.admits(polygon)) {
            eroder.parts_of(view, polygon).iter().for_each(|part| faces.add(mesh, polygon, part));
        }
        let tile = tile.topology.tile.coord();
        faces.patchwork.build(tile).map_err(|_| QueryError::Erosion { tile })
    });
    tiles.filter(|tile| !tile.as_ref().is_ok_and(|tile| tile.polygon_count() == 0)).collect()
}

#[derive(Default)]
struct Faces {
    patchwork: Patchwork,
    vertices: FxHashMap<[u32; 3], u32>,
}

impl Faces {
    fn add(&mut self, mesh: &NavMesh, polygon: Key, part: &[DVec2]) {
        let (joined, index, tolerance) =
            (mesh.tile(polygon.slot), polygon.index as usize, mesh.seam_tolerance());
        let (tile, state) = (&joined.topology.tile, joined.states[index]);
        let corner = |(from, to): (DVec2, DVec2)| {
            let middle = from.midpoint(to);
            let is_along =
                |(a, b, _): &(_, _, _)| nearest_on_segment(*a, *b, middle).distance(middle) <= tolerance;
            let is_a_wall =
                joined.topology.edges(polygon.index).filter(is_along).any(|it| it.2 == Across::Wall);
            let vertex = self.vertex(lift(from, mesh.height(polygon, from)));
            Corner { vertex, across: if is_a_wall { Across::Wall } else { Across::Seam } }
        };
        let corners: Vec<_> = sides(part).map(corner).collect();
        let heights = tile.height_triangles(index).iter().map(|it| it.map(|vertex| tile.vertex(vertex)));
        let heights: Vec<_> = heights
            .flat_map(|triangle| clip_triangle(triangle, sides(part)))
            .map(|triangle| triangle.map(|point| self.vertex(point.as_vec3())))
            .collect();
        // A face with no area is left out, and its neighbours still meet.
        _ = self.patchwork.add_face_in_gate(
            (state.area, state.flags, tile.gate(index)),
            &corners,
            &heights,
            tolerance / 4.0,
        );
    }

    fn vertex(&mut self, position: Vec3) -> u32 {
        *self
            .vertices
            .entry(position.to_array().map(f32::to_bits))
            .or_insert_with(|| self.patchwork.add_vertex(position))
    }
}
