//! Small levels, written as each editor writes them. Z is up.

use std::fs;
use std::path::PathBuf;

use waymesh_core::glam::DVec3;
use waymesh_core::{Scene, Shape, Vec3};
use waymesh_import::{ImportError, Level, Overrides, read_level};

/// Each face winds anticlockwise seen from outside.
pub type Faces = Vec<Vec<DVec3>>;

/// The top, the bottom, and then a side for each edge of an anticlockwise outline.
pub fn prism(outline: &[[f64; 2]], low: f64, high: f64) -> Faces {
    let at = |corner: usize, z: f64| {
        DVec3::new(outline[corner % outline.len()][0], outline[corner % outline.len()][1], z)
    };
    let corners = 0..outline.len();
    let ends = [
        corners.clone().map(|it| at(it, high)).collect(),
        corners.clone().rev().map(|it| at(it, low)).collect(),
    ];
    let sides = corners.map(|it| vec![at(it, low), at(it + 1, low), at(it + 1, high), at(it, high)]);
    ends.into_iter().chain(sides).collect()
}

pub fn cuboid(low: [i32; 3], high: [i32; 3]) -> Faces {
    let ([west, south, bottom], [east, north, top]) = (low.map(f64::from), high.map(f64::from));
    prism(&[[west, south], [east, south], [east, north], [west, north]], bottom, top)
}

pub fn words(point: DVec3) -> String {
    format!("{} {} {}", point.x, point.y, point.z)
}

/// `rest` is all that follows each face's points.
pub fn planes(faces: &Faces, rest: &str) -> String {
    let side = |face: &Vec<DVec3>| {
        format!("( {} ) ( {} ) ( {} ) {rest}\n", words(face[2]), words(face[1]), words(face[0]))
    };
    format!("{{\n{}}}\n", faces.iter().map(side).collect::<String>())
}

pub fn block(low: [i32; 3], high: [i32; 3], material: &str) -> String {
    planes(&cuboid(low, high), &format!("{material} 0 0 0 1 1"))
}

fn pairs(class: &str, keys: &[(&str, &str)]) -> String {
    [("classname", class)].iter().chain(keys).map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect()
}

pub fn entity(class: &str, keys: &[(&str, &str)], brushes: &str) -> String {
    format!("{{\n{}{brushes}}}\n", pairs(class, keys))
}

pub fn world(brushes: &str) -> String {
    entity("worldspawn", &[], brushes)
}

/// A Hammer solid. `more` gives the other blocks of a side, from its number and its corners.
pub fn solid_with(faces: &Faces, material: &str, more: impl Fn(usize, &[DVec3]) -> String) -> String {
    let side = |(number, face): (usize, &Vec<DVec3>)| {
        let plane = format!("({}) ({}) ({})", words(face[2]), words(face[1]), words(face[0]));
        let (id, more) = (number + 10, more(number, face));
        format!("side\n{{\n\"id\" \"{id}\"\n\"plane\" \"{plane}\"\n\"material\" \"{material}\"\n{more}}}\n")
    };
    format!("solid\n{{\n\"id\" \"2\"\n{}}}\n", faces.iter().enumerate().map(side).collect::<String>())
}

pub fn solid(faces: &Faces, material: &str) -> String {
    solid_with(faces, material, |_, _| String::new())
}

/// As Hammer++ saves it.
pub fn solid_with_vertices(faces: &Faces) -> String {
    let corner = |&corner: &DVec3| format!("\"v\" \"{}\"\n", words(corner));
    let list = |_, face: &[DVec3]| {
        format!("vertices_plus\n{{\n{}}}\n", face.iter().rev().map(corner).collect::<String>())
    };
    solid_with(faces, "STONE", list)
}

pub fn hammer_world(solids: &str) -> String {
    format!("world\n{}", world(solids))
}

pub fn hammer_entity(class: &str, keys: &[(&str, &str)], solids: &str) -> String {
    format!("entity\n{}", entity(class, keys, solids))
}

pub fn object(name: &str, faces: &Faces) -> String {
    let face = |face: &Vec<DVec3>| {
        let vertices: String = face.iter().map(|&corner| format!("v {}\n", words(corner))).collect();
        format!("{vertices}f{}\n", (1..=face.len()).rev().map(|back| format!(" -{back}")).collect::<String>())
    };
    format!("o {name}\n{}", faces.iter().map(face).collect::<String>())
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, contents).unwrap();
        file
    }

    pub fn read(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<Level, ImportError> {
        read_level(self.write(name, contents), &Overrides::default())
    }
}

#[track_caller]
pub fn scene(name: &str, contents: impl AsRef<[u8]>) -> Scene {
    Folder::new().read(name, contents).unwrap().scene
}

#[track_caller]
pub fn assert_refused(outcome: Result<Level, ImportError>, phrase: &str) {
    let message = outcome.map(drop).unwrap_err().to_string();
    assert!(message.contains(phrase), "{phrase:?} is not in {message:?}");
}

/// The triangles that stand still, in the level's own axes, each with the name of its area.
pub fn triangles(scene: &Scene) -> Vec<([Vec3; 3], &str)> {
    let mut all = Vec::new();
    for mesh in scene.meshes().iter().filter(|mesh| !mesh.dynamic) {
        for (corners, &area) in mesh.triangles().iter().zip(mesh.triangle_areas()) {
            let points = corners.map(|corner| scene.up_axis().to_level(mesh.vertices()[corner as usize]));
            all.push((points, scene.areas().name(area).unwrap()));
        }
    }
    all
}

/// Of all closed shapes together. Faces that point inwards count against it.
pub fn volume(scene: &Scene) -> f64 {
    let cone = |[a, b, c]: [DVec3; 3]| a.dot(b.cross(c)) / 6.0;
    triangles(scene).iter().map(|(points, _)| cone(points.map(|point| point.as_dvec3()))).sum()
}

fn extent(points: impl Iterator<Item = Vec3>) -> [[f32; 3]; 2] {
    let ends = points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)]);
    ends.map(|end| ((end * 100.0).round() / 100.0).into())
}

pub fn bounds(scene: &Scene) -> [[f32; 3]; 2] {
    extent(triangles(scene).into_iter().flat_map(|(points, _)| points))
}

pub fn hull_bounds(scene: &Scene, shape: &Shape) -> [[f32; 3]; 2] {
    let Shape::Hull { points } = shape else { panic!("{shape:?} is no hull") };
    extent(points.iter().map(|&point| scene.up_axis().to_level(point)))
}

/// In the level's own axes.
pub fn place(scene: &Scene, point: Vec3) -> [f32; 3] {
    scene.up_axis().to_level(point).into()
}
