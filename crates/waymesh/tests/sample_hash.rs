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
    let pinned = ["86adfc4b6a63573a", "a0b2efb93ee4654a", "e224b53ef214ba77"];
    assert_eq!(hashes, pinned, "if the baker is meant to change, raise its REVISION and pin the new hashes");
}
