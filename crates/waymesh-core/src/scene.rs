//! A level in memory: what a bake starts from.

use glam::Vec3;

use crate::{Area, Areas};

/// A level's triangles, each with an area. Y is up, and a floor winds anticlockwise seen from above.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    triangle_areas: Vec<Area>,
    areas: Areas,
}

impl Scene {
    /// The most vertices, and the most triangles, in a scene.
    pub const MAX_COUNT: usize = 1 << 30;

    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds triangles whose walkable faces become `area`.
    ///
    /// Vertices need not be finite: a bake skips the triangles that it cannot use, and counts them.
    ///
    /// # Errors
    /// A triangle names a missing vertex, or the scene would be too large. Nothing is added then.
    pub fn add_mesh(
        &mut self,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        area: Area,
    ) -> Result<(), SceneError> {
        let largest = (self.vertices.len() + vertices.len()).max(self.triangles.len() + triangles.len());
        if largest > Self::MAX_COUNT {
            return Err(SceneError::TooLarge);
        }
        let indices = triangles.as_flattened();
        if let Some(at) = indices.iter().position(|&vertex| vertex as usize >= vertices.len()) {
            return Err(SceneError::MissingVertex {
                triangle: at / 3,
                vertex: indices[at],
                count: vertices.len(),
            });
        }
        let first = self.vertices.len() as u32;
        self.vertices.extend_from_slice(vertices);
        self.triangles.extend(triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
        self.triangle_areas.resize(self.triangles.len(), area);
        Ok(())
    }

    /// The vertices of every mesh.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The triangles of every mesh, as indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The area of each triangle.
    pub fn triangle_areas(&self) -> &[Area] {
        &self.triangle_areas
    }

    /// The names and costs of the areas.
    pub fn areas(&self) -> &Areas {
        &self.areas
    }

    /// The names and costs of the areas, to define more.
    pub fn areas_mut(&mut self) -> &mut Areas {
        &mut self.areas
    }
}

/// A mesh that cannot join a scene.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SceneError {
    #[error("triangle {triangle} uses vertex {vertex}, but the mesh has {count} (counted from 0)")]
    MissingVertex { triangle: usize, vertex: u32, count: usize },
    #[error("a scene holds at most {} vertices and as many triangles: split the level", Scene::MAX_COUNT)]
    TooLarge,
}
