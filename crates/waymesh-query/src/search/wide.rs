//! What planning does differently for an agent that is wider than the baked one.

use glam::DVec2;

use super::PathPlanner;
use super::reach::ANYWHERE;
use crate::filter::FilteredMesh;
use crate::links::{Endpoint, LinkEdge};
use crate::mesh::{Key, Portal};
use crate::{PolygonId, Spot};

/// What one step of a flood has shown.
pub(super) enum Flooded {
    Nothing,
    /// The goal at this place in [`Goals::spots`](super::Goals::spots), at this step of the flood's tree.
    Goal(usize, u32),
    All,
}

impl PathPlanner {
    /// Readies it for searches under `view`.
    pub(super) fn begin_for_size(&mut self, view: FilteredMesh) {
        if view.is_wide() {
            self.search.necks.begin(view);
            self.search.links.begin();
        }
    }

    pub(super) fn flood_a_piece(&mut self, view: FilteredMesh) -> Flooded {
        let (necks, links) = (&mut self.search.necks, &mut self.search.links);
        let Some((step, polygon)) = self.pieces.next() else { return Flooded::All };
        for (goal, at) in self.goals.goals_on(polygon) {
            if let Some(step) = self.pieces.step_to(view, necks, polygon, at) {
                return Flooded::Goal(goal, step);
            }
        }
        self.pieces.spread(view, necks, step, |_| true);
        self.pieces.spread_by_links(view, necks, links, step);
        Flooded::Nothing
    }

    /// Enters all that the agent can reach from `start` through portals that pass.
    pub fn fill_pieces(&mut self, view: FilteredMesh, start: Spot, passes: impl Fn(&Portal) -> bool) {
        self.pieces.fill(view, &mut self.search.necks, start, passes);
    }

    /// Whether no narrow neck is on a straight line over these polygons.
    pub fn is_open_over(
        &mut self,
        view: FilteredMesh,
        polygons: &[PolygonId],
        ends: [(Key, DVec2); 2],
    ) -> bool {
        self.search.necks.begin(view);
        self.search.necks.is_open_over(view, polygons.iter().map(|it| it.key), ends)
    }

    /// Whether the flood has come to a polygon, and to any point of it that is given.
    pub fn has_flooded(&mut self, view: FilteredMesh, polygon: Key, at: Option<DVec2>) -> bool {
        at.map_or(self.pieces.has_entered(polygon), |at| {
            self.pieces.step_to(view, &mut self.search.necks, polygon, at).is_some()
        })
    }

    /// Whether a point fits, and is on a piece that has been flooded.
    pub fn is_on_a_flooded_piece(&mut self, view: FilteredMesh, polygon: Key, at: DVec2) -> bool {
        self.has_flooded(view, polygon, Some(at)) && self.fit.finder.fits_well(view, polygon, at)
    }

    /// The point nearest `wanted` that fits, on the pieces that have been flooded.
    pub(super) fn nearest_on_pieces(&mut self, view: FilteredMesh, wanted: Spot) -> Option<Spot> {
        let (point, pieces, necks) = (wanted.position(), &self.pieces, &mut self.search.necks);
        let apart = |polygon: Key| {
            let at = view.mesh.localize(polygon.slot, point).0;
            view.mesh.nearest_in(polygon, at).distance(at)
        };
        let least = pieces.polygons().map(apart).fold(f64::INFINITY, f64::min);
        let is_reached = |spot: Spot| pieces.step_to(view, necks, spot.key(), spot.plan).is_some();
        self.fit.nearest(view, (point, least), ANYWHERE, |polygon| pieces.has_entered(polygon), is_reached)
    }

    /// Whether the two views have the same ground near the channel, so that a line can be pushed under either.
    pub(super) fn has_the_same_walls(&self, one: FilteredMesh, other: FilteredMesh) -> bool {
        let channel = &self.puller.channel;
        channel.polygons.iter().all(|&polygon| {
            let bounds = one.mesh.bounds_of(polygon).grown([2.0 * one.size.margin; 3].into());
            let (mut is_same, tile_set) = (true, one.mesh.tile(polygon.slot).tile_set);
            one.mesh.visit_polygons_of(tile_set, bounds, |near| {
                is_same &= one.admits(near) == other.admits(near)
            });
            is_same
        })
    }

    /// Makes each link of the channel start and end where the agent fits.
    pub(super) fn set_links_back(&mut self, view: FilteredMesh) {
        let (mesh, channel) = (view.mesh, &mut self.puller.channel);
        if !view.is_wide() || !channel.has_hops() {
            return;
        }
        self.steps.clear();
        self.steps.extend(channel.portal_keys.iter().copied().zip(channel.hints.iter().copied()));
        channel.begin(mesh, channel.polygons[0]);
        channel.is_taut = false;
        for &(key, hint) in &self.steps {
            let ends =
                key.is_link_edge().then(|| self.search.links.ends_of(view, &mut self.search.necks, key));
            match ends {
                None => channel.push(key, mesh.portal(key), hint),
                Some(None) => channel.hop(mesh, key),
                Some(Some([start, end])) => {
                    let edge = *mesh.link_edge(key);
                    let [from, to] = [start, end].map(|spot| Endpoint::new(spot, DVec2::ZERO));
                    channel.go_straight(view, [edge.from, from], &mut self.flood);
                    channel.hop_along(key, LinkEdge { from, to, slide_range: [0.0; 2], ..edge });
                    channel.go_straight(view, [to, edge.to], &mut self.flood);
                }
            }
        }
    }
}
