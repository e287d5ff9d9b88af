//! A terrain of 4097 by 4097 samples, baked into a folder as it is and as a mesh. Each takes too long to repeat.

use std::time::Instant;

use peak_alloc::PeakAlloc;
use waymesh::{Mesh, Scene, Terrain, Vec2, Vec3};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SIDE: usize = 4097;
const SPACING: f32 = 0.5;

/// Rolling hills, of which the steepest sides cannot be walked.
fn hills() -> Terrain {
    let wave = |angle: f32| Vec2::from_angle(angle).y;
    let height = |sample: usize| {
        let Vec2 { x, y } = SPACING * Vec2::new((sample % SIDE) as f32, (sample / SIDE) as f32);
        let waves = [(310.0, 60.0), (83.0, 18.0), (17.0, 6.0)];
        waves.iter().map(|(length, rise)| rise * wave((x + 0.3 * y) / length) * wave(y / length)).sum()
    };
    let heights: Vec<f32> = (0..SIDE * SIDE).map(height).collect();
    Terrain::of_heights(&heights, SIDE, Vec3::ZERO, Vec2::splat(SPACING * (SIDE - 1) as f32)).unwrap()
}

fn measure(name: &str, mesh: Mesh) {
    let (mut scene, folder) = (Scene::new(), tempfile::tempdir().unwrap());
    scene.add_mesh(mesh).unwrap();
    HEAP.reset_peak_usage();
    let start = Instant::now();
    waymesh::world::bake_folder(&scene, folder.path()).unwrap();
    println!("{name}: {:.1?}, with at most {:.0} MB on the heap", start.elapsed(), HEAP.peak_usage_as_mb());
}

fn main() {
    measure("terrain", Mesh::of_terrain(hills()));
    let mesh = Mesh::of_terrain(hills()).triangulated(u32::MAX);
    measure("mesh", mesh);
}
