//! The exact search, for ground of one cost: A* over beams of straight lines.
//!
//! It follows Polyanya (Cui, Harabor and Grastien, 2017), and drops beams that a way through an end
//! of their portal beats, as Xin and Wang (2009) do for geodesics. It works in distances, not costs.

mod beam;
mod visits;

use glam::DVec2;

use super::{Aim, Arrival, Marks, Queue, Step, Trail, Way};
use crate::Spot;
use crate::filter::Ground;
use crate::mesh::{Key, Rim};
use crate::plan::nearest_on_segment;
use beam::{Beam, Root};
use visits::{Exit, Visits};

/// For each end of a beam's portal, the place of its visit and a distance there that beats the beam.
type Rivals = [(u32, f32); 2];
const NO_RIVALS: Rivals = [(u32::MAX, 0.0); 2];

/// With no goals to aim at, it floods outwards in order of distance.
#[derive(Debug, Default)]
pub(crate) struct ExactSearch {
    beams: Vec<(Beam, Rivals)>,
    free_beams: Vec<u32>,
    queue: Queue,
    /// Beams that have entered a polygon with one way on, and skip the queue.
    in_passages: Vec<Beam>,
    /// Whether every polygon must be entered, in order of distance.
    is_orderly: bool,
    visits: Visits,
    /// The last root to be let through a portal edge on, in each half of it: its distance, and how far
    /// it is from that end.
    opened: Marks<[Option<(f32, f32)>; 2]>,
    /// The best distance at which each lane has landed.
    landings: Marks<Option<f64>>,
    /// What a unit of distance costs, which gives lanes their lengths.
    rate: f64,
    /// Points nearer than this may be one vertex, rounded in two tiles.
    tolerance: f64,
}

impl ExactSearch {
    pub fn clear(&mut self, ground: Ground<'_>) {
        self.beams.clear();
        self.free_beams.clear();
        self.queue.clear();
        self.in_passages.clear();
        self.is_orderly = false;
        self.visits.0.clear(ground.mesh.slot_count());
        self.opened.clear(ground.mesh.slot_count());
        self.landings.clear(ground.mesh.slot_count());
        self.rate = 1.0;
        self.tolerance = ground.mesh.vertex_tolerance();
    }

    pub fn start_at(&mut self, polygon: Key, at: DVec2) {
        self.push(
            0.0,
            Beam::all_round(Root { at, distance: 0.0, floor: 0.0 }, Step::first(polygon)),
            NO_RIVALS,
        );
    }

    pub fn begin(&mut self, ground: Ground<'_>, start: Spot) {
        self.clear(ground);
        self.rate = ground.cost(start.key()).unwrap_or(1.0).into();
        self.start_at(start.key(), start.plan);
    }

    /// Like [`begin`](Self::begin), for a flood that gives every polygon, nearest first.
    pub fn begin_orderly(&mut self, ground: Ground<'_>, start: Spot) {
        self.begin(ground, start);
        self.is_orderly = true;
    }

    /// Expands the most promising beam. False when the search is over.
    #[inline]
    pub fn step(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail) -> bool {
        let Some((_, beam)) = self.pop().filter(|next| f64::from(next.0) < trail.arrival.cost) else {
            return false;
        };
        let step = trail.push(beam.step);
        for (goal, point) in aim.goals_on(beam.step.polygon) {
            trail.arrive(Arrival { step, goal, cost: beam.distance_to(ground.mesh, point) });
        }
        self.expand(ground, Some(aim), &beam, step);
        true
    }

    /// Expands the nearest beam of a flood, and gives its polygon and its distance.
    #[inline]
    pub fn flood_step(&mut self, ground: Ground<'_>) -> Option<(Key, f32)> {
        let (distance, beam) = self.pop()?;
        self.expand(ground, None, &beam, 0);
        Some((beam.step.polygon, distance))
    }

    /// The best distance found to a pivot of a tile that is wholly admitted.
    pub fn distance_to(&self, pivot: Key) -> f32 {
        self.visits.0.get(pivot).distance
    }

    #[inline]
    fn pop(&mut self) -> Option<(f32, Beam)> {
        if let Some(beam) = self.in_passages.pop() {
            return Some((0.0, beam));
        }
        loop {
            let (estimate, number) = self.queue.pop()?;
            self.free_beams.push(number);
            let (beam, rivals) = &self.beams[number as usize];
            let wins = |(place, limit): (u32, f32)| {
                self.visits.0.peek(place as usize).is_some_and(|visit| visit.distance < limit)
            };
            if !(wins(rivals[0]) | wins(rivals[1])) {
                return Some((estimate, *beam));
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, estimate: f64, beam: Beam, rivals: Rivals) {
        let number = self.free_beams.pop().unwrap_or(self.beams.len() as u32);
        match self.beams.get_mut(number as usize) {
            Some(free) => *free = (beam, rivals),
            None => self.beams.push((beam, rivals)),
        }
        self.queue.push(estimate as f32, number);
    }

    /// Sends on what each portal of the polygon lets through, and lights the rest from the beam's edges.
    #[inline]
    fn expand(&mut self, ground: Ground<'_>, aim: Option<&Aim>, beam: &Beam, number: u32) {
        let (here, hops, mut turns) = (beam.step.polygon, beam.hops + 1, [None; 2]);
        if beam.hops > 0 && beam.step.portal == beam.milestone {
            return;
        }
        let milestone = if hops.is_power_of_two() { beam.step.portal } else { beam.milestone };
        let tile = ground.mesh.tile(here.slot);
        if !tile.lanes.is_empty() && !self.take_lanes(ground, aim, beam, number) {
            return;
        }
        for (index, portal) in tile.portals_of(here.index) {
            if portal.to.packed() == beam.behind.packed() || !ground.admits(portal.to) {
                continue;
            }
            let exit = (Key { slot: here.slot, index }, portal);
            let step = Step { polygon: portal.to, portal: exit.0, parent: number };
            let whole = Beam { pinned: [true; 2], step, behind: here, hops, milestone, ..*beam };
            let is_all_round = beam.limits[0] == DVec2::ZERO;
            let [near_within, far_within] = if is_all_round { [[true; 2]; 2] } else { beam.takes_in(portal) };
            if far_within == [true; 2] {
                self.offer(ground, aim, exit, Beam { pinned: near_within, ..whole });
            }
            for side in (0..2).filter(|&side| beam.pinned[side] && !(near_within[side] && far_within[side])) {
                if let Some(root) = *turns[side].get_or_insert_with(|| self.turn(ground, aim, beam, side)) {
                    let mut shadow = Beam { root, limits: [beam.limits[side]; 2], hops: 0, ..whole };
                    shadow.pinned[1 - side] = !far_within[side];
                    self.offer(ground, aim, exit, shadow);
                }
            }
            // A wall before it, or rounding, may hide such a portal from the beam beside this one.
            if far_within != [true; 2] && beam.runs_along(portal, self.tolerance) {
                self.offer_edge_on(ground, aim, exit, whole);
            }
        }
    }

    /// Starts afresh beyond each lane of the polygon. False if `beam` is itself such a start, and has
    /// been beaten since.
    #[inline(never)]
    fn take_lanes(&mut self, ground: Ground<'_>, aim: Option<&Aim>, beam: &Beam, parent: u32) -> bool {
        let came_by = Some(beam.step.portal).filter(|&key| key.is_lane() && key != Key::NONE);
        if came_by.is_some_and(|lane| *self.landings.of_lane(ground.mesh, lane) != Some(beam.root.distance)) {
            return false;
        }
        for (key, lane, cost) in ground.lanes_from(beam.step.polygon) {
            let distance = beam.distance_to(ground.mesh, lane.from.at) + cost / self.rate;
            let best = self.landings.of_lane(ground.mesh, key);
            if best.is_none_or(|best| distance < best * (1.0 - 1e-9)) {
                *best = Some(distance);
                let ahead = aim.map_or(0.0, |aim| aim.discount * aim.least_from(ground.mesh, &lane.to));
                let root = Root { at: lane.to.at, distance, floor: beam.root.floor.max(distance + ahead) };
                let step = Step { polygon: lane.to.polygon, portal: key, parent };
                self.push(root.floor, Beam::all_round(root, step), NO_RIVALS);
            }
        }
        true
    }

    /// The root at one end of the portal that `beam` came through, if no better way turns there.
    fn turn(&mut self, ground: Ground<'_>, aim: Option<&Aim>, beam: &Beam, side: usize) -> Option<Root> {
        let entry = (beam.step.portal, ground.mesh.portal(beam.step.portal));
        let pivot = entry.1.pivot(entry.0.slot, side);
        let is_in_the_open = match ground.mesh.tile(pivot.slot).shape.rim(pivot.index) {
            Rim::Wall => false,
            Rim::Enclosed if ground.admits_all_of(pivot.slot) => true,
            _ => can_walk_round(ground, entry, side),
        };
        if is_in_the_open { None } else { self.claim(ground, aim, &beam.root, entry, side) }
    }

    fn claim(
        &mut self,
        ground: Ground<'_>,
        aim: Option<&Aim>,
        from: &Root,
        exit: Exit<'_>,
        side: usize,
    ) -> Option<Root> {
        let at = exit.1.ends()[side];
        let distance = from.distance + from.at.distance(at);
        let (slack, visit) = (self.slack(distance), self.visits.of(ground, exit, side));
        if distance > f64::from(visit.distance) + slack || distance > f64::from(visit.turned[side]) - slack {
            return None;
        }
        (visit.turned[side], visit.distance) = (distance as f32, visit.distance.min(distance as f32));
        let ahead = aim.map_or(0.0, |aim| visit.ahead(ground.mesh, aim, exit, side));
        Some(Root { at, distance, floor: from.floor.max(distance + ahead) })
    }

    /// Queues `beam`, unless a way through an end of its portal beats it. Its pinned limits are set here.
    #[inline]
    fn offer(&mut self, ground: Ground<'_>, aim: Option<&Aim>, exit: Exit<'_>, mut beam: Beam) {
        let (root, width) = (beam.root, f64::from(exit.1.width));
        let ends = [exit.1.right - root.at, exit.1.left - root.at];
        if ends[0].perp_dot(ends[1]) <= self.tolerance * (ends[0].abs() + ends[1].abs()).element_sum() {
            return self.offer_edge_on(ground, aim, exit, beam);
        }
        let lit = beam.light(ends);
        let distances = [root.distance + lit.stretch[0].length(), root.distance + lit.stretch[1].length()];
        // The far end of the stretch is where a way through this end of the portal does worst.
        let through_end = |side: usize| distances[1 - side] - width * (1.0 - lit.insets[1 - side]);
        let mut rivals = NO_RIVALS;
        for side in 0..2 {
            let limit = (through_end(side) - self.slack(distances[side])) as f32;
            let place = self.visits.place(ground, exit, side);
            let visit = self.visits.0.at(place);
            if visit.distance < limit {
                return;
            }
            visit.distance = visit.distance.min((distances[side] + width * lit.insets[side]) as f32);
            rivals[side] = (place as u32, limit);
        }
        match Way::on(ground, beam.behind, exit.1.to) {
            _ if self.is_orderly || aim.is_some_and(|aim| aim.has_goal_on(exit.1.to)) => {}
            Way::DeadEnd => return,
            Way::Passage(..) => return self.in_passages.push(beam),
            Way::Junction => {}
        }
        let Some(aim) = aim else { return self.push(root.distance + lit.nearest(), beam, rivals) };
        let straight = if aim.is_plain {
            lit.way_to(aim.circle.center - root.at) - aim.circle.radius
        } else {
            lit.by_any_way(ground.mesh, aim, exit.0.slot, root.at)
        };
        let mut guided = |side: usize| {
            through_end(side) + self.visits.0.at(rivals[side].0 as usize).ahead(ground.mesh, aim, exit, side)
        };
        let estimate = root.floor.max(guided(0)).max(guided(1)).max(root.distance + straight);
        self.push(estimate, beam, rivals);
    }

    /// A portal in line with the root is entered at its nearest point, which sees all that is beyond.
    fn offer_edge_on(&mut self, ground: Ground<'_>, aim: Option<&Aim>, exit: Exit<'_>, beam: Beam) {
        let ([right, left], at) = (exit.1.ends(), beam.root.at);
        let side = usize::from(at.distance_squared(left) < at.distance_squared(right));
        let is_on_portal = nearest_on_segment(right, left, at).distance(at) <= 2.0 * self.tolerance;
        let root =
            if is_on_portal { Some(beam.root) } else { self.claim(ground, aim, &beam.root, exit, side) };
        let Some(root) = root else { return };
        let opened = &mut self.opened.entry(exit.0, || ground.mesh.tile(exit.0.slot).portals.len())[side];
        // A lane can land anywhere on a portal, and a root elsewhere on it must pay the way between.
        let inset = root.at.distance([right, left][side]) as f32;
        let apart = |other: f32| ((other - inset).abs() - 8.0 * self.tolerance as f32).max(0.0);
        if opened.is_some_and(|(distance, other)| distance + apart(other) <= root.distance as f32) {
            return;
        }
        *opened = Some((root.distance as f32, inset));
        for (side, end) in [right, left].into_iter().enumerate() {
            let visit = self.visits.of(ground, exit, side);
            visit.distance = visit.distance.min((root.distance + root.at.distance(end)) as f32);
        }
        let estimate = root.floor.max(
            root.distance
                + aim.map_or(0.0, |aim| aim.discount * aim.straight(ground.mesh, exit.0.slot, root.at)),
        );
        self.push(
            estimate,
            Beam { root, limits: [DVec2::ZERO; 2], pinned: [false; 2], hops: 0, ..beam },
            NO_RIVALS,
        );
    }

    /// Distances nearer than this are taken to be equal.
    #[inline]
    fn slack(&self, distance: f64) -> f64 {
        self.tolerance + 2.0 * f64::from(f32::EPSILON) * distance
    }
}

/// Whether admitted polygons go all the way round an end of a portal, and agree exactly on where it is.
fn can_walk_round(ground: Ground<'_>, (key, portal): Exit<'_>, side: usize) -> bool {
    const WIDEST_FAN: usize = 12;
    let (vertex, first) = (portal.ends()[side], Key { index: portal.from, ..key });
    let next = |here: &Key| {
        let mut exits = ground.mesh.tile(here.slot).portals_of(here.index);
        let (_, exit) = exits.find(|exit| exit.1.ends()[side] == vertex)?;
        ground.admits(exit.to).then_some(exit.to)
    };
    std::iter::successors(Some(portal.to), next).take(WIDEST_FAN).any(|polygon| polygon == first)
}
