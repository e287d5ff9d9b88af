//! `waymesh bake`.

use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::ThreadPool;
use waymesh::import::{Level, Watch};
use waymesh::{Build, BuildError};
use waymesh_build::FolderWriter;

use crate::baked::{check_unnamed_output, folder_beside, is_baked, wait_to_write};
use crate::console::{Console, Status};
use crate::settings::{Settings, keep_agent_and_baked};
use crate::summary::Summary;

/// How often watched files are looked at.
const POLL: Duration = Duration::from_millis(100);

/// Bake a level into a folder of tiles, rebuilding only those that changed
#[derive(clap::Args)]
pub struct Bake {
    /// A level: .obj, .gltf, .glb, .fbx, .stl, .ply, .map, .vmf, .tmx, .tmj, .png, .raw, .r16, or a .toml scene
    level: PathBuf,
    /// The folder to write [default: named after the level, beside it]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Bake only this one of the scene's agent types; the folder's others keep their settings
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Rebuild unchanged tiles too
    #[arg(long)]
    force: bool,
    /// Keep the ground that no spawn or seed point reaches
    #[arg(long)]
    keep_unreachable: bool,
    /// Bake again whenever a file of the level is saved, until interrupted
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// Bake only part K of N, counted from 1, for `merge` to put together
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<[u32; 2]>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    settings: Settings,
}

impl Bake {
    pub fn run(self, console: &Console) -> Result<Status> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?;
        if self.watch {
            return self.watch(&pool, console);
        }
        let (level, folder) = (self.read()?, self.folder());
        let axes = level.scene.axes();
        let status = console.report(&pool.install(|| self.bake(level, console))?)?;
        if self.shard.is_none() {
            console.hint_at_uses(&folder, &self.level, axes);
        }
        Ok(status)
    }

    /// A bake that fails is reported, and leaves the folder as it was.
    fn watch(mut self, pool: &ThreadPool, console: &Console) -> Result<Status> {
        ensure!(self.level.is_file(), "{}: there is no such file to watch", self.name());
        let (mut watch, tables) =
            (Watch::new([]), self.shard.is_none().then(|| add_tables_when_told(self.folder())));
        loop {
            match watch.read(|| self.read()).and_then(|level| pool.install(|| self.bake(level, console))) {
                Ok(summary) => (_, self.force) = (console.report(&summary)?, false),
                Err(error) => _ = console.fail(&error),
            }
            tables.iter().for_each(|tables| _ = tables.try_send(()));
            console.note(format_args!("Watching {}; Ctrl+C stops", self.name()));
            while !watch.has_changed() {
                std::thread::sleep(POLL);
            }
        }
    }

    fn folder(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| match self.shard {
            Some([number, count]) => self.level.with_extension(format!("shard-{number}-of-{count}")),
            None => folder_beside(&self.level),
        })
    }

    fn read(&self) -> Result<Level> {
        let mut level = self.settings.read_level(&self.level)?;
        if self.keep_unreachable {
            level.scene.clear_seeds();
        }
        Ok(level)
    }

    fn bake(&self, mut level: Level, console: &Console) -> Result<Summary> {
        level.warnings.iter().for_each(|warning| console.warn(warning));
        let folder = &self.folder();
        let writer = wait_to_write(folder, console)?;
        self.check_what_is_replaced(&writer)?;
        let earlier = writer.earlier_indexes().to_vec();
        if let Some(name) = &self.agent {
            let baked = if earlier.iter().any(is_baked) { &earlier[..] } else { &[] };
            keep_agent_and_baked(&mut level.scene, name, baked).with_context(|| self.name())?;
        }
        let mut bake = Build::new(&level.scene).with_context(|| self.name())?;
        self.shard.inspect(|&[number, count]| bake.keep_to_shard(number, count));
        if self.watch {
            bake.skip_tables();
        }
        if !self.force {
            bake.reuse(&writer);
        }
        let mut warnings = level.warnings.clone();
        let mut warn = |bake: &mut Build| {
            warnings.extend(
                console.warn_of_all(bake.warnings.drain(..).map(|it| format!("{}: {it}", self.name()))),
            );
        };
        warn(&mut bake);

        let progress = console.progress("Baking", bake.stale_tiles());
        bake.run(writer, &level.files, || progress.inc(1)).map_err(|error| match error {
            BuildError::Bake(_) => anyhow!(error).context(self.name()),
            _ => error.into(),
        })?;
        drop(progress);
        warn(&mut bake);

        let mut summary = Summary::of_bake(folder, &earlier, &bake, level.scene.triangle_count());
        summary.warnings = warnings;
        Ok(summary)
    }

    /// A shard takes the place only of an earlier bake of itself, or of a shard of another split.
    fn check_what_is_replaced(&self, writer: &FolderWriter) -> Result<()> {
        let held = match (self.shard, writer.earlier_shard()) {
            (Some(_), _) if !writer.earlier_indexes().is_empty() => "a whole navmesh".into(),
            (Some([own, count]), Some([other, of])) if of == count && other != own => {
                format!("shard {other}/{of}")
            }
            _ if self.output.is_none() => return check_unnamed_output(writer, true),
            _ => return Ok(()),
        };
        let folder = writer.folder().display();
        bail!("{folder}: this folder holds {held}; give each shard a folder of its own, or clear this one")
    }

    fn name(&self) -> String {
        self.level.display().to_string()
    }
}

fn shard(text: &str) -> Result<[u32; 2]> {
    let parse =
        |(number, count): (&str, &str)| Some([number.trim().parse().ok()?, count.trim().parse().ok()?]);
    let shard = text.split_once('/').and_then(parse).filter(|&[number, count]| (1..=count).contains(&number));
    shard.context("it must be two whole numbers such as 2/8, the first from 1 up to the second")
}

/// Makes a watched folder's search tables on a thread of their own, so that no bake waits for them. If that fails,
/// as when a bake is writing, the next try or else the game's load makes them.
fn add_tables_when_told(folder: PathBuf) -> SyncSender<()> {
    let (sender, receiver) = sync_channel(1);
    std::thread::spawn(move || receiver.iter().for_each(|()| _ = waymesh_build::add_tables(&folder)));
    sender
}
