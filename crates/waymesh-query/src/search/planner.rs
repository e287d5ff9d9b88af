//! One path from beginning to end, in as many slices as the caller likes.

use glam::Vec3;

use super::fast::FastSearch;
use super::warps::Target;
use super::{Aim, Arrival, ExactSearch, Flood, SampledSearch, Trail};
use crate::filter::Ground;
use crate::guide::Bearing;
use crate::path::Puller;
use crate::plan::plan;
use crate::query::{Nearest, nearest_where};
use crate::ways::Reach;
use crate::{Extents, Path, PathStatus, Quality, Spot};

const ANYWHERE: Extents = Extents { across: f32::INFINITY, up: f32::INFINITY };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    /// The straight line is clear and on the cheapest ground, so there is nothing to search.
    Straight,
    Fast,
    Exact,
    Sampled,
}

#[derive(Clone, Copy, Debug)]
struct Journey {
    start: Spot,
    /// The goal that a partial path heads for, and its number in the caller's list.
    wish: (Spot, usize),
    quality: Quality,
    method: Method,
    status: PathStatus,
}

#[derive(Debug, Default)]
pub(crate) struct Planner {
    journey: Option<Journey>,
    aim: Aim,
    trail: Trail,
    fast: FastSearch,
    pub flood: Flood,
    pub exact: ExactSearch,
    pub sampled: SampledSearch,
    puller: Puller,
    reach: Reach,
    /// The steps taken since the journey began.
    pub work: usize,
}

impl Planner {
    /// Sets out for the nearest of `goals`. With none, there is no journey.
    pub fn begin(&mut self, ground: Ground<'_>, quality: Quality, start: Spot, goals: &[(Spot, usize)]) {
        (self.journey, self.work) = (None, 0);
        self.aim.goals.clear();
        self.aim.goals.extend(goals);
        let apart = |goal: &(Spot, usize)| goal.0.position().distance_squared(start.position());
        let Some(&wish) = self.aim.goals.iter().min_by(|a, b| apart(a).total_cmp(&apart(b))) else { return };
        let mut journey =
            Journey { start, wish, quality, method: Method::Fast, status: PathStatus::Complete };
        let (mesh, island) = (ground.mesh, ground.mesh.island(start.key()));
        if self.aim.goals.iter().any(|goal| mesh.island(goal.0.key()) != island) {
            self.reach.spread(mesh, island, ground.filter.mask());
            self.aim.goals.retain(|goal| self.reach.has(mesh.island(goal.0.key())));
        }
        if self.aim.goals.is_empty() {
            self.settle_for(nearest_in_reach(ground, &self.reach, wish.0.position()), &mut journey);
        }
        self.set_out(ground, journey);
    }

    /// Takes up to `budget` steps. Once the search is over, this writes the path and gives the number
    /// of the goal that it leads to.
    pub fn advance(&mut self, ground: Ground<'_>, budget: usize, path: &mut Path) -> Option<usize> {
        let limit = self.work.saturating_add(budget);
        loop {
            let journey = self.journey?;
            if !self.search(ground, journey.method, limit) {
                return None;
            }
            if self.trail.arrival.cost.is_finite() {
                let (end, number) = self.aim.goals[self.trail.arrival.goal];
                let goal = if journey.status == PathStatus::Complete { end } else { journey.wish.0 };
                self.puller.write(ground, &self.trail, [journey.start, end], goal, path);
                self.journey = None;
                return Some(number);
            }
            self.fall_back(ground, journey);
        }
    }

    /// Whether the search came to its end before the work reached `limit`.
    fn search(&mut self, ground: Ground<'_>, method: Method, limit: usize) -> bool {
        let Self { aim, trail, work, .. } = self;
        match method {
            Method::Straight => true,
            Method::Fast => run(work, limit, || self.fast.step(ground, aim, trail)),
            Method::Exact => run(work, limit, || self.exact.step(ground, aim, trail)),
            Method::Sampled => run(work, limit, || self.sampled.step(ground, aim, trail)),
        }
    }

    fn set_out(&mut self, ground: Ground<'_>, journey: Journey) {
        self.aim.settle(ground);
        let method = match journey.quality {
            _ if self.goes_straight(ground, journey.start) => Method::Straight,
            Quality::Fast => Method::Fast,
            Quality::Shortest if self.aim.uniform => Method::Exact,
            Quality::Shortest => Method::Sampled,
        };
        if method != Method::Straight {
            self.aim.bearing =
                Bearing::new(ground.mesh, self.aim.goals.iter().map(|goal| goal.0), journey.quality);
        }
        self.start_search(ground, Journey { method, ..journey });
    }

    /// If so, the line's polygons become the trail.
    fn goes_straight(&mut self, ground: Ground<'_>, start: Spot) -> bool {
        let [(goal, _)] = self.aim.goals[..] else { return false };
        let (mesh, slot) = (ground.mesh, start.key().slot);
        let beats_it = |warp: Target| {
            warp.rest + (warp.center.distance(start.plan) - warp.radius).max(0.0)
                < start.plan.distance(goal.plan)
        };
        if self.aim.warps_in(mesh, slot).any(beats_it) || mesh.carrier(slot) != mesh.carrier(goal.key().slot)
        {
            return false;
        }
        let Some(step) = self.flood.straight_to(ground, start, (goal.key(), goal.plan), self.aim.cheapest)
        else {
            return false;
        };
        self.trail.clear();
        self.trail.steps.extend_from_slice(&self.flood.trail.steps);
        self.trail.arrival = Arrival { step, goal: 0, cost: start.plan.distance(goal.plan) };
        true
    }

    fn start_search(&mut self, ground: Ground<'_>, journey: Journey) {
        let Journey { start, wish, method, .. } = journey;
        if method != Method::Straight {
            self.trail.clear();
        }
        match method {
            Method::Straight => {}
            Method::Fast => self.fast.begin(ground, &self.aim, start, &mut self.trail),
            Method::Exact => self.exact.begin(ground, start),
            Method::Sampled => {
                self.sampled.begin(ground, start, plan(start.position()).distance(plan(wish.0.position())))
            }
        }
        self.journey = Some(journey);
    }

    /// The filter has cut the goals off. Only the fast search is sure to have entered every polygon
    /// that can be reached, so it has the last word on that, and on which of them is nearest.
    fn fall_back(&mut self, ground: Ground<'_>, mut journey: Journey) {
        if journey.method != Method::Fast {
            return self.start_search(ground, Journey { method: Method::Fast, ..journey });
        }
        let mut nearest = Nearest::new(ground.mesh, journey.wish.0.position(), ANYWHERE);
        for step in &self.trail.steps {
            nearest.offer(step.polygon);
        }
        // A rule that keeps changing its mind must not keep us going round.
        let is_new = |spot: &Spot| self.aim.goals.iter().all(|goal| goal.0 != *spot);
        self.settle_for(nearest.spot.filter(is_new), &mut journey);
        self.set_out(ground, journey);
    }

    fn settle_for(&mut self, end: Option<Spot>, journey: &mut Journey) {
        journey.status = PathStatus::Partial;
        self.aim.goals.clear();
        self.aim.goals.push((end.unwrap_or(journey.start), journey.wish.1));
    }
}

/// Whether `step` came to its end before `work` reached `limit`.
#[inline(never)]
fn run(work: &mut usize, limit: usize, mut step: impl FnMut() -> bool) -> bool {
    (*work..limit).any(|_| {
        *work += 1;
        !step()
    })
}

/// Looks in ever wider circles, since the islands usually come near.
fn nearest_in_reach(ground: Ground<'_>, reach: &Reach, point: Vec3) -> Option<Spot> {
    let mesh = ground.mesh;
    let has_any = |slot| {
        (0..mesh.tile(slot).shape.part_count as u32).any(|part| reach.has(mesh.islands().of_part(slot, part)))
    };
    let within = |across: f32| {
        let admits = |polygon| reach.has(mesh.island(polygon)) && ground.admits(polygon);
        let found = nearest_where(mesh, point, Extents { across, ..ANYWHERE }, has_any, admits);
        found.filter(|spot| spot.position().distance(point) <= across)
    };
    [32.0, 256.0, f32::INFINITY].into_iter().find_map(|cells| within(cells * mesh.agent_type().cell_size))
}
