//! A query's handle and its settings.

mod corridor;
mod filter;
mod local;
mod path;
mod polygons;
mod search;

use std::mem::MaybeUninit;

use waymesh::query::{Extents, Filter, Path, PolygonId, Quality, Query};
use waymesh::{Layer, Vec3};

use crate::arguments::{choose, give, require};
use crate::geometry::{self, Axes, WmLayer, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::status::{Outcome, WmStatus, guard};

/// Settings and working memory for questions to any navmesh, and the last path found. Each thread
/// needs its own. Once warm, it allocates nothing.
#[derive(Default)]
pub struct WmQuery {
    /// `None` until the caller departs from the navmesh's own costs.
    filter: Option<Filter>,
    quality: Quality,
    extents: Option<Extents>,
    layer: Option<Layer>,
    /// The agent's radius and height, or 0 for the baked ones.
    size: [f32; 2],
    answers: QueryResults,
}

#[derive(Default)]
struct QueryResults {
    /// Kept after a failure too, for its memory.
    path: Path,
    has_path: bool,
    /// Those of the navmesh that the path is on.
    axes: Axes,
    points: Vec<Vec3>,
    /// Under the last ray or move.
    crossed: Vec<PolygonId>,
}

impl QueryResults {
    /// What the last search found, unless it failed.
    fn path(&self) -> Option<&Path> {
        self.has_path.then_some(&self.path)
    }

    /// The caller's points, Y-up.
    fn take_in(&mut self, axes: Axes, points: &[WmVec3]) -> &[Vec3] {
        self.points.clear();
        self.points.extend(points.iter().map(|&point| axes.inward(point)));
        &self.points
    }
}

pub type WmQuality = u32;
/// At most 10% dearer than the shortest, and quicker over very long ways or under a filter of the query's own.
pub const WM_QUALITY_FAST: WmQuality = 0;
/// The default.
pub const WM_QUALITY_SHORTEST: WmQuality = 1;

pub(crate) fn quality(quality: WmQuality) -> Outcome<Quality> {
    choose("quality", quality, &[Quality::Fast, Quality::Shortest])
}

impl WmQuery {
    fn ask(
        query: Option<&mut Self>,
        navmesh: Option<&WmNavMesh>,
        question: impl FnOnce(&mut Query, Axes, &mut QueryResults) -> Outcome,
    ) -> WmStatus {
        guard(|| {
            require!(query, navmesh);
            let mut asker = navmesh.mesh.query();
            asker.set_filter(query.filter.as_ref().unwrap_or(navmesh.mesh.filter()));
            asker.set_quality(query.quality).set_layer(query.layer);
            let [radius, height] = query.size.map(|size| (size != 0.0).then_some(size));
            asker.set_size(radius, height)?;
            asker.set_extents(query.extents.unwrap_or(asker.extents()));
            let outcome = question(&mut asker, navmesh.axes, &mut query.answers);
            outcome.map_err(|failure| failure.in_axes(navmesh.axes))
        })
    }

    fn set(query: Option<&mut Self>, change: impl FnOnce(&mut Self) -> Outcome) -> WmStatus {
        guard(|| {
            require!(query);
            change(query)
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_query_new(query: Option<&mut MaybeUninit<Box<WmQuery>>>) -> WmStatus {
    guard(|| {
        require!(query);
        give(query, Box::default())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_query_free(query: Option<Box<WmQuery>>) {
    drop(query);
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_query_set_quality(query: Option<&mut WmQuery>, quality: WmQuality) -> WmStatus {
    WmQuery::set(query, |query| self::quality(quality).map(|quality| query.quality = quality))
}

/// How far points snap to the ground. The default is four agent radii across, and one height up or down.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_set_extents(query: Option<&mut WmQuery>, across: f32, up: f32) -> WmStatus {
    WmQuery::set(query, |query| {
        query.extents = Some(Extents { across, up });
        Ok(())
    })
}

/// The size of the agent that later questions answer for; 0 is the baked radius or height, and the default. A
/// radius may be from the baked one up, and a height up to the bake's max_height. Otherwise a question fails
/// with WM_INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_set_size(query: Option<&mut WmQuery>, radius: f32, height: f32) -> WmStatus {
    WmQuery::set(query, |query| {
        query.size = [radius, height];
        Ok(())
    })
}

/// The layer to which points snap. The default is WM_ANY_LAYER.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_set_layer(query: Option<&mut WmQuery>, layer: WmLayer) -> WmStatus {
    WmQuery::set(query, |query| geometry::layer_or_any(layer).map(|layer| query.layer = layer))
}

/// The ground on which the query's agent fits, as a navmesh of its own, to draw.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_navmesh_that_fits(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    fitted: Option<&mut MaybeUninit<Box<WmNavMesh>>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(fitted);
        give(fitted, Box::new(WmNavMesh::new(query.navmesh_that_fits()?, axes)))
    })
}
