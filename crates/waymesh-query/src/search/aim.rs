//! What a search is looking for, and how far off that must be.

use glam::DVec2;

use crate::filter::Ground;
use crate::guide::Bearing;
use crate::mesh::Key;
use crate::{Quality, Spot};

#[derive(Debug, Default)]
pub(crate) struct Aim {
    /// In order of polygon, each with its number in the caller's list.
    pub goals: Vec<(Spot, usize)>,
    /// A circle that holds the goals.
    pub center: DVec2,
    pub radius: f64,
    /// The lowest cost of a unit of distance.
    pub cheapest: f64,
    /// Whether all ground costs that.
    pub uniform: bool,
    pub bearing: Bearing,
}

impl Aim {
    /// Works out the rest from `goals`.
    pub fn settle(&mut self, ground: Ground<'_>, quality: Quality) {
        self.goals.sort_unstable_by_key(|goal| (goal.0.key(), goal.1));
        let points = self.goals.iter().map(|goal| goal.0.plan);
        let (low, high) = (points.clone().reduce(DVec2::min), points.clone().reduce(DVec2::max));
        self.center = low.unwrap_or_default().midpoint(high.unwrap_or_default());
        self.radius = points.map(|point| point.distance(self.center)).fold(0.0, f64::max);
        let (cheapest, uniform) = ground.cheapest();
        (self.cheapest, self.uniform) = (cheapest.into(), uniform);
        self.bearing = Bearing::new(ground.mesh, self.goals.iter().map(|goal| goal.0), quality);
    }

    /// The goals on `polygon`, each with its place in `goals`.
    #[inline]
    pub fn goals_on(&self, polygon: Key) -> impl Iterator<Item = (usize, DVec2)> {
        let first = self.goals.partition_point(|goal| goal.0.key() < polygon);
        let here = self.goals[first..].iter().take_while(move |goal| goal.0.key() == polygon);
        (first..).zip(here.map(|goal| goal.0.plan))
    }

    /// Whether `polygon` is a dead end with no goal on it. Under a filter none is skipped, since the
    /// search may fail, and a partial path may then end there.
    #[inline]
    pub fn can_skip(&self, ground: Ground<'_>, polygon: Key) -> bool {
        let is_dead_end = ground.mesh.tile(polygon.slot).portal_range(polygon.index).len() == 1;
        is_dead_end && ground.admits_all && self.goals_on(polygon).next().is_none()
    }

    /// A distance that the way from `point` to any goal is not below.
    #[inline]
    pub fn straight(&self, point: DVec2) -> f64 {
        (point.distance(self.center) - self.radius).max(0.0)
    }
}
