//! The budget for planning, and who gets it.

use glam::Vec3;
use waymesh_core::{Gate, Shape};
use waymesh_crowd::{AgentId, AgentState, Avoidance};

use crate::kit::*;

fn has_path(run: &Run, agent: AgentId) -> bool {
    run.get(agent).state() != AgentState::Planning
}

#[test]
fn a_step_keeps_to_its_budget_and_serves_by_priority() {
    let mut run = Run::new(&maze(8, 1));
    run.crowd.set_planning_budget(5);
    let starts = block(at(6.0, 16.0), [3, 8], 4.0).into_iter().zip((0..24).rev());
    let send = |(start, priority)| run.send_with(start, at(32.0, 32.0) - start, |it| it.priority = priority);
    let agents: Vec<_> = starts.map(send).collect();
    let seconds = run.until(60.0, |run| {
        assert!(run.crowd.planning_work() <= 5 + 10);
        assert!(agents.iter().map(|&agent| has_path(run, agent)).is_sorted());
        has_path(run, agents[0])
    });
    assert!(seconds > 24.0 * FRAME);
}

#[test]
fn the_lowest_priority_is_not_starved() {
    let (mut run, mut rng) = (Run::new(&maze(8, 2)), fastrand::Rng::with_seed(1));
    run.crowd.set_planning_budget(5);
    let places = block(at(16.0, 16.0), [8, 8], 4.0);
    let greedy: Vec<_> = places[1..20].iter().map(|&place| run.add(place, |it| it.priority = 0)).collect();
    let meek = run.send_with(places[0], places[63], |it| it.priority = 255);
    let seconds = run.until(14.0, |run| {
        greedy.iter().for_each(|&agent| run.order(agent).set_destination(places[rng.usize(..63)]).unwrap());
        has_path(run, meek)
    });
    assert!(seconds > 5.0, "the others kept the planner busy");
}

#[test]
fn agents_with_one_goal_share_searches_and_lose_little_by_it() {
    let navmesh = navmesh_of(&maze(12, 3));
    let plan = |spread: f32| {
        let mut run = Run::on(navmesh.clone());
        run.crowd.set_planning_budget(usize::MAX);
        for (number, start) in (0_u8..).zip(block(at(2.0, 12.0), [3, 40], 0.5)) {
            run.send_with(start, at(46.0, 46.0 - spread * f32::from(number)), |it| {
                it.avoidance = Avoidance::None
            });
        }
        run.step();
        let mut query = navmesh.query();
        for agent in run.crowd.agents() {
            let corners = agent.corridor().clone().corners(&mut query, usize::MAX).unwrap().to_vec();
            let length = corners.windows(2).map(|leg| apart(leg[0], leg[1])).sum::<f32>()
                + apart(agent.position(), corners[0]);
            assert!(length <= 1.1 * query.path(agent.spot(), agent.destination().unwrap()).unwrap().length());
        }
        run.crowd.planning_work()
    };
    let (shared, separate) = (plan(0.0), plan(1e-3));
    assert!(3 * shared < separate, "{shared} against {separate}");
}

#[test]
fn a_group_of_any_size_and_width_takes_a_few_searches() {
    let mut scene = scene_of([floor([-150.0, -30.0], [150.0, 30.0], 0.0)]);
    for x in (-8..14).map(|it| 10.0 * it as f32) {
        scene.add_obstacle(wall([x, (x * 0.7) % 20.0 - 12.0], [x + 2.0, (x * 0.7) % 20.0 + 6.0])).unwrap();
    }
    let navmesh = navmesh_of(&scene);
    for radius in [RADIUS, 0.8] {
        let work = |spread: f32| {
            let mut run = Run::on(navmesh.clone());
            run.crowd.set_planning_budget(usize::MAX);
            for (number, start) in (0_u16..).zip(block(at(-125.0, 0.0), [20, 20], 1.8)) {
                run.send_with(start, at(145.0, spread * f32::from(number)), |it| it.radius = radius);
            }
            run.step();
            assert!(run.crowd.agents().all(|agent| agent.state() != AgentState::Planning));
            run.crowd.planning_work()
        };
        let (shared, separate) = (work(0.0), work(1e-3));
        assert!(8 * shared < separate, "{shared} against {separate} at radius {radius}");
    }
}

#[test]
fn agents_that_are_cut_off_take_little_planning_when_the_world_changes_and_go_on_when_they_can() {
    let mut scene = rooms(&[0.0], 3.0, 0.4);
    scene.add_gate(Gate::new("door", Shape::cuboid([0.4, 3.0, 3.0]), Vec3::Y)).unwrap();
    let mut world = world_of(&scene);
    let door = world.find::<Gate>("door").unwrap();
    world.set_gate_open(door, false).unwrap();
    world.finish().unwrap();
    let mut run = Run::on(world.navmesh().clone());
    run.crowd.set_planning_budget(600);
    let starts = block(at(-12.0, 0.0), [6, 20], 2.0);
    let agents: Vec<_> = starts.into_iter().map(|start| run.send(start, at(-start.x, start.z))).collect();
    run.until(60.0, |run| {
        run.crowd.agents().all(|it| it.state() == AgentState::NoPath && it.velocity() == Vec3::ZERO)
    });
    for round in 0..5 {
        world.add(wall([21.0, 3.0 * round as f32], [22.0, 3.0 * round as f32 + 1.0])).unwrap();
        world.finish().unwrap();
        run.navmesh = world.navmesh().clone();
        let other = run.send(at(-22.0, 4.0 * round as f32), at(-22.0, 4.0 * round as f32 - 2.0));
        for _ in 0..15 {
            run.step();
            assert!(
                has_path(&run, other) && run.crowd.planning_work() < 100,
                "{}",
                run.crowd.planning_work()
            );
        }
    }
    world.set_gate_open(door, true).unwrap();
    world.finish().unwrap();
    run.navmesh = world.navmesh().clone();
    run.until(3.0, |run| agents.iter().all(|&it| run.get(it).state() != AgentState::NoPath));
}
