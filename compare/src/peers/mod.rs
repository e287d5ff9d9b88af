//! The other engines, each behind a small safe interface.

pub mod detour;
pub mod detour_crowd;
mod owned;
pub mod polyanya;
pub mod recast;
pub mod rerecast;
mod tiling;
