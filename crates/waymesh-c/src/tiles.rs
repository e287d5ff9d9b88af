//! Loading a navmesh from memory, tile by tile.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use waymesh::query::{NavMesh, PreparedTile};
use waymesh::{BakedSurface, Index, TileCoord, TileEntry, Vec3};

use crate::arguments::{give, list, optional_text, require, write};
use crate::geometry::{Axes, WmUpAxis, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::status::{Outcome, WmStatus, c_text, guard, invalid};

/// The tiles that a navmesh's index lists.
#[derive(Clone)]
pub(crate) struct IndexedTiles {
    index: Arc<Index>,
    files: Arc<[(TileEntry, CString)]>,
    /// A prefab is set all at once, so its tiles are kept as they come.
    prefab_tiles: BTreeMap<(u32, TileCoord), PreparedTile>,
}

/// A tile that a navmesh's index lists.
#[repr(C)]
pub struct WmTileInfo {
    /// The name of its file in the baked folder. It lasts as long as the navmesh.
    pub file_name: *const c_char,
    pub file_length: u64,
    /// The middle of its square, at height 0.
    pub center: WmVec3,
    /// Whether it is part of a moving surface. Its centre is then in that surface's own space.
    pub is_movable: bool,
}

/// A navmesh with no tiles yet, from the bytes of a baked folder's index.bin. `agent_type` may be
/// NULL, for the first. Add tiles, and then call `wm_navmesh_survey`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_new(
    index: *const c_void,
    length: usize,
    agent_type: *const c_char,
    up: WmUpAxis,
    navmesh: Option<&mut MaybeUninit<Box<WmNavMesh>>>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let (axes, name) = (Axes::new(up)?, unsafe { optional_text("agent_type", agent_type) }?);
        let index = Index::list_from_bytes(unsafe { list("index", index.cast(), length) }?)?
            .into_iter()
            .find(|index| name.is_none_or(|name| index.agent_type_name == name))
            .ok_or_else(|| {
                invalid(format!("there is no agent type called {:?}", name.unwrap_or_default()))
            })?;
        let files =
            index.tiles.iter().filter_map(|entry| Some((*entry, c_text(&entry.file_name()?)))).collect();
        let mut made = WmNavMesh::new(NavMesh::new(&index), axes);
        made.catalogue = Some(IndexedTiles { index: index.into(), files, prefab_tiles: BTreeMap::new() });
        give(navmesh, Box::new(made))
    })
}

/// How many tiles the index lists. It is 0 unless the navmesh came from `wm_navmesh_new`.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_tile_count(navmesh: Option<&WmNavMesh>) -> usize {
    navmesh.and_then(|it| it.catalogue.as_ref()).map_or(0, |catalogue| catalogue.files.len())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_tile_info(
    navmesh: Option<&WmNavMesh>,
    tile: usize,
    info: *mut WmTileInfo,
    size: usize,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let (index, (entry, name)) = navmesh.listed(tile)?;
        let center = (index.grid.corner(entry.coord) + index.grid.tile_extent() / 2.0).as_vec2();
        let found = WmTileInfo {
            file_name: name.as_ptr(),
            file_length: entry.bytes,
            center: navmesh.axes.outward(Vec3::new(center.x, 0.0, center.y)),
            is_movable: matches!(entry.surface, BakedSurface::Prefab(_)),
        };
        unsafe { write(info, size, found) }
    })
}

/// Checks the bytes of a tile's file, and adds the tile. The bytes are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_navmesh_add_tile(
    navmesh: Option<&mut WmNavMesh>,
    tile: usize,
    bytes: *const c_void,
    length: usize,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        let (index, (entry, name)) = navmesh.listed(tile)?;
        let decoded = index
            .decode_tile(entry, unsafe { list("bytes", bytes.cast(), length) }?)
            .map_err(|cause| WmStatus::WmBadData.because(format!("{}: {cause}", name.to_string_lossy())))?;
        navmesh.replace(*entry, decoded.map(PreparedTile::from));
        Ok(())
    })
}

/// Unloads a tile, if it is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_remove_tile(navmesh: Option<&mut WmNavMesh>, tile: usize) -> WmStatus {
    guard(|| {
        require!(navmesh);
        navmesh.replace(navmesh.listed(tile)?.1.0, None);
        Ok(())
    })
}

/// Makes the search tables afresh. Call it once the first tiles have been added; later edits keep them true.
#[unsafe(no_mangle)]
pub extern "C" fn wm_navmesh_survey(navmesh: Option<&mut WmNavMesh>) -> WmStatus {
    guard(|| {
        require!(navmesh);
        navmesh.mesh.survey();
        Ok(())
    })
}

impl WmNavMesh {
    fn listed(&self, tile: usize) -> Outcome<(&Index, &(TileEntry, CString))> {
        let found = self.catalogue.as_ref().and_then(|it| Some((&*it.index, it.files.get(tile)?)));
        found.ok_or_else(|| {
            invalid(format!("there is no tile {tile} among {}", wm_navmesh_tile_count(Some(self))))
        })
    }

    fn replace(&mut self, entry: TileEntry, tile: Option<PreparedTile>) {
        match (entry.surface, tile, &mut self.catalogue) {
            (BakedSurface::Layer(layer), Some(tile), _) => self.mesh.add_tiles_on(layer, [tile]),
            (BakedSurface::Layer(layer), None, _) => _ = self.mesh.remove_tile_on(layer, entry.coord),
            (BakedSurface::Prefab(prefab), tile, Some(IndexedTiles { index, prefab_tiles, .. })) => {
                prefab_tiles.remove(&(prefab, entry.coord));
                prefab_tiles.extend(tile.map(|tile| ((prefab, entry.coord), tile)));
                let own =
                    prefab_tiles.iter().filter(|(key, _)| key.0 == prefab).map(|(_, tile)| tile.clone());
                self.mesh.set_prefab(&index.prefabs[prefab as usize], own);
            }
            _ => {}
        }
    }
}
