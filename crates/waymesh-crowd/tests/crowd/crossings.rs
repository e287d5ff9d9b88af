//! Links and moving surfaces.

use glam::{Quat, Vec3, vec3};
use waymesh_core::{Link, Placement, Pose, Scene};
use waymesh_crowd::{AgentState, EventKind};

use crate::kit::*;

/// Two banks whose edges are `half` from x = 0. The second is raised by `rise`.
pub fn banks(half: f32, rise: f32) -> Scene {
    scene_of([
        floor([-half - 20.0, -10.0], [-half, 10.0], 0.0),
        floor([half, -10.0], [half + 20.0, 10.0], rise),
    ])
}

pub fn linked(half: f32, change: impl FnOnce(&mut Link)) -> Scene {
    let (mut scene, mut link) = (banks(half, 0.0), Link::new(at(-half - 1.0, 0.0), at(half + 1.0, 0.0)));
    link.user_id = 7;
    change(&mut link);
    scene.add_link(link).unwrap();
    scene
}

/// With a deck 6 wide, which starts at the last of its stops.
pub fn with_deck(mut scene: Scene, stops: [Vec3; 2]) -> Scene {
    let mut deck = floor([-3.0; 2], [3.0; 2], 0.0).named("deck");
    deck.dynamic = true;
    scene.add_mesh(deck).unwrap();
    let mut placement = Placement::new("deck", stops[1]);
    placement.stops = stops.map(Pose::at).into();
    scene.add_placement(placement).unwrap();
    scene
}

/// Where a deck is that waits 6 seconds at each stop and takes 3 between them.
pub fn shuttle(stops: [Vec3; 2], seconds: f32) -> Pose {
    let leg = |start: f32| ((seconds % 18.0 - start) / 3.0).clamp(0.0, 1.0);
    Pose::at(stops[1].lerp(stops[0], leg(6.0) - leg(15.0)))
}

impl Run {
    pub fn move_deck(&mut self, pose: Pose) {
        let deck = self.navmesh.surfaces().last().unwrap().id();
        self.navmesh.set_pose(deck, pose).unwrap();
    }
}

#[test]
fn a_link_is_crossed_at_walking_speed_and_a_free_one_at_once() {
    for (cost, seconds) in [(None, 8.4), (Some(0.0), 4.4)] {
        let mut run = Run::new(&linked(6.0, |link| link.cost = cost));
        let (agent, link) = (run.send(at(-14.0, 0.0), at(14.0, 0.0)), run.navmesh.links().next().unwrap().0);
        assert_near(run.until_home(12.0), seconds, 0.5);
        let expected =
            [EventKind::LinkEntered { link, user_id: 7 }, EventKind::LinkLeft { link, user_id: 7 }];
        assert_eq!(run.told(agent), [expected[0], expected[1], EventKind::Arrived]);
    }
}

#[test]
fn a_link_can_be_handed_to_the_game() {
    let mut run = Run::new(&linked(2.0, |_| {}));
    let agent = run.send_with(at(-10.0, 0.0), at(10.0, 0.0), |it| it.auto_cross = false);
    run.wait(15.0);
    let crossing = run.get(agent).crossing().unwrap();
    assert_eq!((run.get(agent).state(), crossing.end.position()), (AgentState::HandedOver, at(3.0, 0.0)));
    assert_near(apart(run.get(agent).position(), crossing.start.position()), 0.0, RADIUS / 2.0);
    run.order(agent).set_position(vec3(0.0, 5.0, 0.0)).unwrap();
    run.wait(1.0);
    assert_eq!(run.positions(), [vec3(0.0, 5.0, 0.0)]);
    run.order(agent).finish_crossing().unwrap();
    run.until_home(3.0);
    assert!(matches!(
        run.told(agent)[..],
        [EventKind::LinkEntered { .. }, EventKind::LinkLeft { .. }, EventKind::Arrived]
    ));
}

#[test]
fn an_agent_that_the_game_moves_is_led_over_a_link() {
    let mut run = Run::new(&linked(2.0, |_| {}));
    let agent = run.send_with(at(-10.0, 3.0), at(10.0, 0.0), |it| it.auto_move = false);
    run.until(9.0, |run| {
        let position = run.get(agent).position() + run.get(agent).desired_velocity() * FRAME;
        run.order(agent).set_position(position).unwrap();
        run.is_home()
    });
    assert_eq!(run.told(agent).len(), 3);
}

#[test]
fn crowds_take_turns_at_a_link_and_clear_its_landing() {
    for (half, width) in [(1.0, 0.0), (8.0, 0.0), (2.0, 8.0)] {
        let mut run = Run::new(&linked(half, |link| link.width = width));
        run.add(at(half + 1.0, 0.0), |_| {});
        run.swap(&block(at(-half - 12.0, 0.0), [2, 4], 2.6), &block(at(half + 12.0, 0.0), [2, 4], 2.6));
        run.until_home(70.0);
    }
}

#[test]
fn an_agent_that_idles_on_the_start_of_a_link_makes_way() {
    let mut run = Run::new(&linked(8.0, |_| {}));
    run.add(at(9.0, 0.0), |_| {});
    run.send(at(15.0, 0.0), at(-15.0, 0.0));
    run.until_home(20.0);
}

#[test]
fn agents_wait_for_board_ride_and_leave_a_ferry_and_a_lift() {
    let ferry = (banks(9.0, 0.0), [at(-5.9, 0.0), at(5.9, 0.0)], 0.0);
    let lift = (banks(3.1, 8.0), [Vec3::ZERO, vec3(0.0, 8.0, 0.0)], 8.0);
    for (scene, stops, rise) in [ferry, lift] {
        let mut run = Run::new(&with_deck(scene, stops));
        let send = |start| run.send(start, start + vec3(32.0, rise, 0.0));
        let agents: Vec<_> = block(at(-16.0, 0.0), [2, 3], 2.0).into_iter().map(send).collect();
        run.send(vec3(14.0, rise, 6.0), at(-14.0, 6.0));
        let (mut seconds, mut states) = (0.0, Vec::new());
        run.until(70.0, |run| {
            seconds += FRAME;
            run.move_deck(shuttle(stops, seconds));
            states.extend(agents.iter().map(|&agent| run.get(agent).state()));
            run.is_home()
        });
        assert!(states.contains(&AgentState::WaitingForSurface) && states.contains(&AgentState::Riding));
        assert!(run.events.iter().all(|event| event.kind != EventKind::NoPath));
    }
}

#[test]
fn agents_walk_and_stand_on_a_surface_that_moves_and_turns() {
    let mut run = Run::new(&with_deck(banks(30.0, 0.0), [Vec3::ZERO; 2]));
    let (stander, agent) = (run.add(at(2.0, 2.0), |_| {}), run.send(at(-2.0, -2.0), at(1.0, -2.0)));
    let mut pose = Pose::IDENTITY;
    for step in 1..=90_u8 {
        pose = Pose::new(0.2 * f32::from(step) * Vec3::ONE, Quat::from_rotation_y(0.02 * f32::from(step)));
        run.move_deck(pose);
        run.step();
    }
    assert!(run.get(stander).position().abs_diff_eq(pose.transform_point(at(2.0, 2.0)), 1e-3));
    assert!(run.get(stander).facing().abs_diff_eq(pose.rotation * Vec3::Z, 0.03));
    assert!(
        run.get(agent).position().abs_diff_eq(pose.transform_point(at(1.0, -2.0)), 0.1) && run.is_at_rest()
    );
}

#[test]
fn an_agent_lands_beside_one_that_has_come_to_stand_on_its_landing() {
    let mut run = Run::new(&linked(8.0, |_| {}));
    let agent = run.send(at(-12.0, 0.0), at(16.0, 0.0));
    run.until(3.0, |run| run.get(agent).state() == AgentState::Crossing);
    run.add(at(9.0, 0.0), |it| it.makes_way = false);
    run.until_home(15.0);
}
