//! Keeping to the points at which a path crosses from one cost to another.
//!
//! The shortest line through a corridor's polygons would cut across dear ground that the path went round. So the
//! corridor keeps each such point until the walker is abreast of it, and its corners go by way of them.

use glam::DVec2;

use super::Corridor;
use crate::filter::FilteredMesh;
use crate::path::{PolygonChannel, cheapest_crossing};
use crate::{NavMesh, PolygonId};

impl Corridor {
    /// Takes its first `count` polygons off.
    pub(super) fn pass(&mut self, count: usize) {
        self.polygons.drain(..count);
        while self.refractions.pop_front_if(|next| next.polygons_after >= self.polygons.len()).is_some() {}
    }

    /// Forgets its next point if that is the channel's first bend, and the walker has come abreast of it without
    /// crossing its border. Says whether it did.
    pub(super) fn pass_refraction(&mut self, mesh: &NavMesh, channel: &PolygonChannel) -> bool {
        let (at, tolerance, first) =
            (self.position.plan, self.tolerance(mesh), channel.bends.first().map(|bend| bend.at));
        self.refractions
            .pop_front_if(|next| first == Some(next.at) && next.is_behind(at, tolerance))
            .is_some()
    }

    /// How many of its polygons a move to `target` may end on. A walker along a border who strays over it has not
    /// come to where the path crosses it.
    pub(super) fn open_length(&self, mesh: &NavMesh, target: DVec2) -> usize {
        let ahead = self.refractions.iter().find(|next| !next.is_behind(target, self.tolerance(mesh)));
        self.leg_length().min(self.polygons.len() - ahead.map_or(0, |next| next.polygons_after))
    }

    /// Finds the first `most` bends in the channel, which has its next portals, by way of the borders.
    pub(super) fn pull_by_borders(
        &self,
        view: FilteredMesh,
        channel: &mut PolygonChannel,
        goal: Option<DVec2>,
        most: usize,
    ) {
        // A walker who has reached a corner as it was returned, in `f32`, must count as past it.
        let tolerance = self.tolerance(view.mesh) + view.mesh.vertex_tolerance();
        for refraction in &self.refractions {
            let Some(portal) = channel.portals.get_mut(self.polygons.len() - refraction.polygons_after - 1)
            else {
                break;
            };
            *portal = [refraction.at; 2];
        }
        if view.is_wide() {
            channel.skip_returns(view, 0, self.position.plan);
        }
        let rate = |number: usize| {
            self.polygons.get(number).and_then(|it: &PolygonId| view.cost(it.key)).map(f64::from)
        };
        channel.pull_ahead(self.position.plan, goal, tolerance, most);
        // A move can add a border that the path did not cross.
        for portal in (0..channel.portals.len()).filter(|_| !view.is_uniform && !view.is_wide()) {
            let (ends, next) =
                (channel.portals[portal], channel.bends.partition_point(|bend| bend.portal < portal));
            let Some(to) = channel.bends.get(next).map(|bend| bend.at).or(goal).filter(|_| next < most)
            else {
                break;
            };
            if let (Some(before), Some(after)) = (rate(portal), rate(portal + 1))
                && before != after
                && ends[0] != ends[1]
            {
                let from = next.checked_sub(1).map_or(self.position.plan, |last| channel.bends[last].at);
                channel.portals[portal] = [cheapest_crossing([from, to], [before, after], ends, from); 2];
                channel.pull_ahead(self.position.plan, goal, tolerance, most);
            }
        }
        channel.mark_pinned_bends(0);
    }
}
