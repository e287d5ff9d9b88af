//! Finds stray vertices: those that a slip has put far from the rest of their mesh.
//!
//! The triangles of such a vertex are spikes through thousands of tiles. Large things that are meant
//! look different. The far end of a long road has a short edge of its own, and from the corner of a
//! vast floor its neighbours are far apart.

use glam::{Vec3, Vec3A};
use parry3d::bounding_volume::Aabb;
use rustc_hash::FxHashMap;
use waymesh_core::AgentType;

use super::{ClassifiedMesh, TriangleClass};

/// Each edge of a stray vertex is longer than this many cells, and than this many agent heights.
const FAR_CELLS: f32 = 8192.0;
const FAR_HEIGHTS: f32 = 1000.0;
/// It is this many times farther from its neighbours than they are from each other.
const SHARPNESS: f32 = 25.0;

/// The surroundings of a vertex all of whose edges are long.
struct LoneVertex {
    /// The bounds of its neighbours that are not lone themselves.
    base: Aabb,
    has_lone_neighbour: bool,
    /// Whether any of its triangles face upwards, and downwards.
    faces: [bool; 2],
}

impl LoneVertex {
    fn is_stray(&self, at: Vec3) -> bool {
        let has_base = self.base.mins.x <= self.base.maxs.x;
        let is_spike = has_base && at.distance(self.base.center()) > SHARPNESS * self.base.extents().length();
        // Lone neighbours may be the corners of a vast floor, unless the surface folds over itself.
        is_spike && (!self.has_lone_neighbour || self.faces == [true; 2])
    }
}

/// Marks the triangles that have a stray vertex.
pub(super) fn skip(level: &mut ClassifiedMesh, agent: &AgentType) {
    let far = (FAR_CELLS * agent.cell_size).max(FAR_HEIGHTS * agent.height);
    let vertices = level.mesh.vertices().iter().map(|&vertex| Vec3A::from(vertex));
    // In this order, a coordinate that is not a number leaves the bounds as they were.
    let [low, high] = vertices.fold([Vec3A::MAX, Vec3A::MIN], |[low, high], at| [at.min(low), at.max(high)]);
    if Vec3::from(high - low).length() <= far {
        return;
    }
    let lone = lone_vertices(level, far);
    if lone.is_empty() {
        return;
    }
    let is_stray = |at: &Vec3| lone.get(&key(*at)).is_some_and(|vertex| vertex.is_stray(*at));
    let stray_corner = |triangle| Some((triangle, level.corners(triangle).iter().position(is_stray)?));
    for (triangle, corner) in level.in_range().filter_map(stray_corner).collect::<Vec<_>>() {
        level.kinds[triangle as usize] = TriangleClass::Stray(corner as u8);
    }
}

fn lone_vertices(level: &ClassifiedMesh, far: f32) -> FxHashMap<[u32; 3], LoneVertex> {
    // Each triangle three times, starting from each of its corners.
    let corners = || {
        level.in_range().map(|it| level.corners(it)).flat_map(|[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]])
    };
    let is_far = |a: Vec3, b: Vec3| a.distance_squared(b) > far * far;
    let unseen = || LoneVertex { base: Aabb::new_invalid(), has_lone_neighbour: false, faces: [false; 2] };
    let tips = corners().filter(|&[at, b, c]| is_far(at, b) && is_far(at, c));
    let mut lone: FxHashMap<_, _> = tips.map(|[at, ..]| (key(at), unseen())).collect();
    if lone.is_empty() {
        return lone;
    }
    for [at, ..] in corners().filter(|&[at, b, c]| [b, c].iter().any(|&it| it != at && !is_far(at, it))) {
        lone.remove(&key(at));
    }
    for [at, b, c] in corners() {
        let neighbours = [b, c].map(|it| (it, lone.contains_key(&key(it))));
        let Some(vertex) = lone.get_mut(&key(at)) else { continue };
        for (neighbour, is_lone) in neighbours {
            if is_lone {
                vertex.has_lone_neighbour |= neighbour != at;
            } else {
                vertex.base.take_point(neighbour);
            }
        }
        let up = (b.as_dvec3() - at.as_dvec3()).cross(c.as_dvec3() - at.as_dvec3()).y;
        vertex.faces = [vertex.faces[0] | (up > 0.0), vertex.faces[1] | (up < 0.0)];
    }
    lone
}

/// Vertices at the same position count as one.
fn key(at: Vec3) -> [u32; 3] {
    (at + 0.0).to_array().map(f32::to_bits)
}
