//! Paths that take links.

use fastrand::Rng;
use glam::{Vec3, vec2, vec3};
use waymesh_core::{Area, Link};
use waymesh_query::{
    Corridor, CrossingKind, EditError, Filter, NavMesh, Path, PathSearch, Progress, Quality, Query,
};

use crate::paths::QUALITIES;
use crate::worlds::{ROAD, World, assert_near, plan, rectangle, squares, whole_tile};

pub fn link(start: impl Into<Vec3>, end: impl Into<Vec3>, change: impl FnOnce(&mut Link)) -> Link {
    let mut link = Link::new(start, end);
    change(&mut link);
    link
}

fn one_way(start: [f32; 3], end: [f32; 3]) -> Link {
    link(start, end, |link| link.bidirectional = false)
}

/// The path in each quality.
pub fn both(navmesh: &NavMesh, start: [f32; 3], goal: [f32; 3]) -> [Path; 2] {
    QUALITIES.map(|quality| navmesh.query().set_quality(quality).path(start, goal).unwrap())
}

#[track_caller]
pub fn assert_costs(navmesh: &NavMesh, start: [f32; 3], goal: [f32; 3], cost: f32) {
    for path in both(navmesh, start, goal) {
        assert!(path.is_complete(), "{path:?}");
        assert_near(path.cost(), cost, 1e-3);
    }
}

/// Tiles 0 and 2 of a row.
pub fn two_islands() -> World {
    World::floor(1.0, 0, 3, |x, z| z == 0 && x != 1)
}

/// Walks the path by rays and crossings, and follows it with a corridor.
pub fn check_followable(query: &mut Query, path: &Path, stride: f32) {
    let mut at = path.start().unwrap();
    for (number, &corner) in path.corners()[1..].iter().enumerate() {
        if let Some(crossing) = path.crossings().iter().find(|crossing| crossing.corner == number) {
            assert!(plan(crossing.start.position()).distance(plan(at.position())) < f64::from(stride) / 10.0);
            assert!(corner == crossing.end.position() && query.navmesh().is_ready(crossing));
            at = crossing.end;
        } else {
            let ray = query.raycast(at, corner).unwrap();
            assert!(ray.is_clear(), "{ray:?} on the way to {corner} of {:?}", path.corners());
            at = ray.stop;
        }
    }
    let mut corridor = Corridor::new(at);
    corridor.set_path(path);
    assert!(corridor.is_valid(query, usize::MAX));
    for _ in 0..2000 {
        let (corner, here) = (corridor.corners(query, 1).unwrap()[0], corridor.position().position());
        corridor.move_to(query, here.move_towards(corner, stride)).unwrap();
        corridor.shorten(query).unwrap();
        let leg_end = corridor.next_crossing().map_or(corridor.end(), |next| next.start);
        if corridor.position().position().distance(leg_end.position()) < stride / 10.0 {
            if corridor.next_crossing().is_none() {
                return;
            }
            corridor.cross(query).unwrap();
        }
    }
    panic!("stuck at {:?} on {:?}", corridor.position(), path.corners());
}

#[test]
fn a_long_link_is_usable_exactly_when_both_ends_are_loaded() {
    // Its end is so near a seam that it could snap to the tile before.
    let world = World::floor(1.0, 0, 6, |x, z| z == 0 && [0, 4, 5].contains(&x));
    let (start, end) = ([21.0, 0.0, 9.0], [121.0, 0.0, 9.0]);
    for order in [[0, 2], [2, 0]] {
        let mut navmesh = NavMesh::from_tiles(&world.index, [world.tiles[1].clone()]);
        let id = navmesh.add_link(Link::new(start, end)).unwrap();
        let loose = |navmesh: &NavMesh| {
            navmesh
                .loose_ends()
                .map(|end| (end.link, end.position.to_array(), end.is_start))
                .collect::<Vec<_>>()
        };
        let ends = [(id, start, true), (id, end, false)];
        assert_eq!(loose(&navmesh), ends);
        navmesh.add_tile(world.tiles[order[0]].clone());
        assert_eq!((loose(&navmesh), navmesh.is_attached(id)), (vec![ends[order[1] / 2]], false));
        for round in 0..2000 {
            navmesh.add_tile(world.tiles[order[1 - round % 2]].clone());
        }
        assert!(loose(&navmesh).is_empty() && navmesh.is_attached(id));
        assert_costs(&navmesh, [1.0, 0.0, 9.0], [101.0, 0.0, 9.0], 140.0);
        navmesh.remove_tile(world.coord(5, 0));
        assert_eq!(loose(&navmesh), [ends[1]]);
        assert!(both(&navmesh, [1.0, 0.0, 9.0], [101.0, 0.0, 9.0]).iter().all(|path| !path.is_complete()));
    }
}

#[test]
fn each_of_200_vertical_links_in_a_tile_attaches_to_its_own_floors() {
    let mut world = World::empty(1.0, 0);
    world.put(0, 0, &Vec::from_iter((0..=200).map(|floor| whole_tile(3.0 * floor as f32))));
    let mut navmesh = world.navmesh();
    let ladder = |floor| {
        link([5.0, 3.0 * floor as f32 + 0.2, 5.0], [5.0, 3.0 * floor as f32 + 2.9, 5.0], |link| {
            link.user_id = floor
        })
    };
    let ids = navmesh.add_links((0..200).map(ladder)).unwrap();
    for path in both(&navmesh, [5.0, 600.0, 9.0], [8.0, 0.0, 5.0]) {
        assert_near(path.cost(), 607.0, 1e-3);
        assert_eq!(path.crossings().len(), 200);
        for (crossing, floor) in path.crossings().iter().zip((0..200).rev()) {
            assert_eq!(
                crossing.kind,
                CrossingKind::Link { link: ids[floor], user_id: floor as u64, reversed: true }
            );
            assert_eq!(crossing.end.position().y, 3.0 * floor as f32);
        }
    }
}

#[test]
fn a_free_teleporter_behind_the_walker_is_taken_however_many_there_are() {
    let mut navmesh = World::floor(1.0, 0, 9, |_, _| true).navmesh();
    let free = |start, end| link(start, end, |link| (link.cost, link.bidirectional) = (Some(0.0), false));
    let (start, goal) = ([30.0, 0.0, 9.0], [200.0, 0.0, 9.0]);
    navmesh.add_link(free([20.0, 0.0, 9.0], [9.0, 0.0, 200.0])).unwrap();
    assert_costs(&navmesh, start, goal, 170.0);
    navmesh.add_link(free([9.0, 0.0, 203.0], [204.0, 0.0, 9.0])).unwrap();
    assert_costs(&navmesh, start, goal, 17.0);
    navmesh.add_links((0..30).map(|decoy| free([100.0 + decoy as f32, 0.0, 150.0], goal))).unwrap();
    assert_costs(&navmesh, start, goal, 17.0);
    navmesh.survey();
    assert_costs(&navmesh, start, goal, 17.0);
    assert_costs(&navmesh, goal, start, 170.0);
}

#[test]
fn a_link_of_a_cheap_area_is_worth_a_detour_unless_it_is_excluded() {
    let mut navmesh = World::floor(1.0, 0, 6, |_, z| z == 0).navmesh();
    navmesh.add_link(link([2.0, 0.0, 20.0], [142.0, 0.0, 20.0], |link| link.area = ROAD)).unwrap();
    let cheap = Filter::default().with_cost(ROAD, 0.1).unwrap();
    for (filter, cost, areas) in [
        (cheap.clone(), 34.0, &[Area::WALK, ROAD, Area::WALK][..]),
        (cheap.without(ROAD), 140.0, &[Area::WALK]),
    ] {
        for quality in QUALITIES {
            let path = navmesh
                .query()
                .set_filter(&filter)
                .set_quality(quality)
                .path([2.0, 0.0, 10.0], [142.0, 0.0, 10.0])
                .unwrap();
            assert_near(path.cost(), cost, 1e-3);
            assert!(path.area_changes().iter().map(|change| change.area).eq(areas.iter().copied()));
            assert_eq!(path.on_ground(&navmesh).unwrap(), path.corners());
        }
    }
}

#[test]
fn a_wide_link_is_crossed_where_it_suits() {
    let mut world = two_islands();
    world.put(
        2,
        0,
        &[
            rectangle(vec2(0.0, 0.0), vec2(24.0, 10.5), 0.0),
            rectangle(vec2(0.0, 10.5), vec2(24.0, 24.0), 0.0),
        ],
    );
    let (mut navmesh, mut rng) = (world.navmesh(), Rng::with_seed(1));
    navmesh.add_link(link([24.0, 0.0, 12.0], [48.0, 0.0, 12.0], |link| link.width = 14.0)).unwrap();
    for _ in 0..200 {
        let [start, goal] = [0.0, 48.0].map(|x| vec3(x + 24.0 * rng.f32(), 0.0, 24.0 * rng.f32()));
        let by = |z| start.distance(vec3(24.0, 0.0, z)) + 24.0 + goal.distance(vec3(48.0, 0.0, z));
        let least = (0..=1400).map(|step| by(5.0 + step as f32 / 100.0)).fold(f32::MAX, f32::min);
        for path in both(&navmesh, start.into(), goal.into()) {
            let [crossing] = path.crossings() else { panic!("{path:?}") };
            assert_near(path.cost(), by(crossing.start.position().z), 1e-3);
            assert!((least - 1e-3..=1.01 * least).contains(&path.cost()), "{} for {least}", path.cost());
            check_followable(&mut navmesh.query(), &path, 3.0);
        }
    }
    assert_costs(&navmesh, [2.0, 0.0, 7.3], [70.0, 0.0, 7.3], 68.0);
}

#[test]
fn the_way_back_up_a_drop_is_known_to_be_missing_without_a_search() {
    let mut world = World::floor(1.0, 0, 12, |_, _| true);
    world.put(0, 0, &[whole_tile(0.0), rectangle(vec2(2.0, 2.0), vec2(8.0, 8.0), 20.0)]);
    let mut navmesh = world.navmesh();
    navmesh.add_link(one_way([8.0, 20.0, 5.0], [8.0, 0.0, 5.0])).unwrap();
    assert_costs(&navmesh, [5.0, 20.0, 5.0], [18.0, 0.0, 5.0], 33.0);
    let (steps, path) = search(&navmesh, Quality::Fast, vec3(18.0, 0.0, 5.0), vec3(5.0, 20.0, 5.0));
    assert_eq!((steps, path.is_complete(), path.end().unwrap().position()), (0, false, vec3(5.0, 0.0, 5.0)));
}

fn search(navmesh: &NavMesh, quality: Quality, start: Vec3, goal: Vec3) -> (usize, Path) {
    let mut search = PathSearch::default();
    search.begin(navmesh.query().set_quality(quality), start, goal).unwrap();
    loop {
        if let Progress::Done(path) = search.advance(3) {
            let path = path.clone();
            return (search.steps(), path);
        }
    }
}

#[test]
fn thousands_of_drops_leave_a_search_guided() {
    // Streets that wind, with a roof over each tile from which one can only drop.
    let mut world = World::empty(1.0, 0);
    let streets: Vec<_> = squares(30, 30).filter(|&(x, z)| x % 10 != 9 || z == 29 * (x / 10 % 2)).collect();
    for &(x, z) in &streets {
        world.put(x, z, &[whole_tile(0.0), rectangle(vec2(8.0, 8.0), vec2(16.0, 16.0), 10.0)]);
    }
    let plain = world.navmesh();
    for ((x, z), (dx, dz)) in streets
        .iter()
        .flat_map(|&tile| [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(|side| (tile, side)))
    {
        let at = |out: f32, y| [24.0 * x as f32 + 12.0 + out * dx, y, 24.0 * z as f32 + 12.0 + out * dz];
        world.index.generated_links.push(one_way(at(4.0, 10.0), at(7.0, 0.0)));
    }
    let (linked, start, goal) = (world.navmesh(), vec3(30.0, 0.0, 400.0), vec3(650.0, 0.0, 300.0));
    assert!(linked.links().count() > 3000 && linked.loose_ends().count() == 0);
    for quality in QUALITIES {
        let [without, with] = [&plain, &linked].map(|navmesh| search(navmesh, quality, start, goal));
        assert_near(
            with.1.cost() / without.1.cost(),
            1.0,
            if quality == Quality::Fast { 0.02 } else { 1e-5 },
        );
        assert!(with.0 <= 2 * without.0, "{} steps for {}", with.0, without.0);
    }
}

#[test]
fn edits_take_effect_at_once_and_leave_tiles_and_snapshots_alone() {
    let mut navmesh = two_islands().navmesh();
    let (start, goal) = ([4.0, 0.0, 9.0], [60.0, 0.0, 9.0]);
    let id = navmesh.add_link(Link::new([24.0, 0.0, 9.0], [48.0, 0.0, 9.0])).unwrap();
    let (snapshot, [path, _]) = (navmesh.clone(), both(&navmesh, start, goal));
    let mut corridor = Corridor::new(path.start().unwrap());
    corridor.set_path(&path);

    navmesh.set_link(id, link([4.0, 0.0, 12.0], [60.0, 0.0, 13.0], |link| link.cost = Some(5.0))).unwrap();
    assert_costs(&navmesh, start, goal, 12.0);
    assert_eq!(corridor.corners(&mut navmesh.query(), 5).unwrap(), [vec3(4.0, 0.0, 12.0)]);
    let error = navmesh.set_link(id, Link::new([f32::NAN; 3], goal)).unwrap_err();
    assert!(error.to_string().contains("must be finite"));
    assert!(
        navmesh.add_links([Link::new(start, goal), link(start, goal, |link| link.width = -1.0)]).is_err()
    );
    assert_eq!(navmesh.links().count(), 1);

    navmesh.remove_link(id).unwrap();
    assert!(corridor.repair(&mut navmesh.query()).unwrap() && corridor.next_crossing().is_none());
    let successor = navmesh.add_link(Link::new(start, goal)).unwrap();
    assert_eq!((navmesh.remove_link(id), navmesh.link(id)), (Err(EditError::StaleLink), None));
    assert!(navmesh.is_attached(successor) && path.polygons().all(|id| navmesh.polygon(id).is_ok()));
    assert_eq!(both(&snapshot, start, goal)[0], path);
}

#[test]
fn a_corridor_follows_a_goal_that_moves_beyond_a_link() {
    let mut navmesh = World::floor(1.0, 0, 5, |x, z| z == 0 && x != 1).navmesh();
    navmesh.add_link(Link::new([24.0, 0.0, 9.0], [48.0, 0.0, 9.0])).unwrap();
    let mut query = navmesh.query();
    let mut corridor = Corridor::new(query.nearest(vec3(4.0, 0.0, 9.0)).unwrap());
    corridor.plan(&mut query, [80.0, 0.0, 9.0]).unwrap();
    for (x, polygons) in [(100.0, 4), (75.0, 3), (50.0, 2), (40.0, 2), (73.0, 3)] {
        corridor.move_goal(&mut query, vec3(x, 0.0, 9.0)).unwrap();
        assert_eq!(corridor.polygons().len(), polygons);
        assert_eq!(corridor.corners(&mut query, 5).unwrap(), [vec3(24.0, 0.0, 9.0)]);
    }
    assert_eq!(corridor.cross(&mut query).unwrap().position(), vec3(48.0, 0.0, 9.0));
    assert_eq!(corridor.corners(&mut query, 5).unwrap(), [vec3(73.0, 0.0, 9.0)]);
}
