//! The resource that holds the world and the crowd.

use std::fmt::Display;

use bevy_ecs::prelude::*;
use waymesh::Scene;
use waymesh::crowd::Crowd;
use waymesh::query::NavMesh;
use waymesh::world::{Mode, World};

/// The navigation world and its crowd.
#[derive(Resource)]
pub struct Navigation {
    pub(crate) world: World,
    pub(crate) crowd: Crowd,
    /// Counts the worlds so far. Ids from an earlier one mean nothing.
    pub(crate) generation: u32,
    errors: Vec<NavError>,
    warned: Vec<String>,
}

/// Something that was refused or failed. It is logged too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct NavError {
    /// Whose component is at fault, if any.
    pub entity: Option<Entity>,
    /// What is wrong.
    pub message: String,
}

impl Navigation {
    pub(crate) fn new(scene: &Scene, mode: Mode) -> Self {
        let (world, refused) = match World::new(scene) {
            Ok(world) => (world, None),
            Err(error) => (World::new(&Scene::new()).expect("an empty scene is valid"), Some(error)),
        };
        let (crowd, errors, warned) = (crowd_for(&world), Vec::new(), Vec::new());
        let mut navigation = Self { world, crowd, generation: 0, errors, warned };
        let started = navigation.world.set_mode(mode);
        navigation.check(None, refused.map_or(started, Err));
        navigation
    }

    /// The first agent type's navmesh, as of the last step. A clone is a snapshot for any thread.
    pub fn navmesh(&self) -> &NavMesh {
        self.world.navmesh()
    }

    /// For what is pending, the other agent types' navmeshes, and saving.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// For streaming, and for the gates and surfaces that came with a baked folder.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// For the planning budget, and for [`NavStatus::id`](crate::NavStatus::id)'s agent.
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// For all that can be read of an agent.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// Every entity then joins the new world.
    pub(crate) fn replace_world(&mut self, mut world: World) {
        self.check(None, world.set_mode(self.world.mode()));
        (self.crowd, self.world) = (crowd_for(&world), world);
        self.generation += 1;
    }

    /// Keeps a failure to be reported.
    pub(crate) fn check<T>(&mut self, entity: Option<Entity>, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.errors.push(NavError { entity, message: error.to_string() })).ok()
    }
}

fn crowd_for(world: &World) -> Crowd {
    Crowd::with_types(world.navmeshes().map(|(_, navmesh)| navmesh)).expect("a world has an agent type")
}

/// What a system remembers of the current world.
#[derive(Default)]
pub(crate) struct Memory<T> {
    generation: u32,
    kept: T,
}

impl<T: Default> Memory<T> {
    pub fn kept(&self) -> &T {
        &self.kept
    }

    /// Also says whether the world is new since the last call.
    pub fn of(&mut self, navigation: &Navigation) -> (&mut T, bool) {
        let is_new = self.generation != navigation.generation;
        if is_new {
            *self = Self { generation: navigation.generation, kept: T::default() };
        }
        (&mut self.kept, is_new)
    }
}

pub(crate) fn update(mut navigation: ResMut<Navigation>) {
    let updated = navigation.world.update();
    navigation.check(None, updated);
}

pub(crate) fn report(mut navigation: ResMut<Navigation>, mut messages: MessageWriter<NavError>) {
    let Navigation { world, errors, warned, .. } = &mut *navigation;
    for error in errors.drain(..) {
        let whose = error.entity.map(|entity| format!("entity {entity}: ")).unwrap_or_default();
        log::error!("{whose}{}", error.message);
        messages.write(error);
    }
    if world.warnings() != *warned {
        world.warnings().iter().filter(|it| !warned.contains(it)).for_each(|it| log::warn!("{it}"));
        world.warnings().clone_into(warned);
    }
}
