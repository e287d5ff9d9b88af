#![doc = include_str!("../README.md")]
#![allow(clippy::type_complexity, reason = "a system's queries are spelt out in its signature")]

mod agents;
mod baked;
mod components;
mod convert;
mod meshes;
mod moving;
mod navigation;
mod paths;
mod reflect;
mod surfaces;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems, Handle, ReflectHandle};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
pub use waymesh;
use waymesh::Scene;
use waymesh::world::Mode;

pub use agents::{NavAgent, NavEvent, NavFormation, NavOrder, NavStatus};
pub use baked::{BakedFolder, BakedLevel};
pub use components::{NavGate, NavLink, NavObstacle, NavVolume};
pub use moving::NavMovingSurface;
pub use navigation::{NavError, Navigation};
pub use paths::{NavPath, NavQuery};
pub use surfaces::NavSurface;

/// Keeps a [`Navigation`] in step with the entities, and moves the agents.
///
/// Add it after Bevy's asset, mesh, time and transform plugins, which `DefaultPlugins` has.
#[non_exhaustive]
pub struct WaymeshPlugin {
    /// The agent types, areas and layers, and anything else that the level starts with.
    pub scene: Scene,
    /// When tiles are built. The default is on one background thread.
    pub mode: Mode,
}

impl Default for WaymeshPlugin {
    fn default() -> Self {
        Self { scene: Scene::new(), mode: Mode::Background { threads: 1 } }
    }
}

/// The plugin's systems, all in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WaymeshSystems {
    /// Before transforms propagate: moves surfaces, takes in rebuilt tiles, and steps the agents.
    Step,
    /// After they propagate: passes on all else that has changed, for the next step to build.
    Gather,
}

impl Plugin for WaymeshPlugin {
    fn build(&self, app: &mut App) {
        let step = (moving::place, navigation::update, agents::enrol, agents::give_orders, agents::step);
        let gather = (
            baked::adopt,
            surfaces::gather,
            components::gather::<NavObstacle>,
            components::gather::<NavVolume>,
            components::gather::<NavGate>,
            components::gather::<NavLink>,
            navigation::report,
        );
        register_types(app);
        app.insert_resource(Navigation::new(&self.scene, self.mode))
            .init_resource::<agents::Roll>()
            .init_asset::<BakedFolder>()
            .register_asset_loader(baked::FolderLoader)
            .add_message::<NavError>()
            .add_message::<NavEvent>()
            .configure_sets(PostUpdate, WaymeshSystems::Step.before(TransformSystems::Propagate))
            .configure_sets(
                PostUpdate,
                WaymeshSystems::Gather.after(TransformSystems::Propagate).after(AssetEventSystems),
            )
            .add_systems(PostUpdate, step.chain().in_set(WaymeshSystems::Step))
            .add_systems(PostUpdate, gather.chain().in_set(WaymeshSystems::Gather));
    }
}

/// For scenes and inspectors.
fn register_types(app: &mut App) {
    app.register_type::<NavSurface>()
        .register_type::<NavMovingSurface>()
        .register_type::<NavObstacle>()
        .register_type::<NavVolume>()
        .register_type::<NavGate>()
        .register_type::<NavLink>()
        .register_type::<NavAgent>()
        .register_type::<NavOrder>()
        .register_type::<NavStatus>()
        .register_type::<NavPath>()
        .register_type::<BakedLevel>()
        .register_type_data::<Handle<BakedFolder>, ReflectHandle>();
}
