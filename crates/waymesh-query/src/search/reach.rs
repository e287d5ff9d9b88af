//! What can be reached from a point, and at what cost.

use glam::{DVec2, Vec3};
use waymesh_core::plan::{crossing, nearest_on_segment};

use super::PathPlanner;
use super::astar::SearchOptions;
use crate::clearance::just_beyond;
use crate::filter::FilteredMesh;
use crate::graph::{Graph, SightCone, Sweep, steiner_spacing};
use crate::links::ReachableIslands;
use crate::mesh::Key;
use crate::query::nearest_where;
use crate::tables::FilterDifference;
use crate::{Extents, NavMesh, Spot};

pub(super) const ANYWHERE: Extents = Extents { across: f32::INFINITY, up: f32::INFINITY };

impl PathPlanner {
    /// Gives `found` the number of each of `goals` that can be reached for at most `limit`, with the cost.
    pub fn measure(
        &mut self,
        view: FilteredMesh,
        start: Spot,
        goals: &[(Spot, usize)],
        limit: f64,
        mut found: impl FnMut(usize, f64),
    ) {
        self.set_goals(view, start, goals);
        if self.goals.spots.is_empty() {
            return;
        }
        self.goals.prepare(view);
        let quantum = self.validity.begin(view.mesh.tables(), FilterDifference::new(view));
        // Steiner points and the edges of wide links make a way a little dearer than its path.
        let (spacing, is_exact) =
            (steiner_spacing(view.mesh), view.is_uniform && view.mesh.network.areas == 0 && !view.is_wide());
        let margin = if is_exact {
            0.0
        } else {
            0.05 * limit + spacing * f64::from(view.cost(start.key()).unwrap_or(1.0))
        };
        let options = SearchOptions {
            wants_every_goal: true,
            inflation: 0.0,
            quantum,
            limit: limit * (1.0 + 1e-6) + margin,
        };
        self.search.begin(view, &mut self.goals, start, options);
        let mut graph = Graph::new(view, &mut self.validity, spacing);
        while self.search.step(&mut graph, &mut self.goals).is_some() {}
        for number in 0..self.search.arrivals.len() {
            let (arrival, (goal, index)) = (self.search.arrivals[number], self.goals.spots[number]);
            let is_pulled = !is_exact
                && arrival.cost.is_finite()
                && self.walk_route(view, start, spacing, arrival).is_some();
            let pulled = is_pulled.then(|| {
                self.set_links_back(view);
                self.puller.cost(view, [start, goal])
            });
            let cost = pulled.unwrap_or(arrival.cost);
            if cost.is_finite() && cost as f32 <= limit as f32 {
                found(index, cost);
            }
        }
    }

    /// Gives `found` each polygon that can be got onto for at most `limit`, as often as a way to it is seen, with
    /// the cost of that way. It sweeps from every node, since stored edges do not say what they pass over.
    pub fn spread(&mut self, view: FilteredMesh, start: Spot, limit: f64, mut found: impl FnMut(Key, f64)) {
        self.set_goals(view, start, &[]);
        self.goals.prepare(view);
        self.validity.begin(view.mesh.tables(), FilterDifference::new(view));
        self.validity.trust_no_list();
        self.search.begin(view, &mut self.goals, start, SearchOptions { limit, ..SearchOptions::default() });
        let radius = limit / f64::from(view.cost(start.key()).unwrap_or(1.0));
        // No path is bent afterwards, so the Steiner points are closer.
        let spacing =
            (radius / 64.0).max(steiner_spacing(view.mesh) / 24.0).min(steiner_spacing(view.mesh) / 2.0);
        if !view.is_uniform {
            self.validity.trust_nothing();
        }
        let mut graph = Graph::new(view, &mut self.validity, spacing);
        while self.search.step(&mut graph, &mut self.goals).is_some() {
            let (sweep, so_far) =
                (&self.search.sweep, self.search.sweep.dominance.origin_cost.unwrap_or(0.0));
            let inner = sweep.cones.iter().map(|cone| (cone.polygon, cone.behind, cone));
            let beyond =
                sweep.borders.iter().map(|(portal, cone)| (view.mesh.portal(*portal).to, cone.polygon, cone));
            for (polygon, behind, cone) in inner.chain(beyond) {
                // A portal may be a neck itself.
                let beyond = |at: DVec2| just_beyond(view, at, (at - sweep.origin).normalize_or_zero());
                let is_open = |point| self.search.can_walk_to(view, beyond(point));
                let distance = distance_to(view.mesh, sweep, cone, [behind, polygon], is_open);
                let cost = so_far + f64::from(sweep.rate(cone.source)) * distance;
                if cost <= limit && cost.is_finite() {
                    found(polygon, cost);
                }
            }
        }
    }
}

/// From the sweep's origin to the nearest point in `cone` of a portal from one polygon to another, of those to which
/// the way `is_open`.
fn distance_to(
    mesh: &NavMesh,
    sweep: &Sweep,
    cone: &SightCone,
    [from, to]: [Key; 2],
    is_open: impl Fn(DVec2) -> bool,
) -> f64 {
    if from == Key::NONE {
        let corners = || mesh.tile(to.slot).topology.edges(to.index).map(|edge| edge.0);
        let inwards =
            (corners().sum::<DVec2>() / corners().count() as f64 - sweep.origin).normalize_or_zero();
        return if is_open(sweep.origin + inwards * mesh.seam_tolerance()) { 0.0 } else { f64::INFINITY };
    }
    let portals =
        mesh.tile(from.slot).portals_of(from.index).map(|exit| exit.1).filter(|portal| portal.to == to);
    let in_sight = portals.filter_map(|portal| {
        let clipped = |end: usize| match portal.ends()[end] {
            at if sweep.shows(cone, at) => at,
            _ => crossing(sweep.origin, cone.limits[end], portal.right, portal.left),
        };
        let [right, left] = [clipped(0), clipped(1)];
        let nearest = nearest_on_segment(right, left, sweep.origin);
        let others = [0.01, 0.99].map(|share| right.lerp(left, share));
        let open =
            sweep.shows(cone, nearest).then(|| [nearest].into_iter().chain(others).find(|&it| is_open(it)));
        Some(open??.distance(sweep.origin))
    });
    in_sight.fold(f64::INFINITY, f64::min)
}

/// The spot nearest `point` on the reachable islands. It tries small circles first, which usually suffice.
pub(super) fn nearest_in_reach(
    view: FilteredMesh,
    reachable: &ReachableIslands,
    point: Vec3,
) -> Option<Spot> {
    let mesh = view.mesh;
    let has_any = |slot| {
        (0..mesh.tile(slot).topology.component_count as u32)
            .any(|component| reachable.has(mesh.islands().of_component(slot, component)))
    };
    let within = |across: f32| {
        let admits = |polygon| reachable.has(mesh.island(polygon)) && view.admits(polygon);
        let found = nearest_where(mesh, point, Extents { across, ..ANYWHERE }, has_any, admits);
        found.filter(|spot| spot.position().distance(point) <= across)
    };
    [32.0, 256.0, f32::INFINITY].into_iter().find_map(|cells| within(cells * mesh.agent_type().cell_size))
}
