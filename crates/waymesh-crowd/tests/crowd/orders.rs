//! What one agent does when it is told to.

use glam::{Vec3, vec3};
use waymesh_core::{AgentType, Area};
use waymesh_crowd::{AgentSettings, AgentState, Crowd, EventKind};

use crate::kit::*;

#[test]
fn an_agent_speeds_up_cruises_and_brakes_within_its_limits() {
    let mut run = Run::new(&yard(20.0));
    let (agent, mut last) = (run.send(at(0.0, -14.0), at(0.0, 14.0)), Vec3::ZERO);
    let seconds = run.until(12.0, |run| {
        let velocity = run.get(agent).velocity();
        assert!(velocity.distance(std::mem::replace(&mut last, velocity)) <= 8.01 * FRAME);
        run.is_home()
    });
    // 28 at 3.5, and half of the time that it takes to get to that speed, twice.
    assert_near(seconds, 8.0 + 3.5 / 8.0, 0.2);
    assert_near(apart(run.get(agent).position(), at(0.0, 14.0)), 0.0, 0.1 * RADIUS);
    assert_eq!(run.told(agent), [EventKind::Arrived]);
}

#[test]
fn corners_are_taken_in_a_curve_and_without_a_halt() {
    let mut run =
        Run::new(&scene_of([floor([-14.0, -2.0], [2.0, 2.0], 0.0), floor([-2.0, 2.0], [2.0, 14.0], 0.0)]));
    let agent = run.send(at(-12.0, 1.0), at(-1.0, 12.0));
    run.wait(1.0);
    let mut last = run.get(agent).velocity();
    run.until(8.0, |run| {
        let velocity = run.get(agent).velocity();
        assert!(
            velocity.length() > 1.2
                && velocity.distance(std::mem::replace(&mut last, velocity)) <= 8.5 * FRAME
        );
        run.get(agent).position().z > 9.0
    });
}

#[test]
fn the_stopping_distance_counts_along_the_path() {
    let mut run = Run::new(&rooms(&[10.0], 3.0, 0.4));
    let agent = run.send_with(at(-1.5, 0.0), at(1.5, 0.0), |it| it.stopping_distance = 5.0);
    run.until(10.0, |run| run.is_at_rest());
    assert!(run.get(agent).position().x > 0.0);
    assert_near(apart(run.get(agent).position(), at(1.5, 0.0)), 5.0, 0.2);
    run.order(agent).edit(|it| it.stopping_distance = 0.0).unwrap();
    run.until_home(4.0);
}

#[test]
fn an_agent_turns_no_faster_than_its_turn_rate_and_waits_for_a_long_turn() {
    let mut run = Run::new(&yard(12.0));
    let agent = run.send_with(at(0.0, 8.0), at(0.0, -8.0), |it| it.turn_rate = 60.0);
    let mut last = Vec3::Z;
    run.until(10.0, |run| {
        let (facing, velocity) = (run.get(agent).facing(), run.get(agent).velocity());
        assert!(facing.angle_between(std::mem::replace(&mut last, facing)).to_degrees() <= 2.1);
        assert!(facing.dot(velocity) >= 0.0, "it does not walk backwards");
        run.is_home()
    });
    assert!(last.abs_diff_eq(Vec3::NEG_Z, 1e-3));
}

#[test]
fn stop_resume_cancel_and_teleport_do_as_they_say() {
    let mut run = Run::new(&rooms(&[10.0], 3.0, 0.4));
    let agent = run.send_with(at(-15.0, 0.0), at(15.0, 0.0), |it| it.base_offset = 1.0);
    run.wait(1.0);
    run.order(agent).stop();
    run.wait(0.5);
    let halted = run.positions();
    run.wait(10.0);
    assert_eq!((run.get(agent).state(), &run.positions(), halted[0].y), (AgentState::Stopped, &halted, 1.0));
    run.order(agent).resume();
    run.order(agent).teleport(vec3(15.0, 1.0, -7.0)).unwrap();
    run.until_home(3.0);
    run.order(agent).set_destination(at(15.0, 20.0)).unwrap();
    run.wait(1.0);
    run.order(agent).cancel();
    run.wait(3.0);
    assert_eq!((run.get(agent).state(), run.get(agent).destination()), (AgentState::Idle, None));
    assert_near(run.get(agent).position().z, 3.5, 0.3);
    assert_eq!(run.told(agent), [EventKind::Arrived]);
}

#[test]
fn a_driven_agent_slides_along_walls_and_goes_round_others() {
    let mut run = Run::new(&yard(12.0));
    let agent = run.add(at(-8.0, 0.0), |_| {});
    run.add(Vec3::ZERO, |it| it.makes_way = false);
    run.order(agent).drive(at(100.0, 0.0)).unwrap();
    run.wait(7.0);
    assert!(run.get(agent).position().x > 11.0);
    run.order(agent).drive(at(1.0, 2.0)).unwrap();
    run.wait(1.5);
    assert!(run.get(agent).velocity().z > 0.5 && run.get(agent).velocity().x.abs() < 0.01);
}

#[test]
fn a_follower_keeps_up_stops_short_and_says_when_its_target_has_gone() {
    let mut run = Run::new(&rooms(&[10.0], 3.0, 0.4));
    let leader = run.send(at(-10.0, 0.0), at(10.0, -5.0));
    let follower = run.add(at(-14.0, 0.0), |it| it.stopping_distance = 1.0);
    run.order(follower).follow(leader).unwrap();
    for goal in [at(10.0, -5.0), at(20.0, 15.0)] {
        run.order(leader).set_destination(goal).unwrap();
        run.until(16.0, |run| {
            assert!(apart(run.get(leader).position(), run.get(follower).position()) < 7.0);
            run.is_at_rest()
        });
        run.wait(2.0);
        assert_near(apart(goal, run.get(follower).position()), 3.0, 1.0);
    }
    run.crowd.remove(leader).unwrap();
    run.wait(1.0);
    assert_eq!(run.told(follower).last(), Some(&EventKind::TargetLost));
    assert_eq!(run.get(follower).state(), AgentState::Idle);
}

#[test]
fn the_game_can_do_the_moving() {
    let mut run = Run::new(&rooms(&[10.0], 3.0, 0.4));
    let agent = run.send_with(at(-10.0, 0.0), at(10.0, 0.0), |it| it.auto_move = false);
    run.wait(1.0);
    assert_eq!(run.positions(), [at(-10.0, 0.0)]);
    let mut velocity = Vec3::ZERO;
    run.until(14.0, |run| {
        // A body that lags behind what is asked of it.
        velocity = velocity.lerp(run.get(agent).desired_velocity(), 0.3);
        let position = run.get(agent).position() + velocity * FRAME;
        run.order(agent).set_position(position).unwrap();
        run.get(agent).state() == AgentState::Arrived
    });
    assert_near(apart(run.get(agent).position(), at(10.0, 0.0)), 0.0, RADIUS);
}

#[test]
fn agents_make_room_for_a_player_who_may_leave_the_ground() {
    let mut run = Run::new(&yard(14.0));
    let player = run.add(at(-9.0, 0.1), |it| (it.auto_move, it.makes_way) = (false, false));
    block(Vec3::ZERO, [3, 3], 2.5).into_iter().for_each(|place| _ = run.add(place, |_| {}));
    run.send(at(9.0, 0.1), at(-12.0, 0.1));
    for step in 0..360 {
        let position = at(-9.0 + 1.5 * FRAME * step as f32, 0.1);
        run.order(player).set_position(position).unwrap();
        run.step();
        assert!(
            run.positions()[1..].iter().all(|&other| apart(other, position) > 1.7 * RADIUS),
            "step {step}"
        );
    }
    run.order(player).set_position(vec3(0.0, 30.0, 0.0)).unwrap();
    run.step();
    assert_eq!((run.get(player).state(), run.get(player).position().y), (AgentState::OffMesh, 30.0));
}

#[test]
fn costs_masks_and_speed_can_change_on_the_way_and_areas_are_told() {
    let mut scene = yard(20.0);
    scene.add_volume(mud(Vec3::ZERO, 8.0)).unwrap();
    let mut run = Run::new(&scene);
    let agent = run.send(at(-15.0, 0.0), at(15.0, 0.0));
    run.wait(0.5);
    run.order(agent).edit(|it| (it.area_costs, it.max_speed) = (vec![(MUD, 1.0)], 7.0)).unwrap();
    run.until_home(6.0);
    let through = [Area::WALK, MUD, MUD, Area::WALK];
    let told = [EventKind::AreaLeft, EventKind::AreaEntered]
        .into_iter()
        .cycle()
        .zip(through)
        .map(|(kind, it)| kind(it));
    assert_eq!(run.told(agent), told.chain([EventKind::Arrived]).collect::<Vec<_>>());
    run.events.clear();
    run.order(agent).set_destination(at(-15.0, 0.0)).unwrap();
    run.wait(0.5);
    run.order(agent).edit(|it| it.area_mask &= !(1 << MUD.id())).unwrap();
    run.until_home(7.0);
    assert_eq!(run.told(agent), [EventKind::Arrived]);
}

#[test]
fn each_agent_type_walks_on_its_own_navmesh_and_an_agent_can_change_type() {
    let mut scene = rooms(&[0.0], 2.2, 0.4);
    scene.define_agent_type("ogre", AgentType::new(1.5, 2.5)).unwrap();
    let world = world_of(&scene);
    let navmeshes = [world.navmesh_for(AgentType::DEFAULT_NAME).unwrap(), world.navmesh_for("ogre").unwrap()];
    let (mut crowd, mut settings) =
        (Crowd::with_types(navmeshes).unwrap(), AgentSettings::new(navmeshes[1].agent_type()));
    settings.agent_type = 1;
    let agent = crowd.add(at(-8.0, 0.0), settings).unwrap();
    crowd.agent_mut(agent).unwrap().set_destination(at(8.0, 0.0)).unwrap();
    crowd.step_types(navmeshes, 8.0).unwrap();
    assert_eq!(crowd.agent(agent).unwrap().state(), AgentState::NoPath);
    crowd.agent_mut(agent).unwrap().edit(|it| (it.agent_type, it.radius) = (0, RADIUS)).unwrap();
    crowd.step_types(navmeshes, 8.0).unwrap();
    assert_eq!(crowd.agent(agent).unwrap().state(), AgentState::Arrived);
    assert_near(crowd.agent(agent).unwrap().position().x, 8.0, 0.1);
}
