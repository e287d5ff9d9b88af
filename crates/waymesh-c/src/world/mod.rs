//! A world's handle: making it, updating it and saving it.

mod agent_type;
mod shape;

mod components;
mod scene;

mod edit;
mod ground;

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use std::time::Duration;

use waymesh::world::{Mode, World, WorldError};

use crate::arguments::{choose, fill, give, list, optional_text, require, text};
use crate::geometry::{Axes, WmUpAxis, WmVec3};
use crate::navmesh::WmNavMesh;
use crate::status::{Failure, Outcome, WmStatus, c_text, guard, invalid};
use scene::WmScene;

/// A level that changes while a game runs, with a navmesh for each agent type.
pub struct WmWorld {
    pub(crate) world: World,
    pub(crate) axes: Axes,
    /// What C borrows. They never move.
    navmeshes: Box<[WmNavMesh]>,
    warnings: Vec<CString>,
}

/// When tiles are built.
pub type WmMode = u32;
/// Each update builds all that is pending. The default.
pub const WM_MODE_AT_ONCE: WmMode = 0;
pub const WM_MODE_TILE_PER_FRAME: WmMode = 1;
/// Each update builds for `amount` microseconds, and can run over by about a tile.
pub const WM_MODE_BUDGET: WmMode = 2;
/// `amount` threads build, and each update picks up what is ready.
pub const WM_MODE_BACKGROUND: WmMode = 3;

impl WmWorld {
    fn new(world: World, axes: Axes) -> Box<Self> {
        let navmeshes = world.navmeshes().map(|(_, mesh)| WmNavMesh::new(mesh.clone(), axes)).collect();
        Box::new(Self { world, axes, navmeshes, warnings: Vec::new() })
    }

    fn change(world: Option<&mut Self>, change: impl FnOnce(&mut World, Axes) -> Outcome) -> WmStatus {
        guard(|| {
            require!(world);
            let outcome = change(&mut world.world, world.axes);
            world.lend_latest();
            outcome
        })
    }

    /// Gates and moving surfaces change at once, so any change may have replaced a navmesh.
    fn lend_latest(&mut self) {
        for (lent, (_, latest)) in self.navmeshes.iter_mut().zip(self.world.navmeshes()) {
            lent.mesh = latest.clone();
        }
    }

    /// An update that fails for one tile still takes effect for the rest.
    fn advance(world: Option<&mut Self>, advance: fn(&mut World) -> Result<(), WorldError>) -> WmStatus {
        guard(|| {
            require!(world);
            let outcome = advance(&mut world.world);
            world.lend_latest();
            world.warnings.clear();
            world.warnings.extend(world.world.warnings().iter().map(|warning| c_text(warning)));
            Ok(outcome?)
        })
    }
}

/// A world that bakes its tiles as it is updated. The scene may then be freed.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_new(
    scene: Option<&WmScene>,
    world: Option<&mut MaybeUninit<Box<WmWorld>>>,
) -> WmStatus {
    guard(|| {
        require!(scene, world);
        give(world, WmWorld::new(World::new(&scene.scene)?, scene.axes))
    })
}

/// A world that reads its tiles from a baked folder or a .waymesh file as it is updated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_load(
    folder: *const c_char,
    up: WmUpAxis,
    world: Option<&mut MaybeUninit<Box<WmWorld>>>,
) -> WmStatus {
    guard(|| {
        require!(world);
        give(world, WmWorld::new(World::load(unsafe { text("folder", folder) }?)?, Axes::new(up)?))
    })
}

/// Likewise, from the contents of a .waymesh file, which may then be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_from_bytes(
    bytes: *const c_void,
    length: usize,
    up: WmUpAxis,
    world: Option<&mut MaybeUninit<Box<WmWorld>>>,
) -> WmStatus {
    guard(|| {
        require!(world);
        let bytes = unsafe { list::<u8>("bytes", bytes.cast(), length) }?;
        give(world, WmWorld::new(World::from_bytes(bytes)?, Axes::new(up)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_world_free(world: Option<Box<WmWorld>>) {
    drop(world);
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_world_set_mode(world: Option<&mut WmWorld>, mode: WmMode, amount: u32) -> WmStatus {
    let budget = Mode::Budget(Duration::from_micros(amount.into()));
    let modes = [Mode::AtOnce, Mode::TilePerFrame, budget, Mode::Background { threads: amount as usize }];
    WmWorld::change(world, |world, _| Ok(world.set_mode(choose("mode", mode, &modes)?)?))
}

/// Call this once a frame. If a tile cannot be read or baked, it says so, and all else takes effect.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_update(world: Option<&mut WmWorld>) -> WmStatus {
    WmWorld::advance(world, World::update)
}

/// An update that waits for all that is pending.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_finish(world: Option<&mut WmWorld>) -> WmStatus {
    WmWorld::advance(world, World::finish)
}

/// Whether every change has taken effect.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_is_settled(world: Option<&WmWorld>) -> bool {
    world.is_some_and(|world| world.world.is_settled())
}

/// Lends the navmesh of an agent type, or with NULL the first. It lasts as long as the world, and
/// each update changes it: give other threads a `wm_navmesh_clone`. Do not free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_navmesh(
    world: Option<&WmWorld>,
    agent_type: *const c_char,
    navmesh: Option<&mut MaybeUninit<*const WmNavMesh>>,
) -> WmStatus {
    guard(|| {
        require!(world, navmesh);
        let name = unsafe { optional_text("agent_type", agent_type) }?;
        name.map(|name| world.world.navmesh_for(name)).transpose()?;
        let place = world.world.navmeshes().position(|(own, _)| Some(own) == name).unwrap_or(0);
        give(navmesh, &raw const world.navmeshes[place])
    })
}

/// One of the things that a bake would warn of, counted from 0, or NULL past the last. It lasts
/// until the next update.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_warning(world: Option<&WmWorld>, warning: usize) -> *const c_char {
    world.and_then(|world| world.warnings.get(warning)).map_or(ptr::null(), |warning| warning.as_ptr())
}

/// Keeps only the tiles within `radius` of these points loaded. Call it before each update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_stream_around(
    world: Option<&mut WmWorld>,
    points: *const WmVec3,
    point_count: usize,
    radius: f32,
) -> WmStatus {
    WmWorld::change(world, |world, axes| {
        let points = unsafe { list("points", points, point_count) }?.iter().map(|&point| axes.inward(point));
        Ok(world.stream_around(&points.collect::<Vec<_>>(), radius)?)
    })
}

/// Takes in a newer bake of the folder that the world was loaded from, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_reload(world: Option<&mut WmWorld>) -> WmStatus {
    WmWorld::advance(world, |world| world.reload().map(drop))
}

/// How the world differs from its level, for a saved game or a player who joins late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_save(
    world: Option<&WmWorld>,
    bytes: *mut c_void,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(world);
        unsafe { fill(bytes.cast(), capacity, count, world.world.save()) }
    })
}

/// Goes back to a save, even if the level has been patched since. Until the next update, `wm_world_warning`
/// names each saved change that no longer applies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_restore(
    world: Option<&mut WmWorld>,
    bytes: *const c_void,
    length: usize,
) -> WmStatus {
    guard(|| {
        require!(world);
        let restored = world.world.restore(unsafe { list("bytes", bytes.cast(), length) }?)?;
        world.lend_latest();
        world.warnings = restored.dropped.iter().map(|dropped| c_text(&dropped.to_string())).collect();
        Ok(())
    })
}

/// Two worlds with one hash settle to the same tiles.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_hash(world: Option<&WmWorld>, hash: Option<&mut MaybeUninit<u64>>) -> WmStatus {
    guard(|| {
        require!(world, hash);
        give(hash, world.world.hash())
    })
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        status_of(&error).map_or_else(|| invalid(&error), |status| status.because(&error))
    }
}

fn status_of(error: &WorldError) -> Option<WmStatus> {
    use waymesh::LoadError::Unreadable;
    match error {
        WorldError::Several { first, .. } => status_of(first),
        WorldError::Bake(_) => Some(WmStatus::WmBakeFailed),
        WorldError::StaleId { .. } => Some(WmStatus::WmStaleId),
        WorldError::Load(Unreadable { .. }) | WorldError::Write(_) | WorldError::Threads { .. } => {
            Some(WmStatus::WmSystemError)
        }
        WorldError::Load(_) | WorldError::DamagedSave(_) => Some(WmStatus::WmBadData),
        _ => None,
    }
}
