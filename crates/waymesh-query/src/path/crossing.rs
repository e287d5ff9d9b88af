//! Where a path leaves the ground.

use waymesh_core::Area;
use waymesh_core::plan::{Bounds, lift};

use crate::links::{EdgeLength, EdgeOwner, Endpoint, LinkEdge};
use crate::mesh::Key;
use crate::{LinkId, NavMesh, Spot, SurfaceId};

/// What a path crosses by, where it does not walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CrossingKind {
    /// A jump, ladder or teleporter.
    Link {
        /// The link.
        link: LinkId,
        /// The game's own number for it.
        user_id: u64,
        /// Whether it is taken from its end to its start.
        reversed: bool,
    },
    /// A step onto or off a moving surface, where that is now.
    Dock {
        /// The surface.
        surface: SurfaceId,
    },
    /// Wait at the start until the surface is at this stop, then step on.
    Board {
        /// The surface.
        surface: SurfaceId,
        /// The place of the stop in its list.
        stop: usize,
    },
    /// Ride at the start until the surface is at this stop, then step off.
    Leave {
        /// The surface.
        surface: SurfaceId,
        /// The place of the stop in its list.
        stop: usize,
    },
}

/// A part of a path that is not walked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// What it crosses by.
    pub kind: CrossingKind,
    /// Where the path leaves the ground.
    pub start: Spot,
    /// Where it lands.
    pub end: Spot,
    /// The area that prices it.
    pub area: Area,
    /// Its share of the path's cost.
    pub cost: f32,
    /// The place in the path's corners of the one at which it starts. It ends at the next.
    pub corner: usize,
    /// How many of the path's polygons come after it.
    pub(crate) polygons_after: usize,
    /// How far an end is from the link's own, to where a wide agent fits.
    pub(crate) setback: f32,
}

impl CrossingKind {
    /// What the command and the bindings call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Link { .. } => "link",
            Self::Dock { .. } => "dock",
            Self::Board { .. } => "board",
            Self::Leave { .. } => "leave",
        }
    }

    pub(crate) fn of(mesh: &NavMesh, edge: &LinkEdge) -> Self {
        match (edge.owner, edge.span) {
            (EdgeOwner::Link(number), _) => {
                let record = mesh.links.record(number);
                Self::Link {
                    link: record.id,
                    user_id: record.layout.link.user_id,
                    reversed: edge.is_reversed,
                }
            }
            (EdgeOwner::Stops(number), EdgeLength::Ride { stop, .. }) => {
                let (surface, stop) = (mesh.placed(number).id, stop as usize);
                if edge.is_reversed { Self::Board { surface, stop } } else { Self::Leave { surface, stop } }
            }
            (EdgeOwner::Docks(number) | EdgeOwner::Stops(number), _) => {
                Self::Dock { surface: mesh.placed(number).id }
            }
        }
    }
}

impl NavMesh {
    /// Whether a crossing can be made now. It cannot while its surface is away from the stop, or once
    /// its link or dock has gone.
    pub fn is_ready(&self, crossing: &Crossing) -> bool {
        let has_come = match crossing.kind {
            CrossingKind::Board { surface, stop } | CrossingKind::Leave { surface, stop } => {
                self.surface(surface).is_some_and(|surface| surface.is_at(stop))
            }
            _ => true,
        };
        has_come && self.link_edge_of(crossing).is_some()
    }

    /// A link edge that still makes this crossing.
    pub(crate) fn link_edge_of(&self, crossing: &Crossing) -> Option<&LinkEdge> {
        let (from, to) = (self.key(crossing.start.polygon).ok()?, self.key(crossing.end.polygon).ok()?);
        let makes_it = |edge: &&LinkEdge| {
            // A dock that has drifted a little is as good as it was.
            let slack = f64::from(self.agent_type().cell_size) * if edge.moves { 2.0 } else { 0.125 }
                + f64::from(crossing.setback);
            let reaches = |endpoint: &Endpoint, spot: Spot| {
                let offset = endpoint
                    .across
                    .dot(spot.plan - endpoint.at)
                    .max(edge.slide_range[0])
                    .min(edge.slide_range[1]);
                (endpoint.at + endpoint.across * offset).distance(spot.plan) <= slack
            };
            (edge.to.polygon == to || crossing.setback > 0.0)
                && edge.is_open()
                && reaches(&edge.from, crossing.start)
                && reaches(&edge.to, crossing.end)
                && CrossingKind::of(self, edge) == crossing.kind
        };
        let on =
            |polygon: Key| self.tile(polygon.slot).link_edges_of(polygon.index).map(|it| it.1).find(makes_it);
        let mut found = on(from);
        if found.is_none() && crossing.setback > 0.0 {
            let (start, reach) = (lift(crossing.start.plan, crossing.start.height), 2.0 * crossing.setback);
            let near = Bounds { min: start, max: start }
                .grown([reach, reach + self.agent_type().height, reach].into());
            self.visit_polygons_of(self.tile(from.slot).tile_set, near, |polygon| {
                found = found.or_else(|| on(polygon))
            });
        }
        found
    }
}
