//! The exact search, for ground of one cost: A* over beams of straight lines.
//!
//! It follows Polyanya (Cui, Harabor and Grastien, 2017), and drops beams that a way through an end
//! of their portal beats, as Xin and Wang (2009) do for geodesics. It works in distances, not costs.

use glam::DVec2;

use super::{Aim, Arrival, Marks, Queue, Step, Trail};
use crate::Spot;
use crate::filter::Ground;
use crate::mesh::{Key, Portal};
use crate::plan::nearest_on_segment;

/// Where beams start: the start itself, the landing of a lane, or a corner that a shortest way goes round.
#[derive(Clone, Copy, Debug)]
struct Root {
    at: DVec2,
    distance: f64,
    /// No way to a goal through here is shorter.
    floor: f64,
}

/// The straight lines from a root that get through a portal.
#[derive(Clone, Copy, Debug)]
struct Beam {
    root: Root,
    /// Its right and left edges, from the root. Both are zero if the root is on the polygon ahead.
    limits: [DVec2; 2],
    /// Whether each edge passes through that end of the portal, so that a way can turn there.
    pinned: [bool; 2],
    step: Step,
    behind: Key,
    /// How many portals it has come through, and the one at which that was last a power of two. A
    /// line never comes back to a portal, but seams that overlap by rounding can lead it to (Brent, 1980).
    hops: u32,
    milestone: Key,
}

/// What is known of a pivot.
#[derive(Clone, Copy, Debug)]
struct Visit {
    distance: f32,
    /// The distance of the best way that has turned right here, and left.
    turned: [f32; 2],
    /// What the landmarks say is left; negative until they are asked.
    ahead: f32,
}

impl Default for Visit {
    fn default() -> Self {
        Self { distance: f32::INFINITY, turned: [f32::INFINITY; 2], ahead: -1.0 }
    }
}

/// With no goals to aim at, it floods outwards in order of distance.
#[derive(Debug, Default)]
pub(crate) struct ExactSearch {
    beams: Vec<Beam>,
    free_beams: Vec<u32>,
    queue: Queue,
    visits: Marks<Visit>,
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

/// A portal, with its key.
type Exit<'a> = (Key, &'a Portal);

impl ExactSearch {
    pub fn clear(&mut self, ground: Ground<'_>) {
        self.beams.clear();
        self.free_beams.clear();
        self.queue.clear();
        self.visits.clear(ground.mesh.slot_count());
        self.opened.clear(ground.mesh.slot_count());
        self.landings.clear(ground.mesh.slot_count());
        self.rate = 1.0;
        self.tolerance = ground.mesh.vertex_tolerance();
    }

    pub fn start_at(&mut self, polygon: Key, at: DVec2) {
        self.push(0.0, Beam::all_round(Root { at, distance: 0.0, floor: 0.0 }, Step::first(polygon)));
    }

    pub fn begin(&mut self, ground: Ground<'_>, start: Spot) {
        self.clear(ground);
        self.rate = ground.cost(start.key()).unwrap_or(1.0).into();
        self.start_at(start.key(), start.plan);
    }

    /// Expands the most promising beam. False when the search is over.
    #[inline]
    pub fn step(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail) -> bool {
        let Some((_, beam)) = self.pop().filter(|next| f64::from(next.0) < trail.arrival.cost) else {
            return false;
        };
        let step = trail.push(beam.step);
        for (goal, point) in aim.goals_on(beam.step.polygon) {
            trail.arrive(Arrival { step, goal, cost: beam.distance_to(ground, point) });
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
        self.visits.get(pivot).distance
    }

    #[inline]
    fn pop(&mut self) -> Option<(f32, Beam)> {
        let (estimate, number) = self.queue.pop()?;
        self.free_beams.push(number);
        Some((estimate, self.beams[number as usize]))
    }

    #[inline]
    fn push(&mut self, estimate: f64, beam: Beam) {
        let number = self.free_beams.pop().unwrap_or(self.beams.len() as u32);
        match self.beams.get_mut(number as usize) {
            Some(free) => *free = beam,
            None => self.beams.push(beam),
        }
        self.queue.push(estimate as f32, number);
    }

    /// Sends on what each portal of the polygon lets through, and lights the rest from the beam's edges.
    #[inline]
    fn expand(&mut self, ground: Ground<'_>, aim: Option<&Aim>, beam: &Beam, number: u32) {
        let (here, [right_limit, left_limit]) = (beam.step.polygon, beam.limits);
        let (hops, mut turns) = (beam.hops + 1, [None; 2]);
        if beam.hops > 0 && beam.step.portal == beam.milestone {
            return;
        }
        let milestone = if hops.is_power_of_two() { beam.step.portal } else { beam.milestone };
        let tile = ground.mesh.tile(here.slot);
        if !tile.lanes.is_empty() && !self.take_lanes(ground, aim, beam, number) {
            return;
        }
        for (index, portal) in tile.portals_of(here.index) {
            if portal.to == beam.behind || !ground.admits(portal.to) {
                continue;
            }
            let exit = (Key { slot: here.slot, index }, portal);
            let step = Step { polygon: portal.to, portal: exit.0, parent: number };
            let whole = Beam {
                root: beam.root,
                limits: [DVec2::ZERO; 2],
                pinned: [true; 2],
                step,
                behind: here,
                hops,
                milestone,
            };
            if right_limit == DVec2::ZERO {
                self.offer(ground, aim, exit, whole);
                continue;
            }
            // For each limit, whether the near end is within it and whether the far end is.
            let (right, left) = (portal.right - beam.root.at, portal.left - beam.root.at);
            let near_within = [!turns_left(right, right_limit), !turns_left(left_limit, left)];
            let far_within = [turns_left(right_limit, left), turns_left(right, left_limit)];
            if far_within == [true; 2] {
                self.offer(ground, aim, exit, Beam { limits: beam.limits, pinned: near_within, ..whole });
            }
            for side in 0..2 {
                if beam.pinned[side]
                    && !(near_within[side] && far_within[side])
                    && let Some(root) = *turns[side].get_or_insert_with(|| self.turn(ground, aim, beam, side))
                {
                    let mut shadow = Beam { root, limits: [beam.limits[side]; 2], hops: 0, ..whole };
                    shadow.pinned[1 - side] = !far_within[side];
                    self.offer(ground, aim, exit, shadow);
                }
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
            let distance = beam.distance_to(ground, lane.from.at) + cost / self.rate;
            let best = self.landings.of_lane(ground.mesh, key);
            if best.is_none_or(|best| distance < best * (1.0 - 1e-9)) {
                *best = Some(distance);
                let ahead = aim.map_or(0.0, |aim| aim.discount * aim.least_from(ground.mesh, &lane.to));
                let root = Root { at: lane.to.at, distance, floor: beam.root.floor.max(distance + ahead) };
                self.push(
                    root.floor,
                    Beam::all_round(root, Step { polygon: lane.to.polygon, portal: key, parent }),
                );
            }
        }
        true
    }

    /// The root at one end of the portal that `beam` came through, if no better way turns there.
    fn turn(&mut self, ground: Ground<'_>, aim: Option<&Aim>, beam: &Beam, side: usize) -> Option<Root> {
        let entry = (beam.step.portal, ground.mesh.portal(beam.step.portal));
        let pivot = entry.1.pivot(entry.0.slot, side);
        if ground.mesh.tile(pivot.slot).shape.is_enclosed(pivot.index) && ground.admits_all_of(pivot.slot) {
            return None;
        }
        self.claim(ground, aim, &beam.root, entry, side)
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
        let (slack, visit) = (self.slack(distance), self.visit(ground, aim, exit, side));
        if distance > f64::from(visit.distance) + slack || distance > f64::from(visit.turned[side]) - slack {
            return None;
        }
        (visit.turned[side], visit.distance) = (distance as f32, visit.distance.min(distance as f32));
        Some(Root { at, distance, floor: from.floor.max(distance + f64::from(visit.ahead)) })
    }

    /// Queues `beam`, unless a way through an end of its portal beats it. Its pinned limits are set here.
    #[inline]
    fn offer(&mut self, ground: Ground<'_>, aim: Option<&Aim>, exit: Exit<'_>, mut beam: Beam) {
        let (root, width) = (beam.root, f64::from(exit.1.width));
        let ends = [exit.1.right - root.at, exit.1.left - root.at];
        if ends[0].perp_dot(ends[1]) <= self.tolerance * (ends[0].abs() + ends[1].abs()).element_sum() {
            return self.offer_edge_on(ground, aim, exit, beam);
        }
        // The lit stretch: its ends, how far each is in from that end of the portal, and from the start.
        let (mut lit, mut inset) = (ends, [0.0; 2]);
        for side in 0..2 {
            if beam.pinned[side] {
                beam.limits[side] = ends[side];
            } else {
                let span = ends[1 - side] - ends[side];
                let share = ends[side].perp_dot(beam.limits[side]) / beam.limits[side].perp_dot(span);
                let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
                (lit[side], inset[side]) = (ends[side] + span * share, width * share);
            }
        }
        let distances = [root.distance + lit[0].length(), root.distance + lit[1].length()];
        let mut floor = root.floor;
        for side in 0..2 {
            // The far end of the stretch is where a way through this end of the portal does worst.
            let through_end = distances[1 - side] - (width - inset[1 - side]);
            let (slack, visit) = (self.slack(distances[side]), self.visit(ground, aim, exit, side));
            if f64::from(visit.distance) + slack < through_end {
                return;
            }
            visit.distance = visit.distance.min((distances[side] + inset[side]) as f32);
            floor = floor.max(through_end + f64::from(visit.ahead));
        }
        let estimate = match aim {
            Some(aim) if aim.is_plain => floor
                .max(root.distance + way_through(lit, ends, aim.circle.center - root.at) - aim.circle.radius),
            Some(aim) => {
                floor.max(root.distance + by_any_way(ground, aim, exit.0.slot, root.at, [lit, ends]))
            }
            None => root.distance + nearest_on_segment(lit[0], lit[1], DVec2::ZERO).length(),
        };
        self.push(estimate, beam);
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
            let visit = self.visit(ground, aim, exit, side);
            visit.distance = visit.distance.min((root.distance + root.at.distance(end)) as f32);
        }
        let estimate = root.floor.max(
            root.distance
                + aim.map_or(0.0, |aim| aim.discount * aim.straight(ground.mesh, exit.0.slot, root.at)),
        );
        self.push(estimate, Beam { root, limits: [DVec2::ZERO; 2], pinned: [false; 2], hops: 0, ..beam });
    }

    /// What is known of an end of a portal. Where the filter might cut the way round a pivot, each
    /// portal keeps its own record.
    #[inline]
    fn visit(
        &mut self,
        ground: Ground<'_>,
        aim: Option<&Aim>,
        (key, portal): Exit<'_>,
        side: usize,
    ) -> &mut Visit {
        let pivot = portal.pivot(key.slot, side);
        let record = if ground.admits_all_of(pivot.slot) {
            pivot
        } else {
            let first = ground.mesh.tile(key.slot).shape.pivot_count() as u32;
            Key { index: first + 2 * key.index + side as u32, ..key }
        };
        let visit = self.visits.entry(record, || {
            let tile = ground.mesh.tile(record.slot);
            tile.shape.pivot_count() + 2 * tile.portals.len()
        });
        if visit.ahead < 0.0 {
            visit.ahead = aim
                .map_or(0.0, |aim| aim.discount as f32 * aim.bearing.least_from(&ground.mesh.guide, pivot));
        }
        visit
    }

    /// Distances nearer than this are taken to be equal.
    #[inline]
    fn slack(&self, distance: f64) -> f64 {
        self.tolerance + 2.0 * f64::from(f32::EPSILON) * distance
    }
}

impl Beam {
    /// From a root that is on the step's polygon.
    fn all_round(root: Root, step: Step) -> Self {
        Self {
            root,
            limits: [DVec2::ZERO; 2],
            pinned: [false; 2],
            step,
            behind: Key::NONE,
            hops: 0,
            milestone: Key::NONE,
        }
    }

    /// The distance to a point on the polygon ahead, by way of the lit stretch.
    fn distance_to(&self, ground: Ground<'_>, point: DVec2) -> f64 {
        let (root, to) = (self.root, point - self.root.at);
        let hiders = [self.limits[0].perp_dot(to) < 0.0, self.limits[1].perp_dot(to) > 0.0];
        let Some(side) = hiders.iter().position(|&hides| hides) else { return root.distance + to.length() };
        let portal = ground.mesh.portal(self.step.portal);
        let edge = crate::plan::crossing(root.at, self.limits[side], portal.right, portal.left);
        root.distance + root.at.distance(edge) + edge.distance(point)
    }
}

/// Whether `to` is left of `from` by more than the arithmetic's rounding. Corners on a lattice are
/// often exactly in line, and the beams on both sides of that line must both find them on it.
#[inline]
fn turns_left(from: DVec2, to: DVec2) -> bool {
    from.perp_dot(to) > 1e-12 * from.dot(to).abs()
}

/// The least distance from `root` to a goal through the lit stretch of a portal, where the aim is not plain.
#[inline(never)]
fn by_any_way(ground: Ground<'_>, aim: &Aim, slot: u32, root: DVec2, [lit, ends]: [[DVec2; 2]; 2]) -> f64 {
    let near = nearest_on_segment(lit[0], lit[1], DVec2::ZERO).length();
    let least = aim.least_by(ground.mesh, slot, near, |target| way_through(lit, ends, target - root));
    near + aim.discount * (least - near)
}

/// The shortest way from the origin to `goal` that touches the stretch `lit` of the portal `ends`.
#[inline]
fn way_through(lit: [DVec2; 2], ends: [DVec2; 2], mut goal: DVec2) -> f64 {
    let span = ends[1] - ends[0];
    let behind = span.perp_dot(goal - ends[0]);
    if behind > 0.0 {
        goal -= span.perp() * (2.0 * behind / span.length_squared());
    }
    let by = |end: DVec2| end.length() + end.distance(goal);
    if lit[0].perp_dot(goal) < 0.0 {
        by(lit[0])
    } else if lit[1].perp_dot(goal) > 0.0 {
        by(lit[1])
    } else {
        goal.length()
    }
}
