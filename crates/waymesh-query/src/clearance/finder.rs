//! Which edges of the graph cross a neck that is too narrow.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::arc::most_sag;
use super::neck::{Neck, NeckSweeper, TileNecks, greatest_nudge};
use super::vertices::PortalEnd;
use super::walls::PlanWall;
use super::{SizeClass, WallFinder};
use crate::filter::FilteredMesh;
use crate::graph::{Edge, Ellipse, Graph, GraphNode, NodeKind, SightCone, Sweep};
use crate::mesh::Key;
use crate::tables::FilterDifference;

/// The necks as one search sees them.
#[derive(Debug, Default)]
pub(crate) struct NeckFinder {
    class: SizeClass,
    /// The narrowest neck that the agent gets through.
    pub least_width: u16,
    /// Twice the margin, with no tolerance.
    full_width: u16,
    /// Under a filter that is not the navmesh's own: how it differs, and each tile's necks where that changes them.
    difference: FilterDifference,
    own: FxHashMap<u32, Option<TileNecks>>,
    sweeper: NeckSweeper,
    pub(super) walls: WallFinder,
    /// The latest sweep's origin, off the walls, and the necks that it has come upon, each with the number of its cone.
    origin: DVec2,
    in_sight: Vec<(Neck, u32)>,
}

impl NeckFinder {
    /// Later calls may give this view, or the navmesh's own with the same margin.
    pub fn begin(&mut self, view: FilteredMesh) {
        (self.class, self.difference) = (SizeClass::of(view), FilterDifference::new(view));
        self.least_width = self.class.steps(2.0 * view.margin() - view.mesh.seam_tolerance());
        self.full_width = self.class.steps(2.0 * view.margin());
        self.own.clear();
    }

    /// The necks that touch `polygon` and are narrower than `width`.
    #[inline]
    fn on<'a>(
        &'a mut self,
        view: FilteredMesh<'a>,
        polygon: Key,
        width: u16,
    ) -> impl Iterator<Item = &'a Neck> {
        let (Self { class, difference, sweeper, own, .. }, slot) = (self, polygon.slot);
        let own = (difference.changes_graph() && !view.is_the_navmeshs_own()).then(|| {
            own.entry(slot).or_insert_with(|| {
                let mut differs = false;
                let reach = 2.0 * class.widest();
                view.mesh.visit_slots_near(slot, reach, |it| {
                    differs = differs || difference.changes_tile(view, it)
                });
                differs.then(|| sweeper.necks_of(view, *class, slot))
            })
        });
        let necks = own.and_then(|own| own.as_ref()).unwrap_or_else(|| {
            let find = || sweeper.necks_of(view.with_own_filter(), *class, slot).into();
            view.mesh.neck_cell(*class, slot).necks.get_or_init(find)
        });
        necks.on(polygon.index, width)
    }

    /// Those that stop the agent.
    #[inline]
    pub(super) fn narrow_on<'a>(
        &'a mut self,
        view: FilteredMesh<'a>,
        polygon: Key,
    ) -> impl Iterator<Item = &'a Neck> {
        self.on(view, polygon, self.least_width)
    }

    /// Whether no narrow neck is on a straight line over these polygons. Each end is a point of a polygon.
    pub fn is_open_over(
        &mut self,
        view: FilteredMesh,
        polygons: impl Iterator<Item = Key>,
        ends: [(Key, DVec2); 2],
    ) -> bool {
        let nudged = ends.map(|(polygon, at)| self.walls.nudge(view, polygon, at));
        self.has_none_across(view, polygons, nudged)
    }

    /// Likewise, between points that are off the walls.
    #[inline]
    pub fn has_none_across(
        &mut self,
        view: FilteredMesh,
        mut polygons: impl Iterator<Item = Key>,
        [from, to]: [DVec2; 2],
    ) -> bool {
        polygons.all(|polygon| self.narrow_on(view, polygon).all(|neck| !neck.parts(from, to)))
    }

    /// The walls that could be in the way of an arc round a corner. Most corners have none, which is remembered.
    #[inline]
    pub(super) fn walls_facing(&mut self, view: FilteredMesh, corner: PortalEnd) -> &[PlanWall] {
        let (mesh, Key { slot, index }) = (view.mesh, corner.portal);
        self.walls.walls.clear();
        if self.shares_the_cache(view) {
            let room = &mesh.neck_cell(self.class, slot).rooms(mesh, slot)[index as usize][corner.end];
            if room.load(Relaxed) == 0 {
                let reach = self.class.widest() + most_sag(view);
                let width = self.walls.room_in_front(view, corner, reach) - most_sag(view);
                room.store(self.class.steps(width), Relaxed);
            }
            if room.load(Relaxed) > self.full_width {
                return &[];
            }
        }
        let at = mesh.portal(corner.portal).ends()[corner.end];
        self.walls.add_along(view, corner.polygon(view), [at; 2], 2.0 * view.margin() + most_sag(view));
        &self.walls.walls
    }

    #[inline]
    fn shares_the_cache(&self, view: FilteredMesh) -> bool {
        !self.difference.changes_graph() || view.is_the_navmeshs_own()
    }

    /// Takes out those of a sweep's edges that the agent cannot walk. The sweep is from `node`, or else from a
    /// point that fits.
    pub fn keep_open(
        &mut self,
        graph: &Graph,
        sweep: &Sweep,
        node: Option<&GraphNode>,
        edges: &mut Vec<Edge>,
    ) {
        self.look_through(graph.view, sweep, node, self.least_width);
        if !(self.in_sight.is_empty() && graph.view.is_uniform) {
            edges.retain(|edge| {
                graph.view.is_uniform && !self.may_cross_one(graph.view, edge.at)
                    || self.width_of(graph, sweep, &graph.node(edge.node, edge.at), self.least_width)
                        >= self.least_width
            });
        }
    }

    /// False if the line to a node is clear of every neck in sight, however the node is nudged.
    #[inline]
    fn may_cross_one(&self, view: FilteredMesh, to: DVec2) -> bool {
        let slack = greatest_nudge(view);
        self.in_sight.iter().any(|(neck, _)| neck.may_part(self.origin, to, slack))
    }

    /// Whether the agent can walk to another point that the same sweep shows.
    pub fn is_open(&self, sweep: &Sweep, to: DVec2) -> bool {
        self.narrowest(sweep, [to; 2]) == SizeClass::OPEN
    }

    /// The widths of a stored list's edges, if the tables are up to date and the filter does not change them.
    #[inline]
    pub fn widths_of<'a>(
        &mut self,
        graph: &Graph<'a>,
        sweep: &mut Sweep,
        node: Key,
        side: u8,
    ) -> Option<&'a [AtomicU16]> {
        let (view, mesh) = (graph.view, graph.view.mesh);
        let table = graph.tables.whole_table(node.slot).filter(|_| self.shares_the_cache(view))?;
        let cached = mesh.neck_cell(self.class, node.slot).widths(mesh, node.slot);
        let widths = &cached.widths[table.words_of(table.node(node), side)];
        if widths.first().is_some_and(|width| width.load(Acquire) == 0) {
            self.measure(graph, sweep, (node, side), widths);
        }
        Some(widths)
    }

    /// Two threads may do this at once, and write the same. The first width is written last, and so speaks for all.
    #[inline(never)]
    fn measure(&mut self, graph: &Graph, sweep: &mut Sweep, (key, side): (Key, u8), widths: &[AtomicU16]) {
        let (view, table) = (graph.view, graph.tables.tile(key.slot));
        let node = table.node(key).in_slot(key.slot);
        graph.sweep_from(sweep, &node, side, DVec2::ZERO, Ellipse::EVERYWHERE);
        self.look_through(view, sweep, Some(&node), SizeClass::OPEN);
        for (&word, width) in table.list(table.node(key), side).iter().zip(widths).rev() {
            let far = graph.node(table.edge(word).node, DVec2::ZERO);
            width.store(self.width_of(graph, sweep, &far, SizeClass::OPEN), Release);
        }
    }

    fn look_through(&mut self, view: FilteredMesh, sweep: &Sweep, node: Option<&GraphNode>, width: u16) {
        self.origin = node.map_or(sweep.origin, |node| self.walls.nudge_node(view, node));
        let mut in_sight = std::mem::take(&mut self.in_sight);
        in_sight.clear();
        for (cone, number) in sweep.cones.iter().zip(0..) {
            in_sight.extend(self.on(view, cone.polygon, width).map(|&neck| (neck, number)));
        }
        self.in_sight = in_sight;
    }

    /// How wide an agent an edge is of use to, if that is less than `most`. A Steiner point that does not fit would
    /// lead it to cheap ground that it cannot stand on.
    #[inline]
    fn width_of(&mut self, graph: &Graph, sweep: &Sweep, node: &GraphNode, most: u16) -> u16 {
        let (view, nudged) = (graph.view, self.walls.nudge_node(graph.view, node));
        let narrowest = self.narrowest(sweep, [node.at, nudged]);
        if !matches!(NodeKind::of(node.id), NodeKind::Steiner { .. }) {
            return narrowest;
        }
        let room = self.walls.room_at(view, node.polygon(view.mesh), node.at, self.class.width(most) / 2.0);
        room.map_or(narrowest, |room| narrowest.min(self.class.steps(2.0 * room)))
    }

    /// A line may pass under or over a neck that is seen in another direction.
    #[inline]
    fn narrowest(&self, sweep: &Sweep, [to, nudged]: [DVec2; 2]) -> u16 {
        let is_ahead = |cone: &SightCone| cone.behind == Key::NONE || sweep.shows(cone, to);
        let is_crossed = |(neck, cone): &&(Neck, u32)| {
            neck.parts(self.origin, nudged) && is_ahead(&sweep.cones[*cone as usize])
        };
        self.in_sight.iter().filter(is_crossed).map(|found| found.0.width).min().unwrap_or(SizeClass::OPEN)
    }
}
