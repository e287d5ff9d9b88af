//! Takes out the edges and corners that convexity does not need.

use waymesh_core::sort::StableSort;

use super::{Polygons, Twin, Wedge, chain};

impl Polygons {
    /// Longest first, which leaves the most compact polygons.
    pub(super) fn remove_needless_edges(&mut self) {
        self.by_length.clear();
        for (number, edge) in (0..).zip(&self.edges) {
            if matches!(edge.twin, Twin::Edge(twin) if twin > number) && self.needless_twin(number).is_some()
            {
                self.by_length
                    .push((-Wedge::at(&self.edges, number).out.as_i64vec2().length_squared(), number));
            }
        }
        self.by_length.stable_sort();
        for place in 0..self.by_length.len() {
            let edge = self.by_length[place].1;
            let Some(twin) = self.needless_twin(edge) else { continue };
            for (one, other) in [(edge, twin), (twin, edge)] {
                let (arriving, leaving) = (self.edge(one).previous, self.edge(other).next);
                chain(&mut self.edges, arriving, leaving);
                self.remove(one, arriving);
            }
        }
    }

    /// The edge's twin, if the polygons on both sides would make one convex polygon.
    fn needless_twin(&self, edge: u32) -> Option<u32> {
        let Twin::Edge(twin) = self.edge(edge).twin else { return None };
        let stays_convex =
            |a, b| !Wedge::between(&self.edges, self.edge(a).previous, self.edge(b).next).is_reflex();
        let is_needless = self.edge(edge).mark == self.edge(twin).mark
            && stays_convex(edge, twin)
            && stays_convex(twin, edge);
        is_needless.then_some(twin)
    }

    /// A merge can leave a corner in the middle of a straight wall or seam.
    pub(super) fn remove_needless_corners(&mut self) {
        for number in 0..self.edges.len() as u32 {
            let edge = *self.edge(number);
            if !edge.is_removed && edge.twin == self.edge(edge.previous).twin && !self.turns_at(number) {
                chain(&mut self.edges, edge.previous, edge.next);
                self.remove(number, edge.previous);
            }
        }
    }
}
