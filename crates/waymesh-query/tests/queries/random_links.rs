//! Links at random, against brute force.

use fastrand::Rng;
use waymesh_core::{Area, Link};
use waymesh_query::{Filter, NavMesh, Quality, Query};

use crate::brute::{Brute, Leap};
use crate::costs::priced;
use crate::links::{both, check_followable, link};
use crate::paths::{QUALITIES, assert_nearly_shortest, spots};
use crate::worlds::{MUD, ROAD, World, assert_near, seeds};

/// Links of every kind but wide ones: some free, some dear, some from vertices and edges.
pub fn random_links(navmesh: &NavMesh, seed: u64) -> Vec<Link> {
    let mut rng = Rng::with_seed(seed);
    let ends = spots(&mut navmesh.query(), seed + 7777, [4, 12, 40][seed as usize % 7 % 3]);
    let random = |ends: &[waymesh_query::Spot]| {
        link(ends[0].position(), ends[1].position(), |link| {
            let length = link.start.distance(link.end);
            link.cost = [None, Some(0.0), Some(0.3 * length), Some(1.2 * length)]
                [if seed.is_multiple_of(4) { 0 } else { rng.usize(..4) }];
            link.area = [Area::JUMP, Area::JUMP, MUD, ROAD][rng.usize(..4)];
            link.bidirectional = rng.bool();
        })
    };
    ends.chunks(2).map(random).collect()
}

fn leaps(navmesh: &NavMesh, brute: &Brute, filter: &Filter) -> Vec<Leap> {
    let mut leaps = Vec::new();
    for (_, link) in navmesh.links().filter(|link| filter.mask() >> link.1.area.id() & 1 == 1) {
        let ends = [link.start, link.end].map(|end| navmesh.query().nearest(end).unwrap());
        if ends.iter().all(|end| navmesh.query().set_filter(filter).can_use(end.polygon())) {
            let [from, to] = ends.map(|end| brute.site(navmesh, end));
            let cost = f64::from(link.cost.unwrap_or(link.start.distance(link.end)) * filter.cost(link.area));
            leaps.push((from, to, cost));
            leaps.extend(link.bidirectional.then_some((to, from, cost)));
        }
    }
    leaps
}

/// Links come before the survey, after it, or some of each; and some go again.
pub fn linked_world(seed: u64) -> (World, NavMesh) {
    let world = World::random(seed);
    let mut navmesh = world.navmesh();
    let links = random_links(&navmesh, seed);
    let (early, late) =
        links.split_at([0, links.len() / 2, links.len(), links.len() - 1][seed as usize / 4 % 4]);
    let doomed = navmesh.add_link(link(links[0].start, links[1].end, |link| link.cost = Some(0.0))).unwrap();
    navmesh.add_links(early.iter().copied()).unwrap();
    navmesh.survey();
    navmesh.remove_link(doomed).unwrap();
    navmesh.add_links(late.iter().copied()).unwrap();
    (world, navmesh)
}

/// Gives the share by which each fast path is too dear.
fn check_against_brute_force(seed: u64, filter: &Filter, is_uniform: bool) -> Vec<f64> {
    let (world, navmesh) = linked_world(seed);
    let (mut brute, mut query, unit) = (Brute::new(&world, filter), navmesh.query(), f64::from(world.unit));
    brute.leaps = leaps(&navmesh, &brute, filter);
    let spots = spots(query.set_filter(filter), seed, 20);
    let sites: Vec<_> = spots.iter().map(|&spot| brute.site(&navmesh, spot)).collect();
    let costs = if is_uniform {
        brute.shortest(sites[0], &sites)
    } else {
        brute.cheapest(sites[0], &sites, 0.6 * unit)
    };
    let (slop, mut excess) = (6.0 * world.slop(), Vec::new());
    let allowed = |least: f64| {
        if is_uniform { least - slop..=least + slop } else { 0.98 * least - 2.0 * unit..=1.02 * least + slop }
    };
    for (&goal, &least) in spots.iter().zip(&costs).skip(1) {
        for quality in QUALITIES {
            let path = query.set_quality(quality).path(spots[0], goal).unwrap();
            let cost = f64::from(path.cost());
            assert_eq!(path.is_complete(), least.is_finite(), "seed {seed}, {quality:?}");
            check_followable(&mut query, &path, 3.0 * world.unit);
            if path.is_complete() && quality == Quality::Shortest {
                assert!(allowed(least).contains(&cost), "seed {seed}: {cost}, not {least}");
            } else if path.is_complete() {
                assert!(cost >= *allowed(least).start(), "seed {seed}: {cost} beats {least}");
                excess.push((cost - least) / least.max(10.0 * unit));
            }
        }
        let is_reached = |query: &mut Query, cost| {
            query
                .reachable_within(spots[0], cost)
                .unwrap()
                .iter()
                .any(|found| found.polygon == goal.polygon())
        };
        assert_eq!(is_reached(&mut query, *allowed(least).end() as f32), least.is_finite(), "seed {seed}");
        if filter.mask() == Filter::default().mask() {
            assert_eq!(navmesh.can_reach(spots[0].polygon(), goal.polygon()), Ok(least.is_finite()));
        }
    }
    let least = costs[15..].iter().copied().fold(f64::INFINITY, f64::min);
    let nearest = query.path_to_nearest(spots[0], &spots[15..]).unwrap().1;
    assert!(!least.is_finite() || allowed(least).contains(&nearest.cost().into()), "seed {seed}");
    excess
}

#[test]
fn paths_with_links_are_as_short_as_brute_force_finds() {
    let cheap_jumps = Filter::default().with_cost(Area::JUMP, 0.4).unwrap();
    let filters = [Filter::default(), Filter::default().without(MUD), cheap_jumps];
    let check = |seed| check_against_brute_force(seed, &filters[seed as usize / 2 % 3], true);
    assert_nearly_shortest(seeds(32).chain([81]).flat_map(check).collect(), 0.005, 0.04);
}

#[test]
fn priced_paths_with_links_cost_about_what_a_dense_search_finds() {
    let check = |seed| check_against_brute_force(seed, &priced(), false);
    assert_nearly_shortest(seeds(16).flat_map(check).collect(), 0.005, 0.05);
}

#[test]
fn links_attach_alike_in_whatever_order_things_come() {
    for seed in 0..8 {
        let (mut world, whole) = linked_world(seed);
        let mut pieced = NavMesh::new(&world.index);
        pieced.add_links(whole.links().map(|link| *link.1)).unwrap();
        Rng::with_seed(seed).shuffle(&mut world.tiles);
        world.tiles.iter().for_each(|tile| pieced.add_tile(tile.clone()));
        for tile in &world.tiles[..5] {
            pieced.remove_tile(tile.coord());
        }
        pieced.add_tiles(world.tiles[..7].to_vec());
        for pair in spots(&mut whole.query(), seed, 12).windows(2) {
            let [start, goal] = [pair[0], pair[1]].map(|spot| spot.position().into());
            assert_near(
                both(&pieced, start, goal)[1].cost(),
                both(&whole, start, goal)[1].cost(),
                6.0 * world.slop(),
            );
        }
    }
}
