//! Agents that are wider than the baked one.
//!
//! Such an agent keeps a *margin* from the navmesh's walls: its radius less the baked one. It walks on the same
//! polygons as any other, so nothing is baked, stored or rebuilt for it.
//!
//! - A point *fits* if no wall is within the margin. [`WallFinder`] says so, and [`FitFinder`] finds the nearest
//!   point that does.
//! - A [`Neck`] is a locally shortest line from a convex corner to another wall, where the medial axis has a
//!   saddle. An agent can get from one point that fits to another just if it need cross no neck narrower than twice
//!   its margin (Ó'Dúnlaing and Yap, "A retraction method for planning the motion of a disc", 1985). So a search only
//!   leaves out the edges that cross one, and its tables and landmarks hold as they are.
//! - A [`RubberBand`] then pushes the line that the search found off the corners, to the tangents and arcs of discs round
//!   them.
//!
//! Necks are found when a query first needs them, and kept in a [`NeckCache`].

mod arc;
mod band;
mod cache;
mod cast;
mod erosion;
mod finder;
mod fit;
mod neck;
mod pieces;
mod setback;
mod trace;
mod vertices;
mod walls;

pub(crate) use band::RubberBand;
pub(crate) use cache::{NeckCache, SizeClass};
pub(crate) use erosion::Eroder;
pub(crate) use finder::NeckFinder;
pub(crate) use fit::FitFinder;
pub(crate) use neck::just_beyond;
pub(crate) use pieces::PieceFlood;
pub(crate) use setback::Setbacks;
pub(crate) use trace::TracedPoint;
pub(crate) use walls::WallFinder;

#[cfg(doc)]
use neck::Neck;

/// How much larger than the baked agent a query's is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AgentSize {
    /// Its radius less the baked one.
    pub margin: f32,
    /// Its height if that is more than the baked one, and otherwise 0.
    pub height: f32,
}
