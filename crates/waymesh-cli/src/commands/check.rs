//! `waymesh check`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use waymesh::UpAxis;
use waymesh::import::check::{Mend, Options, repair};

use crate::check_report::{CheckReport, MendedBrush, RepairReport, entries};
use crate::console::{Console, Status};
use crate::output_file;
use crate::settings::up_axis;

/// Find invalid brushes, what in a mesh will hurt a bake, and a scene's points that do not connect
#[derive(clap::Args)]
pub struct Check {
    /// A level, as for bake
    level: PathBuf,
    /// Judge each object of a mesh file as one brush
    #[arg(long)]
    brushes: bool,
    /// Write a copy with its brushes mended; the exit status then tells whether the copy is sound
    #[arg(long, value_name = "FILE")]
    repair: Option<PathBuf>,
    /// Let the copy replace a file that has other contents
    #[arg(long, requires = "repair")]
    force: bool,
    /// Count brushes with vertices off this grid as problems
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    grid: Option<f64>,
    /// A mesh's up axis [default: y, or by its shape for .stl and .ply]
    #[arg(long, ignore_case = true, value_parser = up_axis())]
    up: Option<UpAxis>,
    /// The agent's height, by which a mesh's scale is judged
    #[arg(long, value_name = "LENGTH", value_parser = length, default_value_t = Options::default().agent_height)]
    height: f64,
}

impl Check {
    pub fn run(self, console: &Console) -> Result<Status> {
        let mut options = Options::default();
        (options.brushes, options.grid) = (self.brushes, self.grid);
        (options.up, options.is_up_given, options.agent_height) =
            (self.up.unwrap_or_default(), self.up.is_some(), self.height);
        let mut report = CheckReport::of_level(&self.level, &options)?;
        report.repair = self.repair.as_deref().map(|copy| self.write_copy(copy, &options)).transpose()?;
        let sound = report.repair.as_ref().map_or(&report.problems, |repair| &repair.unmended).is_empty();
        console.report(&report)?;
        Ok(if sound { Status::Done } else { Status::FoundProblems })
    }

    fn write_copy(&self, copy: &Path, options: &Options) -> Result<RepairReport> {
        let extension = |file: &Path| file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, format) = (copy.display(), extension(&self.level));
        ensure!(
            copy.canonicalize().ok() != Some(self.level.canonicalize()?),
            "--repair: {name} is the level itself, which is never changed; name a new file"
        );
        ensure!(
            extension(copy) == format,
            "--repair: the copy keeps the level's format, so {name} must end in .{format}"
        );
        ensure!(
            self.brushes || !waymesh::import::is_mesh_file(&self.level),
            "--repair mends brushes: add --brushes if each object of {} is one",
            self.level.display()
        );
        let mut repair = repair(&self.level, options)?;
        let found =
            output_file::start_of(copy, repair.contents.len() + 1).with_context(|| name.to_string())?;
        ensure!(
            self.force || found.is_empty() || found == repair.contents,
            "--repair: {name} has other contents, and may be your own work; name a new file, or add --force"
        );
        output_file::replace(copy, |file| Ok(file.write_all(&repair.contents)?))?;
        let own = repair.remaining.problems.iter_mut().filter(|problem| problem.file == self.level);
        own.for_each(|problem| problem.file = copy.into());
        let mended = repair.mended.into_iter().map(|Mend { object, line, actions, .. }| MendedBrush {
            object,
            line,
            actions,
        });
        Ok(RepairReport {
            file: name.to_string(),
            mended: mended.collect(),
            unmended: entries(repair.remaining.problems),
        })
    }
}

fn length(text: &str) -> Result<f64> {
    let length: f64 = text.parse()?;
    ensure!(length > 0.0 && length.is_finite(), "it must be above 0");
    Ok(length)
}
