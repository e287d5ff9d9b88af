//! Changes to a world. Each takes effect with an update.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use waymesh::world::{Component, Id, World, WorldError};
use waymesh::{Gate, Link, Mesh, Obstacle, Placement, Volume};

use super::WmWorld;
use super::components::{WmGate, WmMesh, WmObstacle, WmPlacement, WmVolume};
use super::shape::WmPose;
use crate::arguments::{Out, choose, fill, give, give_if_wanted, require, text};
use crate::description::Description;
use crate::ids;
use crate::link::WmLink;
use crate::status::{Outcome, WmStatus, guard, invalid};

/// A component of a world. No id is given twice, and each means the same after a restore.
pub type WmId = u64;

/// A kind of component that has a name.
pub type WmKind = u32;
pub const WM_KIND_MESH: WmKind = 0;
pub const WM_KIND_OBSTACLE: WmKind = 1;
pub const WM_KIND_VOLUME: WmKind = 2;
pub const WM_KIND_GATE: WmKind = 3;
pub const WM_KIND_PLACEMENT: WmKind = 4;

/// Runs `$act` with `$id` as the id of whichever of these kinds it is. C's ids carry no type.
macro_rules! with_typed_id {
    ($world:expr, $id:ident, [$($kind:ty),+], $needed:literal, $act:expr) => {
        $(if $world.get(Id::<$kind>::from_bits($id)).is_ok() {
            let $id = Id::<$kind>::from_bits($id);
            Ok($act?)
        } else)+ {
            refuse($world, $id, $needed)
        }
    };
}

fn has<T: Component>(world: &World, id: WmId) -> bool {
    world.get(Id::<T>::from_bits(id)).is_ok()
}

/// Fails for an id that is not of the kind that is `needed`. It is stale only if it names nothing.
fn refuse<T>(world: &World, id: WmId, needed: &str) -> Outcome<T> {
    let kinds = [
        (has::<Mesh>(world, id), "a mesh"),
        (has::<Obstacle>(world, id), "an obstacle"),
        (has::<Volume>(world, id), "a volume"),
        (has::<Gate>(world, id), "a gate"),
        (has::<Link>(world, id), "a link"),
        (has::<Placement>(world, id), "a placement"),
    ];
    ids::refuse_agent(id, needed)?;
    Err(match kinds.iter().find(|(is_it, _)| *is_it) {
        Some((_, kind)) => invalid(format!("the id {id} is that of {kind}, but {needed} is needed")),
        None => WmStatus::WmStaleId
            .because(format!("nothing has the id {id}; it has been removed, or is of another world")),
    })
}

fn typed<T: Component>(world: &World, id: WmId, needed: &str) -> Outcome<Id<T>> {
    if has::<T>(world, id) { Ok(Id::from_bits(id)) } else { refuse(world, id, needed) }
}

unsafe fn add<D: Description<Component: Component>>(
    world: Option<&mut WmWorld>,
    given: *const D,
    id: Out<WmId>,
) -> WmStatus {
    WmWorld::change(world, |world, axes| {
        let added = world.add(unsafe { D::read(given, axes) }?)?;
        give_if_wanted(id, added.to_bits())
    })
}

unsafe fn replace<D: Description<Component: Component>>(
    world: Option<&mut WmWorld>,
    id: WmId,
    needed: &str,
    given: *const D,
) -> WmStatus {
    WmWorld::change(world, |world, axes| {
        let new = unsafe { D::read(given, axes) }?;
        Ok(world.edit(typed(world, id, needed)?, |old| *old = new)?)
    })
}

/// Here and in each `wm_world_add_*`, `id` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_add_mesh(
    world: Option<&mut WmWorld>,
    mesh: *const WmMesh,
    id: Option<&mut MaybeUninit<WmId>>,
) -> WmStatus {
    unsafe { add(world, mesh, id) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_add_obstacle(
    world: Option<&mut WmWorld>,
    obstacle: *const WmObstacle,
    id: Option<&mut MaybeUninit<WmId>>,
) -> WmStatus {
    unsafe { add(world, obstacle, id) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_add_volume(
    world: Option<&mut WmWorld>,
    volume: *const WmVolume,
    id: Option<&mut MaybeUninit<WmId>>,
) -> WmStatus {
    unsafe { add(world, volume, id) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_add_gate(
    world: Option<&mut WmWorld>,
    gate: *const WmGate,
    id: Option<&mut MaybeUninit<WmId>>,
) -> WmStatus {
    unsafe { add(world, gate, id) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_add_link(
    world: Option<&mut WmWorld>,
    link: *const WmLink,
    id: Option<&mut MaybeUninit<WmId>>,
) -> WmStatus {
    unsafe { add(world, link, id) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_add_placement(
    world: Option<&mut WmWorld>,
    placement: *const WmPlacement,
    id: Option<&mut MaybeUninit<WmId>>,
) -> WmStatus {
    unsafe { add(world, placement, id) }
}

/// This and each `wm_world_set_*` of a whole description replace the thing, and keep its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_set_obstacle(
    world: Option<&mut WmWorld>,
    id: WmId,
    obstacle: *const WmObstacle,
) -> WmStatus {
    unsafe { replace(world, id, "an obstacle", obstacle) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_set_volume(
    world: Option<&mut WmWorld>,
    id: WmId,
    volume: *const WmVolume,
) -> WmStatus {
    unsafe { replace(world, id, "a volume", volume) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_set_gate(
    world: Option<&mut WmWorld>,
    id: WmId,
    gate: *const WmGate,
) -> WmStatus {
    unsafe { replace(world, id, "a gate", gate) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_set_link(
    world: Option<&mut WmWorld>,
    id: WmId,
    link: *const WmLink,
) -> WmStatus {
    unsafe { replace(world, id, "a link", link) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_set_placement(
    world: Option<&mut WmWorld>,
    id: WmId,
    placement: *const WmPlacement,
) -> WmStatus {
    unsafe { replace(world, id, "a placement", placement) }
}

/// Moves anything but a link. Setting the pose that it has costs almost nothing.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_set_pose(world: Option<&mut WmWorld>, id: WmId, pose: WmPose) -> WmStatus {
    WmWorld::change(world, |world, axes| {
        let pose = pose.inward(axes);
        with_typed_id!(
            world,
            id,
            [Obstacle, Placement, Volume, Gate, Mesh],
            "something that can move",
            world.set_pose(id, pose)
        )
    })
}

/// Opens or shuts a gate, with no rebuild.
#[unsafe(no_mangle)]
pub extern "C" fn wm_world_set_gate_open(world: Option<&mut WmWorld>, gate: WmId, open: bool) -> WmStatus {
    WmWorld::change(world, |world, _| Ok(world.set_gate_open(typed(world, gate, "a gate")?, open)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_world_remove(world: Option<&mut WmWorld>, id: WmId) -> WmStatus {
    WmWorld::change(world, |world, _| {
        with_typed_id!(
            world,
            id,
            [Obstacle, Placement, Volume, Gate, Mesh, Link],
            "a component",
            world.remove(id).map(drop)
        )
    })
}

/// The id of a component, by the name that the level gave it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_find(
    world: Option<&WmWorld>,
    kind: WmKind,
    name: *const c_char,
    id: Option<&mut MaybeUninit<WmId>>,
) -> WmStatus {
    fn find<T: Component>(world: &World, name: &str) -> Result<WmId, WorldError> {
        world.find::<T>(name).map(Id::to_bits)
    }
    guard(|| {
        require!(world, id);
        let finders = [find::<Mesh>, find::<Obstacle>, find::<Volume>, find::<Gate>, find::<Placement>];
        give(id, choose("kind", kind, &finders)?(&world.world, unsafe { text("name", name) }?)?)
    })
}

/// The links with an end that finds no ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_world_loose_links(
    world: Option<&WmWorld>,
    ids: *mut WmId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| -> Outcome {
        require!(world);
        unsafe { fill(ids, capacity, count, world.world.loose_links().into_iter().map(Id::to_bits)) }
    })
}
