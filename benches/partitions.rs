//! Prints the table that compares the partitions in `docs/settings.md`.

mod levels;

use std::time::Instant;

use peak_alloc::PeakAlloc;
use waymesh::bake::Baker;
use waymesh::{AgentType, Partition, Scene, TileCoord};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const REPEATS: usize = 9;

fn row(name: &str, scene: &Scene, agent: &AgentType) {
    let baker = Baker::new(scene, agent).unwrap();
    let coords: Vec<TileCoord> = baker.coords().collect();
    // A new thread has no working memory yet. Each tile is dropped at once, so the peak is that memory.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    pool.install(|| coords.chunks(1).for_each(|tile| drop(baker.bake(tile, || {}))));
    let memory = HEAP.peak_usage().saturating_sub(before) / 1024;

    let timed = |_| {
        let start = Instant::now();
        let baked = pool.install(|| Baker::new(scene, agent)?.bake(&coords, || {})).unwrap();
        (start.elapsed(), baked)
    };
    let (time, baked) = (0..REPEATS).map(timed).min_by_key(|run| run.0).unwrap();
    let regions = baked.stage_times.iter().find(|stage| stage.0 == "regions").unwrap().1;
    let polygons: u32 = baked.tiles.iter().map(|tile| tile.entry.polygons).sum();
    let [time, regions] = [time, regions].map(|time| time.as_secs_f64() * 1e3);
    println!("| {name} | {} | {time:.1} | {regions:.1} | {memory} | {polygons} |", agent.partition);
    // The thread's memory would otherwise be freed while the next row is measured.
    std::mem::forget(pool);
}

fn main() {
    println!("| Level | Partition | Bake, ms | Of which regions, ms | Memory for a thread, KB | Polygons |");
    println!("|---|---|---:|---:|---:|---:|");
    for (name, scene) in [
        ("town", levels::town(256.0)),
        ("hills", levels::hills(256.0, 256)),
        ("offices", levels::offices(12)),
    ] {
        for &partition in Partition::ALL {
            let mut agent = AgentType::default();
            agent.partition = partition;
            row(name, &scene, &agent);
        }
    }
}
