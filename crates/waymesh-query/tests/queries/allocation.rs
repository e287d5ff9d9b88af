//! Once their memory has grown to fit, queries ask for no more.

use glam::Vec3;
use waymesh_query::{Corridor, Filter, NavMesh, Path, PathSearch, Progress};

use crate::costs::priced;
use crate::paths::{QUALITIES, spots};
use crate::random_links::random_links;
use crate::surfaces::place_deck;
use crate::worlds::{MUD, World};

#[test]
fn a_new_query_on_a_warm_thread_allocates_nothing() {
    let mut navmesh = World::random(1).navmesh();
    check(&navmesh);
    navmesh.add_links(random_links(&navmesh, 1)).unwrap();
    place_deck(&mut navmesh, 10.0, [-60.0, 0.0, -30.0], &[[-60.0, 0.0, -30.0], [-30.0, 10.0, -20.0]]);
    check(&navmesh);
}

fn check(navmesh: &NavMesh) {
    let filters = [Filter::default(), priced(), Filter::default().with_rule(|polygon| polygon.area() != MUD)];
    let points: Vec<_> =
        spots(navmesh.query().set_filter(&filters[2]), 0, 12).iter().map(|spot| spot.position()).collect();
    let (mut path, mut search) = (Path::default(), PathSearch::default());
    let (mut corridor, mut draped) = (Corridor::new(navmesh.query().nearest(points[0]).unwrap()), Vec::new());
    let mut ask_everything = || {
        for (pair, filter) in
            points.windows(2).flat_map(|pair| filters.iter().map(move |filter| (pair, filter)))
        {
            let (start, goal, mut query) = (pair[0], pair[1], navmesh.query());
            for quality in QUALITIES {
                query
                    .set_filter(filter)
                    .set_quality(quality)
                    .path_to_nearest_into(start, &points[9..], &mut path)
                    .unwrap();
                query.path_into(start, goal, &mut path).unwrap();
                search.begin(&query, start, goal).unwrap();
                while search.advance(10) == Progress::OutOfBudget {}
            }
            path.on_ground_into(navmesh, &mut draped).unwrap();
            corridor.set_path(&path);
            corridor.move_to(&mut query, start + Vec3::X).unwrap();
            corridor.move_goal(&mut query, goal + Vec3::X).unwrap();
            corridor.shorten(&mut query).unwrap();
            corridor.corners(&mut query, 3).unwrap();
            path.length_on_ground(navmesh).unwrap();
            query.distances(start, &points, f32::INFINITY).unwrap();
            query.height_at(start).unwrap();
            query.raycast(start, goal).unwrap();
            query.walls_near(start, 20.0).unwrap();
            query.nearest_wall(start, 20.0).unwrap();
            query.polygons_in_box(start, goal).unwrap();
            query.polygons_in_circle(start, 20.0).unwrap();
            query.polygons_in_shape(start, &[start, start + Vec3::X * 20.0, start + Vec3::Z * 20.0]).unwrap();
            query.reachable_within(start, 30.0).unwrap();
            query.random_point(1).unwrap();
            query.random_point_near(start, 20.0, 1).unwrap();
        }
    };
    assert!(allocation_counter::measure(&mut ask_everything).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut ask_everything).count_total, 0);
}

#[test]
fn nor_does_one_for_a_wider_agent() {
    let mut navmesh = World::random(1).navmesh();
    navmesh.add_links(random_links(&navmesh, 1)).unwrap();
    let (points, mut path) = (spots(&mut navmesh.query(), 0, 12), Path::default());
    let mut corridor = Corridor::new(points[0]);
    let mut ask_everything = || {
        for pair in points.windows(2) {
            let (start, goal, mut query) = (pair[0].position(), pair[1].position(), navmesh.query());
            query.set_radius(3.5).unwrap().path_into(start, goal, &mut path).unwrap();
            corridor.set_path(&path);
            corridor.move_to(&mut query, start + Vec3::X).unwrap();
            corridor.corners(&mut query, 3).unwrap();
            query.raycast(start, goal).unwrap();
            query.random_point_near(start, 20.0, 1).unwrap();
        }
    };
    // Queries that are alive together take turns with the thread's buffers.
    (0..3).for_each(|_| ask_everything());
    assert_eq!(allocation_counter::measure(&mut ask_everything).count_total, 0);
}
