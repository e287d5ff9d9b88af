//! Steps of crowds from 1,000 to 100,000, all as dense, on one thread. Throughput counts agents, so it
//! stays level if time is linear. Memory is printed before each size. Then 10,000 at rest, and one order to a group.

mod levels;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_main};
use peak_alloc::PeakAlloc;
use waymesh::crowd::{AgentId, AgentState, Crowd};
use waymesh::query::{NavMesh, PolygonId};
use waymesh::{AgentType, Index, TileGrid, Vec3};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const FRAME: f32 = 1.0 / 30.0;
/// The square metres of town for each agent.
const ROOM: f32 = 36.0;

struct Town {
    navmesh: NavMesh,
    crowd: Crowd,
    random: fastrand::Rng,
}

impl Town {
    fn new(agents: usize) -> Self {
        let (scene, agent) = (levels::town((ROOM * agents as f32).sqrt()), AgentType::default());
        let tiles = waymesh::bake::bake(&scene, &agent).unwrap();
        let navmesh = NavMesh::from_tiles(&Index::new(agent.clone(), TileGrid::of_bake(&agent)), tiles);
        Self { crowd: Crowd::new(&navmesh), navmesh, random: fastrand::Rng::with_seed(1) }
    }

    /// Adds agents at street level, and plans all their paths.
    fn populate(&mut self, agents: usize) {
        let side = (ROOM * agents as f32).sqrt();
        while self.crowd.len() < agents {
            let start = side * Vec3::new(self.random.f32(), 0.0, self.random.f32());
            if let Ok(agent) = self.crowd.add(start, self.crowd.default_settings()) {
                self.send(agent);
            }
        }
        self.crowd.set_planning_budget(usize::MAX);
        (0..30).for_each(|_| self.step());
    }

    /// Trips are as long in a town of any size.
    fn send(&mut self, agent: AgentId) {
        let mut agent = self.crowd.agent_mut(agent).unwrap();
        let start = agent.get().position();
        let mut offset = || 160.0 * Vec3::new(self.random.f32() - 0.5, 0.0, self.random.f32() - 0.5);
        while agent.set_destination(start + offset()).is_err() {}
    }

    /// Those who are done get new goals, so planning goes on.
    fn step(&mut self) {
        self.crowd.step(&self.navmesh, FRAME).unwrap();
        let is_done = |state| matches!(state, AgentState::Arrived);
        let told = self.crowd.events().iter().map(|event| self.crowd.agent(event.agent).unwrap());
        let done: Vec<_> = told.filter(|agent| is_done(agent.state())).map(|agent| agent.id()).collect();
        done.into_iter().for_each(|agent| self.send(agent));
    }
}

fn benches() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("crowd/step");
    for agents in [1_000, 10_000, 100_000] {
        let mut town = Town::new(agents);
        let before = MEMORY.current_usage();
        town.populate(agents);
        let polygons: usize = town.crowd.agents().map(|agent| agent.corridor().polygons().len()).sum();
        let paths = polygons * size_of::<PolygonId>();
        let rest = MEMORY.current_usage() - before - paths;
        println!("{agents} agents: {} bytes each, and {} for a path", rest / agents, paths / agents);
        let walking = town.crowd.agents().filter(|agent| agent.velocity().length() > 1.0).count();
        assert!(walking > agents * 8 / 10, "only {walking} are walking");
        group.throughput(Throughput::Elements(agents as u64));
        group.bench_function(BenchmarkId::from_parameter(agents), |bencher| bencher.iter(|| town.step()));
    }
    group.finish();
    at_rest(&mut criterion);
    group_orders(&mut criterion);
}

fn at_rest(criterion: &mut Criterion) {
    let mut town = Town::new(10_000);
    town.populate(10_000);
    let agents: Vec<_> = town.crowd.agents().map(|agent| agent.id()).collect();
    agents.iter().for_each(|&agent| town.crowd.agent_mut(agent).unwrap().cancel());
    town.crowd.step(&town.navmesh, 20.0).unwrap();
    assert!(town.crowd.agents().all(|agent| agent.velocity() == Vec3::ZERO));
    criterion.bench_function("crowd/rest/all", |bencher| bencher.iter(|| town.step()));
    agents.into_iter().step_by(100).for_each(|agent| town.send(agent));
    criterion.bench_function("crowd/rest/all but 100", |bencher| bencher.iter(|| town.step()));
}

/// An order to cross the town, and the planning for it.
fn group_orders(criterion: &mut Criterion) {
    let Town { navmesh, .. } = Town::new(10_000);
    let is_street = |point: &Vec3| navmesh.query().height_at(*point).is_ok();
    let goal = (0..100).map(|it| Vec3::new(550.0 - it as f32, 0.0, 550.0)).find(is_street).unwrap();
    for count in [1, 1_000] {
        let setup = || {
            let mut crowd = Crowd::new(&navmesh);
            let starts =
                (0..10_000).map(|it| 1.5 * Vec3::new((10 + it % 40) as f32, 0.0, (10 + it / 40) as f32));
            let add = |start| crowd.add(start, crowd.default_settings()).unwrap();
            let agents: Vec<_> = starts.filter(is_street).take(count).map(add).collect();
            crowd.set_planning_budget(usize::MAX);
            (crowd, agents)
        };
        let order = |(crowd, agents): &mut (Crowd, Vec<AgentId>)| {
            crowd.send(agents, goal).unwrap();
            crowd.step(&navmesh, FRAME).unwrap();
            assert!(crowd.agents().all(|agent| agent.state() != AgentState::Planning));
        };
        criterion.bench_function(&format!("crowd/order/{count}"), |bencher| {
            bencher.iter_batched_ref(setup, order, BatchSize::LargeInput);
        });
    }
}

criterion_main!(benches);
