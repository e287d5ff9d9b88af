//! Many agents on Recast's mesh, each going to a random goal. Planning is part of the steps.

use std::time::Instant;

use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use waymesh::AgentType;
use waymesh::crowd::{AgentSettings, Crowd};

use super::bakes::Meshes;
use super::island::{MainIsland, area_of};
use crate::level::Level;
use crate::peers::detour_crowd::DetourCrowd;
use crate::table::Table;

const MOST_AGENTS: usize = 5000;
/// The ground for each agent, in square radii.
const ROOM: f32 = 60.0;
const STEPS: usize = 300;
const STEP: f32 = 1.0 / 30.0;

pub fn table() -> Table {
    Table::new(
        "Crowds: Waymesh / DetourCrowd",
        &["Agents", "Mean step, ms", "Slowest step, ms", "Median progress, m", "Overlapping, %"],
    )
}

pub fn run(level: &Level, meshes: &Meshes, rounds: usize, table: &mut Table) -> Result<()> {
    let (navmesh, settings) = (&meshes.imported, AgentSettings::new(&level.agent));
    let trips = spread_trips(&MainIsland::of(navmesh)?, &level.agent);
    let mut walks = [Walk::default(), Walk::default()];
    for _ in 0..rounds.div_ceil(2) {
        let (start, mut ours) = (Instant::now(), Crowd::new(navmesh));
        for &[from, goal] in &trips {
            let agent = ours.add(from, settings.clone())?;
            ours.agent_mut(agent)?.set_destination(goal)?;
        }
        let positions = |crowd: &Crowd| crowd.agents().map(|agent| agent.position()).collect();
        walks[0].run(start, ours, |crowd| Ok(crowd.step(navmesh, STEP)?), positions)?;

        let (start, limits) = (Instant::now(), [settings.max_speed, settings.max_acceleration]);
        let theirs = DetourCrowd::new(&meshes.detour, &level.agent, limits, &trips)?;
        let step = |crowd: &mut DetourCrowd| {
            crowd.step(STEP);
            Ok(())
        };
        walks[1].run(start, theirs, step, DetourCrowd::positions)?;
    }
    let means = walks.each_ref().map(|walk| walk.step_ms.iter().sum::<f64>() / STEPS as f64);
    let cells: [&[f64]; _] = [
        &[trips.len() as f64],
        &means,
        &walks.each_ref().map(|walk| walk.step_ms.into_iter().fold(0.0, f64::max)),
        &walks.each_ref().map(|walk| walk.progress(&trips, meshes)),
        &walks.each_ref().map(|walk| walk.percent_overlapping(&level.agent)),
    ];
    table.add(&level.name, means[1] / means[0], &cells);
    Ok(())
}

fn spread_trips(island: &MainIsland, agent: &AgentType) -> Vec<[Vec3; 2]> {
    let room = f64::from(ROOM * agent.radius.max(agent.cell_size).powi(2));
    let count = ((area_of(island.polygons()) / room) as usize).clamp(1, MOST_AGENTS);
    let mut trips = Vec::<[Vec3; 2]>::new();
    for trip in island.trips().take(2 * count) {
        if trips.len() < count && trips.iter().all(|other| other[0].distance(trip[0]) > 2.5 * agent.radius) {
            trips.push(trip);
        }
    }
    trips
}

struct Walk {
    /// The best of each step over the rounds. The first includes adding the agents.
    step_ms: [f64; STEPS],
    /// Where the agents are after each second.
    samples: Vec<Vec<Vec3>>,
}

impl Default for Walk {
    fn default() -> Self {
        Self { step_ms: [f64::INFINITY; STEPS], samples: Vec::new() }
    }
}

impl Walk {
    fn run<C>(
        &mut self,
        mut start: Instant,
        mut crowd: C,
        step: impl Fn(&mut C) -> Result<()>,
        positions: impl Fn(&C) -> Vec<Vec3>,
    ) -> Result<()> {
        self.samples.clear();
        for (number, best) in (1..).zip(&mut self.step_ms) {
            step(&mut crowd)?;
            *best = best.min(1e3 * start.elapsed().as_secs_f64());
            self.samples.extend((number % 30 == 0).then(|| positions(&crowd)));
            start = Instant::now();
        }
        Ok(())
    }

    /// How much shorter the median agent's way to its goal has become.
    fn progress(&self, trips: &[[Vec3; 2]], meshes: &Meshes) -> f64 {
        let mut query = meshes.imported.query();
        let mut way = |from, goal| query.path(from, goal).map_or(f32::INFINITY, |path| path.cost());
        let ends = trips.iter().zip(self.samples.last().into_iter().flatten());
        let mut gains: Vec<_> =
            ends.map(|(&[start, goal], &end)| way(start, goal) - way(end, goal)).collect();
        gains.sort_by(f32::total_cmp);
        gains[gains.len() / 2].into()
    }

    /// The share of agents that have another's centre within 1.8 radii.
    fn percent_overlapping(&self, agent: &AgentType) -> f64 {
        let overlap = |a: Vec3, b: Vec3| {
            (a - b).xz().length() < 1.8 * agent.radius && (a.y - b.y).abs() < agent.height / 2.0
        };
        let count_in = |all: &Vec<Vec3>| {
            all.iter().filter(|&&a| all.iter().filter(|&&b| overlap(a, b)).count() > 1).count()
        };
        100.0 * self.samples.iter().map(count_in).sum::<usize>() as f64
            / self.samples.iter().flatten().count() as f64
    }
}
