//! One bake that serves every radius, against a bake for each.

use fastrand::Rng;
use waymesh_build::bake_scene;
use waymesh_core::glam::Quat;
use waymesh_core::plan::{nearest_on_segment, project};
use waymesh_core::{AgentType, Area, Scene, Vec3};
use waymesh_query::{Extents, NavMesh, Path};

const BAKED: f32 = 0.5;
const CELL: f32 = 0.25;
const SIDE: f32 = 60.0;

/// A square yard with blocks at any angle, as triangles, and the foot of each wall.
struct Yard {
    scene: Scene,
    walls: Vec<[Vec3; 2]>,
}

impl Yard {
    fn new(rng: &mut Rng, blocks: usize) -> Self {
        let square = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
        let mut yard = Self { scene: Scene::new(), walls: Vec::new() };
        yard.scene
            .add_triangles(&square.map(|corner| corner * SIDE), &[[0, 1, 2], [0, 2, 3]], Area::WALK)
            .unwrap();
        yard.walls.extend((0..4).map(|side| [square[side] * SIDE, square[(side + 1) % 4] * SIDE]));
        for _ in 0..blocks {
            let (size, yaw) =
                (Vec3::new(0.3 + 1.5 * rng.f32(), 0.0, 1.0 + 12.0 * rng.f32()), 7.0 * rng.f32());
            let at = Vec3::new(rng.f32(), 0.0, rng.f32()) * SIDE;
            let feet = square.map(|corner| at + Quat::from_rotation_y(yaw) * (corner * size));
            (0..4).for_each(|side| yard.add_wall([feet[side], feet[(side + 1) % 4]]));
        }
        yard
    }

    fn add_wall(&mut self, [from, to]: [Vec3; 2]) {
        let corners = [from, to, to.with_y(3.0), from.with_y(3.0)];
        self.scene.add_triangles(&corners, &[[0, 1, 2], [0, 2, 3]], Area::WALK).unwrap();
        self.walls.push([from, to]);
    }

    fn bake(&self, radius: f32) -> NavMesh {
        let (mut scene, mut agent) = (self.scene.clone(), AgentType::new(radius, 2.0));
        (agent.cell_size, agent.min_island_area) = (CELL, 0.0);
        scene.set_agent_types([(AgentType::DEFAULT_NAME, agent)]).unwrap();
        bake_scene(&scene).unwrap()
    }

    /// How near a path comes to a wall or the yard's edge. It never crosses one, so that is at an end of one of them.
    fn clearance(&self, path: &Path) -> f32 {
        let apart = |[from, to]: [Vec3; 2], point: Vec3| {
            nearest_on_segment(project(from), project(to), project(point)).distance(project(point)) as f32
        };
        let legs = path.corners().array_windows::<2>();
        let pairs = legs.flat_map(|&leg| self.walls.iter().map(move |&wall| (leg, wall)));
        pairs
            .flat_map(|(leg, wall)| {
                [apart(leg, wall[0]), apart(leg, wall[1]), apart(wall, leg[0]), apart(wall, leg[1])]
            })
            .fold(f32::MAX, f32::min)
    }
}

fn complete_path(navmesh: &NavMesh, [start, goal]: [Vec3; 2]) -> Option<Path> {
    let near = Extents { across: CELL, up: 1.0 };
    navmesh.query().set_extents(near).path(start, goal).ok().filter(Path::is_complete)
}

#[test]
fn a_larger_radius_goes_where_its_own_bake_would_and_as_far() {
    let (mut differences, mut parted) = (Vec::new(), 0);
    for seed in 0..std::env::var("WAYMESH_SEEDS").map_or(10, |count| count.parse().unwrap()) {
        let (mut rng, times) = (Rng::with_seed(seed), [1.3, 2.0, 3.0, 4.4, 6.0][seed as usize % 5]);
        let (yard, radius) = (Yard::new(&mut rng, (90.0 / times) as usize), times * BAKED);
        // A gap within a cell of the width may be open or shut.
        let [shared, narrower, own, wider] =
            [BAKED, radius - CELL / 2.0, radius, radius + CELL / 2.0].map(|it| yard.bake(it));
        let mut query = shared.query();
        query.set_radius(radius).unwrap();
        for _ in 0..60 {
            let ends = [(); 2].map(|()| wider.query().random_point(rng.u64(..)).unwrap().position());
            let path = query.path(ends[0], ends[1]).unwrap();
            let [loosest, usual, strictest] =
                [&narrower, &own, &wider].map(|navmesh| complete_path(navmesh, ends));
            assert!(
                if path.is_complete() { loosest.is_some() } else { strictest.is_none() },
                "seed {seed}: {ends:?}"
            );
            let clearance = yard.clearance(&path);
            assert!(clearance >= radius - CELL / 4.0, "seed {seed}: {clearance} of {radius}: {ends:?}");
            parted += usize::from(!path.is_complete());
            if let (Some(loosest), Some(usual), Some(strictest)) = (loosest, usual, strictest)
                && strictest.length() < 1.03 * loosest.length()
            {
                differences.push((path.length() / usual.length() - 1.0).abs());
            }
        }
    }
    differences.sort_by(f32::total_cmp);
    let (mean, p99) = (
        differences.iter().sum::<f32>() / differences.len() as f32,
        differences[differences.len() * 99 / 100],
    );
    println!("{} paths: mean {mean}, 99th percentile {p99}; {parted} partial", differences.len());
    assert!(mean < 0.01 && p99 < 0.03 && parted > 0, "{mean} {p99} {parted}");
}
