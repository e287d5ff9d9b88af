//! The convex solid that lies behind a set of planes.

use waymesh_core::glam::{DAffine3, DVec3};

use super::{Plane, bounds, fan};

/// A closed convex solid, whose faces share their vertices.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub vertices: Vec<DVec3>,
    pub faces: Vec<SolidFace>,
}

#[derive(Clone, Debug)]
pub(crate) struct SolidFace {
    pub plane: Plane,
    /// Which of the given planes made it.
    pub side: usize,
    /// Anticlockwise seen from outside.
    pub corners: Vec<u32>,
}

/// Why planes make no solid.
#[derive(Clone, Debug)]
pub(crate) enum Unsound {
    /// What lies behind them has no end.
    Open {
        /// The corners that it does have.
        corners: Vec<DVec3>,
        towards: DVec3,
    },
    /// Nothing lies behind them all.
    Empty,
}

impl Solid {
    /// The most planes in a solid. The work grows with their square.
    pub const MAX_SIDES: usize = 1024;

    /// `sides` may have gaps, which keep the others' numbers. Corners within `tolerance` become one.
    pub fn behind(sides: &[Option<Plane>], tolerance: f64) -> Result<Self, Unsound> {
        let mut planes: Vec<(usize, Plane)> = Vec::with_capacity(sides.len());
        for (side, plane) in sides.iter().enumerate().filter_map(|(side, plane)| Some((side, (*plane)?))) {
            if !planes.iter().any(|(_, earlier)| earlier.same_as(&plane, tolerance)) {
                planes.push((side, plane));
            }
        }
        let reach = tolerance * 1e9;
        let mut solid = Self { vertices: Vec::new(), faces: Vec::new() };
        for &(side, plane) in &planes {
            let mut polygon = plane.square(reach);
            for (_, other) in planes.iter().filter(|(other, _)| *other != side) {
                other.clip(&mut polygon, tolerance * 1e-4);
            }
            solid.add_face(plane, side, &polygon, tolerance);
        }
        solid.drop_unused_vertices();
        solid.checked(reach, tolerance)
    }

    fn add_face(&mut self, plane: Plane, side: usize, polygon: &[DVec3], tolerance: f64) {
        let mut corners = Vec::with_capacity(polygon.len());
        for &point in polygon {
            let near = |vertex: &DVec3| vertex.distance_squared(point) <= tolerance * tolerance;
            let vertex = self.vertices.iter().position(near).unwrap_or_else(|| {
                // Rounding leaves whole numbers a hair off, and abutting brushes must agree on them.
                let grain = libm::exp2(libm::log2(tolerance * 1e-3).floor());
                self.vertices.push((point / grain).round() * grain + 0.0);
                self.vertices.len() - 1
            }) as u32;
            if !corners.contains(&vertex) {
                corners.push(vertex);
            }
        }
        if corners.len() >= 3 {
            self.faces.push(SolidFace { plane, side, corners });
        }
    }

    fn drop_unused_vertices(&mut self) {
        let all = std::mem::take(&mut self.vertices);
        let mut numbers = vec![None; all.len()];
        for corner in self.faces.iter_mut().flat_map(|face| &mut face.corners) {
            *corner = *numbers[*corner as usize].get_or_insert_with(|| {
                self.vertices.push(all[*corner as usize]);
                self.vertices.len() as u32 - 1
            });
        }
    }

    fn checked(self, reach: f64, tolerance: f64) -> Result<Self, Unsound> {
        let Some(first) = self.faces.first() else { return Err(Unsound::Empty) };
        let anchor = first.plane.anchor;
        let (corners, far): (Vec<_>, Vec<_>) =
            self.vertices.iter().partition(|vertex| vertex.distance(anchor) < reach / 2.0);
        if self.faces.len() > 1 && self.faces.iter().any(|face| face.plane.holds(&self.vertices, tolerance)) {
            return Err(Unsound::Empty);
        }
        if let Some(&first_far) = far.first() {
            let away = |vertex: DVec3| (vertex - anchor).normalize_or_zero();
            let mean = super::centre(far.iter().copied().map(away));
            // A tube is open at both ends, which cancel out.
            let towards = if mean.length() > 0.2 { mean.normalize() } else { away(first_far) };
            return Err(Unsound::Open { corners, towards });
        }
        if self.faces.len() < 4 { Err(Unsound::Empty) } else { Ok(self) }
    }

    /// `transform` only turns and moves.
    pub fn transformed(&self, transform: DAffine3) -> Self {
        let mut moved = self.clone();
        moved.vertices.iter_mut().for_each(|vertex| *vertex = transform.transform_point3(*vertex));
        for SolidFace { plane, .. } in &mut moved.faces {
            plane.normal = transform.transform_vector3(plane.normal);
            plane.anchor = transform.transform_point3(plane.anchor);
        }
        moved
    }

    pub fn polygon(&self, face: &SolidFace) -> Vec<DVec3> {
        face.corners.iter().map(|&corner| self.vertices[corner as usize]).collect()
    }

    pub fn face_of(&self, side: usize) -> Option<&SolidFace> {
        self.faces.iter().find(|face| face.side == side)
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        bounds(self.vertices.iter().copied())
    }

    /// Each triangle, with the side that it lies on.
    pub fn triangles(&self) -> impl Iterator<Item = (usize, [u32; 3])> {
        self.faces.iter().flat_map(|face| fan(&face.corners).map(|triangle| (face.side, triangle)))
    }
}
