//! Doors.

use waymesh_core::{Gate, Scene, Shape, Vec3};
use waymesh_world::World;

use crate::kit::*;

fn door(name: &str, x: f32) -> Gate {
    Gate::new(name, Shape::cuboid([0.2, 3.0, 8.0]), [x, 1.0, 0.0])
}

fn corridor_with_a_door() -> Scene {
    let mut scene = scene_of([floor([-20.0, -3.0], [20.0, 3.0], 0.0)]);
    scene.add_gate(door("door", 0.0)).unwrap();
    scene
}

fn is_passable(world: &World) -> bool {
    connects(world, [-15.0, 0.0, 0.0], [15.0, 0.0, 0.0])
}

#[test]
fn a_gate_shuts_at_once_and_rebuilds_nothing() {
    let (_folder, worlds) = both_worlds(&corridor_with_a_door());
    for mut world in worlds {
        let door = world.find::<Gate>("door").unwrap();
        for open in [false, true] {
            world.set_gate_open(door, open).unwrap();
            assert!(is_passable(&world) == open && world.is_settled());
            world.update().unwrap();
            assert!(is_passable(&world) == open && world.changed_tiles().is_empty());
        }
    }
}

#[test]
fn a_gate_stays_shut_through_a_rebuild_that_began_before_and_through_streaming() {
    for mode in MODES {
        let mut world = settled(&corridor_with_a_door());
        world.set_mode(mode).unwrap();
        world.add(crate_at(0.0, 3.0)).unwrap();
        world.work();
        world.set_gate_open(world.find("door").unwrap(), false).unwrap();
        run_frames(&mut world, |world| assert!(!is_passable(world)));
        for radius in [0.0, f32::INFINITY] {
            world.stream_around(&[Vec3::X * 500.0], radius).unwrap();
            run_frames(&mut world, |_| ());
        }
        assert!(!is_passable(&world));
        world.set_gate_open(world.find("door").unwrap(), true).unwrap();
        assert!(is_passable(&world));
    }
}

#[test]
fn a_gate_that_is_added_later_can_be_locked_for_one_filter() {
    let mut world = settled(&corridor_with_a_door());
    assert_says(world.add(door("door", 9.0)), &["\"door\"", "same name"]);
    let hatch = world.add(door("hatch", 9.0)).unwrap();
    world.update().unwrap();
    let navmesh = world.navmesh().clone();
    let keyless = navmesh.filter().clone().with_locked(navmesh.gate("hatch").unwrap());
    let path = navmesh.query().set_filter(&keyless).path([-15.0, 0.0, 0.0], [15.0, 0.0, 0.0]).unwrap();
    assert!(is_passable(&world) && (7.5..9.0 - RADIUS + CELL).contains(&path.end().unwrap().position().x));
    world.remove(hatch).unwrap();
    world.update().unwrap();
    assert_is_bake_of(&world, &corridor_with_a_door());
}
