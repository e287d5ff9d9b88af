//! `waymesh export`.

use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use waymesh::query::debug::Colouring;
use waymesh::query::{NavMesh, QueryError};
use waymesh::{Axes, Coordinates, Vec3};

use super::path::{UNREACHABLE, no_ground};
use crate::agent_size::AgentSize;
use crate::baked::Folder;
use crate::console::{Console, Status, counted};
use crate::export::picture::{Look, Marks, Picture, Storey};
use crate::export::{glb, html, mset, obj, pack};
use crate::points::{ends, point, read_pairs};

/// Write a navmesh as a mesh, a picture, a web page or a Detour tile set
#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    folder: Folder,
    /// The file to write; its extension picks the format: .obj, .glb, .svg, .png, .html or .mset
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw the path from this point
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "to")]
    from: Option<Coordinates>,
    /// The goal of that path
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "from")]
    to: Option<Coordinates>,
    /// Draw a path for each line of this file, which has a start and a goal
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    agent_size: AgentSize,
    /// Leave the level's triangles out of an .html page or a .waymesh file
    #[arg(long)]
    no_level: bool,
    #[command(flatten)]
    picture: PictureFlags,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Pictures")]
struct PictureFlags {
    /// The longer side [default: 1600]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(64..=16384))]
    size: Option<u32>,
    /// What the ground's colours tell [default: height, or area on a 2D level]
    #[arg(long, alias = "color", value_enum, value_name = "BY", ignore_case = true)]
    colour: Option<ColourBy>,
    /// Show only the ground between these heights; either may be left out
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    heights: Option<Storey>,
    /// Leave out the legend and the scale
    #[arg(long)]
    no_legend: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ColourBy {
    Height,
    Area,
    Island,
    Tile,
}

#[derive(Clone, Copy, PartialEq)]
enum ExportFormat {
    Obj,
    Glb,
    Picture,
    Html,
    Mset,
    Pack,
}

#[derive(Serialize)]
struct ExportReport {
    output: String,
    polygons: usize,
    warnings: Vec<String>,
}

impl Export {
    pub fn run(self, console: &Console) -> Result<Status> {
        let format = self.format()?;
        self.refuse_to_replace_a_source()?;
        let (polygons, warnings) = match format {
            ExportFormat::Mset => mset::write(&self.folder, self.agent_size, &self.output)?,
            ExportFormat::Pack => (pack::write(&self.folder, !self.no_level, &self.output)?, Vec::new()),
            format => self.draw(format, console)?,
        };
        warnings.iter().for_each(|warning| console.warn(warning));
        console.report(&ExportReport { output: self.output.display().to_string(), polygons, warnings })
    }

    /// Refuses the flags that the format would ignore.
    fn format(&self) -> Result<ExportFormat> {
        let format = match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => ExportFormat::Obj,
            Some("glb") => ExportFormat::Glb,
            Some("svg" | "png") => ExportFormat::Picture,
            Some("html") => ExportFormat::Html,
            Some("mset") => ExportFormat::Mset,
            Some(waymesh_store::PACK_EXTENSION) => ExportFormat::Pack,
            _ => bail!(
                "{}: the output must end in .waymesh, .obj, .glb, .svg, .png, .html or .mset",
                self.output.display()
            ),
        };
        ensure!(
            self.from.is_none() && self.pairs.is_none()
                || !matches!(format, ExportFormat::Obj | ExportFormat::Mset | ExportFormat::Pack),
            "--from, --to and --pairs need a format that holds paths: .svg, .png, .glb or .html"
        );
        ensure!(
            self.picture == PictureFlags::default() || format == ExportFormat::Picture,
            "--size, --colour, --heights and --no-legend need a picture: .svg or .png"
        );
        ensure!(
            !self.no_level || matches!(format, ExportFormat::Html | ExportFormat::Pack),
            "--no-level needs a format that holds the level: .html or .waymesh"
        );
        ensure!(
            !self.agent_size.is_given() || format != ExportFormat::Pack,
            "a .waymesh file serves every size, as its folder does; leave out --radius and --height"
        );
        Ok(format)
    }

    /// Even an earlier export is the user's own work, once it is a level that they bake.
    fn refuse_to_replace_a_source(&self) -> Result<()> {
        let Ok(output) = fs::canonicalize(&self.output) else { return Ok(()) };
        ensure!(
            !self.folder.sources().paths().flat_map(fs::canonicalize).any(|source| source == output),
            "{}: the navmesh was baked from this file, so it may be a level that you need; name another file",
            self.output.display()
        );
        Ok(())
    }

    /// Returns the number of polygons, and the warnings.
    fn draw(&self, format: ExportFormat, console: &Console) -> Result<(usize, Vec<String>)> {
        let (navmesh, file, mut warnings) = (self.folder.load()?, &self.output, Vec::new());
        let pairs = self.pairs(navmesh.axes(), console)?;
        let marks = self.paths(&navmesh, &pairs, &mut warnings)?;
        if format == ExportFormat::Html {
            let page = html::write(&self.folder, self.agent_size, &pairs, self.no_level, file)?;
            return Ok((page.polygon_count, [warnings, page.warnings].concat()));
        }
        let navmesh = self.agent_size.ground(&navmesh)?;
        match format {
            ExportFormat::Obj => obj::write(&navmesh, file)?,
            ExportFormat::Glb => glb::write(&navmesh, &marks.paths, file)?,
            _ => Picture::of(&navmesh, &self.picture.look(&navmesh), &marks)?.write(file)?,
        }
        Ok((navmesh.polygons().count(), warnings))
    }

    /// The starts and goals that are asked for, Y-up.
    fn pairs(&self, axes: Axes, console: &Console) -> Result<Vec<[Vec3; 2]>> {
        match &self.pairs {
            Some(file) => read_pairs(file, axes, console),
            None => self.from.zip(self.to).map(|given| ends(given.into(), axes)).into_iter().collect(),
        }
    }

    /// Their paths, laid on the ground. A bad line of a pairs file is only a warning.
    fn paths(&self, navmesh: &NavMesh, pairs: &[[Vec3; 2]], warnings: &mut Vec<String>) -> Result<Marks> {
        let (mut query, mut marks) = (self.agent_size.query(navmesh)?, Marks::default());
        for (number, &[start, goal]) in (1..).zip(pairs) {
            let which = if self.pairs.is_some() { format!("pair {number}: ") } else { String::new() };
            match query.path(start, goal) {
                Err(QueryError::OffMesh { point }) if self.pairs.is_none() => bail!(no_ground(&query, point)),
                Err(QueryError::OffMesh { point }) => warnings.push(which + &no_ground(&query, point)),
                found => {
                    let path = found?;
                    let line = path.on_ground(navmesh)?;
                    if !path.is_complete() {
                        warnings.push(which + UNREACHABLE);
                        marks.unreached_goals.push([*line.last().unwrap_or(&start), goal]);
                    }
                    marks.paths.push(line);
                }
            }
        }
        Ok(marks)
    }
}

impl PictureFlags {
    fn look(&self, navmesh: &NavMesh) -> Look {
        let usual = Look::of(navmesh);
        Look {
            longer_side: self.size.unwrap_or(usual.longer_side),
            colouring: self.colour.map_or(usual.colouring, |colour| match colour {
                ColourBy::Height => None,
                ColourBy::Area => Some(Colouring::Area),
                ColourBy::Island => Some(Colouring::Island),
                ColourBy::Tile => Some(Colouring::Tile),
            }),
            storey: self.heights.unwrap_or(usual.storey),
            has_legend: !self.no_legend,
        }
    }
}

impl fmt::Display for ExportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} to {}", counted(self.polygons, "polygon"), self.output)
    }
}
