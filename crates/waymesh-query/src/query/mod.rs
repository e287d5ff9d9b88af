//! The public questions, which are methods of [`Query`], with a file for each family.
//!
//! To add one, write an `impl Query` in its family's file. `slide.rs` is a short example.
//!
//! 1. Snap the arguments with [`Query::locate`]. A tile may be on a moving surface, so bring any other point
//!    into its frame with [`NavMesh::localize`].
//! 2. Visit polygons: with [`Query::fill_circle`] or the [`Flood`](crate::search::Flood) for ground that can be
//!    walked to, or with [`NavMesh::visit_polygons`] for all in a box. Ask `view` what the filter admits, and keep
//!    lists in [`Buffers`], so that nothing is allocated.
//! 3. Make the answer with [`Spot::on`].
//! 4. Check it against brute force in `tests/local.rs`, and add it to `tests/allocation.rs`.

#[cfg(feature = "rayon")]
mod batch;
mod distances;
mod fitted;
mod nearest;
mod paths;
mod random;
mod raycast;
mod reach;
mod scratch;
mod size;
mod sliced;
mod slide;
mod walls;
mod within;

use glam::{DVec2, Vec3};
use waymesh_core::Layer;

pub use distances::DistanceTable;
pub(crate) use nearest::{Nearest, nearest_where, snap};
pub use raycast::{Ray, RayEnd};
pub(crate) use scratch::{Buffers, Scratch};
pub use sliced::{PathSearch, Progress};
pub(crate) use walls::visit_walls;
pub use walls::{NearestWall, Wall};
pub use within::Reached;

use crate::clearance::AgentSize;
use crate::filter::FilteredMesh;
use crate::mesh::Key;
use crate::{Filter, NavMesh, PolygonId};

/// How hard a search tries for the shortest path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// At most 10% dearer than the shortest, and quicker over more than 500 agent heights of open ground, or under
    /// a filter that the search tables do not serve. Otherwise it is the shortest.
    Fast,
    /// The shortest in plan view where costs are uniform, and nearly the cheapest elsewhere.
    #[default]
    Shortest,
}

/// How far from a point a query looks for ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extents {
    /// The radius in plan view.
    pub across: f32,
    /// The distance up, and down.
    pub up: f32,
}

/// A point on the navmesh, with the polygon that it is on. Queries take one without snapping it again.
///
/// One on a moving surface keeps its place on that surface, and so rides along.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Its x and z. On a moving surface they and the height are in the surface's own space.
    pub(crate) plan: DVec2,
    pub(crate) height: f32,
    pub(crate) polygon: PolygonId,
    pub(crate) position: Vec3,
    pub(crate) layer: Layer,
}

impl PartialEq for Spot {
    /// A spot is the same one wherever its surface has taken it.
    fn eq(&self, other: &Self) -> bool {
        (self.polygon, self.plan) == (other.polygon, other.plan)
    }
}

impl Spot {
    pub(crate) fn on(mesh: &NavMesh, polygon: Key, plan: DVec2) -> Self {
        Self::at_height(mesh, polygon, plan, mesh.height(polygon, plan))
    }

    #[inline]
    pub(crate) fn at_height(mesh: &NavMesh, polygon: Key, plan: DVec2, height: f32) -> Self {
        Self {
            plan,
            height,
            polygon: mesh.id(polygon),
            position: mesh.in_world(polygon.slot, plan, height),
            layer: mesh.tile(polygon.slot).layer,
        }
    }

    /// Where it is, at the ground's height. On a moving surface this is where it was when a query gave
    /// it; [`NavMesh::position_of`] says where it is now.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The polygon that it is on.
    #[inline]
    pub fn polygon(&self) -> PolygonId {
        self.polygon
    }

    /// The layer that it is on.
    #[inline]
    pub fn layer(&self) -> Layer {
        self.layer
    }

    #[inline]
    pub(crate) fn key(&self) -> Key {
        self.polygon.key
    }
}

/// Where a query starts or ends. Pass a [`Vec3`], a `[f32; 3]` or a [`Spot`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// Snapped to the nearest ground within the query's extents.
    Point(Vec3),
    /// Used as it is, or snapped again if its polygon has gone or is not admitted.
    Spot(Spot),
}

impl From<Vec3> for Place {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<[f32; 3]> for Place {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point.into())
    }
}

impl From<Spot> for Place {
    fn from(spot: Spot) -> Self {
        Self::Spot(spot)
    }
}

/// Answers questions about one navmesh, on one thread. Making one allocates nothing once the thread has
/// asked before, so take a new one whenever that is handy.
#[derive(Debug)]
pub struct Query<'a> {
    pub(crate) view: FilteredMesh<'a>,
    pub(crate) quality: Quality,
    pub(crate) extents: Extents,
    layer: Option<Layer>,
    pub(crate) scratch: Scratch,
}

impl NavMesh {
    /// A query with the level's costs and [`Quality::Shortest`], which snaps points to ground within four
    /// agent radii across and one agent height up or down.
    #[inline]
    pub fn query(&self) -> Query<'_> {
        let (view, scratch) = (FilteredMesh::new(self, self.filter()), Scratch::borrow());
        Query { view, quality: Quality::Shortest, extents: self.snap_extents(), layer: None, scratch }
    }

    #[inline]
    pub(crate) fn snap_extents(&self) -> Extents {
        self.extents_for(AgentSize::default())
    }

    #[inline]
    fn extents_for(&self, size: AgentSize) -> Extents {
        let agent = self.agent_type();
        Extents { across: (4.0 * (agent.radius + size.margin)).max(agent.cell_size), up: agent.height }
    }
}

impl<'a> Query<'a> {
    /// The navmesh that it answers for.
    pub fn navmesh(&self) -> &'a NavMesh {
        self.view.mesh
    }

    /// Which ground it may use, and at what cost.
    pub fn filter(&self) -> &'a Filter {
        self.view.filter
    }

    /// How far it looks for ground when it snaps a point.
    pub fn extents(&self) -> Extents {
        self.extents
    }

    /// Sets which ground later questions may use, and at what cost. This only stores the reference.
    pub fn set_filter(&mut self, filter: &'a Filter) -> &mut Self {
        self.view = FilteredMesh::new(self.view.mesh, filter).with_size(self.view.size);
        self
    }

    /// Sets how hard later searches try for the shortest path.
    pub fn set_quality(&mut self, quality: Quality) -> &mut Self {
        self.quality = quality;
        self
    }

    /// Sets the one layer to which later questions snap points. With `None`, the default, it is whichever
    /// is nearest. Paths may still take links to other layers.
    pub fn set_layer(&mut self, layer: Option<Layer>) -> &mut Self {
        self.layer = layer;
        self
    }

    /// Sets how far later questions look for ground when they snap a point.
    pub fn set_extents(&mut self, extents: Extents) -> &mut Self {
        self.extents = extents;
        self
    }
}
