//! Joins neighbouring cells across several risers, where the treads of a stair are shorter than a cell.
//!
//! A cell has the height of the highest tread that touches it, so two cells can differ by more than
//! the agent's climb though no riser does. The triangles then decide. Seen from the lower cell's
//! centre, each edge in the higher cell has a distance and a height, and together they give the
//! stair's cross-section, whichever way it runs. Only edges in that one cell count, so every tile
//! that sees both cells gets the same answer.

use glam::{DVec2, IVec2};
use waymesh_core::sort::StableSort;

use crate::face_grid::{FaceGrid, FaceGrids};
use crate::raster::SolidSpans;
use crate::{LatticePoint, VoxelFace, VoxelRules};

/// A floor in a cell of the window, with the foot and limit that [`Ground`](super::Ground) describes.
#[derive(Clone, Copy)]
pub(super) struct CellFloor {
    pub cell: IVec2,
    pub height: f32,
    pub foot: f32,
    pub limit: f32,
}

/// The part of a triangle's edge that is in the higher cell.
#[derive(Clone, Copy)]
pub(super) struct StairEdge {
    /// From the lower cell's centre in plan view, in the level's units.
    distance: f32,
    height: f32,
    bounds_floor: bool,
}

pub(super) struct Stairs<'a> {
    pub faces: &'a [VoxelFace],
    pub grids: &'a mut FaceGrids,
    pub solids: &'a SolidSpans,
    pub rules: &'a VoxelRules,
    /// Working memory.
    pub edges: &'a mut Vec<StairEdge>,
}

impl Stairs<'_> {
    /// How far a cell's foot can be above the limit of a neighbour that stairs join it to.
    #[inline(always)]
    pub fn extra_climb(&self) -> f32 {
        self.rules.tallest_rise - self.rules.climb
    }

    /// Whether stairs lead from one to the other of two neighbours that no single step joins.
    #[inline(always)]
    pub fn join(&mut self, a: CellFloor, b: CellFloor) -> bool {
        let (low, high) = if a.height < b.height { (a, b) } else { (b, a) };
        let top = high.foot.max(high.height);
        top - low.height <= self.rules.tallest_rise
            && low.foot <= high.limit
            && self.lead_up(low, high.cell, top)
    }

    #[inline(never)]
    fn lead_up(&mut self, low: CellFloor, cell: IVec2, top: f32) -> bool {
        let (rules, window) = (self.rules, self.solids.window);
        let (faces, edges, tops) = (self.faces, &mut *self.edges, self.grids.tops(self.faces, window));
        // Most such neighbours are at a plain ledge, with no floor at a height between theirs.
        let first_tread = [low.height, (low.height + rules.climb).min(top.next_down())];
        if !tops.search([cell; 2], first_tread, |face| faces[face].is_floor())
            || self.solids.is_solid_between(low.cell, low.foot + rules.climb, top + rules.headroom)
        {
            return false;
        }
        edges.clear();
        let mut is_climbable_with = |grid: &FaceGrid, are_floors: bool| {
            grid.search([cell; 2], [low.height, top], |face| {
                if faces[face].is_floor() == are_floors {
                    let all = edges_in(&faces[face], window.origin + low.cell, cell - low.cell, rules);
                    edges.extend(
                        all.filter(|it| it.height > low.height && it.height <= top + rules.mark_depth),
                    );
                }
                false
            });
            top <= highest_tread(edges, low.height, rules) + rules.climb
        };
        // Walls can only be in the way, so they are not looked at until the floors make a stair.
        is_climbable_with(tops, true) && is_climbable_with(self.grids.unwalkable(faces, window), false)
    }
}

/// The height that the agent reaches from `start`, tread by tread. A tread counts if it is within
/// the climb, and deep enough that neither the riser below it nor those above make a ladder.
fn highest_tread(edges: &mut [StairEdge], start: f32, rules: &VoxelRules) -> f32 {
    edges.stable_sort_by(|a, b| a.height.total_cmp(&b.height).then(a.distance.total_cmp(&b.distance)));
    // Snapping has moved each edge by up to a step.
    let rounding = rules.cell_size / LatticePoint::STEPS as f32;
    edges.iter().filter(|edge| edge.bounds_floor).fold(start, |reached, nosing| {
        if nosing.height <= reached {
            return reached;
        }
        let back = nosing.distance + ((nosing.height - reached) / rules.steepest_stairs).max(rounding);
        let on_tread = edges.iter().filter(|edge| edge.distance < back);
        let tread = on_tread.fold(nosing.height, |height, edge| height.max(edge.height));
        let is_within_pitch = |edge: &StairEdge| {
            edge.height - tread <= (edge.distance - nosing.distance).max(0.0) * rules.steepest_stairs
        };
        let is_clear = tread <= nosing.height + rules.mark_depth && edges.iter().all(is_within_pitch);
        if is_clear && tread <= reached + rules.climb { tread } else { reached }
    })
}

/// The edges of `face` in the cell that is one step `ahead` of `from`, which counts from the level's origin.
fn edges_in(
    face: &VoxelFace,
    from: IVec2,
    ahead: IVec2,
    rules: &VoxelRules,
) -> impl Iterator<Item = StairEdge> {
    let steps = f64::from(LatticePoint::STEPS);
    let corners = face.corners.map(|it| (it.plan.as_dvec2() / steps - from.as_dvec2() - 0.5, it.y));
    // A wall on the cell line beside the way belongs to the cell after that line.
    let (near, aside) = (ahead.as_dvec2() - 0.5, ahead.perp().abs().as_dvec2());
    let bounds = [near, near + 1.0 - aside / (2.0 * steps)];
    [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(move |(a, b)| {
        // Both ways round, an edge must round alike.
        let is_in_order = (corners[a].0.to_array(), corners[a].1) < (corners[b].0.to_array(), corners[b].1);
        let ((start, start_y), (end, end_y)) =
            if is_in_order { (corners[a], corners[b]) } else { (corners[b], corners[a]) };
        let along = end - start;
        let inside = shares_within(start, along, bounds)?;
        // A tread's depth is measured square to its nosing, even if that point is outside the cell.
        let [first, last] = if face.is_floor() { [0.0, 1.0] } else { inside };
        let nearest = (-start.dot(along) / along.length_squared().max(1e-12)).clamp(first, last);
        let [one_end, other_end] = inside.map(|share| start_y + (end_y - start_y) * share as f32);
        Some(StairEdge {
            distance: (start + along * nearest).length() as f32 * rules.cell_size,
            height: one_end.max(other_end),
            bounds_floor: face.is_floor(),
        })
    })
}

/// The shares of a segment at which it enters and leaves a rectangle.
fn shares_within(start: DVec2, along: DVec2, [low, high]: [DVec2; 2]) -> Option<[f64; 2]> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let (before, after) = (low[axis] - start[axis], high[axis] - start[axis]);
        if along[axis] != 0.0 {
            let (a, b) = (before / along[axis], after / along[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        } else if before > 0.0 || after < 0.0 {
            return None;
        }
    }
    (enters <= leaves).then_some([enters, leaves])
}
