//! A crowd on a shared navmesh.

use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::prelude::*;
use waymesh::Vec3;
use waymesh::crowd::{self, AgentId, AgentSettings};
use waymesh::script::{AgentOptions, EventReport, FilterOptions, FormationOptions};

use crate::agent::Agent;
use crate::arguments::{Keywords, Object, Points, array, options, point, points, record};
use crate::errors::OrRaise;
use crate::navmesh::{Ground, NavMesh};
use crate::work::{lock, pool};

/// Agents that walk their paths and keep out of each other. They notice each change to the navmesh by themselves.
#[pyclass(frozen, module = "waymesh")]
pub struct Crowd {
    pub ground: Arc<Ground>,
    /// No Python runs while it is locked, and a step that holds it needs no GIL.
    crowd: Mutex<crowd::Crowd>,
}

impl Crowd {
    pub fn locked(&self) -> MutexGuard<'_, crowd::Crowd> {
        lock(&self.crowd)
    }

    fn settings(&self, py: Python, given: Option<&Keywords>) -> PyResult<AgentSettings> {
        let given: AgentOptions = options(py, given)?;
        given.on(self.locked().default_settings(), &self.ground.latest()).or_raise()
    }

    fn read<'py>(&self, py: Python<'py>, vector: fn(crowd::Agent) -> Vec3) -> PyResult<Points<'py>> {
        let vectors: Vec<_> = self.locked().agents().map(vector).collect();
        array(py, self.ground.axes, vectors)
    }

    /// `agents` may be any iterable.
    fn ids(crowd: &Bound<Self>, agents: &Object) -> PyResult<Vec<AgentId>> {
        agents.try_iter()?.map(|agent| agent?.cast::<Agent>()?.get().id_in(crowd.as_unbound())).collect()
    }
}

#[pymethods]
impl Crowd {
    #[new]
    fn new(navmesh: &Bound<NavMesh>) -> Self {
        let ground = navmesh.get().ground.clone();
        let mut crowd = crowd::Crowd::new(&ground.latest());
        crowd.set_parallel(true);
        Self { ground, crowd: crowd.into() }
    }

    /// Adds an agent on the ground that is nearest `position`.
    #[pyo3(signature = (position, **settings))]
    fn add(this: &Bound<Self>, position: &Object, settings: Option<&Keywords>) -> PyResult<Agent> {
        let (crowd, axes) = (this.get(), this.get().ground.axes);
        let (position, settings) = (point(axes, position)?, crowd.settings(this.py(), settings)?);
        let added = crowd.locked().add(position, settings);
        Ok(Agent::new(this, added.or_raise_in(axes)?))
    }

    /// Adds one for each row, or none if any is refused.
    #[pyo3(signature = (positions, **settings))]
    fn add_all(this: &Bound<Self>, positions: &Object, settings: Option<&Keywords>) -> PyResult<Vec<Agent>> {
        let (axes, settings) = (this.get().ground.axes, this.get().settings(this.py(), settings)?);
        let (positions, mut added) = (points(axes, "positions", positions)?, Vec::new());
        let mut crowd = this.get().locked();
        let outcome = positions
            .into_iter()
            .try_for_each(|position| crowd.add(position, settings.clone()).map(|id| added.push(id)));
        if outcome.is_err() {
            added.iter().try_for_each(|&id| crowd.remove(id)).or_raise()?;
        }
        outcome.or_raise_in(axes).map(|()| added.into_iter().map(|id| Agent::new(this, id)).collect())
    }

    fn remove(this: &Bound<Self>, agent: &Agent) -> PyResult<()> {
        this.get().locked().remove(agent.id_in(this.as_unbound())?).or_raise()
    }

    /// Moves every agent on by `seconds`, this many times.
    #[pyo3(signature = (seconds, steps = 1))]
    fn step(&self, py: Python, seconds: f32, steps: usize) -> PyResult<()> {
        let pool = pool()?;
        (0..steps).try_for_each(|_| {
            py.detach(|| {
                let (crowd, navmesh) = (&mut *self.locked(), self.ground.latest());
                pool.install(|| crowd.step(&navmesh, seconds))
            })
            .or_raise()?;
            py.check_signals()
        })
    }

    /// In the order of the arrays' rows.
    #[getter]
    fn agents(this: &Bound<Self>) -> Vec<Agent> {
        this.get().locked().agents().map(|agent| Agent::new(this, agent.id())).collect()
    }

    /// A row for each of `agents`.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Points<'py>> {
        self.read(py, |agent| agent.position())
    }

    #[getter]
    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Points<'py>> {
        self.read(py, |agent| agent.velocity())
    }

    #[getter]
    fn facings<'py>(&self, py: Python<'py>) -> PyResult<Points<'py>> {
        self.read(py, |agent| agent.facing())
    }

    #[getter]
    fn states(&self) -> Vec<&'static str> {
        self.locked().agents().map(|agent| agent.state().name()).collect()
    }

    /// What happened in the last step.
    #[getter]
    fn events<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        let events = this.get().locked().events().to_vec();
        let json =
            serde_json::to_string(&EventReport::of_all(&this.get().ground.latest(), &events)).or_raise()?;
        record(
            this.py(),
            "events",
            (json, Vec::from_iter(events.iter().map(|event| Agent::new(this, event.agent)))),
        )
    }

    /// Sends a group to one goal, for little more than the cost of one. They gather round it, unless given a formation.
    #[pyo3(signature = (agents, goal, **formation))]
    fn send(
        this: &Bound<Self>,
        agents: &Object,
        goal: &Object,
        formation: Option<&Keywords>,
    ) -> PyResult<()> {
        let axes = this.get().ground.axes;
        let (agents, goal) = (Self::ids(this, agents)?, point(axes, goal)?);
        let formation =
            formation.map(|it| options::<FormationOptions>(this.py(), Some(it))?.formation(axes).or_raise());
        match formation.transpose()? {
            Some(formation) => {
                this.get().locked().send_in_formation(&agents, goal, &formation).or_raise_in(axes)
            }
            None => this.get().locked().send(&agents, goal).or_raise_in(axes),
        }
    }

    /// Gives each its own goal. `together`, they march as one, at the pace of the slowest.
    #[pyo3(signature = (agents, goals, *, together = false))]
    fn send_each(this: &Bound<Self>, agents: &Object, goals: &Object, together: bool) -> PyResult<()> {
        let axes = this.get().ground.axes;
        let (agents, goals) = (Self::ids(this, agents)?, points(axes, "goals", goals)?);
        if agents.len() != goals.len() {
            return Err(format!(
                "there are {} agents and {} goals; give one for each",
                agents.len(),
                goals.len()
            ))
            .or_raise();
        }
        let (orders, mut crowd) = (Vec::from_iter(agents.into_iter().zip(goals)), this.get().locked());
        match together {
            true => crowd.send_together(&orders).or_raise_in(axes),
            false => orders
                .into_iter()
                .try_for_each(|(id, goal)| crowd.agent_mut(id)?.set_destination(goal))
                .or_raise_in(axes),
        }
    }

    /// Sets the filter of the agents whose `filter` is this number, from 0 to 255.
    #[pyo3(signature = (number, **filter))]
    fn set_filter(&self, py: Python, number: u8, filter: Option<&Keywords>) -> PyResult<()> {
        let filter = options::<FilterOptions>(py, filter)?.on(&self.ground.latest()).or_raise()?;
        self.locked().set_filter(number, filter);
        Ok(())
    }

    /// How much planning a step may do. A path is charged about a unit for each of its polygons.
    #[getter]
    fn planning_budget(&self) -> usize {
        self.locked().planning_budget()
    }

    #[setter]
    fn set_planning_budget(&self, budget: usize) {
        self.locked().set_planning_budget(budget);
    }

    fn save(&self) -> Vec<u8> {
        self.locked().save()
    }

    /// Goes on just as the saved crowd would have, on any machine.
    fn restore(&self, saved: &[u8]) -> PyResult<()> {
        self.locked().restore(saved).or_raise()
    }

    /// Equal for two crowds for as long as they agree.
    fn hash(&self) -> u64 {
        self.locked().state_hash()
    }

    fn __len__(&self) -> usize {
        self.locked().len()
    }
}
