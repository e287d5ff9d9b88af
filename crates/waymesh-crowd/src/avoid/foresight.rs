//! Looking ahead: of a fan of velocities, the one that passes others best. Four are judged at once.

use glam::{Vec2, Vec4};

use super::walls::Wall;

/// How many seconds ahead a near miss counts.
const HORIZON: f32 = 1.6;
/// How many seconds ahead a wall turns a velocity aside.
const WALL_HORIZON: f32 = 0.4;
/// What it costs to change velocity, where straying from the wish costs 1.
const INERTIA: f32 = 0.35;
/// What veering to the left costs more than to the right. It settles which side two agents pass on.
const KEEP_RIGHT: f32 = 0.15;
/// What a head-on hit in about a second costs.
const DANGER: f32 = 2.5;

/// Velocities in fours, as shares of the wish along it and to its right. Lower qualities try fewer.
const FAN: [[Vec4; 2]; 8] = [
    fours([1.0, 0.94, 0.94, 0.5], [0.0, 0.34, -0.34, 0.0]),
    fours([0.72, 0.72, 0.15, 0.15], [0.65, -0.65, 0.7, -0.7]),
    fours([0.987, 0.987, 0.55, 0.55], [0.16, -0.16, 0.33, -0.33]),
    fours([0.85, 0.85, 0.76, 0.2], [0.52, -0.52, 0.0, 0.0]),
    fours([0.997, 0.997, 0.48, 0.48], [0.08, -0.08, 0.83, -0.83]),
    fours([0.77, 0.77, 0.25, 0.25], [0.2, -0.2, 0.3, -0.3]),
    fours([0.968, 0.968, 0.88, 0.35], [0.25, -0.25, 0.0, 0.0]),
    fours([0.72, 0.72, 0.42, 0.42], [0.42, -0.42, 0.55, -0.55]),
];

const fn fours(along: [f32; 4], right: [f32; 4]) -> [Vec4; 2] {
    [Vec4::from_array(along), Vec4::from_array(right)]
}

/// A neighbour to keep clear of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threat {
    pub offset: Vec2,
    pub velocity: Vec2,
    /// How far apart the centers should stay.
    pub berth: f32,
    pub weight: f32,
}

impl Threat {
    /// How near and how soon each of four velocities would pass it; 0 for those that keep clear.
    #[inline]
    fn danger(&self, [x, y]: [Vec4; 2]) -> Vec4 {
        let (x, y) = (x - self.velocity.x, y - self.velocity.y);
        let closing = x * self.offset.x + y * self.offset.y;
        let when = (closing / (x * x + y * y + f32::MIN_POSITIVE)).clamp(Vec4::ZERO, Vec4::splat(HORIZON));
        let miss = lengths(self.offset.x - x * when, self.offset.y - y * when);
        let depth = (self.offset.length().min(self.berth) - miss).max(Vec4::ZERO);
        depth * (self.weight / self.berth) / (when + 0.4)
    }
}

/// The best velocity for an agent that has `velocity` and would like `wish`, from `fours` of the fan.
pub(super) fn choose(wish: Vec2, velocity: Vec2, threats: &[Threat], walls: &[Wall], fours: usize) -> Vec2 {
    let per_speed = wish.length_recip();
    let mut best = (f32::INFINITY, wish);
    for (number, &[along, right]) in FAN[..fours].iter().enumerate() {
        let fanned = [along * wish.x - right * wish.y, along * wish.y + right * wish.x];
        let [x, y] = walls.iter().fold(fanned, turned_aside);
        let danger: Vec4 = threats.iter().map(|threat| threat.danger([x, y])).sum();
        if number == 0 && danger.x == 0.0 {
            return wish;
        }
        let change = lengths(x - wish.x, y - wish.y) + INERTIA * lengths(x - velocity.x, y - velocity.y);
        let costs = change * per_speed - KEEP_RIGHT * right + DANGER * danger;
        let lane = costs.min_position();
        if costs[lane] < best.0 {
            best = (costs[lane], Vec2::new(x[lane], y[lane]));
        }
    }
    best.1
}

/// Takes from each velocity that would hit the wall the part that is too fast towards it.
#[inline]
fn turned_aside([x, y]: [Vec4; 2], wall: &Wall) -> [Vec4; 2] {
    let (clearance, outward) = (wall.clearance(), wall.along.perp());
    if clearance < -1e-3 * wall.length {
        return [x, y];
    }
    let approach = -(x * outward.x + y * outward.y);
    let excess = (approach - clearance / WALL_HORIZON).max(Vec4::ZERO);
    // Where along the wall it would hit, times `approach`.
    let hit = wall.station() * approach + clearance * (x * wall.along.x + y * wall.along.y);
    let excess = Vec4::select(hit.cmpgt(Vec4::ZERO) & hit.cmplt(wall.length * approach), excess, Vec4::ZERO);
    [x + excess * outward.x, y + excess * outward.y]
}

#[inline]
fn lengths(x: Vec4, y: Vec4) -> Vec4 {
    (x * x + y * y).sqrt()
}
