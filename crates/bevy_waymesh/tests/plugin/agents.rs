use bevy_ecs::prelude::*;
use bevy_math::{prelude::*, vec3};
use bevy_transform::prelude::*;
use bevy_waymesh::waymesh::crowd::{AgentState, EventKind};
use bevy_waymesh::{NavAgent, NavEvent, NavFormation, NavMovingSurface, NavOrder, NavStatus};

use crate::game::Game;

impl Game {
    pub fn agent(&mut self, start: Vec3, order: NavOrder) -> Entity {
        self.spawn((NavAgent::default(), order, Transform::from_translation(start)))
    }

    pub fn position(&mut self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn until_state(&mut self, agent: Entity, state: AgentState) {
        self.until(|game| game.get::<NavStatus>(agent).state == state);
    }
}

#[test]
fn an_agent_that_comes_before_its_ground_waits_and_then_arrives_facing_its_way() {
    let (mut game, goal) = (Game::new(), vec3(8.0, 0.0, 0.0));
    let agent = game.agent(vec3(-8.0, 0.0, 0.0), NavOrder::GoTo(goal));
    game.settle();
    assert_eq!(game.get::<NavStatus>(agent).state, AgentState::OffMesh);

    game.floor(20.0, 4.0, Vec3::ZERO);
    game.until_state(agent, AgentState::Arrived);
    assert!(game.position(agent).distance(goal) < 0.3);
    assert!(game.get::<Transform>(agent).forward().dot(Vec3::X) > 0.99);
    let events: Vec<_> = game.0.world_mut().resource_mut::<Messages<NavEvent>>().drain().collect();
    assert!(events.iter().any(|event| event.entity == agent && event.kind == EventKind::Arrived));
}

#[test]
fn agents_are_teleported_and_removed_through_their_entities() {
    let mut game = Game::new();
    game.floor(20.0, 20.0, Vec3::ZERO);
    let parent = game.spawn(Transform::from_xyz(5.0, 0.0, 0.0));
    let agent = game.spawn((NavAgent::default(), ChildOf(parent)));
    game.until_state(agent, AgentState::Idle);
    game.get::<Transform>(agent).translation = vec3(0.0, 0.5, 7.0);
    game.0.update();
    assert!(game.position(agent).distance(vec3(5.0, 0.0, 7.0)) < 1e-4);

    game.0.world_mut().despawn(agent);
    game.0.update();
    assert!(game.navigation().crowd().is_empty());
}

#[test]
fn agents_follow_other_agents_and_plain_entities() {
    let mut game = Game::new();
    game.floor(30.0, 30.0, Vec3::ZERO);
    let flag = game.spawn(Transform::from_xyz(10.0, 0.0, 0.0));
    let leader = game.agent(Vec3::ZERO, NavOrder::Follow(flag));
    let follower = game.agent(vec3(-10.0, 0.0, 0.0), NavOrder::Follow(leader));
    for place in [vec3(10.0, 0.0, 0.0), vec3(-10.0, 0.0, 10.0)] {
        game.get::<Transform>(flag).translation = place;
        game.until(|game| {
            game.position(leader).distance(place) < 1.0 && game.position(follower).distance(place) < 3.0
        });
    }
}

#[test]
fn a_squad_marches_in_a_line_and_then_surrounds_and_flees() {
    let mut game = Game::new();
    game.floor(40.0, 40.0, Vec3::ZERO);
    game.settle();
    let march = NavOrder::March(vec3(0.0, 0.0, 10.0), NavFormation::Line);
    let squad = [-3.0, -1.0, 1.0, 3.0].map(|x| game.agent(vec3(x, 0.0, -10.0), march));
    squad.into_iter().for_each(|agent| game.until_state(agent, AgentState::Arrived));
    let places = squad.map(|agent| game.position(agent));
    assert!(
        places.iter().all(|at| (at.z - 10.0).abs() < 0.3) && places.is_sorted_by_key(|at| at.x),
        "{places:?}"
    );

    let foe = game.agent(Vec3::ZERO, NavOrder::Face(Vec3::X));
    for (order, range) in
        [(NavOrder::Surround(foe, 1.0), 1.7..2.3), (NavOrder::Flee(Vec3::ZERO, 8.0), 8.0..20.0)]
    {
        squad.into_iter().for_each(|agent| *game.get::<NavOrder>(agent) = order);
        game.until(|game| squad.into_iter().all(|agent| range.contains(&game.position(agent).length())));
    }
    assert!(game.get::<Transform>(foe).forward().dot(Vec3::X) > 0.99 && game.errors().is_empty());
}

#[test]
fn an_agent_rides_a_lift_in_the_same_frame_as_it_moves() {
    let (mut game, goal) = (Game::new(), vec3(8.0, 5.0, 0.0));
    game.floor(8.0, 4.0, vec3(-6.0, 0.0, 0.0));
    game.floor(8.0, 4.0, vec3(6.0, 5.0, 0.0));
    let (stops, deck) = ([0.0, 5.0].map(|y| Transform::from_xyz(0.0, y, 0.0)), game.plane(4.0, 4.0));
    let lift = game.spawn((NavMovingSurface::with_stops(stops), deck));
    let agent = game.agent(vec3(-8.0, 0.0, 0.0), NavOrder::GoTo(goal));
    game.until_state(agent, AgentState::Riding);
    for height in (1..=50).map(|step| step as f32 / 10.0) {
        game.get::<Transform>(lift).translation.y = height;
        game.0.update();
        let position = game.position(agent);
        // It steps off once the upper floor is within its climb.
        assert!(height > 4.5 || (position.y - height).abs() < 1e-3, "{position} is not at {height}");
    }
    game.until_state(agent, AgentState::Arrived);
    assert!(game.position(agent).distance(goal) < 0.3);
}
