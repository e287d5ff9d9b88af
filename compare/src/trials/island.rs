//! The largest island of a navmesh, on which all trips start and end.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use glam::{Vec3, Vec3Swizzles};
use waymesh::query::{Island, NavMesh, Polygon};

pub struct MainIsland<'a> {
    navmesh: &'a NavMesh,
    island: Island,
}

impl<'a> MainIsland<'a> {
    pub fn of(navmesh: &'a NavMesh) -> Result<Self> {
        let mut areas = BTreeMap::<_, f64>::new();
        navmesh.polygons().for_each(|it| *areas.entry(it.island()).or_default() += area_of([it]));
        let largest = areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).context("nothing is walkable")?;
        Ok(Self { navmesh, island: largest.0 })
    }

    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'a>> {
        self.navmesh.polygons().filter(|polygon| polygon.island() == self.island)
    }

    /// Starts and goals, evenly spread and the same in every run.
    pub fn trips(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let mut query = self.navmesh.query();
        let mut points = (0..).filter_map(move |seed| {
            let spot = query.random_point(seed)?;
            (self.navmesh.polygon(spot.polygon()).ok()?.island() == self.island).then(|| spot.position())
        });
        std::iter::from_fn(move || Some([points.next()?, points.next()?]))
    }
}

/// In plan view.
pub fn area_of<'a>(polygons: impl IntoIterator<Item = Polygon<'a>>) -> f64 {
    polygons.into_iter().map(|polygon| f64::from(polygon.size())).sum()
}

/// In plan view.
pub fn length_of(corners: &[Vec3]) -> f64 {
    corners.windows(2).map(|leg| f64::from(leg[0].xz().distance(leg[1].xz()))).sum()
}
