//! Many agents that are sent to one goal, or to goals that are close together.

use glam::{Vec3, vec3};
use waymesh_crowd::{AgentState, EventKind};

use crate::kit::*;

fn farthest_from(goal: Vec3, run: &Run) -> f32 {
    run.positions().iter().map(|&it| apart(it, goal)).fold(0.0, f32::max)
}

#[test]
fn a_group_that_is_sent_just_inside_a_room_all_goes_in() {
    for (width, size, depth) in [(3.0, [4, 5], 2.0), (2.2, [4, 5], 1.5), (3.0, [10, 10], 4.0)] {
        let mut run = Run::new(&rooms(&[0.0], width, 0.4));
        let (agents, goal) = (run.add_all(&block(at(-14.0, 1.0), size, 1.6)), at(depth, 0.0));
        run.crowd.send(&agents, goal).unwrap();
        run.until(15.0 + agents.len() as f32, |run| {
            let has_arrived = |it: &waymesh_crowd::Agent| it.state() == AgentState::Arrived;
            assert!(run.crowd.agents().filter(has_arrived).all(|it| it.position().x > 0.0));
            run.is_at_rest()
        });
        run.until_settled(5.0);
        // Discs in a half circle reach out 1.5 radii times the root of their number.
        assert!(farthest_from(goal, &run) < 1.8 * RADIUS * (agents.len() as f32).sqrt());
        assert!(agents.iter().all(|&agent| run.told(agent) == [EventKind::Arrived]));
    }
}

#[test]
fn a_group_never_settles_across_a_wall() {
    let mut run = Run::new(&rooms(&[18.0], 4.0, 0.4));
    let agents = run.add_all(&block(at(-8.0, 0.0), [5, 6], 1.6));
    run.crowd.send(&agents, at(1.0, 0.0)).unwrap();
    run.until_settled(45.0);
    assert!(run.positions().iter().all(|it| it.x > 0.0) && farthest_from(at(1.0, 0.0), &run) < 6.5);
}

#[test]
fn a_group_fills_a_lookout_and_then_its_stairs() {
    let stairs = quad([[-12.0, 0.0, -1.5], [-12.0, 0.0, 1.5], [-3.0, 4.0, 1.5], [-3.0, 4.0, -3.0 + 1.5]]);
    let mut run = Run::new(&scene_of([
        floor([-40.0, -14.0], [10.0, 14.0], 0.0),
        floor([-3.0; 2], [3.0; 2], 4.0),
        stairs,
    ]));
    let (agents, goal) = (run.add_all(&block(at(-28.0, 0.0), [8, 10], 1.6)), vec3(0.0, 4.0, 0.0));
    run.crowd.send(&agents, goal).unwrap();
    run.until_settled(70.0);
    assert!(run.positions().iter().filter(|it| it.y > 3.9).count() >= 14);
    let mut query = run.navmesh.query();
    assert!(run.positions().iter().all(|&it| query.path(it, goal).unwrap().length() < 21.0));
}

#[test]
fn two_groups_that_meet_in_a_street_come_to_rest() {
    let mut run = Run::new(&scene_of([floor([-50.0, -3.0], [50.0, 3.0], 0.0)]));
    for side in [-1.0, 1.0] {
        let agents = run.add_all(&block(at(35.0 * side, 0.0), [12, 4], 1.4));
        run.crowd.send(&agents, at(-3.0 * side, 0.0)).unwrap();
    }
    run.until_settled(60.0);
    assert!(farthest_from(Vec3::ZERO, &run) < 24.0);
}

#[test]
fn agents_with_nearly_one_goal_settle_as_a_group() {
    for (size, spread) in [([1, 5], 0.3), ([6, 8], 0.02), ([5, 6], 3.0)] {
        let (mut run, mut rng) = (Run::new(&yard(20.0)), fastrand::Rng::with_seed(3));
        for start in block(at(-10.0, 0.0), size, 1.7) {
            run.send(start, at(8.0, 0.0) + spread * at(rng.f32() - 0.5, rng.f32() - 0.5));
        }
        run.until_settled(25.0);
        assert!(farthest_from(at(8.0, 0.0), &run) < spread + 1.5 * RADIUS * (run.crowd.len() as f32).sqrt());
    }
}

#[test]
fn agents_whose_places_touch_each_get_to_their_own() {
    for (spacing, seed) in [(1.2, None), (1.3, Some(1)), (1.2, Some(2)), (1.45, Some(3))] {
        let (mut run, mut goals) = (Run::new(&yard(20.0)), block(at(11.0, 1.0), [4, 4], spacing));
        seed.inspect(|&seed| fastrand::Rng::with_seed(seed).shuffle(&mut goals));
        block(at(-12.0, 2.0), [4, 4], 2.0)
            .into_iter()
            .zip(goals)
            .for_each(|(start, goal)| _ = run.send(start, goal));
        run.until_settled(if seed.is_some() { 30.0 } else { 20.0 });
        assert!(run.is_home());
    }
}

#[test]
fn a_group_of_mixed_sizes_and_speeds_settles_from_all_sides() {
    let (mut run, mut rng) = (Run::new(&yard(24.0)), fastrand::Rng::with_seed(1));
    for start in ring(40, 20.0) {
        run.send_with(start, at(2.0, 1.0), |it| {
            (it.radius, it.max_speed) = (0.4 + 0.8 * rng.f32(), 2.0 + 3.0 * rng.f32())
        });
    }
    run.until_settled(30.0);
    assert!(farthest_from(at(2.0, 1.0), &run) < 9.0);
}

#[test]
fn a_group_with_a_stopping_distance_stands_that_far_off() {
    let mut run = Run::new(&yard(24.0));
    for start in block(at(-14.0, 0.0), [5, 8], 1.6) {
        run.send_with(start, at(8.0, 0.0), |it| it.stopping_distance = 5.0);
    }
    run.until_settled(25.0);
    assert!(run.positions().iter().all(|&it| (4.4..7.0).contains(&apart(it, at(8.0, 0.0)))));
}

#[test]
fn a_group_whose_goal_is_cut_off_gathers_where_it_is_nearest() {
    let mut run = Run::new(&rooms(&[], 0.0, 0.4));
    let agents = run.add_all(&block(at(-14.0, 0.0), [5, 6], 1.6));
    run.crowd.send(&agents, at(8.0, 3.0)).unwrap();
    run.until(20.0, |run| {
        run.crowd.agents().all(|it| it.state() == AgentState::NoPath && it.velocity() == Vec3::ZERO)
    });
    assert!(farthest_from(at(-0.8, 3.0), &run) < 6.5);
    assert!(agents.iter().all(|&agent| run.told(agent) == [EventKind::NoPath]));
}

#[test]
fn a_group_settles_round_idle_agents_and_one_that_stands_on_its_goal() {
    let (mut run, places) = (Run::new(&yard(20.0)), [at(6.0, 2.0), at(4.0, -1.0)]);
    run.add_all(&places);
    run.add(at(6.0, 0.0), |it| it.makes_way = false);
    let agents = run.add_all(&block(at(-10.0, 0.0), [4, 5], 1.6));
    run.crowd.send(&agents, at(6.0, 0.0)).unwrap();
    run.until_settled(25.0);
    assert!(places.iter().zip(run.positions()).all(|(&place, it)| apart(place, it) < RADIUS));
    assert!(farthest_from(at(6.0, 0.0), &run) < 5.0);
}

#[test]
fn an_idle_agent_yields_its_place_to_one_that_is_sent_there_and_has_it_back() {
    let mut run = Run::new(&yard(12.0));
    let (idler, agent) = (run.add(at(4.0, 0.0), |_| {}), run.send(at(-6.0, 0.0), at(4.0, 0.0)));
    run.until_settled(10.0);
    assert!(run.is_home());
    run.order(agent).set_destination(at(-6.0, 0.0)).unwrap();
    run.until_settled(10.0);
    assert_near(apart(run.get(idler).position(), at(4.0, 0.0)), 0.0, 0.1);
}

#[test]
fn a_pile_of_agents_spreads_out() {
    let mut run = Run::new(&yard(24.0));
    run.add_all(&[Vec3::ZERO; 400]);
    run.closest = 0.0;
    run.wait(15.0);
    run.closest = 0.97;
    run.until_settled(15.0);
}

#[test]
fn a_queue_that_moves_is_not_stuck() {
    let mut run = Run::new(&rooms(&[0.0], 2.0, 3.0));
    for start in block(at(-13.0, 0.0), [8, 12], 2.4) {
        run.send(start, at(-start.x, start.z));
    }
    run.until(120.0, |run| {
        assert!(run.crowd.agents().all(|agent| agent.state() != AgentState::Stuck));
        run.is_home()
    });
}

#[test]
fn some_of_a_long_queue_go_round_by_a_door_that_is_near() {
    let seconds = [&[0.0][..], &[0.0, 13.0]].map(|doors| {
        let mut run = Run::new(&rooms(doors, 2.2, 0.4));
        let agents = run.add_all(&block(at(-12.0, -3.0), [10, 8], 1.6));
        run.crowd.send(&agents, at(14.0, -3.0)).unwrap();
        run.until(90.0, |run| run.positions().iter().all(|it| it.x > 0.0))
    });
    assert!(seconds[1] < 0.8 * seconds[0], "{seconds:?}");
}
