//! FBX as text. The Python package's tests read what Blender exports, which is binary.

use waymesh::import::{Overrides, read_level, read_model};
use waymesh::{UpAxis, Vec3};

use crate::{Files, area_at, saved_otherwise};

/// In centimetres with z up, as 3ds Max has it. Geometry 1 is a square of a metre from the origin, and 2 is half as wide.
fn fbx(objects: &[String], connections: &[[u32; 2]]) -> String {
    let square = |id, width| {
        format!(
            "Geometry: {id}, \"Geometry::square\", \"Mesh\" {{\nVertices: *12 {{\na: 0,0,0,{width},0,0,{width},100,0,0,100,0\n}}\n\
             PolygonVertexIndex: *4 {{\na: 0,1,2,-4\n}}\n}}\n"
        )
    };
    let axes = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    let axes =
        axes.map(|(name, value)| format!("P: \"{name}\", \"int\", \"Integer\", \"\",{value}\n")).concat();
    let connections: String =
        connections.iter().map(|[from, to]| format!("C: \"OO\",{from},{to}\n")).collect();
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}}\n\
         GlobalSettings:  {{\nProperties70:  {{\n{axes}P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n}}\n}}\n\
         Objects:  {{\n{}{}{}}}\nConnections:  {{\n{connections}}}\n",
        square(1, 100),
        square(2, 50),
        objects.concat()
    )
}

fn node(id: u32, name: &str, vectors: &[(&str, [i32; 3])], texts: &[(&str, &str)]) -> String {
    let vector = |(key, [x, y, z]): &(&str, [i32; 3])| {
        format!("P: \"{key}\", \"Vector3D\", \"Vector\", \"\",{x},{y},{z}\n")
    };
    let text = |(key, value): &(&str, &str)| format!("P: \"{key}\", \"KString\", \"\", \"U\", \"{value}\"\n");
    let properties: String = vectors.iter().map(vector).chain(texts.iter().map(text)).collect();
    format!("Model: {id}, \"Model::{name}\", \"Mesh\" {{\nProperties70:  {{\n{properties}}}\n}}\n")
}

/// The lowest and highest corner of each face in centimetres, with z up, once it is known to face up.
fn faces(text: impl AsRef<[u8]>) -> Vec<[[i32; 3]; 2]> {
    let files = Files::new();
    let mesh = read_model(files.write("a.fbx", text)).unwrap();
    let bounds = |face: waymesh::import::Face| {
        let points: Vec<_> =
            face.corners().iter().map(|&it| UpAxis::Z.to_level(mesh.vertices()[it as usize])).collect();
        assert!((points[1] - points[0]).cross(points[2] - points[0]).z > 0.0);
        [Vec3::min, Vec3::max]
            .map(|pick| (100.0 * points.iter().copied().reduce(pick).unwrap()).round().as_ivec3().into())
    };
    mesh.faces().map(bounds).collect()
}

#[test]
fn pivots_mirrors_and_instances_are_placed_in_metres_however_it_is_saved() {
    let nodes = [
        node(10, "turned", &[("RotationPivot", [100, 0, 0]), ("Lcl Rotation", [0, 0, 90])], &[]),
        node(
            11,
            "mirrored é",
            &[
                ("Lcl Scaling", [-2, 1, 1]),
                ("Lcl Translation", [0, 0, 300]),
                ("GeometricTranslation", [50, 0, 0]),
            ],
            &[],
        ),
        node(12, "child", &[("Lcl Translation", [0, 500, 0])], &[]),
    ];
    let text = fbx(&nodes, &[[10, 0], [11, 0], [12, 11], [1, 10], [1, 11], [1, 12]]);
    // A geometric transform is not handed down to children.
    let expected =
        [[[0, -100, 0], [100, 0, 0]], [[-300, 0, 300], [-100, 100, 300]], [[-200, 500, 300], [0, 600, 300]]];
    assert_eq!(faces(&text), expected);
    saved_otherwise(&text).into_iter().for_each(|bytes| assert_eq!(faces(bytes), expected));
    Files::new().assert_refuses_each_cut("a.fbx", text.as_bytes(), 1);
    Files::new().assert_refuses("a.fbx", text.replace("0,1,2,-4", "0,1,2,-9"), "damaged");
}

#[test]
fn collision_meshes_stand_in_for_their_owner_and_its_instances() {
    let at = |x| [("Lcl Translation", [x, 0, 0])];
    let nodes = [
        node(10, "Crate", &at(0), &[]),
        node(11, "Copy", &at(1000), &[]),
        node(12, "UCX_Crate_01", &at(10), &[]),
        node(13, "ubx_crate", &at(200), &[]),
    ];
    let text = fbx(&nodes, &[[10, 0], [11, 0], [12, 0], [13, 0], [1, 10], [1, 11], [2, 12], [2, 13]]);
    assert_eq!(faces(text), [10, 200, 1010, 1200].map(|x| [[x, 0, 0], [x + 50, 100, 0]]));
}

#[test]
fn properties_make_areas_links_and_seeds_and_the_up_axis_only_names_the_points() {
    let slab = |x| [("Lcl Translation", [x, 0, 0]), ("Lcl Scaling", [10, 10, 1])];
    let at = |x| [("Lcl Translation", [x, 500, 0])];
    let nodes = [
        node(10, "near", &slab(0), &[("waymesh_area", "mud")]),
        node(11, "far", &slab(1500), &[("UDP3DSMAX", "mass = 3&cr;&lf;waymesh_area = road&cr;&lf;")]),
        node(12, "unreached", &slab(3000), &[]),
        node(13, "jump", &at(900), &[("waymesh", "link"), ("waymesh_target", "spawn")]),
        node(14, "spawn", &at(1600), &[("waymesh", "seed")]),
    ];
    let (files, text) = (
        Files::new(),
        fbx(&nodes, &[[10, 0], [11, 0], [12, 0], [13, 0], [14, 0], [1, 10], [1, 11], [1, 12]]),
    );
    let navmesh = files.navmesh("a.fbx", &text);
    assert_eq!(
        [5.0, 20.0, 35.0].map(|x| area_at(&navmesh, [x, -5.0])),
        [Some("mud".into()), Some("road".into()), None]
    );

    let mut overrides = Overrides::default();
    overrides.up = Some(UpAxis::Z);
    let turned =
        waymesh::bake_scene(&read_level(files.write("a.fbx", text), &overrides).unwrap().scene).unwrap();
    assert_eq!(crate::path(&turned, &[5.0, 5.0, 0.0], &[20.0, 5.0, 0.0]).crossings().len(), 1);
}
