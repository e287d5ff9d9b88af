//! One path from beginning to end, in as many slices as the caller likes.

use super::fast::FastSearch;
use super::{Aim, Trail};
use crate::filter::Ground;
use crate::path::Puller;
use crate::query::nearest_where;
use crate::{Extents, Path, PathStatus, Spot};

#[derive(Debug, Default)]
pub(crate) struct Planner {
    aim: Aim,
    trail: Trail,
    fast: FastSearch,
    puller: Puller,
}

impl Planner {
    pub fn plan(&mut self, ground: Ground<'_>, start: Spot, goal: Spot, path: &mut Path) {
        let (mesh, island) = (ground.mesh, ground.mesh.island(start.key()));
        let anywhere = Extents { across: f32::INFINITY, up: f32::INFINITY };
        let mut end = goal;
        if mesh.island(goal.key()) != island {
            let admits = |key| mesh.island(key) == island && ground.admits(key);
            end = nearest_where(mesh, goal.position(), anywhere, admits).unwrap_or(start);
        }
        if !self.search(ground, start, end) {
            let mut nearest = crate::query::Nearest::new(mesh, goal.position(), anywhere);
            self.trail.steps.iter().for_each(|step| _ = nearest.offer(step.polygon));
            end = nearest.spot.unwrap_or(start);
            self.search(ground, start, end);
        }
        let status = if end == goal { PathStatus::Complete } else { PathStatus::Partial };
        self.puller.follow(ground, &self.trail, self.trail.arrival.step);
        self.puller.write(ground, [start, end], status, path);
    }

    fn search(&mut self, ground: Ground<'_>, start: Spot, goal: Spot) -> bool {
        self.aim.goals.clear();
        self.aim.goals.push((goal, 0));
        self.aim.settle(ground);
        self.fast.begin(ground, start, &mut self.trail);
        while self.fast.step(ground, &self.aim, &mut self.trail) {}
        self.trail.arrival.cost.is_finite()
    }
}
