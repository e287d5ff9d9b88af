//! A navmesh with the settings of its questions.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use waymesh::query::{NavMesh, PolygonId, Query, RayEnd, Spot, Wall};
use waymesh::script::{self, PolygonReport, QuerySettings, on_mesh};
use waymesh::{Axes, Vec3};

use crate::arguments::{Exception, Outcome, axes_of, flat, point, points, read, write};
use crate::navmesh::{NavMeshHandle, Shared};
use crate::path::{self, LATEST};

#[wasm_bindgen]
#[derive(Clone)]
pub struct QueryHandle {
    navmesh: Shared,
    settings: Rc<QuerySettings>,
}

#[wasm_bindgen]
impl NavMeshHandle {
    pub fn query(&self, options: &str) -> Outcome<QueryHandle> {
        let settings = Rc::new(QuerySettings::new(read(options)?, &self.shared.borrow())?);
        Ok(QueryHandle { navmesh: self.shared.clone(), settings })
    }
}

impl QueryHandle {
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&mut Query, Axes) -> script::Outcome<T>) -> Outcome<T> {
        let navmesh = self.navmesh.borrow();
        let axes = axes_of(&navmesh);
        question(&mut self.settings.query(&navmesh)?, axes).map_err(Exception::in_axes(axes))
    }
}

#[wasm_bindgen]
impl QueryHandle {
    /// Makes it the latest path. False if an end has no ground near it.
    pub fn path(
        &self,
        x: f32,
        y: f32,
        z: Option<f32>,
        to_x: f32,
        to_y: f32,
        to_z: Option<f32>,
    ) -> Outcome<bool> {
        self.ask(|query, axes| {
            let (start, goal) = (point(axes, x, y, z)?, point(axes, to_x, to_y, to_z)?);
            Ok(on_mesh(LATEST.with_borrow_mut(|path| query.path_into(start, goal, path)))?.is_some())
        })
    }

    /// Likewise, and gives the goal's number.
    pub fn path_to_nearest(&self, x: f32, y: f32, z: Option<f32>, goals: &[f32]) -> Outcome<Option<usize>> {
        self.ask(|query, axes| {
            let (start, goals) = (point(axes, x, y, z)?, points(axes, goals)?);
            on_mesh(LATEST.with_borrow_mut(|path| query.path_to_nearest_into(start, &goals, path)))
        })
    }

    pub fn path_points(&self) -> Outcome<Vec<f32>> {
        let navmesh = self.navmesh.borrow();
        Ok(path::points(&navmesh, axes_of(&navmesh), self.settings.options.on_ground)?)
    }

    pub fn path_crossings(&self) -> Outcome<String> {
        self.ask(|query, axes| path::crossings(query.navmesh(), axes))
    }

    pub fn can_reach(
        &self,
        x: f32,
        y: f32,
        z: Option<f32>,
        to_x: f32,
        to_y: f32,
        to_z: Option<f32>,
    ) -> Outcome<bool> {
        self.ask(|query, axes| {
            Ok(on_mesh(query.can_reach(point(axes, x, y, z)?, point(axes, to_x, to_y, to_z)?))? == Some(true))
        })
    }

    pub fn distances(&self, x: f32, y: f32, z: Option<f32>, goals: &[f32], limit: f32) -> Outcome<Vec<f32>> {
        self.ask(|query, axes| {
            Ok(query.distances(point(axes, x, y, z)?, &points(axes, goals)?, limit)?.into())
        })
    }

    pub fn nearest(&self, x: f32, y: f32, z: Option<f32>) -> Outcome<Option<Vec<f32>>> {
        self.ask(|query, axes| {
            Ok(on_mesh(query.nearest(point(axes, x, y, z)?))?.map(|spot| position(axes, spot)))
        })
    }

    pub fn height_at(&self, x: f32, y: f32, z: Option<f32>) -> Outcome<Option<f32>> {
        self.ask(|query, axes| on_mesh(query.height_at(point(axes, x, y, z)?)))
    }

    /// Its share of the way, whether it is clear, where it stops, and the normal of any wall.
    pub fn raycast(
        &self,
        x: f32,
        y: f32,
        z: Option<f32>,
        to_x: f32,
        to_y: f32,
        to_z: Option<f32>,
    ) -> Outcome<Vec<f32>> {
        self.ask(|query, axes| {
            let ray = query.raycast(point(axes, x, y, z)?, point(axes, to_x, to_y, to_z)?)?;
            let mut numbers = vec![ray.share, ray.is_clear().into()];
            numbers.extend(axes.to_level(ray.stop.position()));
            if let RayEnd::Wall { normal } = ray.end {
                numbers.extend(axes.to_level(normal));
            }
            Ok(numbers)
        })
    }

    pub fn move_along(
        &self,
        x: f32,
        y: f32,
        z: Option<f32>,
        to_x: f32,
        to_y: f32,
        to_z: Option<f32>,
    ) -> Outcome<Vec<f32>> {
        self.ask(|query, axes| {
            Ok(position(axes, query.move_along(point(axes, x, y, z)?, point(axes, to_x, to_y, to_z)?)?))
        })
    }

    pub fn random_point(&self, seed: u32) -> Outcome<Option<Vec<f32>>> {
        self.ask(|query, axes| Ok(query.random_point(seed.into()).map(|spot| position(axes, spot))))
    }

    pub fn random_point_near(
        &self,
        x: f32,
        y: f32,
        z: Option<f32>,
        radius: f32,
        seed: u32,
    ) -> Outcome<Vec<f32>> {
        self.ask(|query, axes| {
            Ok(position(axes, query.random_point_near(point(axes, x, y, z)?, radius, seed.into())?))
        })
    }

    /// Its ends and its normal, then its nearest point and the distance to that.
    pub fn nearest_wall(&self, x: f32, y: f32, z: Option<f32>, radius: f32) -> Outcome<Option<Vec<f32>>> {
        self.ask(|query, axes| {
            let found = query.nearest_wall(point(axes, x, y, z)?, radius)?;
            Ok(found.map(|it| {
                [flat(axes, &of_wall(&it.wall)), position(axes, it.spot), vec![it.distance]].concat()
            }))
        })
    }

    /// The ends and the normal of each.
    pub fn walls_near(&self, x: f32, y: f32, z: Option<f32>, radius: f32) -> Outcome<Vec<f32>> {
        self.ask(|query, axes| {
            Ok(flat(
                axes,
                &Vec::from_iter(query.walls_near(point(axes, x, y, z)?, radius)?.iter().flat_map(of_wall)),
            ))
        })
    }

    pub fn polygons_in_box(
        &self,
        x: f32,
        y: f32,
        z: Option<f32>,
        to_x: f32,
        to_y: f32,
        to_z: Option<f32>,
    ) -> Outcome<String> {
        self.ask(|query, axes| {
            polygons(
                query.navmesh(),
                axes,
                query.polygons_in_box(point(axes, x, y, z)?, point(axes, to_x, to_y, to_z)?)?,
                &[],
            )
        })
    }

    pub fn polygons_in_circle(&self, x: f32, y: f32, z: Option<f32>, radius: f32) -> Outcome<String> {
        self.ask(|query, axes| {
            polygons(query.navmesh(), axes, query.polygons_in_circle(point(axes, x, y, z)?, radius)?, &[])
        })
    }

    pub fn polygons_in_shape(&self, x: f32, y: f32, z: Option<f32>, shape: &[f32]) -> Outcome<String> {
        self.ask(|query, axes| {
            polygons(
                query.navmesh(),
                axes,
                query.polygons_in_shape(point(axes, x, y, z)?, &points(axes, shape)?)?,
                &[],
            )
        })
    }

    pub fn reachable_within(&self, x: f32, y: f32, z: Option<f32>, cost: f32) -> Outcome<String> {
        self.ask(|query, axes| {
            let reached = query.reachable_within(point(axes, x, y, z)?, cost)?;
            let (ids, costs): (Vec<_>, Vec<_>) = reached.iter().map(|it| (it.polygon, it.cost)).unzip();
            polygons(query.navmesh(), axes, &ids, &costs)
        })
    }
}

pub fn position(axes: Axes, spot: Spot) -> Vec<f32> {
    flat(axes, &[spot.position()])
}

fn of_wall(wall: &Wall) -> [Vec3; 3] {
    [wall.ends[0], wall.ends[1], wall.normal]
}

fn polygons(navmesh: &NavMesh, axes: Axes, ids: &[PolygonId], costs: &[f32]) -> script::Outcome<String> {
    write(&PolygonReport::of_all(navmesh, axes, ids, costs)?)
}
