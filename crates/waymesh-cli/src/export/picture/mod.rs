//! A navmesh seen from above, as shapes that become SVG or PNG.

mod axis;
mod ground;
mod legend;
mod lettering;
mod marks;
mod png;
mod storey;
mod svg;
mod view;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use waymesh::Vec3;
use waymesh::glam::{UVec2, Vec2};
use waymesh::query::NavMesh;
use waymesh::query::debug::{Colour, Colouring};

use super::refuse_to_replace_own_work;
use crate::output_file;
pub use storey::Storey;
use view::TopView;

const BACKGROUND: Colour = [24, 29, 39, 255];
const WHITE: Colour = [255; 4];

/// How a picture is drawn.
pub struct Look {
    /// In pixels.
    pub longer_side: u32,
    /// What colours tell, or `None` for height.
    pub colouring: Option<Colouring>,
    /// The heights that are shown.
    pub storey: Storey,
    /// Whether it has a legend and a scale.
    pub has_legend: bool,
}

impl Look {
    /// The usual one for `navmesh`.
    pub fn of(navmesh: &NavMesh) -> Self {
        let colouring = navmesh.axes().is_2d.then_some(Colouring::Area);
        Self { longer_side: 1600, colouring, storey: Storey::ALL, has_legend: true }
    }
}

/// Lines to draw over the navmesh. Their points are Y-up.
#[derive(Default)]
pub struct Marks {
    /// Bold, with both ends marked, and faint under upper storeys.
    pub paths: Vec<Vec<Vec3>>,
    /// For each path that falls short: where it ends, and its goal, which gets a ring.
    pub unreached_goals: Vec<[Vec3; 2]>,
    /// Thin, in many colours, with a dot where each ends.
    pub trails: Vec<Vec<Vec3>>,
}

/// Shapes in pixels, from back to front.
pub struct Picture {
    size: UVec2,
    shapes: Vec<PictureShape>,
}

enum PictureShape {
    Polygon { corners: Vec<Vec2>, fill: Fill, rim: Option<Pen> },
    Lines { segments: Vec<[Vec2; 2]>, pen: Pen },
    Text { start: Vec2, text: String, size: f32, colour: Colour },
}

enum Fill {
    Flat(Colour),
    /// Colours at even steps from one point to another.
    Gradient {
        from: Vec2,
        to: Vec2,
        colours: Vec<Colour>,
    },
}

#[derive(Clone, Copy)]
struct Pen {
    colour: Colour,
    width: f32,
}

struct Painter<'a> {
    navmesh: &'a NavMesh,
    look: &'a Look,
    view: TopView,
    /// The width of an outline, which other lines are in proportion to.
    line: f32,
    shapes: Vec<PictureShape>,
}

impl Picture {
    /// The navmesh with upper storeys over lower, then its links, then `marks`.
    pub fn of(navmesh: &NavMesh, look: &Look, marks: &Marks) -> Result<Self> {
        let has_ground = navmesh.polygons().any(|polygon| look.storey.touches(polygon));
        ensure!(has_ground || look.storey == Storey::ALL, "--heights: there is no ground {}", look.storey);
        let (view, thickest) = (TopView::of(navmesh, look), look.longer_side as f32 / 800.0);
        let line = view.pixels(navmesh.agent_type().cell_size / 3.0).clamp(thickest / 8.0, thickest);
        let mut painter = Painter { navmesh, look, view, line, shapes: Vec::new() };
        painter.ground();
        painter.links(line.midpoint(thickest));
        painter.trails(&marks.trails, line.midpoint(thickest));
        painter.unreached_goals(&marks.unreached_goals, 2.5 * thickest);
        painter.paths(&marks.paths, 2.5 * thickest)?;
        painter.legend(marks);
        Ok(Self { size: painter.view.size, shapes: painter.shapes })
    }

    /// Writes `file`, whose extension picks the format. It replaces only an earlier picture of ours.
    pub fn write(&self, file: &Path) -> Result<()> {
        Self::check_output(file)?;
        let is_png = is_png(file)?;
        output_file::replace(file, |out| if is_png { self.write_png(out) } else { self.write_svg(out) })
    }

    /// Refuses a file that [`write`](Self::write) would refuse, for a command to ask before its long work.
    pub fn check_output(file: &Path) -> Result<()> {
        match is_png(file)? {
            true => refuse_to_replace_own_work(file, "a texture or a heightmap", png::is_an_export),
            false => refuse_to_replace_own_work(file, "a drawing of your own", svg::is_an_export),
        }
    }
}

fn is_png(file: &Path) -> Result<bool> {
    match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok(true),
        Some("svg") => Ok(false),
        _ => bail!("{}: a picture must end in .png or .svg", file.display()),
    }
}

impl Painter<'_> {
    fn lines(&mut self, segments: Vec<[Vec2; 2]>, colour: Colour, width: f32) {
        if !segments.is_empty() {
            self.shapes.push(PictureShape::Lines { segments, pen: Pen { colour, width } });
        }
    }

    /// What is within the storey of `lines`, in pixels.
    fn segments(&self, lines: impl IntoIterator<Item = [Vec3; 2]>) -> Vec<[Vec2; 2]> {
        let kept = lines.into_iter().filter_map(|ends| self.look.storey.clip_line(ends));
        kept.map(|ends| ends.map(|end| self.view.pixel(end))).collect()
    }
}
