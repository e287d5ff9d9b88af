//! Agents that are wider than the baked one.

use fastrand::Rng;
use glam::{Vec3, vec2};
use waymesh_query::{
    Corridor, Extents, Filter, NavMesh, Path, PathSearch, Progress, Query, QueryError, RayEnd, Spot,
};

use crate::brute::{Brute, apart, gap};
use crate::costs::priced;
use crate::links::link;
use crate::random_links::linked_world;
use crate::worlds::{MUD, Piece, World, assert_near, plan, random_floor, rectangle, seeds, whole_tile};

/// A random world, a filter, and a margin in cells.
struct Trial {
    world: World,
    navmesh: NavMesh,
    filter: Filter,
    brute: Brute,
    margin: f64,
    seed: u64,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let world = World::random(seed);
        Self::on(world.navmesh(), world, seed)
    }

    fn on(navmesh: NavMesh, world: World, seed: u64) -> Self {
        let filter = [Filter::default(), Filter::default(), Filter::default().without(MUD), priced()]
            [seed as usize % 4]
            .clone();
        let margin = f64::from(world.unit) * [0.5, 1.3, 2.0, 3.0, 3.7, 0.9, 5.1][seed as usize % 7];
        Self { brute: Brute::new(&world, &filter), navmesh, world, filter, margin, seed }
    }

    fn query(&self) -> Query<'_> {
        self.query_with(self.margin)
    }

    fn query_with(&self, margin: f64) -> Query<'_> {
        let mut query = self.navmesh.query();
        query.set_filter(&self.filter).set_radius(self.navmesh.agent_type().radius + margin as f32).unwrap();
        query
    }

    /// Random points, of which some are against a wall.
    fn spots(&self, count: u64) -> Vec<Spot> {
        let (mut query, mut baked) = (self.query(), self.query_with(0.0));
        let spot = |number: u64| match number % 3 {
            0 => query.nearest(baked.random_point(number)?.position()).ok(),
            _ => query.random_point(number),
        };
        (0..count).map(|number| 1000 * self.seed + number).filter_map(spot).collect()
    }

    fn slop(&self) -> f64 {
        self.world.slop() + 0.02 * f64::from(self.world.unit)
    }

    /// How near a wall is, up to `most`.
    fn clearance(&self, spot: Spot, most: f64) -> f64 {
        let (polygon, point) = self.brute.site(&self.navmesh, spot);
        let near = self.brute.flood(polygon, |door| apart(door, point) < most);
        near.into_iter()
            .flat_map(|it| self.brute.walls(it))
            .map(|wall| apart(wall, point))
            .fold(most, f64::min)
    }

    /// Walks a line as the baked agent, and checks that it keeps the margin.
    #[track_caller]
    fn check_line(&self, mut at: Spot, to: Vec3) -> Spot {
        let (from, mut baked) = (at.position(), self.query_with(0.0));
        let count = (2.0 * f64::from(from.distance(to)) / self.margin).ceil().max(1.0);
        for step in 1..=count as u32 {
            at = baked.raycast(at, from.lerp(to, step as f32 / count as f32)).unwrap().stop;
            let clearance = self.clearance(at, self.margin);
            assert!(
                clearance >= self.margin - self.slop(),
                "seed {}: {clearance} from {from} to {to}",
                self.seed
            );
        }
        assert_near(plan(at.position()).distance(plan(to)), 0.0, self.slop());
        at
    }

    #[track_caller]
    fn check_path(&self, path: &Path) {
        let (mut at, mut query) = (path.start().unwrap(), self.query());
        for (number, &corner) in path.corners().iter().enumerate().skip(1) {
            if let Some(crossing) = path.crossings().iter().find(|it| it.corner + 1 == number) {
                at = self.check_line(crossing.end, corner);
                continue;
            }
            let (ray, next) = (query.raycast(at, corner).unwrap(), self.check_line(at, corner));
            assert!(ray.is_clear(), "seed {}: {ray:?} to {corner} of {:?}", self.seed, path.corners());
            at = next;
        }
    }

    /// A navmesh of the ground that fits, on which the baked search finds what this agent's should.
    fn eroded(&self, margin: f64) -> NavMesh {
        self.query_with(margin).navmesh_that_fits().unwrap()
    }

    /// Eroded tiles are in `f32`, which is too coarse far from the origin.
    fn is_near_the_origin(&self) -> bool {
        self.world.shift.abs() < 10
    }
}

#[test]
fn paths_keep_the_margin_and_match_those_on_eroded_ground() {
    let mut excesses = [Vec::new(), Vec::new()];
    for trial in seeds(28).map(Trial::new) {
        let (spots, mut query, step) = (trial.spots(14), trial.query(), 0.15 * f64::from(trial.world.unit));
        let [looser, tighter] = [-step, step].map(|step| trial.eroded(trial.margin + step));
        for (&start, &goal) in spots.iter().zip(spots.iter().skip(1)) {
            let path = query.path(start, goal).unwrap();
            trial.check_path(&path);
            let near = Extents { across: 4.0 * step as f32, up: trial.world.unit };
            let cost_on = |navmesh: &NavMesh| {
                let mut query = navmesh.query();
                let found =
                    query.set_filter(&trial.filter).set_extents(near).path(start.position(), goal.position());
                found
                    .ok()
                    .filter(|it| it.is_complete() && trial.is_near_the_origin())
                    .map(|it| f64::from(it.cost()))
            };
            if let Some(most) = cost_on(&tighter) {
                assert!(path.is_complete(), "seed {}: {start:?} to {goal:?}", trial.seed);
                let excess = (f64::from(path.cost()) - most) / most.max(10.0 * f64::from(trial.world.unit));
                excesses[usize::from(trial.filter.cost(MUD) > 1.0)].push(excess.max(0.0));
            }
            if path.is_complete() && trial.is_near_the_origin() {
                let least =
                    cost_on(&looser).unwrap_or_else(|| panic!("seed {}: {:?}", trial.seed, path.corners()));
                assert!(f64::from(path.cost()) >= 0.98 * least - trial.slop(), "seed {}", trial.seed);
            }
        }
    }
    let [(mean, p99), (priced_mean, _)] = excesses.map(|mut excess| {
        excess.sort_by(f64::total_cmp);
        (excess.iter().sum::<f64>() / excess.len() as f64, excess[excess.len() * 99 / 100])
    });
    println!("{mean} {p99}, and with costs {priced_mean}");
    assert!(mean < 0.01 && p99 < 0.03 && priced_mean < 0.03);
}

#[test]
fn a_partial_path_ends_at_the_nearest_point_that_can_be_reached() {
    let mut count = 0;
    for trial in seeds(21).map(Trial::new) {
        let (spots, mut query) = (trial.spots(30), trial.query());
        let reached: Vec<_> =
            spots.iter().filter(|&&goal| query.can_reach(spots[0], goal).unwrap()).collect();
        for goal in spots.iter().filter(|goal| !reached.contains(goal)).take(4) {
            let path = query.path(spots[0], *goal).unwrap();
            trial.check_path(&path);
            let apart = |spot: Spot| f64::from(spot.position().distance(goal.position()));
            let slack = trial.slop() + f64::from(trial.world.index.agent_type.max_climb);
            assert!(
                reached.iter().all(|&&it| apart(it) >= apart(path.end().unwrap()) - slack),
                "seed {}",
                trial.seed
            );
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn snapping_finds_the_nearest_point_that_fits() {
    for trial in seeds(14).map(Trial::new) {
        let (query, mut baked, unit) = (trial.query(), trial.query_with(0.0), trial.world.unit);
        let extents = Extents { across: 9.0 * unit, up: 0.5 * unit };
        for number in 0..12 {
            let point = baked.random_point(trial.seed * 100 + number).unwrap().position();
            let found = query.nearest_within(point, extents).ok();
            found.inspect(|&spot| {
                assert_near(trial.clearance(spot, trial.margin), trial.margin, trial.slop())
            });
            let distance = found.map_or(extents.across, |spot| spot.position().distance(point));
            let mut rng = Rng::with_seed(number);
            for _ in 0..40 {
                let offset = (Vec3::new(rng.f32(), 0.5, rng.f32()) * 2.0 - 1.0) * distance;
                if let Ok(other) = baked.nearest_within(point + offset, Extents { across: 0.0, ..extents })
                    && other.position().y == point.y
                    && f64::from(other.position().distance(point)) < f64::from(distance) - trial.slop()
                {
                    assert!(
                        trial.clearance(other, trial.margin) < trial.margin,
                        "seed {}: {point}",
                        trial.seed
                    );
                }
            }
        }
    }
}

#[test]
fn rays_and_slides_stop_at_the_margin() {
    for trial in seeds(14).map(Trial::new) {
        let (mut query, mut rng) = (trial.query(), Rng::with_seed(trial.seed));
        for start in trial.spots(12) {
            let target = trial.world.anywhere(&mut rng);
            let ray = query.raycast(start, target).unwrap();
            trial.check_line(start, ray.stop.position());
            if let RayEnd::Wall { .. } = ray.end {
                assert_near(trial.clearance(ray.stop, 2.0 * trial.margin), trial.margin, trial.slop());
            }
            let target = ray.stop.position().move_towards(target, 2.0 * trial.world.unit);
            let slid = query.move_along(ray.stop, target).unwrap();
            assert_near(trial.clearance(slid, trial.margin), trial.margin, trial.slop());
            let apart = |spot: Spot| plan(spot.position()).distance(plan(target));
            assert!(apart(slid) <= apart(ray.stop) + trial.slop() && query.can_reach(start, slid).unwrap());
            let wall = query.nearest_wall(start, f32::INFINITY).unwrap().unwrap();
            let clearance = trial.clearance(start, 1.01 * (f64::from(wall.distance) + trial.margin));
            assert_near(wall.distance, clearance - trial.margin, trial.slop());
        }
    }
}

#[test]
fn random_points_and_eroded_tiles_have_just_the_ground_that_fits() {
    for trial in seeds(14).map(Trial::new).filter(Trial::is_near_the_origin) {
        let (eroded, mut query, mut baked) =
            (trial.eroded(trial.margin), trial.query(), trial.query_with(0.0));
        let (unit, straight_down) =
            (f64::from(trial.world.unit), Extents { across: 0.0, up: trial.world.unit });
        for spot in (0..60).filter_map(|number| baked.random_point(trial.seed * 100 + number)) {
            let room = trial.clearance(spot, trial.margin + unit) - trial.margin;
            let is_eroded = eroded.query().nearest_within(spot.position(), straight_down).is_err();
            assert!(
                is_eroded == (room < 0.0) || (-0.02..0.13).contains(&(room / unit)),
                "seed {}: {room}",
                trial.seed
            );
        }
        for (center, number) in trial.spots(6).into_iter().zip(0..) {
            let near = query.random_point_near(center, 20.0 * trial.world.unit, number).unwrap();
            assert_near(trial.clearance(near, trial.margin), trial.margin, trial.slop());
            assert!(query.can_reach(center, near).unwrap(), "seed {}", trial.seed);
        }
    }
}

#[test]
fn a_corridor_leads_to_its_goal_with_the_margin_kept() {
    for seed in seeds(14) {
        let (world, navmesh) = linked_world(seed);
        let trial = Trial::on(navmesh, world, seed);
        let (spots, mut query) = (trial.spots(5), trial.query());
        for (&start, &goal) in spots.iter().zip(spots.iter().skip(1)) {
            let (path, mut corridor, mut walked) =
                (query.path(start, goal).unwrap(), Corridor::new(start), 0.0);
            trial.check_path(&path);
            assert!(path.crossings().iter().all(|crossing| trial.navmesh.is_ready(crossing)), "seed {seed}");
            corridor.set_path(&path);
            for step in 0.. {
                let (here, next) = (corridor.position(), corridor.corners(&mut query, 2).unwrap()[0]);
                assert!(
                    step < 2000,
                    "seed {seed}: stuck at {here:?} on the way to {next} of {:?}",
                    path.corners()
                );
                if plan(here.position()).distance(plan(next)) > trial.slop()
                    || corridor.corners(&mut query, 2).unwrap().len() > 1
                {
                    let there = corridor
                        .move_to(&mut query, here.position().move_towards(next, trial.world.unit))
                        .unwrap();
                    assert_near(trial.clearance(there, trial.margin), trial.margin, trial.slop());
                    walked += there.position().distance(here.position());
                } else if corridor.next_crossing().is_some() {
                    corridor.cross(&mut query).unwrap();
                } else {
                    break;
                }
            }
            assert!(
                walked <= 1.05 * path.length() + 2.0 * trial.world.unit,
                "seed {seed}: {walked} of {}",
                path.length()
            );
        }
    }
}

#[test]
fn a_path_depends_on_neither_edits_nor_tables_nor_slices() {
    for mut trial in seeds(10).map(Trial::new) {
        let mut rng = Rng::with_seed(trial.seed);
        for round in 0..3 {
            let (x, z) = (rng.i32(..4).rem_euclid(4), [0, 2][round % 2]);
            trial.navmesh.add_tile(trial.world.put(x, z, &random_floor(&mut rng, 0.0, 0.2)));
            let mut bare = NavMesh::new(&trial.world.index);
            bare.add_tiles(trial.world.tiles.clone());
            let (spots, mut query, mut fresh) = (trial.spots(8), trial.query(), bare.query());
            fresh.set_filter(&trial.filter).set_radius(query.radius()).unwrap();
            for ends in spots.windows(2) {
                let (start, goal) = (ends[0].position(), ends[1].position());
                let (path, mut search) = (query.path(start, goal).unwrap(), PathSearch::default());
                let other = fresh.path(start, goal).unwrap();
                assert_eq!(path.corners(), other.corners(), "seed {}", trial.seed);
                search.begin(&query, start, goal).unwrap();
                while search.advance(3) == Progress::OutOfBudget {}
                assert_eq!(search.advance(0), Progress::Done(&path));
            }
        }
    }
}

/// Two rooms, with a passage of this many cells between them.
fn rooms(passage: f32) -> World {
    let mut world = World::floor(1.0, 0, 3, |x, z| x != 1 && z == 0);
    world.put(1, 0, &[rectangle(vec2(0.0, 9.0), vec2(24.0, 9.0 + passage), 0.0)]);
    world
}

#[test]
fn a_passage_is_open_just_as_far_as_it_is_wide() {
    let (navmesh, [start, goal]) =
        (rooms(6.0).navmesh(), [Vec3::new(8.0, 0.0, 18.0), Vec3::new(64.0, 0.0, 18.0)]);
    let mut query = navmesh.query();
    for (radius, is_open) in [(2.0, true), (4.9, true), (5.0, true), (5.02, false), (8.0, false)] {
        query.set_radius(radius).unwrap();
        assert_eq!(query.can_reach(start, goal), Ok(is_open), "{radius}");
        assert_eq!(query.distances(start, &[goal], f32::INFINITY).unwrap()[0].is_finite(), is_open);
        assert_eq!(query.raycast(start.with_z(12.0), goal.with_z(12.0)).unwrap().is_clear(), is_open);
        assert_eq!(query.polygons_in_circle(start, 90.0).unwrap().len(), if is_open { 3 } else { 1 });
        assert_eq!(query.reachable_within(start, 90.0).unwrap().len(), if is_open { 3 } else { 1 });
    }
    // Two tangents to discs of radius 2 at the passage's corners, two arcs, and the passage.
    let (apart, slope) = (16.0_f64.hypot(3.0), 3.0_f64.atan2(16.0));
    let length = 2.0 * ((apart * apart - 4.0).sqrt() + 2.0 * (slope + (2.0 / apart).asin())) + 24.0;
    let path = query.set_radius(4.0).unwrap().path(start, goal).unwrap();
    assert_near(path.cost(), length, 0.02);
    assert_near(path.length_on_ground(&navmesh).unwrap(), length, 0.02);
    assert!(
        path.corners()[1..]
            .windows(2)
            .all(|leg| gap([plan(leg[0]), plan(leg[1])], [[24.0, 15.0].into(); 2]) > 1.99)
    );
}

#[test]
fn a_link_is_set_back_or_cannot_be_taken() {
    let mut world = rooms(2.0);
    world.put(1, 0, &[rectangle(vec2(0.0, 9.0), vec2(12.0, 11.0), 0.0)]);
    let (mut navmesh, [start, goal]) =
        (world.navmesh(), [Vec3::new(8.0, 0.0, 18.0), Vec3::new(64.0, 0.0, 18.0)]);
    let reaches =
        |navmesh: &NavMesh, radius| navmesh.query().set_radius(radius).unwrap().path(start, goal).unwrap();
    navmesh.add_link(link(Vec3::new(36.0, 0.0, 10.0), Vec3::new(48.0, 0.0, 10.0), |_| {})).unwrap();
    assert!(reaches(&navmesh, 2.9).is_complete() && !reaches(&navmesh, 3.1).is_complete());
    navmesh.add_link(link(Vec3::new(24.0, 0.0, 18.0), Vec3::new(48.0, 0.0, 18.0), |_| {})).unwrap();
    let path = reaches(&navmesh, 5.0);
    assert_eq!(path.corners(), [start, start.with_x(21.0), start.with_x(51.0), goal]);
    assert_near(path.cost(), 56.0, 1e-4);
}

#[test]
fn ground_that_is_not_admitted_is_kept_clear_of() {
    let mut world = World::floor(1.0, 0, 3, |_, _| true);
    world.put(1, 1, &[Piece { area: MUD, ..whole_tile(0.0) }]);
    let (navmesh, dry) = (world.navmesh(), Filter::default().without(MUD));
    let (mut query, ends) = (navmesh.query(), [Vec3::new(10.0, 0.0, 23.0), Vec3::new(62.0, 0.0, 23.0)]);
    assert_eq!(query.set_radius(6.0).unwrap().path(ends[0], ends[1]).unwrap().corners(), ends);
    let path = query.set_filter(&dry).path(ends[0], ends[1]).unwrap();
    assert_near(path.corners().iter().map(|corner| corner.z).fold(f32::MAX, f32::min), 20.0, 1e-4);
}

#[test]
fn a_size_that_the_bake_cannot_serve_is_refused() {
    let navmesh = rooms(6.0).navmesh();
    let mut query = navmesh.query();
    for radius in [1.9, f32::NAN, 67.0] {
        assert!(matches!(query.set_radius(radius), Err(QueryError::Radius { baked: 2.0, .. })), "{radius}");
    }
    assert!(
        [6.9, 7.1].iter().all(|&height| matches!(query.set_height(height), Err(QueryError::Height { .. })))
    );
    assert_eq!((query.radius(), query.height()), (2.0, 7.0));
    assert_near(query.set_radius(5.0).unwrap().extents().across, 20.0, 1e-5);
    assert_eq!(query.set_radius(20.0).unwrap().random_point(1), None);
}
