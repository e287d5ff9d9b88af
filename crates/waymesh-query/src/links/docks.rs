//! Joining a moving surface to the ground beside it, now and at its stops.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use waymesh_core::plan::{Bounds, lift};
use waymesh_core::sort::StableSort;

use super::network::LinkEdgeChanges;
use super::{EdgeLength, EdgeOwner, Endpoint, LinkEdge, MeshChange};
use crate::filter::FilteredMesh;
use crate::mesh::{Frame, Key, TileSet};
use crate::query::{nearest_where, visit_walls};
use crate::{Extents, NavMesh, Spot};

/// Where a surface can dock, and where it has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Docks {
    /// Points along the surface's walls, each with how far it can slide either way.
    rim: Arc<[(Endpoint, f64)]>,
    docks: Arc<[LinkEdge]>,
    stop_docks: Arc<[LinkEdge]>,
}

impl Docks {
    pub fn new(mesh: &NavMesh, number: u32) -> Self {
        let mut rim = Vec::new();
        for polygon in mesh.keys_of(TileSet::Surface(number)) {
            let along_wall = |[from, to]: [DVec3; 2]| {
                let (across, length) = (to - from).xz().normalize_and_length();
                let places = (length / mesh.edge_spacing()).ceil();
                rim.extend((0..places as u32).map(|place| {
                    let at = from.xz().lerp(to.xz(), (f64::from(place) + 0.5) / places);
                    (Endpoint::new(Spot::on(mesh, polygon, at), across), length / places / 2.0)
                }));
            };
            visit_walls(FilteredMesh::unfiltered(mesh), polygon, |_| true, along_wall);
        }
        Self { rim: rim.into(), ..Self::default() }
    }
}

impl NavMesh {
    /// Docks afresh each surface that is near any of `boxes`, or has a stop that is.
    pub(super) fn redock(&mut self, boxes: &[Bounds], change: MeshChange, changes: &mut LinkEdgeChanges) {
        if self.surfaces.is_empty() {
            return;
        }
        let boxes: Vec<_> = boxes.iter().map(|bounds| bounds.grown(self.dock_margin())).collect();
        let mut numbers: Vec<_> =
            boxes.iter().flat_map(|&bounds| self.surfaces.overlapping(bounds)).collect();
        numbers.stable_sort();
        numbers.dedup();
        for number in numbers {
            let docks = self.docks_now(number);
            if *docks != *self.placed(number).docking.docks {
                changes.replace(EdgeOwner::Docks(number), &self.placed(number).docking.docks, &docks);
                self.placed_mut(number).docking.docks = docks.into();
            }
        }
        for number in self.with_stops_near(&boxes, change) {
            let stops = self.placed(number).stops.iter().zip(0..);
            let docks: Vec<_> = stops
                .flat_map(|(frame, stop)| {
                    self.docks_at(number, frame, Some(stop), |slot| self.surface_number(slot).is_none())
                })
                .collect();
            changes.replace(EdgeOwner::Stops(number), &self.placed(number).docking.stop_docks, &docks);
            self.placed_mut(number).docking.stop_docks = docks.into();
        }
    }

    /// Removes the link edges that a surface owns.
    pub(crate) fn undock(&mut self, number: u32) {
        let (docking, mut changes) =
            (std::mem::take(&mut self.placed_mut(number).docking), LinkEdgeChanges::default());
        changes.replace(EdgeOwner::Docks(number), &docking.docks, &[]);
        changes.replace(EdgeOwner::Stops(number), &docking.stop_docks, &[]);
        self.apply_edge_changes(changes);
    }

    /// The surfaces whose stops must dock afresh. Stops dock only to layers, so other surfaces do not matter.
    fn with_stops_near(&self, boxes: &[Bounds], change: MeshChange) -> Vec<u32> {
        match change {
            MeshChange::Motion => Vec::new(),
            MeshChange::Refit(id) => self.surface(id).map(|_| id.number).into_iter().collect(),
            MeshChange::TilesAdded | MeshChange::TilesRemoved => {
                let near = self.surfaces.iter().filter(|placed| {
                    let mut stops = placed.stops.iter().map(|stop| stop.box_outward(placed.extent));
                    stops.any(|stop| boxes.iter().any(|bounds| bounds.overlaps(&stop)))
                });
                near.map(|placed| placed.id.number).collect()
            }
        }
    }

    /// The link edges from a surface where it is now. At a stop, that stop's edges already lead to the layer.
    fn docks_now(&self, number: u32) -> Vec<LinkEdge> {
        let placed = self.placed(number);
        let is_stopped = (0..placed.stops.len()).any(|stop| placed.is_at(stop));
        self.docks_at(number, &placed.frame, None, |slot| {
            self.surface_number(slot).map_or(!is_stopped, |other| other != number)
        })
    }

    /// The link edges from a surface that has the pose `frame` to the tiles that are `wanted`.
    fn docks_at(
        &self,
        number: u32,
        frame: &Frame,
        stop: Option<u32>,
        wanted: impl Fn(u32) -> bool,
    ) -> Vec<LinkEdge> {
        let (placed, margin) = (self.placed(number), self.dock_margin());
        let wanted = |slot| self.tile(slot).layer == placed.placement.layer && wanted(slot);
        let mut is_alone = true;
        let around = frame.box_outward(placed.extent).grown(margin);
        self.visit_polygons(around, wanted, |_, within| (is_alone, *within) = (false, Bounds::EMPTY));
        let dock = |&(from, reach): &(Endpoint, f64)| {
            let (edge, across) = (frame.outward(from.at, from.height), frame.heading_outward(from.across));
            // A circle that touches the edge from outside, so that no dock leads back under the surface.
            let extents = Extents { across: margin.x / 2.0, up: margin.y };
            let center = lift(edge.xz() - across.perp() * f64::from(extents.across), edge.y as f32);
            let spot = nearest_where(self, center, extents, wanted, |_| true)?;
            let Key { slot, .. } = spot.key();
            let to =
                Endpoint::new(spot, self.frame(slot).map_or(across, |theirs| theirs.heading_inward(across)));
            let gap = (self.plan_in_world(slot, to.at, to.height) - edge.xz())
                .extend(f64::from(spot.position.y) - edge.y)
                .length() as f32;
            let (owner, span) = match stop {
                Some(stop) => (EdgeOwner::Stops(number), EdgeLength::Ride { stop, gap }),
                None => (EdgeOwner::Docks(number), EdgeLength::Fixed(gap)),
            };
            let (slide_range, area) = (to.slide_range_within(self, [-reach, reach]), self.area(from.polygon));
            Some(LinkEdge {
                from,
                to,
                slide_range,
                span,
                area,
                flags: None,
                owner,
                is_reversed: false,
                is_two_way: true,
                moves: true,
            })
        };
        if is_alone { Vec::new() } else { placed.docking.rim.iter().filter_map(dock).collect() }
    }

    /// How far a dock reaches. Erosion takes a radius and up to a cell from each side, and one more
    /// cell allows for the gap that lets the surface move.
    fn dock_margin(&self) -> Vec3 {
        let agent = self.agent_type();
        Vec3::splat(2.0 * agent.radius + 3.0 * agent.cell_size).with_y(agent.max_climb.max(agent.cell_height))
    }
}
