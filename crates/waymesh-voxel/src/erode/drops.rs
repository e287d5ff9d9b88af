//! Strokes along the true edges of floors. A cell is ground if a floor touches it at all, so its rims say
//! only roughly where a drop is, and a crack may leave no rim.

use glam::{DVec2, IVec2, Vec2Swizzles};

use super::open_edges::OpenEdges;
use super::support::{FloorEdge, Stretch, Support, SupportScratch};
use super::{OVERLAP, Stroke, Strokes, rounded};
use crate::face_grid::FaceGrids;
use crate::{Cell, Ground, Heading, VoxelFace, VoxelRules};

/// Along an edge shorter than this, in cells, looking for ground is quicker than looking for support.
const SHORT: f64 = 8.0;

#[derive(Default)]
pub(super) struct Drops {
    open_edges: OpenEdges,
    support: SupportScratch,
}

impl Drops {
    #[inline(never)]
    pub fn follow(
        &mut self,
        faces: &[VoxelFace],
        grids: &mut FaceGrids,
        rules: &VoxelRules,
        ground: &Ground,
        strokes: &mut Strokes,
    ) {
        let mut support = Support::new(faces, grids, ground.window, rules, &mut self.support);
        for edge in self.open_edges.of(faces).filter_map(FloorEdge::new) {
            let Some(stretch) = edge.within(ground.window) else { continue };
            let whole = Walk::along(&edge, stretch, rules, ground);
            if stretch[1] - stretch[0] < SHORT
                && !whole.lines().any(|line| whole.cell_in(line, None).is_some())
            {
                continue;
            }
            for &drop in support.drops(&edge, stretch) {
                Walk::along(&edge, drop, rules, ground).add_strokes(strokes);
            }
        }
    }
}

/// A stretch of an edge, taken column by column or row by row, whichever it crosses more of.
struct Walk<'a> {
    edge: &'a FloorEdge,
    stretch: Stretch,
    /// 0 for columns, and 1 for rows.
    axis: usize,
    /// The distance along the edge from one of those lines to the next.
    stride: f64,
    /// The edge's start from the window's corner, along that axis.
    start: f64,
    /// The same across it, and how that changes for each cell along the edge.
    across: [f64; 2],
    /// How far across a point moves to be just inside the edge.
    inwards: f64,
    rules: &'a VoxelRules,
    ground: &'a Ground,
}

impl<'a> Walk<'a> {
    #[inline]
    fn along(edge: &'a FloorEdge, stretch: Stretch, rules: &'a VoxelRules, ground: &'a Ground) -> Self {
        let axis = usize::from(edge.direction.x.abs() <= edge.direction.y.abs());
        let by_axis = |it: DVec2| if axis == 0 { it } else { it.yx() };
        let (start, direction) = (by_axis(edge.at(0.0, ground.window.origin)), by_axis(edge.direction));
        let (across, inwards) = ([start.y, direction.y], by_axis(edge.direction.perp()).y / -256.0);
        Self {
            edge,
            stretch,
            axis,
            stride: direction.x.recip(),
            start: start.x,
            across,
            inwards,
            rules,
            ground,
        }
    }

    #[inline]
    fn lines(&self) -> std::ops::Range<i32> {
        let [one, other] = self.stretch.map(|it| self.edge.at(it, self.ground.window.origin)[self.axis]);
        let (first, last) = if one < other { (one, other) } else { (other, one) };
        (first as i32).max(0)..((last + 0.999) as i32).min(self.ground.window.size)
    }

    /// The distance at which the stretch is nearest to `offset` past the middle of a line.
    #[inline]
    fn distance(&self, line: i32, offset: f64) -> f64 {
        let distance = (offset + 0.5 - (self.start - f64::from(line))) * self.stride;
        let distance = if distance > self.stretch[0] { distance } else { self.stretch[0] };
        if distance < self.stretch[1] { distance } else { self.stretch[1] }
    }

    /// The ground just inside the edge, on one line. It is likely to join that on the line `before`.
    #[inline]
    fn cell_in(&self, line: i32, before: Option<Cell>) -> Option<Cell> {
        let middle = (self.distance(line, -0.5) + self.distance(line, 0.5)) / 2.0;
        let inside = self.across[0] + self.across[1] * middle + self.inwards;
        if inside < 0.0 || inside >= f64::from(self.ground.window.size) {
            return None;
        }
        let position =
            if self.axis == 0 { IVec2::new(line, inside as i32) } else { IVec2::new(inside as i32, line) };
        let height = self.edge.height_at(middle);
        // No other floor of the column can be within the tallest rise of one this near.
        let range = self.rules.one_storey().min(self.rules.tallest_rise) / 2.0;
        let joined = before.and_then(|it| self.ground.cell_beside(it, position, height, range));
        let cell = joined.or_else(|| self.ground.cell_near(position, height, self.rules.tallest_rise))?;
        (!self.ground.run(cell.run).is_on_tiny_island).then_some(cell)
    }

    fn add_strokes(&self, strokes: &mut Strokes) {
        let (ground, along) = (self.ground, Heading::ALL[self.axis]);
        let is_slanting = self.edge.direction[1 - self.axis] != 0.0;
        let reach = if is_slanting { 0.5 + f64::from(OVERLAP) } else { 0.5 };
        let (mut lines, mut before) = (self.lines(), None);
        while let Some(line) = lines.next() {
            before = self.cell_in(line, before);
            let Some(first) = before else { continue };
            // One stroke can serve for all the ground that joins along a level edge on the grid.
            let is_beside = |next: &Cell| self.edge.is_level_at(ground.heights[ground.index(*next)]);
            let mut last = first;
            while let Some(next) =
                ground.step(last, along).filter(|it| !is_slanting && !lines.is_empty() && is_beside(it))
            {
                (last, lines.start) = (next, lines.start + 1);
            }
            let corner = ground.window.origin + ground.position(first);
            let end = |distance| rounded(self.edge.at(distance, corner) - 0.5);
            let segment = [end(self.distance(line, -reach)), end(self.distance(lines.start - 1, reach))];
            strokes.push(Stroke::of_drop(
                [first, last],
                segment,
                self.rules.widest_crack.copysign(self.stride as f32),
            ));
        }
    }
}
