//! A picture as PNG.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result};
use tiny_skia::{
    Color, FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Path, PathBuilder, Pixmap,
    Point, Shader, SpreadMode, Stroke, Transform,
};
use waymesh::glam::Vec2;

use super::{BACKGROUND, Colour, Fill, Pen, Picture, PictureShape, lettering};

impl Picture {
    /// Writes it as a PNG.
    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let mut canvas = Pixmap::new(self.size.x, self.size.y).context("the picture has no size")?;
        canvas.fill(colour(BACKGROUND));
        for shape in &self.shapes {
            draw(shape, &mut canvas);
        }
        Ok(out.write_all(&canvas.encode_png()?)?)
    }
}

/// Ours has a margin in the background's colour, and no chunk before its pixels, as an editor would add.
pub(super) fn is_an_export(mut file: BufReader<File>) -> Option<bool> {
    /// The type of the chunk that follows the signature and `IHDR`.
    const SECOND_CHUNK: std::ops::Range<usize> = 37..41;
    let is_bare = file.fill_buf().ok()?.get(SECOND_CHUNK)? == b"IDAT";
    let mut reader = png::Decoder::new(file).read_info().ok()?;
    let top_row = reader.next_row().ok()??;
    let pixels = top_row.data().as_chunks().0;
    Some(is_bare && 2 * pixels.iter().filter(|&&pixel| pixel == BACKGROUND).count() > pixels.len())
}

/// A shape that is too small to have a path or a gradient is left out.
fn draw(shape: &PictureShape, canvas: &mut Pixmap) -> Option<()> {
    match shape {
        PictureShape::Polygon { corners, fill, rim } => {
            let path = path([corners.iter().chain(corners.first())])?;
            // Smoothed edges would let the background through between neighbours.
            let paint = Paint { shader: shader(fill)?, anti_alias: false, ..Paint::default() };
            canvas.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
            if let Some(rim) = *rim {
                stroke(&path, rim, canvas);
            }
        }
        PictureShape::Lines { segments, pen } => stroke(&path(segments)?, *pen, canvas),
        PictureShape::Text { start, text, size, colour: ink } => {
            let paint = Paint { shader: Shader::SolidColor(colour(*ink)), ..Paint::default() };
            let place = Transform::from_translate(start.x, start.y);
            canvas.fill_path(&lettering::outline(text, *size)?, &paint, FillRule::Winding, place, None);
        }
    }
    Some(())
}

fn path<'a>(lines: impl IntoIterator<Item = impl IntoIterator<Item = &'a Vec2>>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for line in lines {
        let mut points = line.into_iter();
        let start = points.next()?;
        path.move_to(start.x, start.y);
        points.for_each(|point| path.line_to(point.x, point.y));
    }
    path.finish()
}

fn stroke(path: &Path, pen: Pen, canvas: &mut Pixmap) {
    let paint = Paint { shader: Shader::SolidColor(colour(pen.colour)), ..Paint::default() };
    let round = Stroke {
        width: pen.width,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    };
    canvas.stroke_path(path, &paint, &round, Transform::identity(), None);
}

fn shader(fill: &Fill) -> Option<Shader<'static>> {
    match fill {
        Fill::Flat(flat) => Some(Shader::SolidColor(colour(*flat))),
        Fill::Gradient { from, to, colours } => {
            let [from, to] = [from, to].map(|end| Point::from_xy(end.x, end.y));
            let stop = |(step, &at)| GradientStop::new(step as f32 / (colours.len() - 1) as f32, colour(at));
            let stops = colours.iter().enumerate().map(stop).collect();
            LinearGradient::new(from, to, stops, SpreadMode::Pad, Transform::identity())
        }
    }
}

fn colour([red, green, blue, opacity]: Colour) -> Color {
    Color::from_rgba8(red, green, blue, opacity)
}
