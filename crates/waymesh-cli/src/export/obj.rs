//! The walkable surface as Wavefront OBJ.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use waymesh::glam::DVec3;
use waymesh::{Tile, UpAxis};

use crate::baked::Baked;
use crate::output_file;

const HEADER: &str = "# A navmesh, exported by Waymesh";

/// Writes the navmesh to `file`, unless that would destroy a level.
pub fn write(baked: &Baked, file: &Path) -> Result<()> {
    let advice = "this mesh is not an earlier export, and may be a level; remove it, or name another file";
    ensure!(!is_a_level(file), "{}: {advice}", file.display());
    output_file::replace(file, |out| write_surface(baked, out))
}

/// Whether `file` is someone's own mesh. A level and its baked folder share a name, so it is easy to
/// name the level as the output.
fn is_a_level(file: &Path) -> bool {
    let mut start = [0; HEADER.len()];
    let is_export = |mut file: File| file.read_exact(&mut start).is_ok() && start == HEADER.as_bytes();
    file.is_file() && !File::open(file).is_ok_and(is_export) && waymesh::import::read_mesh(file).is_ok()
}

/// Writes the triangles that give the navmesh its heights, facing up, with each area as a material.
fn write_surface(baked: &Baked, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{HEADER}\no navmesh")?;
    let (mut first_vertex, mut area) = (1, None);
    for tile in &baked.tiles {
        write_vertices(tile, baked.index.up, out)?;
        for polygon in 0..tile.polygon_count() {
            let this = tile.area(polygon);
            if area.replace(this) != Some(this) {
                let name = baked.index.areas.name(this).map_or_else(|| this.id().to_string(), str::to_owned);
                writeln!(out, "usemtl {}", name.replace(|c: char| !c.is_alphanumeric(), "_"))?;
            }
            for triangle in tile.surface(polygon).filter(|&triangle| has_area(tile, triangle)) {
                let [a, b, c] = triangle.map(|vertex| first_vertex + vertex as usize);
                writeln!(out, "f {a} {c} {b}")?;
            }
        }
        first_vertex += tile.vertex_count();
    }
    Ok(())
}

/// Each number has the fewest digits that give it back.
fn write_vertices(tile: &Tile, up: UpAxis, out: &mut dyn Write) -> io::Result<()> {
    for vertex in 0..tile.vertex_count() as u32 {
        let DVec3 { x, y, z } = tile.vertex(vertex);
        write!(out, "v")?;
        for value in if up == UpAxis::Z { [x, 0.0 - z, y] } else { [x, y, z] } {
            let short = value as f32;
            if f64::from(short) == value { write!(out, " {short}")? } else { write!(out, " {value}")? }
        }
        writeln!(out)?;
    }
    Ok(())
}

fn has_area(tile: &Tile, triangle: [u32; 3]) -> bool {
    let [a, b, c] = triangle.map(|vertex| tile.vertex(vertex));
    (b - a).cross(c - a).y != 0.0
}
