//! The polyanya crate's mesh, made of our own polygons.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{IVec2, Vec3Swizzles};
use polyanya::{Mesh, Polygon, Vertex};

/// `polygons` are baked on cells of size `cell`, and lie on one storey.
pub fn mesh_of<'a>(polygons: impl Iterator<Item = waymesh::query::Polygon<'a>>, cell: f32) -> Result<Mesh> {
    // Baked corners are at 64ths of a cell.
    let step = cell / 64.0;
    let on_lattice = |corner: glam::Vec3| (corner.xz() / step).round().as_ivec2();
    let rings: Vec<Vec<_>> = polygons.map(|polygon| polygon.corners().map(on_lattice).collect()).collect();
    let (mut numbers, mut vertices) = (BTreeMap::new(), Vec::new());
    for corner in rings.iter().flatten() {
        numbers.entry(corner.to_array()).or_insert_with(|| {
            vertices.push(Vertex::new(corner.as_vec2() * step, Vec::new()));
            vertices.len() as u32 - 1
        });
    }
    let polygons: Vec<_> =
        rings.iter().map(|ring| Polygon::new(vertices_round(ring, &numbers), false)).collect();
    for (number, polygon) in (0..).zip(&polygons) {
        polygon.vertices.iter().for_each(|&vertex| vertices[vertex as usize].polygons.push(number));
    }
    let mut mesh = Mesh::new(vertices, polygons)?;
    mesh.reorder_neighbors_ccw_and_fix_corners();
    mesh.update_is_one_way();
    mesh.bake();
    Ok(mesh)
}

/// Neighbours in polyanya share whole edges, so an edge on a seam takes in the other tile's corners.
fn vertices_round(ring: &[IVec2], numbers: &BTreeMap<[i32; 2], u32>) -> Vec<u32> {
    let along_edge = |(&from, &to): (&IVec2, &IVec2)| {
        let span = to - from;
        let steps = if span.x == 0 || span.y == 0 { span.abs().max_element() } else { 1 };
        (0..steps).filter_map(move |step| numbers.get(&(from + span.signum() * step).to_array()).copied())
    };
    ring.iter().zip(ring.iter().cycle().skip(1)).flat_map(along_edge).collect()
}
