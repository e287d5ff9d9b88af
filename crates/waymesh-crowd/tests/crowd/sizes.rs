//! Agents of several sizes on one navmesh.

use glam::{Vec2, Vec3Swizzles, vec2};
use waymesh_core::{AgentType, Obstacle, Scene, Shape};
use waymesh_crowd::{AgentId, AgentState, CrowdError};
use waymesh_query::QueryError;

use crate::crossings::{banks, shuttle, with_deck};
use crate::kit::{FRAME, RADIUS, Run, at, block, navmesh_of, wall, world_of, yard};

/// The stretches of a wall along x = 0, which leave a door 2 wide at z = 0 and one 5 wide at z = 14.
const WALLS: [[f32; 2]; 3] = [[-24.0, -1.0], [1.0, 11.5], [16.5, 24.0]];

fn two_doors() -> Scene {
    let mut scene = yard(24.0);
    WALLS.iter().for_each(|&[from, to]| scene.add_obstacle(wall([-0.5, from], [0.5, to])).unwrap());
    scene
}

fn distance_to_walls(point: Vec2) -> f32 {
    WALLS
        .iter()
        .map(|&[from, to]| point.clamp(vec2(-0.5, from), vec2(0.5, to)).distance(point))
        .fold(f32::MAX, f32::min)
}

/// Runs until all are home, and gives the z at which each went through the wall.
fn doors_taken(run: &mut Run, agents: &[AgentId]) -> Vec<f32> {
    let mut doors = vec![f32::NAN; agents.len()];
    run.until(90.0, |run| {
        for (agent, door) in agents.iter().map(|&it| run.get(it)).zip(&mut doors) {
            let (position, radius) = (agent.position(), agent.settings().radius);
            assert!(distance_to_walls(position.xz()) > radius - 0.1, "{agent:?}");
            *door = if position.x.abs() < 0.5 { position.z } else { *door };
        }
        run.is_home()
    });
    doors
}

#[test]
fn each_keeps_its_own_radius_and_takes_a_door_that_it_fits() {
    let mut run = Run::new(&two_doors());
    let mut send = |x: f32, z: f32, radius| run.send_with(at(x, z), at(-x, z), |it| it.radius = radius);
    let agents =
        [send(-12.0, 0.0, RADIUS), send(-15.0, -4.0, 1.2), send(16.0, -10.0, 2.2), send(9.0, 2.0, 0.8)];
    let doors = doors_taken(&mut run, &agents);
    assert_eq!(doors.iter().map(|z| *z > 10.0).collect::<Vec<_>>(), [false, true, true, false], "{doors:?}");
}

#[test]
fn a_block_of_mixed_sizes_gets_through() {
    let mut run = Run::new(&two_doors());
    let starts =
        block(at(-13.0, 4.0), [4, 6], 4.0).into_iter().zip([0.6, 1.5, 0.7, 1.1, 0.6].into_iter().cycle());
    let agents: Vec<_> = starts
        .map(|(start, radius)| run.send_with(start, start + at(26.0, 0.0), |it| it.radius = radius))
        .collect();
    assert!(doors_taken(&mut run, &agents).iter().all(|z| z.is_finite()));
}

#[test]
fn one_that_fits_no_door_stops_at_the_wall_and_says_so() {
    let mut run = Run::new(&two_doors());
    let agent = run.send_with(at(-12.0, -10.0), at(12.0, -10.0), |it| it.radius = 3.0);
    run.wait(10.0);
    assert_eq!(run.get(agent).state(), AgentState::NoPath);
    assert!((run.get(agent).position().x + 3.5).abs() < 0.3, "{:?}", run.get(agent));
}

#[test]
fn an_obstacle_that_narrows_the_way_is_rebuilt_once_and_turns_only_the_large_back() {
    let mut scene = yard(24.0);
    [[-24.0, -3.0], [3.0, 15.0]]
        .iter()
        .for_each(|&[from, to]| scene.add_obstacle(wall([-0.5, from], [0.5, to])).unwrap());
    let mut world = world_of(&scene);
    let mut run = Run::on(world.navmesh().clone());
    let agents = [(-2.0, RADIUS), (4.0, 1.8)]
        .map(|(z, radius)| run.send_with(at(-18.0, z), at(18.0, z), |it| it.radius = radius));
    run.wait(1.0);
    world.add(Obstacle::new(Shape::cuboid([1.0, 3.0, 3.5]), [0.0, 1.4, 1.25])).unwrap();
    world.finish().unwrap();
    run.navmesh = world.navmesh().clone();
    let mut farthest = [f32::MIN; 2];
    run.until(40.0, |run| {
        farthest = [0, 1].map(|it| farthest[it].max(run.get(agents[it]).position().z));
        run.is_home()
    });
    assert!(farthest[0] < 0.0 && farthest[1] > 16.5, "{farthest:?}");
}

#[test]
fn a_tall_agent_goes_round_a_low_roof() {
    let (mut scene, mut baked) = (yard(24.0), AgentType::new(RADIUS, 2.0));
    baked.max_height = 5.0;
    scene.define_agent_type(AgentType::DEFAULT_NAME, baked).unwrap();
    scene.add_obstacle(Obstacle::new(Shape::cuboid([6.0, 0.5, 20.0]), [0.0, 3.25, 0.0])).unwrap();
    let mut run = Run::new(&scene);
    let agents = [(-2.0, 2.5), (2.0, 4.0)]
        .map(|(z, height)| run.send_with(at(-12.0, z), at(12.0, z), |it| it.height = height));
    let mut widest = [0.0_f32; 2];
    run.until(30.0, |run| {
        widest = [0, 1].map(|it| widest[it].max(run.get(agents[it]).position().z.abs()));
        run.is_home()
    });
    assert!(widest[0] < 3.0 && widest[1] > 10.5, "{widest:?}");
    let mut giant = run.crowd.default_settings();
    giant.height = 6.0;
    assert!(matches!(
        run.crowd.add(at(-12.0, 9.0), giant),
        Err(CrowdError::Query(QueryError::Height { .. }))
    ));
}

#[test]
fn a_restored_crowd_of_mixed_sizes_carries_on_exactly() {
    let mut run = Run::new(&two_doors());
    for (start, radius) in
        block(at(-12.0, 4.0), [2, 3], 4.0).into_iter().zip([0.6, 1.5, 1.1].into_iter().cycle())
    {
        run.send_with(start, start + at(24.0, 0.0), |it| it.radius = radius);
    }
    run.wait(2.0);
    let mut other = Run::on(run.navmesh.clone());
    other.crowd.restore(&run.crowd.save()).unwrap();
    run.wait(5.0);
    other.wait(5.0);
    assert_eq!(run.positions(), other.positions());
}

#[test]
fn a_navmesh_that_cannot_serve_an_agents_size_is_refused() {
    let baked_for = |radius: f32| {
        let mut scene = yard(24.0);
        scene.define_agent_type(AgentType::DEFAULT_NAME, AgentType::new(radius, 2.0)).unwrap();
        navmesh_of(&scene)
    };
    let (mut run, fine) = (Run::on(baked_for(RADIUS)), baked_for(0.2));
    run.add(at(0.0, 0.0), |it| it.radius = 1.01 * fine.max_radius());
    let before = run.crowd.save();
    assert!(matches!(run.crowd.step(&fine, FRAME), Err(CrowdError::Query(QueryError::Radius { .. }))));
    assert!(run.crowd.save() == before);
}

#[test]
fn wide_agents_board_ride_and_leave_a_ferry() {
    let stops = [at(-5.9, 0.0), at(5.9, 0.0)];
    let mut run = Run::new(&with_deck(banks(9.0, 0.0), stops));
    for (start, radius) in block(at(-16.0, 0.0), [1, 3], 3.0).into_iter().zip([1.2, RADIUS, 0.9]) {
        run.send_with(start, start + at(32.0, 0.0), |it| it.radius = radius);
    }
    let mut seconds = 0.0;
    run.until(70.0, |run| {
        seconds += FRAME;
        run.move_deck(shuttle(stops, seconds));
        run.is_home()
    });
}
