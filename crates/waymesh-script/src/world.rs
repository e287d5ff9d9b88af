//! A world's components by the bits of their ids, which carry no type.

use waymesh_core::{Gate, Link, Mesh, Obstacle, Placement, Pose, Volume};
use waymesh_world::{Id, World};

use crate::Outcome;

/// Evaluates `$act` with `$id` as the id of whichever of these kinds it is.
macro_rules! with_typed_id {
    ($world:expr, $id:ident, [$($kind:ty),+], $act:expr, $otherwise:literal) => {
        $(if $world.get(Id::<$kind>::from_bits($id)).is_ok() {
            let $id = Id::<$kind>::from_bits($id);
            Ok($act?)
        } else)+ {
            Err($otherwise.into())
        }
    };
}

/// The first of a kind that is called `name`.
pub fn find(world: &World, kind: &str, name: &str) -> Outcome<u64> {
    Ok(match kind {
        "obstacle" => world.find::<Obstacle>(name)?.to_bits(),
        "volume" => world.find::<Volume>(name)?.to_bits(),
        "gate" => world.find::<Gate>(name)?.to_bits(),
        "mesh" => world.find::<Mesh>(name)?.to_bits(),
        "placement" => world.find::<Placement>(name)?.to_bits(),
        _ => return Err(format!("{kind:?} is not obstacle, volume, gate, mesh or placement").into()),
    })
}

/// Moves anything but a link.
pub fn set_pose(world: &mut World, id: u64, pose: Pose) -> Outcome {
    with_typed_id!(
        world,
        id,
        [Obstacle, Placement, Volume, Gate, Mesh],
        world.set_pose(id, pose),
        "nothing that can move has that id; it is a link's, has been removed, or is of another world"
    )
}

/// Removes anything.
pub fn remove(world: &mut World, id: u64) -> Outcome {
    with_typed_id!(
        world,
        id,
        [Obstacle, Placement, Volume, Gate, Mesh, Link],
        world.remove(id).map(drop),
        "nothing has that id; it has been removed, or is of another world"
    )
}
