//! A navmesh, which its queries and crowds share, so that they see each change to it.

use std::cell::RefCell;
use std::rc::Rc;

use serde::Serialize;
use wasm_bindgen::prelude::*;
use waymesh::Store;
use waymesh::query::{LinkId, NavMesh};

use crate::arguments::{Outcome, read, write};
use crate::link::LinkOptions;

pub type Shared = Rc<RefCell<NavMesh>>;

#[wasm_bindgen]
pub struct NavMeshHandle {
    pub(crate) shared: Shared,
    /// Those that have been added through it, by their numbers.
    links: Vec<LinkId>,
    /// The navmesh with the changes that have yet to take effect.
    next: Option<NavMesh>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct About<'a> {
    radius: f32,
    height: f32,
    max_radius: f32,
    max_height: f32,
    polygon_count: usize,
    tile_count: usize,
    areas: Vec<(&'a str, f32)>,
    gates: Vec<(&'a str, bool)>,
}

impl NavMeshHandle {
    pub(crate) fn of(shared: Shared) -> Self {
        Self { shared, links: Vec::new(), next: None }
    }
}

#[wasm_bindgen]
impl NavMeshHandle {
    pub fn from_bytes(bytes: Vec<u8>, agent: Option<String>) -> Outcome<Self> {
        Ok(Self::of(Rc::new(NavMesh::from_store(&Store::from_bytes(bytes)?, agent.as_deref())?.into())))
    }

    pub fn about(&self) -> Outcome<String> {
        let navmesh = self.shared.borrow();
        write(&About {
            radius: navmesh.agent_type().radius,
            height: navmesh.agent_type().height,
            max_radius: navmesh.max_radius(),
            max_height: navmesh.max_height(),
            polygon_count: navmesh.polygons().count(),
            tile_count: navmesh.layers().iter().map(|layer| navmesh.tiles_on(layer.0).count()).sum(),
            areas: navmesh.areas().iter().map(|(_, name, cost)| (name, cost)).collect(),
            gates: navmesh.gates().map(|(_, name, open)| (name, open)).collect(),
        })
    }

    pub fn is_gate_open(&self, name: &str) -> Outcome<bool> {
        Ok(self.shared.borrow().is_gate_open(name)?)
    }

    pub fn set_gate_open(&mut self, name: &str, open: bool) -> Outcome {
        Ok(self.shared.borrow_mut().set_gate_open(name, open)?)
    }

    pub fn add_link(&mut self, options: &str) -> Outcome<usize> {
        let mut navmesh = self.shared.borrow_mut();
        let link = read::<LinkOptions>(options)?.link(navmesh.areas(), navmesh.layers())?;
        self.links.push(navmesh.add_link(link)?);
        Ok(self.links.len() - 1)
    }

    pub fn remove_link(&mut self, number: usize) -> Outcome {
        let link = self.links.get(number).ok_or("no link has been added with that number")?;
        Ok(self.shared.borrow_mut().remove_link(*link).map(drop)?)
    }

    /// Takes the changes of a world in a worker. They take effect once `catch_up` has said so.
    #[cfg(feature = "bake")]
    pub fn take_changes(&mut self, changes: &[u8]) -> Outcome {
        Ok(self.next.get_or_insert_with(|| self.shared.borrow().clone()).apply_changes(changes)?)
    }

    /// Does about `budget` steps of the upkeep that those changes need, and says whether that was all.
    pub fn catch_up(&mut self, budget: usize) -> bool {
        if let Some(next) = self.next.take_if(|next| next.tend(budget)) {
            self.shared.replace(next);
        }
        self.next.is_none()
    }
}
