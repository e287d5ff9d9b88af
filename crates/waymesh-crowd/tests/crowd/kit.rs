//! Small levels, and a run that checks at every step what must always hold.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles, vec3};
use waymesh_core::{AgentType, Area, Mesh, Obstacle, Scene, Shape, Volume};
use waymesh_crowd::{
    Agent, AgentId, AgentMut, AgentSettings, AgentState, Avoidance, Crowd, Event, EventKind,
};
use waymesh_query::{Extents, NavMesh};
use waymesh_world::World;

pub const RADIUS: f32 = 0.6;
pub const FRAME: f32 = 1.0 / 30.0;
pub const MUD: Area = Area::new(2).unwrap();

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

pub fn quad(corners: [[f32; 3]; 4]) -> Mesh {
    Mesh::new(corners.map(Vec3::from).into(), vec![[0, 1, 2], [0, 2, 3]], Area::WALK).unwrap()
}

pub fn floor([x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Mesh {
    quad([[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]])
}

pub fn wall([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Obstacle {
    Obstacle::new(Shape::cuboid([x1 - x0, 3.0, z1 - z0]), [x0.midpoint(x1), 1.4, z0.midpoint(z1)])
}

pub fn mud(center: Vec3, side: f32) -> Volume {
    Volume::new(Shape::cuboid([side, 2.0, side]), center, MUD)
}

pub fn scene_of(meshes: impl IntoIterator<Item = Mesh>) -> Scene {
    let mut scene = Scene::new();
    scene.define_agent_type(AgentType::DEFAULT_NAME, AgentType::new(RADIUS, 2.0)).unwrap();
    scene.areas_mut().set(MUD, "mud", 100.0).unwrap();
    meshes.into_iter().for_each(|mesh| scene.add_mesh(mesh).unwrap());
    scene
}

/// A square floor round the origin.
pub fn yard(half: f32) -> Scene {
    scene_of([floor([-half; 2], [half; 2], 0.0)])
}

/// Two rooms, parted at x = 0 by a wall with a door at each of `doors`.
pub fn rooms(doors: &[f32], width: f32, thickness: f32) -> Scene {
    let (mut scene, half) = (yard(24.0), thickness / 2.0);
    let jambs = doors.iter().flat_map(|door| [door - width / 2.0, door + width / 2.0]);
    let ends: Vec<_> = [-24.0].into_iter().chain(jambs).chain([24.0]).collect();
    ends.chunks(2).for_each(|ends| scene.add_obstacle(wall([-half, ends[0]], [half, ends[1]])).unwrap());
    scene
}

/// Square cells 4 wide from the origin, with one way between any two.
pub fn maze(side: u8, seed: u64) -> Scene {
    let (mut scene, mut rng) =
        (scene_of([floor([0.0; 2], [4.0 * f32::from(side); 2], 0.0)]), fastrand::Rng::with_seed(seed));
    for (x, z) in (1..side).flat_map(|x| (1..side).map(move |z| (4.0 * f32::from(x), 4.0 * f32::from(z)))) {
        let (east, north) = if rng.bool() { (4.0, 0.0) } else { (0.0, 4.0) };
        scene.add_obstacle(wall([x - 0.2, z - 0.2], [x + 0.2 + east, z + 0.2 + north])).unwrap();
    }
    scene
}

pub fn world_of(scene: &Scene) -> World {
    let mut world = World::new(scene).unwrap();
    world.finish().unwrap();
    world
}

pub fn navmesh_of(scene: &Scene) -> NavMesh {
    world_of(scene).navmesh().clone()
}

/// Rows of points round `center`.
pub fn block(center: Vec3, [deep, wide]: [u8; 2], spacing: f32) -> Vec<Vec3> {
    let offsets =
        |count: u8| (0..count).map(move |at| spacing * (f32::from(at) - f32::from(count - 1) / 2.0));
    offsets(deep).flat_map(|x| offsets(wide).map(move |z| center + at(x, z))).collect()
}

pub fn ring(count: u8, radius: f32) -> Vec<Vec3> {
    let angles = (0..count).map(|place| TAU * f32::from(place) / f32::from(count));
    angles.map(|angle| radius * at(angle.cos(), angle.sin())).collect()
}

pub fn apart(a: Vec3, b: Vec3) -> f32 {
    a.xz().distance(b.xz())
}

pub struct Run {
    pub navmesh: NavMesh,
    pub crowd: Crowd,
    pub events: Vec<Event>,
    pub frame: f32,
    /// The nearest that two centers may come, as a share of their two radii.
    pub closest: f32,
}

impl Run {
    pub fn new(scene: &Scene) -> Self {
        Self::on(navmesh_of(scene))
    }

    pub fn on(navmesh: NavMesh) -> Self {
        Self { crowd: Crowd::new(&navmesh), navmesh, events: Vec::new(), frame: FRAME, closest: 0.97 }
    }

    #[track_caller]
    pub fn add(&mut self, start: Vec3, change: impl FnOnce(&mut AgentSettings)) -> AgentId {
        let mut settings = self.crowd.default_settings();
        change(&mut settings);
        self.crowd.add(start, settings).unwrap()
    }

    #[track_caller]
    pub fn send(&mut self, start: Vec3, goal: Vec3) -> AgentId {
        self.send_with(start, goal, |_| {})
    }

    #[track_caller]
    pub fn send_with(&mut self, start: Vec3, goal: Vec3, change: impl FnOnce(&mut AgentSettings)) -> AgentId {
        let agent = self.add(start, change);
        self.order(agent).set_destination(goal).unwrap();
        agent
    }

    /// Sends one from each point of `here` to its match in `there`, and one back.
    pub fn swap(&mut self, here: &[Vec3], there: &[Vec3]) {
        for (&here, &there) in here.iter().zip(there) {
            self.send(here, there);
            self.send(there, here);
        }
    }

    pub fn add_all(&mut self, starts: &[Vec3]) -> Vec<AgentId> {
        starts.iter().map(|&start| self.add(start, |_| {})).collect()
    }

    pub fn get(&self, agent: AgentId) -> Agent<'_> {
        self.crowd.agent(agent).unwrap()
    }

    pub fn order(&mut self, agent: AgentId) -> AgentMut<'_> {
        self.crowd.agent_mut(agent).unwrap()
    }

    pub fn positions(&self) -> Vec<Vec3> {
        self.crowd.agents().map(Agent::position).collect()
    }

    pub fn told(&self, agent: AgentId) -> Vec<EventKind> {
        self.events.iter().filter(|event| event.agent == agent).map(|event| event.kind).collect()
    }

    pub fn count(&self, agent: AgentId, kind: EventKind) -> usize {
        self.told(agent).into_iter().filter(|&told| told == kind).count()
    }

    /// Checks that nobody is too fast, off the ground or inside another.
    #[track_caller]
    pub fn step(&mut self) {
        let is_walking = |agent: &Agent| {
            let is_aloft =
                matches!(agent.state(), AgentState::Crossing | AgentState::HandedOver | AgentState::OffMesh);
            agent.settings().auto_move && !is_aloft
        };
        let is_on_land = |agent: &Agent| is_walking(agent) && self.navmesh.surface_of(agent.spot()).is_none();
        let before: Vec<_> = self.crowd.agents().map(|it| is_on_land(&it).then(|| it.position())).collect();
        self.crowd.step(&self.navmesh, self.frame).unwrap();
        self.events.extend(self.crowd.events());
        let mut query = self.navmesh.query();
        for (agent, before) in self.crowd.agents().zip(before).filter(|it| is_walking(&it.0)) {
            let (settings, position) = (agent.settings(), agent.position());
            let rounding = 4.0 * f32::EPSILON * position.abs().max_element() + 1e-3 * settings.radius;
            let took_link =
                self.crowd.events().iter().any(|it| matches!(it.kind, EventKind::LinkLeft { .. }));
            let moved = before
                .filter(|_| is_on_land(&agent) && !took_link)
                .map_or(0.0, |before| apart(before, position));
            assert!(moved <= 1.01 * settings.max_speed * self.frame + rounding, "{agent:?} moved {moved}");
            let baked = self.navmesh.agent_type().radius;
            let extents = Extents {
                across: rounding + 0.01 * (settings.radius - baked).max(0.0),
                up: 0.01 * settings.height,
            };
            query.set_radius(settings.radius.max(baked)).unwrap();
            assert!(
                query.nearest_within(position - Vec3::Y * settings.base_offset, extents).is_ok(),
                "{agent:?}"
            );
        }
        let avoids = |agent: &Agent| is_walking(agent) && agent.settings().avoidance != Avoidance::None;
        let bodies = self.crowd.agents().filter(avoids).map(|it| (it.position(), it.settings().radius, it));
        let mut bodies: Vec<_> = bodies.collect();
        bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        for (number, a) in bodies.iter().enumerate() {
            for b in bodies[number + 1..].iter().take_while(|b| b.0.x - a.0.x < 4.0 * a.1) {
                let is_clear = apart(a.0, b.0) >= self.closest * (a.1 + b.1);
                assert!(
                    is_clear || (a.0.y - b.0.y).abs() >= a.2.settings().height,
                    "{:?} is in {:?}",
                    a.2,
                    b.2
                );
            }
        }
    }

    #[track_caller]
    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / self.frame).round() as u32 {
            self.step();
        }
    }

    /// Gives the seconds that it took. `is_done` is called before each step, and may act.
    #[track_caller]
    pub fn until(&mut self, most_seconds: f32, mut is_done: impl FnMut(&mut Self) -> bool) -> f32 {
        let mut seconds = 0.0;
        while !is_done(self) {
            let late: Vec<_> =
                self.crowd.agents().filter(|it| seconds > most_seconds && !is_at_rest(*it)).collect();
            assert!(seconds <= most_seconds, "not done after {most_seconds} s: {late:#?}");
            self.step();
            seconds += self.frame;
        }
        seconds
    }

    pub fn is_at_rest(&self) -> bool {
        self.crowd.agents().all(is_at_rest)
    }

    /// Runs until each agent has arrived about at its own goal, and stands still.
    #[track_caller]
    pub fn until_home(&mut self, most_seconds: f32) -> f32 {
        self.until(most_seconds, |run| run.is_home())
    }

    /// Runs until all are at rest, and checks that they stay so.
    #[track_caller]
    pub fn until_settled(&mut self, most_seconds: f32) -> f32 {
        let mut still = 0.0;
        let seconds = self.until(most_seconds + 2.0, |run| {
            still = if run.is_at_rest() { still + run.frame } else { 0.0 };
            still > 2.0
        });
        let settled = self.positions();
        self.wait(4.0);
        assert_eq!(self.positions(), settled);
        seconds - 2.0
    }

    pub fn is_home(&self) -> bool {
        let is_near = |it: Agent| {
            it.destination().is_none_or(|goal| apart(goal, it.position()) < 1.2 * it.settings().radius)
        };
        self.is_at_rest() && self.crowd.agents().all(is_near)
    }
}

fn is_at_rest(agent: Agent) -> bool {
    matches!(agent.state(), AgentState::Arrived | AgentState::Idle) && agent.velocity() == Vec3::ZERO
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
