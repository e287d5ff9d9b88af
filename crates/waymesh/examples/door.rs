//! A door that shuts for everyone, and then is locked for those with no key. No tile is rebuilt.
//!
//! `cargo run -p waymesh --example door`

use waymesh::Gate;
use waymesh::import::{Overrides, read_level};
use waymesh::world::World;

const HARBOUR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/harbour.toml");
const QUAY: [f32; 3] = [-10.0, 0.0, -12.0];
const WAREHOUSE: [f32; 3] = [-22.0, 0.0, -7.0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(&read_level(HARBOUR, &Overrides::default())?.scene)?;
    world.finish()?;
    let door = world.find::<Gate>("warehouse door")?;

    for open in [false, true] {
        world.set_gate_open(door, open)?;
        let path = world.navmesh().query().path(QUAY, WAREHOUSE)?;
        println!("With the door {}, the path is {:?}", if open { "open" } else { "shut" }, path.status());
        assert_eq!(path.is_complete(), open);
    }

    let navmesh = world.navmesh();
    let lock = navmesh.gate("warehouse door")?;
    let thief = navmesh.filter().clone().with_locked(lock);
    let path = navmesh.query().set_filter(&thief).path(QUAY, WAREHOUSE)?;
    println!("A thief has no key, and stops at {:.1}", path.corners()[path.corners().len() - 1]);
    assert!(!path.is_complete());
    Ok(())
}
