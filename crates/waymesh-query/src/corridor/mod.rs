//! A path that is kept up to date as its ends move and the ground changes.

mod borders;
mod corners;
mod moves;
mod repair;
mod sharing;
mod triangle;

use std::collections::VecDeque;

use glam::Vec3;
use waymesh_core::plan::{project, rounding};

use triangle::CachedTriangle;

use crate::clearance::RubberBand;
use crate::mesh::Revision;
use crate::path::{PolygonChannel, Refraction};
use crate::{Crossing, NavMesh, Path, PathStatus, Place, PolygonId, Query, QueryError, Spot};

/// The polygons between someone and their goal.
///
/// Each frame, steer for the first of [`corners`](Self::corners) and tell it where you went with
/// [`move_to`](Self::move_to). The methods take a query, for its navmesh, filter and memory.
///
/// Where the way leaves the ground, the corners end at the start of the
/// [`next_crossing`](Self::next_crossing). Make that as the game sees fit, then call [`cross`](Self::cross).
#[derive(Clone, Debug, PartialEq)]
pub struct Corridor {
    /// From the one under `position` to the one under `end`.
    pub(crate) polygons: VecDeque<PolygonId>,
    /// The links and docks ahead, which part the polygons into legs.
    pub(crate) crossings: VecDeque<Crossing>,
    pub(crate) refractions: VecDeque<Refraction>,
    /// Of the navmesh on which it was planned.
    revision: Revision,
    position: Spot,
    pub(crate) end: Spot,
    /// Where it should end, which is elsewhere if the path is partial.
    pub(crate) goal: Spot,
    triangle: CachedTriangle,
}

/// Working memory for corridors.
#[derive(Debug, Default)]
pub(crate) struct CorridorBuffers {
    path: Path,
    channel: PolygonChannel,
    band: RubberBand,
    corners: Vec<Vec3>,
}

impl Corridor {
    /// A corridor that stands at `position`, with that as its goal.
    pub fn new(position: Spot) -> Self {
        Self {
            polygons: [position.polygon].into(),
            crossings: VecDeque::new(),
            refractions: VecDeque::new(),
            revision: Revision::default(),
            position,
            end: position,
            goal: position,
            triangle: CachedTriangle::default(),
        }
    }

    /// Where it starts.
    pub fn position(&self) -> Spot {
        self.position
    }

    /// Where it ends: at the goal, or as near as can be reached.
    pub fn end(&self) -> Spot {
        self.end
    }

    /// Whether it gets to its goal.
    pub fn status(&self) -> PathStatus {
        if self.end == self.goal { PathStatus::Complete } else { PathStatus::Partial }
    }

    /// Its polygons, from the one under its position.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = PolygonId> + DoubleEndedIterator {
        self.polygons.iter().copied()
    }

    /// The links and docks that are still ahead, in order.
    pub fn crossings(&self) -> impl ExactSizeIterator<Item = Crossing> {
        self.crossings.iter().copied()
    }

    /// The crossing at which the present leg ends, if any.
    pub fn next_crossing(&self) -> Option<Crossing> {
        self.crossings.front().copied()
    }

    /// Puts its position at the end of the next crossing, if there is one, and gives the position. If the
    /// ground there has changed, it is repaired.
    ///
    /// # Errors
    /// The repair failed. The corridor is left as it was if the landing has no ground near.
    pub fn cross(&mut self, query: &mut Query<'_>) -> Result<Spot, QueryError> {
        let Some(Crossing { end, .. }) = self.next_crossing() else { return Ok(self.position) };
        self.position = query.locate(end)?;
        self.pass(self.leg_length());
        self.crossings.pop_front();
        if !query.can_stand_at(end) {
            self.repair(query)?;
        }
        Ok(self.position)
    }

    /// Takes a path's polygons, crossings and ends for its own. An empty path changes nothing.
    pub fn set_path(&mut self, path: &Path) {
        let (Some(start), Some(end), Some(goal)) = (path.start(), path.end(), path.goal()) else { return };
        (self.position, self.end, self.goal) = (start, end, goal);
        self.polygons.clear();
        self.polygons.extend(path.polygons());
        self.crossings.clear();
        self.crossings.extend(path.crossings());
        self.refractions.clear();
        self.refractions.extend(&path.refractions);
        self.revision = path.revision;
    }

    /// Plans afresh from its position to `goal`.
    ///
    /// # Errors
    /// As for [`Query::path`]. The corridor is then left as it was.
    pub fn plan(&mut self, query: &mut Query<'_>, goal: impl Into<Place>) -> Result<(), QueryError> {
        let (start, goal) = (query.locate(self.position)?, query.locate(goal)?);
        self.set_path(plan_between(query, start, goal));
        Ok(())
    }

    /// How many polygons come before the next crossing.
    fn leg_length(&self) -> usize {
        self.polygons.len() - self.crossings.front().map_or(0, |next| next.polygons_after)
    }

    fn leg_end(&self) -> &Spot {
        self.crossings.front().map_or(&self.end, |next| &next.start)
    }

    /// Each polygon of the present leg, with the next.
    fn polygon_pairs(&self) -> impl Iterator<Item = (PolygonId, PolygonId)> {
        (1..self.leg_length()).map(|next| (self.polygons[next - 1], self.polygons[next]))
    }

    /// How far a point near its position may move by rounding to `f32`, or from one tile to the next.
    #[inline]
    fn tolerance(&self, mesh: &NavMesh) -> f64 {
        rounding(self.position.plan, project(self.position.position())) + mesh.vertex_tolerance()
    }
}

pub(crate) fn plan_between<'q>(query: &'q mut Query<'_>, start: Spot, goal: Spot) -> &'q Path {
    let buffers = &mut *query.scratch;
    buffers.planner.begin(query.view, query.quality, start, &[(goal, 0)]);
    buffers.planner.advance(query.view, usize::MAX, &mut buffers.corridor.path);
    &buffers.corridor.path
}
