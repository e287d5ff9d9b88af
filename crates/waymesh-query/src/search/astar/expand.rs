//! Expanding a node: its last legs, its links and its edges.

use std::sync::atomic::Ordering::Relaxed;

use glam::DVec2;

use super::{Arrival, GraphSearch, LastLeg, NodeRecord};
use crate::graph::{Edge, Graph, LinkRoles, NodeKind, link_ends_with};
use crate::mesh::Key;
use crate::search::{Goals, OpenList};
use crate::tables::{ListedNode, StoredEdge, Tables};

/// The least that a node adds to the cost, in cells.
const TRIFLE: f64 = 1e-7;
/// This many edges' nodes are fetched from memory at a time.
const EDGE_BATCH: usize = 12;

impl GraphSearch {
    /// Gives the work that it took.
    #[inline]
    pub(super) fn expand(&mut self, graph: &mut Graph, goals: &Goals, number: u32) -> usize {
        let NodeRecord { node, at, cost, rate, side, first_leg, .. } = self.records[number as usize];
        let listed = (node.index & Tables::LISTED != 0).then(|| graph.tables.node(node));
        let id = listed.map_or(node, |listed| listed.id(node.slot));
        let from = (number, cost + f64::from(rate) * self.trifle(at, id));
        self.take_last_legs(from, first_leg);
        let work = match NodeKind::of(id) {
            NodeKind::Vertex { .. } => 0,
            NodeKind::LinkEnd if side == 1 => return 1 + self.cross_links(graph, goals, from, id),
            NodeKind::LinkEnd => self.cross_links(graph, goals, from, id),
            NodeKind::Steiner { .. } => self.take_other_list(graph, goals, from),
        };
        work + self.take_list(graph, goals, from, side)
    }

    #[inline(always)]
    fn take_last_legs(&mut self, (record, cost): (u32, f64), mut leg: u32) {
        while let Some(&LastLeg { goal, cost: last, rate, via, next }) = self.last_legs.get(leg as usize) {
            self.arrive(Arrival { goal: goal as usize, record, rate, via, cost: cost + last });
            leg = next;
        }
    }

    /// Someone who has come along a border may leave it on either side.
    #[inline(never)]
    fn take_other_list(&mut self, graph: &mut Graph, goals: &Goals, from: (u32, f64)) -> usize {
        let NodeRecord { via, side, .. } = self.records[from.0 as usize];
        if via == Key::NONE { 0 } else { self.take_list(graph, goals, from, 1 - side) }
    }

    /// Relaxes one list of a node's edges, from the tables if they have it.
    #[inline(always)]
    fn take_list(&mut self, graph: &mut Graph, goals: &Goals, from: (u32, f64), side: u8) -> usize {
        let NodeRecord { node, at, parent, .. } = self.records[from.0 as usize];
        let arrival = at - self.records[parent as usize].at;
        if graph.validity.has_list(graph.view, graph.tables, node, side) {
            if !graph.view.is_wide() {
                return self.relax_listed_edges(graph, goals, from, (side, arrival), |_| true);
            } else if let Some(work) = self.relax_wide_edges(graph, goals, from, (side, arrival)) {
                return work;
            }
        }
        self.sweep_list(graph, goals, from, side, arrival)
    }

    #[inline(never)]
    fn relax_wide_edges(
        &mut self,
        graph: &Graph,
        goals: &Goals,
        from: (u32, f64),
        way: (u8, DVec2),
    ) -> Option<usize> {
        let widths =
            self.necks.widths_of(graph, &mut self.sweep, self.records[from.0 as usize].node, way.0)?;
        let least = self.necks.least_width;
        Some(self.relax_listed_edges(graph, goals, from, way, |edge| widths[edge].load(Relaxed) >= least))
    }

    #[inline(never)]
    fn sweep_list(
        &mut self,
        graph: &mut Graph,
        goals: &Goals,
        (number, cost): (u32, f64),
        side: u8,
        arrival: DVec2,
    ) -> usize {
        let NodeRecord { node, at, .. } = self.records[number as usize];
        let (node, within) = (graph.node(node, at), goals.ellipse(at, self.horizon - cost));
        self.sweep.dominance.origin_cost = Some(cost);
        graph.sweep_from(&mut self.sweep, &node, side, arrival, within);
        self.read_sweep(graph, Some(&node), LinkRoles::START);
        self.relax_swept_edges(graph, goals, number, cost);
        self.sweep.work()
    }

    #[inline(always)]
    fn trifle(&self, at: DVec2, id: Key) -> f64 {
        // Paths that tie are often shifted copies of each other, so a nearly linear hash would not part them.
        let folded_product = |a: u64, b: u64| {
            let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xc2b2_ae3d_27d4_eb4f);
            product as u64 ^ (product >> 64) as u64
        };
        let hash = folded_product(folded_product(at.x.to_bits(), at.y.to_bits()), id.index.into());
        TRIFLE * self.cell_size * f64::from_bits(1.0_f64.to_bits() | hash >> 12)
    }

    /// Takes those of a stored list's edges that are taut after `arrival`, and are open by their place in it.
    #[inline(always)]
    fn relax_listed_edges(
        &mut self,
        graph: &Graph,
        goals: &Goals,
        (parent, cost): (u32, f64),
        (side, arrival): (u8, DVec2),
        is_open: impl Fn(usize) -> bool,
    ) -> usize {
        let NodeRecord { node, at: from, .. } = self.records[parent as usize];
        let (table, ceiling) = (graph.tables.tile(node.slot), self.ceiling());
        let listed = table.node(node);
        let (inwards, slack) = listed.walls.taut_side(side, arrival, graph.tolerance);
        let is_by_cost = !listed.walls.is_corner() && graph.validity.has_own_costs();
        let (mut count, mut targets) = (0, [(table, listed, node); EDGE_BATCH]);
        'list: for words in table.list(listed, side).chunks(EDGE_BATCH) {
            for (target, &word) in targets.iter_mut().zip(words) {
                let node = table.edge(word).node;
                let table = graph.tables.tile(node.slot);
                *target = (table, table.node(node), node);
                target.1.prefetch();
            }
            for (&(far_table, far, node), &word) in targets.iter().zip(words) {
                let ((side, area), leg) = (StoredEdge::side_and_area(word), far.at - from);
                let rate = graph.view.filter.cost(area);
                let cost = cost + f64::from(rate) * leg.length();
                if inwards.dot(leg) < -slack || is_by_cost && cost > ceiling {
                    break 'list;
                }
                if is_open(count)
                    && let estimate = self.estimate(graph, goals, (node.slot, far.at), Some(far), cost)
                    && estimate <= ceiling
                {
                    far_table.prefetch_edges(far, side);
                    let number = self.numbers.of_listed(far_table, node);
                    let way = NodeRecord { cost, parent, rate, side, ..NodeRecord::unreached(node, far.at) };
                    improve(&mut self.records, &mut self.open, number, way, estimate);
                }
                count += 1;
            }
        }
        1 + count / 6
    }

    /// Gives the least f-cost at their ends.
    pub(super) fn relax_swept_edges(&mut self, graph: &Graph, goals: &Goals, parent: u32, cost: f64) -> f64 {
        let (from, mut least) = (self.records[parent as usize], f64::INFINITY);
        for number in 0..self.edges.len() {
            let edge @ Edge { node, at, rate, side, .. } = self.edges[number];
            let (cost, via) = match parent {
                0 if !goals.spots.is_empty() => graph.cost_from_an_end(&self.sweep, &edge),
                _ => (cost + f64::from(rate) * from.at.distance(at), Key::NONE),
            };
            least = least.min(self.offer(
                graph,
                goals,
                NodeRecord { cost, parent, rate, side, via, ..NodeRecord::unreached(node, at) },
            ));
        }
        least
    }

    #[inline(never)]
    fn cross_links(
        &mut self,
        graph: &mut Graph,
        goals: &Goals,
        (parent, cost): (u32, f64),
        id: Key,
    ) -> usize {
        let mut work = 0;
        for (via, edge, far) in link_ends_with(graph.view.mesh, id) {
            if let Some(own) = graph.view.link_cost(edge)
                && (!graph.view.is_wide() || self.links.ends_of(graph.view, &mut self.necks, via).is_some())
            {
                let (cost, rate) = (cost + f64::from(own), graph.view.filter.cost(edge.area));
                let landing = NodeRecord {
                    cost,
                    parent,
                    rate,
                    via,
                    ..NodeRecord::unreached(graph.key_of(far), edge.to.at)
                };
                self.offer(graph, goals, landing);
            }
            work += 1;
        }
        work / 2
    }

    /// Gives its f-cost.
    #[inline(always)]
    fn offer(&mut self, graph: &Graph, goals: &Goals, way: NodeRecord) -> f64 {
        let has_point = self.options.quantum > 0.0 && way.node.index & Tables::LISTED != 0;
        let point = has_point.then(|| graph.tables.node(way.node));
        let estimate = self.estimate(graph, goals, (way.node.slot, way.at), point, way.cost);
        if estimate <= self.ceiling() {
            improve(
                &mut self.records,
                &mut self.open,
                self.numbers.of(graph.tables, way.node),
                way,
                estimate,
            );
        }
        estimate
    }

    #[inline(always)]
    fn estimate(
        &self,
        graph: &Graph,
        goals: &Goals,
        (slot, at): (u32, DVec2),
        point: Option<&ListedNode>,
        cost: f64,
    ) -> f64 {
        let by_landmarks = point
            .map_or(0.0, |point| self.options.quantum * f64::from(self.bounds.lower_bound(&point.distances)));
        let straight = goals.cheapest * goals.euclidean(graph.view.mesh, slot, at);
        cost + (1.0 + self.options.inflation) * if straight > by_landmarks { straight } else { by_landmarks }
    }

    /// No way of a greater f-cost is of use in this round.
    #[inline(always)]
    fn ceiling(&self) -> f64 {
        (1.0 + 1e-9) * if self.is_cut_short && self.horizon < self.worst { self.horizon } else { self.worst }
    }
}

/// Takes `way` if it is the best so far to the node whose record has this `number`, or has none yet.
#[inline(always)]
fn improve(
    records: &mut Vec<NodeRecord>,
    open: &mut OpenList,
    number: &mut u32,
    way: NodeRecord,
    estimate: f64,
) {
    if *number == 0 {
        *number = records.len() as u32;
        records.push(NodeRecord { is_open: true, ..way });
    } else if let record = &mut records[*number as usize]
        && way.cost < record.cost
    {
        *record = NodeRecord { first_leg: record.first_leg, is_open: true, ..way };
    } else {
        return;
    }
    open.push(estimate as f32, *number);
}
