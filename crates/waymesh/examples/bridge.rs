//! A bridge is blown up in a shipped game, which has the baked folder and none of the level's files.
//! Its tiles are rebuilt in the background, and a player who joins late gets the same navmesh.
//!
//! `cargo run -p waymesh --example bridge`

use std::time::Duration;

use waymesh::import::{Overrides, read_level};
use waymesh::world::{Mode, World, bake_folder};
use waymesh::{Mesh, Obstacle, Shape};

const HARBOUR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/harbour.toml");
const WEST: [f32; 3] = [-10.0, 0.0, -11.0];
const EAST: [f32; 3] = [10.0, 0.0, -11.0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    bake_folder(&read_level(HARBOUR, &Overrides::default())?.scene, &folder)?;

    let mut world = World::load(&folder)?;
    world.finish()?;
    world.set_mode(Mode::Background { threads: 1 })?;
    let before = world.navmesh().query().path(WEST, EAST)?;
    println!("Over the bridge it is {:.1} m", before.length());

    world.remove(world.find::<Mesh>("bridge")?)?;
    world.add(Obstacle::new(Shape::cuboid([2.0, 1.0, 3.0]), [-7.0, 0.5, -9.0]))?;
    while !world.is_settled() {
        world.update()?;
        for tile in world.changed_tiles() {
            println!("  tile {} of agent type {} has changed", tile.coord, tile.agent_type);
        }
        std::thread::sleep(Duration::from_millis(16));
    }
    let after = world.navmesh().query().path(WEST, EAST)?;
    println!("Round the rubble and by the ferry it is {:.1} m", after.length());
    assert!(after.is_complete() && !after.crossings().is_empty());

    let (saved, mut latecomer) = (world.save(), World::load(&folder)?);
    latecomer.restore(&saved)?;
    latecomer.finish()?;
    println!("A player who joins late is sent {} bytes", saved.len());
    assert_eq!(latecomer.hash(), world.hash());
    assert_eq!(latecomer.navmesh().query().path(WEST, EAST)?.corners(), after.corners());
    Ok(())
}
