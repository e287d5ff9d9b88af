//! The goals of a search, and the Euclidean heuristic.

use glam::{DVec2, Vec3Swizzles};
use waymesh_core::sort::StableSort;

use super::teleporters::{GoalDisc, Teleporters};
use crate::filter::FilteredMesh;
use crate::graph::Ellipse;
use crate::mesh::{Key, set_bits};
use crate::{NavMesh, Spot};

#[derive(Debug, Default)]
pub(crate) struct Goals {
    /// In order of polygon, each with its number in the caller's list.
    pub spots: Vec<(Spot, usize)>,
    /// The lowest and highest [packed](Key::packed) key of their polygons, which rules out most others at
    /// once.
    goal_range: [u64; 2],
    /// A disc that holds all the goals. With none, it holds everything.
    disc: GoalDisc,
    /// The lowest cost of a unit of distance, on the ground or off it, that a path within the horizon can have.
    pub cheapest: f64,
    /// Whether the distance to `disc` is admissible as it is: no teleporter or moving surface can beat it.
    pub is_euclidean: bool,
    /// Whether the straight line between any two points is admissible.
    pub has_no_shortcuts: bool,
    teleporters: Teleporters,
}

impl Goals {
    /// Works out the other fields from `spots`.
    pub fn prepare(&mut self, view: FilteredMesh) {
        let mesh = view.mesh;
        self.spots.stable_sort_by_key(|goal| (goal.0.key(), goal.1));
        let ends = [self.spots.first(), self.spots.last()];
        self.goal_range = ends.map(|goal| goal.map_or(u64::MAX, |goal| goal.0.key().packed()));
        let goals = self.spots.iter().map(|goal| &goal.0);
        self.disc =
            GoalDisc::around(goals.map(|goal| mesh.plan_in_world(goal.key().slot, goal.plan, goal.height)));
        self.cheapest = view.least_rate.min(view.cheapest_link()).into();
        self.teleporters.search_back_from(view, self.disc, self.cheapest);
        self.is_euclidean =
            self.teleporters.discs.is_empty() && mesh.surfaces.is_empty() && !self.spots.is_empty();
        self.has_no_shortcuts = self.is_euclidean && mesh.links.teleporter_count() == 0;
    }

    /// Raises `cheapest`, if no path from `start` that costs at most `horizon` can get to the cheapest areas.
    #[inline]
    pub fn keep_within(&mut self, view: FilteredMesh, start: (Key, DVec2), horizon: f64) {
        if !view.is_uniform && self.has_no_shortcuts {
            self.cheapest = self.cheapest_within(view, start, horizon);
        }
    }

    fn cheapest_within(&self, view: FilteredMesh, (polygon, start): (Key, DVec2), horizon: f64) -> f64 {
        let mut rate = view.filter.cost(view.mesh.area(polygon)).min(view.cheapest_link());
        loop {
            let areas = set_bits(view.mesh.areas_present() & u128::from(view.filter.mask()));
            let cheaper = areas.filter(|&area| view.filter.costs[area] < rate);
            let (mut next, mut gaps) = (0.0_f32, [f64::INFINITY; 2]);
            for area in cheaper {
                let bounds = view.mesh.bounds_of_area(area);
                let gap = |at: DVec2| at.max(bounds.min.xz().into()).min(bounds.max.xz().into()).distance(at);
                gaps = [gaps[0].min(gap(start)), gaps[1].min(gap(self.disc.center) - self.disc.radius)];
                next = next.max(view.filter.costs[area]);
            }
            // A path pays this rate or more until it first gets to cheaper ground, and after it last leaves it.
            if next == 0.0 || f64::from(rate) * (gaps[0] + gaps[1].max(0.0)) > horizon {
                return rate.into();
            }
            rate = next;
        }
    }

    /// The rate that the straight line between two spots must keep to, if it can be the best path.
    #[inline]
    pub fn rate_of_a_best_straight_line(&self, view: FilteredMesh, start: Spot, goal: Spot) -> Option<f64> {
        let (mesh, slot, length) = (view.mesh, start.key().slot, start.plan.distance(goal.plan));
        let beats_it = |teleporter: GoalDisc| {
            teleporter.distance_to_goal
                + (teleporter.center.distance(start.plan) - teleporter.radius).max(0.0)
                < length
        };
        if self.teleporters_in(mesh, slot).any(beats_it)
            || mesh.surface_number(slot) != mesh.surface_number(goal.key().slot)
        {
            return None;
        }
        let cost = length * f64::from(view.cost(start.key())?);
        let can_narrow = !view.is_uniform && self.has_no_shortcuts;
        Some(if can_narrow {
            self.cheapest_within(view, (start.key(), start.plan), cost)
        } else {
            self.cheapest
        })
    }

    /// The ground that a way from `origin` to a goal can cross, if it costs at most `budget`.
    #[inline]
    pub fn ellipse(&self, origin: DVec2, budget: f64) -> Ellipse {
        match self.is_euclidean {
            true => Ellipse::new(self.disc.center - origin, budget / self.cheapest + self.disc.radius),
            false => Ellipse::circle(budget / self.cheapest),
        }
    }

    /// The goals on `polygon`, each with its place in `spots`.
    #[inline]
    pub fn goals_on(&self, polygon: Key) -> impl Iterator<Item = (usize, DVec2)> {
        let first =
            if self.may_have_goal_on(polygon) { self.first_goal_on(polygon) } else { self.spots.len() };
        let here = self.spots[first..].iter().take_while(move |goal| goal.0.key() == polygon);
        (first..).zip(here.map(|goal| goal.0.plan))
    }

    #[inline]
    fn may_have_goal_on(&self, polygon: Key) -> bool {
        let [low, high] = self.goal_range;
        polygon.packed().wrapping_sub(low) <= high - low
    }

    #[inline(never)]
    fn first_goal_on(&self, polygon: Key) -> usize {
        self.spots.partition_point(|goal| goal.0.key() < polygon)
    }

    /// The entrances of the teleporters that may help, in the space of `slot`.
    fn teleporters_in(&self, mesh: &NavMesh, slot: u32) -> impl Iterator<Item = GoalDisc> {
        self.teleporters.discs.iter().map(move |&disc| seen_from(mesh, slot, disc))
    }

    /// An admissible distance to a goal from a point in the space of `slot`, by straight lines alone.
    #[inline(always)]
    pub fn euclidean(&self, mesh: &NavMesh, slot: u32, point: DVec2) -> f64 {
        if self.is_euclidean {
            return point.distance(self.disc.center) - self.disc.radius;
        }
        self.directly_or_by_a_teleporter(mesh, slot, point)
    }

    #[inline(never)]
    fn directly_or_by_a_teleporter(&self, mesh: &NavMesh, slot: u32, point: DVec2) -> f64 {
        let by =
            |disc: GoalDisc| (point.distance(disc.center) - disc.radius).max(0.0) + disc.distance_to_goal;
        self.teleporters_in(mesh, slot).map(by).fold(by(seen_from(mesh, slot, self.disc)), f64::min)
    }
}

fn seen_from(mesh: &NavMesh, slot: u32, disc: GoalDisc) -> GoalDisc {
    let Some(number) = mesh.surface_number(slot) else { return disc };
    let (center, error) =
        mesh.placed(number).frame.plan_inward(disc.center, mesh.surfaces.boxes[number as usize]);
    GoalDisc { center, radius: disc.radius + error, ..disc }
}
