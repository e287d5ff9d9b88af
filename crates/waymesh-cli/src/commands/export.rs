//! `waymesh export`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;
use waymesh::Vec3;
use waymesh::query::QueryError;

use super::path::{UNREACHABLE, no_ground};
use crate::baked::{Baked, Folder};
use crate::console::{Console, Status, counted};
use crate::export::picture::Picture;
use crate::export::picture::route::{self, Leg};
use crate::export::{mset, obj};
use crate::output_file;
use crate::points::point;

/// Write a navmesh as a mesh, a picture or a Detour tile set
#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    folder: Folder,
    /// The file to write; its extension picks the format: .obj, .svg, .png or .mset
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The longer side of a picture
    #[arg(long, value_name = "PIXELS", default_value_t = 1600, value_parser = clap::value_parser!(u32).range(64..=16384))]
    size: u32,
    /// Draw the path from this point on the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "to")]
    from: Option<Vec3>,
    /// The goal of that path
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "from")]
    to: Option<Vec3>,
}

#[derive(Serialize)]
struct Exported {
    output: String,
    polygons: usize,
    warnings: Vec<String>,
}

impl Export {
    pub fn run(self, console: &Console) -> Result<Status> {
        let (baked, file) = (self.folder.read()?, &self.output);
        let format = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (mut polygons, mut warnings) = (baked.polygons().count(), Vec::new());
        match format.as_str() {
            "svg" | "png" => {
                let picture = Picture::of(&baked, self.size, &self.path(&baked, console)?);
                let write = if format == "svg" { Picture::write_svg } else { Picture::write_png };
                output_file::replace(file, |out| write(&picture, out))?;
            }
            _ if self.from.is_some() => bail!("--from and --to need a picture: .svg or .png"),
            "obj" => obj::write(&baked, file)?,
            "mset" => (polygons, warnings) = mset::write(&baked, file)?,
            _ => bail!("{}: the output must end in .obj, .svg, .png or .mset", file.display()),
        }
        warnings.iter().for_each(|warning| console.warn(warning));
        console.report(&Exported { output: file.display().to_string(), polygons, warnings })
    }

    /// The path to draw, if one is asked for.
    fn path(&self, baked: &Baked, console: &Console) -> Result<Vec<Leg>> {
        let Some((from, to)) = self.from.zip(self.to) else { return Ok(Vec::new()) };
        let (navmesh, up) = (baked.to_navmesh(), baked.index.up);
        let mut query = navmesh.query();
        let path = match query.path(up.to_y_up(from), up.to_y_up(to)) {
            Err(QueryError::OffMesh { point }) => bail!(no_ground(&query, point)),
            found => found?,
        };
        if !path.is_complete() {
            console.warn(UNREACHABLE);
        }
        route::legs(&path, &mut query)
    }
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} to {}", counted(self.polygons, "polygon"), self.output)
    }
}
