//! A crowd on a shared navmesh. An agent crosses as the bits of its id.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use waymesh::Vec3;
use waymesh::crowd::{Agent, AgentId, AgentMut, AgentState, Crowd, EventKind};
use waymesh::glam::vec3;

use crate::arguments::{Outcome, flat, points, read, write};
use crate::filter::FilterOptions;
use crate::navmesh::{NavMeshHandle, Shared};
use crate::path::CrossingReport;
use crate::settings::{AgentOptions, FormationOptions, SettingsReport};

#[wasm_bindgen]
pub struct CrowdHandle {
    navmesh: Shared,
    crowd: Crowd,
}

/// The points and directions that an agent has.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Vector {
    Position,
    Velocity,
    DesiredVelocity,
    Facing,
    Destination,
    Place,
    NextCorner,
}

/// The orders that take a point or a direction.
#[wasm_bindgen]
pub enum PointOrder {
    SetDestination,
    Drive,
    Teleport,
    SetPosition,
    SetFacing,
    Face,
}

#[wasm_bindgen]
pub enum PlainOrder {
    Stop,
    Resume,
    Cancel,
    FinishCrossing,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EventReport {
    /// Its id, which may be too long for a number.
    agent: String,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_id: Option<f64>,
}

impl Vector {
    fn of(self, agent: Agent) -> Option<Vec3> {
        match self {
            Self::Position => Some(agent.position()),
            Self::Velocity => Some(agent.velocity()),
            Self::DesiredVelocity => Some(agent.desired_velocity()),
            Self::Facing => Some(agent.facing()),
            Self::Destination => agent.destination(),
            Self::Place => agent.place(),
            Self::NextCorner => agent.next_corner(),
        }
    }
}

#[wasm_bindgen]
impl NavMeshHandle {
    pub fn crowd(&self) -> CrowdHandle {
        CrowdHandle { navmesh: self.shared.clone(), crowd: Crowd::new(&self.shared.borrow()) }
    }
}

impl CrowdHandle {
    fn agent(&self, id: u64) -> Outcome<Agent<'_>> {
        Ok(self.crowd.agent(AgentId::from_bits(id))?)
    }

    fn agent_mut(&mut self, id: u64) -> Outcome<AgentMut<'_>> {
        Ok(self.crowd.agent_mut(AgentId::from_bits(id))?)
    }
}

#[wasm_bindgen]
impl CrowdHandle {
    pub fn add(&mut self, x: f32, y: f32, z: f32, options: &str) -> Outcome<u64> {
        let settings =
            read::<AgentOptions>(options)?.on(self.crowd.default_settings(), &self.navmesh.borrow())?;
        Ok(self.crowd.add(vec3(x, y, z), settings)?.to_bits())
    }

    pub fn remove(&mut self, id: u64) -> Outcome {
        Ok(self.crowd.remove(AgentId::from_bits(id))?)
    }

    pub fn ids(&self) -> Vec<u64> {
        self.crowd.agents().map(|agent| agent.id().to_bits()).collect()
    }

    pub fn index(&self, id: u64) -> usize {
        AgentId::from_bits(id).index()
    }

    pub fn step(&mut self, seconds: f32) -> Outcome {
        Ok(self.crowd.step(&self.navmesh.borrow(), seconds)?)
    }

    /// Writes each agent's at its index. The rest are NaN.
    pub fn read_all(&self, vector: Vector, numbers: &mut [f32]) {
        numbers.fill(f32::NAN);
        for agent in self.crowd.agents() {
            if let (Some(place), Some(value)) =
                (numbers.as_chunks_mut().0.get_mut(agent.id().index()), vector.of(agent))
            {
                *place = value.to_array();
            }
        }
    }

    pub fn read(&self, id: u64, vector: Vector) -> Outcome<Option<Vec<f32>>> {
        Ok(vector.of(self.agent(id)?).map(|value| flat([value])))
    }

    pub fn state(&self, id: u64) -> Outcome<String> {
        Ok(state_name(self.agent(id)?.state()).into())
    }

    pub fn area(&self, id: u64) -> Outcome<String> {
        Ok(self.navmesh.borrow().areas().label(self.agent(id)?.area()))
    }

    pub fn crossing(&self, id: u64) -> Outcome<String> {
        write(&self.agent(id)?.crossing().map(|it| CrossingReport::of(&self.navmesh.borrow(), &it)))
    }

    pub fn settings(&self, id: u64) -> Outcome<String> {
        write(&SettingsReport::of(self.agent(id)?.settings()))
    }

    pub fn edit(&mut self, id: u64, options: &str) -> Outcome {
        let edited =
            read::<AgentOptions>(options)?.on(self.agent(id)?.settings().clone(), &self.navmesh.borrow())?;
        Ok(self.agent_mut(id)?.edit(|settings| *settings = edited)?)
    }

    pub fn order(&mut self, id: u64, order: PlainOrder) -> Outcome {
        let mut agent = self.agent_mut(id)?;
        match order {
            PlainOrder::Stop => agent.stop(),
            PlainOrder::Resume => agent.resume(),
            PlainOrder::Cancel => agent.cancel(),
            PlainOrder::FinishCrossing => agent.finish_crossing()?,
        }
        Ok(())
    }

    pub fn order_with(&mut self, id: u64, order: PointOrder, x: f32, y: f32, z: f32) -> Outcome {
        let (mut agent, point) = (self.agent_mut(id)?, vec3(x, y, z));
        Ok(match order {
            PointOrder::SetDestination => agent.set_destination(point),
            PointOrder::Drive => agent.drive(point),
            PointOrder::Teleport => agent.teleport(point),
            PointOrder::SetPosition => agent.set_position(point),
            PointOrder::SetFacing => agent.set_facing(point),
            PointOrder::Face => agent.face(point),
        }?)
    }

    pub fn follow(&mut self, id: u64, target: u64, distance: f32) -> Outcome {
        Ok(self.agent_mut(id)?.follow_at(AgentId::from_bits(target), distance)?)
    }

    pub fn surround(&mut self, id: u64, target: u64, distance: f32) -> Outcome {
        Ok(self.agent_mut(id)?.surround(AgentId::from_bits(target), distance)?)
    }

    pub fn flee(&mut self, id: u64, x: f32, y: f32, z: f32, distance: f32) -> Outcome {
        Ok(self.agent_mut(id)?.flee(vec3(x, y, z), distance)?)
    }

    pub fn send(&mut self, ids: &[u64], x: f32, y: f32, z: f32, formation: Option<String>) -> Outcome {
        let agents: Vec<_> = ids.iter().copied().map(AgentId::from_bits).collect();
        Ok(match formation {
            Some(it) => self.crowd.send_in_formation(
                &agents,
                vec3(x, y, z),
                &read::<FormationOptions>(&it)?.formation()?,
            ),
            None => self.crowd.send(&agents, vec3(x, y, z)),
        }?)
    }

    pub fn send_together(&mut self, ids: &[u64], goals: &[f32]) -> Outcome {
        let goals = points(goals)?;
        if goals.len() != ids.len() {
            return Err(format!(
                "there are {} agents and {} goals; give one for each",
                ids.len(),
                goals.len()
            )
            .into());
        }
        Ok(self
            .crowd
            .send_together(&ids.iter().copied().map(AgentId::from_bits).zip(goals).collect::<Vec<_>>())?)
    }

    pub fn set_filter(&mut self, number: u8, options: &str) -> Outcome {
        self.crowd.set_filter(number, read::<FilterOptions>(options)?.on(&self.navmesh.borrow())?);
        Ok(())
    }

    pub fn planning_budget(&self) -> usize {
        self.crowd.planning_budget()
    }

    pub fn set_planning_budget(&mut self, budget: usize) {
        self.crowd.set_planning_budget(budget);
    }

    pub fn events(&self) -> Outcome<String> {
        let navmesh = self.navmesh.borrow();
        let events = self.crowd.events().iter().map(|event| {
            let (kind, area, user_id) = describe(event.kind);
            let (area, user_id) = (area.map(|it| navmesh.areas().label(it)), user_id.map(|it| it as f64));
            EventReport { agent: event.agent.to_bits().to_string(), kind, area, user_id }
        });
        write(&events.collect::<Vec<_>>())
    }

    pub fn save(&self) -> Vec<u8> {
        self.crowd.save()
    }

    pub fn restore(&mut self, saved: &[u8]) -> Outcome {
        Ok(self.crowd.restore(saved)?)
    }

    pub fn hash(&self) -> u64 {
        self.crowd.state_hash()
    }
}

fn describe(kind: EventKind) -> (&'static str, Option<waymesh::Area>, Option<u64>) {
    match kind {
        EventKind::Arrived => ("arrived", None, None),
        EventKind::NoPath => ("no-path", None, None),
        EventKind::Stuck => ("stuck", None, None),
        EventKind::TargetLost => ("target-lost", None, None),
        EventKind::LinkEntered { user_id, .. } => ("link-entered", None, Some(user_id)),
        EventKind::LinkLeft { user_id, .. } => ("link-left", None, Some(user_id)),
        EventKind::AreaEntered(area) => ("area-entered", Some(area), None),
        EventKind::AreaLeft(area) => ("area-left", Some(area), None),
        _ => ("other", None, None),
    }
}

fn state_name(state: AgentState) -> &'static str {
    match state {
        AgentState::Idle => "idle",
        AgentState::Planning => "planning",
        AgentState::Moving => "moving",
        AgentState::Blocked => "blocked",
        AgentState::Stuck => "stuck",
        AgentState::Stopped => "stopped",
        AgentState::Arrived => "arrived",
        AgentState::NoPath => "no-path",
        AgentState::WaitingForSurface => "waiting-for-surface",
        AgentState::Riding => "riding",
        AgentState::Crossing => "crossing",
        AgentState::HandedOver => "handed-over",
        AgentState::OffMesh => "off-mesh",
        _ => "other",
    }
}
