//! Finding a path, and reading it.

use std::mem::MaybeUninit;

use waymesh::query::{Crossing, CrossingKind, Path, Query};

use super::{QueryResults, WmQuery};
use crate::arguments::{fill, fill_growable, give, list, require, write};
use crate::geometry::{Axes, WmArea, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::polygon::WmPolygon;
use crate::status::{Outcome, WmStatus, guard};

#[repr(C)]
#[derive(Default)]
pub struct WmPathInfo {
    pub corner_count: usize,
    pub crossing_count: usize,
    /// Which of the goals it leads to, counted from 0.
    pub goal: usize,
    /// In space, from corner to corner.
    pub length: f32,
    /// What searches minimise: length in plan view times each area's cost, plus links.
    pub cost: f32,
    /// If false, the goal cannot be reached, and the path ends as near it as can be.
    pub is_complete: bool,
}

#[repr(C)]
pub enum WmCrossingKind {
    WmCrossingLink = 0,
    /// A step onto or off a moving surface, where it is now.
    WmCrossingDock = 1,
    /// Onto a moving surface at one of its stops. The walker may have to wait for it.
    WmCrossingBoard = 2,
    /// Off a moving surface at one of its stops.
    WmCrossingLeave = 3,
}

/// A part of a path that is not walked on the ground.
#[repr(C)]
pub struct WmCrossing {
    /// A link's own, or 0.
    pub user_id: u64,
    /// The path's corner at which it starts.
    pub corner: usize,
    pub kind: WmCrossingKind,
    pub area: WmArea,
    pub start: WmVec3,
    pub end: WmVec3,
}

/// Where a path starts, or passes onto another area.
#[repr(C)]
pub struct WmAreaChange {
    pub position: WmVec3,
    pub area: WmArea,
}

impl WmPathInfo {
    pub(super) fn of(path: &Path, goal: usize) -> Self {
        Self {
            corner_count: path.corners().len(),
            crossing_count: path.crossings().len(),
            goal,
            length: path.length(),
            cost: path.cost(),
            is_complete: path.is_complete(),
        }
    }
}

impl WmCrossing {
    pub(super) fn of(crossing: &Crossing, axes: Axes) -> Self {
        let (kind, user_id) = match crossing.kind {
            CrossingKind::Link { user_id, .. } => (WmCrossingKind::WmCrossingLink, user_id),
            CrossingKind::Board { .. } => (WmCrossingKind::WmCrossingBoard, 0),
            CrossingKind::Leave { .. } => (WmCrossingKind::WmCrossingLeave, 0),
            _ => (WmCrossingKind::WmCrossingDock, 0),
        };
        let [start, end] = [crossing.start, crossing.end].map(|spot| axes.outward(spot.position()));
        Self { user_id, corner: crossing.corner, kind, area: crossing.area.id().into(), start, end }
    }
}

/// Runs a `search`, which returns its goal's number. However it fails, nothing of the last path is left.
unsafe fn find_path(
    mut query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    info: *mut WmPathInfo,
    size: usize,
    search: impl FnOnce(&mut Query, Axes, &mut QueryResults) -> Outcome<usize>,
) -> WmStatus {
    if let Some(query) = &mut query {
        query.answers.has_path = false;
    }
    let cleared = unsafe { write(info, size, WmPathInfo::default()) };
    WmQuery::ask(query, navmesh, |query, axes, answers| {
        let goal = search(query, axes, answers)?;
        cleared?;
        (answers.has_path, answers.axes) = (true, axes);
        unsafe { write(info, size, WmPathInfo::of(&answers.path, goal)) }
    })
}

/// Finds a path, of any length. The query keeps it until the next search. After one that fails, `info` is
/// all zeros, and the path has no corners, points or crossings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_path(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    goal: WmVec3,
    info: *mut WmPathInfo,
    size: usize,
) -> WmStatus {
    let search = |query: &mut Query, axes: Axes, answers: &mut QueryResults| {
        query.path_into(axes.inward(start), axes.inward(goal), &mut answers.path)?;
        Ok(0)
    };
    unsafe { find_path(query, navmesh, info, size, search) }
}

/// Finds a path to the cheapest of many goals, in one search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_path_to_nearest(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    goals: *const WmVec3,
    goal_count: usize,
    info: *mut WmPathInfo,
    size: usize,
) -> WmStatus {
    let search = |query: &mut Query, axes: Axes, answers: &mut QueryResults| {
        answers.take_in(axes, unsafe { list("goals", goals, goal_count) }?);
        Ok(query.path_to_nearest_into(axes.inward(start), &answers.points, &mut answers.path)?)
    };
    unsafe { find_path(query, navmesh, info, size, search) }
}

/// The last path's start, turns and end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_path_corners(
    query: Option<&WmQuery>,
    corners: *mut WmVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(query);
        let all = query
            .answers
            .path()
            .into_iter()
            .flat_map(Path::corners)
            .map(|&corner| query.answers.axes.outward(corner));
        unsafe { fill(corners, capacity, count, all) }
    })
}

/// The last path, with a point at every fold and step of the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_path_on_ground(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    points: *mut WmVec3,
    capacity: usize,
    mut count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    if let Some(count) = &mut count {
        count.write(0);
    }
    WmQuery::ask(query, navmesh, |query, axes, answers| {
        answers.points.clear();
        if answers.has_path {
            answers.path.on_ground_into(query.navmesh(), &mut answers.points)?;
        }
        unsafe { fill(points, capacity, count, answers.points.iter().map(|&point| axes.outward(point))) }
    })
}

/// Where the last path takes a link or a moving surface. `size` is that of one crossing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_path_crossings(
    query: Option<&WmQuery>,
    crossings: *mut WmCrossing,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(query);
        let all = query
            .answers
            .path()
            .into_iter()
            .flat_map(Path::crossings)
            .map(|it| WmCrossing::of(it, query.answers.axes));
        unsafe { fill_growable(crossings, size, capacity, count, all) }
    })
}

/// The polygons that the last path crosses, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_path_polygons(
    query: Option<&WmQuery>,
    polygons: *mut WmPolygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(query);
        unsafe {
            fill(
                polygons,
                capacity,
                count,
                query.answers.path().into_iter().flat_map(Path::polygons).map(Into::into),
            )
        }
    })
}

/// The last path's start, and each point where its area changes. `size` is that of one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_path_area_changes(
    query: Option<&WmQuery>,
    changes: *mut WmAreaChange,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(query);
        let all = query.answers.path().into_iter().flat_map(Path::area_changes);
        let all = all.map(|it| WmAreaChange {
            position: query.answers.axes.outward(it.position),
            area: it.area.id().into(),
        });
        unsafe { fill_growable(changes, size, capacity, count, all) }
    })
}

/// Whether there is a way. It leaves the last path as it is.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_can_reach(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    goal: WmVec3,
    can_reach: Option<&mut MaybeUninit<bool>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(can_reach);
        give(can_reach, query.can_reach(axes.inward(start), axes.inward(goal))?)
    })
}

/// The cost of the way to each goal, in one search. It is infinite if there is none within `limit`, which may be infinite.
/// `costs` has room for one for each goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_distances(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    goals: *const WmVec3,
    goal_count: usize,
    limit: f32,
    costs: *mut f32,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, answers| {
        let goals = answers.take_in(axes, unsafe { list("goals", goals, goal_count) }?);
        let found = query.distances(axes.inward(start), goals, limit)?.iter().copied();
        unsafe { fill(costs, goal_count, Some(&mut MaybeUninit::uninit()), found) }
    })
}
