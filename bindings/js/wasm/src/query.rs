//! A navmesh with the settings of its questions.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use waymesh::glam::vec3;
use waymesh::query::{Extents, Filter, NavMesh, PolygonId, Query, QueryError, RayEnd, Spot, Wall};
use waymesh::{Layer, Vec3};

use crate::arguments::{Outcome, flat, layer, points, read, write};
use crate::filter::{FilterOptions, QualityName};
use crate::navmesh::{NavMeshHandle, Shared};
use crate::path::{self, LATEST};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct QueryOptions {
    radius: Option<f32>,
    height: Option<f32>,
    filter: Option<FilterOptions>,
    #[serde(default)]
    quality: QualityName,
    snap_across: Option<f32>,
    snap_up: Option<f32>,
    layer: Option<String>,
    #[serde(default)]
    on_ground: bool,
}

struct QuerySettings {
    navmesh: Shared,
    options: QueryOptions,
    filter: Option<Filter>,
    layer: Option<Layer>,
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct QueryHandle(Rc<QuerySettings>);

#[wasm_bindgen]
impl NavMeshHandle {
    pub fn query(&self, options: &str) -> Outcome<QueryHandle> {
        let (options, navmesh) = (read::<QueryOptions>(options)?, self.shared.borrow());
        let filter = options.filter.as_ref().map(|filter| filter.on(&navmesh)).transpose()?;
        let layer = layer(navmesh.layers(), options.layer.as_deref())?;
        navmesh.query().set_size(options.radius, options.height)?;
        Ok(QueryHandle(Rc::new(QuerySettings { navmesh: self.shared.clone(), options, filter, layer })))
    }
}

impl QuerySettings {
    #[inline(never)]
    fn query<'a>(&'a self, navmesh: &'a NavMesh) -> Outcome<Query<'a>> {
        let (mut query, options) = (navmesh.query(), &self.options);
        if let Some(filter) = &self.filter {
            query.set_filter(filter);
        }
        query
            .set_quality(options.quality.into())
            .set_layer(self.layer)
            .set_size(options.radius, options.height)?;
        let Extents { across, up } = query.extents();
        query.set_extents(Extents {
            across: options.snap_across.unwrap_or(across),
            up: options.snap_up.unwrap_or(up),
        });
        Ok(query)
    }
}

impl QueryHandle {
    pub(crate) fn ask<T>(&self, question: impl FnOnce(&mut Query) -> Outcome<T>) -> Outcome<T> {
        question(&mut self.0.query(&self.0.navmesh.borrow())?)
    }
}

#[wasm_bindgen]
impl QueryHandle {
    /// Makes it the latest path. False if an end has no ground near it.
    pub fn path(&self, x: f32, y: f32, z: f32, to_x: f32, to_y: f32, to_z: f32) -> Outcome<bool> {
        let (start, goal) = (vec3(x, y, z), vec3(to_x, to_y, to_z));
        self.ask(|query| {
            Ok(on_mesh(LATEST.with_borrow_mut(|path| query.path_into(start, goal, path)))?.is_some())
        })
    }

    /// Likewise, and gives the goal's number.
    pub fn path_to_nearest(&self, x: f32, y: f32, z: f32, goals: &[f32]) -> Outcome<Option<usize>> {
        let goals = points(goals)?;
        self.ask(|query| {
            on_mesh(LATEST.with_borrow_mut(|path| query.path_to_nearest_into(vec3(x, y, z), &goals, path)))
        })
    }

    pub fn path_points(&self) -> Outcome<Vec<f32>> {
        path::points(&self.0.navmesh.borrow(), self.0.options.on_ground)
    }

    pub fn path_crossings(&self) -> Outcome<String> {
        path::crossings(&self.0.navmesh.borrow())
    }

    pub fn can_reach(&self, x: f32, y: f32, z: f32, to_x: f32, to_y: f32, to_z: f32) -> Outcome<bool> {
        self.ask(|query| Ok(on_mesh(query.can_reach(vec3(x, y, z), vec3(to_x, to_y, to_z)))? == Some(true)))
    }

    pub fn distances(&self, x: f32, y: f32, z: f32, goals: &[f32], limit: f32) -> Outcome<Vec<f32>> {
        self.ask(|query| Ok(query.distances(vec3(x, y, z), &points(goals)?, limit)?.into()))
    }

    pub fn nearest(&self, x: f32, y: f32, z: f32) -> Outcome<Option<Vec<f32>>> {
        self.ask(|query| Ok(on_mesh(query.nearest(vec3(x, y, z)))?.map(position)))
    }

    pub fn height_at(&self, x: f32, y: f32, z: f32) -> Outcome<Option<f32>> {
        self.ask(|query| on_mesh(query.height_at(vec3(x, y, z))))
    }

    /// Where it stops, its share of the way, whether it is clear, and the normal of any wall.
    pub fn raycast(&self, x: f32, y: f32, z: f32, to_x: f32, to_y: f32, to_z: f32) -> Outcome<Vec<f32>> {
        let ray = self.ask(|query| Ok(query.raycast(vec3(x, y, z), vec3(to_x, to_y, to_z))?))?;
        let mut numbers = position(ray.stop);
        numbers.extend([ray.share, ray.is_clear().into()]);
        if let RayEnd::Wall { normal } = ray.end {
            numbers.extend(normal.to_array());
        }
        Ok(numbers)
    }

    pub fn move_along(&self, x: f32, y: f32, z: f32, to_x: f32, to_y: f32, to_z: f32) -> Outcome<Vec<f32>> {
        self.ask(|query| Ok(position(query.move_along(vec3(x, y, z), vec3(to_x, to_y, to_z))?)))
    }

    pub fn random_point(&self, seed: u32) -> Outcome<Option<Vec<f32>>> {
        self.ask(|query| Ok(query.random_point(seed.into()).map(position)))
    }

    pub fn random_point_near(&self, x: f32, y: f32, z: f32, radius: f32, seed: u32) -> Outcome<Vec<f32>> {
        self.ask(|query| Ok(position(query.random_point_near(vec3(x, y, z), radius, seed.into())?)))
    }

    /// Its ends and its normal, then its nearest point and the distance to that.
    pub fn nearest_wall(&self, x: f32, y: f32, z: f32, radius: f32) -> Outcome<Option<Vec<f32>>> {
        let found = self.ask(|query| Ok(query.nearest_wall(vec3(x, y, z), radius)?))?;
        Ok(found.map(|it| [flat(of_wall(&it.wall)), position(it.spot), vec![it.distance]].concat()))
    }

    /// The ends and the normal of each.
    pub fn walls_near(&self, x: f32, y: f32, z: f32, radius: f32) -> Outcome<Vec<f32>> {
        self.ask(|query| Ok(flat(query.walls_near(vec3(x, y, z), radius)?.iter().flat_map(of_wall))))
    }

    pub fn polygons_in_box(
        &self,
        x: f32,
        y: f32,
        z: f32,
        to_x: f32,
        to_y: f32,
        to_z: f32,
    ) -> Outcome<String> {
        self.ask(|query| {
            polygons(query.navmesh(), query.polygons_in_box(vec3(x, y, z), vec3(to_x, to_y, to_z))?, &[])
        })
    }

    pub fn polygons_in_circle(&self, x: f32, y: f32, z: f32, radius: f32) -> Outcome<String> {
        self.ask(|query| polygons(query.navmesh(), query.polygons_in_circle(vec3(x, y, z), radius)?, &[]))
    }

    pub fn polygons_in_shape(&self, x: f32, y: f32, z: f32, shape: &[f32]) -> Outcome<String> {
        self.ask(|query| {
            polygons(query.navmesh(), query.polygons_in_shape(vec3(x, y, z), &points(shape)?)?, &[])
        })
    }

    pub fn reachable_within(&self, x: f32, y: f32, z: f32, cost: f32) -> Outcome<String> {
        self.ask(|query| {
            let reached = query.reachable_within(vec3(x, y, z), cost)?;
            let (ids, costs): (Vec<_>, Vec<_>) = reached.iter().map(|it| (it.polygon, it.cost)).unzip();
            polygons(query.navmesh(), &ids, &costs)
        })
    }
}

/// `None` if a point has no ground near it.
pub fn on_mesh<T>(answer: Result<T, QueryError>) -> Outcome<Option<T>> {
    match answer {
        Err(QueryError::OffMesh { .. }) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

pub fn position(spot: Spot) -> Vec<f32> {
    spot.position().to_array().into()
}

fn of_wall(wall: &Wall) -> [Vec3; 3] {
    [wall.ends[0], wall.ends[1], wall.normal]
}

#[derive(Serialize)]
struct PolygonReport {
    corners: Vec<[f32; 3]>,
    area: String,
    island: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f32>,
}

fn polygons(navmesh: &NavMesh, ids: &[PolygonId], costs: &[f32]) -> Outcome<String> {
    let report = |(number, &id): (usize, &PolygonId)| {
        let (polygon, cost) = (navmesh.polygon(id)?, costs.get(number).copied());
        let (corners, area) =
            (polygon.corners().map(Into::into).collect(), navmesh.areas().label(polygon.area()));
        Ok(PolygonReport { corners, area, island: polygon.island().index(), cost })
    };
    write(&ids.iter().enumerate().map(report).collect::<Outcome<Vec<_>>>()?)
}
