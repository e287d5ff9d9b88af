//! `waymesh edge-path`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Serialize;
use waymesh::import::{Face, Model, read_model};
use waymesh::query::edge_path::{self, EdgeGraph, Measure, Rules};

use crate::console::{Console, Status, counted};
use crate::numbers::rounded;

/// Find a path along the edges of a mesh, from vertex to vertex
#[derive(clap::Args)]
pub struct EdgePathCommand {
    /// An .obj, .gltf, .glb, .fbx, .stl or .ply file
    mesh: PathBuf,
    /// The vertices to visit, counted from 0 in file order
    #[arg(long, value_name = "A,B[,C…]", value_delimiter = ',', value_parser = vertex_number, required = true)]
    vertices: Vec<u32>,
    /// What the path has the least of
    #[arg(long, value_enum, default_value_t = MeasureFlag::Hops)]
    by: MeasureFlag,
    /// What chooses among equal paths
    #[arg(long, value_enum, default_value_t = TieBreakFlag::Line)]
    tie_break: TieBreakFlag,
    /// The order in which to visit the vertices
    #[arg(long, value_enum, default_value_t = OrderFlag::Given)]
    order: OrderFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum MeasureFlag {
    Hops,
    Length,
}

#[derive(Clone, Copy, ValueEnum)]
enum TieBreakFlag {
    /// Nearest the straight line between the ends
    Line,
    /// The least turning at corners
    Angle,
    /// The least length
    Length,
    /// The fewest edges
    Hops,
    /// The lowest-numbered vertices
    Index,
    /// The least change of vertex colour
    #[value(alias = "color")]
    Colour,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderFlag {
    /// As listed
    Given,
    /// Whichever makes the least path, from any of them to any other
    Best,
}

#[derive(Serialize)]
struct EdgePathReport<'a> {
    vertices: &'a [u32],
    stops: &'a [u32],
    length: f64,
}

impl EdgePathCommand {
    pub fn run(self, console: &Console) -> Result<Status> {
        let name = || self.mesh.display().to_string();
        ensure!(self.vertices.len() >= 2, "--vertices needs at least two, such as --vertices 0,7");
        ensure!(!self.mesh.is_dir(), "{}: this is a folder; give a mesh, such as an exported .obj", name());
        let mesh = read_model(&self.mesh)?;
        for warning in mesh.warnings() {
            console.note(format_args!("warning: {}", warning.in_file(&self.mesh)));
        }
        let rules = self.rules(&mesh).with_context(name)?;
        let graph = EdgeGraph::new(mesh.vertices().iter().copied(), mesh.faces().map(Face::corners));
        let path = graph.and_then(|graph| graph.path(&self.vertices, rules)).with_context(name)?;
        console.report(&EdgePathReport {
            vertices: path.vertices(),
            stops: path.stops(),
            length: path.length(),
        })
    }

    fn rules<'a>(&self, mesh: &'a Model) -> Result<Rules<'a>> {
        let by = match self.by {
            MeasureFlag::Hops => Measure::Hops,
            MeasureFlag::Length => Measure::Length,
        };
        let tie_break = match self.tie_break {
            TieBreakFlag::Line => edge_path::TieBreak::Line,
            TieBreakFlag::Angle => edge_path::TieBreak::Angle,
            TieBreakFlag::Length => edge_path::TieBreak::Length,
            TieBreakFlag::Hops => edge_path::TieBreak::Hops,
            TieBreakFlag::Index => edge_path::TieBreak::Index,
            TieBreakFlag::Colour => edge_path::TieBreak::Colour(
                mesh.colours()
                    .context("no vertex has a colour (v x y z r g b); choose another --tie-break")?,
            ),
        };
        let order = match self.order {
            OrderFlag::Given => edge_path::Order::Given,
            OrderFlag::Best => edge_path::Order::Best,
        };
        Ok(Rules::default().by(by).tie_break(tie_break).order(order))
    }
}

fn vertex_number(word: &str) -> Result<u32, &'static str> {
    word.trim().parse().map_err(|_| "a vertex is a whole number, counted from 0")
}

impl fmt::Display for EdgePathReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, {} long", counted(self.vertices.len() - 1, "edge"), rounded(self.length))?;
        f.write_str(&Vec::from_iter(self.vertices.iter().map(u32::to_string)).join(","))
    }
}
