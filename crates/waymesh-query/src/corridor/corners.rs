//! The next corners of a corridor.

use glam::Vec3;
use waymesh_core::plan::crossing;

use super::{Corridor, CorridorBuffers};
use crate::filter::FilteredMesh;
use crate::mesh::{Key, Portal};
use crate::path::PolygonChannel;
use crate::{NavMesh, Query, QueryError, Spot};

impl Corridor {
    /// Up to `most` of the corners ahead, of which the last of all is its end or the start of the next
    /// crossing. They are on the cheapest line through its polygons, as those of its path were. If the ground on
    /// the way to them has changed, it is repaired first. If it is partial and a way to its goal may have opened,
    /// it is planned afresh.
    ///
    /// # Errors
    /// The repair failed.
    pub fn corners<'q>(&mut self, query: &'q mut Query<'_>, most: usize) -> Result<&'q [Vec3], QueryError> {
        let (mesh, is_partial) = (query.navmesh(), self.end != self.goal);
        if is_partial && self.revision.0 != mesh.revision.0 {
            let [from, to] = [self.position, self.goal].map(|end| query.locate(end).map(|spot| spot.polygon));
            if from.and_then(|from| mesh.can_reach(from, to?)) == Ok(true) || query.view.is_wide() {
                self.plan(query, self.goal)?;
            }
            self.revision = mesh.revision;
        }
        self.corners_to_its_end(query, most)
    }

    /// Like [`corners`](Self::corners), but a partial corridor keeps its end. It is for those who plan within a
    /// budget of their own.
    ///
    /// # Errors
    /// The repair failed.
    pub fn corners_to_its_end<'q>(
        &mut self,
        query: &'q mut Query<'_>,
        most: usize,
    ) -> Result<&'q [Vec3], QueryError> {
        if !(query.view.is_wide() && self.find_wide_corners(query, most)?) {
            let mesh = query.navmesh();
            self.pull_ahead(query, most)?;
            let CorridorBuffers { channel, corners, .. } = &mut query.scratch.corridor;
            let frame = mesh.frame(self.position.key().slot);
            let turns = channel.bends.iter().map(|bend| channel.position(mesh, 0, bend, frame));
            corners.clear();
            corners.extend(turns.chain([mesh.position_of(*self.leg_end())]).take(most));
        }
        self.position = query.navmesh().follow(self.position);
        Ok(&query.scratch.corridor.corners)
    }

    /// Pushes the line off the walls. False if that takes it off the ground.
    fn find_wide_corners(&mut self, query: &mut Query<'_>, most: usize) -> Result<bool, QueryError> {
        // The last bends only show where the line goes on, and it may let go of some of them.
        let (view, mut bends) = (query.view, most.saturating_add(2));
        let (here, reached) =
            (self.position.plan, 2.0 * self.tolerance(view.mesh) + 8.0 * view.mesh.seam_tolerance());
        while self.refractions.pop_front_if(|next| next.at.distance(here) <= reached).is_some() {}
        loop {
            self.pull_ahead(query, bends)?;
            let CorridorBuffers { channel, band, corners, .. } = &mut query.scratch.corridor;
            let (start, end) = (self.position, Some(*self.leg_end()).filter(|_| channel.bends.len() < bends));
            band.push(view, channel, 0, start.plan, end.map(|end| end.plan));
            let Some(traced) = band.trace(view, (start.key(), start.plan), end.map(|end| end.key())) else {
                return Ok(false);
            };
            let ahead = traced.iter().filter(|it| it.is_corner && it.at.distance(start.plan) > reached);
            corners.clear();
            corners.extend(ahead.map(|it| Spot::on(view.mesh, it.polygon, it.at).position()));
            corners.pop();
            corners.extend(end.map(|end| view.mesh.position_of(end)));
            if end.is_some() || corners.len() >= most {
                corners.truncate(most);
                return Ok(true);
            }
            bends = bends.saturating_mul(2);
        }
    }

    /// Finds up to `most` bends, once the way to them has been repaired.
    fn pull_ahead(&mut self, query: &mut Query<'_>, most: usize) -> Result<(), QueryError> {
        let (mesh, mut lookahead) = (query.navmesh(), 8_usize);
        loop {
            if !self.is_valid(query, lookahead + 1) {
                self.repair(query)?;
            }
            let channel = &mut query.scratch.corridor.channel;
            if !self.pull(query.view, lookahead, most, channel)? {
                lookahead *= 3;
            } else if !self.pass_refraction(mesh, channel) {
                return Ok(());
            }
        }
    }

    /// Finds up to `most` bends in the next `lookahead` portals. False if it must look farther.
    fn pull(
        &self,
        view: FilteredMesh,
        lookahead: usize,
        most: usize,
        channel: &mut PolygonChannel,
    ) -> Result<bool, QueryError> {
        let mesh = view.mesh;
        channel.portal_keys.clear();
        channel.polygons.clear();
        for (from, to) in self.polygon_pairs().take(lookahead) {
            let portal = self.portal_between(mesh, mesh.key(from)?, to.key);
            channel.polygons.push(from.key);
            channel.portal_keys.push(portal.ok_or(QueryError::StalePolygon)?);
        }
        channel.polygons.push(self.polygons[channel.portal_keys.len()].key);
        channel.look_up_ends(mesh);
        let goal = (channel.portal_keys.len() + 1 == self.leg_length()).then_some(self.leg_end().plan);
        self.pull_by_borders(view, channel, goal, most);
        Ok(goal.is_some() || channel.bends.len() == most)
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
}
