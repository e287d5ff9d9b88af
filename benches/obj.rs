//! Reading levels into scenes: OBJ from text in memory, and the other formats from a file that is in the
//! system's cache. Two sizes of each show that the time is linear.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_main};
use waymesh::UpAxis;
use waymesh::import::{Overrides, parse_obj, read_level};

fn grid(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |row| (0..count).map(move |column| (row, column)))
}

/// Rough ground of `side` by `side` quads: bare triangles, or quads with all that a modeller adds.
fn ground(side: usize, textured: bool) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let vertices = grid(side + 1).map(|(z, x)| {
        let [y, u, v] = [(); 3].map(|()| random.f32());
        let extras =
            if textured { format!("vt {u:.6} {v:.6}\nvn {u:.4} {y:.4} {v:.4}\n") } else { String::new() };
        format!("v {:.6} {y:.6} {:.6}\n{extras}", x as f32, z as f32)
    });
    let faces = grid(side).map(|(z, x)| {
        let [a, b, c, d] = [0, side + 1, side + 2, 1].map(|step| z * (side + 1) + x + step + 1);
        if textured {
            format!("f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c} {d}/{d}/{d}\n")
        } else {
            format!("f {a} {b} {c}\nf {a} {c} {d}\n")
        }
    });
    vertices.chain(faces).collect()
}

fn read_obj() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("read_obj");
    for (name, textured) in [("triangles", false), ("textured_quads", true)] {
        for side in [100, 700] {
            let text = ground(side, textured);
            let read = || parse_obj(&text).unwrap().to_scene(UpAxis::Y).unwrap();
            assert_eq!(read().triangle_count(), 2 * side * side);
            group.throughput(Throughput::BytesDecimal(text.len() as u64));
            group.bench_function(BenchmarkId::new(name, side), |bencher| bencher.iter(read));
        }
    }
}

/// Blocks with sloping tops. `brush` wraps each one's sides, and `plane` writes a side from its points.
fn blocks(side: usize, brush: fn(String) -> String, plane: fn([String; 3]) -> String) -> String {
    let block = |(row, column): (usize, usize)| {
        let top = |x: usize| 64 + x * 8 * (row % 5);
        let corner = |bits: usize| {
            format!("{} {} {}", 64 * (column + bits % 2), 64 * (row + bits / 2 % 2), bits / 4 * top(bits % 2))
        };
        let sides = [[4, 6, 7], [0, 1, 3], [0, 2, 6], [1, 5, 7], [0, 4, 5], [2, 3, 7]];
        brush(sides.map(|points| plane(points.map(corner))).concat())
    };
    grid(side).map(block).collect()
}

fn map(side: usize) -> Vec<u8> {
    let plane =
        |[a, b, c]: [String; 3]| format!("( {a} ) ( {b} ) ( {c} ) stone [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1\n");
    format!(
        "{{\n\"classname\" \"worldspawn\"\n{}}}\n",
        blocks(side, |sides| format!("{{\n{sides}}}\n"), plane)
    )
    .into()
}

fn vmf(side: usize) -> Vec<u8> {
    const KEYS: &str =
        r#""material" "STONE" "uaxis" "[1 0 0 0] 0.25" "vaxis" "[0 -1 0 0] 0.25" "lightmapscale" "16""#;
    let plane = |[a, b, c]: [String; 3]| format!("side\n{{\n\"plane\" \"({a}) ({b}) ({c})\"\n{KEYS}\n}}\n");
    format!("world\n{{\n{}}}\n", blocks(side, |sides| format!("solid\n{{\n{sides}}}\n"), plane)).into()
}

/// Ground with as many triangles as those blocks have.
fn glb(side: usize) -> Vec<u8> {
    let mesh = parse_obj(&ground(side, false)).unwrap();
    let positions = mesh.vertices().iter().flat_map(|vertex| vertex.to_array()).flat_map(f32::to_le_bytes);
    let binary: Vec<u8> =
        positions.chain(mesh.triangles().into_iter().flatten().flat_map(u32::to_le_bytes)).collect();
    let (vertices, length) = (mesh.vertices().len(), binary.len());
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"nodes":[{}],"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"type":"VEC3","count":{vertices}}},
        {{"bufferView":0,"byteOffset":{},"componentType":5125,"type":"SCALAR","count":{}}}],
        "bufferViews":[{{"buffer":0,"byteLength":{length}}}],"buffers":[{{"byteLength":{length}}}]}}"#,
        [r#"{"mesh":0}"#; 6].join(","),
        12 * vertices,
        6 * side * side,
    );
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let [all, text, data] =
        [28 + json.len() + length, json.len(), length].map(|it| (it as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &all[..], &text, b"JSON", json.as_bytes(), &data, b"BIN\0", &binary].concat()
}

fn read_files() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let (mut group, folder) = (criterion.benchmark_group("read_level"), tempfile::tempdir().unwrap());
    for (extension, write) in [("map", map as fn(usize) -> Vec<u8>), ("vmf", vmf), ("glb", glb)] {
        for side in [30, 200] {
            let (file, bytes) = (folder.path().join("level").with_extension(extension), write(side));
            std::fs::write(&file, &bytes).unwrap();
            let read = || read_level(&file, &Overrides::default()).unwrap().scene;
            assert_eq!(read().triangle_count(), 12 * side * side);
            group.throughput(Throughput::ElementsAndBytes {
                elements: 12 * (side * side) as u64,
                bytes: bytes.len() as u64,
            });
            group.bench_function(BenchmarkId::new(extension, side), |bencher| bencher.iter(read));
        }
    }
}

criterion_main!(read_obj, read_files);
