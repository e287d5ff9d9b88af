//! A world, and the navmesh that it keeps up to date.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use waymesh::script::{self, LinkOptions, Outcome, PoseOptions, SolidOptions, Terms};
use waymesh::world::{self, Component, Id, Mode};

use crate::arguments::{Keywords, Object, options, points};
use crate::errors::{OrRaise, warn};
use crate::level::mesh;
use crate::navmesh::{Ground, NavMesh};
use crate::work::{lock, pool};

const BETWEEN_UPDATES: Duration = Duration::from_micros(200);

/// A level that changes. Changes take effect at the next `update`, but for gates and moving surfaces, which do so at once.
#[pyclass(module = "waymesh")]
pub struct World {
    /// Python's own borrow of this object keeps threads apart, so nobody ever waits for the lock.
    world: Mutex<world::World>,
    agent_type: String,
    /// As it is at the latest update. It is always the same object, so its queries and crowds stay good.
    #[pyo3(get)]
    navmesh: Py<NavMesh>,
}

impl World {
    fn ground(&self) -> &Ground {
        &self.navmesh.get().ground
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut world::World) -> Outcome<T>) -> PyResult<T> {
        let mut world = lock(&self.world);
        let outcome = change(&mut world);
        self.ground().replace(world.navmesh_for(&self.agent_type).or_raise()?.clone());
        outcome.or_raise_in(self.ground().axes)
    }

    fn add<T: Component>(&mut self, make: impl FnOnce(Terms) -> Outcome<T>) -> PyResult<u64> {
        let component = make(Terms::new(&self.ground().latest(), self.ground().axes)).or_raise()?;
        self.change(|world| Ok(world.add(component)?.to_bits()))
    }
}

#[pymethods]
impl World {
    /// Starts from a navmesh that has been baked or loaded, which stays as it is.
    #[new]
    fn new(py: Python, navmesh: &Bound<NavMesh>) -> PyResult<Self> {
        let (store, agent_type) = navmesh.get().origin()?.clone();
        let mut world = world::World::from_store(store).or_raise()?;
        world.set_mode(Mode::Background { threads: pool()?.current_num_threads() }).or_raise()?;
        let ground = Ground::new(world.navmesh().clone(), navmesh.get().ground.axes);
        let mut made = Self { world: world.into(), agent_type, navmesh: NavMesh::new(py, ground, None)? };
        made.update(py).map(|()| made)
    }

    /// Rebuilds the tiles that changes have touched. After Ctrl-C, the next update goes on from there.
    fn update(&mut self, py: Python) -> PyResult<()> {
        loop {
            py.detach(|| self.change(|world| Ok(world.update()?)))?;
            let (warnings, is_settled) =
                self.change(|world| Ok((world.warnings().to_vec(), world.is_settled())))?;
            warn(py, &warnings)?;
            if is_settled {
                return Ok(());
            }
            py.detach(|| std::thread::sleep(BETWEEN_UPDATES));
            py.check_signals()?;
        }
    }

    /// Adds a solid that agents keep their radius from. This and each other `add` gives an id.
    #[pyo3(signature = (**shape))]
    fn add_obstacle(&mut self, py: Python, shape: Option<&Keywords>) -> PyResult<u64> {
        let solid: SolidOptions = options(py, shape)?;
        self.add(|terms| solid.obstacle(terms))
    }

    /// Adds a space that gives its `area` to the ground in it. "unwalk" removes the ground.
    #[pyo3(signature = (**shape))]
    fn add_volume(&mut self, py: Python, shape: Option<&Keywords>) -> PyResult<u64> {
        let solid: SolidOptions = options(py, shape)?;
        self.add(|terms| solid.volume(terms))
    }

    /// Adds a door, which needs a `name`.
    #[pyo3(signature = (**shape))]
    fn add_gate(&mut self, py: Python, shape: Option<&Keywords>) -> PyResult<u64> {
        let solid: SolidOptions = options(py, shape)?;
        self.add(|terms| solid.gate(terms))
    }

    /// Adds a jump, a ladder or a teleporter.
    #[pyo3(signature = (**link))]
    fn add_link(&mut self, py: Python, link: Option<&Keywords>) -> PyResult<u64> {
        let link: LinkOptions = options(py, link)?;
        self.add(|terms| link.link(terms))
    }

    /// Adds faces to walk on or round, such as a bridge.
    #[pyo3(signature = (vertices, faces, area = "walk"))]
    fn add_mesh(&mut self, vertices: &Object, faces: &Object, area: &str) -> PyResult<u64> {
        let axes = self.ground().axes;
        let mesh = mesh(
            axes,
            vertices,
            faces,
            &[],
            Terms::new(&self.ground().latest(), axes).area(area).or_raise()?,
        )?;
        self.add(|_| Ok(mesh))
    }

    /// The id of an obstacle, volume, gate, mesh or placement, by its name.
    fn find(&self, kind: &str, name: &str) -> PyResult<u64> {
        script::world::find(&lock(&self.world), kind, name).or_raise()
    }

    /// Moves anything but a link to a `position`, with a `rotation` or an `angle`.
    #[pyo3(signature = (id, **pose))]
    fn set_pose(&mut self, py: Python, id: u64, pose: Option<&Keywords>) -> PyResult<()> {
        let pose = options::<PoseOptions>(py, pose)?.pose(self.ground().axes).or_raise()?;
        self.change(|world| script::world::set_pose(world, id, pose))
    }

    fn remove(&mut self, id: u64) -> PyResult<()> {
        self.change(|world| script::world::remove(world, id))
    }

    fn set_gate_open(&mut self, name: &str, is_open: bool) -> PyResult<()> {
        self.change(|world| Ok(world.set_gate_open(name, is_open)?))
    }

    /// Keeps only the tiles near these points loaded.
    fn stream_around(&mut self, centers: &Object, radius: f32) -> PyResult<()> {
        let centers = points(self.ground().axes, "centers", centers)?;
        self.change(|world| Ok(world.stream_around(&centers, radius)?))
    }

    /// The links with an end that finds no ground.
    fn loose_links(&self) -> Vec<u64> {
        lock(&self.world).loose_links().into_iter().map(Id::to_bits).collect()
    }

    /// How it differs from its level.
    fn save(&self) -> Vec<u8> {
        lock(&self.world).save()
    }

    /// Goes back to a save. It warns of each saved change that no longer applies, since the level has been patched.
    fn restore(&mut self, py: Python, saved: &[u8]) -> PyResult<()> {
        warn(py, &self.change(|world| Ok(world.restore(saved)?.dropped))?)
    }

    /// Two worlds with one hash settle to the same tiles.
    fn hash(&self) -> u64 {
        lock(&self.world).hash()
    }
}
