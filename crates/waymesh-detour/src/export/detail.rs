//! A polygon's heights as Detour's detail mesh, which counts everything in bytes.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec3};

use crate::records::MAX_CORNERS;

const MOST: usize = u8::MAX as usize;

pub(super) struct DetailMesh {
    /// The polygon's corners, and then the rest.
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u8; 4]>,
}

impl DetailMesh {
    pub fn fits(heights: &[[DVec3; 3]]) -> bool {
        let vertices =
            || HashSet::<_>::from_iter(heights.as_flattened().iter().map(|it| place(it.as_vec3())));
        3 * heights.len() + MAX_CORNERS <= MOST
            || (heights.len() <= MOST && vertices().len() + MAX_CORNERS <= MOST)
    }

    /// `corners` are in Detour's order, and `heights` must [fit](Self::fits).
    pub fn new(corners: &[Vec3], heights: &[[DVec3; 3]]) -> Self {
        let mut vertices = corners.to_vec();
        let mut numbers: HashMap<_, u8> = corners.iter().map(|&corner| place(corner)).zip(0..).collect();
        let mut number = |point: DVec3| {
            *numbers.entry(place(point.as_vec3())).or_insert_with(|| {
                vertices.push(point.as_vec3());
                (vertices.len() - 1) as u8
            })
        };
        let mut triangles: Vec<[u8; 3]> =
            heights.iter().map(|&[a, b, c]| [a, c, b].map(&mut number)).collect();
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        if triangles.is_empty() {
            triangles.extend((2..corners.len() as u8).map(|last| [0, last - 1, last]));
        }
        Self { vertices, triangles: with_outline_flags(&triangles) }
    }
}

fn place(point: Vec3) -> [u32; 2] {
    [point.x, point.z].map(f32::to_bits)
}

/// Detour looks for a polygon's nearest point only along the edges that are flagged.
fn with_outline_flags(triangles: &[[u8; 3]]) -> Vec<[u8; 4]> {
    let edges = |&[a, b, c]: &[u8; 3]| [(a, b), (b, c), (c, a)];
    let all: HashSet<(u8, u8)> = triangles.iter().flat_map(edges).collect();
    let flagged = |triangle @ &[a, b, c]: &[u8; 3]| {
        let [first, second, third] = edges(triangle).map(|(from, to)| u8::from(!all.contains(&(to, from))));
        [a, b, c, first | second << 2 | third << 4]
    };
    triangles.iter().map(flagged).collect()
}
