//! What can be worked out from one tile alone.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use waymesh_core::plan::{Bounds, BoxTree, nearest_on_segment};
use waymesh_core::sets::Sets;
use waymesh_core::sort::StableSort;
use waymesh_core::tile::Across;
use waymesh_core::{Tile, TileCoord};

/// A tile with its search structures built, ready for [`NavMesh::add_tile`](crate::NavMesh::add_tile).
///
/// Making one on the thread that bakes or loads the tile takes that work out of the frame.
#[derive(Clone, Debug)]
pub struct PreparedTile(pub(super) Arc<Topology>);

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
        Self(Arc::new(Topology::new(tile)))
    }
}

impl From<Tile> for PreparedTile {
    fn from(tile: Tile) -> Self {
        Arc::new(tile).into()
    }
}

/// A polygon's edge, from the corner on the right of someone leaving by it to that on the left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileEdge {
    pub polygon: u32,
    pub right: u32,
    pub left: u32,
}

/// Whether a corner has only inner edges round it, or else a seam but no wall, or else a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CornerKind {
    Enclosed,
    Seam,
    Wall,
}

impl CornerKind {
    fn of(across: Across) -> Self {
        match across {
            Across::Polygon(_) => Self::Enclosed,
            Across::Seam => Self::Seam,
            Across::Wall => Self::Wall,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Topology {
    pub tile: Arc<Tile>,
    pub polygon_tree: BoxTree,
    /// The vertex of each corner. Ground that only touches at a vertex has a corner for each side.
    corner_vertices: Vec<u32>,
    corner_kinds: Vec<CornerKind>,
    /// Each edge inside the tile, with the polygon across it.
    pub inner_edges: Vec<(TileEdge, u32)>,
    pub seams: Vec<TileEdge>,
    pub seam_tree: BoxTree,
    /// False if every seam is on a side of the tile's box, as baked ones are, so that none meets another.
    pub has_inner_seams: bool,
    /// The connected component of each polygon, by inner edges alone.
    pub components: Vec<u32>,
    pub component_count: usize,
    /// How far rounding may have moved a vertex.
    pub rounding: f64,
    /// The plan-view area of the polygons up to and including each one.
    pub running_size: Vec<f64>,
    /// The numbers of the gates that any polygon is in.
    pub gates: Vec<u16>,
    pub least_headroom: f32,
    /// The height of each polygon that is level, and NaN for the others.
    pub level_heights: Vec<f32>,
}

impl Topology {
    fn new(tile: Arc<Tile>) -> Self {
        let polygons = 0..tile.polygon_count();
        let (corners, corner_count) = label_corners(&tile);
        let (mut corner_vertices, mut components) = (vec![0; corner_count], Sets::new(polygons.len()));
        let mut corner_kinds = vec![CornerKind::Enclosed; corner_count];
        let count = |kind| {
            polygons
                .clone()
                .flat_map(|it| tile.corners(it))
                .filter(|it| CornerKind::of(it.across) == kind)
                .count()
        };
        let mut inner_edges = Vec::with_capacity(count(CornerKind::Enclosed));
        let (mut seams, mut first) = (Vec::with_capacity(count(CornerKind::Seam)), 0);
        for polygon in polygons.clone() {
            let outline = tile.corners(polygon);
            for (at, start) in outline.iter().enumerate() {
                let (right, left) = (corners[first + at], corners[first + (at + 1) % outline.len()]);
                let edge = TileEdge { polygon: polygon as u32, right, left };
                corner_vertices[right as usize] = start.vertex;
                for end in [right, left] {
                    corner_kinds[end as usize] = corner_kinds[end as usize].max(CornerKind::of(start.across));
                }
                match start.across {
                    Across::Wall => {}
                    Across::Seam => seams.push(edge),
                    Across::Polygon(other) => {
                        components.join(edge.polygon, other);
                        inner_edges.push((edge, other));
                    }
                }
            }
            first += outline.len();
        }
        let boxes: Vec<_> = polygons.clone().map(|polygon| bounds(&tile, polygon)).collect();
        let seam_box = |seam: &TileEdge| {
            let ends =
                Bounds::around([seam.right, seam.left].map(|end| tile.vertex(corner_vertices[end as usize])));
            let Bounds { min, max } = boxes[seam.polygon as usize];
            Bounds { min: ends.min.with_y(min.y), max: ends.max.with_y(max.y) }
        };
        let level_heights = boxes.iter().map(|it| it.only_height().unwrap_or(f32::NAN)).collect();
        let (seam_tree, polygon_tree) = (BoxTree::new(seams.iter().map(seam_box)), BoxTree::new(boxes));
        let (low, high) = (0..corner_count)
            .map(|corner| tile.vertex(corner_vertices[corner]).xz())
            .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        let is_on_a_side = |seam: &TileEdge| {
            let [right, left] =
                [seam.right, seam.left].map(|end| tile.vertex(corner_vertices[end as usize]).xz());
            [low, high].into_iter().any(|side| (right.cmpeq(side) & left.cmpeq(side)).any())
        };
        let has_inner_seams = !seams.iter().all(is_on_a_side);
        let add_up = |total: &mut f64, polygon| {
            *total += plan_size(&tile, polygon);
            Some(*total)
        };
        let mut gates: Vec<_> =
            polygons.clone().map(|polygon| tile.gate(polygon)).filter(|&gate| gate != 0).collect();
        gates.stable_sort();
        gates.dedup();
        let mut running_size = Vec::with_capacity(polygons.len());
        running_size.extend(polygons.scan(0.0, add_up));
        let ((components, component_count), rounding) = (components.into_labels(), tile.rounding());
        let least_headroom =
            (0..tile.polygon_count()).map(|it| tile.headroom(it)).fold(f32::INFINITY, f32::min);
        Self {
            tile,
            polygon_tree,
            corner_vertices,
            corner_kinds,
            inner_edges,
            seams,
            seam_tree,
            has_inner_seams,
            components,
            component_count,
            rounding,
            running_size,
            gates,
            least_headroom,
            level_heights,
        }
    }

    #[inline]
    pub fn corner_kind(&self, corner: u32) -> CornerKind {
        self.corner_kinds[corner as usize]
    }

    pub fn corner_count(&self) -> usize {
        self.corner_vertices.len()
    }

    #[inline]
    pub fn corner(&self, corner: u32) -> DVec3 {
        self.tile.vertex(self.corner_vertices[corner as usize])
    }

    /// Each edge of `polygon` in plan view, with the inside on its left.
    #[inline(always)]
    pub fn edges(&self, polygon: u32) -> impl Iterator<Item = (DVec2, DVec2, Across)> {
        let outline = self.tile.corners(polygon as usize);
        let last = outline[outline.len() - 1];
        let mut before = (self.tile.vertex(last.vertex).xz(), last.across);
        outline.iter().map(move |start| {
            let to = self.tile.vertex(start.vertex).xz();
            let (from, across) = std::mem::replace(&mut before, (to, start.across));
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

/// The mesh corner that each polygon corner of the tile belongs to, and how many mesh corners there are.
fn label_corners(tile: &Tile) -> (Vec<u32>, usize) {
    let mut firsts = vec![0; tile.polygon_count() + 1];
    for polygon in 0..tile.polygon_count() {
        firsts[polygon + 1] = firsts[polygon] + tile.corners(polygon).len() as u32;
    }
    let mut corners = Sets::new(firsts[tile.polygon_count()] as usize);
    for polygon in 0..tile.polygon_count() {
        for (start, number) in tile.corners(polygon).iter().zip(firsts[polygon]..) {
            let Across::Polygon(other) = start.across else { continue };
            let same = tile.corners(other as usize).iter().position(|theirs| theirs.vertex == start.vertex);
            corners.join(number, same.map_or(number, |at| firsts[other as usize] + at as u32));
        }
    }
    corners.into_labels()
}

pub(super) fn bounds(tile: &Tile, polygon: usize) -> Bounds {
    let outline = tile.corners(polygon).iter().map(|start| start.vertex);
    let of_heights = tile.height_triangles(polygon).as_flattened().iter().copied();
    Bounds::around(outline.chain(of_heights).map(|vertex| tile.vertex(vertex)))
}

pub(crate) fn plan_size(tile: &Tile, polygon: usize) -> f64 {
    let first = tile.vertex(tile.corners(polygon)[0].vertex).xz();
    let from_first = |vertex| tile.vertex(vertex).xz() - first;
    tile.edges(polygon).map(|(from, to, _)| from_first(from).perp_dot(from_first(to))).sum::<f64>() / 2.0
}
