//! Polygons as callers see them.

use std::fmt;

use glam::{DVec2, Vec3};
use waymesh_core::{Area, Layer, Tile, TileCoord};

use super::topology::plan_size;
use super::{GateId, Island, JoinedTile, Key, NavMesh, SurfaceId};
use crate::links::{EdgeOwner, LinkId};

/// Names a polygon for as long as its tile stays in the navmesh or its clones, whatever happens to
/// other tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolygonId {
    pub(crate) key: Key,
    pub(crate) generation: u32,
}

impl PolygonId {
    /// Stale in every navmesh.
    pub(crate) const GONE: Self = Self { key: Key::NONE, generation: 0 };

    /// The id as numbers, for another language. They are never all 0.
    pub fn to_bits(self) -> [u32; 3] {
        [self.key.slot, self.key.index, self.generation]
    }

    /// The reverse. Other numbers give an id that is stale.
    pub fn from_bits([slot, index, generation]: [u32; 3]) -> Self {
        Self { key: Key { slot, index }, generation }
    }
}

/// A convex polygon of a navmesh.
#[derive(Clone, Copy)]
pub struct Polygon<'a> {
    mesh: &'a NavMesh,
    key: Key,
}

/// A polygon that can be walked to from another, and the stretch of edge that they share.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Neighbour<'a> {
    /// The polygon on the other side.
    pub polygon: Polygon<'a>,
    /// The ends of the stretch, in the order of the first polygon's corners and at its heights.
    pub stretch: [Vec3; 2],
}

/// A way off a polygon by a link, or onto or off a moving surface.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Exit<'a> {
    /// Where it leads.
    pub polygon: Polygon<'a>,
    /// Where it starts, on the first polygon, and where it ends.
    pub ends: [Vec3; 2],
    /// The area by which filters price it.
    pub area: Area,
    /// Its link, or `None` for a step onto or off a moving surface.
    pub link: Option<LinkId>,
    /// False at the far end of a one-way link.
    pub is_open: bool,
}

impl<'a> Polygon<'a> {
    pub(crate) fn new(mesh: &'a NavMesh, key: Key) -> Self {
        Self { mesh, key }
    }

    /// A handle to keep.
    pub fn id(self) -> PolygonId {
        self.mesh.id(self.key)
    }

    /// The tile that it is in.
    pub fn tile(self) -> TileCoord {
        self.source().0.coord()
    }

    /// The layer that it is on, or that its moving surface docks to.
    pub fn layer(self) -> Layer {
        self.joined().layer
    }

    /// The moving surface that it is part of, if any.
    pub fn surface(self) -> Option<SurfaceId> {
        self.mesh.surface_number(self.key.slot).map(|number| self.mesh.placed(number).id)
    }

    /// The gate that it is in, if any.
    pub fn gate(self) -> Option<GateId> {
        Some(self.source().0.gate(self.index())).filter(|&number| number != 0).map(GateId::new)
    }

    /// Its number within its tile.
    pub fn index(self) -> usize {
        self.key.index as usize
    }

    /// Its kind of ground: as baked, or as [`NavMesh::set_area`] left it.
    pub fn area(self) -> Area {
        self.joined().states[self.index()].area
    }

    /// The bits that a filter's include and exclude masks test: as imported from Detour, 1 if baked, or
    /// as [`NavMesh::set_flags`] left them.
    pub fn flags(self) -> u16 {
        self.joined().states[self.index()].flags
    }

    /// The tallest agent that fits on it. It is infinite if one of [`NavMesh::max_height`] does.
    pub fn headroom(self) -> f32 {
        self.source().0.headroom(self.index())
    }

    /// False after [`NavMesh::set_enabled`] switched it off.
    pub fn is_enabled(self) -> bool {
        self.joined().states[self.index()].is_enabled()
    }

    /// The connected piece of the navmesh that it belongs to.
    pub fn island(self) -> Island {
        self.mesh.island(self.key)
    }

    /// Its corners, clockwise seen from above. Some may be in line.
    pub fn corners(self) -> impl ExactSizeIterator<Item = Vec3> + 'a {
        let (tile, index) = self.source();
        tile.corners(index).iter().map(move |corner| self.vertex(corner.vertex))
    }

    /// Its surface at the heights that queries report, wound as its corners are.
    pub fn triangles(self) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        let (tile, index) = self.source();
        tile.surface(index).map(move |triangle| triangle.map(|vertex| self.vertex(vertex)))
    }

    /// The mean of its corners, on the ground.
    pub fn center(self) -> Vec3 {
        let sum: DVec2 = self.joined().topology.edges(self.key.index).map(|edge| edge.0).sum();
        self.on_ground(sum / self.corners().len() as f64)
    }

    /// How much ground it covers in plan view, in square units.
    pub fn size(self) -> f32 {
        let (tile, index) = self.source();
        plan_size(tile, index) as f32
    }

    /// Its point that is nearest `point` in plan view, on the ground.
    pub fn nearest_point(self, point: Vec3) -> Vec3 {
        self.on_ground(
            self.joined().topology.nearest_in(self.key.index, self.mesh.localize(self.key.slot, point).0),
        )
    }

    /// The polygons that can be walked to, switched on or not. One comes twice if the stretches that
    /// they share do not meet.
    pub fn neighbours(self) -> impl Iterator<Item = Neighbour<'a>> + 'a {
        self.joined().portals_of(self.key.index).map(move |(_, portal)| Neighbour {
            polygon: Self::new(self.mesh, portal.to),
            stretch: portal.ends().map(|end| self.on_ground(end)),
        })
    }

    /// The links and docks that have an end on it.
    pub fn exits(self) -> impl Iterator<Item = Exit<'a>> + 'a {
        self.joined().link_edges_of(self.key.index).map(move |(_, edge)| Exit {
            polygon: Self::new(self.mesh, edge.to.polygon),
            ends: [edge.from, edge.to].map(|endpoint| endpoint.position(self.mesh)),
            area: edge.area,
            link: if let EdgeOwner::Link(number) = edge.owner {
                Some(self.mesh.links.record(number).id)
            } else {
                None
            },
            is_open: edge.is_open(),
        })
    }

    fn on_ground(self, point: DVec2) -> Vec3 {
        self.mesh.in_world(self.key.slot, point, self.mesh.height(self.key, point))
    }

    fn vertex(self, vertex: u32) -> Vec3 {
        self.mesh.vertex_in_world(self.key.slot, self.source().0.vertex(vertex))
    }

    fn joined(self) -> &'a JoinedTile {
        self.mesh.tile(self.key.slot)
    }

    fn source(self) -> (&'a Tile, usize) {
        (&self.joined().topology.tile, self.index())
    }
}

impl fmt::Debug for Polygon<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "polygon {} of tile {}", self.index(), self.tile())
    }
}
