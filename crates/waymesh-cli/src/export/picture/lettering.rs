//! Text as outlines, in a font that is built in, so that a PNG is the same on every machine.

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, OutlineBuilder};

/// The width of each letter, for a size of 1. Most fixed-width fonts agree on it.
const ADVANCE: f32 = 0.602;

pub fn width(text: &str, size: f32) -> f32 {
    text.chars().count() as f32 * ADVANCE * size
}

/// The outline of `text`, whose baseline starts at the origin.
pub fn outline(text: &str, size: f32) -> Option<Path> {
    let face = Face::parse(epaint_default_fonts::HACK_REGULAR, 0).ok()?;
    let em = f32::from(face.units_per_em());
    let mut pen = Letters { path: PathBuilder::new(), left: 0.0 };
    for letter in text.chars() {
        face.outline_glyph(face.glyph_index(letter).unwrap_or_default(), &mut pen);
        pen.left += ADVANCE * em;
    }
    pen.path.finish()?.transform(Transform::from_scale(size / em, -size / em))
}

struct Letters {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Letters {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
