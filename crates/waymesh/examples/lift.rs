//! A path is planned through a lift that is away. The walker waits for it, rides it and steps off.
//!
//! `cargo run -p waymesh --example lift`

use waymesh::Placement;
use waymesh::import::{Overrides, read_level};
use waymesh::query::CrossingKind;
use waymesh::world::World;

const HARBOUR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/harbour.toml");
const QUAY: [f32; 3] = [10.0, 0.0, -12.0];
const TERRACE: [f32; 3] = [27.0, 5.0, -12.0];
const METRES_A_FRAME: f32 = 0.05;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(&read_level(HARBOUR, &Overrides::default())?.scene)?;
    world.finish()?;
    let lift = world.find::<Placement>("lift")?;
    let stops = world.get(lift)?.stops.clone();
    world.set_pose(lift, stops[1])?;

    let path = world.navmesh().query().path(QUAY, TERRACE)?;
    assert!(path.is_complete() && path.crossings().len() == 2);
    for crossing in path.crossings() {
        let (stop, deed) = match crossing.kind {
            CrossingKind::Board { stop, .. } => (stop, "waits"),
            CrossingKind::Leave { stop, .. } => (stop, "rides"),
            _ => continue,
        };
        let mut frames = 0;
        while !world.navmesh().is_ready(crossing) {
            let here = world.get(lift)?.pose.position;
            world.set_pose(lift, here.move_towards(stops[stop].position, METRES_A_FRAME))?;
            world.update()?;
            assert!(world.changed_tiles().is_empty(), "a moving surface rebuilds nothing");
            frames += 1;
        }
        println!("The walker {deed} for {frames} frames, then steps to {:.1}", crossing.end.position());
    }
    Ok(())
}
