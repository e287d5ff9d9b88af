//! A path, and what it can tell.

mod crossing;
mod funnel;
mod ground;
mod legs;
mod puller;
mod refract;
mod straighten;

use glam::{DVec2, Vec3};
use waymesh_core::Area;

pub use crossing::{Crossing, CrossingKind};
pub(crate) use funnel::{Bend, bends};
pub(crate) use puller::Puller;
pub(crate) use refract::cheapest_crossing;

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
struct Places {
    start: Spot,
    end: Spot,
    goal: Spot,
}

/// The part of a path that is on one polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stretch {
    polygon: PolygonId,
    entry: DVec2,
}

/// A way across a navmesh. The default one is empty, for [`Query::path_into`](crate::Query::path_into).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    places: Option<Places>,
    corners: Vec<Vec3>,
    stretches: Vec<Stretch>,
    area_changes: Vec<AreaChange>,
    crossings: Vec<Crossing>,
    cost: f32,
}

impl Path {
    /// Whether it gets to its goal.
    pub fn status(&self) -> PathStatus {
        if self.is_complete() { PathStatus::Complete } else { PathStatus::Partial }
    }

    /// Whether its status is [`PathStatus::Complete`].
    pub fn is_complete(&self) -> bool {
        self.places.is_some_and(|places| places.end == places.goal)
    }

    /// Where it starts, unless it is empty.
    pub fn start(&self) -> Option<Spot> {
        self.places.map(|places| places.start)
    }

    /// Where it ends, unless it is empty.
    pub fn end(&self) -> Option<Spot> {
        self.places.map(|places| places.end)
    }

    /// Where it was meant to end, unless it is empty.
    pub fn goal(&self) -> Option<Spot> {
        self.places.map(|places| places.goal)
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
        self.stretches.iter().map(|stretch| stretch.polygon)
    }

    /// Its start with the area there, then each point at which the area changes.
    pub fn area_changes(&self) -> &[AreaChange] {
        &self.area_changes
    }

    /// Its length in space, from corner to corner.
    pub fn length(&self) -> f32 {
        self.corners.windows(2).map(|leg| leg[0].as_dvec3().distance(leg[1].as_dvec3())).sum::<f64>() as f32
    }

    /// What searches minimise: its length in plan view, with each part times the cost of its ground,
    /// plus its crossings.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}
