//! One game, whose hashes must be the same on every target. `bindings/js/tests/same-bits.test.js` plays it too.
//!
//! The game uses only arithmetic that JavaScript does in the same way.

use std::path::Path;

use waymesh::crowd::{AgentId, Crowd, Formation, FormationShape};
use waymesh::query::NavMesh;
use waymesh::world::{Id, World};
use waymesh::{
    AgentType, Area, Build, Gate, Link, LinkSettings, Obstacle, Pose, Quat, Scene, Shape, Vec3, Volume,
};

const PINNED: &str = include_str!("same_bits.txt");
const SIDE: u32 = 40;
/// Of length 1, with no trigonometry.
const TURNS: [[f32; 4]; 3] = [[0.0, 0.6, 0.0, 0.8], [0.0, 0.28, 0.0, 0.96], [0.1, 0.7, 0.1, 0.7]];

/// FNV-1a.
struct Hash(u32);

impl Hash {
    fn new() -> Self {
        Self(0x811c_9dc5)
    }

    fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    }

    fn add_floats(&mut self, numbers: impl IntoIterator<Item = f32>) {
        numbers.into_iter().for_each(|number| self.add(&number.to_le_bytes()));
    }

    #[track_caller]
    fn check(&self, name: &str) {
        let line = format!("{name} {:08x}", self.0);
        assert!(PINNED.lines().any(|pinned| pinned == line), "{line:?} is not in same_bits.txt");
    }
}

/// Hills with a cliff across half of them.
fn ground() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let wave = |step: u32, period: u32| (step % period).abs_diff(period / 2) as f32;
    let height = |x: u32, z: u32| {
        (wave(x, 14) * wave(z, 10) + wave(7 * x + 3 * z, 5)) / 16.0 + if x > 30 && z > 20 { 2.5 } else { 0.0 }
    };
    let grid = |side: u32| (0..side).flat_map(move |z| (0..side).map(move |x| (x, z)));
    let vertices =
        grid(SIDE + 1).map(|(x, z)| Vec3::new(1.5 * x as f32 - 20.0, height(x, z), 1.5 * z as f32 - 20.0));
    let corners = grid(SIDE).map(|(x, z)| z * (SIDE + 1) + x);
    (
        vertices.collect(),
        corners
            .flat_map(|at| [[at, at + SIDE + 1, at + 1], [at + 1, at + SIDE + 1, at + SIDE + 2]])
            .collect(),
    )
}

fn obstacle(number: u32) -> Obstacle {
    let hull = [[-2.0, -1.0, -1.0], [2.0, -1.0, -1.5], [0.5, -1.0, 2.0], [0.0, 3.0, 0.0], [1.0, 2.0, 1.0]];
    let shape = match number % 4 {
        0 => Shape::cuboid([5.0, 5.0, 1.0]),
        1 => Shape::Cylinder { radius: 1.25, height: 5.0 },
        2 => Shape::Capsule { radius: 1.0, height: 5.0 },
        _ => Shape::Hull { points: hull.map(Vec3::from).into() },
    };
    let position = [(number * 17 % 53) as f32 - 16.0, 1.0, (number * 29 % 47) as f32 - 14.0];
    Obstacle::new(shape, Pose::new(position, Quat::from_array(TURNS[number as usize % 3])))
}

fn baked() -> Vec<u8> {
    let (mut scene, (vertices, triangles), mut drops) = (Scene::new(), ground(), LinkSettings::default());
    scene.set_agent_types([(AgentType::DEFAULT_NAME, AgentType::new(0.4, 1.8))]).unwrap();
    let mud = scene.areas_mut().define("mud", 3.0).unwrap();
    scene.add_triangles(&vertices, &triangles, Area::WALK).unwrap();
    (0..40).for_each(|number| scene.add_obstacle(obstacle(number)).unwrap());
    scene
        .add_volume(Volume::new(Shape::Cylinder { radius: 6.0, height: 9.0 }, [5.0, 0.0, 5.0], mud))
        .unwrap();
    scene.add_gate(Gate::new("door", Shape::cuboid([2.0, 9.0, 20.0]), [-5.0, 0.0, 20.0])).unwrap();
    scene.add_link(Link::new([22.0, 1.0, 30.0], [30.0, 3.0, 30.0])).unwrap();
    drops.max_drop = 4.0;
    scene.set_link_settings(drops).unwrap();
    let (store, mut bytes) = (Build::new(&scene).unwrap().run_in_memory(true).unwrap(), Vec::new());
    waymesh::pack(&store, true, Path::new(""), &mut bytes).unwrap();
    bytes
}

fn point(navmesh: &NavMesh, seed: u64) -> Vec3 {
    navmesh.query().random_point(seed).unwrap().position()
}

#[test]
fn tiles() {
    let mut hash = Hash::new();
    hash.add(&baked());
    hash.check("tiles");
}

#[test]
fn paths() {
    let (navmesh, mut hash) = (NavMesh::from_bytes(baked()).unwrap(), Hash::new());
    for number in 0..1000 {
        let mut query = navmesh.query();
        query.set_size((number % 4 == 3).then_some(0.9), None).unwrap();
        let [start, goal] = [0, 1].map(|end| query.random_point(2 * number + end).unwrap().position());
        let path = query.path(start, goal).unwrap();
        hash.add_floats(path.corners().iter().flat_map(|corner| corner.to_array()).chain([path.cost()]));
    }
    hash.check("paths");
}

struct Game {
    world: World,
    crowd: Crowd,
}

impl Game {
    fn new(level: &[u8]) -> Self {
        let mut world = World::from_bytes(level).unwrap();
        world.finish().unwrap();
        Self { crowd: Crowd::new(world.navmesh()), world }
    }

    fn populate(&mut self) -> (Id<Obstacle>, Vec<AgentId>) {
        let add = |number: u64| {
            let mut settings = self.crowd.default_settings();
            (settings.radius, settings.max_speed) =
                ([0.4, 0.4, 0.7][number as usize % 3], 2.0 + (number % 5) as f32 / 2.0);
            settings.moves_sideways = !number.is_multiple_of(7);
            self.crowd.add(point(self.world.navmesh(), number), settings).unwrap()
        };
        let agents = (0..90).map(add).collect();
        (self.world.add(obstacle(0)).unwrap(), agents)
    }

    fn step(&mut self, step: u32, wagon: Id<Obstacle>, agents: &[AgentId]) {
        if step.is_multiple_of(10) {
            let position = [step as f32 / 16.0 - 15.0, 1.0, 3.0];
            self.world
                .set_pose(wagon, Pose::new(position, Quat::from_array(TURNS[step as usize % 3])))
                .unwrap();
            self.world.set_gate_open("door", step % 200 < 100).unwrap();
        }
        self.world.update().unwrap();
        let goal = |number: u32| point(self.world.navmesh(), (1000 + step + number).into());
        if step.is_multiple_of(250) {
            self.crowd.send(&agents[..30], goal(0)).unwrap();
            self.crowd
                .send_in_formation(&agents[30..50], goal(1), &Formation::new(FormationShape::Block))
                .unwrap();
            for (&agent, number) in agents[50..80].iter().zip(2..) {
                self.crowd.agent_mut(agent).unwrap().set_destination(goal(number)).unwrap();
            }
            agents[80..]
                .iter()
                .for_each(|&it| self.crowd.agent_mut(it).unwrap().surround(agents[50], 0.25).unwrap());
        }
        self.crowd.step(self.world.navmesh(), 0.03125).unwrap();
    }
}

#[test]
fn crowd() {
    let level = baked();
    // A late player restores the saves of step 300.
    for joins_at in [None, Some(300)] {
        let (mut game, mut hash) = (Game::new(&level), Hash::new());
        let (wagon, agents) = game.populate();
        for step in 0..600 {
            if joins_at == Some(step) {
                let mut late = Game::new(&level);
                late.world.restore(&game.world.save()).unwrap();
                late.world.update().unwrap();
                late.crowd = Crowd::new(late.world.navmesh());
                late.crowd.restore(&game.crowd.save()).unwrap();
                game = late;
            }
            game.step(step, wagon, &agents);
            hash.add_floats(
                agents.iter().flat_map(|&it| game.crowd.agent(it).unwrap().position().to_array()),
            );
        }
        hash.add(&game.crowd.state_hash().to_le_bytes());
        hash.check("crowd");
    }
}
