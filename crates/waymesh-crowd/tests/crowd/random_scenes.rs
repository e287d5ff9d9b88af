//! Seeded scenes of rooms, doors, bridges and dead ends. They are judged from their rectangles alone, with no navmesh.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use waymesh_crowd::{AgentId, AgentState};

use crate::kit::*;

const ROOM: f32 = 18.0;
const RADII: [f32; 4] = [RADIUS, RADIUS, 0.75, 1.1];
/// The first two are too narrow for the largest agent.
const WIDTHS: [f32; 5] = [1.9, 2.05, 2.7, 3.2, 4.5];
/// How far the baked outline may be from the true one.
const SLACK: f32 = 0.16;

#[derive(Clone, Copy)]
struct Rectangle(Vec2, Vec2);

impl Rectangle {
    fn holds(self, point: Vec2) -> bool {
        point.cmpge(self.0).all() && point.cmple(self.1).all()
    }

    fn point(self, margin: f32, rng: &mut Rng) -> Vec3 {
        let point = self.0 + margin + (self.1 - self.0 - 2.0 * margin) * vec2(rng.f32(), rng.f32());
        at(point.x, point.y)
    }
}

/// Rooms in a row along x, each joined to the next, and each with a dead end.
struct Level {
    rooms: Vec<Rectangle>,
    joins: Vec<Rectangle>,
    dead_ends: Vec<Rectangle>,
}

impl Level {
    fn new(rng: &mut Rng) -> Self {
        let (mut level, mut x) =
            (Self { rooms: Vec::new(), joins: Vec::new(), dead_ends: Vec::new() }, rng.f32());
        for _ in 0..rng.usize(2..=3) {
            if let Some(last) = level.rooms.last() {
                let (length, z) =
                    (if rng.bool() { 0.6 } else { 3.0 + 7.0 * rng.f32() }, 2.0 + 10.0 * rng.f32());
                x = last.1.x + length;
                level.joins.push(Rectangle(vec2(last.1.x, z), vec2(x, z + WIDTHS[rng.usize(..5)])));
            }
            level.rooms.push(Rectangle(vec2(x, 0.0), vec2(x + ROOM, ROOM)));
            let side = x + 3.0 + 10.0 * rng.f32();
            level
                .dead_ends
                .push(Rectangle(vec2(side, ROOM), vec2(side + 1.95, ROOM + 5.0 + 5.0 * rng.f32())));
        }
        level
    }

    fn all(&self) -> impl Iterator<Item = &Rectangle> {
        self.rooms.iter().chain(&self.joins).chain(&self.dead_ends)
    }

    fn has_room_for(&self, center: Vec3, radius: f32) -> bool {
        ring(12, radius).into_iter().all(|rim| self.all().any(|it| it.holds((center + rim).xz())))
    }

    fn joins_between(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = &Rectangle> {
        self.joins.iter().filter(move |join| (from.x < join.0.x) != (to.x < join.0.x))
    }
}

struct Trip {
    agent: AgentId,
    start: Vec3,
    goal: Vec3,
    radius: f32,
    speed: f32,
    /// How near its goal it must end.
    within: f32,
}

impl Trip {
    fn is_possible(&self, level: &Level) -> bool {
        level.joins_between(self.start, self.goal).all(|join| join.1.y - join.0.y > 2.0 * self.radius)
    }
}

/// A point that is clear of those of `taken`, to which it is added.
fn free_point(level: &Level, radius: f32, taken: &mut Vec<(Vec3, f32)>, rng: &mut Rng) -> Vec3 {
    loop {
        let room = rng.usize(..level.rooms.len());
        let point = match radius < 0.8 && rng.u8(..8) == 0 {
            true => level.dead_ends[room].point(0.95, rng),
            false => level.rooms[room].point(radius + 0.3, rng),
        };
        if taken.iter().all(|&(other, room)| apart(point, other) > radius + room + 0.2) {
            taken.push((point, radius));
            return point;
        }
    }
}

/// A third are sent to one goal, a few are idle, and the others have goals of their own.
fn populate(level: &Level, run: &mut Run, rng: &mut Rng) -> Vec<Trip> {
    let (count, rally) = (rng.usize(12..45), level.rooms[rng.usize(..2)].point(5.0, rng));
    let reach = 1.5 + 1.5 * (count as f32 / 3.0).sqrt();
    let (mut starts, mut goals) = (Vec::new(), vec![(rally, reach)]);
    let trip = |number: usize| {
        let (radius, speed) = (RADII[rng.usize(..4)], 2.0 + 3.0 * rng.f32());
        let start = free_point(level, radius, &mut starts, rng);
        let agent = run.add(start, |it| (it.radius, it.max_speed) = (radius, speed));
        let is_idle =
            number % 6 == 1 && goals.iter().all(|&(goal, room)| apart(start, goal) > radius + room + 0.2);
        let (goal, within) = match number % 3 {
            0 => (rally, reach),
            _ if is_idle => (goals.push_mut((start, radius)).0, radius),
            _ => (free_point(level, radius, &mut goals, rng), radius),
        };
        if !is_idle {
            run.order(agent).set_destination(goal).unwrap();
        }
        Trip { agent, start, goal, radius, speed, within }
    };
    (0..count).map(trip).collect()
}

/// The longest walk, and then the busiest door's queue, where each agent takes three radii of a lane.
fn least_seconds(level: &Level, trips: &[Trip]) -> f32 {
    let walk = |trip: &Trip| {
        let mut doors: Vec<_> =
            level.joins_between(trip.start, trip.goal).map(|it| it.0.midpoint(it.1)).collect();
        doors.sort_by(|a, b| (a.x - trip.start.x).abs().total_cmp(&(b.x - trip.start.x).abs()));
        let line = [&[trip.start.xz()], &doors[..], &[trip.goal.xz()]].concat();
        line.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>() / trip.speed
    };
    let queue = |join: &Rectangle| {
        let users = trips
            .iter()
            .filter(|it| it.is_possible(level) && (it.start.x < join.0.x) != (it.goal.x < join.0.x));
        users.map(|it| 3.0 * it.radius / it.speed / ((join.1.y - join.0.y) / (2.0 * it.radius)).floor()).sum()
    };
    trips.iter().map(walk).fold(0.0, f32::max) + level.joins.iter().map(queue).fold(0.0, f32::max)
}

fn play(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let level = Level::new(&mut rng);
    let mut run = Run::new(&scene_of(level.all().map(|it| floor(it.0.into(), it.1.into(), 0.0))));
    let trips = populate(&level, &mut run, &mut rng);
    run.until(3.0 * least_seconds(&level, &trips), |run| {
        let is_over = |trip: &Trip| {
            let (agent, is_possible) = (run.get(trip.agent), trip.is_possible(&level));
            let is_there = apart(agent.position(), trip.goal) <= trip.within;
            assert!(level.has_room_for(agent.position(), trip.radius - SLACK), "seed {seed}: {agent:?}");
            match agent.state() {
                AgentState::Arrived => assert!(
                    apart(agent.position(), trip.goal) <= trip.within + 1.2 * trip.radius,
                    "seed {seed}: {agent:?}"
                ),
                AgentState::NoPath => assert!(!is_possible, "seed {seed}: {agent:?}"),
                AgentState::Idle => {}
                _ => return false,
            }
            agent.velocity() == Vec3::ZERO && (is_there || !is_possible)
        };
        trips.iter().filter(|trip| is_over(trip)).count() == trips.len()
    });
}

#[test]
fn every_agent_ends_at_rest_at_its_goal_or_says_truly_that_it_has_no_way() {
    (0..24).for_each(play);
}
