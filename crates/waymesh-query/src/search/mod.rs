//! Finding which polygons a path goes through.

mod aim;
mod fast;
mod marks;
mod planner;
mod queue;
mod trail;

pub(crate) use aim::Aim;
pub(crate) use marks::Marks;
pub(crate) use planner::Planner;
use queue::Queue;
pub(crate) use trail::{Arrival, Step, Trail};
