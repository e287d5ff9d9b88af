//! A* on the [graph](crate::graph), in rounds.
//!
//! A round looks only for paths that cost no more than its *horizon*, which keeps each sweep to an ellipse. It
//! first sweeps from the goals, to find the nodes from which a *last leg* leads to one, and then searches from
//! the start. If a sweep was cut short and no path is within the horizon, the next round has a farther one.
//!
//! Each node adds a trifle to the cost, by a hash of its place. So no two paths tie, and the result does not
//! depend on the heuristic, the horizons or the order of edges.

mod expand;
mod records;

use glam::DVec2;

pub(crate) use records::Arrival;
use records::{LastLeg, NodeRecord, RecordNumbers};

use super::{Goals, OpenList};
use crate::Spot;
use crate::clearance::{NeckFinder, Setbacks};
use crate::filter::FilteredMesh;
use crate::graph::both;
use crate::graph::{Edge, Ellipse, Graph, GraphNode, LinkRoles, Sweep};
use crate::mesh::Key;
use crate::tables::{GoalBounds, ListedCorner, Tables, quanta};

/// The first horizon is past the estimate by this many cells, this share of the straight line, and this share of
/// the likely detour.
const FIRST_MARGIN: [f64; 3] = [4.0, 0.01, 0.25];
/// With no landmarks to tell of detours, it is farther by this share of the straight line.
const UNGUIDED_MARGIN: f64 = 0.15;
const MARGIN_GROWTH: f64 = 2.5;
/// A round is given up at once unless this share of its margin is left beyond the least f-cost.
const LEAST_MARGIN: f64 = 0.3;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SearchOptions {
    /// Whether it goes on until it has the way to every goal, and not just to the cheapest.
    pub wants_every_goal: bool,
    /// The heuristic counts this much more than it should, and so may the path's cost.
    pub inflation: f64,
    /// The cost for which a unit of a landmark distance stands, or 0 to use none.
    pub quantum: f64,
    /// No way that costs more is wanted.
    pub limit: f64,
}

#[derive(Debug, Default)]
pub(crate) struct GraphSearch {
    pub records: Vec<NodeRecord>,
    /// One, or one for each goal.
    pub arrivals: Vec<Arrival>,
    pub sweep: Sweep,
    pub necks: NeckFinder,
    pub links: Setbacks,
    numbers: RecordNumbers,
    open: OpenList,
    last_legs: Vec<LastLeg>,
    edges: Vec<Edge>,
    bounds: GoalBounds,
    options: SearchOptions,
    start: (Key, DVec2),
    /// How many goals this round has swept from. It is one more once it has swept from the start.
    ends_swept: usize,
    horizon: f64,
    margin: f64,
    is_cut_short: bool,
    /// The cost of the dearest arrival that is wanted.
    worst: f64,
    cell_size: f64,
}

impl GraphSearch {
    pub fn begin(&mut self, view: FilteredMesh, goals: &mut Goals, start: Spot, options: SearchOptions) {
        (self.options, self.start) = (options, (start.key(), start.plan));
        self.cell_size = view.mesh.agent_type().cell_size.into();
        let rate = f64::from(view.cost(start.key()).unwrap_or(1.0));
        let straight = rate * goals.euclidean(view.mesh, start.key().slot, start.plan).max(0.0);
        let detour = self.likely_detour(view, goals, rate).unwrap_or(0.0);
        self.margin = FIRST_MARGIN[0] * self.cell_size * rate
            + FIRST_MARGIN[1] * straight
            + FIRST_MARGIN[2] * detour.max(0.0);
        if options.quantum == 0.0 {
            self.margin += UNGUIDED_MARGIN * straight;
        }
        self.begin_round(view, goals, (straight + detour) * (1.0 + options.inflation));
    }

    /// By how much the landmarks show that the way between nodes near the two ends is dearer than a straight line.
    fn likely_detour(&self, view: FilteredMesh, goals: &Goals, rate: f64) -> Option<f64> {
        let (tables, goal) =
            (view.mesh.tables(), goals.spots.first().filter(|_| self.options.quantum > 0.0)?.0);
        let node_on = |Key { slot, index }| {
            let mut corners = view
                .mesh
                .tile(slot)
                .portals_of(index)
                .flat_map(|exit| both([0, 1], |end| exit.1.corner(slot, end)));
            corners.find_map(|Key { slot, index }| match tables.tile(slot).corner(index) {
                ListedCorner::Node(number) => Some(tables.node(Key { slot, index: Tables::LISTED + number })),
                _ => None,
            })
        };
        let (from, to, mut bounds) = (node_on(self.start.0)?, node_on(goal.key())?, GoalBounds::default());
        bounds.add(&to.distances, 0);
        let detour = self.options.quantum * f64::from(bounds.lower_bound(&from.distances))
            - rate * from.at.distance(to.at);
        (goals.spots.len() == 1 && goals.is_euclidean).then_some(detour.max(0.0))
    }

    fn begin_round(&mut self, view: FilteredMesh, goals: &mut Goals, estimate: f64) {
        self.horizon = if goals.spots.is_empty() {
            self.options.limit
        } else {
            self.options.limit.min(estimate + self.margin)
        };
        // The path of an inflated search depends on its heuristic, and this would depend on past edits.
        if self.options.inflation == 0.0 {
            goals.keep_within(view, self.start, self.horizon);
        }
        (self.ends_swept, self.is_cut_short, self.worst) = (0, false, self.options.limit);
        self.bounds = GoalBounds::default();
        self.records.clear();
        self.records.push(NodeRecord { cost: 0.0, ..NodeRecord::unreached(Key::NONE, self.start.1) });
        self.arrivals.clear();
        self.arrivals
            .resize(if self.options.wants_every_goal { goals.spots.len() } else { 1 }, Arrival::NEVER);
        self.numbers.clear(view.mesh.slot_count());
        self.open.clear();
        self.sweep.dominance.clear(view);
        self.last_legs.clear();
    }

    /// Sweeps from an end or expands a node, and gives the work that this took, or `None` if the search is over.
    #[inline]
    pub fn step(&mut self, graph: &mut Graph, goals: &mut Goals) -> Option<usize> {
        if self.ends_swept <= goals.spots.len() {
            return Some(self.sweep_from_an_end(graph, goals));
        }
        let (estimate, number) = self.pop();
        if estimate > self.worst.min(self.horizon) {
            let is_over = !self.is_cut_short || self.worst <= self.horizon;
            if is_over && (estimate > self.worst || number == NONE) {
                return None;
            } else if !is_over {
                self.margin *= MARGIN_GROWTH;
                self.begin_round(graph.view, goals, self.horizon);
                return Some(1);
            }
        }
        (number != NONE).then(|| self.expand(graph, goals, number))
    }

    /// The open record of least f-cost, with a lower bound on that.
    #[inline]
    fn pop(&mut self) -> (f64, u32) {
        while let Some((estimate, number)) = self.open.pop() {
            if std::mem::replace(&mut self.records[number as usize].is_open, false) {
                return (f64::from(estimate) * (1.0 - 1e-6), number);
            }
        }
        (f64::INFINITY, NONE)
    }

    #[inline(never)]
    fn sweep_from_an_end(&mut self, graph: &mut Graph, goals: &mut Goals) -> usize {
        self.ends_swept += 1;
        match goals.spots.get(self.ends_swept - 1) {
            Some(&(goal, _)) => self.sweep_from_goal(graph, goals, goal),
            None => self.sweep_from_start(graph, goals),
        }
    }

    fn sweep_from_goal(&mut self, graph: &mut Graph, goals: &Goals, goal: Spot) -> usize {
        let (start, longest) = (self.start.1 - goal.plan, self.horizon / goals.cheapest);
        if goals.has_no_shortcuts && start.length() > longest {
            self.is_cut_short = true;
            return 0;
        }
        let within =
            if goals.has_no_shortcuts { Ellipse::new(start, longest) } else { Ellipse::circle(longest) };
        self.sweep.run(graph.view, (goal.key(), goal.plan), [DVec2::ZERO; 2], true, within);
        self.read_sweep(graph, None, LinkRoles::LANDING);
        for number in 0..self.edges.len() {
            let edge @ Edge { node, at, rate, .. } = self.edges[number];
            let ((cost, via), leg) =
                (graph.cost_from_an_end(&self.sweep, &edge), self.last_legs.len() as u32);
            let next = std::mem::replace(&mut self.record_of(graph.tables, node, at).first_leg, leg);
            self.last_legs.push(LastLeg { goal: self.ends_swept as u32 - 1, cost, rate, via, next });
            if self.options.quantum > 0.0 {
                self.bounds.add(&graph.tables.node(node).distances, quanta(cost, self.options.quantum));
            }
        }
        self.sweep.work()
    }

    fn sweep_from_start(&mut self, graph: &mut Graph, goals: &mut Goals) -> usize {
        let within = goals.ellipse(self.start.1, self.horizon);
        // With landmarks there are seldom any more sweeps to stop.
        self.sweep.dominance.origin_cost = (self.options.quantum == 0.0).then_some(0.0);
        self.sweep.run(graph.view, self.start, [DVec2::ZERO; 2], true, within);
        self.read_sweep(graph, None, LinkRoles::START);
        for number in 0..self.sweep.cones.len() {
            let cone = self.sweep.cones[number];
            for (goal, at) in goals.goals_on(cone.polygon) {
                if self.sweep.shows(&cone, at) && self.can_walk_to(graph.view, at) {
                    let rate = self.sweep.rate(cone.source);
                    self.arrive(Arrival {
                        goal,
                        record: 0,
                        rate,
                        via: Key::NONE,
                        cost: f64::from(rate) * at.distance(self.start.1),
                    });
                }
            }
        }
        let least = self.relax_swept_edges(graph, goals, 0, 0.0).min(self.worst);
        // The landmarks may show at once that this round is unlikely to succeed.
        let has_hope = least + LEAST_MARGIN * self.margin <= self.horizon || self.worst <= self.horizon;
        if self.options.quantum > 0.0
            && self.is_cut_short
            && !has_hope
            && !self.last_legs.is_empty()
            && least.is_finite()
        {
            self.margin += FIRST_MARGIN[2] * (least + self.margin - self.horizon).max(0.0);
            self.begin_round(graph.view, goals, least.max(self.horizon - 0.5 * self.margin));
        }
        self.sweep.work()
    }

    /// The sweep is from `node`, or else from an end.
    fn read_sweep(&mut self, graph: &mut Graph, node: Option<&GraphNode>, wanted: LinkRoles) {
        self.is_cut_short |= self.sweep.is_cut_short;
        graph.edges_of(&mut self.sweep, wanted, &mut self.edges);
        if graph.view.is_wide() {
            self.necks.keep_open(graph, &self.sweep, node, &mut self.edges);
        }
    }

    /// Whether no narrow neck is on the way to a point that the latest sweep shows.
    pub fn can_walk_to(&self, view: FilteredMesh, point: DVec2) -> bool {
        !view.is_wide() || self.necks.is_open(&self.sweep, point)
    }

    #[inline]
    fn record_of(&mut self, tables: &Tables, node: Key, at: DVec2) -> &mut NodeRecord {
        let number = self.numbers.of(tables, node);
        if *number == 0 {
            *number = self.records.len() as u32;
            self.records.push(NodeRecord::unreached(node, at));
        }
        &mut self.records[*number as usize]
    }

    fn arrive(&mut self, arrival: Arrival) {
        let best = &mut self.arrivals[if self.options.wants_every_goal { arrival.goal } else { 0 }];
        if arrival.cost < best.cost && std::mem::replace(best, arrival).cost >= self.worst {
            let mut costs = self.arrivals.iter().map(|arrival| arrival.cost);
            let dearest = costs.try_fold(0.0_f64, |most, cost| cost.is_finite().then(|| most.max(cost)));
            self.worst = dearest.unwrap_or(f64::INFINITY).min(self.options.limit);
        }
    }

    /// The records from `last` back to the one after the start.
    pub fn back_from(&self, last: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(last), |&later| Some(self.records[later as usize].parent))
            .take_while(|&it| it != 0)
    }
}
