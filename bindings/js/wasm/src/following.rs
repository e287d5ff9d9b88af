//! Paths that are found or walked over many frames.

use wasm_bindgen::prelude::*;
use waymesh::query::{Corridor, PathSearch, PathStatus, Progress};
use waymesh::script::{CrossingReport, on_mesh};

use crate::arguments::{Outcome, flat, point, write};
use crate::path::LATEST;
use crate::query::{QueryHandle, position};

#[wasm_bindgen]
pub struct SearchHandle(PathSearch);

#[wasm_bindgen]
pub struct CorridorHandle {
    query: QueryHandle,
    corridor: Corridor,
}

#[wasm_bindgen]
impl QueryHandle {
    /// `None` if an end has no ground near it.
    pub fn search(
        &self,
        x: f32,
        y: f32,
        z: Option<f32>,
        to_x: f32,
        to_y: f32,
        to_z: Option<f32>,
    ) -> Outcome<Option<SearchHandle>> {
        let mut search = PathSearch::default();
        let begun = self.ask(|query, axes| {
            on_mesh(search.begin(query, point(axes, x, y, z)?, point(axes, to_x, to_y, to_z)?))
        })?;
        Ok(begun.map(|()| SearchHandle(search)))
    }

    pub fn corridor(&self, x: f32, y: f32, z: Option<f32>) -> Outcome<CorridorHandle> {
        let corridor = self.ask(|query, axes| Ok(Corridor::new(query.nearest(point(axes, x, y, z)?)?)))?;
        Ok(CorridorHandle { query: self.clone(), corridor })
    }
}

#[wasm_bindgen]
impl SearchHandle {
    /// Whether it is done. Its path is then the latest.
    pub fn advance(&mut self, budget: usize) -> bool {
        let Progress::Done(path) = self.0.advance(budget) else { return false };
        LATEST.with_borrow_mut(|latest| latest.clone_from(path));
        true
    }
}

#[wasm_bindgen]
impl CorridorHandle {
    pub fn position(&self) -> Outcome<Vec<f32>> {
        self.query.ask(|query, axes| Ok(flat(axes, &[query.navmesh().position_of(self.corridor.position())])))
    }

    pub fn is_complete(&self) -> bool {
        self.corridor.status() == PathStatus::Complete
    }

    pub fn plan(&mut self, x: f32, y: f32, z: Option<f32>) -> Outcome {
        self.query.ask(|query, axes| Ok(self.corridor.plan(query, point(axes, x, y, z)?)?))
    }

    pub fn corners(&mut self, most: usize) -> Outcome<Vec<f32>> {
        self.query.ask(|query, axes| Ok(flat(axes, self.corridor.corners(query, most)?)))
    }

    pub fn move_to(&mut self, x: f32, y: f32, z: Option<f32>) -> Outcome<Vec<f32>> {
        self.query.ask(|query, axes| Ok(position(axes, self.corridor.move_to(query, point(axes, x, y, z)?)?)))
    }

    pub fn move_goal(&mut self, x: f32, y: f32, z: Option<f32>) -> Outcome<Vec<f32>> {
        self.query
            .ask(|query, axes| Ok(position(axes, self.corridor.move_goal(query, point(axes, x, y, z)?)?)))
    }

    pub fn shorten(&mut self) -> Outcome<bool> {
        self.query.ask(|query, _| Ok(self.corridor.shorten(query)?))
    }

    pub fn next_crossing(&self) -> Outcome<String> {
        self.query.ask(|query, axes| {
            write(&self.corridor.next_crossing().map(|it| CrossingReport::of(query.navmesh(), axes, &it)))
        })
    }

    pub fn cross(&mut self) -> Outcome<Vec<f32>> {
        self.query.ask(|query, axes| Ok(position(axes, self.corridor.cross(query)?)))
    }
}
