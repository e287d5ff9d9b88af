//! A path that is kept up to date while it is walked.

use std::mem::MaybeUninit;

use waymesh::query::{Corridor, PathStatus, Query, QueryError, Spot};

use super::WmQuery;
use super::path::WmCrossing;
use crate::arguments::{Out, fill, fill_growable, give, give_if_wanted, require, write};
use crate::geometry::{Axes, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::polygon::WmPolygon;
use crate::status::{Outcome, WmStatus, guard, invalid};

/// The polygons between a walker and its goal, for a game that does its own steering. Give each call the same query's
/// settings, and the navmesh as it is now. When the ground on the way to its next corners changes, it repairs itself,
/// by a search that is not sliced. If the ground under the walker closes, it moves to the nearest within the query's extents;
/// with none there, calls give WM_OFF_MESH until you widen those.
pub struct WmCorridor {
    corridor: Corridor,
    axes: Axes,
}

#[repr(C)]
pub struct WmCorridorInfo {
    pub position: WmVec3,
    /// The goal, or the nearest point to it that can be reached.
    pub end: WmVec3,
    pub polygon_count: usize,
    /// The links and moving surfaces on the way. The corners stop at the start of the first.
    pub crossing_count: usize,
    pub is_complete: bool,
}

impl WmCorridor {
    fn ask(
        corridor: Option<&mut Self>,
        query: Option<&mut WmQuery>,
        navmesh: Option<&WmNavMesh>,
        question: impl FnOnce(&mut Corridor, &mut Query, Axes) -> Outcome,
    ) -> WmStatus {
        WmQuery::ask(query, navmesh, |query, axes, _| {
            require!(corridor);
            question(&mut corridor.corridor, query, axes)
        })
    }
}

fn give_position(spot: Result<Spot, QueryError>, axes: Axes, position: Out<WmVec3>) -> Outcome {
    give_if_wanted(position, axes.outward(spot?.position()))
}

/// A walker at the ground that is nearest `position`, with no goal yet.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_new(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    position: WmVec3,
    corridor: Option<&mut MaybeUninit<Box<WmCorridor>>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(corridor);
        give(
            corridor,
            Box::new(WmCorridor { corridor: Corridor::new(query.nearest(axes.inward(position))?), axes }),
        )
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_free(corridor: Option<Box<WmCorridor>>) {
    drop(corridor);
}

/// Puts the walker elsewhere, with no goal.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_reset(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    position: WmVec3,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, axes| {
        *corridor = Corridor::new(query.nearest(axes.inward(position))?);
        Ok(())
    })
}

/// Takes `query`'s last path, and puts the walker at its start.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_set_path(
    corridor: Option<&mut WmCorridor>,
    query: Option<&WmQuery>,
) -> WmStatus {
    guard(|| {
        require!(corridor, query);
        corridor
            .corridor
            .set_path(query.answers.path().ok_or_else(|| invalid("the query has no path; find one first"))?);
        Ok(())
    })
}

/// Finds the way from where the walker is to `goal`, at once.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_plan(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    goal: WmVec3,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, axes| {
        Ok(corridor.plan(query, axes.inward(goal))?)
    })
}

/// Up to `capacity` of the corners ahead, without the walker's position. There is always one, and the last of all is the
/// corridor's end or the start of a crossing. Unlike other lists, this one is never too long.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_corridor_corners(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    corners: *mut WmVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, axes| {
        let ahead = corridor.corners(query, capacity)?.iter().copied().take(capacity);
        unsafe { fill(corners, capacity, count, axes.all_outward(ahead)) }
    })
}

/// Moves the walker a little way, sliding along walls. `position` gets where it then is, and may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_move_to(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    target: WmVec3,
    position: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, axes| {
        give_position(corridor.move_to(query, axes.inward(target)), axes, position)
    })
}

/// Likewise for the goal.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_move_goal(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    target: WmVec3,
    position: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, axes| {
        give_position(corridor.move_goal(query, axes.inward(target)), axes, position)
    })
}

/// Puts the walker at the end of the next crossing. `position` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_cross(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    position: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, axes| {
        give_position(corridor.cross(query), axes, position)
    })
}

/// Cuts out a detour that the walker has been pushed into. `has_changed` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_shorten(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, _| {
        give_if_wanted(has_changed, corridor.shorten(query)?)
    })
}

/// Finds a new way, at once, if any of the old one can no longer be used. `has_changed` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_repair(
    corridor: Option<&mut WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> WmStatus {
    WmCorridor::ask(corridor, query, navmesh, |corridor, query, _| {
        give_if_wanted(has_changed, corridor.repair(query)?)
    })
}

/// Whether its first `lookahead` polygons can still be used. SIZE_MAX checks them all.
#[unsafe(no_mangle)]
pub extern "C" fn wm_corridor_is_valid(
    corridor: Option<&WmCorridor>,
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    lookahead: usize,
    is_valid: Option<&mut MaybeUninit<bool>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, _, _| {
        require!(corridor, is_valid);
        give(is_valid, corridor.corridor.is_valid(query, lookahead))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_corridor_info(
    corridor: Option<&WmCorridor>,
    info: *mut WmCorridorInfo,
    size: usize,
) -> WmStatus {
    guard(|| {
        require!(corridor);
        let WmCorridor { corridor, axes } = corridor;
        let [position, end] = [corridor.position(), corridor.end()].map(|spot| axes.outward(spot.position()));
        let (polygon_count, crossing_count) = (corridor.polygons().len(), corridor.crossings().len());
        let is_complete = corridor.status() == PathStatus::Complete;
        unsafe {
            write(info, size, WmCorridorInfo { position, end, polygon_count, crossing_count, is_complete })
        }
    })
}

/// From the walker's on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_corridor_polygons(
    corridor: Option<&WmCorridor>,
    polygons: *mut WmPolygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(corridor);
        unsafe { fill(polygons, capacity, count, corridor.corridor.polygons().map(Into::into)) }
    })
}

/// The crossings ahead, in order. `size` is that of one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_corridor_crossings(
    corridor: Option<&WmCorridor>,
    crossings: *mut WmCrossing,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(corridor);
        let all = corridor.corridor.crossings().map(|crossing| WmCrossing::of(&crossing, corridor.axes));
        unsafe { fill_growable(crossings, size, capacity, count, all) }
    })
}
