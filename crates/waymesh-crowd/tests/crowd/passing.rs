//! Getting past each other.

use glam::{Vec3, vec3};
use waymesh_core::{AgentType, Scene};
use waymesh_crowd::{AgentState, Avoidance};

use crate::kit::*;

#[test]
fn doors_and_corridors_pass_crowds_both_ways() {
    for (width, thickness) in [(2.0, 0.4), (3.0, 0.4), (5.0, 0.4), (2.0, 6.0), (3.0, 8.0)] {
        let mut run = Run::new(&rooms(&[0.0], width, thickness));
        run.swap(&block(at(-12.0, 0.0), [3, 6], 2.6), &block(at(12.0, 0.0), [3, 6], 2.6));
        run.until_home(100.0);
    }
}

#[test]
fn one_lane_corridors_clear_when_both_ends_are_packed() {
    for (door, length) in [(0.37, 3.0), (1.11, 12.0)] {
        let mut run = Run::new(&rooms(&[door], 2.0, length));
        run.swap(&block(at(-13.0, 0.0), [4, 10], 2.6), &block(at(13.0, 0.0), [4, 10], 2.6));
        run.until_home(200.0);
    }
}

#[test]
fn a_circle_changes_sides_at_every_quality() {
    let navmesh = navmesh_of(&yard(20.0));
    for avoidance in [Avoidance::Low, Avoidance::Medium, Avoidance::High, Avoidance::Highest] {
        let mut run = Run::on(navmesh.clone());
        ring(40, 14.0)
            .into_iter()
            .for_each(|start| _ = run.send_with(start, -start, |it| it.avoidance = avoidance));
        run.until_home(30.0);
    }
}

#[test]
fn everyone_gets_through_a_busy_maze() {
    for seed in 0..3 {
        let (mut run, starts) = (Run::new(&maze(7, seed)), block(at(14.0, 14.0), [7, 7], 4.0));
        let mut goals = starts.clone();
        fastrand::Rng::with_seed(seed).shuffle(&mut goals);
        starts.into_iter().zip(goals).for_each(|(start, goal)| _ = run.send(start, goal));
        run.until_home(120.0);
    }
}

#[test]
fn agents_of_many_sizes_and_speeds_keep_apart() {
    let (mut run, mut rng) = (Run::new(&yard(24.0)), fastrand::Rng::with_seed(2));
    for start in ring(30, 18.0) {
        run.send_with(start, -start, |it| {
            (it.radius, it.max_speed, it.priority) =
                (0.3 + rng.f32(), 2.0 + 10.0 * rng.f32(), rng.u8(48..52));
        });
    }
    run.until_home(60.0);
}

#[test]
fn crowds_work_far_from_the_origin_and_in_centimetres() {
    for (center, unit) in [(at(1e5, -1e5), 1.0), (Vec3::ZERO, 100.0)] {
        let [low, high] = [-14.0, 14.0].map(|side| [center.x + side * unit, center.z + side * unit]);
        let mut scene = Scene::new();
        scene.define_agent_type(AgentType::DEFAULT_NAME, AgentType::new(RADIUS * unit, 2.0 * unit)).unwrap();
        scene.add_mesh(floor(low, high, 0.0)).unwrap();
        let mut run = Run::new(&scene);
        run.frame = 1.0 / 144.0;
        ring(12, 9.0 * unit).into_iter().for_each(|start| _ = run.send(center + start, center - start));
        run.until_home(14.0);
    }
}

#[test]
fn other_storeys_are_ignored() {
    let mut run = Run::new(&scene_of([0.0, 2.5].map(|y| floor([-10.0; 2], [10.0; 2], y))));
    run.send(at(-6.0, 0.0), at(6.0, 0.0));
    run.send(vec3(6.0, 2.5, 0.0), vec3(-6.0, 2.5, 0.0));
    run.until(5.0, |run| {
        assert!(run.positions().iter().all(|position| position.z.abs() < 1e-3));
        run.is_home()
    });
}

#[test]
fn an_agent_with_no_avoidance_walks_straight_and_others_go_round() {
    let mut run = Run::new(&yard(12.0));
    let blind = run.send_with(at(-8.0, 0.0), at(8.0, 0.0), |it| it.avoidance = Avoidance::None);
    let wary = run.send(at(8.0, 0.0), at(-8.0, 0.0));
    run.until(8.0, |run| {
        assert!(run.get(blind).position().z.abs() < 1e-3);
        assert!(apart(run.get(blind).position(), run.get(wary).position()) > 1.8 * RADIUS);
        run.is_home()
    });
}

#[test]
fn the_smaller_priority_goes_first_through_a_door() {
    let navmesh = navmesh_of(&rooms(&[0.0], 2.0, 6.0));
    for priorities in [[10, 90], [90, 10]] {
        let mut run = Run::on(navmesh.clone());
        let agents = [0, 1].map(|side| {
            let start = at([-9.0, 9.0][side], 0.0);
            run.send_with(start, -start, |it| it.priority = priorities[side])
        });
        run.until(20.0, |run| agents.iter().any(|&agent| run.get(agent).state() == AgentState::Arrived));
        assert_eq!(run.get(run.events[0].agent).settings().priority, 10);
    }
}

#[test]
fn agents_that_start_in_one_place_part() {
    let mut run = Run::new(&yard(12.0));
    (0..12).for_each(|_| _ = run.add(Vec3::ZERO, |_| {}));
    run.closest = 0.0;
    run.wait(6.0);
    run.closest = 0.97;
    run.until(30.0, |run| run.is_at_rest());
    run.wait(2.0);
}
