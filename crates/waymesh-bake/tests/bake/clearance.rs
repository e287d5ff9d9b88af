//! The navmesh keeps the agent's size from walls, ceilings and drops, and loses little more.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use waymesh_core::AgentType;

use crate::level::{Level, TILE, each_partition, person, with, yaw};
use crate::navmesh::{Baked, bake, distance_to_walls, height_over};
use crate::passages::{any_agent, any_placing, door, is_thin};
use crate::random::seeds;

// Seeds that make rare shapes.
const TANGLE_IN_A_SHUT_DOOR: u64 = 324;
const CHORD_ROUND_A_JAMB: u64 = 436;
const TANGLE_IN_A_NECK: u64 = 455;
const SPUR_TOWARDS_AN_UNMEASURED_WALL: u64 = 1170;
const WALL_THAT_ENDS_OFF_ITS_LINE: u64 = 678;
const DROP_THAT_ENDS_OFF_ITS_LINE: u64 = 203;

fn least_distance(agent: &AgentType) -> f32 {
    agent.radius - agent.cell_size * if is_thin(agent) { 0.71 } else { 0.25 }
}

#[track_caller]
fn assert_keeps_radius(baked: &Baked, level: &Level, agent: &AgentType, seed: u64) {
    for at in baked.samples().filter(|at| at.y < 0.5) {
        let distance = distance_to_walls(level, at.xz(), 1.0);
        assert!(distance >= least_distance(agent), "seed {seed}: {at} is {distance} from a wall");
    }
}

#[track_caller]
fn assert_covers_open_ground(baked: &Baked, level: &Level, agent: &AgentType, half: f32, cells: f32) {
    let mut random = Rng::with_seed(1);
    for at in (0..300).map(|_| (vec2(random.f32(), random.f32()) * 2.0 - 1.0) * half) {
        let is_inside = level.corners().any(|it| height_over(it, at).is_some_and(|y| y > 1.0));
        let is_open =
            !is_inside && distance_to_walls(level, at, 1.0) > agent.radius + cells * agent.cell_size;
        assert!(!is_open || baked.covers(vec3(at.x, 0.0, at.y)), "{at} is lost");
    }
}

#[test]
fn thin_walls_are_never_crossed_and_keep_the_radius() {
    for thickness in [0.0, 0.01, 0.2] {
        for x in [0.0, -0.01, 0.005, 0.15, -0.2, 0.3, -0.6, TILE] {
            let sheet =
                Level::face(&[vec3(x, 0.0, -6.0), vec3(x, 0.0, 6.0), vec3(x, 3.0, 6.0), vec3(x, 3.0, -6.0)]);
            let wall = if thickness == 0.0 {
                sheet
            } else {
                Level::block([x, 0.0, -6.0], [x + thickness, 3.0, 6.0])
            };
            for placing in [0.0, 90.0].map(|degrees| yaw(degrees, Vec3::ZERO)) {
                let level =
                    Level::floor([x - 5.0, -5.0], [x + 5.0, 5.0], 0.0).and(wall.clone()).moved(placing);
                let baked = bake(&level, &person());
                let [from, to] = [-3.0, 3.0].map(|side| placing.transform_point3(vec3(x + side, 0.0, 0.0)));
                assert!(!baked.connects(from, to), "{thickness} thick at {x}");
                let nearest =
                    baked.samples().map(|at| distance_to_walls(&level, at.xz(), 1.0)).fold(9.0, f32::min);
                assert!((0.55..0.65).contains(&nearest), "{nearest} from a wall {thickness} thick at {x}");
            }
        }
    }
}

#[test]
fn doors_and_their_corners_keep_the_radius() {
    for seed in seeds(150).chain([TANGLE_IN_A_SHUT_DOOR, CHORD_ROUND_A_JAMB]) {
        let random = &mut Rng::with_seed(seed);
        let agent = any_agent(random);
        let width = 2.0 * agent.radius + 2.0 * random.f32().powi(2) * agent.cell_size;
        let level = door(random, width).moved(any_placing(random, &agent));
        assert_keeps_radius(&bake(&level, &agent), &level, &agent, seed);
    }
}

#[test]
fn clutter_at_any_angle_keeps_the_radius_and_loses_little_more() {
    for seed in seeds(40).chain([TANGLE_IN_A_NECK, SPUR_TOWARDS_AN_UNMEASURED_WALL]) {
        let random = &mut Rng::with_seed(seed);
        let agent = with(&any_agent(random), |agent| agent.min_island_area = 0.0);
        let mut thing = |_| {
            let place = yaw(360.0 * random.f32(), vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 11.0);
            let size = [3.0 * random.f32().powi(2), 3.0, 2.0 * random.f32().powi(2)];
            if random.bool() {
                Level::block([0.0; 3], size)
            } else {
                // One of no width has no triangle with an area, and is left out with a warning.
                Level::pillar(Vec2::ZERO, (size[2] / 2.0).max(1e-4), 3.0)
            }
            .moved(place)
        };
        let level = Level::yard(7.0).and((0..16).map(&mut thing).collect());
        let baked = bake(&level, &agent);
        assert_keeps_radius(&baked, &level, &agent, seed);
        assert_covers_open_ground(&baked, &level, &agent, 5.5, 1.5);
    }
}

#[test]
fn a_straight_wall_is_followed_to_within_a_quarter_of_a_cell_both_ways() {
    for seed in seeds(60).chain([WALL_THAT_ENDS_OFF_ITS_LINE]) {
        let random = &mut Rng::with_seed(seed);
        let agent = with(&person(), |agent| {
            (agent.tile_size, agent.radius) = (256, agent.cell_size * (1.5 + 2.0 * random.f32()))
        });
        let placing = yaw(360.0 * random.f32(), vec3(9.0 + random.f32(), 0.0, 9.0 + random.f32()));
        let baked = bake(
            &Level::yard(5.0).and(Level::block([-1.0, 0.0, -6.0], [0.0, 3.0, 6.0])).moved(placing),
            &agent,
        );
        for z in -3..=3 {
            // The wall is on one side of this floor, and a drop on the other.
            for (edge, inwards) in [(0.0, 1.0), (5.0, -1.0)] {
                let at = |cells: f32| {
                    vec3(edge + inwards * (agent.radius + cells * agent.cell_size), 0.0, z as f32)
                };
                let covered = [-0.1, 0.25].map(|cells| baked.covers(placing.transform_point3(at(cells))));
                assert_eq!(covered, [false, true], "seed {seed}");
            }
        }
    }
}

#[test]
fn a_gap_between_two_corners_loses_under_a_cell_for_twice_the_radius() {
    for seed in seeds(100) {
        let random = &mut Rng::with_seed(seed);
        let agent = with(&person(), |agent| agent.tile_size = 256);
        let half = agent.radius * (1.3 + random.f32());
        let corner = half / 2_f32.sqrt();
        let blocks = Level::block([corner, 0.0, corner], [6.0, 3.0, 6.0])
            .and(Level::block([-6.0, 0.0, -6.0], [-corner, 3.0, -corner]));
        let placing = yaw(360.0 * random.f32(), vec3(12.0 + random.f32(), 0.0, 12.0 + random.f32()));
        let baked = bake(&Level::yard(6.0).and(blocks).moved(placing), &agent);
        let free = 2.0 * (half - agent.radius);
        let across = (0..200).map(|it| vec3(1.0, 0.0, 1.0).normalize() * free * (it as f32 / 199.0 - 0.5));
        let lost = across.filter(|&at| !baked.covers(placing.transform_point3(at))).count() as f32 / 200.0;
        assert!(lost * free < agent.cell_size, "seed {seed}: {lost} of {free}");
    }
}

#[test]
fn a_straight_wall_that_leans_needs_few_polygons() {
    for degrees in (0..90).step_by(7) {
        let wall = Level::face(&[
            vec3(2.0, 0.0, -9.0),
            vec3(2.0, 0.0, 9.0),
            vec3(3.0, 3.0, 9.0),
            vec3(3.0, 3.0, -9.0),
        ]);
        let level = Level::floor([-6.0, -8.0], [2.2, 8.0], 0.0).and(wall);
        let agent = with(&person(), |agent| agent.tile_size = 256);
        let baked = bake(&level.moved(yaw(degrees as f32, vec3(15.0, 0.0, 15.0))), &agent);
        let count = baked.tiles[0].polygon_count();
        assert!(count <= 3, "{count} polygons at {degrees} degrees");
    }
}

#[test]
fn a_ceiling_needs_the_agents_height() {
    for (ceiling, passes) in [(1.9, false), (2.0, true), (2.1, true)] {
        let baked =
            bake(&Level::yard(6.0).and(Level::block([-1.0, ceiling, -6.0], [1.0, 5.0, 6.0])), &person());
        assert_eq!(baked.connects(vec3(-4.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0)), passes, "{ceiling}");
    }
}

#[test]
fn drops_keep_the_radius_round_a_plank_and_a_pit() {
    for seed in seeds(150).chain([DROP_THAT_ENDS_OFF_ITS_LINE]) {
        let random = &mut Rng::with_seed(seed);
        let agent = any_agent(random);
        let (half, placing) = (agent.radius + random.f32().powi(2), any_placing(random, &agent));
        // Two banks and a plank: a square, less a pit on either side.
        let floors = [([-4.0, -4.0], [-1.0, 4.0]), ([1.0, -4.0], [4.0, 4.0]), ([-1.3, -half], [1.3, half])];
        let level: Level = floors.into_iter().map(|(from, to)| Level::floor(from, to, 0.0)).collect();
        for at in bake(&level.moved(placing), &agent).samples() {
            let at = placing.inverse().transform_point3(at).xz().abs();
            let distance = vec2(at.x - 1.0, half - at.y).max(Vec2::ZERO).length().min(4.0 - at.max_element());
            assert!(distance >= least_distance(&agent), "seed {seed}: {distance} at {at}");
        }
    }
}

#[test]
fn awkward_outlines_lose_no_ground() {
    let mut random = Rng::with_seed(3);
    let pillars: Level = (0..200)
        .map(|_| {
            Level::pillar(vec2(random.f32(), random.f32()) * 28.0 - 14.0, 0.03 + 0.1 * random.f32(), 3.0)
        })
        .collect();
    let square =
        |x: i32, z: i32| Level::block([x as f32, 0.0, z as f32], [x as f32 + 1.0, 3.0, z as f32 + 1.0]);
    let chequers: Level = [(0, 0), (1, 1), (2, 0), (1, -1), (3, 1), (-5, -5), (-4, -4)]
        .into_iter()
        .map(|(x, z)| square(x, z))
        .collect();
    let bar =
        |degrees| Level::block([4.0, 0.0, -4.2], [4.2, 3.0, 4.2]).moved(yaw(degrees, vec3(4.8, 0.0, 4.8)));
    for obstacles in [pillars, chequers, [0.0, 90.0, 180.0].into_iter().map(bar).collect()] {
        let level = Level::yard(15.0).and(obstacles);
        for radius in [0.0, 0.2, 0.6] {
            for agent in each_partition(&with(&person(), |agent| {
                (agent.radius, agent.min_island_area) = (radius, 0.0)
            })) {
                let baked = bake(&level, &agent);
                assert_covers_open_ground(&baked, &level, &agent, 13.0, 3.0);
                if agent.partition == Default::default() {
                    assert_keeps_radius(&baked, &level, &agent, 3);
                }
            }
        }
    }
}

#[test]
fn a_c_shaped_strip_is_walked_round() {
    let arms = [[[1.0, 1.0], [9.0, 3.2]], [[1.0, 1.0], [3.2, 9.0]], [[1.0, 6.8], [9.0, 9.0]]];
    let level: Level = arms.into_iter().map(|[from, to]| Level::floor(from, to, 0.0)).collect();
    for agent in
        [0.0, 0.6].into_iter().flat_map(|radius| each_partition(&with(&person(), |it| it.radius = radius)))
    {
        let path = bake(&level, &agent).navmesh.query().path([8.0, 0.0, 2.1], [8.0, 0.0, 7.9]).unwrap();
        assert!(path.is_complete() && (13.0..17.0).contains(&path.length()), "{}", path.length());
    }
}

#[test]
fn pads_that_touch_at_a_corner_stay_apart() {
    for (corner, radius) in
        [0.0, 0.1, 0.15, 2.0].into_iter().flat_map(|corner| [(corner, 0.0), (corner, 0.6)])
    {
        let pad = |side: f32| Level::yard(2.5).moved(yaw(0.0, vec3(1.0, 0.0, 1.0) * (corner + side)));
        let baked = bake(&pad(-2.5).and(pad(2.5)), &with(&person(), |agent| agent.radius = radius));
        let [from, to] = [-2.5, 2.5].map(|side| Vec2::splat(corner + side).extend(0.0).xzy());
        assert!(!baked.connects(from, to), "at {corner} with radius {radius}");
    }
}
