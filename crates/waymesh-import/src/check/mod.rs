//! Finds invalid brushes, and what in a mesh will hurt a bake; mends brushes in a copy of their file.
//!
//! ```no_run
//! use waymesh_import::check::{Options, check};
//!
//! for problem in check("castle.map", &Options::default())?.problems {
//!     println!("{problem}; {}", problem.kind.advice());
//! }
//! # Ok::<(), waymesh_import::ImportError>(())
//! ```

pub(crate) mod faces;
pub(crate) mod finding;
mod mesh;
pub(crate) mod planes;

use std::path::Path;

use rustc_hash::FxHashSet;
use waymesh_core::glam::DVec3;
use waymesh_core::{AgentType, UpAxis};

use crate::file::Format;
use crate::map::{MapSet, TOLERANCE};
pub use crate::repair::{Mend, Repair, repair};
use crate::scene_file::MeshFile;
use crate::{ImportError, Model, Overrides, read_level, read_model_with, scene_file};
use faces::Faces;
use finding::{Defect, short};
pub use finding::{Finding, Kind};

/// How a level is judged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whether each object of a mesh file is judged as one brush.
    pub brushes: bool,
    /// The grid that a brush's vertices must lie on. With none, a map's brushes that are off whole
    /// units are only noted.
    pub grid: Option<f64>,
    /// A mesh file's up axis.
    pub up: UpAxis,
    /// Whether y is meant even for an STL or a PLY, which otherwise goes by its shape.
    pub is_up_given: bool,
    /// The height of the agent that a mesh is meant for, in the level's units.
    pub agent_height: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            brushes: false,
            grid: None,
            up: UpAxis::Y,
            is_up_given: false,
            agent_height: AgentType::default().height.into(),
        }
    }
}

/// What a check found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How many brushes or objects were judged.
    pub objects: usize,
    /// What should be mended.
    pub problems: Vec<Finding>,
    /// What is valid, but fragile.
    pub notes: Vec<Finding>,
}

/// Checks a level file and each of its instances once, or each level file that a scene file names.
///
/// # Errors
/// The file cannot be read at all.
pub fn check(file: impl AsRef<Path>, options: &Options) -> Result<Report, ImportError> {
    let file = file.as_ref();
    if scene_file::is_named_as_one(file) {
        check_scene(file, options)
    } else {
        Ok(check_file(file, options)?.0)
    }
}

/// Meshes are judged by the scene's own up axis and first agent type.
fn check_scene(file: &Path, options: &Options) -> Result<Report, ImportError> {
    let scene = read_level(file, &Overrides::default())?.scene;
    let height = scene.agent_types().next().map_or(options.agent_height, |(_, agent)| agent.height.into());
    let (mut all, mut seen) = (Report::default(), FxHashSet::default());
    let files = scene_file::level_files(file, scene.axes())?;
    all.objects = scene.meshes().iter().filter(|mesh| mesh.terrain().is_some()).count();
    for MeshFile { path, up, scale, pose } in files.iter().filter(|file| seen.insert(&file.path)) {
        let agent_height = height / f64::from(scale.y.abs());
        let own = Options { up: up.unwrap_or_default(), is_up_given: up.is_some(), agent_height, ..*options };
        let (mut report, up) = check_file(path, &own)?;
        for finding in report.problems.iter_mut().chain(&mut report.notes) {
            let at = up.to_y_up(finding.at.as_vec3());
            finding.in_scene = Some(pose.transform_point(at * *scale));
        }
        all.objects += report.objects;
        // A prop need not be as large as an agent, nor wider than it is tall.
        let is_for_whole_levels = |kind| files.len() > 1 && matches!(kind, Kind::Scale | Kind::UpAxis);
        all.problems.extend(report.problems.into_iter().filter(|it| !is_for_whole_levels(it.kind)));
        all.notes.extend(report.notes);
    }
    Ok(all)
}

/// With the axis that is up in its findings. A picture or a 2D map is sound if it can be read.
fn check_file(file: &Path, options: &Options) -> Result<(Report, UpAxis), ImportError> {
    match Format::of(file)? {
        Format::Brushes(syntax) => Ok((check_maps(&MapSet::read(file, syntax)?, options), UpAxis::Z)),
        Format::Image | Format::Tiled => {
            let objects = read_level(file, &Overrides::default())?.scene.meshes().len();
            Ok((Report { objects, ..Report::default() }, UpAxis::Y))
        }
        _ => {
            let given = Some(options.up).filter(|&up| options.is_up_given || up == UpAxis::Z);
            let (mesh, up) = read_model_with(file, given)?;
            Ok((check_mesh(file, &mesh, &Options { up, ..*options }), up))
        }
    }
}

pub(crate) fn check_maps(maps: &MapSet, options: &Options) -> Report {
    let mut report = Report::default();
    for file in &maps.files {
        for (entity, brush) in file.map.brushes() {
            let (built, named) = (brush.solid(), |fault: Defect| fault.of(&file.path, &brush.name(entity)));
            report.objects += 1;
            report.problems.extend(planes::faults(brush, &built).into_iter().map(named));
            let grid = options.grid.unwrap_or(1.0);
            let stray = built.ok().and_then(|solid| off_grid(&solid.vertices, grid, TOLERANCE, brush.line));
            if options.grid.is_some() { &mut report.problems } else { &mut report.notes }
                .extend(stray.map(named));
        }
    }
    report
}

/// Checks a mesh that is in memory. Its findings name `file`.
pub fn check_mesh(file: &Path, mesh: &Model, options: &Options) -> Report {
    let objects = mesh.objects();
    let mut report = Report { objects: objects.len(), ..Report::default() };
    if !options.brushes {
        return Report { problems: mesh::findings(file, mesh, options), ..report };
    }
    for object in objects {
        let faces = Faces::of_object(&object);
        let stray = options.grid.and_then(|grid| {
            let shape = faces.shape();
            off_grid(&shape.vertices, grid, shape.tolerance, object.faces[0].line())
        });
        report
            .problems
            .extend(faces.faults().into_iter().chain(stray).map(|fault| fault.of(file, object.name)));
    }
    report
}

fn off_grid(vertices: &[DVec3], grid: f64, tolerance: f64, line: u32) -> Option<Defect> {
    let distances = vertices.iter().map(|&vertex| (vertex, vertex.distance((vertex / grid).round() * grid)));
    let strays = distances.filter(|&(_, distance)| distance > tolerance);
    let (at, distance) = strays.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let (count, all) = (strays.count(), vertices.len());
    let message =
        format!("{count} of {all} vertices are off the grid of {grid}, this one by {}", short(distance));
    Some(Defect::new(Kind::OffGrid, line, at, distance, message))
}
