//! Reading OBJ, from text in memory to a scene. Two sizes show that the time is linear.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_main};
use waymesh::UpAxis;
use waymesh::import::parse_obj;

/// Rough ground of `side` by `side` quads: bare triangles, or quads with all that a modeller adds.
fn ground(side: usize, textured: bool) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let grid = |count: usize| (0..count).flat_map(move |row| (0..count).map(move |column| (row, column)));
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

criterion_main!(read_obj);
