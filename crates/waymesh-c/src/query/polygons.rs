//! Questions whose answers are polygons or walls.

use std::mem::MaybeUninit;

use waymesh::query::{PolygonId, Wall};

use super::WmQuery;
use crate::arguments::{fill, fill_growable, give, give_if_wanted, list, require};
use crate::geometry::{Axes, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::polygon::WmPolygon;
use crate::status::{WmStatus, guard};

/// An edge with no ground beyond it that the query admits.
#[repr(C)]
pub struct WmWall {
    pub start: WmVec3,
    pub end: WmVec3,
    /// Level, and onto the ground.
    pub normal: WmVec3,
    pub polygon: WmPolygon,
}

/// A polygon, and the cost of the way to it.
#[repr(C)]
pub struct WmReached {
    pub polygon: WmPolygon,
    pub cost: f32,
}

fn handles(ids: &[PolygonId]) -> impl Iterator<Item = WmPolygon> {
    ids.iter().map(|&id| id.into())
}

fn outward(walls: &[Wall], axes: Axes) -> impl Iterator<Item = WmWall> {
    walls.iter().map(move |wall| {
        let [start, end, normal] = [wall.ends[0], wall.ends[1], wall.normal].map(|it| axes.outward(it));
        WmWall { start, end, normal, polygon: wall.polygon.into() }
    })
}

/// As `wm_query_nearest`, with the polygon. `nearest` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_nearest_polygon(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    point: WmVec3,
    nearest: Option<&mut MaybeUninit<WmVec3>>,
    polygon: Option<&mut MaybeUninit<WmPolygon>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(polygon);
        let spot = query.nearest(axes.inward(point))?;
        give_if_wanted(nearest, axes.outward(spot.position()))?;
        give(polygon, spot.polygon().into())
    })
}

/// Whether the handle is still good, and the query admits its polygon.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_can_use(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    can_use: Option<&mut MaybeUninit<bool>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, _, _| {
        require!(can_use);
        give(can_use, query.can_use(polygon.into()))
    })
}

/// The polygons under the last `wm_query_raycast` or `wm_query_move_along`, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_crossed(
    query: Option<&WmQuery>,
    polygons: *mut WmPolygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(query);
        unsafe { fill(polygons, capacity, count, handles(&query.answers.crossed)) }
    })
}

/// Those that the query admits in the box between two corners, connected or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_polygons_in_box(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    corner: WmVec3,
    opposite: WmVec3,
    polygons: *mut WmPolygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        let found = query.polygons_in_box(axes.inward(corner), axes.inward(opposite))?;
        unsafe { fill(polygons, capacity, count, handles(found)) }
    })
}

/// Those that can be reached without leaving a circle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_polygons_in_circle(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    center: WmVec3,
    radius: f32,
    polygons: *mut WmPolygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        let found = query.polygons_in_circle(axes.inward(center), radius)?;
        unsafe { fill(polygons, capacity, count, handles(found)) }
    })
}

/// Those that can be reached without leaving a convex shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_polygons_in_shape(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    shape: *const WmVec3,
    corner_count: usize,
    polygons: *mut WmPolygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, answers| {
        let shape = answers.take_in(axes, unsafe { list("shape", shape, corner_count) }?);
        unsafe {
            fill(polygons, capacity, count, handles(query.polygons_in_shape(axes.inward(start), shape)?))
        }
    })
}

/// Those that can be reached within a cost, cheapest first. `size` is that of one answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_reachable_within(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    cost: f32,
    reached: *mut WmReached,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        let found = query.reachable_within(axes.inward(start), cost)?.iter();
        let all = found.map(|it| WmReached { polygon: it.polygon.into(), cost: it.cost });
        unsafe { fill_growable(reached, size, capacity, count, all) }
    })
}

/// The walls on the same storey within `radius`. `size` is that of one wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_walls_near(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    center: WmVec3,
    radius: f32,
    walls: *mut WmWall,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        let found = query.walls_near(axes.inward(center), radius)?;
        unsafe { fill_growable(walls, size, capacity, count, outward(found, axes)) }
    })
}

/// Likewise, those of one polygon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_walls_of(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    walls: *mut WmWall,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| unsafe {
        fill_growable(walls, size, capacity, count, outward(query.walls_of(polygon.into())?, axes))
    })
}
