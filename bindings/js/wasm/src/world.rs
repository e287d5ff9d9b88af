//! A world, and the navmesh that it keeps up to date. A component's id crosses as its bits, in text.

use std::rc::Rc;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use waymesh::query::NavMesh;
use waymesh::script::{self, LinkOptions, PoseOptions, SolidOptions, Terms};
use waymesh::world::{Mode, World};

use crate::arguments::{Outcome, axes_of, points, read};
use crate::bake::mesh;
use crate::navmesh::{NavMeshHandle, Shared};

#[wasm_bindgen]
pub struct WorldHandle {
    world: World,
    agent: String,
    navmesh: Shared,
    /// As it was at the last call of `changes`.
    mirrored: Option<NavMesh>,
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
        let obstacle = read::<SolidOptions>(options)?.obstacle(self.terms())?;
        Ok(id(self.world.add(obstacle)?.to_bits()))
    }

    pub fn add_volume(&mut self, options: &str) -> Outcome<String> {
        let volume = read::<SolidOptions>(options)?.volume(self.terms())?;
        Ok(id(self.world.add(volume)?.to_bits()))
    }

    pub fn add_gate(&mut self, options: &str) -> Outcome<String> {
        let gate = read::<SolidOptions>(options)?.gate(self.terms())?;
        Ok(id(self.world.add(gate)?.to_bits()))
    }

    pub fn add_link(&mut self, options: &str) -> Outcome<String> {
        let link = read::<LinkOptions>(options)?.link(self.terms())?;
        Ok(id(self.world.add(link)?.to_bits()))
    }

    pub fn add_mesh(
        &mut self,
        positions: &[f32],
        indices: Option<Vec<u32>>,
        area_name: &str,
    ) -> Outcome<String> {
        let mesh = mesh(self.terms().axes, positions, indices, &[], &[self.terms().area(area_name)?])?;
        Ok(id(self.world.add(mesh)?.to_bits()))
    }

    pub fn find(&self, kind: &str, name: &str) -> Outcome<String> {
        Ok(id(script::world::find(&self.world, kind, name)?))
    }

    pub fn set_pose(&mut self, id: &str, options: &str) -> Outcome {
        let pose = read::<PoseOptions>(options)?.pose(self.terms().axes)?;
        Ok(script::world::set_pose(&mut self.world, bits_of(id)?, pose)?)
    }

    pub fn remove(&mut self, id: &str) -> Outcome {
        Ok(script::world::remove(&mut self.world, bits_of(id)?)?)
    }

    pub fn set_gate_open(&mut self, name: &str, open: bool) -> Outcome {
        self.world.set_gate_open(name, open)?;
        self.publish()
    }

    pub fn stream_around(&mut self, centers: &[f32], radius: f32) -> Outcome {
        Ok(self.world.stream_around(&points(self.terms().axes, centers)?, radius)?)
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
        self.world.loose_links().into_iter().map(|link| id(link.to_bits())).collect()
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
    fn terms(&self) -> Terms<'_> {
        Terms::new(self.world.navmesh(), axes_of(self.world.navmesh()))
    }

    fn publish(&self) -> Outcome {
        self.navmesh.replace(self.world.navmesh_for(&self.agent)?.clone());
        Ok(())
    }
}

fn id(bits: u64) -> String {
    format!("#{bits:x}")
}

fn bits_of(id: &str) -> Outcome<u64> {
    let bits = id.strip_prefix('#').and_then(|digits| u64::from_str_radix(digits, 16).ok());
    Ok(bits.ok_or_else(|| format!("{id:?} is not an id that a world gave"))?)
}
