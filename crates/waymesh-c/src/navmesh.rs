//! A navmesh's handle.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use waymesh::query::NavMesh;
use waymesh::{Store, UpAxis};

use crate::arguments::{fill, give, give_if_wanted, list, optional_text, require, text, write};
use crate::geometry::{Axes, WM_2D, WM_Y_UP, WM_Z_UP, WmArea, WmLayer, WmUpAxis, WmVec3};
use crate::status::{Outcome, WmStatus, c_text, guard, invalid};
use crate::tiles::IndexedTiles;

/// The ground of one agent type.
#[derive(Clone)]
pub struct WmNavMesh {
    pub(crate) mesh: NavMesh,
    pub(crate) axes: Axes,
    pub(crate) catalogue: Option<IndexedTiles>,
    warnings: Arc<[CString]>,
}

impl WmNavMesh {
    pub(crate) fn new(mesh: NavMesh, axes: Axes) -> Self {
        Self { mesh, axes, catalogue: None, warnings: Arc::default() }
    }

    pub(crate) fn change(
        navmesh: Option<&mut Self>,
        change: impl FnOnce(&mut NavMesh, Axes) -> Outcome,
    ) -> WmStatus {
        guard(|| {
            require!(navmesh);
            change(&mut navmesh.mesh, navmesh.axes)
        })
    }
}

#[repr(C)]
pub struct WmNavMeshInfo {
    /// As baked.
    pub radius: f32,
    pub height: f32,
    /// The most that a query or an agent can name.
    pub max_radius: f32,
    pub max_height: f32,
    /// The axes of the level's own file, which need not be those that it was loaded with.
    pub level_up: WmUpAxis,
}

/// Loads a baked folder or a .waymesh file. `agent_type` may be NULL, for the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_load(
    folder: *const c_char,
    agent_type: *const c_char,
    up: WmUpAxis,
    navmesh: Option<&mut MaybeUninit<Box<WmNavMesh>>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let (folder, axes) = (unsafe { text("folder", folder) }?, Axes::new(up)?);
        let mesh = match unsafe { optional_text("agent_type", agent_type) }? {
            Some(name) => NavMesh::load_for(folder, name)?,
            None => NavMesh::load(folder)?,
        };
        give(navmesh, Box::new(WmNavMesh::new(mesh, axes)))
    })
}

/// Likewise, from the contents of a .waymesh file, which may then be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_from_bytes(
    bytes: *const c_void,
    length: usize,
    agent_type: *const c_char,
    up: WmUpAxis,
    navmesh: Option<&mut MaybeUninit<Box<WmNavMesh>>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let store = Store::from_bytes(unsafe { list::<u8>("bytes", bytes.cast(), length) }?.into())?;
        let mesh = NavMesh::from_store(&store, unsafe { optional_text("agent_type", agent_type) }?)?;
        give(navmesh, Box::new(WmNavMesh::new(mesh, Axes::new(up)?)))
    })
}

/// Likewise, from the contents of a Detour tile set ('MSET'), with its flags, areas and off-mesh connections. This makes the
/// search tables, which `waymesh import` would have stored. See `wm_navmesh_warning` for what was left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_from_detour(
    bytes: *const c_void,
    length: usize,
    up: WmUpAxis,
    navmesh: Option<&mut MaybeUninit<Box<WmNavMesh>>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let imported = waymesh::detour::import(unsafe { list("bytes", bytes.cast(), length) }?);
        let imported = imported.map_err(|error| WmStatus::WmBadData.because(error))?;
        let warnings = imported.warnings.iter().map(|warning| c_text(&warning.to_string())).collect();
        let mesh = NavMesh::from_tiles(&imported.index, imported.tiles);
        give(navmesh, Box::new(WmNavMesh { warnings, ..WmNavMesh::new(mesh, Axes::new(up)?) }))
    })
}

/// One of the warnings of `wm_navmesh_from_detour`, counted from 0, or NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_warning(navmesh: Option<&WmNavMesh>, warning: usize) -> *const c_char {
    navmesh
        .and_then(|navmesh| navmesh.warnings.get(warning))
        .map_or(std::ptr::null(), |warning| warning.as_ptr())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_info(
    navmesh: Option<&WmNavMesh>,
    info: *mut WmNavMeshInfo,
    size: usize,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let (mesh, own) = (&navmesh.mesh, navmesh.mesh.axes());
        let found = WmNavMeshInfo {
            radius: mesh.agent_type().radius,
            height: mesh.agent_type().height,
            max_radius: mesh.max_radius(),
            max_height: mesh.max_height(),
            level_up: if own.is_2d {
                WM_2D
            } else if own.up == UpAxis::Z {
                WM_Z_UP
            } else {
                WM_Y_UP
            },
        };
        unsafe { write(info, size, found) }
    })
}

/// Does about `budget` steps of the upkeep of the search tables that edits have made due. From the first call on,
/// queries do none themselves. `is_done` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_tend(
    navmesh: Option<&mut WmNavMesh>,
    budget: usize,
    is_done: Option<&mut MaybeUninit<bool>>,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, _| give_if_wanted(is_done, mesh.tend(budget)))
}

/// A snapshot, for another thread. It shares the tiles, and later changes to one leave the other alone.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_clone(
    navmesh: Option<&WmNavMesh>,
    clone: Option<&mut MaybeUninit<Box<WmNavMesh>>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh, clone);
        give(clone, Box::new(navmesh.clone()))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_free(navmesh: Option<Box<WmNavMesh>>) {
    drop(navmesh);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_find_area(
    navmesh: Option<&WmNavMesh>,
    name: *const c_char,
    area: Option<&mut MaybeUninit<WmArea>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh, area);
        let name = unsafe { text("name", name) }?;
        let found = navmesh.mesh.areas().find(name);
        give(area, found.ok_or_else(|| invalid(format!("there is no area called {name:?}")))?.id().into())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_find_layer(
    navmesh: Option<&WmNavMesh>,
    name: *const c_char,
    layer: Option<&mut MaybeUninit<WmLayer>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh, layer);
        let name = unsafe { text("name", name) }?;
        let found = navmesh.mesh.layers().find(name);
        give(layer, found.ok_or_else(|| invalid(format!("there is no layer called {name:?}")))?.id().into())
    })
}

/// Opens or shuts a gate. A world has `wm_world_set_gate_open` instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_set_gate_open(
    navmesh: Option<&mut WmNavMesh>,
    name: *const c_char,
    open: bool,
) -> WmStatus {
    WmNavMesh::change(navmesh, |mesh, _| Ok(mesh.set_gate_open(unsafe { text("name", name) }?, open)?))
}

/// The walkable surface, to draw: three corners for each triangle, clockwise seen from above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_triangles(
    navmesh: Option<&WmNavMesh>,
    corners: *mut WmVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let all = navmesh.mesh.polygons().flat_map(|polygon| polygon.triangles()).flatten();
        unsafe { fill(corners, capacity, count, all.map(|corner| navmesh.axes.outward(corner))) }
    })
}
