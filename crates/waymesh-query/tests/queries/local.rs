//! The queries that look round one place.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{DVec2, Vec3, Vec3Swizzles};
use waymesh_query::{Extents, Filter, PolygonId, Quality, Query, RayEnd, Spot};

use crate::brute::{Brute, Site, apart, gap};
use crate::costs::priced;
use crate::worlds::{MUD, World, assert_near, plan, sides};

struct Trial<'a, 'b> {
    world: &'a World,
    brute: &'a Brute,
    query: &'a mut Query<'b>,
    spot: Spot,
    site: Site,
    /// Any point, on the ground or not.
    point: Vec3,
    radius: f32,
    slop: f64,
}

impl Trial<'_, '_> {
    fn circle(&self, margin: f64) -> Vec<usize> {
        self.brute.flood(self.site.0, |door| apart(door, self.site.1) <= f64::from(self.radius) + margin)
    }

    /// `expected` takes a margin, so that cases within rounding of the limit may go either way.
    fn assert_polygons(&self, found: &[PolygonId], expected: impl Fn(f64) -> Vec<usize>) {
        let numbers: BTreeSet<_> =
            found.iter().map(|&id| self.brute.number(self.query.navmesh(), id)).collect();
        assert_eq!(numbers.len(), found.len());
        assert!(numbers.is_superset(&expected(-self.slop).into_iter().collect()));
        assert!(numbers.is_subset(&expected(self.slop).into_iter().collect()));
    }
}

fn for_each_trial(check: impl Fn(Trial)) {
    for seed in 0..15 {
        let (world, mut rng) = (World::random(seed), Rng::with_seed(seed));
        let filter = if seed % 2 == 0 { Filter::default() } else { Filter::default().without(MUD) };
        let (navmesh, brute) = (world.navmesh(), Brute::new(&world, &filter));
        let mut query = navmesh.query();
        for _ in 0..40 {
            let spot = query.set_filter(&filter).random_point(rng.u64(..)).unwrap();
            let (site, point, radius) =
                (brute.site(&navmesh, spot), world.anywhere(&mut rng), rng.f32() * 20.0 * world.unit);
            check(Trial {
                world: &world,
                brute: &brute,
                query: &mut query,
                spot,
                site,
                point,
                radius,
                slop: world.slop(),
            });
        }
    }
}

#[test]
fn neighbours_and_islands_match_the_outlines() {
    for world in (0..15).map(World::random) {
        let (navmesh, brute) = (world.navmesh(), Brute::new(&world, &Filter::default()));
        let mut islands = BTreeSet::new();
        for polygon in navmesh.polygons() {
            let number = brute.number(&navmesh, polygon.id());
            let found: BTreeSet<_> =
                polygon.neighbours().map(|next| brute.number(&navmesh, next.polygon.id())).collect();
            assert_eq!(found, brute.outlines[number].doors.iter().map(|door| door.0).collect());
            islands.insert((polygon.island(), brute.flood(number, |_| true).into_iter().min()));
        }
        assert_eq!(islands.len(), navmesh.island_count());
        assert_eq!(islands.len(), islands.iter().map(|island| island.1).collect::<BTreeSet<_>>().len());
    }
}

#[test]
fn the_nearest_point_and_the_height_match_brute_force() {
    for_each_trial(|Trial { world, brute, query, point, radius, slop, .. }| {
        let extents = Extents { across: radius / 2.0, up: 4.0 * world.unit };
        let offers = (0..brute.outlines.len()).map(|polygon| {
            let near = brute.nearest_in(polygon, plan(point));
            (near.distance(plan(point)), (brute.height((polygon, near)) - f64::from(point.y)).abs())
        });
        let score = |(across, up): (f64, f64)| {
            if across == 0.0 {
                (up - f64::from(world.index.agent_type.max_climb)).max(0.0)
            } else {
                across.hypot(up)
            }
        };
        let within =
            offers.clone().filter(|offer| offer.0 <= extents.across.into() && offer.1 <= extents.up.into());
        let (least, found) = (within.map(score).reduce(f64::min), query.nearest_within(point, extents).ok());
        assert_eq!(least.is_some(), found.is_some());
        if let Some((least, found)) = least.zip(found.map(|spot| spot.position() - point)) {
            assert_near(score((found.xz().length().into(), found.y.abs().into())), least, slop);
        }
        let below = offers.filter(|offer| offer.0 == 0.0 && offer.1 <= world.index.agent_type.height.into());
        if let Some(rise) = below.map(|offer| offer.1).reduce(f64::min) {
            assert_near((query.height_at(point).unwrap() - point.y).abs(), rise, slop);
        }
    });
}

#[test]
fn a_ray_stops_at_the_first_wall_and_can_start_again_from_there() {
    for_each_trial(|Trial { brute, query, spot, site, point, slop, .. }| {
        let ray = query.raycast(spot, point).unwrap();
        let (stop, heading) = (brute.site(query.navmesh(), ray.stop), (plan(point) - site.1).normalize());
        assert_eq!((query.crossed()[0], query.crossed().last()), (spot.polygon(), Some(&ray.stop.polygon())));
        assert!(brute.sees(site, stop, slop));
        assert_near(site.1.lerp(plan(point), ray.share.into()).distance(stop.1), 0.0, slop);
        let RayEnd::Wall { normal } = ray.end else { return assert_eq!(ray.share, 1.0) };
        assert!(plan(normal).dot(heading) < 0.0);
        let beyond = stop.1 + heading * 2.0 * slop;
        let on_the_way = brute.flood(site.0, |door| gap([site.1, beyond], door) == 0.0);
        assert!(on_the_way.iter().all(|&polygon| brute.nearest_in(polygon, beyond) != beyond));
        assert!(query.raycast(ray.stop.position(), spot.position()).unwrap().is_clear());
    });
}

#[test]
fn a_move_ends_at_the_nearest_point_that_its_circle_reaches() {
    for_each_trial(|Trial { brute, query, spot, site, point, slop, .. }| {
        let target = spot.position().lerp(point, 0.2);
        let (center, end) = (site.1.midpoint(plan(target)), query.move_along(spot, target).unwrap());
        let least = |margin: f64| {
            let reached = brute.flood(site.0, |door| apart(door, center) <= center.distance(site.1) + margin);
            reached
                .iter()
                .map(|&polygon| brute.nearest_in(polygon, plan(target)).distance(plan(target)))
                .fold(f64::MAX, f64::min)
        };
        assert!(
            (least(slop) - slop..=least(-slop) + slop).contains(&plan(end.position()).distance(plan(target)))
        );
        assert_near(end.position().y, brute.height(brute.site(query.navmesh(), end)), slop);
    });
}

#[test]
fn walls_match_brute_force() {
    for_each_trial(|trial| {
        let walls = |margin| trial.circle(margin).into_iter().flat_map(|polygon| trial.brute.walls(polygon));
        let length_within = |margin: f64| {
            let near =
                walls(margin).filter(|&wall| apart(wall, trial.site.1) <= f64::from(trial.radius) + margin);
            near.map(|[from, to]| from.distance(to)).sum::<f64>()
        };
        let range =
            length_within(-trial.slop) - 20.0 * trial.slop..=length_within(trial.slop) + 20.0 * trial.slop;
        let least = walls(f64::INFINITY).map(|wall| apart(wall, trial.site.1)).fold(f64::MAX, f64::min);
        let nearest_here = walls(0.0).map(|wall| apart(wall, trial.site.1)).fold(f64::MAX, f64::min);
        let found = trial.query.walls_near(trial.spot, trial.radius).unwrap();
        assert!(
            range.contains(&found.iter().map(|wall| plan(wall.ends[0]).distance(plan(wall.ends[1]))).sum())
        );
        assert!(
            trial.query.nearest_wall(trial.spot, f32::INFINITY).unwrap().unwrap().distance
                >= (least - trial.slop) as f32
        );
        match trial.query.nearest_wall(trial.spot, trial.radius).unwrap() {
            None => assert!(nearest_here > f64::from(trial.radius) - trial.slop),
            Some(found) => {
                assert!(f64::from(found.distance) >= nearest_here - trial.slop);
                let inside = trial.brute.flood(trial.site.0, |door| {
                    apart(door, trial.site.1) < f64::from(found.distance) - trial.slop
                });
                let mut nearer = inside.into_iter().flat_map(|polygon| trial.brute.walls(polygon));
                assert!(
                    nearer.all(|wall| apart(wall, trial.site.1) >= f64::from(found.distance) - trial.slop)
                );
                assert_near(plan(found.spot.position()).distance(trial.site.1), found.distance, trial.slop);
            }
        }
    });
}

#[test]
fn polygons_in_a_circle_a_shape_and_a_box_match_brute_force() {
    for_each_trial(|trial| {
        let found = trial.query.polygons_in_circle(trial.spot, trial.radius).unwrap().to_vec();
        trial.assert_polygons(&found, |margin| trial.circle(margin));

        let (center, size) = (trial.spot.position(), trial.radius + trial.world.unit);
        let diamond = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|way| center + way * size);
        let found = trial.query.polygons_in_shape(trial.spot, &diamond).unwrap().to_vec();
        let enters = |door: [DVec2; 2], size: f64| {
            let corners =
                [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| plan(center) + way * size);
            (door[0] - plan(center)).abs().element_sum() <= size
                || sides(&corners).any(|side| gap(side.into(), door) == 0.0)
        };
        trial.assert_polygons(&found, |margin| {
            trial.brute.flood(trial.site.0, |door| enters(door, f64::from(size) + margin))
        });

        let found = trial.query.polygons_in_box(center + size, center - size).unwrap().to_vec();
        let overlaps = |polygon: usize, size: f64| {
            let outline = &trial.brute.outlines[polygon].corners;
            let square = [DVec2::ONE, DVec2::new(-1.0, 1.0), DVec2::NEG_ONE, DVec2::new(1.0, -1.0)]
                .map(|way| plan(center) + way * size);
            let crosses = sides(outline)
                .any(|(from, to)| sides(&square).any(|side| gap(side.into(), [from.xz(), to.xz()]) == 0.0));
            let nests = (outline[0].xz() - plan(center)).abs().max_element() <= size
                || trial.brute.nearest_in(polygon, square[0]) == square[0];
            let rises = || outline.iter().map(|corner| corner.y - f64::from(center.y));
            (crosses || nests) && rises().any(|rise| rise <= size) && rises().any(|rise| rise >= -size)
        };
        let all = 0..trial.brute.outlines.len();
        trial.assert_polygons(&found, |margin| {
            all.clone().filter(|&polygon| overlaps(polygon, f64::from(size) + margin)).collect()
        });
    });
}

#[test]
fn a_random_point_near_a_place_can_be_reached_within_the_circle() {
    for_each_trial(|trial| {
        let found = trial.query.random_point_near(trial.spot, trial.radius, 7).unwrap();
        let site = trial.brute.site(trial.query.navmesh(), found);
        assert!(trial.circle(trial.slop).contains(&site.0));
        assert!(site.1.distance(trial.site.1) <= f64::from(trial.radius) + trial.slop);
        assert_near(site.1.distance(plan(found.position())), 0.0, trial.slop);
    });
}

#[test]
fn random_points_fall_on_each_area_by_its_size() {
    let navmesh = World::random(0).navmesh();
    let size = |mud: bool| {
        navmesh
            .polygons()
            .filter(|polygon| mud == (polygon.area() == MUD))
            .map(|polygon| polygon.size())
            .sum::<f32>()
    };
    let mut query = navmesh.query();
    let in_mud = (0..4000)
        .filter(|&seed| navmesh.polygon(query.random_point(seed).unwrap().polygon()).unwrap().area() == MUD);
    assert_near(in_mud.count() as f64 / 4000.0, size(true) / (size(true) + size(false)), 0.025);
    let only = navmesh.polygons().nth(9).unwrap().id();
    let (one, none) =
        (Filter::default().with_rule(move |polygon| polygon.id() == only), Filter::default().with_mask(0));
    assert!((0..20).all(|seed| query.set_filter(&one).random_point(seed).unwrap().polygon() == only));
    assert_eq!(query.set_filter(&none).random_point(0), None);
}

#[test]
fn what_is_reachable_within_a_cost_matches_brute_force() {
    for seed in 0..6 {
        let (world, filter) = (World::random(seed), if seed % 2 == 0 { Filter::default() } else { priced() });
        let (navmesh, brute, limit) = (world.navmesh(), Brute::new(&world, &filter), 50.0 * world.unit);
        let mut query = navmesh.query();
        let start = query.set_filter(&filter).set_quality(Quality::Shortest).random_point(seed).unwrap();
        let along = |polygon, [from, to]: [DVec2; 2]| {
            (0..=12).map(move |step| (polygon, from.lerp(to, f64::from(step) / 12.0)))
        };
        let rims =
            brute.outlines.iter().flat_map(|outline| &outline.doors).flat_map(|door| along(door.0, door.1));
        let rims: Vec<Site> = rims.chain([brute.site(&navmesh, start)]).collect();
        let mut expected = vec![f64::INFINITY; brute.outlines.len()];
        for (rim, cost) in rims.iter().zip(brute.cheapest(rims[rims.len() - 1], &rims, world.unit.into())) {
            expected[rim.0] = expected[rim.0].min(cost);
        }
        let found = query.reachable_within(start, limit).unwrap();
        assert!(
            found.is_sorted_by(|a, b| f64::from(a.cost - b.cost) <= world.slop())
                && found.iter().all(|it| it.cost <= limit)
        );
        for reached in found {
            let cost =
                std::mem::replace(&mut expected[brute.number(&navmesh, reached.polygon)], f64::INFINITY);
            assert_near(reached.cost, cost, 0.02 * cost + f64::from(world.unit));
        }
        assert!(expected.iter().all(|&cost| cost > 0.98 * f64::from(limit)));
    }
}

#[test]
fn bad_arguments_are_errors() {
    let navmesh = World::floor(1.0, 0, 1, |_, _| true).navmesh();
    let (mut query, at) = (navmesh.query(), Vec3::new(5.0, 0.0, 5.0));
    assert!(query.raycast(at, Vec3::INFINITY).is_err() && query.move_along(at, Vec3::NAN).is_err());
    assert!(query.walls_near(at, -1.0).is_err() && query.reachable_within(at, f32::NAN).is_err());
    let dart = [[0.0, 0.0], [9.0, 0.0], [2.0, 2.0], [0.0, 9.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    assert!(query.polygons_in_shape(at, &dart).is_err() && query.polygons_in_shape(at, &[]).is_err());
    assert_eq!(query.raycast(at, Vec3::new(f32::MAX, 0.0, 5.0)).unwrap().stop.position().x, 24.0);
}
