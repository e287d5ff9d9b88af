//! A tile in its place: its portals, and the run-time state of its polygons.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use waymesh_core::plan::{nearest_on_segment, squared};
use waymesh_core::sort::StableSort;
use waymesh_core::{Area, Layer};

use super::topology::Topology;
use super::{Key, TileSet};
use crate::links::LinkEdge;

/// The stretch of an edge over which one polygon leads to another. Left and right are those of
/// someone going through. It fills one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Portal {
    pub right: DVec2,
    pub left: DVec2,
    pub to: Key,
    /// The polygon that it leaves, in its own tile.
    pub from: u32,
    pub width: f32,
    /// The numbers of the corners at the right and left ends.
    pub corners: [u32; 2],
    pub is_seam: bool,
}

impl Portal {
    /// Set in the number of a corner that belongs to the tile ahead, as at a T-junction.
    pub const AHEAD: u32 = 1 << 31;

    pub fn new(from: u32, to: Key, [right, left]: [DVec2; 2], corners: [u32; 2]) -> Self {
        Self { right, left, to, from, width: right.distance(left) as f32, corners, is_seam: true }
    }

    /// The corner at an end (0 is right, 1 left) of this portal of the tile in `slot`.
    #[inline]
    pub fn corner(&self, slot: u32, end: usize) -> Key {
        let corner = self.corners[end];
        Key {
            slot: if corner & Self::AHEAD == 0 { slot } else { self.to.slot },
            index: corner & !Self::AHEAD,
        }
    }

    #[inline]
    pub fn ends(&self) -> [DVec2; 2] {
        [self.right, self.left]
    }

    #[inline]
    pub fn is_within(&self, center: DVec2, radius: f64) -> bool {
        nearest_on_segment(self.right, self.left, center).distance_squared(center) <= radius * radius
    }

    /// Whether this portal, which leads back to where `out` starts, is on the same stretch as `out`.
    pub fn reverses(&self, out: &Self) -> bool {
        self.left.distance_squared(out.right) < squared(f64::from(out.width / 2.0))
    }

    /// A number that sorts the portals along one line from right to left.
    fn station(&self) -> f64 {
        let along = self.left - self.right;
        let axis = along.abs().max_position();
        self.right[axis] * along[axis].signum()
    }
}

/// What can change about a polygon at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PolygonState {
    pub area: Area,
    pub flags: u16,
    /// Has a bit for each of [`DISABLED`](Self::DISABLED) and [`SHUT`](Self::SHUT) that applies.
    closed: u8,
}

/// The areas that some polygons have. Bit `area.id()` is set for those that a filter could admit, and
/// that bit of the high half for those that are disabled, shut or without flags.
pub(crate) type AreaSet = u128;

impl PolygonState {
    const DISABLED: u8 = 1;
    const SHUT: u8 = 2;

    pub fn with_area(self, area: Area) -> Self {
        Self { area, ..self }
    }

    pub fn with_flags(self, flags: u16) -> Self {
        Self { flags, ..self }
    }

    pub fn with_enabled(self, enabled: bool) -> Self {
        Self { closed: self.closed & !Self::DISABLED | if enabled { 0 } else { Self::DISABLED }, ..self }
    }

    pub fn with_shut(self, shut: bool) -> Self {
        Self { closed: self.closed & !Self::SHUT | if shut { Self::SHUT } else { 0 }, ..self }
    }

    pub fn is_enabled(self) -> bool {
        self.closed & Self::DISABLED == 0
    }

    /// Whether the polygon is enabled, and in no shut gate.
    #[inline]
    pub fn is_open(self) -> bool {
        self.closed == 0
    }

    fn set_of(states: &[Self]) -> AreaSet {
        let half = |state: &Self| if state.is_open() && state.flags != 0 { 0 } else { Area::COUNT as u8 };
        states.iter().fold(0, |set, state| set | 1 << (half(state) + state.area.id()))
    }
}

/// The places of the bits that are set, lowest first.
pub(crate) fn set_bits(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A tile with its joins. The fields that every step of a search reads come first, to share a cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct JoinedTile {
    /// In order of the polygon that they leave.
    pub portals: Arc<[Portal]>,
    first_portals: Arc<[u32]>,
    /// In order of the polygon that they leave.
    pub link_edges: Arc<[LinkEdge]>,
    pub topology: Arc<Topology>,
    /// Tells this tile from the others that have been in its slot.
    pub generation: u32,
    pub states: Arc<[PolygonState]>,
    pub present: AreaSet,
    /// The number of each component of this tile, with each component that it meets at a seam.
    pub bridges: Arc<[(u32, Key)]>,
    pub tile_set: TileSet,
    /// For a moving surface, the layer that it docks to.
    pub layer: Layer,
}

impl JoinedTile {
    /// A tile that has yet to be given its portals.
    pub fn new(topology: Arc<Topology>, generation: u32, tile_set: TileSet, layer: Layer) -> Self {
        let state = |polygon| PolygonState {
            area: topology.tile.area(polygon),
            flags: topology.tile.flags(polygon),
            closed: 0,
        };
        let states: Arc<[_]> = (0..topology.tile.polygon_count()).map(state).collect();
        let (portals, first_portals, bridges, link_edges) = Default::default();
        Self {
            topology,
            generation,
            portals,
            first_portals,
            present: PolygonState::set_of(&states),
            states,
            bridges,
            link_edges,
            tile_set,
            layer,
        }
    }

    pub fn change_states(&mut self, change: impl Fn(usize, PolygonState) -> PolygonState) {
        let states = Arc::make_mut(&mut self.states);
        states.iter_mut().enumerate().for_each(|(polygon, state)| *state = change(polygon, *state));
        self.present = PolygonState::set_of(states);
    }

    /// The link edges that have an end on `polygon`, in either direction, each with the index of its key.
    #[inline]
    pub fn link_edges_of(&self, polygon: u32) -> impl Iterator<Item = (u32, &LinkEdge)> {
        let first = self.link_edges.partition_point(|edge| edge.from.polygon.index < polygon);
        let here = self.link_edges[first..].iter().take_while(move |edge| edge.from.polygon.index == polygon);
        (Key::LINK_EDGE + first as u32..).zip(here)
    }

    /// Whether both are the same tile in the same place, with its polygons in the same states.
    pub fn has_the_ground_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.topology, &other.topology)
            && (self.tile_set, &self.states) == (other.tile_set, &other.states)
    }

    pub fn inner_portals(&self, slot: u32) -> impl Iterator<Item = Portal> {
        self.topology.inner_edges.iter().map(move |&(edge, index)| {
            let corners = [edge.right, edge.left];
            let ends = corners.map(|end| self.topology.corner(end).xz());
            Portal { is_seam: false, ..Portal::new(edge.polygon, Key { slot, index }, ends, corners) }
        })
    }

    /// Sorts and stores the portals, merging any two that continue each other. Their order does not depend on
    /// the order in which tiles came.
    pub fn set_portals(&mut self, portals: &mut Vec<Portal>) {
        portals.stable_sort_by(|a, b| {
            (a.from, a.to.index).cmp(&(b.from, b.to.index)).then_with(|| {
                let by_place = a.right.x.total_cmp(&b.right.x).then(a.right.y.total_cmp(&b.right.y));
                a.station().total_cmp(&b.station()).then(by_place)
            })
        });
        portals.dedup_by(|next, kept| {
            let continues = (next.from, next.to) == (kept.from, kept.to) && next.right == kept.left;
            if continues {
                let corners = [kept.corners[0], next.corners[1]];
                *kept = Portal::new(kept.from, kept.to, [kept.right, next.left], corners);
            }
            continues
        });
        let mut first = 0;
        let first_of = |polygon| {
            first += portals[first..].iter().take_while(|portal| portal.from < polygon).count();
            first as u32
        };
        self.first_portals = (0..self.states.len() as u32 + 1).map(first_of).collect();
        self.portals = portals.as_slice().into();
    }

    #[inline]
    pub fn portal_range(&self, polygon: u32) -> Range<u32> {
        self.first_portals[polygon as usize]..self.first_portals[polygon as usize + 1]
    }

    /// Asks the processor to fetch the portals of a polygon that a search will soon look across.
    #[inline(always)]
    pub fn prefetch_portals_of(&self, polygon: u32) {
        let range = self.portal_range(polygon);
        for number in [range.start, range.start + 1, range.end.wrapping_sub(1)] {
            branches::prefetch_read_data::<_, 0>(self.portals.as_ptr().wrapping_add(number as usize));
        }
    }

    /// The portals that leave `polygon`, and the number in the tile of the first.
    #[inline(always)]
    pub fn portals_from(&self, polygon: u32) -> (u32, &[Portal]) {
        let range = self.portal_range(polygon);
        (range.start, &self.portals[range.start as usize..range.end as usize])
    }

    /// Those portals, each with its number.
    #[inline(always)]
    pub fn portals_of(&self, polygon: u32) -> impl Iterator<Item = (u32, &Portal)> + Clone {
        let (first, portals) = self.portals_from(polygon);
        portals.iter().enumerate().map(move |(number, portal)| (first + number as u32, portal))
    }
}
