//! A path that is found over several frames.

use std::mem::MaybeUninit;

use waymesh::query::{PathSearch, Progress};

use super::WmQuery;
use super::path::WmPathInfo;
use crate::arguments::{give, require, write};
use crate::geometry::{Axes, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::status::{WmStatus, guard, invalid};

/// One search at a time, in slices. It has its own snapshot of the navmesh and the query's settings, so both may be used
/// and changed meanwhile.
#[derive(Default)]
pub struct WmSearch {
    search: PathSearch,
    /// Those of the navmesh, if a search has begun.
    axes: Option<Axes>,
}

const NOT_BEGUN: &str = "no search has begun; call wm_search_begin first";

#[unsafe(no_mangle)]
pub extern "C" fn wm_search_new(search: Option<&mut MaybeUninit<Box<WmSearch>>>) -> WmStatus {
    guard(|| {
        require!(search);
        give(search, Box::default())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_search_free(search: Option<Box<WmSearch>>) {
    drop(search);
}

/// Gives up any earlier search, and begins one for what `wm_query_path` would find now. The first question after an edit also
/// does the upkeep that `wm_navmesh_tend` has not done.
#[unsafe(no_mangle)]
pub extern "C" fn wm_search_begin(
    mut search: Option<&mut WmSearch>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    goal: WmVec3,
) -> WmStatus {
    search.iter_mut().for_each(|search| search.axes = None);
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(search);
        search.search.begin(query, axes.inward(start), axes.inward(goal))?;
        search.axes = Some(axes);
        Ok(())
    })
}

/// Takes about `budget` steps. A step is about the work of looking across eight polygons.
#[unsafe(no_mangle)]
pub extern "C" fn wm_search_advance(
    search: Option<&mut WmSearch>,
    budget: usize,
    is_done: Option<&mut MaybeUninit<bool>>,
) -> WmStatus {
    guard(|| {
        require!(search, is_done);
        search.axes.ok_or_else(|| invalid(NOT_BEGUN))?;
        give(is_done, matches!(search.search.advance(budget), Progress::Done(_)))
    })
}

/// Takes any steps that are left, and makes the path `query`'s last, as `wm_query_path` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_search_finish(
    search: Option<&mut WmSearch>,
    query: Option<&mut WmQuery>,
    info: *mut WmPathInfo,
    size: usize,
) -> WmStatus {
    guard(|| {
        require!(query);
        query.answers.has_path = false;
        unsafe { write(info, size, WmPathInfo::default()) }?;
        require!(search);
        let (Some(axes), Progress::Done(path)) = (search.axes, search.search.advance(usize::MAX)) else {
            return Err(invalid(NOT_BEGUN));
        };
        query.answers.path.clone_from(path);
        (query.answers.has_path, query.answers.axes) = (true, axes);
        unsafe { write(info, size, WmPathInfo::of(path, 0)) }
    })
}
