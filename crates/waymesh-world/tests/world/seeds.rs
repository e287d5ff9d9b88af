//! A bake keeps only the ground that its seed points reach.

use waymesh_build::bake_folder;
use waymesh_core::{
    Gate, Link, LinkSettings, Obstacle, Placement, PlayerMovement, Pose, Scene, Shape, Vec3, Volume,
};
use waymesh_query::NavMesh;
use waymesh_store::read_index;
use waymesh_world::{Mode, World};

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
    let of_scene = settled(scene);
    assert_same_bytes(&tiles_of(&of_scene), &tiles_of(&world));
    assert_eq!((links_of(of_scene.navmesh()), of_scene.hash()), (links_of(&navmesh), world.hash()));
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
    let (_folder, worlds) = both_worlds(&scene);
    for mut world in worlds {
        world.add(Obstacle::new(Shape::cuboid([1.0, 12.0, 6.0]), [14.0, 0.0, 2.0])).unwrap();
        world.add(block([2.0, 1.0, 1.0], [5.0, 0.5, 0.5])).and_then(|_| world.finish()).unwrap();
        assert!(!connects(&world, [2.0, 0.0, 2.0], [17.0, 0.0, 2.0]));
        for x in [2.0, 11.0, 17.0] {
            assert_eq!([0.0, 4.0].map(|y| covers(&world, [x, y, 2.0])), [true, false]);
        }
    }
}

#[test]
fn a_seed_with_no_ground_earns_a_warning_and_alone_hides_nothing() {
    let (mut scene, folder) = (pads(&[0.0; 2]), tempfile::tempdir().unwrap());
    scene.clear_seeds();
    scene.add_seed([4.0, 9.0, 3.0].into()).unwrap();
    let warnings = bake_folder(&scene, &folder).unwrap();
    assert!(warnings.len() == 1 && warnings[0].contains("4,9,3"), "{warnings:?}");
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

/// A hall 40 by 8 and 12 high, whose floor is at 0, with a seed at its low end, for a player who jumps 1.5 up
/// and 5 across, crouches to 1 and swims.
fn hall(blocks: &[([f32; 2], [f32; 2])]) -> Scene {
    let ends = [([-1.0, 0.0], [0.0, 12.0]), ([40.0, 41.0], [0.0, 12.0])];
    let slabs = [([-1.0, 41.0], [-1.0, 0.0]), ([-1.0, 41.0], [12.0, 13.0])];
    let across = |&([x0, x1], [y0, y1]): &([f32; 2], [f32; 2])| {
        block([x1 - x0, y1 - y0, 10.0], [x0.midpoint(x1), y0.midpoint(y1), 4.0])
    };
    let sides = [-0.5, 8.5].map(|z| block([42.0, 14.0, 1.0], [20.0, 6.0, z]));
    let mut scene = scene_of(ends.iter().chain(&slabs).chain(blocks).map(across).chain(sides));
    let mut player = PlayerMovement::new(RADIUS, 1.0);
    (player.jump_height, player.jump_distance, player.swims_in) = (1.5, 5.0, vec![water()]);
    scene.set_player_movement(player).unwrap();
    let start = blocks.iter().find(|it| it.0[0] == 0.0).map_or(0.0, |it| it.1[1]);
    scene.add_seed([2.0, start, 4.0].into()).unwrap();
    scene
}

/// Whether the ground at each x and y is kept. The hall's roof never is.
#[track_caller]
fn kept_in<const N: usize>(hall: &Scene, places: [[f32; 2]; N]) -> [bool; N] {
    assert_eq!(kept(hall, [[20.0, 13.0, 4.0]]), [false]);
    kept(hall, places.map(|[x, y]| [x, y, 4.0]))
}

#[test]
fn a_player_jumps_up_from_ledge_to_ledge_but_no_higher() {
    let scene = hall(&[
        ([10.0, 15.0], [0.0, 1.4]),
        ([15.0, 16.0], [0.0, 2.8]),
        ([16.0, 22.0], [0.0, 4.2]),
        ([22.0, 40.0], [0.0, 6.0]),
    ]);
    assert_eq!(kept_in(&scene, [[12.0, 1.4], [19.0, 4.2], [30.0, 6.0]]), [true, true, false]);
    assert_eq!(read_index(baked(&scene).path()).unwrap().generated_links, []);
}

#[test]
fn a_player_jumps_a_gap_and_drops_from_any_height() {
    let scene = hall(&[([0.0, 5.0], [0.0, 9.0]), ([10.5, 15.0], [0.0, 9.0]), ([30.0, 40.0], [0.0, 9.0])]);
    assert_eq!(
        kept_in(&scene, [[8.0, 0.0], [13.0, 9.0], [22.0, 0.0], [35.0, 9.0]]),
        [true, true, true, false]
    );
}

#[test]
fn a_player_crouches_under_a_low_wall_but_not_a_lower_one() {
    let scene = hall(&[([10.0, 14.0], [1.05, 12.0]), ([24.0, 28.0], [0.7, 12.0])]);
    assert_eq!(kept_in(&scene, [[20.0, 0.0], [34.0, 0.0]]), [true, false]);
}

#[test]
fn a_fall_does_not_carry_a_player_up_beyond_a_tunnel() {
    let scene = hall(&[([0.0, 5.0], [0.0, 9.0]), ([8.0, 9.0], [2.2, 12.0]), ([11.0, 40.0], [0.0, 3.0])]);
    assert_eq!(kept_in(&scene, [[6.5, 0.0], [20.0, 3.0]]), [true, false]);
}

#[test]
fn a_player_swims_up_to_a_high_bank() {
    let mut scene = hall(&[([20.0, 40.0], [0.0, 8.0])]);
    assert_eq!(kept_in(&scene, [[30.0, 8.0]]), [false]);
    scene.add_volume(Volume::new(Shape::cuboid([20.0, 7.0, 8.0]), [10.0, 3.5, 4.0], water())).unwrap();
    assert_eq!(kept_in(&scene, [[30.0, 8.0]]), [true]);
}

#[test]
fn a_player_jumps_on_from_a_crate_a_lift_and_the_end_of_a_link() {
    let scene = hall(&[([10.0, 20.0], [0.0, 2.6]), ([28.0, 40.0], [0.0, 9.0])]);
    assert_eq!(kept_in(&scene, [[15.0, 2.6], [35.0, 9.0]]), [false; 2]);
    let mut with_crate = scene.clone();
    with_crate.add_mesh(removable(block([4.0, 1.3, 4.0], [8.0, 0.65, 4.0]), "crate")).unwrap();
    assert_eq!(kept_in(&with_crate, [[15.0, 2.6], [35.0, 9.0]]), [true, false]);

    let (mut scene, mut deck) = (scene, floor([0.0; 2], [3.0; 2], 0.0).named("lift"));
    deck.dynamic = true;
    let mut lift = Placement::new("lift", [22.0, 8.5, 2.0]);
    lift.stops = vec![Pose::at([22.0, 8.5, 2.0]), Pose::at([22.0, 3.5, 2.0])];
    scene.add_mesh(deck).and(scene.add_placement(lift)).unwrap();
    scene.add_link(Link::new([2.0, 0.0, 4.0], [12.0, 2.6, 4.0])).unwrap();
    assert_eq!(kept_in(&scene, [[15.0, 2.6], [35.0, 9.0]]), [true; 2]);
}

/// A pad with the seed, a long one beyond a gap, and a roof over both.
fn banks() -> Scene {
    let pads = [floor([0.0; 2], [8.0, 6.0], 0.0), floor([22.0, 0.0], [70.0, 6.0], 0.0)];
    let mut scene = scene_of(pads.into_iter().chain([floor([0.0; 2], [70.0, 6.0], 5.0)]));
    scene.add_seed([2.0, 0.0, 3.0].into()).unwrap();
    scene
}

#[test]
fn a_world_of_a_scene_has_the_ground_of_its_bake_in_every_mode_and_as_it_streams() {
    let (scene, folder) = (banks(), baked(&banks()));
    let mut unseeded = scene.clone();
    unseeded.clear_seeds();
    assert_ne!(settled(&unseeded).hash(), settled(&scene).hash());
    for mode in MODES {
        let mut world = World::new(&scene).unwrap();
        assert_eq!(world.hash(), loaded(&folder).hash());
        world.set_mode(mode).and(world.stream_around(&[Vec3::new(60.0, 0.0, 3.0)], 5.0)).unwrap();
        let mut frames = 0;
        run_frames(&mut world, |world| {
            assert_eq!(world.navmesh().tiles().count(), 0, "no seed reaches the ground here");
            frames += 1;
        });
        assert!(mode != Mode::TilePerFrame || frames >= 8, "the level's 8 tiles took {frames} frames");
        world.stream_around(&[Vec3::ZERO], 99.0).unwrap();
        run_frames(&mut world, |_| ());
        assert_same_bytes(&tiles_of(&world), &tiles_of(&loaded(&folder)));
    }
}

#[test]
fn a_bridge_or_a_link_shows_all_the_ground_that_it_leads_to_while_it_is_there() {
    let (_folder, worlds) = both_worlds(&banks());
    for (mut world, mode) in worlds.into_iter().zip([Mode::TilePerFrame, Mode::AtOnce]) {
        let before = tiles_of(&world);
        let check = |world: &mut World, is_joined: bool| {
            run_frames(world, |_| ());
            if is_joined {
                assert!(
                    connects(world, [2.0, 0.0, 3.0], [68.0, 0.0, 3.0]) && !covers(world, [15.0, 5.0, 3.0])
                );
            } else {
                assert_same_bytes(&tiles_of(world), &before);
            }
        };
        world.set_mode(mode).unwrap();
        let bridge = world.add(floor([7.0, 1.0], [23.0, 5.0], 0.0)).unwrap();
        check(&mut world, true);
        world.remove(bridge).unwrap();
        check(&mut world, false);
        let rope = world.add(Link::new([7.0, 0.0, 3.0], [22.0, 0.0, 3.0])).unwrap();
        check(&mut world, true);
        world.remove(rope).unwrap();
        check(&mut world, false);
        world.add(floor([69.0, 0.0], [73.0, 6.0], 0.0)).and_then(|_| world.finish()).unwrap();
        assert!(covers(&world, [72.0, 0.0, 3.0]), "ground that the game adds is shown, reached or not");
    }
}

#[test]
fn taking_a_wall_away_shows_the_room_behind_it() {
    let wall = block([1.0, 3.0, 8.0], [5.0, 1.5, 3.0]).named("wall");
    let mut scene = scene_of([floor([0.0; 2], [50.0, 6.0], 0.0), wall]);
    scene.add_seed([2.0, 0.0, 3.0].into()).unwrap();
    let mut world = settled(&scene);
    assert!(!covers(&world, [48.0, 0.0, 3.0]));
    world.remove(world.find::<waymesh_core::Mesh>("wall").unwrap()).and_then(|_| world.finish()).unwrap();
    assert!(connects(&world, [2.0, 0.0, 3.0], [48.0, 0.0, 3.0]));
}
