//! Tiled bakes by rerecast, which has the watershed partition only.

use anyhow::Result;
use glam::{UVec3, Vec3A};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, Heightfield, HeightfieldBuilder, TriMesh,
};
use waymesh::AgentType;

use super::tiling::{self, Cells, TileInput};
use crate::level::Level;

pub fn bake(level: &Level) -> Vec<Result<DetailNavmesh>> {
    let mut mesh = TriMesh {
        vertices: level.vertices.iter().copied().map(Vec3A::from).collect(),
        indices: level.triangles.iter().copied().map(UVec3::from).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; level.triangles.len()],
    };
    mesh.mark_walkable_triangles(level.agent.max_slope.to_radians());
    let bake_tile = |input| surface_on(rasterize(&mesh, &input, &level.agent)?, &level.agent);
    tiling::sort_into_tiles(level).map(bake_tile).collect()
}

/// The area in plan view.
pub fn area_of(tile: &DetailNavmesh) -> f64 {
    let of_polygon = |polygon: &rerecast::SubMesh| {
        let vertices = &tile.vertices[polygon.base_vertex_index as usize..];
        let triangles = &tile.triangles[polygon.base_triangle_index as usize..];
        let corners = triangles[..polygon.triangle_count as usize].iter();
        corners.map(move |corners| corners.map(|corner| vertices[usize::from(corner)]))
    };
    tile.meshes
        .iter()
        .flat_map(of_polygon)
        .map(|[a, b, c]| f64::from((b - a).cross(c - a).y.abs()) / 2.0)
        .sum()
}

fn rasterize(mesh: &TriMesh, input: &TileInput, agent: &AgentType) -> Result<Heightfield> {
    let AgentType { cell_size, cell_height, .. } = *agent;
    let aabb = Aabb3d { min: input.bounds[0], max: input.bounds[1] };
    let mut field = HeightfieldBuilder { aabb, cell_size, cell_height }.build()?;
    let climb = Cells::of(agent).climb;
    for triangle in input.triangles.iter().map(|&triangle| triangle as usize) {
        let corners = mesh.indices[triangle].to_array().map(|corner| mesh.vertices[corner as usize]);
        field.rasterize_triangle(corners, mesh.area_types[triangle], climb)?;
    }
    Ok(field)
}

fn surface_on(mut field: Heightfield, agent: &AgentType) -> Result<DetailNavmesh> {
    let Cells { radius, height, climb, border } = Cells::of(agent);
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(height, climb);
    field.filter_walkable_low_height_spans(height);
    let mut ground = field.into_compact(height, climb)?;
    ground.erode_walkable_area(radius);
    ground.build_distance_field();
    ground.build_regions(border, tiling::LEAST_REGION, tiling::MERGED_REGION)?;
    let outlines =
        ground.build_contours(tiling::OUTLINE_ERROR, tiling::LONGEST_EDGE, BuildContoursFlags::empty());
    let polygons = outlines.into_polygon_mesh(tiling::CORNERS)?;
    let (spacing, error) =
        (tiling::SAMPLE_SPACING * agent.cell_size, tiling::SAMPLE_ERROR * agent.cell_height);
    Ok(DetailNavmesh::new(&polygons, &ground, spacing, error)?)
}
