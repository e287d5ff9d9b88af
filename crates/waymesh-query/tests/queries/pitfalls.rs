//! Cases that users of other navmesh libraries have reported.

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use glam::{Vec3, vec2, vec3};
use waymesh_core::{Index, TileEntry};
use waymesh_query::{Extents, NavMesh, PathSearch, PathStatus, Progress, RayEnd};

use crate::paths::{QUALITIES, spots};
use crate::worlds::{Piece, World, assert_near, random_floor, rectangle, squares, whole_tile};

#[test]
fn a_path_across_an_empty_floor_has_two_points() {
    for (unit, shift) in [(0.3, 0), (0.3, -3), (30.0, 0), (0.3, 14_000)] {
        let (mut world, mut rng) = (World::empty(unit, shift), Rng::with_seed(1));
        squares(6, 6).for_each(|(x, z)| _ = world.put(x, z, &random_floor(&mut rng, 0.0, 0.0)));
        let navmesh = world.navmesh();
        let mut query = navmesh.query();
        for round in 0..600 {
            // Tile corners, points on tile lines, and any points.
            let mut along =
                |on_line: bool| if on_line { 24.0 * rng.i32(0..=6) as f32 } else { 144.0 * rng.f32() };
            let [start, goal] = [(); 2].map(|()| world.at(along(round % 3 < 2), 0.0, along(round % 3 < 1)));
            let path = query.set_quality(QUALITIES[round % 2]).path(start, goal).unwrap();
            assert_eq!(path.corners().len(), 2, "{:?}", path.corners());
        }
    }
}

#[test]
fn a_wide_u_is_walked_round_and_out_of_budget_is_not_unreachable() {
    let is_wall = |x, z| (z == 30 && (4..46).contains(&x)) || ((x == 4 || x == 45) && (10..30).contains(&z));
    let world = World::floor(0.3, 0, 50, |x, z| !is_wall(x, z));
    let (navmesh, start, goal) = (world.navmesh(), world.at(590.0, 0.0, 700.0), world.at(590.0, 0.0, 760.0));
    let corners = [[120.0, 240.0], [96.0, 240.0], [96.0, 744.0]].map(|[x, z]| world.at(x, 0.0, z));
    let (mut query, mut search) = (navmesh.query(), PathSearch::default());
    for quality in QUALITIES {
        let path = query.set_quality(quality).path(start, goal).unwrap();
        let shortest: f32 = [start, corners[0], corners[1], corners[2], goal]
            .windows(2)
            .map(|leg| leg[0].distance(leg[1]))
            .sum();
        assert!(path.is_complete());
        assert_near(path.length(), shortest, if quality == QUALITIES[0] { 2.0 } else { 1e-3 });
        search.begin(&query, start, goal).unwrap();
        assert_eq!(search.advance(20), Progress::OutOfBudget);
    }
}

#[test]
fn a_goal_on_another_island_is_known_without_a_search() {
    let navmesh = World::floor(1.0, 0, 40, |x, _| x != 30).navmesh();
    let mut search = PathSearch::default();
    search.begin(&navmesh.query(), [700.0, 0.0, 100.0], [800.0, 0.0, 110.0]).unwrap();
    let Progress::Done(path) = search.advance(0) else { panic!("it needed a search") };
    assert_eq!((path.status(), path.corners()[1]), (PathStatus::Partial, vec3(720.0, 0.0, 110.0)));
}

#[test]
fn pads_that_touch_at_a_corner_stay_apart() {
    let navmesh = World::floor(1.0, 0, 2, |x, z| x == z).navmesh();
    let (start, goal) = (vec3(12.0, 0.0, 12.0), vec3(36.0, 0.0, 36.0));
    assert!(!navmesh.query().path(start, goal).unwrap().is_complete());
    assert!(!navmesh.query().raycast(start, goal).unwrap().is_clear());
}

#[test]
fn a_point_snaps_to_its_own_floor_and_to_the_side_of_a_bowl() {
    let mut world = World::empty(1.0, 0);
    world.put(0, 0, &[whole_tile(0.0), whole_tile(2.2)]);
    let (rim, bottom) = (whole_tile(0.0).corners, vec3(12.0, -30.0, 12.0));
    let bowl: Vec<_> = (0..4)
        .map(|side| Piece { corners: vec![rim[side], rim[(side + 1) % 4], bottom], ..whole_tile(0.0) })
        .collect();
    world.put(2, 0, &bowl);
    let navmesh = world.navmesh();
    let query = navmesh.query();
    for (y, floor) in [(0.0, 0.0), (1.0, 0.0), (1.2, 2.2), (2.2, 2.2), (5.0, 2.2)] {
        assert_eq!(query.nearest(vec3(7.0, y, 9.0)).unwrap().position(), vec3(7.0, floor, 9.0));
    }
    assert_eq!(query.nearest(vec3(60.0, -15.0, 6.0)).unwrap().position(), vec3(60.0, -15.0, 6.0));
    // The middle is inside the box of every side, but far from them all.
    assert!(query.nearest_within(vec3(60.0, -5.0, 12.0), Extents { across: 2.0, up: 2.0 }).is_err());
}

#[test]
fn every_leg_is_clear_from_its_rounded_corner() {
    for world in (0..20).map(World::random) {
        let navmesh = world.navmesh();
        let mut query = navmesh.query();
        for pair in spots(&mut query, 0, 30).windows(2) {
            for leg in query.path(pair[0], pair[1]).unwrap().corners().windows(2) {
                assert!(query.raycast(leg[0], leg[1]).unwrap().is_clear(), "{leg:?}");
            }
        }
    }
}

#[test]
fn a_balcony_is_out_of_sight_from_below_and_reached_by_the_stairs() {
    let mut world = World::floor(1.0, 0, 3, |x, z| (x, z) != (1, 0));
    let mut stairs = rectangle(vec2(0.0, 0.0), vec2(24.0, 20.0), 0.0);
    stairs.corners.iter_mut().filter(|at| at.x == 0.0).for_each(|at| at.y = 10.0);
    world.put(1, 0, &[stairs]);
    world.put(0, 0, &[whole_tile(0.0), whole_tile(10.0)]);
    let (navmesh, below, above) = (world.navmesh(), vec3(5.0, 0.0, 5.0), vec3(8.0, 10.0, 5.0));
    assert_eq!(navmesh.query().raycast(below, above).unwrap().end, RayEnd::OtherStorey);
    for quality in QUALITIES {
        let path = navmesh.query().set_quality(quality).path(below, above).unwrap();
        assert_eq!(
            path.corners(),
            [below, vec3(24.0, 0.0, 24.0), vec3(48.0, 0.0, 24.0), vec3(48.0, 0.0, 20.0), above]
        );
    }
}

#[test]
fn searches_between_vertices_end_and_reachability_is_transitive() {
    for world in (0..5).map(World::random) {
        let navmesh = world.navmesh();
        let mut query = navmesh.query();
        let vertices = navmesh.polygons().flat_map(|polygon| polygon.corners()).step_by(23);
        let vertices: Vec<_> = vertices.map(|vertex| query.nearest(vertex).unwrap()).collect();
        let island = |spot: &waymesh_query::Spot| navmesh.polygon(spot.polygon()).unwrap().island();
        for (start, goal) in vertices.iter().flat_map(|start| vertices.iter().map(move |goal| (start, goal)))
        {
            for quality in QUALITIES {
                let path = query.set_quality(quality).path(*start, *goal).unwrap();
                assert_eq!(path.is_complete(), island(start) == island(goal));
                assert!(start != goal || path.length() == 0.0);
            }
        }
    }
}

#[test]
fn random_points_in_a_small_circle_on_a_large_polygon_are_even_and_repeatable() {
    let (navmesh, center) = (World::floor(10.0, 0, 1, |_, _| true).navmesh(), vec3(100.0, 0.0, 100.0));
    let (mut query, mut counts) = (navmesh.query(), [0; 8]);
    for seed in 0..8000 {
        let spot = query.random_point_near(center, 1.0, seed).unwrap();
        assert_eq!(query.random_point_near(center, 1.0, seed), Ok(spot));
        let offset: Vec3 = spot.position() - center;
        assert!(offset.length() <= 1.0001);
        counts[usize::from(offset.x > 0.0)
            + 2 * usize::from(offset.z > 0.0)
            + 4 * usize::from(offset.length_squared() > 0.5)] += 1;
    }
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
}

#[test]
fn eight_threads_each_see_one_whole_navmesh_while_tiles_are_swapped() {
    // The only bridge is now on one side and now on the other, so half a swap would show.
    let mut world = World::floor(1.0, 0, 3, |x, z| x != 1 || z == 0);
    let bridges = [world.put(1, 0, &[whole_tile(0.0)]), world.clone().put(1, 2, &[whole_tile(0.0)])];
    let (mut navmesh, finished) = (world.navmesh(), AtomicUsize::new(0));
    let published = Mutex::new(navmesh.clone());
    let ask = || {
        let snapshot = published.lock().unwrap().clone();
        let path = snapshot.query().path([12.0, 0.0, 36.0], [60.0, 0.0, 36.0]).unwrap();
        path.is_complete() && (path.corners()[1].z == 24.0) == snapshot.tile_at(bridges[0].coord()).is_some()
    };
    std::thread::scope(|scope| {
        let reader = || ((0..300).all(|_| ask()), finished.fetch_add(1, Ordering::Relaxed)).0;
        let readers = [(); 8].map(|()| scope.spawn(reader));
        for swap in (0..100_000).take_while(|_| finished.load(Ordering::Relaxed) < 8) {
            navmesh.remove_tile(bridges[swap % 2].coord());
            navmesh.add_tile(bridges[1 - swap % 2].clone());
            *published.lock().unwrap() = navmesh.clone();
        }
        assert!(readers.into_iter().all(|reader| reader.join().unwrap()));
    });
}

#[test]
fn a_damaged_tile_is_an_error_that_names_its_file() {
    let (mut world, folder) = (World::floor(1.0, 0, 1, |_, _| true), tempfile::tempdir().unwrap());
    let bytes = world.tiles[0].to_bytes();
    world.index.tiles.push(TileEntry::new(world.coord(0, 0), 0, 1, &bytes));
    fs::write(folder.path().join(Index::FILE_NAME), world.index.to_bytes()).unwrap();
    let name = world.index.tiles[0].file_name().unwrap();
    let load = |bytes: &[u8]| {
        fs::write(folder.path().join(&name), bytes).unwrap();
        NavMesh::load(folder.path())
    };
    assert_eq!(load(&bytes).unwrap().polygons().count(), 1);
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        for damaged in [&bytes[..at], &changed] {
            assert!(load(damaged).unwrap_err().to_string().contains(&name));
        }
    }
}
