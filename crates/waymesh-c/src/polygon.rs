//! Polygons and tiles, one by one.

use std::mem::MaybeUninit;

use waymesh::query::{Polygon, PolygonId};
use waymesh::{TileCoord, Vec3};

use crate::arguments::{fill, fill_growable, give, require, write};
use crate::geometry::{self, Axes, WmArea, WmLayer, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::status::{Outcome, WmStatus, guard};

/// Names a polygon in a navmesh and its clones, until its own tile is replaced or removed. Calls then give
/// WM_STALE_ID, as they do for all zeros. Two are the same polygon if their bits are equal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WmPolygon {
    pub bits: [u32; 3],
}

/// A tile's column and row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WmTileCoord {
    pub x: i32,
    pub z: i32,
}

#[repr(C)]
pub struct WmPolygonInfo {
    pub polygon: WmPolygon,
    pub center: WmVec3,
    pub tile: WmTileCoord,
    pub layer: WmLayer,
    pub area: WmArea,
    /// In square units, seen from above.
    pub plan_size: f32,
    /// Infinite, unless the bake had a max_height and the ceiling is lower.
    pub headroom: f32,
    /// Detour's. Baked polygons have 1.
    pub flags: u16,
    pub is_enabled: bool,
}

/// A polygon that can be walked to from another, and the stretch of edge that they share.
#[repr(C)]
pub struct WmNeighbour {
    pub polygon: WmPolygon,
    pub start: WmVec3,
    pub end: WmVec3,
}

impl From<PolygonId> for WmPolygon {
    fn from(id: PolygonId) -> Self {
        Self { bits: id.to_bits() }
    }
}

impl From<WmPolygon> for PolygonId {
    fn from(polygon: WmPolygon) -> Self {
        Self::from_bits(polygon.bits)
    }
}

impl From<TileCoord> for WmTileCoord {
    fn from(TileCoord { x, z }: TileCoord) -> Self {
        Self { x, z }
    }
}

impl WmPolygonInfo {
    pub(crate) fn of(polygon: Polygon, axes: Axes) -> Self {
        Self {
            polygon: polygon.id().into(),
            center: axes.outward(polygon.center()),
            tile: polygon.tile().into(),
            layer: polygon.layer().id().into(),
            area: polygon.area().id().into(),
            plan_size: polygon.size(),
            headroom: polygon.headroom(),
            flags: polygon.flags(),
            is_enabled: polygon.is_enabled(),
        }
    }
}

fn about(
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    answer: impl FnOnce(Polygon, Axes) -> Outcome,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        answer(navmesh.mesh.polygon(polygon.into())?, navmesh.axes)
    })
}

/// The tile whose square holds `point`, loaded or not.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_tile_at(
    navmesh: Option<&WmNavMesh>,
    point: WmVec3,
    tile: Option<&mut MaybeUninit<WmTileCoord>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh, tile);
        let Vec3 { x, z, .. } = navmesh.axes.inward(point);
        give(tile, navmesh.mesh.grid().tile_at(waymesh::Vec2::new(x, z).as_dvec2()).into())
    })
}

/// The tiles that are loaded on a layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_tiles(
    navmesh: Option<&WmNavMesh>,
    layer: WmLayer,
    tiles: *mut WmTileCoord,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let all = navmesh.mesh.tiles_on(geometry::layer(layer)?).map(|tile| tile.coord().into());
        unsafe { fill(tiles, capacity, count, all) }
    })
}

/// The polygons of a tile on the default layer, or with NULL all that the navmesh has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_polygons(
    navmesh: Option<&WmNavMesh>,
    tile: Option<&WmTileCoord>,
    polygons: *mut WmPolygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let of_tile = tile.into_iter().flat_map(|it| navmesh.mesh.polygons_of(TileCoord::new(it.x, it.z)));
        let all = tile.is_none().then(|| navmesh.mesh.polygons()).into_iter().flatten();
        unsafe { fill(polygons, capacity, count, of_tile.chain(all).map(|polygon| polygon.id().into())) }
    })
}

/// Also tells whether a handle is still good.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_polygon_info(
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    info: *mut WmPolygonInfo,
    size: usize,
) -> WmStatus {
    about(navmesh, polygon, |polygon, axes| unsafe { write(info, size, WmPolygonInfo::of(polygon, axes)) })
}

/// In order round it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_polygon_corners(
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    corners: *mut WmVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    about(navmesh, polygon, |polygon, axes| unsafe {
        fill(corners, capacity, count, axes.all_outward(polygon.corners()))
    })
}

/// Three corners for each of the triangles that give it its heights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_polygon_triangles(
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    corners: *mut WmVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    about(navmesh, polygon, |polygon, axes| unsafe {
        fill(corners, capacity, count, axes.all_outward(polygon.triangles().flatten()))
    })
}

/// `size` is that of one neighbour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_polygon_neighbours(
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    neighbours: *mut WmNeighbour,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    about(navmesh, polygon, |polygon, axes| {
        let all = polygon.neighbours().map(|it| {
            let [start, end] = it.stretch.map(|end| axes.outward(end));
            WmNeighbour { polygon: it.polygon.id().into(), start, end }
        });
        unsafe { fill_growable(neighbours, size, capacity, count, all) }
    })
}

/// Its point that is nearest `point` in plan view, at the ground's height.
#[unsafe(no_mangle)]
pub extern "C" fn wm_polygon_nearest_point(
    navmesh: Option<&WmNavMesh>,
    polygon: WmPolygon,
    point: WmVec3,
    nearest: Option<&mut MaybeUninit<WmVec3>>,
) -> WmStatus {
    about(navmesh, polygon, |polygon, axes| {
        require!(nearest);
        give(nearest, axes.outward(polygon.nearest_point(axes.inward(point))))
    })
}

/// This and the next two change a polygon for every query, with no rebuild. Corridors and agents notice by themselves.
#[unsafe(no_mangle)]
pub extern "C" fn wm_polygon_set_area(
    navmesh: Option<&mut WmNavMesh>,
    polygon: WmPolygon,
    area: WmArea,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, _| Ok(mesh.set_area(polygon.into(), geometry::area(area)?)?))
}

/// A polygon with no flags is admitted by no query.
#[unsafe(no_mangle)]
pub extern "C" fn wm_polygon_set_flags(
    navmesh: Option<&mut WmNavMesh>,
    polygon: WmPolygon,
    flags: u16,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, _| Ok(mesh.set_flags(polygon.into(), flags)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_polygon_set_enabled(
    navmesh: Option<&mut WmNavMesh>,
    polygon: WmPolygon,
    enabled: bool,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, _| Ok(mesh.set_enabled(polygon.into(), enabled)?))
}
