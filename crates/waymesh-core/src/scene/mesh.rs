//! Triangles to bake.

use std::sync::Arc;

use glam::Vec3;

use super::{Layer, Layers, Pose, SceneError, SceneFault, Terrain, known_area, known_layer};
use crate::{Area, Areas};

/// Triangles, each with an area, or else a [`Terrain`]. Y is up, and a floor winds anticlockwise seen from above.
///
/// Closed solids are found within each mesh alone. A clone shares the triangles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// What messages call it, and what a world finds it by. Meshes may share a name, or have none.
    pub name: String,
    /// The layer whose navmesh it is part of.
    pub layer: Layer,
    /// Whether it is left out of its layer, and baked apart in its own space. The dynamic meshes of
    /// one name make a prefab of that name, which each [`Placement`](super::Placement) of it shows.
    pub dynamic: bool,
    /// Whether a world that was loaded from a baked folder can remove it.
    pub removable: bool,
    vertices: Arc<Vec<Vec3>>,
    triangles: Arc<Vec<[u32; 3]>>,
    areas: Arc<Vec<Area>>,
    terrain: Option<Arc<Terrain>>,
}

impl Mesh {
    /// The most vertices, and the most triangles, in a mesh.
    pub const MAX_COUNT: usize = 1 << 30;

    /// A mesh whose walkable faces become `area`.
    ///
    /// Vertices need not be finite: a bake skips the triangles that it cannot use, and counts them.
    ///
    /// # Errors
    /// A triangle names a missing vertex, or the mesh is too large.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, area: Area) -> Result<Self, SceneError> {
        let areas = vec![area; triangles.len()];
        Self::with_areas(vertices, triangles, areas)
    }

    /// A mesh with an area for each triangle.
    ///
    /// # Errors
    /// As for [`new`](Self::new), or there are not as many areas as triangles.
    pub fn with_areas(
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
        areas: Vec<Area>,
    ) -> Result<Self, SceneError> {
        let (indices, count) = (triangles.as_flattened(), vertices.len());
        let fault = if count.max(triangles.len()) > Self::MAX_COUNT {
            SceneFault::TooLarge
        } else if areas.len() != triangles.len() {
            SceneFault::AreaCount { triangles: triangles.len(), areas: areas.len() }
        } else if let Some(at) = indices.iter().position(|&vertex| vertex as usize >= count) {
            SceneFault::MissingVertex { triangle: at / 3, vertex: indices[at], count }
        } else {
            let (vertices, triangles, areas) = (vertices.into(), triangles.into(), areas.into());
            return Ok(Self { vertices, triangles, areas, ..Self::default() });
        };
        Err(fault.of("mesh", ""))
    }

    /// A mesh that has a terrain in place of vertices and triangles. It can be neither dynamic nor removable.
    pub fn of_terrain(terrain: Terrain) -> Self {
        Self { terrain: Some(Arc::new(terrain)), ..Self::default() }
    }

    /// Its terrain, if it is one.
    pub fn terrain(&self) -> Option<&Arc<Terrain>> {
        self.terrain.as_ref()
    }

    /// This mesh, with any terrain as triangles, of at most `most_across` squares along a side.
    pub fn triangulated(&self, most_across: u32) -> Self {
        let Some((vertices, triangles, areas)) = self.terrain.as_ref().map(|it| it.triangles(most_across))
        else {
            return self.clone();
        };
        let (vertices, triangles, areas) = (vertices.into(), triangles.into(), areas.into());
        Self { vertices, triangles, areas, terrain: None, ..self.clone() }
    }

    /// This mesh under another name.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// This mesh with its vertices carried to `pose`. A terrain that is moved becomes triangles.
    pub fn posed(&self, pose: Pose) -> Self {
        if pose == Pose::IDENTITY {
            return self.clone();
        }
        let mesh = self.triangulated(u32::MAX);
        let vertices = mesh.vertices.iter().map(|&vertex| pose.transform_point(vertex)).collect();
        Self { vertices: Arc::new(vertices), ..mesh }
    }

    /// The vertices, used or not.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The triangles, as indices into [`vertices`](Self::vertices).
    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The area of each triangle.
    #[inline]
    pub fn triangle_areas(&self) -> &[Area] {
        &self.areas
    }

    /// Checks that its areas and layer are among those given.
    ///
    /// # Errors
    /// Names the mesh and what is unknown.
    pub fn validate(&self, areas: &Areas, layers: &Layers) -> Result<(), SceneError> {
        if self.terrain.is_some() && (self.dynamic || self.removable) {
            return Err(SceneFault::FixedTerrain.of("mesh", &self.name));
        }
        let used = self.areas.chunk_by(|a, b| a == b).map(|run| run[0]);
        let known = used
            .chain(self.terrain.iter().flat_map(|it| it.areas()))
            .try_for_each(|area| known_area(area, areas));
        known.and(known_layer(Some(self.layer), layers)).map_err(|fault| fault.of("mesh", &self.name))
    }
}
