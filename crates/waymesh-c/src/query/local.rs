//! Questions about the ground near a point.

use std::mem::MaybeUninit;

use waymesh::Vec3;
use waymesh::query::RayEnd;

use super::WmQuery;
use crate::arguments::{give, require, write};
use crate::geometry::WmVec3;
use crate::navmesh::WmNavMesh;
use crate::status::WmStatus;

/// Where a ray stopped, or where the nearest wall is.
#[repr(C)]
pub struct WmHit {
    pub position: WmVec3,
    /// Level, and out of the wall. It is zero if there is no wall.
    pub normal: WmVec3,
    /// For a ray, whether it reached its target, on the target's own storey. For a wall, whether there is none.
    pub is_clear: bool,
}

/// The nearest point on the ground, within the query's extents.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_nearest(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    point: WmVec3,
    nearest: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(nearest);
        give(nearest, axes.outward(query.nearest(axes.inward(point))?.position()))
    })
}

/// The height of the ground straight above or below.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_height_at(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    point: WmVec3,
    height: Option<&mut MaybeUninit<f32>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(height);
        give(height, query.height_at(axes.inward(point))?)
    })
}

/// How far a straight walk gets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_raycast(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    target: WmVec3,
    hit: *mut WmHit,
    size: usize,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, answers| {
        answers.crossed.clear();
        let ray = query.raycast(axes.inward(start), axes.inward(target))?;
        answers.crossed.extend(query.crossed());
        let normal = if let RayEnd::Wall { normal } = ray.end { normal } else { Vec3::ZERO };
        let [position, normal] = [ray.stop.position(), normal].map(|it| axes.outward(it));
        unsafe { write(hit, size, WmHit { position, normal, is_clear: ray.is_clear() }) }
    })
}

/// The nearest wall on the same storey, within `radius`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_query_nearest_wall(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    center: WmVec3,
    radius: f32,
    hit: *mut WmHit,
    size: usize,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        let wall = query.nearest_wall(axes.inward(center), radius)?;
        let found = wall.map(|it| [it.spot.position(), it.wall.normal].map(|it| axes.outward(it)));
        let [position, normal] = found.unwrap_or([center, WmVec3::default()]);
        unsafe { write(hit, size, WmHit { position, normal, is_clear: found.is_none() }) }
    })
}

/// A short move that slides along walls.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_move_along(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    start: WmVec3,
    target: WmVec3,
    end: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, answers| {
        answers.crossed.clear();
        require!(end);
        let spot = query.move_along(axes.inward(start), axes.inward(target))?;
        answers.crossed.extend(query.crossed());
        give(end, axes.outward(spot.position()))
    })
}

/// An evenly spread point anywhere on the ground, the same for the same seed.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_random_point(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    seed: u64,
    point: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(point);
        let spot =
            query.random_point(seed).ok_or_else(|| WmStatus::WmOffMesh.because("there is no ground"))?;
        give(point, axes.outward(spot.position()))
    })
}

/// The same, among the points that can be reached without leaving a circle.
#[unsafe(no_mangle)]
pub extern "C" fn wm_query_random_point_near(
    query: Option<&mut WmQuery>,
    navmesh: Option<&WmNavMesh>,
    center: WmVec3,
    radius: f32,
    seed: u64,
    point: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    WmQuery::ask(query, navmesh, |query, axes, _| {
        require!(point);
        give(point, axes.outward(query.random_point_near(axes.inward(center), radius, seed)?.position()))
    })
}
