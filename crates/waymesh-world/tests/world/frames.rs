//! When changes take effect, and what other threads see meanwhile.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use waymesh_core::{Obstacle, Shape, TileCoord};
use waymesh_world::{Mode, World};

use crate::kit::*;

fn changed(world: &World) -> Vec<[i32; 2]> {
    world.changed_tiles().iter().map(|key| [key.coord.x, key.coord.z]).collect()
}

#[test]
fn the_first_bake_can_go_one_tile_a_frame() {
    let scene = yard(18.0);
    let mut world = World::new(&scene).unwrap();
    world.set_mode(Mode::TilePerFrame).unwrap();
    for frame in 1..=16 {
        assert!(!world.is_settled());
        world.update().unwrap();
        assert_eq!([world.changed_tiles().len(), world.navmesh().tiles().count()], [1, frame]);
        assert_eq!(world.pending().tiles.len(), 16 - frame);
    }
    assert!(world.is_settled());
    assert_is_bake_of(&world, &scene);
}

#[test]
fn the_tiles_of_one_change_appear_together() {
    let mut world = settled(&yard(18.0));
    world.set_mode(Mode::TilePerFrame).unwrap();
    world.add(crate_at(0.0, 0.0)).unwrap();
    assert_eq!(world.pending().changes, 1);
    for _ in 0..3 {
        world.update().unwrap();
        assert_eq!((changed(&world).len(), world.pending().tiles.len()), (0, 4));
    }
    world.update().unwrap();
    assert_eq!(changed(&world), [[-1, -1], [-1, 0], [0, -1], [0, 0]]);
    assert_eq!(world.pending(), Default::default());
    world.update().unwrap();
    assert_eq!(world.changed_tiles(), []);
}

#[test]
fn changes_within_a_frame_are_merged() {
    for mode in MODES {
        let mut world = settled(&yard(18.0));
        world.set_mode(mode).unwrap();
        let (moved, fleeting) =
            (world.add(crate_at(-15.0, 5.0)).unwrap(), world.add(crate_at(5.0, -5.0)).unwrap());
        (-15..=5).for_each(|x| world.set_pose(moved, [x as f32, 1.0, 5.0]).unwrap());
        world.remove(fleeting).unwrap();
        let mut all = Vec::new();
        run_frames(&mut world, |world| all.extend(changed(world)));
        assert_eq!(all, [[0, 0]]);
        world.set_pose(moved, [5.0, 1.0, 5.0]).unwrap();
        assert!(world.is_settled(), "it has not moved");
    }
}

#[test]
fn results_wait_for_a_commit() {
    for mode in MODES {
        let mut world = settled(&yard(18.0));
        world.set_mode(mode).unwrap();
        world.add(crate_at(5.0, 5.0)).unwrap();
        for _ in 0..20 {
            world.work();
            assert!(covers(&world, [5.0, 0.0, 5.0]) && !world.is_settled());
        }
        world.finish().unwrap();
        assert!(!covers(&world, [5.0, 0.0, 5.0]) && world.is_settled());
        assert_eq!(changed(&world), [[0, 0]]);
    }
}

#[test]
fn an_obstacle_that_never_rests_is_seen_to_move_and_never_backwards() {
    for mode in MODES {
        let mut world = settled(&scene_of([floor([0.0, 1.0], [400.0, 8.0], 0.0)]));
        world.set_mode(mode).unwrap();
        let wall = world.add(Obstacle::new(Shape::cuboid([1.0, 2.0, 9.0]), [5.0, 1.0, 4.5])).unwrap();
        world.finish().unwrap();
        let mut reached = Vec::new();
        for frame in 0.. {
            world.set_pose(wall, [5.0 + 390.0 * frame as f32 / (frame + 500) as f32, 1.0, 4.5]).unwrap();
            world.update().unwrap();
            let path = world.navmesh().query().path([1.0, 0.0, 4.5], [399.0, 0.0, 4.5]).unwrap();
            assert!(!path.is_complete(), "the wall is always somewhere");
            reached.push(path.length().round());
            reached.dedup();
            if reached.len() > 20 {
                break;
            }
        }
        assert!(reached.is_sorted(), "{mode:?}: {reached:?}");
    }
}

#[test]
fn other_threads_query_whole_snapshots_while_tiles_are_rebuilt() {
    let mut world = settled(&scene_of([floor([-30.0, -4.0], [30.0, 4.0], 0.0)]));
    let wall = world.add(Obstacle::new(Shape::cuboid([1.0, 2.0, 9.0]), [TILE, 1.0, 0.0])).unwrap();
    world.finish().unwrap();
    world.set_mode(Mode::Background { threads: 2 }).unwrap();
    let (snapshots, first, is_over) = (world.snapshots(), world.navmesh().clone(), AtomicBool::new(false));
    let read = || loop {
        let navmesh = snapshots.latest();
        let has_wall = [-TILE, TILE].map(|x| ground_at(&navmesh, [x, 0.0, 0.0]).is_none());
        assert!(has_wall[0] != has_wall[1] && navmesh.island_count() == 2);
        if is_over.load(Ordering::Relaxed) {
            return;
        }
        thread::yield_now();
    };
    thread::scope(|scope| {
        (0..8).for_each(|_| _ = scope.spawn(read));
        for x in [-TILE, TILE].into_iter().cycle().take(21) {
            world.set_pose(wall, [x, 1.0, 0.0]).unwrap();
            run_frames(&mut world, |_| ());
        }
        is_over.store(true, Ordering::Relaxed);
    });
    assert!(ground_at(&snapshots.latest(), [TILE, 0.0, 0.0]).is_some());
    assert!(ground_at(&first, [TILE, 0.0, 0.0]).is_none());
}

#[test]
fn handles_outlive_the_rebuilding_of_other_tiles() {
    let mut world = settled(&yard(18.0));
    let [near, far] = [2.0, -15.0].map(|at| ground_at(world.navmesh(), [at, 0.0, at]).unwrap().polygon());
    world.add(crate_at(5.0, 5.0)).unwrap();
    world.update().unwrap();
    assert!(world.navmesh().polygon(near).is_err());
    assert_eq!(world.navmesh().polygon(far).unwrap().tile(), TileCoord::new(-2, -2));
}

#[test]
fn a_world_can_be_shared_among_threads_and_dropped_while_it_builds() {
    fn shared(_: impl Send + Sync) {}
    let mut world = World::new(&yard(100.0)).unwrap();
    world.set_mode(Mode::Background { threads: 1 }).unwrap();
    world.update().unwrap();
    assert!(!world.is_settled());
    shared(world);
}
