//! `waymesh import`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use waymesh::import::{MAX_FILE_BYTES, Problem, read_mesh};
use waymesh::{AgentType, Index, Tile, UpAxis, detour};

use crate::console::{Console, Status, counted};
use crate::summary::Summary;

/// Turn a Detour tile set, or an OBJ that already is a navmesh, into a folder like a bake's
#[derive(clap::Args)]
pub struct Import {
    /// A Detour tile set with 32-bit or 64-bit references, or an .obj file
    file: PathBuf,
    /// The folder to write [default: named after the file, beside it]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    mesh: MeshSettings,
}

/// What a tile set says of itself, and a mesh does not.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For an OBJ")]
struct MeshSettings {
    /// The file's up axis [default: y]
    #[arg(long, value_parser = ["y", "z"])]
    up: Option<String>,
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
        let is_mesh = self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"));
        let Converted { index, tiles, warnings, time } =
            if is_mesh { self.mesh()? } else { self.tile_set()? };
        let beside =
            || self.file.with_extension(if self.file.extension().is_some() { "" } else { "navmesh" });
        let folder = self.output.clone().unwrap_or_else(beside);
        let index = waymesh::write_folder(&folder, index, &tiles)?;

        let surfaces =
            tiles.iter().flat_map(|tile| (0..tile.polygon_count()).map(|it| tile.surface(it).count()));
        let mut summary = Summary::new(&folder, &index, surfaces.sum(), time);
        warnings.iter().for_each(|warning| console.note(format_args!("warning: {warning}")));
        summary.warnings = warnings;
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
        let MeshSettings { up, radius, height, max_climb } = &self.mesh;
        let usual = AgentType::default();
        let mut agent = AgentType::new(radius.unwrap_or(usual.radius), height.unwrap_or(usual.height));
        agent.max_climb = max_climb.unwrap_or(agent.max_climb);
        agent.validate()?;
        let up = if up.as_deref() == Some("z") { UpAxis::Z } else { UpAxis::Y };

        let mesh = read_mesh(&self.file)?;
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
    ensure!(detour::is_tile_set(&bytes), "this is neither a Detour tile set ('MSET') nor an .obj file");
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first few problems, and how many follow.
fn listed(file: &Path, problems: &[Problem]) -> Vec<String> {
    const MOST: usize = 20;
    let line = |problem: &Problem| format!("{}:{}: {}", file.display(), problem.line(), problem.message());
    let more = problems.len().saturating_sub(MOST);
    let advice = "if this is a level and not a navmesh, bake it";
    let rest =
        (more > 0).then(|| format!("{}: {} not listed; {advice}", file.display(), counted(more, "warning")));
    problems.iter().take(MOST).map(line).chain(rest).collect()
}
