//! Tiles that come and go.

use fastrand::Rng;
use glam::{DVec2, vec3};
use waymesh_core::tile::{Across, Corner, TileBuilder};
use waymesh_core::{Area, Tile, TileCoord, TileGrid};
use waymesh_query::{Filter, NavMesh, Quality, QueryError, Survey};

use crate::paths::{QUALITIES, assert_nearly_shortest, check_paths};
use crate::random_links::{linked_world, random_links};
use crate::tables::steps;
use crate::worlds::{World, assert_near, random_floor, seeds, whole_tile};

#[test]
fn paths_match_brute_force_after_tiles_change() {
    let mut excess = Vec::new();
    for seed in seeds(12) {
        let (mut world, mut rng) = (World::random(seed), Rng::with_seed(seed));
        let mut navmesh = world.navmesh();
        let earlier = Survey::new(&navmesh);
        for _ in 0..4 {
            let (x, z) = (rng.i32(0..5), 2 * rng.i32(0..2));
            if rng.u8(..4) == 0 {
                navmesh.remove_tile(world.coord(x, z));
                let gone = world.coord(x, z);
                world.tiles.retain(|tile| tile.coord() != gone);
            } else {
                navmesh.add_tile(world.put(x, z, &random_floor(&mut rng, 0.0, 0.1)));
            }
        }
        if seed % 2 == 0 {
            navmesh.adopt(earlier);
        }
        assert_eq!(navmesh.island_count(), world.navmesh().island_count());
        excess.extend(check_paths(&world, &navmesh, &Filter::default(), seed));
    }
    assert_nearly_shortest(excess, 0.005, 0.04);
}

/// Rows of floor, joined at alternate ends.
fn switchbacks() -> World {
    World::floor(1.0, 0, 21, |x, z| z % 2 == 0 || x == [20, 0][z as usize / 2 % 2])
}

#[test]
fn a_new_shortcut_is_taken_before_any_survey() {
    let (mut world, start, goal) = (switchbacks(), vec3(252.0, 0.0, 12.0), vec3(252.0, 0.0, 156.0));
    let mut navmesh = world.navmesh();
    navmesh.add_tiles([world.put(7, 1, &[whole_tile(0.0)]), world.put(13, 5, &[whole_tile(0.0)])]);
    let shortest = world.navmesh().query().set_quality(Quality::Shortest).path(start, goal).unwrap().cost();
    for quality in QUALITIES {
        assert_near(navmesh.query().set_quality(quality).path(start, goal).unwrap().cost(), shortest, 1e-2);
    }
}

#[test]
fn a_survey_in_slices_gives_the_same_paths() {
    let world = World::random(5);
    let (whole, mut sliced) = (world.navmesh(), NavMesh::new(&world.index));
    sliced.add_tiles(world.tiles.clone());
    let mut survey = Survey::new(&sliced);
    assert!((0..).find(|_| survey.advance(50)).unwrap() > 20);
    sliced.adopt(survey);
    for seed in 0..50 {
        let [start, goal] =
            [seed, seed + 50].map(|seed| whole.query().random_point(seed).unwrap().position());
        assert_eq!(steps(&whole, whole.filter(), start, goal), steps(&sliced, whole.filter(), start, goal));
        assert_eq!(whole.query().path(start, goal), sliced.query().path(start, goal));
    }
}

#[test]
fn handles_outlive_other_tiles_and_snapshots_outlive_changes() {
    let mut world = World::floor(1.0, 0, 2, |_, _| true);
    let mut navmesh = world.navmesh();
    let [kept, swapped] = [5.0, 30.0].map(|x| navmesh.query().nearest(vec3(x, 0.0, 5.0)).unwrap());
    navmesh.set_area(kept.polygon(), Area::JUMP).unwrap();
    let snapshot = navmesh.clone();
    navmesh.add_tile(world.put(1, 0, &[whole_tile(1.0)]));
    assert_eq!(navmesh.polygon(kept.polygon()).unwrap().area(), Area::JUMP);
    assert_eq!(navmesh.set_enabled(swapped.polygon(), false), Err(QueryError::StalePolygon));
    assert_eq!(navmesh.query().locate(swapped).unwrap().position().y, 1.0);
    assert_eq!(snapshot.query().locate(swapped), Ok(swapped));
}

/// A strip 10 wide from `x`, whose long edges rise to `crest` half way along.
fn ridge(column: i32, x: f32, z: [f32; 2], heights: [f32; 3]) -> Tile {
    let mut tile = TileBuilder::new(TileCoord::new(column, 0));
    let rows = [(z[0], heights[0]), (z[0].midpoint(z[1]), heights[1]), (z[1], heights[2])];
    let [[a, b], [c, d], [e, f]] = rows.map(|(z, y)| [x, x + 10.0].map(|x| tile.add_vertex(vec3(x, y, z))));
    let corners = [a, b, f, e].map(|vertex| Corner { vertex, across: Across::Seam });
    tile.add_polygon(Area::WALK, corners, [[a, b, d], [a, d, c], [c, d, f], [c, f, e]]);
    tile.build().unwrap()
}

#[test]
fn seams_join_by_true_heights_and_within_rounding() {
    let mut index = World::empty(0.3, 0).index;
    index.grid = TileGrid::new(DVec2::new(5000.0, 0.0), DVec2::new(10.0, 40.0)).unwrap();
    let hill = ridge(0, 5000.0, [0.0, 40.0], [0.0, 5.0, 0.0]);
    let islands = |other| NavMesh::from_tiles(&index, [hill.clone(), other]).island_count();
    assert_eq!(islands(ridge(1, 5010.0_f32.next_up(), [18.0, 22.0], [4.5, 5.0, 4.5])), 1);
    assert_eq!(islands(ridge(1, 5010.0, [18.0, 22.0], [0.0; 3])), 2);
    assert_eq!(islands(ridge(1, 5010.1, [18.0, 22.0], [4.5, 5.0, 4.5])), 2);
    assert_eq!(islands(ridge(1, 5010.0, [40.0, 44.0], [0.0; 3])), 2);
}

#[test]
fn a_path_on_the_ground_goes_over_a_hill() {
    let navmesh =
        NavMesh::from_tiles(&World::empty(2.0, 0).index, [ridge(0, 0.0, [0.0, 40.0], [0.0, 5.0, 0.0])]);
    let path = navmesh.query().path([2.0, 0.0, 0.0], [2.0, 0.0, 40.0]).unwrap();
    assert_eq!(path.corners().len(), 2);
    assert_eq!(
        path.on_ground(&navmesh).unwrap(),
        [vec3(2.0, 0.0, 0.0), vec3(2.0, 5.0, 20.0), vec3(2.0, 0.0, 40.0)]
    );
    assert_eq!(path.length(), 40.0);
    assert_near(path.length_on_ground(&navmesh).unwrap(), 2.0 * 20.0_f64.hypot(5.0), 1e-4);
}

#[test]
fn a_mirror_that_applies_the_changes_finds_the_same_paths() {
    for seed in seeds(6) {
        let ((mut world, mut navmesh), mut rng) = (linked_world(seed), Rng::with_seed(seed));
        let mut mirror = navmesh.clone();
        for round in 0..3 {
            let (earlier, first_link) = (navmesh.clone(), navmesh.links().next().unwrap().0);
            navmesh.add_tile(world.put(round, 0, &random_floor(&mut rng, 0.0, 0.1)));
            navmesh.remove_tile(world.coord(round, 2));
            navmesh.remove_link(first_link).unwrap();
            navmesh.add_links(random_links(&navmesh, 10 * seed + round as u64)).unwrap();
            navmesh.forget_gate(round as u16);
            navmesh.define_gate(round as u16 + 1, "door", round == 1);
            let changes = navmesh.changes_since(&earlier);
            assert!(mirror.apply_changes(&changes[..changes.len() - 1]).is_err());
            mirror.apply_changes(&changes).unwrap();
            assert!(mirror.tiles().eq(navmesh.tiles()) && mirror.gates().eq(navmesh.gates()));
            assert_eq!(mirror.links().count(), navmesh.links().count());
            for number in 0..10 {
                let [start, goal] =
                    [0, 99].map(|it| navmesh.query().random_point(number + it).unwrap().position());
                let [ours, theirs] = [&navmesh, &mirror].map(|it| it.query().path(start, goal).unwrap());
                assert_eq!(ours.corners(), theirs.corners(), "seed {seed}");
            }
        }
    }
}
