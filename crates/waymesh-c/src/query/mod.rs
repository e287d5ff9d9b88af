//! A query's handle and its settings.

mod local;
mod path;

use std::ffi::c_char;
use std::mem::MaybeUninit;

use waymesh::query::{Extents, Filter, NavMesh, Path, Quality, Query};
use waymesh::{Area, Layer, UpAxis, Vec3};

use crate::arguments::{choose, give, require, text};
use crate::geometry::{self, Axes, WmArea, WmLayer};
use crate::navmesh::WmNavMesh;
use crate::status::{Outcome, WmStatus, guard};

/// Settings and working memory for questions to any navmesh, and the last path found. Each thread
/// needs its own. Once warm, it allocates nothing.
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

struct QueryResults {
    /// Kept after a failure too, for its memory.
    path: Path,
    has_path: bool,
    /// Those of the navmesh that the path is on.
    axes: Axes,
    points: Vec<Vec3>,
}

impl QueryResults {
    /// What the last search found, unless it failed.
    fn path(&self) -> Option<&Path> {
        self.has_path.then_some(&self.path)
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
    pub(crate) fn filter_on<'a>(&'a self, navmesh: &'a NavMesh) -> &'a Filter {
        self.filter.as_ref().unwrap_or(navmesh.filter())
    }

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

    fn change_filter(
        query: Option<&mut Self>,
        navmesh: Option<&WmNavMesh>,
        change: impl FnOnce(Filter, &NavMesh) -> Outcome<Filter>,
    ) -> WmStatus {
        Self::set(query, |query| {
            require!(navmesh);
            let filter = query.filter_on(&navmesh.mesh).clone();
            query.filter = Some(change(filter, &navmesh.mesh)?);
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_query_new(query: Option<&mut MaybeUninit<Box<WmQuery>>>) -> WmStatus {
    guard(|| {
        require!(query);
        let answers = QueryResults {
            path: Path::default(),
            has_path: false,
            axes: Axes(UpAxis::Y),
            points: Vec::new(),
        };
        let (filter, quality, extents, layer, size) = Default::default();
        give(query, Box::new(WmQuery { filter, quality, extents, layer, size, answers }))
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

/// Other areas keep their costs, which at first are those of `navmesh`.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_set_area_cost(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    area: WmArea,
    cost: f32,
) -> WmStatus {
    WmQuery::change_filter(query, navmesh, |filter, _| Ok(filter.with_cost(geometry::area(area)?, cost)?))
}

/// Admits the areas whose bit `1 << area` is set, but never WM_AREA_UNWALK.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_set_area_mask(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    mask: u64,
) -> WmStatus {
    WmQuery::change_filter(query, navmesh, |filter, _| Ok(filter.with_mask(mask).without(Area::UNWALK)))
}

/// Admits the polygons and links that have one of Detour's flags in `include`, and none in `exclude`.
/// The defaults are 0xffff and 0. Baked polygons have the flags 1.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_set_flags(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    include: u16,
    exclude: u16,
) -> WmStatus {
    WmQuery::change_filter(query, navmesh, |filter, _| {
        Ok(filter.with_include_flags(include).with_exclude_flags(exclude))
    })
}

/// Shuts a gate for this query alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_lock_gate(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    name: *const c_char,
) -> WmStatus {
    WmQuery::change_filter(query, navmesh, |filter, mesh| {
        Ok(filter.with_locked(mesh.gate(unsafe { text("name", name) }?)?))
    })
}

/// Forgets the query's costs, mask, flags and locks.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_reset_filter(query: Option<&mut WmQuery>) -> WmStatus {
    WmQuery::set(query, |query| {
        query.filter = None;
        Ok(())
    })
}
