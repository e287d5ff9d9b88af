//! Answers as plain data, with names for areas, and points in the caller's axes.

use serde::Serialize;
use waymesh_core::{Axes, Coordinates};
use waymesh_crowd::{Event, EventKind};
use waymesh_query::{Crossing, CrossingKind, NavMesh, PolygonId};

use crate::Outcome;

/// What a navmesh is for, and what it has.
#[derive(Serialize)]
pub struct NavMeshReport<'a> {
    radius: f32,
    height: f32,
    max_radius: f32,
    max_height: f32,
    dimensions: usize,
    polygon_count: usize,
    tile_count: usize,
    areas: Vec<(&'a str, f32)>,
    gates: Vec<(&'a str, bool)>,
}

impl<'a> NavMeshReport<'a> {
    /// That of `navmesh`.
    pub fn of(navmesh: &'a NavMesh) -> Self {
        Self {
            radius: navmesh.agent_type().radius,
            height: navmesh.agent_type().height,
            max_radius: navmesh.max_radius(),
            max_height: navmesh.max_height(),
            dimensions: navmesh.axes().dimensions(),
            polygon_count: navmesh.polygons().count(),
            tile_count: navmesh.layers().iter().map(|layer| navmesh.tiles_on(layer.0).count()).sum(),
            areas: navmesh.areas().iter().map(|(_, name, cost)| (name, cost)).collect(),
            gates: navmesh.gates().map(|(_, name, open)| (name, open)).collect(),
        }
    }
}

/// A link that is taken, or a step onto or off a moving surface.
#[derive(Serialize)]
pub struct CrossingReport {
    kind: &'static str,
    start: Coordinates,
    end: Coordinates,
    area: String,
    user_id: u64,
    is_ready: bool,
}

impl CrossingReport {
    /// As it is now.
    pub fn of(navmesh: &NavMesh, axes: Axes, crossing: &Crossing) -> Self {
        let user_id = if let CrossingKind::Link { user_id, .. } = crossing.kind { user_id } else { 0 };
        let [start, end] =
            [crossing.start, crossing.end].map(|spot| axes.to_level(navmesh.position_of(spot)));
        let (area, is_ready) = (navmesh.areas().label(crossing.area), navmesh.is_ready(crossing));
        Self { kind: crossing.kind.name(), start, end, area, user_id, is_ready }
    }
}

/// A polygon, with the cost of the way to it if that was asked for.
#[derive(Serialize)]
pub struct PolygonReport {
    corners: Vec<Coordinates>,
    area: String,
    island: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f32>,
}

impl PolygonReport {
    /// `costs` is empty, or has one for each.
    pub fn of_all(navmesh: &NavMesh, axes: Axes, ids: &[PolygonId], costs: &[f32]) -> Outcome<Vec<Self>> {
        let report = |(number, &id): (usize, &PolygonId)| {
            let (polygon, cost) = (navmesh.polygon(id)?, costs.get(number).copied());
            let corners = polygon.corners().map(|corner| axes.to_level(corner)).collect();
            Ok(Self {
                corners,
                area: navmesh.areas().label(polygon.area()),
                island: polygon.island().index(),
                cost,
            })
        };
        ids.iter().enumerate().map(report).collect()
    }
}

/// What has happened to an agent.
#[derive(Serialize)]
pub struct EventReport {
    /// The bits of its id, which may be too long for JavaScript's numbers.
    agent: String,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_id: Option<u64>,
}

impl EventReport {
    /// Those of a step.
    pub fn of_all(navmesh: &NavMesh, events: &[Event]) -> Vec<Self> {
        let report = |event: &Event| {
            let (area, user_id) = match event.kind {
                EventKind::LinkEntered { user_id, .. } | EventKind::LinkLeft { user_id, .. } => {
                    (None, Some(user_id))
                }
                EventKind::AreaEntered(area) | EventKind::AreaLeft(area) => {
                    (Some(navmesh.areas().label(area)), None)
                }
                _ => (None, None),
            };
            Self { agent: event.agent.to_bits().to_string(), kind: event.kind.name(), area, user_id }
        };
        events.iter().map(report).collect()
    }
}
