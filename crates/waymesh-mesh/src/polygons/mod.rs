//! Convex polygons, as a ring of half-edges each.
//!
//! Nothing is triangulated. Cuts are added until no corner is reflex, which also opens every hole,
//! and then each edge that no corner needs is taken out again (Hertel and Mehlhorn, "Fast
//! triangulation of simple polygons", 1983), the borders between regions included.

mod cuts;
mod merge;

use std::ops::Range;

use glam::IVec2;

use waymesh_region::Regions;
use waymesh_voxel::{Cell, Mark};

use crate::outline::{Beyond, Outlines, Segment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Twin {
    Wall,
    Seam,
    Edge(u32),
}

/// A corner of a polygon, and the edge that leaves it.
#[derive(Clone, Copy)]
pub(crate) struct HalfEdge {
    /// In steps from the window's corner.
    pub start: IVec2,
    pub vertex: u32,
    /// A cell of its ground: for a seam, one on its left.
    pub cell: Cell,
    pub twin: Twin,
    pub mark: Mark,
    /// The polygon's headroom is the least of its edges'.
    pub headroom: f32,
    /// Set once the polygons are final. An edge that was taken out has none.
    pub polygon: Option<u32>,
    next: u32,
    previous: u32,
    is_removed: bool,
}

#[derive(Default)]
pub(crate) struct Polygons {
    edges: Vec<HalfEdge>,
    /// The edges of each polygon in turn, and where each polygon's are.
    rings: Vec<u32>,
    polygons: Vec<Range<usize>>,
    segments: Vec<Segment>,
    /// For a segment between regions, by its first stop, the edge that was made of it first.
    made_from: Vec<Option<u32>>,
    cutter: cuts::Cutter,
    by_length: Vec<(i64, u32)>,
}

impl Polygons {
    pub fn cut(&mut self, outlines: &Outlines, regions: &Regions) {
        self.edges.clear();
        self.made_from.clear();
        self.made_from.resize(outlines.stop_count(), None);
        for (region, &mark) in (0..).zip(regions.marks()) {
            let first = self.edges.len();
            outlines.segments_of(region, &mut self.segments);
            self.add_outline(outlines, mark, regions.headroom(region));
            self.cutter.cut_reflex_corners(&mut self.edges, first);
        }
        self.remove_needless_edges();
        self.remove_needless_corners();
        self.gather_rings();
    }

    /// Each polygon's edges, in order.
    pub fn rings(&self) -> impl Iterator<Item = &[u32]> {
        self.polygons.iter().map(|polygon| &self.rings[polygon.clone()])
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn edge(&self, edge: u32) -> &HalfEdge {
        &self.edges[edge as usize]
    }

    /// The vertices at which an edge starts and ends.
    pub fn ends(&self, edge: u32) -> [u32; 2] {
        [self.edge(edge).vertex, self.edge(self.edge(edge).next).vertex]
    }

    /// Whether the outline changes direction where the edge starts.
    pub fn turns_at(&self, edge: u32) -> bool {
        let Wedge { out, back } = Wedge::at(&self.edges, edge);
        out.perp_dot(back) != 0
    }

    fn add_outline(&mut self, outlines: &Outlines, mark: Mark, headroom: f32) {
        let first = self.edges.len() as u32;
        for (number, segment) in (first..).zip(&self.segments) {
            let twin = match segment.beyond {
                Beyond::Wall | Beyond::TileCorner => Twin::Wall,
                Beyond::Seam => Twin::Seam,
                Beyond::Regions { .. } => {
                    let earlier = self.made_from[segment.from.min(segment.to) as usize].replace(number);
                    earlier
                        .inspect(|&twin| self.edges[twin as usize].twin = Twin::Edge(number))
                        .map_or(Twin::Wall, Twin::Edge)
                }
            };
            let ((vertex, cell), next) = (outlines.corner_at(segment.from), first + segment.next as u32);
            self.edges.push(HalfEdge {
                start: outlines.point(segment.from),
                vertex,
                cell,
                twin,
                mark,
                headroom,
                polygon: None,
                next,
                previous: 0,
                is_removed: false,
            });
        }
        for edge in first..self.edges.len() as u32 {
            let next = self.edge(edge).next;
            self.edges[next as usize].previous = edge;
        }
    }

    /// Takes `edge` out, and leaves its headroom to `heir`, which stays in the polygon.
    fn remove(&mut self, edge: u32, heir: u32) {
        self.edges[edge as usize].is_removed = true;
        self.edges[heir as usize].headroom = self.edge(heir).headroom.min(self.edge(edge).headroom);
    }

    fn gather_rings(&mut self) {
        self.rings.clear();
        self.polygons.clear();
        for first in 0..self.edges.len() as u32 {
            let (start, mut edge) = (self.rings.len(), first);
            while !self.edge(edge).is_removed && self.edge(edge).polygon.is_none() {
                self.edges[edge as usize].polygon = Some(self.polygons.len() as u32);
                self.rings.push(edge);
                edge = self.edge(edge).next;
            }
            if self.rings.len() > start {
                self.polygons.push(start..self.rings.len());
            }
        }
    }
}

/// Makes `to` follow `from`.
fn chain(edges: &mut [HalfEdge], from: u32, to: u32) {
    edges[from as usize].next = to;
    edges[to as usize].previous = from;
}

/// The inside of a corner: the directions from `out` round to `back`.
#[derive(Clone, Copy)]
struct Wedge {
    out: IVec2,
    back: IVec2,
}

impl Wedge {
    /// The corner that `leaving` would make if it followed `arriving`.
    #[inline]
    fn between(edges: &[HalfEdge], arriving: u32, leaving: u32) -> Self {
        let leaving = &edges[leaving as usize];
        Self {
            out: edges[leaving.next as usize].start - leaving.start,
            back: edges[arriving as usize].start - leaving.start,
        }
    }

    #[inline]
    fn at(edges: &[HalfEdge], edge: u32) -> Self {
        Self::between(edges, edges[edge as usize].previous, edge)
    }

    #[inline]
    fn is_reflex(self) -> bool {
        let turn = self.out.perp_dot(self.back);
        (turn < 0) | ((turn == 0) & (self.out.dot(self.back) > 0))
    }

    /// Whether a cut along `direction` starts strictly inside the corner.
    #[inline]
    fn admits(self, direction: IVec2) -> bool {
        let (after_out, before_back) = (self.out.perp_dot(direction) > 0, direction.perp_dot(self.back) > 0);
        if self.out.perp_dot(self.back) > 0 { after_out & before_back } else { after_out | before_back }
    }

    /// Whether a cut along `direction` leaves both halves of the corner convex.
    #[inline]
    fn is_mended_by(self, direction: IVec2) -> bool {
        (self.out.perp_dot(direction) >= 0) & (direction.perp_dot(self.back) >= 0)
    }
}
