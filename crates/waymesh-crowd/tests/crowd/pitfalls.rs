//! Ways in which crowds are known to go wrong.

use glam::{Quat, Vec3, vec3};
use waymesh_crowd::{AgentState, EventKind};

use crate::kit::*;

#[test]
fn two_who_meet_exactly_head_on_in_the_open_both_arrive() {
    let navmesh = navmesh_of(&yard(12.0));
    for degrees in [0.0_f32, 17.0, 45.0, 90.0] {
        let (mut run, end) =
            (Run::on(navmesh.clone()), Quat::from_rotation_y(degrees.to_radians()) * at(8.0, 0.0));
        run.swap(&[end], &[-end]);
        run.until_home(6.5);
    }
}

#[test]
fn two_who_meet_exactly_head_on_in_a_door_of_one_lane_both_arrive() {
    for (door, width, thickness) in [(0.0, 2.0, 0.4), (0.13, 2.3, 0.4), (0.0, 2.0, 6.0), (5.07, 2.1, 12.0)] {
        let mut run = Run::new(&rooms(&[door], width, thickness));
        run.swap(&[at(-9.0, door)], &[at(9.0, door)]);
        run.until_home(25.0);
    }
}

#[test]
fn idle_agents_in_a_doorway_make_way_and_return() {
    for (width, wide) in [(2.0, 1), (3.0, 2), (4.4, 3)] {
        let (mut run, places) = (Run::new(&rooms(&[0.0], width, 2.0)), block(Vec3::ZERO, [3, wide], 1.25));
        places.iter().for_each(|&place| _ = run.add(place, |_| {}));
        let agent = run.send(at(-9.0, 0.0), at(9.0, 0.0));
        run.until(20.0, |run| run.get(agent).state() == AgentState::Arrived);
        let is_back =
            |run: &Run| places.iter().zip(run.positions()).all(|(&place, it)| apart(it, place) < RADIUS);
        run.until(40.0, |run| run.is_at_rest() && is_back(run));
    }
}

#[test]
fn an_agent_takes_another_door_if_the_first_is_held() {
    let guards = [(0.0, 0.4), (0.0, 4.0), (-1.5, 4.0), (1.5, 4.0), (0.0, 8.0), (3.0, 8.0)];
    for ((x, thickness), goal) in guards.into_iter().flat_map(|it| [(it, at(9.0, 0.0)), (it, at(9.0, -6.0))])
    {
        let mut run = Run::new(&rooms(&[0.0, 12.0], 2.2, thickness));
        run.add(at(x, 0.0), |it| it.makes_way = false);
        run.send(at(-9.0, 0.0), goal);
        run.until_home(25.0);
    }
}

#[test]
fn an_agent_says_that_it_is_stuck_if_the_only_door_is_held() {
    let mut run = Run::new(&rooms(&[0.0], 2.2, 0.4));
    let (guard, agent) =
        (run.add(Vec3::ZERO, |it| it.makes_way = false), run.send(at(-9.0, 0.0), at(9.0, 0.0)));
    run.until(20.0, |run| run.get(agent).state() == AgentState::Stuck);
    for _ in 0..600 {
        run.step();
        assert_eq!(run.get(agent).state(), AgentState::Stuck);
        assert!(run.get(agent).position().x > -4.0);
    }
    assert_eq!(run.told(agent), [EventKind::Stuck]);
    run.crowd.remove(guard).unwrap();
    run.until_home(6.0);
}

#[test]
fn thirty_each_way_keep_to_a_narrow_bent_bridge() {
    for half in [1.1, 1.6] {
        let banks = [floor([-30.0, -10.0], [-8.0, 10.0], 0.0), floor([-10.0, 12.0], [10.0, 34.0], 0.0)];
        let spans = [floor([-8.0, -half], [half, half], 0.0), floor([-half, half], [half, 12.0], 0.0)];
        let mut run = Run::new(&scene_of(banks.into_iter().chain(spans)));
        run.swap(&block(at(-22.0, 0.0), [5, 6], 2.6), &block(at(0.0, 26.0), [6, 5], 2.6));
        run.until_home(400.0);
    }
}

#[test]
fn fifty_with_one_goal_settle_arrive_once_and_stand_still() {
    let navmesh = navmesh_of(&yard(24.0));
    for (speed, frame) in [1.0, 50.0].into_iter().flat_map(|speed| [(speed, 1.0 / 144.0), (speed, 0.1)]) {
        let (mut run, goal) = (Run::on(navmesh.clone()), at(6.0, 1.0));
        let send = |start| run.send_with(start, goal, |it| it.max_speed = speed);
        let agents: Vec<_> = block(at(-6.0, 0.0), [5, 10], 1.7).into_iter().map(send).collect();
        for (step, seconds) in [(frame, 1.0), (5.0, 5.0), (frame, 0.0)] {
            run.frame = step;
            run.wait(seconds);
        }
        run.until(40.0, |run| run.is_at_rest());
        run.wait(4.0);
        let settled = run.positions();
        run.wait(3.0);
        assert_eq!(run.positions(), settled, "speed {speed}, frame {frame}");
        assert!(agents.iter().all(|&agent| run.count(agent, EventKind::Arrived) == 1));
        // Fifty discs packed in a circle reach out 7 radii.
        let farthest = settled.iter().map(|&it| apart(it, goal)).fold(0.0, f32::max);
        assert!(farthest < 10.0 * RADIUS, "{farthest} at speed {speed}, frame {frame}");
    }
}

#[test]
fn an_idle_block_gives_way_to_a_higher_priority() {
    let mut run = Run::new(&yard(20.0));
    block(Vec3::ZERO, [5, 9], 1.4).into_iter().for_each(|place| _ = run.add(place, |it| it.priority = 80));
    let chief = run.send_with(at(-9.0, 0.2), at(9.0, 0.2), |it| it.priority = 10);
    run.until(12.0, |run| {
        assert!(run.get(chief).position().z.abs() < 2.0, "it goes through, and not round");
        run.get(chief).state() == AgentState::Arrived
    });
}

#[test]
fn twenty_get_past_agents_that_never_move() {
    let navmesh = navmesh_of(&yard(20.0));
    for (size, spacing) in [([1, 1], 0.0), ([3, 3], 3.2), ([3, 5], 1.3), ([1, 9], 1.9)] {
        let mut run = Run::on(navmesh.clone());
        block(Vec3::ZERO, size, spacing)
            .into_iter()
            .for_each(|place| _ = run.add(place, |it| it.makes_way = false));
        let posts = run.positions();
        for start in block(at(-12.0, 0.0), [4, 5], 2.0) {
            run.send_with(start, start + at(24.0, 0.0), |it| it.priority = 0);
        }
        run.until(45.0, |run| {
            assert_eq!(run.positions()[..posts.len()], posts);
            run.is_home()
        });
    }
}

#[test]
fn fifty_chasers_with_a_new_target_below_at_every_step_take_the_distant_ramp() {
    let ramp = quad([[20.0, 4.0, -3.0], [20.0, 4.0, 3.0], [32.0, 0.0, 3.0], [32.0, 0.0, -3.0]]);
    let navmesh = navmesh_of(&scene_of([
        floor([-20.0; 2], [40.0, 20.0], 0.0),
        floor([-12.0, -9.0], [20.0, 9.0], 4.0),
        ramp,
    ]));
    for (budget, jumps) in [(20_000, 0.0), (20_000, 12.0), (4, 0.0), (4, 12.0)] {
        let (mut run, mut rng, mut angle) = (Run::on(navmesh.clone()), fastrand::Rng::with_seed(1), 0.0_f32);
        run.crowd.set_planning_budget(budget);
        let places = block(vec3(0.0, 4.0, 0.0), [10, 5], 2.0);
        let chasers: Vec<_> = places.into_iter().map(|place| run.add(place, |_| {})).collect();
        run.until(60.0, |run| {
            angle += 0.02;
            let target = 3.0 * at(angle.cos(), angle.sin()) + jumps * at(rng.f32() - 0.5, rng.f32() - 0.5);
            chasers.iter().for_each(|&chaser| run.order(chaser).set_destination(target).unwrap());
            run.positions().iter().all(|position| position.y < 0.1 && position.x < 20.0)
        });
    }
}

#[test]
fn agents_go_round_a_dear_patch_as_the_path_does() {
    let mut scene = yard(20.0);
    scene.add_volume(mud(Vec3::ZERO, 8.0)).unwrap();
    let navmesh = navmesh_of(&scene);
    for size in [[1, 1], [4, 5]] {
        let mut run = Run::on(navmesh.clone());
        block(at(-12.0, 0.1), size, 1.8)
            .into_iter()
            .for_each(|start| _ = run.send(start, start + at(24.0, 0.0)));
        run.until(90.0, |run| {
            let deepest =
                run.positions().iter().map(|it| 4.0 - it.x.abs().max(it.z.abs())).fold(0.0, f32::max);
            assert!(deepest < RADIUS / 2.0, "one is {deepest} into the patch");
            run.is_home()
        });
    }
}
