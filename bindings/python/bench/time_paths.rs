//! `time_paths LEVEL PAIRS` times the paths of a file of 32-bit floats from Rust, for `compare.py`. For each line that it
//! reads, it prints the seconds that they take in a batch, and then one by one.

use std::hint::black_box;
use std::time::Instant;

use waymesh::Vec3;
use waymesh::query::NavMesh;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().collect();
    let [_, level, pairs] = &arguments[..] else { return Err("give a level and a file of pairs".into()) };
    let numbers: Vec<f32> =
        std::fs::read(pairs)?.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
    let pairs: Vec<_> =
        numbers.chunks(6).map(|it| (Vec3::from_slice(it), Vec3::from_slice(&it[3..]))).collect();
    let navmesh = NavMesh::load(level)?;
    for _ in std::io::stdin().lines() {
        let (mut query, start) = (navmesh.query(), Instant::now());
        let paths = black_box(query.paths(&pairs));
        let batch = start.elapsed();
        drop(paths);
        let start = Instant::now();
        pairs.iter().for_each(|&(from, to)| drop(black_box(query.path(from, to))));
        println!("{} {}", batch.as_secs_f64(), start.elapsed().as_secs_f64());
    }
    Ok(())
}
