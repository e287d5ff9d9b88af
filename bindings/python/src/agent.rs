//! One of a crowd.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use waymesh::Vec3;
use waymesh::crowd::{self, AgentId, AgentMut, CrowdError};
use waymesh::script::{AgentOptions, CrossingReport, SettingsReport};

use crate::arguments::{Keywords, Object, options, point, report, tuple};
use crate::crowd::Crowd;
use crate::errors::OrRaise;
use crate::navmesh::Ground;

type Point<'py> = Option<Bound<'py, PyTuple>>;

/// One of a crowd. Once it has been removed, every call raises.
#[pyclass(frozen, module = "waymesh")]
pub struct Agent {
    crowd: Py<Crowd>,
    id: AgentId,
}

impl Agent {
    pub fn new(crowd: &Bound<Crowd>, id: AgentId) -> Self {
        Self { crowd: crowd.clone().unbind(), id }
    }

    /// Its id would name another agent in another crowd.
    pub fn id_in(&self, crowd: &Py<Crowd>) -> PyResult<AgentId> {
        self.crowd.is(crowd).then_some(self.id).ok_or("the agent is of another crowd").or_raise()
    }

    fn ground(&self) -> &Ground {
        &self.crowd.get().ground
    }

    fn read<T>(&self, read: impl FnOnce(crowd::Agent) -> T) -> PyResult<T> {
        self.crowd.get().locked().agent(self.id).map(read).or_raise()
    }

    fn vector<'py>(&self, py: Python<'py>, read: fn(crowd::Agent) -> Option<Vec3>) -> PyResult<Point<'py>> {
        self.read(read)?.map(|vector| tuple(py, self.ground().axes, vector)).transpose()
    }

    fn order<T>(&self, order: impl FnOnce(&mut AgentMut) -> T) -> PyResult<T> {
        self.crowd.get().locked().agent_mut(self.id).map(|mut agent| order(&mut agent)).or_raise()
    }

    fn order_with(
        &self,
        given: &Object,
        order: impl FnOnce(&mut AgentMut, Vec3) -> Result<(), CrowdError>,
    ) -> PyResult<()> {
        let given = point(self.ground().axes, given)?;
        self.order(|agent| order(agent, given))?.or_raise_in(self.ground().axes)
    }
}

#[pymethods]
impl Agent {
    /// The same after a save and a restore, on any machine.
    #[getter]
    fn id(&self) -> u64 {
        self.id.to_bits()
    }

    #[getter]
    fn state(&self) -> PyResult<&'static str> {
        self.read(|agent| agent.state().name())
    }

    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> PyResult<Point<'py>> {
        self.vector(py, |agent| Some(agent.position()))
    }

    #[getter]
    fn velocity<'py>(&self, py: Python<'py>) -> PyResult<Point<'py>> {
        self.vector(py, |agent| Some(agent.velocity()))
    }

    #[getter]
    fn desired_velocity<'py>(&self, py: Python<'py>) -> PyResult<Point<'py>> {
        self.vector(py, |agent| Some(agent.desired_velocity()))
    }

    /// Level, and of length 1.
    #[getter]
    fn facing<'py>(&self, py: Python<'py>) -> PyResult<Point<'py>> {
        self.vector(py, |agent| Some(agent.facing()))
    }

    #[getter]
    fn destination<'py>(&self, py: Python<'py>) -> PyResult<Point<'py>> {
        self.vector(py, |agent| agent.destination())
    }

    #[getter]
    fn next_corner<'py>(&self, py: Python<'py>) -> PyResult<Point<'py>> {
        self.vector(py, |agent| agent.next_corner())
    }

    /// The name of the area underfoot.
    #[getter]
    fn area(&self) -> PyResult<String> {
        Ok(self.ground().latest().areas().label(self.read(|agent| agent.area())?))
    }

    /// The link or the step that it is on.
    #[getter]
    fn crossing<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (crossing, ground) = (self.read(|agent| agent.crossing())?, self.ground());
        report(py, "crossing", &crossing.map(|it| CrossingReport::of(&ground.latest(), ground.axes, &it)))
    }

    /// Those that are plain values. `edit` changes them.
    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        report(py, "mapping", &self.read(|agent| SettingsReport::of(agent.settings()))?)
    }

    /// Changes the settings that are given.
    #[pyo3(signature = (**settings))]
    fn edit(&self, py: Python, settings: Option<&Keywords>) -> PyResult<()> {
        let given: AgentOptions = options(py, settings)?;
        let edited =
            given.on(self.read(|agent| agent.settings().clone())?, &self.ground().latest()).or_raise()?;
        self.order(|agent| agent.edit(|settings| *settings = edited))?.or_raise()
    }

    /// Call it at every step if the goal moves: small moves need no search.
    fn set_destination(&self, goal: &Object) -> PyResult<()> {
        self.order_with(goal, |agent, goal| agent.set_destination(goal))
    }

    /// Keeps up with another, with this much room between their bodies.
    #[pyo3(signature = (target, distance = 0.0))]
    fn follow(&self, target: &Self, distance: f32) -> PyResult<()> {
        let target = target.read(|_| ()).and(target.id_in(&self.crowd))?;
        self.order(|agent| agent.follow_at(target, distance))?.or_raise()
    }

    /// Takes a free place round another, or waits behind those that have one.
    #[pyo3(signature = (target, distance = 0.0))]
    fn surround(&self, target: &Self, distance: f32) -> PyResult<()> {
        let target = target.read(|_| ()).and(target.id_in(&self.crowd))?;
        self.order(|agent| agent.surround(target, distance))?.or_raise()
    }

    /// Gets this far away from a point.
    fn flee(&self, threat: &Object, distance: f32) -> PyResult<()> {
        self.order_with(threat, |agent, threat| agent.flee(threat, distance))
    }

    /// Walks with a velocity, keeping to the ground and avoiding others.
    fn drive(&self, velocity: &Object) -> PyResult<()> {
        self.order_with(velocity, |agent, velocity| agent.drive(velocity))
    }

    /// Turns to face this way whenever it is at rest, until its next order.
    fn face(&self, direction: &Object) -> PyResult<()> {
        self.order_with(direction, |agent, direction| agent.face(direction))
    }

    /// Appears elsewhere, keeping its orders.
    fn teleport(&self, position: &Object) -> PyResult<()> {
        self.order_with(position, |agent, position| agent.teleport(position))
    }

    /// Says where the program has moved it, if its `auto_move` is off.
    fn set_position(&self, position: &Object) -> PyResult<()> {
        self.order_with(position, |agent, position| agent.set_position(position))
    }

    /// Brakes and waits, keeping its orders.
    fn stop(&self) -> PyResult<()> {
        self.order(|agent| agent.stop())
    }

    fn resume(&self) -> PyResult<()> {
        self.order(|agent| agent.resume())
    }

    /// Brakes, and is idle.
    fn cancel(&self) -> PyResult<()> {
        self.order(|agent| agent.cancel())
    }

    /// Says that the program has taken it over a link, if its `auto_cross` is off.
    fn finish_crossing(&self) -> PyResult<()> {
        self.order(|agent| agent.finish_crossing())?.or_raise()
    }

    fn __eq__(&self, other: &Object) -> bool {
        other.cast::<Self>().is_ok_and(|other| other.get().crowd.is(&self.crowd) && other.get().id == self.id)
    }

    fn __hash__(&self) -> u64 {
        self.id()
    }

    fn __repr__(&self) -> String {
        format!("<Agent {}: {}>", self.id.index(), self.state().unwrap_or("removed"))
    }
}
