//! One thing that a check found.

use std::fmt;
use std::path::{Path, PathBuf};
use waymesh_core::Vec3;

use waymesh_core::glam::DVec3;

/// What is wrong with a brush or a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// The planes or faces do not close a volume.
    Open,
    /// Two faces lie in one plane.
    DuplicatePlane,
    /// A face's corners do not lie in one plane.
    NonPlanar,
    /// A line can enter the shape more than once.
    Concave,
    /// The points that should give a plane lie on a line.
    CollinearPoints,
    /// A plane adds no face.
    UnusedPlane,
    /// Faces point inwards.
    InsideOut,
    /// The brush has no volume.
    Empty,
    /// Vertices lie off the grid.
    OffGrid,
    /// A displacement's face does not have four corners.
    BadDisplacement,
    /// What seems to be a floor faces down.
    InvertedFloor,
    /// Triangles have no area, or a corner that is not finite.
    Degenerate,
    /// The level seems to be in other units than the agent.
    Scale,
    /// Another axis seems to point up.
    UpAxis,
}

impl Kind {
    /// The name used in reports, such as "duplicate-plane".
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// How to mend it in the editor.
    pub fn advice(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("open", "add the missing face, or build the brush again"),
            Self::DuplicatePlane => {
                ("duplicate-plane", "merge the faces into one, or move a vertex so that they differ")
            }
            Self::NonPlanar => {
                ("non-planar", "move the corner back onto the plane, or split the face into triangles")
            }
            Self::Concave => ("concave", "cut it into convex brushes, which no line enters twice"),
            Self::CollinearPoints => ("collinear-points", "remove the face, or move its points apart"),
            Self::UnusedPlane => (
                "unused-plane",
                "remove the plane; if the brush was meant to be concave or bent, it has lost that part, so build it from several",
            ),
            Self::InsideOut => {
                ("inside-out", "flip the faces; mirroring by a negative scale often causes this")
            }
            Self::Empty => ("empty", "delete the brush, or give it some thickness"),
            Self::OffGrid => (
                "off-grid",
                "choose slopes that meet the grid, and snap vertices only where the faces are triangles",
            ),
            Self::BadDisplacement => ("bad-displacement", "put displacements on four-sided faces only"),
            Self::InvertedFloor => {
                ("inverted-floor", "flip their normals, so that they wind anticlockwise seen from above")
            }
            Self::Degenerate => {
                ("degenerate", "merge vertices by distance, or delete the faces; a bake skips them")
            }
            Self::Scale => {
                ("scale", "give the agent's radius and height in the level's units, or scale the level")
            }
            Self::UpAxis => ("up-axis", "say which axis is up, or export the level with Y up"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A fault in a level. Places and lengths are in its file's own axes and units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of fault it is.
    pub kind: Kind,
    /// The level's file, or one of its instances.
    pub file: PathBuf,
    /// The brush or object, as its editor names it.
    pub object: String,
    /// The line of the face at fault, or else of the brush. glTF has no lines.
    pub line: Option<u32>,
    /// Where to look.
    pub at: DVec3,
    /// That point, Y-up, where a scene file first puts it. `None` unless a scene file was checked.
    pub in_scene: Option<Vec3>,
    /// How far off it is, as the message explains: most often a length.
    pub off_by: f64,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let [x, y, z] = self.at.to_array().map(|value| (value * 1e3).round() / 1e3 + 0.0);
        let Self { kind, object, message, .. } = self;
        write!(f, "{}{line}: {kind}: {object} at {x}, {y}, {z}: {message}", self.file.display())
    }
}

/// A finding, before it is known in which file and object.
#[derive(Clone, Debug)]
pub(crate) struct Defect {
    pub kind: Kind,
    pub line: u32,
    pub at: DVec3,
    pub off_by: f64,
    pub message: String,
}

impl Defect {
    pub fn new(kind: Kind, line: u32, at: DVec3, off_by: f64, message: impl Into<String>) -> Self {
        Self { kind, line, at, off_by, message: message.into() }
    }

    pub fn of(self, file: &Path, object: &str) -> Finding {
        let Self { kind, line, at, off_by, message } = self;
        let object = printable(object);
        Finding {
            kind,
            file: file.into(),
            object,
            line: (line > 0).then_some(line),
            at,
            in_scene: None,
            off_by,
            message,
        }
    }
}

/// A name from a file, made safe for a terminal.
pub(crate) fn printable(name: &str) -> String {
    name.chars().take(256).map(|letter| if letter.is_control() { '\u{fffd}' } else { letter }).collect()
}

/// A length to three significant digits, or a whole number.
pub(crate) fn short(length: f64) -> String {
    let decimals = (2.0 - libm::log10(length.abs()).floor()).clamp(0.0, 9.0) as usize;
    format!("{length:.decimals$}").parse::<f64>().unwrap_or(length).to_string()
}

/// "1 edge" or "2 edges".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
