//! The same input gives the same tiles on every machine.

use waymesh::bake::bake;
use waymesh::import::{Overrides, read_level};
use waymesh::{AgentType, Partition, Tile};
use xxhash_rust::xxh3::xxh3_64;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/courtyard.obj");

#[test]
fn the_samples_tiles_have_the_pinned_hashes() {
    let scene = read_level(SAMPLE, &Overrides::default()).unwrap().scene;
    let hashes = [Partition::Watershed, Partition::Monotone, Partition::Layers].map(|partition| {
        let mut agent = AgentType::default();
        agent.partition = partition;
        let bytes: Vec<u8> = bake(&scene, &agent).unwrap().iter().flat_map(Tile::to_bytes).collect();
        format!("{:016x}", xxh3_64(&bytes))
    });
    let pinned = ["622d6d8f1884f194", "495b182c1261d849", "441c345d7b7979d1"];
    assert_eq!(hashes, pinned, "if the baker is meant to change, raise its REVISION and pin the new hashes");
}
