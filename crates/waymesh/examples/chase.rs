//! A game loop. A guard chases a thief out of the warehouse. The door shuts behind the thief, who crosses
//! the harbour and takes the lift; when it opens again, the guard follows.
//!
//! `cargo run -p waymesh --example chase`

use waymesh::crowd::{AgentState, Crowd};
use waymesh::import::{Overrides, read_level};
use waymesh::world::{Id, World, WorldError};
use waymesh::{Gate, Placement};

const HARBOUR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/harbour.toml");
const FRAME: f32 = 1.0 / 30.0;
const HIDEOUT: [f32; 3] = [27.0, 5.0, -12.0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(&read_level(HARBOUR, &Overrides::default())?.scene)?;
    world.finish()?;
    let (door, lift) = (world.find::<Gate>("warehouse door")?, world.find::<Placement>("lift")?);

    let mut crowd = Crowd::new(world.navmesh());
    let thief = crowd.add([-18.0, 0.0, -9.0], crowd.default_settings())?;
    let guard = crowd.add([-26.0, 0.0, -12.0], crowd.default_settings())?;
    crowd.agent_mut(thief)?.set_destination(HIDEOUT)?;
    crowd.agent_mut(guard)?.follow(thief)?;

    let mut stories = [("thief", thief, Vec::new()), ("guard", guard, Vec::new())];
    for seconds in (0..2400).map(|frame| frame as f32 * FRAME) {
        world.set_gate_open(door, !(1.5..15.0).contains(&seconds))?;
        run_lift(&mut world, lift, seconds)?;
        world.update()?;
        crowd.step(world.navmesh(), FRAME)?;

        for (name, agent, states) in &mut stories {
            let agent = crowd.agent(*agent)?;
            if !states.contains(&agent.state()) {
                println!("{seconds:4.1} s: the {name} is {:?} at {:.1}", agent.state(), agent.position());
                states.push(agent.state());
            }
        }
    }
    assert!(stories.iter().all(|story| story.2.contains(&AgentState::Riding)));
    assert!(stories[1].2.contains(&AgentState::NoPath), "the door holds the guard");
    assert!(crowd.agent(guard)?.position().distance(HIDEOUT.into()) < 2.0);
    Ok(())
}

/// Up and down, with a halt at each stop.
fn run_lift(world: &mut World, lift: Id<Placement>, seconds: f32) -> Result<(), WorldError> {
    let stops = &world.get(lift)?.stops;
    let share = (0.5 + (0.4 * seconds).sin()).clamp(0.0, 1.0);
    world.set_pose(lift, stops[0].position.lerp(stops[1].position, share))
}
