//! The next corners of a corridor.

use glam::Vec3;

use super::{Corridor, CorridorBuffers};
use crate::mesh::{Key, Portal};
use crate::path::{Bend, bends};
use crate::plan::crossing;
use crate::{NavMesh, Query, QueryError};

impl Corridor {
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
        let tolerance = self.tolerance(mesh) + mesh.vertex_tolerance();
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
}
