//! A polygon mesh as its file has it.

use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use waymesh_core::glam::{DAffine3, DVec3};
use waymesh_core::{Area, Scene, SceneError, UpAxis, Vec3};

use crate::Problem;
use crate::triangulate::Triangulator;

/// The polygons of a level file, in its own axes and order. Every corner names a vertex that exists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) colours: Vec<Vec3>,
    pub(crate) corners: Vec<u32>,
    pub(crate) faces: Vec<FaceRecord>,
    pub(crate) names: Vec<String>,
    pub(crate) warnings: Vec<Problem>,
    /// The nodes of a glTF or an FBX, parents first.
    pub(crate) nodes: Vec<Node>,
    /// Their materials, whose names are the first of `names`.
    pub(crate) materials: Vec<Material>,
    /// Whether all its faces count as double-sided.
    pub(crate) is_double_sided: bool,
    /// The other files that it was read from.
    pub(crate) sources: Vec<PathBuf>,
}

/// Keys and values that a designer has put on something in the editor.
pub(crate) type Properties = Vec<(String, String)>;

/// Whether a property is meant for Waymesh.
pub(crate) fn is_ours(key: &str) -> bool {
    key.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("waymesh"))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Material {
    pub properties: Properties,
    pub double_sided: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    /// Its number in the file.
    pub number: usize,
    pub name: String,
    pub mesh_name: String,
    /// A place in [`Model::nodes`].
    pub parent: Option<usize>,
    pub transform: DAffine3,
    /// Whether it is skinned or animated.
    pub moves: bool,
    pub properties: Properties,
    /// The faces of each copy of its mesh.
    pub copies: Vec<Range<usize>>,
}

impl Node {
    pub fn label(&self) -> String {
        if self.name.is_empty() { format!("node {}", self.number) } else { self.name.clone() }
    }
}

/// What a modeller would select with one click.
pub(crate) struct Object<'a> {
    pub name: &'a str,
    pub faces: Vec<Face<'a>>,
    pub node: Option<&'a Node>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FaceRecord {
    pub corners_end: u32,
    pub line: u32,
    pub labels: Labels,
}

/// A face's names, as places in [`Model::names`] counted from 1; 0 is no name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Labels {
    pub object: u32,
    pub group: u32,
    pub material: u32,
}

impl Model {
    /// The most corners in one face.
    pub const MAX_FACE_CORNERS: usize = 1 << 16;

    /// A mesh from memory.
    ///
    /// # Errors
    /// A face has too few corners or too many, or names a vertex that is not there.
    pub fn new(
        vertices: Vec<Vec3>,
        faces: impl IntoIterator<Item = impl AsRef<[u32]>>,
    ) -> Result<Self, Problem> {
        let mut mesh = Self { vertices, ..Self::default() };
        for face in faces {
            mesh.corners.extend(face.as_ref());
            mesh.end_face(0, Labels::default())?;
        }
        mesh.check_corners(0).map(|()| mesh)
    }

    /// The vertices in file order, used or not. They need not be finite. From glTF they come node by
    /// node, in the scene's space, and those of a node that share a place are one.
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

    /// The label for `name`, which may be empty.
    pub(crate) fn label(&mut self, name: String) -> u32 {
        if name.is_empty() {
            return 0;
        }
        self.names.push(name);
        self.names.len() as u32
    }

    /// Makes a face of the corners since the last one.
    #[inline]
    pub(crate) fn end_face(&mut self, line: u32, labels: Labels) -> Result<(), Problem> {
        let start = self.faces.last().map_or(0, |face| face.corners_end as usize);
        let (count, most) = (self.corners.len() - start, Self::MAX_FACE_CORNERS);
        if !(3..=most).contains(&count) {
            return Err(Problem::new(
                line,
                format!("a face needs from 3 to {most} corners, but has {count}"),
            ));
        }
        let corners_end = u32::try_from(self.corners.len())
            .map_err(|_| Problem::new(line, "the mesh has too many faces; split it"))?;
        self.faces.push(FaceRecord { corners_end, line, labels });
        Ok(())
    }

    /// Faces may come before their vertices, so only at the end is a missing one known. The file counts them from `first`.
    pub(crate) fn check_corners(&self, first: u64) -> Result<(), Problem> {
        let count = self.vertices.len();
        let Some(at) = self.corners.iter().position(|&vertex| vertex as usize >= count) else {
            return Ok(());
        };
        let face = self.faces.partition_point(|face| face.corners_end as usize <= at);
        let message =
            format!("a face uses vertex {}, but the file has {count}", u64::from(self.corners[at]) + first);
        Err(Problem::new(self.faces[face].line, message))
    }

    pub(crate) fn face(&self, index: usize) -> Face<'_> {
        Face { mesh: self, index }
    }

    /// Each copy of a node's mesh; or the faces by object, and those in no object by group.
    pub(crate) fn objects(&self) -> Vec<Object<'_>> {
        let mut objects = Vec::new();
        for node in &self.nodes {
            for copy in node.copies.iter().filter(|copy| !copy.is_empty()) {
                let faces: Vec<_> = copy.clone().map(|index| self.face(index)).collect();
                objects.push(Object { name: faces[0].object().unwrap_or_default(), faces, node: Some(node) });
            }
        }
        let mut known = FxHashMap::default();
        for face in self.faces().filter(|_| self.nodes.is_empty()) {
            let name = face.object().or(face.group()).unwrap_or("the mesh");
            let at = *known.entry(name).or_insert(objects.len());
            if at == objects.len() {
                objects.push(Object { name, faces: Vec::new(), node: None });
            }
            objects[at].faces.push(face);
        }
        objects
    }

    /// What the file holds that was left out, and that its author may have meant to count.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Triangles that cover every face, concave or not, and keep its winding.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.triangles_of(self.faces())
    }

    pub(crate) fn triangles_of<'a>(&self, faces: impl ExactSizeIterator<Item = Face<'a>>) -> Vec<[u32; 3]> {
        let (mut triangles, mut triangulator) = (Vec::with_capacity(faces.len()), Triangulator::default());
        faces.for_each(|face| triangulator.split(&self.vertices, face.corners(), &mut triangles));
        triangles
    }

    /// The mesh as ordinary ground in a Y-up scene. `up` is the file's own up axis.
    ///
    /// # Errors
    /// The mesh is too large for a scene.
    pub fn to_scene(&self, up: UpAxis) -> Result<Scene, SceneError> {
        self.added_to(Scene::new(), up)
    }

    pub(crate) fn added_to(&self, mut scene: Scene, up: UpAxis) -> Result<Scene, SceneError> {
        let vertices: Vec<Vec3> = self.vertices.iter().map(|&vertex| up.to_y_up(vertex)).collect();
        scene.set_up_axis(up);
        scene.add_mesh(waymesh_core::Mesh::new(vertices, self.triangles(), Area::WALK)?)?;
        Ok(scene)
    }
}

/// One polygon of a [`Model`].
#[derive(Clone, Copy, Debug)]
pub struct Face<'a> {
    mesh: &'a Model,
    index: usize,
}

impl<'a> Face<'a> {
    /// Three or more indices into [`Model::vertices`], anticlockwise seen from the front.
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

    pub(crate) fn point(self, corner: usize) -> DVec3 {
        self.mesh.vertices[self.corners()[corner] as usize].as_dvec3()
    }

    pub(crate) fn points(self) -> Vec<DVec3> {
        self.corners().iter().map(|&corner| self.mesh.vertices[corner as usize].as_dvec3()).collect()
    }

    /// The line of the file on which the face starts, counted from 1. It is 0 in glTF, FBX and binary files.
    pub fn line(self) -> u32 {
        self.record().line
    }

    /// The name of the face's object, or of its node in glTF.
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

    pub(crate) fn material_properties(self) -> &'a [(String, String)] {
        self.gltf_material().map_or(&[], |material| &material.properties)
    }

    pub(crate) fn is_double_sided(self) -> bool {
        self.mesh.is_double_sided || self.gltf_material().is_some_and(|material| material.double_sided)
    }

    /// Its place in the mesh.
    pub(crate) fn number(self) -> usize {
        self.index
    }

    fn gltf_material(self) -> Option<&'a Material> {
        self.mesh.materials.get((self.record().labels.material as usize).checked_sub(1)?)
    }

    fn record(self) -> &'a FaceRecord {
        &self.mesh.faces[self.index]
    }

    fn name(self, label: u32) -> Option<&'a str> {
        label.checked_sub(1).map(|at| self.mesh.names[at as usize].as_str())
    }
}
