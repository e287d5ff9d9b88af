//! A path that is kept up to date as its ends move and the ground changes.

mod raw;

use std::collections::VecDeque;

use glam::{DVec2, Vec3};

pub use raw::{RawCorridor, RawSpot};

use crate::mesh::{Key, Portal};
use crate::path::{Bend, bends};
use crate::plan::{crossing, plan, rounding};
use crate::search::Sightline;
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
    polygons: VecDeque<PolygonId>,
    /// These part the polygons into legs.
    crossings: VecDeque<Crossing>,
    position: Spot,
    end: Spot,
    /// Where it should end, which is elsewhere if the path is partial.
    goal: Spot,
}

/// Working memory for corridors.
#[derive(Debug, Default)]
pub(crate) struct CorridorBuffers {
    path: Path,
    gates: Vec<[DVec2; 2]>,
    portals: Vec<Key>,
    bends: Vec<Bend>,
    corners: Vec<Vec3>,
}

impl Corridor {
    /// A corridor that stands at `position`, with that as its goal.
    pub fn new(position: Spot) -> Self {
        Self {
            polygons: [position.polygon].into(),
            crossings: VecDeque::new(),
            position,
            end: position,
            goal: position,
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
        self.polygons.drain(..self.leg_length());
        self.crossings.pop_front();
        if !query.can_use(end.polygon) {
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

    /// Moves its position towards `target` as [`Query::move_along`] does, and gives the new one. If the
    /// ground underfoot has changed, it is repaired first.
    ///
    /// # Errors
    /// The target is not finite, or the repair failed.
    pub fn move_to(&mut self, query: &mut Query<'_>, target: Vec3) -> Result<Spot, QueryError> {
        if !query.can_use(self.position.polygon) {
            self.repair(query)?;
        }
        QueryError::check_point(target)?;
        if self.move_within(query, target) {
            return Ok(self.position);
        }
        self.position = query.move_along(self.position, target)?;
        let crossed = query.crossed();
        if crossed.len() > 1 {
            let (passed, rejoined) = last_shared(self.polygons.range(..self.leg_length()), crossed);
            self.polygons.drain(..=passed);
            crossed[rejoined..].iter().for_each(|&polygon| self.polygons.push_front(polygon));
        }
        Ok(self.position)
    }

    /// Moves its goal a little way towards `target`, as [`Query::move_along`] does, and gives the new
    /// one. If the corridor was partial, or the ground at its end has changed, it plans afresh.
    ///
    /// # Errors
    /// The target is not finite, or an end has no ground near any more.
    pub fn move_goal(&mut self, query: &mut Query<'_>, target: Vec3) -> Result<Spot, QueryError> {
        let goal = query.move_along(self.goal, target)?;
        if self.end != self.goal || !query.can_use(self.end.polygon) {
            return self.plan(query, goal).map(|()| goal);
        }
        let last_leg = self.crossings.back().map_or(self.polygons.len(), |last| last.polygons_after);
        let (passed, rejoined) = last_shared(self.polygons.iter().rev().take(last_leg), query.crossed());
        let added = &query.crossed()[rejoined..];
        self.polygons.truncate(self.polygons.len() - passed - 1);
        self.polygons.extend(added);
        for crossing in &mut self.crossings {
            crossing.polygons_after = crossing.polygons_after + added.len() - passed - 1;
        }
        (self.end, self.goal) = (goal, goal);
        Ok(goal)
    }

    /// Whether its next `lookahead` polygons, and the crossings between them, still exist and are admitted.
    pub fn is_valid(&self, query: &Query<'_>, lookahead: usize) -> bool {
        self.polygons().take(lookahead).all(|polygon| query.can_use(polygon))
            && self.can_cross(query, lookahead)
    }

    /// Finds a way round any polygons or crossings that have gone or are no longer admitted, and keeps
    /// the part beyond them if it can. True if there were any.
    ///
    /// # Errors
    /// An end has no ground near any more. The corridor is then left as it was.
    pub fn repair(&mut self, query: &mut Query<'_>) -> Result<bool, QueryError> {
        /// Rejoining well past the damage leaves room for a smooth way round.
        const CLEARANCE: usize = 12;
        if !self.can_cross(query, usize::MAX) {
            return self.plan(query, self.goal).map(|()| true);
        }
        let Some(damaged) = self.polygons().rposition(|polygon| !query.can_use(polygon)) else {
            return Ok(false);
        };
        let (mesh, start) = (query.navmesh(), query.locate(self.position)?);
        if let Some(&PolygonId { key, .. }) =
            self.polygons.range(..self.leg_length()).nth(damaged + CLEARANCE)
        {
            let nearest = mesh.nearest_in(key, mesh.localize(key.slot, start.position()).0);
            let detour = plan_between(query, start, Spot::on(mesh, key, nearest));
            if detour.is_complete() && detour.crossings().is_empty() {
                self.polygons.drain(..damaged + CLEARANCE);
                self.splice(detour.polygons());
                self.position = start;
                return Ok(true);
            }
        }
        self.plan(query, self.goal).map(|()| true)
    }

    /// Cuts straight across to the corner after next, if that is clear and no dearer. Moves bend a
    /// corridor round vertices that are no obstacle; calling this now and then undoes that.
    ///
    /// # Errors
    /// The ground ahead has changed, and the repair failed.
    pub fn shorten(&mut self, query: &mut Query<'_>) -> Result<bool, QueryError> {
        self.corners(query, 2)?;
        let (ground, buffers) = (query.ground, &mut *query.scratch.0);
        let (count, point) = match buffers.corridor.bends[..] {
            [] => return Ok(false),
            [_] => (self.leg_length() - 1, self.leg_end().plan),
            [_, second, ..] => (second.gate, second.at),
        };
        let costs = self.polygons.range(..=count).filter_map(|polygon| ground.cost(polygon.key));
        let (cheapest, goal) = (costs.fold(f32::MAX, f32::min), (self.polygons[count].key, point));
        let Some(step) = buffers.planner.flood.straight_to(ground, self.position, goal, cheapest.into())
        else {
            return Ok(false);
        };
        buffers.record_crossed(ground.mesh, step);
        self.polygons.drain(..count);
        self.splice(buffers.crossed.iter().copied());
        Ok(true)
    }

    /// Up to `most` of the corners ahead, of which the last of all is its end or the start of the next
    /// crossing. They are on the shortest line through its polygons. If the ground on the way to them has
    /// changed, it is repaired first.
    ///
    /// # Errors
    /// The repair failed.
    pub fn corners<'q>(&mut self, query: &'q mut Query<'_>, most: usize) -> Result<&'q [Vec3], QueryError> {
        let (mesh, mut lookahead) = (query.navmesh(), 8_usize);
        loop {
            if !self.is_valid(query, lookahead + 1) {
                self.repair(query)?;
            }
            if self.pull(mesh, lookahead, most, &mut query.scratch.0.corridor)? {
                break;
            }
            lookahead *= 3;
        }
        let CorridorBuffers { portals, bends, corners, .. } = &mut query.scratch.0.corridor;
        let on_ground = |bend: &Bend| {
            let portal = portals[bend.gate];
            mesh.in_world(portal.slot, bend.at, mesh.end_height(portal, bend.end.unwrap_or(0)))
        };
        self.position = mesh.follow(self.position);
        corners.clear();
        corners.extend(bends.iter().map(on_ground).chain([mesh.position_of(*self.leg_end())]).take(most));
        Ok(corners)
    }

    /// How many polygons come before the next crossing.
    fn leg_length(&self) -> usize {
        self.polygons.len() - self.crossings.front().map_or(0, |next| next.polygons_after)
    }

    fn leg_end(&self) -> &Spot {
        self.crossings.front().map_or(&self.end, |next| &next.start)
    }

    /// Each polygon of the present leg, with the next.
    fn strides(&self) -> impl Iterator<Item = (PolygonId, PolygonId)> {
        (1..self.leg_length()).map(|next| (self.polygons[next - 1], self.polygons[next]))
    }

    fn can_cross(&self, query: &Query<'_>, lookahead: usize) -> bool {
        let mut near =
            self.crossings.iter().take_while(|next| self.polygons.len() - next.polygons_after < lookahead);
        near.all(|next| {
            query.navmesh().lane_of(next).is_some_and(|lane| query.ground.lane_cost(lane).is_some())
        })
    }

    /// How far a trip through `f32` may move a point near its position.
    fn rounding(&self) -> f64 {
        rounding(self.position.plan, plan(self.position.position()))
    }

    /// Makes the move if it keeps to the corridor, as most do. It goes as far down the corridor as it
    /// can, or a walker on an edge could stray to the polygon on its other side.
    fn move_within(&mut self, query: &Query<'_>, target: Vec3) -> bool {
        let (mesh, start) = (query.navmesh(), self.position.plan);
        let target = mesh.localize(self.position.key().slot, target).0;
        let line = Sightline::new(start, target, self.rounding() + mesh.vertex_tolerance());
        let leads_on = |&(from, to): &(PolygonId, PolygonId)| {
            let mut portals = mesh.tile(from.key.slot).portals_of(from.key.index);
            portals.any(|(_, portal)| portal.to == to.key && line.touch(portal).is_some())
                && query.can_use(to)
        };
        let passed = self.strides().take_while(leads_on).count();
        for number in (0..=passed).rev() {
            let polygon = self.polygons[number].key;
            let near = mesh.nearest_in(polygon, target);
            if near.distance(target) <= line.tolerance {
                self.position = Spot::on(mesh, polygon, near);
                self.polygons.drain(..number);
                return true;
            }
        }
        false
    }

    /// Finds up to `most` bends in the next `lookahead` portals. False if it must look farther.
    fn pull(
        &self,
        mesh: &NavMesh,
        lookahead: usize,
        most: usize,
        buffers: &mut CorridorBuffers,
    ) -> Result<bool, QueryError> {
        let CorridorBuffers { gates, portals, bends: found, .. } = buffers;
        portals.clear();
        for (from, to) in self.strides().take(lookahead) {
            portals.push(self.portal_between(mesh, mesh.key(from)?, to.key).ok_or(QueryError::StalePolygon)?);
        }
        gates.clear();
        gates.extend(portals.iter().map(|&portal| mesh.portal(portal).ends()));
        let goal = (gates.len() + 1 == self.leg_length()).then_some(self.leg_end().plan);
        found.clear();
        // Someone who has walked to a corner as we gave it, in `f32`, must be past it.
        let tolerance = self.rounding() + 2.0 * mesh.vertex_tolerance();
        found.extend(bends(gates, self.position.plan, goal, tolerance).take(most));
        Ok(goal.is_some() || found.len() == most)
    }

    /// Of several portals between two polygons, the one that is least out of the way.
    fn portal_between(&self, mesh: &NavMesh, from: Key, to: Key) -> Option<Key> {
        let (start, end) = (self.position.plan, self.leg_end().plan);
        let by_way_of = |portal: &Portal| {
            let point = crossing(start, end - start, portal.right, portal.left);
            start.distance(point) + point.distance(end)
        };
        let portals = mesh.tile(from.slot).portals_of(from.index).filter(|exit| exit.1.to == to);
        let (index, _) = portals.min_by(|a, b| by_way_of(a.1).total_cmp(&by_way_of(b.1)))?;
        Some(Key { index, ..from })
    }

    /// Puts `way`, which ends on the first polygon, in front, and leaves out any doubling back.
    fn splice(&mut self, way: impl DoubleEndedIterator<Item = PolygonId>) {
        for polygon in way.rev().skip(1) {
            if self.leg_length() > 1 && self.polygons[1] == polygon {
                self.polygons.pop_front();
            } else {
                self.polygons.push_front(polygon);
            }
        }
    }
}

fn plan_between<'q>(query: &'q mut Query<'_>, start: Spot, goal: Spot) -> &'q Path {
    let buffers = &mut *query.scratch.0;
    buffers.planner.begin(query.ground, query.quality, start, &[(goal, 0)]);
    buffers.planner.advance(query.ground, usize::MAX, &mut buffers.corridor.path);
    &buffers.corridor.path
}

/// The farthest of `polygons` that a move crossed, by its place in each. Both start on one polygon.
fn last_shared<'a>(polygons: impl Iterator<Item = &'a PolygonId>, crossed: &[PolygonId]) -> (usize, usize) {
    /// A short move does not meet the corridor much farther on than this.
    const LOOKAHEAD: usize = 16;
    let shared = |(number, polygon)| Some((number, crossed.iter().position(|other| other == polygon)?));
    polygons.take(crossed.len() + LOOKAHEAD).enumerate().filter_map(shared).last().unwrap_or_default()
}
