//! Strokes along the true edges of floors. A cell is ground if a floor touches it at all, so its rims say
//! only roughly where a drop is, and a crack may leave no rim.

use glam::{IVec2, Vec2};

use super::open_edges::OpenEdges;
use super::support::{FloorEdge, Stretch, Support, SupportScratch};
use super::{OVERLAP, Stroke, Strokes, rounded};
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
        rules: &VoxelRules,
        ground: &Ground,
        strokes: &mut Strokes,
    ) {
        let mut support = Support::new(faces, ground.window, rules, &mut self.support);
        for edge in self.open_edges.of(faces).filter_map(FloorEdge::new) {
            let Some(stretch) = edge.within(ground.window) else { continue };
            let whole = Walk::along(&edge, stretch, rules, ground);
            if stretch[1] - stretch[0] < SHORT && !whole.lines().any(|line| whole.cell_in(line).is_some()) {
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
    rules: &'a VoxelRules,
    ground: &'a Ground,
}

impl<'a> Walk<'a> {
    #[inline]
    fn along(edge: &'a FloorEdge, stretch: Stretch, rules: &'a VoxelRules, ground: &'a Ground) -> Self {
        let axis = usize::from(edge.direction.x.abs() <= edge.direction.y.abs());
        Self { edge, stretch, axis, stride: edge.direction[axis].recip(), rules, ground }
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
        let start = self.edge.at(0.0, self.ground.window.origin + line)[self.axis];
        ((offset + 0.5 - start) * self.stride).clamp(self.stretch[0], self.stretch[1])
    }

    /// The ground just inside the edge, on one line.
    #[inline]
    fn cell_in(&self, line: i32) -> Option<Cell> {
        let (middle, window) =
            (self.distance(line, -0.5).midpoint(self.distance(line, 0.5)), self.ground.window);
        // From one cell before the window, so that a cast rounds down.
        let inside = self.edge.at(middle, window.origin - 1) - self.edge.direction.perp() / 256.0;
        let mut position: IVec2 = inside.as_ivec2() - 1;
        position[self.axis] = line;
        let height = window.contains(position).then(|| self.edge.height_at(middle))?;
        let cell = self.ground.cell_near(position, height, self.rules.tallest_rise)?;
        (!self.ground.run(cell.run).is_on_tiny_island).then_some(cell)
    }

    fn add_strokes(&self, strokes: &mut Strokes) {
        let (ground, along) = (self.ground, Heading::ALL[self.axis]);
        let is_slanting = self.edge.direction[1 - self.axis] != 0.0;
        let reach = if is_slanting { 0.5 + f64::from(OVERLAP) } else { 0.5 };
        let mut lines = self.lines();
        while let Some(line) = lines.next() {
            let Some(first) = self.cell_in(line) else { continue };
            // One stroke can serve for all the ground that joins along a level edge on the grid.
            let is_beside = |next: &Cell| self.edge.is_level_at(ground.heights[ground.index(*next)]);
            let mut last = first;
            while let Some(next) =
                ground.step(last, along).filter(|it| !is_slanting && !lines.is_empty() && is_beside(it))
            {
                (last, lines.start) = (next, lines.start + 1);
            }
            let corner = ground.window.origin + ground.position(first);
            let ends = [self.distance(line, -reach), self.distance(lines.start - 1, reach)];
            let segment: [Vec2; 2] = ends.map(|distance| rounded(self.edge.at(distance, corner) - 0.5));
            strokes.push(Stroke::of_drop(
                [first, last],
                segment,
                self.rules.widest_crack.copysign(self.stride as f32),
            ));
        }
    }
}
