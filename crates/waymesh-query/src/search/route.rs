//! From the nodes that a search chose to the polygons under them.

use super::PathPlanner;
use super::astar::Arrival;
use crate::Spot;
use crate::filter::FilteredMesh;
use crate::graph::{Graph, NodeKind};
use crate::mesh::Key;
use crate::path::{PolygonChannel, RouteStretch, StretchEnd, Turn};
use crate::tables::Tables;

impl PathPlanner {
    /// Fills the channel with the polygons from `start` to the arrival. `None` if a straight line between two
    /// nodes turns out to be blocked, which takes ground that is thinner than the tolerance.
    pub(super) fn walk_route(
        &mut self,
        view: FilteredMesh,
        start: Spot,
        spacing: f64,
        arrival: Arrival,
    ) -> Option<()> {
        let (mesh, channel) = (view.mesh, &mut self.puller.channel);
        let graph = Graph::new(view, &mut self.validity, spacing);
        self.route.clear();
        self.route.extend(self.search.back_from(arrival.record));
        for record in self.route.iter().map(|&number| &self.search.records[number as usize]) {
            if record.node.index & Tables::LISTED != 0 {
                mesh.prefetch_round(NodeKind::portal_of(graph.node(record.node, record.at).id));
            }
        }
        channel.begin(mesh, start.key());
        // Where the route has got to, and the side of any corner there.
        let mut here = (start.plan, None);
        let mut walk = |channel: &mut PolygonChannel, here: &mut _, to, end, rate| {
            let (from, turn) = std::mem::replace(here, (to, None));
            channel.is_taut &= rate == arrival.rate;
            channel.walk(view, &RouteStretch { from, turn, to, end, rate }, &mut self.flood).then_some(())
        };
        for record in self.route.iter().rev().map(|&number| &self.search.records[number as usize]) {
            let node = graph.node(record.node, record.at);
            let end = match NodeKind::of(node.id) {
                NodeKind::Vertex { portal } => StretchEnd::Vertex(portal),
                NodeKind::Steiner { portal } => StretchEnd::Portal(portal),
                NodeKind::LinkEnd => StretchEnd::Polygon(node.polygon(mesh)),
            };
            if record.is_a_landing() {
                channel.hop(mesh, record.via);
            } else if record.via == Key::NONE {
                walk(channel, &mut here, node.at, end, record.rate)?;
            } else {
                let (crossing, beyond) = graph.way_along(record.via, [start.plan, node.at], record.rate);
                walk(channel, &mut here, crossing, StretchEnd::Portal(record.via), record.rate)?;
                walk(channel, &mut here, node.at, end, beyond)?;
            }
            channel.is_taut &= matches!(end, StretchEnd::Vertex(_));
            channel.turns.push(Turn {
                at: node.at,
                height: node.height,
                portal: channel.portals.len() as u32,
            });
            here = (node.at, node.walls.is_corner().then_some(record.side.into()));
        }
        let goal = self.goals.spots[arrival.goal].0;
        if arrival.via != Key::NONE {
            let (crossing, beyond) = graph.way_along(arrival.via, [goal.plan, here.0], arrival.rate);
            walk(channel, &mut here, crossing, StretchEnd::Portal(arrival.via), beyond)?;
        }
        walk(channel, &mut here, goal.plan, StretchEnd::Polygon(goal.key()), arrival.rate)
    }
}
