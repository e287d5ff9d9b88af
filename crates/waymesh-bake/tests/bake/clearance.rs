//! The navmesh keeps the agent's size from walls, ceilings and drops, and loses little more.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use waymesh_core::AgentType;

use crate::level::{Level, TILE, each_partition, person, with, yaw};
use crate::navmesh::{Baked, bake, distance_to_walls};

/// Corners lie on the cell lattice, so one can be half a cell's diagonal inside the radius.
#[track_caller]
fn assert_keeps_radius(baked: &Baked, level: &Level, agent: &AgentType) {
    for at in baked.samples().filter(|at| at.y < 0.5) {
        let distance = distance_to_walls(level, at.xz(), 1.0);
        assert!(distance >= agent.radius - 0.71 * agent.cell_size, "{at} is {distance} from a wall");
    }
}

#[track_caller]
fn assert_covers_open_ground(baked: &Baked, level: &Level, agent: &AgentType, half: f32) {
    let mut random = fastrand::Rng::with_seed(1);
    for at in (0..300).map(|_| (vec2(random.f32(), random.f32()) * 2.0 - 1.0) * half) {
        let is_open = distance_to_walls(level, at, 1.0) > agent.radius + 3.0 * agent.cell_size;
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
                assert!((0.45..0.8).contains(&nearest), "{nearest} from a wall {thickness} thick at {x}");
            }
        }
    }
}

#[test]
fn doors_are_shut_below_two_radii_and_open_from_two_and_a_half_cells_more() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in 0..240 {
        let (radius, cell) =
            [(0.6, 0.3), (0.5, 0.25), (0.5, 0.3), (0.35, 0.3), (0.7, 0.2), (0.3, 0.1)][case % 6];
        let agent = with(&person(), |agent| (agent.radius, agent.cell_size) = (radius, cell));
        let degrees = [0.0, 45.0, 360.0 * random.f32(), 360.0 * random.f32()][case / 6 % 4];
        let (placing, thickness) =
            (yaw(degrees, vec3(random.f32(), 0.0, random.f32())), *random.choice(&[0.0, 0.2, 1.5]).unwrap());
        for (width, is_open) in
            [(0.5, false), (2.0 * radius - 0.01, false), (2.0 * radius + 2.5 * cell, true), (2.5, true)]
        {
            let jamb = Level::block([0.0, 0.0, width / 2.0], [thickness, 3.0, 4.0]);
            let lintel = Level::block([0.0, 2.2, -width / 2.0], [thickness, 3.0, width / 2.0]);
            let level = Level::yard(4.0)
                .and(jamb.clone().moved(yaw(0.0, vec3(0.0, 0.0, -4.0 - width / 2.0))))
                .and(jamb)
                .and(lintel);
            let [from, to] = [-2.5, 2.8].map(|x| placing.transform_point3(vec3(x, 0.0, 0.0)));
            let passes = bake(&level.moved(placing), &agent).connects(from, to);
            assert_eq!(
                passes, is_open,
                "{width} wide and {thickness} deep at {degrees} degrees, for {radius} in cells of {cell}"
            );
        }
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
fn drops_are_kept_at_the_radius_to_within_a_cell() {
    for step in 0..20 {
        let placing = yaw(step as f32 * 4.7, vec3(0.031 * step as f32, 5.0, 0.0));
        let baked = bake(&Level::yard(6.0).moved(placing), &person());
        let reach = baked
            .samples()
            .map(|at| placing.inverse().transform_point3(at).xz().abs().max_element())
            .fold(0.0, f32::max);
        assert!((5.0..=5.75).contains(&reach), "{reach} at step {step}");
    }
}

#[test]
fn awkward_outlines_lose_no_ground() {
    let mut random = fastrand::Rng::with_seed(3);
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
                assert_covers_open_ground(&baked, &level, &agent, 13.0);
                if agent.partition == Default::default() {
                    assert_keeps_radius(&baked, &level, &agent);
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
