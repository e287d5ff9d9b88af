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
    /// This many moving surfaces were left out.
    MovingSurfaces { count: usize },
    /// This many links were left out, because an end has no ground that stays still near it.
    LooseLinks { count: usize, first_at: Vec3 },
    /// This many links were left out, because they end beyond the tiles round their start.
    LongLinks { count: usize, first_at: Vec3 },
    /// This many links have a cost of their own, and Detour will price them by their length.
    LinkCosts { count: usize, first_at: Vec3 },
    /// This many links have a user id of which only the low 32 bits were written.
    LinkIds { count: usize, first_at: Vec3 },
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
            Self::MovingSurfaces { count } => {
                write!(f, "a tile set has no moving surfaces ({count} left out): add links in their place")
            }
            Self::LooseLinks { count, first_at } => write!(
                f,
                "links with no fixed ground near an end were left out ({count}, the first from {first_at}): move \
                 the end onto the navmesh"
            ),
            Self::LongLinks { count, first_at } => write!(
                f,
                "links that reach past the next tile were left out ({count}, the first from {first_at}): Detour \
                 cannot connect them, so bake with a larger tile size"
            ),
            Self::LinkCosts { count, first_at } => write!(
                f,
                "Detour prices links by their length, so their own costs are lost ({count}, the first from \
                 {first_at}): give them an area, and price that in the filter"
            ),
            Self::LinkIds { count, first_at } => write!(
                f,
                "some links' user ids were cut to Detour's 32 bits ({count}, the first from {first_at}): use \
                 smaller ids"
            ),
        }
    }
}
