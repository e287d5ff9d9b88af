//! A level before it is baked.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use waymesh::explain::Explainer;
use waymesh::import::{Overrides, read_level};
use waymesh::script::{Outcome, SceneOptions, Terms};
use waymesh::{Area, Axes, Build, FolderWriter, Mesh, Scene, Terrain, Vec3};
use waymesh_cli::ExplanationReport;

use crate::arguments::{Keywords, Object, convert, from_json, model, point, record, up_axis};
use crate::errors::{OrRaise, warn};
use crate::navmesh::NavMesh;
use crate::work::{interruptibly, lock};

/// What there is to bake: ground, the agent's settings, and any obstacles, volumes, gates, links and seed points.
#[pyclass(frozen, module = "waymesh")]
pub struct Level {
    scene: Arc<Scene>,
    files: Vec<PathBuf>,
    /// For the agent type that was last asked about.
    explainer: Mutex<Option<(String, Arc<Explainer>)>>,
}

impl Level {
    fn of(scene: Scene) -> Self {
        Self { scene: Arc::new(scene), files: Vec::new(), explainer: Mutex::default() }
    }

    fn with_mesh(mut scene: Scene, mesh: Mesh) -> PyResult<Self> {
        scene.add_mesh(mesh).or_raise().map(|()| Self::of(scene))
    }

    /// The scene with the one agent type that is named, or else its first.
    fn scene_for(&self, name: Option<&str>) -> PyResult<Scene> {
        let found = self.scene.agent_types().find(|it| name.is_none_or(|name| name == it.0));
        let unknown = || {
            format!("there is no agent type {:?}, only {:?}", name.unwrap_or_default(), self.agent_types())
        };
        let (found, mut scene) = (found.ok_or_else(unknown).or_raise()?, Scene::clone(&self.scene));
        scene.set_agent_types([(found.0, found.1.clone())]).or_raise().map(|()| scene)
    }
}

fn scene_options(py: Python, keywords: Option<&Keywords>) -> PyResult<SceneOptions> {
    from_json(&convert(py, "scene_to_json", (keywords,))?)
}

/// `face_areas` is empty, or has one for each face.
pub fn mesh(
    axes: Axes,
    vertices: &Object,
    faces: &Object,
    face_areas: &[Area],
    area: Area,
) -> PyResult<Mesh> {
    let model = model(axes, vertices, faces)?;
    if face_areas.is_empty() {
        return Mesh::new(model.vertices().into(), model.triangles(), area).or_raise();
    } else if face_areas.len() != model.faces().len() {
        return Err(format!(
            "there are {} faces and {} areas; give one for each",
            model.faces().len(),
            face_areas.len()
        ))
        .or_raise();
    }
    let triangles = model
        .faces()
        .zip(face_areas)
        .flat_map(|(face, &area)| face.triangles().into_iter().map(move |it| (it, area)));
    let (triangles, areas) = triangles.unzip();
    Mesh::with_areas(model.vertices().into(), triangles, areas).or_raise()
}

#[pymethods]
impl Level {
    /// `vertices` has the shape (n, 3). A face has three corners or more, anticlockwise seen from above a floor.
    #[new]
    #[pyo3(signature = (vertices, faces, *, up = "y", face_areas = Vec::new(), **options))]
    fn new(
        vertices: &Object,
        faces: &Object,
        up: &str,
        face_areas: Vec<String>,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let scene = scene_options(vertices.py(), options)?.scene(up_axis(up)?.into()).or_raise()?;
        let areas: Outcome<Vec<_>> =
            face_areas.iter().map(|name| Terms::of_scene(&scene).area(name)).collect();
        let mesh = mesh(scene.axes(), vertices, faces, &areas.or_raise()?, Area::WALK)?;
        Self::with_mesh(scene, mesh)
    }

    /// Reads a level file of any format, or a scene file. Settings win over its own, and the other options add to it.
    #[staticmethod]
    #[pyo3(signature = (file, *, up = None, **options))]
    fn read(py: Python, file: PathBuf, up: Option<&str>, options: Option<&Keywords>) -> PyResult<Self> {
        let (options, mut overrides) = (scene_options(py, options)?, Overrides::default());
        (overrides.up, overrides.agent_type) = (up.map(up_axis).transpose()?, options.agent);
        let mut level = interruptibly(py, move |_| read_level(file, &overrides))?.or_raise()?;
        warn(py, &level.warnings)?;
        options.add_to(&mut level.scene).or_raise()?;
        Ok(Self { files: level.files, ..Self::of(level.scene) })
    }

    /// A 2D level: the ground within `outlines`, less what is within `holes`. Each has the shape (n, 2).
    #[staticmethod]
    #[pyo3(signature = (outlines, holes = None, *, y_down = false, **options))]
    fn from_outlines(
        outlines: &Object,
        holes: Option<&Object>,
        y_down: bool,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let py = outlines.py();
        let all = options.map_or(Ok(PyDict::new(py)), |it| it.copy())?;
        all.set_item("outlines", convert(py, "rings", (outlines, "an outline"))?)?;
        all.set_item("holes", convert(py, "rings", (holes, "a hole"))?)?;
        let axes = Axes { up: up_axis(if y_down { "y" } else { "z" })?, is_2d: true };
        scene_options(py, Some(&all))?.scene(axes).or_raise().map(Self::of)
    }

    /// A terrain. `heights` has a row of samples along x for each step along the other level axis, and NaN for holes.
    #[staticmethod]
    #[pyo3(signature = (heights, *, spacing = 1.0, position = None, up = "y", **options))]
    fn from_heights(
        heights: &Object,
        spacing: f32,
        position: Option<&Object>,
        up: &str,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let (py, axes) = (heights.py(), Axes::from(up_axis(up)?));
        let heights = convert(py, "grid", (heights,))?;
        let heights = heights.extract::<PyReadonlyArray2<f32>>()?;
        let counts = waymesh::glam::usizevec2(heights.shape()[1], heights.shape()[0]);
        let (position, extent) =
            (position.map_or(Ok(Vec3::ZERO), |it| point(axes, it))?, spacing * (counts.as_vec2() - 1.0));
        let terrain =
            Terrain::of_heights(heights.as_slice()?, counts.x, position, axes.plan(extent)).or_raise()?;
        Self::with_mesh(scene_options(py, options)?.scene(axes).or_raise()?, Mesh::of_terrain(terrain))
    }

    /// The names of its agent types. Only a scene file has more than one.
    #[getter]
    fn agent_types(&self) -> Vec<&str> {
        self.scene.agent_types().map(|it| it.0).collect()
    }

    /// Bakes its first agent type in memory, or the one that is named.
    #[pyo3(signature = (agent_type = None))]
    fn bake(&self, py: Python, agent_type: Option<&str>) -> PyResult<Py<NavMesh>> {
        let scene = self.scene_for(agent_type)?;
        let baked = interruptibly(py, move |stop| -> Outcome<_> {
            let mut build = Build::new(&scene)?;
            build.stop_on(stop);
            Ok((build.run_in_memory(true)?, build.warnings))
        });
        let (store, warnings) = baked?.or_raise()?;
        warn(py, &warnings)?;
        NavMesh::of_store(py, store, None, None)
    }

    /// Bakes every agent type into a folder, as the command does. It keeps the tiles there that have not changed.
    fn bake_folder(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        let (scene, files) = (self.scene.clone(), self.files.clone());
        let baked = interruptibly(py, move |stop| -> Outcome<_> {
            let (mut build, writer) = (Build::new(&scene)?, FolderWriter::open(&folder)?);
            build.stop_on(stop);
            build.reuse(&writer);
            build.run(writer, &files, || ())?;
            Ok(build.warnings)
        });
        warn(py, &baked?.or_raise()?)
    }

    /// Says why there is no path between two points, and what would open one. The first call bakes the level.
    #[pyo3(signature = (start, goal, agent_type = None))]
    fn explain<'py>(
        &self,
        start: &Object<'py>,
        goal: &Object,
        agent_type: Option<&str>,
    ) -> PyResult<Object<'py>> {
        let (py, axes, scene) = (start.py(), self.scene.axes(), self.scene_for(agent_type)?);
        let (start, goal) = (point(axes, start)?, point(axes, goal)?);
        let (name, agent) =
            scene.agent_types().map(|it| (it.0.to_owned(), it.1.clone())).next().unwrap_or_default();
        let known = lock(&self.explainer).clone().filter(|known| known.0 == name);
        let explained = interruptibly(py, move |_| -> Outcome<_> {
            let explainer =
                known.map_or_else(|| Explainer::new(&scene, &agent).map(Arc::new), |known| Ok(known.1))?;
            Ok((explainer.explain(start, goal)?, explainer))
        });
        let (explanation, explainer) = explained?.or_raise_in(axes)?;
        *lock(&self.explainer) = Some((name, explainer));
        let json = serde_json::to_string(&ExplanationReport::new(&explanation, axes)).or_raise()?;
        record(py, "explanation", (json, explanation.to_string()))
    }
}
