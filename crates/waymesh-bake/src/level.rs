//! A scene's triangles, snapped and classified for one agent type.

use glam::Vec3;
use rayon::prelude::*;
use waymesh_core::Mesh;
use waymesh_voxel::{Face, Facing, Point, Rules};

/// Work on triangles is shared among threads in batches of at least this many.
pub(crate) const BATCH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Usable(Facing),
    /// It has no area. It is kept only to seal a solid that it is part of.
    Degenerate,
    /// A vertex is not finite, or is too far from the origin.
    OutOfRange,
}

pub(crate) struct Level<'a> {
    pub scene: &'a Mesh,
    pub kinds: Vec<Kind>,
    points: Vec<Point>,
    encloses: Vec<bool>,
}

impl<'a> Level<'a> {
    pub fn new(scene: &'a Mesh, rules: &Rules) -> Self {
        let unusable = Point { y: f32::NAN, ..Point::default() };
        let vertices = scene.vertices().par_iter().with_min_len(BATCH);
        let points: Vec<_> = vertices.map(|&vertex| Point::snap(vertex, rules).unwrap_or(unusable)).collect();
        let kind = |corners: &[u32; 3]| {
            if corners.iter().any(|&vertex| points[vertex as usize].y.is_nan()) {
                return Kind::OutOfRange;
            }
            Facing::of(corners.map(|vertex| scene.vertices()[vertex as usize]), rules)
                .map_or(Kind::Degenerate, Kind::Usable)
        };
        let kinds: Vec<_> = scene.triangles().par_iter().with_min_len(BATCH).map(kind).collect();
        Self { scene, encloses: vec![false; kinds.len()], kinds, points }
    }

    pub fn mark_solids(&mut self, triangles: &[u32]) {
        triangles.iter().for_each(|&triangle| self.encloses[triangle as usize] = true);
    }

    /// The triangles whose vertices are all in range.
    pub fn in_range(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.kinds).filter(|(_, kind)| **kind != Kind::OutOfRange).map(|(triangle, _)| triangle)
    }

    /// Whether the triangle has any part in a bake, once solids are marked.
    #[inline]
    pub fn counts(&self, triangle: u32) -> bool {
        self.kinds[triangle as usize] != Kind::Degenerate || self.encloses[triangle as usize]
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.scene.triangles()[triangle as usize].map(|vertex| self.scene.vertices()[vertex as usize])
    }

    #[inline]
    pub fn face(&self, triangle: u32) -> Face {
        let triangle = triangle as usize;
        Face {
            corners: self.scene.triangles()[triangle].map(|vertex| self.points[vertex as usize]),
            facing: if let Kind::Usable(facing) = self.kinds[triangle] { facing } else { Facing::Steep },
            area: self.scene.triangle_areas()[triangle],
            encloses: self.encloses[triangle],
        }
    }
}
