//! The search tables, which make searches quicker and change no path.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec3, vec2, vec3};
use waymesh_core::{Area, Index, TileEntry};
use waymesh_query::{Filter, NavMesh, PathSearch, Quality, Survey};
use waymesh_store::{Files, Store};

use crate::costs::{priced, with_prices};
use crate::links::link;
use crate::paths::{QUALITIES, spots};
use crate::random_links::random_links;
use crate::worlds::{MUD, Piece, ROAD, World, random_floor, rectangle, seeds, squares, whole_tile};

pub fn steps(navmesh: &NavMesh, filter: &Filter, start: Vec3, goal: Vec3) -> usize {
    let mut search = PathSearch::default();
    search.begin(navmesh.query().set_filter(filter), start, goal).unwrap();
    search.advance(usize::MAX);
    search.steps()
}

fn without_tables(world: &World) -> NavMesh {
    let mut navmesh = NavMesh::new(&world.index);
    navmesh.add_tiles(world.tiles.iter().rev().cloned());
    navmesh
}

/// All that a path says, in terms that do not depend on the order of edits.
fn answer(
    navmesh: &NavMesh,
    filter: &Filter,
    quality: Quality,
    ends: [Vec3; 2],
) -> impl PartialEq + std::fmt::Debug + use<> {
    let path = navmesh.query().set_filter(filter).set_quality(quality).path(ends[0], ends[1]).ok()?;
    let polygons: Vec<_> =
        path.polygons().map(|id| navmesh.polygon(id).map(|it| (it.tile(), it.index()))).collect();
    Some((path.status(), path.cost(), path.corners().to_vec(), polygons))
}

fn assert_same_paths(one: &NavMesh, other: &NavMesh, seed: u64) {
    let own = one.filter();
    let filters =
        [own.clone(), own.clone().without(MUD), priced().with_cost(MUD, 7.0).unwrap(), Filter::default()];
    for (number, pair) in spots(&mut one.query(), seed, 40).windows(2).enumerate() {
        let (filter, quality) = (&filters[number.saturating_sub(20) % 4], QUALITIES[number / 4 % 2]);
        let [a, b] =
            [one, other].map(|it| answer(it, filter, quality, [pair[0].position(), pair[1].position()]));
        assert_eq!(a, b, "seed {seed}, pair {number}");
    }
}

#[test]
fn a_path_is_the_same_whatever_the_edits_before_it_and_the_state_of_the_tables() {
    for seed in seeds(36) {
        let (mut world, mut rng) = (World::random(seed), Rng::with_seed(seed));
        if seed % 3 == 1 {
            world = with_prices(world);
        }
        let mut edited = world.navmesh();
        let (earlier, links) = (Survey::new(&edited), random_links(&edited, seed));
        let ids = edited.add_links(links.iter().rev().copied().take(seed as usize % 4 * 3)).unwrap();
        for _ in 0..seed % 7 {
            let (x, z, holes) = (rng.i32(0..5), rng.i32(0..3), 0.3 * rng.f32());
            if rng.u8(..4) == 0 {
                let gone = world.coord(x, z);
                edited.remove_tile(gone);
                world.tiles.retain(|tile| tile.coord() != gone);
            } else {
                edited.add_tile(world.put(x, z, &random_floor(&mut rng, 0.0, holes)));
            }
            match seed / 4 % 3 {
                0 => _ = edited.query().path(world.anywhere(&mut rng), world.anywhere(&mut rng)),
                1 => _ = edited.tend(rng.usize(..400)),
                _ => _ = edited.tend(usize::MAX),
            }
        }
        ids.first().into_iter().for_each(|&id| _ = edited.remove_link(id).unwrap());
        match seed % 5 {
            0 => edited.adopt(earlier),
            1 => {}
            _ => assert!(edited.tend(usize::MAX)),
        }
        let mut plain = without_tables(&world);
        plain.add_links(edited.links().map(|link| *link.1).collect::<Vec<_>>().into_iter().rev()).unwrap();
        assert_same_paths(&edited, &plain, seed);
    }
}

/// A square pillar in the middle of a tile.
fn round_a_pillar(side: f32) -> Vec<Piece> {
    let (low, high) = (12.0 - side / 2.0, 12.0 + side / 2.0);
    let boxes =
        [[0.0, 0.0, high, low], [high, 0.0, 24.0, high], [low, high, 24.0, 24.0], [0.0, low, low, 24.0]];
    boxes.map(|[x0, z0, x1, z1]| rectangle(vec2(x0, z0), vec2(x1, z1), 0.0)).into()
}

/// A hall of equal pillars, with a wall that leaves a way round only at its far end.
fn pillared_hall() -> World {
    let mut world = World::empty(1.0, 0);
    for (x, z) in squares(12, 8).filter(|&(x, z)| x != 1 || z == 7) {
        world.put(x, z, &round_a_pillar(16.0));
    }
    world
}

const ROUND_THE_WALL: [Vec3; 2] = [vec3(50.0, 0.0, 2.0), vec3(2.0, 0.0, 2.0)];

#[test]
fn of_many_equally_short_paths_the_same_is_always_taken() {
    let world = pillared_hall();
    let (guided, plain) = (world.navmesh(), without_tables(&world));
    for (x, z) in squares(9, 6) {
        let ends = [vec3(72.0, 0.0, 24.0), vec3(72.0 + 24.0 * x as f32, 0.0, 48.0 + 24.0 * z as f32)];
        let [a, b] =
            [&guided, &plain].map(|navmesh| answer(navmesh, navmesh.filter(), Quality::Shortest, ends));
        assert_eq!(a, b);
    }
}

#[test]
fn a_far_fast_path_is_within_its_bound_and_the_same_with_no_tables() {
    let (mut world, mut rng) = (World::empty(1.0, 0), Rng::with_seed(0));
    for (x, z) in squares(160, 3) {
        world.put(x, z, &round_a_pillar(4.0 + 16.0 * rng.f32()));
    }
    let (guided, plain) = (world.navmesh(), without_tables(&world));
    for z in [1.0, 23.0, 70.0] {
        let ends = [vec3(1.0, 0.0, z), vec3(3839.0, 0.0, 49.0)];
        let [a, b] = [&guided, &plain].map(|navmesh| answer(navmesh, navmesh.filter(), Quality::Fast, ends));
        let [fast, least] =
            QUALITIES.map(|it| guided.query().set_quality(it).path(ends[0], ends[1]).unwrap().cost());
        assert!(a == b && (least..=1.1 * least).contains(&fast), "{fast}, and the least is {least}");
    }
}

#[test]
fn the_tables_keep_a_search_out_of_dead_ends_after_any_edit_with_no_call() {
    let (mut world, [start, goal]) = (pillared_hall(), ROUND_THE_WALL);
    let mut navmesh = world.navmesh();
    let steps = |navmesh: &NavMesh| steps(navmesh, navmesh.filter(), start, goal);
    let (guided, blind) = (steps(&navmesh), steps(&without_tables(&world)));
    assert!(10 * guided < blind, "{guided} steps, and {blind} with no tables");
    navmesh.add_tile(world.put(5, 5, &round_a_pillar(6.0)));
    assert!(navmesh.needs_upkeep() && steps(&navmesh) < 2 * guided && !navmesh.needs_upkeep());
    let polygon = navmesh.polygons_of(world.coord(7, 3)).next().unwrap().id();
    navmesh.set_enabled(polygon, false).unwrap();
    assert!(steps(&navmesh) < 2 * guided);
    navmesh.remove_tile(world.coord(11, 7));
    assert!(steps(&navmesh) < 2 * guided);
}

#[test]
fn once_the_owner_tends_the_tables_no_query_does() {
    let (mut world, [start, goal]) = (pillared_hall(), ROUND_THE_WALL);
    let mut navmesh = world.navmesh();
    assert!(navmesh.tend(0));
    navmesh.add_tile(world.put(1, 3, &[whole_tile(0.0)]));
    let path = navmesh.query().path(start, goal).unwrap();
    assert!(navmesh.needs_upkeep() && path.cost() < 200.0);
    assert!((0..).find(|_| navmesh.tend(50)).unwrap() > 5);
    assert_eq!(navmesh.query().path(start, goal).unwrap(), path);
}

#[test]
fn a_filter_that_is_made_the_navmeshs_own_gets_the_same_paths_in_fewer_steps() {
    let (world, [start, goal]) = (pillared_hall(), ROUND_THE_WALL);
    let (navmesh, shut) = (world.navmesh(), world.coord(2, 4));
    let filter = navmesh.filter().clone().with_rule(move |polygon| polygon.tile() != shut);
    let mut own = navmesh.clone();
    own.set_filter(filter.clone());
    for (under, as_own) in [(&filter, own.filter()), (navmesh.filter(), navmesh.filter())] {
        let [a, b] = [(&navmesh, under), (&own, as_own)]
            .map(|it| answer(it.0, it.1, Quality::Shortest, [start, goal]));
        assert_eq!(a, b);
    }
    assert!(10 * steps(&own, own.filter(), start, goal) < steps(&navmesh, &filter, start, goal));

    let flagged = navmesh.filter().clone().with_exclude_flags(0x10).with_include_flags(0xff);
    own.set_filter(flagged.clone());
    assert_eq!(steps(&own, &flagged, start, goal), steps(&navmesh, navmesh.filter(), start, goal));
}

#[test]
fn the_tables_keep_no_tile_that_has_been_removed() {
    let world = pillared_hall();
    let mut navmesh = world.navmesh();
    assert_eq!(Arc::strong_count(&navmesh.remove_tile(world.coord(4, 4)).unwrap()), 1);
}

#[test]
fn ground_that_a_path_never_comes_near_costs_it_nothing() {
    let (mut world, [start, goal]) = (with_prices(pillared_hall()), ROUND_THE_WALL);
    let plain = world.navmesh();
    let dry = plain.filter().clone().without(MUD);
    let mut puddle = round_a_pillar(16.0);
    puddle[0].area = MUD;
    world.put(11, 0, &puddle);
    world.put(40, 40, &[Piece { area: ROAD, ..whole_tile(0.0) }]);
    let mixed = world.navmesh();
    for filter in [mixed.filter(), &dry] {
        let [before, after] = [&plain, &mixed].map(|it| answer(it, filter, Quality::Shortest, [start, goal]));
        assert_eq!(before, after);
        let [before, after] = [&plain, &mixed].map(|navmesh| steps(navmesh, filter, start, goal));
        assert!(after <= before + before / 4, "{after} steps for {before}");
    }
}

#[test]
fn links_that_share_an_end_or_cost_nothing_take_only_a_few_steps_each() {
    let (world, mut rng, [start, goal]) = (pillared_hall(), Rng::with_seed(0), ROUND_THE_WALL);
    let plain = world.navmesh();
    let mut anywhere = || plain.query().random_point(rng.u64(..)).unwrap().position();
    let (mut hub, mut free) = (plain.clone(), plain.clone());
    hub.add_links((0..2000).map(|_| link(vec3(286.0, 0.0, 190.0), anywhere(), |_| ()))).unwrap();
    free.add_links((0..2000).map(|_| link(anywhere(), anywhere(), |link| link.cost = Some(0.0)))).unwrap();
    for mut navmesh in [hub, free] {
        let unsurveyed = answer(&navmesh, navmesh.filter(), Quality::Shortest, [start, goal]);
        navmesh.survey();
        assert_eq!(answer(&navmesh, navmesh.filter(), Quality::Shortest, [start, goal]), unsurveyed);
        let steps = steps(&navmesh, navmesh.filter(), start, goal);
        assert!(steps < 8 * 2000, "{steps}");
    }
}

/// The world's files, with what `edit` makes of its tables.
fn stored(world: &World, edit: impl FnOnce(Vec<u8>) -> Option<Vec<u8>>) -> Store {
    let (mut files, mut index) = (Files::default(), world.index.clone());
    for tile in world.tiles.iter().filter(|tile| tile.polygon_count() > 0) {
        let entry = TileEntry::new(tile.coord(), 0, tile.polygon_count(), &tile.to_bytes());
        files.insert(entry.file_name().unwrap(), tile.to_bytes());
        index.tiles.push(entry);
    }
    index.tiles.sort_by_key(TileEntry::place);
    files.insert(Index::FILE_NAME.into(), Index::list_to_bytes(std::slice::from_ref(&index)));
    let bytes = NavMesh::from_store(&Store::new(files.clone()).unwrap(), None).unwrap().tables_to_bytes();
    edit(bytes).into_iter().for_each(|bytes| files.insert(index.tables_file_name(), bytes));
    Store::new(files).unwrap()
}

fn priced_and_linked(seed: u64) -> World {
    let mut world = with_prices(World::random(seed));
    world.index.links = random_links(&world.navmesh(), seed);
    world
}

#[test]
fn stored_tables_are_those_that_a_survey_makes() {
    for seed in seeds(6) {
        let world = priced_and_linked(seed);
        let [read, made] = [stored(&world, Some), stored(&world, |_| None)]
            .map(|it| NavMesh::from_store(&it, None).unwrap());
        assert_same_paths(&read, &without_tables(&world), seed);
        for pair in spots(&mut read.query(), seed, 20).windows(2) {
            let [a, b] =
                [&read, &made].map(|it| steps(it, it.filter(), pair[0].position(), pair[1].position()));
            assert_eq!(a, b);
        }
    }
}

#[test]
fn a_navmesh_that_differs_from_the_bake_takes_what_holds_of_its_tables() {
    for seed in seeds(8) {
        let (mut world, mut rng) = (priced_and_linked(seed), Rng::with_seed(seed));
        let store = stored(&world, Some);
        world.put(1, 2, &random_floor(&mut rng, 0.0, 0.0));
        world.put(4, 0, &[whole_tile(0.0)]);
        let mut navmesh = without_tables(&world);
        let polygon = navmesh.polygons_of(world.coord(2, 1)).next().unwrap().id();
        navmesh.set_area(polygon, Area::JUMP).unwrap();
        let plain = navmesh.clone();
        assert!(navmesh.read_tables(&store, None).unwrap() && navmesh.needs_upkeep());
        navmesh.tend(if seed % 2 == 0 { 0 } else { usize::MAX });
        assert_same_paths(&navmesh, &plain, seed);
        navmesh.remove_tile(world.coord(2, 1));
        assert!(!navmesh.read_tables(&store, None).unwrap());
    }
}

#[test]
fn damaged_tables_are_refused_by_name() {
    let world = World::floor(1.0, 0, 2, |x, z| x + z < 2);
    let cut_short = stored(&world, |bytes| Some(bytes[..bytes.len() - 1].into()));
    let message = NavMesh::from_store(&cut_short, None).unwrap_err().to_string();
    assert!(message.starts_with("tables_") && message.contains("bake again"), "{message}");
}
