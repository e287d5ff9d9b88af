//! `waymesh export`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::baked::Folder;
use crate::console::{Console, Status, counted};
use crate::export::picture::Picture;
use crate::export::{mset, obj};
use crate::output_file;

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
        let picture = || Picture::of(&baked, self.size, &[]);
        let (mut polygons, mut warnings) = (baked.polygons().count(), Vec::new());
        match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "obj" if obj::is_a_level(file) => {
                bail!(
                    "{}: this mesh is not an earlier export, and may be a level; name another file",
                    file.display()
                )
            }
            "obj" => output_file::replace(file, |out| obj::write(&baked, out))?,
            "svg" => output_file::replace(file, |out| picture().write_svg(out))?,
            "png" => output_file::replace(file, |out| picture().write_png(out))?,
            "mset" => (polygons, warnings) = mset::write(&baked, file)?,
            _ => bail!("{}: the output must end in .obj, .svg, .png or .mset", file.display()),
        }
        warnings.iter().for_each(|warning| console.note(format_args!("warning: {warning}")));
        console.report(&Exported { output: file.display().to_string(), polygons, warnings })
    }
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} to {}", counted(self.polygons, "polygon"), self.output)
    }
}
