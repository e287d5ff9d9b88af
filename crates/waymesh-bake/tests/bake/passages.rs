//! Doors, planks and gaps are open or shut by their true width, however they lie on the grid.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};
use waymesh_core::{AgentType, Obstacle, Pose, Scene, Shape};

use crate::level::{Level, each_partition, person, with, yaw};
use crate::navmesh::{Baked, bake};
use crate::random::seeds;

/// A seed that makes a rare shape.
const DIAGONAL_WAY_THAT_A_CORNER_HIDES: u64 = 982;

/// Radii of one cell to three and a half.
pub fn any_agent(random: &mut Rng) -> AgentType {
    let sizes =
        [(0.6, 0.3), (0.5, 0.25), (0.5, 0.3), (0.35, 0.3), (0.7, 0.2), (0.3, 0.1), (0.25, 0.25), (0.45, 0.3)];
    let agent = with(&person(), |agent| (agent.radius, agent.cell_size) = *random.choice(&sizes).unwrap());
    each_partition(&agent).nth(random.usize(0..3)).unwrap()
}

/// A cell that a wall touches is not ground, so less is promised to an agent under three cells wide.
pub fn is_thin(agent: &AgentType) -> bool {
    agent.radius < 1.499 * agent.cell_size
}

/// Tile lines cross at the origin, and so pass through or near whatever is there.
pub fn any_placing(random: &mut Rng, agent: &AgentType) -> Affine3A {
    let degrees = match random.u32(0..4) {
        0 => 45.0 * random.u32(0..8) as f32,
        1 => 90.0 * random.u32(0..4) as f32 + 8.0 * (random.f32() - 0.5),
        _ => 360.0 * random.f32(),
    };
    let kind = random.u32(0..3);
    let mut offset = || match kind {
        0 => random.i32(-2..3) as f32 / 2.0,
        1 => 4.0 * random.f32() - 2.0,
        _ => 20.0 * random.f32(),
    };
    yaw(degrees, vec3(offset(), 0.0, offset()) * agent.cell_size)
}

/// Holds a way along x through the origin, which `build` makes to any width, to the promise.
fn check_passages(build: impl Fn(&mut Rng, f32, Affine3A) -> Scene) {
    for seed in seeds(250).chain([DIAGONAL_WAY_THAT_A_CORNER_HIDES]) {
        let random = &mut Rng::with_seed(seed);
        let agent = any_agent(random);
        let (placing, shape) = (any_placing(random, &agent), random.u64(..));
        let enough = if is_thin(&agent) { 1.5 } else { 0.5 };
        for (cells, is_open) in
            [(-0.101, false), (-random.f32() - 0.1, false), (enough, true), (enough + random.f32(), true)]
        {
            let scene =
                build(&mut Rng::with_seed(shape), 2.0 * agent.radius + cells * agent.cell_size, placing);
            let baked = Baked::of(waymesh_bake::bake(&scene, &agent).unwrap(), &agent);
            let [from, to] = [-3.0, 3.0].map(|x| placing.transform_point3(vec3(x, 0.0, 0.0)));
            assert_eq!(baked.connects(from, to), is_open, "seed {seed}: two radii and {cells} cells");
        }
    }
}

pub fn door(random: &mut Rng, width: f32) -> Level {
    let half = *random.choice(&[0.0, 0.02, 0.1, 0.75, 1.8]).unwrap();
    let jamb = |[near, far]: [f32; 2]| Level::block([-half, 0.0, near], [half, 3.0, far]);
    let lintel = Level::block([-half, 2.2, -width / 2.0], [half, 3.0, width / 2.0]);
    Level::yard(4.0).and(jamb([width / 2.0, 4.0])).and(jamb([-4.0, -width / 2.0])).and(lintel)
}

/// A sheet or a board, let into the banks or laid on them.
pub fn plank(random: &mut Rng, width: f32) -> Level {
    let half = 0.5 + random.f32();
    let banks =
        Level::block([-5.0, -2.0, -3.0], [-half, 0.0, 3.0]).and(Level::floor([half, -3.0], [5.0, 3.0], 0.0));
    banks.and(match random.u32(0..3) {
        0 => Level::floor([-half, -width / 2.0], [half, width / 2.0], 0.0),
        1 => Level::block([-half, -0.1, -width / 2.0], [half, 0.0, width / 2.0]),
        _ => Level::block([-half - 0.4, 0.0, -width / 2.0], [half + 0.4, 0.1, width / 2.0]),
    })
}

#[test]
fn a_door_is_open_from_two_radii_and_half_a_cell_and_shut_a_tenth_of_a_cell_below_two() {
    check_passages(|random, width, placing| door(random, width).moved(placing).scene());
}

#[test]
fn so_is_a_plank() {
    check_passages(|random, width, placing| plank(random, width).moved(placing).scene());
}

#[test]
fn so_is_a_ledge_along_a_wall() {
    check_passages(|random, width, placing| {
        let wall = Level::block([-0.4, -1.0, width / 2.0], [0.4, 3.0, 4.0]);
        plank(random, width).and(wall).moved(placing).scene()
    });
}

#[test]
fn so_is_the_gap_between_two_obstacles() {
    check_passages(|random, width, placing| {
        let mut scene = Level::floor([-5.0, -2.0], [5.0, 2.0], 0.0).moved(placing).scene();
        for side in [-1.0, 1.0] {
            // Each has a side or a corner at the gap.
            let (shape, reach, degrees) = match random.u32(0..3) {
                0 => (Shape::cuboid([1.0, 2.0, 2.0]), 1.0, 0.0_f32),
                1 => (Shape::cuboid([1.5, 2.0, 1.5]), 0.75 * 2_f32.sqrt(), 45.0),
                _ => (Shape::Cylinder { radius: 0.8, height: 2.0 }, 0.8, 0.0),
            };
            let place = placing * yaw(degrees, Vec3::Y + Vec3::Z * side * (width / 2.0 + reach));
            let pose = Pose::new(Vec3::from(place.translation), Quat::from_affine3a(&place));
            scene.add_obstacle(Obstacle::new(shape, pose)).unwrap();
        }
        scene
    });
}

#[test]
fn a_crack_is_floor_up_to_the_max_gap_and_not_a_cell_beyond_it() {
    for seed in seeds(250) {
        let random = &mut Rng::with_seed(seed);
        let mut agent = any_agent(random);
        agent.max_gap = agent.cell_size * *random.choice(&[0.0, 0.0, 0.5, 1.0, 1.7, 3.0, 6.3]).unwrap();
        let (placing, floor) = (any_placing(random, &agent), agent.max_gap.max(0.9 * agent.cell_size));
        let void = agent.max_gap + agent.cell_size;
        for (width, is_floor) in
            [(floor, true), (floor * random.f32(), true), (void, false), (void + random.f32(), false)]
        {
            let bank = |[from, to]: [f32; 2]| Level::floor([from, -6.0], [to, 6.0], 0.0);
            let baked = bake(&bank([-6.0, 0.0]).and(bank([width, 6.0])).moved(placing), &agent);
            let [from, middle, to] =
                [-4.0, width / 2.0, 5.0].map(|x| placing.transform_point3(vec3(x, 0.0, 0.0)));
            assert_eq!(
                [baked.connects(from, to), baked.covers(middle)],
                [is_floor; 2],
                "seed {seed}: {width}"
            );
        }
    }
}
