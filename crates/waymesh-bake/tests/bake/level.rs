//! Builds test levels out of simple parts.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use waymesh_core::{AgentType, Area, Mesh, Partition, Scene};

/// Radius 0.6, in cells of 0.3 by 0.2 and tiles of 9.6.
pub fn person() -> AgentType {
    let mut agent = AgentType::new(0.6, 2.0);
    (agent.cell_height, agent.tile_size) = (0.2, 32);
    agent
}

pub const TILE: f32 = 9.6;

pub fn with(agent: &AgentType, change: impl FnOnce(&mut AgentType)) -> AgentType {
    let mut agent = agent.clone();
    change(&mut agent);
    agent
}

pub fn each_partition(agent: &AgentType) -> std::vec::IntoIter<AgentType> {
    let agents = Partition::ALL.iter().map(|&partition| with(agent, |agent| agent.partition = partition));
    agents.collect::<Vec<_>>().into_iter()
}

pub fn yaw(degrees: f32, then_move: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(degrees.to_radians()), then_move)
}

#[derive(Clone, Default)]
pub struct Level {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<([u32; 3], Area)>,
}

impl Level {
    /// A convex face, anticlockwise seen from its front.
    pub fn face(corners: &[Vec3]) -> Self {
        let triangles = (2..corners.len() as u32).map(|last| ([0, last - 1, last], Area::WALK)).collect();
        Self { vertices: corners.to_vec(), triangles }
    }

    pub fn floor([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Self {
        Self::face(&[vec3(x0, y, z0), vec3(x0, y, z1), vec3(x1, y, z1), vec3(x1, y, z0)])
    }

    /// A square floor round the origin.
    pub fn yard(half: f32) -> Self {
        Self::floor([-half; 2], [half; 2], 0.0)
    }

    /// A closed solid over a convex outline, which is wound as a floor is.
    pub fn prism(outline: &[Vec2], bottom: f32, top: f32) -> Self {
        let n = outline.len() as u32;
        let vertices =
            [bottom, top].iter().flat_map(|&y| outline.iter().map(move |at| vec3(at.x, y, at.y))).collect();
        let caps = (2..n).flat_map(|last| [[0, last, last - 1], [n, n + last - 1, n + last]]);
        let sides = (0..n).flat_map(|a| [[a, (a + 1) % n, n + (a + 1) % n], [a, n + (a + 1) % n, n + a]]);
        Self { vertices, triangles: caps.chain(sides).map(|corners| (corners, Area::WALK)).collect() }
    }

    pub fn block([x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) -> Self {
        Self::prism(&[[x0, z0], [x0, z1], [x1, z1], [x1, z0]].map(Vec2::from), y0, y1)
    }

    pub fn pillar(centre: Vec2, radius: f32, height: f32) -> Self {
        Self::prism(
            &(0..8).map(|k| centre + radius * Vec2::from_angle(-TAU * k as f32 / 8.0)).collect::<Vec<_>>(),
            0.0,
            height,
        )
    }

    /// A square of `count` by `count` quads.
    pub fn terrain(corner: Vec2, side: f32, count: u32, height: impl Fn(Vec2) -> f32) -> Self {
        let places = (0..=count).flat_map(|x| {
            (0..=count).map(move |z| corner + Vec2::new(x as f32, z as f32) * side / count as f32)
        });
        let firsts = (0..count).flat_map(|x| (0..count).map(move |z| x * (count + 1) + z));
        let triangles = firsts.flat_map(|a| [[a, a + 1, a + count + 2], [a, a + count + 2, a + count + 1]]);
        Self {
            vertices: places.map(|at| vec3(at.x, height(at), at.y)).collect(),
            triangles: triangles.map(|corners| (corners, Area::WALK)).collect(),
        }
    }

    /// Solid steps that climb along x from the origin.
    pub fn stairs(steps: u32, rise: f32, tread: f32, width: f32) -> Self {
        let step = |k: f32| {
            Self::block([k * tread, 0.0, -width / 2.0], [(k + 1.0) * tread, (k + 1.0) * rise, width / 2.0])
        };
        (0..steps).map(|k| step(k as f32)).collect()
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles
            .extend(other.triangles.into_iter().map(|(corners, area)| (corners.map(|at| at + first), area)));
        self
    }

    pub fn moved(mut self, by: Affine3A) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = by.transform_point3(*vertex));
        self
    }

    pub fn flipped(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.0.reverse());
        self
    }

    pub fn marked(mut self, area: Area) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.1 = area);
        self
    }

    /// The same triangles, with no vertex shared.
    pub fn soup(&self) -> Self {
        self.corners()
            .zip(&self.triangles)
            .map(|(corners, triangle)| Self::face(&corners).marked(triangle.1))
            .collect()
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.0.map(|vertex| self.vertices[vertex as usize]))
    }

    pub fn scene(&self) -> Scene {
        let (mut scene, (triangles, areas)) = (Scene::new(), self.triangles.iter().copied().unzip());
        for id in 2..10 {
            scene.areas_mut().set(Area::new(id).unwrap(), &format!("area {id}"), 1.0).unwrap();
        }
        scene.add_mesh(Mesh::with_areas(self.vertices.clone(), triangles, areas).unwrap()).unwrap();
        scene
    }
}

impl FromIterator<Self> for Level {
    fn from_iter<T: IntoIterator<Item = Self>>(parts: T) -> Self {
        parts.into_iter().fold(Self::default(), Self::and)
    }
}
