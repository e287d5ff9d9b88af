//! What can be worked out from one tile alone.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use waymesh_core::{Across, Sets, Tile, TileCoord};

use super::box_tree::{Bounds, BoxTree};
use super::prints;
use crate::plan::nearest_on_segment;

/// A tile with its search structures built, ready for [`NavMesh::add_tile`](crate::NavMesh::add_tile).
///
/// Making one on the thread that bakes or loads the tile takes that work out of the frame.
#[derive(Clone, Debug)]
pub struct PreparedTile(pub(super) Arc<Shape>);

impl PreparedTile {
    /// The tile itself.
    pub fn tile(&self) -> &Arc<Tile> {
        &self.0.tile
    }

    pub(super) fn coord(&self) -> TileCoord {
        self.0.tile.coord()
    }
}

impl From<Arc<Tile>> for PreparedTile {
    fn from(tile: Arc<Tile>) -> Self {
        Self(Arc::new(Shape::new(tile)))
    }
}

impl From<Tile> for PreparedTile {
    fn from(tile: Tile) -> Self {
        Arc::new(tile).into()
    }
}

/// A polygon's edge, from the pivot on the right of someone leaving by it to that on the left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub polygon: u32,
    pub right: u32,
    pub left: u32,
}

/// The most that stands in the way of walking round a pivot within its tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rim {
    Enclosed,
    Seam,
    Wall,
}

impl Rim {
    fn of(across: Across) -> Self {
        match across {
            Across::Polygon(_) => Self::Enclosed,
            Across::Seam => Self::Seam,
            Across::Wall => Self::Wall,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Shape {
    pub tile: Arc<Tile>,
    pub polygon_tree: BoxTree,
    /// The vertex of each pivot. A pivot is a vertex together with the polygons that can be walked
    /// round it, so ground that only touches at a vertex has a pivot for each side.
    pivot_vertices: Vec<u32>,
    pivot_prints: Vec<(u32, u32)>,
    rims: Vec<Rim>,
    /// Each edge inside the tile, with the polygon across it.
    pub inner_edges: Vec<(Edge, u32)>,
    pub seams: Vec<Edge>,
    pub seam_tree: BoxTree,
    /// False if every seam is on a side of the tile's box, as baked ones are, so that none meets another.
    pub has_inner_seams: bool,
    /// The part of each polygon: polygons joined by inner edges are in one part.
    pub parts: Vec<u32>,
    pub part_count: usize,
    pub part_prints: Vec<u64>,
    /// How far rounding may have moved a vertex.
    pub rounding: f64,
    /// The plan-view area of the polygons up to and including each one.
    pub running_size: Vec<f64>,
    /// The numbers of the gates that any polygon is in.
    pub gates: Vec<u16>,
}

impl Shape {
    fn new(tile: Arc<Tile>) -> Self {
        let polygons = 0..tile.polygon_count();
        let (pivots, pivot_count) = label_pivots(&tile);
        let (mut pivot_vertices, mut parts) = (vec![0; pivot_count], Sets::new(polygons.len()));
        let mut rims = vec![Rim::Enclosed; pivot_count];
        let (mut inner_edges, mut seams, mut first) = (Vec::new(), Vec::new(), 0);
        for polygon in polygons.clone() {
            let corners = tile.corners(polygon);
            for (at, corner) in corners.iter().enumerate() {
                let (right, left) = (pivots[first + at], pivots[first + (at + 1) % corners.len()]);
                let edge = Edge { polygon: polygon as u32, right, left };
                pivot_vertices[right as usize] = corner.vertex;
                for end in [right, left] {
                    rims[end as usize] = rims[end as usize].max(Rim::of(corner.across));
                }
                match corner.across {
                    Across::Wall => {}
                    Across::Seam => seams.push(edge),
                    Across::Polygon(other) => {
                        parts.join(edge.polygon, other);
                        inner_edges.push((edge, other));
                    }
                }
            }
            first += corners.len();
        }
        let boxes: Vec<_> = polygons.clone().map(|polygon| bounds(&tile, polygon)).collect();
        let seam_box = |seam: &Edge| {
            let ends =
                Bounds::around([seam.right, seam.left].map(|end| tile.vertex(pivot_vertices[end as usize])));
            let Bounds { min, max } = boxes[seam.polygon as usize];
            Bounds { min: ends.min.with_y(min.y), max: ends.max.with_y(max.y) }
        };
        let (seam_tree, polygon_tree) = (BoxTree::new(seams.iter().map(seam_box)), BoxTree::new(boxes));
        let (low, high) = (0..pivot_count)
            .map(|pivot| tile.vertex(pivot_vertices[pivot]).xz())
            .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        let is_on_a_side = |seam: &Edge| {
            let [right, left] =
                [seam.right, seam.left].map(|end| tile.vertex(pivot_vertices[end as usize]).xz());
            [low, high].into_iter().any(|side| (right.cmpeq(side) & left.cmpeq(side)).any())
        };
        let has_inner_seams = !seams.iter().all(is_on_a_side);
        let add_up = |total: &mut f64, polygon| {
            *total += plan_size(&tile, polygon);
            Some(*total)
        };
        let mut gates: Vec<_> =
            polygons.clone().map(|polygon| tile.gate(polygon)).filter(|&gate| gate != 0).collect();
        gates.sort_unstable();
        gates.dedup();
        let running_size = polygons.scan(0.0, add_up).collect();
        let ((parts, part_count), rounding) = (parts.into_labels(), tile.rounding());
        Self {
            part_prints: prints::of_parts(&tile, &parts, part_count),
            pivot_prints: prints::of_pivots(&tile, &pivot_vertices),
            tile,
            polygon_tree,
            pivot_vertices,
            rims,
            inner_edges,
            seams,
            seam_tree,
            has_inner_seams,
            parts,
            part_count,
            rounding,
            running_size,
            gates,
        }
    }

    #[inline]
    pub fn rim(&self, pivot: u32) -> Rim {
        self.rims[pivot as usize]
    }

    /// Each pivot that is in the same place as one of `other`, with that one.
    pub fn common_pivots(&self, other: &Self) -> impl Iterator<Item = (u32, u32)> {
        let mut theirs = other.pivot_prints.iter().peekable();
        self.pivot_prints.iter().filter_map(move |&(place, pivot)| {
            while theirs.next_if(|their| their.0 < place).is_some() {}
            Some((pivot, theirs.next_if(|their| their.0 == place)?.1))
        })
    }

    pub fn pivot_count(&self) -> usize {
        self.pivot_vertices.len()
    }

    #[inline]
    pub fn pivot(&self, pivot: u32) -> DVec3 {
        self.tile.vertex(self.pivot_vertices[pivot as usize])
    }

    /// Each edge of `polygon` in plan view, with the inside on its left.
    #[inline(always)]
    pub fn edges(&self, polygon: u32) -> impl Iterator<Item = (DVec2, DVec2, Across)> {
        let corners = self.tile.corners(polygon as usize);
        let last = corners[corners.len() - 1];
        let mut before = (self.tile.vertex(last.vertex).xz(), last.across);
        corners.iter().map(move |corner| {
            let to = self.tile.vertex(corner.vertex).xz();
            let (from, across) = std::mem::replace(&mut before, (to, corner.across));
            (from, to, across)
        })
    }

    /// The point of `polygon` that is nearest `point` in plan view: itself, if it is inside.
    #[inline]
    pub fn nearest_in(&self, polygon: u32, point: DVec2) -> DVec2 {
        let mut best = (f64::INFINITY, point);
        for (from, to, _) in self.edges(polygon) {
            if (to - from).perp_dot(point - from) < 0.0 {
                let near = nearest_on_segment(from, to, point);
                if near.distance_squared(point) < best.0 {
                    best = (near.distance_squared(point), near);
                }
            }
        }
        best.1
    }
}

/// The pivot of each corner of the tile, and how many pivots there are.
fn label_pivots(tile: &Tile) -> (Vec<u32>, usize) {
    let mut firsts = vec![0];
    for polygon in 0..tile.polygon_count() {
        firsts.push(firsts[polygon] + tile.corners(polygon).len() as u32);
    }
    let mut pivots = Sets::new(firsts[tile.polygon_count()] as usize);
    for polygon in 0..tile.polygon_count() {
        for (corner, number) in tile.corners(polygon).iter().zip(firsts[polygon]..) {
            let Across::Polygon(other) = corner.across else { continue };
            let same = tile.corners(other as usize).iter().position(|theirs| theirs.vertex == corner.vertex);
            pivots.join(number, same.map_or(number, |at| firsts[other as usize] + at as u32));
        }
    }
    pivots.into_labels()
}

fn bounds(tile: &Tile, polygon: usize) -> Bounds {
    let corners = tile.corners(polygon).iter().map(|corner| corner.vertex);
    let of_heights = tile.height_triangles(polygon).as_flattened().iter().copied();
    Bounds::around(corners.chain(of_heights).map(|vertex| tile.vertex(vertex)))
}

pub(crate) fn plan_size(tile: &Tile, polygon: usize) -> f64 {
    let first = tile.vertex(tile.corners(polygon)[0].vertex).xz();
    let from_first = |vertex| tile.vertex(vertex).xz() - first;
    tile.edges(polygon).map(|(from, to, _)| from_first(from).perp_dot(from_first(to))).sum::<f64>() / 2.0
}
