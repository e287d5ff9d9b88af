//! Queries on a baked town of about 250 tiles, and what it costs to load and change it.

use std::hint::black_box;

use criterion::{Criterion, criterion_main};
use waymesh::query::{Corridor, NavMesh, Path, PreparedTile, Quality, Spot};
use waymesh::{AgentType, Index, TileGrid, UpAxis, Vec3};

const SIDE: f32 = 250.0;

/// A floor with turned blocks of all sizes on it, whose roofs are islands.
fn town() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = format!("v 0 0 0\nv 0 0 {SIDE}\nv {SIDE} 0 {SIDE}\nv {SIDE} 0 0\nf 1 2 3 4\n");
    for _ in 0..700 {
        let [x, z, turn, size] = [SIDE, SIDE, 1.6, 1.0].map(|most| most * random.f32());
        for (y, quarter) in
            [-1.0, 5.0].into_iter().flat_map(|y| [0.0, 1.0, 2.0, 3.0].map(|quarter| (y, quarter)))
        {
            let (sin, cos) = f32::sin_cos(turn - quarter * std::f32::consts::FRAC_PI_2);
            let reach = 0.3 + 8.0 * size.powi(3);
            text += &format!("v {} {y} {}\n", x + reach * cos, z + reach * sin);
        }
        text += "f -5 -6 -7 -8\nf -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    }
    text
}

/// Times `ask` on each pair in turn.
fn each_pair(criterion: &mut Criterion, name: &str, pairs: &[[Spot; 2]], mut ask: impl FnMut(Spot, Spot)) {
    let mut pairs = pairs.iter().cycle();
    criterion.bench_function(name, |bencher| bencher.iter(|| pairs.next().map(|pair| ask(pair[0], pair[1]))));
}

fn paths(criterion: &mut Criterion, state: &str, navmesh: &NavMesh, pairs: &[[Spot; 2]], complete: bool) {
    let (mut query, mut path) = (navmesh.query(), Path::default());
    for quality in [Quality::Fast, Quality::Shortest] {
        each_pair(criterion, &format!("path/{state}/{quality:?}"), pairs, |start, goal| {
            query.set_quality(quality).path_into(start.position(), goal.position(), &mut path).unwrap();
            assert_eq!(path.is_complete(), complete);
        });
    }
}

fn local(criterion: &mut Criterion, navmesh: &NavMesh, pairs: &[[Spot; 2]]) {
    let mut query = navmesh.query();
    let towards = |start: Spot, goal: Spot, by| start.position().move_towards(goal.position(), by);
    each_pair(criterion, "nearest", pairs, |start, _| {
        assert_eq!(query.nearest(start.position() + Vec3::Y).unwrap().polygon(), start.polygon());
    });
    each_pair(criterion, "raycast", pairs, |start, goal| {
        black_box(query.raycast(start, towards(start, goal, 20.0)).unwrap());
    });
    each_pair(criterion, "move_along", pairs, |start, goal| {
        black_box(query.move_along(start, towards(start, goal, 0.1)).unwrap());
    });
    each_pair(criterion, "walls_near", pairs, |start, _| {
        black_box(query.walls_near(start, 3.0).unwrap());
    });
    let (mut corridor, mut ends) = (Corridor::new(pairs[0][0]), pairs[0]);
    criterion.bench_function("corridor_step", |bencher| {
        bencher.iter(|| {
            if corridor.polygons().len() == 1 {
                ends.reverse();
                corridor.plan(&mut query, ends[0]).unwrap();
            }
            let corner = corridor.corners(&mut query, 2).unwrap()[0];
            corridor.move_to(&mut query, corridor.position().position().move_towards(corner, 0.1)).unwrap()
        });
    });
}

fn queries() {
    let (mut criterion, agent) =
        (Criterion::default().sample_size(20).configure_from_args(), AgentType::default());
    let scene = waymesh::import::parse_obj(&town()).unwrap().to_scene(UpAxis::Y).unwrap();
    let tiles = waymesh::bake::bake(&scene, &agent).unwrap();
    let index = Index::new(agent.clone(), TileGrid::of_bake(&agent));
    let mut navmesh = NavMesh::from_tiles(&index, tiles.clone());
    criterion.bench_function("load", |bencher| bencher.iter(|| NavMesh::from_tiles(&index, tiles.clone())));

    let mut query = navmesh.query();
    let island = |spot: Spot| navmesh.polygon(spot.polygon()).unwrap().island();
    let pairs = (0..300).map(|pair| [2 * pair, 2 * pair + 1].map(|seed| query.random_point(seed).unwrap()));
    let (joined, apart): (Vec<_>, Vec<_>) = pairs.partition(|pair| island(pair[0]) == island(pair[1]));
    paths(&mut criterion, "still", &navmesh, &joined, true);
    paths(&mut criterion, "unreachable", &navmesh, &apart, false);
    local(&mut criterion, &navmesh, &joined);

    let prepared: Vec<PreparedTile> = tiles.into_iter().map(Into::into).collect();
    let mut scattered = prepared.iter().cycle().step_by(37).cloned();
    criterion.bench_function("swap_10_tiles", |bencher| {
        bencher.iter(|| {
            let snapshot = navmesh.clone();
            navmesh.add_tiles(scattered.by_ref().take(10));
            snapshot
        });
    });
    navmesh.add_tiles(prepared);
    paths(&mut criterion, "after_swaps", &navmesh, &joined, true);
}

criterion_main!(queries);
