//! Splitting a face into triangles.

use earcut::Earcut;
use waymesh_core::Vec3;
use waymesh_core::glam::{DVec2, DVec3, Vec3Swizzles};

/// Buffers that are reused from face to face.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<DVec2>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// A convex face becomes a fan from its first corner, as renderers draw it. So does one with no
    /// area or a corner that is not finite, whose triangles a bake will count and skip.
    pub fn split(&mut self, vertices: &[Vec3], corners: &[u32], triangles: &mut Vec<[u32; 3]>) {
        if corners.len() == 3 || !self.flatten(vertices, corners) || self.fan_fits() {
            triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
            return;
        }
        self.earcut.earcut(self.outline.iter().map(DVec2::to_array), &[], &mut self.ears);
        triangles.extend(self.ears.as_chunks().0.iter().map(|&[a, b, c]| {
            let [pa, pb, pc] = [a, b, c].map(|corner| self.outline[corner as usize]);
            let wound = if (pb - pa).perp_dot(pc - pa) < 0.0 { [a, c, b] } else { [a, b, c] };
            wound.map(|corner| corners[corner as usize])
        }));
    }

    /// Projects the face so that it winds anticlockwise from the origin. False if it has no normal.
    fn flatten(&mut self, vertices: &[Vec3], corners: &[u32]) -> bool {
        let first = vertices[corners[0] as usize].as_dvec3();
        let at = |corner: u32| vertices[corner as usize].as_dvec3() - first;
        let normal: DVec3 = corners[1..].windows(2).map(|pair| at(pair[0]).cross(at(pair[1]))).sum();
        if !normal.is_finite() || normal == DVec3::ZERO {
            return false;
        }
        let axis = normal.abs().max_position();
        let mirror = DVec2::new(normal[axis].signum(), 1.0);
        let project = |point: DVec3| [point.yz(), point.zx(), point.xy()][axis] * mirror;
        self.outline.clear();
        self.outline.extend(corners.iter().map(|&corner| project(at(corner))));
        true
    }

    /// Whether every triangle of the fan faces the same way as the face.
    fn fan_fits(&self) -> bool {
        self.outline[1..].windows(2).all(|pair| pair[0].perp_dot(pair[1]) >= 0.0)
    }
}
