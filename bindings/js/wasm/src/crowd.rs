//! A crowd on a shared navmesh. An agent crosses as the bits of its id.

use wasm_bindgen::prelude::*;
use waymesh::crowd::{Agent, AgentId, AgentMut, Crowd, CrowdError};
use waymesh::script::{
    AgentOptions, CrossingReport, EventReport, FilterOptions, FormationOptions, SettingsReport,
};
use waymesh::{Axes, Vec3};

use crate::arguments::{Exception, Outcome, axes_of, flat, point, points, read, write};
use crate::navmesh::{NavMeshHandle, Shared};

#[wasm_bindgen]
pub struct CrowdHandle {
    navmesh: Shared,
    crowd: Crowd,
    axes: Axes,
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
        let navmesh = self.shared.borrow();
        CrowdHandle { navmesh: self.shared.clone(), crowd: Crowd::new(&navmesh), axes: axes_of(&navmesh) }
    }
}

/// With any point in the caller's axes.
fn told<T>(axes: Axes, outcome: Result<T, CrowdError>) -> Outcome<T> {
    outcome.map_err(|error| Exception::in_axes(axes)(error.into()))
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
    pub fn add(&mut self, x: f32, y: f32, z: Option<f32>, options: &str) -> Outcome<u64> {
        let settings =
            read::<AgentOptions>(options)?.on(self.crowd.default_settings(), &self.navmesh.borrow())?;
        Ok(told(self.axes, self.crowd.add(point(self.axes, x, y, z)?, settings))?.to_bits())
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
        let each = self.axes.dimensions();
        for agent in self.crowd.agents() {
            let first = each * agent.id().index();
            if let (Some(place), Some(value)) = (numbers.get_mut(first..first + each), vector.of(agent)) {
                place.iter_mut().zip(self.axes.to_level(value)).for_each(|(place, number)| *place = number);
            }
        }
    }

    pub fn read(&self, id: u64, vector: Vector) -> Outcome<Option<Vec<f32>>> {
        Ok(vector.of(self.agent(id)?).map(|value| flat(self.axes, &[value])))
    }

    pub fn state(&self, id: u64) -> Outcome<String> {
        Ok(self.agent(id)?.state().name().into())
    }

    pub fn area(&self, id: u64) -> Outcome<String> {
        Ok(self.navmesh.borrow().areas().label(self.agent(id)?.area()))
    }

    pub fn crossing(&self, id: u64) -> Outcome<String> {
        Ok(write(
            &self.agent(id)?.crossing().map(|it| CrossingReport::of(&self.navmesh.borrow(), self.axes, &it)),
        )?)
    }

    pub fn settings(&self, id: u64) -> Outcome<String> {
        Ok(write(&SettingsReport::of(self.agent(id)?.settings()))?)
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

    pub fn order_with(&mut self, id: u64, order: PointOrder, x: f32, y: f32, z: Option<f32>) -> Outcome {
        let (axes, point, mut agent) = (self.axes, point(self.axes, x, y, z)?, self.agent_mut(id)?);
        let outcome = match order {
            PointOrder::SetDestination => agent.set_destination(point),
            PointOrder::Drive => agent.drive(point),
            PointOrder::Teleport => agent.teleport(point),
            PointOrder::SetPosition => agent.set_position(point),
            PointOrder::SetFacing => agent.set_facing(point),
            PointOrder::Face => agent.face(point),
        };
        told(axes, outcome)
    }

    pub fn follow(&mut self, id: u64, target: u64, distance: f32) -> Outcome {
        Ok(self.agent_mut(id)?.follow_at(AgentId::from_bits(target), distance)?)
    }

    pub fn surround(&mut self, id: u64, target: u64, distance: f32) -> Outcome {
        Ok(self.agent_mut(id)?.surround(AgentId::from_bits(target), distance)?)
    }

    pub fn flee(&mut self, id: u64, x: f32, y: f32, z: Option<f32>, distance: f32) -> Outcome {
        let threat = point(self.axes, x, y, z)?;
        Ok(self.agent_mut(id)?.flee(threat, distance)?)
    }

    pub fn send(
        &mut self,
        ids: &[u64],
        x: f32,
        y: f32,
        z: Option<f32>,
        formation: Option<String>,
    ) -> Outcome {
        let agents: Vec<_> = ids.iter().copied().map(AgentId::from_bits).collect();
        let goal = point(self.axes, x, y, z)?;
        let outcome = match formation {
            Some(it) => self.crowd.send_in_formation(
                &agents,
                goal,
                &read::<FormationOptions>(&it)?.formation(self.axes)?,
            ),
            None => self.crowd.send(&agents, goal),
        };
        told(self.axes, outcome)
    }

    pub fn send_together(&mut self, ids: &[u64], goals: &[f32]) -> Outcome {
        let goals = points(self.axes, goals)?;
        if goals.len() != ids.len() {
            return Err(format!(
                "there are {} agents and {} goals; give one for each",
                ids.len(),
                goals.len()
            )
            .into());
        }
        told(
            self.axes,
            self.crowd
                .send_together(&ids.iter().copied().map(AgentId::from_bits).zip(goals).collect::<Vec<_>>()),
        )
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
        Ok(write(&EventReport::of_all(&self.navmesh.borrow(), self.crowd.events()))?)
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
