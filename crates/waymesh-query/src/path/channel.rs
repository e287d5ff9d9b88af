//! A channel: the sequence of polygons and portals that a path or a corridor goes through. Off-mesh links
//! part it into *legs*, which are walked.

use std::ops::Range;

use glam::{DVec2, Vec3};
use waymesh_core::plan::nearest_on_segment;

use super::refract::WeightedChannel;
use crate::NavMesh;
use crate::filter::FilteredMesh;
use crate::funnel::{Bend, bends};
use crate::links::{Endpoint, LinkEdge};
use crate::mesh::{Frame, Key, Portal, in_frame};
use crate::search::{Flood, SearchTree, Sightline};

const MOST_ROUNDS: usize = 6;
/// A slide that saves less than this share of the cost is no reason for another round.
const SETTLED: f64 = 1e-5;

/// A link edge in a channel.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkHop {
    /// Its place among the channel's portals, where it stands in for one.
    pub portal: usize,
    pub edge: LinkEdge,
    /// How far along the link's width it has slid.
    pub offset: f64,
}

/// A node of the search's route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub at: DVec2,
    pub height: f32,
    /// The number of the next portal that the route goes through.
    pub portal: u32,
}

/// Portal `n` leads from polygon `n` to the next, and hop `n` from leg `n` to the next.
#[derive(Debug, Default)]
pub(crate) struct PolygonChannel {
    pub polygons: Vec<Key>,
    pub portal_keys: Vec<Key>,
    pub portals: Vec<[DVec2; 2]>,
    pub(super) hops: Vec<LinkHop>,
    /// The corners of the leg that was pulled last. Their portal numbers count from that leg's first.
    pub bends: Vec<Bend>,
    /// The cost of a unit of distance on each polygon.
    pub rates: Vec<f32>,
    /// Where the search's route crosses each portal.
    pub hints: Vec<DVec2>,
    /// Whether that route is the path as it stands: it has one rate, turns only at vertices, and cuts none by the tolerance.
    pub is_taut: bool,
    /// Those vertices.
    pub turns: Vec<Turn>,
    /// Working memory for `straighten`: the portals round a vertex, each with the polygon beyond.
    pub fan: Vec<(Key, Key)>,
    /// Working memory for `wide`: the numbers of the portals that are not gone back through.
    pub(super) kept: Vec<usize>,
    /// Likewise: a leg's portals as they were, and the points to which some may be narrowed.
    pub(super) saved: Vec<(Key, [DVec2; 2])>,
    pub(super) pins: Vec<(usize, DVec2)>,
    borders: [Vec<Bend>; 2],
    ends: [DVec2; 2],
    pub tolerance: f64,
    /// How near a line of the graph comes to each portal that it was swept through.
    pub(super) walk_tolerance: f64,
}

impl PolygonChannel {
    /// Makes it just the polygon `first`.
    #[inline]
    pub fn begin(&mut self, mesh: &NavMesh, first: Key) {
        (self.tolerance, self.walk_tolerance) = (2.0 * mesh.vertex_tolerance(), 1.5 * mesh.seam_tolerance());
        self.truncate(1);
        self.polygons.clear();
        self.polygons.push(first);
        self.hops.clear();
        self.turns.clear();
        self.is_taut = true;
    }

    #[inline]
    pub(super) fn last(&self) -> Key {
        self.polygons[self.polygons.len() - 1]
    }

    /// Keeps the first `count` polygons. It must have no hop after them.
    pub(super) fn truncate(&mut self, count: usize) {
        self.polygons.truncate(count);
        self.portal_keys.truncate(count - 1);
        self.portals.truncate(count - 1);
        self.hints.truncate(count - 1);
    }

    /// Goes on through a portal. The route crosses it at `hint`.
    #[inline]
    pub fn push(&mut self, key: Key, portal: &Portal, hint: DVec2) {
        self.polygons.push(portal.to);
        self.portal_keys.push(key);
        self.portals.push(portal.ends());
        self.hints.push(hint);
    }

    /// Goes on over a link edge.
    pub fn hop(&mut self, mesh: &NavMesh, key: Key) {
        self.hop_along(key, *mesh.link_edge(key));
    }

    /// Likewise, where `edge` has other ends than the navmesh's.
    pub fn hop_along(&mut self, key: Key, edge: LinkEdge) {
        self.hops.push(LinkHop { portal: self.portals.len(), edge, offset: 0.0 });
        self.polygons.push(edge.to.polygon);
        self.portal_keys.push(key);
        self.portals.push([DVec2::ZERO; 2]);
        self.hints.push(DVec2::ZERO);
    }

    pub fn has_hops(&self) -> bool {
        !self.hops.is_empty()
    }

    /// Goes on along a clear line, from a point of its last polygon to another.
    pub fn go_straight(&mut self, view: FilteredMesh, [from, to]: [Endpoint; 2], flood: &mut Flood) {
        let line = Sightline::new(from.at, to.at, self.walk_tolerance);
        flood.fill(view, from.polygon, |portal| line.touch(portal).is_some());
        flood
            .step_into(to.polygon)
            .into_iter()
            .for_each(|last| self.extend_to(view.mesh, &flood.tree, last, from.at));
    }

    /// Takes each bend at a portal that has been narrowed to a point to be at neither of its ends.
    pub fn mark_pinned_bends(&mut self, leg: usize) {
        let portals = &self.portals[self.portals_in(leg)];
        self.bends
            .iter_mut()
            .filter(|it| portals[it.portal][0] == portals[it.portal][1])
            .for_each(|it| it.end = None);
    }

    /// Goes on from the start of `tree`, which is its last polygon, to the step `last`.
    pub fn extend_to(&mut self, mesh: &NavMesh, tree: &SearchTree, last: u32, hint: DVec2) {
        let mut keys = std::mem::take(&mut self.fan);
        self.is_taut &= last == 0;
        keys.clear();
        keys.extend(tree.back_from(last).map(|step| (step.portal, step.polygon)));
        for &(key, _) in keys.iter().rev().skip(1) {
            if key.is_link_edge() {
                self.hop(mesh, key);
            } else {
                let portal = mesh.portal(key);
                self.push(key, portal, nearest_on_segment(portal.right, portal.left, hint));
            }
        }
        self.fan = keys;
    }

    /// Whether both views admit all its polygons and links, at the same costs.
    pub fn costs_the_same(&self, one: FilteredMesh, other: FilteredMesh) -> bool {
        self.polygons.iter().all(|&polygon| one.cost(polygon) == other.cost(polygon))
            && self.hops.iter().all(|hop| one.link_cost(&hop.edge) == other.link_cost(&hop.edge))
    }

    /// Readies it to be pulled between two points.
    pub(super) fn finish(&mut self, view: FilteredMesh, ends: [DVec2; 2]) {
        self.ends = ends;
        self.rates.clear();
        if view.is_uniform {
            self.rates.resize(self.polygons.len(), view.least_rate);
        } else {
            self.rates.extend(self.polygons.iter().map(|&polygon| view.cost(polygon).unwrap_or(1.0)));
        }
    }

    /// Fills `portals` and `hops` from `portal_keys`.
    pub fn look_up_ends(&mut self, mesh: &NavMesh) {
        self.portals.clear();
        self.hops.clear();
        self.portals.extend(self.portal_keys.iter().enumerate().map(|(portal, &key)| {
            if !key.is_link_edge() {
                return mesh.portal(key).ends();
            }
            self.hops.push(LinkHop { portal, edge: *mesh.link_edge(key), offset: 0.0 });
            [DVec2::ZERO; 2]
        }));
    }

    /// Finds the first `most` corners from `start` in a channel with no links, whatever its ground costs.
    /// With no `goal`, it finds those that any goal beyond the channel would have.
    pub fn pull_ahead(&mut self, start: DVec2, goal: Option<DVec2>, tolerance: f64, most: usize) {
        self.bends.clear();
        self.bends.extend(bends(&self.portals, start, goal, tolerance).take(most));
    }

    /// A corner of `leg`, on the ground and in the world. `frame` is the pose of the surface that it is on.
    #[inline]
    pub fn position(&self, mesh: &NavMesh, leg: usize, bend: &Bend, frame: Option<&Frame>) -> Vec3 {
        let portal = self.portals_in(leg).start + bend.portal;
        let height = match bend.end {
            Some(end) => mesh.end_height(self.portal_keys[portal], end),
            None => mesh.height(self.polygons[portal], bend.at),
        };
        in_frame(frame, bend.at, height)
    }

    /// The numbers of the portals that a leg goes through. It starts on the polygon before the first.
    pub fn portals_in(&self, leg: usize) -> Range<usize> {
        let first = leg.checked_sub(1).map_or(0, |before| self.hops[before].portal + 1);
        first..self.hops.get(leg).map_or(self.portals.len(), |hop| hop.portal)
    }

    /// Pulls a leg taut between two points, and gives its cost.
    pub fn pull(&mut self, leg: usize, ends: [DVec2; 2]) -> f64 {
        let range = self.portals_in(leg);
        let (rates, hints) = (&self.rates[range.start..=range.end], &self.hints[range.clone()]);
        WeightedChannel { rates, portals: &self.portals[range], hints, ends, tolerance: self.tolerance }
            .pull(&mut self.bends, &mut self.borders)
    }

    /// Slides each hop in turn along its link's width, to where the legs on both sides cost least.
    pub fn settle_hops(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let saved = (0..self.hops.len()).map(|hop| self.slide(hop)).fold(0.0, f64::max);
            if saved <= SETTLED {
                break;
            }
        }
    }

    /// Slides one hop, by bisection on the slope of the cost. Returns the share of the cost that this saves.
    fn slide(&mut self, number: usize) -> f64 {
        let LinkHop { portal, edge, offset } = self.hops[number];
        if edge.slide_range[0] == edge.slide_range[1] {
            return 0.0;
        }
        let (before, corners) = self.pull_around(number);
        let slope = |offset: f64| {
            let pull = |side: usize| {
                let endpoint = [&edge.from, &edge.to][side];
                let away = (endpoint.at + endpoint.across * offset - corners[side]).normalize_or_zero();
                f64::from(self.rates[portal + side]) * away.dot(endpoint.across)
            };
            pull(0) + pull(1)
        };
        let [mut low, mut high] = edge.slide_range;
        for _ in 0..24 {
            let middle = low.midpoint(high);
            *(if slope(middle) < 0.0 { &mut low } else { &mut high }) = middle;
        }
        // The legs may catch on other corners as the hop slides, so try shorter slides too.
        let best = if high == edge.slide_range[1] { high } else { low };
        for share in [1.0, 0.5, 0.25, 0.125]
            .into_iter()
            .filter(|_| (best - offset).abs() > 1e-6 * (edge.slide_range[1] - edge.slide_range[0]))
        {
            self.hops[number].offset = offset + share * (best - offset);
            let after = self.pull_around(number).0;
            if after < before {
                return 1.0 - after / before;
            }
        }
        self.hops[number].offset = offset;
        0.0
    }

    /// The cost of the legs on both sides of a hop, and the corner of each that is next to it.
    fn pull_around(&mut self, hop: usize) -> (f64, [DVec2; 2]) {
        let [before, after] = [hop, hop + 1].map(|leg| self.ends_of(leg));
        let (first, last_corner) =
            (self.pull(hop, before), self.bends.last().map_or(before[0], |bend| bend.at));
        let (second, next_corner) =
            (self.pull(hop + 1, after), self.bends.first().map_or(after[1], |bend| bend.at));
        (first + second, [last_corner, next_corner])
    }

    fn ends_of(&self, leg: usize) -> [DVec2; 2] {
        let landing =
            leg.checked_sub(1).map(|before| &self.hops[before]).map(|hop| (hop.edge.to, hop.offset));
        let take_off = self.hops.get(leg).map(|hop| (hop.edge.from, hop.offset));
        [0, 1].map(|end| {
            [landing, take_off][end]
                .map_or(self.ends[end], |(endpoint, offset)| endpoint.at + endpoint.across * offset)
        })
    }
}
