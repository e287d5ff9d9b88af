//! A world, and the navmesh that it keeps up to date. A component's id crosses as its kind and its bits, in text.

use std::rc::Rc;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use waymesh::query::NavMesh;
use waymesh::world::{Id, Mode, World};
use waymesh::{Gate, Link, Mesh, Obstacle, Placement, Volume};

use crate::arguments::{Outcome, area, points, read};
use crate::components::{SolidOptions, mesh, pose};
use crate::link::LinkOptions;
use crate::navmesh::{NavMeshHandle, Shared};

#[wasm_bindgen]
pub struct WorldHandle {
    world: World,
    agent: String,
    navmesh: Shared,
    /// As it was at the last call of `changes`.
    mirrored: Option<NavMesh>,
}

/// Evaluates `$body` with `$T` as the component that is called `$kind`, among those listed.
macro_rules! for_kind {
    ($kind:expr, $T:ident in [$($name:literal: $component:ty),*], $body:expr) => {
        match $kind {
            $($name => { type $T = $component; $body })*
            other => return Err(format!("{other:?} is not one of {:?}", [$($name),*]).into()),
        }
    };
}

#[wasm_bindgen]
impl WorldHandle {
    pub fn from_bytes(bytes: Vec<u8>, agent: Option<String>) -> Outcome<Self> {
        let mut world = World::from_bytes(bytes)?;
        world.finish()?;
        let agent = agent.or_else(|| Some(world.navmeshes().next()?.0.into())).unwrap_or_default();
        let navmesh = Rc::new(world.navmesh_for(&agent)?.clone().into());
        Ok(Self { world, agent, navmesh, mirrored: None })
    }

    pub fn navmesh(&self) -> NavMeshHandle {
        NavMeshHandle::of(self.navmesh.clone())
    }

    pub fn add_obstacle(&mut self, options: &str) -> Outcome<String> {
        let obstacle = read::<SolidOptions>(options)?.obstacle(self.world.layers())?;
        Ok(id("obstacle", self.world.add(obstacle)?))
    }

    pub fn add_volume(&mut self, options: &str) -> Outcome<String> {
        let volume = read::<SolidOptions>(options)?.volume(self.world.areas(), self.world.layers())?;
        Ok(id("volume", self.world.add(volume)?))
    }

    pub fn add_gate(&mut self, options: &str) -> Outcome<String> {
        let gate = read::<SolidOptions>(options)?.gate(self.world.layers())?;
        Ok(id("gate", self.world.add(gate)?))
    }

    pub fn add_link(&mut self, options: &str) -> Outcome<String> {
        let link = read::<LinkOptions>(options)?.link(self.world.areas(), self.world.layers())?;
        Ok(id("link", self.world.add(link)?))
    }

    pub fn add_mesh(
        &mut self,
        positions: &[f32],
        indices: Option<Vec<u32>>,
        area_name: &str,
    ) -> Outcome<String> {
        let mesh = mesh(positions, indices, &[], &[area(self.world.areas(), area_name)?])?;
        Ok(id("mesh", self.world.add(mesh)?))
    }

    pub fn find(&self, kind: &str, name: &str) -> Outcome<String> {
        for_kind!(kind, T in ["obstacle": Obstacle, "volume": Volume, "gate": Gate, "mesh": Mesh, "placement": Placement], {
            Ok(id(kind, self.world.find::<T>(name)?))
        })
    }

    pub fn set_pose(&mut self, id: &str, position_and_rotation: &str) -> Outcome {
        let ((kind, bits), (position, rotation)) = (parts_of(id)?, read(position_and_rotation)?);
        for_kind!(kind, T in ["obstacle": Obstacle, "volume": Volume, "gate": Gate, "mesh": Mesh, "placement": Placement], {
            Ok(self.world.set_pose(Id::<T>::from_bits(bits), pose(position, rotation))?)
        })
    }

    pub fn remove(&mut self, id: &str) -> Outcome {
        let (kind, bits) = parts_of(id)?;
        for_kind!(kind, T in ["obstacle": Obstacle, "volume": Volume, "gate": Gate, "mesh": Mesh, "link": Link], {
            Ok(self.world.remove(Id::<T>::from_bits(bits)).map(drop)?)
        })
    }

    pub fn set_gate_open(&mut self, name: &str, open: bool) -> Outcome {
        self.world.set_gate_open(name, open)?;
        self.publish()
    }

    pub fn stream_around(&mut self, centers: &[f32], radius: f32) -> Outcome {
        Ok(self.world.stream_around(&points(centers)?, radius)?)
    }

    /// Builds for about this long, or else all that is pending. Nothing takes effect until a commit.
    pub fn work(&mut self, milliseconds: f64) -> Outcome {
        self.world.set_mode(match milliseconds {
            f64::INFINITY => Mode::AtOnce,
            _ => Mode::Budget(Duration::try_from_secs_f64(milliseconds / 1000.0)?),
        })?;
        self.world.work();
        Ok(())
    }

    /// Gives how many tiles changed.
    pub fn commit(&mut self) -> Outcome<usize> {
        let outcome = self.world.commit();
        self.publish()?;
        Ok(outcome.map(|()| self.world.changed_tiles().len())?)
    }

    pub fn pending_tiles(&self) -> usize {
        self.world.pending().tiles.len()
    }

    pub fn is_settled(&self) -> bool {
        self.world.is_settled()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.world.warnings().into()
    }

    pub fn loose_links(&self) -> Vec<String> {
        self.world.loose_links().into_iter().map(|link| id("link", link)).collect()
    }

    pub fn save(&self) -> Vec<u8> {
        self.world.save()
    }

    /// Names the changes that no longer apply.
    pub fn restore(&mut self, saved: &[u8]) -> Outcome<Vec<String>> {
        let dropped = self.world.restore(saved)?.dropped;
        self.publish()?;
        Ok(dropped.iter().map(ToString::to_string).collect())
    }

    pub fn hash(&self) -> u64 {
        self.world.hash()
    }

    /// How the navmesh has changed since the last call. At the first, it has not.
    pub fn changes(&mut self) -> Vec<u8> {
        let now = self.navmesh.borrow();
        now.changes_since(self.mirrored.replace(now.clone()).as_ref().unwrap_or(&now))
    }
}

impl WorldHandle {
    fn publish(&self) -> Outcome {
        self.navmesh.replace(self.world.navmesh_for(&self.agent)?.clone());
        Ok(())
    }
}

fn id<T>(kind: &str, id: Id<T>) -> String {
    format!("{kind}:{:x}", id.to_bits())
}

fn parts_of(id: &str) -> Outcome<(&str, u64)> {
    let parts = id.split_once(':').and_then(|(kind, bits)| Some((kind, u64::from_str_radix(bits, 16).ok()?)));
    Ok(parts.ok_or_else(|| format!("{id:?} is not an id that a world gave"))?)
}
