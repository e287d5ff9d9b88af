//! One corridor for several walkers.

use glam::Vec3;

use super::Corridor;
use crate::path::Refraction;
use crate::{Crossing, PolygonId, Query, Ray, Spot};

impl Corridor {
    /// A copy for a walker at `spot`, who joins it by walking straight to `point`. `None` if that line is not clear,
    /// does not end on the present leg, or has ground that is dearer than its end.
    pub fn joined_by_sight(&self, spot: Spot, point: Vec3, query: &mut Query) -> Option<Self> {
        let stop = query.raycast(spot, point).ok().filter(Ray::is_clear)?.stop;
        let (view, crossed) = (query.view, query.crossed());
        let is_no_dearer = |polygon: &PolygonId| view.cost(polygon.key) <= view.cost(stop.key());
        let joins = self.polygons.range(..self.leg_length()).any(|&polygon| polygon == stop.polygon);
        let mut joined = (joins && crossed.iter().all(is_no_dearer)).then(|| self.joined_at(stop))??;
        joined.splice(crossed.iter().copied());
        Some(Self { position: spot, ..joined })
    }

    /// This corridor and then `next`, if that starts on the polygon where this ends.
    pub fn followed_by(&self, next: &Self) -> Option<Self> {
        (self.end.polygon == next.position.polygon).then_some(())?;
        let mut whole = Self { position: self.position, ..next.clone() };
        if self.crossings.is_empty() && self.refractions.is_empty() {
            whole.splice(self.polygons());
            return Some(whole);
        }
        let added = next.polygons.len() - 1;
        self.polygons().rev().skip(1).for_each(|polygon| whole.polygons.push_front(polygon));
        for &crossing in self.crossings.iter().rev() {
            whole
                .crossings
                .push_front(Crossing { polygons_after: crossing.polygons_after + added, ..crossing });
        }
        for &it in self.refractions.iter().rev() {
            whole.refractions.push_front(Refraction { polygons_after: it.polygons_after + added, ..it });
        }
        Some(whole)
    }

    /// A copy from `spot` onwards, if that is on one of its polygons.
    pub fn joined_at(&self, spot: Spot) -> Option<Self> {
        let first = self.polygons().position(|polygon| polygon == spot.polygon)?;
        let ahead = self.crossings().filter(|crossing| crossing.polygons_after < self.polygons.len() - first);
        let polygons = self.polygons.range(first..).copied().collect();
        let refractions =
            self.refractions.iter().filter(|it| it.polygons_after < self.polygons.len() - first).copied();
        Some(Self {
            polygons,
            crossings: ahead.collect(),
            refractions: refractions.collect(),
            position: spot,
            ..*self
        })
    }
}
