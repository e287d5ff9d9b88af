//! A navmesh, which its queries and crowds share, so that they see each change to it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use numpy::PyArrayMethods;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use waymesh::query::debug::Colouring;
use waymesh::query::{self, LinkId, Polygon};
use waymesh::script::{LinkOptions, NavMeshReport, Outcome, QuerySettings, Terms};
use waymesh::{Axes, Store, UpAxis};
use waymesh_cli::picture::{Look, Marks, Picture};

use crate::arguments::{self, Keywords, Object, array, points, report, up_axis};
use crate::errors::OrRaise;
use crate::query::Query;
use crate::work::{interruptibly, lock};

pub const NOTEBOOK_PIXELS: u32 = 800;

pub struct Ground {
    latest: Mutex<Arc<query::NavMesh>>,
    /// Those of the caller's points.
    pub axes: Axes,
}

impl Ground {
    pub fn new(navmesh: query::NavMesh, axes: Axes) -> Arc<Self> {
        Arc::new(Self { latest: Mutex::new(Arc::new(navmesh)), axes })
    }

    pub fn latest(&self) -> Arc<query::NavMesh> {
        lock(&self.latest).clone()
    }

    pub fn replace(&self, navmesh: query::NavMesh) {
        *lock(&self.latest) = Arc::new(navmesh);
    }
}

/// The walkable ground. It answers queries itself with the default options.
#[pyclass(frozen, extends = Query, module = "waymesh")]
pub struct NavMesh {
    pub ground: Arc<Ground>,
    /// What it was loaded from, with the name of its agent type. A world's has none.
    origin: Option<(Store, String)>,
    is_edited: AtomicBool,
}

impl NavMesh {
    pub fn new(py: Python, ground: Arc<Ground>, origin: Option<(Store, String)>) -> PyResult<Py<Self>> {
        let query = Query { ground: ground.clone(), settings: Arc::default() };
        Py::new(
            py,
            PyClassInitializer::from(query).add_subclass(Self { ground, origin, is_edited: false.into() }),
        )
    }

    pub fn of_store(
        py: Python,
        store: Store,
        agent_type: Option<&str>,
        up: Option<&str>,
    ) -> PyResult<Py<Self>> {
        let index = store.index(agent_type).or_raise()?;
        let axes = Axes { up: up.map_or(Ok(index.up), up_axis)?, ..index.axes() };
        let name = index.agent_type_name.clone();
        let origin = (store.clone(), name.clone());
        let navmesh =
            interruptibly(py, move |_| query::NavMesh::from_store(&store, Some(&name)))?.or_raise()?;
        Self::new(py, Ground::new(navmesh, axes), Some(origin))
    }

    /// What it was loaded from, as long as that still is all that it has.
    pub fn origin(&self) -> PyResult<&(Store, String)> {
        let changed =
            "this navmesh may have changed since it was baked; keep changes in a World, and save that";
        self.origin.as_ref().filter(|_| !self.is_edited.load(Relaxed)).ok_or(changed).or_raise()
    }

    fn edit<T>(&self, change: impl FnOnce(&mut query::NavMesh) -> Outcome<T>) -> PyResult<T> {
        self.origin.as_ref().ok_or("this navmesh is a world's: make the change on the world").or_raise()?;
        let changed = change(Arc::make_mut(&mut lock(&self.ground.latest))).or_raise()?;
        self.is_edited.store(true, Relaxed);
        Ok(changed)
    }
}

pub fn picture(py: Python, navmesh: Arc<query::NavMesh>, look: Look, marks: Marks) -> PyResult<Vec<u8>> {
    let drawn = interruptibly(py, move |_| {
        let mut png = Vec::new();
        Picture::of(&navmesh, &look, &marks)?.write_png(&mut png).map(|()| png)
    });
    drawn?.or_raise()
}

#[pymethods]
impl NavMesh {
    /// Loads a baked folder or a .waymesh file. Points are in the level's own axes, unless `up` names another.
    #[staticmethod]
    #[pyo3(signature = (level, agent_type = None, *, up = None))]
    fn load(py: Python, level: PathBuf, agent_type: Option<&str>, up: Option<&str>) -> PyResult<Py<Self>> {
        Self::of_store(py, interruptibly(py, move |_| Store::open_all(&level))?.or_raise()?, agent_type, up)
    }

    /// Likewise, from the contents of a .waymesh file.
    #[staticmethod]
    #[pyo3(signature = (data, agent_type = None, up = None))]
    fn from_bytes(py: Python, data: &[u8], agent_type: Option<&str>, up: Option<&str>) -> PyResult<Py<Self>> {
        Self::of_store(py, Store::from_bytes(data.into()).or_raise()?, agent_type, up)
    }

    /// The contents of a .waymesh file. Unless it is `rebuildable` it has none of the level's triangles, which a world needs.
    #[pyo3(signature = (*, rebuildable = true))]
    fn to_bytes(&self, py: Python, rebuildable: bool) -> PyResult<Vec<u8>> {
        let (store, mut bytes) = (self.origin()?.0.clone(), Vec::new());
        interruptibly(py, move |_| {
            waymesh::pack(&store, rebuildable, "".as_ref(), &mut bytes).map(|()| bytes)
        })?
        .or_raise()
    }

    /// Writes that file, whole or not at all.
    #[pyo3(signature = (file, *, rebuildable = true))]
    fn save(&self, py: Python, file: PathBuf, rebuildable: bool) -> PyResult<()> {
        let (store, name) = (self.origin()?.0.clone(), file.display().to_string());
        if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("waymesh")) {
            return Err(format!(
                "{name}: the name must end in .waymesh; for a folder, use Level.bake_folder"
            ))
            .or_raise();
        }
        let saved = interruptibly(py, move |_| {
            let file = std::path::absolute(file)?;
            waymesh::replace_file(&file, |out| {
                waymesh::pack(&store, rebuildable, file.parent().unwrap_or(&file), out)
            })
        });
        saved?.map_err(|cause| format!("{name}: {cause}")).or_raise()
    }

    /// The same questions, for another size or filter. Keep it: it sees each change to the navmesh.
    #[pyo3(signature = (**options))]
    fn query(&self, py: Python, options: Option<&Keywords>) -> PyResult<Query> {
        let settings =
            QuerySettings::new(arguments::options(py, options)?, &self.ground.latest()).or_raise()?;
        Ok(Query { ground: self.ground.clone(), settings: Arc::new(settings) })
    }

    /// What it was baked for, and what it has.
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        report(py, "info", &NavMeshReport::of(&self.ground.latest()))
    }

    /// The surface, with three corners for each triangle, anticlockwise seen from above.
    fn triangles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, numpy::PyArray3<f32>>> {
        let (navmesh, axes) = (self.ground.latest(), self.ground.axes);
        let corners: Vec<_> =
            navmesh.polygons().flat_map(Polygon::triangles).flat_map(|[a, b, c]| [a, c, b]).collect();
        array(py, axes, corners.iter().copied())?.reshape([corners.len() / 3, 3, axes.dimensions()])
    }

    /// A PNG from above, with a line through each array of points in `paths`.
    #[pyo3(signature = (paths = Vec::new(), *, size = 1600, colour = None))]
    fn picture(&self, py: Python, paths: Vec<Object>, size: u32, colour: Option<&str>) -> PyResult<Vec<u8>> {
        let navmesh = self.ground.latest();
        let mut look = Look { longer_side: size, ..Look::of(&navmesh) };
        look.colouring = match colour {
            _ if !(64..=16384).contains(&size) => {
                return Err("size must be from 64 to 16384 pixels").or_raise();
            }
            None => look.colouring,
            Some("height") => None,
            Some("area") => Some(Colouring::Area),
            Some("island") => Some(Colouring::Island),
            Some("tile") => Some(Colouring::Tile),
            Some(other) => {
                return Err(format!("the colour {other:?} is not height, area, island or tile")).or_raise();
            }
        };
        let paths =
            paths.iter().map(|path| points(self.ground.axes, "a path", path)).collect::<PyResult<_>>()?;
        picture(py, navmesh, look, Marks { paths, ..Marks::default() })
    }

    fn is_gate_open(&self, name: &str) -> PyResult<bool> {
        self.ground.latest().is_gate_open(name).or_raise()
    }

    /// Opens or shuts a gate, with no rebuild.
    fn set_gate_open(&self, name: &str, is_open: bool) -> PyResult<()> {
        self.edit(|navmesh| Ok(navmesh.set_gate_open(name, is_open)?))
    }

    /// Adds a jump, a ladder or a teleporter, and gives its id.
    #[pyo3(signature = (**link))]
    fn add_link(&self, py: Python, link: Option<&Keywords>) -> PyResult<u64> {
        let link: LinkOptions = arguments::options(py, link)?;
        self.edit(|navmesh| {
            Ok(navmesh.add_link(link.link(Terms::new(navmesh, self.ground.axes))?)?.to_bits())
        })
    }

    fn remove_link(&self, id: u64) -> PyResult<()> {
        self.edit(|navmesh| Ok(navmesh.remove_link(LinkId::from_bits(id)).map(drop)?))
    }

    fn _repr_png_(&self, py: Python) -> PyResult<Vec<u8>> {
        self.picture(py, Vec::new(), NOTEBOOK_PIXELS, None)
    }

    fn __repr__(&self) -> String {
        let navmesh = self.ground.latest();
        format!(
            "<NavMesh of {} polygons, for a radius of {}>",
            navmesh.polygons().count(),
            navmesh.agent_type().radius
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, Object<'py>)> {
        let up = if self.ground.axes.up == UpAxis::Z { "z" } else { "y" };
        let arguments = (PyBytes::new(py, &self.to_bytes(py, true)?), &self.origin()?.1, up);
        Ok((py.import("waymesh")?.getattr("_unpickle")?, arguments.into_pyobject(py)?.into_any()))
    }
}
