//! Following, surrounding and fleeing.

use glam::Vec3;
use waymesh_crowd::{AgentId, AgentState, EventKind};

use crate::kit::*;

/// The room between each one's body and the target's, least first.
fn gaps(run: &Run, agents: &[AgentId], target: AgentId) -> Vec<f32> {
    let (at, span) = (run.get(target).position(), run.get(target).settings().radius + RADIUS);
    let mut gaps: Vec<_> = agents.iter().map(|&it| apart(run.get(it).position(), at) - span).collect();
    gaps.sort_by(f32::total_cmp);
    gaps
}

/// The widest angle round the target with none of them in it, in degrees.
fn widest_opening(run: &Run, agents: &[AgentId], target: AgentId) -> f32 {
    let ways = agents.iter().map(|&it| run.get(it).position() - run.get(target).position());
    let mut angles: Vec<_> = ways.map(|way| way.z.atan2(way.x).to_degrees()).collect();
    angles.sort_by(f32::total_cmp);
    angles.push(angles[0] + 360.0);
    angles.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max)
}

#[test]
fn twenty_followers_come_up_to_a_wide_target() {
    let mut run = Run::new(&yard(24.0));
    let (target, agents) =
        (run.add(at(10.0, 0.0), |it| it.radius = 4.0), run.add_all(&block(at(-14.0, 0.0), [4, 5], 1.6)));
    agents.iter().for_each(|&it| run.order(it).follow(target).unwrap());
    run.until_settled(20.0);
    assert!(gaps(&run, &agents, target).iter().all(|&gap| gap < RADIUS));
    assert_eq!(run.get(target).position(), at(10.0, 0.0));
}

#[test]
fn attackers_fill_the_ring_round_a_target_and_those_behind_move_up() {
    let mut run = Run::new(&yard(20.0));
    let (target, mut agents) =
        (run.add(at(6.0, 0.0), |it| it.radius = 1.2), run.add_all(&block(at(-10.0, 0.0), [4, 5], 1.6)));
    agents.iter().for_each(|&it| run.order(it).surround(target, 0.2).unwrap());
    for _ in 0..2 {
        run.wait(0.5);
        run.until_settled(20.0);
        // A ring of radius 2 has room for nine.
        let is_at_it = |&it: &AgentId| gaps(&run, &[it], target)[0] < 0.5;
        let front: Vec<_> = agents.iter().copied().filter(is_at_it).collect();
        assert!(front.len() == 9 && widest_opening(&run, &front, target) < 55.0, "{}", front.len());
        assert_eq!(run.get(target).position(), at(6.0, 0.0));
        front[..4].iter().for_each(|&it| run.crowd.remove(it).unwrap());
        agents.retain(|it| !front[..4].contains(it));
    }
}

#[test]
fn attackers_keep_round_a_target_that_walks_and_let_it_walk() {
    let mut run = Run::new(&yard(24.0));
    let target = run.send_with(at(-14.0, 0.0), at(20.0, 0.0), |it| it.max_speed = 1.5);
    let agents = run.add_all(&block(at(-20.0, 0.0), [2, 4], 1.6));
    agents.iter().for_each(|&it| run.order(it).surround(target, 0.6).unwrap());
    run.wait(14.0);
    assert!(run.get(target).position().x > 3.0);
    assert!(gaps(&run, &agents, target)[7] < 1.4 && widest_opening(&run, &agents, target) < 100.0);
    run.until_settled(15.0);
}

#[test]
fn a_target_at_a_wall_is_surrounded_only_on_its_own_side() {
    let mut run = Run::new(&rooms(&[14.0], 4.0, 0.4));
    let (target, agents) = (run.add(at(1.0, 0.0), |_| {}), run.add_all(&block(at(-6.0, 0.0), [3, 4], 1.6)));
    agents.iter().for_each(|&it| run.order(it).surround(target, 1.0).unwrap());
    run.until_settled(30.0);
    assert!(run.positions().iter().all(|it| it.x > 0.0) && gaps(&run, &agents, target)[11] < 3.0);
}

#[test]
fn followers_keep_their_distance() {
    for size in [[1, 1], [2, 3]] {
        let mut run = Run::new(&yard(24.0));
        let (target, agents) =
            (run.send(at(-10.0, 0.0), at(18.0, 0.0)), run.add_all(&block(at(-20.0, 0.0), size, 1.6)));
        agents.iter().for_each(|&it| run.order(it).follow_at(target, 5.0).unwrap());
        run.until(20.0, |run| {
            assert!(gaps(run, &agents, target)[0] > 4.5);
            run.is_at_rest()
        });
        run.until_settled(5.0);
        assert!(gaps(&run, &agents, target).iter().all(|gap| (gap - 5.0).abs() < 0.5));
    }
}

#[test]
fn a_crowd_flees_to_a_distance_and_along_walls() {
    for threat in [Vec3::ZERO, at(13.0, 2.0)] {
        let mut run = Run::new(&yard(20.0));
        for agent in run.add_all(&block(threat + at(2.0, 0.0), [4, 5], 1.5)) {
            run.order(agent).flee(threat, 10.0).unwrap();
        }
        run.until_settled(15.0);
        assert!(run.positions().iter().all(|&it| (9.8..14.0).contains(&apart(it, threat))));
    }
}

#[test]
fn a_cornered_agent_does_not_flee_past_the_threat_and_says_so() {
    let mut run =
        Run::new(&scene_of([floor([-30.0, -8.0], [0.0, 8.0], 0.0), floor([0.0, -1.5], [10.0, 1.5], 0.0)]));
    let agent = run.add(at(5.0, 0.0), |_| {});
    run.order(agent).flee(at(2.0, 0.0), 15.0).unwrap();
    run.wait(5.0);
    assert_eq!((run.get(agent).state(), run.told(agent)), (AgentState::NoPath, vec![EventKind::NoPath]));
    assert!(run.get(agent).position().x > 9.0);
}
