//! Necks, and finding those that cross one tile.

use glam::{DVec2, Vec3Swizzles};
use waymesh_core::plan::{Bounds, turn};
use waymesh_core::sort::StableSort;

use super::SizeClass;
use super::walls::{PlanWall, WallFinder};
use crate::filter::FilteredMesh;
use crate::graph::{BOTH, CornerWalls, Ellipse, GraphNode, NodeKind, Pair, Sweep, both, corner_at};
use crate::mesh::{CornerKind, Key};
use crate::search::Sightline;

/// How many tolerances a point on a wall is moved off it, so that it is on one side of each neck there.
const NUDGE: f64 = 4.0;
/// The tangent of the angle by which a corner's normals are widened, against rounding.
const NORMAL_SLACK: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neck {
    /// Each is sunk into its wall by twice the nudge, so that no line between nudged points gets round it.
    pub ends: [DVec2; 2],
    /// In the steps of its [`SizeClass`].
    pub width: u16,
}

/// The bisector of the ground between two walls, as [`CornerWalls`] has them, with the length of the nudge.
#[inline]
fn nudge_between(walls: [DVec2; 2], view: FilteredMesh) -> DVec2 {
    let [first, last] = [walls[0].normalize_or_zero(), walls[1].normalize_or_zero()];
    let bisector = (first - last).perp() + (first + last) * first.perp_dot(last).signum();
    bisector.normalize_or_zero() * (NUDGE * view.mesh.seam_tolerance())
}

/// No nudge moves a point as far as this.
pub(super) fn greatest_nudge(view: FilteredMesh) -> f64 {
    2.0 * NUDGE * view.mesh.seam_tolerance()
}

/// A point that is past any neck that goes through `at`, in a `direction` of length 1.
pub(crate) fn just_beyond(view: FilteredMesh, at: DVec2, direction: DVec2) -> DVec2 {
    at + direction * (3.0 * NUDGE * view.mesh.seam_tolerance())
}

impl WallFinder {
    /// A node's place, moved off any walls that it is on.
    #[inline]
    pub(super) fn nudge_node(&mut self, view: FilteredMesh, node: &GraphNode) -> DVec2 {
        match NodeKind::of(node.id) {
            _ if node.walls.is_corner() => {
                node.at + nudge_between(both(node.walls.0, |it| it.as_dvec2()), view)
            }
            NodeKind::Steiner { .. } => node.at,
            _ => self.nudge(view, node.polygon(view.mesh), node.at),
        }
    }

    /// Likewise for a point of `polygon`.
    pub(super) fn nudge(&mut self, view: FilteredMesh, polygon: Key, at: DVec2) -> DVec2 {
        let tolerance = view.mesh.seam_tolerance();
        self.walls.clear();
        self.add_along(view, polygon, [at; 2], tolerance);
        let towards = |end: usize| {
            self.walls.iter().map(|wall| wall.ends[end] - at).find(|way| way.length() > 2.0 * tolerance)
        };
        towards(1).zip(towards(0)).map_or(at, |walls| at + nudge_between(walls.into(), view))
    }
}

impl Neck {
    /// Whether the line between two points that are off the walls crosses it.
    #[inline]
    pub fn parts(&self, from: DVec2, to: DVec2) -> bool {
        let straddles =
            |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (turn(a, b, c) > 0.0) != (turn(a, b, d) > 0.0);
        straddles(self.ends, [from, to]) && straddles([from, to], self.ends)
    }

    /// Whether it could, if `to` were moved by up to `slack`.
    #[inline(always)]
    pub fn may_part(&self, from: DVec2, to: DVec2, slack: f64) -> bool {
        let ends = Pair::new(self.ends).minus(from);
        let (offsets, slacks) = (ends.perp_dot(to - from), (ends.x.abs() + ends.y.abs()) * slack);
        let is_aside =
            (offsets.simd_gt(slacks).to_bitmask() == BOTH) | (offsets.simd_lt(-slacks).to_bitmask() == BOTH);
        let [first, second] = self.ends;
        let beyond = turn(first, second, to) * if turn(first, second, from) > 0.0 { -1.0 } else { 1.0 };
        !is_aside & (beyond >= -slack * (second - first).abs().element_sum())
    }
}

/// The necks that touch each polygon of a tile.
#[derive(Debug, Default)]
pub(super) struct TileNecks {
    necks: Box<[Neck]>,
    /// The numbers of the necks that touch each polygon, one polygon after another.
    touches: Box<[u32]>,
    /// For each polygon, where those end, and the width of the narrowest.
    polygons: Box<[(u32, u16)]>,
}

impl TileNecks {
    /// Those that are narrower than `width`.
    #[inline]
    pub fn on(&self, polygon: u32, width: u16) -> impl Iterator<Item = &Neck> {
        let (end, narrowest) = self.polygons[polygon as usize];
        let first = polygon.checked_sub(1).map_or(0, |before| self.polygons[before as usize].0);
        let numbers = if narrowest < width { &self.touches[first as usize..end as usize] } else { &[] };
        numbers.iter().map(|&number| &self.necks[number as usize]).filter(move |neck| neck.width < width)
    }
}

/// Working memory for finding a tile's necks.
#[derive(Debug, Default)]
pub(super) struct NeckSweeper {
    sweep: Sweep,
    finder: WallFinder,
    /// The nearest point of each wall that a corner sees, and its polygon.
    feet: Vec<(DVec2, Key)>,
    necks: Vec<Neck>,
    touches: Vec<(u32, u32)>,
}

impl NeckSweeper {
    pub fn necks_of(&mut self, view: FilteredMesh, class: SizeClass, slot: u32) -> TileNecks {
        // A change of cost is no wall.
        let (view, reach) = (FilteredMesh { is_uniform: true, ..view }, class.widest());
        let near = view.mesh.tile(slot).topology.polygon_tree.bounds().grown([reach as f32; 3].into());
        self.necks.clear();
        self.touches.clear();
        view.mesh.visit_slots_near(slot, reach, |other| {
            for corner in corners_within(view, other, near) {
                self.find_feet(view, &corner, reach);
                self.add_necks(view, class, &corner, slot);
            }
        });
        self.touches.stable_sort();
        let (mut rest, count) = (self.touches.iter().peekable(), view.mesh.tile(slot).states.len() as u32);
        let sum_up = |polygon| {
            let here = std::iter::from_fn(|| rest.next_if(|it| it.0 == polygon));
            let narrowest = here.map(|it| self.necks[it.1 as usize].width).min().unwrap_or(SizeClass::OPEN);
            ((self.touches.len() - rest.len()) as u32, narrowest)
        };
        let (polygons, touches) =
            ((0..count).map(sum_up).collect(), self.touches.iter().map(|it| it.1).collect());
        TileNecks { necks: self.necks[..].into(), touches, polygons }
    }

    fn find_feet(&mut self, view: FilteredMesh, corner: &GraphNode, reach: f64) {
        let (origin, least) = ((corner.polygon(view.mesh), corner.at), 2.0 * view.mesh.seam_tolerance());
        self.sweep.run(view, origin, normals(&corner.walls), true, Ellipse::circle(reach));
        self.feet.clear();
        for cone in &self.sweep.cones {
            PlanWall::visit(
                view,
                cone.polygon,
                |wall| wall.is_within(corner.at, reach),
                |wall| {
                    let foot = wall.nearest(corner.at);
                    let is_apart = foot.distance_squared(corner.at) >= least * least;
                    if is_apart && self.sweep.shows(cone, foot) && self.feet.iter().all(|it| it.0 != foot) {
                        self.feet.push((foot, cone.polygon));
                    }
                },
            );
        }
    }

    /// A line whose circle has another wall in it is no saddle, and a narrower neck does its work.
    fn add_necks(&mut self, view: FilteredMesh, class: SizeClass, corner: &GraphNode, slot: u32) {
        let tolerance = view.mesh.seam_tolerance();
        for &(foot, polygon) in &self.feet {
            let line = Sightline::new(corner.at, foot, 3.0 * NUDGE * tolerance);
            if self.feet.iter().any(|it| (it.0 - corner.at).dot(it.0 - foot) < -tolerance * line.length) {
                continue;
            }
            self.finder.flood.fill(view, corner.polygon(view.mesh), |portal| line.touch(portal).is_some());
            let (ours, before) =
                (self.finder.flood.polygons().filter(|it| it.slot == slot), self.touches.len());
            self.touches.extend(ours.map(|polygon| (polygon.index, self.necks.len() as u32)));
            if self.touches.len() > before {
                let nudged = [self.finder.nudge_node(view, corner), self.finder.nudge(view, polygon, foot)];
                let ends = [3.0 * corner.at - 2.0 * nudged[0], 3.0 * foot - 2.0 * nudged[1]];
                self.necks.push(Neck { ends, width: class.steps(line.length) });
            }
        }
    }
}

/// The convex corners of a tile that are within a box in plan view.
fn corners_within(view: FilteredMesh, slot: u32, bounds: Bounds) -> impl Iterator<Item = GraphNode> {
    let (tile, is_whole) = (view.mesh.tile(slot), view.admits_all_of(slot));
    let (low, high) = (bounds.min.xz().as_dvec2(), bounds.max.xz().as_dvec2());
    (0..).zip(tile.portals.iter()).filter_map(move |(index, portal)| {
        let (key, corner) = (Key { slot, index }, portal.corner(slot, 1));
        let is_enclosed = || {
            is_whole && corner.slot == slot && tile.topology.corner_kind(corner.index) == CornerKind::Enclosed
        };
        let is_wanted = portal.left.clamp(low, high) == portal.left
            && !is_enclosed()
            && view.admits(Key { index: portal.from, ..key })
            && view.admits(portal.to);
        is_wanted.then(|| corner_at(view, key, 1))?.filter(|node| NodeKind::portal_of(node.id) == key)
    })
}

/// The limits of the directions in which a corner is the nearest point of its walls. There are none at a spike.
fn normals(walls: &CornerWalls) -> [DVec2; 2] {
    let [first, last] = walls.0.map(|wall| wall.as_dvec2().normalize_or_zero());
    [first.perp() + first * NORMAL_SLACK, last * NORMAL_SLACK - last.perp()]
}
