//! `waymesh crowd`.

mod agent_flags;
mod orders;

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;
use waymesh::Vec3;
use waymesh::crowd::{AgentState, Crowd, CrowdError};
use waymesh::query::{NavMesh, QueryError};

use super::path::no_ground;
use crate::baked::Folder;
use crate::console::{Console, Status, counted};
use crate::export::picture::{Look, Marks, Picture};
use crate::numbers::{milliseconds, positive, rounded};
use crate::output_file;
use crate::points::{Trip, read_trips};
use agent_flags::AgentFlags;
use orders::OrderFlags;

const TRACE_HEADING: &str = "step,agent,x,y";
const MOST_STEPS: f64 = 1e7;
/// About the most points in all the trails of a picture. Longer runs are sampled less often.
const TRAIL_POINTS: usize = 500_000;

/// Walk agents from their starts to their goals
#[derive(clap::Args)]
pub struct RunCrowd {
    #[command(flatten)]
    folder: Folder,
    /// A file with an agent's start and goal on each line: six numbers, or four on a 2D level. A heading may add radius, speed and group
    #[arg(long, value_name = "FILE")]
    pairs: PathBuf,
    /// How long they walk
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: f32,
    /// Steps in a second
    #[arg(long, value_name = "HZ", value_parser = rate, default_value_t = 30.0)]
    rate: f32,
    #[command(flatten)]
    agents: AgentFlags,
    #[command(flatten)]
    orders: OrderFlags,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write every agent's place at every step, as CSV
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Draw their trails, as .png or .svg
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    picture: Option<PathBuf>,
}

fn picture_file(text: &str) -> Result<PathBuf, &'static str> {
    let ending = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
    if ending == "png" || ending == "svg" {
        Ok(text.into())
    } else {
        Err("a picture must end in .png or .svg")
    }
}

fn check_trace_file(file: &Path) -> Result<()> {
    let start =
        output_file::start_of(file, TRACE_HEADING.len()).with_context(|| file.display().to_string())?;
    ensure!(
        start.is_empty() || start == TRACE_HEADING.as_bytes(),
        "--trace: {} is not an earlier trace, and may be your own work; name a new file",
        file.display()
    );
    Ok(())
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|rate| (0.1..=10_000.0).contains(rate)).ok_or("give a number from 0.1 to 10000")
}

#[derive(Default, Serialize)]
struct CrowdReport {
    agents: usize,
    arrived: usize,
    no_path: usize,
    stuck: usize,
    steps: u32,
    step_ms_mean: f64,
    step_ms_max: f64,
    hash: String,
}

impl RunCrowd {
    pub fn run(self, console: &Console) -> Result<Status> {
        self.picture.as_deref().map(Picture::check_output).transpose()?;
        let steps = (f64::from(self.seconds) * f64::from(self.rate)).round().max(1.0);
        ensure!(steps <= MOST_STEPS, "--seconds and --rate make {steps} steps, but the most is {MOST_STEPS}");
        self.trace.as_deref().map(check_trace_file).transpose()?;
        let navmesh = self.folder.load()?;
        let trips = read_trips(&self.pairs, navmesh.axes(), console)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?;
        let outcome = pool.install(|| {
            let mut walk = Simulation::new(&navmesh, &trips, &self)?;
            walk.crowd.set_parallel(pool.current_num_threads() > 1);
            if self.picture.is_some() {
                walk.trails = walk.crowd.agents().map(|agent| vec![agent.position()]).collect();
            }
            match &self.trace {
                Some(file) => {
                    output_file::replace(file, |trace| walk.run(steps as u32, self.rate, Some(trace)))?
                }
                None => walk.run(steps as u32, self.rate, None)?,
            }
            if let Some(file) = &self.picture {
                let marks = Marks { trails: std::mem::take(&mut walk.trails), ..Marks::default() };
                Picture::of(&navmesh, &Look::of(&navmesh), &marks)?.write(file)?;
            }
            anyhow::Ok(walk.outcome())
        })?;
        console.report(&outcome)
    }
}

/// A crowd on its way, and the time that it has taken.
struct Simulation<'a> {
    navmesh: &'a NavMesh,
    crowd: Crowd,
    /// Setting the destinations counts as part of the first step.
    ordering: Duration,
    steps: u32,
    total: Duration,
    slowest: Duration,
    /// Empty unless they are to be drawn.
    trails: Vec<Vec<Vec3>>,
}

impl<'a> Simulation<'a> {
    fn new(navmesh: &'a NavMesh, trips: &[Trip], flags: &RunCrowd) -> Result<Self> {
        let (mut crowd, file) = (Crowd::new(navmesh), &flags.pairs);
        let usual = flags.agents.settings(navmesh, &mut crowd)?;
        let refusal = |number: usize, end: &str, error: CrowdError| {
            let place = format!("{}: the {end} of pair {}", file.display(), number + 1);
            match error {
                CrowdError::Query(QueryError::OffMesh { point }) => {
                    anyhow!("{place}: {}; move it nearer", no_ground(&navmesh.query(), point))
                }
                other => anyhow!("{}: pair {}: {other}", file.display(), number + 1),
            }
        };
        let mut assignments = Vec::with_capacity(trips.len());
        for (number, trip) in trips.iter().enumerate() {
            let (mut settings, [start, goal]) = (usual.clone(), trip.ends);
            (settings.radius, settings.max_speed) =
                (trip.radius.unwrap_or(usual.radius), trip.speed.unwrap_or(usual.max_speed));
            let agent = crowd.add(start, settings).map_err(|error| refusal(number, "start", error))?;
            assignments.push((agent, goal, trip.group.as_deref()));
        }
        let started = Instant::now();
        if let Err(error) = flags.orders.give(&mut crowd, &assignments) {
            let is_cause = |&(agent, goal, _): &orders::Assignment| crowd.send(&[agent], goal).is_err();
            return Err(refusal(assignments.iter().position(is_cause).unwrap_or(0), "goal", error));
        }
        let (steps, total, slowest, trails) = Default::default();
        Ok(Self { navmesh, crowd, ordering: started.elapsed(), steps, total, slowest, trails })
    }

    fn run(&mut self, steps: u32, rate: f32, mut trace: Option<&mut dyn Write>) -> Result<()> {
        let third = if self.navmesh.axes().is_2d { "" } else { ",z" };
        trace.iter_mut().try_for_each(|trace| writeln!(trace, "{TRACE_HEADING}{third}"))?;
        let stride = (steps as usize).saturating_mul(self.trails.len()) / TRAIL_POINTS + 1;
        for step in 0..steps {
            let started = Instant::now();
            self.crowd.step(self.navmesh, rate.recip()).context("--rate")?;
            let time = started.elapsed() + std::mem::take(&mut self.ordering);
            (self.steps, self.total, self.slowest) = (step + 1, self.total + time, self.slowest.max(time));
            trace.iter_mut().try_for_each(|trace| self.write_places(step, trace))?;
            if ((steps - 1 - step) as usize).is_multiple_of(stride) {
                let places = self.trails.iter_mut().zip(self.crowd.agents().map(|agent| agent.position()));
                places
                    .filter(|(trail, place)| trail.last() != Some(place))
                    .for_each(|(trail, place)| trail.push(place));
            }
        }
        Ok(())
    }

    fn write_places(&self, step: u32, trace: &mut dyn Write) -> std::io::Result<()> {
        self.crowd.agents().try_for_each(|agent| {
            writeln!(
                trace,
                "{step},{},{}",
                agent.id().index(),
                self.navmesh.axes().to_level(agent.position())
            )
        })
    }

    fn outcome(&self) -> CrowdReport {
        let count = |state| self.crowd.agents().filter(|agent| agent.state() == state).count();
        CrowdReport {
            agents: self.crowd.len(),
            arrived: count(AgentState::Arrived),
            no_path: count(AgentState::NoPath),
            stuck: count(AgentState::Stuck),
            steps: self.steps,
            step_ms_mean: milliseconds(self.total) / f64::from(self.steps),
            step_ms_max: milliseconds(self.slowest),
            hash: format!("{:016x}", self.crowd.state_hash()),
        }
    }
}

impl fmt::Display for CrowdReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} arrived", self.arrived, counted(self.agents, "agent"))?;
        let walking = self.agents - self.arrived - self.no_path - self.stuck;
        let others = [(walking, "on the way"), (self.no_path, "with no path"), (self.stuck, "stuck")];
        others
            .iter()
            .filter(|other| other.0 > 0)
            .try_for_each(|(count, how)| write!(f, ", {count} {how}"))?;
        let [mean, max] = [self.step_ms_mean, self.step_ms_max].map(rounded);
        write!(f, "\n{}: {mean} ms on average, {max} ms at most", counted(self.steps as usize, "step"))
    }
}
