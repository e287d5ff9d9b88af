//! What sets one kind of agent apart: its filter, its speed on each area, and how it turns.

use glam::{Quat, Vec3};
use waymesh_core::{Area, Gate, Scene, Shape, Volume};
use waymesh_crowd::{AgentState, CrowdError};

use crate::kit::*;

fn gated(doors: &[f32]) -> Scene {
    let mut scene = rooms(doors, 3.0, 0.4);
    scene.add_gate(Gate::new("door", Shape::cuboid([0.4, 3.0, 3.0]), Vec3::Y)).unwrap();
    scene
}

#[test]
fn a_gate_is_locked_for_one_team_until_its_filter_changes() {
    let mut run = Run::new(&gated(&[0.0]));
    let mut settings = run.crowd.default_settings();
    settings.filter = Some(3);
    assert_eq!(run.crowd.add(Vec3::ZERO, settings), Err(CrowdError::NoFilter { number: 3 }));
    let open = run.navmesh.filter().clone();
    run.crowd.set_filter(3, open.clone().with_locked(run.navmesh.gate("door").unwrap()));
    let foe = run.send_with(at(-10.0, 1.0), at(10.0, 1.0), |it| it.filter = Some(3));
    let friend = run.send(at(-14.0, 0.0), at(10.0, -2.0));
    run.wait(12.0);
    let mut restored = Run::on(run.navmesh.clone());
    restored.crowd.restore(&run.crowd.save()).unwrap();
    restored.order(foe).set_destination(at(12.0, 0.0)).unwrap();
    restored.wait(5.0);
    for run in [&run, &restored] {
        assert_eq!([foe, friend].map(|it| run.get(it).state()), [AgentState::NoPath, AgentState::Arrived]);
        assert!(run.get(foe).position().x < 0.0);
    }
    run.crowd.set_filter(3, open);
    run.wait(0.1);
    run.until_home(6.0);
}

#[test]
fn a_save_whose_filter_had_a_rule_needs_that_filter_again() {
    let mut run = Run::new(&yard(8.0));
    let filter = run.navmesh.filter().clone().with_rule(|_| true);
    run.crowd.set_filter(0, filter.clone());
    run.add(Vec3::ZERO, |it| it.filter = Some(0));
    let mut other = Run::on(run.navmesh.clone());
    assert_eq!(other.crowd.restore(&run.crowd.save()), Err(CrowdError::NoFilter { number: 0 }));
    other.crowd.set_filter(0, filter);
    other.crowd.restore(&run.crowd.save()).unwrap();
}

#[test]
fn a_gate_that_opens_just_after_the_order_is_taken() {
    let mut run = Run::new(&gated(&[0.0, 20.0]));
    run.navmesh.set_gate_open("door", false).unwrap();
    let agents = run.add_all(&block(at(-16.0, 0.0), [3, 3], 1.6));
    run.crowd.send(&agents, at(12.0, 0.0)).unwrap();
    run.wait(0.1);
    run.navmesh.set_gate_open("door", true).unwrap();
    run.until(16.0, |run| {
        assert!(run.positions().iter().all(|it| it.z < 5.0));
        run.is_at_rest()
    });
}

#[test]
fn an_area_slows_those_who_walk_on_it() {
    let mut scene = yard(20.0);
    scene.add_volume(mud(Vec3::ZERO, 10.0)).unwrap();
    let mut run = Run::new(&scene);
    let agent = run.send_with(at(-15.0, 0.0), at(15.0, 0.0), |it| {
        (it.area_costs, it.area_speeds) = (vec![(MUD, 1.0)], vec![(MUD, 0.4)])
    });
    for (x, speed) in [(-8.0, 3.5), (-3.0, 1.4), (4.0, 1.4), (9.0, 3.5)] {
        run.until(8.0, |run| run.get(agent).position().x > x);
        assert_near(run.get(agent).velocity().length(), speed, 0.01);
    }
}

#[test]
fn agents_of_any_size_keep_off_dear_ground_as_they_set_off_and_wait_for_paths() {
    let mut scene = yard(24.0);
    scene.add_volume(mud(Vec3::ZERO, 8.0)).unwrap();
    let navmesh = navmesh_of(&scene);
    for (budget, radius) in [(6_000, RADIUS), (1, RADIUS), (6_000, 0.9), (1, 0.9)] {
        let mut run = Run::on(navmesh.clone());
        run.crowd.set_planning_budget(budget);
        for start in block(at(-7.5, 0.1), [3, 4], 2.2) {
            run.send_with(start, start + at(24.0, 0.0), |it| it.radius = radius);
        }
        run.until(60.0, |run| {
            assert!(run.crowd.agents().all(|agent| agent.area() != MUD), "{budget} {radius}");
            run.is_home()
        });
    }
}

#[test]
fn a_lone_agent_walks_its_path_by_a_slanted_road() {
    let (mut scene, road) = (yard(30.0), Area::new(3).unwrap());
    scene.areas_mut().set(road, "road", 0.25).unwrap();
    let mut strip = Volume::new(Shape::cuboid([80.0, 2.0, 2.5]), Vec3::ZERO, road);
    strip.pose.rotation = Quat::from_rotation_y(0.7);
    scene.add_volume(strip).unwrap();
    let (navmesh, mut rng) = (navmesh_of(&scene), fastrand::Rng::with_seed(1));
    for _ in 0..60 {
        let [start, goal] = [(); 2].map(|()| 50.0 * at(rng.f32() - 0.5, rng.f32() - 0.5));
        let (mut run, mut last, mut walked) = (Run::on(navmesh.clone()), start, 0.0);
        run.send(start, goal);
        run.until(40.0, |run| {
            walked += apart(std::mem::replace(&mut last, run.positions()[0]), last);
            run.is_home()
        });
        let length = navmesh.query().path(start, goal).unwrap().length();
        assert_near(walked, length, 0.05 * length + 0.5);
    }
}

#[test]
fn cavalry_move_only_the_way_that_they_face_and_still_get_through_a_door() {
    let mut run = Run::new(&rooms(&[4.0], 4.0, 0.4));
    let add = |start| run.add(start, |it| (it.moves_sideways, it.turn_rate) = (false, 120.0));
    let agents: Vec<_> = block(at(-12.0, 0.0), [3, 4], 2.0).into_iter().map(add).collect();
    run.crowd.send(&agents, at(12.0, -4.0)).unwrap();
    agents.iter().for_each(|&it| run.order(it).face(Vec3::NEG_X).unwrap());
    let mut last: Vec<_> = run.crowd.agents().map(|it| it.facing()).collect();
    run.until(45.0, |run| {
        for (agent, last) in run.crowd.agents().zip(&mut last) {
            assert!(agent.desired_velocity().cross(*last).length() < 1e-3, "{agent:?}");
            assert!(agent.facing().angle_between(std::mem::replace(last, agent.facing())).to_degrees() < 4.1);
        }
        run.is_at_rest() && last.iter().all(|facing| facing.abs_diff_eq(Vec3::NEG_X, 1e-3))
    });
}
