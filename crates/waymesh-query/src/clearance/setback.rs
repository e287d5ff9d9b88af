//! Setting a point of a route back from the walls, to the nearest that fits.
//!
//! A link's ends are often on a wall, and a bake for the agent's size would move them likewise. It cannot take a link
//! that has no such point near.

use rustc_hash::FxHashMap;

use super::{FitFinder, NeckFinder};
use crate::filter::FilteredMesh;
use crate::links::Endpoint;
use crate::mesh::Key;
use crate::search::{Flood, Sightline};
use crate::{Extents, Spot};

/// A point is set back by at most this many margins and a cell, which gets it out of any corner of 60° or more.
const MOST_SETBACK: f64 = 2.0;

#[derive(Debug, Default)]
pub(crate) struct Setbacks {
    fit: FitFinder,
    flood: Flood,
    /// By whether the filter is the navmesh's own, and by the point's polygon and the bits of its place.
    known: FxHashMap<(bool, Key, [u64; 2]), Option<Spot>>,
}

impl Setbacks {
    pub fn begin(&mut self) {
        self.known.clear();
    }

    /// Where the agent starts and ends a link edge, if it can take it.
    pub fn ends_of(&mut self, view: FilteredMesh, necks: &mut NeckFinder, edge: Key) -> Option<[Spot; 2]> {
        let edge = view.mesh.link_edge(edge);
        Some([self.set_back(view, necks, edge.from)?, self.set_back(view, necks, edge.to)?])
    }

    pub(super) fn set_back(
        &mut self,
        view: FilteredMesh,
        necks: &mut NeckFinder,
        end: Endpoint,
    ) -> Option<Spot> {
        let (mesh, Self { fit, flood, known }) = (view.mesh, self);
        *known.entry((view.is_the_navmeshs_own(), end.polygon, end.place().1)).or_insert_with(|| {
            if let Some(spot) = fit.as_it_is(view, Spot::on(mesh, end.polygon, end.at)) {
                return Some(spot);
            }
            let across = (MOST_SETBACK * view.margin()) as f32 + mesh.agent_type().cell_size;
            let is_straight_ahead = |spot: Spot| {
                let line = Sightline::new(end.at, spot.plan, 1.5 * mesh.seam_tolerance());
                flood.fill(view, end.polygon, |portal| line.touch(portal).is_some());
                flood.step_into(spot.key()).is_some()
                    && necks.is_open_over(
                        view,
                        flood.polygons(),
                        [(end.polygon, end.at), (spot.key(), spot.plan)],
                    )
            };
            let extents = Extents { across, up: across + mesh.agent_type().max_climb };
            let is_alongside =
                |polygon: Key| mesh.tile(polygon.slot).tile_set == mesh.tile(end.polygon.slot).tile_set;
            fit.nearest(view, (end.position(mesh), 0.0), extents, is_alongside, is_straight_ahead)
        })
    }
}
