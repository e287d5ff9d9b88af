//! Cuts a region from corner to corner until none is reflex.

use glam::IVec2;

use super::{HalfEdge, Twin, Wedge, chain};

/// A cut's price is its squared length times one of these. Short cuts make compact polygons, and a
/// cut that mends two reflex corners saves a polygon.
const MENDS_BOTH_ENDS: f32 = 1.0;
const MENDS_ONE_END: f32 = 5.0;
const MENDS_NEITHER_END: f32 = 40.0;
const NO_CUT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Cutter {
    first: usize,
    /// For each of the region's edges, its start and the corner there.
    corners: Vec<(IVec2, Wedge)>,
    prices: Vec<u32>,
}

impl Cutter {
    /// The region is `edges[first..]`, to which the cuts are added.
    pub fn cut_reflex_corners(&mut self, edges: &mut Vec<HalfEdge>, first: usize) {
        self.first = first;
        self.corners.clear();
        self.corners
            .extend((first..edges.len()).map(|edge| (edges[edge].start, Wedge::at(edges, edge as u32))));
        let mut corner = 0;
        while let Some((_, wedge)) = self.corners.get(corner) {
            // A reflex corner always sees another. If it did not, the tile's own check would say so.
            match wedge.is_reflex().then(|| self.cheapest_cut(corner)).flatten() {
                Some(other) => self.cut(edges, corner, other),
                None => corner += 1,
            }
        }
    }

    fn cheapest_cut(&mut self, corner: usize) -> Option<usize> {
        let (from, wedge) = self.corners[corner];
        self.prices.clear();
        self.prices.extend(self.corners.iter().map(|&(to, far)| price(wedge, to - from, far)));
        loop {
            let cheapest = self.prices.iter().copied().min().filter(|&price| price != NO_CUT)?;
            let other = self.prices.iter().position(|&price| price == cheapest)?;
            if self.is_clear(from, self.corners[other].0) {
                return Some(other);
            }
            self.prices[other] = NO_CUT;
        }
    }

    /// Whether the line between two corners crosses no edge and passes through no corner.
    fn is_clear(&self, from: IVec2, to: IVec2) -> bool {
        let along = to - from;
        let blocks = |&(start, Wedge { out, .. }): &(IVec2, Wedge)| {
            let (near, far) = (along.perp_dot(start - from), along.perp_dot(start + out - from));
            let (first, second) = (out.perp_dot(from - start), out.perp_dot(to - start));
            let on_the_way = (near == 0) & ((start - from).dot(start - to) < 0);
            on_the_way | (are_opposite(near, far) & are_opposite(first, second))
        };
        !self.corners.iter().fold(false, |blocked, corner| blocked | blocks(corner))
    }

    fn cut(&mut self, edges: &mut Vec<HalfEdge>, corner: usize, other: usize) {
        let [a, b] = [corner, other].map(|corner| (self.first + corner) as u32);
        let (a_to_b, b_to_a) = (edges.len() as u32, edges.len() as u32 + 1);
        let (at_a, at_b) = (edges[a as usize], edges[b as usize]);
        edges.extend([
            HalfEdge { twin: Twin::Edge(b_to_a), ..at_a },
            HalfEdge { twin: Twin::Edge(a_to_b), ..at_b },
        ]);
        for (from, to) in [(at_a.previous, a_to_b), (a_to_b, b), (at_b.previous, b_to_a), (b_to_a, a)] {
            chain(edges, from, to);
        }
        (self.corners[corner].1, self.corners[other].1) = (Wedge::at(edges, a), Wedge::at(edges, b));
        self.corners.extend([(at_a.start, Wedge::at(edges, a_to_b)), (at_b.start, Wedge::at(edges, b_to_a))]);
    }
}

/// As the bits of a positive number, which sort as it does.
#[inline]
fn price(near: Wedge, along: IVec2, far: Wedge) -> u32 {
    let mended = u8::from(near.is_mended_by(along)) + u8::from(far.is_reflex() & far.is_mended_by(-along));
    let weight = if mended == 2 {
        MENDS_BOTH_ENDS
    } else if mended == 1 {
        MENDS_ONE_END
    } else {
        MENDS_NEITHER_END
    };
    if near.admits(along) & far.admits(-along) {
        (along.as_vec2().length_squared() * weight).to_bits()
    } else {
        NO_CUT
    }
}

#[inline]
fn are_opposite(a: i32, b: i32) -> bool {
    ((a < 0) & (b > 0)) | ((a > 0) & (b < 0))
}
