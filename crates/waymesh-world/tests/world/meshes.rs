//! Static geometry that comes, moves and goes.

use waymesh_bake::mesh_of_shape;
use waymesh_bake::parry3d::shape::HeightField;
use waymesh_bake::parry3d::utils::Array2;
use waymesh_core::{AgentType, Area, Mesh, Scene, Vec3};
use waymesh_world::World;

use crate::kit::*;

#[test]
fn a_bridge_joins_two_banks_while_it_is_between_them() {
    let mut world = settled(&scene_of([-20.0, 5.0].map(|x| floor([x, -8.0], [x + 15.0, 8.0], 0.0))));
    let is_joined = |world: &_| connects(world, [-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
    assert!(!is_joined(&world));
    let bridge = world.add(block([12.0, 0.4, 3.0], [0.0; 3])).unwrap();
    for (degrees, expected) in [(0.0, true), (90.0, false), (180.0, true)] {
        world.set_pose(bridge, turned([0.0; 3], degrees)).unwrap();
        world.update().unwrap();
        assert_eq!(is_joined(&world), expected);
    }
    world.remove(bridge).unwrap();
    world.update().unwrap();
    assert!(!is_joined(&world) && !covers(&world, [0.0; 3]));
}

#[test]
fn an_empty_world_takes_a_height_field() {
    let heights = Array2::new(9, 9, (0..81).map(|n| (n / 9) as f32 / 2.0).collect());
    let field = mesh_of_shape(&HeightField::new(heights, Vec3::new(32.0, 1.0, 32.0)), Area::WALK).unwrap();
    for mode in MODES {
        let mut world = World::new(&Scene::new()).unwrap();
        world.set_mode(mode).and(world.update()).unwrap();
        let id = world.add(field.clone()).unwrap();
        world.set_pose(id, [100.0, 10.0, 0.0]).unwrap();
        run_frames(&mut world, |_| ());
        for x in [-12.0, 0.0, 7.0] {
            let found = ground_at(world.navmesh(), [100.0 + x, 12.0 + x / 8.0, 3.0]).unwrap();
            assert!((found.position().y - 12.0 - x / 8.0).abs() < 0.05);
        }
    }
}

#[test]
fn each_agent_type_has_a_navmesh_of_its_own() {
    let mut scene = scene_of([floor([-20.0, -3.0], [20.0, 3.0], 0.0)]);
    scene.define_agent_type("giant", AgentType::new(1.5, 4.0)).unwrap();
    let folder = baked(&scene);
    for mut world in [settled(&scene), loaded(&folder)] {
        world.add(crate_at(0.0, 0.5)).unwrap();
        world.update().unwrap();
        let passes = |name| world.navmesh_for(name).unwrap().query().path([-9.0, 0.0, 0.0], [9.0, 0.0, 0.0]);
        assert_eq!(["humanoid", "giant"].map(|name| passes(name).unwrap().is_complete()), [true, false]);
    }
}

#[test]
fn any_mesh_of_a_scene_can_be_removed_but_only_removable_ones_of_a_folder() {
    let wall = |x| block([1.0, 3.0, 30.0], [x, 1.0, 0.0]);
    let mut scene = yard(12.0);
    scene.add_mesh(wall(-6.0).named("fixed")).unwrap();
    let without = scene.clone();
    scene.add_mesh(removable(wall(4.0), "weak")).unwrap();
    settled(&scene).find::<Mesh>("fixed").unwrap();

    let folder = baked(&scene);
    let mut world = loaded(&folder);
    assert_says(world.find::<Mesh>("fixed"), &["mesh", "\"fixed\""]);
    assert!(!connects(&world, [0.0; 3], [9.0, 0.0, 0.0]));
    world.remove(world.find::<Mesh>("weak").unwrap()).unwrap();
    world.update().unwrap();
    assert!(connects(&world, [0.0; 3], [9.0, 0.0, 0.0]));
    assert_is_bake_of(&world, &without);
}
