//! The level's own triangles, and the creases between them.

use std::collections::HashMap;

use rayon::slice::ParallelSliceMut;
use serde_json::json;
use waymesh::query::NavMesh;
use waymesh::{Mesh, Scene, Vec3};

use super::{Sketch, inside};
use crate::board::BoardPart;

/// Faces whose normals have a smaller dot product meet in a crease: about 35°.
const SMOOTH: f32 = 0.82;
/// A machine that draws slowly shows only this many faces of a view that is moving.
const DRAFT_FACES: usize = 20_000;
/// A terrain is drawn with at most this many squares along a side.
const TERRAIN_SQUARES: u32 = 512;

/// Triangles that share their equal vertices.
#[derive(Default)]
pub struct WeldedMesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// If the level is mostly under a roof, the faces that are seen from inside it come first. Their creases
/// are also given as lines, each with a normal for a colour, so that it can go when its face turns away.
pub fn level(scene: &Scene, navmesh: &NavMesh) -> BoardPart {
    let fixed =
        scene.meshes().iter().filter(|mesh| !mesh.dynamic).map(|mesh| mesh.triangulated(TERRAIN_SQUARES));
    let placed = scene.placements().iter();
    let placed = placed.flat_map(|it| scene.meshes_of_prefab(&it.prefab).map(|mesh| mesh.posed(it.pose)));
    let mut surface = WeldedMesh::welding(fixed.chain(placed));
    let inner_faces = inside::put_first(&mut surface, navmesh);
    let draft_faces = surface.put_largest_first(inner_faces.unwrap_or(surface.triangles.len()));
    let mut inner_creases = Sketch::default();
    surface.for_each_crease(inner_faces.unwrap_or(0), |ends, normals| {
        for normal in normals {
            let colour = (*normal * 127.5 + 127.5).extend(0.0).as_u8vec4().into();
            inner_creases.line(ends.map(|end| surface.vertices[end as usize]), colour);
        }
    });
    let vertices: Vec<_> = surface.vertices.iter().map(Vec3::to_array).collect();
    let part = inner_creases
        .into_part(json!({ "inner_faces": inner_faces, "draft_faces": draft_faces }))
        .with("vertices", &vertices);
    part.with("faces", &surface.triangles).with("creases", &surface.creases())
}

impl WeldedMesh {
    /// Leaves out the triangles that have no area, or a vertex that is not finite.
    pub fn welding(meshes: impl IntoIterator<Item = Mesh>) -> Self {
        let (mut surface, mut numbers) = (Self::default(), HashMap::new());
        for mesh in meshes {
            let number = |&vertex: &Vec3| {
                *numbers.entry((vertex + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                    surface.vertices.push(if vertex.is_finite() { vertex } else { Vec3::ZERO });
                    surface.vertices.len() as u32 - 1
                })
            };
            let welded: Vec<u32> = mesh.vertices().iter().map(number).collect();
            let sound = mesh.triangles().iter().filter(|&&it| normal(mesh.vertices(), it).is_some());
            surface.triangles.extend(sound.map(|triangle| triangle.map(|vertex| welded[vertex as usize])));
        }
        surface
    }

    /// Reorders the first `count` triangles. Returns how many of them a draft shows.
    fn put_largest_first(&mut self, count: usize) -> usize {
        let size = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| self.vertices[vertex as usize]);
            (b - a).cross(c - a).length()
        };
        if count > DRAFT_FACES {
            self.triangles[..count].select_nth_unstable_by(DRAFT_FACES, |a, b| size(b).total_cmp(&size(a)));
        }
        count.min(DRAFT_FACES)
    }

    /// The edges at which it ends, or turns sharply.
    pub fn creases(&self) -> Vec<[u32; 2]> {
        let mut creases = Vec::new();
        self.for_each_crease(self.triangles.len(), |ends, _| creases.push(ends));
        creases
    }

    /// Visits the creases of the first `count` triangles, with the normals of the faces that meet there.
    fn for_each_crease(&self, count: usize, mut visit: impl FnMut([u32; 2], &[Vec3])) {
        let triangles = &self.triangles[..count];
        let sides = |(&[a, b, c], number): (&[u32; 3], u32)| {
            [[a, b], [b, c], [c, a]].map(|[from, to]| ([from.min(to), from.max(to)], number))
        };
        let mut sides: Vec<_> = triangles.iter().zip(0..).flat_map(sides).collect();
        sides.par_sort_unstable();
        let normals: Vec<_> =
            triangles.iter().map(|&it| normal(&self.vertices, it).unwrap_or_default()).collect();
        let mut meeting = Vec::new();
        for faces in sides.chunk_by(|a, b| a.0 == b.0) {
            meeting.clear();
            meeting.extend(faces.iter().map(|face| normals[face.1 as usize]));
            if meeting.len() == 1 || meeting.iter().any(|normal| normal.dot(meeting[0]) < SMOOTH) {
                visit(faces[0].0, &meeting);
            }
        }
    }
}

fn normal(vertices: &[Vec3], triangle: [u32; 3]) -> Option<Vec3> {
    let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize]);
    (b - a).cross(c - a).try_normalize()
}
