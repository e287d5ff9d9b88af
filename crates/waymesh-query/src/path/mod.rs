//! A path, and how it is made from the polygons that a search chose.
//!
//! `walk` gathers those in a [`PolygonChannel`]. [`StringPuller`] then slides each wide link to its best place, and pulls
//! each leg between links taut with the [funnel](crate::funnel). `refract` bends the line where costs change,
//! `straighten` frees it from vertices in open ground, and `wide` pushes it off the walls for a large agent.

mod channel;
mod crossing;
mod drape;
mod puller;
mod refract;
mod straighten;
mod walk;
mod wide;

use glam::{DVec2, Vec3};
use waymesh_core::Area;

pub(crate) use channel::{PolygonChannel, Turn};
pub use crossing::{Crossing, CrossingKind};
pub(crate) use puller::{StringPuller, leg_crossing};
pub(crate) use refract::cheapest_crossing;
pub(crate) use walk::{RouteStretch, StretchEnd};

use crate::mesh::Revision;
use crate::{PolygonId, Spot};

/// Whether a path gets to its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathStatus {
    /// It ends at the goal.
    Complete,
    /// The goal cannot be reached, and the path ends at the reachable point nearest it.
    Partial,
}

/// Where a path comes onto another kind of ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AreaChange {
    /// The point on the border, at the height of the ground ahead.
    pub position: Vec3,
    /// The area from here on.
    pub area: Area,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct PathEnds {
    start: Spot,
    end: Spot,
    goal: Spot,
}

/// The part of a path that is on one polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
struct PathPolygon {
    polygon: PolygonId,
    entry: DVec2,
}

/// Where a path crosses from ground of one cost to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Refraction {
    pub at: DVec2,
    /// The direction in which the path comes to it, of length 1 or 0.
    pub heading: DVec2,
    /// How many of the path's polygons lie beyond it.
    pub polygons_after: usize,
}

impl Refraction {
    /// Whether someone at `point` has come abreast of it, or to within `margin` of that.
    pub fn is_behind(&self, point: DVec2, margin: f64) -> bool {
        self.heading.dot(self.at - point) <= margin
    }
}

/// A way across a navmesh. The default one is empty, for [`Query::path_into`](crate::Query::path_into).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    ends: Option<PathEnds>,
    corners: Vec<Vec3>,
    polygons: Vec<PathPolygon>,
    /// Those of a wide agent's corners that are inside a polygon, each after that polygon's place.
    inner_corners: Vec<(usize, DVec2)>,
    area_changes: Vec<AreaChange>,
    crossings: Vec<Crossing>,
    pub(crate) refractions: Vec<Refraction>,
    pub(crate) revision: Revision,
    cost: f32,
}

impl Path {
    /// Whether it gets to its goal.
    pub fn status(&self) -> PathStatus {
        if self.is_complete() { PathStatus::Complete } else { PathStatus::Partial }
    }

    /// Whether its status is [`PathStatus::Complete`].
    pub fn is_complete(&self) -> bool {
        self.ends.is_some_and(|ends| ends.end == ends.goal)
    }

    /// Where it starts, unless it is empty.
    pub fn start(&self) -> Option<Spot> {
        self.ends.map(|ends| ends.start)
    }

    /// Where it ends, unless it is empty.
    pub fn end(&self) -> Option<Spot> {
        self.ends.map(|ends| ends.end)
    }

    /// Where it was meant to end, unless it is empty.
    pub fn goal(&self) -> Option<Spot> {
        self.ends.map(|ends| ends.goal)
    }

    /// The start, each point where it turns in plan view, both ends of each crossing, and the end. All
    /// are on the ground, but the straight legs between them may cut through hills.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// Each link that it takes, and each step onto or off a moving surface, in order.
    pub fn crossings(&self) -> &[Crossing] {
        &self.crossings
    }

    /// The polygons that it crosses, in order.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = PolygonId> + DoubleEndedIterator {
        self.polygons.iter().map(|entered| entered.polygon)
    }

    /// Its start with the area there, then each point at which the area changes.
    pub fn area_changes(&self) -> &[AreaChange] {
        &self.area_changes
    }

    /// Its length in space, from corner to corner.
    pub fn length(&self) -> f32 {
        length_of(&self.corners)
    }

    /// What searches minimise: its length in plan view, with each part times the cost of its ground,
    /// plus its crossings.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// Makes it partial, with no leg from a `spot` that it has come to.
    fn end_at(&mut self, spot: Spot) {
        self.polygons.push(PathPolygon { polygon: spot.polygon, entry: spot.plan });
        self.ends = self.ends.map(|ends| PathEnds { end: spot, ..ends });
    }
}

fn length_of(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].as_dvec3().distance(leg[1].as_dvec3())).sum::<f64>() as f32
}
