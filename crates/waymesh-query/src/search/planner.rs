//! Finding one path, in as many slices as the caller likes.

use glam::{DVec2, Vec3};
use waymesh_core::plan::Bounds;

use super::astar::{Arrival, GraphSearch, SearchOptions};
use super::reach::{ANYWHERE, nearest_in_reach};
use super::wide::Flooded;
use super::{Flood, Goals};
use crate::clearance::{FitFinder, PieceFlood};
use crate::filter::FilteredMesh;
use crate::graph::{Graph, steiner_spacing};
use crate::links::ReachableIslands;
use crate::mesh::{Key, set_bits};
use crate::path::{RouteStretch, StretchEnd, StringPuller};
use crate::query::Nearest;
use crate::tables::{FilterDifference, Validity};
use crate::{Path, PathStatus, Quality, Spot};

/// By how much a [`Quality::Fast`] path may cost more than it need.
const FAST_INFLATION: f64 = 0.1;
/// Over more agent heights than this, inflating the straight line beats the landmarks on open ground...
const FAR: f32 = 500.0;
/// ...and the ground is not open if such a search comes to more nodes than this for each agent height.
const MOST_NODES_PER_HEIGHT: f32 = 16.0;
/// A step of a budget is this much of the work that a search reports.
const WORK_PER_STEP: usize = 3;
/// A search that has taken this many steps stops to see whether the filter lets it get to a goal at all.
const STEPS_BEFORE_DOUBT: usize = 1500;
/// A short path near borders is sought again, with Steiner points this share of its length apart.
const FINE_SPACING: f64 = 1.0 / 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PlanningStage {
    Search,
    /// Flooding the polygons, for a goal or else for the ground nearest to one.
    Flood {
        has_search_failed: bool,
    },
    /// The channel has the polygons of the way to the goal at this place in [`Goals::spots`].
    Found(usize),
}

#[derive(Clone, Copy, Debug)]
struct PathRequest {
    start: Spot,
    /// The goal that a partial path heads for, and its number in the caller's list.
    wanted: (Spot, usize),
    quality: Quality,
    status: PathStatus,
    stage: PlanningStage,
    /// Whether the search is under the navmesh's own filter, in the hope that the path suits the caller's too.
    is_relaxed: bool,
    /// Whether there is surely a way to a goal.
    is_reachable: bool,
    spacing: f64,
    /// While a far [`Quality::Fast`] path is sought by inflation, how many nodes that may come to.
    most_nodes: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct PathPlanner {
    request: Option<PathRequest>,
    pub(super) goals: Goals,
    pub(super) search: GraphSearch,
    pub(super) validity: Validity,
    pub flood: Flood,
    /// In its place, for a wide agent.
    pub pieces: PieceFlood,
    pub fit: FitFinder,
    /// Working memory for a channel's portals and hints.
    pub(super) steps: Vec<(Key, DVec2)>,
    pub(super) puller: StringPuller,
    pub(super) route: Vec<u32>,
    reachable: ReachableIslands,
    /// The steps counted since `begin`.
    pub work: usize,
    /// Steps that have been taken and not yet counted, since a sweep cannot stop part way.
    debt: usize,
    /// Work that does not yet make up a step.
    odd_work: usize,
}

impl PathPlanner {
    /// Begins a search for the cheapest of `goals`. With none, there is no request.
    pub fn begin(&mut self, view: FilteredMesh, quality: Quality, start: Spot, goals: &[(Spot, usize)]) {
        (self.request, self.work, self.debt, self.odd_work) = (None, 0, 0, 0);
        let apart = |goal: &&(Spot, usize)| goal.0.position().distance_squared(start.position());
        let Some(&wanted) = goals.iter().min_by(|a, b| apart(a).total_cmp(&apart(b))) else { return };
        let heights = apart(&&wanted).sqrt() / view.mesh.agent_type().height;
        let mut request = PathRequest {
            start,
            wanted,
            quality,
            status: PathStatus::Complete,
            stage: PlanningStage::Search,
            is_relaxed: false,
            is_reachable: view.admits_all && view.mesh.network.areas == 0 && !view.is_wide(),
            spacing: 0.0,
            most_nodes: (quality == Quality::Fast && heights > FAR)
                .then_some((MOST_NODES_PER_HEIGHT * heights) as usize),
        };
        self.set_goals(view, start, goals);
        if !self.goals.spots.is_empty() {
            self.plan(view, &mut request);
        } else if view.is_wide() {
            self.goals.prepare(view);
            self.begin_flood(view, &mut request, true);
        } else {
            self.settle_for(nearest_in_reach(view, &self.reachable, wanted.0.position()), &mut request);
            self.plan(view, &mut request);
        }
        self.request = Some(request);
    }

    /// Takes those of `goals` that are on islands to which `start` leads.
    pub(super) fn set_goals(&mut self, view: FilteredMesh, start: Spot, goals: &[(Spot, usize)]) {
        self.begin_for_size(view);
        self.goals.spots.clear();
        self.goals.spots.extend(goals);
        let (mesh, island) = (view.mesh, view.mesh.island(start.key()));
        if goals.iter().any(|goal| mesh.island(goal.0.key()) != island) {
            self.reachable.spread(mesh, island, view.filter.mask());
            self.goals.spots.retain(|goal| self.reachable.has(mesh.island(goal.0.key())));
        }
    }

    /// Takes up to `budget` steps. Once the search is over, this writes the path and gives the number
    /// of the goal that it leads to.
    pub fn advance(&mut self, view: FilteredMesh, budget: usize, path: &mut Path) -> Option<usize> {
        let (limit, mut request) = (self.work.saturating_add(budget), self.request.take()?);
        loop {
            let paid = self.debt.min(limit - self.work);
            (self.work, self.debt) = (self.work + paid, self.debt - paid);
            match request.stage {
                PlanningStage::Found(goal) if self.debt == 0 => {
                    let (end, number) = self.goals.spots[goal];
                    let goal = if request.status == PathStatus::Complete { end } else { request.wanted.0 };
                    self.set_links_back(view);
                    self.puller.write(view, [request.start, end], goal, path);
                    return Some(number);
                }
                _ if self.work == limit => break,
                PlanningStage::Flood { has_search_failed } => {
                    self.go_on_flooding(view, &mut request, has_search_failed)
                }
                _ => self.go_on_searching(view, &mut request, limit - self.work),
            }
        }
        self.request = Some(request);
        None
    }

    fn plan(&mut self, view: FilteredMesh, request: &mut PathRequest) {
        self.goals.prepare(view);
        if self.goes_straight(view, request.start) {
            request.stage = PlanningStage::Found(0);
            return;
        }
        let difference = FilterDifference::new(view);
        request.is_relaxed = difference.changes_graph() && difference.is_stricter;
        if request.is_relaxed {
            self.goals.prepare(request.view(view));
        }
        self.begin_search(view, request, steiner_spacing(view.mesh));
    }

    /// Whether no path can beat the straight line. If so, the line's polygons become the channel.
    fn goes_straight(&mut self, view: FilteredMesh, start: Spot) -> bool {
        let &[(goal, _)] = &self.goals.spots[..] else { return false };
        let Some(rate) = self.goals.rate_of_a_best_straight_line(view, start, goal) else { return false };
        let channel = &mut self.puller.channel;
        channel.begin(view.mesh, start.key());
        let end = StretchEnd::Polygon(goal.key());
        let line = RouteStretch { from: start.plan, turn: None, to: goal.plan, end, rate: rate as f32 };
        let ends = [start, goal].map(|spot| spot.plan);
        view.cost(start.key()) == Some(line.rate)
            && channel.follow_line(view, &line)
            && channel.is_taut
            && (!view.is_wide()
                || self.search.necks.has_none_across(view, channel.polygons.iter().copied(), ends))
    }

    fn begin_search(&mut self, view: FilteredMesh, request: &mut PathRequest, spacing: f64) {
        (request.stage, request.spacing) = (PlanningStage::Search, spacing);
        let view = request.view(view);
        let difference = FilterDifference::new(view);
        let mut quantum = self.validity.begin(view.mesh.tables(), difference);
        if spacing != steiner_spacing(view.mesh) {
            self.validity.trust_nothing();
            quantum = 0.0;
        }
        // An inflated search's path depends on its heuristic and its edges, so it uses neither from the tables.
        let is_inflated =
            request.quality == Quality::Fast && difference.changes_graph() || request.most_nodes.is_some();
        if is_inflated {
            quantum = 0.0;
            self.validity.trust_no_list();
        }
        let inflation = if is_inflated { FAST_INFLATION } else { 0.0 };
        let options = SearchOptions { wants_every_goal: false, inflation, quantum, limit: f64::INFINITY };
        self.search.begin(view, &mut self.goals, request.start, options);
    }

    fn go_on_searching(&mut self, view: FilteredMesh, request: &mut PathRequest, budget: usize) {
        let until_doubt =
            if request.is_reachable { usize::MAX } else { STEPS_BEFORE_DOUBT.saturating_sub(self.work) };
        let mut graph = Graph::new(request.view(view), &mut self.validity, request.spacing);
        while self.debt < budget.min(until_doubt) {
            match self.search.step(&mut graph, &mut self.goals) {
                Some(work) => {
                    let work = self.odd_work + work + std::mem::take(&mut graph.validity.fan_work);
                    (self.debt, self.odd_work) = (self.debt + work / WORK_PER_STEP, work % WORK_PER_STEP);
                }
                None => return self.end_search(view, request),
            }
            if request.most_nodes.take_if(|most| self.search.records.len() > *most).is_some() {
                return self.begin_search(view, request, request.spacing);
            }
        }
        if self.debt >= until_doubt {
            self.begin_flood(view, request, false);
        }
    }

    fn end_search(&mut self, view: FilteredMesh, request: &mut PathRequest) {
        let arrival = self.search.arrivals[0];
        if arrival.cost.is_infinite() {
            return self.begin_flood(view, request, true);
        }
        if let Some(spacing) = self.finer_spacing(request.view(view), request, arrival) {
            return self.begin_search(view, request, spacing);
        }
        let is_walked =
            self.walk_route(request.view(view), request.start, request.spacing, arrival).is_some();
        if request.is_relaxed && !(is_walked && self.suits_both(view, request.view(view))) {
            request.is_relaxed = false;
            self.goals.prepare(view);
            self.begin_search(view, request, steiner_spacing(view.mesh));
        } else if is_walked {
            request.stage = PlanningStage::Found(arrival.goal);
        } else {
            self.begin_flood(view, request, true);
        }
    }

    fn suits_both(&self, one: FilteredMesh, other: FilteredMesh) -> bool {
        self.puller.channel.costs_the_same(one, other)
            && (!one.is_wide() || self.has_the_same_walls(one, other))
    }

    /// On a short path, the gap between Steiner points can decide which way is taken.
    fn finer_spacing(&self, view: FilteredMesh, request: &PathRequest, arrival: Arrival) -> Option<f64> {
        let (mesh, records) = (view.mesh, &self.search.records);
        if view.is_uniform || request.spacing != steiner_spacing(mesh) {
            return None;
        }
        let legs = self
            .search
            .back_from(arrival.record)
            .map(|it| &records[it as usize])
            .filter(|it| !it.is_a_landing());
        let last = records[arrival.record as usize].at.distance(self.goals.spots[arrival.goal].0.plan);
        let length =
            last + legs.map(|record| record.at.distance(records[record.parent as usize].at)).sum::<f64>();
        let spacing = (FINE_SPACING * length).max(request.spacing / 12.0);
        if spacing > request.spacing / 2.0 {
            return None;
        }
        let (at, rate, mut has_border) = (request.start.position(), view.cost(request.start.key()), false);
        let has_other_areas = |slot| {
            let mut areas = set_bits(mesh.tile(slot).present & u128::from(view.filter.mask()));
            view.filter.has_tests() || areas.any(|area| Some(view.filter.costs[area]) != rate)
        };
        let near = Bounds { min: at, max: at }.grown(Vec3::splat(length as f32));
        mesh.visit_polygons(near, has_other_areas, |polygon, _| {
            has_border = has_border || view.cost(polygon).is_some_and(|cost| Some(cost) != rate);
        });
        has_border.then_some(spacing)
    }

    fn begin_flood(&mut self, view: FilteredMesh, request: &mut PathRequest, has_search_failed: bool) {
        request.stage = PlanningStage::Flood { has_search_failed };
        match view.is_wide() {
            true => self.pieces.begin(view, &mut self.search.necks, request.start),
            false => self.flood.begin(view, request.start.key()),
        }
    }

    fn go_on_flooding(&mut self, view: FilteredMesh, request: &mut PathRequest, has_search_failed: bool) {
        const POLYGONS_PER_STEP: usize = 16;
        self.debt += 1;
        for _ in 0..POLYGONS_PER_STEP {
            match if view.is_wide() { self.flood_a_piece(view) } else { self.flood_a_polygon(view) } {
                Flooded::Nothing => continue,
                Flooded::All => return self.make_partial(view, request),
                Flooded::Goal(..) if !has_search_failed => request.stage = PlanningStage::Search,
                // Only ground that is thinner than the tolerance hides a way from the search. The flood's will do.
                Flooded::Goal(goal, step) => {
                    let tree = if view.is_wide() { &self.pieces.tree } else { &self.flood.tree };
                    self.puller.channel.begin(view.mesh, request.start.key());
                    self.puller.channel.extend_to(view.mesh, tree, step, request.start.plan);
                    request.stage = PlanningStage::Found(goal);
                }
            }
            request.is_reachable = true;
            return;
        }
    }

    fn flood_a_polygon(&mut self, view: FilteredMesh) -> Flooded {
        let Some((step, polygon)) = self.flood.next() else { return Flooded::All };
        if let Some((goal, _)) = self.goals.goals_on(polygon).next() {
            return Flooded::Goal(goal, step);
        }
        self.flood.spread(view, step, |_| true);
        self.flood.spread_by_links(view, step);
        Flooded::Nothing
    }

    /// Heads for the nearest point that the flood came to.
    fn make_partial(&mut self, view: FilteredMesh, request: &mut PathRequest) {
        let nearest = if view.is_wide() {
            self.nearest_on_pieces(view, request.wanted.0)
        } else {
            let mut nearest = Nearest::new(view.mesh, request.wanted.0.position(), ANYWHERE);
            self.flood.polygons().for_each(|polygon| _ = nearest.offer(polygon));
            nearest.spot
        };
        // A filter whose rule keeps changing its answer must not make this loop for ever.
        let end = nearest.filter(|_| !request.is_reachable);
        self.settle_for(end, request);
        request.is_reachable = true;
        if end.is_some() {
            return self.plan(view, request);
        }
        self.puller.channel.begin(view.mesh, request.start.key());
        request.stage = PlanningStage::Found(0);
    }

    fn settle_for(&mut self, end: Option<Spot>, request: &mut PathRequest) {
        request.status = PathStatus::Partial;
        self.goals.spots.clear();
        self.goals.spots.push((end.unwrap_or(request.start), request.wanted.1));
    }
}

impl PathRequest {
    /// What the search runs on, given the caller's `view`.
    #[inline]
    fn view<'a>(&self, view: FilteredMesh<'a>) -> FilteredMesh<'a> {
        if self.is_relaxed { view.with_own_filter() } else { view }
    }
}
