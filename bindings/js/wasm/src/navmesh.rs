//! A navmesh, which its queries and crowds share, so that they see each change to it.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use waymesh::Store;
use waymesh::query::{LinkId, NavMesh};
use waymesh::script::{LinkOptions, NavMeshReport, Terms};

use crate::arguments::{Outcome, axes_of, read, write};

pub type Shared = Rc<RefCell<NavMesh>>;

#[wasm_bindgen]
pub struct NavMeshHandle {
    pub(crate) shared: Shared,
    /// Those that have been added through it, by their numbers.
    links: Vec<LinkId>,
    /// The navmesh with the changes that have yet to take effect.
    next: Option<NavMesh>,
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
        Ok(write(&NavMeshReport::of(&self.shared.borrow()))?)
    }

    pub fn dimensions(&self) -> usize {
        self.shared.borrow().axes().dimensions()
    }

    pub fn is_gate_open(&self, name: &str) -> Outcome<bool> {
        Ok(self.shared.borrow().is_gate_open(name)?)
    }

    pub fn set_gate_open(&mut self, name: &str, open: bool) -> Outcome {
        Ok(self.shared.borrow_mut().set_gate_open(name, open)?)
    }

    pub fn add_link(&mut self, options: &str) -> Outcome<usize> {
        let mut navmesh = self.shared.borrow_mut();
        let link = read::<LinkOptions>(options)?.link(Terms::new(&navmesh, axes_of(&navmesh)))?;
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
