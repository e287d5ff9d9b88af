//! Seeded levels for the benchmarks, in metres.

#![allow(dead_code, reason = "each benchmark uses some of the levels")]

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use waymesh::bake::parry3d::shape::{Cuboid, Cylinder};
use waymesh::{Area, Mesh, Pose, Quat, Scene, Vec3};

#[derive(Default)]
struct Parts {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Parts {
    fn add(
        &mut self,
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.triangles.extend(triangles.into_iter().map(|corners| corners.map(|corner| first + corner)));
    }

    fn block(&mut self, centre: [f32; 3], size: [f32; 3], yaw: f32) {
        let (vertices, triangles) = Cuboid::new(Vec3::from(size) / 2.0).to_trimesh();
        let pose = Pose::new(centre, Quat::from_rotation_y(yaw));
        self.add(vertices.into_iter().map(|vertex| pose.transform_point(vertex)), triangles);
    }

    fn post(&mut self, [x, z]: [f32; 2], radius: f32, height: f32) {
        let (vertices, triangles) = Cylinder::new(height / 2.0, radius).to_trimesh(8);
        self.add(vertices.into_iter().map(|vertex| vertex + Vec3::new(x, height / 2.0, z)), triangles);
    }

    fn ground(&mut self, side: f32, quads: u32, height: impl Fn(f32, f32) -> f32) {
        let (row, step) = (quads + 1, side / quads as f32);
        let places = (0..row * row).map(|at| ((at / row) as f32 * step, (at % row) as f32 * step));
        let firsts = (0..quads * quads).map(|quad| quad / quads * row + quad % quads);
        self.add(
            places.map(|(x, z)| Vec3::new(x, height(x, z), z)),
            firsts.flat_map(|a| [[a, a + 1, a + row + 1], [a, a + row + 1, a + row]]),
        );
    }

    /// From the door at `x` up to the door 16 farther on, along the outside of the wall at z = 0.
    fn stairs(&mut self, x: f32, bottom: f32) {
        self.block([x, bottom - 0.15, -2.0], [2.0, 0.3, 4.0], 0.0);
        for step in (1..=28).map(|step| step as f32) {
            self.block([x + 0.75 + 0.5 * step, bottom + 0.125 * step - 0.15, -2.5], [0.5, 0.3, 3.0], 0.0);
        }
        self.block([x + 16.0, bottom + 3.35, -2.0], [2.0, 0.3, 4.0], 0.0);
    }

    fn into_scene(self) -> Scene {
        let mut scene = Scene::new();
        scene.add_mesh(Mesh::new(self.vertices, self.triangles, Area::WALK).unwrap()).unwrap();
        scene
    }
}

/// A floor with turned blocks of all sizes on it, whose roofs are islands.
pub fn town(side: f32) -> Scene {
    let (mut parts, mut random) = (Parts::default(), Rng::with_seed(1));
    parts.ground(side, 1, |_, _| 0.0);
    for _ in 0..(side * side / 90.0) as u32 {
        let [x, z, yaw, size] = [side, side, PI, 1.0].map(|most| most * random.f32());
        let width = 0.4 + 11.0 * size.powi(3);
        parts.block([x, 2.0, z], [width, 6.0, width], yaw);
    }
    parts.into_scene()
}

/// `blocks` by `blocks` squares of 40, each with a kerb, four buildings, lamp posts and parked cars.
pub fn city(blocks: u32) -> Scene {
    let (mut parts, mut random) = (Parts::default(), Rng::with_seed(4));
    let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
    parts.ground(40.0 * blocks as f32, blocks, |_, _| 0.0);
    for [x, z] in (0..blocks * blocks).map(|at| [at / blocks, at % blocks].map(|it| 40.0 * it as f32 + 20.0))
    {
        parts.block([x, 0.0, z], [32.0, 0.3, 32.0], 0.0);
        for [east, south] in [[-8.0, -8.0], [-8.0, 8.0], [8.0, -8.0], [8.0, 8.0]] {
            let size = [between(7.0, 14.0), between(4.0, 30.0), between(7.0, 14.0)];
            parts.block([x + east, size[1] / 2.0, z + south], size, between(-PI, PI).max(0.0));
        }
        for _ in 0..14 {
            parts.post([x, z].map(|it| it + between(-16.0, 16.0)), between(0.1, 0.6), between(2.0, 6.0));
        }
        for _ in 0..3 {
            parts.block([x + between(-14.0, 14.0), 0.75, z - 17.5], [4.4, 1.5, 1.8], between(-0.15, 0.15));
        }
    }
    parts.into_scene()
}

/// Rolling ground with boulders, in `quads` by `quads` squares.
pub fn hills(side: f32, quads: u32) -> Scene {
    let (mut parts, mut random) = (Parts::default(), Rng::with_seed(2));
    let wave = |along: f32, length: f32| length / 20.0 * (TAU * along / length).sin();
    let height = |x: f32, z: f32| wave(x, 90.0) + wave(z - 0.4 * x, 37.0) + wave(x + z, 13.0) + wave(z, 6.0);
    parts.ground(side, quads, height);
    for _ in 0..(side * side / 200.0) as u32 {
        let [x, z, yaw, size] = [side, side, PI, 3.0].map(|most| most * random.f32());
        parts.block([x, height(x, z), z], [0.5 + size, 4.0, 0.5 + size / 2.0], yaw);
    }
    parts.into_scene()
}

/// Storeys 64 across, each with 64 furnished rooms, and stairs between them.
pub fn offices(storeys: u32) -> Scene {
    let (mut parts, mut random) = (Parts::default(), Rng::with_seed(3));
    for y in (0..storeys).map(|storey| 3.5 * storey as f32) {
        parts.block([32.0, y - 0.15, 32.0], [64.0, 0.3, 64.0], 0.0);
        parts.stairs(7.0 + 24.0 * ((y / 3.5).round() % 2.0), y);
        for (x, z) in (0..64).map(|room| (8.0 * (room / 8) as f32, 8.0 * (room % 8) as f32)) {
            parts.block([x + 3.0, y + 1.6, z], [6.0, 3.2, 0.2], 0.0);
            parts.block([x, y + 1.6, z + 3.0], [0.2, 3.2, 6.0], 0.0);
            parts.block(
                [x + 3.0 + random.f32(), y + 0.4, z + 3.0 + random.f32()],
                [1.8, 0.8, 0.9],
                PI * random.f32(),
            );
        }
    }
    parts.into_scene()
}

/// `across` by `across` squares of 3. Each row is carved in stretches, and each stretch has one way
/// into the row before. One wall in forty is missing, so there are a few ways round.
pub fn maze(across: u32) -> Scene {
    let (mut parts, mut random) = (Parts::default(), Rng::with_seed(4));
    parts.ground(3.0 * across as f32, 1, |_, _| 0.0);
    let mut walls = Vec::new();
    for row in 1..across {
        let mut start = 0;
        while start < across {
            let end = across.min(start + random.u32(1..8));
            let (way_out, z) = (random.u32(start..end), 3.0 * row as f32);
            let shut = (start..end).filter(|&column| column != way_out);
            walls.extend(shut.map(|column| ([3.0 * column as f32 + 1.5, 1.5, z], [3.3, 3.0, 0.3])));
            walls.push(([3.0 * end as f32, 1.5, z + 1.5], [0.3, 3.0, 3.3]));
            start = end;
        }
    }
    walls
        .into_iter()
        .filter(|_| random.u32(..40) > 0)
        .for_each(|(centre, size)| parts.block(centre, size, 0.0));
    parts.into_scene()
}

/// `scene` with this agent type alone.
pub fn with_agent(scene: &Scene, agent: &waymesh::AgentType) -> Scene {
    let mut scene = scene.clone();
    scene.set_agent_types([("agent", agent.clone())]).unwrap();
    scene
}

/// The levels on which Waymesh is set beside its peers. Each is one mesh.
pub fn for_comparison() -> [(&'static str, Scene); 4] {
    [("town", town(400.0)), ("hills", hills(300.0, 300)), ("maze", maze(80)), ("offices", offices(12))]
}
