//! Obstacles and volumes, against the geometry that they stand for.

use waymesh_core::glam::{Vec3Swizzles, vec2, vec3};
use waymesh_core::{Area, Mesh, Obstacle, Partition, Shape, Vec2, Vec3, Volume};

use crate::kit::*;

#[test]
fn two_obstacles_with_a_gap_narrower_than_the_agent_block_a_corridor() {
    for (x, gap, is_open) in [(0.0, 0.5, false), (3.1, 0.5, false), (TILE, 1.1, false), (TILE, 2.0, true)] {
        let mut scene = scene_of([floor([-20.0, -3.0], [20.0, 3.0], 0.0)]);
        let mut world = settled(&scene);
        for side in [-1.0, 1.0] {
            let obstacle = Obstacle::new(Shape::cuboid([1.0, 2.0, 3.0]), [x, 1.0, side * (1.5 + gap / 2.0)]);
            scene.add_obstacle(obstacle.clone()).unwrap();
            world.add(obstacle).unwrap();
        }
        world.update().unwrap();
        assert_eq!(connects(&world, [-15.0, 0.0, 0.0], [15.0, 0.0, 0.0]), is_open, "{gap} at {x}");
        assert_is_bake_of(&world, &scene);
    }
}

#[test]
fn a_large_cylinder_carves_its_own_circle() {
    for &partition in Partition::ALL {
        let (mut scene, mut agent, centre) = (yard(25.0), person(), vec3(1.3, 0.0, -2.2));
        agent.partition = partition;
        scene.set_agent_types([("person", agent)]).unwrap();
        let mut world = settled(&scene);
        world.add(Obstacle::new(Shape::Cylinder { radius: 15.0, height: 4.0 }, centre)).unwrap();
        world.update().unwrap();
        for degrees in 0..360 {
            let way = Vec2::from_angle((degrees as f32).to_radians()).extend(0.0).xzy();
            assert!(covers(&world, centre + way * (15.0 + RADIUS + 2.0 * CELL)), "{degrees}");
            for inside in [0.0, 7.0, 15.0 + RADIUS - CELL] {
                assert!(!covers(&world, centre + way * inside), "{degrees}");
            }
        }
        assert!(!covers(&world, centre + Vec3::Y * 2.0), "nobody stands on it");
    }
}

#[test]
fn a_thin_wall_carves_its_own_line_at_every_yaw() {
    let mut world = settled(&yard(12.0));
    let wall = world.add(Obstacle::new(Shape::cuboid([14.0, 3.0, 0.02]), [0.0; 3])).unwrap();
    for degrees in (0..180).step_by(7) {
        let pose = turned([0.1, 0.0, 0.0], degrees as f32);
        world.set_pose(wall, pose).unwrap();
        world.update().unwrap();
        for along in (-7..=7).map(|step| step as f32) {
            let beside =
                |by: f32| [by, -by].map(|by| covers(&world, pose.transform_point(vec3(along, 0.0, by))));
            assert_eq!(
                [0.0, RADIUS - CELL, RADIUS + 2.0 * CELL].map(beside),
                [[false; 2], [false; 2], [true; 2]]
            );
        }
        let [from, to] = [2.0, -2.0].map(|by| pose.transform_point(vec3(0.0, 0.0, by)));
        let path = world.navmesh().query().path(from, to).unwrap();
        assert!(path.is_complete() && (15.0..17.5).contains(&path.length()), "{degrees}: {}", path.length());
    }
}

#[test]
fn every_gap_in_a_row_of_boxes_along_a_tile_line_is_open_both_ways() {
    for z in [0.0, 0.15, -1.0, 1.0 + RADIUS] {
        let mut world = settled(&yard(22.0));
        let places = (-4..=4).map(|number| 4.1 * number as f32);
        places.clone().for_each(|x| _ = world.add(crate_at(x, z)).unwrap());
        world.update().unwrap();
        for (x, way) in places.flat_map(|x| [(x + 2.05, 3.0), (x + 2.05, -3.0)]) {
            let path = world.navmesh().query().path([x, 0.0, z - way], [x, 0.0, z + way]).unwrap();
            assert!(path.is_complete() && path.length() < 6.1, "at {x}, {z}");
            assert!(!covers(&world, [x - 2.05, 0.0, z]));
        }
    }
}

#[test]
fn ten_thousand_obstacles_in_one_frame_are_all_applied_and_all_go_again() {
    let (mut scene, places) =
        (yard(152.0), (0..10_000).map(|n| 3.0 * vec2((n / 100) as f32, (n % 100) as f32) - 149.0));
    let mut world = settled(&scene);
    let (before, hash) = (tiles_of(&world), world.hash());
    let post = |at: Vec2| Obstacle::new(Shape::cuboid([0.4, 2.0, 0.4]), [at.x, 1.0, at.y]);
    let ids: Vec<_> = places.clone().map(|at| world.add(post(at)).unwrap()).collect();
    world.update().unwrap();
    for at in places {
        assert!(!covers(&world, [at.x, 0.0, at.y]) && covers(&world, [at.x + 1.5, 0.0, at.y + 1.5]));
        scene.add_obstacle(post(at)).unwrap();
    }
    assert_is_bake_of(&world, &scene);
    ids.into_iter().for_each(|id| _ = world.remove(id).unwrap());
    world.update().unwrap();
    assert_same_bytes(&tiles_of(&world), &before);
    assert_eq!((world.all::<Obstacle>().count(), world.hash()), (0, hash));
}

#[test]
fn an_obstacle_far_off_the_navmesh_carves_ground_that_comes_later() {
    let mut world = settled(&yard(5.0));
    world.add(crate_at(5000.0, 0.0)).unwrap();
    world.update().unwrap();
    assert_eq!(world.changed_tiles(), []);
    world.add(floor([4990.0, -10.0], [5010.0, 10.0], 0.0)).unwrap();
    world.update().unwrap();
    assert!(!covers(&world, [5000.0, 0.0, 0.0]) && covers(&world, [5003.0, 0.0, 0.0]));
}

#[test]
fn an_obstacle_on_a_hill_keeps_the_heights_and_leaves_the_same_bytes_when_it_goes() {
    let height = |at: Vec2| 2.0 * (at.x / 6.0).sin() * (at.y / 7.0).cos();
    let plan = (0..41 * 41).map(|n| vec2((n / 41) as f32, (n % 41) as f32) * 0.5 - 10.0);
    let firsts = (0..40 * 40).map(|n| n / 40 * 41 + n % 40);
    let triangles = firsts.flat_map(|a| [[a, a + 1, a + 42], [a, a + 42, a + 41]]).collect();
    let hill =
        Mesh::new(plan.clone().map(|at| vec3(at.x, height(at), at.y)).collect(), triangles, Area::WALK);
    let scene = scene_of([hill.unwrap()]);
    let folder = baked(&scene);
    for mut world in [settled(&scene), loaded(&folder)] {
        let obstacle =
            world.add(Obstacle::new(Shape::Capsule { radius: 1.0, height: 5.0 }, [3.0, 1.0, 0.5])).unwrap();
        world.update().unwrap();
        assert!(!covers(&world, [3.0, height(vec2(3.0, 0.5)), 0.5]));
        for at in plan.clone().filter(|at| at.abs().max_element() < 8.6 && at.distance(vec2(3.0, 0.5)) > 2.4)
        {
            let found = ground_at(world.navmesh(), [at.x, height(at), at.y]).unwrap();
            assert!((found.position().y - height(at)).abs() <= person().cell_height + 0.02, "{at}");
        }
        world.remove(obstacle).unwrap();
        world.update().unwrap();
        assert_is_bake_of(&world, &scene);
    }
}

#[test]
fn an_obstacle_can_be_resized_and_reshaped() {
    let mut world = settled(&yard(12.0));
    let id = world.add(crate_at(0.0, 0.0)).unwrap();
    let spike = [[-1.0, -1.0, -1.0], [-1.0, -1.0, 1.0], [-1.0, 2.0, 0.0], [8.0, 0.0, 0.0]].map(Vec3::from);
    for (shape, expected) in [
        (Shape::cuboid([2.0, 2.0, 12.0]), [true, false]),
        (Shape::Hull { points: spike.into() }, [false, true]),
        (Shape::cuboid([1.0; 3]), [true, true]),
    ] {
        world.edit(id, |obstacle| obstacle.shape = shape).unwrap();
        world.update().unwrap();
        assert_eq!([[5.0, 0.0, 0.0], [0.0, 0.0, 5.0]].map(|point| covers(&world, point)), expected);
    }
}

#[test]
fn overlapping_volumes_resolve_the_same_in_any_order() {
    let volume = |x: f32, area| Volume::new(Shape::cuboid([6.0, 2.0, 6.0]), [x, 0.0, 0.0], area);
    let mut volumes = [volume(-4.0, Area::JUMP), volume(0.0, water()), volume(4.0, Area::UNWALK)];
    for _ in 0..3 {
        volumes.rotate_left(1);
        let mut world = settled(&yard(12.0));
        for volume in &volumes {
            world.add(volume.clone()).unwrap();
            world.update().unwrap();
        }
        let areas = [-9.0, -5.0, -2.0, 2.0].map(|x| area_at(&world, [x, 0.0, 0.0]));
        assert_eq!(areas, [Some(Area::WALK), Some(Area::JUMP), Some(water()), None]);
    }
}

#[test]
fn a_volume_far_larger_than_the_level_marks_all_of_it_and_ground_that_comes_later() {
    let mut world = settled(&yard(12.0));
    let flood = world.add(Volume::new(Shape::cuboid([1e6, 2.0, 1e6]), [0.0; 3], water())).unwrap();
    world.update().unwrap();
    world.add(floor([100.0, 0.0], [110.0, 10.0], 0.0)).unwrap();
    world.update().unwrap();
    let areas = |world: &_| [3.0, 105.0].map(|x| area_at(world, [x, 0.0, 5.0]));
    assert_eq!(areas(&world), [Some(water()); 2]);
    world.set_pose(flood, [0.0, -5.0, 0.0]).unwrap();
    world.update().unwrap();
    assert_eq!(areas(&world), [Some(Area::WALK); 2]);
}
