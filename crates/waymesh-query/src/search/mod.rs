//! Finding which polygons a path goes through.

mod aim;
mod exact;
mod fast;
mod flood;
mod marks;
mod planner;
mod queue;
mod sampled;
mod sightline;
mod trail;
mod warps;
mod way;

pub(crate) use aim::Aim;
pub(crate) use exact::ExactSearch;
pub(crate) use flood::Flood;
pub(crate) use marks::Marks;
pub(crate) use planner::Planner;
use queue::Queue;
pub(crate) use sampled::SampledSearch;
pub(crate) use sightline::Sightline;
pub(crate) use trail::{Arrival, Step, Trail};
use way::Way;
