//! STL and PLY.

use std::fmt::Write;

use waymesh::import::read_model;
use waymesh::{UpAxis, Vec3};

use crate::{Files, assert_near, path, saved_otherwise};

/// A floor of 20 by 12 with z up, and a wall across most of it.
const POINTS: [[f32; 3]; 8] = [
    [0.0, 0.0, 0.0],
    [20.0, 0.0, 0.0],
    [20.0, 12.0, 0.0],
    [0.0, 12.0, 0.0],
    [10.0, 0.0, 0.0],
    [10.0, 8.0, 0.0],
    [10.0, 8.0, 3.0],
    [10.0, 0.0, 3.0],
];
const TRIANGLES: [[u32; 3]; 4] = [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]];

fn text_stl() -> String {
    let mut text = String::new();
    for (name, triangles) in ["floor", "wall é"].iter().zip(TRIANGLES.chunks(2)) {
        writeln!(text, "solid {name}").unwrap();
        for triangle in triangles {
            let corners =
                triangle.map(|it| POINTS[it as usize]).map(|[x, y, z]| format!("  vertex {x:e} {y} {z}\n"));
            writeln!(text, "facet normal 0 0 0\n outer loop\n{} endloop\nendfacet", corners.concat())
                .unwrap();
        }
        writeln!(text, "endsolid").unwrap();
    }
    text
}

fn binary_stl(count: u32, points: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid but binary\n").into_bytes();
    bytes.extend(count.to_le_bytes());
    for triangle in triangles {
        let numbers = [[0.0; 3]].into_iter().chain(triangle.map(|it| points[it as usize])).flatten();
        bytes.extend(numbers.flat_map(f32::to_le_bytes).chain([0, 0]));
    }
    bytes
}

fn ply_header(format: &str, faces: usize) -> String {
    format!(
        "ply\nformat {format} 1.0\ncomment made by é\nelement vertex 8\nproperty float x\nproperty double y\nproperty float z\n\
         property uchar quality\nelement face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

fn text_ply() -> String {
    let points = POINTS.map(|[x, y, z]| format!("{x} {y} {z} 7\n"));
    ply_header("ascii", 2) + &points.concat() + "4 0 1 2 3\n4 4 5 6 7\n"
}

fn binary_ply(is_big: bool) -> Vec<u8> {
    let mut bytes =
        ply_header(if is_big { "binary_big_endian" } else { "binary_little_endian" }, 4).into_bytes();
    let mut add =
        |little: &[u8]| if is_big { bytes.extend(little.iter().rev()) } else { bytes.extend(little) };
    for [x, y, z] in POINTS {
        [&x.to_le_bytes()[..], &f64::from(y).to_le_bytes(), &z.to_le_bytes(), &[7]]
            .into_iter()
            .for_each(&mut add);
    }
    for triangle in TRIANGLES {
        add(&[3]);
        triangle.iter().for_each(|corner| add(&corner.to_le_bytes()));
    }
    bytes
}

#[test]
fn each_form_has_the_same_triangles_with_z_up() {
    let mut forms = vec![
        ("a.STL", binary_stl(4, &POINTS, &TRIANGLES)),
        ("a.ply", binary_ply(false)),
        ("a.ply", binary_ply(true)),
    ];
    for (name, text) in [("a.stl", text_stl()), ("a.ply", text_ply())] {
        let retyped = [text.to_uppercase(), text.replace(' ', "\t"), text.replace('\n', "\r"), text.clone()];
        forms.extend(saved_otherwise(&text).into_iter().chain(retyped.map(Into::into)).map(|it| (name, it)));
    }
    let files = Files::new();
    for (name, bytes) in forms {
        let mesh = read_model(files.write(name, &bytes)).unwrap();
        assert_eq!((mesh.vertices(), mesh.triangles()), (&POINTS.map(Vec3::from)[..], TRIANGLES.into()));
        assert_eq!(files.level(name, bytes).scene.up_axis(), UpAxis::Z);
    }
    let navmesh = files.navmesh("a.stl", text_stl());
    assert_near(path(&navmesh, &[6.0, 5.5, 0.0], &[14.0, 5.5, 0.0]).length(), 10.1, 0.15);
}

#[test]
fn a_mesh_that_plainly_has_y_up_is_read_so() {
    let points = POINTS.map(|point| UpAxis::Z.to_y_up(point.into()).to_array());
    assert_eq!(Files::new().level("a.stl", binary_stl(4, &points, &TRIANGLES)).scene.up_axis(), UpAxis::Y);
}

#[test]
fn rules_find_a_text_stls_solids_by_name() {
    let files = Files::new();
    files.write("a.stl", text_stl());
    let navmesh = files.navmesh(
        "a.toml",
        "up = 'z'\nmeshes = [{ file = 'a.stl' }]\nrules = [{ name = 'wall*', is = 'nothing' }]",
    );
    assert_eq!(path(&navmesh, &[6.0, 5.5, 0.0], &[14.0, 5.5, 0.0]).length(), 8.0);
}

#[test]
fn a_file_that_is_cut_short_or_boasts_is_refused() {
    let files = Files::new();
    files.assert_refuses_each_cut("a.stl", &binary_stl(4, &POINTS, &TRIANGLES), 0);
    files.assert_refuses_each_cut(
        "a.stl",
        text_stl().split_inclusive("endsolid").next().unwrap().as_bytes(),
        0,
    );
    files.assert_refuses_each_cut("a.ply", &binary_ply(false), 0);
    files.assert_refuses_each_cut("a.ply", text_ply().as_bytes(), 1);
    files.assert_refuses(
        "a.stl",
        binary_stl(1_000_000_000, &POINTS, &TRIANGLES),
        "counts 1000000000 triangles, but it has 4",
    );
    files.assert_refuses(
        "a.ply",
        text_ply().replace("face 2", "face 1000000000"),
        "counts 1000000000 of \"face\"",
    );
    files.assert_refuses("a.ply", text_ply().replace("face 2", "face 1"), ":21: the file holds more");
    files.assert_refuses("a.ply", text_ply().replace("face 2", "face 0"), "point cloud");
    files.assert_refuses(
        "a.ply",
        text_ply().replace("6 7\n", "6 8\n"),
        ":21: a face uses vertex 8, but the file has 8",
    );
    files.assert_refuses("a.ply", text_ply().replace("20 12", "20,5 12"), ":14: ");
    files.assert_refuses("a.stl", text_stl().replacen("2e1", "20,0", 1), ":5: a vertex needs 3 numbers");
}

/// A room of 8 by 6 with a block in it, sampled every 4 cm, with each vertex up to `noise` off along each axis.
fn scan(noise: f32) -> Vec<u8> {
    let (mut random, [columns, rows]) = (fastrand::Rng::with_seed(1), [201_u32, 151]);
    let point = |at: u32| {
        let [x, y] = [at % columns, at / columns].map(|it| 0.04 * it as f32);
        let is_raised = x.min(y).min(8.0 - x).min(6.0 - y) < 0.1 || (3.5..4.5).contains(&x) && y < 3.5;
        [x, y, if is_raised { 2.5 } else { 0.0 }].map(|it| it + noise * (2.0 * random.f32() - 1.0))
    };
    let points: Vec<_> = (0..columns * rows).map(point).collect();
    let squares = (0..columns * (rows - 1)).filter(|at| at % columns < columns - 1);
    let triangles: Vec<_> = squares
        .flat_map(|at| [[at, at + 1, at + columns + 1], [at, at + columns + 1, at + columns]])
        .collect();
    binary_stl(triangles.len() as u32, &points, &triangles)
}

#[test]
fn a_noisy_scan_has_the_floor_of_a_clean_one_in_few_polygons() {
    let files = Files::new();
    let [clean, rough, rougher] = [0.0, 0.02, 0.05].map(|noise| files.navmesh("scan.stl", scan(noise)));
    let facts = |navmesh: &waymesh::query::NavMesh| {
        let floor: Vec<_> = navmesh.polygons().filter(|it| it.center().y < 1.0).collect();
        (
            floor.len(),
            floor.iter().map(|it| it.size()).sum::<f32>(),
            path(navmesh, &[1.5, 1.5, 0.0], &[6.5, 1.5, 0.0]),
        )
    };
    let (_, whole, way) = facts(&clean);
    for (polygons, size, path) in [&rough, &rougher].map(facts) {
        assert!(
            polygons <= 12 && size > 0.9 * whole && path.is_complete(),
            "{polygons} polygons, {size} of {whole}"
        );
        assert_near(path.length(), way.length(), 0.4);
    }
}
