//! A flood that stops at narrow necks. Those cut a polygon into pieces, and it may enter each once.

use glam::DVec2;
use waymesh_core::sort::StableSort;

use super::neck::Neck;
use super::{NeckFinder, Setbacks, just_beyond};
use crate::Spot;
use crate::filter::FilteredMesh;
use crate::mesh::{Key, Portal};
use crate::search::{NodePool, SearchTree, Step};

#[derive(Clone, Copy, Debug)]
struct Piece {
    /// A point of it that is off the walls.
    at: DVec2,
    /// Any earlier step into the same polygon.
    earlier: Option<u32>,
    /// Whether a neck runs along the portal that it was entered by, so that it has no area.
    is_sliver: bool,
}

#[derive(Debug, Default)]
pub(crate) struct PieceFlood {
    pub tree: SearchTree,
    /// One for each step.
    pieces: Vec<Piece>,
    latest: NodePool<Option<u32>>,
    visited: usize,
    /// The narrow necks of the polygon in hand, and how far along a portal they cross it.
    narrow: Vec<Neck>,
    cuts: Vec<f64>,
}

impl PieceFlood {
    pub fn begin(&mut self, view: FilteredMesh, necks: &mut NeckFinder, start: Spot) {
        self.tree.clear();
        self.pieces.clear();
        self.latest.clear(view.mesh.slot_count());
        self.visited = 0;
        self.enter(view, necks, Step::first(start.key()), start.plan, false);
    }

    /// The index of the next step to visit, and its polygon.
    pub fn next(&mut self) -> Option<(u32, Key)> {
        let polygon = self.tree.steps.get(self.visited)?.polygon;
        self.visited += 1;
        Some((self.visited as u32 - 1, polygon))
    }

    /// Goes on from a step through each portal that `passes`.
    pub fn spread(
        &mut self,
        view: FilteredMesh,
        necks: &mut NeckFinder,
        parent: u32,
        passes: impl Fn(&Portal) -> bool,
    ) {
        let (here, tolerance) = (self.tree.steps[parent as usize].polygon, view.mesh.seam_tolerance());
        self.narrow.clear();
        self.narrow.extend(necks.narrow_on(view, here));
        for (index, portal) in view.mesh.tile(here.slot).portals_of(here.index) {
            if !(passes(portal) && view.admits(portal.to)) {
                continue;
            }
            self.cut(portal, tolerance);
            let ahead = (portal.right - portal.left).perp() / f64::from(portal.width);
            for number in 1..self.cuts.len() {
                let middle =
                    portal.right.lerp(portal.left, self.cuts[number - 1].midpoint(self.cuts[number]));
                let is_open = |from, to| self.narrow.iter().all(|neck| !neck.parts(from, to));
                if is_open(self.pieces[parent as usize].at, middle) {
                    let is_sliver = !is_open(middle, just_beyond(view, middle, ahead));
                    let step = Step { polygon: portal.to, portal: Key { index, ..here }, parent };
                    self.enter(view, necks, step, middle, is_sliver);
                }
            }
        }
    }

    /// Goes on from a step over each link edge that the agent can take.
    pub fn spread_by_links(
        &mut self,
        view: FilteredMesh,
        necks: &mut NeckFinder,
        links: &mut Setbacks,
        parent: u32,
    ) {
        let here = self.tree.steps[parent as usize].polygon;
        for (index, edge) in view.mesh.tile(here.slot).link_edges_of(here.index) {
            let key = Key { index, ..here };
            if view.link_cost(edge).is_some()
                && let from = necks.walls.nudge(view, here, edge.from.at)
                && self.shares_a_piece(view, necks, parent, from)
                && links.ends_of(view, necks, key).is_some()
            {
                let to = necks.walls.nudge(view, edge.to.polygon, edge.to.at);
                self.enter(view, necks, Step { polygon: edge.to.polygon, portal: key, parent }, to, false);
            }
        }
    }

    /// Enters all that can be reached from `start` through portals that pass.
    pub fn fill(
        &mut self,
        view: FilteredMesh,
        necks: &mut NeckFinder,
        start: Spot,
        passes: impl Fn(&Portal) -> bool,
    ) {
        necks.begin(view);
        self.begin(view, necks, start);
        while let Some((step, _)) = self.next() {
            self.spread(view, necks, step, &passes);
        }
    }

    /// Each polygon that it has entered, once.
    pub fn polygons(&self) -> impl Iterator<Item = Key> {
        let is_first = |piece: &Piece| {
            !piece.is_sliver && self.back_from(piece.earlier).all(|step| self.pieces[step as usize].is_sliver)
        };
        self.tree.steps.iter().zip(&self.pieces).filter(move |it| is_first(it.1)).map(|it| it.0.polygon)
    }

    pub fn has_entered(&self, polygon: Key) -> bool {
        self.latest.get(polygon).is_some()
    }

    /// The step that has entered the piece that a point of `polygon` is on.
    pub fn step_to(
        &self,
        view: FilteredMesh,
        necks: &mut NeckFinder,
        polygon: Key,
        at: DVec2,
    ) -> Option<u32> {
        self.back_from(self.latest.get(polygon)).find(|&step| self.shares_a_piece(view, necks, step, at))
    }

    /// A step, and the earlier ones into the same polygon.
    fn back_from(&self, step: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(step, |&step| self.pieces[step as usize].earlier)
    }

    fn shares_a_piece(&self, view: FilteredMesh, necks: &mut NeckFinder, step: u32, point: DVec2) -> bool {
        let (polygon, entry) = (self.tree.steps[step as usize].polygon, self.pieces[step as usize].at);
        necks.narrow_on(view, polygon).all(|neck| !neck.parts(entry, point))
    }

    /// Lists the shares of the way along `portal` at which it ends or a narrow neck crosses it.
    fn cut(&mut self, portal: &Portal, tolerance: f64) {
        let least = tolerance / f64::from(portal.width);
        let share = |neck: &Neck| {
            let span: DVec2 = neck.ends[1] - neck.ends[0];
            span.perp_dot(neck.ends[0] - portal.right) / span.perp_dot(portal.left - portal.right)
        };
        self.cuts.clear();
        self.cuts.extend(
            self.narrow.iter().map(share).filter(|it| (least..1.0 - least).contains(it)).chain([0.0, 1.0]),
        );
        self.cuts.stable_sort_by(f64::total_cmp);
    }

    fn enter(&mut self, view: FilteredMesh, necks: &mut NeckFinder, step: Step, at: DVec2, is_sliver: bool) {
        if self.step_to(view, necks, step.polygon, at).is_none() {
            let latest = self.latest.entry(step.polygon, || view.mesh.tile(step.polygon.slot).states.len());
            self.pieces.push(Piece { at, earlier: latest.replace(self.tree.push(step)), is_sliver });
        }
    }
}
