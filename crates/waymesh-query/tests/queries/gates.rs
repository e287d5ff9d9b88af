//! Doors that open and shut with no rebuild.

use glam::vec2;
use waymesh_core::{Gate, Link, Shape};
use waymesh_query::{EditError, Filter, NavMesh};

use crate::links::{assert_costs, both};
use crate::paths::QUALITIES;
use crate::worlds::{World, assert_near, rectangle};

const START: [f32; 3] = [12.0, 0.0, 8.0];
const GOAL: [f32; 3] = [60.0, 0.0, 8.0];

/// Two rooms, with a near door that starts shut and a far one that starts open.
fn rooms() -> World {
    let mut world = World::floor(1.0, 0, 3, |_, z| z == 0);
    world.gates = vec![1, 2];
    world.put(
        1,
        0,
        &[
            rectangle(vec2(0.0, 6.0), vec2(24.0, 10.0), 0.0),
            rectangle(vec2(0.0, 17.0), vec2(24.0, 20.0), 0.0),
        ],
    );
    world.index.gates = ["near", "far"].map(|name| Gate::new(name, Shape::cuboid([1.0; 3]), [0.0; 3])).into();
    world.index.gates[0].open = false;
    world
}

fn is_cut_off(navmesh: &NavMesh) -> bool {
    both(navmesh, START, GOAL).iter().all(|path| !path.is_complete())
}

#[test]
fn a_gate_keeps_its_state_through_swaps_and_streaming() {
    let world = rooms();
    let (mut navmesh, doors) = (world.navmesh(), world.tiles.last().unwrap());
    assert_costs(&navmesh, START, GOAL, 54.0);
    let handles: Vec<_> = navmesh.polygons().map(|polygon| polygon.id()).collect();
    navmesh.set_gate_open("far", false).unwrap();
    assert!(is_cut_off(&navmesh) && handles.iter().all(|&id| navmesh.polygon(id).is_ok()));
    navmesh.add_tile(doors.clone());
    assert!(is_cut_off(&navmesh));
    navmesh.remove_tile(doors.coord());
    navmesh.set_gate_open("near", true).unwrap();
    navmesh.add_tile(doors.clone());
    assert_costs(&navmesh, START, GOAL, 48.0);
    assert_eq!((navmesh.is_gate_open("near"), navmesh.is_gate_open("far")), (Ok(true), Ok(false)));
    assert_eq!(navmesh.set_gate_open("back", true), Err(EditError::UnknownGate { name: "back".into() }));
}

#[test]
fn a_lock_stops_only_its_own_filter() {
    let mut navmesh = rooms().navmesh();
    navmesh.set_gate_open("near", true).unwrap();
    let no_key = Filter::default().with_locked(navmesh.gate("near").unwrap());
    let no_keys = no_key.clone().with_locked(navmesh.gate("far").unwrap());
    for quality in QUALITIES {
        let path =
            |filter| navmesh.query().set_quality(quality).set_filter(filter).path(START, GOAL).unwrap();
        assert_near(path(navmesh.filter()).cost(), 48.0, 1e-3);
        assert_near(path(&no_key).cost(), 54.0, 1e-3);
        assert!(!path(&no_keys).is_complete());
    }
}

#[test]
fn neither_a_switch_nor_a_link_gets_past_a_shut_gate() {
    let mut navmesh = rooms().navmesh();
    let near = navmesh.polygons().find(|polygon| polygon.gate() == navmesh.gate("near").ok()).unwrap().id();
    navmesh.add_link(Link::new(START, [47.0, 0.0, 8.0])).unwrap();
    navmesh.set_enabled(near, true).unwrap();
    assert_costs(&navmesh, START, GOAL, 54.0);
    navmesh.set_enabled(near, false).unwrap();
    navmesh.set_gate_open("near", true).unwrap();
    assert_costs(&navmesh, START, GOAL, 54.0);
}
