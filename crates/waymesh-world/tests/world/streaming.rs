//! Tiles that load and unload around points.

use waymesh_core::Vec3;
use waymesh_world::{Mode, World};

use crate::kit::*;

fn road() -> waymesh_core::Scene {
    scene_of([floor([0.0, 1.0], [40.0 * TILE, 8.0], 0.0)])
}

fn columns(world: &World) -> Vec<i32> {
    world.navmesh().tiles().map(|tile| tile.coord().x).collect()
}

fn go_to(world: &mut World, columns: &[f32]) {
    let points: Vec<_> = columns.iter().map(|column| Vec3::new(column * TILE, 0.0, 4.0)).collect();
    world.stream_around(&points, TILE).unwrap();
    run_frames(world, |_| ());
}

#[test]
fn tiles_follow_the_points() {
    let folder = baked(&road());
    for mode in MODES {
        for mut world in [World::new(&road()).unwrap(), World::load(&folder).unwrap()] {
            world.set_mode(mode).unwrap();
            go_to(&mut world, &[5.5, 30.5]);
            assert_eq!(columns(&world), [4, 5, 6, 29, 30, 31]);
            go_to(&mut world, &[20.5]);
            assert_eq!(columns(&world), [19, 20, 21]);
            go_to(&mut world, &[]);
            assert_eq!(columns(&world), []);
            world.stream_around(&[Vec3::ZERO], f32::INFINITY).unwrap();
            world.finish().unwrap();
            assert_is_bake_of(&world, &road());
        }
    }
}

#[test]
fn the_nearest_tile_loads_first() {
    let mut world = World::new(&road()).unwrap();
    world.set_mode(Mode::TilePerFrame).unwrap();
    world.stream_around(&[Vec3::new(20.4 * TILE, 0.0, 4.0)], 100.0).unwrap();
    (0..2).for_each(|_| world.update().unwrap());
    assert_eq!(columns(&world), [19, 20]);
}

#[test]
fn pacing_over_a_tile_line_loads_nothing() {
    let mut world = settled(&road());
    [10.8, 11.2].into_iter().for_each(|column| go_to(&mut world, &[column]));
    for column in [10.8, 11.2, 10.8] {
        world.stream_around(&[Vec3::new(column * TILE, 0.0, 4.0)], TILE).unwrap();
        world.update().unwrap();
        assert_eq!(world.changed_tiles(), []);
    }
}

#[test]
fn a_tile_loads_with_the_changes_that_were_made_while_it_was_away() {
    let (mut scene, folder) = (road(), baked(&road()));
    let mut world = World::load(&folder).unwrap();
    go_to(&mut world, &[1.5]);
    world.add(crate_at(30.0 * TILE, 4.0)).unwrap();
    world.update().unwrap();
    assert_eq!(world.changed_tiles(), []);
    scene.add_obstacle(crate_at(30.0 * TILE, 4.0)).unwrap();
    let mut expected = fresh_tiles(&scene);
    expected.retain(|key, _| (29..=31).contains(&key.coord.x));
    for _ in 0..2 {
        go_to(&mut world, &[30.5]);
        assert_same_bytes(&tiles_of(&world), &expected);
        go_to(&mut world, &[1.5]);
    }
}

#[test]
fn in_a_large_level_the_tiles_near_wandering_points_are_loaded_and_no_far_ones() {
    let (mut world, mut random) =
        (waymesh_world::World::new(&yard(150.0)).unwrap(), fastrand::Rng::with_seed(1));
    let mut points = [waymesh_core::Vec3::ZERO; 2];
    for step in 0..200 {
        let (stride, radius) = (if step % 20 == 0 { 120.0 } else { 7.0 }, [5.0, 19.0][step / 30 % 2]);
        for point in &mut points {
            let [x, z] =
                [point.x, point.z].map(|it| (it + stride * (random.f32() - 0.5)).clamp(-140.0, 140.0));
            (point.x, point.z) = (x, z);
        }
        world.stream_around(&points, radius).and(world.update()).unwrap();
        for coord in waymesh_core::TileCoord::new(0, 0).and_around(15) {
            let gap = |at: f32, tile: i32| ((at - TILE * (tile as f32 + 0.5)).abs() - TILE / 2.0).max(0.0);
            let distance = points
                .map(|it| gap(it.x, coord.x).hypot(gap(it.z, coord.z)))
                .into_iter()
                .fold(f32::MAX, f32::min);
            let is_loaded = world.navmesh().tile_at(coord).is_some();
            assert!(
                if is_loaded { distance <= radius + TILE + 0.01 } else { distance > radius },
                "{step}: {coord}"
            );
        }
    }
}
