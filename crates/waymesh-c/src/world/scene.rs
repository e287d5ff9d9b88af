//! A scene's handle: what a bake or a world starts from.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use waymesh::query::NavMesh;
use waymesh::world::{Pool, WorldError, bake_folder};
use waymesh::{Build, BuildError, LinkSettings, Scene, SceneError};

use super::agent_type::WmAgentType;
use super::components::{WmGate, WmMesh, WmObstacle, WmPlacement, WmVolume};
use crate::arguments::{give, optional_text, require, text};
use crate::description::Description;
use crate::geometry::{Axes, WmArea, WmLayer, WmUpAxis, WmVec3};
use crate::link::WmLink;
use crate::navmesh::WmNavMesh;
use crate::status::{Outcome, WmStatus, c_text, guard};

/// A level in memory: agent types, areas, meshes and other components.
pub struct WmScene {
    pub(super) scene: Scene,
    pub(super) axes: Axes,
    has_own_agents: bool,
    warnings: Vec<CString>,
}

pub(super) fn change(scene: Option<&mut WmScene>, change: impl FnOnce(&mut WmScene) -> Outcome) -> WmStatus {
    guard(|| {
        require!(scene);
        change(scene)
    })
}

pub(super) unsafe fn add<D: Description, T>(
    scene: Option<&mut WmScene>,
    given: *const D,
    add: fn(&mut Scene, D::Component) -> Result<T, SceneError>,
) -> WmStatus {
    change(scene, |it| Ok(add(&mut it.scene, unsafe { D::read(given, it.axes) }?).map(drop)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_scene_new(up: WmUpAxis, scene: Option<&mut MaybeUninit<Box<WmScene>>>) -> WmStatus {
    guard(|| {
        require!(scene);
        let (axes, mut empty) = (Axes::new(up)?, Scene::new());
        empty.set_axes(axes.0);
        give(scene, Box::new(WmScene { scene: empty, axes, has_own_agents: false, warnings: Vec::new() }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_scene_free(scene: Option<Box<WmScene>>) {
    drop(scene);
}

/// Adds an agent type, or replaces the one of that name. Until then, a scene has one called
/// "humanoid", of radius 0.5 and height 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_define_agent_type(
    scene: Option<&mut WmScene>,
    name: *const c_char,
    agent_type: *const WmAgentType,
) -> WmStatus {
    change(scene, |it| {
        let (name, agent) = unsafe { (text("name", name)?, WmAgentType::read(agent_type)?) };
        if it.has_own_agents {
            it.scene.define_agent_type(name, agent)
        } else {
            it.scene.set_agent_types([(name, agent)])
        }?;
        it.has_own_agents = true;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_define_area(
    scene: Option<&mut WmScene>,
    name: *const c_char,
    cost: f32,
    area: Option<&mut MaybeUninit<WmArea>>,
) -> WmStatus {
    change(scene, |it| {
        require!(area);
        give(area, it.scene.areas_mut().define(unsafe { text("name", name) }?, cost)?.id().into())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_define_layer(
    scene: Option<&mut WmScene>,
    name: *const c_char,
    layer: Option<&mut MaybeUninit<WmLayer>>,
) -> WmStatus {
    change(scene, |it| {
        require!(layer);
        give(layer, it.scene.define_layer(unsafe { text("name", name) }?)?.id().into())
    })
}

/// Has the bake link the drops and jumps within these limits. All are 0 at first.
#[unsafe(no_mangle)]
pub extern "C" fn wm_scene_generate_links(
    scene: Option<&mut WmScene>,
    max_drop: f32,
    max_jump_up: f32,
    max_jump_distance: f32,
) -> WmStatus {
    let mut limits = LinkSettings::default();
    (limits.max_drop, limits.max_jump_up, limits.max_jump_distance) =
        (max_drop, max_jump_up, max_jump_distance);
    change(scene, |it| Ok(it.scene.set_link_settings(limits)?))
}

/// Once a scene has seeds, a bake keeps only the ground that they reach.
#[unsafe(no_mangle)]
pub extern "C" fn wm_scene_add_seed(scene: Option<&mut WmScene>, point: WmVec3) -> WmStatus {
    change(scene, |it| Ok(it.scene.add_seed(it.axes.inward(point))?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_mesh(scene: Option<&mut WmScene>, mesh: *const WmMesh) -> WmStatus {
    unsafe { add(scene, mesh, Scene::add_mesh) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_obstacle(
    scene: Option<&mut WmScene>,
    obstacle: *const WmObstacle,
) -> WmStatus {
    unsafe { add(scene, obstacle, Scene::add_obstacle) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_volume(
    scene: Option<&mut WmScene>,
    volume: *const WmVolume,
) -> WmStatus {
    unsafe { add(scene, volume, Scene::add_volume) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_gate(scene: Option<&mut WmScene>, gate: *const WmGate) -> WmStatus {
    unsafe { add(scene, gate, Scene::add_gate) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_link(scene: Option<&mut WmScene>, link: *const WmLink) -> WmStatus {
    unsafe { add(scene, link, Scene::add_link) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_placement(
    scene: Option<&mut WmScene>,
    placement: *const WmPlacement,
) -> WmStatus {
    unsafe { add(scene, placement, Scene::add_placement) }
}

/// Bakes the scene into a folder, keeping the tiles there that have not changed. With `threads` 0,
/// it uses one for each core. `wm_scene_bake_navmesh` bakes in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_bake(
    scene: Option<&mut WmScene>,
    folder: *const c_char,
    threads: u32,
) -> WmStatus {
    change(scene, |it| {
        it.warnings.clear();
        let (folder, pool) = (unsafe { text("folder", folder) }?, Pool::new(threads as usize)?);
        let warnings = pool.install(|| bake_folder(&it.scene, folder)).map_err(WorldError::from)?;
        it.warnings.extend(warnings.iter().map(|warning| c_text(warning)));
        Ok(())
    })
}

/// Bakes the scene in memory, on `threads` as above. `agent_type` may be NULL, for the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_bake_navmesh(
    scene: Option<&mut WmScene>,
    agent_type: *const c_char,
    threads: u32,
    navmesh: Option<&mut MaybeUninit<Box<WmNavMesh>>>,
) -> WmStatus {
    change(scene, |it| {
        require!(navmesh);
        it.warnings.clear();
        let (name, pool) =
            (unsafe { optional_text("agent_type", agent_type) }?, Pool::new(threads as usize)?);
        let bake = || {
            let mut build = Build::new(&it.scene)?;
            build.skip_tables();
            Ok::<_, BuildError>((build.run_in_memory(false)?, build.warnings))
        };
        let (store, warnings) = pool.install(bake).map_err(WorldError::from)?;
        it.warnings.extend(warnings.iter().map(|warning| c_text(warning)));
        give(navmesh, Box::new(WmNavMesh::new(NavMesh::from_store(&store, name)?, it.axes)))
    })
}

/// Reads a level or a scene file, as the command does. `wm_scene_warning` then has what was left out. The library has this
/// call only if it was built with the feature `import`.
#[cfg(feature = "import")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_read(
    file: *const c_char,
    up: WmUpAxis,
    scene: Option<&mut MaybeUninit<Box<WmScene>>>,
) -> WmStatus {
    guard(|| {
        require!(scene);
        let read = waymesh::import::read_level(unsafe { text("file", file) }?, &Default::default());
        let level = read.map_err(|error| match error {
            waymesh::import::ImportError::Unreadable { .. } => WmStatus::WmSystemError.because(error),
            _ => WmStatus::WmBadData.because(error),
        })?;
        let warnings = level.warnings.iter().map(|warning| c_text(warning)).collect();
        give(
            scene,
            Box::new(WmScene { scene: level.scene, axes: Axes::new(up)?, has_own_agents: true, warnings }),
        )
    })
}

/// One of the last bake's warnings, counted from 0, or NULL past the last. It lasts until the next bake.
#[unsafe(no_mangle)]
pub extern "C" fn wm_scene_warning(scene: Option<&WmScene>, warning: usize) -> *const c_char {
    scene.and_then(|scene| scene.warnings.get(warning)).map_or(ptr::null(), |warning| warning.as_ptr())
}
