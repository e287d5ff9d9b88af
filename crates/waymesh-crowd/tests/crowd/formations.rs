//! Groups that march in formation.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use waymesh_crowd::{AgentState, CrowdError, EventKind, Formation, FormationShape};

use crate::crossings::linked;
use crate::kit::*;

/// The usual distance between slots.
const SPACING: f32 = 3.0 * RADIUS;

fn extent(run: &Run) -> Vec2 {
    let points = run.positions().into_iter().map(|it| it.xz());
    points.clone().fold(Vec2::MIN, Vec2::max) - points.fold(Vec2::MAX, Vec2::min)
}

#[track_caller]
fn assert_fills(run: &Run, slots: &[Vec3]) {
    let is_filled = |&slot: &Vec3| run.positions().iter().any(|&it| apart(it, slot) < RADIUS / 2.0);
    assert!(slots.iter().all(is_filled), "{:?}", run.positions());
}

#[test]
fn each_shape_is_kept_on_the_way_at_the_pace_of_the_slowest_and_at_the_goal() {
    for (shape, size) in
        [(FormationShape::Line, [1, 12]), (FormationShape::Column, [6, 2]), (FormationShape::Block, [3, 4])]
    {
        let (mut run, goal) =
            (Run::new(&scene_of([floor([-45.0, -16.0], [45.0, 16.0], 0.0)])), at(40.0, 0.0));
        let agents = run.add_all(&block(at(-36.0, 0.0), [4, 3], 2.0));
        run.order(agents[4]).edit(|it| it.max_speed = 2.0).unwrap();
        run.crowd.send_in_formation(&agents, goal, &Formation::new(shape)).unwrap();
        run.wait(18.0);
        let expected = SPACING * vec2(f32::from(size[0] - 1), f32::from(size[1] - 1));
        assert!(extent(&run).abs_diff_eq(expected, RADIUS), "{} is not {expected}", extent(&run));
        assert!(run.crowd.agents().all(|it| (1.6..=2.1).contains(&it.velocity().length())));
        run.until_settled(28.0);
        assert_fills(&run, &block(goal - at(expected.x / 2.0, 0.0), size, SPACING));
        assert!(agents.iter().all(|&agent| run.told(agent) == [EventKind::Arrived]));
    }
}

#[test]
fn a_formation_narrows_at_a_door_and_forms_again_before_its_goal() {
    for (shape, width, size) in [(FormationShape::Line, 2.2, [1, 9]), (FormationShape::Block, 3.0, [5, 5])] {
        let mut scene = scene_of([floor([-24.0, -14.0], [70.0, 14.0], 0.0)]);
        scene.add_obstacle(wall([-0.5, -14.0], [0.5, -width / 2.0])).unwrap();
        scene.add_obstacle(wall([-0.5, width / 2.0], [0.5, 14.0])).unwrap();
        let mut run = Run::new(&scene);
        let agents = run.add_all(&block(at(-15.0, 0.0), size, SPACING));
        let formed = extent(&run);
        run.crowd.send_in_formation(&agents, at(65.0, 0.0), &Formation::new(shape)).unwrap();
        run.until(50.0, |run| run.positions().iter().any(|it| it.x > 50.0));
        assert!(extent(&run).abs_diff_eq(formed, RADIUS), "{} is not {formed}", extent(&run));
        run.until_settled(10.0);
    }
}

#[test]
fn slots_are_given_so_that_no_two_agents_meet() {
    let (mut run, mut starts) = (Run::new(&yard(24.0)), block(at(-15.0, 0.0), [1, 10], 3.0));
    fastrand::Rng::with_seed(1).shuffle(&mut starts);
    let agents = run.add_all(&starts);
    run.crowd.send_in_formation(&agents, at(15.0, 0.0), &Formation::new(FormationShape::Line)).unwrap();
    run.closest = 1.3;
    run.until_settled(15.0);
    let mut across: Vec<_> =
        starts.iter().zip(run.positions()).map(|(start, end)| (start.z, end.z)).collect();
    across.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(across.is_sorted_by(|a, b| a.1 < b.1));
}

#[test]
fn the_callers_slots_are_turned_to_the_facing() {
    let mut run = Run::new(&yard(24.0));
    let agents = run.add_all(&block(at(-15.0, 0.0), [2, 2], 2.0));
    let mut wedge =
        Formation::new(FormationShape::Slots(vec![vec2(0.0, 1.0), vec2(-2.0, -2.0), vec2(3.0, -2.0)]));
    let refusal = run.crowd.send_in_formation(&agents, Vec3::ZERO, &wedge);
    assert_eq!(refusal, Err(CrowdError::TooFewSlots { slots: 3, agents: 4 }));
    wedge.facing = Some(Vec3::NEG_Z);
    run.crowd.send_in_formation(&agents[..3], at(10.0, 0.0), &wedge).unwrap();
    run.until_settled(15.0);
    // Seen from above, x is to the right of one that faces -z.
    assert_fills(&run, &[at(10.0, -1.0), at(8.0, 2.0), at(13.0, 2.0)]);
    assert!(agents[..3].iter().all(|&it| run.get(it).facing().abs_diff_eq(Vec3::NEG_Z, 1e-3)));
}

#[test]
fn a_formation_gets_through_a_maze_over_a_link_and_into_a_corner() {
    let cases = [
        (maze(7, 1), at(2.0, 14.0), [1, 9], at(26.0, 26.0)),
        (linked(2.0, |_| {}), at(-15.0, 0.0), [3, 3], at(20.0, 8.0)),
    ];
    for (scene, start, size, goal) in cases {
        let mut run = Run::new(&scene);
        let agents = run.add_all(&block(start, size, 1.5));
        run.crowd.send_in_formation(&agents, goal, &Formation::new(FormationShape::Block)).unwrap();
        run.until_settled(70.0);
        let mut query = run.navmesh.query();
        assert!(run.positions().iter().all(|&it| query.path(it, goal).unwrap().length() < 8.0));
    }
}

#[test]
fn a_formation_goes_on_without_those_that_leave_and_round_what_is_built() {
    let mut world = world_of(&yard(24.0));
    let mut run = Run::on(world.navmesh().clone());
    let agents = run.add_all(&block(at(-18.0, 0.0), [3, 3], 2.0));
    run.crowd.send_in_formation(&agents, at(20.0, 0.0), &Formation::new(FormationShape::Block)).unwrap();
    run.wait(1.0);
    run.crowd.remove(agents[0]).unwrap();
    run.order(agents[1]).cancel();
    world.add(wall([0.0, -10.0], [1.0, 14.0])).unwrap();
    world.finish().unwrap();
    run.navmesh = world.navmesh().clone();
    run.until_settled(30.0);
    assert_eq!(run.get(agents[1]).state(), AgentState::Idle);
    assert!(agents[2..].iter().all(|&it| apart(run.get(it).position(), at(20.0, 0.0)) < 5.0));
}

#[test]
fn agents_that_are_sent_together_keep_together_and_end_at_their_own_goals() {
    let mut run = Run::new(&yard(24.0));
    let starts = block(at(-19.0, 0.0), [2, 3], 2.5);
    let agents = run.add_all(&starts);
    run.order(agents[2]).edit(|it| it.max_speed = 1.5).unwrap();
    let goals: Vec<_> =
        agents.into_iter().zip(starts).map(|(agent, start)| (agent, start + at(38.0, 0.0))).collect();
    run.crowd.send_together(&goals).unwrap();
    run.until(32.0, |run| {
        assert!(extent(run).x < 4.5);
        run.is_home()
    });
}
