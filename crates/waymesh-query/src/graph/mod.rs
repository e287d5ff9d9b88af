//! The visibility graph on which every path is found.
//!
//! A shortest path over ground of one cost turns only at convex corners of walls, and is tangent to the walls
//! there (Lozano-Pérez and Wesley, 1979; Rohnert, 1986). Where the cost changes it bends on the border, so
//! borders get Steiner points (Lanthier, Maheshwari and Sack, 2001). The graph's nodes are thus:
//!
//! | Node | Its edges |
//! |---|---|
//! | A convex corner | Two lists: those that turn right round it, and those that turn left |
//! | A Steiner point on a border | Two lists: those into the ground on each side |
//! | A vertex of a border | One list, in all directions |
//! | An end of off-mesh links | Its links, and for those who land there a list in all directions |
//!
//! An edge is a straight line over ground of one cost. The graph is a function of the navmesh and the filter,
//! and is never built for a query: a [`Sweep`] finds a list of edges when a search asks for it. The search
//! [`tables`](crate::tables) only store what sweeps would find, so a path is the same with them or without.

mod corner;
mod dominance;
mod ellipse;
mod node;
mod pair;
mod sweep;
mod walls;

use glam::DVec2;
use waymesh_core::Area;

pub(crate) use corner::corner_at;
use dominance::Dominance;
pub(crate) use ellipse::Ellipse;
pub(crate) use node::{
    CostBorder, GraphNode, LinkRoles, NodeKind, link_ends_on, link_ends_with, steiner_spacing,
};
pub(crate) use pair::{BOTH, LEFT, Pair, RIGHT};
use sweep::SeenVertex;
pub(crate) use sweep::{SightCone, Sweep};
pub(crate) use walls::CornerWalls;

use crate::filter::FilteredMesh;
use crate::mesh::{CornerKind, Key};
use crate::path::cheapest_crossing;
use crate::tables::{ListedCorner, Tables, Validity};

/// The far end of an edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// Its number in its tile's table if it is [listed](Tables::LISTED) there, and otherwise its id.
    pub node: Key,
    pub at: DVec2,
    /// The cost of a unit of distance along the edge, and an area that has this cost.
    pub rate: f32,
    pub area: Area,
    /// Which of the node's lists a path goes on by.
    pub side: u8,
}

/// The graph of one navmesh under one filter.
pub(crate) struct Graph<'a> {
    pub view: FilteredMesh<'a>,
    pub tables: &'a Tables,
    pub validity: &'a mut Validity,
    /// The distance between Steiner points.
    pub spacing: f64,
    pub tolerance: f64,
}

impl<'a> Graph<'a> {
    #[inline]
    pub fn new(view: FilteredMesh<'a>, validity: &'a mut Validity, spacing: f64) -> Self {
        Self { view, tables: view.mesh.tables(), validity, spacing, tolerance: view.mesh.seam_tolerance() }
    }

    /// The node that `key` names, as an [`Edge`] does.
    #[inline(always)]
    pub fn node(&self, key: Key, at: DVec2) -> GraphNode {
        match key.index & Tables::LISTED {
            0 => self.unlisted_node(key, at),
            _ => self.tables.node(key).in_slot(key.slot),
        }
    }

    #[inline(never)]
    fn unlisted_node(&self, key: Key, at: DVec2) -> GraphNode {
        self.validity.unlisted_nodes.get(&key).copied().unwrap_or(GraphNode::free(key, at))
    }

    /// The key by which edges name the node with this id.
    #[inline]
    pub fn key_of(&mut self, id: Key) -> Key {
        let is_listed = self.validity.has_nodes_of(self.view, self.tables, id.slot);
        is_listed.then(|| self.tables.find(id)).flatten().unwrap_or(id)
    }

    /// Sweeps one list of a node's edges. Given the direction of arrival, it leaves out those that would not
    /// be taut.
    pub fn sweep_from(&self, sweep: &mut Sweep, node: &GraphNode, side: u8, arrival: DVec2, within: Ellipse) {
        let limits = node.walls.limits(side, arrival, self.tolerance);
        let (polygon, spreads) = match NodeKind::of(node.id) {
            NodeKind::Steiner { portal } if side == 0 => (self.view.mesh.portal(portal).to, false),
            NodeKind::Steiner { .. } => (node.polygon(self.view.mesh), false),
            _ => (node.polygon(self.view.mesh), true),
        };
        sweep.run(self.view, (polygon, node.at), limits, spreads, within);
    }

    /// Replaces `edges` with those that `sweep` has found. One may come twice. Of link ends, it takes those that
    /// have one of the `wanted` roles.
    pub fn edges_of(&mut self, sweep: &mut Sweep, wanted: LinkRoles, edges: &mut Vec<Edge>) {
        edges.clear();
        self.add_vertices(sweep, edges);
        self.add_steiner_points(sweep, edges);
        if self.view.mesh.network.areas != 0 {
            self.add_link_ends(sweep, wanted, edges);
        }
    }

    /// The cost of an edge from the start or a goal, and the portal of any border that it runs along. From just inside
    /// dear ground, the way to a node on the border may cross that first. Without this, the gap between Steiner points
    /// would count in full.
    #[inline]
    pub fn cost_from_an_end(&self, sweep: &Sweep, edge: &Edge) -> (f64, Key) {
        let (origin, rate) = (sweep.origin, f64::from(edge.rate));
        let by_a_border = sweep.borders.iter().filter_map(|&(key, cone)| {
            let is_on_it = self.view.mesh.portal(key).is_within(edge.at, self.tolerance)
                && sweep.rate(cone.source) == edge.rate;
            let (at, beyond) = is_on_it.then(|| self.way_along(key, [origin, edge.at], edge.rate))?;
            let is_open = beyond < edge.rate && sweep.shows(&cone, at);
            is_open.then(|| (rate * origin.distance(at) + f64::from(beyond) * at.distance(edge.at), key))
        });
        by_a_border.fold((rate * origin.distance(edge.at), Key::NONE), |best, way| {
            if way.0 < best.0 { way } else { best }
        })
    }

    /// Where such a way from an end to a node crosses the border, and the rate beyond that.
    pub fn way_along(&self, border: Key, [end, node]: [DVec2; 2], rate: f32) -> (DVec2, f32) {
        let portal = self.view.mesh.portal(border);
        let beyond = self.view.cost(portal.to).unwrap_or(rate);
        (cheapest_crossing([end, node], [rate, beyond].map(f64::from), portal.ends(), end), beyond)
    }

    /// Listed nodes are read in a second pass, by when they have come from memory.
    fn add_vertices(&mut self, sweep: &mut Sweep, edges: &mut Vec<Edge>) {
        let mut latest = Key::NONE;
        sweep.listed.clear();
        for seen in &sweep.vertices {
            match self.listed_at(seen.corner(self.view.mesh)) {
                (ListedCorner::NoNode, _) => {}
                (ListedCorner::Node(number), slot) => {
                    let key = Key { slot, index: Tables::LISTED + number };
                    let is_new = std::mem::replace(&mut latest, key).packed() != key.packed();
                    self.tables.node(key).prefetch();
                    push_if(&mut sweep.listed, is_new | !self.view.is_uniform, (key, seen.source));
                }
                _ => {
                    if let Some((key, node)) = self.unlisted_at(seen) {
                        self.add_if_tangent(sweep, (key, seen.source), (node.at, &node.walls), edges);
                    }
                }
            }
        }
        for &(key, source) in &sweep.listed {
            let node = self.tables.node(key);
            self.add_if_tangent(sweep, (key, source), (node.at, &node.walls), edges);
        }
    }

    #[inline(always)]
    fn add_if_tangent(
        &self,
        sweep: &Sweep,
        (key, source): (Key, u32),
        (at, walls): (DVec2, &CornerWalls),
        edges: &mut Vec<Edge>,
    ) {
        let side = walls.side_for(at - sweep.origin, self.tolerance);
        push_if(edges, side.is_some(), sweep.edge(source, key, at, side.unwrap_or(0)));
    }

    /// The node at a vertex, and its key, from the vertex's fan. A search works that out once.
    #[inline(never)]
    fn unlisted_at(&mut self, seen: &SeenVertex) -> Option<(Key, GraphNode)> {
        let (view, corner) = (self.view, seen.corner(self.view.mesh));
        let tile = view.mesh.tile(corner.slot);
        let is_whole = view.admits_all_of(corner.slot);
        let is_enclosed = || tile.topology.corner_kind(corner.index) == CornerKind::Enclosed;
        if is_whole && (view.is_uniform || tile.present.is_power_of_two()) && is_enclosed() {
            return None;
        }
        // Polygons that are not admitted can part a corner's fan in two.
        let name = if is_whole { (corner, 2) } else { (seen.portal, seen.end) };
        if let Some(&key) = self.validity.keys_at_vertices.get(&name) {
            return key.map(|key| (key, self.node(key, DVec2::ZERO)));
        }
        let found = corner_at(view, seen.portal, seen.end.into()).map(|node| (self.key_of(node.id), node));
        self.validity.keys_at_vertices.insert(name, found.map(|found| found.0));
        self.validity.unlisted_nodes.extend(found);
        self.validity.fan_work += 3;
        found
    }

    /// What the tables know of a corner or else of its twin, and the slot of that tile.
    #[inline(always)]
    fn listed_at(&mut self, corner: Key) -> (ListedCorner, u32) {
        match self.look_up(corner) {
            (ListedCorner::Twin(number), slot) => self.look_up(self.tables.tile(slot).twin(number)),
            found => found,
        }
    }

    #[inline(always)]
    fn look_up(&mut self, Key { slot, index }: Key) -> (ListedCorner, u32) {
        match self.validity.has_nodes_of(self.view, self.tables, slot) {
            true => (self.tables.tile(slot).corner(index), slot),
            false => (ListedCorner::Unknown, slot),
        }
    }

    fn add_steiner_points(&mut self, sweep: &Sweep, edges: &mut Vec<Edge>) {
        for (portal, cone) in &sweep.borders {
            let Some((border, side)) = CostBorder::at(self.view, *portal, self.spacing) else { continue };
            for (id, at) in border.points().filter(|point| sweep.shows(cone, point.1)) {
                edges.push(sweep.edge(cone.source, self.key_of(id), at, side));
            }
        }
    }

    /// Someone who has walked to a link end gains nothing by walking on, so they take its second list, which is
    /// empty.
    fn add_link_ends(&mut self, sweep: &Sweep, wanted: LinkRoles, edges: &mut Vec<Edge>) {
        for cone in &sweep.cones {
            let ends = link_ends_on(self.view.mesh, cone.polygon);
            for end in ends.filter(|end| end.roles.shares_one_with(wanted) && sweep.shows(cone, end.at)) {
                edges.push(sweep.edge(cone.source, self.key_of(end.id), end.at, 1));
            }
        }
    }
}

/// `pair.map(change)`, which the compiler does not always inline, at a tenth of a short search's time.
#[inline(always)]
pub(crate) fn both<T, U>([first, second]: [T; 2], mut change: impl FnMut(T) -> U) -> [U; 2] {
    [change(first), change(second)]
}

/// Pushes with no jump, for where the processor could not predict one.
#[inline(always)]
pub(crate) fn push_if<T: Copy>(list: &mut Vec<T>, is_wanted: bool, item: T) {
    let count = list.len();
    list.push(item);
    list.truncate(count + usize::from(is_wanted));
}
