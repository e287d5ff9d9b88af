//! `waymesh import`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use waymesh::import::{AgentTypeOverrides, MAX_FILE_BYTES, Problem, is_mesh_file, read_model_with};
use waymesh::{Index, Tile, UpAxis, detour};

use crate::baked::{check_unnamed_output, folder_beside, wait_to_write};
use crate::console::{Console, Status, counted};
use crate::settings::{naming_its_flag, up_axis};
use crate::summary::Summary;

/// Turn a Detour tile set, or a mesh that already is a navmesh, into a folder like a bake's
#[derive(clap::Args)]
pub struct Import {
    /// A Detour tile set with 32-bit or 64-bit references, or an .obj, .gltf, .glb, .fbx, .stl or .ply file
    file: PathBuf,
    /// The folder to write [default: named after the file, beside it]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    mesh: MeshSettings,
}

/// What a tile set says of itself, and a mesh does not.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For a mesh")]
struct MeshSettings {
    /// The file's up axis [default: y, or by its shape for .stl and .ply]
    #[arg(long, ignore_case = true, value_parser = up_axis())]
    up: Option<UpAxis>,
    /// The agent's radius, which sets how far points snap; the mesh is not shrunk [default: 0.5]
    #[arg(long)]
    radius: Option<f32>,
    /// The agent's height, which sets how far points snap up or down [default: 2]
    #[arg(long)]
    height: Option<f32>,
    /// Edges that lie over each other join up to this far apart [default: a fifth of the height]
    #[arg(long)]
    max_climb: Option<f32>,
}

struct Converted {
    index: Index,
    tiles: Vec<Tile>,
    warnings: Vec<String>,
    time: Duration,
}

impl Import {
    pub fn run(self, console: &Console) -> Result<Status> {
        let is_mesh = self.file.extension().is_some() && is_mesh_file(&self.file);
        let Converted { index, tiles, warnings, time } =
            if is_mesh { self.mesh()? } else { self.tile_set()? };
        let folder = self.output.clone().unwrap_or_else(|| folder_beside(&self.file));
        let writer = wait_to_write(&folder, console)?;
        if self.output.is_none() {
            check_unnamed_output(&writer, false)?;
        }
        let earlier = writer.earlier_indexes().to_vec();
        let (index, tables) = writer.replace(index, &tiles)?;

        let surfaces =
            tiles.iter().flat_map(|tile| (0..tile.polygon_count()).map(|it| tile.surface(it).count()));
        let mut summary = Summary::new(&folder, &earlier, &[index], surfaces.sum(), time, tables);
        summary.warnings = console.warn_of_all(warnings.into_iter());
        let status = console.report(&summary)?;
        console.hint_at_picture(&folder);
        Ok(status)
    }

    fn tile_set(&self) -> Result<Converted> {
        let name = || self.file.display().to_string();
        let bytes = read_tile_set(&self.file).with_context(name)?;
        ensure!(
            self.mesh == MeshSettings::default(),
            "{}: a tile set is Y-up and has its own agent; leave out --up, --radius, --height and --max-climb",
            name()
        );
        let started = Instant::now();
        let detour::Imported { index, tiles, warnings, .. } = detour::import(&bytes).with_context(name)?;
        let warnings = warnings.iter().map(|warning| format!("{}: {warning}", name())).collect();
        Ok(Converted { index, tiles, warnings, time: started.elapsed() })
    }

    fn mesh(&self) -> Result<Converted> {
        let MeshSettings { up, radius, height, max_climb } = self.mesh;
        let mut settings = AgentTypeOverrides::default();
        (settings.radius, settings.height, settings.max_climb) = (radius, height, max_climb);
        let agent = settings.resolve().map_err(|error| naming_its_flag(&error))?;

        let (mesh, up) = read_model_with(&self.file, up)?;
        let started = Instant::now();
        let navmesh = mesh.to_navmesh(agent, up).with_context(|| self.file.display().to_string())?;
        let warnings = listed(&self.file, &[mesh.warnings(), &navmesh.warnings].concat());
        Ok(Converted { index: navmesh.index, tiles: vec![navmesh.tile], warnings, time: started.elapsed() })
    }
}

/// Looks at the start first, so that a large file of another kind is refused at once.
fn read_tile_set(path: &Path) -> Result<Vec<u8>> {
    let (mut bytes, mut file) = (Vec::new(), File::open(path)?);
    ensure!(fs::metadata(path)?.len() <= MAX_FILE_BYTES, "the file is over {} GiB", MAX_FILE_BYTES >> 30);
    file.by_ref().take(4).read_to_end(&mut bytes)?;
    ensure!(
        detour::is_tile_set(&bytes),
        "this is neither a Detour tile set ('MSET') nor a mesh file, such as an .obj or a .glb"
    );
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first few problems, and how many follow.
fn listed(file: &Path, problems: &[Problem]) -> Vec<String> {
    const MOST: usize = 20;
    let line = |problem: &Problem| problem.in_file(file);
    let more = problems.len().saturating_sub(MOST);
    let advice = "if this is a level and not a navmesh, bake it";
    let rest =
        (more > 0).then(|| format!("{}: {} not listed; {advice}", file.display(), counted(more, "warning")));
    problems.iter().take(MOST).map(line).chain(rest).collect()
}
