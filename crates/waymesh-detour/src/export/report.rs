//! What an export refuses, and where Detour will differ.

use std::fmt;

use glam::Vec3;
use waymesh_core::TileCoord;

use super::{MAX_POLYGONS, MAX_VERTICES, REFERENCE_BITS};

/// Why a navmesh cannot be a tile set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ExportError {
    #[error("the navmesh has no polygons")]
    Empty,
    #[error("tile {coord} is given twice")]
    RepeatedTile { coord: TileCoord },
    #[error(
        "tile {coord} needs {polygons} polygons and {vertices} vertices, but a Detour tile holds \
         {MAX_POLYGONS} and {MAX_VERTICES}, and smaller tiles do not part them; remove faces that are piled up there"
    )]
    TileTooLarge { coord: TileCoord, polygons: usize, vertices: usize },
    #[error(
        "{tiles} tiles of up to {polygons} polygons need {bits} bits to number, but Detour's 32-bit \
         references leave {REFERENCE_BITS}; bake with a larger tile size or cell size, or export the level in parts"
    )]
    TooManyPolygons { tiles: usize, polygons: usize, bits: u32 },
}

/// A way in which Detour's navmesh will differ from the one that was exported.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum ExportWarning {
    /// A tile was too full, so every tile was cut into this many along each axis.
    SmallerTiles { parts: u32 },
    /// Detour will lack this many steps from one polygon to another.
    JoinsLost { count: usize, first_at: Vec3 },
    /// Detour will make this many steps from one polygon to another that the navmesh does not have.
    JoinsGained { count: usize, first_at: Vec3 },
    /// The level is so far from the origin that Detour's floats move vertices by up to this much.
    Rounded { distance: f32 },
}

impl fmt::Display for ExportWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SmallerTiles { parts } => write!(
                f,
                "a tile had more than Detour's can hold, so each became {parts} by {parts} smaller ones"
            ),
            Self::JoinsLost { count, first_at } => write!(
                f,
                "Detour will lack some joins between polygons ({count}, the first near {first_at}): it cannot \
                 join tiles over less than 0.02 units, nor one stretch of an edge to two others"
            ),
            Self::JoinsGained { count, first_at } => write!(
                f,
                "Detour will join some polygons that are apart ({count}, the first near {first_at}): at a \
                 tile's border it steps up to twice the climb, so bake with a smaller climb"
            ),
            Self::Rounded { distance } => write!(
                f,
                "Detour's 32-bit floats move vertices by up to {distance}: bake the level nearer the origin"
            ),
        }
    }
}
