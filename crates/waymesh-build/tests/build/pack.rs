//! Levels in one file and in memory, and folders that are read while they are written.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use waymesh_build::{bake_folder, bake_scene, bake_triangles, clear_folder, pack, write_folder};
use waymesh_core::{AgentType, Area, Gate, Link, Scene, Shape, Tile, Vec3, Volume};
use waymesh_query::NavMesh;
use waymesh_store::Store;

use crate::sketch::{index, varied};

const QUAD: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

fn floor(west: f32, east: f32) -> [Vec3; 4] {
    [[west, 0.0, 0.0], [west, 0.0, 6.0], [east, 0.0, 6.0], [east, 0.0, 0.0]].map(Vec3::from)
}

/// Two halls that a link joins. The first has a gate, and the second 4 m of mud. No seed point reaches a third.
fn halls() -> Scene {
    let mut scene = Scene::new();
    for west in [0.0, 30.0, 60.0] {
        scene.add_triangles(&floor(west, west + 20.0), &QUAD, Area::WALK).unwrap();
    }
    let (mud, across) = (scene.areas_mut().define("mud", 3.0).unwrap(), Shape::cuboid([4.0, 2.0, 8.0]));
    scene.add_volume(Volume::new(across.clone(), [40.0, 0.0, 3.0], mud)).unwrap();
    scene.add_gate(Gate::new("door", across, [10.0, 0.0, 3.0])).unwrap();
    scene.add_link(Link::new([19.0, 0.0, 3.0], [31.0, 0.0, 3.0])).unwrap();
    scene.add_seed([2.0, 0.0, 3.0].into()).unwrap();
    scene
}

fn assert_is_the_halls(mut navmesh: NavMesh) {
    let (start, goal) = ([2.0, 0.0, 3.0], [48.0, 0.0, 3.0]);
    assert_eq!(navmesh.query().path(start, goal).unwrap().cost(), 46.0 + 2.0 * 4.0);
    assert!(navmesh.query().nearest([70.0, 0.0, 3.0]).is_err());
    navmesh.set_gate_open("door", false).unwrap();
    assert!(!navmesh.query().path(start, goal).unwrap().is_complete());
}

fn packed(with_world_file: bool) -> Vec<u8> {
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), Vec::new());
    bake_folder(&halls(), &folder).unwrap();
    pack(&Store::open_all(folder.path()).unwrap(), with_world_file, folder.path(), &mut bytes).unwrap();
    bytes
}

#[test]
fn one_call_bakes_a_scene_with_its_links_gates_costs_and_seeds() {
    assert_is_the_halls(bake_scene(&halls()).unwrap());
}

#[test]
fn one_call_bakes_triangles_for_the_agent_given() {
    let width = |agent| {
        let navmesh = bake_triangles(&floor(0.0, 20.0), &QUAD, &agent).unwrap();
        let edge = |z: f32| navmesh.query().nearest([10.0, 0.0, z]).unwrap().position().z;
        edge(6.0) - edge(0.0)
    };
    let [person, horse] = [0.5, 1.0].map(|radius| width(AgentType::default().with_radius(radius)));
    assert!((4.5..=5.0).contains(&person) && (3.0..=4.0).contains(&horse), "{person}, {horse}");
    assert!(bake_triangles(&floor(0.0, 20.0), &[[0, 1, 4]], &AgentType::default()).is_err());
}

#[test]
fn a_packed_level_loads_from_its_file_and_from_its_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("halls.waymesh");
    for with_world_file in [true, false] {
        fs::write(&file, packed(with_world_file)).unwrap();
        assert_is_the_halls(NavMesh::load(&file).unwrap());
        assert_is_the_halls(NavMesh::from_bytes(packed(with_world_file)).unwrap());
        assert_eq!(Store::open(&file).unwrap().world_file().unwrap().is_some(), with_world_file);
    }
    assert_eq!(clear_folder(&file).unwrap(), 1);
    fs::write(&file, "my notes").unwrap();
    assert!(clear_folder(&file).is_err() && file.exists());
}

#[test]
fn every_truncation_and_changed_byte_of_a_pack_is_refused() {
    let sound = packed(false);
    for at in 0..sound.len() {
        let mut changed = sound.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(
            NavMesh::from_bytes(changed).is_err() && NavMesh::from_bytes(&sound[..at]).is_err(),
            "byte {at}"
        );
    }
}

#[test]
fn a_load_during_a_rebake_gives_the_old_navmesh_or_the_new() {
    let (folder, is_done) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
    let row = |y: u8| Vec::from_iter((0..40).map(|column| varied(column, y.into())));
    write_folder(folder.path(), index(), &row(0)).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            let written =
                (1..20).try_for_each(|y| write_folder(folder.path(), index(), &row(y % 3)).map(drop));
            is_done.store(true, Ordering::Relaxed);
            written.unwrap();
        });
        while !is_done.load(Ordering::Relaxed) {
            let navmesh = NavMesh::load(&folder).unwrap();
            let tiles = Vec::from_iter(navmesh.tiles().map(|tile| Tile::clone(tile)));
            assert!((0..3).any(|y| tiles == row(y)));
        }
    });
}
