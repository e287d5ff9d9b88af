//! Crowds in a world that changes.

use std::collections::VecDeque;

use glam::Vec3;
use waymesh_core::{Gate, Obstacle, Shape};
use waymesh_crowd::{AgentState, EventKind};
use waymesh_world::World;

use crate::crossings::linked;
use crate::kit::*;

fn take_up(world: &mut World, run: &mut Run) {
    world.finish().unwrap();
    run.navmesh = world.navmesh().clone();
}

#[test]
fn an_agent_replans_as_soon_as_its_path_is_cut_far_ahead() {
    let mut world = world_of(&rooms(&[-8.0, 12.0], 3.0, 0.4));
    let mut run = Run::on(world.navmesh().clone());
    let agent = run.send(at(-22.0, 0.0), at(22.0, 0.0));
    run.wait(0.5);
    assert!(run.get(agent).velocity().z < 0.0);
    world.add(wall([-1.0, -10.0], [1.0, -6.0])).unwrap();
    take_up(&mut world, &mut run);
    run.wait(1.2);
    assert!(run.get(agent).velocity().z > 0.0);
    run.until_home(16.0);
    assert_eq!(run.told(agent), [EventKind::Arrived]);
}

#[test]
fn an_agent_waits_at_a_shut_gate_and_goes_on_when_it_opens() {
    let mut scene = rooms(&[0.0], 3.0, 0.4);
    scene.add_gate(Gate::new("door", Shape::cuboid([0.4, 3.0, 3.0]), Vec3::Y)).unwrap();
    let mut run = Run::new(&scene);
    let agent = run.send(at(-12.0, 0.0), at(12.0, 0.0));
    run.wait(1.0);
    run.navmesh.set_gate_open("door", false).unwrap();
    run.wait(10.0);
    assert_eq!((run.get(agent).state(), run.crowd.planning_work()), (AgentState::NoPath, 0));
    assert_near(run.get(agent).position().x, -0.8, 0.6);
    run.navmesh.set_gate_open("door", true).unwrap();
    run.until_home(5.0);
    assert_eq!(run.told(agent), [EventKind::NoPath, EventKind::Arrived]);
}

#[test]
fn an_agent_walks_out_from_under_an_obstacle() {
    for side in [1.0, 4.0, 14.0] {
        let mut world = world_of(&yard(18.0));
        let mut run = Run::on(world.navmesh().clone());
        let (idler, agent) = (run.add(at(3.0, 3.4), |_| {}), run.send(at(3.5, 2.0), at(-15.0, -15.0)));
        world.add(Obstacle::new(Shape::cuboid([side, 3.0, side]), [3.0, 1.0, 2.8])).unwrap();
        take_up(&mut world, &mut run);
        run.closest = 0.0;
        let mut last = run.positions();
        run.until(20.0, |run| {
            let before = std::mem::replace(&mut last, run.positions());
            assert!(before.iter().zip(&last).all(|(&a, &b)| apart(a, b) <= 3.6 * FRAME));
            run.is_home()
        });
        assert_near(
            (run.get(idler).position() - at(3.0, 2.8)).abs().max_element(),
            side / 2.0 + 2.0 * RADIUS,
            RADIUS + 0.2,
        );
        assert_eq!(run.told(agent), [EventKind::Arrived]);
    }
}

#[test]
fn a_goal_that_is_covered_has_no_path_until_it_is_clear() {
    let mut world = world_of(&yard(18.0));
    let mut run = Run::on(world.navmesh().clone());
    let agent = run.send(at(-15.0, 5.0), at(8.0, 5.0));
    let cover = world.add(wall([3.0, 0.0], [13.0, 10.0])).unwrap();
    take_up(&mut world, &mut run);
    run.until(15.0, |run| run.get(agent).state() == AgentState::NoPath);
    world.remove(cover).unwrap();
    take_up(&mut world, &mut run);
    run.until_home(4.0);
    assert_eq!(run.told(agent), [EventKind::NoPath, EventKind::Arrived]);
}

#[test]
fn an_agent_whose_tile_is_unloaded_waits_for_it() {
    let mut run = Run::new(&yard(18.0));
    let agent = run.send(at(9.0, 9.0), at(-9.0, -9.0));
    let tiles: Vec<_> = run.navmesh.tiles().cloned().collect();
    tiles.iter().for_each(|tile| _ = run.navmesh.remove_tile(tile.coord()));
    run.wait(2.0);
    assert_eq!((run.get(agent).state(), run.get(agent).position()), (AgentState::OffMesh, at(9.0, 9.0)));
    run.navmesh.add_tiles(tiles);
    run.until_home(9.0);
}

#[test]
fn a_link_that_goes_is_finished_by_those_on_it_and_by_no_others() {
    let mut run = Run::new(&linked(4.0, |_| {}));
    let (first, second) = (run.send(at(-6.0, 0.0), at(12.0, 0.0)), run.send(at(-18.0, 0.0), at(12.0, 4.0)));
    run.until(3.0, |run| run.get(first).state() == AgentState::Crossing);
    let link = run.navmesh.links().next().unwrap().0;
    run.navmesh.remove_link(link).unwrap();
    run.wait(10.0);
    assert_eq!([first, second].map(|it| run.get(it).state()), [AgentState::Arrived, AgentState::NoPath]);
}

#[test]
fn a_crowd_gets_through_a_world_that_keeps_changing() {
    let mut scene = rooms(&[-12.0, 0.0, 12.0], 3.0, 0.4);
    scene.add_gate(Gate::new("door", Shape::cuboid([0.4, 3.0, 3.0]), Vec3::Y)).unwrap();
    for seed in 0..3 {
        let (mut world, mut rng, mut crates) =
            (world_of(&scene), fastrand::Rng::with_seed(seed), VecDeque::new());
        let (mut run, door) = (Run::on(world.navmesh().clone()), world.find::<Gate>("door").unwrap());
        run.swap(&block(at(-17.0, 0.0), [2, 12], 3.0), &block(at(17.0, 0.0), [2, 12], 3.0));
        run.crowd.set_planning_budget(100);
        // An obstacle may squeeze out two agents in one place.
        run.closest = 0.0;
        for round in 0..60 {
            let place = 44.0 * at(rng.f32() - 0.5, rng.f32() - 0.5) + Vec3::Y;
            crates.push_back(
                world.add(Obstacle::new(Shape::cuboid([1.0 + 3.0 * rng.f32(), 3.0, 2.0]), place)).unwrap(),
            );
            if crates.len() > 8 {
                world.remove(crates.pop_front().unwrap()).unwrap();
            }
            world.set_gate_open(door, round % 10 < 5).unwrap();
            take_up(&mut world, &mut run);
            run.wait(0.4);
        }
        let arrivals = run.events.iter().filter(|event| event.kind == EventKind::Arrived).count();
        assert!(arrivals >= 36, "{arrivals} of 48 arrived while it changed");
        crates.into_iter().for_each(|id| _ = world.remove(id).unwrap());
        take_up(&mut world, &mut run);
        run.wait(3.0);
        run.closest = 0.97;
        run.until_home(40.0);
        assert!(run.crowd.agents().all(|agent| run.count(agent.id(), EventKind::Arrived) == 1));
    }
}
