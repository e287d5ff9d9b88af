//! A crowd that the user gathers, and sends about.

use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use waymesh::Vec3;
use waymesh::crowd::{AgentState, Crowd, Formation, FormationShape};
use waymesh::query::debug::Colour;
use waymesh::query::{Extents, NavMesh, Query};

use crate::board::{BoardPart, milliseconds};
use crate::figures;

const MAX_AGENTS: usize = 2000;
/// A slow page sees the crowd in slow motion, and not in jumps.
const LONGEST_STEP: f32 = 0.1;
/// The page stops stepping once nobody has been under way for this many seconds.
const SETTLING: f32 = 1.0;

/// How quickly cavalry turn, in degrees a second.
const MOUNTED_TURN_RATE: f32 = 120.0;
/// How far agents flee, in their own heights.
const FLIGHT: f32 = 8.0;

/// What a click tells the crowd to do.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    #[default]
    Gather,
    Line,
    Column,
    Block,
    /// One goes there, and the rest surround it.
    Surround,
    /// One goes there, and the rest follow it.
    Follow,
    Flee,
}

pub struct CrowdTool {
    crowd: Crowd,
    is_mounted: bool,
    goal: Option<(Vec3, Order)>,
    seconds_at_rest: f32,
    step_time: Duration,
}

impl CrowdTool {
    /// As many as there is room for, up to `count`, in a spiral round `point` and on its island.
    pub fn gather(query: Query, point: Vec3, count: usize, is_mounted: bool) -> Result<Self> {
        const GOLDEN_ANGLE: f32 = 0.381_966 * TAU;
        ensure!((1..=MAX_AGENTS).contains(&count), "a crowd has from 1 to {MAX_AGENTS} agents");
        let (navmesh, agent) = (query.navmesh(), query.navmesh().agent_type());
        let island_of =
            |spot: waymesh::query::Spot| navmesh.polygon(spot.polygon()).ok().map(|it| it.island());
        let center = query.nearest(point).ok().context("there is no navmesh there")?;
        let place = |number: usize| {
            let (sin, cos) = (number as f32 * GOLDEN_ANGLE).sin_cos();
            let reach = 1.7 * query.radius().max(agent.cell_size) * (number as f32 + 0.3).sqrt();
            let extents = Extents { across: 0.0, up: agent.height.max(reach / 4.0) };
            let spot =
                query.nearest_within(center.position() + Vec3::new(cos, 0.0, sin) * reach, extents).ok()?;
            (island_of(spot) == island_of(center)).then(|| spot.position())
        };
        let places: Vec<_> = (0..20 * count).filter_map(place).take(count).collect();
        Self::standing_at(
            &query,
            if places.is_empty() { vec![center.position()] } else { places },
            is_mounted,
        )
    }

    /// They have the size that `query` answers for.
    fn standing_at(query: &Query, places: Vec<Vec3>, is_mounted: bool) -> Result<Self> {
        let mut crowd = Crowd::new(query.navmesh());
        let mut settings = crowd.default_settings();
        (settings.radius, settings.height) = (settings.radius.max(query.radius()), query.height());
        if is_mounted {
            (settings.moves_sideways, settings.turn_rate) = (false, MOUNTED_TURN_RATE);
        }
        places.into_iter().try_for_each(|place| crowd.add(place, settings.clone()).map(drop))?;
        Ok(Self { crowd, is_mounted, goal: None, seconds_at_rest: 0.0, step_time: Duration::ZERO })
    }

    /// The same crowd on the navmesh of another bake, or with another size.
    pub fn moved_to(&self, query: &Query) -> Result<Self> {
        let places = self.crowd.agents().map(|it| it.position()).collect();
        let mut moved = Self::standing_at(query, places, self.is_mounted)?;
        if let Some((goal, order)) = self.goal {
            moved.send(goal, order)?;
        }
        Ok(moved)
    }

    pub fn send(&mut self, goal: Vec3, order: Order) -> Result<()> {
        let (all, crowd) = (self.crowd.agents().map(|agent| agent.id()).collect::<Vec<_>>(), &mut self.crowd);
        let (leader, rest) = all.split_first().context("the crowd is empty")?;
        let height = crowd.agent(*leader)?.settings().height;
        match order {
            Order::Gather => crowd.send(&all, goal),
            Order::Line => crowd.send_in_formation(&all, goal, &Formation::new(FormationShape::Line)),
            Order::Column => crowd.send_in_formation(&all, goal, &Formation::new(FormationShape::Column)),
            Order::Block => crowd.send_in_formation(&all, goal, &Formation::new(FormationShape::Block)),
            Order::Flee => all.iter().try_for_each(|&it| crowd.agent_mut(it)?.flee(goal, FLIGHT * height)),
            Order::Surround | Order::Follow => {
                crowd.send(&[*leader], goal)?;
                rest.iter().try_for_each(|&it| match order {
                    Order::Follow => crowd.agent_mut(it)?.follow_at(*leader, height),
                    _ => crowd.agent_mut(it)?.surround(*leader, height / 2.0),
                })
            }
        }?;
        self.goal = Some((goal, order));
        self.wake();
        Ok(())
    }

    pub fn wake(&mut self) {
        self.seconds_at_rest = 0.0;
    }

    pub fn step(&mut self, navmesh: &NavMesh, seconds: f32) -> Result<()> {
        let (seconds, started) = (seconds.min(LONGEST_STEP), Instant::now());
        self.crowd.step(navmesh, seconds)?;
        self.step_time = started.elapsed();
        let is_at_rest = self.crowd.agents().all(|agent| colour(agent.state()) != UNDER_WAY);
        self.seconds_at_rest = if is_at_rest { self.seconds_at_rest + seconds } else { 0.0 };
        Ok(())
    }

    pub fn part(&self, navmesh: &NavMesh) -> BoardPart {
        let count = |wanted| self.crowd.agents().filter(|agent| colour(agent.state()) == wanted).count();
        let facts = json!({
            "agents": self.crowd.len(),
            "arrived": count(ARRIVED),
            "stranded": count(STRANDED),
            "goal": self.goal.map(|goal| goal.0.to_array()),
            "is_moving": self.seconds_at_rest < SETTLING,
            "step_ms": milliseconds(self.step_time),
        });
        let places = self.crowd.agents().map(|agent| (agent.position(), colour(agent.state())));
        let mut size = navmesh.agent_type().clone();
        if let Some(first) = self.crowd.agents().next() {
            (size.radius, size.height) = (first.settings().radius, first.settings().height);
        }
        figures::pawn(&size).into_copies(facts, places)
    }
}

const IDLE: Colour = [245, 245, 250, 255];
const UNDER_WAY: Colour = [255, 214, 92, 255];
const ARRIVED: Colour = [150, 226, 110, 255];
const STRANDED: Colour = [232, 52, 92, 255];

fn colour(state: AgentState) -> Colour {
    match state {
        AgentState::Idle | AgentState::Stopped | AgentState::WaitingForSurface => IDLE,
        AgentState::Arrived => ARRIVED,
        AgentState::NoPath | AgentState::Stuck | AgentState::OffMesh => STRANDED,
        _ => UNDER_WAY,
    }
}
