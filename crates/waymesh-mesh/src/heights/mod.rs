//! Lays polygons on the ground.
//!
//! A polygon that is flat needs only its corners. Any other gets knots along its edges, which it
//! shares with its neighbours so that the surface has no cracks, and then triangles, refined where
//! the ground strays farthest (Garland and Heckbert, "Fast polygonal approximation of terrains and
//! height fields", 1995).

mod cover;
mod knots;
mod misfit;
mod profile;
mod seams;
mod triangulation;

use fearless_simd::dispatch;
use glam::{Vec3, Vec3Swizzles};
use waymesh_core::AgentType;
use waymesh_core::tile::{Across, Corner, TileBuilder};
use waymesh_voxel::{Ground, LatticePoint, Vectors};

use crate::polygons::{Polygons, Twin};
use crate::vertices::{Vertex, Vertices};
use cover::Cover;
use knots::Knots;
use triangulation::Triangulation;

/// How far the surface may be from the ground, in cell heights.
const TOLERANCE: f32 = 0.6;
/// Corners this near a plane, in cell heights, are in it.
const IN_PLANE: f32 = 1.0 / 256.0;

#[derive(Default)]
pub(crate) struct DetailMesher {
    cover: Cover,
    knots: Knots,
    triangulation: Triangulation,
    is_level: Vec<bool>,
    /// Each vertex's number in the tile, once it is used.
    numbers: Vec<Option<u32>>,
    corners: Vec<Corner>,
    triangles: Vec<[u32; 3]>,
}

impl DetailMesher {
    pub fn drape(
        &mut self,
        vectors: Vectors,
        polygons: &Polygons,
        vertices: &mut Vertices,
        ground: &Ground,
        agent: &AgentType,
        tile: &mut TileBuilder,
    ) {
        let tolerance = TOLERANCE * agent.cell_height;
        self.knots.tie_seams(polygons, vertices, ground, tolerance);
        self.cover.find(polygons, vertices, ground);
        self.is_level.clear();
        for (polygon, ring) in polygons.rings().enumerate() {
            let height = vertices[polygons.edge(ring[0]).vertex].y;
            let is_plain = |&edge: &u32| {
                vertices[polygons.edge(edge).vertex].y == height && self.knots.of(edge).is_empty()
            };
            self.is_level.push(ring.iter().all(is_plain) && self.cover.is_level(polygon, ground, height));
        }
        self.knots.tie_the_rest(polygons, &self.is_level, vertices, ground, tolerance);

        self.numbers.clear();
        for (polygon, ring) in polygons.rings().enumerate() {
            self.triangles.clear();
            if !self.is_level[polygon] {
                self.triangulation.start(polygons, ring, &self.knots, vertices);
                dispatch!(vectors, simd => self.triangulation.refine(simd, self.cover.of(polygon), vertices, ground, tolerance));
                let has_only_corners = self.triangulation.triangles().len() + 2 == ring.len();
                if !(has_only_corners && self.lies_in_one_plane(vertices, IN_PLANE * agent.cell_height)) {
                    self.triangles.extend(self.triangulation.triangles());
                }
            }
            self.add_polygon(tile, polygons, ring, vertices, ground);
        }
    }

    fn lies_in_one_plane(&self, vertices: &Vertices, tolerance: f32) -> bool {
        let triangles = self.triangulation.triangles();
        let origin = vertices[triangles[0][0]];
        let offset = |vertex: u32| {
            let plan = (vertices[vertex].plan - origin.plan).as_vec2();
            Vec3::new(plan.x, vertices[vertex].y - origin.y, plan.y)
        };
        let normal: Vec3 =
            triangles.iter().map(|t| t.map(offset)).map(|[a, b, c]| (b - a).cross(c - a)).sum();
        let rise = |at: Vec3| at.y + normal.xz().dot(at.xz()) / normal.y;
        triangles.as_flattened().iter().all(|&vertex| rise(offset(vertex)).abs() <= tolerance)
    }

    fn add_polygon(
        &mut self,
        tile: &mut TileBuilder,
        polygons: &Polygons,
        ring: &[u32],
        vertices: &Vertices,
        ground: &Ground,
    ) {
        self.numbers.resize(vertices.len(), None);
        let mut number = |vertex: u32| {
            *self.numbers[vertex as usize]
                .get_or_insert_with(|| tile.add_vertex(in_tile(&vertices[vertex], ground)))
        };
        let across = |twin| match twin {
            Twin::Wall => Across::Wall,
            Twin::Seam => Across::Seam,
            Twin::Edge(twin) => polygons.edge(twin).polygon.map_or(Across::Wall, Across::Polygon),
        };
        let edges = ring.iter().map(|&edge| polygons.edge(edge));
        self.corners
            .extend(edges.map(|edge| Corner { vertex: number(edge.vertex), across: across(edge.twin) }));
        self.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = number(*vertex));
        let mark = polygons.edge(ring[0]).mark;
        tile.add_polygon(mark.area(), self.corners.drain(..), self.triangles.drain(..));
        tile.put_last_in_gate(mark.gate());
        let headrooms = ring.iter().map(|&edge| polygons.edge(edge).headroom);
        tile.set_last_headroom(headrooms.fold(f32::INFINITY, f32::min));
    }
}

fn in_tile(vertex: &Vertex, ground: &Ground) -> Vec3 {
    let plan =
        (vertex.plan - ground.window.border * LatticePoint::STEPS).as_vec2() / LatticePoint::STEPS as f32;
    Vec3::new(plan.x, vertex.y, plan.y)
}
