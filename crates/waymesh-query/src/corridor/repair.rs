//! Mending a corridor where the ground has changed, and straightening it.

use waymesh_core::sort::StableSort;

use super::{Corridor, plan_between};
use crate::path::Refraction;
use crate::query::{Buffers, Scratch};
use crate::{Path, PolygonId, Query, QueryError, Spot};

impl Corridor {
    /// Whether its next `lookahead` polygons, and the crossings between them, still exist, are admitted, and leave
    /// room for the agent.
    pub fn is_valid(&self, query: &Query<'_>, lookahead: usize) -> bool {
        self.polygons().take(lookahead).all(|polygon| query.can_use(polygon))
            && self.can_cross(query, lookahead)
            && (!query.view.is_wide() || self.is_wide_enough(query, lookahead))
    }

    /// An edit beside the corridor can narrow it without touching its polygons.
    fn is_wide_enough(&self, query: &Query<'_>, lookahead: usize) -> bool {
        let count = self.leg_length().min(lookahead);
        count == 0 || self.revision.0 == query.navmesh().revision.0 || {
            let Buffers { planner, polygons, .. } = &mut *Scratch::borrow();
            polygons.clear();
            polygons.extend(self.polygons().take(count));
            polygons.stable_sort();
            planner.fill_pieces(query.view, self.position, |portal| {
                polygons.binary_search_by_key(&portal.to, |polygon| polygon.key).is_ok()
            });
            let end = Some(*self.leg_end()).filter(|_| count == self.leg_length());
            planner.has_flooded(query.view, self.polygons[count - 1].key, end.map(|end| end.plan))
                && end.into_iter().chain([self.position]).all(|spot| query.fits(spot))
        }
    }

    /// Finds a way round any polygons or crossings that have gone or are no longer admitted, and keeps
    /// the part beyond them if it can. True if there were any.
    ///
    /// # Errors
    /// An end has no ground near any more. The corridor is then left as it was.
    pub fn repair(&mut self, query: &mut Query<'_>) -> Result<bool, QueryError> {
        /// Rejoining well past the damage leaves room for a smooth way round.
        const CLEARANCE: usize = 12;
        if !self.can_cross(query, usize::MAX) || query.view.is_wide() && !self.is_valid(query, usize::MAX) {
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
                self.pass(damaged + CLEARANCE);
                self.splice_path(detour);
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
        let (view, buffers) = (query.view, &mut *query.scratch);
        let (count, point) = match buffers.corridor.channel.bends[..] {
            [] => return Ok(false),
            [_] => (self.leg_length() - 1, self.leg_end().plan),
            [_, second, ..] => (second.portal, second.at),
        };
        let costs = self.polygons.range(..=count).filter_map(|polygon| view.cost(polygon.key));
        let (cheapest, goal) = (costs.fold(f32::MAX, f32::min), (self.polygons[count].key, point));
        let Some(step) = buffers.planner.flood.straight_to(view, self.position, goal, cheapest.into()) else {
            return Ok(false);
        };
        buffers.record_crossed(view.mesh, step);
        let ends = [(self.position.key(), self.position.plan), goal];
        if view.is_wide() && !buffers.planner.is_open_over(view, &buffers.crossed, ends) {
            return Ok(false);
        }
        self.pass(count);
        self.splice(buffers.crossed.iter().copied());
        Ok(true)
    }

    fn can_cross(&self, query: &Query<'_>, lookahead: usize) -> bool {
        let mut near =
            self.crossings.iter().take_while(|next| self.polygons.len() - next.polygons_after < lookahead);
        near.all(|next| {
            query.navmesh().link_edge_of(next).is_some_and(|edge| query.view.link_cost(edge).is_some())
        })
    }

    /// Puts `way`, which ends on the first polygon, in front.
    fn splice_path(&mut self, way: &Path) {
        if way.refractions.is_empty() {
            return self.splice(way.polygons());
        }
        let kept = self.polygons.len() - 1;
        way.polygons().rev().skip(1).for_each(|polygon| self.polygons.push_front(polygon));
        for &refraction in way.refractions.iter().rev() {
            self.refractions
                .push_front(Refraction { polygons_after: refraction.polygons_after + kept, ..refraction });
        }
    }

    /// Puts `way`, which ends on the first polygon, in front, and leaves out any doubling back.
    pub(super) fn splice(&mut self, way: impl DoubleEndedIterator<Item = PolygonId>) {
        for polygon in way.rev().skip(1) {
            let is_border =
                self.refractions.front().is_some_and(|next| next.polygons_after + 1 == self.polygons.len());
            if self.leg_length() > 1 && self.polygons[1] == polygon && !is_border {
                self.pass(1);
            } else {
                self.polygons.push_front(polygon);
            }
        }
    }
}
