//! A polygon mesh as its file has it.

use waymesh_core::{Area, Scene, SceneError, UpAxis, Vec3};

use crate::Problem;
use crate::triangulate::Triangulator;

/// A polygon mesh, in its file's own axes and order. Every corner names a vertex that exists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) colours: Vec<Vec3>,
    pub(crate) corners: Vec<u32>,
    pub(crate) faces: Vec<FaceRecord>,
    pub(crate) names: Vec<String>,
    pub(crate) warnings: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FaceRecord {
    pub corners_end: u32,
    pub line: u32,
    pub labels: Labels,
}

/// A face's names, as places in [`Mesh::names`] counted from 1; 0 is no name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Labels {
    pub object: u32,
    pub group: u32,
    pub material: u32,
}

impl Mesh {
    /// The most corners in one face.
    pub const MAX_FACE_CORNERS: usize = 1 << 16;

    /// The vertices in file order, used or not. They need not be finite.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Each vertex's red, green and blue, if any vertex has a colour. The others are then white.
    pub fn colours(&self) -> Option<&[Vec3]> {
        (!self.colours.is_empty()).then_some(&self.colours)
    }

    /// The faces in file order.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = Face<'_>> + Clone {
        (0..self.faces.len()).map(|index| Face { mesh: self, index })
    }

    /// What the file holds that was left out, and that its author may have meant to count.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Triangles that cover every face, concave or not, and keep its winding.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let mut triangles = Vec::with_capacity(self.corners.len() - 2 * self.faces.len());
        let mut triangulator = Triangulator::default();
        for face in self.faces() {
            triangulator.split(&self.vertices, face.corners(), &mut triangles);
        }
        triangles
    }

    /// The mesh as ordinary ground in a Y-up scene. `up` is the file's own up axis.
    ///
    /// # Errors
    /// The mesh is too large for a scene.
    pub fn to_scene(&self, up: UpAxis) -> Result<Scene, SceneError> {
        let vertices: Vec<Vec3> = self.vertices.iter().map(|&vertex| up.to_y_up(vertex)).collect();
        let mut scene = Scene::new();
        scene.set_up_axis(up);
        scene.add(waymesh_core::Mesh::new(vertices, self.triangles(), Area::WALK)?)?;
        Ok(scene)
    }
}

/// One polygon of a [`Mesh`].
#[derive(Clone, Copy, Debug)]
pub struct Face<'a> {
    mesh: &'a Mesh,
    index: usize,
}

impl<'a> Face<'a> {
    /// Three or more indices into [`Mesh::vertices`], anticlockwise seen from the front.
    pub fn corners(self) -> &'a [u32] {
        let start = self.index.checked_sub(1).map_or(0, |before| self.mesh.faces[before].corners_end);
        &self.mesh.corners[start as usize..self.record().corners_end as usize]
    }

    /// Triangles that cover the face, concave or not, and keep its winding.
    pub fn triangles(self) -> Vec<[u32; 3]> {
        let mut triangles = Vec::new();
        Triangulator::default().split(&self.mesh.vertices, self.corners(), &mut triangles);
        triangles
    }

    /// The line of the file on which the face starts, counted from 1.
    pub fn line(self) -> u32 {
        self.record().line
    }

    /// The name of the face's object.
    pub fn object(self) -> Option<&'a str> {
        self.name(self.record().labels.object)
    }

    /// The face's group; the names of several are parted by spaces.
    pub fn group(self) -> Option<&'a str> {
        self.name(self.record().labels.group)
    }

    /// The name of the face's material.
    pub fn material(self) -> Option<&'a str> {
        self.name(self.record().labels.material)
    }

    fn record(self) -> &'a FaceRecord {
        &self.mesh.faces[self.index]
    }

    fn name(self, label: u32) -> Option<&'a str> {
        label.checked_sub(1).map(|at| self.mesh.names[at as usize].as_str())
    }
}
