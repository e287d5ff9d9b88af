use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::{prelude::*, vec3};
use bevy_mesh::prelude::*;
use bevy_transform::prelude::*;
use bevy_waymesh::waymesh::{self, Area, Scene, Shape};
use bevy_waymesh::{
    BakedLevel, NavAgent, NavGate, NavLink, NavObstacle, NavQuery, NavSurface, NavVolume, WaymeshPlugin,
};

use crate::game::Game;

pub const WEST: Vec3 = vec3(-8.0, 0.0, 0.0);
pub const EAST: Vec3 = vec3(8.0, 0.0, 0.0);

pub fn corridor() -> Game {
    let mut game = Game::new();
    game.floor(20.0, 4.0, Vec3::ZERO);
    game
}

#[test]
fn a_surface_takes_in_its_descendants_however_they_are_turned_scaled_or_mirrored() {
    let mut game = Game::new();
    let turned = Transform::from_xyz(0.0, 3.0, 0.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let (root, plane) = (game.spawn((NavSurface::default(), turned)), game.plane(4.0, 1.0));
    let half = |z: f32, x_scale: f32| {
        (plane.clone(), Transform::from_xyz(0.0, 0.0, z).with_scale(vec3(x_scale, 1.0, 10.0)), ChildOf(root))
    };
    game.spawn(half(-5.0, 1.0));
    let east = game.spawn(half(5.0, -1.0));
    let [start, goal] = [WEST, EAST].map(|point| point.with_y(3.0));
    assert_eq!(game.path(start, goal).unwrap().corners, [start, goal]);

    game.0.world_mut().despawn(east);
    assert!(game.path(start, goal).is_none());
}

#[test]
fn the_meshes_of_volumes_obstacles_gates_and_agents_are_not_baked_with_their_parents() {
    let mut game = Game::new();
    let level = game.floor(20.0, 4.0, Vec3::ZERO);
    let (mesh, shape) = (game.plane(4.0, 4.0), || Shape::cuboid([0.2; 3]));
    let aside = |z: f32| (mesh.clone(), Transform::from_xyz(0.0, 0.0, z), ChildOf(level));
    game.spawn(aside(10.0));
    game.spawn((aside(20.0), NavVolume::new(shape(), Area::JUMP)));
    game.spawn((aside(30.0), NavObstacle::new(shape())));
    game.spawn((aside(40.0), NavGate::new("door", shape())));
    game.spawn((aside(50.0), NavAgent::default()));
    let has_floor =
        [10.0, 20.0, 30.0, 40.0, 50.0].map(|z| game.connects(vec3(1.0, 0.0, z), vec3(1.2, 0.0, z)));
    assert_eq!(has_floor, [true, false, false, false, false]);
}

#[test]
fn a_surface_follows_its_transform_and_its_asset() {
    let mut game = Game::new();
    let floor = game.floor(20.0, 4.0, vec3(0.0, 0.0, 30.0));
    assert!(!game.connects(WEST, EAST));
    game.get::<Transform>(floor).translation = Vec3::ZERO;
    assert!(game.connects(WEST, EAST));

    let asset = game.get::<Mesh3d>(floor).id();
    let small = Plane3d::new(Vec3::Y, Vec2::splat(2.0)).into();
    game.0.world_mut().resource_mut::<Assets<Mesh>>().insert(asset, small).unwrap();
    assert!(!game.connects(WEST, EAST) && game.connects(Vec3::X, Vec3::NEG_X));
}

#[test]
fn an_obstacle_blocks_by_its_entitys_scale_until_it_is_removed() {
    let mut game = corridor();
    let block =
        game.spawn((NavObstacle::new(Shape::cuboid([1.0, 2.0, 0.4])), Transform::from_xyz(0.0, 1.0, 0.0)));
    let round = game.path(WEST, EAST).unwrap();
    assert!(round.is_complete && round.corners.len() > 2);
    game.get::<Transform>(block).scale.z = 10.0;
    assert!(!game.connects(WEST, EAST));
    game.0.world_mut().entity_mut(block).remove::<NavObstacle>();
    assert_eq!(game.path(WEST, EAST).unwrap().corners, [WEST, EAST]);
}

#[test]
fn a_volume_prices_the_ground_and_a_gate_shuts_it() {
    let mut plugin = WaymeshPlugin::default();
    let mud = plugin.scene.areas_mut().define("mud", 3.0).unwrap();
    let mut game = Game::with(plugin, Path::new("assets"));
    game.floor(20.0, 4.0, Vec3::ZERO);
    game.spawn(NavVolume::new(Shape::cuboid([4.0, 2.0, 6.0]), mud));
    let door = game
        .spawn((NavGate::new("door", Shape::cuboid([0.5, 3.0, 6.0])), Transform::from_xyz(5.0, 1.0, 0.0)));
    game.settle();
    let cost = game.navigation().navmesh().query().path(WEST.to_array(), EAST.to_array()).unwrap().cost();
    assert!((cost - (12.0 + 3.0 * 4.0)).abs() < 0.6, "{cost}");
    game.get::<NavGate>(door).0.open = false;
    assert!(!game.connects(WEST, EAST));
}

#[test]
fn a_link_moves_with_its_entity() {
    let mut game = Game::new();
    game.floor(6.0, 4.0, WEST);
    game.floor(6.0, 4.0, EAST);
    let link = game.spawn((NavLink::new(-6.0 * Vec3::X, 6.0 * Vec3::X), Transform::from_xyz(0.0, 0.0, 20.0)));
    assert!(!game.connects(WEST, EAST));
    game.get::<Transform>(link).translation = Vec3::ZERO;
    assert!(game.connects(WEST, EAST));
}

#[test]
fn a_bad_component_is_reported_once_with_its_entity_and_the_rest_goes_on() {
    let mut game = corridor();
    let bad = game.spawn(NavObstacle::new(Shape::cuboid([1.0, 0.0, 1.0])));
    game.0.update();
    let errors = game.errors();
    assert!(
        matches!(&errors[..], [error] if error.entity == Some(bad) && error.message.contains("size")),
        "{errors:?}"
    );
    game.0.update();
    assert!(game.errors().is_empty() && game.connects(WEST, EAST));
}

#[test]
fn a_baked_folder_loads_as_an_asset_and_takes_the_entities_obstacles() {
    let (assets, mut scene) = (tempfile::tempdir().unwrap(), Scene::new());
    let floor = [[-10.0, 0.0, -2.0], [-10.0, 0.0, 2.0], [10.0, 0.0, 2.0], [10.0, 0.0, -2.0]];
    scene.add_triangles(&floor.map(Into::into), &[[0, 1, 2], [0, 2, 3]], Area::WALK).unwrap();
    waymesh::world::bake_folder(&scene, assets.path().join("level")).unwrap();

    let mut game = Game::with(WaymeshPlugin::default(), assets.path());
    let wall = game.spawn(NavObstacle::new(Shape::cuboid([1.0, 4.0, 6.0])));
    let folder = game.0.world().resource::<AssetServer>().load("level/index.bin");
    game.0.insert_resource(BakedLevel(folder));
    game.until(|game| game.navigation().navmesh().polygons().next().is_some());
    assert!(!game.path(WEST, EAST).unwrap().is_complete);
    game.0.world_mut().despawn(wall);
    assert!(game.connects(WEST, EAST));
}

#[test]
fn a_waymesh_file_loads_as_an_asset() {
    let assets = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../waymesh/tests/version_2");
    let mut game = Game::with(WaymeshPlugin::default(), &assets);
    let level = game.0.world().resource::<AssetServer>().load("level.waymesh");
    game.0.insert_resource(BakedLevel(level));
    game.until(|game| game.navigation().navmesh().polygons().next().is_some());
    assert_eq!(game.navigation().navmesh().gates().map(|gate| gate.1).collect::<Vec<_>>(), ["door"]);
}

#[test]
fn a_larger_agent_keeps_its_own_radius_on_the_same_navmesh() {
    let mut game = corridor();
    game.settle();
    let mut path_for = |radius: f32| {
        let find = move |mut query: NavQuery| query.path_for(radius, 2.0, WEST.with_z(1.4), EAST);
        game.0.world_mut().run_system_once(find).unwrap()
    };
    assert!((path_for(1.5).unwrap().corners[0].z - 0.5).abs() < 0.1);
    assert!(path_for(2.2).is_err() && path_for(0.1).is_err());
}
