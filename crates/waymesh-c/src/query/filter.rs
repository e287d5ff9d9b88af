//! A query's filter: which ground it admits, and at what cost.

use std::ffi::{c_char, c_void};

use waymesh::Area;
use waymesh::query::{Filter, NavMesh};

use super::WmQuery;
use crate::arguments::{require, text};
use crate::geometry::{self, WmArea};
use crate::navmesh::WmNavMesh;
use crate::polygon::WmPolygonInfo;
use crate::status::{Outcome, WmStatus};

/// Whether a query may use a polygon.
pub type WmRule = Option<unsafe extern "C" fn(user: *mut c_void, polygon: *const WmPolygonInfo) -> bool>;
/// What a polygon's cost is multiplied by: 1 or more.
pub type WmSurcharge = Option<unsafe extern "C" fn(user: *mut c_void, polygon: *const WmPolygonInfo) -> f32>;

/// The caller's pointer, which only its own function reads. The header says on which threads that runs.
#[derive(Clone, Copy)]
struct User(*mut c_void);

unsafe impl Send for User {}
unsafe impl Sync for User {}

impl User {
    fn pointer(self) -> *mut c_void {
        self.0
    }
}

impl WmQuery {
    fn change_filter(
        query: Option<&mut Self>,
        navmesh: Option<&WmNavMesh>,
        change: impl FnOnce(Filter, &WmNavMesh) -> Outcome<Filter>,
    ) -> WmStatus {
        Self::set(query, |query| {
            require!(navmesh);
            query.filter = Some(change(query.filter_on(&navmesh.mesh).clone(), navmesh)?);
            Ok(())
        })
    }

    pub(crate) fn filter_on<'a>(&'a self, navmesh: &'a NavMesh) -> &'a Filter {
        self.filter.as_ref().unwrap_or(navmesh.filter())
    }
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
    WmQuery::change_filter(query, navmesh, |filter, navmesh| {
        Ok(filter.with_locked(navmesh.mesh.gate(unsafe { text("name", name) }?)?))
    })
}

/// Admits only the polygons for which `rule` is true, among those that the other settings admit. It replaces any earlier rule.
///
/// The function must give the same answer all through a search, and must not throw or call Waymesh. It runs on the thread
/// that asks. Searches, crowds and navmeshes copy a query's filter, so `user` must last as long as they do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_set_rule(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    rule: WmRule,
    user: *mut c_void,
) -> WmStatus {
    WmQuery::change_filter(query, navmesh, |filter, navmesh| {
        require!(rule);
        let (user, axes) = (User(user), navmesh.axes);
        Ok(filter
            .with_rule(move |polygon| unsafe { rule(user.pointer(), &WmPolygonInfo::of(polygon, axes)) }))
    })
}

/// Likewise, makes polygons dearer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_set_surcharge(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    surcharge: WmSurcharge,
    user: *mut c_void,
) -> WmStatus {
    WmQuery::change_filter(query, navmesh, |filter, navmesh| {
        require!(surcharge);
        let (user, axes) = (User(user), navmesh.axes);
        Ok(filter.with_surcharge(move |polygon| unsafe {
            surcharge(user.pointer(), &WmPolygonInfo::of(polygon, axes))
        }))
    })
}

/// Makes the query's filter the navmesh's own, for which it keeps its search tables, and which agents with no filter use.
/// Do this for a filter that many long paths use, such as the costs and flags of an imported navmesh.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_set_filter(
    navmesh: Option<&mut WmNavMesh>,
    query: Option<&WmQuery>,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, _| {
        require!(query);
        mesh.set_filter(query.filter_on(mesh).clone());
        Ok(())
    })
}

/// Forgets the query's costs, mask, flags, locks, rule and surcharge.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_reset_filter(query: Option<&mut WmQuery>) -> WmStatus {
    WmQuery::set(query, |query| {
        query.filter = None;
        Ok(())
    })
}
