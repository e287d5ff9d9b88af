//! Layers, and surfaces that move.

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, vec3};
use waymesh_core::{Layer, Link, Placement, Pose, Tile};
use waymesh_query::{Corridor, CrossingKind, EditError, Filter, NavMesh, RayEnd, SurfaceId};

use crate::links::{assert_costs, both, check_followable, link, two_islands};
use crate::paths::{QUALITIES, spots};
use crate::worlds::{MUD, World, assert_near, rectangle, squares, whole_tile};

/// A square of this side from the origin. The agent's docks reach 7.
fn deck(side: f32) -> [Tile; 1] {
    [World::empty(1.0, 0).put(0, 0, &[rectangle(Vec2::ZERO, Vec2::splat(side), 0.0)])]
}

pub fn place_deck(navmesh: &mut NavMesh, side: f32, at: [f32; 3], stops: &[[f32; 3]]) -> SurfaceId {
    navmesh.set_prefab("deck", deck(side));
    let mut placement = Placement::new("deck", at);
    placement.stops = stops.iter().map(|&stop| stop.into()).collect();
    navmesh.place(placement).unwrap()
}

fn is_joined(navmesh: &NavMesh, start: [f32; 3], goal: [f32; 3]) -> bool {
    let [fast, shortest] = both(navmesh, start, goal).map(|path| path.is_complete());
    assert_eq!(fast, shortest);
    fast
}

#[test]
fn layers_are_independent_unless_linked() {
    let (world, indoors) = (World::floor(1.0, 0, 2, |_, z| z == 0), Layer::new(1));
    let mut navmesh = NavMesh::from_tiles(&world.index, [world.tiles[0].clone()]);
    navmesh.add_tiles_on(indoors, world.tiles.clone());
    let (start, goal) = ([4.0, 0.0, 4.0], [40.0, 0.0, 4.0]);
    assert!(!is_joined(&navmesh, start, goal));
    let inside = navmesh.query().set_layer(Some(indoors)).nearest(start).unwrap();
    navmesh.add_tiles_on(indoors, world.tiles.clone());
    assert_eq!(navmesh.query().path(inside, goal).unwrap().cost(), 36.0);
    let door = link([1.0, 0.0, 4.0], [1.0, 0.0, 4.0], |link| {
        (link.start_layer, link.end_layer) = (Some(Layer::DEFAULT), Some(indoors))
    });
    navmesh.add_link(door).unwrap();
    assert_costs(&navmesh, start, goal, 42.0);
    navmesh.remove_tile_on(indoors, world.coord(0, 0));
    assert!(!is_joined(&navmesh, start, goal) && navmesh.tiles_on(indoors).count() == 1);
}

#[test]
fn a_placed_prefab_answers_as_its_tiles_do_however_it_is_turned() {
    for seed in [1, 6, 11, 16] {
        let (world, mut rng) = (World::random(seed), Rng::with_seed(seed));
        let (fixed, mut moving) = (world.navmesh(), NavMesh::new(&world.index));
        moving.set_prefab("ship", world.tiles.clone());
        let id = moving.place(Placement::new("ship", Pose::IDENTITY)).unwrap();
        let points = spots(&mut fixed.query(), seed, 15);
        let aboard = spots(&mut moving.query(), seed, 15);
        let turn = Quat::from_rotation_y(6.0 * rng.f32()) * Quat::from_rotation_x(0.1 * (seed % 2) as f32);
        let pose = Pose::new([300.0, 40.0, -70.0], turn);
        moving.set_pose(id, pose).unwrap();
        let (mut still, mut carried) = (fixed.query(), moving.query());
        let assert_carried =
            |here: Vec3, there: Vec3| assert_near(pose.transform_point(here).distance(there), 0.0, 2e-3);
        for (here, there) in points.windows(2).zip(aboard.windows(2)) {
            let target = moving.position_of(there[1]);
            assert_carried(here[1].position(), target);
            assert_carried(here[1].position(), carried.nearest(target).unwrap().position());
            assert_carried(
                fixed.polygon(here[0].polygon()).unwrap().center(),
                moving.polygon(there[0].polygon()).unwrap().center(),
            );
            let walls = [(&mut still, here[0]), (&mut carried, there[0])]
                .map(|(query, at)| query.nearest_wall(at, 99.0).unwrap().unwrap().wall);
            assert_carried(
                walls[0].ends[0] + walls[0].normal * 0.01,
                walls[1].ends[0] + walls[1].normal * 0.01,
            );
            let [expected, path] = [(&mut still, here), (&mut carried, there)]
                .map(|(query, ends)| query.set_quality(QUALITIES[1]).path(ends[0], ends[1]).unwrap());
            assert_eq!(path.is_complete(), expected.is_complete());
            if path.is_complete() {
                assert_near(path.cost(), expected.cost(), 1e-2);
                assert_carried(here[1].position(), *path.on_ground(&moving).unwrap().last().unwrap());
            }
            check_followable(&mut carried, &path, 3.0);
        }
    }
}

#[test]
fn a_surface_has_its_own_area_and_wins_over_the_ground_that_it_covers() {
    let mut navmesh = World::floor(1.0, 0, 2, |_, _| true).navmesh();
    navmesh.set_prefab("deck", deck(10.0));
    let mut placement = Placement::new("deck", [5.0, 1.0, 5.0]);
    placement.area = Some(MUD);
    let id = navmesh.place(placement).unwrap();
    let under = |navmesh: &NavMesh, filter: &Filter| {
        let polygon = navmesh.query().set_filter(filter).nearest(vec3(9.0, 0.0, 9.0)).unwrap().polygon();
        navmesh.polygon(polygon).unwrap().surface()
    };
    assert_eq!(under(&navmesh, &Filter::default()), Some(id));
    assert_eq!(under(&navmesh, &Filter::default().without(MUD)), None);
    assert_eq!(navmesh.query().height_at(vec3(9.0, 0.0, 9.0)), Ok(1.0));
    assert_eq!(
        navmesh.query().polygons_in_box(vec3(14.0, 0.5, 14.0), vec3(20.0, 2.0, 20.0)).unwrap().len(),
        1
    );
    let ray = navmesh.query().raycast([9.0, 1.0, 9.0], vec3(30.0, 1.0, 9.0)).unwrap();
    assert_eq!((ray.end, ray.stop.position()), (RayEnd::Wall { normal: Vec3::NEG_X }, vec3(15.0, 1.0, 9.0)));
    assert!(is_joined(&navmesh, [9.0, 1.0, 9.0], [40.0, 0.0, 40.0]));
    navmesh.set_pose(id, Pose::at([5.0, 8.0, 5.0])).unwrap();
    assert_eq!(under(&navmesh, &Filter::default()), None);
    assert!(!is_joined(&navmesh, [9.0, 8.0, 9.0], [40.0, 0.0, 40.0]));
}

#[test]
fn a_surface_docks_across_both_margins_and_no_farther() {
    let world = two_islands();
    let mut navmesh = NavMesh::new(&world.index);
    let id = place_deck(&mut navmesh, 16.0, [28.0, 0.0, 4.0], &[]);
    navmesh.add_tiles(world.tiles.clone());
    let (start, goal) = ([4.0, 0.0, 9.0], [60.0, 0.0, 9.0]);
    assert_costs(&navmesh, start, goal, 56.0);
    for path in both(&navmesh, start, goal) {
        assert!(
            path.crossings().iter().map(|crossing| crossing.kind).eq([CrossingKind::Dock { surface: id }; 2])
        );
        check_followable(&mut navmesh.query(), &path, 3.0);
    }
    for (at, joined) in [
        ([31.5, 0.0, 4.0], false),
        ([30.5, 1.0, 4.0], true),
        ([28.0, 2.0, 4.0], false),
        ([28.0, 0.0, -9.0], true),
    ] {
        navmesh.set_pose(id, at.into()).unwrap();
        assert_eq!(is_joined(&navmesh, start, goal), joined, "{at:?}");
    }
    navmesh.set_prefab("deck", deck(16.0));
    assert!(is_joined(&navmesh, start, goal) && is_joined(&navmesh, goal, start));
    assert!(navmesh.set_pose(id, Pose::at([f32::NAN; 3])).unwrap_err().to_string().contains("\"deck\""));
    navmesh.remove_surface(id).unwrap();
    assert!(!is_joined(&navmesh, start, goal));
    assert_eq!(navmesh.set_pose(id, Pose::IDENTITY), Err(EditError::StaleSurface));
    assert_eq!(
        navmesh.place(Placement::new("raft", Pose::IDENTITY)),
        Err(EditError::UnknownPrefab { name: "raft".into() })
    );
}

#[test]
fn any_history_of_changes_gives_what_a_fresh_navmesh_does() {
    let (world, mut rng) = (World::floor(1.0, 0, 3, |x, z| x != 1 && z != 1), Rng::with_seed(3));
    let pose = |rng: &mut Rng| {
        Pose::new(
            [15.0 + 40.0 * rng.f32(), 2.0 * rng.f32(), 60.0 * rng.f32()],
            Quat::from_rotation_y(6.0 * rng.f32()),
        )
    };
    let placement = |rng: &mut Rng| {
        let mut placement = Placement::new("deck", pose(rng));
        placement.stops = (0..rng.usize(..3)).map(|_| pose(rng)).collect();
        placement
    };
    let begin = || {
        let mut navmesh = world.navmesh();
        navmesh.set_prefab("deck", deck(12.0));
        navmesh.add_link(Link::new([5.0, 0.0, 5.0], [36.0, 1.0, 36.0])).unwrap();
        navmesh
    };
    let (mut navmesh, mut crossed) = (begin(), 0);
    let mut placed: Vec<_> =
        (0..4).map(|_| placement(&mut rng)).map(|new| (navmesh.place(new.clone()).unwrap(), new)).collect();
    for _ in 0..300 {
        let (id, old) = &mut placed[rng.usize(..4)];
        match rng.u8(..5) {
            0 => {
                navmesh.remove_surface(*id).unwrap();
                *id = navmesh.place(old.clone()).unwrap();
            }
            1 => {
                *old = placement(&mut rng);
                navmesh.set_placement(*id, old.clone()).unwrap();
            }
            2 => {
                let tile = navmesh.remove_tile(world.tiles[rng.usize(..4)].coord()).unwrap();
                navmesh.add_tile(tile);
            }
            _ => {
                old.pose = pose(&mut rng);
                navmesh.set_pose(*id, old.pose).unwrap();
            }
        }
        let mut fresh = begin();
        placed.iter().for_each(|(_, placement)| _ = fresh.place(placement.clone()).unwrap());
        let [found, expected] =
            [&navmesh, &fresh].map(|navmesh| both(navmesh, [2.0, 0.0, 2.0], [70.0, 0.0, 70.0]));
        assert_eq!(found[0].is_complete(), expected[1].is_complete());
        if found[0].is_complete() {
            assert_near(found[1].cost(), expected[1].cost(), 1e-2);
            crossed += 1;
        }
    }
    assert!(crossed > 50);
}

#[test]
fn a_path_plans_through_a_lift_that_is_away_and_a_corridor_rides_it() {
    let mut world = World::floor(1.0, 0, 1, |_, _| true);
    world.put(2, 0, &[whole_tile(40.0)]);
    let mut navmesh = world.navmesh();
    let stops = [[28.0, 0.0, 4.0], [28.0, 40.0, 4.0]];
    let surface = place_deck(&mut navmesh, 16.0, [28.0, 25.0, 4.0], &stops);
    let (start, goal) = ([4.0, 0.0, 9.0], [60.0, 40.0, 9.0]);
    assert_costs(&navmesh, start, goal, 96.0);
    let [path, _] = both(&navmesh, start, goal);
    let kinds = [CrossingKind::Board { surface, stop: 0 }, CrossingKind::Leave { surface, stop: 1 }];
    assert!(path.crossings().iter().map(|crossing| crossing.kind).eq(kinds));
    let side_view: Vec<_> = path.corners().iter().map(|corner| (corner.x.round(), corner.y)).collect();
    assert_eq!(
        side_view,
        [(4.0, 0.0), (24.0, 0.0), (28.0, 0.0), (44.0, 0.0), (44.0, 40.0), (48.0, 40.0), (60.0, 40.0)]
    );

    let mut corridor = Corridor::new(path.start().unwrap());
    corridor.set_path(&path);
    let mut crossed_at = Vec::new();
    for frame in 0..160_i32 {
        let height = (frame % 120 - 60).abs().clamp(10, 50) as f32 - 10.0;
        navmesh.set_pose(surface, Pose::at([28.0, height, 4.0])).unwrap();
        let mut query = navmesh.query();
        let corner = corridor.corners(&mut query, 1).unwrap()[0];
        let step = corridor.position().position().move_towards(corner, 1.0);
        let here = corridor.move_to(&mut query, step).unwrap();
        assert!(navmesh.surface_of(here).is_none() || here.position().y == height);
        if corridor.next_crossing().is_some_and(|next| step == corner && navmesh.is_ready(&next)) {
            corridor.cross(&mut query).unwrap();
            crossed_at.push(height);
        }
    }
    assert_eq!((corridor.position().position(), crossed_at), (goal.into(), vec![1.0, 39.0]));
}

#[test]
fn a_ferry_is_found_where_landmarks_say_that_the_way_is_long() {
    let mut world = World::empty(1.0, 0);
    for (x, z) in squares(3, 60).filter(|&(x, z)| x != 1 || z == 59) {
        world.put(x, z, &[whole_tile(0.0)]);
    }
    let mut navmesh = world.navmesh();
    let (start, goal) = ([12.0, 0.0, 900.0], [60.0, 0.0, 900.0]);
    let on_foot = both(&navmesh, start, goal)[1].cost();
    place_deck(&mut navmesh, 4.0, [28.0, 0.0, 700.0], &[[28.0, 0.0, 700.0], [40.0, 0.0, 700.0]]);
    for _ in 0..2 {
        assert!(both(&navmesh, start, goal).iter().all(|path| path.cost() < 430.0) && on_foot > 1000.0);
        navmesh.survey();
    }
}

#[test]
fn a_link_rides_on_its_surface() {
    let mut navmesh = World::floor(1.0, 0, 1, |_, _| true).navmesh();
    let id = place_deck(&mut navmesh, 10.0, [0.0, 30.0, 0.0], &[]);
    let rope = navmesh.add_link_on(Link::new([5.0, 0.0, 5.0], [5.0, 0.0, 5.0]), [None, Some(id)]).unwrap();
    assert_costs(&navmesh, [5.0, 0.0, 4.0], [5.0, 30.0, 7.0], 33.0);
    navmesh.set_pose(id, Pose::at([40.0, 30.0, 0.0])).unwrap();
    assert_costs(&navmesh, [5.0, 0.0, 4.0], [45.0, 30.0, 7.0], 53.0);
    navmesh.remove_surface(id).unwrap();
    assert!(navmesh.loose_ends().map(|end| (end.link, end.is_start)).eq([(rope, false)]));
}
