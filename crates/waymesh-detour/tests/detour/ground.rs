//! Asking a navmesh about its ground.

use waymesh_core::{Index, Tile, Vec3};
use waymesh_query::{NavMesh, Polygon};

pub fn navmesh(index: &Index, tiles: &[Tile]) -> NavMesh {
    NavMesh::from_tiles(index, tiles.to_vec())
}

/// The polygon whose ground passes through `point`.
#[track_caller]
pub fn polygon_at(navmesh: &NavMesh, point: Vec3) -> Polygon<'_> {
    let holds = |polygon: &Polygon| polygon.nearest_point(point).distance(point) < 3e-3;
    navmesh.polygons().find(holds).unwrap_or_else(|| panic!("no ground at {point}"))
}

pub fn size(navmesh: &NavMesh) -> f32 {
    navmesh.polygons().map(Polygon::size).sum()
}

/// The length of outline that has no neighbour.
pub fn wall_length(navmesh: &NavMesh) -> f32 {
    let across = |(a, b): (Vec3, Vec3)| (a - b).with_y(0.0).length();
    let of_polygon = |polygon: Polygon| {
        let outline: f32 = waymesh_core::plan::sides(&Vec::from_iter(polygon.corners())).map(across).sum();
        outline - polygon.neighbours().map(|it| across(it.stretch.into())).sum::<f32>()
    };
    navmesh.polygons().map(of_polygon).sum()
}
