//! Allowing for teleporters, which make a way shorter than the straight line.
//!
//! A way either goes to the goal with no such link, or first to the entrance of one. So each that could
//! help becomes one more target, and an estimate is the least over them all.

use glam::DVec2;

use crate::filter::Ground;
use crate::ways::{Foot, Lane};

/// Past this many, the rest count as being everywhere.
const MOST_TARGETS: usize = 8;

/// A circle to head for, and the least distance that is left from there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target {
    pub center: DVec2,
    pub radius: f64,
    pub rest: f64,
}

impl Target {
    pub fn around(points: impl Iterator<Item = DVec2> + Clone) -> Self {
        let (low, high) = (points.clone().reduce(DVec2::min), points.clone().reduce(DVec2::max));
        let center = low.unwrap_or_default().midpoint(high.unwrap_or_default());
        Self { center, radius: points.map(|point| point.distance(center)).fold(0.0, f64::max), rest: 0.0 }
    }

    fn least_from(&self, other: &Self) -> f64 {
        (self.center.distance(other.center) - self.radius - other.radius).max(0.0) + self.rest
    }
}

#[derive(Clone, Copy, Debug)]
struct Warp {
    entrance: Target,
    exit: Target,
    length: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Warps {
    pub targets: Vec<Target>,
    waiting: Vec<Warp>,
}

impl Warps {
    /// Dijkstra's search back from the goal, over straight lines. Distances cost `rate`.
    pub fn aim_at(&mut self, ground: Ground<'_>, goal: Target, rate: f64) {
        self.targets.clear();
        if !ground.mesh.links.has_warps() {
            return;
        }
        self.gather(ground, rate);
        let mut latest = goal;
        while latest.radius.is_finite() {
            for warp in &mut self.waiting {
                warp.entrance.rest = warp.entrance.rest.min(warp.length + latest.least_from(&warp.exit));
            }
            let helps = |(_, Warp { entrance, .. }): &(usize, &Warp)| {
                entrance.rest < entrance.center.distance(goal.center) + entrance.radius - goal.radius
            };
            let helpers = self.waiting.iter().enumerate().filter(helps);
            let Some((best, _)) = helpers.min_by(|a, b| a.1.entrance.rest.total_cmp(&b.1.entrance.rest))
            else {
                return;
            };
            latest = self.waiting.swap_remove(best).entrance;
            if self.targets.len() == MOST_TARGETS {
                latest.radius = f64::INFINITY;
            }
            self.targets.push(latest);
        }
    }

    fn gather(&mut self, ground: Ground<'_>, rate: f64) {
        let mesh = ground.mesh;
        let in_world = |foot: Foot| mesh.plan_in_world(foot.polygon.slot, foot.at, foot.height);
        self.waiting.clear();
        for lanes in mesh.links.warps() {
            let Some(area_cost) = ground.area_cost(lanes[0].area) else { continue };
            let length = f64::from(lanes[0].length(mesh) * area_cost) / rate;
            let sides: [fn(&Lane) -> Foot; 2] = [|lane| lane.from, |lane| lane.to];
            let ends = sides.map(|side| Target::around(lanes.iter().map(side).map(in_world)));
            for way in 0..=usize::from(lanes[0].is_two_way) {
                self.waiting.push(Warp {
                    entrance: Target { rest: f64::INFINITY, ..ends[way] },
                    exit: ends[1 - way],
                    length,
                });
            }
        }
    }
}
