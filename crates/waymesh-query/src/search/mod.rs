//! Finding which polygons a path goes through.
//!
//! [`PathPlanner`] takes a path from start to finish:
//!
//! 1. Goals on islands that no link leads to are dropped. If none is left, the path is partial, and the
//!    nearest point that can be reached becomes the goal.
//! 2. If the straight line to the goal is clear and nothing can be cheaper, that is the path.
//! 3. Otherwise [`astar`] searches the [visibility graph](crate::graph). Its heuristic is the greater of the
//!    straight line, from [`Goals`], and the landmarks' bound, from the [tables](crate::tables).
//! 4. [`route`] walks from node to node, for the polygons in between.
//! 5. `path::StringPuller` pulls a line taut through those polygons, and bends it where costs change.
//!
//! The tables are for the navmesh's own filter. So under a stricter one, steps 3 and 4 first try the navmesh's:
//! if that path keeps off all the ground on which the two differ, it is the best under both. If there is no way,
//! a [`Flood`] of the polygons finds the nearest point to head for.
//!
//! Throughout, a *rate* is the cost of a unit of distance, and a *side* or *end* is 0 for right and 1 for
//! left, where left is the way that `perp()` turns, whatever the level's handedness. The *g-cost* is that of the
//! way so far, and the *f-cost* or *estimate* adds the heuristic.

mod astar;
mod flood;
mod goals;
mod node_pool;
mod open_list;
mod planner;
mod reach;
mod route;
mod sightline;
mod teleporters;
mod tree;
mod wide;

pub(crate) use flood::Flood;
use goals::Goals;
pub(crate) use node_pool::NodePool;
use open_list::OpenList;
pub(crate) use planner::PathPlanner;
pub(crate) use sightline::Sightline;
pub(crate) use tree::{SearchTree, Step};
