//! The formats that `export` writes.

pub mod glb;
pub mod html;
pub mod mset;
pub mod obj;
pub mod picture;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use waymesh::Area;
use waymesh::query::NavMesh;

/// A level and its baked folder share a name, so it is easy to name the level as the output. Our own
/// exports have `mark` near their start.
fn refuse_to_replace_a_level(file: &Path, mark: &str) -> Result<()> {
    if file.is_file() {
        let mut start = Vec::new();
        let is_ours = File::open(file).and_then(|it| it.take(128).read_to_end(&mut start)).is_ok()
            && String::from_utf8_lossy(&start).contains(mark);
        let advice =
            "this mesh is not an earlier export, and may be a level; remove it, or name another file";
        ensure!(is_ours || file.metadata()?.len() == 0, "{}: {advice}", file.display());
    }
    Ok(())
}

pub fn area_name(navmesh: &NavMesh, area: Area) -> String {
    navmesh.areas().name(area).map_or_else(|| area.id().to_string(), str::to_owned)
}

/// `text` as the content of an element in HTML or SVG.
pub fn escaped(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
