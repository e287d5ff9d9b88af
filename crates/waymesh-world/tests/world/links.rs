//! Links that are placed, and links that are generated.

use waymesh_build::bake_folder;
use waymesh_core::{Link, Mesh, Obstacle, Scene, Shape, Vec3, Volume};
use waymesh_query::{CrossingKind, NavMesh, Quality};
use waymesh_world::World;

use crate::kit::*;

const WEST: [f32; 3] = [4.0, 0.0, 4.0];
const EAST: [f32; 3] = [104.0, 0.0, 4.0];

fn two_islands() -> Scene {
    scene_of([1.0, 98.0].map(|x| floor([x, 1.0], [x + 7.5, 8.5], 0.0)))
}

fn load_around(world: &mut World, points: &[[f32; 3]]) {
    world.stream_around(&points.iter().copied().map(Vec3::from).collect::<Vec<_>>(), 1.0).unwrap();
    world.finish().unwrap();
}

#[test]
fn a_long_link_is_usable_exactly_while_both_its_ends_are_loaded() {
    let (_folder, worlds) = both_worlds(&two_islands());
    for mut world in worlds {
        let link = world.add(Link::new(WEST, EAST)).unwrap();
        for first in [WEST, EAST, WEST] {
            load_around(&mut world, &[]);
            load_around(&mut world, &[first]);
            let loose: Vec<_> = world.navmesh().loose_ends().map(|end| end.is_start).collect();
            assert_eq!((world.loose_links(), loose), (vec![link], vec![first == EAST]));
            load_around(&mut world, &[WEST, EAST]);
            assert!(world.loose_links().is_empty() && connects(&world, WEST, EAST));
        }
    }
}

#[test]
fn a_link_outlives_two_thousand_rebuilds_of_its_tiles() {
    let mut world = settled(&two_islands());
    world.add(Link::new(WEST, EAST)).unwrap();
    let obstacle = world.add(crate_at(7.0, 7.0)).unwrap();
    for x in [100.0, 7.0].into_iter().cycle().take(2000) {
        world.set_pose(obstacle, [x, 1.0, 7.0]).unwrap();
        world.update().unwrap();
        assert!(!world.changed_tiles().is_empty());
        assert!(connects(&world, WEST, EAST) && connects(&world, EAST, WEST));
    }
}

#[test]
fn two_hundred_vertical_links_in_one_tile_each_join_their_own_floors() {
    let mut world = settled(&scene_of((0..5).map(|storey| floor([0.5; 2], [9.0; 2], 2.5 * storey as f32))));
    let foot =
        |n: u64| Vec3::new(2.0 + (n % 10) as f32 / 2.0, 2.5 * (n / 50) as f32, 2.0 + (n % 50 / 10) as f32);
    for n in 0..200 {
        let mut link = Link::new(foot(n), foot(n) + Vec3::Y * 2.5);
        link.user_id = n;
        world.add(link).unwrap();
    }
    world.update().unwrap();
    let mut query = world.navmesh().query();
    for n in 0..200 {
        let path = query.set_quality(Quality::Shortest).path(foot(n), foot(n) + Vec3::Y * 2.5).unwrap();
        let kinds: Vec<_> = path.crossings().iter().map(|crossing| crossing.kind).collect();
        assert!(matches!(kinds[..], [CrossingKind::Link { user_id, .. }] if user_id == n), "{n}: {kinds:?}");
    }
}

#[test]
fn a_free_teleporter_behind_the_walker_and_a_cheap_road_beside_it_are_found() {
    let mut scene = scene_of([floor([-20.0, -10.0], [100.0, 20.0], 0.0)]);
    let road = scene.areas_mut().define("road", 0.1).unwrap();
    let mut world = settled(&scene);
    let costs = |world: &World| {
        let cost = |quality| world.navmesh().query().set_quality(quality).path([0.0; 3], [90.0, 0.0, 0.0]);
        [Quality::Fast, Quality::Shortest].map(|quality| cost(quality).unwrap().cost())
    };
    world.add(Volume::new(Shape::cuboid([200.0, 2.0, 3.0]), [0.0, 0.0, 13.5], road)).unwrap();
    world.update().unwrap();
    // Twelve to the road, ninety along it at a tenth, and twelve back.
    assert!(costs(&world).iter().all(|cost| (32.0..35.0).contains(cost)), "{:?}", costs(&world));
    let mut teleporter = Link::new([-8.0, 0.0, 0.0], [92.0, 0.0, 0.0]);
    teleporter.cost = Some(0.0);
    world.add(teleporter).unwrap();
    world.update().unwrap();
    assert!(costs(&world).iter().all(|cost| (cost - 10.0).abs() < 0.01), "{:?}", costs(&world));
}

#[test]
fn a_link_is_edited_and_removed_with_no_tile_rebuilt() {
    let mut world = settled(&two_islands());
    let link = world.add(Link::new(WEST, EAST)).unwrap();
    let ways = |world: &mut World| {
        world.update().unwrap();
        assert_eq!(world.changed_tiles(), []);
        [connects(world, WEST, EAST), connects(world, EAST, WEST)]
    };
    assert_eq!(ways(&mut world), [true, true]);
    world.edit(link, |link| link.bidirectional = false).unwrap();
    assert_eq!(ways(&mut world), [true, false]);
    world.remove(link).unwrap();
    assert_eq!(ways(&mut world), [false, false]);
}

#[test]
fn layers_that_touch_stay_apart_until_they_are_linked() {
    let (mut scene, mut hall) = (yard(9.0), floor([8.0, -9.0], [30.0, 9.0], 0.0));
    hall.layer = scene.define_layer("indoors").unwrap();
    scene.add_mesh(hall).unwrap();
    let (_folder, worlds) = both_worlds(&scene);
    for mut world in worlds {
        assert!(!connects(&world, [0.0; 3], [20.0, 0.0, 0.0]));
        world.add(Link::new([7.0, 0.0, 0.0], [10.0, 0.0, 0.0])).unwrap();
        world.update().unwrap();
        assert!(connects(&world, [0.0; 3], [20.0, 0.0, 0.0]));
    }
}

#[test]
fn links_volumes_and_obstacles_are_all_there_without_the_level() {
    let mut scene = two_islands();
    scene.add_link(Link::new(WEST, EAST)).unwrap();
    scene.add_obstacle(crate_at(7.0, 7.0)).unwrap();
    scene.add_volume(Volume::new(Shape::cuboid([3.0; 3]), EAST, water())).unwrap();
    let folder = baked(&scene);
    let mut world = loaded(&folder);
    assert!(connects(&world, WEST, EAST) && !covers(&world, [7.0, 0.0, 7.0]));
    assert_eq!(area_at(&world, EAST), Some(water()));

    let (link, obstacle) = (world.all::<Link>().next().unwrap().0, world.find::<Obstacle>("").unwrap());
    world
        .remove(link)
        .and(world.remove(obstacle))
        .and(world.remove(world.find::<Volume>("").unwrap()))
        .unwrap();
    world.update().unwrap();
    assert!(!connects(&world, WEST, EAST));
    assert_is_bake_of(&world, &two_islands());
}

#[test]
fn a_bake_warns_of_the_end_that_finds_no_ground() {
    let mut scene = two_islands();
    scene.add_link(Link::new(WEST, EAST)).unwrap();
    scene.add_link(Link::new(WEST, [50.0, 0.0, 4.0])).unwrap();
    let warnings = bake_folder(&scene, tempfile::tempdir().unwrap()).unwrap();
    assert!(matches!(&warnings[..], [only] if only.contains("50,0,4") && only.contains("at its end")));
}

#[test]
fn generated_links_follow_the_ground() {
    let scene = |x| with_drops(scene_of([floor([-15.0; 2], [15.0; 2], 0.0), x]));
    let dais = removable(block([6.0, 2.0, 6.0], [0.0, 1.0, 0.0]), "dais");
    let (_folder, worlds) = both_worlds(&scene(dais.clone()));
    let pose = turned([7.0, 0.0, 1.0], 20.0);
    let expected = links_of(&NavMesh::load(baked(&scene(dais.posed(pose)))).unwrap());
    for mut world in worlds {
        world.set_pose(world.find::<Mesh>("dais").unwrap(), pose).unwrap();
        world.update().unwrap();
        let (top, below) = ([7.0, 2.0, 1.0], [-9.0, 0.0, 0.0]);
        assert!(connects(&world, top, below) && !connects(&world, below, top));
        assert_eq!(links_of(world.navmesh()), expected);
    }
}
