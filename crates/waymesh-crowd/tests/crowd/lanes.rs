//! Dead ends and corridors in which no agent can pass another.

use waymesh_core::Scene;
use waymesh_crowd::AgentState;

use crate::kit::*;

/// A room, and a lane that runs from x = 0 to 14.
fn dead_end(width: f32) -> Scene {
    scene_of([floor([-14.0, -8.0], [0.0, 8.0], 0.0), floor([0.0, -width / 2.0], [14.0, width / 2.0], 0.0)])
}

#[test]
fn one_backs_out_of_a_dead_end_for_another_that_is_leaving() {
    for (width, priorities) in [(1.8, [50, 50]), (2.2, [50, 50]), (1.8, [10, 90])] {
        let mut run = Run::new(&dead_end(width));
        run.send_with(at(-2.0, 0.0), at(13.0, 0.0), |it| it.priority = priorities[0]);
        run.send_with(at(13.0, 0.0), at(-9.0, 0.0), |it| it.priority = priorities[1]);
        run.until_home(25.0);
    }
}

#[test]
fn agents_end_in_a_dead_end_in_the_order_of_their_places() {
    for goals in [&[5.0, 11.0][..], &[3.0, 6.0, 9.0, 12.0], &[8.0, 4.0, 13.0, 6.0, 10.0]] {
        let mut run = Run::new(&dead_end(1.8));
        for (start, &goal) in block(at(-6.0, 0.0), [5, 1], 2.0).into_iter().rev().zip(goals) {
            run.send(start, at(goal, 0.0));
        }
        run.until(45.0, |run| {
            let arrived = run.crowd.agents().filter(|it| it.state() == AgentState::Arrived);
            assert!(
                arrived.into_iter().all(|it| apart(it.position(), it.destination().unwrap()) < 2.0 * RADIUS)
            );
            run.is_home()
        });
    }
}

#[test]
fn an_idle_agent_comes_out_of_a_dead_end_and_goes_back() {
    let mut run = Run::new(&dead_end(1.8));
    let (idler, _) = (run.add(at(6.0, 0.0), |_| {}), run.send(at(-6.0, 0.0), at(12.0, 0.0)));
    run.until(30.0, |run| run.is_home() && apart(run.get(idler).position(), at(6.0, 0.0)) < RADIUS);
}

#[test]
fn two_with_places_past_each_other_in_a_corridor_change_sides() {
    let mut run = Run::new(&rooms(&[0.0], 1.9, 14.0));
    run.send(at(-11.0, 0.0), at(3.0, 0.0));
    run.send(at(11.0, 0.0), at(-3.0, 0.0));
    run.until_home(35.0);
}

#[test]
fn a_group_that_is_sent_into_a_dead_end_fills_it_from_the_end() {
    let mut run = Run::new(&dead_end(1.8));
    let agents = run.add_all(&block(at(-7.0, 0.0), [4, 4], 1.6));
    run.crowd.send(&agents, at(13.0, 0.0)).unwrap();
    run.until_settled(30.0);
    assert!(run.positions().iter().filter(|it| it.x > 0.0).count() >= 8);
}

#[test]
fn agents_get_out_of_a_dead_end_past_one_that_idles_in_it() {
    for (width, x) in [(1.8, 2.0), (1.95, 2.0), (2.1, 5.0)] {
        let mut run = Run::new(&dead_end(width));
        let idler = run.add(at(x, 0.2), |_| {});
        run.send(at(9.0, 0.0), at(-9.0, 3.0));
        run.send(at(12.0, 0.0), at(-9.0, -3.0));
        run.until(25.0, |run| run.is_home() && apart(run.get(idler).position(), at(x, 0.2)) < RADIUS);
    }
}
