//! A bake keeps only the ground that its seed points reach.

use waymesh_core::{Gate, Link, LinkSettings, Obstacle, Placement, Pose, Scene, Shape, read_index};
use waymesh_query::NavMesh;
use waymesh_world::bake_folder;

use crate::kit::*;

/// Pads in a row along x, 8 long and 4 apart, with a seed on the second.
fn pads(heights: &[f32]) -> Scene {
    let pad = |(number, &y): (usize, &f32)| {
        floor([12.0 * number as f32, 0.0], [12.0 * number as f32 + 8.0, 6.0], y)
    };
    let mut scene = scene_of(heights.iter().enumerate().map(pad));
    scene.add_seed([14.0, heights[1], 3.0].into()).unwrap();
    scene
}

fn kept<const N: usize>(scene: &Scene, points: [[f32; 3]; N]) -> [bool; N] {
    let folder = baked(scene);
    let (navmesh, world) = (NavMesh::load(&folder).unwrap(), loaded(&folder));
    let found = points.map(|point| ground_at(&navmesh, point).is_some());
    assert_eq!(found, points.map(|point| covers(&world, point)), "a world and a navmesh load the same");
    found
}

#[test]
fn reach_follows_links_in_their_direction() {
    let mut scene = pads(&[0.0; 4]);
    for start in [6.0, 18.0] {
        let mut link = Link::new([start, 0.0, 3.0], [start + 8.0, 0.0, 3.0]);
        link.bidirectional = false;
        scene.add_link(link).unwrap();
    }
    let middles = [4.0, 16.0, 28.0, 40.0].map(|x| [x, 0.0, 3.0]);
    assert_eq!(kept(&scene, middles), [false, true, true, false]);
    assert_eq!(NavMesh::load(baked(&scene)).unwrap().loose_ends().count(), 0);
    scene.clear_seeds();
    assert_eq!(kept(&scene, middles), [true; 4]);
}

#[test]
fn drops_lead_down_and_those_from_hidden_roofs_go_with_them() {
    let mut scene = yard(14.0);
    let mut settings = LinkSettings::default();
    settings.max_drop = 4.0;
    scene.set_link_settings(settings).unwrap();
    [-6.0, 6.0].into_iter().for_each(|x| scene.add_mesh(block([5.0, 3.0, 5.0], [x, 1.5, 0.0])).unwrap());
    scene.add_seed([6.0, 3.0, 0.0].into()).unwrap();
    assert_eq!(kept(&scene, [[6.0, 3.0, 0.0], [0.0; 3], [-6.0, 3.0, 0.0]]), [true, true, false]);
    let links = read_index(baked(&scene).path()).unwrap().generated_links;
    assert!(!links.is_empty() && links.iter().all(|link| link.start.x > 0.0));
}

#[test]
fn reach_passes_shut_gates_obstacles_and_removable_meshes_and_rides_ferries() {
    let mut scene = scene_of([floor([0.0; 2], [40.0, 4.0], 0.0), floor([54.0, 0.0], [60.0, 4.0], 0.0)]);
    let (mut gate, mut deck) =
        (Gate::new("door", Shape::cuboid([1.0, 2.0, 5.0]), [10.0, 0.5, 2.0]), floor([0.0; 2], [4.0; 2], 0.0));
    (gate.open, deck.dynamic) = (false, true);
    scene.add_gate(gate).unwrap();
    scene.add_obstacle(Obstacle::new(Shape::cuboid([1.0, 2.0, 5.0]), [20.0, 1.0, 2.0])).unwrap();
    scene.add_mesh(removable(block([1.0, 2.0, 5.0], [30.0, 1.0, 2.0]), "planks")).unwrap();
    scene.add_mesh(deck.named("ferry")).unwrap();
    let mut ferry = Placement::new("ferry", [45.0, 0.0, 0.0]);
    ferry.stops = vec![Pose::at([40.0, 0.0, 0.0]), Pose::at([50.0, 0.0, 0.0])];
    scene.add_placement(ferry).unwrap();
    scene.add_mesh(floor([0.0; 2], [40.0, 4.0], 5.0)).unwrap();
    scene.add_seed([2.0, 0.0, 2.0].into()).unwrap();
    assert_eq!(kept(&scene, [15.0, 25.0, 35.0, 57.0].map(|x| [x, 0.0, 2.0])), [true; 4]);
    assert_eq!(kept(&scene, [[20.0, 5.0, 2.0]]), [false]);
}

#[test]
fn a_rebuilt_tile_keeps_its_roof_hidden_and_hides_nothing_more() {
    let mut scene = scene_of([0.0, 4.0].map(|y| floor([0.0; 2], [30.0, 4.0], y)));
    scene.add_seed([2.0, 0.0, 2.0].into()).unwrap();
    let folder = baked(&scene);
    let mut world = loaded(&folder);
    world.add(Obstacle::new(Shape::cuboid([1.0, 12.0, 6.0]), [14.0, 0.0, 2.0])).unwrap();
    world.finish().unwrap();
    assert!(!connects(&world, [2.0, 0.0, 2.0], [17.0, 0.0, 2.0]));
    for x in [11.0, 17.0] {
        assert_eq!([0.0, 4.0].map(|y| covers(&world, [x, y, 2.0])), [true, false]);
    }
}

#[test]
fn a_seed_with_no_ground_earns_a_warning_and_alone_hides_nothing() {
    let (mut scene, folder) = (pads(&[0.0; 2]), tempfile::tempdir().unwrap());
    scene.clear_seeds();
    scene.add_seed([4.0, 9.0, 3.0].into()).unwrap();
    let warnings = bake_folder(&scene, &folder).unwrap();
    assert!(warnings.len() == 1 && warnings[0].contains("4, 9, 3"), "{warnings:?}");
    assert_eq!(kept(&scene, [[4.0, 0.0, 3.0], [16.0, 0.0, 3.0]]), [true; 2]);
}

#[test]
fn a_reload_shows_ground_that_has_become_reachable_though_its_tiles_are_the_same() {
    let mut scene = pads(&[0.0; 3]);
    let folder = baked(&scene);
    let mut world = loaded(&folder);
    assert!(!covers(&world, [28.0, 0.0, 3.0]));
    scene.add_link(Link::new([18.0, 0.0, 3.0], [26.0, 0.0, 3.0])).unwrap();
    bake_folder(&scene, &folder).unwrap();
    world.reload().and_then(|_| world.finish()).unwrap();
    assert!(connects(&world, [14.0, 0.0, 3.0], [30.0, 0.0, 3.0]));
}
