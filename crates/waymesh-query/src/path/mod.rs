//! A path, and what it can tell.

mod funnel;
mod puller;

use glam::{DVec2, Vec3};
use waymesh_core::Area;

pub(crate) use puller::Puller;

use crate::{PolygonId, Spot};

/// Whether a path gets to its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathStatus {
    /// It ends at the goal.
    Complete,
    /// The goal cannot be reached, and the path ends at the reachable point nearest it.
    #[default]
    Partial,
}

/// The part of a path that is on one polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stretch {
    polygon: PolygonId,
    area: Area,
    entry: DVec2,
}

/// A way across a navmesh. The default one is empty, for [`Query::path_into`](crate::Query::path_into).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    status: PathStatus,
    ends: Option<[Spot; 2]>,
    corners: Vec<Vec3>,
    stretches: Vec<Stretch>,
    cost: f32,
}

impl Path {
    /// Whether it gets to its goal.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// Whether its status is [`PathStatus::Complete`].
    pub fn is_complete(&self) -> bool {
        self.status == PathStatus::Complete
    }

    /// The start, each point where it turns in plan view, and the end. All are on the ground, but the
    /// straight legs between them may cut through hills.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// The polygons that it crosses, in order.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = PolygonId> + DoubleEndedIterator {
        self.stretches.iter().map(|stretch| stretch.polygon)
    }

    /// Its length in space, from corner to corner.
    pub fn length(&self) -> f32 {
        self.corners.windows(2).map(|leg| leg[0].as_dvec3().distance(leg[1].as_dvec3())).sum::<f64>() as f32
    }

    /// What searches minimise: its length in plan view, with each part times the cost of its ground.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}
